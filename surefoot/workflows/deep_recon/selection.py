"""Choosing between candidates. Workers judge the gates and the cells; what follows from them is computed here."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from surefoot.evidence import matrix
from surefoot.evidence.matrix import Outcome
from surefoot.evidence.states import Finding, Ledger
from surefoot.model import Json
from surefoot.state import Progress, State
from surefoot.workflows.deep_recon import checking, phase, standing
from surefoot.workflows.deep_recon.settings import name_of, settings

FEWEST_FINALISTS, MOST_FINALISTS = 3, 5
FINALIST = "finalist"
CUTS = {
    "immature": "Too immature.",
    "abandoned": "No longer maintained.",
    "poor-fit": "Built for another purpose.",
    "too-costly": "Too costly.",
    "weaker-twin": "Much like a stronger finalist.",
}
OVERFLOW = "Beyond the limit of five finalists."


@dataclass(frozen=True)
class Judgment:
    """A gate's result or a cell's score, with the claims that it rests on."""

    value: str
    findings: tuple[Finding, ...]
    text: str = ""  # why a candidate was cut

    @property
    def facts(self) -> tuple[Finding, ...]:
        """An absence has no source to lack, so it weakens only a judgment that rests on nothing else."""
        return tuple(finding for finding in self.findings if finding.answers) or self.findings

    @property
    def is_users(self) -> bool:
        """Whether it rests on nothing but the user's word."""
        return bool(self.findings) and all(standing.is_users(finding.claim) for finding in self.findings)

    @property
    def is_sound(self) -> bool:
        """A relayed claim is in doubt, unless it is the user who relays it."""
        doubted = (f for f in self.findings if f.answers and f.status not in ("supported", "verified"))
        return all(f.status == "provisional" and standing.is_users(f.claim) for f in doubted)


@dataclass(frozen=True)
class Screen:
    field: tuple[str, ...]
    finalists: tuple[str, ...]
    cuts: dict[str, Judgment]  # those left out for another reason than a gate


@dataclass(frozen=True)
class Selection:
    screen: Screen
    gates: dict[tuple[str, str], Judgment]  # by candidate and gate
    cells: dict[tuple[str, str], Judgment]  # by candidate and criterion
    matrix: matrix.Matrix

    @cached_property
    def outcome(self) -> Outcome:
        return matrix.rank(self.matrix)

    @property
    def pick(self) -> str:
        """The winner, or the last one standing once the gates have cut the others. Empty if there is neither."""
        outcome = self.outcome
        if len(outcome.eligible) == 1 < len(self.matrix.candidates):
            return outcome.eligible[0].name
        return outcome.winner.name if outcome.winner else ""

    @property
    def standings(self) -> Json:
        """The verdict without its totals. While it holds, so does what a writer made of it."""
        return {
            "pick": self.pick,
            "ranking": [total.name for total in self.outcome.ranking],
            "cut_by_a_gate": {each.name: each.gates_with("fail") for each in self.outcome.cut},
            "gates_not_confirmed": {each.name: each.gates_with("unknown") for each in self.matrix.candidates},
        }

    @property
    def deciding(self) -> list[tuple[str, str]]:
        top = self.outcome.contenders[:2]
        return [(total.name, criterion) for criterion in matrix.deciding(self.matrix) for total in top]


def _findings(progress: Progress, ledger: Ledger, names: Sequence[str]) -> tuple[Finding, ...]:
    """The claims that a row names, or none once any of them has fallen."""
    own = {claim.key: claim.id for claim in progress.result.claims} if progress.result else {}
    found = [ledger.find(own.get(name, name)) for name in names]
    usable = tuple(finding for finding in found if finding and finding.usable)
    return usable if len(usable) == len(found) else ()


def _gates(state: State, ledger: Ledger, *roles: str) -> dict[tuple[str, str], Judgment]:
    """The user's word on each, or else the latest. A failure stands for as long as its claims do, unless reopened."""
    found: dict[tuple[str, str], Judgment] = {}
    for progress in phase.results(state, *roles):
        for row in progress.data.get("gates", ()):
            key = row["candidate"], progress.task.input["hard_gates"][row["gate"]]
            findings = _findings(progress, ledger, row["claims"])
            # That nothing was found about a gate neither passes nor fails it.
            is_shown = row["result"] != "unknown" and any(finding.answers for finding in findings)
            is_reopened = list(key) in progress.task.settings.reopened
            if is_shown and (key not in found or found[key].value != "fail" or is_reopened):
                found[key] = Judgment(row["result"], findings)
    filed = {finding.claim.statement: finding for finding in ledger.values() if standing.is_users(finding.claim)}
    for said in settings(state.frame).stated:
        claims = (filed[said.text],) if said.text in filed else ()  # none until the request is approved
        if said.gate and all(finding.usable for finding in claims):
            found[said.candidate, said.gate] = Judgment(said.result, claims)
    return found


