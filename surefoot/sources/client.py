"""The one HTTP client: redirects, cookies, retries and a cap per host, all within one deadline.

Nothing here imports `http.client` or `email` before a request is on its way. They load while the server answers.
"""

import threading
import time
import urllib.request
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from email.message import Message
from typing import TYPE_CHECKING, Literal
from urllib.parse import quote, urljoin

from surefoot import __version__, limits
from surefoot.documents.document import ANOTHER_SOURCE, UnreadableError
from surefoot.sources import body
from surefoot.sources.connection import exchange
from surefoot.sources.deadline import Deadline
from surefoot.sources.retries import retry_pause
from surefoot.sources.target import URL_PUNCTUATION, Target, parse_target

if TYPE_CHECKING:
    from http.client import HTTPResponse

HEADERS = {
    "User-Agent": f"Mozilla/5.0 (compatible; surefoot/{__version__})",
    "Accept": "text/html,application/xhtml+xml,application/pdf;q=0.9,*/*;q=0.8",
    "Accept-Language": "en,*;q=0.5",
    "Accept-Encoding": "gzip",
}
REDIRECT_STATUSES = (301, 302, 303, 307, 308)
SNIFF_SECONDS = 2.0

_slots: dict[str, threading.Semaphore] = {}


@dataclass(frozen=True)
class Request:
    url: str
    allowed: tuple[str, ...]
    method: Literal["GET", "HEAD"] = "GET"
    read: Literal["nothing", "start", "whole"] = "whole"
    limit: int = limits.PAGE_BYTES
    retries: int = 2
    # Seconds that one exchange may take, to keep some of the deadline for another way of asking.
    patience: float = float("inf")
    # Sent to the first URL's origin alone: they may hold a key.
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)


@dataclass(frozen=True)
class Reply:
    status: int
    headers: Message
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
        return self.headers.get("Content-Type", "")


def send(request: Request, deadline: Deadline) -> Reply:
    """The final reply, whatever its status. Only a successful reply's body is read."""
    try:
        return _follow(request, deadline)
    except Exception as error:
        from http.client import HTTPException

        if isinstance(error, OSError | HTTPException | ValueError):
            raise _explain(error, deadline) from None
        raise


def _follow(request: Request, deadline: Deadline) -> Reply:
    trail, retries = [request.url], request.retries
    cookies: list[tuple[str, HTTPResponse]] = []
    while len(trail) <= limits.REDIRECTS + 1:
        target = parse_target(trail[-1])
        response, content, is_whole = _ask(request, target, _headers(request, target, cookies), deadline)
        pause = retry_pause(response.status, response.headers) if retries else None
        if response.status in REDIRECT_STATUSES and (location := response.headers.get("Location")):
            trail.append(urljoin(trail[-1], quote(location.strip(), URL_PUNCTUATION + "#", encoding="latin-1")))
        elif pause is not None and deadline.allows(pause + 0.1):
            retries -= 1
            time.sleep(pause)
        else:
            return Reply(response.status, response.headers, content, is_whole, tuple(trail))
        if "Set-Cookie" in response.headers:
            cookies.append((target.url, response))
    if trail[-1] in trail[:-1]:
        raise UnreadableError("not-found", "The URL redirects in a loop.", response.status)
    raise too_many_redirects(response.status)


def too_many_redirects(status: int) -> UnreadableError:
    return UnreadableError(
        "unreachable", f"The URL redirects more than {limits.REDIRECTS} times. {ANOTHER_SOURCE}", status
    )


def _headers(request: Request, target: Target, cookies: list[tuple[str, "HTTPResponse"]]) -> dict[str, str]:
    headers = dict(HEADERS)
    if request.headers and target.origin == parse_target(request.url).origin:
        headers |= request.headers
    if cookies:
        headers |= _cookie_header(cookies, target.url)
    return headers


def _cookie_header(cookies: list[tuple[str, "HTTPResponse"]], url: str) -> dict[str, str]:
    """From the replies that set cookies, each with its URL. Few redirects do, so the slow imports wait for one."""
    import http.cookiejar

    jar, request = http.cookiejar.CookieJar(), urllib.request.Request(url)
    for sender, response in cookies:
        jar.extract_cookies(response, urllib.request.Request(sender))
    jar.add_cookie_header(request)
    return dict(request.unredirected_hdrs)


def _ask(
    request: Request, target: Target, headers: dict[str, str], deadline: Deadline
) -> tuple["HTTPResponse", bytes, bool]:
    with (
        _slot(target.host, deadline),
        exchange(request.method, target, headers, request.allowed, deadline.at_most(request.patience)) as opened,
    ):
        response, reader = opened
        if request.read == "nothing" or not 200 <= response.status < 300:
            return response, b"", False

        if request.read == "whole":
            return response, body.read_whole(response, request.limit), True
        reader.deadline = deadline.at_most(SNIFF_SECONDS)
        return response, *body.read_start(response, limits.SNIFF_BYTES)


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
    if isinstance(error, ConnectionRefusedError):
        return UnreadableError("not-found", "The host refused the connection.")
    if isinstance(error, OSError):
        return UnreadableError("unreachable", f"The connection broke ({error.strerror or 'closed without a reply'}).")
    return UnreadableError("unreachable", "The server's reply was cut short or is not valid HTTP.")
