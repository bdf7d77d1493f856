"""`surefoot status`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from surefoot.config.load import load
from surefoot.engine.folders import run_folders
from surefoot.engine.journal import Run
from surefoot.errors import InputError
from surefoot.files import path_from
from surefoot.ops import Arg, Caller, Operation, Option, Reply
from surefoot.report import progress
from surefoot.text import shorten

NO_RUNS = 'This project has no runs yet. Try: surefoot run research "Where are retries configured?" --yes'


@dataclass(frozen=True)
class Args:
    run: Annotated[str | None, Arg("A run's folder. Without one, every run is listed.", "[RUN]", path=True)] = None
    stale: Annotated[bool, Option("List the claims that are due for a re-check.")] = False


def status(caller: Caller, args: Args) -> Reply:
    """Show a run's tasks, sources, claims and spend, or list the project's runs.

    \b
    Examples:
      surefoot status
      surefoot status research/deep-research-wal-on-nfs-2026-01-05
      surefoot status --stale
    """
    if args.stale:
        from surefoot.ops._stale import stale  # It loads a whole workflow.

        return stale(caller, args.run)
    if args.run is None:
        return _every_run(caller)
    run = Run.open(args.run)
    with run.naming_damage():
        return Reply(progress.summary(run.state, run.folder), progress.status_text(run.state, run.folder))


def _every_run(caller: Caller) -> Reply:
    rows = []
    for folder in run_folders(load(Path.cwd())):
        try:
            with (run := Run.open(folder)).naming_damage():
                rows.append(progress.summary(run.state, folder))
        except InputError as error:
            caller.warn(str(error))
    lines = [
        f"{row['status']:<17} {path_from(Path.cwd(), Path(row['run']))}\n{'':<17} {shorten(row['question'], 100)}"
        for row in rows
    ]
    return Reply(rows, "\n".join(lines) or NO_RUNS)


OPERATION = Operation(args=Args, run=status, who="lead", read_only=True)
