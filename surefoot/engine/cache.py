"""Captured text, kept by digest in the run's self-ignoring cache."""

import json
from array import array
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from surefoot.documents.document import Block, Document
from surefoot.engine.journal import Run
from surefoot.files import digest, to_bytes, write_atomic


def _name(key: str, suffix: str) -> str:
    return key.removeprefix("sha256:")[:32] + suffix


def _path(run: Run, key: str, suffix: str) -> Path:
    return run.path(f"cache/{_name(key, suffix)}")


def store_text(run: Run, text: str) -> str:
    key = digest(text)
    write_atomic(_path(run, key, ".txt"), to_bytes(text))
    return key


def load_text(run: Run, key: str) -> str | None:
    path = _path(run, key, ".txt")
    return path.read_bytes().decode("utf-8", errors="replace") if path.is_file() else None


def store_document(run: Run, document: Document) -> str:
    key = store_text(run, document.text)
    write_atomic(_path(run, key, ".json"), json.dumps(vars(document) | {"text": ""}, default=vars))
    return key


def load_document(run: Run, key: str) -> Document | None:
    text, path = load_text(run, key), _path(run, key, ".json")
    if text is None or not path.is_file():
        return None
    stored = json.loads(path.read_bytes())
    return Document(**stored | {"text": text, "blocks": tuple(Block(**block) for block in stored.get("blocks", ()))})


def has_document(run: Run, key: str) -> bool:
    return _path(run, key, ".txt").is_file() and _path(run, key, ".json").is_file()


def store_shingles(run: Run, key: str, shingles: frozenset[int]) -> None:
    write_atomic(_path(run, key, ".shingles"), array("Q", shingles).tobytes())


def load_shingles(run: Run, keys: Iterable[str]) -> Iterator[Sequence[int]]:
    folder = run.path("cache")  # once: resolving a path costs more than reading the file
    for key in keys:
        path = folder / _name(key, ".shingles")
        is_kept = path.parent == folder and path.is_file() and not path.is_symlink()
        yield array("Q", path.read_bytes() if is_kept else b"")


def lock_for(run: Run, name: str) -> Path:
    return _path(run, digest(name), ".lock")
