"""An unattended run: the engine starts the workers itself."""

import shlex
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NoReturn

import click

from surefoot.cli.flags import WorkflowCommand, given, question_text, workflow_argument
from surefoot.cli.live import LiveView
from surefoot.cli.options import json_option
from surefoot.cli.output import finish, has_terminal, say, say_json, warn
from surefoot.config.load import load
from surefoot.engine import advance
from surefoot.engine.flags import check
from surefoot.engine.journal import Run, driving
from surefoot.errors import RefusedError
from surefoot.model import Json
from surefoot.report import progress
from surefoot.workers import kinds, readiness
from surefoot.workers.driver import BlockedError, drive
from surefoot.workers.orders import Worker

HANDOFFS = ("external_handoffs", "on_complete")
WORKER_HELP = "auto, claude, codex, extractive or a command line. Default auto, or `worker` in your own config."


class Signalled(BaseException):
    def __init__(self, number: int) -> None:
        self.number = number


@click.command(cls=WorkflowCommand)
@click.argument("workflow", type=workflow_argument, metavar="WORKFLOW", required=False)
@click.argument("question", required=False)
@click.option("--worker", "name", metavar="WORKER", help=WORKER_HELP)
@click.option("--yes", is_flag=True, help="Approve the plan without being asked.")
@click.option("--resume", metavar="RUN", type=click.Path(), help="Go on with a run, or redo its failed tasks.")
@json_option
def run(
    workflow: str | None,
    question: str | None,
    name: str | None,
    yes: bool,
    resume: str | None,
    as_json: bool,
    **flags: Any,
) -> None:
    """Research a question from start to report, with no agent to lead it.

    WORKFLOW is deep-research, research, recon or deep-recon. The exit code is 0 only for a complete run.

    \b
    Examples:
      surefoot run research 'Where are retries configured?' --yes
      surefoot run deep-research 'Can SQLite in WAL mode live on NFS?' --worker claude --max-cost 5 --yes
      surefoot run --resume research/deep-research-wal-on-nfs-2026-01-05
    """
    if bool(resume) == bool(workflow) or (workflow and question is None):
        raise click.UsageError("Give a workflow and a question, or else --resume RUN.")
    cwd, options = Path.cwd(), given(flags)
    if resume:
        current = Run.open(resume)
        check(advance.workflow_of(current), options)
        worker = readiness.earlier_worker(current, cwd) if name is None else kinds.choose(name, cwd)
    else:
        name = load(cwd).worker if name is None else name
        worker = kinds.choose(name, cwd)
        current = readiness.begin(workflow or "", question_text(question or ""), options, worker, cwd)
    if name == "auto" and not current.state.publication:
        why = "neither claude nor codex is installed" if worker.kind == "extractive" else "it is installed"
        warn(f"Using the {worker.name} worker, since {why}. --worker chooses another.")
    with driving(current), _signals_raised():
        try:
            if resume and (note := readiness.take_up(current, worker, options, cwd)):
                warn(note)
            _see_through(current, worker, yes)
        except BlockedError as error:
            _stopped(current, as_json, "blocked", str(error), 1)
        except OSError as error:
            _stopped(current, as_json, "blocked", f"Error: {error}. Free some space, or check the permissions.", 1)
        except Signalled as stop:
            _stopped(current, as_json, "failed", "Interrupted. All finished work is kept.", 128 + stop.number)
    _report(current, as_json)


@contextmanager
def _signals_raised() -> Iterator[None]:
    """Turn the first request to stop into an exception. A second one acts as usual, and the wardens clean up."""

    def restore() -> None:
        for number, handler in earlier.items():
            signal.signal(number, handler)

    def handle(number: int, frame: object) -> NoReturn:
        restore()
        raise Signalled(number)

    numbers = [signal.SIGINT, signal.SIGTERM]
    if (hangup := getattr(signal, "SIGHUP", None)) and signal.getsignal(hangup) != signal.SIG_IGN:  # as under nohup
        numbers.append(hangup)
    earlier = {number: signal.getsignal(number) for number in numbers}
    for number in numbers:
        signal.signal(number, handle)
    try:
        yield
    finally:
        restore()


def _see_through(current: Run, worker: Worker, yes: bool) -> None:
    if current.state.publication:
        advance.advance(current)  # A driver may have died before it wrote the files.
        return
    warn((advance.workflow_of(current).preview or progress.plan_text)(current.state))
    warn(f"Run: {current.folder}")
    if not current.state.approved:
        readiness.check_provider(current, worker)
        _approve(current, yes)
    readiness.check_search(current, worker)
    view = LiveView(current)
    try:
        drive(current, worker, view.show)
    finally:
        view.close()
    if not current.state.publication:
        raise BlockedError(f"The run needs approval again: {current.state.history[-1].get('reason', 'it changed')}.")


def _approve(current: Run, yes: bool) -> None:
    if not yes and not has_terminal():
        raise BlockedError("Nothing has launched: the plan needs approval, which --yes gives.")
    if not yes and not click.confirm("Go ahead?", err=True):
        advance.withdraw_approval(current, "the user declined the plan")
        raise BlockedError("Nothing has launched.")
    try:
        advance.approve(current, "--yes" if yes else "person")
    except RefusedError as error:
        raise BlockedError(str(error)) from None


def _stopped(current: Run, as_json: bool, status: str, reason: str, code: int) -> NoReturn:
    """End without a report. The journal is read afresh, since a signal may have come in the middle of reading it."""
    current = Run.open(current.folder)
    needs_yes = not current.state.approved or advance.workflow_of(current).policy(current.state.frame).approve_on_resume
    command = f"surefoot run --resume {shlex.quote(str(current.folder))}" + " --yes" * needs_yes
    with suppress(OSError):  # The terminal may be gone, or the log's disk full.
        if as_json:
            summary = progress.summary(current.state, current.folder)
            say_json(summary | {"status": status, "reason": reason, "resume": command})
        warn(f"{reason}\nTo go on: {command}")
    raise click.exceptions.Exit(code)


def _report(current: Run, as_json: bool) -> NoReturn:
    state = current.state
    summary = progress.summary(state, current.folder)
    handoffs: Json = {key: state.frame.config[key] for key in HANDOFFS if key in state.frame.config}
    if as_json:
        say_json(summary | handoffs)
    else:
        say(advance.outcome_text(current))
        for instruction in (text for texts in handoffs.values() for text in texts):
            warn(f"Left for you, from this project's config: {instruction}")
    finish(summary["status"] == "complete")
