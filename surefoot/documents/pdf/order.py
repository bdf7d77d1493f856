"""A PDF's lines in the order of reading: column by column, and with nothing between one page and the next."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import median

from surefoot.documents.pdf.lines import CLEARANCE, MARGIN, Line, size_of, text_of

GUTTER = 0.8  # in heights of a line
COLUMN_LINES = 3
COLUMN_WORDS = 3.5  # to a line, on average; fewer make the cells of a table
REPEATS = 3  # pages on which a running head stands
END_NUMBER = re.compile(r"^\d{1,4}\b|\b\d{1,4}(?=(?: ?(?:of|/) ?\d{1,4})?[ –—-]*$)")
SENTENCE_END = re.compile(r"[.!?:。！？][\"”’)\]\d\s]*$")


@dataclass
class Page:
    lines: list[Line]
    height: float


def drop_running_heads(pages: list[Page]) -> None:
    """Lines in the top or bottom margin that recur, or that count the pages. The first page keeps its head."""
    edges = [(number, line, _keys(number, line)) for number, page in enumerate(pages) for line in _edge_lines(page)]
    counts = Counter(key for key, _ in {(key, number) for number, _, keys in edges for key in keys})
    least = max(2, min(REPEATS, len(pages)))
    for number, line, keys in edges:
        is_first_head = number == 0 and line[0].middle > pages[0].height / 2
        if not is_first_head and any(counts[key] >= least for key in keys):
            pages[number].lines = [other for other in pages[number].lines if other is not line]


def _edge_lines(page: Page) -> list[Line]:
    """The one or two rows at each end that stand clear of the rest."""
    found: list[Line] = []
    rising = sorted(page.lines, key=lambda line: line[0].middle)
    for lines in (rising, rising[::-1]):
        for at, (line, inner) in enumerate(pairwise(lines[:5])):
            is_in_margin = not MARGIN * page.height < line[0].middle < (1 - MARGIN) * page.height
            if not is_in_margin or abs(line[0].middle - lines[0][0].middle) > 2 * line[0].height:
                break
            if abs(inner[0].middle - line[0].middle) > CLEARANCE * line[0].height:
                found += lines[: at + 1]
                break
    return found


def _keys(number: int, line: Line) -> list[tuple[int, str | int]]:
    text, height = text_of(line).strip(), round(line[0].middle / 4)
    return [(height, text), *((height, int(found) - number) for found in END_NUMBER.findall(text))]


def pieces(line: Line, gap: float) -> list[Line]:
    """The line, cut wherever it has a gap of that many times its height."""
    width = gap * line[0].height
    cuts = [at for at in range(1, len(line)) if line[at].left - line[at - 1].right > width]
    return [line[start:end] for start, end in pairwise([0, *cuts, len(line)])]


def by_columns(lines: list[Line]) -> list[Line]:
    """Some files draw a line of each column in turn."""
    cut = [(at, piece) for at, line in enumerate(lines) for piece in pieces(line, GUTTER)]
    starts = Counter(round(piece[0].left) for _, piece in cut)
    for gutter in sorted(left - 2 for left, count in starts.most_common(6) if count >= COLUMN_LINES):
        cut = list(_apart(cut, gutter))
    return [[glyph for _, piece in group for glyph in piece] for _, group in groupby(cut, lambda each: each[0])]


def _apart(cut: list[tuple[int, Line]], gutter: float) -> Iterator[tuple[int, Line]]:
    """Between the lines that cross the gutter, such as titles, the left column goes first."""
    for _, group in groupby(cut, lambda each: each[1][0].left < gutter < each[1][-1].right):
        band = list(group)
        left = [each for each in band if each[1][0].left < gutter]
        right = [each for each in band if each[1][0].left >= gutter]
        turns = sum((one[0].left < gutter) != (other[0].left < gutter) for (_, one), (_, other) in pairwise(band))
        yield from left + right if turns > len(band) / 3 and _is_prose(left) and _is_prose(right) else band


def _is_prose(column: list[tuple[int, Line]]) -> bool:
    """Its lines are long, and run on into each other."""
    texts = [text_of(piece) for _, piece in column]
    if len(texts) < COLUMN_LINES or sum(len(text.split()) for text in texts) < COLUMN_WORDS * len(texts):
        return False
    running_on = sum(text[0].islower() for text in texts)
    return running_on >= len(texts) / 3 and any(re.search(r"[.,] |\.$", text) for text in texts)


def lift_footnotes(lines: list[Line]) -> list[Line]:
    """Where a sentence runs on to the next page, the small print under it goes before its paragraph."""
    if len(lines) < 4:
        return lines
    size, end = median(map(size_of, lines)), len(lines)
    while size_of(lines[end - 1]) < size * 0.92:
        end -= 1
    if (
        end == len(lines)
        or not re.match(r"[\d*†‡]", lines[end][0].text)
        or SENTENCE_END.search(text_of(lines[end - 1]))
    ):
        return lines
    start = next((at for at in range(end - 1, 0, -1) if SENTENCE_END.search(text_of(lines[at - 1]))), 0)
    return lines[:start] + lines[end:] + lines[start:end]
