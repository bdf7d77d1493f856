"""`search`: the web or the scope's files, within a task's access and budget."""

import json
from dataclasses import asdict

from surefoot.documents.document import UnreadableError
from surefoot.engine import cache, captures, rules
from surefoot.engine.attempts import Attempt
from surefoot.errors import InputError, RefusedError
from surefoot.evidence.banned import is_banned
from surefoot.locks import locked
from surefoot.model import Json
from surefoot.prose.secrets import redact
from surefoot.sources.file_search import search_files
from surefoot.sources.local import Scope
from surefoot.sources.network import Network
from surefoot.sources.search import provider
from surefoot.sources.search import search as ask_provider
from surefoot.state import event
from surefoot.text import one_line

FILE_HITS = 12
NO_PROVIDER = (
    "No search provider is set, so use your harness's own search and `surefoot read` what it finds. "
    "To search here, set BRAVE_API_KEY or SUREFOOT_SEARXNG_URL."
)


def search(attempt: Attempt, query: str) -> Json:
    """`{hits: [{source, text, ...}]}`, from the web or from the scope's files as the task's access says."""
    run, task = attempt.run, attempt.task
    attempt.touch()
    if task.access == "none" or not task.permit.search:
        raise RefusedError("This task has no search: judge by what its brief holds and the sources that it lists.")
    if task.access == "local":
        return search_scope(captures.scope(run), query)
    query = redact(one_line(query)).text
    with locked(cache.lock_for(run, f"search:{query.casefold()}")):
        run.refresh()
        # What an earlier phase found may be a year old.
        since = max((row["n"] for row in run.state.history if row.get("new_phase")), default=0)
        same = [row for row in run.state.searches if row["query"].casefold() == query.casefold()]
        earlier = [row["hits"] for row in same if row["n"] > since]
        text = cache.load_text(run, earlier[-1]) if earlier else None
        hits = json.loads(text) if text else _new_search(attempt, query)
    return {"hits": hits, "calls_left": rules.calls_left(run.state, task)}


def _new_search(attempt: Attempt, query: str) -> list[Json]:
    run, network = attempt.run, captures.network()
    _check_query(query, network)
    rules.charge(run, attempt.task, f"search:{query}")
    hits = [hit for hit in search_web(network, query)["hits"] if not is_banned(run.state, hit["source"])]
    run.record(event("searched", task=attempt.task_id, query=query, hits=cache.store_text(run, json.dumps(hits))))
    return hits


def _check_query(query: str, network: Network) -> None:

    if not query.strip():
        raise InputError("The query is empty. Give a few words to search for.")
    if not provider(network):
        raise RefusedError(NO_PROVIDER)


def search_web(network: Network, query: str) -> Json:

    _check_query(query, network)
    try:
        hits = ask_provider(query, network)
    except UnreadableError as error:
        raise RefusedError(f"The search failed, which says nothing about what exists. {error}") from None
    return {"hits": [{"source": hit.url, "title": hit.title, "text": hit.snippet} for hit in hits]}


def search_scope(scope: Scope, query: str) -> Json:
    found = search_files(scope, query, limit=FILE_HITS)
    hits = [asdict(hit) | {"source": hit.path, "text": redact(hit.text).text} for hit in found.hits]
    return {"hits": hits, "examined": found.examined, "total": found.total}
