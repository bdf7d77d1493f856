"""The outside work that any workflow's `Check` steps can ask for."""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from surefoot.engine import captures
from surefoot.engine.journal import Run
from surefoot.errors import RefusedError
from surefoot.model import Json, Source, Task

PARALLEL_FETCHES = 8


def check_liveness(run: Run, urls: list[str]) -> Json:
    """The liveness gate. `failed` says why the check as a whole tells nothing."""
    from surefoot.sources.liveness import Link, check_links  # It loads the HTTP client.

    sources = run.state.sources
    # The service that holds these has just given their text. Its pages may turn a program away.
    served = [url for url in urls if url in sources and sources[url].details.get("via")]
    links = {url: Link(url, "live", 200).to_json() for url in served if url not in run.state.earlier_sources}
    try:
        links |= {
            link.url: link.to_json() for link in check_links([u for u in urls if u not in links], captures.network(run))
        }
    except Exception as error:  # Whatever broke, the report has to come out and say so.
        return {"links": [], "failed": str(error) or type(error).__name__}
    links = {url: links[url] for url in urls}
    for url, link in links.items():
        if url in sources and sources[url].snapshot:  # the quotes were found in this copy
            link |= {"status": "wayback", "wayback_url": sources[url].snapshot}
    silent = all(link["status"] == "unknown" and not link.get("http_status") for link in links.values())
    failed = f"no link could be tried ({next(iter(links.values())).get('note')})" if silent else ""
    return {"links": list(links.values()), "failed": failed}


def open_all(run: Run, task: Task, names: Sequence[str]) -> list[Source | RefusedError]:
    """What a worker names, in order, captured side by side."""

    def open_one(name: str) -> Source | RefusedError:
        try:
            return captures.open_for(run, task, name)
        except RefusedError as error:
            return error

    with ThreadPoolExecutor(PARALLEL_FETCHES) as pool:
        found = list(pool.map(open_one, names))
    run.refresh()
    return found


def capture_all(run: Run, refs: Iterable[str], *, again: bool = False) -> dict[str, Source | None]:
    """Capture sources for the engine's own use. One that the run's rules refuse is None."""

    def capture(ref: str) -> Source | None:
        before = run.state.sources.get(ref)
        try:
            source = captures.capture(run, ref, again=again)
        except RefusedError:
            return None
        if before and not source.digest and (before.title or before.published):
            # A page that cannot be read today has not lost its title or its date.
            return captures.record(run, replace(source, title=before.title, published=before.published), None)
        return source

    unique = list(dict.fromkeys(refs))
    with ThreadPoolExecutor(PARALLEL_FETCHES) as pool:
        found = dict(zip(unique, pool.map(capture, unique), strict=True))
    run.refresh()
    return found


def fetch_sources(run: Run, refs: list[str]) -> list[str]:
    """Capture sources, and say which could be read."""
    return [ref for ref, source in capture_all(run, refs).items() if source and source.digest]
