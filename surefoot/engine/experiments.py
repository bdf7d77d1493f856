"""Running a command that the user allowed, and keeping its output as a source."""

import os
import re
import shlex
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import zip_longest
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
from surefoot.prose.secret_values import is_placeholder, is_random
from surefoot.prose.secrets import redact
from surefoot.state import timestamp
from surefoot.text import printable, shorten, well_formed

HIDDEN = "[REDACTED:secret]"
SHORTEST_SECRET = 8
POLL_SECONDS = 0.05


def capture(run: Run, argv: list[str], cwd: Path, timeout: float, resource: str = "") -> Source:
    """Both streams are kept, in order and whatever the exit status: a failure is a finding too."""
    _check_open(run)
    at = timestamp(time.time())
    status, output = _execute(argv, cwd, timeout)
    secrets = _secrets_given(argv)
    shown = _redacted(argv, secrets)
    details: Json = {
        "argv": shown,
        "cwd": stored_path(run.root, cwd),
        "exit_status": status,
        "environment_names": sorted(filter(str.strip, os.environ)),
    } | ({"resource": resource} if resource else {})
    text = _without(printable(decode(output)), {value for value in secrets if not _is_common(value)})
    with FileLock(cache.lock_for(run, "commands")):
        run.refresh()
        _check_open(run)
        ref = f"command:{sum(source.kind == 'command' for source in run.state.sources.values()) + 1}"
        source = Source(ref, "command", at, title=shorten(shlex.join(shown), 200), publisher="local", details=details)
        return captures.record(run, source, Document(text, (0, len(text))))


def _check_open(run: Run) -> None:
    if run.state.publication:
        raise RefusedError(f"{run.folder} is finished, so nothing could cite the output. Capture it in a new run.")


def _redacted(argv: list[str], secrets: set[str]) -> list[str]:
    """In `-u bob:VALUE`, neither word looks like a secret alone."""
    words = [_without(well_formed(word), secrets) for word in argv]
    whole = redact(" ".join(words)).text
    return [alone if (alone := redact(word).text) in whole else HIDDEN for word in words]


def _without(text: str, secrets: set[str]) -> str:
    """A short secret goes only where it is a word of its own."""
    for value in sorted(secrets, key=len, reverse=True):
        pattern = re.escape(value) if len(value) >= SHORTEST_SECRET else rf"(?<![\w-]){re.escape(value)}(?![\w-])"
        text = re.sub(pattern, HIDDEN + "\n" * value.count("\n"), text)
    return text


def _secrets_given(argv: list[str]) -> set[str]:
    """A command may print what it was given with no name beside it."""
    variables = [(name, value) for name, value in os.environ.items() if name not in ("PWD", "OLDPWD")]
    variables = [(name, value) for name, value in variables if not _is_common(value)]
    settings = [*variables, *_settings(argv), *(pair for word in argv for pair in _settings(_script_words(word)))]
    return {value for name, value in settings if _is_secret(name, value)}


def _is_common(value: str) -> bool:
    """Under the password `test`, hiding that word everywhere would spoil the output and tell the password."""
    return len(value) < SHORTEST_SECRET and (value.isalpha() or value.isdigit())


def _settings(words: list[str]) -> Iterator[tuple[str, str]]:
    """Each `NAME=VALUE` and `--name VALUE`. The word after `api_key` may be its value, or a file to search."""
    for word, following in zip_longest(words, words[1:], fillvalue=""):
        if setting := re.fullmatch(r"([\w.-]+)=(.+)", word, re.S):
            yield setting[1], setting[2]
        elif following.startswith("-") or not re.fullmatch(r"(?!--no-)[\w.-]+", word):
            continue
        elif word.startswith("-") or ("_" in word and is_random(following, 16)):
            yield word, following


def _script_words(argument: str) -> list[str]:
    """Of the script in `sh -c '...'`."""
    words = shlex.shlex(argument, posix=True, punctuation_chars=True)
    words.whitespace_split, words.commenters = True, ""
    try:
        return list(words) if " " in argument else []
    except ValueError:
        return argument.split()


def _is_secret(spelt: str, value: str) -> bool:
    """In code a `token` may be a parser's, but one that a command is given is a credential."""
    if not (name := read_name(spelt)) or len(value) < 3 or is_placeholder(value):
        return False
    return name.is_plain or spelt.lower().endswith("token") or is_random(value, SHORTEST_SECRET)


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
