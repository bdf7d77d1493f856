"""`search`: the web, one site or the scope's files, within a task's access and budget."""

import json
import re
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from filelock import FileLock

from surefoot import limits
from surefoot.documents.document import UnreadableError
from surefoot.engine import actions, cache, captures, rules, sweeping
from surefoot.engine.attempts import Attempt
from surefoot.engine.journal import Run
from surefoot.engine.passages import source_id
from surefoot.errors import InputError, RefusedError
from surefoot.evidence.banned import is_banned
from surefoot.files import project_root
from surefoot.model import Json, Source
from surefoot.prose.secrets import redact
from surefoot.sources import search as providers
from surefoot.sources.file_match import Matches, match_files
from surefoot.sources.file_search import FileSearch, search_files
from surefoot.sources.local import Scope
from surefoot.sources.network import Network
from surefoot.state import event
from surefoot.text import count, one_line

FILE_HITS = 12
AT_ONCE = 4


@dataclass(frozen=True)
class How:
    where: str = "web"
    language: str = ""
    exact: bool = False
    regex: bool = False
    page: int = 1
    site: str = ""  # the page whose links are swept
    inventory: bool = False

    @property
    def matches(self) -> bool:
        return self.exact or self.regex or self.inventory


USUAL = How()


def search_all(attempt: Attempt | None, queries: Sequence[str], how: How) -> list[Json | InputError]:
    """One result for each query, in order: `{hits: [{source, text, ...}], note}`, or why there is none."""
    if attempt:
        attempt.touch()
        if attempt.task.access == "none" or not attempt.task.permit.search:
            raise RefusedError("This task has no search: judge by what its brief holds and the sources that it lists.")
    if how.site:
        return [*sweeping.sweep(attempt, how.site, queries, regex=how.regex, page=how.page)]
    if attempt and attempt.task.access == "local" and not how.matches:
        ranked = search_files(captures.scope(attempt.run), queries, limit=FILE_HITS)
        return [_citable(attempt, found) for found in ranked]

    def one(query: str) -> Json | InputError:
        try:
            own = attempt and (replace(attempt, run=Run.open(attempt.run.folder)) if len(queries) > 1 else attempt)
            return search(own, query, how) if own else _search_alone(query, how)
        except InputError as error:
            return error

    with ThreadPoolExecutor(AT_ONCE) as pool:
        return list(pool.map(one, queries))


def _search_alone(query: str, how: How) -> Json:
    if how.matches:
        root = project_root(Path.cwd())
        return _as_json(match_files(Scope(root, (root,)), query, regex=how.regex, page=how.page))
    return _on_the_web(captures.network(), query, how, lambda: None)


def search(attempt: Attempt, query: str, how: How = USUAL) -> Json:
    run, task = attempt.run, attempt.task
    if task.access == "local":
        return _matches(attempt, query, how)
    if how.matches:
        raise RefusedError("This task reads the web, and has no files to search. To sweep a site, add --site URL.")
    query = redact(one_line(query)).text
    name = query if how.where == "web" else f"{query} (in {how.where})"
    with FileLock(cache.lock_for(run, f"search:{name.casefold()}")):
        run.refresh()
        # What an earlier phase found may be a year old.
        since = max((row["n"] for row in run.state.history if row.get("new_phase")), default=0)
        same = [row for row in run.state.searches if row["query"].casefold() == name.casefold() and row["n"] > since]
        if text := cache.intact_text(run, same[-1]["hits"]) if same else None:
            found: Json = {"hits": json.loads(text)}
        else:
            found = _on_the_web(captures.network(run), query, how, lambda: rules.charge(run, task, f"search:{name}"))
            found["hits"] = [hit for hit in found["hits"] if not is_banned(run.state, hit["source"])]
            key = cache.store_text(run, json.dumps(found["hits"]))
            run.record(event("searched", task=task.id, query=name, hits=key))
    return found | {"calls_left": rules.calls_left(run.state, task)}


def _on_the_web(network: Network, query: str, how: How, charge: Callable[[], None]) -> Json:
    if not query.strip():
        raise InputError("The query is empty. Give a few words to search for.")
    if how.where == "web" and not providers.provider(network):
        raise RefusedError(providers.NO_PROVIDER)
    charge()
    try:
        found = providers.search(query, network, where=how.where, language=how.language)
    except UnreadableError as error:
        raise RefusedError(f"The search failed, which says nothing about what exists. {error}") from None
    hits = [
        {"source": h.url, "title": h.title, "text": h.snippet} | ({"date": h.date} if h.date else {})
        for h in found.hits
    ]
    return {"hits": hits} | ({"note": found.note} if found.note else {})


def _matches(attempt: Attempt, query: str, how: How) -> Json:
    found = match_files(captures.scope(attempt.run), query, regex=how.regex, page=how.page)
    if how.inventory:
        _hold(attempt.run, query, how)
    return _citable(attempt, found)


def _citable(attempt: Attempt, search: FileSearch | Matches) -> Json:
    """Each hit's file is captured, so that the hit can be cited as it stands."""
    run, task, found = attempt.run, attempt.task, _as_json(search)
    if not search.coverage.is_complete:
        note_missed(attempt, search.coverage.note())
    paths = list(dict.fromkeys(hit["source"] for hit in found["hits"]))
    sources = dict(zip(paths, actions.open_all(run, task, paths), strict=True))
    for hit in found["hits"]:
        if isinstance(source := sources[hit["source"]], Source) and source.digest:
            lines = "-".join(map(str, dict.fromkeys((hit["line_start"], hit["line_end"]))))
            hit["id"] = f"{source_id(run.state, source.ref)}.{lines}"
    return found


def note_missed(attempt: Attempt, note: str) -> None:
    """So that the report does not let silence pass for absence."""
    if note not in attempt.run.state.unsearched:
        attempt.run.record(event("skipped", task=attempt.task_id, note=note))


def _hold(run: Run, query: str, how: How) -> None:
    every = match_files(captures.scope(run), query, regex=how.regex, page=None)
    if every.total > limits.INVENTORY_MATCHES:
        excess = f"{count(every.total, 'line')} match, over an inventory's limit of {limits.INVENTORY_MATCHES:,}"
        raise RefusedError(f"{excess}. Narrow the pattern.")
    pattern = redact(re.sub("`", "'", query)).text
    run.record(event("listed", pattern=pattern, matches=[f"{hit.path}:{hit.line_start}" for hit in every.hits]))


def _as_json(found: FileSearch | Matches) -> Json:
    paging = {} if isinstance(found, FileSearch) else {"matches": found.total, "page": found.page, "pages": found.pages}
    return {
        "hits": [asdict(hit) | {"source": hit.path} for hit in found.hits],
        "examined": found.coverage.examined,
        "total": found.coverage.total,
        **paging,
        "note": found.note(),
    }
