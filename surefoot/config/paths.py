"""Paths and globs in settings, kept inside the project wherever the project had a say in them."""

import os
import re
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from surefoot.config.bmad import BMAD_FOLDERS, ROOT, bmad_folders
from surefoot.config.layers import Layer, is_inside, user_layer
from surefoot.errors import InputError, did_you_mean
from surefoot.text import shorten

FILE = "file:"
PLACEHOLDER = re.compile(r"\{[\w-]+\}")
WILDCARD = re.compile(r"[*?\[]")


@dataclass(frozen=True)
class Location:
    """A path or glob as one layer wrote it for one key."""

    written: str
    key: str
    layer: Layer
    root: Path

    def folder(self) -> Path:
        path = self._confined(self.root / self._expanded())
        if path.exists() and not path.is_dir():
            raise self.fault("is a file. Name a folder.")
        return Path(os.path.normpath(path))

    def files(self) -> list[Path]:
        """What matches from the project root, or else from the folder of the file that names it."""
        pattern = self._expanded()
        self._confined(self.root / pattern)
        bases = [self.root] if ROOT in self.written or self.is_glob else [self.root, self.layer.path.parent]
        for base in reversed(bases) if self.layer.trusted else bases:
            if found := self._matches(base, pattern):
                return [self._confined(path) if base == self.root else self._beside(path) for path in found]
        return []

    def check(self) -> None:
        """Refuse a path that leaves the project, without the cost of expanding a glob."""
        self._confined(self.root / self._expanded())

    @property
    def is_glob(self) -> bool:
        return bool(WILDCARD.search(self.written))

    def describe(self, problem: str) -> str:
        return f"{self.layer.label}: workflow.{self.key} names {shorten(self.written, 120)!r}, which {problem}"

    def fault(self, problem: str) -> InputError:
        return InputError(self.describe(problem))

    def _expanded(self) -> Path:
        """Relative to the project root, unless it was written as an absolute path."""
        text = self.written.removeprefix(FILE).strip().replace("\\", "/")
        if any(name in text for name in BMAD_FOLDERS):
            for name, folder in bmad_folders(self.root).items():
                text = text.replace(name, folder)
        unknown = [name for name in PLACEHOLDER.findall(text) if name != ROOT]
        # BMAD has more placeholders than these. A file named by one counts as missing.
        if unknown and not (self.layer.lenient and self.written.startswith(FILE)):
            hint = did_you_mean(unknown[0], (ROOT, *BMAD_FOLDERS)) or f" Use {ROOT} or {BMAD_FOLDERS[0]}."
            raise self.fault(f"has the unknown placeholder {unknown[0]}.{hint}")
        if PureWindowsPath(text).drive and not self.layer.trusted and not Path(text).is_relative_to(self.root):
            raise self._outside()
        return Path(os.path.expanduser(text.replace(ROOT, ".")))  # noqa: PTH111 (Path.expanduser raises for "~x")

    def _confined(self, path: Path) -> Path:
        if not self._may_leave() and not is_inside(path, self.root):
            raise self._outside()
        return path

    def _beside(self, path: Path) -> Path:
        return path if self.layer.trusted else self._confined(path)

    def _may_leave(self) -> bool:
        """Only where the user's own words lead outside: not by a project's symlink, nor by its BMAD folders."""
        if not self.layer.trusted or any(name in self.written for name in BMAD_FOLDERS):
            return False
        path = self._expanded()
        return path.is_absolute() or ".." in path.parts

    def _outside(self) -> InputError:
        fix = f"Keep it inside, symlinks included, or give its full path in {user_layer().label}."
        return self.fault(f"leads outside the project or into .git. {fix}")

    def _matches(self, base: Path, pattern: Path) -> list[Path]:
        try:
            if (base / pattern).is_file():
                return [base / pattern]
            if (base / pattern).is_dir():
                base, pattern = base / pattern, Path("**/*.md")
            elif pattern.is_absolute():
                base, pattern = Path(pattern.anchor), pattern.relative_to(pattern.anchor)
            if ".." in pattern.parts and not self.layer.trusted:
                return []
            found = base.glob(str(pattern / "*" if pattern.name == "**" else pattern))
            return sorted(path for path in found if path.is_file() and ".git" not in path.relative_to(base).parts)
        except (OSError, ValueError) as error:
            raise self.fault(f"is no usable path or glob ({shorten(str(error), 80)}). Correct it.") from None
