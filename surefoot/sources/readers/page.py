"""Any web page."""

from surefoot.prose import urls
from surefoot.sources.fetch import fetch
from surefoot.sources.network import Network
from surefoot.sources.readers.base import Means, Reader, Reading


def identify(name: str, network: Network) -> str | None:
    return urls.canonical(name) if urls.is_url(name) else None


def read(ref: str, means: Means) -> Reading:
    page = fetch(ref, means.network, timeout=means.timeout)
    return Reading(page.document, page.final_url)


READER = Reader("page", "web", identify, read)
