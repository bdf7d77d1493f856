"""Fetching a page as a document."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.util import find_spec

from surefoot.documents.document import Document, UnreadableError
from surefoot.documents.extract import extract
from surefoot.sources.client import Reply, Request, send
from surefoot.sources.deadline import Deadline
from surefoot.sources.network import Network
from surefoot.sources.replies import check_reply

# Unless its timestamp ends in `id_`, the Wayback Machine adds a toolbar to a page, and sends a frame in place of a PDF.
SNAPSHOT = re.compile(r"^(https?://web\.archive\.org/web/[0-9]{1,14})(?:id_)?/")


@dataclass(frozen=True)
class Fetched:
    final_url: str
    document: Document


def fetch(url: str, network: Network, *, timeout: float = 20.0, login: Mapping[str, str] | None = None) -> Fetched:
    """With the headers of a `login`, the fetch never leaves the URL's origin."""
    address, deadline = SNAPSHOT.sub(r"\1id_/", url), Deadline(timeout)
    request = Request(
        address, network.allow_hosts, headers=login or {}, stays=bool(login), is_page=True, shared=network.shared
    )
    reply = send(request, deadline)
    check_reply(reply)
    try:
        address, document = reply.url, extract(reply.body, reply.content_type, reply.url)
    except UnreadableError as error:
        if error.kind != "script-shell" or login or os.environ.get("SUREFOOT_BROWSER") == "off":
            raise
        address, document = _rendered(reply, network, timeout, error)
    return Fetched(SNAPSHOT.sub(r"\1/", address), document)


def _rendered(reply: Reply, network: Network, timeout: float, error: UnreadableError) -> tuple[str, Document]:
    if not find_spec("playwright"):
        fix = "To read such pages, run `uv tool install --force '.[browser]'` in your clone of Surefoot."
        raise UnreadableError(error.kind, f"{error} {fix}")
    from surefoot.sources.browser import render

    return render(reply, network, timeout)
