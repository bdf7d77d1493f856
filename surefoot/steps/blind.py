"""Blind review, of a draft, a report or gathered claims: every unit is owed one verdict, from one short list.

Where a reviewer is shown passages, to affirm a unit is to quote words that code then finds in them.
"""

import re
from collections.abc import Callable, Collection, Sequence
from typing import Protocol, TypeVar

from surefoot import limits
from surefoot.engine.schemas import choice, many, record, text
from surefoot.engine.workflow import Checked
from surefoot.model import Json, Task
from surefoot.state import Progress
from surefoot.steps.draft import VERDICTS
from surefoot.text import shorten

Found = TypeVar("Found")
Judge = Callable[[Json], Json | str]  # from a reviewer's row to what is kept of it, or why it does not count

ON_CLAIMS = tuple(verdict for verdict in VERDICTS if verdict != "no-fact")
QUOTE = text("affirmed: the deciding words of its passages, exactly; … between pieces", optional=True)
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
        """As a `Judge`, given where the row's words were found."""


def reviews_field(task: Task, verdicts: Sequence[str], **own: Json) -> Json:
    row = record(unit=text("its id"), verdict=choice(verdicts), **own, note=text("unless affirmed: why", optional=True))
    return many(row, most=max(len(task.claims) * 2, limits.CLAIMS_PER_RESULT))


def readings(rows: Sequence[Json], finder: Finder[Found], earlier: Json) -> tuple[Json, list[str]]:
    """The verdicts that count, by unit, over those of an `earlier` result; and why the others do not."""
    before = earlier.get("readings", {})
    kept, faults = _judged(rows, finder.units, judge_by(finder), before)
    return before | kept, faults


def of_claims(progress: Progress, data: Json, judge: Judge) -> Checked:
    """Where the units are a task's claims. `judge` gives rows that the engine files as their reviews."""
    before = {review.claim for review in progress.result.reviews} if progress.result else set()
    kept, faults = _judged(data["reviews"], progress.task.claims, judge, before)
    return Checked(data | {"reviews": list(kept.values())}, tuple(faults), usable=bool(kept or before))


def _judged(
    rows: Sequence[Json], units: Collection[str], judge: Judge, done: Collection[str]
) -> tuple[Json, list[str]]:
    kept, faults = {}, []
    for row in rows:
        reading = judge(row) if row["unit"] in units else UNKNOWN
        if isinstance(reading, str):
            faults.append(f"{shorten(row['unit'], 40)}: {reading}")
        else:
            kept[row["unit"]] = reading
    judged = {*done, *(row["unit"] for row in rows)}
    if missing := [unit for unit in units if unit not in judged]:
        faults.append(f"reviews: no verdict on {', '.join(missing)}. Say 'not-shown' if you cannot tell.")
    return kept, faults


def judge_by(finder: Finder[Found]) -> Judge:
    def judge(row: Json) -> Json | str:
        unit = row["unit"]
        pieces = {piece: finder.find(unit, piece) for piece in OMISSION.split(row["quote"]) if piece.strip()}
        stray = [piece for piece, found in pieces.items() if found is None]
        if not (stray and finder.has_passages(unit)):
            return finder.reading(unit, row, [found for found in pieces.values() if found is not None])
        if row["verdict"] == "affirmed":
            return f"“{shorten(stray[0], 80)}” is in none of its passages. Copy the deciding words exactly."
        return finder.reading(unit, row, [])

    return judge
