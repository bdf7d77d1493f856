"""Asking a service's API: a search provider, the archive, or the home of a kind of source."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from dataclasses import field as attribute
from typing import Any
from urllib.parse import urlencode, urlsplit

from surefoot import __version__, limits
from surefoot.documents.document import ANOTHER_SOURCE, UnreadableError
from surefoot.errors import InputError
from surefoot.files import parse_json
from surefoot.model import Json
from surefoot.sources import guard
from surefoot.sources.client import Reply, Request, pace_of, send
from surefoot.sources.deadline import Deadline
from surefoot.sources.network import Network
from surefoot.sources.replies import REFUSED, describe_status
from surefoot.sources.target import basic_login, host_of
from surefoot.text import one_line


@dataclass(frozen=True)
class Service:
    """One piece of work with a service, within one deadline. Its address is ours or the user's own."""

    name: str
    url: str = attribute(repr=False)
    network: Network
    deadline: Deadline
    headers: Mapping[str, str] = attribute(default_factory=dict, repr=False)
    fixes: Mapping[int, str] = attribute(default_factory=dict)  # what the user can do about a status
    retries: int = 2
    quota: str = ""
    gap: float = 0.0

    def get(self, path: str = "", query: Mapping[str, str] | None = None) -> Any:
        return self.json_of(self.ask(path, query))

    def record(self, path: str, needs: str, query: Mapping[str, str] | None = None) -> Json:
        """A reply that is what was asked for only if it has the field `needs`."""
        found: Json = self.get(path, query)
        if not text(found, *needs.split(".")):
            raise self.unexpected()
        return found

    def post(self, path: str, content: Json) -> Any:
        return self.json_of(self.ask(path, content=content))

    def ask(self, path: str = "", query: Mapping[str, str] | None = None, content: Json | None = None) -> Reply:
        """The reply, whatever its status."""
        try:
            return send(self._request(path, query or {}, content), self.deadline)
        except UnreadableError as error:
            # A service that is down says nothing about the source that it was asked about.
            kind = "unreachable" if error.kind in ("not-found", "too-large", "unsupported") else error.kind
            reason = str(error).replace(ANOTHER_SOURCE, "Check its URL.").replace("The site is", "It is")
            fix = self.fixes.get(429, "") if kind == "blocked" else ""
            raise UnreadableError(kind, f"{self.name} could not be asked. {reason} {fix}".strip()) from None

    def back_off(self, seconds: float) -> None:
        request = self._request("", {}, None)
        pace_of(request, request.url).hold(seconds)

    def check(self, reply: Reply) -> Reply:
        if not reply.ok:
            message = f"{self.name} answered {describe_status(reply.status)}. {self.fixes.get(reply.status, '')}"
            raise UnreadableError(
                "blocked" if reply.status in REFUSED else "unreachable", message.strip(), reply.status
            )
        return reply

    def json_of(self, reply: Reply) -> Any:
        if (value := body_of(self.check(reply))) is None:
            raise self.unexpected()
        return value

    def rows(self, value: Any) -> list[Json]:
        """The records of a list that the reply must hold: a missing list is not an empty one."""
        if not isinstance(value, list):
            raise self.unexpected()
        return records(value)

    def unexpected(self) -> UnreadableError:
        return UnreadableError(
            "unreachable", f"{self.name} did not answer in the form that it documents. Check its URL."
        )

    def _request(self, path: str, query: Mapping[str, str], content: Json | None) -> Request:
        try:
            parts = urlsplit(self.url.strip())
        except ValueError:
            raise UnreadableError("guarded", "Its URL is malformed: check its host and port.") from None
        login, _, netloc = parts.netloc.rpartition("@")
        given = urlencode({key: value for key, value in query.items() if value}, errors="replace")
        url = parts._replace(
            netloc=netloc,
            path=parts.path.rstrip("/") + path if path else parts.path,
            query="&".join(filter(None, (parts.query, given))),
        ).geturl()
        contact = f" ({self.network.contact})" if self.network.contact else ""
        headers = {
            "User-Agent": f"surefoot/{__version__}{contact}",
            "Accept": "application/json",
            "Accept-Language": "",  # SearXNG would take it for the language to search in
            "Content-Type": "" if content is None else "application/json",
            "Authorization": basic_login(parts) if login else "",
        } | {name: value for name, value in self.headers.items() if value}
        host = host_of(url)
        address = guard.as_address(host)
        return Request(
            url,
            (*self.network.allow_hosts, host),  # the guard lets its host through, and no other
            "GET" if content is None else "POST",
            limit=limits.SERVICE_REPLY_BYTES,
            retries=self.retries,
            headers={name: one_line(value).encode("ascii", "ignore").decode() for name, value in headers.items()},
            content=b"" if content is None else json.dumps(content).encode(),
            reads_errors=True,
            direct=address.is_loopback if address else host == "localhost",  # a proxy's loopback is not ours
            shared=self.network.shared,
            quota=self.quota,
            gap=self.gap,
        )


def body_of(reply: Reply) -> Any:
    """A reply's JSON, whatever its status; None if it has none."""
    try:
        return parse_json(reply.body.decode("utf-8-sig", "replace"), "The reply")
    except InputError:
        return None


def field(value: Any, *keys: str) -> Any:
    """A nested field of a reply, or None where the reply has another shape."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def text(value: Any, *keys: str) -> str:
    """A nested word or number, or the first of a list of them. Anything else is empty."""
    found = field(value, *keys)
    found = found[0] if isinstance(found, list) and found else found
    is_plain = isinstance(found, str | int | float) and not isinstance(found, bool)
    return str(found).encode(errors="replace").decode() if is_plain else ""


def records(value: Any, *keys: str) -> list[Json]:
    """The records of a nested list that a reply may leave out."""
    rows = field(value, *keys)
    return [row for row in rows if isinstance(row, dict)] if isinstance(rows, list) else []
