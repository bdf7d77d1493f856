"""What code can tell of someone else's sentence from the pages that it cites: linked passages, quotations, figures.

A fault is sure only where a quotation is not there or the source says otherwise. Any other is `unconfirmed`.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

from surefoot import limits
from surefoot.prose.cited_text import CitedText, Passage, Query, nearest
from surefoot.prose.displayed import displayed
from surefoot.prose.figures import FigureCheck, check_figures
from surefoot.prose.numerals import Numeral, normalise, read_numerals
from surefoot.prose.omissions import place
from surefoot.prose.quotes import Span
from surefoot.prose.sentences import OWN_WORD, WORD, quotations, restates, without_examples
from surefoot.prose.support import Support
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


class _Figure(NamedTuple):
    text: str
    claims: str  # its sentence, without worked examples
    is_quantity: bool  # as opposed to a year, a date or a version, which may be right without being on the page


class Rival(NamedTuple):
    signs: int  # of these, how many the two share: the unit, the word before and the word after
    passage: Passage  # its `words` are the other figure


@dataclass
class SentenceCheck:
    """Give it a citation's links, then its sentence. It collects what was found, what was not, and where."""

    sources: Sequence[CitedText]
    has_all_sources: bool = True  # an absence counts against a sentence only if every source that it names was read
    request: Sequence[str] = ()  # what the report was asked, whose figures need no source
    offered: list[Passage] = field(default_factory=list)  # where the writer points: links, lines, listed quotations
    found: list[str] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    located: list[Passage] = field(default_factory=list)  # passages that the sentence quotes, links to or restates
    with_figures: list[Passage] = field(default_factory=list)  # those that hold its figures
    near: list[Passage] = field(default_factory=list)  # those that are only most like it
    _checks: dict[tuple[str, tuple[str, ...] | Support], FigureCheck] = field(default_factory=dict)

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
        if has_digits and len(read_numerals(normalise(sentence))) > limits.SENTENCE_FIGURES:
            message = f"Its figures are not checked, being over {limits.SENTENCE_FIGURES}. Put them in a table."
            self._fault("unconfirmed", message, sentence, None)
        elif has_digits:
            self._figures(sentence, near, is_cited)

    def quotation(self, pieces: Sequence[str], sentence: str, is_cited: bool = True) -> None:
        quotation = " … ".join(pieces)
        what = f"“{shorten(quotation, 80)}”"
        placings = [(placing, source) for source in self.sources if (placing := place(pieces, source, sentence))]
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
        restated = [passage for passage in close if restates(sentence, passage.text)]
        claims = sentence if restated else without_examples(sentence)
        quantities, everywhere = self._check(claims, ()).refused, self._judge(claims, close)
        in_restated = self._judge(claims, restated) if restated else everywhere
        for figure in dict.fromkeys((*quantities, *in_restated.refused, *in_restated.warned, *everywhere.refused)):
            is_missing = figure in everywhere.refused
            may_differ = is_missing or figure in in_restated.refused + in_restated.warned
            rival = find_rival(figure, claims, restated or close) if may_differ else None
            # The same words around another figure outweigh a figure that merely occurs nearby.
            is_swapped = bool(restated and rival and rival.signs > 1 and figure in in_restated.refused)
            # Among several passages, a figure can seem to be another subject's. The best one that has it decides.
            holders = (each for each in close if figure not in self._judge(claims, [each]).refused)
            holder = next(holders, None) if figure in quantities and figure in everywhere.warned else None
            if is_missing or is_swapped:
                self._not_near(_Figure(figure, claims, figure in quantities), sentence, rival, restated, is_cited)
            elif figure not in (self._judge(claims, [holder]) if holder else everywhere).warned:
                self.found += [figure] if figure in quantities else []
                self.with_figures += [passage for passage in close if figure in passage.text][:1]
            elif figure in quantities:
                message = f"{figure} is in the source only in another unit or form, or said of something else."
                self._fault("unconfirmed", message, sentence, holder)
            elif restated and rival and rival.signs and any(map(str.isdigit, figure)):
                self._fault("unconfirmed", f"{figure} is not in the passage that says this.", sentence, rival.passage)

    def _not_near(
        self, figure: _Figure, sentence: str, rival: Rival | None, restated: list[Passage], is_cited: bool
    ) -> None:
        name, request = figure.text, tuple(self.request)
        shown = rival.passage if rival else next(iter([*restated, *self.offered, *self.near]), None)
        other = rival.passage.words if rival else ""
        is_absent = all(name in self._check(figure.claims, each.numbers).refused for each in self.sources)
        is_denied = bool(restated) or (is_cited and is_absent and figure.is_quantity)
        if not restated and re.search(OWN_WORD, sentence):
            # Its writer says that it is worked out, so the source need not have it.
            if rival:
                self._fault("unconfirmed", f"{name} is the writer's own; the source has {other}.", sentence, shown)
        elif figure.is_quantity and not restated and name not in self._check(figure.claims, request).refused:
            self._fault("unconfirmed", f"{name} is from the report's question, not this source.", sentence, shown)
        elif rival and is_denied and self.has_all_sources:
            where = "the source" if is_absent else "the passage that says this"
            self._fault("figure", f"{name} is not in {where}, which has {other}.", sentence, shown)
        elif is_absent:
            self._missing("unconfirmed", name, sentence, shown, is_cited)
        elif figure.is_quantity:
            self._fault("unconfirmed", f"{name} is in the source, but far from these words.", sentence, shown)

    def _judge(self, claims: str, passages: list[Passage]) -> FigureCheck:
        texts = [*(displayed(passage.text) for passage in passages), *(source.about for source in self.sources)]
        return self._check(claims, tuple(texts))

    def _check(self, claims: str, quotes: tuple[str, ...] | Support) -> FigureCheck:
        """Each figure of a sentence asks about the same texts."""
        if (claims, quotes) not in self._checks:
            self._checks[claims, quotes] = check_figures(claims, quotes)
        return self._checks[claims, quotes]

    def _missing(self, kind: FaultKind, what: str, sentence: str, passage: Passage | None, is_sure: bool) -> None:
        if not self.has_all_sources:
            self._fault("unconfirmed", f"{what} may be in a source that could not be read in full.", sentence, passage)
        elif is_sure:
            self._fault(kind, f"{what} is not in the source.", sentence, passage)
        else:
            self._fault("unconfirmed", f"{what} is not in the source cited nearest to it.", sentence, passage)

    def _fault(self, kind: FaultKind, message: str, sentence: str, passage: Passage | None) -> None:
        self.faults.append(Fault(kind, message, sentence, passage.source if passage else self.sources[0].name, passage))


