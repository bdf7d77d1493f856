"""HTML, read into blocks."""

import re
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING
from urllib.parse import unquote

from surefoot.documents.html.costs import oversize
from surefoot.documents.reports.blocks import Block, Run, Writer, superscript
from surefoot.errors import InputError

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

HIDDEN_STYLE = re.compile(r"display\s*:\s*none", re.I)
RAISED_STYLE = re.compile(r"vertical-align\s*:\s*super", re.I)
STYLE_RULE = re.compile(r"\.([\w-]{1,40})\s*\{([^{}]*)\}")
SKIPPED = re.compile("head|script|style|template|noscript|svg|math|nav|button|iframe|select|-comment")
HEADINGS = frozenset(("h1", "h2", "h3", "h4", "h5", "h6"))
PARAGRAPH = re.compile("p|div|section|article|aside|header|footer|main|blockquote|[uod]l|d[td]|table|(fig)?caption")
OPENING_TAG = re.compile(r"<[a-z][a-z0-9]*(?=[\s>/])", re.I)
GOOGLE_REDIRECT = re.compile(r"https://www\.google\.com/url\?q=([^&]+)")


@dataclass(frozen=True)
class _Context:
    """What a node inherits from the elements around it."""

    line: int
    url: str = ""
    code: bool = False
    raised: bool = False
    in_row: bool = False
    number: int | None = None


def read_html(text: str, name: str) -> list[Block]:
    writer = Writer()
    write_html(text, name, writer, 1)
    return writer.finish()


def write_html(text: str, name: str, writer: Writer, first_line: int) -> None:
    from selectolax.lexbor import LexborHTMLParser

    if cause := oversize(text):
        raise InputError(f"{name} {cause}. Split it, or export it as Markdown.")
    tree = LexborHTMLParser(_with_line_numbers(text, first_line))
    rules = (rule for style in tree.css("style") for rule in STYLE_RULE.findall(style.text()))
    raised_classes = {selector for selector, body in rules if RAISED_STYLE.search(body)}
    writer.start("paragraph")
    # None stands for the end of a block.
    stack: list[tuple[LexborNode, _Context] | None] = [(tree.body, _Context(first_line))] if tree.body else []
    while stack:
        visit = stack.pop()
        if visit is None:
            writer.start("paragraph")
        elif visit[0].tag == "-text":
            _write_text(visit[0].text(), visit[1], writer)
        elif _is_shown(visit[0]):
            stack += reversed(_enter(visit[0], _inherit(*visit, raised_classes), writer))


def _with_line_numbers(text: str, first_line: int) -> str:
    """The parser keeps no positions, so each element is told its own."""
    lines = enumerate(text.split("\n"), first_line)
    return "\n".join(OPENING_TAG.sub(rf'\g<0> data-line="{number}"', line) for number, line in lines)


def _is_shown(node: "LexborNode") -> bool:
    if SKIPPED.fullmatch(node.tag or ""):
        return False
    return "hidden" not in node.attributes and not HIDDEN_STYLE.search(node.attributes.get("style") or "")


def _inherit(node: "LexborNode", outer: _Context, raised_classes: set[str]) -> _Context:
    attributes = {key: value or "" for key, value in node.attributes.items()}
    styled = RAISED_STYLE.search(attributes.get("style", "")) or raised_classes & {*attributes.get("class", "").split()}
    return replace(
        outer,
        line=_integer(attributes.get("data-line"), outer.line),
        url=_destination(attributes.get("href", "")) if node.tag == "a" else outer.url,
        code=outer.code or node.tag in ("code", "kbd", "samp"),
        raised=outer.raised or node.tag == "sup" or bool(styled),
    )


def _destination(href: str) -> str:
    redirect = GOOGLE_REDIRECT.match(href)
    return unquote(redirect[1]) if redirect else href.strip()


def _enter(node: "LexborNode", context: _Context, writer: Writer) -> list[tuple["LexborNode", _Context] | None]:
    """Start the block that an element opens, and return what to visit inside it."""
    if node.tag == "pre":
        writer.code(node.text(), context.line)
        return []
    if node.tag == "br":
        writer.next_line()
    is_block = _start_block(node, context, writer)
    inner = replace(context, in_row=context.in_row or (node.tag == "tr" and is_block))
    visits: list[tuple[LexborNode, _Context] | None] = []
    number = _integer(node.attributes.get("start"), 1) - 1
    for child in node.iter(include_text=True):
        if child.tag == "li":
            number = _integer(child.attributes.get("value"), number + 1)
            inner = replace(inner, number=number if node.tag == "ol" else None)
        visits.append((child, inner))
    return [*visits, None] if is_block else visits


def _start_block(node: "LexborNode", context: _Context, writer: Writer) -> bool:
    tag = node.tag or ""
    if context.in_row:
        if tag in ("td", "th"):
            writer.start_cell()
        elif PARAGRAPH.fullmatch(tag) or tag == "li":
            writer.next_line()
        return False
    if tag in HEADINGS:
        writer.start("heading", level=int(tag[1]))
    elif tag == "li":
        writer.start("item", number=context.number)
    elif tag == "tr" and not node.css_first("h1, h2, h3, table"):  # else the table only lays out the page
        writer.start("row")
    elif not PARAGRAPH.fullmatch(tag):
        return False
    elif not writer.is_empty:  # the first paragraph of an item is the item
        writer.start("paragraph")
    return True


def _write_text(text: str, context: _Context, writer: Writer) -> None:
    if context.url.startswith("#") and text.strip().isdecimal():
        text = f"[{text.strip()}]"
    writer.add(Run(superscript(text) if context.raised else text, context.line, context.url, context.code))


def _integer(value: str | None, default: int) -> int:
    return int(value) if value and re.fullmatch(r"\d{1,9}", value) else default
