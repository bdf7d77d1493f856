"""Captured text, kept by digest in the run's self-ignoring cache."""

import json
from array import array
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from surefoot.documents.document import Block, Document
from surefoot.engine.journal import MALFORMED, Run
from surefoot.files import digest, write_atomic


def _name(key: str, suffix: str) -> str:
    return key.removeprefix("sha256:")[:32] + suffix


def _path(run: Run, key: str, suffix: str) -> Path:
    return run.path(f"cache/{_name(key, suffix)}")


def store_text(run: Run, text: str) -> str:
    key = digest(text)
    write_atomic(_path(run, key, ".txt"), text)
    return key


def load_text(run: Run, key: str) -> str | None:
    path = _path(run, key, ".txt")
    return path.read_bytes().decode("utf-8", errors="replace") if path.is_file() else None


def store_document(run: Run, document: Document) -> str:
    key = store_text(run, document.text)
    write_atomic(_path(run, key, ".json"), json.dumps(vars(document) | {"text": ""}, default=vars))
    return key


def intact_text(run: Run, key: str) -> str | None:
    """None also for one that a power cut or an editor has changed, which is then fetched again."""
    text = load_text(run, key)
    return text if text is not None and digest(text) == key else None


def load_document(run: Run, key: str) -> Document | None:
    try:
        files = (_path(run, key, suffix).stat() for suffix in (".txt", ".json"))
        return _document(run, key, tuple((file.st_ctime_ns, file.st_size) for file in files))
    except (FileNotFoundError, *MALFORMED):
        return None


@lru_cache(8)
def _document(run: Run, key: str, stamps: object) -> Document | None:
    """Whoever opens a source asks whether its text is whole, and then for the text."""
    if (text := intact_text(run, key)) is None:
        return None
    stored = json.loads(_path(run, key, ".json").read_bytes())
    return Document(**stored | {"text": text, "blocks": tuple(Block(**row) for row in stored.get("blocks", ()))})


def store_shingles(run: Run, key: str, shingles: frozenset[int]) -> None:
    write_atomic(_path(run, key, ".shingles"), array("Q", shingles).tobytes())


def load_shingles(run: Run, keys: Iterable[str]) -> Iterator[Sequence[int]]:
    folder = run.path("cache")  # once: resolving a path costs more than reading the file
    for key in keys:
        path = folder / _name(key, ".shingles")
        is_kept = path.parent == folder and path.is_file() and not path.is_symlink()
        data = path.read_bytes() if is_kept else b""
        yield array("Q", b"" if len(data) % 8 else data)


def lock_for(run: Run, name: str) -> Path:
    return _path(run, digest(name), ".lock")
