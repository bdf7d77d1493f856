"""A cited file as it was when a run read it: in the run's cache, or else in the repository's history."""

import os
from collections.abc import Iterator
from pathlib import Path

from surefoot.engine import cache
from surefoot.engine.journal import Run
from surefoot.files import decode, digest
from surefoot.model import Source
from surefoot.prose.secrets import redact
from surefoot.sources.git import ask

MOST_COMMITS = 50  # of one file, tried from the latest


def git(root: Path, *args: str) -> str:
    return ask(root, *args) or ""


def text_as_read(run: Run, source: Source) -> str | None:
    text = cache.load_text(run, source.digest)
    return text if text is not None else commit_as_read(run, source)[1]


def commit_as_read(run: Run, source: Source) -> tuple[str, str | None]:
    """A commit in which the file is as the run read it, and that text. An edit that was never committed has none."""
    for commit in _commits(run, source):
        data = os.fsencode(git(run.root, "cat-file", "blob", "--end-of-options", f"{commit}:./{source.ref}"))
        text = redact(decode(data)).text
        if data and (digest(text) == source.digest or digest(data) == source.details.get("content_hash")):
            return commit, text
    return "", None


def _commits(run: Run, source: Source) -> Iterator[str]:
    yield from (entry["commit"] for entry in reversed(run.state.history) if entry.get("commit"))
    yield from git(run.root, "rev-list", "-1", f"--before={source.at}", "HEAD").split()
    yield from git(run.root, "rev-list", f"-{MOST_COMMITS}", "HEAD", "--", f":(literal){source.ref}").split()


def is_ignored(root: Path, path: Path) -> bool:
    return bool(git(root, "check-ignore", "--", str(path)))
