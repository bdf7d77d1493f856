"""The user's own network settings. They come from the environment or the user's config, never from a project."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Network:
    allow_hosts: tuple[str, ...] = ()
    wayback_url: str = ""
    searxng_url: str = ""
    brave_api_key: str = field(default="", repr=False)
    crossref_url: str = ""
