"""Fetching a page as a document."""

import html
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from urllib.parse import urljoin

from surefoot import limits
from surefoot.documents.document import Document, UnreadableError
from surefoot.documents.extract import extract
from surefoot.files import decode
from surefoot.sources.client import Reply, Request, send, too_many_redirects
from surefoot.sources.deadline import Deadline
from surefoot.sources.network import Network
from surefoot.sources.parallel import map_urls
from surefoot.sources.replies import check_reply

# Static sites move a page by leaving a stub that refreshes to the new address.
STUB_BYTES = 4096
REFRESH_TAG = re.compile(r"<meta\s[^<>]*http-equiv=[\"']?refresh[^<>]*>", re.IGNORECASE)
REFRESH_URL = re.compile(r"content=[\"']?\s*[0-5]\s*[;,]\s*url\s*=\s*[\"']?([^\"'>\s]+)", re.IGNORECASE)
# Unless its timestamp ends in `id_`, the Wayback Machine adds a toolbar to a page, and sends a frame in place of a PDF.
SNAPSHOT = re.compile(r"^(https?://web\.archive\.org/web/[0-9]{1,14})(?:id_)?/")


@dataclass(frozen=True)
class Fetched:
    final_url: str
    document: Document


def fetch(url: str, network: Network, *, timeout: float = 20.0) -> Fetched:
    deadline = Deadline(timeout)
    reply = send(Request(SNAPSHOT.sub(r"\1id_/", url), network.allow_hosts), deadline)
    while moved_to := _refresh_url(reply):
        if len(reply.trail) > limits.REDIRECTS:
            raise too_many_redirects(reply.status)
        moved = send(Request(moved_to, network.allow_hosts), deadline)
        reply = replace(moved, trail=reply.trail + moved.trail)
    check_reply(reply)
    return Fetched(SNAPSHOT.sub(r"\1/", reply.url), extract(reply.body, reply.content_type, reply.url))


def fetch_all(
    urls: Sequence[str], network: Network, *, timeout: float = 20.0, progress: Callable[[], None] | None = None
) -> list[Fetched | UnreadableError]:
    def attempt(url: str) -> Fetched | UnreadableError:
        try:
            return fetch(url, network, timeout=timeout)
        except UnreadableError as error:
            return error.with_traceback(None)  # the frames would keep every refused body in memory

    return map_urls(attempt, urls, progress)


def _refresh_url(reply: Reply) -> str | None:
    if len(reply.body) > STUB_BYTES or "html" not in reply.content_type.lower():
        return None
    tag = REFRESH_TAG.search(decode(reply.body))
    found = tag and REFRESH_URL.search(tag[0])
    try:
        url = urljoin(reply.url, html.unescape(found[1])) if found else None
    except ValueError:
        return None
    return None if url in reply.trail else url
