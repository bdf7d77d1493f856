"""`surefoot next`."""

from dataclasses import dataclass
from typing import Annotated

from surefoot.engine import lead
from surefoot.engine.journal import Run
from surefoot.ops import Caller, Operation, Option, Reply
from surefoot.ops._shared import RunFolder
from surefoot.ops._turn import turn


@dataclass(frozen=True)
class Args:
    run: RunFolder
    finish: Annotated[bool, Option("Launch nothing more, and publish what there is.")] = False
    lost: Annotated[tuple[str, ...], Option("Its worker ended without handing in a result.", "TASK")] = ()
    refused: Annotated[tuple[str, ...], Option("The harness would not launch its worker.", "TASK")] = ()
    unavailable: Annotated[bool, Option("The harness cannot run the approved workers at all.")] = False
    reason: Annotated[str, Option("What the harness said, for the three flags above.")] = ""
    resume: Annotated[bool, Option("Take up a run from another conversation, or redo its failed tasks.")] = False


def next_step(caller: Caller, args: Args) -> Reply:
    """Move a run on, and print what to do now. Safe to repeat.

    \b
    Examples:
      surefoot next research/deep-research-wal-on-nfs-2026-01-05
      surefoot next research/deep-research-wal-on-nfs-2026-01-05 --finish
    """
    run = Run.open(args.run)
    report = lead.LeadReport(args.finish, args.lost, args.refused, args.unavailable, args.resume, args.reason)
    return turn(caller, run, lead.step(run, report))


OPERATION = Operation(args=Args, run=next_step, who="lead", section="For the lead agent", uses_web=True)
