"""The conditional debate. Only evidence that passes the quote check moves a claim."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from surefoot.engine.workflow import Check, Step, Work, ledger_of
from surefoot.evidence.states import Finding, Ledger
from surefoot.model import Frame, Json, PlannedStep, Task
from surefoot.state import State
from surefoot.steps import tasks as steps
from surefoot.text import count
from surefoot.workflows.deep_research import score, scoring
from surefoot.workflows.deep_research.settings import Settings, settings

CALLS = 4
MOST_CLAIMS = 6
SIDES = {
    "skeptic": "look for evidence that these claims are wrong",
    "advocate": "look for independent evidence that they are right",
}


def uses_skill(frame: Frame) -> bool:
    return bool(frame.facts.get("brainstorm")) and not frame.worker


def planned_steps(frame: Frame, chosen: Settings) -> list[PlannedStep]:
    if chosen.debate == "off":
        return []
    how = (
        "/codex-brainstorm argues"
        if uses_skill(frame)
        else f"two workers argue, {count(chosen.debate_rounds, 'round')},"
    )
    step = PlannedStep("debate", "", 1 + (1 if uses_skill(frame) else 2 * chosen.debate_rounds), CALLS)
    what = f"{how} and one judges; about {steps.tokens(step):,} tokens"
    condition = "" if chosen.debate == "force" else "claims conflict, verification is low or the stakes are high"
    return [replace(step, what=what, condition=condition)]


def debate_steps(chosen: Settings) -> Iterator[Step]:
    yield Check("trigger", trigger)
    for number in range(1, chosen.debate_rounds + 1):
        yield Work(f"debate-{number}", partial(argue, number))
    yield Work("judge", judge)


def subjects(ledger: Ledger) -> list[Finding]:
    """The claims to argue over: all from the web or all from local files, as no task may have both."""
    quoted = [finding for finding in ledger.usable() if finding.claim.kind == "quoted"]
    ranked = sorted(
        steps.fair_share(quoted, len(quoted)), key=lambda f: (not f.counter, not f.load_bearing, f.corroborated)
    )
    web = [finding for finding in ranked if steps.is_from_web(finding)]
    return (web or [f for f in ranked if all(item.source_type == "code" for item in f.evidence)])[:MOST_CLAIMS]


def trigger(state: State) -> Json:
    """`{held, why}`: whether there is a debate, and what set it off or why nothing did."""
    chosen, ledger = settings(state.frame), ledger_of(state)
    if chosen.debate == "off":
        return {"held": False, "why": "debate is off"}
    if not subjects(ledger):
        return {"held": False, "why": "there was no claim to argue over"}
    if chosen.debate == "force":
        return {"held": True, "why": "compliance mode requires one" if chosen.mode == "compliance" else "it was forced"}
    reviewed = any(progress.status == "done" for progress in state.in_step("verify"))
    reasons = [*_conflicts(ledger, chosen.mode), *(_thin_evidence(state, ledger, chosen.mode) if reviewed else ())]
    if (stakes := state.tasks["plan"].data.get("stakes", "none")) != "none":
        reasons.append(f"the stakes are high ({stakes.replace('-', ' ')})")
    # A review that did not run is an outage, which is no finding about the evidence.
    calm = (
        "the key claims are corroborated or settled by a primary source" if reviewed else "no review ran to set one off"
    )
    return {"held": bool(reasons), "why": "; ".join(reasons) or f"no major conflict is open, and {calm}"}


def _conflicts(ledger: Ledger, mode: str) -> list[str]:
    disputed = [finding for finding in ledger.values() if finding.status == "contested" and finding.counter]
    counted = [f for f in disputed if mode == "decision" or f.load_bearing or any(review.major for review in f.reviews)]
    return [f"{count(len(counted), 'claim')} in open conflict"] if counted else []


def _thin_evidence(state: State, ledger: Ledger, mode: str) -> list[str]:
    """A claim that an affirmed primary source settles counts toward neither trigger."""
    key_claims, reasons = scoring.critical(ledger), []
    unsettled = [finding for finding in key_claims if finding.corroborated or not finding.primary]
    cross = score.Share(sum(finding.corroborated for finding in unsettled), len(unsettled))
    if unsettled and cross.value < (0.7 if mode == "decision" else 0.5):
        reasons.append(
            f"only {cross.part} of {count(cross.whole, 'key claim')} that no primary source settles had a second source"
        )
    total = scoring.settled_total(state, ledger)
    if total < score.NEEDS_DEBATE and unsettled:
        reasons.append(
            f"the score was {total}, counting settled claims as verified, which is below {score.NEEDS_DEBATE}"
        )
    return reasons


def moved(state: State, step: str) -> set[str]:
    """The claims for or against which a step, or any whose name starts so, brought a matched quote."""
    reviews = [review for review in state.reviews if state.tasks[review.task].task.step.startswith(step)]
    return {review.claim for review in reviews if any(item.grade == "matched" for item in review.evidence)}


def argue(number: int, state: State) -> list[Task]:
    goes_on = number == 1 or (moved(state, f"debate-{number - 1}") and not uses_skill(state.frame))
    if not state.checks["trigger"]["held"] or not goes_on or not (findings := subjects(ledger_of(state))):
        return []
    web = steps.is_from_web(findings[0])
    claims, given = tuple(f.id for f in findings), {"claims": [steps.claim_row(f, quotes=True) for f in findings]}
    task = Task(
        "brainstorm", "brainstormer", "Debate", "web" if web else "local", CALLS * web, claims=claims, input=given
    )
    if uses_skill(state.frame):
        return [replace(task, by_lead=True)]
    return [
        replace(
            task,
            id=f"{side}-{number}",
            role="debater",
            input={"your_side": aim} | given,
            settings={"other_harness": side == "skeptic"},
        )
        for side, aim in SIDES.items()
    ]


def judge(state: State) -> list[Task]:
    ledger, claims = ledger_of(state), moved(state, "debate-")
    findings = [finding for finding in ledger.values() if finding.id in claims and steps.is_reviewable(finding)]
    return [steps.blind_task("judge", "validator", findings, ledger)] if findings else []


def account(state: State) -> str:
    decision = state.checks["trigger"]
    if not decision["held"]:
        return f"No debate ran: {decision['why']}."
    tasks = [progress for progress in state.tasks.values() if progress.task.step.startswith("debate-")]
    if not any(progress.result for progress in tasks):
        return f"A debate was due, because {decision['why']}, but no debater finished."
    claims = count(len(moved(state, "debate-")), "claim")
    return f"A debate ran, because {decision['why']}. It brought checked evidence on {claims}."
