"""The run's findings: the engine's ledger, with a bar for `verified` that every required review must pass."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from surefoot.evidence import states
from surefoot.evidence.states import WEAKEST_FIRST, Finding, Ledger
from surefoot.model import Json, Question, Review, Status
from surefoot.state import State
from surefoot.steps.reporting import Writeup
from surefoot.steps.tasks import fair_share
from surefoot.workflows.recon.packet.contract import RESOLUTION, REVIEWS, achieved, required_reviews
from surefoot.workflows.recon.packet.reviews import NOT_REVIEWED, Opinion, best_state
from surefoot.workflows.recon.settings import settings_of
from surefoot.workflows.recon.sources import PIN_STEP, pins_of

CONDITION_STEP = "condition"
STALE = "A source of it changed before the packet was published."
RELATIONS = {"affirmed": "supports", "qualified": "context"}  # of a review's evidence; any other contradicts


def completed(state: State) -> set[str]:
    """The waves that have a complete lane."""
    return {progress.task.role for progress in state.tasks.values() if progress.status == "done"}


def is_triggered(state: State) -> bool:
    return bool((state.checks.get(CONDITION_STEP) or {}).get("disposition") == "triggered")


def compilation(state: State) -> Json:
    return state.tasks["compile"].data if "compile" in completed(state) else {}


def in_order(found: Ledger) -> list[Finding]:
    """The claims that matter most come first, with a turn for each question, since a brief holds only so many."""
    return fair_share(found.values(), len(found))


def drafted(state: State) -> Ledger:
    """Before any review. Only a lane that completed counts: a packet could name no dossier for any other's claims."""
    tasks = {name: p for name, p in state.tasks.items() if p.status == "done" and p.task.role not in REVIEWS}
    stale, has_profile = pins_of(state).stale, PIN_STEP not in state.closed or achieved(completed(state))
    found = states.grade(replace(state, tasks=tasks))
    for finding in list(found.values()):
        if finding.support and all(item.source in stale for item in finding.support):
            found[finding.id] = replace(finding, status="unsupported", reason=finding.reason or STALE)
        elif any(item.source in stale for item in finding.evidence) or (
            finding.status == "supported" and not has_profile
        ):
            found[finding.id] = replace(finding, status=_weaker(finding.status, "unresolved"))
    return found


def _weaker(*found: Status) -> Status:
    return min(found, key=WEAKEST_FIRST.index)


def reviews_of(state: State) -> dict[str, dict[str, Review]]:
    """Each complete review's verdicts by claim, in the engine's words."""
    done = {p.task.role: p.result for p in state.tasks.values() if p.status == "done" and p.result}
    return {mode: {each.claim: _read(each) for each in done[mode].reviews} for mode in REVIEWS if mode in done}


def _read(review: Review) -> Review:
    # A stored run may hold the format's own words.
    verdict = REVIEWS[review.role].verdicts.get(review.verdict, review.verdict)
    matched = [item for item in review.evidence if item.grade == "matched"]
    if review.role == RESOLUTION and not matched:
        verdict = "qualified"  # A dispute is settled by evidence or not at all.
    relation = RELATIONS.get(verdict, "contradicts")
    return replace(review, verdict=verdict, evidence=tuple(replace(item, relation=relation) for item in matched))


def is_reservation(review: Review) -> bool:
    """Whether a verifier affirmed the claim only with a condition that its statement leaves out."""
    return review.verdict == "affirmed" and bool(review.note) and REVIEWS[review.role].sees_excerpts


def grade(state: State) -> Ledger:
    """The reviews count once the run has ended, since only then is it known which were required."""
    found = drafted(state)
    if PIN_STEP not in state.closed:
        return found
    reviews, stale = reviews_of(state), pins_of(state).stale
    said = defaultdict(list)
    for name, opinion in _opinions(state, found, reviews):
        said[name].append(opinion)
    for name, finding in list(found.items()):
        own = [verdicts[name] for verdicts in reviews.values() if name in verdicts]
        brought = [item for review in own for item in review.evidence]
        status = best_state(finding.status, said[name])
        if finding.status == "unresolved" or any(item.source in stale for item in brought):
            status = _weaker(status, "unresolved")
        found[name] = replace(
            finding,
            status=status,
            evidence=(*finding.evidence, *(item for item in brought if item.relation == "contradicts")),
            reviews=(*finding.reviews, *own),
            affirmed=any(review.verdict == "affirmed" and REVIEWS[review.role].sees_excerpts for review in own),
            reason=finding.reason or next((review.note for review in own if review.verdict == "rejected"), ""),
        )
    return found


def _opinions(state: State, found: Ledger, reviews: dict[str, dict[str, Review]]) -> Iterator[tuple[str, Opinion]]:
    required = required_reviews(settings_of(state.frame).profile, achieved(completed(state)))
    for mode in dict.fromkeys([*required, *reviews]):
        data = state.tasks[REVIEWS[mode].name].data if mode in reviews else {}
        for name in found:
            if review := reviews.get(mode, {}).get(name):
                doubts = [row["text"] for row in data.get("issues", ()) if name in row["claims"] or not row["claims"]]
                doubts += [row["text"] for row in data.get("missing", ()) if name in row["claims"]]
                doubts += [review.note] if is_reservation(review) else []
                yield name, Opinion(mode, mode in required, review.verdict, doubts, [])
            elif mode in required:
                yield name, Opinion(mode, True, NOT_REVIEWED, [], [])


def open_questions(state: State, found: Ledger) -> dict[Question, str]:
    """Each open question, or open part of one, and why. In a packet a recorded absence is an answer too."""
    answered = [name for finding in found.usable() for name in finding.questions]
    unanswered = Writeup(state, found).unanswered(answered, compilation(state).get("open", ()))
    return {question: " ".join(reasons) for question, reasons in unanswered.items()}
