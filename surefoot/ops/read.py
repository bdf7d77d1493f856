"""`surefoot read`."""

from dataclasses import dataclass
from typing import Annotated

from surefoot.engine import reading
from surefoot.engine.attempts import Attempt
from surefoot.engine.views import View
from surefoot.ops import Arg, Caller, Operation, Option, Reply
from surefoot.ops._tasks import MaybeTask, Page, check_count, reply
from surefoot.prose.secrets import redact_url
from surefoot.prose.urls import is_url
from surefoot.report.pages import reading_text


@dataclass(frozen=True)
class Args:
    sources: Annotated[tuple[str, ...], Arg("URLs, paths, or pkg:, doi:, arxiv: and git: names.", "SOURCE...")]
    task: MaybeTask = None
    find: Annotated[tuple[str, ...], Option("Print the passages that bear on these words. Repeatable.", "WORDS")] = ()
    section: Annotated[tuple[str, ...], Option("Print all under this heading or term. Repeatable.", "HEADING")] = ()
    outline: Annotated[bool, Option("List the headings.")] = False
    page: Page = 1
    lines: Annotated[str, Option("Print these lines.", "A-B")] = ""
    links: Annotated[bool, Option("List the links of the main text.")] = False


def read(caller: Caller, args: Args) -> Reply:
    """Print pages, documents or files as the engine sees them. In a task, each passage has an id to cite.

    A source is a URL, a path, pkg:TYPE/NAME[@VERSION], doi:ID, arxiv:ID, git:REV[:PATH], git:log[:PATH] or
    git:blame:PATH.

    \b
    Examples:
      surefoot read https://www.sqlite.org/wal.html --find 'network filesystem' --find checkpoint
      surefoot read --task HANDLE src/net.py --lines 40-80
    """
    check_count(args.sources, "sources")
    view = View(args.find, args.section, args.outline, args.page, args.lines, args.links)
    if args.task is None:
        found = reading.read_alone(args.sources, view)
    else:
        found = reading.read(Attempt.open(args.task), args.sources, view)
    names = [redact_url(name) if is_url(name) else name for name in args.sources]
    return reply("source", names, found, lambda rows: "\n\n".join(map(reading_text, rows)))


OPERATION = Operation(args=Args, run=read, who="worker", section="For workers", read_only=True, uses_web=True)
