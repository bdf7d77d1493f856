"""`surefoot remember`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from surefoot.engine.journal import Run
from surefoot.errors import InputError, RefusedError
from surefoot.library import memory
from surefoot.model import Json
from surefoot.ops import Arg, Caller, Operation, Option
from surefoot.ops._shared import RunFolder


@dataclass(frozen=True)
class Args:
    run: RunFolder
    numbers: Annotated[tuple[int, ...], Arg("The proposals to add.", "[N]...")] = ()
    to: Annotated[str | None, Option("Default: the first of config's memory_files.", "FILE", path=True)] = None


def remember(caller: Caller, args: Args) -> Json:
    """Add findings that a run proposed to your notes: those you name or accept, and no others.

    \b
    Examples:
      surefoot remember research/research-retries-2026-01-05-3fa9
      surefoot remember research/research-retries-2026-01-05-3fa9 1 3 --to NOTES.md
    """
    run = Run.open(args.run).sound()
    lines = memory.proposals(run)
    for number in args.numbers:
        if not 1 <= number <= len(lines):
            raise InputError(f"The run has no proposal {number}. List them with: surefoot remember {args.run}")
        if lines[number - 1] == memory.RETRACTED:
            raise RefusedError(f"Proposal {number} has been retracted, so nothing was written. Leave it out.")
    accepted = [lines[number - 1] for number in args.numbers]
    if not args.numbers and caller.can_ask and not caller.wants_json:
        accepted = [line for line in lines if line != memory.RETRACTED and caller.confirm(f"{line}\nAdd this?")]
    target = memory.remember(run, accepted, Path(args.to) if args.to else None) if accepted else None
    return {"proposals": lines, "accepted": accepted, "file": str(target) if target else None}


def _text(done: Json) -> str:
    if done["file"]:
        return f"Added to {done['file']}."
    return "\n".join([*(f"{at}. {line}" for at, line in enumerate(done["proposals"], 1)), "Nothing was written."])


OPERATION = Operation(args=Args, run=remember, text=_text)
