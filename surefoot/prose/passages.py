"""Ranking the passages of a text by how well they answer a query."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, permutations

from surefoot.prose.characters import FULL_STOPS
from surefoot.prose.terms import may_hold, terms, word_pattern, word_terms

SHORTEST = 100
ENOUGH = 280
LONGEST = 600
HEADING_CHARS = 70
# Only this many of the best-matching sentences are grown into passages and scored in full.
SHORTLIST = 300
QUERY_TERMS = 64

_BREAK = re.compile(
    r"\n\s*"
    r"|(?<=[.!?])(?<!\b[A-Za-z]\.)(?<!\d\.\d\.)(?<!\b\d\.)(?<!\bvs\.)(?<![MD]r\.)[ \t]+(?=[A-ZÀ-ÞА-Я\"“(])"
    r"|(?<=[。！？])(?![」』”）\n])|(?<=[।॥۔؟։።])[ \t]+"
)
_WRAPPED = re.compile(r"[^\n]{39}[\w,)`*'\"-]\n[ \t]*[a-z(`]")
_CODE_LINE = re.compile(r"[=;{}]|\w\([^)]|^\s*(?:import|from \S+ import|return|#include)\b")
_SENTENCE = re.compile(rf"[.!?:][\"”')]?$|[{FULL_STOPS}]$")
_DEFINITION = re.compile(
    r"(?:(?:export|pub|public|private|static|async|default) )*(?:def|class|function|fn|func|struct|interface|#define) "
    r"|(?:(?:export|const|let|var|final|static) )*_?[A-Z][A-Z0-9_]+(?:: [^=\n]{1,40})? ?= ?\S"
)
_ASKS_AMOUNT = re.compile(
    r"\b(?:how (?:many|much|long|large|big|fast)|max|min|limit|default|cost|price)", re.IGNORECASE
)
_AMOUNT = re.compile(r"(?:\b(?:is|are|to|of|than|at|typically)|[=|:]) ?[-$€£]?\d|\d ?%")
# "Where is X configured?" asks about X.
_FRAMING = frozenset(terms("allow configured defined explain find handled implemented mean say support use used work"))
_IMPORT = re.compile(r"(?:import|from \S+ import|#include|use \w+::)\s?")


@dataclass(frozen=True)
class Passage:
    start: int
    end: int
    score: float


@dataclass(frozen=True)
class _Unit:
    """A sentence, a line or a table row, with the query's terms that it holds."""

    start: int
    end: int
    hits: frozenset[str]


@dataclass(frozen=True)
class _Query:
    weights: dict[str, float]
    parts: frozenset[str]
    phrases: frozenset[tuple[str, str]]
    asks_amount: bool

    def weight(self, units: list[_Unit]) -> float:
        return math.fsum(self.weights[term] for term in frozenset().union(*(unit.hits for unit in units)))


def rank(text: str, query: str, limit: int) -> list[Passage]:
    """The best passages, best first and without overlap. Scores can be compared across texts for one query."""
    wanted = terms(query)[:QUERY_TERMS]
    word = word_pattern(text)
    words = _matching_words(set(word.findall(text)), frozenset(wanted))
    if not words:
        return []
    units = [_Unit(start, end, _hits(word.findall(text, start, end), words)) for start, end in sentence_spans(text)]
    parts = _name_parts(query, frozenset().union(*words.values()))
    phrases = frozenset(pairwise(term for term in wanted if term not in parts))
    asked = _Query(_weights(units, _FRAMING | parts), parts, phrases, bool(_ASKS_AMOUNT.search(query)))
    seeds = [index for index, unit in enumerate(units) if unit.hits]
    seeds.sort(key=lambda index: -_promise(units, index, asked))
    windows = (_grow(text, units, seed) for seed in seeds[:SHORTLIST])
    return _best_apart([Passage(each[0].start, each[-1].end, _score(text, each, asked)) for each in windows], limit)


def _matching_words(vocabulary: set[str], wanted: frozenset[str]) -> dict[str, frozenset[str]]:
    """Each word of the text that holds terms of the query, with those terms. `MAXHEADERS` holds two."""
    meanings = {a + b: {a, b} for a, b in permutations(wanted, 2) if a.isalpha() and b.isalpha()}
    meanings |= {term: {term, *meanings.get(term, ())} for term in wanted}
    found = {word: meanings.keys() & word_terms(word) for word in may_hold(vocabulary, meanings)}
    return {word: frozenset().union(*(meanings[term] for term in held)) for word, held in found.items() if held}


def _hits(unit: list[str], words: dict[str, frozenset[str]]) -> frozenset[str]:
    return frozenset().union(*[words[word] for word in unit if word in words])


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    start = len(text) - len(text.lstrip())
    for gap in _BREAK.finditer(text, start):
        if not _is_wrap(text, start, gap):
            yield from _pieces(text, start, gap.start())
            start = gap.end()
    yield from _pieces(text, start, len(text.rstrip()))


