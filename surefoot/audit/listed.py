"""The quotations in a report's source list and footnotes. Those that are found are evidence for what cites them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from surefoot.audit.pages import Page
from surefoot.audit.problems import Problem, problem_of
from surefoot.documents.reports.report import ListedQuote, Report, split_place
from surefoot.prose.cited_text import CitedText, Passage, Query
from surefoot.prose.sentence_check import SentenceCheck
from surefoot.prose.sentences import FEWEST_QUOTED_WORDS, WORD, pieces_of, restates
from surefoot.prose.urls import canonical, is_url

OFFERED_PER_SOURCE = 2
# What stands where a title does is taken for a quotation from this length on.
LONGEST_TITLE_WORDS = 12


@dataclass
class Quotes:
    total: int = 0
    checked: int = 0
    found: int = 0
    problems: list[Problem] = field(default_factory=list)
    passages: dict[str, list[Passage]] = field(default_factory=lambda: defaultdict(list))  # by page

    def evidence(self, sources: Sequence[CitedText], query: Query) -> list[Passage]:
        """Of each source's quotations, those that are most like a sentence."""
        chosen = []
        for source in sources:
            own = self.passages.get(source.name, [])
            chosen += sorted(own, key=lambda passage: -source.likeness(passage, query))[:OFFERED_PER_SOURCE]
        return chosen


def check_quotes(report: Report, pages: Mapping[str, Page]) -> Quotes:
    quotes = Quotes()
    for entry in report.entries:
        names = [canonical(target) if is_url(target) else split_place(target)[0] for target in entry.targets]
        read = [page for name in names if (page := pages.get(name)) and page.document]
        is_whole = len(read) == len(names) and not any(page.is_partial for page in read)
        for quote in entry.quotes:
            if len(WORD.findall(quote.text)) >= FEWEST_QUOTED_WORDS:
                _check(quotes, quote, SentenceCheck([page.cited for page in read], is_whole))
    return quotes


def _check(quotes: Quotes, quote: ListedQuote, check: SentenceCheck) -> None:
    pieces = pieces_of(quote.text)
    if check.sources and pieces:
        check.quotation(pieces, quote.text)
    if quote.may_be_title and _is_title(quote, check):
        return
    quotes.total += 1
    quotes.checked += bool(check.sources)
    quotes.found += bool(check.found)
    for passage in check.located:
        quotes.passages[passage.source].append(passage)
    for fault in check.faults:
        fault = replace(fault, kind="unconfirmed") if quote.may_be_title else fault
        quotes.problems.append(problem_of(fault, quote.line, quote.text))


def _is_title(quote: ListedQuote, check: SentenceCheck) -> bool:
    """A page need not hold its title as a reference list words it."""
    if any(restates(quote.text, source.about) for source in check.sources):
        return True
    is_near = check.found or any(fault.passage for fault in check.faults)
    return not is_near and len(WORD.findall(quote.text)) < LONGEST_TITLE_WORDS
