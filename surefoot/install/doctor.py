"""Finds what would stop the skills from working, and says how to fix each thing."""

import os
import re
import shutil
import subprocess
import sysconfig
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from importlib.metadata import distributions, requires
from itertools import product
from pathlib import Path

from surefoot import __version__
from surefoot.config.load import load
from surefoot.config.packs import list_packs
from surefoot.config.services import services
from surefoot.documents.document import UnreadableError
from surefoot.errors import InputError
from surefoot.install import catalogue
from surefoot.install.harnesses import Harness, named
from surefoot.install.lock import Lock, read_lock, release
from surefoot.install.origin import how_to_install, own_url
from surefoot.install.plan import Plan
from surefoot.install.presence import copies, namesakes
from surefoot.install.sandboxes import claude_declined_server, claude_sandboxes_us, codex_has_network
from surefoot.install.scope import Scope, scopes, user_scope
from surefoot.install.status import pending_update, skill_statuses
from surefoot.sources.network import Network
from surefoot.sources.probes import Probe, probes
from surefoot.sources.search import WHAT_TO_SET, provider, why_blind


@dataclass(frozen=True)
class Finding:
    """An `error` stops the skills from working as installed; a `warning` limits them."""

    level: str
    problem: str
    fix: str


@dataclass(frozen=True)
class Setup:
    start: Path
    locks: Mapping[Scope, Lock]  # Of the scopes that have an install.
    unreadable: Sequence[InputError]

    def scopes_running(self, harness: str) -> list[Scope]:
        """Where the harness has a skill that calls the engine."""
        locks = self.locks.items()
        return [scope for scope, lock in locks if harness in lock.harnesses and catalogue.commands(lock.skills)]

    def has_skill(self, skill: str, harness: Harness, scope: Scope) -> bool:
        lock = self.locks.get(scope, Lock())
        return (harness.name in lock.harnesses and skill in lock.skills) or bool(copies(skill, harness, scope))


def examine(start: Path) -> dict[str, list[Finding]]:
    """The findings of every check, by the check's name."""
    setup = _read_setup(start, planned={})
    return {name: _run(check, setup) for name, check in CHECKS.items()}


def foresee(start: Path, plan: Plan) -> dict[str, list[Finding]]:
    """What is still wrong once the plan is carried out. The plan itself accounts for the files."""
    setup = _read_setup(start, planned={plan.scope: plan.after})
    return {name: _run(check, setup) for name, check in CHECKS.items() if check not in (_files, _needed_skills)}


def try_services() -> dict[str, str | Finding]:
    """What each outside service says to one real request. No other check uses the network."""

    def attempt(probe: Probe) -> str | Finding:
        try:
            return probe.run() + (" That was one billed search." if probe.paid else "")
        except UnreadableError as error:
            fix = "Check the network, HTTPS_PROXY and the service's settings in `surefoot config show`."
            return Finding("error", f"{probe.name} cannot be used. {error}", fix)

    every = probes(Network(**services()))
    with ThreadPoolExecutor(len(every)) as pool:
        return dict(zip((probe.name for probe in every), pool.map(attempt, every), strict=True))


def _run(check: Callable[[Setup], Iterator[Finding]], setup: Setup) -> list[Finding]:
    try:
        return list(dict.fromkeys(check(setup)))
    except (InputError, ImportError, OSError) as error:
        return [Finding("warning", f"Could not check: {error}", "Correct that, then run `surefoot tools doctor`.")]


def _read_setup(start: Path, planned: Mapping[Scope, Lock]) -> Setup:
    locks, unreadable = {}, []
    for scope in scopes(start):
        try:
            if not (lock := planned.get(scope) or read_lock(scope)).is_empty:
                locks[scope] = lock
        except InputError as error:
            unreadable.append(error)
    return Setup(start, locks, unreadable)


def _as_finding(error: InputError) -> Finding:
    return Finding("error", str(error), "Correct that, then run `surefoot tools doctor` again.")


