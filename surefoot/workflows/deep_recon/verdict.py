"""A selection as the report shows it. Every total, flip and caveat here is the engine's own."""

import shlex
from collections.abc import Iterator
from dataclasses import dataclass, replace

from surefoot.evidence import matrix
from surefoot.evidence.states import Finding
from surefoot.report.outline import Mark, Point, Section, Table
from surefoot.workflows.deep_recon import checking, standing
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
        failed = [(each.name, each.gates_with("fail")[0]) for each in outcome.cut]
        cuts = [f"{name} is out: it fails “{gate}”{self._whose(name, gate)}." for name, gate in failed]
        return " ".join([self._pick(), *cuts, *self._caveats()])

    def _whose(self, name: str, gate: str) -> str:
        judged = self.found.gates.get((name, gate))
        return ", on your word" if judged and judged.is_users else ""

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
            vouched = [gate for gate in each.gates_with("pass") if self._whose(each.name, gate)]
            if each.name == self.found.pick and vouched:
                yield f"It is on your word that {each.name} meets: {'; '.join(vouched)}."
        for total in outcome.held_back:
            gates = "; ".join(total.candidate.gates_with("unknown"))
            yield f"{total.name} scores {total.text}, but is not shown to meet: {gates}."
        for each in outcome.cut:
            if not any(self._is_shown(self.found.gates[each.name, gate]) for gate in each.gates_with("fail")):
                yield f"The evidence that cut {each.name} is disputed or could not be checked."
        unscored = [each.name for each in outcome.unscored if each in outcome.eligible]
        if outcome.winner and (rivals := [*(total.name for total in outcome.could_win), *unscored]):
            yield f"Unknown cells could still put {' or '.join(rivals)} ahead."
        if thin := [
            f"{criterion} for {name}" for name, criterion in self.found.deciding if self._is_thin(name, criterion)
        ]:
            yield f"Provisional, since a deciding cell needs two sources, which these lack: {', '.join(thin)}."

    def _is_shown(self, failure: Judgment) -> bool:
        """Beside a sound claim, one that merely leans on an absence casts no doubt."""
        firm = [
            finding
            for finding in failure.facts
            if finding.status != "provisional" or all(premise.answers for premise in self.parts.premises(finding))
        ]
        return replace(failure, findings=tuple(firm) or failure.findings).is_sound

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
        is_settled = all(map(self.parts.is_settled, judged.facts))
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
        rows += [
            (gate, "gate", *(RESULTS[each.gates[gate]] + self._whose(each.name, gate) for each in finalists))
            for gate in finalists[0].gates
        ]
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
        return Point(judged.value, judged.facts, marks=tuple(marks))

    def _flips(self) -> Iterator[str]:
        if not self.found.outcome.runner_up:
            return
        weight, score = matrix.weight_flip(self.found.matrix), matrix.score_flip(self.found.matrix)
        yield (
            f"{_ahead(weight)} if the weight of {weight.criterion} went from {weight.was} to {weight.now}."
            if weight
            else "No change of a single weight would flip the winner."
        )
        if not score:
            yield "No change of a single score would flip the winner."
            return
        also = " also" if weight and weight.winners == score.winners else ""
        how = "with a score of" if score.winners == (score.candidate,) else f"if {score.candidate} scored"
        yield f"{_ahead(score, also)} {how} {score.now} on {score.criterion} instead of {score.was or 'unknown'}."

    def trade_off(self) -> str:
        """What the criteria show only together: where the first two each beat the other."""
        outcome = self.found.outcome
        if not (outcome.winner and outcome.runner_up):
            return ""
        first, second = outcome.winner.candidate, outcome.runner_up.candidate
        names = (criterion.name for criterion in self.found.matrix.criteria)
        edges = {n: a - b for n in names if (a := first.scores.get(n)) and (b := second.scores.get(n))}
        won, lost = (" and ".join(f"“{name}”" for name in edges if sign * edges[name] > 0) for sign in (1, -1))
        if won and lost:
            return f"The choice is a trade-off: {first.name} scores higher on {won}, and {second.name} on {lost}."
        return f"There is no trade-off: where both are scored, {second.name} never beats {first.name}." if won else ""

    def evidence(self) -> Section:
        """The claim that decides each gate and each score, side by side. What else they rest on follows the table."""
        found = self.found
        left = [each for each in found.matrix.candidates if each not in found.outcome.cut]
        judged = found.gates | found.cells
        gates = list(left[0].gates) if left else []
        scored = [c.name for c in found.matrix.criteria if any((each.name, c.name) in judged for each in left)]
        rows = [(gate, *(self._cell(found.gates.get((c.name, gate)), c.gates[gate]) for c in left)) for gate in gates]
        rows += [(name, *(self._cell(found.cells.get((c.name, name))) for c in left)) for name in scored]
        table = Table(("Gate or criterion", *(each.name for each in left)), tuple(rows))
        shown = {key: judged[key] for name in (*gates, *scored) for c in left if (key := (c.name, name)) in judged}
        notes = Section("Conditions and further grounds", tuple(self._notes(shown)))
        return Section("The evidence, side by side", table=table if rows else None, sections=(notes,))

    def _cell(self, judged: Judgment | None, result: str = "") -> str | Point:
        lead = f"{RESULTS[result].capitalize()}." if result else ""
        if not (judged and judged.findings):
            return lead or "Unknown."
        shown = _in_cell(judged)
        more = ["(See the conditions below.)"] if any(finding.qualifications for finding in shown) else []
        return self.parts.point(" ".join([lead, *(f.claim.statement for f in shown), *more]).strip(), shown)

    def _notes(self, cells: dict[tuple[str, str], Judgment]) -> Iterator[Point]:
        """A further claim is given once, and not at all if the writer cites it."""
        told = {finding.id for points in self.parts.written.values() for point in points for finding in point.findings}
        told |= {finding.id for judged in cells.values() for finding in _in_cell(judged)}
        for (name, subject), judged in cells.items():
            for finding in (finding for finding in _in_cell(judged) if finding.qualifications):
                yield self.parts.point(" ".join([f"{name}, {subject}:", *finding.qualifications]), [finding])
            if rest := [finding for finding in _grounds(judged) if finding.id not in told]:
                told |= {finding.id for finding in rest}
                yield self.parts.claims(*rest, lead=f"{name}, {subject}:")

    def left_out(self) -> Section:
        points = [
            self.parts.claims(*_grounds(self.found.gates[each.name, gate]), lead=f"{each.name} fails “{gate}”.")
            for each in self.found.outcome.cut
            for gate in each.gates_with("fail")
        ]
        cuts = self.found.screen.cuts.items()
        points += [self.parts.claims(*judged.findings, lead=f"{name}: {judged.text}") for name, judged in cuts]
        return Section("Candidates left out", tuple(points))


def _grounds(judged: Judgment) -> list[Finding]:
    """The weightiest first. An inference cites its premises' sources, so they need no words of their own."""
    premises = {name for finding in judged.findings for name in finding.claim.premises}
    return [finding for finding in judged.findings if finding.id not in premises]


def _in_cell(judged: Judgment) -> list[Finding]:
    """The first claim. One about the project says nothing of the candidate, so the first outside fact joins it."""
    grounds = _grounds(judged)
    outside = [finding for finding in grounds if not standing.is_own(finding)]
    return grounds[:1] + (outside[:1] if grounds and standing.is_own(grounds[0]) else [])


def _ahead(flip: matrix.Flip, also: str = "") -> str:
    return f"{' and '.join(flip.winners)} would{also} lead"
