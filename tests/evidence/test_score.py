import random

import pytest

from surefoot.workflows.deep_research.scoring import SIGNALS, WEIGHTS, Share, confidence_cap, total


def test_the_score_stays_under_its_cap_and_never_falls_as_a_signal_rises():
    rng = random.Random(3)
    for _ in range(2000):
        signals = {name: Share(rng.randint(0, whole := rng.randint(0, 9)), whole) for name in SIGNALS}
        mode, cap, name = rng.choice(list(WEIGHTS)), rng.choice([1.0, 0.9, 0.75]), rng.choice(SIGNALS)
        assert 0 <= total(signals, mode, cap) <= total(signals | {name: Share(1, 1)}, mode, cap) <= 100 * cap


@pytest.mark.parametrize("mode", WEIGHTS)
def test_all_is_a_hundred_and_nothing_to_count_is_nothing(mode):
    assert [total(dict.fromkeys(SIGNALS, Share(n, n)), mode, 1.0) for n in (3, 0)] == [100, 0]


@pytest.mark.parametrize(
    ("failed", "no_web", "code_only", "cap"),
    [
        (0, False, False, 1.0),
        (1, False, False, 0.9),
        (0, True, False, 0.9),
        (2, False, False, 0.75),
        (0, True, True, 0.75),
    ],
)
def test_the_cap(failed, no_web, code_only, cap):
    assert confidence_cap(failed, no_web=no_web, code_only=code_only) == cap