def _program(setup: Setup) -> Iterator[Finding]:
    folder = Path(sysconfig.get_path("scripts"))
    found = shutil.which("surefoot")
    if not found:
        fix = f"Add {folder} to PATH, or run {how_to_install(own_url())} and `uv tool update-shell`."
        yield Finding("error", "`surefoot` is not on PATH, so agents cannot run it.", fix)
    elif Path(found).resolve().parent != folder.resolve() and (version := _version_of(found)) != __version__:
        problem = f"Agents will run {found}, whose version is {version}; this one is {__version__}."
        yield Finding("error", problem, f"Remove that one, or put {folder} before it on PATH.")


def _version_of(program: str) -> str:
    try:
        done = subprocess.run([program, "--version"], capture_output=True, errors="replace", input="", timeout=10)
    except (OSError, subprocess.TimeoutExpired):
        return "unknown"
    version = re.match(r"surefoot (\S+)", done.stdout)
    return version[1] if version else "unknown"


def _installed(setup: Setup) -> Iterator[Finding]:
    yield from map(_as_finding, setup.unreadable)
    if not setup.locks and not setup.unreadable:
        yield Finding("error", "No pack is installed.", "Run `surefoot tools install research --scope project`.")
    for scope, lock in setup.locks.items():
        if lock.pending:
            yield Finding("error", f"A change at {scope.name} scope was interrupted.", "Run that command again.")


def _versions(setup: Setup) -> Iterator[Finding]:
    for scope, lock in setup.locks.items():
        update = f"Run `surefoot tools update --all --scope {scope.name}`."
        for version in sorted(set(lock.skills.values()) - {__version__}):
            is_newer = release(version) > release(__version__)
            fix = f"Upgrade with {how_to_install(lock.source, again=True)}." if is_newer else update
            problem = f"The {scope.name} install is version {version}, and the program is {__version__}."
            yield Finding("error", problem, fix)


def _files(setup: Setup) -> Iterator[Finding]:
    for scope, lock in setup.locks.items():
        plan = pending_update(scope)
        update = f"surefoot tools update --all --scope {scope.name}"
        yield from map(_as_finding, plan.faults)
        stale = [row.name for row in skill_statuses(plan) if row.status not in ("current", "edited")]
        if missing := [step.spot.name for step in plan.steps if step.action == "restore"]:
            yield Finding("error", f"Missing: {', '.join(missing)}.", f"Run `{update}`.")
        elif stale and lock.newest == __version__:
            yield Finding("error", f"Out of date at {scope.name} scope: {', '.join(stale)}.", f"Run `{update}`.")
        if edited := [step.spot.name for step in plan.steps if step.action == "keep"]:
            problem = f"Edited, and so no longer updated: {', '.join(edited)}."
            yield Finding("warning", problem, f"To drop the edits, run `{update} --force`.")


def _both_scopes(setup: Setup) -> Iterator[Finding]:
    available = scopes(setup.start)
    in_use = named(name for lock in setup.locks.values() for name in lock.harnesses)
    for harness in (harness for harness in in_use if harness.at_both_scopes and len(available) > 1):
        skills = catalogue.skill_packs()
        twice = [skill for skill in skills if all(setup.has_skill(skill, harness, scope) for scope in available)]
        if twice:
            problem = f"At both user and project scope: {', '.join(twice)}. {harness.at_both_scopes}."
            yield Finding("error", problem, _keep_one_copy(setup, twice, harness))


def _keep_one_copy(setup: Setup, skills: Sequence[str], harness: Harness) -> str:
    user = user_scope()
    lock = setup.locks.get(user, Lock())
    if harness.name in lock.harnesses and set(skills) <= set(lock.skills):
        return "Keep one scope: `surefoot tools remove --all --scope user` leaves the project's."
    folders = [str(folder) for skill in skills for folder in copies(skill, harness, user)]
    return f"Keep one copy of each: remove the project's, or {', '.join(folders)}."


