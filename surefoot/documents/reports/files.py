"""Reading the file of a report that someone else wrote, for an audit or an import."""

from pathlib import Path

from surefoot import limits
from surefoot.files import read_bytes


def read_report_file(path: Path | str) -> bytes:
    return read_bytes(path, limits.REPORT_BYTES)