def find_rival(figure: str, sentence: str, passages: Sequence[Passage]) -> Rival | None:
    """With no sign that two figures measure one thing, the other must stand in the very sentence that is restated."""
    text = normalise(sentence)
    stated = read_numerals(text)
    fitting = [each for each in stated if each.text == figure or (each.digits and each.digits in figure)]
    if not fitting:
        return None
    signs = set(_signs(text, max(fitting, key=lambda each: len(each.digits))))
    values = {reading.value for numeral in stated for reading in numeral.readings}
    rivals = []
    for passage in passages:
        held = normalise(displayed(passage.text))
        restated = normalise(passage.words) if restates(sentence, passage.words) else ""
        for other in read_numerals(held) if words_of(text) & words_of(held) else ():
            shared = len(signs.intersection(_signs(held, other)))
            is_other = values.isdisjoint(reading.value for reading in other.readings)
            if is_other and (shared or (other.digits and other.text in restated)):
                rivals.append(Rival(shared, Passage(passage.source, passage.text, other.text)))
    return max(rivals, key=lambda rival: rival.signs, default=None)


def _signs(text: str, numeral: Numeral) -> Iterator[tuple[str, str]]:
    before, after = text[max(0, numeral.start - NEIGHBOUR_CHARS) : numeral.start], text[numeral.end :][:NEIGHBOUR_CHARS]
    yield from (("unit", reading.unit.dimension) for reading in numeral.readings[:1] if reading.unit)
    yield from (("before", term) for term in terms(before.rpartition("\n")[2])[-1:])
    yield from (("after", term) for term in terms(after.partition("\n")[0])[:1])


def _is_latin(text: str) -> bool:
    sample = text[:5000]
    return len(NON_LATIN.findall(sample)) * 10 < len(sample)


def _most_like(words: str, sources: Sequence[CitedText]) -> Passage | None:
    found = ((source.name, text) for source in sources if (text := source.haystack.nearest(words)))
    return next((Passage(name, text, _difference(words, text)) for name, text in found), None)


def _difference(quotation: str, text: str) -> str:
    """The source's words from the first place at which a quotation departs from them to the last."""
    words = list(WORD.finditer(text))
    ours, theirs = WORD.findall(quotation.lower()), [word[0].lower() for word in words]
    steps = SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes()
    # What the source has before and after the quotation is no difference.
    changes = [
        (start, end)
        for at, (tag, _, _, start, end) in enumerate(steps)
        if tag != "equal" and not (tag == "insert" and at in (0, len(steps) - 1))
    ]
    if not changes or not words:
        return text
    # One word more on each side tells which "not" is meant, and shows where a word was put in.
    first, last = max(0, changes[0][0] - 1), min(len(words) - 1, changes[-1][1])
    return text[words[first].start() : words[last].end()]
