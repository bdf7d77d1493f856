"""When a claim is due for a re-check, from its source's date and its class's window."""

from calendar import monthrange
from datetime import MAXYEAR, date
from typing import Literal

from surefoot.prose.dates import first_day, parse_date

Freshness = Literal["fresh", "stale", "undated", "no-window"]


def recheck(published: str | None, months: int | None) -> date | None:
    """The first day on which the claim is stale. None without a date or a window, which does not mean fresh."""
    known = parse_date(published)
    return None if known is None or months is None else add_months(first_day(known), months)


def freshness(published: str | None, months: int | None, today: date) -> Freshness:
    if parse_date(published) is None:
        return "undated"
    due = recheck(published, months)
    if due is None:
        return "no-window"
    return "stale" if due <= today else "fresh"


def add_months(day: date, months: int) -> date:
    """The same day of a later month, or that month's last."""
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    if year > MAXYEAR:
        return date.max
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))
