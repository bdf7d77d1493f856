"""`surefoot status --stale`."""

import shlex
from pathlib import Path

from surefoot.config.load import load
from surefoot.engine.folders import run_folders
from surefoot.errors import InputError
from surefoot.files import path_from
from surefoot.model import Json
from surefoot.ops import Caller, Reply
from surefoot.text import count, shorten
from surefoot.workflows.deep_recon.due import due_in
from surefoot.workflows.deep_recon.topics import recon_folders

MOST_SHOWN = 10  # claims of one run


def stale(caller: Caller, folder: str | None) -> Reply:
    """What is due for a re-check, in one run or across the project. The exit code is 1 if anything is."""
    runs = [due_in(_folder_of(Path(folder)), load(Path.cwd()))] if folder else _project(caller)
    due = [run for run in runs if run["due"] or run["selection_stale_since"]]
    claims, windowless = (sum(run[key] for run in runs) for key in ("claims", "no_window"))
    total = f"Due: {sum(len(run['due']) for run in due)} of {count(claims, 'claim')} in {count(len(runs), 'run')}."
    if windowless:
        total += f" No window applies to {windowless}, which is not the same as fresh."
    return Reply(due, "\n\n".join([*map(_text, due), total]), 1 if due else 0)


def _folder_of(path: Path) -> Path:
    return (path.parent if path.is_file() else path).resolve()


def _project(caller: Caller) -> list[Json]:
    config, runs = load(Path.cwd()), []
    for folder in dict.fromkeys((*recon_folders(config), *run_folders(config))):
        try:
            runs.append(due_in(folder, config))
        except InputError as error:
            caller.warn(str(error))
    return runs


def _text(run: Json) -> str:
    folder = Path(run["run"])
    name = shlex.quote(path_from(Path.cwd(), folder))
    lines = [f"{name}: {len(run['due'])} of {count(run['claims'], 'claim')} due"]
    lines += [f"  {since}  the selection itself" for since in [run["selection_stale_since"]] if since]
    lines += [
        f"  {row['recheck'] or 'undated':<10}  {row['class']}: {shorten(row['statement'], 90)}"
        for row in run["due"][:MOST_SHOWN]
    ]
    if len(run["due"]) > MOST_SHOWN:
        lines.append(f"  and {len(run['due']) - MOST_SHOWN} more (--json)")
    if run["workflow"] == "deep-recon":
        lines.append(f"  To refresh: surefoot run deep-recon {name} --intent refresh")
    return "\n".join(lines)
