"""The command line: the only place that prints or exits."""

import io
import os
import sys
import tempfile
import traceback
from contextlib import suppress
from typing import NoReturn

from surefoot.cli.commands import dispatch
from surefoot.cli.output import warn
from surefoot.errors import InputError, explain

M_ARENA_MAX = -8


def main(args: list[str] | None = None) -> NoReturn:
    if sys.stderr is None:  # closed by the caller, who still wants the result
        sys.stderr = io.StringIO()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    if sys.platform == "linux":
        _spare_address_space()
    sys.exit(_exit_code(sys.argv[1:] if args is None else args))


def _spare_address_space() -> None:
    """glibc reserves 64 MB for each thread. Under `ulimit -v` a few would use it all up, and a parser would crash."""
    import resource

    if resource.getrlimit(resource.RLIMIT_AS)[0] != resource.RLIM_INFINITY:
        with suppress(ImportError, AttributeError):  # Other C libraries reserve nothing.
            import ctypes

            ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)


def _exit_code(args: list[str]) -> int:
    try:
        return dispatch(args)
    except KeyboardInterrupt:
        warn("Interrupted.")
        return 130
    except BrokenPipeError:
        sys.stdout = io.StringIO()  # Whoever was reading has gone, and the flush at exit would fail again.
        return 1
    except Exception as error:
        if cause := explain(error):
            warn(f"Error: {cause}")
            return error.exit_code if isinstance(error, InputError) else 2
        warn(f"Internal error: {error!r}. Please report it, with the details in {_log(traceback.format_exc())}")
        return 3


def _log(details: str) -> str:
    with suppress(OSError):
        handle, path = tempfile.mkstemp(prefix="surefoot-", suffix=".log")
        with os.fdopen(handle, "w", encoding="utf-8", errors="replace") as log:
            log.write(details)
        return path
    return f"these lines:\n{details}"
