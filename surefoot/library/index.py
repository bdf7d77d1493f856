"""A full-text index of the project's claims. It is derived from the journals alone, so it can always be deleted."""

import json
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeVar

from filelock import FileLock

from surefoot import __version__
from surefoot.engine.journal import JOURNAL, MALFORMED, Run
from surefoot.engine.workflow import ledger_of
from surefoot.errors import InputError
from surefoot.evidence.states import Finding
from surefoot.files import write_atomic
from surefoot.library.standing import in_force, is_format_1, is_local, local_sources, statement_key
from surefoot.model import Json
from surefoot.prose.terms import terms

FOLDER = ".library"
LAYOUT = 1  # Raise it when the tables, or what goes into them, change within a release.
# The words are stemmed and split by `terms` before they go in, so the tokenizer has only spaces to find.
TABLES = """
CREATE TABLE IF NOT EXISTS runs (folder TEXT PRIMARY KEY, stamp TEXT, problem TEXT);
CREATE TABLE IF NOT EXISTS claims (n INTEGER PRIMARY KEY, folder TEXT, key TEXT, retracted INTEGER, row TEXT);
CREATE TABLE IF NOT EXISTS lost (folder TEXT, at TEXT, source TEXT, quote TEXT);
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(statement, about, tokenize="ascii tokenchars '._'");
CREATE INDEX IF NOT EXISTS claims_by_folder ON claims (folder);
CREATE INDEX IF NOT EXISTS claims_by_key ON claims (retracted, key);
"""

T = TypeVar("T")


def ask(top: Path | None, folders: Sequence[Path], query: Callable[[sqlite3.Connection], T]) -> T:
    """Query the index of these runs, brought up to date. It lies under `top`, or in memory if it cannot."""
    if top and top.is_dir() and not (top / FOLDER).is_symlink():
        path = top / FOLDER / "index.sqlite"
        with suppress(OSError, sqlite3.DatabaseError):
            if not (ignore := path.with_name(".gitignore")).exists():
                write_atomic(ignore, "*\n")
            with FileLock(path.with_name("index.lock")):
                with suppress(sqlite3.DatabaseError, *MALFORMED):
                    if not path.is_symlink():
                        return _ask(path, folders, query)
                path.unlink(missing_ok=True)
                return _ask(path, folders, query)
    return _ask(":memory:", folders, query)


def _ask(path: Path | str, folders: Sequence[Path], query: Callable[[sqlite3.Connection], T]) -> T:
    with closing(sqlite3.connect(path)) as db:
        db.executescript(TABLES)
        with db:
            _update(db, folders)
        return query(db)


def _update(db: sqlite3.Connection, folders: Sequence[Path]) -> None:
    # Stamped before it is read: a journal that grows meanwhile is then read again next time.
    now = {str(folder): _stamp(folder) for folder in folders}
    held = dict(db.execute("SELECT folder, stamp FROM runs"))
    for folder in (folder for folder, stamp in held.items() if now.get(folder) != stamp):
        db.execute("DELETE FROM words WHERE rowid IN (SELECT n FROM claims WHERE folder = ?)", (folder,))
        for table in ("claims", "lost", "runs"):
            db.execute(f"DELETE FROM {table} WHERE folder = ?", (folder,))
    for folder in (folder for folder, stamp in now.items() if held.get(folder) != stamp):
        db.execute("INSERT INTO runs VALUES (?, ?, ?)", (folder, now[folder], _add(db, folder)))


def _stamp(folder: Path) -> str:
    status = (folder / JOURNAL).stat()
    return f"{__version__} {LAYOUT} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def _add(db: sqlite3.Connection, folder: str) -> str:
    """Gives the reason if the run cannot be read. Someone else's damaged run is no reason to stop."""
    try:
        run = Run.open(folder).sound()
        rows = claim_rows(run)
    except (InputError, OSError) as error:
        return str(error)
    for row in rows:
        values = folder, statement_key(row["statement"]), "why" in row, json.dumps(row)
        number = db.execute("INSERT INTO claims VALUES (NULL, ?, ?, ?, ?)", values).lastrowid
        statement = terms(f"{row['statement']} {row.get('instead', '')}")
        about = terms(" ".join([row["question"], *row["sources"]]))
        db.execute(
            "INSERT INTO words (rowid, statement, about) VALUES (?, ?, ?)",
            (number, " ".join(statement), " ".join(about)),
        )
    lost = [row for row in run.state.checks.get("prior") or () if row["found"] is False]
    values_lost = [(folder, run.state.started_at, row["source"], json.dumps(row["quote"])) for row in lost]
    db.executemany("INSERT INTO lost VALUES (?, ?, ?, ?)", values_lost)
    return ""


def claim_rows(run: Run) -> list[Json]:
    """What stands of a run that has published, and what was retracted from any."""
    state = run.state
    has_published = any(entry["type"] == "published" for entry in state.history)
    if not has_published and not state.retractions:
        return []
    ledger, local = ledger_of(state), local_sources(state)
    age = {"format_1": True} if is_format_1(state) else {}

    def row(finding: Finding) -> Json:
        grounds = ledger.grounds(finding) or finding.claim.evidence
        return {
            "id": finding.id,
            "statement": finding.claim.statement,
            "status": finding.status,
            "sources": list(dict.fromkeys(item.source for item in grounds)),
            "date": state.frame.date,
            "question": state.frame.question,
            "started_at": state.started_at,
            "local": is_local(state, ledger, finding, local),
            "evidence": [{"source": item.source, "quote": item.quote, **age} for item in finding.support],
        }

    withdrawn = [
        row(finding) | {"status": "retracted", "why": said["why"], "instead": said.get("instead", "")}
        for name, said in state.retractions.items()
        if (finding := ledger.find(name))
    ]
    return [*map(row, in_force(state, ledger) if has_published else ()), *withdrawn]
