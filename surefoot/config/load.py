"""The settings in force in a project: every layer read, checked and merged."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from surefoot import files, limits
from surefoot.config.bmad import ROOT
from surefoot.config.check import check_layer, refuse
from surefoot.config.layers import DEFAULT, Layer, all_layers, parse_toml, read_layer, require_inside
from surefoot.config.paths import FILE, Location
from surefoot.config.rules import TABLES
from surefoot.errors import InputError

FOLDER_KEYS = ("research_output_path", "plan_output_path")
# In these a bare value is a path too; elsewhere only a `file:` entry is.
FILE_KEYS = ("memory_files", "research_template")
BUILT_IN_TEMPLATE = "assets/research.template.md"


class Entry(NamedTuple):
    """A single value, or one item of a list, with the layer that gave it."""

    value: Any
    layer: Layer


@dataclass(frozen=True)
class Config:
    root: Path
    workflow: Mapping[str, Any]
    # By key: "default", or the file that set it last.
    origins: Mapping[str, str]
    entries: Mapping[str, tuple[Entry, ...]]
    warnings: tuple[str, ...]
    worker: str

    def pinned(self, key: str) -> bool:
        """Whether some layer set the key, even to its default value."""
        return self.origins[key] != DEFAULT

    def output_folder(self) -> Path:
        return self.location("research_output_path", self.entries["research_output_path"][0]).folder()

    def plan_folder(self) -> Path | None:
        """None stands for the run's own folder."""
        entry = self.entries["plan_output_path"][0]
        return self.location("plan_output_path", entry).folder() if entry.value else None

    def texts(self, key: str) -> list[str]:
        """A key's texts, with one for each file that it names. An empty value or a missing file gives none."""
        return [text for text, _ in self.texts_with_layers(key)]

    def texts_with_layers(self, key: str) -> list[Entry]:
        found: list[Entry] = []
        room = limits.CONTEXT_BYTES
        for entry in self.entries[key]:
            if names_files(key, entry.value):
                location = self.location(key, entry)
                for path in location.files():
                    room -= path.stat().st_size
                    if room < 0:
                        raise location.fault(f"is over the limit of {limits.size(limits.CONTEXT_BYTES)}. Name less.")
                    found.append(Entry(files.read_text(path).strip(), entry.layer))
            elif key not in FILE_KEYS:
                found.append(Entry(entry.value.replace(ROOT, self.root.as_posix()), entry.layer))
        return [entry for entry in found if entry.value]

    def paths(self, key: str) -> list[Path]:
        """The files that a key names, each once."""
        locations = [self.location(key, entry) for entry in self.entries[key] if names_files(key, entry.value)]
        return list(dict.fromkeys(path for location in locations for path in location.files()))

    def location(self, key: str, entry: Entry) -> Location:
        return Location(entry.value, key, entry.layer, self.root)


def names_files(key: str, value: object) -> bool:
    if not isinstance(value, str) or not value:
        return False
    if key == "research_template":
        return value.removeprefix(FILE).removeprefix("{skill-root}/") != BUILT_IN_TEMPLATE
    return key in FILE_KEYS or value.startswith(FILE)


def load(start: Path) -> Config:
    root = files.project_root(start.resolve())
    config = Config(root, {}, {}, {}, (), "")
    faults = []
    for layer in all_layers(root):
        try:
            if layer.path.exists():
                require_inside(layer, root)
            config, found = _apply_layer(config, layer, read_layer(layer))
            faults += found
        except InputError as error:
            faults.append(str(error))
    refuse(faults)
    return config


def layer_faults(root: Path, layer: Layer, text: str) -> list[str]:
    """What would be wrong with a layer that held this text."""
    return _apply_layer(Config(root, {}, {}, {}, (), ""), layer, text)[1]


def _apply_layer(config: Config, layer: Layer, text: str) -> tuple[Config, list[str]]:
    """The settings with one more layer on top, and that layer's faults."""
    values, faults, warnings = check_layer(layer, parse_toml(text, layer.label))
    workflow, entries = dict(config.workflow), dict(config.entries)
    for key in (key for key in values if key in TABLES["workflow"]):
        is_list = isinstance(values[key], list)
        added = tuple(Entry(item, layer) for item in (values[key] if is_list else [values[key]]))
        below = entries[key] if is_list and isinstance(workflow.get(key), list) else ()
        entries[key] = _merge(below, added)
        workflow[key] = [entry.value for entry in entries[key]] if is_list else values[key]
        if layer.scope == DEFAULT:
            continue
        for entry in added:
            try:
                warnings += _check_paths(config, key, entry)
            except InputError as error:
                faults.append(str(error))
    merged = replace(
        config,
        workflow=workflow,
        entries=entries,
        origins={**config.origins, **dict.fromkeys(values, layer.label)},
        warnings=(*config.warnings, *warnings),
        worker=values.get("worker") or config.worker,
    )
    return merged, faults


def _merge(below: tuple[Entry, ...], added: tuple[Entry, ...]) -> tuple[Entry, ...]:
    """Items append, except that one with a code takes the place of an earlier one with that code."""
    by_identity = {
        entry.value["code"] if isinstance(entry.value, dict) else position: entry
        for position, entry in enumerate((*below, *added))
    }
    return tuple(by_identity.values())


def _check_paths(config: Config, key: str, entry: Entry) -> list[str]:
    """Refuse a path that leaves the project; warn of one that will not do what was meant."""
    location = config.location(key, entry)
    if key == "research_types":
        if "\n" not in entry.value["pack"]:
            replace(location, written=entry.value["pack"].replace("{skill-root}", ROOT)).check()
    elif key == "run_folder_pattern":
        if "{topic_slug}" not in entry.value:
            return [location.describe("has no {topic_slug}, so folder names will not tell topics apart. Add it.")]
    elif key in FOLDER_KEYS:
        location.check()
    elif names_files(key, entry.value):
        location.check()
        if not location.is_glob and not location.files() and entry.layer.scope != "user":
            return [location.describe("does not exist and is skipped. Create it, or remove the entry.")]
    return []
