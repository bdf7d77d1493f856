import random
from dataclasses import replace
from fractions import Fraction
from itertools import product

import pytest

from surefoot.evidence.matrix import Candidate, Criterion, Flip, Matrix, deciding, rank, score_flip, weight_flip


def matrix(weights, gates=None, **rows):
    criteria = tuple(Criterion(name, weight) for name, weight in zip("wxyz", weights, strict=False))
    candidates = [
        Candidate(name, dict(zip("wxyz", scores, strict=False)), (gates or {}).get(name, {}))
        for name, scores in rows.items()
    ]
    return Matrix(criteria, tuple(candidates))


def test_totals_are_weighted_means():
    outcome = rank(matrix([5, 2, 1], a=[3, 3, 4], b=[4, 2, 5]))
    assert [(total.name, total.points, total.text) for total in outcome.ranking] == [
        ("b", 29, "3.63"),
        ("a", 25, "3.13"),
    ]
    assert (outcome.winner.name, outcome.runner_up.name, outcome.could_win) == ("b", "a", ())


def test_an_unknown_cell_is_a_range_and_never_a_zero():
    outcome = rank(matrix([1, 1], a=[4, 4], b=[4, None]))
    assert outcome.runner_up.text == "3.50 (2.50 to 4.50)"
    assert outcome.runner_up.unknown == ("x",)
    assert outcome.could_win == (outcome.runner_up,)


def test_a_candidate_of_which_nothing_is_known_cannot_win():
    outcome = rank(matrix([1, 1], a=[1, 2], b=[None, None]))
    assert (outcome.winner.name, outcome.runner_up, [c.name for c in outcome.unscored]) == ("a", None, ["b"])


def test_a_failed_gate_cuts_whatever_the_score_and_an_unknown_one_does_not():
    outcome = rank(matrix([1], {"a": {"EU": "fail"}, "b": {"EU": "unknown"}}, a=[5], b=[2], c=[1]))
    assert [candidate.name for candidate in outcome.cut] == ["a"]
    assert [total.name for total in outcome.ranking] == ["c", "b"]


@pytest.mark.parametrize("scores", [[1], [None]])
def test_no_score_lifts_a_candidate_over_one_with_fewer_open_gates(scores):
    gates = {"a": {"EU": "unknown", "SSO": "unknown"}, "b": {"EU": "pass", "SSO": "unknown"}}
    drawn = matrix([1], gates, a=[5], b=scores)
    outcome = rank(drawn)
    assert ([each.name for each in outcome.eligible], [total.name for total in outcome.held_back]) == (["b"], ["a"])
    assert (outcome.runner_up, weight_flip(drawn), score_flip(drawn), deciding(drawn)) == (None, None, None, ())
    assert [total.name for total in outcome.leaders] == (["b"] if scores[0] else [])


def test_a_tie_has_no_winner():
    tied = matrix([1, 1, 1], a=[4, 2, 3], b=[2, 4, 3], c=[1, 1, 1])
    outcome = rank(tied)
    assert (outcome.winner, outcome.runner_up, [total.name for total in outcome.leaders]) == (None, None, ["a", "b"])
    assert (weight_flip(tied), score_flip(tied), deciding(tied)) == (None, None, ("w", "x"))


@pytest.mark.parametrize("empty", [matrix([]), matrix([1]), matrix([], a=[]), matrix([0], a=[5], b=[1])])
def test_with_nothing_to_weigh_nobody_wins(empty):
    assert (rank(empty).winner, deciding(empty), weight_flip(empty), score_flip(empty)) == (None, (), None, None)


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ([5, 4, 2, 3], [2, 3, 3, 3], ("w",)),
        ([4, 4, 2, 3], [3, 3, 3, 3], ("w", "x")),
        ([5, 5, 4, 3], [3, 3, 3, 4], ("w", "x")),
        ([5, 3, 3, 3], [3, 3, 3, None], ("w", "z")),
    ],
)
def test_deciding_criteria(first, second, expected):
    assert deciding(matrix([1, 1, 1, 1], a=first, b=second)) == expected


