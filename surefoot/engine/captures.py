"""Capturing a source: once a run, however many workers ask, and within the run's rules."""

import re
import time
from dataclasses import replace
from itertools import accumulate

from filelock import FileLock

from surefoot.config.services import services
from surefoot.documents.document import Document, UnreadableError
from surefoot.engine import cache, rules
from surefoot.engine.journal import Run
from surefoot.errors import RefusedError
from surefoot.evidence.banned import is_banned
from surefoot.model import Json, Source, Task
from surefoot.prose import urls
from surefoot.prose.copies import is_copy_of_stored, shingles
from surefoot.prose.secrets import redact, redact_url
from surefoot.sources import readers
from surefoot.sources.local import Scope
from surefoot.sources.network import Network
from surefoot.state import State, event, timestamp
from surefoot.text import shorten

RESOURCE = "resource:"  # what only a worker's connector can open
PERSON = r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+|(?<![\w/])(?:@|/?u/)\w[\w-]{1,40}"


def network(run: Run | None = None) -> Network:
    """A run's workers share their pauses, and pay no search provider that its plan does not name."""
    if run is None:
        return Network(**services())
    return Network(**services(), shared=run.path("cache/pauses"), approved=tuple(run.state.frame.search.split(",")))


def identify(name: str) -> readers.Named:
    return readers.identify(name, network())


def scope(run: Run) -> Scope:
    """The local files that the run may read. What the user told it is context, and so never evidence."""
    root, frame = run.root, run.state.frame
    excluded = (run.folder, *((root / name).resolve() for name in frame.context))
    return Scope.of(root, frame.scope, excluded)


def open_for(run: Run, task: Task, name: str) -> Source:
    """The source that a worker names, captured if it is new. Raises RefusedError if the task may not have it."""
    ref, reader = identify(name)
    # The engine captures a URL as it was listed, which may not be the reader's own spelling.
    written = urls.canonical(name) if urls.is_url(name) else ref
    ref = written if written in run.state.sources else ref
    known = run.state.sources.get(ref)
    if known and (ref in task.sources or (known.kind == "command" and task.access != "web")):
        return capture(run, ref)
    if ref.startswith(RESOURCE) and (task.access == "web" or task.permit.resources):
        return capture(run, ref)
    _check_reach(task, ref, reader.reach)
    if (sites := task.permit.sites) and not any(urls.covers(site, url) for site in sites for url in (ref, written)):
        raise RefusedError(f"{redact_url(ref)} is outside the approved scope, which is: {', '.join(sites)}.")
    if task.access == "local":
        try:
            ref = reader.admit(ref, scope(run))
        except UnreadableError as error:
            raise RefusedError(str(error)) from None
    return capture(run, ref, task)


def _check_reach(task: Task, ref: str, reach: readers.Reach) -> None:
    """No task has both the web and what is private."""
    shown = redact_url(ref) if urls.is_url(ref) else ref
    if task.access == "none":
        raise RefusedError(f"This task may read only the sources that its brief lists, and {shown} is not one of them.")
    if task.access == "local" and reach == "web":
        raise RefusedError(f"This task reads local files only, so {shown} is not fetched. Cite a file in the scope.")
    if not task.permit.read:
        raise RefusedError(
            "This task only searches: the engine fetches what triage keeps. List the URL as a candidate."
        )
    if task.access == "web" and reach == "local":
        private = "is private, so it is left to the task that reads the project's files. List it under gaps"
        why = private if urls.is_url(ref) else "is no http or https URL. Give the whole URL"
        raise RefusedError(f"This task reads the web only, and {shown} {why}.")


