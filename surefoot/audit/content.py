"""Checking a citation against the text of its sources: linked passages, quotations and figures."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from surefoot.audit import passages
from surefoot.audit.pages import Page
from surefoot.audit.passages import Passage
from surefoot.audit.problems import Problem
from surefoot.documents.reports.report import Citation, Reference, split_place
from surefoot.prose.figures import check_figures, quantities
from surefoot.prose.sentences import WORD, quotations, restates
from surefoot.prose.urls import text_fragments
from surefoot.text import count, shorten

NON_LATIN = re.compile(r"[^\W\d_A-Za-zÀ-ɏ]")
FEWEST_LINKED_WORDS = 3


@dataclass
class Reading:
    """What reading one citation's sources has shown so far."""

    citation: Citation
    pages: list[Page]
    has_all_pages: bool
    request: Sequence[str]
    found: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    passages: list[Passage] = field(default_factory=list)

    def report(self, kind: str, message: str, text: str, passage: Passage | None, source: str = "") -> None:
        source = source or (passage.source if passage else self.pages[0].name)
        excerpt = passage.text if passage else ""
        self.problems.append(Problem(kind, self.citation.line, message, text.strip(" |"), source, excerpt))

    def report_missing(self, kind: str, what: str, text: str, passage: Passage | None, is_sure: bool) -> None:
        """An absence counts against a citation only if every source that it names was read."""
        if not self.has_all_pages:
            self.report("unconfirmed", f"{what} may be in a source that could not be read.", text, passage)
        elif is_sure:
            self.report(kind, f"{what} is not in the source.", text, passage)
        else:
            self.report("unconfirmed", f"{what} is not in the source cited nearest to it.", text, passage)


def read_citation(
    citation: Citation, opened: list[tuple[Reference, Page]], has_all_pages: bool, request: Sequence[str]
) -> Reading:
    reading = Reading(citation, list({page.name: page for _, page in opened}.values()), has_all_pages, request)
    for reference, page in opened:
        (_check_lines if reference.kind == "file" else _check_link)(reading, reference.target, page)
    pointed_at = list(reading.passages)
    for sentence in (citation.sentence, *citation.lead):
        for pieces in quotations(sentence):
            _check_quotation(reading, pieces, sentence)
        _check_figures(reading, sentence, pointed_at)
    if not reading.passages:
        reading.passages += passages.nearest(reading.pages, citation.text)[:1]
    return reading


def _check_lines(reading: Reading, target: str, page: Page) -> None:
    _, numbers = split_place(target)
    if not numbers:
        return
    lines = page.text.removesuffix("\n").split("\n")
    if max(numbers) > len(lines):
        message = f"{target} lies past the end of the file, which has {count(len(lines), 'line')}."
        reading.report("passage", message, reading.citation.sentence, None, page.name)
    else:
        text = "\n".join(lines[max(0, numbers[0] - 1) : numbers[-1]])
        reading.passages.append(Passage(page.name, text[: passages.LONGEST_RANGE]))


def _check_link(reading: Reading, url: str, page: Page) -> None:
    spans = {words: page.find(words) for words in text_fragments(url) if WORD.search(words)}
    present = [span for span in spans.values() if span]
    missing = [words for words, span in spans.items() if not span]
    if present:
        reading.passages.append(passages.around(page, present[0], present[-1]))
    if missing:
        # Exports cut the ends of a range carelessly, so one stray end proves little.
        words = max(missing, key=len)
        is_sure = len(WORD.findall(words)) >= FEWEST_LINKED_WORDS and not present
        message = f"The link points at “{shorten(words, 80)}”, which is not on the page."
        passage = _most_like(words, [page])
        reading.report("passage" if is_sure else "unconfirmed", message, reading.citation.sentence, passage, page.name)
    elif present:
        reading.found.append("linked passage")


def _check_quotation(reading: Reading, pieces: list[str], sentence: str) -> None:
    for page in reading.pages:
        spans = [span for piece in pieces if (span := page.find(piece))]
        if len(spans) == len(pieces):
            reading.found.append("quotation")
            reading.passages.append(passages.around(page, spans[0], spans[-1]))
            return
    quotation = " … ".join(pieces)
    passage = _most_like(quotation, reading.pages)
    is_translated = all(_is_latin(quotation) != _is_latin(page.text) for page in reading.pages) and not passage
    is_sure = sentence is reading.citation.sentence and not is_translated
    reading.report_missing("quotation", f"“{shorten(quotation, 80)}”", sentence, passage, is_sure)


def _is_latin(text: str) -> bool:
    sample = text[:5000]
    return len(NON_LATIN.findall(sample)) * 10 < len(sample)


def _most_like(words: str, pages: list[Page]) -> Passage | None:
    return next((Passage(page.name, text) for page in pages if (text := page.haystack.nearest(words))), None)


def _check_figures(reading: Reading, sentence: str, pointed_at: list[Passage]) -> None:
    """Most numbers are somewhere on a long page, so a figure counts as found only near the sentence's words."""
    if not any(map(str.isdigit, sentence)):
        return
    figures, near = quantities(sentence), pointed_at
    if not near or check_figures(sentence, [passage.text for passage in near]).refused:
        near = passages.nearest(reading.pages, sentence) + pointed_at
    check = check_figures(sentence, [passage.text for passage in near])
    best = near[0] if near else None
    reading.passages += near[:2]
    reading.found += [figure for figure in figures if figure not in check.refused + check.warned]
    for figure in check.warned:
        if figure in figures:
            reading.report("unconfirmed", f"{figure} is in the source only in another unit or form.", sentence, best)
        elif _is_changed_label(figure, sentence, near):
            reading.report("unconfirmed", f"{figure} is not in the passage that says this.", sentence, best)
    if check.refused:
        _report_figures(reading, sentence, check.refused, best)


def _is_changed_label(label: str, sentence: str, near: list[Passage]) -> bool:
    """A year or a version may be right without being on the page, unless the page says the same with another."""
    if not near or not any(map(str.isdigit, label)) or not restates(sentence, near[0].text):
        return False
    return check_figures(near[0].text, [sentence]).verdict != "ok"


def _report_figures(reading: Reading, sentence: str, figures: tuple[str, ...], best: Passage | None) -> None:
    absent = check_figures(sentence, [page.text for page in reading.pages]).refused
    is_restated = best is not None and restates(sentence, best.text)
    not_asked = check_figures(sentence, reading.request).refused
    for figure in figures:
        if figure not in not_asked and not is_restated:
            reading.report("unconfirmed", f"{figure} is from the report's question, not this source.", sentence, best)
        elif figure in absent:
            is_sure = sentence is reading.citation.sentence or is_restated
            reading.report_missing("figure", figure, sentence, best, is_sure)
        elif is_restated and reading.has_all_pages and best and check_figures(best.text, [sentence]).refused:
            reading.report(
                "figure", f"{figure} is not in the passage that says this, which has another.", sentence, best
            )
        else:
            reading.report("unconfirmed", f"{figure} is in the source, but far from these words.", sentence, best)
