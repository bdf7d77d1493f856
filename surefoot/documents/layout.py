"""A parsed page as lines of text.

Gathering text node by node from Python is slow. So marks are put into the tree where lines, cells and the main content
begin and end, the parser joins all the text in one call, and the marks are then turned into layout.
"""

import re

from selectolax.lexbor import LexborNode

LINE, CELL, ROW, ROW_END, MAIN, MAIN_END, SPACE = MARKS = "\x01\x02\x03\x04\x05\x06\x07"
UNSEEN = ["script", "style", "template", "svg", "iframe", "noembed", "noframes", "annotation", "datalist", "rp", "rt"]
BLOCKS = (
    *("address", "article", "aside", "blockquote", "br", "caption", "center", "dd", "details", "dialog", "div", "dl"),
    *("dt", "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "header", "hr"),
    *("legend", "li", "main", "nav", "noscript", "ol", "option", "p", "pre", "section", "summary", "table", "ul"),
)
BEFORE = {**dict.fromkeys(BLOCKS, LINE), "tr": ROW}
AFTER = {**dict.fromkeys(BLOCKS, LINE), "tr": ROW_END, "td": CELL, "th": CELL, "button": " ", "label": " "}
EXPONENT = re.compile(r"[-−–+]?\d")
# A longer row, or one that holds a table, lays out a page and keeps its paragraphs.
DATA_ROW = re.compile(f"{ROW}([^{ROW}{ROW_END}{MAIN}{MAIN_END}]{{0,2000}}){ROW_END}")


def lay_out(body: LexborNode, main: LexborNode | None) -> tuple[str, tuple[int, int]]:
    """The text, with a block or table row on each line, and the span of `main` in it. Changes the tree."""
    _mark(body)
    if main:
        main.insert_before(MAIN)
        main.insert_after(MAIN_END)
    marked = DATA_ROW.sub(_row, " ".join(body.text().split()))
    before, _, rest = marked.partition(MAIN)
    inside, _, after = rest.partition(MAIN_END)
    before, inside, after = map(_lines, (before, inside, after))
    text = "\n".join(part for part in (before, inside, after) if part)
    start = len(before) + bool(before)
    return text, (start, start + len(inside)) if inside else (0, len(text))


def _mark(body: LexborNode) -> None:
    preformatted: set[int] = set()
    for node in list(body.traverse()):
        tag = node.tag
        if tag in AFTER:
            node.insert_after(AFTER[tag])
        if tag in BEFORE:
            node.insert_before(BEFORE[tag])
        if tag == "pre" and node.mem_id not in preformatted:
            preformatted.update(inner.mem_id for inner in node.css("pre"))
            _keep_white_space(node)
        elif tag == "sup":
            _separate_digits(node)


def _keep_white_space(block: LexborNode) -> None:
    for node in [node for node in block.traverse(include_text=True) if node.tag == "-text"]:
        text = node.text_content or ""
        if "\n" in text or "  " in text or "\t" in text:
            node.replace_with(text.replace("\n", LINE).replace("\t", SPACE * 4).replace(" ", SPACE))


def _separate_digits(raised: LexborNode) -> None:
    """10<sup>6</sup> must not read as 106, nor a figure with a footnote as a larger one."""
    if _edge(raised.prev, "last_child")[-1:].isdigit() and EXPONENT.match(_edge(raised, "first_child")):
        raised.insert_before("^")


def _edge(node: LexborNode | None, side: str) -> str:
    """The text at one end of a node, if it lies within a few levels."""
    for _ in range(4):
        if node and node.tag != "-text":
            node = getattr(node, side)
    return (node and node.text_content) or ""


def _row(match: re.Match[str]) -> str:
    cells = match[1].replace(LINE, " ").split(CELL)[:-1]
    filled = any(cell.strip() for cell in cells)
    return LINE + " ".join(" | ".join(cells).split()) + LINE if filled else LINE


def _lines(marked: str) -> str:
    for mark in (CELL, ROW, ROW_END, MAIN, MAIN_END):
        marked = marked.replace(mark, LINE)
    lines = map(str.strip, marked.split(LINE))
    return "\n".join(filter(None, lines)).replace(SPACE, " ")
