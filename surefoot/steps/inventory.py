"""Inventories: the engine holds every match, and each is reported, excluded with a reason, or shown as not examined."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from surefoot.model import Evidence, Json, Task
from surefoot.report.outline import Point, Section
from surefoot.state import State
from surefoot.text import count

MOST_NAMED = 40


@dataclass(frozen=True)
class Tally:
    reported: list[str]
    excluded: dict[str, list[str]]  # by reason
    unexamined: list[str]


def tally(matches: Iterable[str], cited: Sequence[Evidence], excluded: Sequence[Json]) -> Tally:
    found = Tally([], {}, [])
    for match in matches:
        path, _, line = match.rpartition(":")
        if any(item.source == path and item.lines and item.lines[0] <= int(line) <= item.lines[-1] for item in cited):
            found.reported.append(match)
        elif why := next((row["why"] for row in excluded if _covers(row["where"], match, path)), ""):
            found.excluded.setdefault(why, []).append(match)
        else:
            found.unexamined.append(match)
    return found


def _covers(where: str, match: str, path: str) -> bool:
    return where in (match, path) or path.startswith(where.rstrip("/") + "/")


def faults(state: State, cited: Sequence[Evidence], data: Json, task: Task) -> list[str]:
    """For an author whose draft is the whole answer."""
    if task.settings.get("part") or task.access != "local":
        return []
    matches = dict.fromkeys(match for found in state.inventories.values() for match in found)
    left = tally(matches, cited, [*_excluded(state), *data["excluded"]]).unexamined
    fix = "Cite each, or name it under `excluded` with the reason."
    return [f"inventory: {count(len(left), 'match', 'matches')} left out: {_named(left)}. {fix}"] if left else []


def _excluded(state: State) -> list[Json]:
    return [row for progress in state.tasks.values() for row in progress.data.get("excluded", ())]


def _named(matches: Sequence[str]) -> str:
    more = f" and {len(matches) - MOST_NAMED:,} more" if len(matches) > MOST_NAMED else ""
    return ", ".join(f"`{match}`" for match in matches[:MOST_NAMED]) + more


def section(state: State, cited: Sequence[Evidence]) -> Section:
    points = []
    for pattern, matches in state.inventories.items():
        found = tally(matches, cited, _excluded(state))
        notes = [Point(f"Excluded: {_named(places)}. {why}") for why, places in found.excluded.items()]
        notes += [Point(f"Not examined: {_named(found.unexamined)}")] if found.unexamined else []
        counts = f"{len(found.reported)} reported, {sum(map(len, found.excluded.values()))} excluded"
        total = f"`{pattern}` matches {count(len(matches), 'line')}: {counts}, {len(found.unexamined)} not examined."
        points.append(Point(total, children=tuple(notes)))
    return Section("Inventory", tuple(points))
