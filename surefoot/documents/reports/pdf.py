"""PDF, read into blocks. A run's line is the number of its page."""

import re
from collections.abc import Iterator
from itertools import groupby
from statistics import median

import pypdfium2

from surefoot import limits
from surefoot.documents.reports.blocks import Block, Run, Writer, superscript
from surefoot.documents.reports.pdf_lines import Glyph, Line, page_lines, text_of
from surefoot.errors import InputError

LIST_START = re.compile(r"[•◦▪●○]|\d{1,3}[.)][\s\u200b]")
KEY_START = re.compile(r"\[\d{1,3}\]")
ENDS_IN_URL = re.compile(r"https?://\S+$")


def read_pdf(data: bytes, name: str) -> list[Block]:
    try:
        lines = list(_lines(data, name))
    except pypdfium2.PdfiumError as error:
        if "password" in str(error).lower() or "security" in str(error).lower():
            raise InputError(f"{name} is an encrypted PDF. Save a copy without the password.") from None
        raise InputError(f"{name} is a damaged PDF. Export or download it again.") from None
    if not lines:
        raise InputError(f"{name} is a scanned PDF: it has pictures and no text. Export the report itself as PDF.")
    margin = sorted(line[-1].right for _, line in lines)[len(lines) * 9 // 10]
    writer, in_url = Writer(), False
    for (page, line), (_, before) in zip(lines, [(0, []), *lines], strict=False):
        if not before or _starts_block(line, before, margin, in_url):
            writer.start("paragraph")
            in_url = False
        elif not (in_url := _continues_url(line, before, in_url)) and not _is_split_word(before):
            writer.add(Run(" ", page, line[0].url if line[0].url == before[-1].url else ""))
        _write(line, page, writer)
    return writer.finish()


def _lines(data: bytes, name: str) -> Iterator[tuple[int, Line]]:
    document = pypdfium2.PdfDocument(data)
    try:
        if len(document) > limits.PDF_PAGES:
            raise InputError(f"{name} is over the limit of {limits.PDF_PAGES:,} pages. Split it.")
        for number, page in enumerate(document, 1):
            if pypdfium2.raw.FPDFPage_GetAnnotCount(page) > limits.PDF_PAGE_LINKS:
                limit = f"the limit of {limits.PDF_PAGE_LINKS:,} links"
                raise InputError(f"{name} is over {limit} on page {number}. Export it with shorter pages.")
            yield from ((number, line) for line in page_lines(document, page))
    finally:
        document.close()


def _starts_block(line: Line, before: Line, margin: float, in_url: bool) -> bool:
    """A line goes on with the one before if it follows closely and its first word would not have fitted there."""
    text, size = text_of(line), _size(before)
    after_url = in_url or ENDS_IN_URL.search(text_of(before).strip())
    if LIST_START.match(text) or (after_url and KEY_START.match(text)):
        return True
    if text[0].islower() and not text.startswith("http"):
        return False
    word_end = next((glyph for glyph in line if glyph.text.endswith(" ")), line[-1])
    would_have_fitted = before[-1].right + (word_end.right - line[0].left) < margin - 2 * size
    return would_have_fitted or before[0].bottom - line[0].top > size * 0.7 or (bool(after_url) and " " in text.strip())


def _continues_url(line: Line, before: Line, in_url: bool) -> bool:
    if not (in_url or ENDS_IN_URL.search(text_of(before).strip())):
        return False
    return line[0].url == before[-1].url if before[-1].url else " " not in text_of(line).strip()


def _is_split_word(line: Line) -> bool:
    """A hyphen at a line's end joins the next line, and Chinese and Japanese wrap with no space."""
    return line[-1].text == "-" or line[-1].text[0] >= "\u3000"


def _size(line: Line) -> float:
    return median(glyph.height for glyph in line)


def _write(line: Line, page: int, writer: Writer) -> None:
    size, middle = _size(line), median(glyph.middle for glyph in line)

    def is_raised(glyph: Glyph) -> bool:
        return glyph.height < size * 0.85 and glyph.middle > middle + size * 0.05

    line[-1].text = line[-1].text.rstrip()
    for (url, raised), glyphs in groupby(line, lambda glyph: (glyph.url, is_raised(glyph))):
        text = text_of(list(glyphs))
        words = text.rstrip()
        writer.add(Run(superscript(words) if raised else words, page, url))
        writer.add(Run(text[len(words) :], page))
