"""The conditional debate. Only evidence that passes the quote check moves a claim."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from surefoot.engine.workflow import Check, Size, Step, Work, ledger_of
from surefoot.evidence.states import Finding, Ledger
from surefoot.model import Access, Frame, Json, Task, Terms
from surefoot.state import State
from surefoot.steps import tasks
from surefoot.steps.seek import seek
from surefoot.steps.verifier import blind_task, is_reviewable
from surefoot.text import count
from surefoot.workflows.deep_research.settings import Settings, settings

CALLS = 4
MOST_CLAIMS = 6
SIDES = {
    "skeptic": "look for evidence that these claims are wrong",
    "advocate": "look for independent evidence that they are right",
}


def uses_skill(frame: Frame) -> bool:
    return bool(frame.facts.get("brainstorm")) and not frame.worker


def debate_steps(frame: Frame, chosen: Settings) -> Iterator[Step]:
    yield Check("trigger", trigger)
    if chosen.debate == "off":
        return
    when = "" if chosen.debate == "force" else "sources conflict, or a key claim is contestable"
    size = Size(1 if uses_skill(frame) else 2, CALLS)
    what = "/codex-brainstorm argues" if uses_skill(frame) else "a skeptic and an advocate argue"
    what += f"; about {size.workers * (tasks.TOKENS_A_TASK + CALLS * tasks.TOKENS_A_CALL):,} tokens"
    for number in range(1, (1 if uses_skill(frame) else chosen.debate_rounds) + 1):
        again = when if number == 1 else "the round before brought evidence"
        yield Work(f"debate-{number}", partial(argue, number), what=what, size=size, when=again)
    yield Work("judge", judge, what="read what they brought", when="they brought evidence")


def contestable(state: State, ledger: Ledger) -> list[Finding]:
    """Key claims that could be wrong in their one source. That a manual has no second publisher is no ground."""
    named = {*state.rows("proof", "contestable"), *(row["claim"] for row in state.rows("reassess", "concerns"))}
    found = [f for f in ledger.usable() if f.id in named and not f.corroborated]
    return [f for f in found if not f.primary or f.id in state.rows("proof", "contestable")]


def subjects(state: State, ledger: Ledger) -> list[Finding]:
    """The claims to argue over: all from the web or all from local files, as no task may have both."""
    quoted = [finding for finding in ledger.usable() if finding.claim.kind == "quoted"]
    doubted = contestable(state, ledger)
    ranked = sorted(
        tasks.fair_share(quoted, len(quoted)),
        key=lambda f: (not f.counter, f not in doubted, not f.load_bearing, f.corroborated),
    )
    # A worker that saw anything private may have named it, whatever its sentence cites.
    private = {name for name, progress in state.tasks.items() if progress.task.access != "web"}
    web = [finding for finding in ranked if tasks.is_from_web(finding) and finding.claim.task not in private]
    return (web or [f for f in ranked if all(item.source_type == "code" for item in f.evidence)])[:MOST_CLAIMS]


def trigger(state: State) -> Json:
    """`{held, why}`: whether there is a debate, and what set it off or why nothing did."""
    chosen, ledger = settings(state.frame), ledger_of(state)
    if chosen.debate == "off":
        return {"held": False, "why": "debate is off"}
    if not subjects(state, ledger):
        return {"held": False, "why": "there was no claim to argue over"}
    if chosen.debate == "force":
        return {"held": True, "why": "compliance mode requires one" if chosen.mode == "compliance" else "it was forced"}
    reasons = _conflicts(ledger, chosen.mode)
    if doubted := contestable(state, ledger):
        reasons.append(f"{count(len(doubted), 'key claim')} may be wrong in the one source")
    return {"held": bool(reasons), "why": "; ".join(reasons) or "no conflict is open, and no key claim is contestable"}


def _conflicts(ledger: Ledger, mode: str) -> list[str]:
    disputed = [finding for finding in ledger.values() if finding.status == "contested" and finding.counter]
    counted = [f for f in disputed if mode == "decision" or f.load_bearing or any(review.major for review in f.reviews)]
    return [f"{count(len(counted), 'claim')} in open conflict"] if counted else []


def moved(state: State, step: str) -> set[str]:
    """The claims for or against which a step, or any whose name starts so, brought a matched quote."""
    names = {name for name, progress in state.tasks.items() if progress.task.step.startswith(step)}
    reviews = [review for review in state.reviews if review.task in names]
    return {review.claim for review in reviews if any(item.grade == "matched" for item in review.evidence)}


def argue(number: int, state: State) -> list[Task]:
    goes_on = number == 1 or (moved(state, f"debate-{number - 1}") and not uses_skill(state.frame))
    if not state.checks["trigger"]["held"] or not goes_on or not (findings := subjects(state, ledger_of(state))):
        return []
    web = tasks.is_from_web(findings[0])
    access: Access = "web" if web else "local"
    # A qualification is in the words of a reviewer, who may have read the user's files too.
    is_safe = not web or all(map(tasks.is_public, state.sources))

    def about(finding: Finding) -> Json:
        return tasks.claim_row(finding if is_safe else replace(finding, qualifications=()), quotes=True)

    task = seek("brainstorm", "brainstormer", findings, access=access, calls=CALLS if web else 0, about=about)
    if uses_skill(state.frame):
        return [replace(task, by_lead=True)]
    return [
        replace(
            task,
            id=f"{side}-{number}",
            role="debater",
            input={"your_side": aim} | task.input,
            settings=Terms(other_harness=side == "skeptic"),
        )
        for side, aim in SIDES.items()
    ]


def judge(state: State) -> list[Task]:
    ledger, claims = ledger_of(state), moved(state, "debate-")
    findings = [finding for finding in ledger.values() if finding.id in claims and is_reviewable(finding)]
    return [blind_task("judge", "validator", findings, ledger)] if findings else []


def account(state: State) -> str:
    decision = state.checks["trigger"]
    rounds = [progress for progress in state.tasks.values() if progress.task.step.startswith("debate-")]
    if not any(progress.result for progress in rounds):
        return f"A debate was due, because {decision['why']}, but no debater finished."
    claims = count(len(moved(state, "debate-")), "claim")
    return f"A debate ran, because {decision['why']}. It brought checked evidence on {claims}."
