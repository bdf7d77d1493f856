"""An unattended run: the engine starts the workers itself."""

import shlex
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, NoReturn

from surefoot.config.load import load
from surefoot.engine import advance
from surefoot.engine.flags import check
from surefoot.engine.journal import Run, driving
from surefoot.errors import InputError, RefusedError, explain
from surefoot.model import Json
from surefoot.ops import Arg, Caller, Operation, Option, Reply
from surefoot.ops._flags import WORKFLOW, WorkflowFlags
from surefoot.ops._live import LiveView
from surefoot.ops._shared import text_or_stdin
from surefoot.report import progress
from surefoot.workers import kinds, readiness
from surefoot.workers.driver import BlockedError, drive
from surefoot.workers.orders import Worker

HANDOFFS = ("external_handoffs", "on_complete")
WORKER_HELP = "auto, claude, codex, extractive or a command line. Default auto, or `worker` in your own config."


class Signalled(BaseException):
    def __init__(self, number: int) -> None:
        self.number = number


@dataclass(frozen=True, kw_only=True)
class Args:
    workflow: Annotated[str | None, WORKFLOW] = None
    question: Annotated[str | None, Arg()] = None
    worker: Annotated[str | None, Option(WORKER_HELP, "WORKER")] = None
    yes: Annotated[bool, Option("Approve the plan without being asked.")] = False
    resume: Annotated[str | None, Option("Go on with a run, or redo its failed tasks.", "RUN", path=True)] = None
    flags: WorkflowFlags


def run(caller: Caller, args: Args) -> Reply:
    """Research a question from start to report, with no agent to lead it.

    WORKFLOW is deep-research, research, recon, deep-recon or audit. The exit code is 0 only for a complete run.

    \b
    Examples:
      surefoot run research 'Where are retries configured?' --yes
      surefoot run deep-research 'Can SQLite in WAL mode live on NFS?' --worker claude --max-cost 5 --yes
      surefoot run --resume research/deep-research-wal-on-nfs-2026-01-05
    """
    workflow, question, name, resume = args.workflow, args.question, args.worker, args.resume
    if bool(resume) == bool(workflow) or (workflow and question is None):
        raise InputError("Give a workflow and a question, or else --resume RUN.")
    cwd, options = Path.cwd(), args.flags
    if resume:
        current = Run.open(resume)
        check(advance.workflow_of(current), options)
        worker = readiness.earlier_worker(current, cwd) if name is None else kinds.choose(name, cwd)
    else:
        name = load(cwd).worker if name is None else name
        worker = kinds.choose(name, cwd)
        current = readiness.begin(workflow or "", text_or_stdin(question or ""), options, worker, cwd)
    if name == "auto" and not current.state.publication:
        why = "neither claude nor codex is installed" if worker.kind == "extractive" else "it is installed"
        caller.warn(f"Using the {worker.name} worker, since {why}. --worker chooses another.")
    with driving(current), _signals_raised():
        try:
            if resume and (note := readiness.take_up(current, worker, options, cwd)):
                caller.warn(note)
            if not resume:
                readiness.check_sight(current, worker)
            _see_through(caller, current, worker, args.yes)
        except BlockedError as error:
            return _stopped(caller, current, "blocked", str(error), 1)
        except OSError as error:
            return _stopped(caller, current, "blocked", f"Error: {explain(error)}", 1)
        except Signalled as stop:
            return _stopped(caller, current, "failed", "Interrupted. All finished work is kept.", 128 + stop.number)
    return _report(caller, current)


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


def _see_through(caller: Caller, current: Run, worker: Worker, yes: bool) -> None:
    if current.state.publication:
        advance.advance(current)  # A driver may have died before it wrote the files.
        return
    caller.warn((advance.workflow_of(current).preview or progress.plan_text)(current.state))
    caller.warn(f"Run: {current.folder}")
    if not current.state.approved:
        readiness.check_provider(current, worker)
        _approve(caller, current, yes)
    readiness.check_search(current, worker)
    view = LiveView(current, caller)
    try:
        drive(current, worker, view.show)
    finally:
        view.close()
    if not current.state.publication:
        raise BlockedError(f"The run needs approval again: {current.state.history[-1].get('reason', 'it changed')}.")


def _approve(caller: Caller, current: Run, yes: bool) -> None:
    if not yes and not caller.can_ask:
        raise BlockedError("Nothing has launched: the plan needs approval, which --yes gives.")
    if not yes and not caller.confirm("Go ahead?"):
        advance.decline(current)
        raise BlockedError("Nothing has launched.")
    try:
        advance.approve(current, "--yes" if yes else "person")
    except RefusedError as error:
        raise BlockedError(str(error)) from None


def _stopped(caller: Caller, current: Run, status: str, reason: str, code: int) -> Reply:
    """End without a report. The journal is read afresh, since a signal may have come in the middle of reading it."""
    current = Run.open(current.folder)
    needs_yes = not current.state.approved or advance.workflow_of(current).policy(current.state.frame).approve_on_resume
    command = f"surefoot run --resume {shlex.quote(str(current.folder))}" + (" --yes" if needs_yes else "")
    with suppress(OSError):  # The terminal may be gone, or the log's disk full.
        caller.warn(f"{reason}\nTo go on: {command}")
    summary = progress.summary(current.state, current.folder)
    return Reply(summary | {"status": status, "reason": reason, "resume": command}, "", code)


def _report(caller: Caller, current: Run) -> Reply:
    state = current.state
    summary = progress.summary(state, current.folder)
    handoffs: Json = {key: state.frame.config[key] for key in HANDOFFS if key in state.frame.config}
    if not caller.wants_json:
        for instruction in (text for texts in handoffs.values() for text in texts):
            caller.warn(f"Left for you, from this project's config: {instruction}")
    return Reply(summary | handoffs, advance.outcome_text(current), 0 if summary["status"] == "complete" else 1)


OPERATION = Operation(args=Args, run=run)
