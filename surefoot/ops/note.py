"""`surefoot note`."""

import re
from dataclasses import dataclass
from typing import Annotated, Literal

from surefoot import limits
from surefoot.engine import publish
from surefoot.engine.advance import workflow_of
from surefoot.engine.journal import Run
from surefoot.errors import InputError
from surefoot.ops import Arg, Caller, Operation, Option, Reply
from surefoot.ops._shared import RunFolder, text_or_stdin
from surefoot.prose.secrets import safe_line
from surefoot.state import event

Kind = Literal["decision", "assumption", "question", "event"]


@dataclass(frozen=True)
class Args:
    run: RunFolder
    words: Annotated[tuple[str, ...], Arg(metavar="TEXT", mcp=False)] = ()
    type: Annotated[Kind, Option("What it records.", show_default=True)] = "event"
    text: Annotated[str, Option("The text, if it is not given as TEXT.")] = ""
    by: Annotated[str, Option("Whose note it is.", "NAME")] = ""


def note(caller: Caller, args: Args) -> Reply:
    """Log a decision, assumption, question or event in a run.

    It goes into the journal and the report's method, and for deep-recon into .memlog.md. A note is never evidence.
    TEXT may be - for stdin.

    \b
    Example:
      surefoot note research/technical-queues-2026-01-05 --type decision 'We chose PostgreSQL.'
    """
    if not re.fullmatch(r"[\w .@'-]{0,60}", args.by):
        raise InputError("--by takes a name of up to 60 letters, digits, spaces and dots. Shorten it.")
    run = Run.open(args.run)
    text = text_or_stdin(" ".join(filter(None, (args.text, *args.words))))
    if len(text) > limits.QUESTION_CHARS:
        raise InputError(f"The note is over the limit of {limits.QUESTION_CHARS:,} characters. Shorten it.")
    if not (line := safe_line(text)):
        raise InputError("The note is empty. Put its text in quotes after the run.")
    with run.editing():
        # A command that is tried again repeats the last note.
        if is_new := [(last["kind"], last["text"]) for last in run.state.notes[-1:]] != [(args.type, line)]:
            run.append(event("noted", kind=args.type, text=line, by=args.by.strip()))
        publish.write_files(run, workflow_of(run))
    return Reply(
        {"ok": True, "run": str(run.folder), "added": is_new, "notes": len(run.state.notes)},
        f"Noted in {args.run}." if is_new else "That is already the run's last note.",
    )


OPERATION = Operation(args=Args, run=note, who="lead")
