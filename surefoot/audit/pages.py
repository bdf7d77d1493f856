"""Opening a report's sources: one request tells whether a link lives and gives the text to check against."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from surefoot import limits
from surefoot.documents.document import Document, UnreadableError
from surefoot.errors import InputError
from surefoot.prose.cited_text import CitedText
from surefoot.prose.secrets import redact
from surefoot.sources import readers
from surefoot.sources.archive import find_snapshot
from surefoot.sources.local import Scope
from surefoot.sources.local_file import read_file
from surefoot.sources.network import Network
from surefoot.sources.parallel import map_urls

Status = Literal["live", "wayback", "dead", "unknown", "unchecked"]
OPENS_WITHOUT_TEXT = ("script-shell", "too-large", "unsupported")


@dataclass(frozen=True)
class Page:
    """A web page or a project file, and its text if that could be read. A dead page's text is the archive's."""

    name: str
    status: Status
    document: Document | None = None
    note: str = ""
    final_url: str = ""
    wayback_url: str = ""
    notice: str = ""  # what a paper's publisher has issued about it, such as a retraction
    is_partial: bool = False  # only a record or an abstract could be read, so what is not in it may be in the paper

    @property
    def text(self) -> str:
        return self.document.text if self.document else ""

    @property
    def main_text(self) -> str:
        return self.text[slice(*self.document.main)] if self.document else ""

    @property
    def is_gone(self) -> bool:
        return self.status in ("dead", "wayback")

    @cached_property
    def cited(self) -> CitedText:
        about = (self.document.title, self.document.published, self.document.version) if self.document else ()
        blocks = self.document.blocks if self.document else ()
        headings = [block.first for block in blocks if block.kind in ("heading", "term")]
        return CitedText(self.name, self.text, "\n".join(filter(None, about)), headings)


def open_pages(urls: Sequence[str], network: Network, timeout: float, progress: Callable[[], None]) -> dict[str, Page]:
    if len(urls) > limits.URLS_IN_FILE:
        limit = f"the limit is {limits.URLS_IN_FILE:,}"
        raise InputError(f"There are {len(urls):,} sources, and {limit}. Audit less at once, or use --offline.")
    return {page.name: page for page in map_urls(lambda url: _open(url, network, timeout), urls, progress)}


def _open(url: str, network: Network, timeout: float) -> Page:
    try:
        reading = readers.read(url, readers.Means(network, timeout=timeout))
    except UnreadableError as error:
        if error.kind == "not-found":
            return _from_archive(url, str(error), network, timeout)
        return Page(url, "live" if error.kind in OPENS_WITHOUT_TEXT else "unknown", note=str(error))
    notice, is_partial = reading.details.get("notice", ""), bool(reading.details.get("partial"))
    return Page(url, "live", reading.document, reading.note, reading.address, notice=notice, is_partial=is_partial)


def _from_archive(url: str, cause: str, network: Network, timeout: float) -> Page:
    try:
        snapshot = find_snapshot(url, network, timeout=timeout)
    except UnreadableError as error:
        return Page(url, "dead", note=f"{cause} {error}")
    if not snapshot:
        return Page(url, "dead", note=f"{cause} The archive has no copy either, so it may never have existed.")
    document = None
    with suppress(UnreadableError):
        document = readers.read(snapshot, readers.Means(network, timeout=timeout)).document
    return Page(url, "wayback", document, f"{cause} The archive has a copy: {snapshot}", wayback_url=snapshot)


def open_file(name: str, roots: Sequence[Path]) -> Page:
    """A cited file of the project. One that is not here is unchecked: the report may be about another checkout."""

    # The report is a stranger's text, and the folder it lies in may be the user's home.
    if any(part.startswith(".") and part != ".github" for part in Path(name).parts):
        return Page(name, "unchecked", note="Hidden files and files outside the project are not read.")
    note = "There is no project here to look for it in."
    for root in roots:
        try:
            text = redact(read_file(Scope(root, (root,)).resolve(name)).text).text
        except UnreadableError as error:
            note = str(error) if error.kind != "not-found" else "There is no such file in this project."
        else:
            return Page(name, "live", Document(text, (0, len(text))))
    return Page(name, "unchecked", note=note)
