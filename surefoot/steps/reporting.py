"""The parts that every report shares, built from the findings and the writer's draft."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from surefoot.evidence.differences import Diff, compare
from surefoot.evidence.states import Finding, Ledger, weight
from surefoot.model import Evidence, Json, Question
from surefoot.report import labels
from surefoot.report.answer import answer_text
from surefoot.report.outline import Point, Section, points_in
from surefoot.report.progress import confinement_text, failure_text
from surefoot.state import State
from surefoot.steps import method
from surefoot.steps.tasks import fair_share
from surefoot.text import DIGITS, shorten

NOTHING = "Nothing found: no source that this run could read answers the question."
OUTAGE = "Nothing found before the work failed or was cut short, which says nothing about what exists."
UNSETTLED = "No answer: the claims that this run found do not settle the question."
QUALIFICATION = "Reviewer's qualification: "
MOST_LISTED = 25


@dataclass(frozen=True)
class Writeup:
    state: State
    ledger: Ledger
    draft: Json
    label: Callable[[Finding], str] = labels.label

    def point(self, text: str, findings: Sequence[Finding], *, inference: bool = False) -> Point:
        """A sentence labelled by the weakest of its claims, so that nothing reads as firmer than it is."""
        inferred = inference or any(finding.claim.kind == "inferred" for finding in findings)
        premises = [found for f in findings for found in map(self.ledger.find, f.claim.premises) if found]
        ages = {self.age(finding) for finding in (*findings, *premises)}
        standing = self.label(labels.weakest(findings))
        if inference and standing:
            words = [f"inference; premises: {standing}"]
        else:
            words = ["inference", standing] if inferred else [standing]
        words += [age for age in ("stale", "undated") if age in ages]
        evidence = tuple(dict.fromkeys(item for finding in findings for item in self._cited(finding, text)))
        notes = dict.fromkeys(note for finding in findings for note in finding.qualifications)
        children = tuple(Point(f"{QUALIFICATION}{note}") for note in notes)
        spelt = [word for finding in findings for word in finding.claim.warnings if not DIGITS.search(word)]
        if unseen := [word for word in dict.fromkeys(spelt) if word in text]:
            children += (Point(f"Its quotes do not show: {', '.join(unseen)}."),)
        return Point(text, tuple(findings), evidence, ", ".join(filter(None, words)), children)

    def _cited(self, finding: Finding, text: str) -> list[Evidence]:
        """The claim's own quotes. A later one is cited only for a new publisher or a figure that the sentence uses."""
        kept: list[Evidence] = []
        for item in self.ledger.grounds(finding):
            is_own = item in finding.claim.evidence or item.lines or not finding.support
            if is_own or self._adds(item, kept, text):
                kept.append(item)
        return kept

    def _adds(self, item: Evidence, kept: list[Evidence], text: str) -> bool:
        site = self.state.sources[item.source].publisher
        same_site = [each.quote for each in kept if self.state.sources[each.source].publisher == site]
        figures = set(DIGITS.findall(text)) & set(DIGITS.findall(item.quote))
        return not same_site or bool(figures - set(DIGITS.findall(" ".join(same_site))))

    def age(self, finding: Finding) -> str:
        return labels.age(self.state, finding)

    def claim(self, finding: Finding) -> Point:
        return self.point(finding.claim.statement, [finding])

    def sentences(self, rows: Sequence[Json]) -> tuple[Point, ...]:
        """The draft's sentences, less any whose claims have fallen since it was written."""
        points = []
        for row in rows:
            findings = [found for found in map(self.ledger.find, row["claims"]) if found and found.usable]
            if len(findings) == len(row["claims"]):
                points.append(self.point(row["text"], findings, inference=row["inference"]))
        return tuple(points)

    def answer(self) -> Section:
        if points := self.sentences(self.draft.get("answer", ())):
            return Section("Answer", points, prose=self.state.frame.worker != "extractive")
        best = fair_share((finding for finding in self.ledger.values() if finding.answers), 5)
        if best and not self.draft.get("open"):
            return Section("Answer", tuple(map(self.claim, best)), intro="No writer summed up. The leading claims:")
        is_outage = self.state.unsearched or any(p.task.access != "none" for p in self.state.failed)
        return Section("Answer", (Point(UNSETTLED if best else OUTAGE if is_outage else NOTHING),), prose=True)

    def body(self) -> list[Section]:
        """The answer, the draft's sections, and then the claims that the draft left out and should not have."""
        questions = {question.id: question.text for question in self.state.questions}
        sections = [self.answer()]
        for row in self.draft.get("sections", ()):
            sections.append(Section(row["heading"] or questions[row["question"]], self.sentences(row["points"])))
        cited = [finding for point in points_in(sections) for finding in point.findings]
        shown = {finding.id for finding in cited} | {premise for finding in cited for premise in finding.claim.premises}
        covered = {row["question"] for key in ("sections", "open") for row in self.draft.get(key, ())}
        covered.update(*(finding.questions for finding in cited if self.draft))
        rest = [finding for finding in self.ledger.usable() if finding.id not in shown]
        for question, text in questions.items():
            if question not in covered:
                title = "Further claims" if text == self.state.frame.question else text
                sections.append(Section(title, tuple(self.claim(f) for f in rest if f.claim.question == question)))
        others = [finding for finding in rest if finding.load_bearing and finding.claim.question in covered]
        return qualify_once([*sections, Section("Also found", tuple(map(self.claim, others[:MOST_LISTED])))])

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
        notes = dict.fromkeys(r.note for r in finding.reviews if r.note and (r.evidence or r.counter != "none"))
        children += [Point(f"Reviewer's note: {note}") for note in notes]
        if (replacement := self.ledger.find(finding.replaced_by)) and replacement.usable:
            children.append(self.point(f"Corrected to: {replacement.claim.statement}", [replacement]))
        even = weight(finding.support) == weight(finding.counter) and not finding.refuted
        standing = self.label(finding) + ", divergence: evidence of equal weight" * even
        return Point(finding.claim.statement, (finding,), label=standing, children=tuple(children))

    def unanswered(self) -> dict[Question, tuple[str, ...]]:
        """Each open question, or open part of one, and why it is open."""
        rows = self.draft.get("open", ())
        said = {row["question"]: row["why"] for row in rows if not row.get("part")}
        answered = {question for finding in self.ledger.values() if finding.answers for question in finding.questions}
        answered |= {row["question"] for row in self.draft.get("sections", ())}
        found = {}
        for question in self.state.questions:
            if question.id in said or question.id not in answered:
                reasons = [said[question.id]] if said.get(question.id) else self._gaps(question)
                failed = [p for p in self.state.failed if question in p.task.questions and p.task.access != "none"]
                found[question] = (*reasons, *map(failure_text, failed)) or ("No usable evidence was found.",)
        return found | {Question(row["question"], row["part"]): (row["why"],) for row in rows if row.get("part")}

    def _gaps(self, question: Question) -> list[str]:
        tasks = [progress for progress in self.state.tasks.values() if question in progress.task.questions]
        gaps = [gap["text"] for p in tasks for gap in p.data.get("gaps", ()) if gap["question"] in (question.id, "")]
        return [f"Not found: {gap}" for gap in dict.fromkeys(gaps)][:3]

    def open_questions(self) -> Section:
        points = [
            Point(q.text, children=tuple(Point(why) for why in whys if why)) for q, whys in self.unanswered().items()
        ]
        return Section("Open questions", tuple(points))

    def diff(self) -> Diff | None:
        earlier = [claim for prior in self.state.frame.facts.get("prior", ()) for claim in prior["claims"]]
        if "prior" not in self.state.frame.facts and not self.draft.get("differences"):
            return None

        present = {(row["source"], row["quote"]): row["found"] for row in self.state.checks.get("prior") or ()}
        return compare(self.ledger.usable(), earlier, present, self.draft.get("differences", ()))

    def differences(self) -> Section:
        if not (diff := self.diff()):
            return Section("")
        points = []
        for moved in diff.of("contrary", "changed", "new")[:MOST_LISTED]:
            lead = {"contrary": "Contrary to what was believed", "changed": "Changed", "new": "New"}[moved.kind]
            point = self.point(f"{lead}: {moved.finding.claim.statement}", [moved.finding])
            points.append(replace(point, children=(Point(f"Before: {moved.was}"),) if moved.was else ()))
        points += [Point(f"No longer in its source: {claim['statement']}") for claim in diff.gone[:MOST_LISTED]]
        return Section("What is new", tuple(points), intro="" if points else "Nothing: every claim was known already.")

    def banners(self) -> tuple[str, ...]:
        return tuple(method.banners(self.state, self.diff()))

    def method(self, *more: str) -> Section:
        lines = (*method.counts(self.state, self.ledger), *more, *method.remarks(self.state, self.ledger, self.draft))
        lines += (confinement_text(self.state),)
        return Section("Method", tuple(Point(line) for line in lines if line))

    def handoff(self, folder: Path) -> str:
        return answer_text(qualify_once([self.answer()])[0], self.banners(), self.state, folder)

    def conclusion(self) -> Json:
        """For `run --json`."""
        diff = self.diff()
        found = {"open_questions": [question.text for question in self.unanswered()], "memory": self._memory()}
        return found | ({"diff": diff.counts} if diff else {})

    def _memory(self) -> list[Json]:
        """Findings to propose for the user's notes. Only what a matched quote supports, and is not known already."""
        diff = self.diff()
        known = {difference.finding.id for difference in diff.of("known")} if diff else set()
        chosen = [found for found in map(self.ledger.find, self.draft.get("remember", ())) if found]
        facts = [f for f in self.ledger.usable() if f.claim.kind == "quoted" and f.claim.task in self.state.tasks]
        sound = [f for f in chosen or fair_share(facts, 10) if f.status in ("supported", "verified")]
        grounded = [finding for finding in sound if finding.support and finding.id not in known]
        return [{"text": f.claim.statement, "source": f.support[0].source} for f in grounded[:3]]


def _quoted(side: str, item: Evidence) -> Point:
    return Point(f"{side}: “{shorten(item.quote, 400)}”", evidence=(item,), label="relayed" * (item.grade == "relayed"))


def qualify_once(sections: Iterable[Section], seen: set[Point] | None = None) -> list[Section]:
    """A reviewer's qualification stands under the first sentence that it bears on, and under no later one."""
    seen = set() if seen is None else seen

    def first_time(point: Point) -> Point:
        if not point.children:
            return point
        children = [child for child in point.children if child not in seen]
        seen.update(child for child in children if child.text.startswith(QUALIFICATION))
        return replace(point, children=tuple(map(first_time, children)))

    return [
        replace(each, points=tuple(map(first_time, each.points)), sections=tuple(qualify_once(each.sections, seen)))
        for each in sections
    ]


def writeup(state: State, ledger: Ledger, label: Callable[[Finding], str] = labels.label) -> Writeup:
    return Writeup(state, ledger, state.tasks["write"].data if "write" in state.tasks else {}, label)
