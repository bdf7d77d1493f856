"""Journals of earlier formats, brought up to date as they are read. Their lines are chained, so none is rewritten."""

from collections.abc import Callable

from surefoot.model import Json

FORMAT = 2


def upgraded(entry: Json) -> Json:
    for version in range(entry["v"], FORMAT):
        entry = UPGRADES[version](entry)
    return entry


def _from_format_1(entry: Json) -> Json:
    return entry | {"tasks": [_with_permit(task) for task in entry["tasks"]]} if entry["type"] == "opened" else entry


def _with_permit(task: Json) -> Json:
    settings = dict(task.get("settings", {}))
    permit = {"search": not settings.pop("read_only", False), "read": not settings.pop("search_only", False)}
    permit |= {name: settings.pop(name) for name in ("sites", "resources", "max_sources") if name in settings}
    return task | {"settings": settings, "permit": permit}


UPGRADES: dict[int, Callable[[Json], Json]] = {1: _from_format_1}
