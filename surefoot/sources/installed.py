"""Where the source of a project's dependency lies, at the version that the project uses. Nothing of it is run."""

import csv
import os
import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from surefoot.errors import InputError
from surefoot.files import read_json, read_text

PREFIX = "dep:"
NAME = re.compile(r"@?\w[\w.~-]*(?:/\w[\w.~-]*)*")


@dataclass(frozen=True)
class Installed:
    name: str
    version: str
    base: Path  # what its files are named from
    paths: tuple[Path, ...]

    @property
    def ref(self) -> str:
        return PREFIX + self.name


def find_installed(root: Path, name: str) -> Installed | None:
    for finder in (_python, _node, _rust, _go) if NAME.fullmatch(name) else ():
        # A damaged manifest of one ecosystem says nothing about the others.
        with suppress(OSError, ValueError, KeyError, TypeError, RecursionError, csv.Error, InputError):
            for home, found in finder(root, name):
                # A cloned repository can hold a link to anywhere.
                paths = tuple(path.resolve() for path in found.paths if path.exists())
                if paths and all(path.is_relative_to(home.resolve()) for path in paths):
                    return Installed(name, found.version, found.base.resolve(), paths)
    return None


def not_installed(name: str) -> str:
    places = "the project's virtual environment, node_modules, Cargo.lock or go.mod"
    return f"No installed dependency {name} is found through {places}. Install the project's dependencies first."


def _python(root: Path, name: str) -> Iterator[tuple[Path, Installed]]:
    from importlib.metadata import distributions  # loads the email package, which few commands need

    environments = [(root, marker.parent) for marker in sorted(root.glob("*/pyvenv.cfg"))]
    environments += [(Path(active), Path(active))] if (active := os.environ.get("VIRTUAL_ENV")) else []
    for home, environment in environments:
        for site in (*sorted(environment.glob("lib/python*/site-packages")), environment / "Lib/site-packages"):
            for package in distributions(name=name, path=[str(site)]):
                heads = {file.parts[0] for file in package.files or () if not file.is_absolute()}
                source = (head for head in heads if not head.endswith(("..", "-info", "__pycache__", ".pth", ".libs")))
                tops = tuple(site / head for head in sorted(source))
                base = tops[0] if len(tops) == 1 and tops[0].is_dir() else site
                yield home, Installed(name, package.version or "", base, tops)


def _node(root: Path, name: str) -> Iterator[tuple[Path, Installed]]:
    folder = root / "node_modules" / name
    yield root, Installed(name, str(read_json(folder / "package.json")["version"]), folder, (folder,))


def _rust(root: Path, name: str) -> Iterator[tuple[Path, Installed]]:
    home = Path(os.environ.get("CARGO_HOME") or Path.home() / ".cargo", "registry", "src")
    for package in reversed(tomllib.loads(read_text(root / "Cargo.lock"))["package"]):
        for registry in sorted(home.iterdir()) if package["name"] == name else ():
            folder = registry / f"{name}-{package['version']}"
            yield home, Installed(name, package["version"], folder, (folder,))


def _go(root: Path, name: str) -> Iterator[tuple[Path, Installed]]:
    manifest, module = read_text(root / "go.mod"), re.escape(name)
    required = re.search(rf"^(?:require)?[ \t]+{module} (v[\w.+-]+)", manifest, re.MULTILINE)
    # What replaces a module is another one's source.
    if required and not re.search(rf"\s{module}(?: v\S+)? =>", manifest):
        home = Path(os.environ.get("GOMODCACHE") or Path(os.environ.get("GOPATH") or Path.home() / "go", "pkg", "mod"))
        cached = home / re.sub("[A-Z]", lambda capital: f"!{capital[0].lower()}", f"{name}@{required[1]}")
        for owner, folder in ((root, root / "vendor" / name), (home, cached)):
            yield owner, Installed(name, required[1], folder, (folder,))
