"""How complete a run's research is. It scores the run, never a claim."""

from collections.abc import Mapping
from dataclasses import dataclass

SIGNALS = ("source_diversity", "cross_verification", "gap_coverage", "question_closure")
WEIGHTS = {
    "exploratory": (0.30, 0.30, 0.25, 0.15),
    "compliance": (0.20, 0.35, 0.25, 0.20),
    "decision": (0.25, 0.35, 0.20, 0.20),
}
CONFIDENCE = ("low", "medium", "high")
REPORT_AS_IS, NEEDS_DEBATE = 80, 60


@dataclass(frozen=True)
class Share:
    part: int
    whole: int

    @property
    def value(self) -> float:
        """A signal with nothing to count scores 0: nothing examined is not a pass."""
        return self.part / self.whole if self.whole else 0.0


def confidence_cap(failed_workers: int, *, no_web: bool, code_only: bool) -> float:
    if failed_workers >= 2 or code_only:
        return 0.75
    return 0.9 if failed_workers or no_web else 1.0


def total(signals: Mapping[str, Share], mode: str, cap: float) -> int:
    return round(
        100 * cap * sum(weight * signals[name].value for name, weight in zip(SIGNALS, WEIGHTS[mode], strict=True))
    )


def arithmetic(signals: Mapping[str, Share], mode: str, cap: float) -> str:
    terms = (
        f"{weight:.2f} × {signals[name].part}/{signals[name].whole} {name.replace('_', ' ')}"
        for name, weight in zip(SIGNALS, WEIGHTS[mode], strict=True)
    )
    return f"100 × ({' + '.join(terms)}) × {cap:g} cap"


def confidence(score: int, corrections: int) -> str:
    """One level lower if any claim had to be corrected, since others like it may have gone unchecked."""
    level = (score >= NEEDS_DEBATE) + (score >= REPORT_AS_IS)
    return CONFIDENCE[max(level - bool(corrections), 0)]
