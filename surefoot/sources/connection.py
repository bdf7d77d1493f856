"""One request on one connection: to an address that the guard checked, or through the user's proxy.

httpx's own transport takes no dialler, so its connection pool, httpcore, is used directly.
"""

import errno
import math
import os
import socket
import ssl
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

import httpcore
from socksio import SOCKSError

from surefoot import limits
from surefoot.documents.document import ANOTHER_SOURCE, UnreadableError
from surefoot.sources import guard, tls
from surefoot.sources.deadline import Deadline
from surefoot.sources.target import HEADER_CHARSET, Target
from surefoot.turns import in_turns

OUR_FAULT = {errno.ENETUNREACH, errno.ENETDOWN, errno.EHOSTUNREACH, errno.EACCES, errno.EPERM, errno.EMFILE}
OUR_FAULT |= {errno.EADDRNOTAVAIL, errno.EAFNOSUPPORT}
SECONDS_PER_ADDRESS = 2.0
PROXY_PORTS = {"http": 80, "https": 443, "socks5": 1080, "socks5h": 1080}


@dataclass
class Dialler(httpcore.NetworkBackend):
    """Connects to the addresses that were checked, whatever the name resolves to by now."""

    addresses: list[str] | None  # None for a proxy, which is the user's own choice
    deadline: Deadline
    header_room: float = limits.HEADER_BYTES

    def connect_tcp(self, host: str, port: int, *args: Any, **options: Any) -> httpcore.NetworkStream:
        if self.addresses is not None:
            return Bounded(_connect(self.addresses, port, self.deadline), self)
        try:
            return Bounded(_connect(guard.look_up(host, self.deadline), port, self.deadline), self)
        except OSError:
            fix = "Check HTTP_PROXY, HTTPS_PROXY and ALL_PROXY."
            raise UnreadableError("offline", f"The proxy at {host}:{port} does not answer. {fix}") from None


class Bounded(httpcore.NetworkStream):
    """Holds a connection to the deadline and to the limit on headers."""

    def __init__(self, stream: httpcore.NetworkStream, dialler: Dialler) -> None:
        self.stream, self.dialler = stream, dialler

    def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        if self.dialler.header_room <= 0:
            limit = limits.size(limits.HEADER_BYTES)
            raise UnreadableError("unreachable", f"The reply's headers are over the limit of {limit}. {ANOTHER_SOURCE}")
        data = self.stream.read(max_bytes, self.dialler.deadline.left())
        self.dialler.header_room -= len(data)
        if not data:
            self.dialler.deadline.left()  # a connection that was cut at the deadline has not ended its reply
        return data

    def write(self, buffer: bytes, timeout: float | None = None) -> None:
        self.stream.write(buffer, self.dialler.deadline.left())

    def start_tls(
        self, ssl_context: ssl.SSLContext, server_hostname: str | None = None, timeout: float | None = None
    ) -> httpcore.NetworkStream:
        seconds = self.dialler.deadline.left()
        if self.get_extra_info("ssl_object"):
            # Inside an https proxy's tunnel, httpcore starts its time-out again with every byte.
            timer = threading.Timer(seconds, _cut, [self.get_extra_info("socket")])
            timer.daemon = True
            timer.start()
        try:
            return Bounded(self.stream.start_tls(ssl_context, server_hostname, seconds), self.dialler)
        except httpcore.ConnectError as error:
            raise tls.failure(error.__cause__) from None

    def close(self) -> None:
        self.stream.close()

    def get_extra_info(self, info: str) -> Any:
        return self.stream.get_extra_info(info)


def _cut(sock: socket.socket) -> None:
    with suppress(OSError):
        socket.socket.shutdown(sock, socket.SHUT_RDWR)


class Opened(NamedTuple):
    status: int
    headers: dict[str, str]  # by name in lower case
    cookies: list[str]
    body: Iterator[bytes]  # as it comes off the wire
    dialler: Dialler  # which holds the deadline


