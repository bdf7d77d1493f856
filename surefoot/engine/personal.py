"""What a run needs but may not commit: the user's own settings, and paths of this machine.

The journal holds a stand-in for each. The values lie in the run's cache, which git ignores, and take the stand-ins'
places as the journal is read. Another checkout goes without them.
"""

import json
import re
from collections.abc import Callable, Collection, Iterable
from functools import cache
from pathlib import Path
from secrets import token_hex
from typing import Any

from surefoot.errors import InputError
from surefoot.files import write_atomic
from surefoot.model import Json

TEXT_KEYS = (
    *("activation_steps_prepend", "activation_steps_append", "external_handoffs", "on_complete", "subagent_models"),
    *("preferred_sources", "external_sources", "doc_standards", "audience", "html_theme", "research_template"),
    "banned_sources",
)
PATH_KEYS = ("context", "output", "prior", "follow")
LOOKS = ("html_theme", "research_template", "root")  # they exist to shape the rendered files
EVENTS = ("started", "framed", "opened", "published")  # those that hold settings, each under its own key
STAND_IN = "[personal:"
# The engine's own words. What a source or an author said is never altered.
MESSAGES = frozenset(("note", "notes", "reason", "fault", "faults", "failed", "warnings", "searched", "argv", "cwd"))


class Personal:
    def __init__(self, folder: Path) -> None:
        self._file = folder / "cache/personal.json"
        self.keys: Collection[str] = (*TEXT_KEYS, *PATH_KEYS, "root")

    @property
    def values(self) -> dict[str, str]:
        """By stand-in. Read each time, as another process may have amended the run."""
        try:
            found = json.loads(self._file.read_bytes()) if self._file.is_file() else {}
        except (ValueError, RecursionError):
            found = None
        if not isinstance(found, dict) or not all(isinstance(text, str) for text in found.values()):
            raise InputError(f"{self._file} is damaged. Delete it, and the run goes on without your own settings.")
        return found

    def keep(self, secret: Iterable[str], portable: dict[str, str]) -> None:
        """`portable` are stand-ins that mean something anywhere. The others are random, so none can be guessed back."""
        kept = self.values
        new = {f"{STAND_IN}{token_hex(6)}]": text for text in dict.fromkeys(secret) if text not in kept.values()}
        if (values := kept | portable | new) != kept:
            write_atomic(self._file.with_name(".gitignore"), "*\n")
            write_atomic(self._file, json.dumps(values, indent=2))

    def hidden(self, event: Json) -> Json:
        if event["type"] not in EVENTS:
            return event
        stand_ins = {text: stand_in for stand_in, text in self.values.items()}
        return dict(_swapped(event, lambda key, text: stand_ins.get(text, text)))

    def shown(self, event: Json) -> Json:
        if event["type"] not in EVENTS:
            return event
        values = self.values

        def value(key: str, text: str) -> str | None:
            if key in self.keys and text in values:
                return values[text]
            return None if text.startswith(STAND_IN) else text

        return dict(_swapped(event, value))


def _swapped(value: Any, swap: Callable[[str, str], str | None], key: str = "") -> Any:
    """With each text under a setting's key swapped. Where that gives None, the text goes, and an emptied key too."""
    is_setting = key in TEXT_KEYS or key in PATH_KEYS or key == "root"
    if isinstance(value, str):
        return swap(key, value) if is_setting else value
    if isinstance(value, list):
        items = [new for item in value if (new := _swapped(item, swap, key)) is not None or item is None]
        return None if value and not items else items
    if not isinstance(value, dict):
        return value
    rows = ((_swapped(name, swap, key), item, _swapped(item, swap, name)) for name, item in value.items())
    return {name: new for name, item, new in rows if name is not None and (new is not None or item is None)}


def without_machine_paths(event: Json, root: Path) -> Json:
    """With the project's path as `.` and the home folder's as `~`, in every message."""
    shorten = _shortener(root.resolve(), Path.home())

    def walk(value: Any, is_message: bool) -> Any:
        if isinstance(value, str):
            return shorten(value) if is_message else value
        if isinstance(value, list):
            return [walk(item, is_message) for item in value]
        if not isinstance(value, dict):
            return value
        return {key: walk(item, key in MESSAGES or key == _also_a_message(value)) for key, item in value.items()}

    return dict(walk(event, False))


def _also_a_message(record: Json) -> str:
    if record.get("grade") == "mismatch":
        return "source"  # as the worker typed it
    return "title" if record.get("kind") == "command" else "text" if record.get("type") == "diagnosed" else ""


@cache
def _shortener(root: Path, home: Path) -> Callable[[str], str]:
    folders = ((home, "~"), (home.resolve(), "~"), (root, "."))
    short = {spelt: name for path, name in folders if path.name for spelt in (str(path), path.as_posix())}
    longest_first = "|".join(map(re.escape, sorted(short, key=len, reverse=True))) or "(?!)"
    pattern = re.compile(rf"(?<![\w.~-])(?:{longest_first})(?![\w-]|\.\w)")
    return lambda text: pattern.sub(lambda match: short[match[0]], text)
