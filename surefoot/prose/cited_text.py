"""A source's text, prepared once for all the sentences that cite it."""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from heapq import nlargest
from itertools import accumulate, pairwise

from surefoot.prose.displayed import displayed
from surefoot.prose.passages import sentence_spans
from surefoot.prose.quotes import Haystack, Span
from surefoot.prose.sentences import without_examples
from surefoot.prose.support import Support
from surefoot.prose.terms import terms, word_pattern, word_terms, words_of

LONGEST_PASSAGE = 900
PASSAGES_PER_SOURCE = 4
WINDOW_SENTENCES = 6
SHORTLIST = 150
# What a word counts for if the report has it only in the sentence's context, or only over its column.
CONTEXT_SHARE, COLUMN_SHARE = 0.7, 0.25
# What it counts for if the source has it only in the passage's paragraph, or only in the heading above.
NEIGHBOUR_SHARE, HEADING_SHARE = 0.5, 0.7
RARITY_POWER = 1.5
PHRASE_SHARE = 1.3  # beside the same word as in the sentence
SHOWN_SHARE = 0.6  # once a better passage has shown it
# A passage that scores far below the best shares a word or a number with the sentence, and not its subject.
SHARE_OF_BEST = 0.4
MENU_TERMS = 6
USUAL_TERMS = 16


@dataclass(frozen=True, slots=True)
class Passage:
    """`text` is verbatim, and `words` is the part of it that decides."""

    source: str
    text: str
    words: str = field(default="", compare=False)


@dataclass(frozen=True)
class Query:
    """What a sentence is about. In a table, `context` is the name of its row, and after a bar that of its column."""

    sentence: str
    context: str = ""

    @cached_property
    def shares(self) -> dict[str, float]:
        row, _, column = self.context.partition(" | ")
        texts = ((column, COLUMN_SHARE), (row, CONTEXT_SHARE), (without_examples(self.sentence), 1.0))
        shares: dict[str, float] = {}
        for text, share in texts:
            for word in word_pattern(text).findall(text):
                # A name such as `PostgreSQL` counts once, and its parts add little.
                for at, term in enumerate(word_terms(word)):
                    own = share / 4 if at and word.isascii() else share
                    shares[term] = max(shares.get(term, 0), own)
        return shares

    @cached_property
    def phrases(self) -> set[tuple[str, str]]:
        return {*pairwise(terms(self.sentence)), *pairwise(terms(self.context))}


