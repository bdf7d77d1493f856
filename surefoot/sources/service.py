"""Asking a JSON service: a search provider, the archive or Crossref."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode, urlsplit

from surefoot import limits
from surefoot.documents.document import ANOTHER_SOURCE, UnreadableError
from surefoot.errors import InputError
from surefoot.files import decode, parse_json
from surefoot.sources.client import Reply, Request, send
from surefoot.sources.deadline import Deadline
from surefoot.sources.network import Network
from surefoot.sources.replies import REFUSED, describe_status
from surefoot.sources.target import basic_login, host_of


def ask(
    name: str,
    endpoint: str,
    query: Mapping[str, str],
    network: Network,
    deadline: Deadline,
    *,
    headers: Mapping[str, str] | None = None,
    retries: int = 2,
) -> Reply:
    """The endpoint is ours or the user's own, so the guard lets its host through, and no other."""
    try:
        url, login = _address(endpoint, query)
        sent = {"Accept": "application/json", **login, **(headers or {})}
        allowed = (*network.allow_hosts, host_of(url))
        return send(Request(url, allowed, limit=limits.SERVICE_REPLY_BYTES, retries=retries, headers=sent), deadline)
    except UnreadableError as error:
        # A service that is down says nothing about the source that it was asked about.
        kind = "unreachable" if error.kind == "not-found" else error.kind
        reason = str(error).replace(ANOTHER_SOURCE, "Check its URL.")
        raise UnreadableError(kind, f"{name} could not be asked. {reason}") from None


def _address(endpoint: str, query: Mapping[str, str]) -> tuple[str, dict[str, str]]:
    """The URL to ask, with any `user:password@` moved into a header."""
    try:
        parts = urlsplit(endpoint.strip())
    except ValueError:
        raise UnreadableError("guarded", "Its URL is malformed: check its host and port.") from None
    login, _, host = parts.netloc.rpartition("@")
    url = parts._replace(netloc=host, query="&".join(filter(None, (parts.query, urlencode(query, errors="replace")))))
    return url.geturl(), {"Authorization": basic_login(parts)} if login else {}


def json_of(name: str, reply: Reply, fixes: Mapping[int, str] | None = None) -> Any:
    """The reply's JSON; `fixes` says what the user can do about a status."""
    if not reply.ok:
        message = f"{name} answered {describe_status(reply.status)}. {(fixes or {}).get(reply.status, '')}"
        raise UnreadableError("blocked" if reply.status in REFUSED else "unreachable", message.strip(), reply.status)
    try:
        return parse_json(decode(reply.body), name)
    except InputError:
        raise unexpected(name) from None


def unexpected(name: str) -> UnreadableError:
    return UnreadableError("unreachable", f"{name} did not answer with the JSON that it documents. Check its URL.")


def field(value: Any, *keys: str) -> Any:
    """A nested field of a reply, or None where the reply has another shape."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
