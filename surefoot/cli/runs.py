"""Commands that look at runs."""

from pathlib import Path

import click

from surefoot.cli.options import json_option
from surefoot.cli.output import finish, say, say_json, warn
from surefoot.engine.journal import Run
from surefoot.errors import InputError
from surefoot.files import path_from
from surefoot.report import progress
from surefoot.text import count, shorten


@click.command()
@click.argument("folder", metavar="[RUN]", required=False, type=click.Path())
@click.option("--stale", is_flag=True, help="List the claims that are due for a re-check.")
@json_option
def status(folder: str | None, stale: bool, as_json: bool) -> None:
    """Show a run's tasks, sources, claims and spend, or list the project's runs.

    \b
    Examples:
      surefoot status
      surefoot status research/deep-research-wal-on-nfs-2026-01-05
      surefoot status --stale
    """
    if stale:
        from surefoot.cli.stale import show_stale

        show_stale(folder, as_json)
    elif folder is None:
        _list_runs(as_json)
    else:
        run = Run.open(folder)
        with run.naming_damage():
            if as_json:
                say_json(progress.summary(run.state, run.folder))
            else:
                say(progress.status_text(run.state, run.folder))


def _list_runs(as_json: bool) -> None:
    from surefoot.config.load import load
    from surefoot.engine.folders import run_folders

    rows = []
    for folder in run_folders(load(Path.cwd())):
        try:
            with (run := Run.open(folder)).naming_damage():
                rows.append(progress.summary(run.state, folder))
        except InputError as error:
            warn(str(error))
    if as_json:
        say_json(rows)
        return
    for row in rows:
        name = path_from(Path.cwd(), Path(row["run"]))
        say(f"{row['status']:<17} {name}\n{'':<17} {shorten(row['question'], 100)}")
    if not rows:
        say('This project has no runs yet. Try: surefoot run research "Where are retries configured?" --yes')


@click.command()
@click.argument("folder", metavar="RUN", type=click.Path())
@json_option
def verify(folder: str, as_json: bool) -> None:
    """Check that a run's journal, captures and rendered files agree.

    A packet is also checked on its own, and its local sources are opened again.

    \b
    Example:
      surefoot verify research/deep-research-wal-on-nfs-2026-01-05
    """
    from surefoot.ops.verify import verify_folder

    found = verify_folder(Path(folder))
    if as_json:
        examined = {what: {"examined": done, "of": total} for what, (done, total) in found.examined.items()}
        say_json({"ok": found.ok, "errors": [fault._asdict() for fault in found.faults], "examined": examined})
    else:
        for fault in found.faults:
            say(f"{fault.code} {fault.path}: {fault.message}")
        examined_text = ", ".join(f"{done} of {total} {what}" for what, (done, total) in found.examined.items())
        errors = sum(fault.severity == "error" for fault in found.faults)
        say(f"{'No disagreement' if found.ok else count(errors, 'fault')}. Examined {examined_text or 'nothing'}.")
    finish(found.ok)


@click.command()
@click.argument("folder", metavar="RUN", type=click.Path())
@click.option("--html", is_flag=True, help="Also write research-briefing.html, one offline file.")
@json_option
def render(folder: str, html: bool, as_json: bool) -> None:
    """Write a run's files again from its journal. An edited one is kept.

    \b
    Example:
      surefoot render research/deep-research-wal-on-nfs-2026-01-05 --html
    """
    from surefoot.engine.advance import render_again

    run = Run.open(folder)
    render_again(run, briefing=html)
    paths = [str((run.folder / name).resolve()) for name in run.state.files]
    if as_json:
        say_json({"files": paths, "edited": run.state.beside})
    else:
        edits = [f"{name} was edited, so the new text is in {other}." for name, other in run.state.beside.items()]
        say("\n".join([*paths, *edits]))
