"""`surefoot diff`."""

from dataclasses import dataclass
from typing import Annotated

from surefoot.engine.journal import Run
from surefoot.library.comparison import compare_runs
from surefoot.model import Json
from surefoot.ops import Arg, Caller, Operation


@dataclass(frozen=True)
class Args:
    older: Annotated[str, Arg("The earlier run's folder.", "RUN", path=True)]
    newer: Annotated[str, Arg("The later run's folder.", "RUN", path=True)]


def diff(caller: Caller, args: Args) -> Json:
    """Show only the claims that moved from the first run to the second.

    \b
    Example:
      surefoot diff research/research-retries-2026-01-05-3fa9 research/research-retries-2026-03-02-b210
    """
    return compare_runs(Run.open(args.older).sound(), Run.open(args.newer).sound())


def _text(result: Json) -> str:
    lines = [
        f"{row['kind']:<9} {row['statement']}" + (f"\n{'  was':<9} {row['was']}" if row["was"] else "")
        for row in result["moved"]
    ]
    counts = ", ".join(f"{result[kind]} {kind}" for kind in ("new", "changed", "gone", "known"))
    return "\n".join([*lines, f"{counts}." if lines else f"Nothing moved: {counts}."])


OPERATION = Operation(args=Args, run=diff, text=_text, who="lead", read_only=True)
