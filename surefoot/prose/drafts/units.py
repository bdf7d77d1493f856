"""A draft as a flat list of units, each of which is proved, repaired or withheld by itself."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from surefoot.prose.drafts import inline

if TYPE_CHECKING:
    from markdown_it.token import Token

QUOTE = ">"
BAR = re.compile(r"(?<!\\)\|")
LONG_ROW_CHARS = 240  # a longer row is proved cell by cell, so that one fault does not cost all of it


@dataclass(frozen=True)
class Unit:
    kind: Literal["heading", "sentence", "columns", "row", "code"]
    text: str  # inline Markdown with its citations; cells are apart by bars; code is as it stands
    level: int = 0  # of a heading
    language: str = ""  # of code
    citation: str = ""  # of code, which cannot hold one
    nest: tuple[str, ...] = ()  # the markers of the lists and quotations around it, outermost first
    opens: int = 0  # how many of those, from the innermost, begin with it
    joins: bool = False  # it goes on in the paragraph or row of the unit before
    id: str = ""
    fault: str = ""  # why the engine's checks refused it
    verbatim: bool = False  # it repeats a passage word for word

    @cached_property
    def cells(self) -> list[str]:
        if self.kind not in ("columns", "row"):
            return [self.citation if self.kind == "code" else self.text]
        return [cell.strip().replace("\\|", "|") for cell in BAR.split(self.text)]

    @cached_property
    def names(self) -> list[str]:
        return list(dict.fromkeys(name for cell in self.cells for name in inline.names(cell)))

    @cached_property
    def cites(self) -> list[str]:
        return [name for name in self.names if name not in inline.MARKS]

    @cached_property
    def mark(self) -> str:
        """The weakest that its author gave it. Code is the author's own unless it is a quotation."""
        marks = [mark for mark in (inline.UNCONFIRMED, inline.OPEN, inline.REASONING) if mark in self.names]
        return marks[0] if marks else inline.REASONING if self.kind == "code" and not self.verbatim else ""

    @cached_property
    def plain(self) -> str:
        return self.text if self.kind == "code" else " | ".join(map(inline.plain, self.cells))


@dataclass(frozen=True)
class Setting:
    """What a unit's meaning depends on besides its words."""

    heading: str = ""
    label: str = ""  # the first cell of its row, if it does not hold that itself
    columns: tuple[str, ...] = ()  # over its own cells


def parse(markdown: str) -> list[Unit]:
    units: list[Unit] = []
    nest: list[str] = []
    opens, tokens = 0, inline.parser().parse(markdown)
    for at, token in enumerate(tokens):
        if token.type in ("list_item_open", "blockquote_open"):
            nest.append(f"{token.info}." if token.info else QUOTE if token.tag == "blockquote" else "-")
            opens += 1
        elif token.type in ("list_item_close", "blockquote_close"):
            nest.pop()
            opens = max(opens - 1, 0)
        elif found := _block(tokens, at, QUOTE in nest):
            if _is_citation(found[0]) and units and units[-1].kind == "code":
                units[-1] = replace(units[-1], citation=found[0].text)
                continue
            units += [replace(unit, nest=tuple(nest), opens=0 if place else opens) for place, unit in enumerate(found)]
            opens = 0
    return units


def _block(tokens: Sequence["Token"], at: int, is_quoted: bool) -> list[Unit]:
    token = tokens[at]
    match token.type:
        case "heading_open":
            return [Unit("heading", _line(tokens[at + 1]), int(token.tag[1]))]
        case "paragraph_open":
            line = _line(tokens[at + 1])
            parts = [line] if is_quoted else inline.sentences(line)
            return [Unit("sentence", part, joins=place > 0) for place, part in enumerate(parts)]
        case "html_block":
            return [Unit("sentence", _line(token))]
        case "fence" | "code_block":
            language = re.match(r"[\w+#.-]{0,30}", token.info.strip())
            return [Unit("code", token.content.rstrip("\n"), language=language[0] if language else "")]
        case "tr_open":
            end = next(place for place in range(at, len(tokens)) if tokens[place].type == "tr_close")
            cells = [_line(cell).replace("|", "\\|") for cell in tokens[at:end] if cell.type == "inline"]
            return [Unit("columns", " | ".join(cells))] if tokens[at + 1].tag == "th" else _row(cells)
    return []


def _line(token: "Token") -> str:
    return " ".join(part.strip() for part in token.content.strip().split("\n"))


def _is_citation(unit: Unit) -> bool:
    return unit.kind == "sentence" and bool(unit.names) and not unit.plain.strip(". ")


def _row(cells: list[str]) -> list[Unit]:
    """One unit, or one for each run of cells up to a citation."""
    whole = Unit("row", " | ".join(cells))
    if len(whole.plain) <= LONG_ROW_CHARS and not whole.mark:
        return [whole]
    ends = [place + 1 for place, cell in enumerate(cells) if place and inline.names(cell)][:-1]
    runs = zip([0, *ends], [*ends, len(cells)], strict=True)
    return [Unit("row", " | ".join(cells[start:end]), joins=start > 0) for start, end in runs]


