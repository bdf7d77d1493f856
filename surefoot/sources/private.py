"""The hosts that the user has a login for. The config names a variable, and only the request ever holds its value."""

from typing import NamedTuple

from surefoot.documents.document import UnreadableError
from surefoot.sources.network import Network
from surefoot.sources.target import parse_target


class Login(NamedTuple):
    header: str
    variable: str


def header_for(url: str, network: Network) -> Login | None:
    """A bare host means https, so that no link can have the secret sent in the clear."""
    for entry in network.host_headers:
        host, _, login = entry.partition("=")
        try:
            if parse_target(host if "://" in host else f"https://{host}").origin == parse_target(url).origin:
                return Login(*login.split(":"))
        except UnreadableError:
            continue
    return None
