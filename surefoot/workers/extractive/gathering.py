"""Finding passages through the task's own search and read, so that its access, budget and caps all hold."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

from surefoot.engine import captures, searching
from surefoot.engine.attempts import Attempt
from surefoot.errors import RefusedError
from surefoot.model import Json, Question
from surefoot.prose.passages import rank
from surefoot.prose.quotes import fold
from surefoot.sources.file_search import FileSearch, search_files
from surefoot.text import count, shorten
from surefoot.turns import in_turns
from surefoot.workers.extractive import queries
from surefoot.workers.extractive.excerpts import statement
from surefoot.workers.extractive.queries import Query
from surefoot.workers.orders import Order

PER_QUERY, PER_QUESTION, PER_SOURCE = 5, 8, 2
WEAKEST = 0.6  # of the best score for the same query
FILE_HITS = 80
CLOSE = 0.85  # with one query, a runner-up this near the best shares its place in the answer
SIDELINE = re.compile(
    r"(?:^|[/_.-])(?:tests?|specs?|fixtures?|snapshots?|vendor|changelog|changes|lock)(?:[/_.-]|$)", re.I
)
SIDELINE_WEIGHT = 0.3  # such files repeat the words of the code that holds the answer
CALLS_A_SEARCH = 3  # the search, and two pages


@dataclass(frozen=True)
class Found:
    source: str
    line: int
    text: str
    score: float
    query: Query


@dataclass(frozen=True)
class Ranking:
    query: Query
    best: list[Found]
    where: str  # what was looked through


@dataclass(frozen=True)
class Page:
    source: str
    title: str
    text: str


def gather(attempt: Attempt, order: Order) -> Json:
    topic, first = order.input.get("only_about") or order.input.get("topic", ""), attempt.run.state.questions[:1]
    asked = {each: queries.of(each, topic, first=[each] == first or not first) for each in queries.questions(order)}
    in_files = order.access == "local" and attempt.task.permit.search
    look = _in_files(attempt, asked).__getitem__ if in_files else partial(_in_pages, _pages(attempt, order, asked))
    chosen: list[Found] = []
    claims, gaps = [], []
    for question, own in asked.items():
        rankings = list(map(look, own))
        leaders = _leaders([ranking.best for ranking in rankings])
        for found in _fresh(in_turns(ranking.best for ranking in rankings), chosen)[:PER_QUESTION]:
            chosen.append(found)
            claims.append(_claim(attempt, f"c{len(chosen)}", question, found, found in leaders))
        missing = [f"a passage on “{each.query.text}” in {each.where}." for each in rankings if not each.best]
        gaps += [{"question": question.id, "text": shorten(text, 500)} for text in missing[:3]]
    return {"claims": claims, "gaps": gaps}


def _leaders(rankings: list[list[Found]]) -> list[Found]:
    places = 2 if len(rankings) == 1 else 1
    return [each for best in rankings for each in best[:places] if each.score >= CLOSE * best[0].score]


def scout(attempt: Attempt, order: Order) -> Json:
    """Search hits as candidates. With no model to rate a site, each is an ordinary one, ranked as it was found."""
    given = [(row["question"], row["query"]) for row in order.input.get("queries", ())]
    own = in_turns([[(q.id, query) for query in queries.split(q.text)] for q in queries.questions(order)])
    searches = list(dict.fromkeys(given or own))[: order.budget]
    hits = _search(attempt, [query for _, query in searches])
    rows = [
        [
            {"url": url, "question": question, "tier": "community", "relevance": "high" if place < 3 else "medium"}
            for place, url in enumerate(hits.get(query, ()))
        ]
        for question, query in searches
    ]
    return {"candidates": in_turns(rows)}


def _in_files(attempt: Attempt, asked: dict[Question, list[Query]]) -> dict[Query, Ranking]:
    """More hits than `search` shows a model, since those at the top may all be tests."""
    attempt.touch()
    every = [query for own in asked.values() for query in own]
    searches = search_files(captures.scope(attempt.run), [query.text for query in every], limit=FILE_HITS)
    return {query: _of_files(attempt, query, search) for query, search in zip(every, searches, strict=True)}


def _of_files(attempt: Attempt, query: Query, search: FileSearch) -> Ranking:
    found = []
    if not search.coverage.is_complete:
        searching.note_missed(attempt, search.coverage.note())
    if not search.total:
        raise RefusedError("The scope holds no file that may be read. Check --scope and .gitignore.")
    for hit in search.hits:
        text, weight = hit.text, SIDELINE_WEIGHT if SIDELINE.search(hit.path) else 1
        found.append(Found(hit.path, hit.line_start, text, hit.score * weight * query.share(text, hit.path), query))
    return Ranking(query, _best(found), f"the {search.examined:,} of {count(search.total, 'file')} searched")


def _in_pages(pages: list[Page], query: Query) -> Ranking:
    found = []
    for page in pages:
        for passage in rank(page.text, query.text, PER_QUERY):
            text = page.text[passage.start : passage.end]
            found.append(Found(page.source, 0, text, passage.score * query.share(text, page.title), query))
    return Ranking(query, _best(found), f"the {count(len(pages), 'source')} read")


def _pages(attempt: Attempt, order: Order, asked: dict[Question, list[Query]]) -> list[Page]:
    """The sources that the task lists, and what its searches turn up. Raises RefusedError if none can be read."""
    attempt.touch()
    names = [*order.sources, *order.input.get("start_at", ())]
    if order.access == "web" and attempt.task.permit.search:
        own = [query.about for query in in_turns(asked.values())]
        wordings = dict.fromkeys(in_turns([own, order.input.get("queries_to_try", [])]))
        hits = _search(attempt, list(wordings)[: max(order.budget // CALLS_A_SEARCH, 1)])
        names += list(dict.fromkeys(in_turns(hits.values())))
    pages, problems = [], []
    for name in dict.fromkeys(names):
        try:
            pages.append(_read(attempt, name))
        except RefusedError as error:
            problems.append(str(error))
    if problems and not pages:
        raise RefusedError(f"None of the {len(problems)} sources that were found could be read. {problems[0]}")
    return pages


def _read(attempt: Attempt, name: str) -> Page:
    source = captures.open_for(attempt.run, attempt.task, name)
    attempt.touch(source.ref if source.digest else "")
    if not source.digest:
        raise RefusedError(source.note)
    document = captures.document(attempt.run, source)
    return Page(source.ref, source.title, document.text[slice(*document.main)])


def _search(attempt: Attempt, wordings: list[str]) -> dict[str, list[str]]:
    """Each query's hits. A search that is down is no finding, so if none worked the first error is raised."""
    hits, errors = {}, []
    for query in wordings:
        try:
            hits[query] = [hit["source"] for hit in searching.search(attempt, query)["hits"]]
        except RefusedError as error:
            errors.append(error)
    if errors and not any(hits.values()):
        raise errors[0]
    return hits


