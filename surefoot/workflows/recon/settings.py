"""What a run was asked for, and what the project and the harness make of it."""

import os
import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from itertools import islice
from pathlib import Path

from surefoot.config.load import Config
from surefoot.engine import flags
from surefoot.engine.folders import PACKETS, claim_folder
from surefoot.engine.workflow import Flag
from surefoot.errors import InputError
from surefoot.files import project_root, stored_path
from surefoot.model import Frame, Json
from surefoot.prose import urls
from surefoot.prose.secrets import redact, redact_url
from surefoot.slug import slug
from surefoot.sources.git import revision
from surefoot.sources.local import Scope
from surefoot.state import State
from surefoot.text import one_line
from surefoot.workflows.recon.packet.contract import PROFILES

FILES_A_LANE = (0, 40, 400, 4000)  # a scope with more files than each of these gets one more lane
EXCLUDED = ("files that git ignores", "research runs", "files given as context")
HARNESS_VARIABLES = {"CODEX_THREAD_ID": "codex", "CLAUDECODE": "claude", "GEMINI_CLI": "gemini", "OPENCODE": "opencode"}
AGENT = "surefoot-reader"  # for web lanes too, which search nothing and read only the pages in scope


@dataclass(frozen=True)
class Surface:
    """What launches a worker, and what it can be told."""

    route: str
    controls: tuple[str, ...] = ("model", "effort")
    role: str = AGENT
    authority: str = "contract-enforced"
    children: int = 8


# A subagent has a shell, and no harness confines a shell to our verbs: only its brief does.
SUBAGENTS = {
    "claude": Surface("Agent", ("model",)),
    "codex": Surface("spawn_agent", role="surefoot_reader", children=3),
    "cursor": Surface("Task", ("model",)),
    "gemini": Surface("subagent", ()),
    "opencode": Surface("task", ()),
    "copilot": Surface("task", ("model",)),
    "unknown": Surface("subagent"),
}
# These get no shell and no file tool, only the engine's own search and read. A command can do anything.
PROCESSES = {
    "claude": Surface("surefoot run", role="worker", authority="provider-enforced"),
    "codex": Surface("surefoot run", role="worker", authority="provider-enforced"),
    "extractive": Surface("surefoot run", (), "worker", "provider-enforced"),
    "command": Surface("surefoot run", role="worker"),
}
FLAGS = (
    Flag("profile", "How much review the claims get. Default standard.", choices=tuple(PROFILES)),
    Flag("strict", "Launch only if the provider itself confines every worker.", bool),
    Flag("project", "The active project's folder: the packet goes under its references/evidence.", metavar="DIR"),
    Flag("focus", "A description of the scope; --scope takes one too. Repeatable.", multiple=True, metavar="TEXT"),
    Flag("url", "A page, and those below it, to read; --scope takes one too.", multiple=True, metavar="URL"),
    Flag("resource", "What workers may read through a connector.", multiple=True, metavar="resource:SYSTEM/ID"),
    flags.AGENTS,
    Flag("harness", "The harness whose subagents do the work.", choices=tuple(SUBAGENTS)),
    Flag("agent_type", f"The subagent to launch. Default {AGENT}.", metavar="NAME"),
    Flag("wave_model", "One wave's model. Repeatable.", multiple=True, metavar="WAVE=NAME"),
    Flag("wave_effort", "One wave's effort. Repeatable.", multiple=True, metavar="WAVE=LEVEL"),
    Flag("wave_class", "One wave's task class, at or above its floor.", multiple=True, metavar="WAVE=CLASS"),
    Flag("wave_reason", "Why a wave has its class and target.", multiple=True, metavar="WAVE=TEXT"),
    Flag("retry_limit", "1 tries a refused launch once more. Default 0.", int, metavar="N"),
    Flag("no_resolution", "Declare no contradiction-resolution wave.", bool),
)


@dataclass(frozen=True)
class Settings:
    """The flags of these names, and below them what `prepare` found out."""

    profile: str = "standard"
    strict: bool = False
    focus: Sequence[str] = ()
    url: Sequence[str] = ()
    resource: Sequence[str] = ()
    agents: int | None = None
    agent_type: str = ""
    model: str = ""
    effort: str = ""
    wave_model: Sequence[str] = ()
    wave_effort: Sequence[str] = ()
    wave_class: Sequence[str] = ()
    wave_reason: Sequence[str] = ()
    retry_limit: int = 0
    no_resolution: bool = False

    harness: str = "unknown"
    destination: str = ""  # why the packet goes where it does
    files: int = 0  # in scope, counted only as far as matters
    repositories: Sequence[Json] = ()  # each with its root from the project's


