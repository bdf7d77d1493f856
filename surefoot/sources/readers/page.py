"""Any web page."""

from dataclasses import replace

from surefoot.documents.document import UnreadableError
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


def instead(ref: str, means: Means, failure: UnreadableError, lacks: str) -> Reading:
    """The plain page, when the service behind it has failed. Only the page itself can show that it is gone."""
    try:
        reading = read(ref, means)
    except UnreadableError as error:
        raise UnreadableError(error.kind, f"{failure} The plain page failed too. {error}", error.http_status) from None
    return replace(reading, note=f"This is the plain page, which may lack {lacks}. {failure}")
