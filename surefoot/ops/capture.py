"""`surefoot capture`. It starts a program of the caller's choosing, so no allow rule ever covers it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from surefoot.engine import captures, experiments
from surefoot.engine.journal import Run
from surefoot.errors import InputError
from surefoot.model import Json
from surefoot.ops import Arg, Caller, Operation, Option
from surefoot.ops._shared import RunFolder
from surefoot.report.pages import untrusted

SHOWN_CHARS = 2000


@dataclass(frozen=True)
class Args:
    run: RunFolder
    command: Annotated[tuple[str, ...], Arg(metavar="-- COMMAND...")]
    timeout: Annotated[float, Option("Give up after this long. Default 120.", "SECONDS", above=0)] = 120.0
    resource: Annotated[str, Option("The connected resource that the command prints.", "SYSTEM/ID")] = ""


def capture(caller: Caller, args: Args) -> Json:
    """Run a command, and keep its output as a source that a run's claims can quote.

    The command gets no shell and no input. Secrets are redacted, and of the environment only the names are kept.

    \b
    Examples:
      surefoot capture RUN -- python -m pytest tests/test_retry.py -q
      surefoot capture RUN --resource github/acme/app#12 -- gh issue view 12
    """
    resource = args.resource
    if resource and not all(part.strip() for part in resource.partition("/")):
        raise InputError(f"--resource {resource} is not SYSTEM/ID. Write it as jira/OPS-12.")
    run = Run.open(args.run)
    source = experiments.capture(run, list(args.command), Path.cwd(), args.timeout, resource)
    text, status = captures.document(run, source).text, source.details["exit_status"]
    return {"source": source.ref, "exit_status": status, "digest": source.digest, "output": text}


def _text(result: Json) -> str:
    cut = f" The last {SHOWN_CHARS:,} characters follow." if len(result["output"]) > SHOWN_CHARS else ""
    shown = untrusted(result["output"][-SHOWN_CHARS:].rstrip())
    return f"Recorded as {result['source']}; it exited with {result['exit_status']}.{cut}\n{shown}"


OPERATION = Operation(args=Args, run=capture, text=_text)
