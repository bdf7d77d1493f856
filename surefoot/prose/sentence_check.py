"""What code can tell of someone else's sentence from the pages that it cites: linked passages, quotations, figures.

A fault is sure only where a quotation is not there or the source says otherwise. Any other is `unconfirmed`.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from surefoot.prose.cited_text import CitedText, Passage, Query, nearest
from surefoot.prose.figures import check_figures
from surefoot.prose.numerals import Numeral, normalise, read_numerals
from surefoot.prose.omissions import place
from surefoot.prose.quotes import Span
from surefoot.prose.sentences import WORD, quotations, restates, without_examples
from surefoot.prose.terms import terms, words_of
from surefoot.prose.urls import text_fragments
from surefoot.text import shorten

NON_LATIN = re.compile(r"[^\W\d_A-Za-zÀ-ɏ]")
FEWEST_LINKED_WORDS = 3
LONGEST_RANGE = 2000
NEIGHBOUR_CHARS = 40

FaultKind = Literal["quotation", "figure", "passage", "unconfirmed"]


@dataclass(frozen=True)
class Fault:
    kind: FaultKind
    message: str
    sentence: str
    source: str
    passage: Passage | None = None  # the source's nearest words


@dataclass
class SentenceCheck:
    """Give it a citation's links, then its sentence. It collects what was found, what was not, and where."""

    sources: Sequence[CitedText]
    has_all_sources: bool = True  # an absence counts against a sentence only if every source that it names was read
    request: Sequence[str] = ()  # what the report was asked, whose figures need no source
    header: str = ""  # of the table that the sentence is in
    offered: list[Passage] = field(default_factory=list)  # where the writer points: links, lines, listed quotations
    found: list[str] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    located: list[Passage] = field(default_factory=list)  # passages that the sentence quotes, links to or restates
    with_figures: list[Passage] = field(default_factory=list)  # those that hold its figures
    near: list[Passage] = field(default_factory=list)  # those that are only most like it

    def link(self, url: str, source: CitedText, sentence: str) -> None:
        spans = {words: source.find(words) for words in text_fragments(url) if WORD.search(words)}
        present = [span for span in spans.values() if span]
        missing = [words for words, span in spans.items() if not span]
        if present:
            first, last = present[0], present[-1]
            end = last.end if first.end < last.end <= first.start + LONGEST_RANGE else first.end
            self.offered.append(source.around(Span(first.start, end)))
            self.located.append(self.offered[-1])
        if missing:
            # Exports cut the ends of a range carelessly, so one stray end proves little.
            words = max(missing, key=len)
            is_sure = len(WORD.findall(words)) >= FEWEST_LINKED_WORDS and not present
            message = f"The link points at “{shorten(words, 80)}”, which is not on the page."
            passage = _most_like(words, [source])
            self.faults.append(Fault("passage" if is_sure else "unconfirmed", message, sentence, source.name, passage))
        elif present:
            self.found.append("linked passage")

    def sentence(self, sentence: str, context: str = "", is_cited: bool = True) -> None:
        """Code spans are in backticks. A sentence that only comes before the cited one may rest on other sources."""
        for pieces in quotations(sentence):
            self.quotation(pieces, sentence, is_cited)
        has_digits = any(map(str.isdigit, sentence))
        if not is_cited and not has_digits:
            return
        near = nearest(self.sources, Query(sentence, context))
        if is_cited:
            self.near += near
            self.located += [passage for passage in near if restates(sentence, passage.text)][:1]
        if has_digits:
            self._figures(sentence, near, is_cited)

    def quotation(self, pieces: Sequence[str], sentence: str, is_cited: bool = True) -> None:
        quotation = " … ".join(pieces)
        what = f"“{shorten(quotation, 80)}”"
        placings = [(placing, source) for source in self.sources if (placing := place(pieces, source))]
        if not placings:
            passage = _most_like(quotation, self.sources)
            is_translated = not passage and all(_is_latin(quotation) != _is_latin(each.text) for each in self.sources)
            self._missing("quotation", what, sentence, passage, is_cited and not is_translated)
            return
        placing, source = min(placings, key=lambda pair: (pair[0].is_sure, bool(pair[0].fault)))
        if placing.fault:
            kind: FaultKind = "quotation" if placing.is_sure else "unconfirmed"
            self._fault(kind, f"{what} {placing.fault}.", sentence, source.around(placing.span))
        else:
            self.found.append("quotation")
            self.located.append(source.around(placing.span))

    def _figures(self, sentence: str, near: list[Passage], is_cited: bool) -> None:
        """Most numbers are somewhere on a long page, so a figure counts as found only near the sentence's words."""
        close = [*self.offered, *near]
        best = next((passage for passage in close if restates(sentence, passage.text)), None)
        claims = sentence if best else without_examples(sentence)
        figures, about = self._refused(claims, ()), [source.about for source in self.sources]
        check = check_figures(claims, [*(passage.text for passage in close), *about], self.header)
        found = [figure for figure in figures if figure not in check.refused + check.warned]
        self.found += found
        self.with_figures += [passage for figure in found for passage in _holding(figure, close)]
        shown = best or next(iter(close), None)
        for figure in check.warned:
            if figure in figures:
                self._fault("unconfirmed", f"{figure} is in the source only in another unit or form.", sentence, shown)
        if not check.refused:
            return
        absent = self._refused(claims, [source.text for source in self.sources])
        not_asked = self._refused(claims, self.request)
        for figure in check.refused:
            rival = _rival(figure, claims, [best] if best else close, is_restated=bool(best))
            is_label = figure not in figures
            if not is_label and figure not in not_asked and not best:
                message = f"{figure} is from the report's question, not this source."
                self._fault("unconfirmed", message, sentence, shown)
            elif rival and self.has_all_sources and (best or (is_cited and figure in absent and not is_label)):
                where = "the source" if figure in absent else "the passage that says this"
                self._fault("figure", f"{figure} is not in {where}, which has {rival.words}.", sentence, rival)
            elif figure in absent:
                self._missing("unconfirmed", figure, sentence, shown, is_cited)
            elif not is_label:
                self._fault("unconfirmed", f"{figure} is in the source, but far from these words.", sentence, shown)

    def _refused(self, claims: str, texts: Sequence[str]) -> tuple[str, ...]:
        return check_figures(claims, texts, self.header).refused

    def _missing(self, kind: FaultKind, what: str, sentence: str, passage: Passage | None, is_sure: bool) -> None:
        if not self.has_all_sources:
            self._fault("unconfirmed", f"{what} may be in a source that could not be read.", sentence, passage)
        elif is_sure:
            self._fault(kind, f"{what} is not in the source.", sentence, passage)
        else:
            self._fault("unconfirmed", f"{what} is not in the source cited nearest to it.", sentence, passage)

    def _fault(self, kind: FaultKind, message: str, sentence: str, passage: Passage | None) -> None:
        self.faults.append(Fault(kind, message, sentence, passage.source if passage else self.sources[0].name, passage))


