"""A whole PDF as lines of styled text, each of which says how it follows the one before."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from statistics import median
from typing import Literal, NamedTuple

from surefoot.documents.pdf.glyphs import Glyph
from surefoot.documents.pdf.lines import Line, size_of, text_of
from surefoot.documents.pdf.order import Page, by_columns, drop_running_heads, lift_footnotes, pieces

LIST_START = re.compile(r"[•◦▪●○]|\d{1,3}[.)][\s\u200b]")
KEY_START = re.compile(r"\[\d{1,3}\]")
ENDS_IN_URL = re.compile(r"https?://\S+$")
CELL_GAP = 1.5  # in heights of a line
HEADING_SIZE = 1.17  # times the body's
HEADING = re.compile(r"(?=.*(?:[^\W\d]{3}|[\u3040-\u9fff]))[^=]{1,120}")

Shift = Literal["", "raised", "lowered"]


class Written(NamedTuple):
    page: int
    joint: Literal["block", "space", "none"]
    cells: list[list[tuple[str, str, Shift]]]  # runs of text, with their link; wide gaps part the cells
    heading: int  # its level, or 0


def written(pages: list[Page]) -> Iterator[Written]:
    drop_running_heads(pages)
    ordered = [lift_footnotes(by_columns(page.lines)) for page in pages]
    lines = [line for page in ordered for line in page]
    if not lines:
        return
    margin, levels = _margin(lines), _heading_levels(lines)
    before: Line = []
    in_url, above = False, 0
    for number, page in enumerate(ordered, 1):
        first_column = [line for line in page if line[-1].right < margin * 0.6 and len(text_of(line)) > 30]
        inner = _margin(first_column) if len(first_column) > len(page) / 3 else 0
        for line in page:
            level = levels.get(round(size_of(line)), 0) if HEADING.fullmatch(text_of(line)) else 0
            joint: Literal["block", "space", "none"] = "space"
            edge = inner if before and before[-1].right < inner + size_of(before) else margin
            if not before or level != above or _starts_block(line, before, edge, in_url):
                joint, in_url = "block", False
            elif (in_url := _continues_url(line, before, in_url)) or _is_split_word(before):
                joint = "none"
            yield Written(number, joint, _cells(line), level)
            before, above = line, level


def _margin(lines: list[Line]) -> float:
    return sorted(line[-1].right for line in lines)[len(lines) * 9 // 10]


def _heading_levels(lines: list[Line]) -> dict[int, int]:
    sizes: Counter[int] = Counter()
    for line in lines:
        sizes[round(size_of(line))] += len(text_of(line))
    body = max(size for size, chars in sizes.items() if chars >= max(sizes.values()) / 3)
    larger = sorted((size for size in sizes if size >= body * HEADING_SIZE), reverse=True)
    return {size: min(level, 6) for level, size in enumerate(larger, 1)}


def _starts_block(line: Line, before: Line, margin: float, in_url: bool) -> bool:
    """A line goes on with the one before if it follows closely and its first word would not have fitted there."""
    text, size = text_of(line), size_of(before)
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
    return line[-1].text.endswith("-") or "\u3000" <= line[-1].text.rstrip()[-1:] < "\ufb00"


def _cells(line: Line) -> list[list[tuple[str, str, Shift]]]:
    tallest = max(glyph.height for glyph in line if glyph.text[0].isalnum() or glyph is line[0])
    # In 10⁻¹², most of the glyphs are the small ones.
    size = tallest if len(text_of(line)) < 12 else size_of(line)
    full = [glyph for glyph in line if glyph.height >= size * 0.85] or line
    middle, bottom = median(glyph.middle for glyph in full), median(glyph.bottom for glyph in full)

    def shift(glyph: Glyph) -> Shift:
        is_small, is_digit = glyph.height < size * 0.85, glyph.text[0].isdigit()
        if is_small and glyph.middle > middle + size * (0.05 if is_digit or glyph.text[0] in ",-–−" else 0.15):
            return "raised"
        if is_digit and glyph.bottom > bottom + size * 0.25:
            return "raised"
        return "lowered" if is_small and is_digit and glyph.bottom < bottom - size * 0.03 else ""

    return [
        [(text_of(list(glyphs)), *key) for key, glyphs in groupby(cell, lambda glyph: (glyph.url, shift(glyph)))]
        for cell in pieces(line, CELL_GAP)
    ]
