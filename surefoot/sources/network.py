"""The user's own network settings. They come from the environment or the user's config, never from a project."""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Network:
    allow_hosts: tuple[str, ...] = ()
    host_headers: tuple[str, ...] = ()  # each HOST=HEADER:VARIABLE
    contact: str = ""
    search_providers: tuple[str, ...] = ()
    searxng_url: str = ""
    brave_api_key: str = field(default="", repr=False)
    tavily_api_key: str = field(default="", repr=False)
    exa_api_key: str = field(default="", repr=False)
    github_api_key: str = field(default="", repr=False)
    stackexchange_api_key: str = field(default="", repr=False)
    openalex_api_key: str = field(default="", repr=False)
    # Each of these stands in for a service's own address.
    wayback_url: str = ""
    crossref_url: str = ""
    openalex_url: str = ""
    arxiv_url: str = ""
    github_url: str = ""
    depsdev_url: str = ""
    stackexchange_url: str = ""
    hn_url: str = ""
    brave_url: str = ""
    tavily_url: str = ""
    exa_url: str = ""
    # These two are a run's.
    shared: Path | None = None  # where its workers note how long each service is to be left alone
    approved: tuple[str, ...] | None = None  # the search providers that its plan names
