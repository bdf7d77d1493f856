"""A document cut into passages that a draft can cite, each with the place where it stands.

An id is the source's number in the run and the passage's lines: `s3.40`, `s3.40-47`, or `s3.40b` for the second part
of a long line. Any short range of lines is one too.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from surefoot.documents.document import Block, Document
from surefoot.prose.passages import sentence_spans
from surefoot.state import State
from surefoot.text import letters, shorten

ID = re.compile(r"s(\d{1,5})\.(\d{1,8})(?:-(\d{1,8})|([a-z]{1,4}))?")
USUAL_CHARS, USUAL_LINES = 1200, 16
MOST_CHARS = 6000  # in a range that an author names


@dataclass(frozen=True)
class Passage:
    first: int
    last: int
    start: int
    end: int
    part: str = ""

    @property
    def name(self) -> str:
        return f"{self.first}{self.part}" if self.first == self.last else f"{self.first}-{self.last}"


@dataclass(frozen=True)
class Place:
    under: tuple[str, ...] = ()  # headings and terms, outermost first
    lead_in: str = ""  # the item or paragraph from which it hangs
    header: str = ""
    cell: str = ""  # as in "sheet Costs, row 4"
    hidden: bool = False
    aside: bool = False  # outside the main text, as a comment or a menu is


def source_id(state: State, ref: str) -> str:
    return f"s{list(state.sources).index(ref) + 1}"


class Passages:
    def __init__(self, document: Document) -> None:
        self.document, self.text = document, document.text
        self.lines = document.text.split("\n")
        self._starts = list(accumulate((len(line) + 1 for line in self.lines), initial=0))
        self._firsts = [block.first for block in document.blocks]

    @cached_property
    def every(self) -> list[Passage]:
        return [passage for first, last in self._runs() for passage in self._cut(first, last)]

    def __getitem__(self, passage: Passage) -> str:
        return self.text[passage.start : passage.end]

    def line_at(self, offset: int) -> int:
        return min(bisect_right(self._starts, offset), len(self.lines))

    def span(self, first: int, last: int) -> Passage:
        return Passage(first, last, self._starts[first - 1], self._starts[last] - 1)

    def between(self, start: int, end: int) -> list[Passage]:
        """Those that overlap a span of the text."""
        at = bisect_right(self.every, start, key=lambda passage: passage.end)
        return self.every[at : bisect_right(self.every, end - 1, key=lambda passage: passage.start)]

    def of_lines(self, first: int, last: int) -> list[Passage]:
        """Just these lines, cut as usual."""
        runs = ((max(a, first), min(b, last)) for a, b in self._runs() if a <= last and b >= first)
        return [passage for run in runs for passage in self._cut(*run)]

    def named(self, first: int, last: int, part: str) -> Passage | None:
        if not 1 <= first <= last <= len(self.lines):
            return None
        if part:
            return next((passage for passage in self._cut(first, first) if passage.part == part), None)
        return found if self[found := self.span(first, last)].strip() else None

    def block(self, line: int) -> Block | None:
        at = bisect_right(self._firsts, line) - 1
        return self.document.blocks[at] if at >= 0 and line <= self.document.blocks[at].last else None

    def title_of(self, block: Block) -> str:
        return shorten(self[self.span(block.first, block.last)].lstrip("# "), 200)

    def place(self, offset: int) -> Place:
        line, (start, end) = self.line_at(offset), self.document.main
        at, own = bisect_right(self._firsts, line) - 1, self.block(line)
        above, lead_in = self._ancestry[at] if at >= 0 else ((), None)
        if not own and at >= 0 and self.document.blocks[at].kind == "heading":
            above = (*above, self.document.blocks[at])
        return Place(
            tuple(map(self.title_of, above)),
            self.title_of(lead_in) if lead_in and own else "",
            own.header if own else "",
            own.place if own else "",
            bool(own and own.hidden),
            end > start and not start <= offset < end,
        )

    def section(self, head: Block) -> Passage:
        """A heading or a term, with all that stands under it."""
        at, last = self.document.blocks.index(head), len(self.lines)
        for block, (above, _) in zip(self.document.blocks[at + 1 :], self._ancestry[at + 1 :], strict=True):
            if head not in above and not (head.kind == block.kind == "term" and self._is_twin(at, block)):
                last = block.first - 1
                break
        return self.span(head.first, max(last, head.last))

    def _is_twin(self, at: int, term: Block) -> bool:
        """Several terms in a row share one definition."""
        between = self.document.blocks[at : bisect_right(self._firsts, term.first)]
        return all(block.kind == "term" and block.level == term.level for block in between)

    @cached_property
    def _ancestry(self) -> list[tuple[tuple[Block, ...], Block | None]]:
        found: list[tuple[tuple[Block, ...], Block | None]] = []
        headings: list[Block] = []
        around: list[Block] = []
        for block in self.document.blocks:
            if block.kind == "heading":
                headings, around = [each for each in headings if each.level < block.level], []
            else:
                shares = block.kind == "term" and bool(around) and around[-1].kind == "term"
                around = [each for each in around if each.level < block.level + shares]
            lead_in = around[-1] if around and around[-1].kind != "term" else None
            found.append(((*headings, *[each for each in around if each.kind == "term"][-6:]), lead_in))
            (headings if block.kind == "heading" else around).append(block)
        return found

    def _runs(self) -> Iterator[tuple[int, int]]:
        """Each block, and each run of lines between blank ones that is in no block."""
        line, one_by_one = 1, self.document.media == "html"
        for first, last in [*((b.first, b.last) for b in self.document.blocks), (len(self.lines) + 1, 0)]:
            start = 0
            for number in range(line, first):
                if self.lines[number - 1].strip():
                    start = start or number
                    if one_by_one or number + 1 == first or not self.lines[number].strip():
                        yield start, number
                        start = 0
            if last:
                yield first, last
            line = last + 1

    def _cut(self, first: int, last: int) -> Iterator[Passage]:
        start = first
        for line in range(first, last + 1):
            is_full = line - start + 1 >= USUAL_LINES or line == last
            if is_full or self._starts[line + 1] - self._starts[start - 1] > USUAL_CHARS:
                whole = self.span(start, line)
                if whole.end - whole.start > USUAL_CHARS and start == line:
                    yield from self._parts(whole)
                elif self[whole].strip():
                    yield whole
                start = line + 1

    def _parts(self, whole: Passage) -> Iterator[Passage]:
        spans: list[tuple[int, int]] = []
        for start, end in sentence_spans(self[whole]):
            if spans and end - spans[-1][0] <= USUAL_CHARS * 2 // 3:
                start = spans.pop()[0]
            spans.append((start, end))
        for number, (start, end) in enumerate(spans, 1):
            yield Passage(whole.first, whole.last, whole.start + start, whole.start + end, letters(number))
