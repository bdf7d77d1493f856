"""How complete a run's research is. It scores the run, never a claim."""

from collections.abc import Mapping
from dataclasses import dataclass

from surefoot.evidence.independence import Voices
from surefoot.evidence.states import Finding, Ledger
from surefoot.model import Evidence, Json
from surefoot.prose.drafts import inline
from surefoot.state import State
from surefoot.steps.draft import current
from surefoot.workflows.deep_research.settings import settings

SIGNALS = ("source_diversity", "cross_verification", "gap_coverage", "question_closure")
WEIGHTS = {
    "exploratory": (0.30, 0.30, 0.25, 0.15),
    "compliance": (0.20, 0.35, 0.25, 0.20),
    "decision": (0.25, 0.35, 0.20, 0.20),
}
CONFIDENCE = ("low", "medium", "high")
HIGH, MEDIUM = 80, 60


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
    level = (score >= MEDIUM) + (score >= HIGH)
    return CONFIDENCE[max(level - bool(corrections), 0)]


def critical(ledger: Ledger) -> list[Finding]:
    """The load-bearing claims that rest on passages of their own."""
    return [f for f in ledger.usable() if f.load_bearing and (f.claim.kind == "quoted" or f.claim.evidence)]


def signals(state: State, ledger: Ledger) -> dict[str, Share]:
    allowed = {"official", "community", *(["code"] if state.frame.scope else [])}
    covered = {_kind(f, item) for f in ledger.usable() for item in f.support if item.grade == "matched"}
    questions, key_claims = {question.id for question in state.questions}, critical(ledger)
    answered = questions & {name for f in ledger.values() if f.answers for name in _questions(state, f)}
    left_open = sum(unit.mark == inline.OPEN for unit in current(state))
    return {
        "source_diversity": Share(len(covered & allowed), len(allowed)),
        "cross_verification": Share(sum(finding.corroborated for finding in key_claims), len(key_claims)),
        "gap_coverage": Share(max(len(answered - _with_open_gaps(state, ledger)) - left_open, 0), len(questions)),
        "question_closure": Share(len(answered), len(questions)),
    }


def _kind(finding: Finding, item: Evidence) -> str:
    """An author rates no source, so that is the reviewer's word."""
    if item.source_type != "unknown" or not (item.id and finding.affirmed):
        return item.source_type
    return "official" if finding.primary else "community"


def _questions(state: State, finding: Finding) -> set[str]:
    """A draft answers all of its task's questions together."""
    progress = state.tasks.get(finding.claim.task)
    if not progress or "units" not in progress.data:
        return finding.questions
    return {q.id for name in (progress.task.id, *progress.task.revises) for q in state.tasks[name].task.questions}


def _with_open_gaps(state: State, ledger: Ledger) -> set[str]:
    """Questions with a gap that the reassessment named, and the next round brought no claim for."""
    refining = {progress.task.id for progress in state.in_step("refine")}
    claims = [claim for finding in ledger.values() if finding.answers for claim in (finding.claim, *finding.merged)]
    filled = {claim.question for claim in claims if claim.task in refining}
    return {gap["question"] for gap in state.rows("reassess", "follow_ups")} - filled


def cap(state: State, ledger: Ledger) -> float:
    matched = [item for finding in ledger.usable() for item in finding.support if item.grade == "matched"]
    no_web = all(item.source_type == "code" for item in matched)
    return confidence_cap(len(state.failed), no_web=no_web, code_only=no_web and bool(matched))


def settled_total(state: State, ledger: Ledger) -> int:
    """The score if a claim that an affirmed primary source settles counted as verified: nobody could know better."""
    key_claims = critical(ledger)
    settled = Share(sum(finding.corroborated or finding.primary for finding in key_claims), len(key_claims))
    found = signals(state, ledger) | {"cross_verification": settled}
    return total(found, settings(state.frame).mode, cap(state, ledger))


def run_score(state: State, ledger: Ledger) -> Json:
    found, mode, ceiling = signals(state, ledger), settings(state.frame).mode, cap(state, ledger)
    corrections = sum(finding.refuted for finding in ledger.values())
    return {
        "total": total(found, mode, ceiling),
        "mode": mode,
        "cap": ceiling,
        "signals": {name: round(share.value, 3) for name, share in found.items()},
        "arithmetic": arithmetic(found, mode, ceiling),
        "corrections": corrections,
        "confidence": confidence(settled_total(state, ledger), corrections),
    }


def consensus(state: State, ledger: Ledger) -> int:
    """How many claims separate workers reached from independent sources."""
    voices = Voices(state.sources)
    merged = [f for f in ledger.usable() if any(other.task != f.claim.task for other in f.merged)]
    return sum(voices.count(item.source for item in finding.support) > 1 for finding in merged)
