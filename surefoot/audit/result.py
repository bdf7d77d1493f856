"""One report's audit: putting it together, and its JSON."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

from surefoot.audit.citations import VERDICTS, Checked, check_citation, page_name
from surefoot.audit.listed import Quotes, check_quotes
from surefoot.audit.pages import Page, open_file
from surefoot.audit.problems import Problem, worst_first
from surefoot.audit.survey import survey
from surefoot.documents.reports.report import Report, Source
from surefoot.files import project_root
from surefoot.prose.secrets import redact_shown


@dataclass(frozen=True)
class Audit:
    report: Report
    offline: bool
    pages: Mapping[str, Page]
    citations: tuple[Checked, ...]
    general: tuple[Problem, ...]  # the problems that belong to no one citation
    quotes: Quotes  # those of the source list
    is_blind: bool = True  # of its proof, if it had one

    @cached_property
    def problems(self) -> tuple[Problem, ...]:
        own = [problem for item in self.citations for problem in item.problems]
        # With no address in the whole report, that is the one fault; each marker is not another.
        has_sources = any(item.pages for item in self.citations) or self.report.entries
        return worst_first([*self.general, *(own if has_sources else ())])

    @property
    def checked(self) -> int:
        return sum(item.was_checked for item in self.citations)

    @property
    def verdicts(self) -> dict[str, int]:
        counts = Counter(item.verdict for item in self.citations)
        return {verdict: counts[verdict] for verdict in VERDICTS if counts[verdict]}

    def passes(self, failing: frozenset[str]) -> bool:
        return not any(problem.kind in failing for problem in self.problems)

    def page_of(self, source: Source) -> Page:
        name = source.url or source.title
        return self.pages.get(name) or Page(name, "unchecked")


def cited_files(report: Report) -> list[str]:
    return list(dict.fromkeys(page_name(reference) for reference in report.references if reference.kind == "file"))


def audit_report(
    report: Report, web: Mapping[str, Page] | None, may_open: Callable[[Path], bool] = lambda root: True
) -> Audit:
    """`web` holds the report's pages by URL, and any file that is open already. None keeps the audit offline."""
    pages = {url: Page(url, "unchecked") if web is None else web[url] for url in report.urls}
    near = dict.fromkeys([project_root(Path(report.name).resolve().parent), project_root(Path.cwd())])
    roots = list(filter(may_open, near))
    pages |= {path: (web or {}).get(path) or open_file(path, roots) for path in cited_files(report)}
    request = report.request
    quotes = check_quotes(report, pages)
    pairs = pairwise(report.paragraphs)
    code = {part: above.text for above, below in pairs if above.kind == "code" for part in below.parts[:1]}
    checked = tuple(check_citation(each, pages, quotes, request, code.get(each, "")) for each in report.citations)
    general = (*quotes.problems, *survey(report, checked, pages, web is None))
    return Audit(report, web is None, pages, checked, general, quotes)


def to_json(audit: Audit, failing: frozenset[str]) -> dict[str, Any]:
    report = audit.report
    result = {
        "ok": audit.passes(failing),
        "file": report.name,
        "format": report.format,
        "dialect": report.dialect,
        "line_unit": report.unit,
        "offline": audit.offline,
        "checked": audit.checked,
        "total": len(audit.citations),
        "listed_quotes": {"total": audit.quotes.total, "checked": audit.quotes.checked, "found": audit.quotes.found},
        "verdicts": audit.verdicts,
        "unresolvable_markers": report.unresolvable_markers,
        "findings": [{"severity": problem.severity, **asdict(problem)} for problem in audit.problems],
        "sources": [_source_json(source, audit.page_of(source)) for source in report.sources],
        "citations": [_citation_json(item) for item in audit.citations],
    }
    return {name: _without_secrets(value) for name, value in result.items()}


def _without_secrets(value: object) -> object:
    if isinstance(value, dict):
        return {name: _without_secrets(each) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return [_without_secrets(each) for each in value]
    return redact_shown(value) if isinstance(value, str) else value


def _source_json(source: Source, page: Page) -> dict[str, Any]:
    details = {"note": page.note, "wayback_url": page.wayback_url, "final_url": page.final_url}
    known = {key: value for key, value in details.items() if value and value != source.url}
    return {**asdict(source), "status": page.status, **known}


def _citation_json(item: Checked) -> dict[str, Any]:
    citation = item.citation
    return {
        "text": citation.text,
        "sentence": citation.sentence.strip(" |"),
        "line": citation.line,
        "urls": citation.urls,
        "files": [reference.target for reference in citation.references if reference.kind == "file"],
        "verdict": item.verdict,
        "found": item.found,
        "passages": [asdict(passage) for passage in item.passages],
        **({"review": item.review, "reason": item.reason} if item.review else {}),
    }
