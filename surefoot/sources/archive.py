"""Finding a dead page in the Wayback Machine."""

import threading
import time
from contextlib import suppress
from typing import Any

from surefoot.documents.document import UnreadableError
from surefoot.prose.secrets import redact_url
from surefoot.sources import guard, service
from surefoot.sources.deadline import Deadline
from surefoot.sources.network import Network
from surefoot.sources.private import header_for
from surefoot.sources.target import host_of, parse_target

NAME = "The archive"
AVAILABILITY_URL = "https://archive.org/wayback/available"
INDEX_URL = "https://web.archive.org/cdx/search/cdx"
SNAPSHOT_URL = "https://web.archive.org/web"
NEWEST_GOOD_CAPTURE = {
    "output": "json",
    "matchType": "exact",  # or a URL that ends in * would match other pages
    "fl": "timestamp,original",
    "filter": "statuscode:200",
    "limit": "-1",
    "fastLatest": "true",
}
# The index allows 30 requests a minute, and blocks for an hour a client that carries on after a 429.
INDEX_REQUESTS_A_MINUTE = 25
PAUSE_SECONDS = 60

_lock = threading.Lock()
_index_requests: list[float] = []


def find_snapshot(url: str, network: Network, *, timeout: float = 10.0) -> str | None:
    """The address of a good snapshot, or None. Raises UnreadableError when the archive could not answer."""
    deadline, url = Deadline(timeout), url.partition("#")[0]
    _refuse_confidential(url, network)
    if network.wayback_url:
        return _closest(network.wayback_url, url, network, deadline)
    # The availability service misses pages that the index holds, and knows only the newest capture, good or not.
    try:
        snapshot = _closest(AVAILABILITY_URL, url, network, deadline)
    except UnreadableError as error:
        if error.kind in ("offline", "timeout"):
            raise
        return _indexed(url, network, deadline)
    with suppress(UnreadableError):
        snapshot = snapshot or _indexed(url, network, deadline)
    return snapshot


def _refuse_confidential(url: str, network: Network) -> None:
    """Asking tells the archive the URL."""
    target = parse_target(url)
    address = guard.as_address(target.host)
    is_private = guard.is_local_name(target.host) or (address is not None and not guard.is_public(address))
    is_listed = guard.is_listed(target, network.allow_hosts) or header_for(url, network)
    if not network.wayback_url and (is_private or is_listed):
        raise UnreadableError("guarded", "The public archive is not asked about a private host.")
    if redact_url(url) != url:
        raise UnreadableError("guarded", "The archive is not asked about a URL that holds a secret.")


def _closest(endpoint: str, url: str, network: Network, deadline: Deadline) -> str | None:
    archive = _service(endpoint, network, deadline)
    snapshots = service.field(_ask(archive, {"url": url}), "archived_snapshots")
    if not isinstance(snapshots, dict):
        raise archive.unexpected()
    available, status, address = (service.field(snapshots, "closest", key) for key in ("available", "status", "url"))
    if not available or str(status) != "200" or not isinstance(address, str) or not host_of(address):
        return None
    return address.replace("http://", "https://", 1) if address.startswith("http://web.archive.org/") else address


def _indexed(url: str, network: Network, deadline: Deadline) -> str | None:
    with _lock:
        _index_requests[:] = [moment for moment in _index_requests if moment > time.monotonic() - 60]
        if len(_index_requests) >= INDEX_REQUESTS_A_MINUTE:
            raise _rate_limited()
        _index_requests.append(time.monotonic())
    index = _service(INDEX_URL, network, deadline)
    match _ask(index, {"url": url, **NEWEST_GOOD_CAPTURE}):
        case [_, *_, [str(timestamp), str(original)]]:
            return f"{SNAPSHOT_URL}/{timestamp}/{original}"
        case [] | [_]:
            return None
    raise index.unexpected()


def _service(endpoint: str, network: Network, deadline: Deadline) -> service.Service:
    return service.Service(NAME, endpoint, network, deadline, retries=0, quota="archive")


def _ask(archive: service.Service, query: dict[str, str]) -> Any:
    reply = archive.ask(query=query)
    if reply.status == 429:
        archive.back_off(PAUSE_SECONDS)
        raise _rate_limited()
    return archive.json_of(reply)


def _rate_limited() -> UnreadableError:
    return UnreadableError("blocked", f"{NAME} is limiting requests. Try again later.")
