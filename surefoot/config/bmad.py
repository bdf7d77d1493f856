"""Where a BMAD project keeps its documents, by BMAD's own settings."""

from functools import lru_cache
from pathlib import Path
from typing import Any

from surefoot.config.layers import Layer, parse_toml, read_layer, require_inside
from surefoot.errors import InputError
from surefoot.files import too_deep

ROOT = "{project-root}"
BMAD_FOLDERS = ("{planning_artifacts}", "{implementation_artifacts}", "{project_knowledge}", "{output_folder}")
# Lowest first. Earlier BMAD releases kept a YAML file for each module.
YAML_FILES = ("core/config.yaml", "bmm/config.yaml")
TOML_FILES = ("config.toml", "config.user.toml", "custom/config.toml", "custom/config.user.toml")
# The output folder is last, because the others may be written in terms of it.
DEFAULT_FOLDERS = {
    "planning_artifacts": "{output_folder}/planning-artifacts",
    "implementation_artifacts": "{output_folder}/implementation-artifacts",
    "project_knowledge": "docs",
    "output_folder": "_bmad-output",
}


def bmad_folders(root: Path) -> dict[str, str]:
    """The values of BMAD's folder placeholders. Without BMAD, all are the project root."""
    if not (root / "_bmad").is_dir():
        return dict.fromkeys(BMAD_FOLDERS, ROOT)
    folders = dict(DEFAULT_FOLDERS)
    for name in (*YAML_FILES, *TOML_FILES):
        for table in _tables(Layer("bmad", root / "_bmad" / name, f"_bmad/{name}"), root):
            folders |= {key: table[key] for key in folders if isinstance(table.get(key), str) and table[key]}
    return {f"{{{key}}}": folder.replace("\\", "/").replace("\0", "") for key, folder in folders.items()}


def _tables(layer: Layer, root: Path) -> list[dict[str, Any]]:
    if not layer.path.exists():
        return []
    require_inside(layer, root)
    return _parsed(read_layer(layer), layer.label)


@lru_cache(len(YAML_FILES) + len(TOML_FILES))  # Every path with a placeholder asks.
def _parsed(text: str, name: str) -> list[dict[str, Any]]:
    if name.endswith(".yaml"):
        tables = [_parse_yaml(text, name)]
    else:
        document = parse_toml(text, name)
        modules = document.get("modules")
        tables = [document.get("core"), modules.get("bmm") if isinstance(modules, dict) else None]
    return [table for table in tables if isinstance(table, dict)]


def _parse_yaml(text: str, name: str) -> Any:
    import yaml

    try:
        # This loader builds only text, lists and tables: no dates to be invalid and no merge keys to multiply.
        return yaml.load(text, yaml.BaseLoader)
    except RecursionError:
        raise too_deep(name) from None
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        where = f" at line {mark.line + 1}" if mark else ""
        raise InputError(f"{name} is not valid YAML{where}. Correct it, or set research_output_path.") from None
