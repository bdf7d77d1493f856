"""Local files as sources: what lies in a run's scope, and reading and searching it."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize

from surefoot.documents.document import UnreadableError
from surefoot.files import path_from
from surefoot.sources.git import revision
from surefoot.sources.ignore import Rules, rules_above
from surefoot.sources.local_file import read_file

__all__ = ["Scope", "read_file", "revision"]

VERSION_CONTROL = (".git", ".hg", ".svn")
BINARY_SUFFIX = re.compile(
    r"\.(7z|a|avif?|bin|bmp|bz2|class|db|dll|dmg|docx?|dylib|eot|exe|flac|gif|gz|heic|ico|iso|jar|jpe?g|mkv|mov|mp[34]"
    r"|np[yz]|o|ogg|onnx|[ot]tf|parquet|pkl|png|pptx?|psd|pt|pyc|rar|rlib|safetensors|so|sqlite3?|tar|tgz|tiff?|wasm"
    r"|wav|web[mp]|whl|woff2?|xlsx?|xz|zip|zst)$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Scope:
    root: Path
    paths: tuple[Path, ...]
    excluded: tuple[Path, ...] = ()

    def resolve(self, name: str) -> Path:
        """The real path behind a name, if the run may read it."""
        try:
            path = (self.root / name).resolve()
            refusals = [self._refusal(top, path) for top in self._tops() if path.is_relative_to(top)]
            exists = path.exists()
        except (OSError, ValueError, RuntimeError):
            raise UnreadableError("not-found", f"{name} is not a path that can be opened.") from None
        if all(refusals):
            scope = ", ".join(map(self.name, self.paths))
            raise UnreadableError("out-of-scope", f"{name} {refusals[0] if refusals else f'is outside {scope}'}.")
        if not exists:
            raise UnreadableError("not-found", f"There is no file {name}. Give its path from {self.root}.")
        return path

    def name(self, path: Path) -> str:
        # A search names every file in the scope, and comparing strings is many times faster than comparing paths.
        if (full := path.as_posix()).startswith(prefix := f"{self.root.as_posix()}/"):
            return full.removeprefix(prefix)
        root = self.root if path.is_relative_to(self.root) else self.root.resolve()
        return path_from(root, path)

    def files(self) -> Iterator[Path]:
        """Every readable file, in sorted order. Links are not followed: a target in scope is listed as itself."""
        excluded, seen = self._excluded(), set()
        for top in self._tops():
            if self._refusal(top, top):
                continue
            for path in [top] if top.is_file() else _walk(top, rules_above(top, self.root.resolve()), excluded):
                if path not in seen:
                    seen.add(path)
                    yield path

    def _tops(self) -> list[Path]:
        return sorted({path.resolve() for path in self.paths})

    def _excluded(self) -> set[Path]:
        return {path.resolve() for path in self.excluded}

    def _refusal(self, top: Path, path: Path) -> str | None:
        """Why `path`, which lies under `top`, may not be read."""
        if any(part.lower() in VERSION_CONTROL for part in path.parts):
            return "belongs to version control"
        if any(map(path.is_relative_to, self._excluded())):
            return "is excluded from this run"
        rules, at = rules_above(top, self.root.resolve()), top
        for part in path.relative_to(top).parts:
            if _is_run(at):
                return "belongs to a research run, which is not evidence"
            rules, at = rules.entering(at), at / part
            if rules.ignores(at, at.is_dir()):
                return "is ignored by git"
            if _is_misspelt(at):
                return "is not spelt with the capitals that it has on disk"
        return None


def _is_misspelt(path: Path) -> bool:
    """Where the disk ignores case, `.ENV` would open `.env` and slip past the rule that ignores it."""
    if not path.exists() or not path.with_name(path.name.swapcase()).exists():
        return False
    return normalize("NFC", path.name) not in {normalize("NFC", entry.name) for entry in path.parent.iterdir()}


def _is_run(folder: Path) -> bool:
    return (folder / "journal.jsonl").exists() and any((folder / name).exists() for name in ("claims.json", "cache"))


def _walk(top: Path, rules: Rules, excluded: set[Path]) -> Iterator[Path]:
    """With a stack of its own, since folders can nest deeper than Python's calls."""
    stack = [_entries(top, rules, excluded)]
    while stack:
        for path, is_folder, inner_rules in stack[-1]:
            if is_folder:
                stack.append(_entries(path, inner_rules, excluded))
                break
            yield path
        else:
            stack.pop()


def _entries(folder: Path, rules: Rules, excluded: set[Path]) -> Iterator[tuple[Path, bool, Rules]]:
    """A folder's readable files and subfolders: each path, whether it is a folder, and the rules in force there."""
    try:
        with os.scandir(folder) as scan:
            entries = [] if _is_run(folder) else sorted(scan, key=lambda entry: entry.name)
    except OSError:
        return
    rules = rules.entering(folder)
    for entry in entries:
        path, is_folder = folder / entry.name, entry.is_dir(follow_symlinks=False)
        if entry.name.lower() in VERSION_CONTROL or path in excluded or rules.ignores(path, is_folder):
            continue
        if is_folder or (entry.is_file(follow_symlinks=False) and not BINARY_SUFFIX.search(entry.name)):
            yield path, is_folder, rules
