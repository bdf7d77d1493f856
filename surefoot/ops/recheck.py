"""`surefoot recheck`."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent, indent
from typing import Annotated

from surefoot.config.load import load
from surefoot.engine.folders import run_folders
from surefoot.engine.journal import Run
from surefoot.errors import InputError
from surefoot.files import path_from
from surefoot.library.recheck import WORST_FIRST, Today, recheck_run
from surefoot.model import Json
from surefoot.ops import Arg, Caller, Operation, Option
from surefoot.text import count, one_line, printable

FALLEN = ("changed", "gone")
SHOWN_CHARS = 1_500


@dataclass(frozen=True)
class Args:
    runs: Annotated[tuple[str, ...], Arg("Run folders. Without any, every finished run.", "[RUN]...", path=True)] = ()
    files_only: Annotated[bool, Option("Fetch nothing: look only at the claims that cite files.")] = False


def recheck(caller: Caller, args: Args) -> Json:
    """Read every cited source again, and name the claims whose passage has changed or gone.

    No model is used and nothing is written. Exits 1 if a passage has changed or gone; a source that cannot be reached
    is unknown, and does not.

    \b
    Examples:
      surefoot recheck
      surefoot recheck research/research-retries-2026-01-05-3fa9 --files-only
    """
    named = [Run.open(name).sound().folder for name in args.runs]
    folders = list(dict.fromkeys(named)) or sorted(run_folders(load(Path.cwd())))
    rows, unread, pages = [], [], dict[str, Today]()
    with caller.progress("Rechecking", len(folders)) as tick:
        for folder in folders:
            try:
                if (run := Run.open(folder).sound()).state.publication or named:
                    rows += [{"run": str(folder), **row} for row in recheck_run(run, pages, web=not args.files_only)]
            except InputError as error:
                unread.append(str(error))
            tick()
    counts = Counter(row["change"] for row in rows)
    return {
        "claims": [row for row in rows if row["change"] in (*FALLEN, "unknown")],
        "moved": [row for row in rows if row["change"] == "moved"],
        "counts": {change: counts[change] for change in WORST_FIRST},
        "unread": unread,
    }


def _text(found: Json) -> str:
    counts, total = found["counts"], sum(found["counts"].values())
    tally = ", ".join(f"{number:,} {change}" for change, number in counts.items() if number)
    summary = f"Checked {total - counts['unknown']:,} of {count(total, 'claim')}" + (f": {tally}." if tally else ".")
    return "\n\n".join([*map(_claim, found["claims"]), *(f"Left out: {why}" for why in found["unread"]), summary])


def _claim(row: Json) -> str:
    lines = [f"{row['change']:<8}{one_line(row['statement'])}"]
    lines.append(f"{'':<8}{path_from(Path.cwd(), Path(row['run']))} {row['id']}")
    for each in (each for each in row["passages"] if each["change"] in (*FALLEN, "unknown")):
        at = each["lines"] or each["old_lines"]
        lines.append(f"{'':<8}{one_line(each['source'] + (f':{at[0]}' if at else '') + ' ' + each['note'])}")
        shown = [] if each["change"] == "unknown" else [("-", each["old"]), ("+", each["new"])]
        lines += [indent(dedent(printable(text[:SHOWN_CHARS])), f"{mark:>7} ") for mark, text in shown if text]
    return "\n".join(lines)


OPERATION = Operation(
    args=Args,
    run=recheck,
    text=_text,
    exit_code=lambda found: int(any(found["counts"][change] for change in FALLEN)),
    who="lead",
    section="Checks",
    read_only=True,
    uses_web=True,
)
