"""Which worker a name means, and running one order on it."""

import os
import shlex
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

from surefoot.errors import InputError, did_you_mean
from surefoot.model import Failure
from surefoot.prose.secrets import redact
from surefoot.workers import claude, codex, command
from surefoot.workers.orders import SUREFOOT, Order, Outcome, Worker
from surefoot.workers.process import Watch, supervise

HARNESSES = ("claude", "codex")
NAMES = ("auto", *HARNESSES, "extractive")
EXTRACTIVE = Worker("extractive", "extractive", (*SUREFOOT, "worker"))
DIALECTS = {"claude": claude, "codex": codex, "command": command, "extractive": command}


def choose(name: str, cwd: Path) -> Worker:
    """The worker that `--worker` names. Raises InputError if it cannot be started."""
    if name == "auto":
        return next(filter(None, map(installed, HARNESSES)), EXTRACTIVE)
    if name == "extractive":
        return EXTRACTIVE
    if name not in HARNESSES:
        return _command(name, cwd)
    if worker := installed(name):
        return worker
    raise InputError(f"--worker {name}: it is not on the PATH. Install it and log in, or use --worker extractive.")


def installed(harness: str) -> Worker | None:
    program = shutil.which(harness)
    return Worker(harness, harness, (str(Path(program).absolute()),)) if program else None


def _command(line: str, cwd: Path) -> Worker:
    name = redact(line).text
    try:
        words = shlex.split(line.replace("\\", "\\\\") if os.name == "nt" else line)
    except ValueError as error:
        raise InputError(f"--worker {name}: {str(error).lower()}. Quote it as you would in a shell.") from None
    if not words:
        raise InputError(f"--worker is empty. Give a command line, or one of: {', '.join(NAMES)}.")
    first = os.path.expanduser(words[0])  # noqa: PTH111
    program = shutil.which(first if Path(first).name == first else cwd / first)
    if not program:
        fix = "It is not executable: put its interpreter first." if (cwd / first).is_file() else "Check the path."
        hint = did_you_mean(first, NAMES) or f" {fix} The built-in workers are: {', '.join(NAMES)}."
        raise InputError(f"--worker {name}: cannot run {redact(first).text}.{hint}")
    return Worker(name, "command", (str(Path(program).absolute()), *words[1:]), cwd)


def objection(worker: Worker, effort: str) -> str:
    """Claude Code would run at its usual effort when given one that it does not know."""
    if worker.kind != "claude" or effort in ("", *claude.EFFORTS):
        return ""
    return f"claude has no effort {effort!r}. Choose from: {', '.join(claude.EFFORTS)}."


def perform(worker: Worker, order: Order, watch: Watch) -> Outcome:
    if reason := objection(worker, order.effort):
        return Outcome(failure=Failure("dispatch", reason))
    dialect = DIALECTS[worker.kind]
    with tempfile.TemporaryDirectory(prefix="surefoot-", ignore_cleanup_errors=True) as folder:
        scratch = Path(folder)
        (scratch / ".gitignore").write_text("*\n")  # Should it lie in the scope, a brief must not become evidence.
        ended = supervise(dialect.launch(worker, order, scratch), scratch, watch)
    found: Outcome = dialect.outcome(ended, order)
    if ended.stopped and (found.failure or ended.stopped.kind == "invalid"):
        found = Outcome(failure=ended.stopped, tokens=found.tokens, cost=found.cost, turns=found.turns)
    elif ended.stopped:
        found = replace(found, diagnostic=f"it did not exit after giving its result ({ended.stopped.kind})")
    return replace(found, tokens=0, cost=0.0) if worker.kind == "extractive" else found
