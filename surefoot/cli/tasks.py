"""A worker's commands. With `--task` they are bound to that task's access, scope and budget."""

import re
import shlex
from pathlib import Path

import click

from surefoot import limits
from surefoot.cli.options import json_option
from surefoot.cli.output import finish, say, say_json
from surefoot.engine.attempts import Attempt
from surefoot.errors import InputError
from surefoot.files import parse_json, read_text
from surefoot.text import count

HELP = "The task's folder, as its brief gives it."
needs_task = click.option("--task", "handle", required=True, envvar="SUREFOOT_TASK", metavar="PATH", help=HELP)
may_have_task = click.option("--task", "handle", envvar="SUREFOOT_TASK", metavar="PATH", help=HELP)
page_option = click.option(
    "--page", type=click.IntRange(min=1), default=1, metavar="N", help="Which page, if it is long."
)


class QueryCommand(click.Command):
    """A query may be about a flag, as in '--force-with-lease meaning'. No option's name holds a space."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, [f" {arg}" if re.match(r"-[^=\s]*\s", arg) else arg for arg in args])


@click.command()
@needs_task
@page_option
@json_option
def brief(handle: str, page: int, as_json: bool) -> None:
    """Print a task's brief, which is all that its worker needs.

    \b
    Example:
      surefoot brief --task RUN/tasks/research-1.1
    """
    from surefoot.engine import briefs
    from surefoot.engine.advance import handle as folder_of
    from surefoot.report.pages import brief_page

    attempt = Attempt.open(handle)
    attempt.touch()
    run, progress = attempt.run, attempt.progress
    text = briefs.brief(run, progress, folder_of(run, progress).as_posix())
    if as_json:
        say_json({"role": attempt.task.role, "brief": text, "schema": briefs.schema(run, progress)})
    else:
        say(brief_page(text, page, f"surefoot brief --task {shlex.quote(handle)}"))


@click.command(cls=QueryCommand)
@may_have_task
@click.argument("words", nargs=-1, required=True, metavar="QUERY")
@json_option
def search(handle: str | None, words: tuple[str, ...], as_json: bool) -> None:
    """Search the web through Brave or SearXNG, or a local task's files.

    \b
    Examples:
      surefoot search 'sqlite wal network filesystem'
      surefoot search --task RUN/tasks/explore-1.1 'retry limit'
    """
    from surefoot.engine import captures, searching
    from surefoot.report.pages import hits_text

    query = " ".join(words).strip()
    result = (
        searching.search_web(captures.network(), query)
        if handle is None
        else searching.search(Attempt.open(handle), query)
    )
    if as_json:
        say_json(result)
    else:
        say(hits_text(result))


@click.command()
@may_have_task
@click.argument("source", type=click.Path(readable=False))
@click.option("--find", default="", metavar="WORDS", help="Print only the passages that bear on these words.")
@page_option
@click.option("--lines", default="", metavar="A-B", help="Print these lines.")
@click.option("--links", is_flag=True, help="List the links of the main text.")
@json_option
def read(handle: str | None, source: str, find: str, page: int, lines: str, links: bool, as_json: bool) -> None:
    """Print a page, PDF or file as the engine sees it. Quote from this.

    \b
    Examples:
      surefoot read https://www.sqlite.org/wal.html --find 'network filesystem'
      surefoot read --task RUN/tasks/explore-1.1 src/net.py --lines 40-80
    """
    from surefoot.engine import reading
    from surefoot.report.pages import reading_text

    view = reading.View(find, page, lines, links)
    result = reading.read_alone(source, view) if handle is None else reading.read(Attempt.open(handle), source, view)
    if as_json:
        say_json(result)
    else:
        say(reading_text(result))


@click.command()
@needs_task
@click.argument("result")
@json_option
def submit(handle: str, result: str, as_json: bool) -> None:
    """Hand in a task's result: JSON, a file in the run folder, or - for stdin.

    Good rows are kept and each fault is listed with its fix. Submit again to repair them.

    \b
    Example:
      surefoot submit --task RUN/tasks/plan.1 '{"questions": [{"text": "Does WAL work over NFS?"}]}'
    """
    from dataclasses import asdict

    from surefoot.engine.submit import submit

    attempt = Attempt.open(handle)
    receipt = submit(attempt, parse_json(_unfenced(_result_text(attempt, result)), "The result"))
    if as_json:
        say_json(asdict(receipt))
    else:
        kept = [count(n, noun) for n, noun in ((receipt.claims, "claim"), (receipt.reviews, "review")) if n]
        lines = [f"Accepted{': ' * bool(kept)}{', '.join(kept)}." if receipt.accepted else "Refused.", *receipt.notes]
        if receipt.faults:
            merges = attempt.progress.result and attempt.progress.result.claims
            again = "Send only the repaired rows, under the same ids." if merges else "Send the whole result again."
            lines += [f"{count(len(receipt.faults), 'fault')} to repair. {again}", *(f"- {f}" for f in receipt.faults)]
        say("\n".join(lines))
    finish(receipt.accepted and not receipt.faults)


def _result_text(attempt: Attempt, given: str) -> str:
    if given.lstrip().startswith(("{", "[", "```")):
        return given
    # An allow rule may run this command outside the sandbox, so it opens nothing that is not the run's.
    if given != "-" and not Path(given).resolve().is_relative_to(attempt.run.folder):
        where = attempt.run.folder / "tasks"
        raise InputError(
            f"The result must be inline JSON, - for stdin, or a file in the run folder, such as under {where}."
        )
    return read_text(given, limits.RESULT_BYTES)


def _unfenced(text: str) -> str:
    """Models wrap JSON in a Markdown fence out of habit."""
    fenced = text.strip()
    return fenced.partition("\n")[2].removesuffix("```") if fenced.startswith("```") else text
