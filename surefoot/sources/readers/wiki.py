"""A page on a host that the user has a login for. It is private, so only a task without the web may read it."""

import os
from dataclasses import replace

from surefoot.documents.document import UnreadableError
from surefoot.prose import urls
from surefoot.sources.fetch import fetch
from surefoot.sources.network import Network
from surefoot.sources.private import header_for
from surefoot.sources.readers.base import Means, Reader, Reading
from surefoot.sources.target import parse_target


def identify(name: str, network: Network) -> str | None:
    return urls.canonical(name) if urls.is_url(name) and header_for(name, network) else None


def read(ref: str, means: Means) -> Reading:
    login, target = header_for(ref, means.network), parse_target(ref)
    assert login
    value = os.environ.get(login.variable, "").strip()
    if not value or not (value.isascii() and value.isprintable()):
        raise UnreadableError("offline", f"Set {login.variable} to the {login.header} header that {target.host} takes.")
    network = replace(means.network, allow_hosts=(target.host_and_port,))
    page = fetch(ref, network, timeout=means.timeout, login={login.header: value})
    # Some pages show the request's headers.
    secret = value.rpartition(" ")[2]
    shown = {
        key: getattr(page.document, key).replace(secret, "*" * len(secret)) for key in ("text", "title", "verbatim")
    }
    return Reading(replace(page.document, **shown), page.final_url, details={"via": "wiki", "private": True})


READER = Reader("wiki", "local", identify, read)
