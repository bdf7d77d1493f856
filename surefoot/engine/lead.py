"""The driver that a lead agent turns, one `next` at a time."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from surefoot.engine import advance, briefs, handles
from surefoot.engine.journal import Run, driving
from surefoot.files import path_from, write_atomic
from surefoot.model import Json
from surefoot.prose.secrets import redact
from surefoot.report import instructions, progress
from surefoot.report.pages import brief_pages
from surefoot.state import Progress, event
from surefoot.text import shorten


@dataclass(frozen=True)
class LeadReport:
    """What the lead has seen since it last asked."""

    stop: bool = False
    lost: tuple[str, ...] = ()
    refused: tuple[str, ...] = ()
    unavailable: bool = False
    resume: bool = False
    reason: str = ""


def step(run: Run, report: LeadReport) -> list[str]:
    """Take in the lead's report and move the run on. Returns what the lead should know besides its next move."""
    with driving(run):
        if run.state.frame.worker and not (report.stop or run.state.publication):
            return []  # Its tasks are for processes, which only `surefoot run` starts.
        if report.resume:
            advance.resume(run)
        if report.unavailable:
            advance.withdraw_approval(
                run, f"provider/dispatch: {report.reason or 'the harness cannot run these workers'}"
            )
        failures = [_take_loss(run, task, report) for task in (*report.lost, *report.refused)]
        if report.stop:
            advance.finish(run, "the run was told to finish")
        late = {} if report.stop else advance.reissue_overdue(run)
        advance.advance(run)
    return [*filter(None, failures), *(f"{task} is overdue: {reason}." for task, reason in late.items())]


def _take_loss(run: Run, task: str, report: LeadReport) -> str:
    """A result outlives its worker's stream, and a worker that has been heard from was not refused."""
    run.refresh()
    each = advance.progress_of(run.state, task)
    refused = task in report.refused and each.touched_at == each.issued_at
    reason = report.reason or ("the harness refused" if refused else "the lead saw its worker end")
    if each.status == "done" and reason not in each.diagnostics and not run.state.publication:
        run.record(event("diagnosed", task=task, text=shorten(redact(reason).text, 500)))
        return f"{task} had handed in its result, which stands."
    if each.status != "running":
        return ""
    advance.fail(run, task, "dispatch" if refused else "no-output", reason)
    return f"{task} failed ({each.failures[-1].blame}), and is {'not tried' if each.settled else 'tried'} again."


def directive(run: Run, cwd: Path, notices: Sequence[str], via: str = "cli") -> Json:
    """The run's summary, with `text` for the lead and the tasks that it should `launch`."""
    state, workflow = run.state, advance.workflow_of(run)
    name = shlex.quote(path_from(cwd, run.folder))
    running = [each for each in state.tasks.values() if each.status == "running" and state.approved]
    launch = [_launch(run, each) for each in running]
    if state.publication:
        text = instructions.ending(state, name, advance.outcome_text(run))
    elif not state.approved:
        text = instructions.approval(state, name, (workflow.preview or progress.plan_text)(state), via)
    elif state.frame.worker:
        launch, text = [], f"This run's workers are processes. To go on: surefoot run --resume {name}"
    elif state.frame.options.get("fact") and len(running) == 1 and running[0].task.by_lead:
        text = briefs.brief(run, running[0], launch[0]["short"], via)
    else:
        text = instructions.dispatch(state, name, launch, via)
    return progress.summary(state, run.folder) | {"launch": launch, "text": "\n".join([*notices, text])}


def _launch(run: Run, each: Progress) -> Json:
    handle, short = advance.handle(run, each), handles.short(run, each)
    if not (handed_out := (path := handle / "brief.md").exists()):
        write_atomic(path, briefs.brief(run, each, short))
    task = each.task
    usual = "surefoot-web" if task.access == "web" else "surefoot-reader"
    return {
        "task": task.id,
        "role": task.role,
        "agent": "lead" if task.by_lead else run.state.frame.envelope.details.get("agent", usual),
        "handle": handle.as_posix(),
        "short": short,
        "handed_out": handed_out,
        "pages": len(brief_pages(path.read_text(encoding="utf-8"))),
        "brief": path.as_posix(),
        "started": each.touched_at != each.issued_at,
        "target": run.state.frame.target(task),
    }
