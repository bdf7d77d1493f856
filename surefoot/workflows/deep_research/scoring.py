"""The completeness score's signals, counted from a run."""

from surefoot.evidence.independence import Voices
from surefoot.evidence.states import Finding, Ledger
from surefoot.model import Evidence, Json
from surefoot.prose.drafts import inline
from surefoot.state import State
from surefoot.steps.draft import current
from surefoot.workflows.deep_research import score
from surefoot.workflows.deep_research.score import Share
from surefoot.workflows.deep_research.settings import settings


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
