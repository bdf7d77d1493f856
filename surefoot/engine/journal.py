"""A run folder and its journal: append-only, numbered, and the run's only state."""

import json
import os
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import pairwise
from pathlib import Path

from filelock import FileLock, Timeout

from surefoot import limits
from surefoot.engine.personal import LOOKS, Personal, without_machine_paths
from surefoot.engine.upgrade import FORMAT, upgraded
from surefoot.errors import DamagedJournalError, InputError, RefusedError
from surefoot.files import digest_json, write_atomic
from surefoot.model import Json
from surefoot.state import State, apply, timestamp

JOURNAL = "journal.jsonl"
MALFORMED = (ValueError, LookupError, TypeError, AttributeError, RecursionError)
PRIVATE_FOLDERS = ("cache", "tasks")  # page text and briefs: large, and not ours to publish


def checksum(previous: str, entry: Json) -> str:
    """Chains each line to the one before, so that `verify` sees an edited, moved or missing one."""
    return digest_json([previous, {key: value for key, value in entry.items() if key != "sum"}])[7:23]


class Run:
    """A handle on a run. `state` is as of the last `refresh` or `editing`.

    Threads that share one may look things up in its state at any time, but go through it only inside `editing`.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self._state: State | None = None
        self._offset = self._count = 0
        self._sum = ""
        self._first_altered = 0
        self._turn = threading.RLock()
        self.personal = Personal(self.folder)

    @classmethod
    def open(cls, path: Path | str) -> "Run":
        """The run in a folder, which may also be named by a file in it."""
        folder = Path(path).parent if Path(path).is_file() else Path(path)
        if not (folder / JOURNAL).is_file():
            raise InputError(
                f"{path} is not a run: it holds no {JOURNAL}. `surefoot status` lists this project's runs."
            )
        run = cls(folder)
        run.refresh()
        if run._state is None:
            raise InputError(f"{folder / JOURNAL} is empty: the run never started. Start a new one.")
        return run

    @property
    def state(self) -> State:
        assert self._state is not None
        return self._state

    @property
    def root(self) -> Path:
        return (self.folder / self.state.frame.root).resolve()

    def path(self, name: str) -> Path:
        """A path inside the run folder. Agents' verbs may run outside any sandbox, so no link may lead out."""
        path = self.folder / name
        if not path.resolve().is_relative_to(self.folder):
            raise RefusedError(f"{path} leads outside the run folder. Remove the link and run the command again.")
        return path

    def refresh(self) -> State | None:
        """Fold in what other processes have appended. A last line without its end is still being written, or torn."""
        with self._turn:
            for line in self._unread_lines():
                if line.strip():
                    self._fold(line)
                self._offset += len(line)
        return self._state

    def events(self) -> list[Json]:
        lines = self.path(JOURNAL).read_bytes()[: self._offset].splitlines()
        return [json.loads(line) for line in lines if line.strip()]

    @contextmanager
    def naming_damage(self) -> Iterator[None]:
        """An edited event may fold and only fail later."""
        try:
            yield
        except MALFORMED:
            self.sound()
            raise

    def sound(self) -> "Run":
        """The run, if every checksum holds. Nothing is written from one that was edited, or added to it."""
        if self._first_altered:
            raise self._damaged(self._first_altered) from None
        return self

    def shared_state(self) -> State:
        """As any other checkout has it, but for the user's own template and theme. Files are rendered from this."""
        if not self.personal.values:
            return self.state
        other = Run(self.folder)
        other.personal.keys = LOOKS
        other.refresh()
        return other.state

    @contextmanager
    def editing(self) -> Iterator[None]:
        """Hold the journal's lock, with the state up to date. Do no network work inside."""
        for name in PRIVATE_FOLDERS:
            if not (ignore := self.path(f"{name}/.gitignore")).exists():
                write_atomic(ignore, "*\n")
        with self._turn, FileLock(self.path("cache/journal.lock")):
            self.refresh()
            self.sound()
            yield

    def append(self, *events: Json) -> None:
        """Record events, inside `editing`. On a full disk, none of them is kept."""
        lines, previous, at = [], self._sum, timestamp(time.time())
        root = self.root if self._state else self.folder / events[0]["frame"]["root"]
        for number, event in enumerate(events, self._count + 1):
            entry = {"v": FORMAT, "n": number, "at": at, **without_machine_paths(self.personal.hidden(event), root)}
            entry["sum"] = previous = checksum(previous, entry)
            lines.append(json.dumps(entry, separators=(",", ":")) + "\n")
        with self.path(JOURNAL).open("ab", buffering=0) as file:
            file.truncate(self._offset)
            left = (self._line_end() + "".join(lines)).encode()
            try:
                while left:
                    left = left[file.write(left) :]
                if any(event["type"] != "touched" for event in events):
                    os.fsync(file.fileno())
            except OSError as error:
                file.truncate(self._offset)
                error.filename = file.name
                raise
        self.refresh()

    def record(self, *events: Json) -> None:
        with self.editing():
            self.append(*events)

    def _line_end(self) -> str:
        """What an editor may have taken off the last line."""
        with self.path(JOURNAL).open("rb") as file:
            file.seek(max(self._offset - 1, 0))
            return "" if file.read(1) in (b"", b"\n") else "\n"

    def _unread_lines(self) -> list[bytes]:
        path = self.path(JOURNAL)
        if not path.exists():
            return []
        if (size := path.stat().st_size) < self._offset:
            raise RefusedError(f"{path} was cut short while this command ran. Run the command again.")
        if size > limits.JOURNAL_BYTES:
            raise InputError(f"{path} is over the limit of {limits.size(limits.JOURNAL_BYTES)}. Start a new run.")
        with path.open("rb") as file:
            file.seek(self._offset)
            lines = file.readlines()
        return lines if not lines or lines[-1].endswith(b"\n") or _is_whole(lines[-1]) else lines[:-1]

    def _fold(self, line: bytes) -> None:
        try:
            entry = json.loads(line)
            if entry["v"] > FORMAT:
                later = f"a later Surefoot (format {entry['v']})"
                raise InputError(f"{self.folder / JOURNAL} was written by {later}. Upgrade to open it.")
            if entry["n"] != self._count + 1 or entry["v"] < 1:
                raise ValueError
            if not self._first_altered and entry["sum"] != checksum(self._sum, entry):
                self._first_altered = entry["n"]
            self._state, self._sum = apply(self._state, self.personal.shown(upgraded(entry, self._state))), entry["sum"]
            self._state.folder = self.folder
        except MALFORMED:
            raise self._damaged(self._count + 1) from None
        self._count += 1

    def _damaged(self, number: int) -> DamagedJournalError:
        fix = "Restore the file from version control, or delete that line and those after it to go on from there."
        return DamagedJournalError(f"{self.folder / JOURNAL}, event {number}, is damaged or out of place. {fix}")


def _is_whole(line: bytes) -> bool:
    try:
        return isinstance(json.loads(line), dict)
    except (ValueError, RecursionError):
        return False


@contextmanager
def driving(run: Run) -> Iterator[None]:
    """Be the run's only driver."""
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(run.path("cache/driver.lock"), blocking=False))
        except Timeout:
            fix = "Watch it with `surefoot status`, or stop it first."
            raise RefusedError(f"Another process is driving {run.folder}. {fix}") from None
        yield


def altered(events: list[Json]) -> list[int]:
    """The numbers of the events that are not as they were written."""
    pairs = pairwise([{"sum": ""}, *events])
    return [entry["n"] for before, entry in pairs if entry["sum"] != checksum(before["sum"], entry)]
