"""`surefoot cite-check`: whether cited URLs still open."""

from collections import Counter
from dataclasses import dataclass, replace
from os.path import isfile
from typing import Annotated

from surefoot import limits
from surefoot.config.services import services
from surefoot.errors import InputError
from surefoot.files import read_text
from surefoot.ops._operation import Arg, Caller, Operation, Option, Reply
from surefoot.ops._shared import seconds
from surefoot.prose.secrets import redact_url
from surefoot.sources.liveness import Link, check_links
from surefoot.sources.network import Network
from surefoot.sources.url_list import as_url, parse_urls
from surefoot.text import count, one_line, shorten

STATUSES = ("live", "wayback", "dead", "unknown")


@dataclass(frozen=True)
class Args:
    urls: Annotated[tuple[str, ...], Arg("The URLs to check.", "[URL]...")] = ()
    file: Annotated[
        str | None, Option(f"Read up to {limits.URLS_IN_FILE:,} URLs from a list; - is stdin.", "FILE", path=True)
    ] = None
    timeout: Annotated[float, seconds("The limit for one URL's whole check.")] = 10
    sniff: Annotated[
        bool | None, Option("Read each page's first 32 KB, to catch not-found pages that answer 200. On by default.")
    ] = None


def cite_check(caller: Caller, args: Args) -> Reply:
    """Check that URLs open, and find archived copies of dead ones.

    \b
    live     the page opens
    wayback  it is gone, and the archive has a good copy
    dead     it is gone, and no copy was found
    unknown  it could not be checked: blocked, failing, too slow or private

    Exits with 0 when every URL is live, and with 1 otherwise.

    \b
    Examples:
      surefoot cite-check https://example.org/report https://example.org/old
      surefoot cite-check --file urls.txt --json
    """
    urls = _from_arguments(args.urls, caller) + (_from_file(args.file) if args.file else [])
    if not urls:
        raise InputError("There is no URL to check. Give URLs as arguments, or a list with --file FILE.")
    with caller.progress("Checking", len(set(urls))) as progress:
        network = Network(**services())
        links = check_links(urls, network, timeout=args.timeout, sniff=args.sniff is not False, progress=progress)
    links = [replace(link, url=redact_url(link.url)) for link in links]
    text = "\n".join([*map(_describe, links), "", _summary(links)])
    return Reply([link.to_json() for link in links], text, int(any(link.status != "live" for link in links)))


def _from_arguments(arguments: tuple[str, ...], caller: Caller) -> list[str]:
    if len(arguments) > limits.URLS_AS_ARGUMENTS:
        limit = f"the limit is {limits.URLS_AS_ARGUMENTS}"
        raise InputError(f"There are {len(arguments)} URLs as arguments, and {limit}. List them in a file for --file.")
    if arguments == ("-",) and caller.via == "cli":
        return _from_file("-")
    # A file's name, such as urls.txt, looks like a host's.
    if files := [argument for argument in arguments if isfile(argument)]:  # noqa: PTH113 (Path raises on a long URL)
        raise InputError(f"{files[0]} is a file. To check the URLs in it, use --file {files[0]}")
    urls = [as_url(argument) for argument in arguments]
    if faults := [repr(shorten(argument, 80)) for argument, url in zip(arguments, urls, strict=True) if not url]:
        raise InputError(f"Not a URL: {', '.join(faults)}. Write each in full, as in https://example.org/page.")
    return [url for url in urls if url]


def _from_file(file: str) -> list[str]:
    name = "The input" if file == "-" else file
    if urls := parse_urls(read_text(file), name):
        return urls
    raise InputError(f"{name} holds no URL. Put one on each line.")


def _describe(link: Link) -> str:
    details = [
        link.note,
        link.final_url and f"Leads to {link.final_url}",
        link.wayback_url and f"Use {link.wayback_url}",
    ]
    lines = [shorten(link.url, limits.URL_CHARS), *(one_line(detail) for detail in details if detail)]
    return f"{link.status:9}" + f"\n{'':9}".join(lines)


def _summary(links: list[Link]) -> str:
    counts = Counter[str](link.status for link in links)
    tally = ", ".join(f"{counts[status]:,} {status}" for status in STATUSES)
    return f"Checked {len(links) - counts['unknown']:,} of {count(len(links), 'URL')}: {tally}."


OPERATION = Operation(args=Args, run=cite_check, who="lead", section="Checks", read_only=True, uses_web=True)
