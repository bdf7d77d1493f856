"""A selection as the report shows it. Every total, flip and caveat here is the engine's own."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from surefoot.evidence import matrix
from surefoot.report.outline import Point, Section, Table
from surefoot.workflows.deep_recon import checking
from surefoot.workflows.deep_recon.parts import Parts
from surefoot.workflows.deep_recon.selection import Judgment, Selection

SCALE = "A worker scored each cell from 1 to 5 without seeing the weights; the totals are weighted means."
RANGES = " An unknown cell could be anything, so it makes the total a range, which is ranked by its middle."
RESULTS = {
    "pass": "{name} passes “{gate}”.",
    "fail": "{name} is cut: it fails “{gate}”.",
    "unknown": "{name} is not shown to pass or fail “{gate}”.",
}
LEADS = {"runner_up_wins_when": "When another wins", "objection": "Strongest objection", "hedge": "Cheapest hedge"}


@dataclass(frozen=True)
class Verdict:
    parts: Parts
    found: Selection

    def headline(self) -> list[Point]:
        """The pick, and whatever makes it less than settled."""
        outcome = self.found.outcome
        cuts = [f"{each.name} is out: it fails “{each.gates_with('fail')[0]}”." for each in outcome.cut]
        return [Point(text) for text in (" ".join([self._pick(), *cuts]), " ".join(self._caveats())) if text]

    def _pick(self) -> str:
        outcome = self.found.outcome
        if outcome.winner and outcome.runner_up:
            runner_up = f"Runner-up: {outcome.runner_up.name}, {outcome.runner_up.text}."
            return f"Pick: {outcome.winner.name}, with a weighted score of {outcome.winner.text} out of 5. {runner_up}"
        if name := self.found.pick:
            return f"Pick: {name}, {self._why_alone()}."
        if outcome.leaders:
            return f"No single pick: {' and '.join(total.name for total in outcome.leaders)} tie."
        if outcome.unscored:
            return f"No pick: {' and '.join(each.name for each in outcome.eligible)} could not be scored."
        return "No pick: " + ("every candidate fails a hard gate." if outcome.cut else "no candidate was found.")

    def _why_alone(self) -> str:
        outcome = self.found.outcome
        if len(outcome.eligible) > 1:
            return "the only one that could be scored"
        if len(outcome.ranking) + len(outcome.unscored) == 1:
            return "the only candidate left"
        has_open = outcome.eligible[0].open_gates
        return "which has the fewest hard gates open" if has_open else "the only one shown to pass every hard gate"

    def _caveats(self) -> Iterator[str]:
        outcome = self.found.outcome
        for each in self.found.matrix.candidates:
            if each.name == self.found.pick and (unknown := each.gates_with("unknown")):
                yield f"It is not established that {each.name} meets: {'; '.join(unknown)}."
        for total in outcome.held_back:
            gates = "; ".join(total.candidate.gates_with("unknown"))
            yield f"{total.name} scores {total.text}, but is not shown to meet: {gates}."
        for each in outcome.cut:
            if not any(self.found.gates[each.name, gate].is_sound for gate in each.gates_with("fail")):
                yield f"The evidence that cut {each.name} is disputed or could not be checked."
        unscored = [each.name for each in outcome.unscored if each in outcome.eligible]
        if outcome.winner and (rivals := [*(total.name for total in outcome.could_win), *unscored]):
            yield f"Unknown cells could still put {' or '.join(rivals)} ahead."
        if thin := [
            f"{criterion} for {name}" for name, criterion in self.found.deciding if self._is_thin(name, criterion)
        ]:
            yield f"Provisional, since a deciding cell needs two sources, which these lack: {', '.join(thin)}."

    def open_gates(self) -> dict[str, str]:
        left = (each for each in self.found.matrix.candidates if each not in self.found.outcome.cut)
        return {
            f"Does {each.name} meet “{gate}”?": "No source that was read shows it either way."
            for each in left
            for gate in each.gates_with("unknown")
        }

    def _is_thin(self, name: str, criterion: str) -> bool:
        judged = self.found.cells.get((name, criterion))
        return not judged or checking.is_lonely(self.parts.state, *judged.findings)

    def sections(self) -> list[Section]:
        return [self._verdict(), self._matrix(), self._screen(), self._evidence()]

    def _screen(self) -> Section:
        points = [point for each in self.found.matrix.candidates for point in self._gates(each)]
        cuts = self.found.screen.cuts.items()
        points += [Point(f"{name}: cut. {judged.text}", children=self._claims(judged)) for name, judged in cuts]
        return Section("Candidates and hard gates", tuple(points))

    def _gates(self, candidate: matrix.Candidate) -> list[Point]:
        name, judged = candidate.name, self.found.gates
        return [
            Point(RESULTS[result].format(name=name, gate=gate), children=self._claims(judged.get((name, gate))))
            for gate, result in candidate.gates.items()
        ] or [Point(f"{name}: finalist")]

    def _claims(self, judged: Judgment | None) -> tuple[Point, ...]:
        """An inference cites its premises' sources, so they need no line of their own."""
        findings = judged.findings if judged else ()
        premises = {name for finding in findings for name in finding.claim.premises}
        return tuple(self.parts.claim(finding) for finding in findings if finding.id not in premises)

    def _matrix(self) -> Section:
        """A candidate that a gate cut has no column, so no weight can bring it back. One column compares nothing."""
        outcome = self.found.outcome
        finalists = tuple(each for each in self.found.matrix.candidates if each not in outcome.cut)
        if not outcome.ranking or len(finalists) < 2:
            return Section("")
        rows = [
            (criterion.name, str(criterion.weight), *(self._cell(each.name, criterion.name) for each in finalists))
            for criterion in self.found.matrix.criteria
        ]
        totals = {total.name: total.text for total in outcome.ranking}
        rows.append(("Total", "", *(totals.get(each.name, "unknown") for each in finalists)))
        table = Table(("Criterion", "Weight", *(each.name for each in finalists)), tuple(rows))
        data = {"matrix": replace(self.found.matrix, candidates=finalists)}
        intro = SCALE + RANGES * any(total.unknown for total in outcome.ranking)
        return Section("Decision matrix", tuple(map(Point, self._flips())), intro=intro, table=table, data=data)

    def _cell(self, name: str, criterion: str) -> str | Point:
        """The score is a judgment that no source states, so the citations stand under the evidence instead."""
        if not (judged := self.found.cells.get((name, criterion))):
            return "unknown"
        role = "deciding" + ", one source" * self._is_thin(name, criterion)
        words = [
            role * ((name, criterion) in self.found.deciding),
            "disputed" * any(f.counter for f in judged.findings),
        ]
        return Point(judged.value, judged.findings, label=", ".join(filter(None, words)))

    def _flips(self) -> Iterator[str]:
        if not self.found.outcome.runner_up:
            return
        weight, score = matrix.weight_flip(self.found.matrix), matrix.score_flip(self.found.matrix)
        yield (
            f"{_ahead(weight)} if the weight of {weight.criterion} went from {weight.was} to {weight.now}."
            if weight
            else "No change of a single weight would flip the winner."
        )
        yield (
            f"{_ahead(score)} if {score.candidate} scored {score.now} on {score.criterion} "
            f"instead of {score.was or 'unknown'}."
            if score
            else "No change of a single score would flip the winner."
        )

    def _evidence(self) -> Section:
        ranked, points = [total.name for total in self.found.outcome.ranking], []
        for criterion in self.found.matrix.criteria:
            cells = ((name, self.found.cells.get((name, criterion.name))) for name in ranked)
            judged = {name: cell for name, cell in cells if cell}
            scores = ", ".join(f"{name} {cell.value}" for name, cell in judged.items())
            told = tuple(self.parts.point(f"{name}: {cell.text}", cell.findings) for name, cell in judged.items())
            points += [Point(f"{criterion.name} ({scores}, out of {matrix.HIGHEST})", children=told)] if told else []
        return Section("Evidence for the scores", tuple(points))

    def _verdict(self) -> Section:
        if not self.found.pick:
            return Section("")
        said = {lead: self.parts.sentences(self.parts.draft.get(key, ())) for key, lead in LEADS.items()}
        points = tuple(replace(each, text=f"{lead}: {each.text}") for lead in said for each in said[lead])
        unsaid = "; ".join(lead.lower() for lead, children in said.items() if not children)
        return Section(f"Verdict: {self.found.pick}", points, intro=f"Not stated: {unsaid}." * bool(unsaid))


def _ahead(flip: matrix.Flip) -> str:
    return f"{' and '.join(flip.winners)} would lead"
