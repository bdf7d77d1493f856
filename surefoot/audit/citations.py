"""A verdict for each citation, which claims no more than was checked."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from surefoot.audit.listed import Quotes
from surefoot.audit.pages import Page
from surefoot.audit.problems import Problem, problem_of
from surefoot.documents.reports.report import Citation, Reference, split_place
from surefoot.prose.cited_text import CitedText, Passage, Query
from surefoot.prose.sentence_check import LONGEST_RANGE, Fault, SentenceCheck
from surefoot.prose.sentences import FEWEST_QUOTED_WORDS, FEWEST_TERMS, WORD
from surefoot.prose.terms import words_of
from surefoot.prose.urls import canonical
from surefoot.text import count

SHOWN_PER_SOURCE = 4

# Worst first.
VERDICTS = {
    "contradicted": "A proofreader found that the source says otherwise.",
    "mismatch": "A quotation or linked passage is not in the source, or the source has another figure.",
    "dead": "The link is dead, and no archived copy was found.",
    "dangling": "The marker is not in the source list.",
    "archived": "The link is dead, but the archive has a copy.",
    "doubtful": "The source was read, and something in the sentence could not be confirmed.",
    "unchecked": "No source could be read. That says nothing for or against the sentence.",
    "opens": "The source was read, but the sentence has no quotation or figure to look for.",
    "found": "Its words, quotations, figures or linked passages are in the source. That does not prove the sentence.",
    "affirmed": "A proofreader found that the source bears the sentence out.",
}
VERDICT_OF_PROBLEM = {
    "contradicted": "contradicted",
    "quotation": "mismatch",
    "figure": "mismatch",
    "passage": "mismatch",
    "dangling-marker": "dangling",
    "not-borne-out": "doubtful",
    "unconfirmed": "doubtful",
}


@dataclass(frozen=True)
class Checked:
    citation: Citation
    pages: tuple[Page, ...]
    problems: tuple[Problem, ...] = ()
    found: tuple[str, ...] = ()
    passages: tuple[Passage, ...] = ()
    review: str = ""  # the proofreader's verdict
    reason: str = ""

    @property
    def was_read(self) -> bool:
        return any(page.document for page in self.pages)

    @property
    def was_checked(self) -> bool:
        return self.was_read or any(page.is_gone for page in self.pages)

    @property
    def verdict(self) -> str:
        earned = {VERDICT_OF_PROBLEM.get(problem.kind) for problem in self.problems}
        earned |= {{"dead": "dead", "wayback": "archived"}.get(page.status) for page in self.pages}
        if self.review == "affirmed":
            earned.add("affirmed")
        else:
            earned.add("found" if self.found else "opens" if self.was_read else "unchecked")
        return next(verdict for verdict in VERDICTS if verdict in earned)


def page_name(reference: Reference) -> str:
    """The URL or path of the page that a reference leads to; empty if it leads to none."""
    if reference.kind == "url":
        return canonical(reference.target)
    return split_place(reference.target)[0] if reference.kind == "file" else ""


def check_citation(
    citation: Citation, pages: Mapping[str, Page], quotes: Quotes, request: Sequence[str], code_above: str
) -> Checked:
    """Markers with no words of their own may be those of the code block above them."""
    references = list(dict.fromkeys(citation.references))
    reached = [(reference, pages[name]) for reference in references if (name := page_name(reference))]
    cited = tuple({page.name: page for _, page in reached}.values())
    problems = tuple(_broken_references(citation, cited))
    opened = [(reference, page) for reference, page in reached if page.document]
    if not opened:
        return Checked(citation, cited, problems)
    sources = [page.cited for page in cited if page.document]
    is_whole = len(opened) == len(references) and not any(page.is_partial for page in cited)
    check = SentenceCheck(sources, is_whole, request)
    *lead, sentence = citation.markdown
    for reference, page in opened:
        if reference.kind == "file":
            _point_at_lines(check, reference.target, page, sentence)
        else:
            check.link(reference.target, page.cited, sentence)
    pointed_at = list(check.offered)
    query = Query(sentence, _context(citation))
    listed = quotes.evidence(sources, query)
    check.offered += listed
    check.sentence(sentence, query.context)
    for earlier in lead:
        check.sentence(earlier, citation.context, is_cited=False)
    if not check.found and (copied := _word_for_word(citation, code_above, sources)):
        check.found.append("word for word")
        check.located.insert(0, copied)
    plain = dict(zip(citation.markdown, (*citation.lead, citation.sentence), strict=True))
    problems += tuple(problem_of(fault, citation.line, plain[fault.sentence]) for fault in check.faults)
    passages = _shown([*pointed_at, *check.located, *check.with_figures, *listed, *check.near])
    return Checked(citation, cited, problems, tuple(dict.fromkeys(check.found)), passages)


def _word_for_word(citation: Citation, code_above: str, sources: Sequence[CitedText]) -> Passage | None:
    """The passage that a sentence repeats, perhaps after the heading that it has there."""
    text = citation.sentence.strip(" |.") if WORD.search(citation.sentence) else code_above
    heading, _, rest = text.partition(": ")
    for source in sources:
        for words in (text, rest if source.find(heading) else ""):
            if len(WORD.findall(words)) >= FEWEST_QUOTED_WORDS and (span := source.find(words)):
                return source.around(span)
    return None


def _context(citation: Citation) -> str:
    """A short sentence leans on the one before it."""
    is_short = len(words_of(citation.sentence)) < FEWEST_TERMS
    return citation.context or (citation.lead[-1] if citation.lead and is_short else "")


def _point_at_lines(check: SentenceCheck, target: str, page: Page, sentence: str) -> None:
    _, numbers = split_place(target)
    lines = page.text.removesuffix("\n").split("\n") if numbers else []
    if numbers and max(numbers) > len(lines):
        message = f"{target} lies past the end of the file, which has {count(len(lines), 'line')}."
        check.faults.append(Fault("passage", message, sentence, page.name))
    elif numbers:
        text = "\n".join(lines[max(0, numbers[0] - 1) : numbers[-1]])
        check.offered.append(Passage(page.name, text[:LONGEST_RANGE]))


def _shown(passages: list[Passage]) -> tuple[Passage, ...]:
    """The first few of each source, with no words twice."""
    shown: list[Passage] = []
    for passage in passages:
        same = [other for other in shown if other.source == passage.source]
        is_new = not any((passage.words or passage.text) in other.text for other in same)
        if is_new and len(same) < SHOWN_PER_SOURCE:
            shown.append(passage)
    return tuple(shown)


def _broken_references(citation: Citation, pages: tuple[Page, ...]) -> Iterator[Problem]:
    sentence = citation.sentence.strip(" |")
    for key in dict.fromkeys(reference.key for reference in citation.references if reference.kind == "dangling"):
        yield Problem("dangling-marker", citation.line, f"No source is listed as [{key}].", sentence)
    yield from (Problem("dead-link", citation.line, page.note, sentence, page.name) for page in pages if page.is_gone)
