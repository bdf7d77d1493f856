"""The one HTTP client: redirects, refreshes, cookies, retries and a cap per host, all within one deadline.

The loop is ours because httpx would send a key's header on to another origin, and would not ask the guard.
"""

import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal
from urllib.parse import quote, urldefrag, urljoin

from surefoot import __version__, limits
from surefoot.documents.document import ANOTHER_SOURCE, UnreadableError
from surefoot.sources import pauses, refresh
from surefoot.sources.deadline import Deadline
from surefoot.sources.target import HEADER_CHARSET, URL_PUNCTUATION, parse_target

HEADERS = {
    "User-Agent": f"Mozilla/5.0 (compatible; surefoot/{__version__})",
    "Accept": "text/html,application/xhtml+xml,application/pdf;q=0.9,*/*;q=0.8",
    "Accept-Language": "en,*;q=0.5",
    "Accept-Encoding": "gzip, br, zstd",
    "Connection": "close",
}
REDIRECT_STATUSES = (301, 302, 303, 307, 308)
SNIFF_SECONDS = 2.0

_slots: dict[str, threading.Semaphore] = {}


@dataclass(frozen=True)
class Request:
    url: str
    allowed: tuple[str, ...]
    method: Literal["GET", "POST"] = "GET"
    read: Literal["nothing", "start", "whole"] = "whole"
    limit: int = limits.PAGE_BYTES
    retries: int = 2
    # These two go to the first URL's origin alone: they may hold a key. An empty header is left out.
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    content: bytes = field(default=b"", repr=False)
    is_page: bool = False  # so its refresh is followed
    stays: bool = False  # on the first URL's origin
    reads_errors: bool = False  # a service says in the body why it refused
    direct: bool = False  # past any proxy
    shared: Path | None = None  # where a run's workers note their pauses
    quota: str = ""  # which of a service's limits it counts against
    gap: float = 0.0  # the seconds that the service wants between requests


@dataclass(frozen=True)
class Reply:
    status: int
    headers: Mapping[str, str]  # by name in lower case
    body: bytes
    is_whole: bool
    trail: tuple[str, ...]  # every URL asked, in order

    @property
    def url(self) -> str:
        return self.trail[-1]

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    @property
    def content_type(self) -> str:
        return self.headers.get("content-type", "")


def send(request: Request, deadline: Deadline) -> Reply:
    """The final reply, whatever its status."""
    try:
        return _follow(request, [], deadline)
    except (OSError, ValueError) as error:
        raise _explain(error, deadline) from None


def pace_of(request: Request, url: str) -> pauses.Pace:
    return pauses.Pace(f"{parse_target(url).origin} {request.quota}", request.shared, request.gap)


def _follow(request: Request, cookies: list[tuple[str, str]], deadline: Deadline) -> Reply:
    trail: tuple[str, ...] = (request.url,)
    retries = request.retries
    while len(trail) <= limits.REDIRECTS + 1:
        pace = pace_of(request, trail[-1])
        pace.wait(deadline)
        reply = _ask(request, trail, cookies, deadline)
        if asked := pauses.asked_pause(reply.status, reply.headers):
            pace.hold(asked)
        pause = pauses.RETRY_SECONDS.get(reply.status) if asked is None else asked
        if onward := _onward(request, reply):
            trail += (onward,)
        elif retries and pause is not None and "cf-mitigated" not in reply.headers and deadline.allows(pause + 0.1):
            retries -= 1
            time.sleep(pause)
        else:
            return reply
    if trail[-1] in trail[:-1]:
        raise UnreadableError("not-found", "The URL redirects in a loop.", reply.status)
    too_many = f"The URL redirects more than {limits.REDIRECTS} times. {ANOTHER_SOURCE}"
    raise UnreadableError("unreachable", too_many, reply.status)


def _onward(request: Request, reply: Reply) -> str | None:
    if reply.status in REDIRECT_STATUSES and (location := reply.headers.get("location")):
        return urljoin(reply.url, quote(location.strip(), URL_PUNCTUATION + "#", encoding=HEADER_CHARSET))
    address = refresh.destination(reply.headers, reply.body) if request.is_page and reply.ok else None
    try:
        url = None if address is None else urljoin(reply.url, address)
    except ValueError:
        return None
    # A page that comes round again is only reloading, unless it has just set the cookie that lets a browser in.
    visits = sum(urldefrag(seen).url == urldefrag(url or "").url for seen in reply.trail)
    return url if visits == 0 or (visits == 1 and "set-cookie" in reply.headers) else None


def _ask(request: Request, trail: tuple[str, ...], cookies: list[tuple[str, str]], deadline: Deadline) -> Reply:
    from surefoot.sources import body, connection  # here, so that a command which fetches nothing does not pay

    target = parse_target(trail[-1])
    is_own = target.origin == parse_target(request.url).origin
    if request.stays and not is_own:
        raise UnreadableError("blocked", f"The page leads on to {target.host}, so its login may have been refused.")
    headers = {name: value for name, value in (HEADERS | dict(request.headers if is_own else {})).items() if value}
    method, content = (request.method, request.content) if is_own else ("GET", b"")
    if cookies and (cookie := _cookie_header(cookies, target.url)):
        headers["Cookie"] = cookie
    direct = request.direct and is_own
    with (
        _slot(target.host, deadline),
        connection.exchange(method, target, headers, content, request.allowed, deadline, direct=direct) as opened,
    ):
        is_ok = 200 <= opened.status < 300
        if request.read == "nothing" or not (is_ok or request.reads_errors):
            data, is_whole = b"", False
        elif request.read == "whole" and is_ok:
            data, is_whole = body.read_whole(opened.headers, opened.body, request.limit), True
        else:
            opened.dialler.deadline = deadline.at_most(SNIFF_SECONDS)
            data, is_whole = body.read_start(opened.headers, opened.body, limits.SNIFF_BYTES)
    cookies.extend((target.url, cookie) for cookie in opened.cookies)
    return Reply(opened.status, opened.headers, data, is_whole, trail)


def _cookie_header(given: list[tuple[str, str]], url: str) -> str:
    """`given` is each Set-Cookie so far, after the URL that sent it."""
    import httpx  # Slow to load, and few requests need it.

    jar = httpx.Cookies()
    try:
        for sender, cookie in given:
            response = httpx.Response(200, request=httpx.Request("GET", sender))
            response.headers = httpx.Headers({"Set-Cookie": cookie}, HEADER_CHARSET)
            jar.extract_cookies(response)
        request = httpx.Request("GET", url)
    except httpx.InvalidURL:
        return ""
    request.headers.encoding = HEADER_CHARSET
    jar.set_cookie_header(request)
    return str(request.headers.get("Cookie", ""))


@contextmanager
def _slot(host: str, deadline: Deadline) -> Iterator[None]:
    slots = _slots.setdefault(host, threading.Semaphore(limits.REQUESTS_PER_HOST))
    if not slots.acquire(timeout=deadline.left()):
        raise TimeoutError
    try:
        yield
    finally:
        slots.release()


def _explain(error: Exception, deadline: Deadline) -> UnreadableError:
    if isinstance(error, TimeoutError):
        return UnreadableError("timeout", f"No complete answer came within {deadline.seconds:g} s.")
    if isinstance(error, ConnectionRefusedError):  # as a server does while it restarts
        return UnreadableError("unreachable", "The host refused the connection.")
    if isinstance(error, OSError):
        return UnreadableError("unreachable", f"The connection broke ({error.strerror or 'closed without a reply'}).")
    return UnreadableError("unreachable", "The server's reply was cut short or is not valid HTTP.")