def screen(state: State, ledger: Ledger) -> Screen:
    """The user's own candidates are cut only by a gate. The best of the screened-out come back if too few are left."""
    chosen, gates = settings(state.frame), _gates(state, ledger, "screener")
    latest = _gates(state, ledger, "screener", "scorer")
    rows = {
        row["name"]: Judgment(row["verdict"], _findings(progress, ledger, row["claims"]), CUTS.get(row["verdict"], ""))
        for progress in phase.results(state, "screener")[-1:]
        for row in progress.data["field"]
        if row["name"] not in chosen.candidates
    }
    field = (*chosen.candidates, *rows)
    failed = {name for name, gate in gates if gate in chosen.gates and latest[name, gate].value == "fail"}
    alive = [name for name in field if name not in failed]
    wanted = [name for name in alive if name not in rows or rows[name].value == FINALIST]
    spare = [name for name in alive if name not in wanted][: max(FEWEST_FINALISTS - len(wanted), 0)]
    finalists = (*wanted, *spare)[:MOST_FINALISTS]
    out = [name for name in alive if name not in finalists]
    return Screen(
        field, finalists, {name: Judgment("", (), OVERFLOW) if name in wanted else rows[name] for name in out}
    )


def criteria(state: State) -> dict[str, str]:
    return {question.id: name_of(question) for question in settings(state.frame).criteria}


def select(state: State, ledger: Ledger) -> Selection:
    chosen, screened, names = settings(state.frame), screen(state, ledger), criteria(state)
    gates, cells = _gates(state, ledger, "screener", "scorer"), _cells(state, ledger, names)
    candidates = tuple(
        matrix.Candidate(
            name,
            {each: int(cells[name, each].value) for each in names.values() if (name, each) in cells},
            {gate: _result(gates.get((name, gate))) for gate in chosen.gates},
        )
        for name in screened.field
        if name not in screened.cuts
    )
    weighted = tuple(matrix.Criterion(name_of(question), weight) for question, weight in chosen.criteria.items())
    return Selection(screened, gates, cells, matrix.Matrix(weighted, candidates))


def _result(judged: Judgment | None) -> matrix.Gate:
    """A pass lifts a candidate over others, so it counts only while no claim behind it is in doubt."""
    if judged and judged.value == "fail":
        return "fail"
    return "pass" if judged and judged.is_sound else "unknown"


def _cells(state: State, ledger: Ledger, names: dict[str, str]) -> dict[tuple[str, str], Judgment]:
    """The latest score of each. One moves only with its evidence or the decision, so that no rescoring drifts."""
    found: dict[tuple[str, str], Judgment] = {}
    grounds: dict[tuple[str, str], tuple[str, set[str]]] = {}
    for progress in phase.results(state, "scorer"):
        for row in (row for row in progress.data["cells"] if row["criterion"] in names):
            key, given = (
                (row["candidate"], names[row["criterion"]]),
                (progress.task.input["decision"], {*row["claims"]}),
            )
            if grounds.get(key) != given:
                grounds[key], found[key] = given, Judgment(row["score"], _findings(progress, ledger, row["claims"]))
    return {key: judged for key, judged in found.items() if judged.findings}


def deciding_claims(state: State, ledger: Ledger) -> list[Finding]:
    """Those behind a gate or a deciding cell, whether or not their authors called them load-bearing."""
    found = select(state, ledger)
    return _behind(state, ledger, [*found.gates.values(), *filter(None, map(found.cells.get, found.deciding))])


def cited_claims(state: State, ledger: Ledger) -> list[Finding]:
    """Those behind a gate or any cell, all of which the report prints."""
    found = select(state, ledger)
    return _behind(state, ledger, [*found.gates.values(), *found.cells.values()])


def _behind(state: State, ledger: Ledger, judgments: list[Judgment]) -> list[Finding]:
    cited = [finding for judged in judgments for finding in judged.findings]
    return list({finding.id: finding for finding in (*cited, *checking.owed(state, ledger))}.values())
