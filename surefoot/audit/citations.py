"""A verdict for each citation, which claims no more than was checked."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from surefoot.audit.content import read_citation
from surefoot.audit.pages import Page
from surefoot.audit.passages import Passage
from surefoot.audit.problems import Problem
from surefoot.documents.reports.report import Citation, Reference, split_place
from surefoot.prose.urls import canonical

# Worst first.
VERDICTS = {
    "contradicted": "A blind verifier found that the source says otherwise.",
    "mismatch": "The source was read, and a quotation, figure or linked passage is not in it.",
    "dead": "The link is dead, and no archived copy was found.",
    "dangling": "The marker is not in the source list.",
    "archived": "The link is dead, but the archive has a copy.",
    "doubtful": "The source was read, and something in the sentence could not be confirmed.",
    "unchecked": "No source could be read. That says nothing for or against the sentence.",
    "opens": "The source was read, but the sentence has no quotation or figure to look for.",
    "found": "The quotations, figures or linked passages are in the source. That does not prove the sentence.",
    "affirmed": "A blind verifier found that the source bears the sentence out.",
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
    review: str = ""  # the verifier's answer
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


def check_citation(citation: Citation, pages: Mapping[str, Page], request: Sequence[str]) -> Checked:
    references = list(dict.fromkeys(citation.references))
    reached = [(reference, pages[name]) for reference in references if (name := page_name(reference))]
    cited = tuple({page.name: page for _, page in reached}.values())
    problems = tuple(_broken_references(citation, cited))
    opened = [(reference, page) for reference, page in reached if page.document]
    if not opened:
        return Checked(citation, cited, problems)
    reading = read_citation(citation, opened, has_all_pages=len(opened) == len(references), request=request)
    found, passages = tuple(dict.fromkeys(reading.found)), tuple(dict.fromkeys(reading.passages))
    return Checked(citation, cited, problems + tuple(reading.problems), found, passages)


def _broken_references(citation: Citation, pages: tuple[Page, ...]) -> Iterator[Problem]:
    sentence = citation.sentence.strip(" |")
    for key in dict.fromkeys(reference.key for reference in citation.references if reference.kind == "dangling"):
        yield Problem("dangling-marker", citation.line, f"No source is listed as [{key}].", sentence)
    yield from (Problem("dead-link", citation.line, page.note, sentence, page.name) for page in pages if page.is_gone)
