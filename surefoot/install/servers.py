"""Our entry among a harness's MCP servers. Whatever else the file holds stays as it is, byte for byte."""

import json
import tomllib
from contextlib import suppress
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

import tomlkit

from surefoot.config import services
from surefoot.errors import InputError
from surefoot.install import settings
from surefoot.install.block import gap_after
from surefoot.install.catalogue import SERVER
from surefoot.install.lock import Entry
from surefoot.install.saved import line_end
from surefoot.install.scope import Scope
from surefoot.model import Json


def variables(scope: Scope) -> list[str]:
    """A project's entry is shared, so it names none of the variables that only this user's config does."""
    if not scope.is_project:
        with suppress(InputError):  # A mistake in the config is for `doctor` to name.
            return services.variables()
    return list(services.USUAL_VARIABLES)


@dataclass(frozen=True)
class ServerFile:
    name: str
    key: str  # of the table that holds the servers

    @property
    def _is_toml(self) -> bool:
        return self.name.endswith(".toml")

    def find(self, text: str) -> object:
        try:
            document = tomllib.loads(text) if self._is_toml else settings.parse(settings.plain(text), self.name)
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise InputError(f"{self.name} is not valid TOML: {error}. Correct it there.") from None
        servers = document.get(self.key, {}) if isinstance(document, dict) else None
        if not isinstance(servers, dict):
            raise InputError(f"{self.name} must have its servers by name under {self.key}. Correct it there.")
        return servers.get(SERVER)

    def add(self, text: str, server: Json, entry: Entry) -> tuple[str, Entry]:
        """The new text, and the entry with what undoing this needs."""
        if not self._is_toml:
            made, blank = settings.room_to_make(text, [self.key])
            return settings.add(text, [self.key], SERVER, server), replace(entry, made=made, blank=blank)
        added = text + self._table(server, gap_after(text), line_end(text))
        try:
            tomllib.loads(added)
        except tomllib.TOMLDecodeError:
            fix = f"Write each server as a [{self.key}.NAME] table."
            raise InputError(
                f"{self.name} has {self.key} as an inline table, which cannot be added to. {fix}"
            ) from None
        return added, replace(entry, gap=gap_after(text))

    def remove(self, text: str, entry: Entry) -> str:
        if not self._is_toml:
            return settings.remove(text, [self.key], SERVER, entry.made, entry.blank)
        if text.endswith(written := self._table(self.find(text), entry.gap, line_end(text))):
            return text.removesuffix(written)
        document = tomlkit.parse(text)  # Something has been written below ours, or the harness has moved it.
        del document[self.key][SERVER]
        return _with_comments(tomlkit.dumps(document), text)

    def _table(self, server: object, gap: int, ending: str) -> str:
        assert isinstance(server, dict)
        lines = [f"[{self.key}.{SERVER}]", *(f"{name} = {_inline(value)}" for name, value in server.items()), ""]
        return ending * gap + ending.join(lines)


def _with_comments(text: str, earlier: str) -> str:
    """tomlkit takes the comments above the next table for part of the one that it deletes."""
    old, new, lines = earlier.splitlines(keepends=True), text.splitlines(keepends=True), []
    for kind, old_start, old_end, start, end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        lost = [] if kind == "equal" else old[old_start:old_end]
        lines += [*(line for line in lost if line.lstrip().startswith("#")), *new[start:end]]
    return "".join(lines)


def _inline(value: object) -> str:
    """Apart from its tables, JSON is TOML."""
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{name} = {_inline(item)}' for name, item in value.items())} }}"
    return json.dumps(value, default=str)
