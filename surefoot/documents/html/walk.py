"""A parsed page as parts."""

import re
import time
from collections.abc import Callable
from functools import partial
from typing import Literal

from selectolax.lexbor import LexborHTMLParser, LexborNode

from surefoot import limits
from surefoot.documents.document import ANOTHER_SOURCE, BlockKind, UnreadableError
from surefoot.documents.flow import BREAK, PLAIN, Part, Style
from surefoot.documents.html import looks as look
from surefoot.documents.html.formulas import formula
from surefoot.documents.html.grid import Grid, Opened
from surefoot.documents.html.looks import Attributes, Looks
from surefoot.documents.tables import Repeats, Table

UNSEEN = frozenset(("style", "template", "iframe", "noembed", "noframes", "datalist", "rp", "rt", "title", "-comment"))
HEADINGS = {f"h{level}": level for level in range(1, 7)}
LISTS = frozenset(("ul", "ol", "menu", "dd"))
BLOCKS = frozenset(
    (
        *("address", "article", "aside", "blockquote", "body", "caption", "center", "details", "dialog", "div", "dl"),
        *("dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hr", "legend", "li", "main", "nav"),
        *("noscript", "option", "p", "pre", "section", "summary", "table", "tbody", "td", "tfoot", "th", "thead", "tr"),
        *HEADINGS,
        *LISTS,
    )
)
SPECIAL = frozenset(("br", "img", "svg", "math", "script", "input"))
APART = frozenset(("button", "label"))
TRIM_CHARS = 1500
ALL_ROWS = 65534  # what rowspan=0 means


