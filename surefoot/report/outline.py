"""A report in no format yet, so that Markdown and HTML show the same claims, numbers and citations.

Every string here is plain text, which each format escapes. Only a draft's units hold markup, which `written` reads.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from surefoot.evidence.states import LINKS_STEP, Finding, links
from surefoot.model import Evidence, Json, Source
from surefoot.prose import urls
from surefoot.prose.drafts.units import Unit
from surefoot.state import State


class Mark(NamedTuple):
    """What sets a sentence apart from one that is simply proved."""

    tone: str  # how loudly the briefing shows it
    text: str


@dataclass(frozen=True)
class Point:
    """A sentence, with the findings and evidence that it rests on. The engine's own remarks have neither."""

    text: str
    findings: tuple[Finding, ...] = ()
    evidence: tuple[Evidence, ...] = ()
    children: tuple["Point", ...] = ()
    unit: Unit | None = None  # of a draft, which is shown as its author set it out
    # The evidence behind each id in the unit's citations; under "", what the proof found besides.
    cites: Mapping[str, tuple[Evidence, ...]] = field(default_factory=dict, compare=False)
    marks: tuple[Mark, ...] = ()


@dataclass(frozen=True)
class Table:
    header: tuple[str, ...]
    rows: tuple[tuple[str | Point, ...], ...]


@dataclass(frozen=True)
class Section:
    title: str
    points: tuple[Point, ...] = ()
    prose: bool = False  # the points run on as a paragraph, instead of a list
    intro: str = ""
    table: Table | None = None
    yaml: str = ""
    sections: tuple["Section", ...] = ()
    data: Json = field(default_factory=dict)  # for what only HTML can show, such as a matrix with sliders
    written: bool = False  # its points are the units of a draft

    def __bool__(self) -> bool:
        return bool(self.points or self.intro or self.table or self.yaml or any(self.sections))


@dataclass(frozen=True)
class Report:
    title: str
    banners: tuple[str, ...]  # what a reader must know before anything else
    sections: tuple[Section, ...]
    source_notes: Json = field(default_factory=dict)  # ref -> {column: text}, which turns the sources into a table
    first_number: int = 1  # of its sources, where it continues a report that has its own
    proof: str = ""  # the line of counts
    lists_quotes: bool = True  # under each source


@dataclass(frozen=True)
class Cited:
    """A source as the report cites it, once the liveness gate has spoken."""

    number: int
    source: Source
    url: str  # empty for anything but a web page
    warning: str  # why the link cannot be relied on
    archived: bool
    evidence: tuple[Evidence, ...]

    def link(self, item: Evidence) -> str:
        """The address that opens at a quote."""
        if item.page:
            return f"{self.url}#page={item.page}"
        return urls.quote_link(self.url, item.quote) if item.grade == "matched" and not item.redactions else self.url


def points_in(sections: Iterable[Section]) -> Iterator[Point]:
    """Every point, in reading order."""
    for section in sections:
        cells = [cell for row in section.table.rows for cell in row if isinstance(cell, Point)] if section.table else []
        yield from _with_children((*section.points, *cells))
        yield from points_in(section.sections)


def _with_children(points: Iterable[Point]) -> Iterator[Point]:
    for point in points:
        yield point
        yield from _with_children(point.children)


def citations(report: Report, state: State) -> dict[str, Cited]:
    """The sources that the report cites and no others, numbered in order of first use."""
    quotes: dict[str, dict[str, Evidence]] = {}
    for point in points_in(report.sections):
        for item in point.evidence:
            quotes.setdefault(item.source, {}).setdefault(item.quote, item)
    checked, failed = links(state), gate_failure(state)
    return {
        ref: _cited(number, state.sources[ref], None if failed else checked.get(ref), tuple(items.values()))
        for number, (ref, items) in enumerate(quotes.items(), report.first_number)
    }


def _cited(number: int, source: Source, link: Json | None, evidence: tuple[Evidence, ...]) -> Cited:
    if source.kind != "url":
        return Cited(number, source, "", "", False, evidence)
    archived = source.snapshot or (link or {}).get("wayback_url")
    warning = "UNVERIFIED" if not link else "link not confirmed" if link["status"] == "unknown" else ""
    return Cited(number, source, archived or source.final_url or source.ref, warning, bool(archived), evidence)


def gate_failure(state: State) -> str:
    """Why the last liveness check told nothing; empty if it worked or had nothing to check."""
    outcomes = [outcome for step, outcome in state.checks.items() if step.endswith(LINKS_STEP) and outcome]
    return str(outcomes[-1]["failed"]) if outcomes else ""


def liveness_line(state: State) -> str:
    statuses = [link["status"] for link in links(state).values()]
    if gate_failure(state):
        return "citation-liveness: check failed, 0 checked; every citation is UNVERIFIED"
    names = {"live": "live", "wayback": "wayback-substituted", "dead": "dropped", "unknown": "unknown"}
    counts = ", ".join(f"{statuses.count(status)} {name}" for status, name in names.items())
    return f"citation-liveness: {len(statuses)} checked, {counts}"


def location(item: Evidence) -> str:
    """`path:line` for a quote in a file or a command's output."""
    if item.page:
        return f"{item.source}, page {item.page}"
    return f"{item.source}:{'-'.join(map(str, dict.fromkeys(item.lines)))}" if item.lines else item.source
