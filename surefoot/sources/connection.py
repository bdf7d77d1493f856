"""One request on one connection: to an address that the guard checked, or through the user's proxy."""

import errno
import io
import math
import socket
import sys
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from itertools import chain, zip_longest
from typing import TYPE_CHECKING, Any

from surefoot import limits
from surefoot.documents.document import ANOTHER_SOURCE, UnreadableError
from surefoot.sources import guard, resolver, tls
from surefoot.sources.deadline import Deadline
from surefoot.sources.proxy import Proxy, proxy_for
from surefoot.sources.target import Target

if TYPE_CHECKING:
    from http.client import HTTPResponse

OUR_FAULT = {errno.ENETUNREACH, errno.ENETDOWN, errno.EHOSTUNREACH, errno.EACCES, errno.EPERM, errno.EMFILE}
OUR_FAULT |= {errno.EADDRNOTAVAIL, errno.EAFNOSUPPORT}
SECONDS_PER_ADDRESS = 2.0
SECONDS_FOR_OTHERS = 0.025


class TimedReader(io.RawIOBase):
    """Stands in for a socket with http.client, and holds it to a deadline and to the limit on headers."""

    def __init__(self, sock: socket.socket, deadline: Deadline) -> None:
        self.sock, self.deadline = sock, deadline
        self.header_room: float = limits.HEADER_BYTES

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if self.header_room <= 0:
            limit = limits.size(limits.HEADER_BYTES)
            raise UnreadableError("unreachable", f"The reply's headers are over the limit of {limit}. {ANOTHER_SOURCE}")
        self.sock.settimeout(self.deadline.left())
        size = self.sock.recv_into(buffer)
        self.header_room -= size
        return size

    def makefile(self, mode: str) -> io.BufferedReader:
        return io.BufferedReader(self)


@contextmanager
def exchange(
    method: str, target: Target, headers: Mapping[str, str], allowed: tuple[str, ...], deadline: Deadline
) -> Iterator[tuple["HTTPResponse", TimedReader]]:
    """Send a request and yield the response with its body unread."""
    proxy = proxy_for(target)
    addresses = guard.checked_addresses(target, allowed, deadline, proxied=proxy is not None)
    path, headers = target.path, {"Host": target.authority, **headers, "Connection": "close"}
    with ExitStack() as stack:
        sock = _connect_to_proxy(proxy, deadline) if proxy else _connect(addresses, target.port, deadline)
        stack.enter_context(sock)
        if target.scheme == "https":
            if proxy:
                _tunnel(sock, target, proxy, deadline)
            sock = stack.enter_context(tls.secure(sock, target.host, deadline))
        elif proxy:
            path, headers = target.url, {**headers, **proxy.headers}
        reader = TimedReader(sock, deadline)
        response = stack.enter_context(_ask(reader, method, path, headers))
        if proxy and response.status == 407:
            raise _proxy_refusal(response.status, target)
        yield response, reader


def _ask(reader: TimedReader, method: str, path: str, headers: Mapping[str, str]) -> "HTTPResponse":
    lines = [f"{method} {path} HTTP/1.1", *(f"{name}: {value}" for name, value in headers.items())]
    # A cookie can come back from a folded header, line break and all.
    request = "".join(line.replace("\r", " ").replace("\n", " ") + "\r\n" for line in lines) + "\r\n"
    reader.sock.settimeout(reader.deadline.left())
    reader.sock.sendall(request.encode("latin-1", errors="replace"))
    if "http.client" not in sys.modules and threading.active_count() > 2:
        time.sleep(SECONDS_FOR_OTHERS)  # loading it would hold up the threads that have yet to send
    from http.client import HTTPResponse

    with ExitStack() as on_failure:
        response = on_failure.enter_context(HTTPResponse(reader, method=method))  # type: ignore[arg-type]
        response.begin()
        while response.status < 200:  # http.client would take 103 Early Hints for the answer
            response.headers = None  # type: ignore[assignment]
            response.begin()
        on_failure.pop_all()
    reader.header_room = math.inf
    return response


def _connect(addresses: list[str], port: int, deadline: Deadline) -> socket.socket:
    """Try the families in turn, so that a broken IPv6 route costs one short wait."""
    families = zip_longest([a for a in addresses if ":" not in a], [a for a in addresses if ":" in a])
    ordered = [address for address in chain.from_iterable(families) if address]
    errors: list[OSError] = []
    for address in ordered:
        share = deadline.left() if address == ordered[-1] else min(SECONDS_PER_ADDRESS, deadline.left() / 2)
        try:
            return _dial(address, port, share)
        except OSError as error:
            errors.append(error)
    theirs = [error for error in errors if error.errno not in OUR_FAULT]
    if not theirs:
        fix = "Check the connection or the sandbox, or set HTTPS_PROXY."
        raise UnreadableError("offline", f"This machine cannot reach the network ({errors[0].strerror}). {fix}")
    raise next((error for error in theirs if not isinstance(error, ConnectionRefusedError)), theirs[0])


def _dial(address: str, port: int, seconds: float) -> socket.socket:
    with ExitStack() as on_failure:
        sock = on_failure.enter_context(socket.socket(socket.AF_INET6 if ":" in address else socket.AF_INET))
        sock.settimeout(seconds)
        sock.connect((address, port))
        on_failure.pop_all()
    return sock


def _connect_to_proxy(proxy: Proxy, deadline: Deadline) -> socket.socket:
    try:
        return _connect(resolver.look_up(proxy.host, deadline), proxy.port, deadline)
    except OSError:
        fix = "Check HTTP_PROXY and HTTPS_PROXY."
        raise UnreadableError("offline", f"The proxy at {proxy.host}:{proxy.port} does not answer. {fix}") from None


def _tunnel(sock: socket.socket, target: Target, proxy: Proxy, deadline: Deadline) -> None:
    headers = {"Host": target.host_and_port, **proxy.headers}
    with _ask(TimedReader(sock, deadline), "CONNECT", target.host_and_port, headers) as response:
        if response.status != 200:
            raise _proxy_refusal(response.status, target)


def _proxy_refusal(status: int, target: Target) -> UnreadableError:
    if status >= 500:
        return UnreadableError("unreachable", f"The proxy could not reach {target.host} (HTTP {status}).")
    fix = "Check the proxy's user name, password and list of allowed hosts."
    return UnreadableError("offline", f"The proxy refused the request for {target.host} (HTTP {status}). {fix}")
