"""Checking a list of quotes against their sources, each source read once."""

import os
import signal
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, Literal

from surefoot import limits
from surefoot.documents.document import Document, UnreadableError
from surefoot.documents.extract import extract
from surefoot.errors import InputError, did_you_mean
from surefoot.files import read_bytes
from surefoot.prose.figures import FigureCheck, check_figures
from surefoot.prose.quotes import Haystack
from surefoot.prose.secrets import redact
from surefoot.prose.urls import is_url
from surefoot.sources import readers
from surefoot.sources.network import Network
from surefoot.sources.parallel import map_urls
from surefoot.text import count, without_colours

SHAPE = '[{"source": "URL or path", "quote": "exact words", "claim": "optional"}]'
FIELDS = {"source": limits.URL_CHARS, "quote": limits.QUOTE_CHARS, "claim": limits.QUOTE_CHARS}
FAULTS_SHOWN = 100
# Fetched pages are held in memory until their quotes are checked.
PAGES_AT_ONCE = 256
FILES_PER_PROCESS = 25
MOST_PROCESSES = 8


@dataclass(frozen=True)
class Row:
    source: str
    quote: str
    claim: str = ""


@dataclass(frozen=True)
class Result:
    grade: Literal["matched", "mismatch", "unreadable"]
    nearest: str | None = None
    reason: str | None = None
    figures: FigureCheck | None = None

    @property
    def passes(self) -> bool:
        return self.grade == "matched" and not (self.figures and self.figures.refused)

    def to_json(self) -> dict[str, object]:
        fields: dict[str, object] = {"grade": self.grade, "nearest": self.nearest, "reason": self.reason}
        if self.figures:
            fields |= {"figures": self.figures.verdict, "refused": self.figures.refused, "warned": self.figures.warned}
        return {name: value for name, value in fields.items() if value}


def parse_rows(value: object, name: str) -> list[Row]:
    """The rows of a parsed JSON document. Raises InputError with the faults of all of them."""
    if not isinstance(value, list) or not value:
        raise InputError(f"{name} must be a list of one or more quotes, as in {SHAPE}")
    if len(value) > limits.QUOTE_ROWS:
        raise InputError(f"{name} has {len(value):,} rows, over the limit of {limits.QUOTE_ROWS:,}. Split it.")
    faults = [f"  row {number}: {fault}" for number, row in enumerate(value, 1) for fault in _faults(row)]
    if faults:
        more = [f"  and {len(faults) - FAULTS_SHOWN:,} more"] if len(faults) > FAULTS_SHOWN else []
        heading = f"{name} has {count(len(faults), 'fault')}, so nothing was checked:"
        raise InputError("\n".join([heading, *faults[:FAULTS_SHOWN], *more]))
    return [Row(*(_text(row, field) for field in FIELDS)) for row in value]


def check_rows(rows: Sequence[Row], network: Network, timeout: float) -> list[Result]:
    """One result for each row, in order."""
    by_source: dict[str, list[Row]] = defaultdict(list)
    for row in dict.fromkeys(rows):
        by_source[readers.identify(row.source, network).ref].append(row)
    files = [group for source, group in by_source.items() if not is_url(source)]
    pages = {source: group for source, group in by_source.items() if is_url(source)}
    results: dict[Row, Result] = {}
    for checked in (*_check_files(files), *_check_pages(pages, network, timeout)):
        results |= checked
    return [results[row] for row in rows]


def _text(row: dict[str, Any], field: str) -> str:
    return without_colours(row.get(field) or "").strip()


def _faults(row: Any) -> Iterator[str]:
    if not isinstance(row, dict):
        yield 'is not an object. Write it as {"source": "...", "quote": "..."}.'
        return
    for field, limit in FIELDS.items():
        value = row.get(field)
        if value is not None and not isinstance(value, str):
            yield f'"{field}" is not a string. Put it in quotation marks.'
        elif field != "claim" and not _text(row, field):
            yield f'"{field}" is missing or empty. Every row needs a source and a quote.'
        elif value and len(value) > limit:
            yield f'"{field}" has {len(value):,} characters, over the limit of {limit:,}. Shorten it.'
    # Other keys are the caller's own, but a misspelt "claim" would silently skip the figure check.
    absent = [field for field in FIELDS if field not in row]
    for key in row:
        if key not in FIELDS and len(key) <= len("sources") and (hint := did_you_mean(key.lower(), absent)):
            yield f'"{key}" is not a field.{hint}'


def _check_pages(pages: dict[str, list[Row]], network: Network, timeout: float) -> Iterator[dict[Row, Result]]:
    urls = list(pages)
    for start in range(0, len(urls), PAGES_AT_ONCE):
        batch = urls[start : start + PAGES_AT_ONCE]
        documents = map_urls(lambda url: _read_page(url, readers.Means(network, timeout=timeout)), batch)
        yield from (_check(pages[url], document) for url, document in zip(batch, documents, strict=True))


def _read_page(url: str, means: readers.Means) -> Document | Exception:
    try:
        return readers.read(url, means).document
    except UnreadableError as error:
        return error


def _check_files(files: list[list[Row]]) -> list[dict[Row, Result]]:
    """Reading a page takes the processor and not the disk, so many files are shared among processes."""
    processes = min(os.cpu_count() or 1, len(files) // FILES_PER_PROCESS, MOST_PROCESSES)
    if processes > 1:
        # Some sandboxes allow no semaphores or child processes. Ctrl-C is left to the parent.
        with suppress(OSError, NotImplementedError):
            ignore_interrupts = (signal.SIGINT, signal.SIG_IGN)
            with ProcessPoolExecutor(processes, initializer=signal.signal, initargs=ignore_interrupts) as pool:
                return list(pool.map(_check_file, files, chunksize=10))
    return [_check_file(rows) for rows in files]


def _check_file(rows: list[Row]) -> dict[Row, Result]:
    return _check(rows, _read_local(rows[0].source))


def _check(rows: list[Row], document: Document | Exception) -> dict[Row, Result]:
    haystack = Haystack(document.text) if isinstance(document, Document) else None
    # A secret is known by what stands around it, so the text is redacted whole, before a passage is cut from it.
    redacted = cache(lambda: Haystack(redact(haystack.text if haystack else "").text))
    results = {}
    for row in rows:
        result = _grade(row.quote, haystack, redacted) if haystack else Result("unreadable", reason=str(document))
        results[row] = replace(result, figures=check_figures(row.claim, [row.quote])) if row.claim else result
    return results


def _read_local(name: str) -> Document | Exception:
    try:
        path = Path(name).expanduser().absolute()
        if path.is_file():
            return extract(read_bytes(path), "", path.name)
    except (InputError, UnreadableError) as error:
        return error
    except (OSError, RuntimeError) as error:
        return InputError(f"Cannot open the file: {getattr(error, 'strerror', error)}.")
    return InputError("There is no such file. Give a path from the current folder, or a URL that starts with https://.")


def _grade(quote: str, haystack: Haystack, redacted: Callable[[], Haystack]) -> Result:
    if haystack.find(quote):
        return Result("matched")
    return Result("mismatch", nearest=redacted().nearest(quote))
