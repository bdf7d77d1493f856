"""`surefoot start`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from surefoot.engine import advance, lead, workflow
from surefoot.engine import start as framing
from surefoot.ops import Arg, Caller, Operation, Reply
from surefoot.ops._flags import WORKFLOW, WorkflowFlags
from surefoot.ops._shared import text_or_stdin
from surefoot.ops._turn import turn


@dataclass(frozen=True)
class Args:
    workflow: Annotated[str, WORKFLOW]
    question: Annotated[str, Arg("The question, complete in itself.", "QUESTION")]
    flags: WorkflowFlags


def start(caller: Caller, args: Args) -> Reply:
    """Frame a run and print its plan. Nothing launches until it is approved.

    \b
    Examples:
      surefoot start deep-research 'Can SQLite in WAL mode live on NFS?'
      surefoot start research 'Where are retries configured?' --scope src
    """
    if needed := workflow.load(args.workflow).skills:
        from surefoot.install.presence import require_beside  # It loads the installer.

        require_beside(args.workflow, needed, Path.cwd(), args.flags.get("harness"))
    question = text_or_stdin(args.question) if caller.via == "cli" else args.question
    run = framing.start(args.workflow, question, args.flags, cwd=Path.cwd())
    if not run.state.frame.envelope.unasked:
        return turn(caller, run)
    advance.approve(run, "nobody")
    return turn(caller, run, [*run.state.frame.envelope.notes, *lead.step(run, lead.LeadReport())])


OPERATION = Operation(args=Args, run=start, who="lead", section="For the lead agent")
