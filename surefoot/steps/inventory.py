"""Inventories: the engine holds every match, and each is reported, excluded with a reason, or shown as not examined."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from surefoot.engine.schemas import many, record, text
from surefoot.model import Evidence, Json, Task
from surefoot.report.outline import Point, Section
from surefoot.state import State
from surefoot.text import count

MOST_FILES_IN_A_FAULT = 100
LINES = re.compile(r"(\d{1,9})(?:-(\d{1,9}))?")


@dataclass(frozen=True)
class Tally:
    pattern: str
    reported: list[str]
    excluded: dict[str, list[str]]  # by reason
    unexamined: list[str]

    @property
    def counts(self) -> str:
        reported, excluded, left = len(self.reported), sum(map(len, self.excluded.values())), len(self.unexamined)
        lines = count(reported + excluded + left, "line")
        return f"`{self.pattern}` matches {lines}: {reported} reported, {excluded} excluded, {left} not examined."

    @property
    def exclusions(self) -> list[str]:
        return [f"Excluded: {named(places)}. {why}" for why, places in self.excluded.items()]


def fields(task: Task) -> Json:
    if task.access != "local":
        return {}
    excluded = record(where=text("PATH:LINES, or a file or folder"), why=text())
    return {"excluded": many(excluded, "matches of an inventory that do not belong in it")}


def exclusions(earlier: Json, data: Json) -> Json:
    """A repair names only the matches that were left, so it adds to those of the result before it."""
    return {"excluded": [*earlier.get("excluded", ()), *data["excluded"]]} if "excluded" in data else {}


def tallies(state: State, cited: Sequence[Evidence], more: Sequence[Json] = ()) -> Iterator[Tally]:
    """For each pattern. `more` are exclusions that are not on file yet."""
    rows = [*(row for progress in state.tasks.values() for row in progress.data.get("excluded", ())), *more]
    excluded = [(*_place(row["where"]), row["why"]) for row in rows]
    for pattern, matches in state.inventories.items():
        found = Tally(pattern, [], {}, [])
        for match in matches:
            path, _, number = match.rpartition(":")
            line = int(number)
            reasons = (why for place, spans, why in excluded if _covers(place, spans, path, line))
            if any(item.source == path and item.lines and item.lines[0] <= line <= item.lines[-1] for item in cited):
                found.reported.append(match)
            elif why := next(reasons, ""):
                found.excluded.setdefault(why, []).append(match)
            else:
                found.unexamined.append(match)
        yield found


def _place(where: str) -> tuple[str, list[range]]:
    """A file or folder, with the lines of `PATH:3,8-12`."""
    path, _, lines = where.strip("` ").rpartition(":")
    spans = [span for part in lines.split(",") if (span := LINES.fullmatch(part.strip()))]
    if not (path and spans):
        return posixpath.normpath(where.strip("` ")), []
    return posixpath.normpath(path), [range(int(span[1]), int(span[2] or span[1]) + 1) for span in spans]


def _covers(place: str, spans: list[range], path: str, line: int) -> bool:
    if spans:
        return place == path and any(line in span for span in spans)
    return place in (path, ".") or path.startswith(f"{place}/")


def _left(found: Iterable[Tally]) -> list[str]:
    left = {match for each in found for match in each.unexamined}
    return sorted(left, key=lambda match: (match.rpartition(":")[0], int(match.rpartition(":")[2])))


def faults(state: State, cited: Sequence[Evidence], data: Json, task: Task) -> list[str]:
    """For an author whose draft is the whole answer."""
    if task.settings.part or task.access != "local":
        return []
    if not (left := _left(tallies(state, cited, data["excluded"]))):
        return []
    places, fix = named(left, MOST_FILES_IN_A_FAULT), "Cite each, or name it under `excluded` with the reason."
    return [f"inventory: {count(len(left), 'match', 'matches')} left out: {places}. {fix}"]


def named(matches: Iterable[str], most_files: int | None = None) -> str:
    """Each file once, with its lines."""
    by_file = groupby((match.rpartition(":") for match in matches), key=lambda parts: parts[0])
    files = [f"`{path}:{','.join(line for *_, line in rows)}`" for path, rows in by_file]
    more = len(files) - len(files[:most_files])
    return ", ".join(files[:most_files]) + (f" and {count(more, 'more file')}" if more else "")


def banners(state: State, cited: Sequence[Evidence]) -> Iterator[str]:
    """Whoever reads only the answer must not take it for the whole list."""
    if left := _left(tallies(state, cited)):
        yield f"The list may be incomplete. Not examined: {count(len(left), 'matching line')}, named under Inventory."


def section(state: State, cited: Sequence[Evidence]) -> Section:
    points = []
    for found in tallies(state, cited):
        notes = [*found.exclusions, *([f"Not examined: {named(found.unexamined)}"] if found.unexamined else [])]
        points.append(Point(found.counts, children=tuple(map(Point, notes))))
    return Section("Inventory", tuple(points))