def test_flips_name_the_change_and_the_new_winner():
    close = matrix([3, 2], a=[5, 2], b=[3, 4])
    assert weight_flip(close) == Flip("w", "", 3, 1, ("b",))
    assert score_flip(close) == Flip("w", "a", 5, 4, ("b",))
    clear = matrix([1, 1, 1], a=[5, 5, 5], b=[2, 2, 2])
    assert (weight_flip(clear), score_flip(clear)) == (None, None)


@pytest.mark.parametrize(("weights", "scores"), [([1], [0]), ([1], [6]), ([1], [2.5]), ([-1], [3]), ([0.5], [3])])
def test_numbers_off_the_scale_are_refused(weights, scores):
    with pytest.raises(ValueError, match="whole number"):
        matrix(weights, a=scores)


def test_a_name_used_twice_is_refused():
    with pytest.raises(ValueError, match="name of its own"):
        Matrix((Criterion("w", 1), Criterion("w", 2)), ())


def random_matrices(count):
    draw = random.Random(7)
    for _ in range(count):
        weights = [draw.randint(0, 5) for _ in range(draw.randint(1, 4))]
        rows = {name: [draw.choice([None, 1, 2, 3, 4, 5]) for _ in weights] for name in "abcd"[: draw.randint(1, 4)]}
        yield matrix(weights, {name: {"g": draw.choice(["pass"] * 4 + ["fail", "unknown"])} for name in rows}, **rows)


def possible_means(criteria, candidate):
    cells = [[candidate.scores[c.name]] if candidate.scores[c.name] else range(1, 6) for c in criteria]
    weights = [criterion.weight for criterion in criteria]
    return [Fraction(sum(map(int.__mul__, weights, filled)), sum(weights)) for filled in product(*cells)]


def leaders(criteria, candidates):
    best = "pass" if any(candidate.gates["g"] == "pass" for candidate in candidates) else "unknown"
    sums = {
        candidate.name: sum(c.weight * (candidate.scores[c.name] or 3) for c in criteria)
        for candidate in candidates
        if candidate.gates["g"] == best and any(c.weight and candidate.scores[c.name] for c in criteria)
    }
    return {name for name in sums if sums[name] == max(sums.values())}


def test_ranges_and_leaders_agree_with_brute_force():
    for drawn in random_matrices(300):
        outcome = rank(drawn)
        assert {total.name for total in outcome.leaders} == leaders(drawn.criteria, drawn.candidates)
        for total in outcome.ranking:
            means = possible_means(drawn.criteria, total.candidate)
            found = [Fraction(points, total.weights) for points in (total.low, total.points, total.high)]
            assert found == [min(means), sum(means) / len(means), max(means)]


def every_weight_change(drawn):
    for criterion, weight in product(drawn.criteria, range(90)):
        criteria = [replace(c, weight=weight) if c is criterion else c for c in drawn.criteria]
        yield (criterion.name, "", weight), abs(weight - criterion.weight), leaders(criteria, drawn.candidates)


def every_score_change(drawn):
    for candidate, criterion, score in product(drawn.candidates, drawn.criteria, range(1, 6)):
        changed = replace(candidate, scores={**candidate.scores, criterion.name: score})
        ahead = leaders(drawn.criteria, [changed if c is candidate else c for c in drawn.candidates])
        yield (criterion.name, candidate.name, score), abs(score - (candidate.scores[criterion.name] or 3)), ahead


@pytest.mark.parametrize(("find", "changes"), [(weight_flip, every_weight_change), (score_flip, every_score_change)])
def test_the_smallest_flip_agrees_with_brute_force(find, changes):
    for drawn in filter(lambda drawn: rank(drawn).winner, random_matrices(400)):
        winner, flip = rank(drawn).winner.name, find(drawn)
        flips = {change: (size, ahead) for change, size, ahead in changes(drawn) if ahead and winner not in ahead}
        assert (flip.size if flip else None) == min((size for size, _ in flips.values()), default=None)
        assert not flip or flips[flip.criterion, flip.candidate, flip.now] == (flip.size, set(flip.winners))


def test_the_deciding_criteria_account_for_the_whole_lead():
    for drawn in filter(lambda drawn: rank(drawn).runner_up, random_matrices(300)):
        first, second = (total.candidate for total in rank(drawn).ranking[:2])
        edges = {c.name: c.weight * (first.score(c) - second.score(c)) for c in drawn.criteria}
        assert sum(edges.values()) <= sum(max(edges[name], 0) for name in deciding(drawn))
