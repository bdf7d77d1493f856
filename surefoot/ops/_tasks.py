"""What a worker's verbs share."""

from collections.abc import Callable, Sequence
from typing import Annotated

from surefoot import limits
from surefoot.errors import InputError
from surefoot.model import Json
from surefoot.ops import Option, Reply

_TASK = Option("The task's handle, as its brief gives it.", "HANDLE", envvar="SUREFOOT_TASK")
TaskHandle = Annotated[str, _TASK]
MaybeTask = Annotated[str | None, _TASK]
Page = Annotated[int, Option("Which page, if it is long.", "N", above=0)]


def check_count(names: Sequence[str], what: str) -> None:
    if len(names) > limits.NAMES_A_CALL:
        raise InputError(f"{len(names)} {what} are over the limit of {limits.NAMES_A_CALL} in one call. Split them.")


def reply(
    key: str, names: Sequence[str], results: Sequence[Json | InputError], text: Callable[[list[Json]], str]
) -> Reply:
    """One result stands alone, and its error is the command's. Among several, one that failed has `error`."""
    if len(results) == 1 and isinstance(results[0], InputError):
        raise results[0]
    rows = [
        {key: name, "error": str(result)} if isinstance(result, InputError) else {key: name} | result
        for name, result in zip(names, results, strict=True)
    ]
    return Reply(rows if len(rows) > 1 else rows[0], text(rows), int(any("error" in row for row in rows)))
