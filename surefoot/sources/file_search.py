"""Searching a scope with bounded work: a cheap count of words picks the files, and only those are ranked."""

import heapq
import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize

from surefoot import limits
from surefoot.documents.document import UnreadableError
from surefoot.prose.passages import rank
from surefoot.prose.terms import terms
from surefoot.sources.local import Scope
from surefoot.sources.local_file import read_file

RANKED_FILES = 30
HITS_PER_FILE = 3
ACCENT = re.compile("[\u0300-\u036f]")


@dataclass(frozen=True)
class FileHit:
    path: str
    line_start: int
    line_end: int
    text: str
    score: float


@dataclass(frozen=True)
class FileSearch:
    hits: list[FileHit]
    examined: int
    total: int


@dataclass(frozen=True)
class Candidate:
    name: str
    text: str
    counts: dict[str, int]


def search_files(scope: Scope, query: str, *, limit: int) -> FileSearch:
    needles = _needles(query)
    paths = {scope.name(path): path for path in scope.files()}
    likeliest_first = sorted(paths, key=lambda name: (-len(_counts(name, needles)), name.count("/")))
    texts = _read_within_budget({name: paths[name] for name in likeliest_first})
    examined = [Candidate(name, text, _counts(f"{name}\n{text}", needles)) for name, text in texts]
    files_with = Counter(needle for file in examined for needle in file.counts)
    rarity = {needle: math.log(1 + len(examined) / count) for needle, count in files_with.items()}
    matching = [file for file in examined if file.counts]
    best = heapq.nlargest(max(limit, RANKED_FILES), matching, key=lambda file: _file_score(file, rarity))
    hits = [hit for file in best for hit in _hits(file, query, rarity, max(HITS_PER_FILE, limit // len(best)))]
    return FileSearch(heapq.nlargest(limit, hits, key=lambda hit: hit.score), len(examined), len(paths))


def _read_within_budget(paths: dict[str, Path]) -> Iterator[tuple[str, str]]:
    budget = limits.SEARCH_BYTES
    for name, path in list(paths.items())[: limits.SEARCH_FILES]:
        try:
            size = path.stat().st_size
            if size <= budget and (size <= limits.SEARCH_FILE_BYTES or path.suffix.lower() == ".pdf"):
                budget -= size
                yield name, read_file(path).text
        except (OSError, UnreadableError):
            continue


def _needles(query: str) -> set[str]:
    """Strings that a file holds if it holds the query's words in any of their forms."""

    # A stem may end in a letter that the word lacks ("retry" for "retries"), or be a synonym ("db" for "database").
    needles = {_fold(term[:-1] if len(term) > 4 else term) for term in terms(query)}
    words = [word for word in re.findall(r"\w+", _fold(query)) if terms(word)]
    return needles | {word for word in words if not any(needle in word for needle in needles)}


def _fold(text: str) -> str:
    return text.lower() if text.isascii() else ACCENT.sub("", normalize("NFKD", text)).casefold()


def _counts(text: str, needles: set[str]) -> dict[str, int]:
    folded = _fold(text)
    return {needle: count for needle in sorted(needles) if (count := folded.count(needle))}


def _file_score(file: Candidate, rarity: dict[str, float]) -> float:
    """BM25, with a file of 8,000 characters as the usual length and a bonus for words in its path."""
    damping = 0.6 + 0.6 * len(file.text) / 8000
    in_name = _counts(file.name, set(file.counts))
    return sum(rarity[needle] * (n / (n + damping) + (needle in in_name) / 2) for needle, n in file.counts.items())


def _hits(file: Candidate, query: str, rarity: dict[str, float], limit: int) -> Iterator[FileHit]:

    context = _file_score(file, rarity)
    for passage in rank(file.text, query, limit):
        text = file.text[passage.start : passage.end]
        # A passage's own score knows neither which words are rare in the scope nor what its file is about.
        coverage = sum(rarity[needle] for needle in _counts(text, set(rarity)))
        score = passage.score * (1 + (coverage + context) / sum(rarity.values()))
        first = file.text.count("\n", 0, passage.start) + 1
        yield FileHit(file.name, first, first + text.rstrip("\n").count("\n"), text, round(score, 4))
