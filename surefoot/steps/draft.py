"""A run's draft as its journal has it: the units, what each cites, and what the proof made of each."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import cache, cached_property
from itertools import pairwise
from typing import Literal

from surefoot.evidence.states import Finding, Ledger, links
from surefoot.model import Evidence, Json, from_json
from surefoot.prose.drafts import inline
from surefoot.prose.drafts.units import Setting, Unit, compose, settings, statement
from surefoot.state import State

VERDICTS = ("affirmed", "overstated", "contradicted", "not-shown", "no-fact")
Outcome = Literal["affirmed", "no-fact", "unconfirmed", "open", "unread", "withheld"]


@dataclass(frozen=True)
class Reading:
    """A proofreader's verdict on one unit."""

    verdict: str
    note: str = ""
    words: tuple[str, ...] = ()  # the deciding ones, as the passages have them
    added: tuple[Evidence, ...] = ()  # passages that decided it, and that it did not cite
    blind: bool = True
    is_stated: bool = False


def fails(unit: Unit, verdict: str) -> bool:
    admits = unit.mark in (inline.UNCONFIRMED, inline.OPEN) and verdict == "not-shown"
    return verdict not in ("affirmed", "no-fact") and not admits


def added_by(reading: Json) -> tuple[Evidence, ...]:
    return tuple(from_json(Evidence, item) for item in reading.get("added", ()))


def unit_from(row: Json) -> Unit:
    return replace(Unit(**row), nest=tuple(row.get("nest", ())))


def units_of(state: State, tasks: Iterable[str]) -> list[Unit]:
    rows = (row for task in tasks for row in state.tasks[task].data.get("units", ()))
    return list(map(unit_from, rows))


def authors(state: State) -> list[str]:
    """The tasks whose drafts stand: each replaces those that it was given."""
    standing: list[str] = []
    for name, progress in state.tasks.items():
        if "units" in progress.data:
            standing = [*(each for each in standing if each not in progress.task.revises), name]
    return standing


def every_unit(state: State) -> dict[str, Json]:
    return {row["id"]: row for progress in state.tasks.values() for row in progress.data.get("units", ())}


def rewordings(state: State) -> dict[str, str]:
    """For a unit of the standing draft, the proved one that it took the place of."""
    return {new: old for name in authors(state) for new, old in state.tasks[name].data.get("rewords", {}).items()}


def current(state: State) -> list[Unit]:
    units = units_of(state, authors(state))
    restored = {name for progress in state.tasks.values() if progress.result for name in progress.result.restores}
    rows = every_unit(state) if restored else {}
    back = {new: unit_from(rows[old]) for new, old in rewordings(state).items() if old in restored}
    return [replace(back[u.id], nest=u.nest, opens=u.opens, joins=u.joins) if u.id in back else u for u in units]


def with_ids(units: Sequence[Unit]) -> str:
    """The draft for a worker that will point at its units."""

    def show(unit: Unit) -> list[str]:
        first, *rest = unit.cells
        return [f"{{{unit.id}}} {first}".rstrip(), *rest]

    return compose(units, show)


