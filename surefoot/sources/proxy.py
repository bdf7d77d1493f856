"""Which proxy the environment names for a request."""

import os
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from surefoot.documents.document import UnreadableError
from surefoot.sources.guard import is_listed
from surefoot.sources.target import Target, ascii_host, basic_login


@dataclass(frozen=True)
class Proxy:
    host: str
    port: int
    headers: dict[str, str] = field(repr=False)


def proxy_for(target: Target) -> Proxy | None:
    setting = _variable(f"{target.scheme}_proxy") or _variable("all_proxy")
    if not setting or _is_exempt(target):
        return None
    try:
        return _parse(setting)
    except (ValueError, OSError):
        # The setting may hold a password, so the message leaves it out.
        fix = f"Set {target.scheme.upper()}_PROXY to http://[user:password@]host:port."
        raise UnreadableError("offline", f"The proxy setting is not a plain HTTP proxy. {fix}") from None


def _variable(name: str) -> str:
    return os.environ.get(name, os.environ.get(name.upper(), "")).strip()


def _is_exempt(target: Target) -> bool:
    entries = _variable("no_proxy").replace(",", " ").split()
    # In NO_PROXY a bare domain covers its subdomains too.
    return "*" in entries or is_listed(target, [*entries, *(f".{entry}" for entry in entries)])


def _parse(setting: str) -> Proxy:
    parts = urlsplit(setting if "://" in setting else f"http://{setting}")
    if parts.scheme != "http":
        raise ValueError(parts.scheme)
    headers = {"Proxy-Authorization": basic_login(parts)} if parts.username else {}
    return Proxy(ascii_host(parts.hostname or ""), parts.port or 80, headers)
