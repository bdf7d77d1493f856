"""Getting a run ready to be driven: its worker, its model, what it lacks, and taking it up again."""

import os
import re
from pathlib import Path

from surefoot.config.load import load
from surefoot.documents.document import UnreadableError
from surefoot.engine import advance, captures, start, trust
from surefoot.engine.flags import spelling
from surefoot.engine.journal import Run
from surefoot.errors import InputError
from surefoot.model import Json
from surefoot.sources.search import blind_note, provider, search
from surefoot.workers import budget, kinds
from surefoot.workers.driver import BlockedError
from surefoot.workers.job import file_leftovers
from surefoot.workers.orders import Worker

# Neither harness lists its models, so a name is skipped only when it is plainly the other's.
FOREIGN_MODELS = {"claude": re.compile(r"gpt|codex|^o\d"), "codex": re.compile("claude|fable|opus|sonnet|haiku")}


def begin(workflow: str, question: str, options: Json, worker: Worker, cwd: Path) -> Run:
    """The model from config becomes a flag, so that it is part of what is approved."""
    if reason := kinds.objection(worker, options.get("effort", "")):
        raise InputError(f"--effort: {reason}")
    check_limits(worker, options)
    foreign = FOREIGN_MODELS.get(worker.kind)
    models = [name for name in load(cwd).texts("subagent_models") if not (foreign and foreign.search(name.lower()))]
    if models and worker.kind != "extractive":
        options = {"model": models[0]} | options
    run = start.start(
        workflow, question, options, cwd=cwd, worker=worker.name, prepare=lambda run: _remember(run, worker)
    )
    _remember(run, worker)  # A folder that held a run already is not prepared again.
    return run


def check_limits(worker: Worker, options: Json) -> None:
    if worker.kind == "codex" and "max_cost" in options and "max_tokens" not in options:
        raise InputError("--max-cost would limit nothing, since Codex reports no cost. Add --max-tokens N.")


def earlier_worker(run: Run, cwd: Path) -> Worker:
    """A journal may have come with a cloned project, so a command is taken only from this machine's own note of it."""
    name = run.state.frame.worker
    if not name or name in kinds.NAMES:
        return kinds.choose(name or load(cwd).worker, cwd)
    noted = trust.noted(run, "worker")
    if not noted or noted["name"] != name:
        raise InputError(f"This run was not started here, so its command is not run unasked: {name}. Pass --worker.")
    return Worker(name, "command", tuple(noted["command"]), Path(noted["cwd"]))


def _remember(run: Run, worker: Worker) -> None:
    if worker.kind == "command":
        trust.note(run, "worker", {"name": worker.name, "command": worker.command, "cwd": str(worker.cwd)})


def take_up(run: Run, worker: Worker, options: Json, cwd: Path) -> str:
    """Resume a run, with any new flags. Returns why a partial one stays as it is, if it does. Hold `driving`."""
    run.refresh()
    check_limits(worker, run.state.frame.options | options if options else {})
    flag = budget.near(run.state)
    if run.state.publication and run.state.failed and flag and flag not in options:
        return f"This run has spent its {spelling(flag)}. To redo its failed tasks, resume it with a larger one."
    advance.check_approval(run)
    file_leftovers(run)
    advance.resume(run, new_worker=worker.name != run.state.frame.worker)
    if not run.state.publication:
        start.change_worker(run, worker.name)
        _remember(run, worker)
        if any(run.state.frame.options.get(name) != value for name, value in options.items()):
            start.amend(run, "", options, cwd=cwd)
    return ""


def check_provider(run: Run, worker: Worker) -> None:
    if _needs_search(run, worker) and not provider(captures.network()):
        fix = "Set SUREFOOT_SEARXNG_URL or BRAVE_API_KEY, or use --worker claude or codex, which may have their own."
        raise BlockedError(f"This run reads the web, and the extractive worker has no search provider. {fix}")


def check_sight(run: Run, worker: Worker) -> None:
    """Stop a new web run whose workers are known to have no search. To resume it is to go on without."""
    if _is_on_web(run) and (note := blind_note(captures.network(), worker.kind, os.environ)):
        raise BlockedError(f"Nothing has launched. {note} Set one and start again, or go on with only those.")


def check_search(run: Run, worker: Worker) -> None:
    """Try the provider, which an approved run may do."""
    check_provider(run, worker)
    try:
        if _needs_search(run, worker):
            search(run.state.frame.question[:200], captures.network())
    except UnreadableError as error:
        fix = "Check the network, HTTPS_PROXY, and the provider's key or SUREFOOT_SEARXNG_URL."
        raise BlockedError(f"The search provider cannot be reached. {error} {fix}") from None


def _needs_search(run: Run, worker: Worker) -> bool:
    """The extractive worker has no search of its own. A run that has searched already may not need it again."""
    return worker.kind == "extractive" and _is_on_web(run) and not run.state.searches


def _is_on_web(run: Run) -> bool:
    return any(step.calls and not step.condition for step in run.state.frame.envelope.steps)
