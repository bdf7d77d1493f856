"""Local files as sources: what lies in a run's scope."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize

from surefoot.documents.document import UnreadableError
from surefoot.errors import InputError
from surefoot.files import stored_path
from surefoot.sources.file_list import files_under, is_ignored
from surefoot.sources.installed import PREFIX, Installed, find_installed, not_installed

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
    dependencies: tuple[Installed, ...] = ()

    @classmethod
    def of(cls, root: Path, entries: Iterable[str], excluded: tuple[Path, ...] = ()) -> "Scope":
        """Each entry is a path from `root`, or `dep:NAME` for an installed dependency. A missing one is left out."""
        names = list(entries)
        found = (find_installed(root, name.removeprefix(PREFIX)) for name in names if name.startswith(PREFIX))
        paths = tuple((root / name).resolve() for name in names if not name.startswith(PREFIX))
        return cls(root, paths, excluded, tuple(filter(None, found)))

    def resolve(self, name: str) -> Path:
        """The real path behind a name, if the run may read it."""
        path = self.permit(name)
        if not os.path.lexists(path):
            raise UnreadableError("not-found", f"There is no file {name}. Give its path from the project's folder.")
        return path

    def permit(self, name: str) -> Path:
        """As `resolve`, for a file that need not exist any more."""
        base, rest = self.root, name
        if name.startswith(PREFIX):
            dependency = self.dependency(name)
            base, rest = dependency.base, name.removeprefix(dependency.ref).lstrip("/")
            if not rest:
                return base
        try:
            path = (base / rest).resolve()
            refusals = [self._refusal(top, path) for top in self._tops() if path.is_relative_to(top)]
        except (OSError, ValueError, RuntimeError):
            raise UnreadableError("not-found", f"{name} is not a path that can be opened.") from None
        if all(refusals):
            scope = ", ".join([*map(self.name, self.paths), *(each.ref for each in self.dependencies)])
            raise UnreadableError("out-of-scope", f"{name} {refusals[0] if refusals else f'is outside {scope}'}.")
        return path

    def dependency(self, name: str) -> Installed:
        """The one that `dep:NAME/PATH` belongs to."""
        owners = [each for each in self.dependencies if f"{name}/".startswith(f"{each.ref}/")]
        if not owners:
            raise UnreadableError("out-of-scope", f"{name} is in no installed dependency that the run's scope names.")
        return max(owners, key=lambda each: len(each.name))

    def name(self, path: Path) -> str:
        for each in self.dependencies:
            if path == each.base or any(map(path.is_relative_to, each.paths)):
                return f"{each.ref}/{path.relative_to(each.base).as_posix()}".removesuffix("/.")
        return stored_path(self.root if path.is_relative_to(self.root) else self.root.resolve(), path)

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

        bases = tuple(each.base.as_posix() for each in self.dependencies)
        paths: set[str] = set()
        for top in self._tops():
            if not self._refusal(top, top):
                paths.update([top.as_posix()] if top.is_file() else files_under(top, root, may_enter, failed))
        listing, prefix = Listing({}, [("unreadable", name) for name in failed]), f"{root.as_posix()}/"
        for path in sorted(paths - excluded, key=lambda path: path.replace("/", "\0")):
            is_own = path.startswith(prefix) and not path.startswith(bases)
            name = path.removeprefix(prefix) if is_own else self.name(Path(path))
            base = path.rpartition("/")[2]
            if CREDENTIALS.fullmatch(base) and path not in named:
                listing.skipped.append(("credentials", name))
            elif BINARY_SUFFIX.search(base):
                listing.skipped.append(("binary", name))
            elif base.lower() not in VERSION_CONTROL:
                listing.files[name] = path
        return listing

    def _tops(self) -> list[Path]:
        return sorted({path.resolve() for path in self.paths}.union(*(each.paths for each in self.dependencies)))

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


def check_dependencies(root: Path, entries: Iterable[str]) -> None:
    """Before a run starts, so that a dependency that is not there is never searched and found empty."""
    for name in (entry.removeprefix(PREFIX) for entry in entries if entry.startswith(PREFIX)):
        if not find_installed(root, name):
            raise InputError(not_installed(name))


def _is_misspelt(path: Path) -> bool:
    """Where the disk ignores case, `.ENV` would open `.env` and slip past the rule that ignores it."""
    if not path.exists() or not path.with_name(path.name.swapcase()).exists():
        return False
    return normalize("NFC", path.name) not in {normalize("NFC", entry.name) for entry in path.parent.iterdir()}


def _is_run(folder: str) -> bool:
    has_journal = os.path.lexists(f"{folder}/journal.jsonl")
    return has_journal and any(os.path.lexists(f"{folder}/{name}") for name in ("claims.json", "cache"))