class Draft:
    """Some units with all that the run knows of them."""

    def __init__(self, state: State, ledger: Ledger, units: Sequence[Unit] | None = None) -> None:
        self.state, self.ledger = state, ledger
        self.units = current(state) if units is None else list(units)
        self.by_id = {unit.id: unit for unit in self.units}
        self.settings: dict[str, Setting] = dict(zip(self.by_id, settings(self.units), strict=True))
        # A report asks these of every unit many times over.
        self.evidence, self._fault = cache(self._evidence), cache(self._own_fault)

    @cached_property
    def readings(self) -> dict[str, Reading]:
        return {
            unit: Reading(
                row["verdict"],
                row.get("note", ""),
                tuple(row.get("words", ())),
                added_by(row),
                not progress.task.by_lead,
                row.get("stated", False),
            )
            for progress in self.state.tasks.values()
            for unit, row in progress.data.get("readings", {}).items()
        }

    @cached_property
    def _passages(self) -> dict[str, tuple[Evidence, ...]]:
        found: dict[str, tuple[Evidence, ...]] = {}
        for progress in self.state.tasks.values():
            if progress.result and "units" in progress.data:
                found |= {claim.id: claim.evidence for claim in progress.result.claims}
                rest = progress.data.get("cited", {})
                found |= {unit: tuple(from_json(Evidence, item) for item in rest[unit]) for unit in rest}
        return found

    @cached_property
    def _dead(self) -> set[str]:
        return {url for url, link in links(self.state).items() if link["status"] == "dead"}

    @cached_property
    def inserted(self) -> set[str]:
        """The units that the last revision put in no other's place. To join lanes, or to move a unit, adds none."""
        found: set[str] = set()
        for name in authors(self.state):
            given = self.state.tasks[name].task.revises
            if given and not any(self.state.tasks[each].task.settings.part for each in given):
                before, after = ([unit.id for unit in units_of(self.state, tasks)] for tasks in (given, [name]))
                changes = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
                found.update(*(after[first:last] for change, _, _, first, last in changes if change == "insert"))
                found.difference_update(before)
        return found

    @cached_property
    def _stranded(self) -> set[str]:
        """Sentences that were inserted with a failed one, and go on from it. Alone, they lack their condition."""
        found: set[str] = set()
        for before, unit in pairwise(self.units):
            follows_failure = unit.joins and unit.kind == "sentence" and (before.id in found or self._fault(before))
            if follows_failure and {before.id, unit.id} <= self.inserted:
                found.add(unit.id)
        return found

    def statement(self, unit: Unit) -> str:
        return statement(unit, self.settings[unit.id])

    def premises(self, unit: Unit) -> list[Finding]:
        """The claims that it cites."""
        return [found for found in map(self.ledger.find, unit.cites) if found]

    def findings(self, unit: Unit) -> list[Finding]:
        """Those, and the claim that it is itself if it cites a passage."""
        return [*filter(None, [self.ledger.find(unit.id)]), *self.premises(unit)]

    def cites(self, unit: Unit) -> dict[str, tuple[Evidence, ...]]:
        """The passages behind each id in its citations."""
        own = {item.id: (item,) for item in self._passages.get(unit.id, ()) if item.grade != "mismatch"}
        claims = {name: found for name in unit.cites if (found := self.ledger.find(name))}
        return own | {name: tuple(self.ledger.grounds(finding)) for name, finding in claims.items()}

    def _evidence(self, unit: Unit) -> tuple[Evidence, ...]:
        return tuple(dict.fromkeys(item for items in self.cites(unit).values() for item in items))

    def mark(self, unit: Unit) -> str:
        """Its author's, unless that is `reasoning` and its reviewer found it in a passage, or found no assertion."""
        reading = self.readings.get(unit.id)
        is_plain = reading and unit.mark == inline.REASONING and (reading.is_stated or reading.verdict == "no-fact")
        return "" if is_plain else unit.mark

    def objection(self, unit: Unit) -> str:
        """Why it cannot be published as it stands; empty if it can."""
        return self._fault(unit) or ("it goes on from a sentence that failed" if unit.id in self._stranded else "")

    def _own_fault(self, unit: Unit) -> str:
        reading, fallen = self.readings.get(unit.id), [f for f in self.findings(unit) if not (f.usable or f.retracted)]
        if unit.fault:
            return unit.fault
        if reading and fails(unit, reading.verdict):
            return f"{reading.verdict}. {reading.note}".strip()
        if fallen:
            return f"{fallen[0].id} has fallen: {fallen[0].reason}"
        return "a source that it cites is gone" if any(e.source in self._dead for e in self.evidence(unit)) else ""

    def outcome(self, unit: Unit) -> Outcome:
        reading = self.readings.get(unit.id)
        if self.objection(unit):
            return "withheld"
        if not reading:
            return "unread" if not unit.verbatim else "affirmed" if unit.cites else "no-fact"
        if unit.mark in (inline.UNCONFIRMED, inline.OPEN):
            return "open" if unit.mark == inline.OPEN else "unconfirmed"
        return "affirmed" if reading.verdict == "affirmed" else "no-fact"

    def unread(self) -> list[Unit]:
        return [unit for unit in self.units if self.outcome(unit) == "unread"]

    def counts(self) -> Json:
        """`units` is the sum of all but `repaired`, which counts those of the affirmed that a revision put right."""
        outcomes = {unit.id: self.outcome(unit) for unit in self.units}
        repairs = {name for progress in self.state.tasks.values() for name in progress.data.get("repairs", ())}
        found = Counter(outcomes.values())
        return {
            "units": len(self.units),
            "affirmed": found["affirmed"],
            "repaired": sum(outcomes.get(name) == "affirmed" for name in repairs),
            "withheld": found["withheld"],
            "unread": found["unread"],
            "unconfirmed": found["unconfirmed"],
            "no_fact": found["no-fact"] + found["open"],
        }
