"""Searching a scope with bounded work: a cheap count of words picks the files, and only those are ranked."""

import heapq
import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize

from surefoot import limits
from surefoot.documents.document import UnreadableError
from surefoot.prose.passages import rank
from surefoot.prose.secrets import redact
from surefoot.prose.terms import terms
from surefoot.sources.file_texts import Coverage, texts
from surefoot.sources.local import Listing, Scope
from surefoot.sources.local_file import read_file
from surefoot.text import count

RANKED_FILES = 30
HITS_PER_FILE = 3
COUNTED_PER_FILE = 50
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
    coverage: Coverage
    passages: int  # that match in the ranked files, shown or not
    unranked: int  # further files that hold some of the words

    @property
    def examined(self) -> int:
        return self.coverage.examined

    @property
    def total(self) -> int:
        return self.coverage.total

    def note(self) -> str:
        cut = f"The best {len(self.hits)} of {self.passages:,} passages. " if self.passages > len(self.hits) else ""
        more = f"Some of the words are also in {count(self.unranked, 'other file')}. " if self.unranked else ""
        advice = "For every match, use --exact or --regex. " if cut or more else ""
        return f"{cut}{more}{advice}{self.coverage.note()}"


@dataclass(frozen=True)
class Candidate:
    name: str
    length: int
    counts: dict[str, int]


def search_files(scope: Scope, queries: Sequence[str], *, limit: int) -> list[FileSearch]:
    """Opening the files is most of the work, so each is opened once for all the queries."""
    coverage, listing = Coverage(), scope.listing()
    searches = [(query, _needles(query), list[Candidate]()) for query in queries]
    for name, text in texts(listing, coverage, limits.SEARCH_FILE_BYTES):
        folded = _fold(f"{name}\n{text}")
        for _, needles, matching in searches:
            if counts := _counts(folded, needles):
                matching.append(Candidate(name, len(text), counts))
    return [_ranked(query, matching, listing, deepcopy(coverage), limit) for query, _, matching in searches]


def _ranked(query: str, matching: list[Candidate], listing: Listing, coverage: Coverage, limit: int) -> FileSearch:
    """Passages come from files that were redacted whole: a piece of a key does not look like one."""
    files_with = Counter(needle for file in matching for needle in file.counts)
    rarity = {needle: math.log(1 + coverage.examined / files) for needle, files in files_with.items()}
    best = heapq.nlargest(max(limit, RANKED_FILES), matching, key=lambda file: _file_score(file, rarity))
    found = [
        list(_hits(file, _redacted(file.name, listing.files[file.name], coverage), query, rarity)) for file in best
    ]
    hits = [hit for in_file in found for hit in in_file[: max(HITS_PER_FILE, limit // len(best))]]
    shown = heapq.nlargest(limit, hits, key=lambda hit: hit.score)
    return FileSearch(shown, coverage, sum(map(len, found)), len(matching) - len(best))


def _redacted(name: str, path: str, coverage: Coverage) -> str:
    try:
        return redact(read_file(Path(path)).text).text
    except UnreadableError:  # it has changed since its words were counted
        coverage.examined -= 1
        coverage.skip("unreadable", name)
        return ""


def _needles(query: str) -> set[str]:
    """Strings that a file holds if it holds the query's words in any of their forms."""
    # A stem may end in a letter that the word lacks ("retry" for "retries"), or be a synonym ("db" for "database").
    needles = {_fold(term[:-1] if len(term) > 4 else term) for term in terms(query)}
    words = [word for word in re.findall(r"\w+", _fold(query)) if terms(word)]
    return needles | {word for word in words if not any(needle in word for needle in needles)}


def _fold(text: str) -> str:
    return text.lower() if text.isascii() else ACCENT.sub("", normalize("NFKD", text)).casefold()


def _counts(folded: str, needles: set[str]) -> dict[str, int]:
    return {needle: times for needle in sorted(needles) if (times := folded.count(needle))}


def _file_score(file: Candidate, rarity: dict[str, float]) -> float:
    """BM25, with a file of 8,000 characters as the usual length and a bonus for words in its path."""
    damping = 0.6 + 0.6 * file.length / 8000
    in_name = _counts(_fold(file.name), set(file.counts))
    return sum(rarity[needle] * (n / (n + damping) + (needle in in_name) / 2) for needle, n in file.counts.items())


def _hits(file: Candidate, whole: str, query: str, rarity: dict[str, float]) -> Iterator[FileHit]:
    context = _file_score(file, rarity)
    for passage in rank(whole, query, COUNTED_PER_FILE):
        text = whole[passage.start : passage.end]
        # A passage's own score knows neither which words are rare in the scope nor what its file is about.
        coverage = sum(rarity[needle] for needle in _counts(_fold(text), set(rarity)))
        score = passage.score * (1 + (coverage + context) / sum(rarity.values()))
        first = whole.count("\n", 0, passage.start) + 1
        yield FileHit(file.name, first, first + text.rstrip("\n").count("\n"), text, round(score, 4))
