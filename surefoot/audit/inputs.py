"""Finding and reading the files to audit."""

import os
from collections.abc import Iterator, Sequence
from fnmatch import fnmatch
from pathlib import Path

from surefoot.documents.reports.files import read_report_file
from surefoot.documents.reports.load import parse_report
from surefoot.documents.reports.report import Report
from surefoot.errors import InputError

SUFFIXES = (".md", ".markdown", ".txt", ".html", ".htm", ".docx", ".pdf")
# Hidden files, Word's lock files, other people's code, a run's captures, and what earlier audits wrote.
NOT_REPORTS = (".*", "~$*", "node_modules", "cache", "audit.html", "*.audit.html", "*.fixed.*", "*.fixed-[0-9]*")


def find_reports(arguments: Sequence[str], excluded: Sequence[str]) -> list[str]:
    names: list[str] = []
    for argument in arguments:
        found = list(_walk(Path(argument), excluded)) if argument != "-" and Path(argument).is_dir() else [argument]
        if not found:
            raise InputError(f"{argument} holds no report to audit. Reports end in {', '.join(SUFFIXES)}.")
        names += found
    return list(dict.fromkeys(names))


def _walk(top: Path, excluded: Sequence[str]) -> Iterator[str]:
    def is_wanted(path: Path) -> bool:
        names = (path.name, path.as_posix(), path.relative_to(top).as_posix())
        is_excluded = any(fnmatch(name, pattern.rstrip("/")) for name in names for pattern in excluded)
        return not is_excluded and not any(fnmatch(path.name, pattern) for pattern in NOT_REPORTS)

    for folder, folders, names in os.walk(top):
        folders[:] = sorted(name for name in folders if is_wanted(Path(folder, name)))
        paths = (Path(folder, name) for name in sorted(names))
        reports = (path for path in paths if path.suffix.lower() in SUFFIXES and path.is_file())
        yield from map(str, filter(is_wanted, reports))


def load_reports(names: Sequence[str]) -> tuple[list[Report], list[str]]:
    """The reports, and the faults of those that cannot be read: one bad file does not keep the others from an audit."""
    reports, faults = [], []
    for name in names:
        try:
            reports.append(parse_report(read_report_file(name), name))
        except InputError as error:
            faults.append(str(error))
    if not reports:
        raise InputError("\n".join(faults))
    return reports, faults
