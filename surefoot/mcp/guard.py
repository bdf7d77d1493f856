"""What a call may name. Harnesses run the server outside their sandbox, so nothing else would stop it."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path

from surefoot.audit.inputs import find_reports
from surefoot.config.load import load
from surefoot.documents.document import UnreadableError
from surefoot.engine import captures, handles
from surefoot.engine.attempts import Attempt
from surefoot.engine.journal import JOURNAL, Run
from surefoot.errors import InputError, RefusedError
from surefoot.files import project_root
from surefoot.mcp.tools import Tool
from surefoot.model import Json
from surefoot.sources import readers
from surefoot.sources.installed import PREFIX as DEPENDENCY
from surefoot.sources.installed import find_installed
from surefoot.sources.local import CREDENTIALS, VERSION_CONTROL, Scope

NO_PROJECT = (
    "This server was not started in a project, so it opens no file and keeps no run. "
    'Add "--project" and a folder to its arguments in your MCP settings.'
)


@dataclass(frozen=True)
class Guard:
    root: Path | None
    _held: dict[str, str] = field(default_factory=dict)  # a subagent's id -> the task that it took

    @classmethod
    def here(cls) -> "Guard":
        """Desktop apps start their servers in the home folder or above it, which is no project."""
        root = project_root(Path.cwd()).resolve()
        return cls(None if Path.home().resolve().is_relative_to(root) else root)

    def check(self, tool: Tool, values: Json, subagent: str) -> None:
        """`subagent` is the caller's id, where the harness gives one in place of limiting its tools."""
        if tool.fixed:
            return
        if subagent in self._held and values.get("task") != self._held[subagent]:
            raise RefusedError(f"You are a worker, and may use only your own task: {self._held[subagent]}")
        for name in _paths(tool, values):
            self._check_path(name)
            if name not in values.get("scope", ()) or name in values.get("context", ()):  # The user approves a scope.
                _check_not_secret(name)
        if "task" in values:
            self._check_task(tool, values["task"])
            if subagent and not _is_leads(values["task"]):  # A subagent may lead a run of its own.
                self._held[subagent] = values["task"]
        elif tool.verb == "read":
            for source in values["sources"]:
                self._check_source(source)
        elif values.get("exact") or values.get("regex") or tool.verb == "start":
            self._project()

    def _project(self) -> Path:
        if self.root is None:
            raise RefusedError(NO_PROJECT)
        return self.root

    def _check_path(self, name: str) -> None:
        root = self._project()
        if name == "-":
            raise InputError("A tool has no stdin. Give the text itself, or a file of the project.")
        # A relative name is tried from here and from the root, and the user's own config may keep runs elsewhere.
        paths = {Path(os.path.realpath(base / os.path.expanduser(name))) for base in (Path.cwd(), root)}  # noqa: PTH111
        tops = (root, load(root).output_folder().resolve())
        for path in paths:
            if not any(path.is_relative_to(top) for top in tops):
                raise RefusedError(
                    f"{name} is outside the project, {root}, and this server stays inside it. "
                    "The `surefoot` command can reach it, if the user agrees."
                )
            if (path / JOURNAL).is_file():
                self._check_root_of(path)

    def _check_root_of(self, folder: Path) -> None:
        try:
            root = Run.open(folder).root
        except InputError:
            return  # It is for the verb to say what is wrong with the run.
        if not root.is_relative_to(self._project()):
            raise RefusedError(f"{folder} is a run of another project, {root}. Go on with it there.")

    def _check_task(self, tool: Tool, handle: str) -> None:
        if tool.needs_handle and not handles.is_short(handle):
            raise InputError("That is no task's handle. Copy what follows --task in your message, whole.")
        self._check_path(str(handles.folder(handle).parent.parent))

    def _check_source(self, name: str) -> None:
        named = readers.identify(name, captures.network())
        if named.reach == "web":
            return
        root = self._project()
        if named.reader.name == "file":
            self._check_path(named.ref)
            try:
                # The rules of a run's scope: nothing that git ignores, and no file of secrets.
                Scope(root, (root,)).resolve(str(Path(named.ref).absolute()))
            except UnreadableError as error:
                raise RefusedError(str(error)) from None
        elif named.reader.name == "dependency":
            _check_installed_inside(named.ref, root)


def _check_installed_inside(ref: str, root: Path) -> None:
    """A package cache lies outside the project, so only a scope that the user approved opens it."""
    for name in accumulate(ref.removeprefix(DEPENDENCY).split("/"), "{}/{}".format):
        if (found := find_installed(Path.cwd(), name)) and not found.base.is_relative_to(root):
            raise RefusedError(
                f"{found.ref} is installed outside the project, {root}, and this server stays inside it. "
                f"Start a run with the scope {found.ref}, which the user approves."
            )


def _is_leads(handle: str) -> bool:
    try:
        return Attempt.open(handle).task.by_lead
    except InputError:
        return False


def _check_not_secret(name: str) -> None:
    path = Path(os.path.realpath(os.path.expanduser(name)))  # noqa: PTH111
    is_control = any(part.lower() in VERSION_CONTROL for part in path.parts)
    if is_control or (CREDENTIALS.fullmatch(path.name) and path.is_file()):
        raise RefusedError(f"{name} holds credentials or belongs to version control, so this server does not open it.")


def _paths(tool: Tool, values: Json) -> Iterator[str]:
    """Every file and folder that a call names, but for its task and its sources."""
    for name, parameter in tool.parameters.items():
        if parameter.spec.path and name in values and name != "task":
            yield from values[name] if parameter.many else [values[name]]
    if files := tool.takes_text:
        yield from find_reports(values.get(files.name, ()), values.get("exclude", ()))  # A folder may hold links.
    if values.get("text") == "-":
        yield "-"
    # A question may name a report, or the folder of earlier research.
    if (question := values.get("question", "").strip()) == "-" or os.path.exists(os.path.expanduser(question)):  # noqa: PTH110, PTH111
        yield question
