"""A URL as it goes on the wire: one spelling of the host, and nothing but ASCII."""

import ipaddress
import re
import socket
from base64 import b64encode
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import SplitResult, quote, unquote, urlsplit

import idna

from surefoot import limits
from surefoot.documents.document import UnreadableError
from surefoot.prose.urls import PORTS

URL_PUNCTUATION = "%/:=&?~+!$,;'@()*[]"
HEADER_CHARSET = "latin-1"  # so that a cookie or an address goes back as the bytes that it came in
HOST_NAME = re.compile(r"([a-z0-9_-]{1,63}\.)*[a-z0-9_-]{1,63}")
NUMBER = re.compile(r"[0-9]+|0x[0-9a-f]*")


@dataclass(frozen=True)
class Target:
    scheme: str
    host: str
    port: int
    path: str  # with the query

    @property
    def host_and_port(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def authority(self) -> str:
        return self.host_and_port.removesuffix(f":{PORTS[self.scheme]}")

    @property
    def origin(self) -> str:
        return f"{self.scheme}://{self.authority}"

    @property
    def url(self) -> str:
        return self.origin + self.path


@lru_cache(1024)
def parse_target(url: str) -> Target:
    """Raises `guarded` for anything but a plain http or https address."""
    if len(url) > limits.URL_CHARS:
        raise UnreadableError("guarded", f"The URL is over the limit of {limits.URL_CHARS:,} characters. Shorten it.")
    try:
        parts = urlsplit(url.strip())
        if parts.scheme not in PORTS:
            raise UnreadableError("guarded", "Only http and https URLs are opened.")
        if "@" in parts.netloc:
            raise UnreadableError("guarded", "The URL holds a user name or password, so it is not opened.")
        path = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
        host, port = ascii_host(unquote(parts.hostname or "")), parts.port or PORTS[parts.scheme]
        return Target(parts.scheme, host, port, quote(path, safe=URL_PUNCTUATION))
    except (ValueError, OSError):
        raise UnreadableError("guarded", "The URL is malformed: check its host and port.") from None


def ascii_host(host: str) -> str:
    """The host as a browser reads it: punycode for names, and dotted decimals for `0x7f.1` and its kin."""
    if not host.isascii():
        host = idna.encode(host, uts46=True).decode()
    host = host.lower().removesuffix(".")
    if ":" in host and "%" not in host:
        return str(ipaddress.IPv6Address(host))
    if len(host) > 253 or not HOST_NAME.fullmatch(host):
        raise ValueError(host)
    if NUMBER.fullmatch(host.rpartition(".")[2]):
        return socket.inet_ntoa(socket.inet_aton(host))
    return host


def basic_login(url: SplitResult) -> str:
    """A URL's `user:password@` as the value of an authorization header."""

    login = unquote(f"{url.username or ''}:{url.password or ''}")
    return f"Basic {b64encode(login.encode()).decode()}"


def host_of(url: str) -> str:
    """The URL's host, or "" for one that will not be opened."""
    try:
        return parse_target(url).host
    except UnreadableError:
        return ""
