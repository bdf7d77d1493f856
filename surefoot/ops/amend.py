"""`surefoot amend`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from surefoot.engine import start as framing
from surefoot.engine.journal import Run, driving
from surefoot.ops import Caller, Operation, Option, Reply
from surefoot.ops._flags import WorkflowFlags
from surefoot.ops._shared import RunFolder
from surefoot.ops._turn import turn


@dataclass(frozen=True)
class Args:
    run: RunFolder
    flags: WorkflowFlags
    question: Annotated[str, Option("A new wording, until work has begun.")] = ""


def amend(caller: Caller, args: Args) -> Reply:
    """Change an unfinished run's flags, or correct a finished deep-recon decision. The new plan needs approval.

    \b
    Example:
      surefoot amend research/deep-research-wal-on-nfs-2026-01-05 --preset quick
    """
    run = Run.open(args.run)
    with driving(run):
        run = framing.amend(run, args.question, args.flags, cwd=Path.cwd())
    return turn(caller, run)


OPERATION = Operation(args=Args, run=amend, who="lead", section="For the lead agent")
