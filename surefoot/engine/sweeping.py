"""Sweeping a site for a term: every page that one page links to, in its own folder."""

from collections.abc import Iterator, Sequence
from math import ceil

from surefoot import limits
from surefoot.documents.document import Document, UnreadableError
from surefoot.engine import captures, rules
from surefoot.engine.attempts import Attempt
from surefoot.engine.passages import Passages
from surefoot.errors import InputError, RefusedError
from surefoot.evidence.banned import is_banned
from surefoot.model import Json
from surefoot.prose import urls
from surefoot.sources import readers
from surefoot.sources.file_match import finder
from surefoot.sources.parallel import map_urls
from surefoot.text import count, shorten

HITS = 60  # for one call, shared by its terms


def sweep(attempt: Attempt | None, start: str, terms: Sequence[str], *, regex: bool, page: int) -> Iterator[Json]:
    """It costs one call. Its hits are leads: a page is captured only when it is read."""
    finders = [finder(term, regex) for term in terms]
    run = attempt.run if attempt else None
    means = readers.Means(captures.network(run), captures.scope(run) if run else None)
    first, pages = _start(attempt, start, means)
    batch = pages[(page - 1) * limits.SWEEP_PAGES : page * limits.SWEEP_PAGES]
    if not batch:
        raise InputError(f"There is no page {page}: {start} leads to {count(len(pages), 'page')} in its folder.")
    if attempt:
        rules.charge(attempt.run, attempt.task, f"sweep:{start} {page}")
    texts = dict(zip(batch, map_urls(lambda url: first if url == pages[0] else _read(url, means), batch), strict=True))
    read = {url: Passages(document) for url, document in texts.items() if document}
    covered = f"Swept {len(read)} of {count(len(pages), 'page')}; {len(batch) - len(read)} could not be read."
    covered += f" Part {page} of {ceil(len(pages) / limits.SWEEP_PAGES)} (--page N)." if len(pages) > len(batch) else ""
    for find in finders:
        found = {
            url: [p for p in text.between(*text.document.main) if find(text[p]) >= 0] for url, text in read.items()
        }
        hits = []
        for url in sorted(filter(found.__getitem__, found), key=lambda url: -len(found[url])):
            words = read[url][found[url][0]]
            title = f"{shorten(read[url].document.title, 80)} ({count(len(found[url]), 'passage')})"
            hits.append({"source": url, "title": title, "text": shorten(words[max(find(words) - 80, 0) :], 240)})
        shown = hits[: max(HITS // len(terms), 5)]
        cut = f", of which {len(shown)} are shown" if len(shown) < len(hits) else ""
        yield {"hits": shown, "note": f"{count(len(hits), 'page matches', 'pages match')}{cut}. {covered}"}


def _start(attempt: Attempt | None, start: str, means: readers.Means) -> tuple[Document, list[str]]:
    if not urls.is_url(start) or readers.identify(start, means.network).reach != "web":
        raise InputError(f"--site {start} is no public web page. Give the address of an index or a list of contents.")
    if attempt and (attempt.task.access != "web" or not attempt.task.permit.read or attempt.task.permit.sites):
        raise RefusedError("This task may not sweep a site.")
    if attempt:
        rules.check_url(attempt.run.state, start)
    try:
        reading = readers.read(start, means)
    except UnreadableError as error:
        raise RefusedError(str(error)) from None
    own = urls.canonical(reading.address or start)
    folder = (reading.address or start).partition("?")[0]
    folder = folder.rpartition("/")[0] + "/" if folder.count("/") > 2 else f"{folder}/"
    links = (urls.canonical(url) for _, url in reading.document.links if url.startswith(folder))
    allowed = (url for url in dict.fromkeys([own, *links]) if not (attempt and is_banned(attempt.run.state, url)))
    return captures.redacted(reading.document), list(allowed)


def _read(url: str, means: readers.Means) -> Document | None:
    try:
        is_public = readers.identify(url, means.network).reach == "web"
        return captures.redacted(readers.read(url, means).document) if is_public else None
    except UnreadableError:
        return None
