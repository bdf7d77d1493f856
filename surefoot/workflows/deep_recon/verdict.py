"""A selection as the report shows it. Every total, flip and caveat here is the engine's own."""

import shlex
from collections.abc import Iterator
from dataclasses import dataclass, replace

from surefoot.evidence import matrix
from surefoot.report.outline import Mark, Point, Section, Table
from surefoot.workflows.deep_recon import checking
from surefoot.workflows.deep_recon.parts import Parts
from surefoot.workflows.deep_recon.selection import Judgment, Selection

SCALE = "Scores run from 1 to 5, and were given without sight of the weights. A total is their weighted mean."
RANGES = "An unknown cell makes it a range, which is ranked by its middle."
UNSHOWN = "No source that was read shows it either way. To have it researched, or with `=pass` or `=fail` to say:"
RESULTS = {"pass": "passes", "fail": "fails", "unknown": "not shown"}


@dataclass(frozen=True)
class Verdict:
    parts: Parts
    found: Selection

    def headline(self) -> str:
        """The pick, and whatever makes it less than settled."""
        outcome = self.found.outcome
        cuts = [f"{each.name} is out: it fails “{each.gates_with('fail')[0]}”." for each in outcome.cut]
        return " ".join([self._pick(), *cuts, *self._caveats()])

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
            f"Does {each.name} meet “{gate}”?": f"{UNSHOWN} `{self._settle(each, gate)}`."
            for each in left
            for gate in each.gates_with("unknown")
        }

    def _settle(self, candidate: matrix.Candidate, gate: str) -> str:
        return "surefoot amend RUN --settle " + shlex.quote(
            f"{candidate.name}: G{list(candidate.gates).index(gate) + 1}"
        )

    def _is_thin(self, name: str, criterion: str) -> bool:
        if not (judged := self.found.cells.get((name, criterion))):
            return True
        is_settled = all(map(self.parts.is_settled, judged.findings))
        return not is_settled and checking.is_lonely(self.parts.state, *judged.findings)

    def matrix(self) -> Section:
        """A candidate that a gate cut has no column, so no weight can bring it back. One column compares nothing."""
        outcome = self.found.outcome
        finalists = tuple(each for each in self.found.matrix.candidates if each not in outcome.cut)
        if not outcome.ranking or len(finalists) < 2:
            return Section("")
        rows = [
            (criterion.name, str(criterion.weight), *(self._score(each.name, criterion.name) for each in finalists))
            for criterion in self.found.matrix.criteria
        ]
        rows += [(gate, "gate", *(RESULTS[each.gates[gate]] for each in finalists)) for gate in finalists[0].gates]
        totals = {total.name: total.text for total in outcome.ranking}
        rows.append(("Total", "", *(totals.get(each.name, "unknown") for each in finalists)))
        table = Table(("Criterion", "Weight", *(each.name for each in finalists)), tuple(rows))
        notes = [SCALE, *([RANGES] if any(total.unknown for total in outcome.ranking) else []), *self._flips()]
        data = {"matrix": replace(self.found.matrix, candidates=finalists)}
        return Section("Decision matrix", intro=" ".join(notes), table=table, data=data)

    def _score(self, name: str, criterion: str) -> str | Point:
        """It is a judgment that no source states, so the citations stand under the evidence instead."""
        if not (judged := self.found.cells.get((name, criterion))):
            return "unknown"
        is_thin = (name, criterion) in self.found.deciding and self._is_thin(name, criterion)
        marks = [Mark("unverified", "deciding, one source")] if is_thin else []
        marks += [Mark("disputed", "disputed")] if any(finding.counter for finding in judged.findings) else []
        return Point(judged.value, judged.findings, marks=tuple(marks))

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

    def evidence(self) -> Section:
        """The claims behind each gate and each score, side by side."""
        found, candidates = self.found, self.found.matrix.candidates
        rows = [
            (gate, *(self._claims(found.gates.get((c.name, gate)), c.gates[gate]) for c in candidates))
            for gate in (candidates[0].gates if candidates else ())
        ]
        for criterion in found.matrix.criteria:
            cells = [found.cells.get((each.name, criterion.name)) for each in candidates]
            rows += [(criterion.name, *map(self._claims, cells))] if any(cells) else []
        table = Table(("Gate or criterion", *(each.name for each in candidates)), tuple(rows))
        return Section("The evidence, side by side", table=table if rows else None)

    def _claims(self, judged: Judgment | None, result: str = "") -> str | Point:
        """An inference cites its premises' sources, so they need no words of their own."""
        lead = f"{RESULTS[result].capitalize()}." if result else ""
        if not (judged and judged.findings):
            return lead or "Unknown."
        premises = {name for finding in judged.findings for name in finding.claim.premises}
        return self.parts.claims(*(finding for finding in judged.findings if finding.id not in premises), lead=lead)

    def left_out(self) -> Section:
        cuts = self.found.screen.cuts.items()
        points = (self.parts.claims(*judged.findings, lead=f"{name}: {judged.text}") for name, judged in cuts)
        return Section("Candidates left out", tuple(points))


def _ahead(flip: matrix.Flip) -> str:
    return f"{' and '.join(flip.winners)} would lead"
