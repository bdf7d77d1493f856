"""Reading the file of a report that someone else wrote, for an audit or an import."""

from pathlib import Path

from surefoot import limits
from surefoot.documents.document import UnreadableError
from surefoot.documents.pdf import read_pdf
from surefoot.documents.reports.load import is_pdf
from surefoot.errors import InputError
from surefoot.files import read_bytes


def read_report_file(path: Path | str) -> bytes:
    """Bytes that are safe to parse in this process."""
    data = read_bytes(path, limits.REPORT_BYTES)
    if is_pdf(data):
        _refuse_costly_pdf(data, str(path))
    return data


def _refuse_costly_pdf(data: bytes, name: str) -> None:
    """A small PDF can take all memory and abort its reader, so it is first read in a process of its own, under caps."""

    try:
        read_pdf(data)
    except UnreadableError as error:
        if error.kind == "too-large":
            caps = f"{limits.PDF_SECONDS} s or {limits.size(limits.PDF_MEMORY_BYTES)} of memory"
            raise InputError(f"{name} is over the limit of {limits.PDF_PAGES:,} pages, {caps}. Split it.") from None
