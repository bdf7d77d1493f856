"""The audit in a few lines for a terminal, worst first."""

from collections.abc import Iterator
from itertools import groupby

from surefoot.audit.problems import Problem
from surefoot.audit.result import Audit
from surefoot.prose.secrets import redact_shown
from surefoot.text import count, one_line, shorten

SHOWN = {"error": 10, "warning": 3}
EXCERPT_CHARS = 200
LEAD_IN_CHARS = 80


def summary(audit: Audit, failing: frozenset[str], show_all: bool) -> Iterator[tuple[str, str]]:
    """Each line with its tone: error, warning, pass, aside, or none."""
    yield f"{one_line(audit.report.name)}: {contents(audit)}", ""
    for _, group in groupby(audit.problems, lambda problem: problem.kind):
        problems = list(group)
        first = problems[0]
        shown = problems if show_all else problems[: SHOWN[first.severity]]
        yield "", ""
        yield f"{first.severity}: {first.title}" + (f" ({len(problems):,})" if problems[1:] else ""), first.severity
        for problem in shown:
            yield from _lines(problem, audit.report.unit)
        if len(shown) < len(problems):
            yield f"  and {len(problems) - len(shown):,} more; --all shows them", "aside"
    yield "", ""
    yield from ((line, "") for line in coverage(audit))
    yield outcome(audit, failing), "pass" if audit.passes(failing) else "error"


def contents(audit: Audit) -> str:
    report = audit.report
    uncited = sum(not source.cited for source in report.sources)
    listed = f" ({uncited:,} listed but not cited)" if uncited else ""
    return f"{count(len(report.citations), 'citation')}, {count(len(report.sources), 'source')}{listed}"


def coverage(audit: Audit) -> list[str]:
    total = count(len(audit.citations), "citation")
    verdicts = ", ".join(f"{number:,} {verdict}" for verdict, number in audit.verdicts.items())
    lines = [
        f"Checked {audit.checked:,} of {total} against their sources" + (f": {verdicts}." if audit.checked else ".")
    ]
    if quotes := audit.quotes.total:
        found = f": {audit.quotes.found:,} found." if audit.quotes.checked else "."
        lines.append(f"Checked {audit.quotes.checked:,} of {count(quotes, 'quotation')} in the source list{found}")
    if audit.offline and audit.report.urls:
        paired = sum(bool(item.pages) for item in audit.citations)
        lines.append(f"Offline: no page was opened. Paired {paired:,} of {total} with a source.")
    if reviewed := sum(bool(item.review) for item in audit.citations):
        lines.append(
            f"{'Blind proofreaders' if audit.is_blind else 'The lead agent, not blind,'} read {reviewed:,} of {total}."
        )
    elif any(item.was_read for item in audit.citations):
        lines.append("Code looked for quotations and figures only. To have each sentence read, use /audit or --worker.")
    return lines


def outcome(audit: Audit, failing: frozenset[str]) -> str:
    severities = [problem.severity for problem in audit.problems]
    counts = f"{count(severities.count('error'), 'error')}, {count(severities.count('warning'), 'warning')}"
    return f"{'Passed' if audit.passes(failing) else 'Failed'}: {counts}."


def _lines(problem: Problem, unit: str) -> Iterator[tuple[str, str]]:
    place = f"{unit} {problem.line}: " if problem.line else ""
    yield f"  {place}{one_line(redact_shown(problem.message))}", ""
    for label, words in (("report", problem.text), ("source", problem.source), ("nearest", _deciding(problem))):
        if (text := redact_shown(words)) and (problem.severity == "error" or label != "nearest"):
            yield f"    {label + ':':9}{one_line(text) if label == 'source' else shorten(text, EXCERPT_CHARS)}", "aside"


def _deciding(problem: Problem) -> str:
    """The passage, from shortly before its deciding words if they would be cut off."""
    at = max(0, problem.passage.find(problem.words))
    if at + len(problem.words) <= EXCERPT_CHARS or at <= LEAD_IN_CHARS:
        return problem.passage
    return "…" + problem.passage[at - LEAD_IN_CHARS : at].split(" ", 1)[-1] + problem.passage[at:]