def _is_latin(text: str) -> bool:
    sample = text[:5000]
    return len(NON_LATIN.findall(sample)) * 10 < len(sample)


def _most_like(words: str, sources: Sequence[CitedText]) -> Passage | None:
    return next((Passage(each.name, text, text) for each in sources if (text := each.haystack.nearest(words))), None)


def _holding(figure: str, passages: list[Passage]) -> list[Passage]:
    return [passage for passage in passages if figure in passage.text][:1]


def _rival(figure: str, sentence: str, passages: list[Passage], is_restated: bool) -> Passage | None:
    """A passage on the sentence's subject with another figure in this one's place, which is then its `words`."""
    text = normalise(sentence)
    stated = read_numerals(text)
    ours = next((each for each in stated if each.text == figure), None)
    ours = ours or next((each for each in stated if each.digits and each.digits in figure), None)
    if not ours:
        return None
    values = {reading.value for numeral in stated for reading in numeral.readings}
    signs = set(_signs(text, ours))
    rivals = []
    for passage in passages:
        held = normalise(passage.text)
        if words_of(text) & words_of(held):
            others = [each for each in read_numerals(held) if values.isdisjoint(r.value for r in each.readings)]
            rivals += [(len(signs.intersection(_signs(held, other))), other, passage) for other in others]
    shared, other, passage = max(rivals, key=lambda rival: (rival[0], bool(rival[1].digits)), default=(0, None, None))
    if not other or not passage or not (shared or (is_restated and other.digits)):
        return None
    return Passage(passage.source, passage.text, other.text)


def _signs(text: str, numeral: Numeral) -> Iterator[tuple[str, str]]:
    """What shows that two numbers measure one thing: their unit, and the word on either side."""
    yield from (("unit", reading.unit.dimension) for reading in numeral.readings if reading.unit)
    yield from (("before", term) for term in terms(text[max(0, numeral.start - NEIGHBOUR_CHARS) : numeral.start])[-1:])
    yield from (("after", term) for term in terms(text[numeral.end : numeral.end + NEIGHBOUR_CHARS])[:1])
