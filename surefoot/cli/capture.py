"""`surefoot capture`. It starts a program of the caller's choosing, so no allow rule ever covers it."""

import math
from pathlib import Path

import click

from surefoot.cli.options import json_option
from surefoot.cli.output import say, say_json
from surefoot.errors import InputError

SHOWN_CHARS = 2000


@click.command()
@click.argument("folder", metavar="RUN", type=click.Path())
@click.argument("command", nargs=-1, required=True, metavar="-- COMMAND...")
@click.option("--timeout", type=float, default=120.0, metavar="SECONDS", help="Give up after this long. Default 120.")
@click.option("--resource", default="", metavar="SYSTEM/ID", help="The connected resource that the command prints.")
@json_option
def capture(folder: str, command: tuple[str, ...], timeout: float, resource: str, as_json: bool) -> None:
    """Run a command, and keep its output as a source that a run's claims can quote.

    The command gets no shell and no input. Secrets are redacted, and of the environment only the names are kept.

    \b
    Examples:
      surefoot capture RUN -- python -m pytest tests/test_retry.py -q
      surefoot capture RUN --resource github/acme/app#12 -- gh issue view 12
    """
    from surefoot.engine import captures, experiments
    from surefoot.engine.journal import Run
    from surefoot.report.pages import untrusted

    if not 0 < timeout < math.inf:
        raise InputError(f"--timeout cannot be {timeout:g}. Give a number of seconds above 0.")
    if resource and not all(part.strip() for part in resource.partition("/")):
        raise InputError(f"--resource {resource} is not SYSTEM/ID. Write it as jira/OPS-12.")
    run = Run.open(folder)
    source = experiments.capture(run, list(command), Path.cwd(), timeout, resource)
    text, status = captures.document(run, source).text, source.details["exit_status"]
    if as_json:
        say_json({"source": source.ref, "exit_status": status, "digest": source.digest, "output": text})
    else:
        cut = f" The last {SHOWN_CHARS:,} characters follow." * (len(text) > SHOWN_CHARS)
        say(f"Recorded as {source.ref}; it exited with {status}.{cut}\n{untrusted(text[-SHOWN_CHARS:].rstrip())}")