class CitedText:
    def __init__(self, name: str, text: str, about: str = "", headings: Collection[int] = ()) -> None:
        """`about` holds for all of the text: its title, date and version. `headings` are line numbers, from 1."""
        self.name, self.text, self.about = name, text, about
        self.haystack, self._headings = Haystack(text), frozenset(headings)

    def find(self, words: str) -> Span | None:
        """Capitals are ignored: writers fit a quotation to their sentence, and browsers match links that way."""
        return self.haystack.find(words) or self._in_lower_case.find(_lower(words))

    def find_all(self, words: str, within: Span | None = None) -> Iterator[Span]:
        """As `find`, but every place, in order."""
        whole, start = self._in_lower_case, within.start if within else 0
        searched = Haystack(whole.text[start : within.end]) if within else whole
        return (Span(start + span.start, start + span.end) for span in searched.find_all(_lower(words)))

    def around(self, span: Span) -> Passage:
        """The sentences that hold a span."""
        first = max(0, bisect_right(self._starts, span.start) - 1)
        last = max(first, bisect_left(self._starts, span.end) - 1)
        start, end = min(span.start, self._sentences[first].start), max(span.end, self._sentences[last].end)
        return Passage(self.name, self.text[start:end], self.text[span.start : span.end])

    def ranked(self, query: Query) -> list[tuple[float, Passage]]:
        """The passages most like a sentence, best first and without overlap."""
        rough: dict[int, float] = defaultdict(float)
        weights = self._weights(query)
        for term, weight in weights.items():
            for at in self._holders[term]:
                rough[at] += weight
        # What follows a heading may not repeat its words.
        rough |= {at + 1: max(rough[at], rough.get(at + 1, 0)) for at in rough if self._opens_section(at)}
        shortlist = nlargest(SHORTLIST, rough, key=rough.__getitem__)
        shares = {at: self._shares(at, query, weights) for at in sorted(shortlist)}
        left = dict(weights)
        chosen: list[tuple[float, Passage]] = []
        taken: set[int] = set()
        while len(chosen) < PASSAGES_PER_SOURCE and (free := [at for at in shares if at not in taken]):
            at = max(free, key=lambda at: _weighed(shares[at], left))
            window = self._window(at, taken)
            taken.update(window)
            text = self.text[self._sentences[window[0]].start : self._sentences[window[-1]].end]
            chosen.append((_weighed(shares[at], weights), Passage(self.name, text, self._words(at))))
            # The next passage should show what this one does not.
            left |= {term: left[term] * SHOWN_SHARE for term in left.keys() & self._terms[at]}
        return chosen

    def likeness(self, passage: Passage, query: Query) -> float:
        """How much of a sentence a passage has, with what is rare in this text counting for more."""
        held = set(terms(passage.words)) or set(terms(passage.text))
        beside = set(terms(passage.text)) - held
        weights = self._weights(query)
        return sum(w * (1 if t in held else NEIGHBOUR_SHARE if t in beside else 0) for t, w in weights.items())

    def _weights(self, query: Query) -> dict[str, float]:
        total = max(len(self._sentences), 50)
        known = [(term, share) for term, share in query.shares.items() if term in self._holders]
        return {term: share * math.log(1 + total / len(self._holders[term])) ** RARITY_POWER for term, share in known}

    def _shares(self, at: int, query: Query, wanted: Collection[str]) -> dict[str, float]:
        """How strongly a sentence of this text has each of the wanted terms."""
        own, heading, words = self._terms[at], self._sections[at], self._words(at)
        shares = {term: NEIGHBOUR_SHARE for other in self._window(at, set()) for term in self._terms[other]}
        shares |= dict.fromkeys(self._terms[heading] if heading >= 0 else (), HEADING_SHARE)
        length = 0.85 + 0.15 * max(1, len(own) / USUAL_TERMS)
        in_phrase = {term for pair in query.phrases.intersection(pairwise(own)) for term in pair}
        shares |= {term: (PHRASE_SHARE if term in in_phrase else 1) / length for term in own}
        is_menu = len(own) < MENU_TERMS and words[-1].isalnum() and " | " not in words
        return {term: share / 2 if is_menu else share for term, share in shares.items() if term in wanted}

    def _window(self, at: int, taken: set[int]) -> range:
        """A sentence with as much of its paragraph as there is room for, and in any case with its neighbours."""
        first = last = at
        for other in (at + step * side for step in range(1, WINDOW_SENTENCES) for side in (1, -1)):
            if not (0 <= other < len(self._sentences) and other not in taken and first - 1 <= other <= last + 1):
                continue
            start, end = min(first, other), max(last, other)
            belongs = abs(other - at) == 1 or self._lines[other] == self._lines[at]
            if belongs and self._sentences[end].end - self._sentences[start].start <= LONGEST_PASSAGE:
                first, last = start, end
        return range(first, last + 1)

    def _opens_section(self, at: int) -> bool:
        return self._sections[at] == at and at + 1 < len(self._sentences)

    def _words(self, at: int) -> str:
        return self.text[self._sentences[at].start : self._sentences[at].end]

    @cached_property
    def numbers(self) -> Support:
        return Support([displayed(self.text), self.about])

    @cached_property
    def _in_lower_case(self) -> Haystack:
        return Haystack(_lower(self.text))

    @cached_property
    def _sentences(self) -> list[Span]:
        return [Span(start, end) for start, end in sentence_spans(self.text)]

    @cached_property
    def _starts(self) -> list[int]:
        return [sentence.start for sentence in self._sentences]

    @cached_property
    def _lines(self) -> list[int]:
        breaks = (self.text.count("\n", start, end) for start, end in pairwise([0, *self._starts]))
        return list(accumulate(breaks, initial=1))[1:]

    @cached_property
    def _sections(self) -> list[int]:
        """For each sentence, the heading that it stands under, or -1."""
        return list(accumulate((at if line in self._headings else -1 for at, line in enumerate(self._lines)), max))

    @cached_property
    def _terms(self) -> list[list[str]]:
        return [terms(self._words(at)) for at in range(len(self._sentences))]

    @cached_property
    def _holders(self) -> dict[str, list[int]]:
        holders = defaultdict(list)
        for at, held in enumerate(self._terms):
            for term in set(held):
                holders[term].append(at)
        return dict(holders)


def nearest(texts: Sequence[CitedText], query: Query) -> list[Passage]:
    """The passages of several texts that are most like a sentence: each text's best, then each one's next."""
    words = words_of(f"{query.sentence} {query.context}")
    found: list[tuple[int, float, Passage]] = []
    for ranked in (text.ranked(query) for text in texts):
        close = [(score, passage) for score, passage in ranked if score >= SHARE_OF_BEST * ranked[0][0]]
        # A page in another language shares only numbers with the sentence.
        worded = [(score, passage) for score, passage in close if words & words_of(passage.text)]
        found += [(place, -score, passage) for place, (score, passage) in enumerate(worded or close)]
    return [passage for _, _, passage in sorted(found, key=lambda row: row[:2])]


def _weighed(shares: dict[str, float], weights: dict[str, float]) -> float:
    return sum(share * weights[term] for term, share in shares.items())


def _lower(text: str) -> str:
    """The dotted capital I is the one letter that grows in lower case, which would shift every position after it."""
    return text.replace("İ", "I").lower()