def settings(units: Iterable[Unit]) -> Iterator[Setting]:
    heading, label, column = "", "", 0
    columns: list[str] = []
    for unit in units:
        if unit.kind == "columns":
            columns = [inline.plain(cell) for cell in unit.cells]
        if unit.kind == "row":
            label, column = (label, column) if unit.joins else (inline.plain(unit.cells[0]), 0)
            yield Setting(heading, label if unit.joins else "", tuple(columns[column : column + len(unit.cells)]))
            column += len(unit.cells)
        else:
            yield Setting("" if unit.kind == "heading" else heading)
        if unit.kind == "heading":
            heading = unit.plain if unit.level > 1 else ""


def statement(unit: Unit, setting: Setting) -> str:
    """The unit as one line that can be read alone."""
    if unit.kind != "row":
        return " ".join(unit.plain.split())
    named = zip(setting.columns, map(inline.plain, unit.cells), strict=False)
    return "; ".join(filter(None, [setting.label, *(f"{n}: {cell}" if n else cell for n, cell in named if cell)]))


def sections(units: Iterable[Unit]) -> list[list[Unit]]:
    """Each begins with its heading, but for one that stands before the first."""
    found: list[list[Unit]] = []
    for unit in units:
        if not found or (unit.kind == "heading" and unit.level <= 2 and not unit.nest):
            found.append([])
        found[-1].append(unit)
    return found


def answer(units: Iterable[Unit]) -> list[Unit]:
    """The first section that has more than a heading."""
    bodies = ([unit for unit in section if unit.kind != "heading"] for section in sections(units))
    return next(filter(None, bodies), [])


def without(units: Iterable[Unit], is_dropped: Callable[[Unit], bool]) -> list[Unit]:
    """The rest, in the same paragraphs and list items as before."""
    kept: list[Unit] = []
    gone: Unit | None = None
    for unit in units:
        if gone and unit.nest[: len(gone.nest)] == gone.nest and len(unit.nest) - unit.opens >= len(gone.nest):
            opens = gone.opens + len(unit.nest) - len(gone.nest) if gone.opens else unit.opens
            unit = replace(unit, opens=opens, joins=unit.joins and gone.joins)
        gone = unit if is_dropped(unit) else None
        if not gone:
            kept.append(unit)
    return kept


def fenced(text: str, language: str = "") -> str:
    fence = "`" * max(3, max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence}{language}\n{text.rstrip()}\n{fence}"


def compose(units: Sequence[Unit], show: Callable[[Unit], Sequence[str]] = lambda unit: unit.cells) -> str:
    """The units as Markdown. `show` gives a unit's cells, or its one line, or the line under its code."""
    blocks: list[list[Unit]] = []
    for unit in units:
        if unit.joins and blocks and blocks[-1][0].kind == unit.kind:
            blocks[-1].append(unit)
        else:
            blocks.append([unit])
    lines: list[str] = []
    markers: list[str] = []
    before: Unit | None = None
    for block in blocks:
        first = block[0]
        kept = min(len(first.nest) - first.opens, len(markers))
        is_next_item = bool(before and before.nest and first.opens and before.kind == "sentence")
        if before and first.kind != "row" and not (is_next_item and _is_tight(first, markers, kept)):
            lines.append(_indent(markers[:kept]).rstrip())
        markers = markers[:kept] + [_numbered(first.nest[at], markers[at:][:1], at == kept) for at in _new(first, kept)]
        head, *rest = _text(first, [part for unit in block for part in show(unit)]).split("\n")
        lines.append(_indent(markers[:kept]) + "".join(f"{marker} " for marker in markers[kept:]) + head)
        lines += [(_indent(markers) + line).rstrip() if not line else _indent(markers) + line for line in rest]
        before = first
    return "\n".join(lines)


def _new(unit: Unit, kept: int) -> range:
    return range(kept, len(unit.nest))


def _is_tight(unit: Unit, markers: Sequence[str], kept: int) -> bool:
    """Whether it may follow the line before with no gap. A list that starts past 1 cannot break into a paragraph."""
    own = unit.nest[kept]
    return own != QUOTE and (markers[kept][-1] == own[-1] if kept < len(markers) else own in ("-", "1."))


def _numbered(marker: str, before: Sequence[str], is_sibling: bool) -> str:
    """Steps are counted anew, as one may have been added."""
    counts_on = is_sibling and marker.endswith(".") and before and before[0].endswith(".")
    return f"{int(before[0][:-1]) + 1}." if counts_on else marker


def _indent(markers: Iterable[str]) -> str:
    return "".join("> " if marker == QUOTE else " " * (len(marker) + 1) for marker in markers)


def _text(unit: Unit, parts: Sequence[str]) -> str:
    if unit.kind == "code":
        return "\n\n".join(filter(None, [fenced(unit.text, unit.language), *parts]))
    if unit.kind in ("columns", "row"):
        row = "| " + " | ".join(BAR.sub(r"\\|", part) for part in parts) + " |"
        return row + ("\n|" + "---|" * len(parts) if unit.kind == "columns" else "")
    return " ".join(["#" * unit.level, *parts]) if unit.kind == "heading" else " ".join(parts)
