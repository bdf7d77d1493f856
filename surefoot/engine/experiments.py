"""Running a command that the user allowed, and keeping its output as a source."""

import os
import re
import shlex
import signal
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import zip_longest
from pathlib import Path
from subprocess import DEVNULL

from filelock import FileLock

from surefoot import limits
from surefoot.documents.document import Document
from surefoot.engine import cache, captures
from surefoot.engine.journal import Run
from surefoot.engine.pipes import Listener
from surefoot.errors import InputError, RefusedError
from surefoot.files import stored_path
from surefoot.model import Json, Source
from surefoot.prose.secret_names import read_name
from surefoot.prose.secret_values import is_placeholder, is_random, is_words
from surefoot.prose.secrets import find_secrets, redact
from surefoot.state import timestamp
from surefoot.text import printable, shorten, well_formed

HIDDEN = "[REDACTED:secret]"
SHORTEST_SECRET = 8  # characters of one that is hidden wherever it stands
SHORTEST_NUMBER = 6  # a shorter one is as likely a port, a year or a count
SECRET_WORDS = "pass(?:word|wd|phrase|code)?|pwd?|pin|secret|token"
LOGIN_OPTION = re.compile(r"-+(?:[\w-]*-)?(?:auth|creds|login)")
LOGIN = re.compile(r"[\w.@-]+:(?!//)(.{3,})")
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
    text = _without(printable(output), secrets, _in_output)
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
    given = _secrets_in(argv) | {value for value in secrets if not _is_common(value)}
    return [redact(_without(well_formed(word), given, _as_word)).text for word in argv]


def _without(text: str, secrets: set[str], pattern: Callable[[str], str]) -> str:
    for value in sorted(secrets, key=len, reverse=True):
        text = re.sub(pattern(value), r"\g<before>" + HIDDEN + "\n" * value.count("\n"), text)
    return text


def _as_word(value: str) -> str:
    """A short secret goes only where it is a word of its own."""
    spelt = re.escape(value)
    return "(?P<before>)" + (spelt if len(value) >= SHORTEST_SECRET else rf"(?<![\w-]){spelt}(?![\w-])")


def _in_output(value: str) -> str:
    """A common word goes only where it stands as a password: alone on its line, in a login, or after its name."""
    if not _is_common(value):
        return _as_word(value)
    alone, login = rf"^[ \t'\"]*(?={value}[ \t'\"]*$)", rf"\w:(?={value}@)"
    named = rf"(?i:\b(?<!no-)\w*(?:{SECRET_WORDS}))\W{{1,4}}(?:is |was )?['\"]?"
    return rf"(?m)(?P<before>{alone}|{login}|{named}){value}(?![\w-])"


def _is_common(value: str) -> bool:
    """Under the password `test`, hiding that word everywhere would spoil the output and tell the password."""
    return (value.isalpha() and len(value) < SHORTEST_SECRET) or (value.isdigit() and len(value) < SHORTEST_NUMBER)


def _secrets_given(argv: list[str]) -> set[str]:
    """A command may print what it was given with no name beside it."""
    variables = {name: value for name, value in os.environ.items() if name not in ("PWD", "OLDPWD")}
    held = {value for name, value in variables.items() if _is_secret(name, value)}
    held |= _recognised("\n".join(variables.values()))
    # A common word in the output is hardly that of a variable which the command does not name.
    asked = {value for name, value in variables.items() if name in " ".join(argv)}
    return {value for value in held if value in asked or not _is_common(value)} | _secrets_in(argv)


def _secrets_in(argv: list[str]) -> set[str]:
    settings = [*_settings(argv), *(pair for word in argv for pair in _settings(_script_words(word)))]
    logins = (LOGIN.fullmatch(value) for name, value in settings if LOGIN_OPTION.fullmatch(name))
    passwords = {login[1] for login in logins if login and not is_placeholder(login[1])}
    return {value for name, value in settings if _is_secret(name, value)} | passwords | _recognised(" ".join(argv))


def _recognised(text: str) -> set[str]:
    return {text[secret.start : secret.end] for secret in find_secrets(text)}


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
    # A key to sort by is a word or a column's number, and one that names a file or an object has a dot or a slash.
    is_typed = len(value) >= SHORTEST_SECRET and re.fullmatch(r"[A-Za-z]+\d{2,}\W?", value) and not is_words(value)
    return name.is_plain or spelt.lower().endswith("token") or bool(is_typed) or is_random(value, SHORTEST_SECRET)


def _execute(argv: list[str], cwd: Path, timeout: float) -> tuple[int, str]:
    """Through a pipe: a file would hold the secrets, and on a full disk would cut the output short unseen."""
    try:
        process = subprocess.Popen(
            argv, cwd=cwd, stdin=DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, start_new_session=True
        )
    except OSError as error:
        fix = "No shell is used: for a pipe or a built-in, write `-- sh -c '...'`."
        raise InputError(f"Cannot run {redact(argv[0]).text}: {error.strerror}. {fix}") from None
    end = time.monotonic() + timeout
    try:
        output = Listener(process.stdout, limits.COMMAND_OUTPUT_BYTES)
        while process.poll() is None and output.total <= limits.COMMAND_OUTPUT_BYTES:
            if time.monotonic() > end:
                raise RefusedError(f"The command ran for over {timeout:g} s, so nothing was recorded. Raise --timeout.")
            with suppress(subprocess.TimeoutExpired):
                process.wait(POLL_SECONDS)
    finally:
        _end(process)
    text = output.text()
    if output.total > limits.COMMAND_OUTPUT_BYTES:
        limit = f"the limit of {limits.size(limits.COMMAND_OUTPUT_BYTES)}"
        raise RefusedError(f"The command's output is over {limit}, so nothing was recorded. Have it print less.")
    # A shell reports death by a signal in the same way.
    return process.returncode if process.returncode >= 0 else 128 - process.returncode, text


def _end(process: "subprocess.Popen[bytes]") -> None:
    """With whatever it started."""
    with suppress(OSError):
        if os.name == "posix":
            os.killpg(process.pid, signal.SIGKILL)
        process.kill()
    process.wait()
