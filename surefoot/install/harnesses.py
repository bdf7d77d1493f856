"""The harness table, and which harnesses a machine or project uses."""

import shutil
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from surefoot.install.catalogue import table
from surefoot.install.scope import Scope


@dataclass(frozen=True)
class Places:
    """Where a harness looks at one scope. An empty place means that it has no such thing there."""

    markers: Sequence[str]
    skills: str
    agent: str
    servers: str
    other_skills: Sequence[str] = ()
    command: str = ""
    other_commands: Sequence[str] = ()
    rules: str = ""
    settings: str = ""
    instructions: Sequence[str] = ()


@dataclass(frozen=True)
class Harness:
    name: str
    title: str
    programs: Sequence[str]
    invoke: str
    templates: Mapping[str, str]
    project: Mapping[str, Any]
    user: Mapping[str, Any]
    default: bool = False
    skill_keys: Sequence[str] = ()
    name_separator: str = "-"
    rule: str = ""
    tool_rule: str = ""
    other_rules: Sequence[str] = ()
    servers_key: str = "mcpServers"
    confining_client: str = ""
    rules_in_agent: bool = False
    at_both_scopes: str = ""

    def places(self, scope: Scope) -> Places:
        row = self.project if scope.is_project else self.user
        expanded: dict[str, Any] = {
            key: scope.expand(value) if isinstance(value, str) else [scope.expand(place) for place in value]
            for key, value in row.items()
        }
        return Places(**expanded)

    def agent_name(self, worker: str) -> str:
        return worker.replace("-", self.name_separator)

    def confines(self, client: str) -> bool:
        """Whether this is the MCP client of that name, and holds an agent to the tools that its file lists."""
        return bool(self.confining_client) and self.confining_client in client

    def takes_rules(self, scope: Scope) -> bool:
        places = self.places(scope)
        return bool(places.rules or places.settings or self.rules_in_agent)


@cache
def harnesses() -> dict[str, Harness]:
    return {name: Harness(name, **row) for name, row in table("harnesses")["harnesses"].items()}


def named(names: Iterable[str]) -> list[Harness]:
    """In the table's order."""
    chosen = set(names)
    return [harness for harness in harnesses().values() if harness.name in chosen]


def titles(names: Iterable[str]) -> str:
    *others, last = [harness.title for harness in named(names)] or [""]
    return f"{', '.join(others)} and {last}" if others else last


def detect(scopes: Sequence[Scope]) -> list[str]:
    """The harnesses that are on PATH, or have left their files at one of the scopes."""
    return [name for name, harness in harnesses().items() if _is_used(harness, scopes)]


def _is_used(harness: Harness, scopes: Sequence[Scope]) -> bool:
    markers = [scope.root / marker for scope in scopes for marker in harness.places(scope).markers]
    return any(marker.exists() for marker in markers) or any(map(shutil.which, harness.programs))
