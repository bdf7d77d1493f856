"""What was agreed in this checkout. The journal cannot say, since it travels with the project."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from surefoot.documents.document import UnreadableError
from surefoot.engine.journal import MALFORMED, Run
from surefoot.files import project_root, write_atomic
from surefoot.sources.installed import PREFIX as DEPENDENCY
from surefoot.sources.local import Scope

ANCHOR = "cache/here"


def note(run: Run, name: str, value: object) -> None:
    if not (anchor := run.path(ANCHOR)).exists():
        write_atomic(anchor, "")
    write_atomic(run.path(f"cache/{name}.json"), json.dumps({"here": _here(run), "value": value}))


def noted(run: Run, name: str) -> Any:
    """None, unless the note was made in this very folder: a cache can be committed too."""
    with suppress(OSError, *MALFORMED):
        found = json.loads(run.path(f"cache/{name}.json").read_bytes())
        return found["value"] if found["here"] == _here(run) else None
    return None


def _here(run: Run) -> list[int]:
    """What no clone or archive can set, and no move within a disk changes."""
    anchor = run.path(ANCHOR).stat()
    return [anchor.st_ino, anchor.st_ctime_ns]


def doubt(run: Run) -> str:
    """Why an unfinished run's approval does not hold here. Another checkout's opens only what any run here may read."""
    state = run.state
    if not state.approved or state.publication or noted(run, "approved") == state.envelope_digest:
        return ""
    name = next(_guarded(run), "")
    return f"it was approved in another checkout, and here it would read {name}" if name else ""


def _guarded(run: Run) -> Iterator[str]:
    """What the plan reads that is outside the project, ignored by git, or a file of credentials."""
    frame, project = run.state.frame, project_root(run.folder)
    for name in (".", frame.options.get("follow", "."), *frame.options.get("prior", ())):
        if not (path := (run.root / name).resolve()).is_relative_to(project) or Path.home().is_relative_to(project):
            yield str(path)
    yield from (name for name in frame.scope if name.startswith(DEPENDENCY))
    paths = (run.root / name for name in (*frame.scope, *_paths_in(frame.facts)))
    yield from (str(path.resolve()) for path in paths if not is_open(project, path))


def is_open(project: Path, path: Path) -> bool:
    """Whether any run in the project may read it, with no approval that names it."""
    try:
        Scope(project, (project,)).permit(str(path))
    except UnreadableError:
        return False
    return True


def _paths_in(facts: object) -> Iterator[str]:
    if isinstance(facts, dict) and isinstance(facts.get("path"), str):
        yield facts["path"]
    for each in facts.values() if isinstance(facts, dict) else facts if isinstance(facts, list) else ():
        yield from _paths_in(each)
