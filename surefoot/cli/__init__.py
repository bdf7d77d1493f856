"""The command line: the only place that prints or exits."""

import errno
import io
import os
import sys
import tempfile
import traceback
from typing import NoReturn

from surefoot.cli.commands import dispatch
from surefoot.cli.output import warn
from surefoot.errors import InputError


def main(args: list[str] | None = None) -> NoReturn:
    if sys.stderr is None:  # closed by the caller, who still wants the result
        sys.stderr = io.StringIO()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    sys.exit(_exit_code(sys.argv[1:] if args is None else args))


def _exit_code(args: list[str]) -> int:
    try:
        return dispatch(args)
    except InputError as error:
        warn(f"Error: {error}")
        return error.exit_code
    except KeyboardInterrupt:
        warn("Interrupted.")
        return 130
    except BrokenPipeError:
        sys.stdout = io.StringIO()  # Whoever was reading has gone, and the flush at exit would fail again.
        return 1
    except OSError as error:
        fix = "Free some space" if error.errno in (errno.ENOSPC, errno.EDQUOT) else "Check the path and its permissions"
        warn(f"Error: {error}. {fix}, then run the command again.")
        return 2
    except MemoryError:
        warn("Error: out of memory. Split the input, or allow the program more.")
        return 2
    except Exception as error:
        warn(f"Internal error: {error!r}. Please report it, with the details in {_log_traceback()}")
        return 3


def _log_traceback() -> str:
    handle, path = tempfile.mkstemp(prefix="surefoot-", suffix=".log")
    with os.fdopen(handle, "w", encoding="utf-8", errors="replace") as log:
        traceback.print_exc(file=log)
    return path
