"""`surefoot approve`."""

from dataclasses import dataclass
from typing import Annotated

from surefoot.engine import advance
from surefoot.engine.journal import Run, driving
from surefoot.ops import Caller, Operation, Option, Reply
from surefoot.ops._shared import RunFolder
from surefoot.ops._turn import turn


@dataclass(frozen=True)
class Args:
    run: RunFolder
    plan: Annotated[str, Option("Refuse unless this is still the plan that was shown.", "DIGEST")] = ""
    decline: Annotated[bool, Option("Record a no. Nothing launches.")] = False


def approve(caller: Caller, args: Args) -> Reply:
    """Record the user's yes to a run's plan, and print the first step.

    \b
    Example:
      surefoot approve research/deep-research-wal-on-nfs-2026-01-05
    """
    run = Run.open(args.run)
    with driving(run):
        if args.decline:
            advance.decline(run)
        else:
            advance.approve(run, "person" if caller.can_ask else "agent", args.plan)
        # No allow rule covers this command, so it may be inside a sandbox that has no network.
        if not run.state.frame.worker:
            advance.advance(run, outside_work=caller.via == "mcp")
    return turn(caller, run)


OPERATION = Operation(args=Args, run=approve, who="lead", section="For the lead agent", needs_person=True)
