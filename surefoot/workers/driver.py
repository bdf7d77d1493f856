"""The driver that owns its workers: it starts one for each task that is issued, until the run is published."""

import threading
import time
from collections.abc import Callable

from surefoot.engine import advance
from surefoot.engine.journal import Run
from surefoot.errors import RefusedError
from surefoot.workers import budget
from surefoot.workers.job import Job
from surefoot.workers.orders import Worker
from surefoot.workers.process import ENDING_SECONDS

TICK_SECONDS = 0.25
LOGINS = {"claude": "Run `claude` and log in", "codex": "Run `codex login`"}


class BlockedError(RefusedError):
    """The run waits for approval, a login or a setting, and can then be resumed."""


def drive(run: Run, worker: Worker, show: Callable[[], None]) -> None:
    """Returns when the run is published or needs approval again. However it ends, no worker is left. Hold `driving`."""
    jobs: list[Job] = []
    wake, began = threading.Event(), time.monotonic()
    try:
        while run.state.approved and not run.state.publication:
            wake.clear()
            jobs = [job for job in jobs if _goes_on(run, job)]
            budget.enforce(run, time.monotonic() - began, filing=any(job.filing for job in jobs))
            advance.advance(run)
            jobs += _launch(run, worker, jobs, wake.set)
            show()
            if not run.state.publication:
                wake.wait(TICK_SECONDS)
    finally:
        _stop(jobs)


def _goes_on(run: Run, job: Job) -> bool:
    if not job.over:
        return True
    if job.error:
        raise job.error
    if failure := job.no_login:
        # The others would meet the same, and a policy that never reruns an interrupted task does rerun these.
        for task in list(run.state.tasks):
            advance.fail(run, task, failure.kind, failure.reason)
        fix = LOGINS.get(job.worker.kind, "Log it in")
        raise BlockedError(f"The worker has no login: {failure.reason.rstrip('.')}. {fix}, then resume the run.")
    return False


def _launch(run: Run, worker: Worker, jobs: list[Job], wake: Callable[[], None]) -> list[Job]:
    taken = {(job.task, job.attempt) for job in jobs}
    issued = [(task, progress.attempt) for task, progress in run.state.tasks.items() if progress.status == "running"]
    fresh = [Job(run.folder, *attempt, worker, wake) for attempt in issued if attempt not in taken]
    for job in fresh:
        job.start()
    return fresh


def _stop(jobs: list[Job]) -> None:
    for job in jobs:
        job.stop.set()
    end = time.monotonic() + ENDING_SECONDS
    for job in jobs:
        job.join(max(end - time.monotonic(), 0))