class Walk:
    """Goes through the tree once. `main` is the slice of `parts` that the element of that name gave."""

    def __init__(self, tree: LexborHTMLParser, main: LexborNode | None = None, style: Style = PLAIN) -> None:
        self.parts: list[Part] = []
        self.main = slice(None)
        self._main_id = main.mem_id if main else 0
        self._styled = look.styled_classes(tree)
        self._open: Part | None = None
        self._next: Part | None = None  # the item, term or heading that the next text belongs to
        self._anchor, self._is_named = "", False
        self._depth = self._articles = self._chars = self._linked = 0
        self._in_code = self._in_title = False
        self._numbers: list[int | None] = [None]
        self._grids: list[Grid] = []
        self._repeats = Repeats()
        self._todo: list[tuple[LexborNode, Style] | Callable[[], None]] = [(tree.body, style)] if tree.body else []
        self._entries: set[int] = set()
        self._run()
        self._indent_entries()

    def _run(self) -> None:
        todo, steps, deadline = self._todo, 0, time.thread_time() + limits.HTML_SECONDS
        while todo:
            steps += 1
            if not steps % 64 and time.thread_time() > deadline:
                raise UnreadableError(
                    "too-large", f"The page could not be read within {limits.HTML_SECONDS} s. {ANOTHER_SOURCE}"
                )
            step = todo.pop()
            if not isinstance(step, tuple):
                step()
                continue
            node, style = step
            if (following := node.next) is not None:
                todo.append((following, style))
            tag = node.tag or "-comment"
            if tag == "-text":
                self._add(node.text_content or "", style)
            elif tag not in UNSEEN:
                self._element(node, tag, style)

    def _indent_entries(self) -> None:
        """What follows such a head is its definition, up to the next."""
        level = None
        for part in self.parts if self._entries else ():
            if part.kind == "heading" or (level is not None and part.level < level):
                level = None
            if id(part) in self._entries and part.kind == "term" and (level is None or part.level <= level):
                level = part.level
            elif level is not None:
                part.level += 1

    def _add(self, text: str, style: Style) -> None:
        is_blank = not text.strip()
        if self._open is None:
            if is_blank and not self._in_code:
                return
            self._open = self._start(style)
        self._open.cells[0].append((text, style))
        if not is_blank:
            self._chars += len(text)
            self._linked += len(text) if style.url else 0
            if not style.hidden:
                self._anchor, self._is_named = "", False

    def _start(self, style: Style) -> Part:
        part = Part("code" if self._in_code else "paragraph", level=self._depth)
        if self._next and not self._in_code:
            part = self._next
        elif self._is_named and style.bold and not self._in_code:  # how old pages head an entry
            part.kind = "term"
            self._entries.add(id(part))
        if part.kind in ("heading", "term"):
            part.anchor = part.anchor or self._anchor
        self._next = None
        self.parts.append(part)
        return part

    def _element(self, node: LexborNode, tag: str, style: Style) -> None:
        attributes = node.attributes
        looks = look.looks_of(tag, attributes, self._styled) if attributes else look.BY_TAG.get(tag, look.NONE)
        if attributes:
            style = self._placed(node, tag, attributes, style)
        if looks:
            if look.is_left_out(node, looks, self._in_code):
                return
            style = style if tag == "body" else look.restyled(style, looks, node, tag in BLOCKS)
        if tag in SPECIAL or "formula" in looks:
            self._special(node, tag, attributes, looks, style)
            return
        child = node.first_child
        if tag in BLOCKS or "aside" in looks or node.mem_id == self._main_id:
            self._block(node, tag, attributes, looks)
        elif tag in APART or "label" in looks:
            self._add(" ", style)
            self._todo.append(partial(self._add, " ", style))
        elif self._in_code and "line" in looks:
            self._todo.append(partial(self._end_line, node))
        if attributes and look.is_icon(child, attributes, looks):
            self._icon(look.icon_label(node, attributes, looks), style)
        elif tag == "details" and "open" not in attributes:
            self._closed(node, style)
        elif child is not None:
            self._todo.append((child, style))

    def _placed(self, node: LexborNode, tag: str, attributes: Attributes, style: Style) -> Style:
        """Notes the element's anchor, and gives the style with its line and link."""
        if name := attributes.get("id") or (tag == "a" and attributes.get("name")):
            self._anchor, self._is_named = self._anchor or name, self._is_named or tag == "a"
            if self._open and self._in_title:
                self._open.anchor = self._open.anchor or name
        if "data-line" in attributes:
            style = style._replace(line=_integer(attributes["data-line"], style.line))
        if tag == "a" and (href := (attributes.get("href") or "").strip()):
            style = Style(style.line, href, *style[2:])
            if "#" in href and not self._in_code and look.is_note(node, style):
                style = style._replace(shift="note")
        return style

    def _closed(self, details: LexborNode, style: Style) -> None:
        """Only its summary shows."""
        summary = next((child for child in details.iter() if child.tag == "summary"), None)
        if rest := summary.next if summary else details.first_child:
            self._todo.append((rest, style._replace(folded=True)))
        if summary and summary.first_child:
            self._todo += [self._end_part, (summary.first_child, style)]

    def _special(self, node: LexborNode, tag: str, attributes: Attributes, looks: Looks, style: Style) -> None:
        if tag == "br":
            self._add(BREAK, style)
        elif tag == "math" or "formula" in looks:
            self._formula(node, style)
        elif tag == "script":
            before = node.prev
            if "math/tex" in (attributes.get("type") or "") and not (before and _typeset(before)):
                self._add(f" {node.text()} ", style)
        elif tag == "input":
            if attributes.get("type") == "checkbox" and "disabled" in attributes:
                self._icon("☑" if "checked" in attributes else "☐", style)
        elif tag == "svg" and len(labels := node.css("text")) > 1:
            if not style.hidden and not style.folded:
                self._add(f" [diagram: {' '.join(label.text() for label in labels)}] ", style._replace(control=True))
        elif tag == "img" and re.search("math|latex|equation", attributes.get("class") or ""):
            self._add(f" {attributes.get('alt') or ''} ", style)
        else:
            self._icon(look.icon_label(node, attributes, looks), style)

    def _formula(self, node: LexborNode, style: Style) -> None:
        """Typesetters draw a formula and also give it as MathML, or leave its TeX in the script that follows."""
        if math := node if node.tag == "math" else node.css_first("math"):
            after_digit = self._open is not None and self._open.cells[0][-1][0][-1:].isdigit()
            self._add((" " if after_digit else "") + formula(math), style)
            if (after := node.next) and (after.text_content or "")[:1].isdigit():
                self._add(" ", style)
        elif not (node.next and node.next.tag == "script"):
            self._add(node.text(separator=" "), style)

    def _icon(self, label: str, style: Style) -> None:
        """Other pictures' labels count only where an icon would stand: at the head of an item or a cell."""
        leads = self._open is None and not style.url and (self._next or (self._grids and not self._grids[-1].is_layout))
        is_verdict = look.VERDICT.fullmatch(label) and not style.control and not (style.url and len(label) < 2)
        if label and len(label) <= look.LABEL_CHARS and (leads or is_verdict):
            self._add(f" {label} ", style._replace(control=True))

    def _end_part(self) -> None:
        self._open = None

    def _end_line(self, node: LexborNode | None = None) -> None:
        """Highlighters wrap each line of code in an element, and only some keep the line break too."""
        after = node.next if node else None
        if after and (after.tag == "br" or (after.text_content or "").startswith("\n")):
            return
        if self._open and not self._open.cells[0][-1][0].endswith(("\n", BREAK)):
            self._add("\n", self._open.cells[0][-1][1])

    def _block(self, node: LexborNode, tag: str, attributes: Attributes, looks: Looks) -> None:
        if self._in_code:
            self._todo.append(partial(self._end_line, node))
            return
        if self._in_title and tag in ("div", "p") and self._open and self._open.kind == "heading":
            self._add(" ", PLAIN)
            return
        self._open = None
        is_edge = tag in ("header", "footer") and not self._articles
        if is_edge or not looks.isdisjoint(("aside", "menu", "trim")):
            sign: Literal["aside", "menu", "trim"] = "aside" if "aside" in looks else "menu"
            sign = "trim" if "trim" in looks or (is_edge and tag == "footer") else sign
            self._todo.append(partial(self._set_aside, sign, len(self.parts), self._chars, self._linked))
        if node.mem_id == self._main_id:
            self._todo.append(partial(self._end_main, len(self.parts)))
        self._todo.append(partial(self._leave, tag, len(self.parts)))
        if tag in ("table", "thead", "tr", "td", "th"):
            self._enter_table(tag, attributes)
        elif tag not in HEADINGS or not look.titles_a_box(node):
            self._enter(tag, attributes)

    def _enter(self, tag: str, attributes: Attributes) -> None:
        if tag in HEADINGS or tag == "dt":
            kind: BlockKind = "term" if tag == "dt" else "heading"
            self._next = Part(kind, level=HEADINGS.get(tag, self._depth), anchor=attributes.get("id") or "")
            self._in_title = True
        elif tag == "li":
            if (last := self._numbers[-1]) is not None:
                self._numbers[-1] = _integer(attributes.get("value"), last + 1)
            self._next = Part("item", level=max(self._depth, 1), number=self._numbers[-1])
        elif tag in LISTS:
            self._depth += 1
            self._numbers.append(_integer(attributes.get("start"), 1) - 1 if tag == "ol" else None)
        elif tag == "pre":
            self._in_code = True
        elif tag in ("article", "main", "section"):
            self._articles += 1

    def _enter_table(self, tag: str, attributes: Attributes) -> None:
        if tag == "table":
            self._grids.append(Grid(Table(self._repeats), attributes.get("role") in ("presentation", "none")))
        elif self._grids and tag == "thead":
            self._grids[-1].in_head = True
        elif self._grids and tag != "tr":
            columns, rows = _integer(attributes.get("colspan"), 1), _integer(attributes.get("rowspan"), 1)
            self._grids[-1].cells.append(Opened(len(self.parts), columns or 1, rows or ALL_ROWS, tag == "th"))

    def _leave(self, tag: str, start: int) -> None:
        self._open = None
        if len(self.parts) > start and not self._is_named:
            self._anchor = ""
        if tag in HEADINGS or tag in ("dt", "li"):
            self._next, self._in_title = None, False
        elif tag in LISTS:
            self._depth -= 1
            self._numbers.pop()
        elif tag == "pre":
            self._in_code = False
        elif tag in ("article", "main", "section"):
            self._articles -= 1
        elif tag == "table":
            self._grids.pop()
        elif self._grids and tag in ("thead", "tbody", "tfoot"):
            self._grids[-1].in_head, self._grids[-1].table.hanging = False, {}
        elif self._grids and tag == "tr":
            self._end_row(self._grids[-1], start)

    def _end_row(self, grid: Grid, start: int) -> None:
        if (row := grid.end_row(self.parts, start)) and not self._holds_main(start):
            row.level = self._depth
            self.parts[start:] = [row]

    def _holds_main(self, start: int) -> bool:
        return self.main.stop is not None and self.main.stop > start

    def _end_main(self, start: int) -> None:
        self.main = slice(start, len(self.parts))

    def _set_aside(self, sign: Literal["aside", "menu", "trim"], start: int, chars: int, linked: int) -> None:
        """A name alone is a weak sign: a page's whole body may be in <div class="has-nav">."""
        chars, linked = self._chars - chars, self._linked - linked
        is_short = sign != "menu" and chars < TRIM_CHARS
        if not self._holds_main(start) and (is_short or linked > chars * 0.6):
            for part in self.parts[start:]:
                part.aside = True


def _typeset(node: LexborNode) -> bool:
    return node.is_element_node and node.css_first("math") is not None


def _integer(value: str | None, default: int) -> int:
    return int(value) if value and re.fullmatch(r"\s*[0-9]{1,9}\s*", value) else default
