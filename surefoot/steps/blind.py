"""Blind review: every unit is owed one verdict, and to affirm a unit is to quote words that code finds."""

import re
from collections.abc import Collection, Sequence
from typing import Protocol, TypeVar

from surefoot.model import Json
from surefoot.text import shorten

Found = TypeVar("Found")

OMISSION = re.compile(r"\s*(?:\[?…\]?|\[\.\.\.\]|\s\.\.\.\s|\n)\s*")
UNKNOWN = "your brief lists no such unit. Use the ids as given."
UNQUOTED = "to affirm it, quote the deciding words of a passage. If none has them, it is not-shown or no-fact."


class Finder(Protocol[Found]):
    """What differs from one review to another: where a reviewer's words may stand, and what is kept of a verdict."""

    @property
    def units(self) -> Collection[str]: ...

    def find(self, unit: str, words: str) -> Found | None: ...

    def has_passages(self, unit: str) -> bool:
        """If not, words that are nowhere to be found are dropped, and are no fault."""

    def reading(self, unit: str, row: Json, found: Sequence[Found], /) -> Json | str:
        """What is kept of a verdict, or why it does not count."""


def readings(rows: Sequence[Json], finder: Finder[Found], earlier: Json) -> tuple[Json, list[str]]:
    """The verdicts that count, by unit, over those of an `earlier` result; and why the others do not."""
    kept, faults = dict(earlier.get("readings", {})), []
    for row in rows:
        reading = _reading(finder, row) if row["unit"] in finder.units else UNKNOWN
        if isinstance(reading, str):
            faults.append(f"{shorten(row['unit'], 40)}: {reading}")
        else:
            kept[row["unit"]] = reading
    judged = {*kept, *(row["unit"] for row in rows)}
    if missing := [unit for unit in finder.units if unit not in judged]:
        faults.append(f"reviews: no verdict on {', '.join(missing)}. Say 'not-shown' if you cannot tell.")
    return kept, faults


def _reading(finder: Finder[Found], row: Json) -> Json | str:
    unit, is_affirmed = row["unit"], row["verdict"] == "affirmed"
    pieces = {piece: finder.find(unit, piece) for piece in OMISSION.split(row["quote"]) if piece.strip()}
    stray = [piece for piece, found in pieces.items() if found is None]
    if stray and finder.has_passages(unit):
        if is_affirmed:
            return f"“{shorten(stray[0], 80)}” is in none of its passages. Copy the deciding words exactly."
        return finder.reading(unit, row, [])
    return finder.reading(unit, row, [found for found in pieces.values() if found is not None])