def _best(found: Iterable[Found]) -> list[Found]:
    ranked = sorted((each for each in found if each.score), key=lambda each: -each.score)
    kept: list[Found] = []
    for each in ranked:
        if each.score >= WEAKEST * ranked[0].score and sum(k.source == each.source for k in kept) < PER_SOURCE:
            kept.append(each)
    return kept[:PER_QUERY]


def _fresh(found: list[Found], earlier: list[Found]) -> list[Found]:
    kept: list[Found] = []
    for each in found:
        if not any(_repeats(each, other) for other in (*earlier, *kept)):
            kept.append(each)
    return kept


def _repeats(one: Found, other: Found) -> bool:
    """Whether most of one passage is in the other."""
    own, others = (set(range(each.line, each.line + each.text.count("\n") + 1)) for each in (one, other))
    overlap = one.source == other.source and one.line > 0 and len(own & others) > max(len(own) / 2, 1)
    return overlap or fold(one.text) in fold(other.text)


def _text_before(attempt: Attempt, found: Found) -> str:
    source = captures.open_for(attempt.run, attempt.task, found.source)
    lines = captures.document(attempt.run, source).text.split("\n") if source.digest and found.line else []
    own = "".join(lines[found.line - 1 : found.line])
    return "\n".join([*lines[: found.line - 1], own[: len(own) - len(own.lstrip())]])


def _claim(attempt: Attempt, key: str, question: Question, found: Found, leads: bool) -> Json:
    asked = f"{question.text}; {found.query.about}"
    return {
        "id": key,
        "question": question.id,
        "statement": statement(found.source, found.text, asked, _text_before(attempt, found)),
        "kind": "quoted",
        "load_bearing": leads,
        "evidence": [{"source": found.source, "quote": found.text, "line": found.line}],
    }
