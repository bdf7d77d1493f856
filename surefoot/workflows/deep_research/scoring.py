"""The completeness score's signals, counted from a run."""

from surefoot.evidence.independence import Voices
from surefoot.evidence.states import Finding, Ledger
from surefoot.model import Json
from surefoot.state import State
from surefoot.workflows.deep_research import score
from surefoot.workflows.deep_research.score import Share
from surefoot.workflows.deep_research.settings import settings

GAP_STEPS = {"critique": "follow-up", "reassess": "refine"}  # where gaps are named -> where they are filled


def critical(ledger: Ledger) -> list[Finding]:
    return [finding for finding in ledger.usable() if finding.load_bearing and finding.claim.kind == "quoted"]


def signals(state: State, ledger: Ledger) -> dict[str, Share]:
    allowed = {"official", "community", *["code"] * bool(state.frame.scope)}
    covered = {item.source_type for finding in ledger.usable() for item in finding.support if item.grade == "matched"}
    questions = {question.id for question in state.questions}
    answered = questions & {
        question for finding in ledger.values() if finding.answers for question in finding.questions
    }
    answered -= {row["question"] for row in state.rows("write", "open") if not row["part"]}
    key_claims = critical(ledger)
    return {
        "source_diversity": Share(len(covered & allowed), len(allowed)),
        "cross_verification": Share(sum(finding.corroborated for finding in key_claims), len(key_claims)),
        "gap_coverage": Share(len(answered - _with_open_gaps(state, ledger)), len(questions)),
        "question_closure": Share(len(answered), len(questions)),
    }


def _with_open_gaps(state: State, ledger: Ledger) -> set[str]:
    """Questions with a gap that a reviewer named and the next round brought no claim for, or the writer left open."""
    found = {row["question"] for row in state.rows("write", "open")}
    for naming, filling in GAP_STEPS.items():
        claims = [claim for finding in ledger.values() if finding.answers for claim in (finding.claim, *finding.merged)]
        filled = {claim.question for claim in claims if state.tasks[claim.task].task.step == filling}
        found |= {gap["question"] for gap in state.rows(naming, "follow_ups")} - filled
    return found


def cap(state: State, ledger: Ledger) -> float:
    matched = [item for finding in ledger.usable() for item in finding.support if item.grade == "matched"]
    no_web = all(item.source_type == "code" for item in matched)
    return score.confidence_cap(len(state.failed), no_web=no_web, code_only=no_web and bool(matched))


def settled_total(state: State, ledger: Ledger) -> int:
    """The score if a claim that an affirmed primary source settles counted as verified: nobody could know better."""
    key_claims = critical(ledger)
    settled = Share(sum(finding.corroborated or finding.primary for finding in key_claims), len(key_claims))
    found = signals(state, ledger) | {"cross_verification": settled}
    return score.total(found, settings(state.frame).mode, cap(state, ledger))


def run_score(state: State, ledger: Ledger) -> Json:
    found, mode, ceiling = signals(state, ledger), settings(state.frame).mode, cap(state, ledger)
    total = score.total(found, mode, ceiling)
    corrections = sum(finding.refuted for finding in ledger.values())
    return {
        "total": total,
        "mode": mode,
        "cap": ceiling,
        "signals": {name: round(share.value, 3) for name, share in found.items()},
        "arithmetic": score.arithmetic(found, mode, ceiling),
        "corrections": corrections,
        "confidence": score.confidence(settled_total(state, ledger), corrections),
    }


def consensus(state: State, ledger: Ledger) -> int:
    """How many claims separate workers reached from independent sources."""
    voices = Voices(state.sources)
    merged = [f for f in ledger.usable() if any(other.task != f.claim.task for other in f.merged)]
    return sum(voices.count(item.source for item in finding.support) > 1 for finding in merged)