def _is_wrap(text: str, start: int, gap: re.Match[str]) -> bool:
    """Whether a line break only wraps a sentence, as in plain text and PDF."""
    if gap.start() < 40 or gap.start() - start > LONGEST or not _WRAPPED.match(text, gap.start() - 40):
        return False
    line = text[start : gap.start()]
    return " | " not in line and not _CODE_LINE.search(line)


def _pieces(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """One span, or several where it is too long for a passage."""
    while end - start > LONGEST:
        space = max(text.rfind(mark, start + ENOUGH, start + LONGEST) for mark in " \n")
        cut = space if space > 0 else start + LONGEST
        yield start, cut
        start = cut + (space > 0)
    if end > start:
        yield start, end


def _name_parts(query: str, present: frozenset[str]) -> frozenset[str]:
    """The parts of the query's names that the text has whole: `SQLite` must not count as three words."""
    split = [word_terms(word) for word in word_pattern(query).findall(query) if word.isascii()]
    parts = {part for held in split if held and held[0] in present for part in held[1:]}
    return frozenset(parts - {held[0] for held in split if held})


def _weights(units: list[_Unit], minor: frozenset[str]) -> dict[str, float]:
    """A term that is rare in the text counts for more. The weights average 2, so that scores compare across texts."""
    counts = Counter(term for unit in units for term in unit.hits)
    rarities = {term: math.log(1 + max(len(units), 50) / count) for term, count in counts.items()}
    rarities |= {term: rarities[term] / 3 for term in minor & rarities.keys()}
    return {term: 2 * rarity * len(rarities) / math.fsum(rarities.values()) for term, rarity in rarities.items()}


def _promise(units: list[_Unit], seed: int, query: _Query) -> float:
    return query.weight(units[seed : seed + 1]) + query.weight(units[seed : seed + 4])


def _grow(text: str, units: list[_Unit], seed: int) -> list[_Unit]:
    """The seed with what follows it, since an answer comes after its heading or topic sentence."""
    first = last = seed
    while last + 1 < len(units) and units[last + 1].end - units[first].start <= LONGEST:
        length, following = units[last].end - units[first].start, units[last + 1]
        breaks = text.count("\n", units[last].end, following.start)
        if (breaks > 1 and length >= SHORTEST) or (length >= ENOUGH and (breaks or not following.hits)):
            break
        if length >= SHORTEST and _opens_section(text, units[last : last + 3]):
            break
        last += 1
    while first and units[last].end - units[first].start < SHORTEST:
        if units[last].end - units[first - 1].start > LONGEST:
            break
        first -= 1
    return units[first : last + 1]


def _opens_section(text: str, three: list[_Unit]) -> bool:
    """Whether the middle one is a heading between two sentences."""
    return [bool(_SENTENCE.search(text, unit.start, unit.end)) for unit in three] == [True, False, True] and (
        three[1].end - three[1].start < HEADING_CHARS
    )


def _score(text: str, window: list[_Unit], query: _Query) -> float:
    lines = [text[unit.start : unit.end] for unit in window]
    found = terms("\n".join(lines))
    together = max(query.weight([unit]) * _standing(line, query) for unit, line in zip(window, lines, strict=True))
    opening = query.weight(window[:1]) * (0.15 + 0.8 * _heading_share(lines, query))
    phrases = len(query.phrases.intersection(pairwise(term for term in found if term not in query.parts)))
    density = sum(term in query.weights for term in found) / (len(found) + 20)
    return round((query.weight(window) + 0.5 * together + opening + phrases + 3 * density) * _substance(lines), 3)


def _heading_share(lines: list[str], query: _Query) -> float:
    """How much of the first line is the query, if that line is a heading or a row's name."""
    heading, bar, _ = lines[0].partition(" | ")
    heads_prose = not _SENTENCE.search(heading) and any(map(_SENTENCE.search, lines[1:2]))
    found = terms(heading) if bar or heads_prose else []
    return sum(term in query.weights for term in found) / max(1, len(found))


def _standing(line: str, query: _Query) -> float:
    """A definition matters more than a use, an import says nothing, and "how many" wants a number."""
    if _IMPORT.match(line):
        return 0
    return 1 + bool(_DEFINITION.match(line)) + 1.25 * bool(query.asks_amount and _AMOUNT.search(line))


def _substance(lines: list[str]) -> float:
    """From 1 for sentences, code and table rows down to a half for a menu, an index or a table of contents."""
    says = sum(len(line) for line in lines if _says_something(line))
    return 0.5 + 0.5 * min(1, 4 * says / sum(map(len, lines)))


def _says_something(line: str) -> bool:
    if _IMPORT.match(line):
        return False
    return len(line) > SHORTEST or " | " in line or bool(_SENTENCE.search(line) or _CODE_LINE.search(line))


def _best_apart(passages: list[Passage], limit: int) -> list[Passage]:
    chosen: list[Passage] = []
    for passage in sorted(passages, key=lambda passage: (-passage.score, passage.start)):
        if len(chosen) < limit and all(passage.end <= other.start or other.end <= passage.start for other in chosen):
            chosen.append(passage)
    return chosen
