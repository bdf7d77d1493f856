"""What a harness's own settings say about its sandbox, its search and our server."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from surefoot import limits
from surefoot.errors import InputError
from surefoot.files import parse_json, read_text
from surefoot.install.harnesses import harnesses
from surefoot.install.scope import scopes
from surefoot.sources.search import codex_config


def codex_has_network() -> bool:
    config = codex_config(os.environ)
    is_open = _nested(config, "sandbox_workspace_write", "network_access") is True
    return is_open or config.get("sandbox_mode") == "danger-full-access"


def claude_sandboxes_us(start: Path) -> bool:
    layers = _claude_layers(start)
    switches = [value for layer in layers if (value := _nested(layer, "sandbox", "enabled")) is not None]
    is_excluded = any("surefoot" in str(_nested(layer, "sandbox", "excludedCommands")) for layer in layers)
    return switches[:1] == [True] and not is_excluded


def claude_declined_server(start: Path) -> bool:
    return any("surefoot" in str(layer.get("disabledMcpjsonServers")) for layer in _claude_layers(start))


def _claude_layers(start: Path) -> list[dict[str, Any]]:
    """In Claude Code's order: the first that sets a value wins."""
    shared = [scope.root / harnesses()["claude"].places(scope).settings for scope in scopes(start)]
    return [_their_settings(path) for file in shared for path in (file.with_name("settings.local.json"), file)]


def _their_settings(path: Path) -> dict[str, Any]:
    """A harness's own settings. Damage in them is for the harness to report."""
    try:
        text = read_text(path, limits.CONFIG_BYTES) if path.is_file() else ""
        settings = parse_json(text, str(path))
    except InputError:
        return {}
    return settings if isinstance(settings, dict) else {}


def _nested(settings: Mapping[str, Any], table: str, key: str) -> object:
    return settings[table].get(key) if isinstance(settings.get(table), dict) else None
