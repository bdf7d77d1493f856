"""`surefoot export`."""

from dataclasses import dataclass
from typing import Annotated, Literal

from surefoot.engine.journal import Run
from surefoot.errors import InputError, RefusedError
from surefoot.install.origin import clean_url
from surefoot.library import export as formats
from surefoot.library.permalinks import Permalinks, remote_of
from surefoot.model import Json
from surefoot.ops import Caller, Operation, Option
from surefoot.ops._shared import RunFolder


@dataclass(frozen=True)
class Args:
    run: RunFolder
    to: Annotated[
        Literal["comment", "csv", "bibtex"],
        Option("The answer for a pull request, the claims for a spreadsheet, or the sources."),
    ]
    table: Annotated[int | None, Option("With csv: the report's Nth table, instead of the claims.", "N", above=0)] = (
        None
    )


def export(caller: Caller, args: Args) -> Json:
    """Print a finished run as a comment, as CSV or as BibTeX.

    \b
    Examples:
      surefoot export research/research-retries-2026-01-05-3fa9 --to comment | gh pr comment --body-file -
      surefoot export research/deep-research-queues-2026-01-05-77c0 --to csv --table 1 > queues.csv
    """
    run = Run.open(args.run).sound()
    if args.table and args.to != "csv":
        raise InputError("--table goes with --to csv. Leave it out, or ask for csv.")
    if not (run.state.publication or {}).get("report"):
        raise RefusedError(f"The run has no report yet. To publish what there is: surefoot next {run.folder} --finish")
    if args.to == "csv":
        text = formats.table_csv(run, args.table) if args.table else formats.claims_csv(run)
    else:
        links = Permalinks(run, clean_url(remote_of(run)))
        text = formats.comment(run, links) if args.to == "comment" else formats.bibtex(run, links)
    return {"format": args.to, "text": text}


OPERATION = Operation(args=Args, run=export, text=lambda done: str(done["text"]), who="lead", read_only=True)
