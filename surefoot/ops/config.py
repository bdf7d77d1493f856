"""`surefoot config`: see and change the settings."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from surefoot.config.check import setting_name
from surefoot.config.edit import layer_for, set_value, typed_value
from surefoot.config.layers import all_layers
from surefoot.config.load import Config, load
from surefoot.config.rules import TABLE_OF, TABLES
from surefoot.config.services import chosen_services, services
from surefoot.errors import InputError
from surefoot.files import project_root
from surefoot.ops import Arg, Caller, Group, Operation, Option, Reply
from surefoot.prose.secrets import redact

HIDDEN = "(hidden)"
# The parts of a URL that may hold a login or a token.
URL_SECRETS = re.compile(r"(?<=://)\S*(?=@)|(?<=\?).+")
SECRET_ARGUMENT = re.compile(r"""((?:key|token|secret|password)(?:=| +))(?:"[^"]*"|'[^']*'|\S+)""", re.I)
COMMENT_COLUMN = 64
KEY = Arg(suggest=lambda: TABLE_OF)
SCOPE_HELP = (
    "The file to change: the team's (the default), yours in this project, or yours for every project "
    "(the default for services and the worker)."
)
HELP = """Show or change the settings.

\b
Examples:
  surefoot config show
  surefoot config set preset deep
"""


@dataclass(frozen=True)
class ShowArgs:
    key: Annotated[str | None, KEY] = None


@dataclass(frozen=True)
class SetArgs:
    key: Annotated[str, KEY]
    values: Annotated[tuple[str, ...], Arg(metavar="VALUE...")]
    scope: Annotated[Literal["project", "personal", "user"] | None, Option(SCOPE_HELP)] = None


def show(caller: Caller, args: ShowArgs) -> Reply:
    """Show the settings in force, or one KEY, and the layer that each came from.

    \b
    Examples:
      surefoot config show
      surefoot config show banned_sources --json
    """
    loaded = load(Path.cwd())
    values, origins = _settings(loaded)
    if args.key:
        key = setting_name(args.key)
        values, origins = {key: values[key]}, {key: origins[key]}
    for warning in loaded.warnings:
        caller.warn(f"Warning: {warning}")
    tables = {table: [name for name in values if TABLE_OF[name] == table] for table in TABLES}
    blocks = [
        "\n".join([f"[{table}]", *(_lines(loaded, name, values[name], origins[name]) for name in names)])
        for table, names in tables.items()
        if names
    ]
    return Reply(_document(loaded, values, origins), "\n\n".join(blocks))


def set_(caller: Caller, args: SetArgs) -> Reply:
    """Set KEY in one file, keeping its comments.

    A list takes several values and replaces that file's list; '[]' empties it.

    \b
    Examples:
      surefoot config set preset deep
      surefoot config set banned_sources example.com "vendor comparison pages"
      surefoot config set audience "the platform team" --scope personal
      surefoot config set searxng_url http://localhost:8888
    """
    key = setting_name(args.key)
    root = project_root(Path.cwd().resolve())
    layer = layer_for(root, args.scope or ("project" if TABLE_OF[key] == "workflow" else "user"))
    value = typed_value(key, args.values)
    set_value(root, layer, key, value)
    for warning in _after_effects(root, key, layer.label):
        caller.warn(f"Warning: {warning}")
    shown = _masked(key, value)
    return Reply({"key": key, "value": shown, "file": str(layer.path)}, f"Set {key} = {_toml(shown)} in {layer.label}.")


def _after_effects(root: Path, key: str, label: str) -> list[str]:
    """Why the change may not do what was meant."""
    try:
        loaded = load(root)
        values, origins = _settings(loaded)
    except InputError as error:
        return [str(error)]
    is_added_to = key in loaded.workflow and isinstance(values[key], list)
    if origins[key] == label or is_added_to:
        return list(loaded.warnings)
    return [*loaded.warnings, f"{origins[key]} also sets {key}, and wins."]


def _settings(loaded: Config) -> tuple[dict[str, Any], dict[str, str]]:
    """Values that are safe to print, and their origins."""
    values = {**loaded.workflow, "worker": loaded.worker, **services()}
    origins = {**loaded.origins, **{key: service.origin for key, service in chosen_services().items()}}
    return {key: _masked(key, value) for key, value in values.items()}, origins


def _masked(key: str, value: Any) -> Any:
    if key.endswith("_key"):
        return value and HIDDEN
    if key.endswith("_url"):
        return URL_SECRETS.sub(HIDDEN, value)
    if key == "worker":
        return redact(SECRET_ARGUMENT.sub(rf"\1{HIDDEN}", value)).text
    return value


def _document(loaded: Config, values: dict[str, Any], origins: dict[str, str]) -> dict[str, Any]:
    tables = {table: {key: values[key] for key in rules if key in values} for table, rules in TABLES.items()}
    return {
        **tables,
        "origins": origins,
        "item_origins": {
            key: [entry.layer.label for entry in loaded.entries[key]]
            for key, value in tables["workflow"].items()
            if value and isinstance(value, list)
        },
        "root": str(loaded.root),
        "layers": [layer.label for layer in all_layers(loaded.root) if layer.path.exists()],
        "warnings": loaded.warnings,
    }


def _lines(loaded: Config, key: str, value: Any, origin: str) -> str:
    if not (value and isinstance(value, list) and key in loaded.entries):
        return _commented(f"{key} = {_toml(value)}", origin)
    items = (_commented(f"    {_toml(entry.value)},", entry.layer.label) for entry in loaded.entries[key])
    return "\n".join([f"{key} = [", *items, "]"])


def _commented(line: str, origin: str) -> str:
    return f"{line:<{COMMENT_COLUMN}}  # {origin}"


def _toml(value: Any) -> str:
    if isinstance(value, dict):
        return f"{{ code = {_toml(value['code'])}, pack = {_toml(value['pack'])} }}"
    return json.dumps(value, ensure_ascii=False)


OPERATION = Group(
    help=HELP,
    section="Set-up",
    operations={"show": Operation(args=ShowArgs, run=show), "set": Operation(args=SetArgs, run=set_)},
)
