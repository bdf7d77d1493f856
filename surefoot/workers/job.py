"""One attempt, on a thread of its own: its worker's whole life, and the filing of what it hands in."""

import json
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from surefoot.engine import advance, briefs, decide
from surefoot.engine.attempts import Attempt
from surefoot.engine.journal import Run
from surefoot.engine.submit import submit
from surefoot.errors import InputError, RefusedError
from surefoot.files import read_json, write_atomic
from surefoot.model import Failure, Usage
from surefoot.state import event
from surefoot.workers import kinds
from surefoot.workers.orders import Order, Outcome, Worker

RESULT = "result.json"
INTERRUPTED = Failure("interrupted", "its driver was stopped")


class Job(threading.Thread):
    def __init__(self, folder: Path, task: str, attempt: int, worker: Worker, wake: Callable[[], None]) -> None:
        super().__init__(daemon=True)
        self.task, self.attempt, self.worker = task, attempt, worker
        self.stop = threading.Event()
        self.filing = self.over = False
        # What ends the whole run is left to the driver, which would otherwise issue the task again.
        self.no_login: Failure | None = None
        self.error: Exception | None = None
        self._folder, self._wake = folder, wake
        self._unrecorded_output = False
        self._touched = time.monotonic()

    def run(self) -> None:
        try:
            self._work(Attempt(Run.open(self._folder), self.task, self.attempt))
        except Exception as error:
            self.error = error
        finally:
            self.over = True
            self._wake()

    def _work(self, attempt: Attempt) -> None:
        run, worker = attempt.run, _worker_for(attempt, self.worker)
        order = _order(attempt, worker, own_model=worker is self.worker)
        if worker.kind in kinds.HARNESSES:
            with suppress(RefusedError):
                attempt.touch(confined=True)
        outcome = kinds.perform(worker, order, lambda heard: self._watch(attempt, heard))
        self.filing, saved = True, Path(order.task) / RESULT
        if not outcome.failure:
            write_atomic(saved, json.dumps(outcome.result))
        used = Usage(self.task, self.attempt, worker.kind, outcome.tokens, outcome.cost, outcome.turns)
        run.record(event("used", usage=used))
        if outcome.diagnostic:
            run.record(event("diagnosed", task=self.task, text=outcome.diagnostic))
        if outcome.failure and outcome.failure.kind == "no-login":
            if worker is self.worker:
                self.no_login = outcome.failure
                return
            outcome = Outcome(failure=Failure("dispatch", f"{worker.name} has no login, so {self.worker.name} does it"))
        _file(attempt, outcome)
        saved.unlink(missing_ok=True)

    def _watch(self, attempt: Attempt, heard: bool) -> Failure | None:
        """The deadman's switch. Progress is a call to the engine, or anything that the worker prints."""
        run = attempt.run
        run.refresh()
        progress = run.state.tasks.get(self.task)
        if self.stop.is_set() or not progress or (progress.status, progress.attempt) != ("running", self.attempt):
            return INTERRUPTED
        self._unrecorded_output |= heard
        if self._unrecorded_output and time.monotonic() - self._touched > run.state.frame.interval / 4:
            self._unrecorded_output, self._touched = False, time.monotonic()
            with suppress(RefusedError):
                attempt.touch()
        reason = decide.overdue(run.state, progress, time.time())
        return Failure("timeout", reason) if reason else None


def _file(attempt: Attempt, outcome: Outcome) -> None:
    failure = outcome.failure
    if not failure:
        try:
            submit(attempt, outcome.result, ended=True)
        except InputError as error:
            failure = Failure("invalid", str(error))
        except OSError:
            raise
        except Exception as error:  # Whatever one result breaks, the other tasks' work has to come out.
            failure = Failure(
                "invalid", f"the engine could not take it in ({type(error).__name__}); please report this"
            )
    if failure:
        task, number = attempt.task_id, attempt.number
        advance.fail(attempt.run, task, failure.kind, failure.reason, attempt=number, wait=outcome.wait)


def file_leftovers(run: Run) -> None:
    """File the results that workers had finished when their driver died."""
    for progress in list(run.state.tasks.values()):
        path = advance.handle(run, progress) / RESULT
        if progress.status == "running" and path.is_file():
            with suppress(InputError):
                _file(Attempt(run, progress.task.id, progress.attempt), Outcome(read_json(path)))
        path.unlink(missing_ok=True)


def _worker_for(attempt: Attempt, usual: Worker) -> Worker:
    """A debate's skeptic runs on the other harness, unless that could not be launched."""
    wanted = attempt.task.settings.other_harness and usual.kind in kinds.HARNESSES
    if not wanted or any(failure.kind == "dispatch" for failure in attempt.progress.failures):
        return usual
    return kinds.installed(next(name for name in kinds.HARNESSES if name != usual.kind)) or usual


def _order(attempt: Attempt, worker: Worker, *, own_model: bool) -> Order:
    run, progress, task, frame = attempt.run, attempt.progress, attempt.task, attempt.run.state.frame
    handle = advance.handle(run, progress).as_posix()
    target = frame.target(task) if own_model else {}
    return Order(
        task.role,
        briefs.brief(run, progress, handle, "mcp" if worker.kind in kinds.HARNESSES else "cli"),
        briefs.schema(run, progress),
        task=handle,
        id=task.id,
        attempt=attempt.number,
        title=task.title,
        access=task.access,
        budget=task.budget,
        questions=[asdict(question) for question in task.questions],
        sources=list(task.sources),
        input=briefs.given(run, task),
        reviews=advance.workflow_of(run).roles[task.role].reviews,
        own_search=task.access == "web" and not frame.search and task.permit.search,
        model=target.get("model", ""),
        effort=target.get("effort", ""),
    )
