"""Every name that the installer can own at a scope. A lock is believed about these and no others."""

import re
from pathlib import Path, PurePosixPath

from surefoot.install import catalogue
from surefoot.install.harnesses import Harness, harnesses
from surefoot.install.scope import Scope

# No part begins with a dot, and there is no backslash or drive letter: nothing that could climb out of a folder.
PLAIN_PATH = re.compile(r"\w[\w.-]*(?:/\w[\w.-]*)*", re.ASCII)


class Layout:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self._skill_folders: set[str] = set()
        self._names: dict[str, set[str]] = {"file": set(), "block": set(), "rules": set()}
        self.server_keys: dict[str, str] = {}
        for harness in harnesses().values():
            self._add(harness)

    def _add(self, harness: Harness) -> None:
        places = harness.places(self.scope)
        agents = [fill(places.agent, harness.agent_name(worker.name)) for worker in catalogue.workers()]
        commands = [fill(places.command, skill) for skill in catalogue.skill_packs()]
        self._skill_folders.add(places.skills)
        self._names["file"].update(filter(None, [*agents, *commands, places.rules]))
        self.server_keys[places.servers] = harness.servers_key
        self._names["block"].update(places.instructions)
        self._names["rules"].update(filter(None, [places.settings]))

    def owns(self, name: str, kind: str) -> bool:
        if kind == "server":
            return name in self.server_keys
        return name in self._names[kind] or (kind == "file" and bool(self.skill_of(name)))

    def skill_of(self, name: str) -> str:
        """The skill whose folder holds the file, if any."""
        for folder in self._skill_folders:
            skill, _, rest = name.removeprefix(f"{folder}/").partition("/")
            if name.startswith(f"{folder}/") and skill in catalogue.skill_packs() and PLAIN_PATH.fullmatch(rest):
                return skill
        return ""

    def locate(self, name: str, kind: str) -> Path:
        """The path of an owned name. Links are followed down to the harness's folder, and into a shared file."""
        if kind != "file":
            return self.scope.follow(name)
        skill_folders = (folder for folder in self._skill_folders if name.startswith(f"{folder}/"))
        folder = next(skill_folders, str(PurePosixPath(name).parent))
        return self.scope.follow(folder) / PurePosixPath(name).relative_to(folder)


def fill(place: str, name: str) -> str:
    # Not str.format: the folder that a variable names may have braces of its own.
    return place.replace("{name}", name)
