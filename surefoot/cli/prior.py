"""Commands that carry knowledge from run to run."""

from pathlib import Path

import click

from surefoot.cli.options import json_option
from surefoot.cli.output import has_terminal, say, say_json
from surefoot.engine.journal import Run
from surefoot.errors import InputError


@click.command()
@click.argument("older", metavar="RUN", type=click.Path())
@click.argument("newer", metavar="RUN", type=click.Path())
@json_option
def diff(older: str, newer: str, as_json: bool) -> None:
    """Show only the claims that moved from the first run to the second.

    \b
    Example:
      surefoot diff research/research-retries-2026-01-05 research/research-retries-2026-03-02
    """
    from surefoot.library.comparison import compare_runs

    result = compare_runs(Run.open(older), Run.open(newer))
    if as_json:
        say_json(result)
        return
    for row in result["moved"]:
        say(f"{row['kind']:<9} {row['statement']}" + (f"\n{'  was':<9} {row['was']}" if row["was"] else ""))
    counts = ", ".join(f"{result[kind]} {kind}" for kind in ("new", "changed", "gone", "known"))
    say(f"{counts}." if result["moved"] else f"Nothing moved: {counts}.")


@click.command()
@click.argument("folder", metavar="RUN", type=click.Path())
@click.argument("numbers", metavar="[N]...", nargs=-1, type=int)
@click.option(
    "--to", type=click.Path(dir_okay=False, path_type=Path), help="Default: the first of config's memory_files."
)
@json_option
def remember(folder: str, numbers: tuple[int, ...], to: Path | None, as_json: bool) -> None:
    """Add findings that a run proposed to your notes: those you name or accept, and no others.

    \b
    Examples:
      surefoot remember research/research-retries-2026-01-05
      surefoot remember research/research-retries-2026-01-05 1 3 --to NOTES.md
    """
    from surefoot.library import memory

    run = Run.open(folder)
    lines = memory.proposals(run)
    if unknown := [number for number in numbers if not 1 <= number <= len(lines)]:
        raise InputError(f"The run has no proposal {unknown[0]}. List them with: surefoot remember {folder}")
    accepted = [lines[number - 1] for number in numbers]
    if not numbers and has_terminal() and not as_json:
        accepted = [line for line in lines if click.confirm(f"{line}\nAdd this?", err=True)]
    target = memory.remember(run, accepted, to) if accepted else None
    if as_json:
        say_json({"proposals": lines, "accepted": accepted, "file": str(target) if target else None})
    elif target:
        say(f"Added to {target}.")
    else:
        say("\n".join([*(f"{number}. {line}" for number, line in enumerate(lines, 1)), "Nothing was written."]))
