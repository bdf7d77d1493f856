"""The user's own network settings. They come from the environment or the user's config, never from a project."""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Network:
    allow_hosts: tuple[str, ...] = ()
    wayback_url: str = ""
    searxng_url: str = ""
    brave_api_key: str = field(default="", repr=False)
    crossref_url: str = ""
    # These two are a run's.
    shared: Path | None = None  # where its workers note how long each service is to be left alone
    approved: tuple[str, ...] | None = None  # the search providers that its plan names
