"""A full-text index of the project's claims. It is derived from the journals alone, so it can always be deleted."""

import json
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeVar
from zlib import crc32

from filelock import FileLock

from surefoot import __version__
from surefoot.config.layers import is_inside
from surefoot.config.load import Config
from surefoot.engine.journal import JOURNAL, MALFORMED, Run
from surefoot.errors import InputError
from surefoot.files import PROJECT_MARKERS, digest, to_bytes, write_atomic
from surefoot.library.standing import statement_key
from surefoot.model import Json
from surefoot.prose.terms import terms

ROWS_A_RUN = 2**22  # more claims than the largest journal can hold
LAYOUT = 5  # Raise it when the tables, or what goes into them, change within a release.
# The words are stemmed and split by `terms` before they go in, so the tokenizer has only spaces to find.
TABLES = """
CREATE TABLE IF NOT EXISTS runs (folder TEXT PRIMARY KEY, stamp TEXT, problem TEXT);
CREATE TABLE IF NOT EXISTS claims (n INTEGER PRIMARY KEY, folder TEXT, key TEXT, retracted INTEGER, row TEXT, sum);
CREATE TABLE IF NOT EXISTS lost (folder TEXT, at TEXT, source TEXT, quote TEXT);
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(statement, about, tokenize="ascii tokenchars '._'");
CREATE INDEX IF NOT EXISTS claims_by_folder ON claims (folder);
CREATE INDEX IF NOT EXISTS claims_by_key ON claims (retracted, key);
"""

T = TypeVar("T")


def place(config: Config) -> Path | None:
    """A `.surefoot` folder marks a project's root, so none is made where nothing else does."""
    is_marked = any((config.root / name).exists() for name in PROJECT_MARKERS)
    path = (config.root / ".surefoot" if is_marked else config.output_folder()) / ".library/index.sqlite"
    return path if is_inside(path, config.root) and not path.is_symlink() else None


def ask(path: Path | None, folders: Sequence[Path], query: Callable[[sqlite3.Connection], T]) -> T:
    """Query the index of these runs, brought up to date. It is built in memory if it cannot be kept at `path`."""
    if path and folders:
        with suppress(OSError, sqlite3.DatabaseError):
            if not (ignore := path.with_name(".gitignore")).exists():
                write_atomic(ignore, "*\n")
            with FileLock(path.with_suffix(".lock")):
                with suppress(sqlite3.DatabaseError, *MALFORMED):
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


def claim_in(folder: str, row: str, checksum: int) -> Json:
    """SQLite does not notice a damaged text, which would be recalled as a finding."""
    if _sum(folder, row) != checksum:
        raise sqlite3.DatabaseError("A claim is damaged.")
    claim: Json = json.loads(row)
    return claim


def _sum(folder: str, row: str) -> int:
    return crc32(to_bytes(folder + row))


def _update(db: sqlite3.Connection, folders: Sequence[Path]) -> None:
    # Stamped before it is read: a journal that grows meanwhile is then read again next time.
    now = {str(folder): _stamp(folder) for folder in folders}
    held = dict(db.execute("SELECT folder, stamp FROM runs"))
    for folder in (folder for folder, stamp in held.items() if now.get(folder) != stamp):
        db.execute("DELETE FROM words WHERE rowid IN (SELECT n FROM claims WHERE folder = ?)", (folder,))
        for table in ("claims", "lost", "runs"):
            db.execute(f"DELETE FROM {table} WHERE folder = ?", (folder,))
    for folder in sorted((folder for folder, stamp in now.items() if held.get(folder) != stamp), key=_first_row):
        db.execute("INSERT INTO runs VALUES (?, ?, ?)", (folder, now[folder], _add(db, folder)))


def _stamp(folder: Path) -> str:
    status = (folder / JOURNAL).stat()
    return f"{__version__} {LAYOUT} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def _first_row(folder: str) -> int:
    """Row numbers follow from the run alone. They break ties, so a rebuilt index answers as one that grew."""
    return int(digest(folder)[7:17], 16) * ROWS_A_RUN


def _add(db: sqlite3.Connection, folder: str) -> str:
    """Gives the reason if the run cannot be read. Someone else's damaged run is no reason to stop."""
    from surefoot.library.rows import claim_rows  # It loads the readers and a workflow, which a query does not need.

    try:
        run = Run.open(folder).sound()
        rows = claim_rows(run)
    except (InputError, OSError) as error:
        return str(error)
    for number, row in enumerate(rows, _first_row(folder)):
        text = json.dumps(row)
        values = number, folder, statement_key(row["statement"]), "why" in row, text, _sum(folder, text)
        db.execute("INSERT INTO claims VALUES (?, ?, ?, ?, ?, ?)", values)
        texts = f"{row['statement']} {row.get('instead', '')}", " ".join([row["question"], *row["sources"]])
        words = (" ".join(terms(text)) for text in texts)
        db.execute("INSERT INTO words (rowid, statement, about) VALUES (?, ?, ?)", (number, *words))
    lost = [row for row in run.state.checks.get("prior") or () if row["found"] is False]
    values_lost = [(folder, run.state.started_at, row["source"], json.dumps(row["quote"])) for row in lost]
    db.executemany("INSERT INTO lost VALUES (?, ?, ?, ?)", values_lost)
    return ""
