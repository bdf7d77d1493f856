"""Finding a quote in a source: exact in its words and numbers, blind to typography.

A loose skeleton of the text finds the candidates. Each is then compared by `fold`, and must not cut a word or number.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import accumulate

from surefoot.prose.boundaries import is_boundary, word_end, word_start
from surefoot.prose.characters import DASHES, FULL_STOPS, INVISIBLE, QUOTE_MARKS, compatible, plain
from surefoot.prose.displayed import STRUCK, displayed

BLOCK = 512
# Bounds on the work for one quote, whatever the page.
CANDIDATES = 500
ANCHORS = 40
HITS_PER_ANCHOR = 40

CLIPPED_WORDS = 4
ANCHOR_CHARS = 8
NEAR_SHARE = 0.25
ELLIPSIS_CHARS = 600
SENTENCE_REACH = 160

_CELL_BAR = re.compile(r"(?<!\S)\|(?!\S)")
_SIGN = re.compile(r"(?<![^\s(\[=,:])-(?=[\w$€£¥.])")
_IDLE_SPACE = re.compile(r"(?<![\d.,]) | (?![\d.,])|(?<=[.,])(?<!\d[.,]) | (?=[.,](?!\d))")
_HYPHEN = re.compile(r"(?<=[^\W\d])-(?=[^\W\d])")
_IDLE_CARET = re.compile(r"(?<=[^\W\d])\^(?=-?\d)|(?<=\[)\^(?=\d{1,4}\])")
_RECORD = re.compile(r"[^\W\d][,;]\S|[,;][^\W\d]")
# No worker is shown these, or can hand them in. The other control codes stand for a space or a hyphen.
_CONTROLS = "\x00\x01\x03-\x08\x0e-\x1b\x7f-\x84\x86-\x9f"
_CONTROL = re.compile(f"[{_CONTROLS}]")
_LEFT_OUT = re.compile(f"[|^{DASHES}{QUOTE_MARKS}{INVISIBLE}{_CONTROLS}]")
_MARKS = "-−|^'"
_SENTENCE_END = re.compile(rf"[.!?]['\"”’)]?(?=\s)|[{FULL_STOPS}\n]")


@dataclass(frozen=True, order=True)
class Span:
    start: int
    end: int


def fold(text: str) -> str:
    """A key that is equal for two texts that differ only in typography, spacing, hyphenation or table bars.

    A space survives only where it keeps two numbers apart, and a minus sign stays distinct from a dash.
    """
    text = _SIGN.sub("−", _CELL_BAR.sub(" ", _IDLE_CARET.sub("", plain(_CONTROL.sub("", text)))))
    return _HYPHEN.sub("", _IDLE_SPACE.sub("", " ".join(text.split())))


class Haystack:
    """A source's text, ready to be searched for any number of quotes.

    `format_1` is for `holds`: a document's `verbatim or text`, when the quotes were stored by a run of that format.
    """

    def __init__(self, text: str, format_1: str = "") -> None:
        self.text = text
        self._format_1 = Haystack(format_1) if format_1 else None

    def find(self, quote: str) -> Span | None:
        """Where the quote stands in the text, as written or as displayed. Only the case of its first letter may differ.

        A quote of several words that clips its first or last word harmlessly is found with that word whole.
        """
        if not any(character.isalnum() for character in quote):
            return None
        clipped = None
        for view in self._views():
            for span in view._matches(quote.strip(), fold):
                if self._stands(span, view):
                    return span
                if not clipped and len(quote.split()) >= CLIPPED_WORDS:
                    widened = Span(word_start(view.text, span.start), word_end(view.text, span.end))
                    clipped = widened if self._stands(widened, view) else None
        return clipped or self._as_record(quote)

    def _as_record(self, quote: str) -> Span | None:
        """A line of a CSV file, quoted with its own separators where the text has bars."""
        if " | " not in self.text or not _RECORD.search(quote):
            return None
        row = " | ".join(quote.split(";" if ";" in quote else ","))
        spans = self.find_all(row)
        return next((span for span in spans if self.text.count("|", span.start, span.end) == row.count("|")), None)

    def find_all(self, quote: str) -> Iterator[Span]:
        """Every place where the quote stands whole, in order."""
        if any(character.isalnum() for character in quote):
            found = ((span, view) for view in self._views() for span in view._matches(quote.strip(), fold))
            yield from sorted({span for span, view in found if self._stands(span, view)})

    def holds(self, quote: str) -> bool:
        """Whether a stored quote is still there. Never for a new one: format 1 ran neighbouring figures together."""
        earlier = self._format_1
        if self.find(quote):
            return True
        return earlier is not None and any(map(earlier._is_whole, earlier._matches(quote.strip(), _run_together)))

    def nearest(self, quote: str) -> str | None:
        """The real passage that is most like a quote, to repair the quote with. It is never evidence by itself."""
        needle = _skeleton(quote)
        size = min(ANCHOR_CHARS, max(3, len(needle) // 3))
        places = range(0, len(needle) - size + 1, len(needle) // ANCHORS + 1)
        anchors = {needle[at : at + size] for at in places if any(map(str.isalnum, needle[at : at + size]))}
        hits = sorted((at, anchor) for anchor in anchors for at in _occurrences(self._bare, anchor, HITS_PER_ANCHOR))
        width = len(needle) * 3 // 2 + (ELLIPSIS_CHARS if "..." in needle else 0)
        cluster = _densest(hits, width)
        if not cluster or len({anchor for _, anchor in cluster}) < NEAR_SHARE * len(anchors):
            return None
        return self._sentences(self._span(cluster[0][0], cluster[-1][0] + size))

    def _is_whole(self, span: Span) -> bool:
        return is_boundary(self.text, span.start) and is_boundary(self.text, span.end)

    def _stands(self, span: Span, view: "Haystack") -> bool:
        """Struck words are quoted with their mark or not at all."""
        at = bisect_right(self._struck, Span(span.start, 0))
        is_struck = at > 0 and span.start < self._struck[at - 1].end
        return not is_struck and view._is_whole(span) and self._is_whole(span)

    def _views(self) -> Iterator["Haystack"]:
        yield self
        if self._displayed.text != self.text:
            yield self._displayed

    @cached_property
    def _displayed(self) -> "Haystack":
        return Haystack(displayed(self.text))

    @cached_property
    def _struck(self) -> list[Span]:
        has_any = any(mark in self.text for mark in ("[struck: ", "~~", "</del>", "</s>"))
        return [Span(*match.span()) for match in STRUCK.finditer(self.text)] if has_any else []

    def _matches(self, quote: str, key: Callable[[str], str]) -> Iterator[Span]:
        yield from (Span(at, at + len(quote)) for at in _occurrences(self.text, quote, CANDIDATES))
        needle, wanted = _skeleton(quote), _lower_first(key(quote))
        # The skeleton has no dashes or quote marks, so those at the quote's two ends are taken in afterwards.
        leading, trailing = len(wanted) - len(wanted.lstrip(_MARKS)), len(wanted) - len(wanted.rstrip(_MARKS))
        for at in _occurrences(self._bare, needle, CANDIDATES):
            span = self._span(at, at + len(needle))
            span = Span(self._step(span.start, leading, -1), self._step(span.end - 1, trailing, 1) + 1)
            if _lower_first(key(self.text[span.start : span.end])) == wanted:
                yield span

    def _step(self, at: int, marks: int, direction: int) -> int:
        """The position that lies `marks` printed characters away from `at`."""
        while marks and 0 <= at + direction < len(self.text):
            at += direction
            marks -= not self.text[at].isspace()
        return at

    @cached_property
    def _blocks(self) -> list[str]:
        return [_skeleton(self.text[at : at + BLOCK]) for at in range(0, len(self.text), BLOCK)]

    @cached_property
    def _bare(self) -> str:
        return "".join(self._blocks)

    @cached_property
    def _block_starts(self) -> list[int]:
        return [0, *accumulate(map(len, self._blocks))]

    def _span(self, start: int, end: int) -> Span:
        return Span(self._origin(start), self._origin(end - 1) + 1)

    def _origin(self, at: int) -> int:
        """The position in the text of the character that gave position `at` of the skeleton."""
        block = bisect_right(self._block_starts, at) - 1
        start, within = block * BLOCK, at - self._block_starts[block]
        return start + bisect_right(list(accumulate(map(_width, self.text[start : start + BLOCK]))), within)

    def _sentences(self, span: Span) -> str:
        """The span widened to whole sentences, or to whole words where those are long."""
        before = self.text[max(0, span.start - SENTENCE_REACH) : span.start]
        after = self.text[span.end - 1 : span.end + SENTENCE_REACH]
        if ends := [match.end() for match in _SENTENCE_END.finditer(before)]:
            before = before[ends[-1] :]
        elif span.start > SENTENCE_REACH:
            before = before.split(" ", 1)[-1]
        if end := _SENTENCE_END.search(after):
            after = after[: end.end()]
        elif span.end + SENTENCE_REACH < len(self.text):
            after = after.rsplit(" ", 1)[0]
        return (before + self.text[span.start : span.end - 1] + after).strip()


def _run_together(text: str) -> str:
    return _HYPHEN.sub("", re.sub(r"[\s^|]", "", plain(text)))


def _skeleton(text: str) -> str:
    """Every character maps on its own, so the skeleton of a text is the skeletons of its parts, joined."""
    return "".join(_LEFT_OUT.sub("", compatible(text, "NFKD")).casefold().split())


@cache
def _width(character: str) -> int:
    return len(_skeleton(character))


def _lower_first(text: str) -> str:
    return text[:1].lower() + text[1:]


def _occurrences(text: str, needle: str, limit: int) -> Iterator[int]:
    at = -1
    for _ in range(limit if needle else 0):
        if (at := text.find(needle, at + 1)) < 0:
            return
        yield at


def _densest(hits: list[tuple[int, str]], width: int) -> list[tuple[int, str]]:
    """The shortest run of hits, at most `width` long, that holds the most different anchors."""
    best, best_rank = slice(0), (0, 0)
    counts: dict[str, int] = {}
    first = 0
    for last, (at, anchor) in enumerate(hits):
        counts[anchor] = counts.get(anchor, 0) + 1
        while at - hits[first][0] > width or counts[hits[first][1]] > 1:
            dropped = hits[first][1]
            counts[dropped] -= 1
            if not counts[dropped]:
                del counts[dropped]
            first += 1
        if (rank := (len(counts), hits[first][0] - at)) > best_rank:
            best, best_rank = slice(first, last + 1), rank
    return hits[best]
