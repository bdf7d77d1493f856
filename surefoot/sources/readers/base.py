"""What a reader is, what it is given and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from surefoot.documents.document import Document
from surefoot.model import Json
from surefoot.sources.local import Scope
from surefoot.sources.network import Network

Reach = Literal["web", "local"]


@dataclass(frozen=True)
class Means:
    """What a reader may use."""

    network: Network
    scope: Scope | None = None  # None when the user names the source, outside any run
    timeout: float = 20.0


@dataclass(frozen=True)
class Reading:
    document: Document
    address: str = ""  # the URL that the text came from, where that is not the ref itself
    publisher: str = ""  # where the address does not tell
    snapshot: str = ""  # the archive's copy, read because the page is gone
    note: str = ""  # what whoever reads the text should know about it
    details: Json = field(default_factory=dict)


def _as_named(ref: str, scope: Scope) -> str:
    return ref


@dataclass(frozen=True)
class Reader:
    name: str
    # A task has the web or what is private, never both, and this alone says which of them a source is.
    reach: Reach
    # The one spelling of a name that this reader takes, or None. On the web it is the URL that a person would open.
    identify: Callable[[str, Network], str | None]
    # Raises UnreadableError.
    read: Callable[[str, Means], Reading]
    # The ref as a run stores it. Raises UnreadableError if it lies outside the scope.
    admit: Callable[[str, Scope], str] = _as_named
