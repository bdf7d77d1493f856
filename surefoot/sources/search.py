"""Web search through the user's SearXNG instance or Brave's API. An outage is an error, never an empty list."""

import html
import re
from dataclasses import dataclass
from typing import Any

from surefoot import limits
from surefoot.documents.document import UnreadableError
from surefoot.sources import service
from surefoot.sources.deadline import Deadline
from surefoot.sources.network import Network
from surefoot.sources.target import host_of
from surefoot.text import one_line, shorten

HITS = 10
TITLE_CHARS, SNIPPET_CHARS = 200, 400
HIGHLIGHT = re.compile(r"</?(strong|b|em|mark)>")

BRAVE_URL = "https://api.search.brave.com/res/v1/web/search"
# The cheapest keys allow one request a second, and several workers search at once.
BRAVE_RETRIES = 8
BRAVE_FIXES = {
    **dict.fromkeys((401, 403), "Check BRAVE_API_KEY."),
    422: "It refused either the key or the query: check BRAVE_API_KEY, or use other words.",
    **dict.fromkeys((402, 429), "The key's rate limit or monthly quota is used up."),
}
# At the start of a word "!!" sends the query to another site, "!" picks an engine, ":" a language, and "<5" a time-out.
SEARXNG_COMMAND = re.compile(r"(?<!\S)[!:]+")
SEARXNG_TIMEOUT = re.compile(r"(?<!\S)<(?=\d)")
SEARXNG_FIXES = {
    401: "Put the user name and password in SUREFOOT_SEARXNG_URL.",
    403: "Add `json` to `search.formats` in the instance's settings.yml.",
    404: "Check SUREFOOT_SEARXNG_URL.",
    429: "Add this machine to `pass_ip` in the instance's limiter.toml, or turn the limiter off.",
}


@dataclass(frozen=True)
class Hit:
    url: str
    title: str
    snippet: str


def provider(network: Network) -> str | None:
    """The provider that is asked first."""
    return "searxng" if network.searxng_url else "brave" if network.brave_api_key else None


def search(query: str, network: Network, *, timeout: float = 15.0) -> list[Hit]:
    """With both providers set, Brave stands in when SearXNG fails."""
    deadline = Deadline(timeout)
    query = " ".join(one_line(query).split()[: limits.SEARCH_QUERY_WORDS])[: limits.SEARCH_QUERY_CHARS]
    if not provider(network):
        raise UnreadableError("offline", "No search provider is set. Set SUREFOOT_SEARXNG_URL or BRAVE_API_KEY.")
    if not query.strip("!: "):  # both providers answer an empty query with an error
        return []
    if not network.brave_api_key:
        return _searxng(query, network, deadline)
    if not network.searxng_url:
        return _brave(query, network, deadline)
    try:
        return _searxng(query, network, deadline.at_most(timeout / 2))
    except UnreadableError as first:
        try:
            return _brave(query, network, deadline)
        except UnreadableError as second:
            raise UnreadableError(second.kind, f"{first} {second}") from None


def _searxng(query: str, network: Network, deadline: Deadline) -> list[Hit]:
    base, mark, options = network.searxng_url.strip().partition("?")
    endpoint = f"{base.rstrip('/').removesuffix('/search')}/search{mark}{options}"
    words = one_line(SEARXNG_TIMEOUT.sub("< ", SEARXNG_COMMAND.sub("", query)))
    reply = service.ask("SearXNG", endpoint, {"q": words, "format": "json"}, network, deadline)
    answer = service.json_of("SearXNG", reply, SEARXNG_FIXES)
    hits = _hits("SearXNG", service.field(answer, "results"), "content")
    if not hits and (failed := service.field(answer, "unresponsive_engines")):
        engines = shorten(re.sub(r"[\[\]']", "", str(failed)), 200)
        raise UnreadableError("unreachable", f"SearXNG found nothing, and some of its engines failed ({engines}).")
    return hits


def _brave(query: str, network: Network, deadline: Deadline) -> list[Hit]:
    options = {"q": query, "count": str(HITS), "text_decorations": "false", "result_filter": "web"}
    headers = {"X-Subscription-Token": one_line(network.brave_api_key), "Cache-Control": "no-cache"}
    reply = service.ask("Brave", BRAVE_URL, options, network, deadline, headers=headers, retries=BRAVE_RETRIES)
    answer = service.json_of("Brave", reply, BRAVE_FIXES)
    if service.field(answer, "type") == "search" and not answer.get("web"):
        return []  # Brave leaves the section out when nothing matches
    return _hits("Brave", service.field(answer, "web", "results"), "description")


def _hits(name: str, rows: Any, snippet_key: str) -> list[Hit]:
    if not isinstance(rows, list):
        raise service.unexpected(name)
    hits: dict[str, Hit] = {}
    for row in rows:
        url = service.field(row, "url")
        if isinstance(url, str) and url.isprintable() and host_of(url):
            title, snippet = _plain(row.get("title"), TITLE_CHARS), _plain(row.get(snippet_key), SNIPPET_CHARS)
            hits.setdefault(url, Hit(url, title, snippet))
    return list(hits.values())[:HITS]


def _plain(value: object, length: int) -> str:
    return shorten(html.unescape(HIGHLIGHT.sub("", value)), length) if isinstance(value, str) else ""
