"""The errors and faults that a user can fix. Each message names what failed, where, and what to do."""

import errno
from collections.abc import Iterable
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import NamedTuple


class Fault(NamedTuple):
    """One thing that is wrong with a run, a packet or a manifest."""

    code: str
    path: str
    message: str
    severity: str = "error"


@dataclass
class Verification:
    faults: list[Fault] = field(default_factory=list)
    examined: dict[str, tuple[int, int]] = field(default_factory=dict)  # what -> (examined, that exist)

    @property
    def ok(self) -> bool:
        return not any(fault.severity == "error" for fault in self.faults)

    def add(self, code: str, path: str, message: str, severity: str = "error") -> None:
        self.faults.append(Fault(code, path, message, severity))


class InputError(Exception):
    """Bad input: exit code 2."""

    exit_code = 2


class RefusedError(InputError):
    """A well-formed request that the run's rules or state do not allow: exit code 1."""

    exit_code = 1


class DamagedJournalError(InputError):
    """Bad input to most commands, and a finding to `verify`."""


def explain(error: BaseException) -> str:
    """The cause and the fix, for the user; empty if the fault is ours."""
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, OSError):
        is_full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        return f"{error}. {'Free some space' if is_full else 'Check the path and its permissions'}, then try again."
    if isinstance(error, MemoryError) or (isinstance(error, RuntimeError) and "start new thread" in str(error)):
        return "out of memory. Split the input, or allow the program more."
    return ""


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence to append to a message, naming the choice nearest to a misspelt word; empty if none is near."""
    nearest = get_close_matches(word, list(choices), n=1)
    return f" Did you mean {nearest[0]!r}?" if nearest else ""
