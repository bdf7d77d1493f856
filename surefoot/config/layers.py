"""The files that settings come from, and how far each is trusted."""

import os
import tomllib
from pathlib import Path
from typing import Any, NamedTuple

from surefoot import files, limits
from surefoot.config.rules import BACKSLASH_FIX
from surefoot.errors import InputError

DEFAULT = "default"
DEFAULTS_FILE = Path(__file__).with_name("defaults.toml")
PROJECT_FILES = {
    "bmad": "_bmad/custom/bmad-deep-recon.toml",
    "bmad-personal": "_bmad/custom/bmad-deep-recon.user.toml",
    "project": ".surefoot/config.toml",
    "personal": ".surefoot/config.user.toml",
}


class Layer(NamedTuple):
    scope: str
    path: Path
    label: str

    @property
    def trusted(self) -> bool:
        """Any file in a project, the personal one too, may have come with a clone."""
        return self.scope in (DEFAULT, "user")

    @property
    def personal(self) -> bool:
        """Its file is not committed, so nothing that it says may be."""
        return self.scope in ("user", "bmad-personal", "personal")

    @property
    def lenient(self) -> bool:
        """BMAD's files have another reader, so what that one lets pass is only warned of."""
        return self.scope.startswith("bmad")


def user_layer() -> Layer:
    folder = Path(os.environ.get("XDG_CONFIG_HOME", ""))
    if folder.is_absolute():
        path = folder / "surefoot/config.toml"
        return Layer("user", path, str(path))
    return Layer("user", Path.home() / ".config/surefoot/config.toml", "~/.config/surefoot/config.toml")


def all_layers(root: Path) -> list[Layer]:
    """Lowest first, whether or not their files exist."""
    project = [Layer(scope, root / name, name) for scope, name in PROJECT_FILES.items()]
    return [Layer(DEFAULT, DEFAULTS_FILE, DEFAULT), user_layer(), *project]


def read_layer(layer: Layer) -> str:
    """The text of a layer; empty if it has no file."""
    if layer.scope == DEFAULT:
        return layer.path.read_text(encoding="utf-8")
    if not layer.path.exists():
        return ""
    if not layer.path.is_file():
        raise InputError(f"{layer.label} is not a file. Move it away.")
    return files.read_text(layer.path, limits.CONFIG_BYTES)


def parse_toml(text: str, name: str) -> dict[str, Any]:
    if not text:
        return {}

    # The parser's time grows with the square of the parts in a dotted key.
    if any(_dots_in_key(line) > limits.NESTING for line in text.split("\n")):
        raise files.too_deep(name)
    try:
        table = tomllib.loads(text)
        # A huge hexadecimal number parses, and fails only when a message shows it.
        repr(table)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{name} is not valid TOML: {error}. {_syntax_hint(text, str(error))}") from None
    except ValueError:
        raise InputError(f"{name} holds a number with too many digits. Shorten it.") from None
    except RecursionError:
        raise files.too_deep(name) from None
    if files.depth(table) > limits.NESTING:
        raise files.too_deep(name)
    return table


def _dots_in_key(line: str) -> int:
    """Dots before any `=` that no space follows, so that the full stops of a long text do not count."""
    key = line.partition("=")[0]
    return key.count(".") - key.count(". ")


def _syntax_hint(text: str, message: str) -> str:
    if "escape" in message.lower() or "hex value" in message:
        return BACKSLASH_FIX
    if "twice" in message or "overwrite" in message:
        return "Keep one of the two."
    if any(mark in text for mark in "“”‘’"):
        return 'Text needs "straight quotes", not curly ones.'
    if "\u00a0" in text:
        return "If a no-break space came with pasted text, type an ordinary one."
    return 'Correct it there; a setting reads key = "text".'


def is_inside(path: Path, root: Path) -> bool:
    """Whether a path, with its symlinks followed, is in the project and out of git's own folder."""
    real = Path(os.path.realpath(path))
    return real.is_relative_to(root) and ".git" not in (part.lower() for part in real.relative_to(root).parts)


def require_inside(layer: Layer, root: Path) -> None:
    if not layer.trusted and not is_inside(layer.path, root):
        raise InputError(f"{layer.label} is a link that leads outside the project. Replace the link with a copy.")
