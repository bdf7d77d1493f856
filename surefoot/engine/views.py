"""Which passages of a source a reader asked for, and as many of them as one output holds."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from surefoot.documents.document import Block
from surefoot.engine.passages import Passage, Passages
from surefoot.errors import InputError
from surefoot.files import to_bytes
from surefoot.prose.passages import rank
from surefoot.prose.quotes import fold
from surefoot.text import count, shorten
from surefoot.turns import in_turns

RANKED = 8  # passages for one --find, besides those that hold its very words
UNDER_A_HEADING = 1500  # characters that come with a heading that was found
MOST_IN_OUTLINE = 250
OVERHEAD = 24  # bytes printed around a passage, and around each of its lines a third of that


@dataclass(frozen=True)
class View:
    find: tuple[str, ...] = ()
    section: tuple[str, ...] = ()
    outline: bool = False
    page: int = 1
    lines: str = ""
    links: bool = False


@dataclass(frozen=True)
class Choice:
    passages: list[Passage]  # the most wanted first
    notes: tuple[str, ...] = ()


def choose(text: Passages, view: View) -> Choice:
    if view.lines:
        return Choice(text.of_lines(*_line_range(view.lines, len(text.lines))))
    if not (view.find or view.section):
        start, end = text.document.main
        main = text.between(start, end) if end > start else []
        return Choice([] if view.links or view.outline else list(dict.fromkeys([*main, *text.every])))
    sections = {words: _section(text, words) for words in view.section}
    finds = {words: _found(text, words, max(RANKED // len(view.find), 3)) for words in view.find}
    notes = [f"No heading has “{words}”: see --outline." for words, found in sections.items() if not found]
    notes += [f"No passage has “{words}”." for words, found in finds.items() if not found]
    groups = [*sections.values(), *in_turns(finds.values())]
    return Choice(list(dict.fromkeys(passage for group in groups for passage in group)), tuple(notes))


def _line_range(wanted: str, lines: int) -> tuple[int, int]:
    found = re.fullmatch(r"(\d{1,9})(?:-(\d{1,9}))?", wanted)
    first, last = (int(found[1]), int(found[2] or found[1])) if found else (0, 0)
    if not 1 <= first <= last:
        raise InputError(f"--lines {wanted} is no range of lines. Write it as 40-120.")
    if first > lines:
        raise InputError(f"--lines {wanted} is past the end: the source has {count(lines, 'line')}.")
    return first, min(last, lines)


def _heads(text: Passages) -> list[Block]:
    return [block for block in text.document.blocks if block.kind in ("heading", "term")]


def _section(text: Passages, words: str) -> list[Passage]:
    """The heading or term that is those words, or else the first few that hold them."""
    wanted = fold(words).strip("# ").casefold()
    titles = {head: fold(text.title_of(head)).casefold() for head in _heads(text)}
    same = [head for head, title in titles.items() if wanted in (title, head.anchor.casefold())]
    holding = sorted((head for head, title in titles.items() if wanted in title), key=lambda h: len(titles[h]))
    spans = map(text.section, (same or holding)[:3])
    return [passage for span in spans for passage in text.between(span.start, span.end)]


def _found(text: Passages, words: str, ranked: int) -> list[list[Passage]]:
    """The best passages, and then every other that holds the very words. A heading brings what follows it."""
    literal = re.compile(r"\s+".join(map(re.escape, words.split())), re.I) if words.strip() else None
    exact = [found for hit in (literal.finditer(text.text) if literal else ()) for found in text.between(*hit.span())]
    best = [text.between(hit.start, hit.end) for hit in rank(text.text, words, ranked)]
    start, end = text.document.main
    groups = [*best, *([passage] for passage in dict.fromkeys(exact))]
    groups.sort(key=lambda group: bool(group) and end > start and not start <= group[0].start < end)
    return [[*group, *_following(text, group[-1])] for group in groups if group]


def _following(text: Passages, passage: Passage) -> list[Passage]:
    if (block := text.block(passage.first)) and block.kind in ("heading", "term"):
        return text.between(passage.end + 1, min(text.section(block).end, passage.end + UNDER_A_HEADING))
    return text.between(passage.end + 1, passage.end + 2) if text[passage].endswith(":") else []


def size(text: Passages, passage: Passage) -> int:
    return len(to_bytes(text[passage])) + OVERHEAD + (passage.last - passage.first) * OVERHEAD // 3


def pages(text: Passages, passages: Sequence[Passage], room: int) -> Iterator[list[Passage]]:
    """A passage that stands apart from the one before is printed with its headings, which take room too."""
    page: list[Passage] = []
    used = 0
    for passage in passages:
        is_apart = not page or not 0 <= passage.first - page[-1].last <= 1
        place = text.place(passage.start) if is_apart else None
        cost = size(text, passage) + (len(" > ".join(place.under)) + len(place.header) if place else 0)
        if page and used + cost > room:
            yield page
            page, used = [], 0
        page.append(passage)
        used += cost
    yield page


def outline(text: Passages) -> tuple[list[dict[str, object]], str]:
    """The headings, and the terms too if there is room for them, each with the lines under it."""
    start, end = text.document.main
    every = [head for head in _heads(text) if end <= start or start <= text.span(head.first, head.first).start < end]
    heads = every if len(every) <= MOST_IN_OUTLINE else [head for head in every if head.kind == "heading"]
    rows: list[dict[str, object]] = [
        {
            "heading": shorten(text.title_of(head), 70),
            "level": head.level if head.kind == "heading" else 7,
            "lines": text.section(head).name,
        }
        for head in heads[:MOST_IN_OUTLINE]
    ]
    cut = f"{len(rows)} of {count(len(every), 'heading')}; --find shows the others." if len(rows) < len(every) else ""
    return rows, cut if rows else f"It has no headings, and {count(len(text.lines), 'line')}."
