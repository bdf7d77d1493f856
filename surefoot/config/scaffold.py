"""Starting a pack of one's own."""

from pathlib import Path

from surefoot import files
from surefoot.config import rules
from surefoot.config.bmad import ROOT
from surefoot.config.edit import add_research_type, layer_for
from surefoot.config.layers import DEFAULT, is_inside
from surefoot.config.load import Config
from surefoot.config.packs import shipped_packs
from surefoot.config.paths import FILE
from surefoot.errors import InputError

TEMPLATE = Path(__file__).with_name("pack.template.toml")


def new_pack(config: Config, scope: str, code: str, name: str, when: str, like: str | None) -> Path:
    """Write a pack and register it. A file that is there already is registered as it is."""
    code = _new_code(config, code)
    layer = layer_for(config.root, scope)
    path = layer.path.parent / "packs" / f"{code}.toml"
    if not layer.trusted and not is_inside(path, config.root):
        raise InputError(f"{path.parent} leads outside the project. Replace the link with a folder.")
    text = files.read_text(_model(like or (code if code in shipped_packs() else None)))
    written = f"packs/{path.name}" if layer.trusted else f"{ROOT}/{path.relative_to(config.root).as_posix()}"
    replaced = {entry["code"]: entry for entry in config.workflow["research_types"]}.get(code, {})
    name = name or replaced.get("name") or code.replace("-", " ").replace("_", " ").capitalize()
    when = when or replaced.get("when", "")
    if not path.exists():
        files.write_atomic(path, text)
    add_research_type(layer, {"code": code, "name": name, "when": when, "pack": FILE + written})
    return path


def _new_code(config: Config, written: str) -> str:
    try:
        code = rules.code(written)
    except rules.Fault as fault:
        raise InputError(f"A pack {fault}") from None
    for entry, layer in config.entries["research_types"]:
        if entry["code"] == code and layer.scope != DEFAULT:
            raise InputError(f"{layer.label} has a research type {code!r} already. Edit it, or choose another code.")
    return code


def _model(like: str | None) -> Path:
    shipped = shipped_packs()
    if like and like not in shipped:
        raise InputError(f"{rules.shown(like)} is no shipped pack.{rules.nearest(like, shipped)}")
    return shipped[like] if like else TEMPLATE
