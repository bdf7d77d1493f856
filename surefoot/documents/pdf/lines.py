"""The lines of a PDF page, rebuilt from where its characters and links are drawn."""

import re
from bisect import bisect_left, bisect_right
from statistics import median

from surefoot.documents.pdf.glyphs import Glyph

NUMBER_LABEL = re.compile(r"\[?(\d{1,3})\]?")
BULLET = re.compile(r"[•◦▪●○\s]+")
BULLET_OR_NUMBER = re.compile(r"[\d.•◦▪●○\s]+")
PAGE_NUMBER = re.compile(r"\d{1,4}")
MARGIN = 0.2  # of the page's height
CLEARANCE = 1.6  # in heights of a line
RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")

Line = list[Glyph]


def page_lines(glyphs: list[Glyph], links: list[Glyph], page_height: float) -> list[Line]:
    markers = _attach_links(glyphs, links) if links else []
    lines = _with_bullets(_split_lines([glyph for glyph in glyphs if glyph.text]))
    lines = _without_page_number(lines, page_height)
    for marker in markers:
        _place(marker, lines)
    return lines


def _attach_links(glyphs: list[Glyph], links: list[Glyph]) -> list[Glyph]:
    """Give glyphs the link that covers them, and lift out the links that are just a number.

    Such markers are often drawn after all the text, far from their sentence in reading order.
    """
    by_height = sorted(glyphs, key=lambda glyph: glyph.middle)
    heights = [glyph.middle for glyph in by_height]
    markers = []
    for link in links:
        row = by_height[bisect_left(heights, link.bottom) : bisect_right(heights, link.top)]
        covered = [glyph for glyph in row if link.left <= (glyph.left + glyph.right) / 2 <= link.right]
        covered.sort(key=lambda glyph: glyph.left)
        number = NUMBER_LABEL.fullmatch("".join(glyph.text for glyph in covered).strip())
        # The last line of a wrapped URL may be just a number too.
        if number and not link.url.rstrip("/").endswith(number[1]):
            link.text = f"[{number[1]}]"
            markers.append(link)
        for glyph in covered:
            glyph.url, glyph.text = link.url, "" if link.text else glyph.text
    return markers


def _split_lines(glyphs: list[Glyph]) -> list[Line]:
    lines: list[Line] = []
    for glyph in glyphs:
        if lines and _is_beside(glyph, lines[-1][-1]) and _goes_on(glyph, lines[-1]):
            lines[-1].append(glyph)
        else:
            lines.append([glyph])
    return lines


def _goes_on(glyph: Glyph, line: Line) -> bool:
    return glyph.left > line[-1].left - glyph.height or bool(RIGHT_TO_LEFT.search(line[0].text + glyph.text))


def _is_beside(one: Glyph, other: Glyph) -> bool:
    return min(one.top, other.top) - max(one.bottom, other.bottom) > min(one.height, other.height) / 2


def _place(marker: Glyph, lines: list[Line]) -> None:
    """Put a marker among the words beside it, or on a line of its own under the words above it."""
    beside = [line for line in lines if _is_beside(marker, line[0])]
    if beside:
        line = min(beside, key=lambda line: max(line[0].left - marker.left, marker.left - line[-1].right, 0))
        at = sum(glyph.left < marker.left for glyph in line)
        marker.text += " " if at < len(line) and line[at].text[0] not in ".,;:)" else ""
        line.insert(at, marker)
        return
    above = [at for at, line in enumerate(lines) if line[0].middle > marker.top]
    nearest = min(above, key=lambda at: lines[at][0].middle, default=-1)
    lines.insert(nearest + 1, [marker])


def _with_bullets(lines: list[Line]) -> list[Line]:
    """A list's bullet or number is often drawn apart from its text, and goes back to the line that it stands before."""
    by_height = sorted(lines, key=lambda line: line[0].middle)
    heights = [line[0].middle for line in by_height]
    for bullet in (line for line in lines if _is_only(BULLET_OR_NUMBER, line)):
        last = bullet[-1]
        row = by_height[bisect_left(heights, last.bottom - last.height) : bisect_right(heights, last.top + last.height)]
        if line := next((line for line in row if line and line is not bullet and _follows(line[0], last)), None):
            last.text = last.text.rstrip() + " "
            line[:0] = bullet
            bullet.clear()
    return [line for line in lines if line and not _is_only(BULLET, line)]


def _follows(glyph: Glyph, other: Glyph) -> bool:
    return 0 <= glyph.left - other.right < 2 * glyph.height and _is_beside(glyph, other)


def _without_page_number(lines: list[Line], page_height: float) -> list[Line]:
    """A page's number stands in its top or bottom margin, clear of the text. Any other lone number is content."""
    heights = sorted(line[0].middle for line in lines)

    def is_in_margin(glyph: Glyph) -> bool:
        below, above = bisect_left(heights, glyph.bottom), bisect_right(heights, glyph.top)
        at_foot = below == 0 and glyph.middle < MARGIN * page_height
        at_head = above == len(heights) and glyph.middle > (1 - MARGIN) * page_height
        neighbours = heights[max(0, below - 1) : below] + heights[above : above + 1]
        return (at_foot or at_head) and all(abs(at - glyph.middle) > CLEARANCE * glyph.height for at in neighbours)

    return [line for line in lines if not (_is_only(PAGE_NUMBER, line) and is_in_margin(line[0]))]


def _is_only(pattern: re.Pattern[str], line: Line) -> bool:
    return 0 < len(line) < 6 and not line[0].url and bool(pattern.fullmatch(text_of(line).strip()))


def size_of(line: Line) -> float:
    return median([glyph.top - glyph.bottom for glyph in line])


def text_of(line: Line) -> str:
    return "".join([glyph.text for glyph in line])
