"""Whether cited URLs still open. A link is dead only on evidence that it is gone; every doubt is `unknown`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from surefoot.documents.document import UnreadableError
from surefoot.documents.extract import extract, is_pdf
from surefoot.prose.secrets import redact_url
from surefoot.sources.archive import find_snapshot
from surefoot.sources.client import Reply, Request, send
from surefoot.sources.deadline import Deadline
from surefoot.sources.network import Network
from surefoot.sources.parallel import map_urls
from surefoot.sources.replies import check_reply

Status = Literal["live", "wayback", "dead", "unknown"]
# Some servers never answer HEAD, so it gets this share of the time and GET gets the rest.
HEAD_SHARE = 1 / 3


@dataclass(frozen=True)
class Link:
    url: str
    status: Status
    http_status: int | None = None
    final_url: str | None = None
    wayback_url: str | None = None
    note: str | None = None

    def to_json(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value is not None or name == "http_status"}


def check_links(
    urls: Sequence[str],
    network: Network,
    *,
    timeout: float = 10.0,
    sniff: bool = False,
    progress: Callable[[], None] | None = None,
) -> list[Link]:
    """One link for each URL, in order. `timeout` bounds a URL's whole check, the archive included."""
    return map_urls(lambda url: _check(url, network, Deadline(timeout), sniff), urls, progress)


def _check(url: str, network: Network, deadline: Deadline, sniff: bool) -> Link:
    link = Link(url, "live")
    try:
        request = Request(url, network.allow_hosts, read="start" if sniff else "nothing")
        reply = (None if sniff else _head(request, deadline)) or send(request, deadline)
        link = Link(url, "live", reply.status, _shown(reply.url) if reply.url != url else None)
        check_reply(reply)
        return replace(link, note=_sniff(reply)) if sniff else link
    except UnreadableError as error:
        link = replace(link, status="unknown", http_status=link.http_status or error.http_status, note=str(error))
        return _look_in_archive(link, network, deadline) if error.kind == "not-found" else link


def _shown(final_url: str) -> str:
    """A redirect may add a signature or a session's token, and the result of a check is often published."""

    return redact_url(final_url)


def _head(request: Request, deadline: Deadline) -> Reply | None:
    """The reply to HEAD if it settles the matter. Many servers refuse HEAD for pages that GET would serve."""
    try:
        reply = send(replace(request, method="HEAD", patience=deadline.seconds * HEAD_SHARE), deadline)
    except UnreadableError as error:
        if error.kind in ("guarded", "offline"):
            raise
        return None
    if reply.status == 429:  # asking again at once would ignore what the server said
        return reply
    # HEAD may be sent to an error page that GET is not.
    try:
        check_reply(reply)
    except UnreadableError:
        return None
    return reply


def _sniff(reply: Reply) -> str | None:
    """Raises for a not-found page or a wall, and returns a note on a page that opens but cannot be read."""

    if is_pdf(reply.body) or not reply.body:
        return None
    try:
        extract(reply.body, reply.content_type, reply.url, is_whole=reply.is_whole)
    except UnreadableError as error:
        if error.kind in ("not-found", "blocked"):
            raise
        return str(error) if error.kind == "script-shell" else None
    return None


def _look_in_archive(link: Link, network: Network, deadline: Deadline) -> Link:

    try:
        snapshot = find_snapshot(link.url, network, timeout=round(deadline.left(), 1))
    except UnreadableError as error:
        return replace(link, status="dead", note=f"{link.note} {error}")
    except TimeoutError:
        return replace(link, status="dead", note=f"{link.note} No time was left to ask the archive.")
    return replace(link, status="wayback" if snapshot else "dead", wayback_url=snapshot)
