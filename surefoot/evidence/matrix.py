"""The arithmetic of a weighted decision matrix. Weights and scores are whole numbers, so a tie is exact.

An unknown cell could be anything on the scale. It makes its candidate's total a range, ranked by its middle.
Gates come before totals: no score lifts a candidate over one that has fewer gates left open.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

LOWEST, MIDDLE, HIGHEST = 1, 3, 5
Gate = Literal["pass", "fail", "unknown"]


@dataclass(frozen=True)
class Criterion:
    name: str
    weight: int


@dataclass(frozen=True)
class Candidate:
    name: str
    scores: Mapping[str, int | None]  # by criterion; None or absent is unknown
    gates: Mapping[str, Gate] = field(default_factory=dict)

    def gates_with(self, result: Gate) -> tuple[str, ...]:
        return tuple(gate for gate, found in self.gates.items() if found == result)

    @property
    def open_gates(self) -> int:
        return len(self.gates_with("unknown"))

    def score(self, criterion: Criterion, unknown: int = MIDDLE) -> int:
        return self.scores.get(criterion.name) or unknown


@dataclass(frozen=True)
class Matrix:
    criteria: tuple[Criterion, ...]
    candidates: tuple[Candidate, ...]

    def __post_init__(self) -> None:
        scores = {score for candidate in self.candidates for score in candidate.scores.values()}
        if not scores <= {None, *range(LOWEST, HIGHEST + 1)}:
            raise ValueError(f"A score is a whole number from {LOWEST} to {HIGHEST}, or None.")
        if not all(isinstance(criterion.weight, int) and criterion.weight >= 0 for criterion in self.criteria):
            raise ValueError("A weight is a whole number, 0 or more.")
        if any(len({item.name for item in items}) < len(items) for items in (self.criteria, self.candidates)):
            raise ValueError("Each criterion and each candidate needs a name of its own.")


@dataclass(frozen=True)
class Total:
    """Sums of weight times score, with the unknown cells at the bottom, middle and top of the scale."""

    candidate: Candidate
    low: int
    points: int
    high: int
    weights: int
    unknown: tuple[str, ...]  # the criteria that have a weight and no score

    @property
    def name(self) -> str:
        return self.candidate.name

    @property
    def text(self) -> str:
        """The weighted mean, on the scale of the scores: `3.60`, or `3.60 (3.20 to 4.00)`."""
        low, middle, high = (_mean(points, self.weights) for points in (self.low, self.points, self.high))
        return f"{middle} ({low} to {high})" if self.unknown else middle


@dataclass(frozen=True)
class Outcome:
    ranking: tuple[Total, ...]  # by open gates, then the best first; of equal totals, the surer first
    cut: tuple[Candidate, ...]  # failed a gate
    unscored: tuple[Candidate, ...]  # nothing that has a weight is known of them

    @property
    def eligible(self) -> tuple[Candidate, ...]:
        """Those with the fewest open gates, scored or not. No other can be picked."""
        left = (*(total.candidate for total in self.ranking), *self.unscored)
        return tuple(each for each in left if each.open_gates == min(other.open_gates for other in left))

    @property
    def contenders(self) -> tuple[Total, ...]:
        eligible = self.eligible
        return tuple(total for total in self.ranking if total.candidate in eligible)

    @property
    def leaders(self) -> tuple[Total, ...]:
        return tuple(total for total in self.contenders if total.points == self.ranking[0].points)

    @property
    def winner(self) -> Total | None:
        """None when the lead is shared, or no eligible candidate is scored."""
        return self.ranking[0] if len(self.leaders) == 1 else None

    @property
    def runner_up(self) -> Total | None:
        return self.ranking[1] if self.winner and len(self.contenders) > 1 else None

    @property
    def could_win(self) -> tuple[Total, ...]:
        """Those that would catch the first if the unknown cells all fell their way."""
        return tuple(total for total in self.contenders[1:] if total.high >= self.ranking[0].low)

    @property
    def held_back(self) -> tuple[Total, ...]:
        """Those that only their open gates keep from the lead."""
        best = max((total.points for total in self.contenders), default=0)
        return tuple(total for total in self.ranking[len(self.contenders) :] if total.points >= best)


@dataclass(frozen=True)
class Flip:
    """One change that puts another candidate ahead of the winner."""

    criterion: str
    candidate: str  # whose score changes; empty when the weight does
    was: int | None  # None for an unknown cell
    now: int
    winners: tuple[str, ...]  # who leads then

    @property
    def size(self) -> int:
        return abs(self.now - (MIDDLE if self.was is None else self.was))


def rank(matrix: Matrix) -> Outcome:
    cut = tuple(candidate for candidate in matrix.candidates if candidate.gates_with("fail"))
    weighted = [criterion for criterion in matrix.criteria if criterion.weight]
    totals = [_total(candidate, weighted) for candidate in matrix.candidates if candidate not in cut]
    scored = [total for total in totals if len(total.unknown) < len(weighted)]
    unscored = tuple(total.candidate for total in totals if total not in scored)
    ranking = sorted(scored, key=lambda total: (total.candidate.open_gates, -total.points, -total.low))
    return Outcome(tuple(ranking), cut, unscored)


def _total(candidate: Candidate, criteria: list[Criterion]) -> Total:
    def points(unknown: int) -> int:
        return sum(criterion.weight * candidate.score(criterion, unknown) for criterion in criteria)

    unknown = tuple(criterion.name for criterion in criteria if candidate.scores.get(criterion.name) is None)
    weights = sum(criterion.weight for criterion in criteria)
    return Total(candidate, points(LOWEST), points(MIDDLE), points(HIGHEST), weights, unknown)


def _mean(points: int, weights: int) -> str:
    """Rounded half up in whole numbers, so that the briefing's script can print the same digits."""
    whole, hundredths = divmod((200 * points + weights) // (2 * weights), 100)
    return f"{whole}.{hundredths:02}"


def deciding(matrix: Matrix) -> tuple[str, ...]:
    """The criteria on which the order of the top two rests. Both candidates' cells there are deciding.

    They are those without which the first would not lead, or if it takes several, the fewest that do it together;
    and any whose unknown cells could close the gap.
    """
    ranking = rank(matrix).contenders
    if len(ranking) < 2:
        return ()
    first, second = ranking[0].candidate, ranking[1].candidate
    lead = ranking[0].points - ranking[1].points
    edge = {c.name: c.weight * (first.score(c) - second.score(c)) for c in matrix.criteria}
    worst = {c.name: c.weight * (first.score(c, LOWEST) - second.score(c, HIGHEST)) for c in matrix.criteria}
    found = {name for name in edge if edge[name] - worst[name] >= max(lead, 1)}
    left = lead
    for name in sorted(edge, key=lambda name: -edge[name]):
        if left > 0 or edge[name] >= max(lead, 1) or (not lead and edge[name]):
            found.add(name)
            left -= max(edge[name], 0)
    return tuple(name for name in edge if name in found)


def weight_flip(matrix: Matrix) -> Flip | None:
    """The smallest change of one weight that unseats the winner. None if none would, or there is no winner."""
    return min(_weight_flips(matrix), key=lambda flip: flip.size, default=None)


def _weight_flips(matrix: Matrix) -> Iterator[Flip]:
    outcome = rank(matrix)
    if not (winner := outcome.winner):
        return
    for criterion in matrix.criteria:
        for weight in _turning_weights(matrix, outcome, criterion):
            criteria = tuple(replace(c, weight=weight) if c == criterion else c for c in matrix.criteria)
            if winners := _ahead_of(winner, replace(matrix, criteria=criteria)):
                yield Flip(criterion.name, "", criterion.weight, weight, winners)


def _turning_weights(matrix: Matrix, outcome: Outcome, criterion: Criterion) -> list[int]:
    """For each rival, the nearest weight at which it overtakes. At 0 and 1 candidates leave or join the ranking."""
    winner, weights = outcome.ranking[0], {0, 1}
    for rival in outcome.eligible:
        lead = winner.points - _total(rival, list(matrix.criteria)).points
        if edge := winner.candidate.score(criterion) - rival.score(criterion):
            steps = lead // abs(edge) + 1
            weights.add(criterion.weight + (steps if edge < 0 else -steps))
    return sorted(weight for weight in weights if weight >= 0)


def score_flip(matrix: Matrix) -> Flip | None:
    """The smallest change of one score that unseats the winner. An unknown cell is measured from the middle."""
    return min(_score_flips(matrix), key=lambda flip: flip.size, default=None)


def _score_flips(matrix: Matrix) -> Iterator[Flip]:
    if not (winner := rank(matrix).winner):
        return
    for candidate in matrix.candidates:
        for criterion in matrix.criteria:
            for score in range(LOWEST, HIGHEST + 1):
                changed = replace(candidate, scores={**candidate.scores, criterion.name: score})
                candidates = tuple(changed if c == candidate else c for c in matrix.candidates)
                if winners := _ahead_of(winner, replace(matrix, candidates=candidates)):
                    yield Flip(criterion.name, candidate.name, candidate.scores.get(criterion.name), score, winners)


def _ahead_of(winner: Total, changed: Matrix) -> tuple[str, ...]:
    """Who leads the changed matrix, unless the winner is still among them."""
    leaders = tuple(total.name for total in rank(changed).leaders)
    return () if winner.name in leaders else leaders
