"""Where each claim's window of freshness lies on the briefing's time axis. Positions are percentages."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from surefoot.model import Json
from surefoot.prose.dates import first_day
from surefoot.text import count

YEAR = timedelta(days=365)
REACH = 5 * YEAR  # from today: one very old source would otherwise squeeze the rest into a line
MOST_TICKS = 5


@dataclass(frozen=True)
class Bar:
    start: float | None  # the source's date
    end: float | None  # the re-check day
    overdue: bool
    caption: str


@dataclass(frozen=True)
class Timeline:
    today: float
    ticks: dict[int, float]  # by year
    bars: tuple[Bar, ...]


def timeline(entries: Sequence[Json], today: date) -> Timeline:
    """Each entry has `published`, a date as sources give it, and `recheck`, a day. Either may be None."""
    spans = [(first_day(entry["published"]) if entry["published"] else None, entry["recheck"]) for entry in entries]
    days = [today - YEAR, today + YEAR / 4, *(day for span in spans for day in span if day)]
    first, last = max(min(days), today - REACH), min(max(days), today + REACH)

    def place(day: date) -> float:
        return round(2 + 96 * ((min(max(day, first), last) - first) / (last - first)), 1)

    def bar(published: date | None, recheck: date | None) -> Bar:
        start, end = (place(day) if day else None for day in (published, recheck))
        return Bar(start, end, bool(recheck and recheck <= today), _caption(published, recheck, today))

    years = range(first.year + 1, last.year + 1)
    ticks = {year: place(date(year, 1, 1)) for year in years[:: len(years) // MOST_TICKS + 1]}
    return Timeline(place(today), ticks, tuple(bar(*span) for span in spans))


def _caption(published: date | None, recheck: date | None, today: date) -> str:
    if recheck is None:
        return "no re-check date" if published else "age unknown"
    days = abs((recheck - today).days)
    span = count(days, "day") if days < 60 else count(round(days / 30.44), "month")
    return "due now" if not days else f"overdue by {span}" if recheck < today else f"due in {span}"
