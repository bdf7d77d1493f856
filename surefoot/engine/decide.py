"""What a run does next. Pure: the same state and time give the same decision."""

from dataclasses import dataclass, replace
from itertools import dropwhile
from typing import Any

from surefoot.engine.upgrade import FORMAT
from surefoot.engine.workflow import Action, Check, Policy, Work, Workflow
from surefoot.model import FailureKind, Json
from surefoot.state import Progress, State, event, seconds, timestamp
from surefoot.text import shorten

BACKOFF_SECONDS = {"rate-limit": 5.0, "provider": 1.0}  # before the first retry; it triples each time


@dataclass(frozen=True)
class Perform:
    """The engine is to do a step's outside work and record the outcome."""

    step: str
    action: Action
    request: Any


class Publish:
    """Every step is closed."""


Decision = list[Json] | Perform | Publish  # an empty list of events means: wait


def decide(workflow: Workflow, state: State, now: float) -> Decision:
    if state.framed_in < FORMAT and not state.publication and (events := _catch_up(workflow, state, now)) is not None:
        return events
    if state.publication or not (state.approved or state.finishing):
        return []
    for step in workflow.steps(state):
        if step.name not in state.closed:
            return _check(step, state) if isinstance(step, Check) else _work(step, state, now)
    return Publish()


def _catch_up(workflow: Workflow, state: State, now: float) -> list[Json] | None:
    """For a run that an earlier version planned: its open step ends as approved, and new steps need a new approval."""
    steps = {step.name: step for step in workflow.steps(state)}
    for name in (name for name in state.steps if name not in state.closed):
        if not state.finishing and any(p.task.role not in workflow.roles for p in state.in_step(name)):
            return [event("resumed", forget=[name], retry=[])]
        if state.approved or state.finishing:
            return None if name in steps else _work(Work(name, lambda state: ()), state, now)
    envelope, approved = workflow.envelope(state.frame), {step.name for step in state.frame.envelope.steps}
    if state.finishing or all(step.name in approved for step in envelope.steps if step.workers):
        return None
    later = list(dropwhile(state.closed.__contains__, steps))
    checks = [name for name in later if name in state.checks]  # They would miss what the new steps bring.
    frame, reason = replace(state.frame, envelope=envelope), "an earlier version planned it, with other steps"
    return [event("resumed", forget=checks, retry=[]), event("framed", frame=frame, reason=reason)]


def _check(step: Check, state: State) -> Decision:
    request = step.request(state)
    if not step.action or not request:
        return [event("checked", step=step.name, outcome=None if step.action else request)]
    if not state.approved or (state.finishing and not step.closing):
        return [event("checked", step=step.name, outcome=None)]
    return Perform(step.name, step.action, request)


def _work(step: Work, state: State, now: float) -> list[Json]:
    if step.name not in state.steps:
        tasks = [replace(task, step=step.name, by_lead=task.by_lead or state.frame.inline) for task in step.plan(state)]
        return [event("opened", step=step.name, tasks=tasks)]
    unsettled = [progress for progress in state.in_step(step.name) if not progress.settled]
    if not unsettled:
        return [event("closed", step=step.name)]
    if state.finishing and not (step.closing and state.finishing["write"]):
        # A run that is winding down lets the running tasks end; one that is told to finish does not.
        cut = [progress for progress in unsettled if progress.status == "waiting" or not state.finishing["write"]]
        return [_cut_short(progress, state.finishing["reason"]) for progress in cut]
    ready = [p for p in unsettled if p.status == "waiting" and (not p.not_before or seconds(p.not_before) <= now)]
    slots = state.frame.envelope.concurrency - sum(progress.status == "running" for progress in unsettled)
    return [event("issued", task=p.task.id, attempt=p.attempt + 1) for p in ready[: max(slots, 0)]]


def _cut_short(progress: Progress, reason: str) -> Json:
    if progress.failures and progress.status == "waiting":
        reason += f", after: {progress.failures[-1].reason}"
    return event("failed", task=progress.task.id, attempt=progress.attempt, kind="cut-short", reason=reason)


def failure(policy: Policy, progress: Progress, kind: FailureKind, reason: str, now: float, wait: float = 0) -> Json:
    """The event for a failed attempt, which says whether and when the task is tried again."""
    group = next((kinds for kinds in policy.retries if kind in kinds), ())
    earlier = sum(failed.kind in group for failed in progress.failures)
    again = bool(group) and earlier < policy.retries[group]
    pause = wait or (BACKOFF_SECONDS[kind] * 3**earlier if kind in BACKOFF_SECONDS else 0)
    task, retry_at = progress.task.id, timestamp(now + pause) if again else None
    return event(
        "failed", task=task, attempt=progress.attempt, kind=kind, reason=shorten(reason, 500), retry_at=retry_at
    )


def overdue(state: State, progress: Progress, now: float) -> str:
    """Why a running attempt should be given up, by the time of its last progress; empty if it should not."""
    if now - seconds(progress.issued_at) > state.frame.deadline:
        return f"no result within its deadline of {state.frame.deadline:g} s"
    if now - seconds(progress.touched_at) > 2 * state.frame.interval:
        return f"no progress in two intervals of {state.frame.interval:g} s"
    return ""


def resumption(workflow: Workflow, state: State, *, new_worker: bool = False) -> Json | None:
    """The event that reopens a partial run at its failed tasks, if there is anything to redo.

    A later step is forgotten if it did no work, or if it judged or wrote up claims that may now have company.
    What one worker declined is offered only to a new one.
    """
    current = {step.name for step in workflow.steps(state)}
    retry = [p for p in state.failed if p.task.step in current and (new_worker or p.failures[-1].kind != "declined")]
    retry = [progress for progress in retry if workflow.policy(state.frame).redo_on_resume(state, progress)]
    if not retry:
        return None
    first = min(state.steps.index(progress.task.step) for progress in retry)
    gathers = any(p.task.access != "none" and not workflow.roles[p.task.role].reviews for p in retry)
    forget = [step for step in state.steps[first + 1 :] if _is_disposable(state.in_step(step), gathers)]
    return event("resumed", forget=forget, retry=[p.task.id for p in retry if p.task.step not in forget])


def _is_disposable(tasks: list[Progress], gathers: bool) -> bool:
    results = [progress for progress in tasks if progress.result]
    return not results or (gathers and all(p.task.access == "none" or p.task.revises for p in results))
