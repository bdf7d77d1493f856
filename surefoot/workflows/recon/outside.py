"""What `recon` needs from outside: its scope and destination, the harness, and its sources as they are at the end."""

import os
import re
from dataclasses import replace
from itertools import islice
from pathlib import Path

from surefoot.config.load import Config
from surefoot.engine import cache
from surefoot.engine.folders import PACKETS, claim_folder
from surefoot.engine.journal import JOURNAL, Run
from surefoot.errors import InputError, RefusedError, Verification
from surefoot.files import digest, project_root, read_bytes, read_json, write_atomic
from surefoot.model import Frame, Json
from surefoot.prose import urls
from surefoot.prose.secrets import redact, redact_url
from surefoot.slug import slug
from surefoot.sources.local import Scope, revision
from surefoot.text import one_line
from surefoot.workflows.recon import approval, plan, sources, waves
from surefoot.workflows.recon.packet.contract import REVIEWS

HARNESS_VARIABLES = {"CODEX_THREAD_ID": "codex", "CLAUDECODE": "claude", "GEMINI_CLI": "gemini", "OPENCODE": "opencode"}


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
    if "project" in found:
        if not (project := (cwd / Path(found["project"]).expanduser()).resolve()).is_dir():
            raise InputError(f"--project {found['project']}: there is no such folder. Check the path.")
        found["project"] = project.as_posix()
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
    paths = tuple((config.root / name).resolve() for name in scope)
    parent, why = _destination(frame, config)
    detected = next((name for variable, name in HARNESS_VARIABLES.items() if variable in os.environ), "unknown")
    facts = {
        "root": config.root.as_posix(),
        "parent": parent.resolve().as_posix(),
        "destination": why,
        "harness": frame.options.get("harness", detected),
        "files": sum(1 for _ in islice(Scope(config.root, paths).files(), plan.FILES_A_LANE[-1] + 1)),
        "repositories": _repositories(paths),
    }
    return replace(frame, scope=scope, facts=facts)


def _destination(frame: Frame, config: Config) -> tuple[Path, str]:
    if "output" in frame.options:
        return config.root / frame.options["output"], "--output"
    if "project" in frame.options:
        return Path(frame.options["project"], "references/evidence"), "the project's evidence folder"
    if (config.root / PACKETS).is_dir():
        return config.root / PACKETS, "the repository's evidence folder"
    return config.output_folder(), "a fallback, which approval covers"


def _repositories(paths: tuple[Path, ...]) -> list[Json]:
    """The innermost first, since a file belongs to the first that holds it."""
    roots = {next((at for at in (path, *path.parents) if (at / ".git").exists()), None) for path in paths}
    heads = {root: revision(root) for root in sorted(filter(None, roots), reverse=True)}
    return [{"root": root.as_posix(), "revision": head[0], "dirty": head[1]} for root, head in heads.items() if head]


def place(frame: Frame, config: Config, cwd: Path) -> Path:
    name = f"{slug(frame.question)}-{frame.date.replace('-', '')}-{os.urandom(3).hex()}"
    return claim_folder(Path(frame.facts["parent"], name))


def before_approval(run: Run) -> None:
    if obstacles := list(approval.obstacles(run.state)):
        raise RefusedError(" ".join(obstacles))


def pin(run: Run, cited: list[list[str]]) -> list[str]:
    """Copy the cited captures into the packet, reopen the cited files, and name the sources that are not as read."""
    stale = []
    for ref, key in cited:
        source = run.state.sources[ref]
        if source.kind == "file":
            intact = _digest_of(run.root / ref) == source.details.get("content_hash")
        else:
            intact = _copy_capture(run, ref, key)
        if not intact or key != source.digest:
            stale.append(ref)
    return list(dict.fromkeys(stale))


def _copy_capture(run: Run, ref: str, key: str) -> bool:
    """Whether it was still there, as it was read."""
    text = cache.load_text(run, key)
    if text is None or digest(text) != key:
        return False
    write_atomic(run.path(sources.capture_path(ref)), text)
    return True


def _digest_of(path: Path) -> str | None:
    try:
        return digest(read_bytes(path)) if path.is_file() else None
    except (InputError, OSError, ValueError):
        return None


def verify(run: Run, found: Verification) -> None:
    """What each reviewer was really shown is in the journal, and must be its blind brief."""

    state = run.state
    for mode, kind in REVIEWS.items():
        path = run.folder / kind.brief_path
        # A brief that is not as it was rendered has been reported already.
        intact = kind.name in state.tasks and _digest_of(path) == state.files.get(kind.brief_path, "")
        if intact and state.tasks[kind.name].task.input != waves.review_task(state, mode, read_json(path)).input:
            found.add("REVIEW_BRIEF_MISMATCH", JOURNAL, f"Lane {kind.name} was not shown just its brief.")
