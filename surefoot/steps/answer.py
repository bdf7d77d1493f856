"""The report of a run that drafts and proves."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from surefoot.evidence.states import Ledger
from surefoot.model import Json
from surefoot.prose.drafts import inline
from surefoot.report.answer import answer_text
from surefoot.report.outline import Point, Report, Section, points_in
from surefoot.state import State
from surefoot.steps import inventory
from surefoot.steps.draft import Draft
from surefoot.steps.published import MarksOf, proof_line, published, stale_marks
from surefoot.steps.reporting import Writeup
from surefoot.text import shorten

TITLE_CHARS = 90
NOT_BORNE_OUT = "No answer passed the proof. What did pass is below."


@dataclass(frozen=True)
class Answer(Writeup):
    more_marks: MarksOf = lambda findings: ()

    @cached_property
    def written(self) -> Draft:
        return Draft(self.state, self.ledger)

    @cached_property
    def _published(self) -> tuple[str, list[Section]]:
        stale = stale_marks(self.written)
        return published(self.written, lambda findings: (*self.more_marks(findings), *stale(findings)))

    def body(self) -> list[Section]:
        """The draft; or with none, the claims that the run holds."""
        if not self.written.units:
            return super().body()
        return self._published[1] or [Section("Answer", (Point(NOT_BORNE_OUT),), prose=True)]

    def report(self, *sections: Section, lists_quotes: bool = False) -> Report:
        title = self._published[0] or shorten(self.state.frame.question, TITLE_CHARS)
        # Where no reviewer read a statement, its reader needs the passage.
        lists_quotes = lists_quotes or not (self.written.readings or self.state.frame.worker == "extractive")
        return Report(title, self.banners(), sections, proof=proof_line(self.written), lists_quotes=lists_quotes)

    def closing(self) -> Iterator[Section]:
        """What the engine adds under the author's text."""
        cited = [
            item
            for unit in self.written.units
            if not self.written.objection(unit)
            for item in self.written.evidence(unit)
        ]
        yield inventory.section(self.state, cited)
        yield Section("Retracted", tuple(self._retractions()))
        if not self.written.units or self.state.failed:
            yield self.open_questions()

    def _retractions(self) -> Iterator[Point]:
        for name, said in self.state.retractions.items():
            if finding := self.ledger.find(name):
                instead = (Point(f"Right, by the user's word: {said['instead']}"),) if said.get("instead") else ()
                why = Point(f"Retracted on {said['at'][:10]}: {said['why']}")
                yield Point(finding.claim.statement, children=(why, *instead))

    def method(self, *more: str) -> Section:
        asked = f"Asked: {self.state.frame.question}"
        section = super().method(*more)
        return (
            section
            if not self._published[0] and len(asked) < TITLE_CHARS
            else replace(section, points=(Point(asked), *section.points))
        )

    def handoff(self, folder: Path) -> str:
        return answer_text(self.body()[0], self.banners(), self.state, folder, proof_line(self.written))

    def conclusion(self) -> Json:
        state, counts = self.state, self.written.counts()
        found = super().conclusion()
        if self.written.units:
            left = [p.text for p in points_in(self.body()) if p.unit and p.unit.mark == inline.OPEN and p.text]
            found["open_questions"] = [*left, *(found["open_questions"] if state.failed else ())]
        is_unread = counts["unread"] and not (state.frame.inline and state.frame.options.get("fact"))
        is_blind = state.unsearched and not any(finding.answers for finding in self.ledger.values())
        return found | {"proof": counts} | ({"status": "partial"} if is_unread or is_blind else {})


def answer_of(state: State, ledger: Ledger, more_marks: MarksOf = lambda findings: ()) -> Answer:
    said = [row for progress in state.tasks.values() for row in progress.data.get("differences", ())]
    cited = {item.id: finding.id for finding in ledger.values() for item in finding.support}
    differences = [row | {"claim": cited.get(row["claim"], row["claim"])} for row in said]
    return Answer(state, ledger, {"differences": differences} if said else {}, more_marks=more_marks)
