"""The providers of web search."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from surefoot.documents.document import UnreadableError
from surefoot.sources.deadline import Deadline
from surefoot.sources.hits import HITS, Found, Hit, found
from surefoot.sources.network import Network
from surefoot.sources.service import Service, field, text
from surefoot.text import shorten

SPENT = "The key's rate limit or quota is used up."
# At the start of a word "!!" sends the query to another site, "!" picks an engine, ":" a language, and "<5" a time-out.
SEARXNG_COMMAND = re.compile(r"(?<!\S)(?:[!:]|<(?=\d))[^\s\"]*")
SEARXNG_FIXES = {
    401: "Put the user name and password in SUREFOOT_SEARXNG_URL.",
    403: "Add `json` to `search.formats` in the instance's settings.yml.",
    404: "Check SUREFOOT_SEARXNG_URL.",
    429: "Add this machine to `pass_ip` in the instance's limiter.toml, or turn the limiter off.",
}
BRAVE_URL, TAVILY_URL, EXA_URL = "https://api.search.brave.com", "https://api.tavily.com", "https://api.exa.ai"
# The cheapest keys allow one request a second, and several workers search at once.
BRAVE_RETRIES = 8
BRAVE_FIXES = {
    **dict.fromkeys((401, 403), "Check BRAVE_API_KEY."),
    422: "It refused the key, the language or the query: check BRAVE_API_KEY, or use other words.",
    **dict.fromkeys((402, 429), SPENT),
}
BRAVE_LANGUAGES = {"ja": "jp", "zh": "zh-hans", "pt": "pt-br", "no": "nb"}  # where its code is not ISO's


@dataclass(frozen=True)
class Provider:
    label: str
    setting: str  # the field of `Network` that turns it on
    ask: Callable[[str, str, Network, Deadline], Found]  # given the query and its language
    is_paid: bool = True


def _searxng(query: str, language: str, network: Network, deadline: Deadline) -> Found:
    base, mark, options = network.searxng_url.strip().partition("?")
    url = f"{base.rstrip('/').removesuffix('/search')}{mark}{options}"
    api = Service("SearXNG", url, network, deadline, fixes=SEARXNG_FIXES)
    # In quotes such a word is searched for, not obeyed.
    answer = api.get("/search", {"q": SEARXNG_COMMAND.sub(r'"\g<0>"', query), "format": "json", "language": language})
    rows = api.rows(field(answer, "results"))
    hits = (Hit(*(text(row, key) for key in ("url", "title", "content", "publishedDate"))) for row in rows)
    spelling = text(answer, "corrections")
    result = found(hits, f"An engine would spell it: {spelling}" if spelling else "")
    if not result.hits and (failed := field(answer, "unresponsive_engines")):
        engines = shorten(re.sub(r"[\[\]']", "", str(failed)), 200)
        raise UnreadableError("unreachable", f"SearXNG found nothing, and some of its engines failed ({engines}).")
    return result


def _brave(query: str, language: str, network: Network, deadline: Deadline) -> Found:
    headers = {"X-Subscription-Token": network.brave_api_key, "Cache-Control": "no-cache"}
    api = Service("Brave", network.brave_url or BRAVE_URL, network, deadline, headers, BRAVE_FIXES, BRAVE_RETRIES)
    options = {"q": query, "count": str(HITS), "text_decorations": "false", "result_filter": "web,query"}
    if language and language != "en":  # left to itself it searches in English, from the United States
        options |= {"search_lang": BRAVE_LANGUAGES.get(language, language), "country": "ALL"}
    answer = api.get("/res/v1/web/search", options)
    # Brave leaves the section out when nothing matches.
    rows = [] if text(answer, "type") == "search" and not answer.get("web") else field(answer, "web", "results")
    hits = (Hit(*(text(row, key) for key in ("url", "title", "description", "page_age"))) for row in api.rows(rows))
    altered = text(answer, "query", "altered")
    note = f"Brave changed the spelling, and searched for: {altered}. Put a word in quotes to keep it as it is."
    return found(hits, note if altered and altered != query else "")


def _tavily(query: str, language: str, network: Network, deadline: Deadline) -> Found:
    headers = {"Authorization": f"Bearer {network.tavily_api_key}"}
    fixes = {401: "Check TAVILY_API_KEY.", **dict.fromkeys((429, 432, 433), SPENT)}
    api = Service("Tavily", network.tavily_url or TAVILY_URL, network, deadline, headers, fixes)
    rows = api.rows(field(api.post("/search", {"query": query, "max_results": HITS}), "results"))
    return found(Hit(*(text(row, key) for key in ("url", "title", "content", "published_date"))) for row in rows)


def _exa(query: str, language: str, network: Network, deadline: Deadline) -> Found:
    fixes = {401: "Check EXA_API_KEY.", **dict.fromkeys((402, 429), SPENT)}
    api = Service("Exa", network.exa_url or EXA_URL, network, deadline, {"x-api-key": network.exa_api_key}, fixes)
    answer = api.post("/search", {"query": query, "numResults": HITS, "contents": {"highlights": True}})
    rows = api.rows(field(answer, "results"))
    return found(Hit(*(text(row, key) for key in ("url", "title", "highlights", "publishedDate"))) for row in rows)


# In the order in which one is picked when the user has not said.
PROVIDERS = {
    "searxng": Provider("SearXNG", "searxng_url", _searxng, is_paid=False),
    "brave": Provider("Brave", "brave_api_key", _brave),
    "tavily": Provider("Tavily", "tavily_api_key", _tavily),
    "exa": Provider("Exa", "exa_api_key", _exa),
}
