"""The report of a run that drafts and proves."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from surefoot.evidence.differences import Diff, compare
from surefoot.evidence.states import Finding
from surefoot.model import Evidence, Json, Question
from surefoot.prose.drafts import inline
from surefoot.report import badges
from surefoot.report.answer import answer_text
from surefoot.report.outline import Point, Report, Section, points_in
from surefoot.report.progress import usage_text
from surefoot.steps import inventory, method
from surefoot.steps.draft import Draft
from surefoot.steps.published import ANSWER, MarksOf, proof_line, published
from surefoot.steps.reporting import NOTHING, OUTAGE, Writeup
from surefoot.steps.tasks import fair_share
from surefoot.text import shorten

TITLE_CHARS = 90
MOST_LISTED = 25
NOT_BORNE_OUT = "No answer: nothing that the author wrote passed the proof."


@dataclass(frozen=True)
class Answer(Writeup):
    more_marks: MarksOf = lambda findings: ()
    legend: str = ""  # of those marks

    @cached_property
    def draft(self) -> Draft:
        return Draft(self.state, self.ledger)

    @cached_property
    def _published(self) -> tuple[str, list[Section]]:
        return published(self.draft, lambda findings: (*self.more_marks(findings), *badges.ages(self.state, findings)))

    def body(self) -> list[Section]:
        """The draft; or with none, the claims that the run holds."""
        if self.draft.units:
            return self._published[1] or [Section(ANSWER, intro=NOT_BORNE_OUT)]
        if found := fair_share((finding for finding in self.ledger.values() if finding.answers), len(self.ledger)):
            return [Section(ANSWER, tuple(map(self.claim, found)), intro="No author summed up. The claims:")]
        is_outage = self.state.unsearched or any(progress.task.access != "none" for progress in self.state.failed)
        return [Section(ANSWER, intro=OUTAGE if is_outage else NOTHING)]

    def report(self, *sections: Section) -> Report:
        title = self._published[0] or shorten(self.state.frame.question, TITLE_CHARS)
        # Where no reviewer read a statement, its reader needs the passage.
        lists_quotes = not (self.draft.readings or self.state.frame.worker == "extractive")
        return Report(title, self._banners(), sections, proof=self._proof(), lists_quotes=lists_quotes)

    def _proof(self) -> str:
        return f"{proof_line(self.draft)} {self.legend}".strip()

    def _banners(self) -> tuple[str, ...]:
        return (*method.banners(self.state, self._diff), *inventory.banners(self.state, self._cited))

    @cached_property
    def _cited(self) -> list[Evidence]:
        draft = self.draft
        return [item for unit in draft.units if not draft.objection(unit) for item in draft.evidence(unit)]

    def closing(self) -> Iterator[Section]:
        """What the engine adds under the author's text."""
        yield inventory.section(self.state, self._cited)
        yield Section("Retracted", tuple(self._retractions()))
        left = (Point(question.text, children=tuple(map(Point, whys))) for question, whys in self._unanswered().items())
        yield Section("Not answered", (*left, *self._missed_without_a_model()))

    def _missed_without_a_model(self) -> Iterator[Point]:
        """The extractive worker's draft holds only passages, so it cannot say itself what it did not find."""
        if self.state.frame.worker == "extractive":
            drafts = (progress.data for progress in self.state.tasks.values() if "units" in progress.data)
            yield from (Point(f"Not found: {gap['text']}") for data in drafts for gap in data.get("gaps", ()))

    def _unanswered(self) -> dict[Question, tuple[str, ...]]:
        """A draft answers all of its author's questions, or says itself what is open."""
        tasks = self.state.tasks.values()
        drafted = {q.id for p in tasks if "units" in p.data and not p.task.revises for q in p.task.questions}
        drafted |= {q.id for p in self.state.in_step("survey") for q in p.task.questions if self.draft.units}
        return self.unanswered(drafted.union(*(f.questions for f in self._own_facts() if not self.draft.units)))

    def _own_facts(self) -> list[Finding]:
        return [
            finding for finding in self.ledger.values() if finding.answers and finding.claim.task in self.state.tasks
        ]

    def _retractions(self) -> Iterator[Point]:
        for name, said in self.state.retractions.items():
            if finding := self.ledger.find(name):
                instead = (Point(f"Right, by the user's word: {said['instead']}"),) if said.get("instead") else ()
                why = Point(f"Retracted on {said['at'][:10]}: {said['why']}")
                yield Point(finding.claim.statement, children=(why, *instead))

    @cached_property
    def _diff(self) -> Diff | None:
        state = self.state
        cited = {item.id: finding.id for finding in self.ledger.values() for item in finding.support}
        rows = (row for progress in state.tasks.values() for row in progress.data.get("differences", ()))
        said = [row | {"claim": cited.get(row["claim"], row["claim"])} for row in rows]
        if "prior" not in state.frame.facts and not said:
            return None
        earlier = [claim for prior in state.frame.facts.get("prior", ()) for claim in prior["claims"]]
        present = {(row["source"], row["quote"]): row["found"] for row in state.checks.get("prior") or ()}
        return compare(self.ledger.usable(), earlier, present, said)

    def differences(self) -> Section:
        """What is simply new stands in the text already, and is only counted."""
        if not (diff := self._diff):
            return Section("")
        points = []
        for moved in diff.of("contrary", "changed")[:MOST_LISTED]:
            lead = "Changed" if moved.kind == "changed" else "Contrary to what was believed"
            before = (Point(f"Before: {moved.was}"),) if moved.was else ()
            point = self.point(f"{lead}: {moved.finding.claim.statement}", [moved.finding])
            points.append(replace(point, children=before, marks=()))
        points += [Point(f"No longer in its source: {claim['statement']}") for claim in diff.gone[:MOST_LISTED]]
        return Section("What is new", tuple(points))

    def method(self, *more: str) -> Section:
        """One paragraph. `status --json` and claims.json have the rest."""
        state = self.state
        spent = f"Workers used {usage_text(state)}." if state.usage and state.frame.worker != "extractive" else ""
        unapproved = "" if state.approved else "The run was never approved."
        said = " ".join(filter(None, [*method.reading(state), *more, spent, unapproved]))
        return Section(
            "Method", tuple(map(Point, method.remarks(state, None if self.draft.units else self.ledger))), intro=said
        )

    def handoff(self, folder: Path) -> str:
        return answer_text(self.body()[0], self._banners(), self.state, folder, self._proof())

    def conclusion(self) -> Json:
        """For `run --json`."""
        state, counts = self.state, self.draft.counts()
        left = [p.text for p in points_in(self.body()) if p.unit and p.unit.mark == inline.OPEN and p.text]
        found = {
            "open_questions": [*left, *(q.text for q in self._unanswered())],
            "memory": self._memory(),
            "proof": counts,
        }
        is_unread = counts["unread"] and not (state.frame.inline and state.frame.options.get("fact"))
        is_blind = state.unsearched and not self._own_facts()
        return (
            found
            | ({"diff": self._diff.counts} if self._diff else {})
            | ({"status": "partial"} if is_unread or is_blind else {})
        )

    def _memory(self) -> list[Json]:
        """Findings to propose for the user's notes: proved and new, and a reviewer's choice if one chose."""
        known = {moved.finding.id for moved in self._diff.of("known")} if self._diff else set()
        known |= {unit.id for unit in self.draft.unread()}
        facts = [f for f in self._own_facts() if f.claim.kind == "quoted" and f.status in ("supported", "verified")]
        named = {name for progress in self.state.tasks.values() for name in progress.data.get("worth_keeping", ())}
        facts = [f for f in facts if f.support and f.id not in known and (f.id in named or not named)]
        chosen = fair_share(facts, 3)
        return [{"text": finding.claim.statement, "source": finding.support[0].source} for finding in chosen]