def _namesakes(setup: Setup) -> Iterator[Finding]:
    for scope, lock in setup.locks.items():
        for harness, skill in product(named(lock.harnesses), lock.skills):
            for path in namesakes(skill, harness, scope, setup.start):
                problem = f"{path} has the name of Surefoot's {skill} in {harness.title}, so both cannot be used."
                yield Finding("warning", problem, f"Rename it, or run `surefoot tools remove {skill}`.")


def _sandbox(setup: Setup) -> Iterator[Finding]:
    codex = setup.scopes_running("codex")
    has_rules = any(setup.locks[scope].allow for scope in codex)
    allow = f"`surefoot tools install research --scope {codex[0].name if codex else 'project'} --harness codex --allow`"
    if os.environ.get("CODEX_SANDBOX_NETWORK_DISABLED"):
        problem = "This is Codex's sandbox, which has no network."
        if has_rules:
            yield Finding("warning", problem, "The allow rules let agents' commands out, if Codex trusts the project.")
        else:
            yield Finding("error", problem, f"Outside it, run {allow}.")
    elif codex and not has_rules and not codex_has_network():
        yield Finding("warning", "Codex's sandbox has no network, so web research will fail there.", f"Run {allow}.")
    if setup.scopes_running("claude") and claude_sandboxes_us(setup.start):
        fix = 'Add "surefoot *" to sandbox.excludedCommands in its settings.'
        yield Finding("warning", "Claude Code's sandbox is on, and limits the network to the hosts that it lists.", fix)
    if setup.scopes_running("claude") and claude_declined_server(setup.start):
        fix = "Run `claude mcp reset-project-choices`, and in the next session choose to use it."
        yield Finding("warning", "Claude Code was told not to use Surefoot's MCP server, so workers have a shell.", fix)


def _search(setup: Setup) -> Iterator[Finding]:
    network = Network(**services())
    if provider(network):
        return
    doubts = (why_blind(name, os.environ) for name in ("claude", "codex", "opencode") if setup.scopes_running(name))
    known = [f"{doubt}." for doubt in doubts if doubt]
    usual = "Workers use their harness's own search if it has one, and the extractive worker has none."
    yield Finding("warning", " ".join(["No search provider is set.", *(known or [usual])]), WHAT_TO_SET)


def _needed_skills(setup: Setup) -> Iterator[Finding]:
    for scope, lock in setup.locks.items():
        for pack in lock.packs:
            needed = catalogue.shipped_skills(catalogue.packs()[pack].needs)
            readers = named(lock.harnesses)
            if missing := [skill for skill in needed if not all(copies(skill, by, scope) for by in readers)]:
                problem = f"The {pack} pack lacks a dependency at {scope.name} scope: {', '.join(missing)}."
                yield Finding("error", problem, f"Run `surefoot tools install {pack} --scope {scope.name}`.")


def _libraries(setup: Setup) -> Iterator[Finding]:
    # A requirement with a marker belongs to an extra.
    names = [re.split(r"[^\w.-]", line)[0] for line in requires("surefoot") or [] if ";" not in line]
    if missing := [name for name in names if not list(distributions(name=name))]:
        fix = f"Run {how_to_install(own_url(), again=True)}."
        yield Finding("error", f"The program lacks a dependency: {', '.join(missing)}.", fix)


def _overrides(setup: Setup) -> Iterator[Finding]:
    try:
        config = load(setup.start)
        warnings = [*config.warnings, *(warning for pack in list_packs(config) for warning in pack.warnings)]
    except InputError as error:
        yield _as_finding(error)
    else:
        yield from (Finding("warning", text, "`surefoot config show` has the values in force.") for text in warnings)


CHECKS = {
    "program": _program,
    "libraries": _libraries,
    "installed": _installed,
    "versions": _versions,
    "files": _files,
    "dependencies": _needed_skills,
    "scopes": _both_scopes,
    "names": _namesakes,
    "sandbox": _sandbox,
    "search": _search,
    "overrides": _overrides,
}
