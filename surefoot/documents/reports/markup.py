"""HTML, Word and PDF files as a report's blocks."""

import re
from urllib.parse import unquote

from surefoot.documents.flow import BREAK, PLAIN, Cell, Part
from surefoot.documents.html.page import parse
from surefoot.documents.html.walk import Walk
from surefoot.documents.pdf.read import parse_pdf
from surefoot.documents.reports.blocks import Block, Run, Writer, superscript

HIDDEN_STYLE = re.compile(r"display\s*:\s*none", re.I)
OPENING_TAG = re.compile(r"<[a-z][a-z0-9]*(?=[\s>/])", re.I)
GOOGLE_REDIRECT = re.compile(r"https://www\.google\.com/url\?q=([^&]+)")


def html_parts(text: str, first_line: int = 1) -> list[Part]:
    """The parser keeps no positions, so each element is told its own."""
    lines = enumerate(text.split("\n"), first_line)
    numbered = "\n".join(OPENING_TAG.sub(rf'\g<0> data-line="{number}"', line) for number, line in lines)
    return Walk(parse(numbered), style=PLAIN._replace(line=first_line)).parts


def part_blocks(parts: list[Part], writer: Writer | None = None) -> list[Block]:
    """Given a `writer`, they are added to what it holds."""
    writer = writer or Writer()
    for part in parts:
        # A cell that spans columns makes its claim once.
        cells = [_said(cell) if not at or cell is not part.cells[at - 1] else [] for at, cell in enumerate(part.cells)]
        if not any(cells):
            continue
        if part.kind == "code":
            writer.code("".join(text for text, _ in cells[0]).replace(BREAK, "\n"), cells[0][0][1].line)
            continue
        level = part.level if part.kind == "heading" else 0
        writer.start("paragraph" if part.kind == "term" else part.kind, number=part.number, level=level)
        for cell in cells:
            if part.kind == "row":
                writer.start_cell()
            _write(cell, writer)
    return writer.finish()


def _said(cell: Cell) -> Cell:
    """What the report says: a folded list of sources counts, and a button or a struck sentence does not."""
    return [(text, style) for text, style in cell if not (style.control or style.struck or style.hidden)]


def _write(cell: Cell, writer: Writer) -> None:
    for text, style in cell:
        redirect = GOOGLE_REDIRECT.match(style.url)
        if text == BREAK:
            writer.next_line()
            continue
        if style.url.startswith("#") and text.strip().isdecimal():
            text = f"[{text.strip()}]"
        elif style.shift in ("raised", "note"):
            text = superscript(text)
        writer.add(Run(text, style.line, unquote(redirect[1]) if redirect else style.url, style.code))


def pdf_blocks(data: bytes) -> list[Block]:
    """A run's line is the number of its page."""
    writer, last_url = Writer(), ""
    for page, joint, cells, _ in parse_pdf(data, with_links=True)["lines"]:
        runs = [run for cell in cells for run in cell]
        if joint == "block":
            writer.start("paragraph")
        elif joint == "space":
            writer.add(Run(" ", page, last_url if last_url == runs[0][1] else ""))
        for at, (text, last_url, shift) in enumerate(runs, 1):
            words = text.rstrip()
            writer.add(Run(superscript(words) if shift == "raised" else words, page, last_url))
            writer.add(Run(text[len(words) :] if at < len(runs) else "", page))
    return writer.finish()
