"""Changing a layer's file in place, with its comments and layout kept."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, InlineTable

from surefoot import files, limits
from surefoot.config.check import refuse
from surefoot.config.layers import Layer, all_layers, parse_toml, read_layer, require_inside
from surefoot.config.load import layer_faults
from surefoot.config.rules import TABLE_OF, TABLES, Fault, flag, hosts, text_or_texts, texts
from surefoot.errors import InputError


def layer_for(root: Path, scope: str) -> Layer:
    layer = next(layer for layer in all_layers(root) if layer.scope == scope)
    require_inside(layer, root)
    return layer


def typed_value(key: str, words: Sequence[str]) -> Any:
    """The value that words on a command line stand for."""
    rule = TABLES[TABLE_OF[key]][key]
    if key == "research_types":
        raise InputError("Add a research type with `surefoot packs new CODE`, or edit the file.")
    value: Any = words[0] if len(words) == 1 else list(words)
    if rule in (texts, hosts, text_or_texts) and len(words) == 1 and words[0].lstrip().startswith("["):
        value = parse_toml(f"value = {words[0]}", f"The list for {key}")["value"]
    elif rule is texts:
        value = list(words)
    elif len(words) > 1 and rule not in (hosts, text_or_texts):
        raise InputError(f"{key} takes one value. Put quotes around a value with spaces.")
    elif rule is flag:
        value = {"true": True, "false": False}.get(value.lower(), value)
    try:
        return rule(value)
    except Fault as fault:
        raise InputError(f"{key} {fault}") from None


def set_value(root: Path, layer: Layer, key: str, value: Any) -> None:
    # Other faults in the file do not stop this change, which may be the first of their repairs.
    refuse(layer_faults(root, layer, tomlkit.dumps({TABLE_OF[key]: {key: value}})))
    _edit(layer, TABLE_OF[key], lambda table: table.update({key: value}))


def add_research_type(layer: Layer, entry: dict[str, str]) -> None:
    def append(workflow: Any) -> None:
        types = workflow.get("research_types", tomlkit.array() if isinstance(workflow, InlineTable) else tomlkit.aot())
        item = tomlkit.table() if isinstance(types, AoT) else tomlkit.inline_table()
        item.update(entry)
        types.append(item)
        workflow.setdefault("research_types", types)

    _edit(layer, "workflow", append)


def _edit(layer: Layer, table: str, change: Callable[[Any], None]) -> None:
    text = read_layer(layer)
    expected = parse_toml(text, layer.label)
    by_hand = InputError(f"{layer.label} is laid out in a way that cannot be changed safely. Edit it by hand.")
    if not isinstance(expected.setdefault(table, {}), dict):
        raise by_hand
    try:
        document = tomlkit.parse(text if text.endswith("\n") or not text else f"{text}\n")
        if table not in document:
            document[table] = tomlkit.table()
        change(document[table])
        changed = tomlkit.dumps(document)
    except (TOMLKitError, ValueError):
        raise by_hand from None
    # The same change is made to plain data, as a check that no key has slipped under another table.
    change(expected[table])
    if parse_toml(changed, layer.label) != expected:
        raise by_hand
    _write(layer, changed)


def _write(layer: Layer, text: str) -> None:
    path, ignore = layer.path.resolve(), layer.path.with_name(".gitignore")
    if layer.scope == "personal" and not ignore.exists():  # First, so that git never sees the file.
        files.write_atomic(ignore, f"{layer.path.name}\n")
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        # The user's own file may come to hold a key.
        path.touch(0o600 if layer.trusted else 0o666)
    if b"\r\n" in files.read_bytes(path, limits.CONFIG_BYTES).replace(b"\0", b""):
        text = text.replace("\n", "\r\n")
    mode = path.stat().st_mode
    files.write_atomic(path, text)
    path.chmod(mode)
