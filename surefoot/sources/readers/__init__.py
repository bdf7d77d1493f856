"""The one way from a name to a document. To add a reader, write a module beside this one and list it in `OWN`."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import cache
from importlib import import_module
from typing import NamedTuple

from surefoot.documents.document import UnreadableError
from surefoot.errors import InputError
from surefoot.prose import urls
from surefoot.prose.secrets import redact_url
from surefoot.sources.network import Network
from surefoot.sources.readers.base import Means, Reach, Reader, Reading

__all__ = ["Means", "Named", "Reach", "Reader", "Reading", "identify", "read", "read_or_archived"]

ENTRY_POINT = "surefoot.readers"
# The first to know a name reads it: these, then other packages' readers, then any page, then any file.
# Each is imported only for a name that matches its pattern here, so that may be loose but must miss nothing.
OWN = {
    "wiki": "://",
    "github": "github",
    "package": "pkg:|deps",
    "arxiv": "arxiv",
    "paper": "doi",
    "stackexchange": "stack|superuser|serverfault|askubuntu|mathoverflow",
    "hn": "ycombinator",
    "git": "^git:",
    "dependency": "^dep:",
}


class Named(NamedTuple):
    ref: str
    reader: Reader

    @property
    def reach(self) -> Reach:
        return self.reader.reach


def identify(name: str, network: Network) -> Named:
    """A name's one spelling, and its reader. Nothing is opened."""
    name = name.strip()
    spelt = f"{name} {urls.canonical(name)}"
    likely = [_own(module) for module, sign in OWN.items() if re.search(sign, spelt, re.IGNORECASE)]
    for reader in (*likely, *_installed(), _own("page")):
        if ref := reader.identify(name, network):
            if reader.reach == "web" and not urls.is_url(ref):
                raise InputError(f"The reader {reader.name} gave no URL to cite for {name}. Update or remove it.")
            return Named(ref, reader)
    return Named(name, _own("file"))


def read(name: str, means: Means) -> Reading:
    """Raises UnreadableError. `publisher` is always set, and `address` if the text is not from where the name says."""
    ref, reader = identify(name, means.network)
    reading = reader.read(ref, means)
    address = reading.address or ref
    publisher = reading.publisher or (urls.publisher(address) if urls.is_url(address) else "local")
    # A redirect may add a signature or a session's token, and the address is published.
    moved = "" if urls.canonical(address) == ref or address == ref else redact_url(address)
    return replace(reading, address=moved, publisher=publisher)


def read_or_archived(name: str, means: Means) -> Reading:
    """As `read`, but a page that is gone is read from the archive, if that has a copy."""
    try:
        return read(name, means)
    except UnreadableError as error:
        named = identify(name, means.network)
        if error.kind == "not-found" and named.reach == "web":
            from surefoot.sources.archive import find_snapshot

            with suppress(UnreadableError):
                if snapshot := find_snapshot(named.ref, means.network):
                    copy = _own("page").read(snapshot, means).document
                    return Reading(copy, publisher=urls.publisher(named.ref), snapshot=snapshot)
        raise


@cache
def _own(module: str) -> Reader:
    reader: Reader = import_module(f"{__name__}.{module}").READER
    return reader


@cache
def _installed() -> tuple[Reader, ...]:
    """Only a package that the user installed can add a reader. A project's config cannot."""
    from importlib.metadata import entry_points  # It loads the email package.

    readers = []
    for point in sorted(entry_points(group=ENTRY_POINT), key=lambda point: point.name):
        try:
            reader = point.load()
        except Exception as error:  # another package's code can raise anything
            raise InputError(f"The reader {point.value} cannot be loaded ({error}). Update or remove it.") from None
        if not isinstance(reader, Reader) or reader.reach not in ("web", "local"):
            raise InputError(f"{point.value} is not a Reader with the reach web or local. Update or remove it.")
        readers.append(reader)
    return tuple(readers)
