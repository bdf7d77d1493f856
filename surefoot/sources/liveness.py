"""Whether cited URLs still open. A link is dead only on evidence that it is gone; every doubt is `unknown`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from surefoot.documents.document import UnreadableError
from surefoot.documents.extract import extract, is_pdf
from surefoot.prose.secrets import redact_url
from surefoot.sources import body, connection  # noqa: F401 (loaded now, or a busy machine spends the first URLs' time on it)
from surefoot.sources.archive import find_snapshot
from surefoot.sources.client import Reply, Request, send
from surefoot.sources.deadline import Deadline
from surefoot.sources.network import Network
from surefoot.sources.parallel import map_urls
from surefoot.sources.replies import check_reply

Status = Literal["live", "wayback", "dead", "unknown"]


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
    sniff: bool = True,
    progress: Callable[[], None] | None = None,
) -> list[Link]:
    """One link for each URL, in order. `timeout` bounds a URL's whole check, the archive included."""
    return map_urls(lambda url: _check(url, network, Deadline(timeout), sniff), urls, progress)


def _check(url: str, network: Network, deadline: Deadline, sniff: bool) -> Link:
    link = Link(url, "live")
    try:
        read: Literal["start", "nothing"] = "start" if sniff else "nothing"
        reply = send(Request(url, network.allow_hosts, read=read, is_page=True, shared=network.shared), deadline)
        # A redirect may add a signature or a session's token, and the result of a check is often published.
        link = Link(url, "live", reply.status, redact_url(reply.url) if reply.url != url else None)
        check_reply(reply)
        return replace(link, note=_sniff(reply)) if sniff else link
    except UnreadableError as error:
        link = replace(link, status="unknown", http_status=link.http_status or error.http_status, note=str(error))
        return _look_in_archive(link, network, deadline) if error.kind == "not-found" else link


def _sniff(reply: Reply) -> str | None:
    """Raises for a not-found page or a wall, and returns a note on a page that opens but cannot be read."""
    if is_pdf(reply.body) or not reply.body:
        return None
    try:
        extract(reply.body, reply.content_type, reply.url, is_whole=reply.is_whole, text_only=True)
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
