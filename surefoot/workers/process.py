"""One worker process: started under a warden, listened to, and ended with all its children."""

import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from surefoot import limits
from surefoot.engine.pipes import CHUNK_BYTES, Listener
from surefoot.files import to_bytes
from surefoot.model import Failure

WARDEN = Path(__file__).parents[1] / "cli" / "warden.py"
TICK_SECONDS = 0.05
ENDING_SECONDS = 5.0

# Asked at every tick, with whether the worker has printed anything since the last. A failure ends the worker.
Watch = Callable[[bool], Failure | None]


@dataclass(frozen=True)
class Launch:
    arguments: tuple[str, ...]
    stdin: str
    cwd: Path
    env: Mapping[str, str]
    streams: bool = False  # its stdout is a log, of which only the end matters


@dataclass(frozen=True)
class Ended:
    code: int
    stdout: str
    stderr: str
    stopped: Failure | None = None  # why we ended it, if we did


def supervise(launch: Launch, scratch: Path, watch: Watch) -> Ended:
    # From a file, so that a worker that never reads its task holds nobody up.
    (task := scratch / "stdin").write_bytes(to_bytes(launch.stdin))
    warden = subprocess.Popen(
        [sys.executable, "-I", "-S", str(WARDEN), str(task), *launch.arguments],
        cwd=launch.cwd,
        env=launch.env,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
    )
    stdout, stderr = Listener(warden.stdout, limits.COMMAND_OUTPUT_BYTES), Listener(warden.stderr, CHUNK_BYTES)
    try:
        stopped = _wait(warden, launch, stdout, stderr, watch)
    finally:
        _end(warden)
    output, errors = stdout.text(), stderr.text()
    return Ended(warden.returncode, output, errors, stopped or _flood(launch, stdout))


def _wait(
    warden: "subprocess.Popen[bytes]", launch: Launch, stdout: Listener, stderr: Listener, watch: Watch
) -> Failure | None:
    heard = 0
    while warden.poll() is None:
        earlier, heard = heard, stdout.total + stderr.total
        if failure := _flood(launch, stdout) or watch(heard > earlier):
            return failure
        if stdout.is_alive():
            stdout.join(TICK_SECONDS)  # It ends with the warden, so a finished worker is seen at once.
        else:
            time.sleep(TICK_SECONDS / 20)
    return None


def _flood(launch: Launch, stdout: Listener) -> Failure | None:
    if launch.streams or stdout.total <= limits.COMMAND_OUTPUT_BYTES:
        return None
    limit = limits.size(limits.COMMAND_OUTPUT_BYTES)
    return Failure("invalid", f"it printed more than the limit of {limit}. Send its log to stderr")


def _end(warden: "subprocess.Popen[bytes]") -> None:
    assert warden.stdin
    warden.stdin.close()
    with suppress(subprocess.TimeoutExpired):
        warden.wait(ENDING_SECONDS)
    warden.kill()
    warden.wait()