def capture(run: Run, ref: str, task: Task | None = None, *, again: bool = False) -> Source:
    """The capture of a URL or file. Only a new fetch is charged, to `task`; `again` takes a fresh one."""
    if not again and (source := _captured(run, ref)):
        return source
    with FileLock(cache.lock_for(run, ref)):
        run.refresh()
        if not again and (source := _captured(run, ref)):
            return source
        if urls.is_url(ref):
            rules.check_url(run.state, ref)
            rules.charge(run, task if task and task.access == "web" else None, f"fetch:{ref}")
        return record(run, *_read(run, ref))


def _captured(run: Run, ref: str) -> Source | None:
    """What the run holds already, unless the fault was ours or the cache has been cleared since."""
    source = run.state.sources.get(ref)
    if source and source.kind in ("url", "file"):
        lost = source.digest and not cache.load_document(run, source.digest)
        return None if lost or source.problem == "offline" or _is_outdated(run.state, source) else source
    return source


def _is_outdated(state: State, source: Source) -> bool:
    """A page that an earlier phase read may be a year old."""
    if source.kind != "url" or source.ref not in state.earlier_sources:
        return False
    return source.at < max((str(row["at"]) for row in state.history if row.get("new_phase")), default="")


def _read(run: Run, ref: str) -> tuple[Source, Document | None]:
    kind = "url" if urls.is_url(ref) else "resource" if ref.startswith(RESOURCE) else "file"
    source = Source(ref, kind, timestamp(time.time()), publisher=urls.publisher(ref) if kind == "url" else "local")
    try:
        if kind == "resource":
            raise UnreadableError("unsupported", "Only the worker's connector can open this resource.")
        reading = readers.read_or_archived(ref, readers.Means(network(run), scope(run)))
        if any(url and is_banned(run.state, url) for url in (reading.address, reading.details.get("text_from"))):
            raise UnreadableError("out-of-scope", f"{ref} redirects to a source that this project bans.")
    except UnreadableError as error:
        return replace(source, problem=error.kind, note=_note(str(error))), None
    source = replace(source, final_url=reading.address, publisher=reading.publisher, snapshot=reading.snapshot)
    return replace(source, note=_note(reading.note), details=reading.details), reading.document


def _note(text: str) -> str:
    return shorten(redact(text).text, 300)


def record(run: Run, source: Source, document: Document | None) -> Source:
    """File a source and its text. Secrets go first, so that no worker, excerpt or report can hold one."""
    sketch: frozenset[int] = frozenset()
    if document:
        anonymous = source.kind == "url" and bool(run.state.frame.pack.get("anonymise"))
        document = redacted(document, anonymous=anonymous)
        stated = {"doi": document.doi, "version": document.version}
        details: Json = source.details | {key: value for key, value in stated.items() if value}
        title = source.title or shorten(document.title, 200)
        key = cache.store_document(run, document)
        source = replace(source, digest=key, title=title, published=document.published, details=details)
        if source.kind == "url":
            cache.store_shingles(run, key, sketch := shingles(document.text))
    with run.editing():
        pages = [s for s in run.state.sources.values() if s.kind == source.kind == "url" and s.ref != source.ref]
        pages = [page for page in pages if source.digest and page.digest]
        stored = zip(pages, cache.load_shingles(run, (page.digest for page in pages)), strict=True)
        copies = [page.ref for page, its in stored if page.digest == source.digest or is_copy_of_stored(sketch, its)]
        run.append(event("captured", source=replace(source, copies=tuple(copies))))
    return run.state.sources[source.ref]


def redacted(document: Document, *, anonymous: bool = False) -> Document:
    def clean(words: str) -> str:
        words = redact(words).text if words else ""
        return re.sub(PERSON, "[REDACTED:person]", words) if anonymous else words

    text = clean(document.text)
    headers = {header: clean(header) for header in {block.header for block in document.blocks}}
    document = replace(
        document,
        title=clean(document.title),
        verbatim=clean(document.verbatim),
        links=tuple((clean(label), redact_url(url)) for label, url in document.links),
        blocks=tuple(
            replace(block, header=headers[block.header]) if block.header else block for block in document.blocks
        ),
    )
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
