"""What there is to install: tool packs, their skills, slash commands, worker agents and the agents' verbs."""

import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from surefoot.bundle import bundle
from surefoot.errors import InputError, did_you_mean
from surefoot.files import read_text

SERVER = "surefoot"
# A harness can limit an agent's tools by name but not by argument. So the server offers a worker's verbs a second time
# under this prefix, where they take nothing but a handle that cannot be guessed.
FOR_WORKERS = "task_"


@dataclass(frozen=True)
class ToolPack:
    name: str
    description: str
    skills: list[str]
    needs: list[str]


@dataclass(frozen=True)
class Command:
    """What makes a skill an entry point to the engine."""

    argument_hint: str
    allowed_tools: list[str]
    explicit_only: bool
    scripts: list[str]


@dataclass(frozen=True)
class Worker:
    name: str
    description: str
    web: bool
    shell: bool = False


@cache
def table(name: str) -> dict[str, Any]:
    return tomllib.loads(read_text(bundle() / "installer" / f"{name}.toml"))


def packs() -> dict[str, ToolPack]:
    return {name: ToolPack(name, **row) for name, row in table("catalogue")["packs"].items()}


def find_pack(name: str) -> ToolPack:
    if name not in packs():
        raise InputError(f"No tool pack is called {name!r}.{did_you_mean(name, packs())} Use {' or '.join(packs())}.")
    return packs()[name]


def with_needs(names: Iterable[str]) -> set[str]:
    """The packs, and all that they need."""
    return {needed for name in names for needed in (name, *with_needs(packs()[name].needs))}


def skill_packs() -> dict[str, str]:
    """The pack of every skill, shipped in this release or not."""
    return {skill: pack.name for pack in packs().values() for skill in pack.skills}


@cache
def skill_folder(skill: str) -> Path:
    return bundle() / "skills" / skill


def is_shipped(skill: str) -> bool:
    return (skill_folder(skill) / "SKILL.md").is_file()


def skill_texts(skill: str) -> tuple[str, str]:
    """Its description and its instructions."""
    import yaml  # Slow to load, and `start` needs none of it.

    frontmatter, _, body = read_text(skill_folder(skill) / "SKILL.md").partition("\n---\n")
    return yaml.safe_load(frontmatter)["description"], body.strip()


def shipped_skills(pack_names: Iterable[str]) -> list[str]:
    """The skills of the packs and of all that they need."""
    chosen = with_needs(pack_names)
    return [skill for skill, pack in skill_packs().items() if pack in chosen and is_shipped(skill)]


@cache
def command(skill: str) -> Command | None:
    path = bundle() / "commands" / f"{skill}.toml"
    return Command(**tomllib.loads(read_text(path))) if path.is_file() else None


def commands(skills: Iterable[str]) -> dict[str, Command]:
    return {skill: found for skill in skills if (found := command(skill))}


def workers() -> list[Worker]:
    return [Worker(**row) for row in table("catalogue")["workers"]]


def allowed_verbs(*agents: str) -> list[str]:
    """The words after `surefoot` in each command that the `lead` or a `worker` may run unasked."""
    return [verb for agent in agents for verb in table("catalogue")["verbs"][agent]]


def allowed_commands(*agents: str) -> list[str]:
    return [f"surefoot {verb}" for verb in allowed_verbs(*agents)]


def worker_tools() -> list[str]:
    return [FOR_WORKERS + verb.split()[0] for verb in allowed_verbs("worker")]


def allowed_tools() -> list[str]:
    return [*allowed_verbs("lead"), "approve", *worker_tools()]
