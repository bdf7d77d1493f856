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
    """Where a harness looks at one scope. An empty place means that it has no such thing there.

    A place is relative to the project or the home. It may begin with a $VARIABLE whose default is under `[variables]`.
    """

    markers: Sequence[str]  # files or folders that show the harness is in use
    skills: str
    agent: str  # with {name}, as in `command` and `other_commands`
    servers: str  # the JSON or TOML file that lists its MCP servers
    other_skills: Sequence[str] = ()  # where `doctor` looks for a skill of the same name
    command: str = ""
    other_commands: Sequence[str] = ()  # where `doctor` looks for a command of the same name
    rules: str = ""  # a rules file of our own
    settings: str = ""  # JSON with a `permissions.allow` list
    instructions: Sequence[str] = ()  # The first that exists takes the quick reference.


@dataclass(frozen=True)
class Harness:
    name: str
    title: str
    programs: Sequence[str]  # that show it is installed
    invoke: str  # how a user types a {skill}
    templates: Mapping[str, str]  # for `agent`, and if it has them `command`, `rules` and `skill_policy`
    project: Mapping[str, Any]
    user: Mapping[str, Any]
    default: bool = False  # It is chosen when none is detected.
    skill_keys: Sequence[str] = ()  # which it reads of the frontmatter that commands/ gives
    name_separator: str = "-"  # in an agent's name
    rule: str = ""  # allows a {verb} in its `settings`
    tool_rule: str = ""  # allows an MCP {tool} there
    other_rules: Sequence[str] = ()
    rules_inline: bool = False  # Its agents' files or its server entry hold the rules.
    servers_key: str = "mcpServers"
    confining_client: str = ""  # its name as an MCP client, if it holds an agent to the tools that its file lists
    at_both_scopes: str = ""  # what goes wrong when a skill is at both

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
        return bool(self.confining_client) and self.confining_client in client

    def takes_rules(self, scope: Scope) -> bool:
        places = self.places(scope)
        return bool(places.rules or places.settings or self.rules_inline)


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