@contextmanager
def exchange(
    method: str,
    target: Target,
    headers: Mapping[str, str],
    content: bytes,
    allowed: tuple[str, ...],
    deadline: Deadline,
    *,
    direct: bool,
) -> Iterator[Opened]:
    """Send a request, and yield the response with its body unread."""
    sent = [(name, value.encode(HEADER_CHARSET)) for name, value in {"Host": target.authority, **headers}.items()]
    proxy = None if direct else _proxy_for(target)
    addresses = guard.checked_addresses(target, allowed, deadline, proxied=proxy is not None)
    dialler = Dialler(None if proxy else addresses, deadline)
    context = tls.context() if target.scheme == "https" else None
    # A tunnel or a forwarded request names an IPv6 address in brackets.
    host = f"[{target.host}]" if ":" in target.host and proxy and b"http" in proxy.url.scheme else target.host
    url = httpcore.URL(scheme=target.scheme, host=host, port=_port(target), target=target.path)
    try:
        with (
            httpcore.ConnectionPool(context, proxy, network_backend=dialler) as pool,
            pool.stream(method, url, headers=sent, content=content or None) as raw,
        ):
            if proxy and raw.status == 407:
                raise httpcore.ProxyError("407")
            dialler.header_room = math.inf
            fields: dict[str, list[str]] = {}
            for name, value in raw.headers:
                fields.setdefault(name.decode().lower(), []).append(value.decode(HEADER_CHARSET))
            joined = {name: ", ".join(values) for name, values in fields.items()}
            yield Opened(raw.status, joined, fields.get("set-cookie", []), _body(raw), dialler)
    except (httpcore.ProxyError, SOCKSError) as error:
        raise _proxy_refusal(str(error), target) from None
    except (httpcore.TimeoutException, httpcore.NetworkError, httpcore.ProtocolError) as error:
        raise _as_built_in(error) from None


def _port(target: Target) -> int | None:
    return target.port if target.authority == target.host_and_port else None


def _body(response: httpcore.Response) -> Iterator[bytes]:
    try:
        yield from response.iter_stream()
    except (httpcore.TimeoutException, httpcore.NetworkError, httpcore.ProtocolError) as error:
        raise _as_built_in(error) from None


def _as_built_in(error: Exception) -> Exception:
    if isinstance(error, httpcore.TimeoutException):
        return TimeoutError()
    return error.args[0] if error.args and isinstance(error.args[0], OSError) else ValueError()


def _connect(addresses: list[str], port: int, deadline: Deadline) -> httpcore.NetworkStream:
    """Try the families in turn, so that a broken IPv6 route costs one short wait."""
    ordered = in_turns([[a for a in addresses if ":" not in a], [a for a in addresses if ":" in a]])
    errors: list[OSError] = []
    for address in ordered:
        share = deadline.left() if address == ordered[-1] else min(SECONDS_PER_ADDRESS, deadline.left() / 2)
        try:
            return _dial(address, port, share)
        except OSError as error:
            errors.append(error)
    if theirs := [error for error in errors if error.errno not in OUR_FAULT]:
        raise theirs[0]
    fix = "Check the connection or the sandbox, or set HTTPS_PROXY."
    raise UnreadableError("offline", f"This machine cannot reach the network ({errors[0].strerror}). {fix}")


def _dial(address: str, port: int, seconds: float) -> httpcore.NetworkStream:
    """Every connection is made here, so that tests can keep them all on loopback."""
    try:
        return httpcore.SyncBackend().connect_tcp(address, port, seconds)
    except (httpcore.ConnectError, httpcore.ConnectTimeout) as error:
        raise _as_built_in(error) from None


def _proxy_for(target: Target) -> httpcore.Proxy | None:
    setting = _variable(f"{target.scheme}_proxy") or _variable("all_proxy")
    exempt = _variable("no_proxy").replace(",", " ").split()
    # In NO_PROXY a bare domain covers its subdomains too.
    if not setting or "*" in exempt or guard.is_listed(target, [*exempt, *(f".{entry}" for entry in exempt)]):
        return None
    import httpx  # Slow to load, and only a proxy's address needs it.

    try:
        proxy = httpx.Proxy(setting if "://" in setting else f"http://{setting}")
    except (ValueError, httpx.InvalidURL):
        # The setting may hold a password, so the message leaves it out.
        fix = "Write it as http://, https:// or socks5://, then [user:password@]host:port."
        raise UnreadableError("offline", f"The proxy setting cannot be used. {fix}") from None
    scheme = proxy.url.scheme
    url = httpcore.URL(scheme=scheme, host=proxy.url.raw_host, port=proxy.url.port or PROXY_PORTS[scheme], target="/")
    return httpcore.Proxy(url, proxy.raw_auth, ssl_context=tls.context() if scheme == "https" else None)


def _variable(name: str) -> str:
    return os.environ.get(name, os.environ.get(name.upper(), "")).strip()


def _proxy_refusal(reason: str, target: Target) -> UnreadableError:
    if reason.startswith("5") or "could not connect" in reason:
        return UnreadableError("unreachable", f"The proxy could not reach {target.host}.")
    fix = "Check the proxy's user name, password and list of allowed hosts."
    return UnreadableError("offline", f"The proxy refused the request for {target.host}. {fix}")
