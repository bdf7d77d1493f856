"""Capturing a source: once a run, however many workers ask, and within the run's rules."""

import re
import time
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

from surefoot.config.services import services
from surefoot.documents.document import Document, UnreadableError
from surefoot.engine import cache, rules
from surefoot.engine.journal import Run
from surefoot.errors import RefusedError
from surefoot.evidence.banned import is_banned
from surefoot.files import digest_file
from surefoot.locks import locked
from surefoot.model import Json, Source, Task
from surefoot.prose import urls
from surefoot.prose.copies import are_copies, shingles
from surefoot.prose.secrets import redact, redact_url
from surefoot.sources.archive import find_snapshot
from surefoot.sources.fetch import fetch
from surefoot.sources.local import Scope, read_file
from surefoot.sources.network import Network
from surefoot.state import State, event, timestamp
from surefoot.text import shorten

RESOURCE = "resource:"  # what only a worker's connector can open
PERSON = r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+|(?<![\w/])(?:@|/?u/)\w[\w-]{1,40}"


def network() -> Network:

    return Network(**services())


def scope(run: Run) -> Scope:
    """The local files that the run may read. What the user told it is context, and so never evidence."""

    root, frame = run.root, run.state.frame
    excluded = (run.folder, *((root / name).resolve() for name in frame.context))
    return Scope(root, tuple((root / path).resolve() for path in frame.scope), excluded)


def open_for(run: Run, task: Task, name: str) -> Source:
    """The source that a worker names, captured if it is new. Raises RefusedError if the task may not have it."""
    ref = urls.canonical(name) if urls.is_url(name) else name.strip()
    known = run.state.sources.get(ref)
    if known and (ref in task.sources or (known.kind == "command" and task.access != "web")):
        return capture(run, ref)
    if ref.startswith(RESOURCE) and (task.access == "web" or task.permit.resources):
        return capture(run, ref)
    rules.check_access(task, ref)
    if (sites := task.permit.sites) and not any(urls.covers(site, ref) for site in sites):
        raise RefusedError(f"{redact_url(ref)} is outside the approved scope, which is: {', '.join(sites)}.")
    if task.access == "local":
        try:
            files = scope(run)
            ref = files.name(files.resolve(ref))
        except UnreadableError as error:
            raise RefusedError(str(error)) from None
    return capture(run, ref, task)


def capture(run: Run, ref: str, task: Task | None = None, *, again: bool = False) -> Source:
    """The capture of a URL or file. Only a new fetch is charged, to `task`; `again` takes a fresh one."""
    if not again and (source := _captured(run, ref)):
        return source
    with locked(cache.lock_for(run, ref)):
        run.refresh()
        if not again and (source := _captured(run, ref)):
            return source
        if urls.is_url(ref):
            rules.check_url(run.state, ref)
            rules.charge(run, task, f"fetch:{ref}")
        return record(run, *_read(run, ref))


def _captured(run: Run, ref: str) -> Source | None:
    """What the run holds already, unless the fault was ours or the cache has been cleared since."""
    source = run.state.sources.get(ref)
    if source and source.kind in ("url", "file"):
        lost = source.digest and not cache.has_document(run, source.digest)
        return None if lost or source.problem == "offline" or _is_outdated(run.state, source) else source
    return source


def _is_outdated(state: State, source: Source) -> bool:
    """A page that an earlier phase read may be a year old."""
    if source.kind != "url" or source.ref not in state.earlier_sources:
        return False
    return source.at < max(str(row["at"]) for row in state.history if row.get("new_phase"))


def _read(run: Run, ref: str) -> tuple[Source, Document | None]:
    kind = "url" if urls.is_url(ref) else "resource" if ref.startswith(RESOURCE) else "file"
    source = Source(ref, kind, timestamp(time.time()), publisher=urls.publisher(ref) if kind == "url" else "local")
    try:
        if kind == "resource":
            raise UnreadableError("unsupported", "Only the worker's connector can open this resource.")
        return _read_page(run, source) if kind == "url" else _read_local(scope(run).resolve(ref), source)
    except UnreadableError as error:
        return replace(source, problem=error.kind, note=shorten(redact(str(error)).text, 300)), None


def _read_local(path: Path, source: Source) -> tuple[Source, Document]:

    document = read_file(path)
    return replace(source, details={"content_hash": digest_file(path)}), document


def _read_page(run: Run, source: Source) -> tuple[Source, Document]:

    try:
        page = fetch(source.ref, network())
    except UnreadableError as error:
        if error.kind != "not-found" or not (snapshot := _snapshot(source.ref)):
            raise
        return replace(source, snapshot=snapshot), fetch(snapshot, network()).document
    if is_banned(run.state, page.final_url):
        raise UnreadableError("out-of-scope", f"{source.ref} redirects to a source that this project bans.")
    moved = "" if urls.canonical(page.final_url) == source.ref else redact_url(page.final_url)
    return replace(source, final_url=moved, publisher=urls.publisher(page.final_url)), page.document


def _snapshot(url: str) -> str | None:

    try:
        return find_snapshot(url, network(), timeout=10.0)
    except UnreadableError:
        return None


def record(run: Run, source: Source, document: Document | None) -> Source:
    """File a source and its text. Secrets go first, so that no worker, excerpt or report can hold one."""

    sketch: frozenset[int] = frozenset()
    if document:
        anonymous = source.kind == "url" and bool(run.state.frame.pack.get("anonymise"))
        document = redacted(document, anonymous=anonymous)
        details: Json = source.details | ({"doi": document.doi} if document.doi else {})
        title = source.title or shorten(document.title, 200)
        key = cache.store_document(run, document)
        source = replace(source, digest=key, title=title, published=document.published, details=details)
        if source.kind == "url":
            cache.store_shingles(run, key, sketch := shingles(document.text))
    with run.editing():
        pages = [s for s in run.state.sources.values() if s.kind == source.kind == "url" and s.ref != source.ref]
        copies = [
            page.ref
            for page in pages
            if source.digest and page.digest
            if page.digest == source.digest or are_copies(sketch, cache.load_shingles(run, page.digest))
        ]
        run.append(event("captured", source=replace(source, copies=tuple(copies))))
    return run.state.sources[source.ref]


def redacted(document: Document, *, anonymous: bool = False) -> Document:
    text = redact(document.text).text
    text = re.sub(PERSON, "[REDACTED:person]", text) if anonymous else text
    document = replace(document, title=redact(document.title).text)
    if text == document.text:
        return document
    # Redaction keeps the lines, so an offset moves to the start of its own line, or to the end of it.
    starts = list(accumulate((len(line) + 1 for line in text.split("\n")), initial=0))

    def moved(offset: int, lines_on: int = 0) -> int:
        return min(starts[document.text.count("\n", 0, offset) + lines_on], len(text))

    main = moved(document.main[0]), moved(max(document.main[1] - 1, 0), 1)
    return replace(document, text=text, main=main, page_starts=tuple(map(moved, document.page_starts)))


def document(run: Run, source: Source) -> Document:
    if found := cache.load_document(run, source.digest):
        return found
    raise RefusedError(f"The text of {source.ref} is no longer in {run.folder / 'cache'}. Capture it again.")