def settings_of(frame: Frame) -> Settings:
    given = frame.options | frame.facts
    if root := given.get("root"):  # Format 1 kept absolute paths.
        given["repositories"] = [row | {"root": posixpath.relpath(row["root"], root)} for row in given["repositories"]]
    return Settings(**{field.name: given[field.name] for field in fields(Settings) if field.name in given})


def surface_of(frame: Frame) -> tuple[str, Surface]:
    """With the name of its provider."""
    if frame.worker:
        return frame.worker, PROCESSES.get(frame.worker, PROCESSES["command"])
    harness = settings_of(frame).harness
    return harness, SUBAGENTS[harness]


def included_scope(frame: Frame) -> list[str]:
    settings = settings_of(frame)
    return [*frame.scope, *settings.url, *settings.resource, *settings.focus]


def absolute(state: State, path: str = ".") -> str:
    """A path of the project as the packet format demands it. The journal holds none."""
    return Path(os.path.normpath(state.folder / state.frame.root / path)).as_posix()


def options(given: Json, cwd: Path) -> Json:
    """`--scope` also takes URLs, connected resources and descriptions, each of which has a flag of its own."""
    sorted_out: Json = {}
    for entry in given.get("scope", ()):
        sorted_out.setdefault(_flag_for(entry, cwd), []).append(entry)
    found = {name: value for name, value in given.items() if name != "scope"}
    found |= {name: list(dict.fromkeys([*found.get(name, ()), *entries])) for name, entries in sorted_out.items()}
    for url in found.get("url", ()):
        if not urls.is_url(url) or redact_url(url) != url:
            raise InputError(f"--url {redact_url(url)} is no http or https URL, or holds a secret. Give a plain one.")
    for name in {"focus", "resource"} & found.keys():
        found[name] = [redact(one_line(text)).text for text in found[name] if text.strip()]
    return {name: value for name, value in found.items() if value != []}


def _flag_for(entry: str, cwd: Path) -> str:
    """One word, or anything that starts as a path does, is a path: a typing slip must not widen the scope."""
    if urls.is_url(entry):
        return "url"
    if entry.startswith("resource:"):
        return "resource"
    exists = any(os.path.exists(top / entry) for top in (cwd, project_root(cwd)))  # noqa: PTH110 (it never raises)
    is_words = len(entry.split()) > 1 and not re.match(r"\S*[/\\]", entry)
    return "focus" if is_words and not exists else "scope"


def prepare(frame: Frame, config: Config, cwd: Path) -> Frame:
    scope = frame.scope or (() if frame.options.keys() & {"url", "resource"} else (".",))
    readable = Scope.of(config.root, scope)
    detected = next((name for variable, name in HARNESS_VARIABLES.items() if variable in os.environ), "unknown")
    facts = {
        "destination": _destination(frame, config)[1],
        "harness": frame.options.get("harness", detected),
        "files": sum(1 for _ in islice(readable.files(), FILES_A_LANE[-1] + 1)),
        "repositories": _repositories(config.root, readable.paths),
    }
    return replace(frame, scope=scope, facts=facts)


def _destination(frame: Frame, config: Config) -> tuple[Path, str]:
    if "output" in frame.options:
        return config.root / frame.options["output"], "--output"
    if "project" in frame.options:
        return config.root / frame.options["project"] / "references/evidence", "the project's evidence folder"
    if (config.root / PACKETS).is_dir():
        return config.root / PACKETS, "the repository's evidence folder"
    return config.output_folder(), "a fallback, which approval covers"


def _repositories(project: Path, paths: tuple[Path, ...]) -> list[Json]:
    """The innermost first, since a file belongs to the first that holds it."""
    roots = {next((at for at in (path, *path.parents) if (at / ".git").exists()), None) for path in paths}
    heads = {root: revision(root) for root in sorted(filter(None, roots), reverse=True)}
    return [
        {"root": stored_path(project, root), "revision": head[0], "dirty": head[1]}
        for root, head in heads.items()
        if head
    ]


def place(frame: Frame, config: Config, cwd: Path) -> Path:
    name = f"{slug(frame.question)}-{frame.date.replace('-', '')}-{os.urandom(3).hex()}"
    return claim_folder(_destination(frame, config)[0].resolve() / name)
