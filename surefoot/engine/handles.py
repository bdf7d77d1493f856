"""A task's short handle, as in `draft-1.1@3fa9c2d41b`.

The mark after the @ cannot be guessed, so a worker that is held to its handle cannot take on another task's reach.
"""

import json
from pathlib import Path

from surefoot.config.load import load
from surefoot.engine.folders import run_folders
from surefoot.engine.journal import JOURNAL, MALFORMED, Run
from surefoot.errors import InputError
from surefoot.files import digest_json, path_from
from surefoot.state import Progress

MARK_CHARS = 10


def short(run: Run, progress: Progress) -> str:
    """A run that lies where `status` would not find it has its path in front."""
    name = f"{progress.task.id}.{progress.attempt}"
    is_findable = run.folder in run_folders(load(Path.cwd()))
    where = name if is_findable else path_from(Path.cwd(), run.folder / "tasks" / name)
    return f"{where}@{_mark(run.folder, name)}"


def is_short(handle: str) -> bool:
    _, at, mark = handle.rpartition("@")
    return bool(at) and len(mark) == MARK_CHARS and mark.isalnum()


def folder(handle: Path | str) -> Path:
    """The attempt's folder, from its short handle, its path or its brief's."""
    if not is_short(str(handle)):
        path = Path(handle).absolute()
        return path.parent if path.name == "brief.md" else path
    where, _, mark = str(handle).rpartition("@")
    name = Path(where).name
    for run in run_folders(load(Path.cwd())) if where == name else [Path(where).absolute().parent.parent]:
        if _mark(run, name) == mark:
            return run / "tasks" / name
    raise InputError(f"{handle} is no task of this project's runs. Copy the handle, whole, from your message.")


def _mark(run: Path, name: str) -> str:
    """Made from the checksum of the run's first event, which no worker is shown."""
    try:
        with (run / JOURNAL).open("rb") as journal:
            return digest_json([json.loads(journal.readline())["sum"], run.name, name])[-MARK_CHARS:]
    except (OSError, *MALFORMED):
        return ""
