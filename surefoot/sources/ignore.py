"""The rules of nested .gitignore files, where there is no git or repository to ask."""

import os
import re
import warnings
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from surefoot import limits
from surefoot.errors import InputError
from surefoot.files import read_text
from surefoot.text import well_formed

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern


@dataclass(frozen=True)
class Rules:
    """The ignore files in force in one folder, outermost first, each with the folder that it lies in."""

    layers: tuple[tuple[str, "GitIgnoreSpec"], ...] = ()

    def entering(self, folder: Path) -> "Rules":
        return self.adding(folder, _lines(folder / ".git" / "info" / "exclude") + _lines(folder / ".gitignore"))

    def adding(self, folder: Path, lines: list[str]) -> "Rules":
        if not lines:
            return self
        return Rules((*self.layers, (folder.as_posix().rstrip("/") + "/", _compiled(lines))))

    def ignores(self, path: str, is_folder: bool) -> bool:
        name = well_formed(path) + ("/" if is_folder else "")
        for prefix, spec in reversed(self.layers):
            verdict = spec.check_file(name[len(prefix) :]).include
            if verdict is not None:
                return verdict
        return False


def rules_above(path: Path, root: Path) -> Rules:
    """The rules that reach into `path` from its repository or project; none if they ignore `path` itself.

    Whoever names an ignored folder as the scope means it to be read.
    """
    top = next((at for at in (path, *path.parents) if os.path.lexists(at / ".git")), root)
    own = _lines(Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "git", "ignore"))
    rules = Rules().adding(top, own)
    for folder in reversed(path.parents):
        if folder.is_relative_to(top):
            rules = rules.entering(folder)
    return Rules() if rules.ignores(path.as_posix(), path.is_dir()) else rules


def _compiled(lines: list[str]) -> "GitIgnoreSpec":
    """RE2 takes linear time, so no pattern in a cloned folder can run away."""
    import re2
    from pathspec import GitIgnoreSpec  # Slow to load, and inside a repository git is asked.

    patterns: list[GitIgnoreSpecPattern] = []
    with warnings.catch_warnings(action="ignore"):
        for line in lines:
            with suppress(ValueError, re.error, re2.error):  # git passes over a pattern that it cannot read
                patterns += GitIgnoreSpec.from_lines([line], backend="re2").patterns
    return GitIgnoreSpec(patterns, backend="re2")


def _lines(path: Path) -> list[str]:
    try:
        text = read_text(path, limits.CONFIG_BYTES) if path.is_file() else ""
    except (InputError, OSError):
        return []
    return [line for line in text.split("\n") if line.strip() and not line.startswith("#")]
