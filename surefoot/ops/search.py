"""`surefoot search`."""

from dataclasses import dataclass
from typing import Annotated

from surefoot.engine import searching
from surefoot.engine.attempts import Attempt
from surefoot.errors import InputError
from surefoot.model import Json
from surefoot.ops import Arg, Caller, Operation, Option, Reply
from surefoot.ops._tasks import MaybeTask, Page, check_count, reply
from surefoot.report.pages import OUTPUT_BYTES, hits_text
from surefoot.sources.search import PLACES
from surefoot.text import shorten


@dataclass(frozen=True)
class Args:
    queries: Annotated[tuple[str, ...], Arg("Each is searched for by itself.", "QUERY...", free_text=True)]
    task: MaybeTask = None
    where: Annotated[str, Option("Where to search. All but the web need no key.", flag="--in", choices=PLACES)] = "web"
    lang: Annotated[str, Option("The language of the results, such as de. Default: the query's.", "CODE")] = ""
    exact: Annotated[bool, Option("List every line of the files that holds this text.")] = False
    regex: Annotated[bool, Option("List every line of the files that matches this pattern.")] = False
    inventory: Annotated[bool, Option("Have the engine hold those lines, so that the draft covers them all.")] = False
    site: Annotated[str, Option("Look for the text in every page that this one links to, in its folder.", "URL")] = ""
    page: Page = 1


def search(caller: Caller, args: Args) -> Reply:
    """Search the web, one site, or the files: a task's scope, or outside a task the project's.

    \b
    Examples:
      surefoot search 'sqlite wal network filesystem' 'sqlite locking nfs'
      surefoot search --site https://www.sqlite.org/docs.html 'wal-index'
      surefoot search --regex 'os\\.(environ|getenv)'
    """
    check_count(args.queries, "queries")
    if args.exact and args.regex:
        raise InputError("--exact and --regex are two ways to read the query. Give one of them.")
    how = searching.How(args.where, args.lang, args.exact, args.regex, args.page, args.site, args.inventory)
    queries = [query if how.matches else query.strip() for query in args.queries]
    found = searching.search_all(None if args.task is None else Attempt.open(args.task), queries, how)
    return reply("query", queries, found, _text)


def _text(rows: list[Json]) -> str:
    room = OUTPUT_BYTES // len(rows) - 300
    blocks = [(f"Query: {shorten(row['query'], 100)}\n" if rows[1:] else "") + hits_text(row, room) for row in rows]
    left = [row["calls_left"] for row in rows if "calls_left" in row]
    advice = [f"Only a page that was read can be cited, never a snippet. Calls left: {min(left)}."] if left else []
    return "\n".join(["\n\n".join(blocks), *advice])


OPERATION = Operation(args=Args, run=search, who="worker", section="For workers", read_only=True, uses_web=True)
