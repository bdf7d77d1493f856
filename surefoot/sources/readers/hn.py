"""A thread on Hacker News, through Algolia's API."""

import re
from collections.abc import Iterator

from surefoot.documents.document import UnreadableError
from surefoot.model import Json
from surefoot.prose import urls
from surefoot.sources.deadline import Deadline
from surefoot.sources.hits import HITS, Found, Hit, day, found
from surefoot.sources.network import Network
from surefoot.sources.readers import compose, page
from surefoot.sources.readers.base import Means, Reader, Reading
from surefoot.sources.service import Service, field, records, text

API_URL, ITEM_URL = "https://hn.algolia.com", "https://news.ycombinator.com/item?id="
ADDRESS = re.compile(r"https?://news\.ycombinator\.com/item\?id=([0-9]+)(?:&.*)?")


def service(network: Network, deadline: Deadline) -> Service:
    return Service("Hacker News's API", network.hn_url or API_URL, network, deadline)


def identify(name: str, network: Network) -> str | None:
    match = ADDRESS.fullmatch(urls.canonical(name))
    return ITEM_URL + match[1] if match else None


def read(ref: str, means: Means) -> Reading:
    api = service(means.network, Deadline(means.timeout))
    try:
        item = api.record(f"/api/v1/items/{ref.removeprefix(ITEM_URL)}", "author")
    except UnreadableError as error:
        return page.instead(ref, means, error, "some of the comments")
    title = text(item, "title") or f"A comment by {compose.handle(text(item, 'author'))} on Hacker News"
    parts = compose.link("Link", text(item, "url")), *_posts(item, "Posted", "")
    return Reading(compose.document(ref, title, day(text(item, "created_at")), *parts), details={"via": "hn"})


def _posts(item: Json, kind: str, to: str) -> Iterator[str]:
    author = text(item, "author")
    if author:  # a deleted comment has none, but may have replies
        points = f", {points} points" if (points := text(item, "points")) else ""
        words = f"{kind} by {compose.handle(author)}{to}, {day(text(item, 'created_at'))}{points}"
        yield compose.heading(words, text(item, "id"))
        yield compose.from_html(text(item, "text"))
    for child in records(item, "children"):
        is_top = kind == "Posted"
        yield from _posts(child, "Comment" if is_top else "Reply", "" if is_top else f" to {compose.handle(author)}")


def search(query: str, network: Network, deadline: Deadline) -> Found:
    api = service(network, deadline)
    answer = api.get("/api/v1/search", {"query": query, "tags": "(story,comment)", "hitsPerPage": str(HITS)})
    return found(_hit(row) for row in api.rows(field(answer, "hits")) if text(row, "objectID"))


def _hit(row: Json) -> Hit:
    story = f"{text(row, 'points') or 0} points, {text(row, 'num_comments') or 0} comments. {text(row, 'url')}"
    title = text(row, "title") or f"A comment on: {text(row, 'story_title')}"
    snippet = text(row, "comment_text") or f"{story} {text(row, 'story_text')}"
    return Hit(ITEM_URL + text(row, "objectID"), title, snippet, text(row, "created_at"))


READER = Reader("hn", "web", identify, read)
