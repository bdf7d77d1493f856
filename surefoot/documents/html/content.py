"""Telling a page's content from the site around it."""

from itertools import groupby
from operator import itemgetter

from selectolax.lexbor import LexborNode

from surefoot.documents.flow import Part, words

# From the surest sign of the main content to the weakest.
MAIN_SELECTORS = (
    "main,[role=main]",
    "article,[itemprop=articleBody]",
    "#content,#main,#main-content,#maincontent,.main-content,.entry-content,.post-content,.article-body,.content",
)
MAIN_SHARE = 0.25
MAIN_CANDIDATES = 50
SHORT_LINE = 60
TITLE_REACH = 15  # parts between a page's title and the element that holds its content
CONTENTS_LINES = 3


def main_element(body: LexborNode) -> LexborNode | None:
    total = 0
    for selector in MAIN_SELECTORS:
        if sized := [(_size(node), node) for node in body.css(selector)[:MAIN_CANDIDATES] if node.tag != "pre"]:
            total = total or _size(body) - sum(map(_size, body.css("script")))
            size, largest = max(sized, key=itemgetter(0))
            if largest.tag != "body" and size >= total * MAIN_SHARE:
                return largest
    return None


def _size(node: LexborNode) -> int:
    return len(node.text(strip=True))


def set_aside(parts: list[Part], main: slice) -> None:
    """Marks what lies outside the main element, the page's table of contents, and the lines among its top menus."""
    start, stop, _ = main.indices(len(parts))
    if not any(_is_title(part) for part in parts[start:stop]):
        near = [at for at in reversed(range(start)) if not parts[at].aside][:TITLE_REACH]
        start = next((at for at in near if _is_title(parts[at])), start)
    inside = parts[start:stop]
    for leads_within, group in groupby(inside, _leads_within):
        if leads_within and len(lines := list(group)) >= CONTENTS_LINES:
            _mark(lines, True)
    opening = next((at for at, part in enumerate(inside) if not part.aside and _is_substance(part)), 0)
    if main.stop is None:
        _mark(inside[: max((at for at in range(opening) if inside[at].aside), default=0)], True)
    if _is_index(inside):
        _mark(inside, False)
    _mark(parts[:start] + parts[stop:], True)


def _mark(parts: list[Part], aside: bool) -> None:
    for part in parts:
        part.aside = aside


def _is_title(part: Part) -> bool:
    return part.kind == "heading" and part.level == 1 and not part.aside


def _is_substance(part: Part) -> bool:
    return part.kind in ("heading", "code", "row") or len(words(part.runs)) > SHORT_LINE


def _leads_within(part: Part) -> bool:
    if part.kind in ("heading", "code") or not any(style.url[:1] == "#" for _, style in part.runs):
        return False
    return not any(text.strip("0123456789. \n\t\xa0") for text, style in part.runs if style.url[:1] != "#")


def _is_index(parts: list[Part]) -> bool:
    """A page with nothing but its list of links is there for them."""
    return not any(not part.aside and part.kind != "heading" and words(part.runs) for part in parts)
