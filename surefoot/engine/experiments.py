"""Running a command that the user allowed, and keeping its output as a source."""

import os
import shlex
import signal
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import IO

from filelock import FileLock

from surefoot import limits
from surefoot.documents.document import Document
from surefoot.engine import cache, captures
from surefoot.engine.journal import Run
from surefoot.errors import InputError, RefusedError
from surefoot.files import decode, stored_path
from surefoot.model import Json, Source
from surefoot.prose.secret_names import read_name
from surefoot.prose.secrets import redact
from surefoot.state import timestamp
from surefoot.text import printable, shorten, well_formed

HIDDEN = "[REDACTED:secret]"
SHORTEST_SECRET = 8
POLL_SECONDS = 0.05
SECRET_OPTION = ("password", "passwd", "secret", "token", "api-key", "api_key", "apikey")


def capture(run: Run, argv: list[str], cwd: Path, timeout: float, resource: str = "") -> Source:
    """Both streams are kept, in order and whatever the exit status: a failure is a finding too."""
    _check_open(run)
    at = timestamp(time.time())
    status, output = _execute(argv, cwd, timeout)
    shown = _redacted(argv)
    details: Json = {
        "argv": shown,
        "cwd": stored_path(run.root, cwd),
        "exit_status": status,
        "environment_names": sorted(filter(str.strip, os.environ)),
    } | ({"resource": resource} if resource else {})
    text = printable(decode(output))
    for value in sorted(_secrets_in_environment(), key=len, reverse=True):
        text = text.replace(value, HIDDEN + "\n" * value.count("\n"))
    with FileLock(cache.lock_for(run, "commands")):
        run.refresh()
        _check_open(run)
        ref = f"command:{sum(source.kind == 'command' for source in run.state.sources.values()) + 1}"
        source = Source(ref, "command", at, title=shorten(shlex.join(shown), 200), publisher="local", details=details)
        return captures.record(run, source, Document(text, (0, len(text))))


def _check_open(run: Run) -> None:
    if run.state.publication:
        raise RefusedError(f"{run.folder} is finished, so nothing could cite the output. Capture it in a new run.")


def _redacted(argv: list[str]) -> list[str]:
    """`--token VALUE` is two words, neither of which looks like a secret alone."""
    words = list(map(well_formed, argv))
    named = [False, *(word.startswith("-") and word.lower().endswith(SECRET_OPTION) for word in words)]
    whole, secrets = redact(" ".join(words)).text, _secrets_in_environment()

    def shown(word: str, is_named: bool) -> str:
        alone = redact(word).text
        is_known = any(secret in alone for secret in secrets)
        return HIDDEN if is_named or is_known or alone not in whole else alone

    return [shown(word, is_named) for word, is_named in zip(words, named, strict=False)]


def _secrets_in_environment() -> list[str]:
    """A command may print one with no name beside it."""
    named = ((read_name(name), value) for name, value in os.environ.items() if name not in ("PWD", "OLDPWD"))
    return [value for name, value in named if name and name.is_plain and len(value) >= SHORTEST_SECRET]


def _execute(argv: list[str], cwd: Path, timeout: float) -> tuple[int, bytes]:
    with tempfile.TemporaryFile() as output:
        try:
            process = subprocess.Popen(
                argv, cwd=cwd, stdin=subprocess.DEVNULL, stdout=output, stderr=output, start_new_session=True
            )
        except OSError as error:
            fix = "No shell is used: for a pipe or a built-in, write `-- sh -c '...'`."
            raise InputError(f"Cannot run {redact(argv[0]).text}: {error.strerror}. {fix}") from None
        try:
            status = _wait(process, output, timeout)
        finally:
            _end(process)
        output.seek(0)
        # A shell reports death by a signal in the same way.
        return status if status >= 0 else 128 - status, output.read(limits.COMMAND_OUTPUT_BYTES)


def _wait(process: "subprocess.Popen[bytes]", output: IO[bytes], timeout: float) -> int:
    end = time.monotonic() + timeout
    while True:
        with suppress(subprocess.TimeoutExpired):
            process.wait(POLL_SECONDS)
        if os.fstat(output.fileno()).st_size > limits.COMMAND_OUTPUT_BYTES:
            limit = f"the limit of {limits.size(limits.COMMAND_OUTPUT_BYTES)}"
            raise RefusedError(f"The command's output is over {limit}, so nothing was recorded. Have it print less.")
        if process.returncode is not None:
            return process.returncode
        if time.monotonic() > end:
            raise RefusedError(f"The command ran for over {timeout:g} s, so nothing was recorded. Raise --timeout.")


def _end(process: "subprocess.Popen[bytes]") -> None:
    """With whatever it started."""
    with suppress(OSError):
        if os.name == "posix":
            os.killpg(process.pid, signal.SIGKILL)
        process.kill()
    process.wait()
