"""From blocks to a report: each cited sentence paired with its sources."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice, pairwise

from surefoot import limits
from surefoot.documents.reports import authors, digits, superscripts
from surefoot.documents.reports.blocks import Block, Run
from surefoot.documents.reports.lists import split_lists
from surefoot.documents.reports.markers import Mark, find_marks, mask
from surefoot.documents.reports.paragraphs import Draft, build_paragraphs
from surefoot.documents.reports.report import (
    Citation,
    Doubt,
    Entry,
    Format,
    Piece,
    Reference,
    Report,
    Source,
    split_place,
)
from surefoot.documents.reports.splitting import Sentence, split_sentences
from surefoot.errors import InputError
from surefoot.prose.urls import canonical, is_url

SHORTEST_WRAPPED_LINE = 50
LONGEST_WRAPPED_LINE = 160

Marks = dict[int, list[Mark]]  # by the position of their block


def build_report(blocks: list[Block], name: str, format: Format) -> Report:
    items = list(_unwrap(split_lists(blocks)))
    marks, doubts = _find_all_marks(items)
    paragraphs = build_paragraphs(_drafts(items, marks, SourceLists(items, marks, name)))
    citations = tuple(part for paragraph in paragraphs for part in paragraph.parts if isinstance(part, Citation))
    entries = tuple(item for item in items if isinstance(item, Entry))
    forms = Counter(mark.form for found in marks.values() for mark in found if mark.form)
    ranked = tuple(form for form, _ in forms.most_common())
    return Report(name, format, ranked, paragraphs, citations, entries, _sources(entries, citations), doubts)


def _drafts(items: list[Block | Entry], marks: Marks, lists: "SourceLists") -> Iterator[Draft]:
    for at, block in enumerate(items):
        if isinstance(block, Entry):
            continue
        if block.kind == "code":
            yield block, [Sentence(block.text, block.line, [], pieces=(Piece(block.text),))]
        else:
            yield block, list(split_sentences(block, marks[at], partial(lists.resolve, at)))


def _unwrap(items: list[Block | Entry]) -> Iterator[Block | Entry]:
    lines: list[Block] = []
    for item in items:
        if not (isinstance(item, Block) and item.continues):
            yield from _paragraphs(lines)
            lines = []
        if isinstance(item, Block):
            lines.append(item)
        else:
            yield item
    yield from _paragraphs(lines)


def _paragraphs(lines: list[Block]) -> Iterator[Block]:
    """Join hard-wrapped lines, and leave apart those of a plain paste, where each is a paragraph."""
    is_wrapped = all(line.unlinked_length <= LONGEST_WRAPPED_LINE for line in lines)
    starts = [at for at, line in enumerate(lines) if not at or not _carries_on(lines[at - 1], line, is_wrapped)]
    return (_join(lines[start:end]) for start, end in pairwise([*starts, len(lines)]))


def _carries_on(before: Block, line: Block, is_wrapped: bool) -> bool:
    if re.match(r"\d{1,3}[.)] |[•●]", line.text):
        return False
    was_full = is_wrapped and (len(before.text) >= SHORTEST_WRAPPED_LINE or bool(before.links))
    return was_full or line.text[0].islower() or line.text[0] in "[(" or bool(line.runs[0].url)


def _join(lines: list[Block]) -> Block:
    runs = [run for line in lines for run in (Run(" ", line.line), *line.runs)]
    return replace(lines[0], runs=tuple(runs[1:])) if len(lines) > 1 else lines[0]


def _find_all_marks(items: list[Block | Entry]) -> tuple[Marks, tuple[Doubt, ...]]:
    """The explicit forms first: how many there are decides whether raised or bare digits cite too."""
    prose = {at: item for at, item in enumerate(items) if isinstance(item, Block) and item.kind != "code"}
    keys = {key for item in items if isinstance(item, Entry) for key in item.keys}
    marks, masked = {}, {}
    for at, block in prose.items():
        marks[at], masked[at] = find_marks(block, keys)
    for at, found in authors.find_all(masked, items).items():
        marks[at] += found
        masked[at] = mask(masked[at], found)
    doubts = []
    for at, (sure, doubtful) in superscripts.find_all(masked, keys, _count(marks)).items():
        marks[at] += sure
        masked[at] = mask(masked[at], sure)
        doubts += [_doubt(prose[at], mark) for mark in doubtful]
    body = {at: text for at, text in masked.items() if prose[at].kind != "heading"}
    if habit := digits.learn(list(body.values()), keys, _count(marks)):
        for at, text in body.items():
            sure, doubtful = digits.find_digits(text, habit)
            marks[at] += sure
            doubts += [_doubt(prose[at], mark) for mark in doubtful]
    return marks, tuple(doubts)


def _count(marks: Marks) -> int:
    return sum(bool(mark.form) for found in marks.values() for mark in found)


def _doubt(block: Block, mark: Mark) -> Doubt:
    return Doubt(block.text[max(0, mark.start - 30) : mark.end + 15], mark.keys[0], block.line)


class SourceLists:
    """Looks up markers. Each answer in a thread has its own list, so a marker belongs to the next list with its key."""

    def __init__(self, items: list[Block | Entry], marks: Marks, name: str) -> None:
        self.name, self.references = name, 0
        self.entries: dict[str, list[tuple[int, Entry]]] = defaultdict(list)
        last_marker = -1
        for at, item in enumerate(items):
            if isinstance(item, Entry):
                self._add(at, item, last_marker)
            elif any(mark.keys for mark in marks.get(at, ())):
                last_marker = at

    def _add(self, at: int, entry: Entry, last_marker: int) -> None:
        for key in (*entry.keys, authors.key_of(at)):
            known = self.entries[key]
            if not known or known[-1][0] < last_marker:
                known.append((at, entry))
            elif entry.targets and not known[-1][1].targets:
                # Of two lists for the same text, one may have titles only.
                known[-1] = (at, entry)

    def resolve(self, at: int, marks: list[Mark]) -> list[Reference]:
        every = (reference for mark in marks for reference in self._references(mark, at))
        references = list(islice(every, limits.REPORT_REFERENCES + 1))
        self.references += len(references)
        if self.references > limits.REPORT_REFERENCES:
            limit = f"the limit of {limits.REPORT_REFERENCES:,}"
            raise InputError(f"{self.name} is over {limit} pairs of a marker and a source. Split it.")
        return references

    def _references(self, mark: Mark, at: int) -> Iterator[Reference]:
        if mark.target:
            yield from (_to_target(mark.target, key, mark.is_mention) for key in mark.keys or [""])
        elif not mark.keys:
            yield Reference("opaque")
        else:
            for key in mark.keys:
                yield from self._look_up(key, at)

    def _look_up(self, key: str, at: int) -> list[Reference]:
        known = self.entries.get(key)
        if not known:
            return [Reference("dangling", key=key)]
        _, entry = known[min(bisect_left(known, at, key=lambda pair: pair[0]), len(known) - 1)]
        if key not in entry.keys:
            key = entry.keys[0] if entry.keys else ""
        return [_to_target(target, key) for target in entry.targets] or [Reference("unlinked", entry.title, key)]


def _to_target(target: str, key: str, is_mention: bool = False) -> Reference:
    return Reference("url" if is_url(target) else "file", target, key, is_mention)


def _sources(entries: tuple[Entry, ...], citations: tuple[Citation, ...]) -> tuple[Source, ...]:
    cited: dict[str, tuple[Reference, int]] = {}
    for citation in citations:
        for reference in citation.references:
            cited.setdefault(_identity(reference.target), (reference, citation.line))
    sources: dict[str, Source] = {}
    # A list of titles may only describe the sources that another list links.
    uses = Counter(key for entry in entries for key in entry.keys)
    for entry in entries:
        stands_alone = entry.title in cited or any(uses[key] == 1 for key in entry.keys)
        for target in entry.targets or ([entry.title] if stands_alone else []):
            name = _identity(target)
            url, title = (name, entry.title) if is_url(name) else (None, name)
            sources.setdefault(name, Source(url, title, entry.line, name in cited))
    for name, (reference, line) in cited.items():
        if reference.kind in ("url", "file"):
            is_page = reference.kind == "url"
            sources.setdefault(name, Source(name if is_page else None, "" if is_page else name, line, cited=True))
    return tuple(sources.values())


def _identity(target: str) -> str:
    return canonical(target) if is_url(target) else split_place(target)[0]
