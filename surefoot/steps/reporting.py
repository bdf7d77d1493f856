"""The parts that every report shares, built from the findings."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from surefoot.evidence.states import Finding, Ledger, weight
from surefoot.model import Evidence, Json, Question
from surefoot.report import badges, labels
from surefoot.report.outline import Mark, Point, Section
from surefoot.report.progress import failure_text
from surefoot.state import State
from surefoot.steps import method
from surefoot.text import shorten

NOTHING = "Nothing found: no source that this run could read answers the question."
OFFICIAL = 3  # as `weight` has it
OUTAGE = "Nothing found before the work failed or was cut short, which says nothing about what exists."


@dataclass(frozen=True)
class Writeup:
    state: State
    ledger: Ledger
    standing: Callable[[Finding], str] = labels.label

    def point(self, text: str, findings: Sequence[Finding]) -> Point:
        """Marked by the weakest of its claims, so that nothing reads as firmer than it is."""
        weakest = labels.weakest(findings)
        marks = [Mark("reasoning", "inference")] if any(f.claim.kind == "inferred" for f in findings) else []
        marks += [Mark(badges.tone(weakest), self.standing(weakest)), *badges.ages(self.state, findings)]
        evidence = tuple(dict.fromkeys(item for finding in findings for item in self.ledger.grounds(finding)))
        return Point(text, tuple(findings), evidence, marks=tuple(marks))

    def claim(self, finding: Finding) -> Point:
        return self.point(finding.claim.statement, [finding])

    def disputes(self, title: str = "Disputed") -> Section:
        """Both sides of each dispute, the weightier first. Nothing is averaged."""
        points, seen = [], set()
        for finding in self.ledger.values():
            if finding.counter and (sides := frozenset((e.source, e.quote) for e in finding.evidence)) not in seen:
                seen.add(sides)
                points.append(self._dispute(finding))
        return Section(title, tuple(points))

    def _dispute(self, finding: Finding) -> Point:
        sides = sorted([("For", finding.support), ("Against", finding.counter)], key=lambda side: -weight(side[1]))
        children = [_quoted(name, item) for name, evidence in sides for item in evidence[:3]]
        if (replacement := self.ledger.find(finding.replaced_by)) and replacement.usable:
            children.append(self.point(f"Corrected to: {replacement.claim.statement}", [replacement]))
        is_even = weight(finding.support) == weight(finding.counter) and not finding.refuted
        if not (is_even or finding.refuted):
            kind = "official text or code" if weight(sides[0][1]) == OFFICIAL else "a checked quote"
            children.append(Point(f"The evidence {sides[0][0].lower()} it weighs more: only that side has {kind}."))
        standing = self.standing(finding) + (", divergence: evidence of equal weight" if is_even else "")
        return Point(
            finding.claim.statement, (finding,), (), tuple(children), marks=(Mark(badges.tone(finding), standing),)
        )

    def unanswered(self, answered: Iterable[str], said: Sequence[Json] = ()) -> dict[Question, tuple[str, ...]]:
        """Each open question, or open part of one, and why. `said` has a worker's own `{question, part, why}`."""
        whole = {row["question"]: row["why"] for row in said if not row.get("part")}
        found, answered = {}, set(answered)
        for question in self.state.questions:
            if question.id in whole or question.id not in answered:
                reasons = [whole[question.id]] if whole.get(question.id) else self._gaps(question)
                failed = [p for p in self.state.failed if question in p.task.questions and p.task.access != "none"]
                found[question] = (*reasons, *map(failure_text, failed)) or ("No usable evidence was found.",)
        return found | {Question(row["question"], row["part"]): (row["why"],) for row in said if row.get("part")}

    def _gaps(self, question: Question) -> list[str]:
        tasks = [progress for progress in self.state.tasks.values() if question in progress.task.questions]
        gaps = [gap["text"] for p in tasks for gap in p.data.get("gaps", ()) if gap["question"] in (question.id, "")]
        return [f"Not found: {gap}" for gap in dict.fromkeys(gaps)][:3]

    def method(self, *more: str) -> Section:
        lines = (*method.counts(self.state, self.ledger), *more, *method.remarks(self.state, self.ledger))
        return Section("Method", tuple(Point(line) for line in lines if line))


def _quoted(side: str, item: Evidence) -> Point:
    marks = (Mark("relayed", "relayed"),) if item.grade == "relayed" else ()
    return Point(f"{side}: “{shorten(item.quote, 400)}”", evidence=(item,), marks=marks)
