"""What a task may search and read: its access, its budget, and the caps that the user approved."""

from collections.abc import Iterable

from surefoot import limits
from surefoot.engine.journal import Run
from surefoot.errors import RefusedError
from surefoot.evidence.banned import is_banned
from surefoot.model import Task
from surefoot.prose import urls
from surefoot.prose.secrets import redact_url
from surefoot.state import Progress, State, event
from surefoot.text import count

WRAP_UP = "Pages that this run has already read are still free. Submit what you have, and list the rest under gaps."


def check_url(state: State, url: str) -> None:
    if len(url) > limits.URL_CHARS:
        raise RefusedError(f"That URL is over the limit of {limits.URL_CHARS:,} characters. Use a shorter one.")
    if redact_url(url) != url:
        raise RefusedError(
            f"{redact_url(url)} holds a secret, so it is neither fetched nor cited. Leave that part out."
        )
    if is_banned(state, url):
        raise RefusedError(f"{url} is among this project's banned_sources. Use another source.")
    if urls.is_answer_engine(url):
        raise RefusedError(f"{url} is an answer engine's page. Read the sources that it cites, and quote those.")


def calls_left(state: State, task: Task) -> int:
    return task.budget - len(state.tasks[task.id].charges)


def charge(run: Run, task: Task | None, what: str) -> None:
    """Spend one of a task's calls on a new search or fetch, before it is made. The engine's own are in the plan."""
    if task is None:
        return
    with run.editing():
        if what in run.state.tasks[task.id].charges:
            return
        if calls_left(run.state, task) <= 0:
            raise RefusedError(f"This task's budget of {count(task.budget, 'web call')} is spent. {WRAP_UP}")
        if what.startswith("fetch:"):
            _check_own_cap(run.state, task)
            _check_run_cap(run.state, what.removeprefix("fetch:"))
        run.append(event("charged", task=task.id, what=what))


def _pages_taken(state: State, tasks: Iterable[Progress]) -> set[str]:
    """The pages that tasks have read or are reading. One that proved unreadable costs a call, but is no source."""
    charges = (charge for progress in tasks for charge in progress.charges)
    pages = {charge.removeprefix("fetch:") for charge in charges if charge.startswith("fetch:")}
    return {page for page in pages if page not in state.sources or state.sources[page].digest}


def _check_own_cap(state: State, task: Task) -> None:
    cap = task.permit.max_sources
    if cap and len(_pages_taken(state, [state.tasks[task.id]])) >= cap:
        raise RefusedError(f"This task has read its {count(cap, 'source')}. {WRAP_UP}")


def _check_run_cap(state: State, url: str) -> None:
    envelope = state.frame.envelope
    read = {ref for ref, source in state.sources.items() if source.kind == "url" and source.digest}
    taken = (read | _pages_taken(state, state.tasks.values())) - state.earlier_sources
    if envelope.max_sources and len(taken - {url}) >= envelope.max_sources:
        raise RefusedError(
            f"The run has read the {count(envelope.max_sources, 'source')} that were approved. {WRAP_UP}"
        )
