"""Local files as sources: what lies in a run's scope."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize

from surefoot.documents.document import UnreadableError
from surefoot.files import path_from
from surefoot.sources.file_list import files_under, is_ignored
from surefoot.sources.git import revision
from surefoot.sources.local_file import read_file

__all__ = ["Scope", "read_file", "revision"]

VERSION_CONTROL = (".git", ".hg", ".svn")
BINARY_SUFFIX = re.compile(
    r"\.(7z|a|avif?|bin|bmp|bz2|class|db|dll|dmg|doc|dylib|eot|exe|flac|gif|gz|heic|ico|iso|jar|jpe?g|mkv|mov|mp[34]"
    r"|np[yz]|o|ogg|onnx|[ot]tf|parquet|pkl|png|ppt|psd|pt|pyc|rar|rlib|safetensors|so|sqlite3?|tar|tgz|tiff?|wasm"
    r"|wav|web[mp]|whl|woff2?|xls|xz|zip|zst)$",
    re.IGNORECASE,
)
# Files that exist to hold secrets, often under no name that redaction would know.
CREDENTIALS = re.compile(
    r"(?:\.env(?:\.[\w.-]+)?|[\w.-]+\.env|\.envrc|\.dev\.vars)(?<!example)(?<!sample)(?<!template)(?<!dist)"
    r"|.*\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|keytab|kdbx|ovpn|secret|token|tfstate(?:\.backup)?)"
    r"|id_(?:rsa|dsa|ecdsa|ed25519)[\w-]*|[._]netrc|\.(?:pgpass|pypirc|htpasswd|git-credentials|dockercfg|s3cfg)"
    r"|\.vault[-_](?:token|pass\w*)(?:\.txt)?|kubeconfig"
    r"|\.?(?:credentials?|secrets?|passwords?|client_secret[\w.-]*)(?:\.(?:json|ya?ml|toml|ini|txt|csv|properties))?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Listing:
    files: dict[str, str]  # each name, in order, with its full path
    skipped: list[tuple[str, str]]  # (reason, name) of what is in scope but not searched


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
        return path_from(self.root if path.is_relative_to(self.root) else self.root.resolve(), path)

    def files(self) -> Iterator[Path]:
        """Every readable file, in sorted order. Links are not followed: a target in scope is listed as itself."""
        return map(Path, self.listing().files.values())

    def listing(self) -> Listing:
        excluded, root = {path.as_posix() for path in self._excluded()}, self.root.resolve()
        named = {top.as_posix() for top in self._tops() if top.is_file()}
        failed: list[str] = []

        def may_enter(folder: str) -> bool:
            is_control = folder.rpartition("/")[2].lower() in VERSION_CONTROL
            return not (is_control or folder in excluded or _is_run(folder))

        paths: set[str] = set()
        for top in self._tops():
            if not self._refusal(top, top):
                paths.update([top.as_posix()] if top.is_file() else files_under(top, root, may_enter, failed))
        listing, prefix = Listing({}, [("unreadable", name) for name in failed]), f"{root.as_posix()}/"
        for path in sorted(paths - excluded, key=lambda path: path.replace("/", "\0")):
            name = path.removeprefix(prefix) if path.startswith(prefix) else self.name(Path(path))
            base = path.rpartition("/")[2]
            if CREDENTIALS.fullmatch(base) and path not in named:
                listing.skipped.append(("credentials", name))
            elif BINARY_SUFFIX.search(base):
                listing.skipped.append(("binary", name))
            elif base.lower() not in VERSION_CONTROL:
                listing.files[name] = path
        return listing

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
        at = top
        for part in path.relative_to(top).parts:
            if _is_run(at.as_posix()):
                return "belongs to a research run, which is not evidence"
            if _is_misspelt(at := at / part):
                return "is not spelt with the capitals that it has on disk"
        if is_ignored(top, path, self.root.resolve()):
            return "is ignored by git"
        if path != top and CREDENTIALS.fullmatch(path.name) and not path.is_dir():
            return "holds keys or credentials, and is read only if the user names it in the scope"
        return None


def _is_misspelt(path: Path) -> bool:
    """Where the disk ignores case, `.ENV` would open `.env` and slip past the rule that ignores it."""
    if not path.exists() or not path.with_name(path.name.swapcase()).exists():
        return False
    return normalize("NFC", path.name) not in {normalize("NFC", entry.name) for entry in path.parent.iterdir()}


def _is_run(folder: str) -> bool:
    has_journal = os.path.lexists(f"{folder}/journal.jsonl")
    return has_journal and any(os.path.lexists(f"{folder}/{name}") for name in ("claims.json", "cache"))
