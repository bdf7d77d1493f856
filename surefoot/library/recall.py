"""What the project's runs have found about some words."""

import json
import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from surefoot import limits
from surefoot.config.load import Config
from surefoot.engine.folders import run_folders
from surefoot.library import index
from surefoot.library.standing import Withdrawn, statement_key
from surefoot.model import Json
from surefoot.prose.terms import terms

CANDIDATES = 600  # the best by BM25, which are then ranked by how many of the words they hold

ROWS = "SELECT folder, row, sum, statement, about FROM"
SEARCH = f"""
{ROWS} (SELECT rowid AS n, bm25(words, 1, 0.25) AS score FROM words WHERE words MATCH ? ORDER BY score, n LIMIT ?)
CROSS JOIN claims USING (n) CROSS JOIN words ON words.rowid = n
ORDER BY score, json_extract(row, '$.started_at') DESC, n
"""
RETRACTED = f"{ROWS} claims CROSS JOIN words ON words.rowid = n WHERE retracted = 1"
ALIKE = """
SELECT folder, row, sum FROM claims
WHERE retracted = 0 AND (key = ? OR EXISTS (SELECT 1 FROM json_each(?) WHERE instr(row, value))) ORDER BY folder, n
"""


@dataclass(frozen=True)
class Hit:
    folder: Path
    claim: Json  # as `rows.claim_rows` gives it
    in_statement: int  # how many of the words its statement holds
    in_all: int  # and with its question and sources


@dataclass(frozen=True)
class Recalled:
    hits: list[Hit]  # the best first
    retracted: list[Hit]  # all of them, the closest first
    matches: int  # every claim with one of the words, however far down
    unread: list[str]  # why each run that is left out could not be read


def recall(config: Config, words: str, *others: Path, only: Iterable[Path] = ()) -> Recalled:
    """From the project's runs and those under `others`. `only` narrows the hits, but not the retractions."""
    wanted = list(dict.fromkeys(terms(words)))[: limits.RECALL_WORDS]
    found = index.ask(index.place(config), run_folders(config, *others), lambda db: _search(db, wanted))
    if not (named := list(only)):
        return found
    own = index.ask(None, named, lambda db: _search(db, wanted))
    withdrawn = Withdrawn(hit.claim for hit in found.retracted)
    hits = [hit for hit in own.hits if not withdrawn.holds(hit.claim)]
    return Recalled(hits, own.retracted, own.matches - len(own.hits) + len(hits), own.unread)


def withdrawn_in(config: Config) -> Withdrawn:
    return Withdrawn(hit.claim for hit in recall(config, "").retracted)


def repeats(config: Config, retracted: Json) -> list[tuple[Path, str]]:
    """The runs in which a retracted claim still stands, in whatever words, each with its id there."""
    sources = json.dumps([json.dumps(row["source"]) for row in retracted["evidence"]])
    values, withdrawn = (statement_key(retracted["statement"]), sources), Withdrawn([retracted])

    def query(db: sqlite3.Connection) -> list[tuple[Path, str]]:
        claims = ((row[0], index.claim_in(*row)) for row in db.execute(ALIKE, values))
        return [(Path(folder), claim["id"]) for folder, claim in claims if withdrawn.holds(claim | {"rests_on": ()})]

    return index.ask(index.place(config), run_folders(config), query)


def _search(db: sqlite3.Connection, wanted: list[str]) -> Recalled:
    unread = [problem for (problem,) in db.execute("SELECT problem FROM runs WHERE problem != '' ORDER BY folder")]
    match, asked = " OR ".join(f'"{term}"' for term in wanted), set(wanted)

    def hit(folder: str, row: str, checksum: int, statement: str, about: str) -> Hit:
        claim, own = index.claim_in(folder, row, checksum), asked.intersection(statement.split())
        return Hit(Path(folder), claim, len(own), len(own | asked.intersection(about.split())))

    retracted = [hit(*row) for row in db.execute(f"{RETRACTED} ORDER BY folder, key, n")]
    withdrawn = Withdrawn(each.claim for each in retracted)
    lost = {
        (source, json.loads(quote)): at
        for source, quote, at in db.execute("SELECT source, quote, at FROM lost ORDER BY at")
    }
    rows = db.execute(SEARCH, (match, CANDIDATES)).fetchall() if wanted else []
    standing = (each for row in rows if not withdrawn.holds((each := hit(*row)).claim))
    hits = [each for each in standing if not each.claim["carried"] and not _has_left(each.claim, lost)]
    hits.sort(key=lambda each: (-each.in_statement, -each.in_all))
    matches = len(rows)
    if matches == CANDIDATES:
        (matches,) = db.execute("SELECT count(*) FROM words WHERE words MATCH ?", (match,)).fetchone()
    warnings = sorted(retracted, key=lambda each: -each.in_all)
    return Recalled(hits, warnings, matches - len(rows) + len(hits), unread)


def _has_left(claim: Json, lost: dict[tuple[str, str], str]) -> bool:
    """Whether a later run saw that every passage under it had left its source."""
    seen = [lost.get((row["source"], row["quote"]), "") for row in claim["evidence"]]
    return bool(seen) and min(seen) > claim["started_at"]
