"""Moving a run forward. Both drivers, the lead agent and `surefoot run`, go through these functions."""

import time
from pathlib import Path

from surefoot.engine import decide, publish, trust
from surefoot.engine.journal import Run
from surefoot.engine.workflow import Workflow, load
from surefoot.errors import InputError, RefusedError, did_you_mean
from surefoot.model import FailureKind
from surefoot.state import Progress, State, event


def workflow_of(run: Run) -> Workflow:
    return load(run.state.frame.workflow)


def advance(run: Run, *, outside_work: bool = True) -> State:
    """Do all that can be done without a worker: issue tasks, run checks, render and publish. Safe to repeat."""
    workflow = workflow_of(run)
    check_approval(run)
    while True:
        with run.editing():
            pending = _record_decisions(run, workflow)
            if not (pending and outside_work):
                publish.write_files(run, workflow)
                return run.state
        outcome = pending.action(run, pending.request)
        with run.editing():
            if pending.step not in run.state.closed:
                run.append(event("checked", step=pending.step, outcome=outcome))


def _record_decisions(run: Run, workflow: Workflow) -> decide.Perform | None:
    while decision := decide.decide(workflow, run.state, time.time()):
        if isinstance(decision, decide.Perform):
            return decision
        run.append(*([publish.publication(run, workflow)] if isinstance(decision, decide.Publish) else decision))
    return None


def outcome_text(run: Run) -> str:
    """What a finished run says in the terminal."""
    return workflow_of(run).handoff(run.state, run.folder)


def render_again(run: Run, *, briefing: bool) -> None:
    if briefing and not (run.state.publication or {}).get("report"):
        raise RefusedError(f"The run has no report yet. To publish what there is: surefoot next {run.folder} --finish")
    with run.editing():
        if briefing and not run.state.wants_briefing:
            run.append(event("briefing-asked"))
        publish.write_files(run, workflow_of(run), again=True)


def approve(run: Run, by: str, digest: str = "") -> None:
    """Record approval, by a `person`, an `agent` or `--yes`. `digest` is the start of the one that they were shown."""
    with run.editing():
        current = run.state.envelope_digest
        if not current.removeprefix("sha256:").startswith(digest):
            raise RefusedError(f"The plan has changed since it was shown. See it again: surefoot next {run.folder}")
        trust.note(run, "approved", current)
        if not run.state.approved and not run.state.publication:
            workflow_of(run).before_approval(run)
            run.append(event("approved", by=by, digest=current))


def withdraw_approval(run: Run, reason: str) -> None:
    """Put the run back to awaiting approval, as when the harness cannot run what was approved."""
    run.record(event("unapproved", reason=reason))


def decline(run: Run) -> None:
    """The user's no. A finished run that was asked for more stands as it was."""
    with run.editing():
        if run.state.shelved:
            run.append(event("dropped"))
            publish.write_files(run, workflow_of(run))
        elif not run.state.publication:
            run.append(event("unapproved", reason="the user declined the plan"))


def check_approval(run: Run) -> None:
    if reason := trust.doubt(run):
        withdraw_approval(run, reason)


def finish(run: Run, reason: str, *, write: bool = False) -> None:
    """Launch nothing more. With `write`, running tasks may end and the writer still runs."""
    with run.editing():
        earlier = run.state.finishing
        if not run.state.publication and (not earlier or (earlier["write"] and not write)):
            run.append(event("finishing", reason=reason, write=write and run.state.approved))


def fail(run: Run, task: str, kind: FailureKind, reason: str, *, attempt: int = 0, wait: float = 0) -> None:
    """End a running attempt as failed; the workflow's policy says whether the task is tried again."""
    with run.editing():
        progress = progress_of(run.state, task)
        if progress.status == "running" and attempt in (0, progress.attempt):
            policy = workflow_of(run).policy(run.state.frame)
            run.append(decide.failure(policy, progress, kind, reason, time.time(), wait))


def reissue_overdue(run: Run) -> dict[str, str]:
    """In a run that a lead drives, name each overdue task and why, and give it up if the policy allows."""
    now, state = time.time(), run.state
    running = [progress for progress in state.tasks.values() if progress.status == "running"]
    late = {p.task.id: reason for p in running if not p.task.by_lead and (reason := decide.overdue(state, p, now))}
    if workflow_of(run).policy(state.frame).reissue_overdue:
        for task, reason in late.items():
            fail(run, task, "timeout", reason, attempt=state.tasks[task].attempt)
    return late


def resume(run: Run, *, new_worker: bool = False) -> None:
    """Take over a run whose driver has gone, or reopen a partial one at its failed tasks. Hold `driving` first."""
    for progress in list(run.state.tasks.values()):
        # A lead may never have launched the worker, whereas `surefoot run` starts one as soon as it is issued.
        launched = run.state.frame.worker or new_worker or progress.touched_at != progress.issued_at
        if progress.status == "running" and launched:
            fail(run, progress.task.id, "interrupted", "its driver stopped before it ended")
    workflow = workflow_of(run)
    with run.editing():
        if run.state.publication and (reopening := decide.resumption(workflow, run.state, new_worker=new_worker)):
            run.append(reopening)
        if not run.state.publication and run.state.approved and workflow.policy(run.state.frame).approve_on_resume:
            run.append(event("unapproved", reason="the run was resumed"))
    check_approval(run)


def progress_of(state: State, task: str) -> Progress:
    if task not in state.tasks:
        known = ", ".join(state.tasks) or "none yet"
        raise InputError(f"This run has no task {task!r}.{did_you_mean(task, state.tasks)} Its tasks: {known}.")
    return state.tasks[task]


def handle(run: Run, progress: Progress) -> Path:
    """The folder of a task's current attempt. Its path is how a worker names the attempt: `--task PATH`."""
    return run.path(f"tasks/{progress.task.id}.{progress.attempt}")
