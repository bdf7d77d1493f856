"""What the audit's page shows where: each part of the report with its note, and the place of each problem."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

from surefoot.audit.citations import Checked
from surefoot.audit.problems import Problem
from surefoot.audit.result import Audit
from surefoot.documents.reports.report import Citation, Paragraph, Piece, Source, Uncited
from surefoot.prose.urls import canonical

TONES = {"doubtful": "warning", "unchecked": "none", "opens": "plain", "found": "good", "affirmed": "good"}


@dataclass(frozen=True)
class Part:
    id: str
    pieces: tuple[Piece, ...]
    checked: Checked | None  # None for words that cite nothing
    problems: tuple[Problem, ...]

    @property
    def tone(self) -> str:
        severities = {problem.severity for problem in self.problems}
        own = tone_of(self.checked.verdict) if self.checked else ""
        return next((tone for tone in ("error", "warning") if tone == own or tone in severities), own)

    @property
    def markers(self) -> str:
        return " ".join(dict.fromkeys(piece.text for piece in self.pieces if piece.kind == "marker"))


@dataclass(frozen=True)
class Shown:
    paragraph: Paragraph
    parts: tuple[Part, ...]

    @property
    def noted(self) -> list[Part]:
        return [part for part in self.parts if part.checked or part.problems]

    @property
    def has_problem(self) -> bool:
        return any(part.problems for part in self.parts)

    def cell(self, column: int) -> list[tuple[Part, list[Piece]]]:
        found = ((part, [piece for piece in part.pieces if piece.cell == column]) for part in self.parts)
        return [(part, pieces) for part, pieces in found if pieces]


@dataclass(frozen=True)
class Listed:
    id: str
    source: Source
    keys: str
    problems: tuple[Problem, ...]  # of the quotations that the list gives for it


class Layout:
    def __init__(self, audit: Audit, prefix: str) -> None:
        self._audit, self._prefix = audit, prefix
        self._checked, self._numbers = iter(audit.citations), count(1)
        # A problem that belongs to no one citation is still about a source, a sentence or a line.
        self._by_source: dict[str, list[Problem]] = defaultdict(list)
        self._by_line: dict[int, list[Problem]] = defaultdict(list)
        of_quotes = set(audit.quotes.problems)
        for problem in audit.general:
            if problem not in of_quotes:
                (self._by_source[problem.source] if problem.source else self._by_line[problem.line]).append(problem)
        shown = [Shown(each, tuple(map(self._part, each.parts))) for each in audit.report.paragraphs]
        self.groups = _groups(shown)
        self.sources = list(self._sources())
        holders: list[Part | Listed] = [*(part for each in shown for part in each.parts), *self.sources]
        self.places = {problem: holder.id for holder in reversed(holders) for problem in holder.problems}

    def _part(self, part: Citation | Uncited) -> Part:
        checked = next(self._checked) if isinstance(part, Citation) else None
        problems = [*checked.problems] if checked else []
        problems += [problem for page in (checked.pages if checked else ()) for problem in self._by_source[page.name]]
        problems += [problem for problem in self._by_line[part.line] if _is_about(problem, part)]
        return Part(f"{self._prefix}-n{next(self._numbers)}", part.pieces, checked, tuple(problems))

    def _sources(self) -> Iterator[Listed]:
        keys: dict[str, list[str]] = defaultdict(list)
        for entry in self._audit.report.entries:
            for target in entry.targets or [entry.title]:
                keys[canonical(target) if "://" in target else target] += entry.keys
        for number, source in enumerate(self._audit.report.sources, 1):
            name = source.url or source.title
            own = [problem for problem in self._audit.quotes.problems if problem.source == name]
            own += [] if source.cited else self._by_source[name]
            yield Listed(f"{self._prefix}-s{number}", source, ", ".join(dict.fromkeys(keys[name])), tuple(own))


def tone_of(verdict: str) -> str:
    return TONES.get(verdict, "error")


def _is_about(problem: Problem, part: Citation | Uncited) -> bool:
    """In a PDF a line is a page, so the line alone does not tell."""
    if problem.kind == "unresolvable-marker":
        return isinstance(part, Citation) and any(each.kind in ("opaque", "unlinked") for each in part.references)
    if problem.kind == "doubtful-marker":
        return problem.message.split()[0] in part.text or any(word in part.text for word in problem.text.split()[1:-1])
    return bool(problem.text) and problem.text.strip(" |") in part.text


def _groups(shown: list[Shown]) -> list[list[Shown]]:
    """The rows of a table together, and each other paragraph alone."""
    groups: list[list[Shown]] = []
    for each in shown:
        if each.paragraph.kind != "row" or each.paragraph.is_header:
            groups.append([])
        groups[-1].append(each)
    return groups


def columns(rows: list[Shown]) -> int:
    return 1 + max((piece.cell for row in rows for part in row.parts for piece in part.pieces), default=0)
