"""CSV files, notebooks and feeds as documents. Each reader gives None for a text that is not of its format."""

import csv
import html
import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, TypeVar
from xml.etree.ElementTree import Element, ParseError, fromstring, tostring

from surefoot import limits
from surefoot.documents.document import TITLE_CHARS, Block, Document, too_large
from surefoot.documents.flow import Part, plain_part, words
from surefoot.documents.html.page import fragment
from surefoot.documents.layout import cell_text, lay_out, row_text
from surefoot.documents.markdown import read_markdown
from surefoot.documents.tables import header_row
from surefoot.text import printable, shorten, well_formed, without_colours

T = TypeVar("T")
SEPARATORS = "\t;,|"  # where two fit equally well, the first is the rarer within a cell
SAMPLE_LINES = 200
DATA_ADDRESS = re.compile(r";base64,[A-Za-z0-9+/=]+(?:\n[A-Za-z0-9+/=]{60,})*")
HTML_ENTITY = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?!(?:amp|lt|gt|quot|apos);|#)(\w*;?)", re.DOTALL)


def read_csv(text: str) -> Document | None:
    """A row stays on the line where the file has it."""
    lines = [f"{line}\n" for line in text.rstrip("\n\x1a").split("\n")]
    if len(lines) > limits.PARSED_LINES:
        return None
    if named := re.fullmatch(r'"?sep=(.)"?\n', lines[0]):
        lines[0] = "\n"
    shown, rows, first = [""] * len(lines), {}, 1
    try:
        separator = named[1] if named else max(SEPARATORS, key=lambda each: _fit(lines[:SAMPLE_LINES], each))
        if text.count(separator) > limits.SHEET_CELLS:
            return None
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        for number, cells in enumerate(reader, 0 if named else 1):
            if any(map(str.strip, cells)):
                rows[first] = number, [cell_text(printable(" ".join(cell.split()))) for cell in cells]
            first = reader.line_num + 1
    except (csv.Error, ValueError):
        return None
    width = max((at for _, cells in rows.values() for at, cell in enumerate(cells, 1) if cell), default=0)
    if width < 2:
        return None
    head, header, blocks = header_row([cells for _, cells in list(rows.values())[:20]]), "", []
    for at, (line, (number, cells)) in enumerate(rows.items()):
        shown[line - 1] = row_text(filter(None, cells) if at < head else cells[:width])
        blocks.append(Block("row", line, line, header=header, place=f"row {number}"))
        header = shown[line - 1] if at == head else header
    table = "\n".join(shown).rstrip()
    return Document(table, (0, len(table)), media="csv", blocks=tuple(blocks), verbatim=text)


def _fit(lines: list[str], separator: str) -> int:
    """How many rows the separator cuts into the same number of cells."""
    widths = Counter(len(row) for row in csv.reader(lines, delimiter=separator, skipinitialspace=True) if len(row) > 1)
    return max(widths.values(), default=0)


def _within_limit(entries: list[T], noun: str) -> list[T]:
    if len(entries) > limits.ENTRIES:
        raise too_large(f"{limits.ENTRIES:,} {noun}")
    return entries


def read_notebook(text: str) -> Document | None:
    texts: list[str] = []
    blocks: list[Block] = []
    title, done = "", 0
    try:
        for place, source, is_markdown in _within_limit(list(_cells(json.loads(text))), "cells and outputs"):
            content = printable(without_colours(well_formed(DATA_ADDRESS.sub(";base64,", source)))).strip("\n")
            if not content.strip():
                continue
            lines = content.count("\n") + 1
            prose = (
                read_markdown(content) if is_markdown else Document(content, (0, 0), blocks=(Block("code", 1, lines),))
            )
            blocks += (
                replace(each, first=each.first + done, last=each.last + done, place=place) for each in prose.blocks
            )
            texts.append(content)
            title, done = title or prose.title, done + lines
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None
    shown, verbatim = "\n".join(texts), re.sub(r"[A-Za-z0-9+/=]{200,}", "", text)
    return (
        Document(shown, (0, len(shown)), title, media="notebook", blocks=tuple(blocks), verbatim=verbatim)
        if shown
        else None
    )


def _cells(notebook: Any) -> Iterator[tuple[str, str, bool]]:
    """A notebook's texts are strings or lists of lines. Its format 3 has worksheets, and other names."""
    cells = (cell for sheet in notebook.get("worksheets", [notebook]) for cell in sheet["cells"])
    for number, cell in enumerate(cells, 1):
        yield f"cell {number}", "".join(cell.get("source") or cell.get("input") or ""), cell["cell_type"] == "markdown"
        for output in cell.get("outputs", ()):
            data = output.get("data", {})
            error = f"{output['ename']}: {output['evalue']}" if "ename" in output else ""
            plain = "".join(output.get("text") or data.get("text/markdown") or data.get("text/plain") or error)
            if "text/html" in data and (not plain or plain.startswith("<")):
                plain = lay_out(fragment("".join(data["text/html"])), "html").text
            yield f"cell {number}, output", plain, False


def read_feed(text: str) -> Document | None:
    try:
        # Feeds are often written with HTML's entities and bare ampersands.
        root = fromstring(HTML_ENTITY.sub(_as_xml, text.strip()))
        for element in root.iter():
            element.tag = element.tag.rpartition("}")[2]
        entries = _within_limit([element for element in root.iter() if element.tag in ("item", "entry")], "entries")
        channel = next(root.iter("channel"), root)
        parts = _entry(channel, 1) + [part for entry in entries for part in _entry(entry, 2)]
    except (ParseError, RecursionError):
        return None
    document = lay_out(parts, "feed")
    links = ((entry.findtext("title", ""), _link(entry)) for entry in entries)
    web = tuple((shorten(label, 120), url) for label, url in links if url.startswith("http") and url.isprintable())
    title = shorten(channel.findtext("title", ""), TITLE_CHARS)
    return replace(document, title=title, links=web, verbatim=text) if entries and document.text else None


def _as_xml(found: re.Match[str]) -> str:
    return found[0] if found[1] is None else html.escape(html.unescape(found[0]))


def _entry(entry: Element, level: int) -> list[Part]:
    title = entry.find("title")
    is_markup = title is not None and "html" in title.get("type", "")
    heading = " ".join(words(part.runs) for part in _content(title)) if is_markup else entry.findtext("title", "")
    dates = (entry.findtext(name) for name in ("published", "pubDate", "updated", "date"))
    parts = [plain_part("heading", heading, level=level), plain_part("paragraph", next(filter(None, dates), ""))]
    for name in ("subtitle", "summary", "description", "content", "encoded"):
        for part in _content(entry.find(name)):
            part.level += level if part.kind == "heading" else 0
            parts.append(part)
    return parts


def _content(element: Element | None) -> list[Part]:
    if element is None:
        return []
    text = element.text or ""
    if element.get("type") == "text":
        return [plain_part("paragraph", text)]
    return fragment(text + "".join(tostring(child, "unicode", method="html") for child in element))


def _link(entry: Element) -> str:
    links = (link for link in entry.findall("link") if link.get("rel", "alternate") == "alternate")
    return next(((link.get("href") or link.text or "").strip() for link in links), "")
