"""A source's text, prepared once for all the sentences that cite it."""

import math
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from heapq import nlargest
from itertools import pairwise

from surefoot.prose.displayed import displayed
from surefoot.prose.passages import sentence_spans
from surefoot.prose.quotes import Haystack, Span
from surefoot.prose.support import Support
from surefoot.prose.terms import terms, words_of

LONGEST_PASSAGE = 700
PASSAGES_PER_SOURCE = 4
SHORTLIST = 60
# What a word counts for if it is only in the sentence's context, or only next to the passage.
CONTEXT_SHARE = 0.7
NEIGHBOUR_SHARE = 0.35
# A passage that scores far below the best shares a word or a number with the sentence, and not its subject.
SHARE_OF_BEST = 0.5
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
    """What a sentence is about. `context` is what a reader has in mind on reaching it, such as its row's name."""

    sentence: str
    context: str = ""

    @cached_property
    def shares(self) -> dict[str, float]:
        return dict.fromkeys(terms(self.context), CONTEXT_SHARE) | dict.fromkeys(terms(self.sentence), 1.0)

    @cached_property
    def phrases(self) -> set[tuple[str, str]]:
        return {*pairwise(terms(self.sentence)), *pairwise(terms(self.context))}


class CitedText:
    def __init__(self, name: str, text: str, about: str = "") -> None:
        """`about` holds for all of the text: its title, date and version."""
        self.name, self.text, self.about = name, text, about
        self.haystack = Haystack(text)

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
        scores = {at: self._score(at, query, weights) for at in nlargest(SHORTLIST, rough, key=rough.__getitem__)}
        chosen: list[tuple[float, Passage]] = []
        taken: set[int] = set()
        for at in sorted(scores, key=lambda at: (-scores[at], at)):
            if at not in taken and len(chosen) < PASSAGES_PER_SOURCE:
                window = self._window(at, taken)
                taken.update(window)
                text = self.text[self._sentences[window[0]].start : self._sentences[window[-1]].end]
                chosen.append((scores[at], Passage(self.name, text, self._words(at))))
        return chosen

    def likeness(self, passage: Passage, query: Query) -> float:
        """How much of a sentence a passage has, with what is rare in this text counting for more."""
        held = set(terms(passage.words)) or set(terms(passage.text))
        beside = set(terms(passage.text)) - held
        weights = self._weights(query)
        return sum(w * (1 if t in held else NEIGHBOUR_SHARE if t in beside else 0) for t, w in weights.items())

    def _weights(self, query: Query) -> dict[str, float]:
        total = max(len(self._sentences), 50)
        known = {term: share for term, share in query.shares.items() if term in self._holders}
        return {term: share * math.log(1 + total / len(self._holders[term])) for term, share in known.items()}

    def _score(self, at: int, query: Query, weights: dict[str, float]) -> float:
        own = self._terms[at]
        beside = {term for other in self._terms[max(0, at - 2) : at + 2] for term in other}.difference(own)
        counts = Counter(term for term in own if term in weights)
        score = sum(weights[term] * (1 + 0.15 * math.log(times)) for term, times in counts.items())
        score += sum(min(weights[a], weights[b]) / 2 for a, b in query.phrases.intersection(pairwise(own)))
        score /= 0.85 + 0.15 * max(1, len(own) / USUAL_TERMS)
        score += NEIGHBOUR_SHARE * sum(weights.get(term, 0) for term in beside)
        words = self._words(at)
        is_menu = len(own) < MENU_TERMS and words[-1].isalnum() and " | " not in words
        return score / 2 if is_menu else score

    def _window(self, at: int, taken: set[int]) -> range:
        """A sentence with the one before it and two after, where there is room: "It" needs its subject."""
        first = last = at
        for other in (at + 1, at - 1, at + 2):
            if 0 <= other < len(self._sentences) and other not in taken and first - 1 <= other <= last + 1:
                start, end = min(first, other), max(last, other)
                if self._sentences[end].end - self._sentences[start].start <= LONGEST_PASSAGE:
                    first, last = start, end
        return range(first, last + 1)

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


def _lower(text: str) -> str:
    """The dotted capital I is the one letter that grows in lower case, which would shift every position after it."""
    return text.replace("İ", "I").lower()
