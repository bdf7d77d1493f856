"""The two places to install to: a project, and the user's home."""

import os
from dataclasses import dataclass
from pathlib import Path

from surefoot.config.layers import is_inside
from surefoot.errors import InputError
from surefoot.files import path_from, project_root
from surefoot.install.catalogue import table


@dataclass(frozen=True)
class Scope:
    name: str
    root: Path

    @property
    def is_project(self) -> bool:
        return self.name == "project"

    def expand(self, place: str) -> str:
        """A place in the harness table, with its leading $VARIABLE or $VARIABLE=DEFAULT filled in."""
        if not place.startswith("$"):
            return place
        head, _, rest = place[1:].partition("/")
        variable, _, default = head.partition("=")
        folder = Path(os.environ.get(variable, ""))
        if not folder.is_absolute():
            folder = self.root / (default or table("harnesses")["variables"][variable])
        return self.relative(folder / rest)

    def relative(self, path: Path) -> str:
        """A path as the lock spells it."""
        return path_from(self.root, path)

    def show(self, name: str) -> str:
        return name if self.is_project or Path(name).is_absolute() else f"~/{name}"

    def follow(self, name: str) -> Path:
        """Where a name leads. The user's own links may lead anywhere, a cloned project's only to its own files."""
        path = Path(os.path.realpath(self.root / name))
        if self.is_project and not is_inside(path, self.root):
            raise InputError(
                f"{name} leads through a link to {path}, outside the project's files. "
                "Replace the link with what it points to, or use --scope user."
            )
        return path


def user_scope() -> Scope:
    return Scope("user", Path.home().resolve())


def scopes(start: Path, name: str = "all") -> list[Scope]:
    """The scopes that `name` stands for. The home folder is no project: both scopes would own the same files."""
    user, project = user_scope(), Scope("project", project_root(start).resolve())
    if project.root == user.root and name == "project":
        raise InputError(
            f"The project here is your home folder, {user.root}. "
            "Use --scope user, or run this in a project's folder (`git init` marks one)."
        )
    available = [user] if project.root == user.root else [project, user]
    return [scope for scope in available if name in (scope.name, "all")]
