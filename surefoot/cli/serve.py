"""`surefoot mcp`: the one command that is not in ops/, since it serves those."""

import asyncio
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from surefoot.errors import InputError
from surefoot.ops import Caller, Operation, Option, Reply


@dataclass(frozen=True)
class Args:
    project: Annotated[str, Option("The project to serve. Default: the one it starts in.", "DIR", path=True)] = ""
    task: Annotated[str | None, Option("Serve only this task's search and read.", "PATH")] = None


def mcp(caller: Caller, args: Args) -> Reply:
    """Serve the commands as MCP tools on stdin and stdout.

    `surefoot tools install` registers it with your harness. It opens no file outside the project.

    \b
    Examples:
      surefoot mcp
      surefoot mcp --project ~/notes
    """
    from surefoot.mcp.server import serve  # The SDK takes over a second to load.
    from surefoot.mcp.tools import for_task

    # A harness passes a variable that is named but not set as empty, or as the very words that name it.
    for name, value in list(os.environ.items()):
        if value in ("", f"${name}", f"${{{name}:-}}", f"${{env:{name}}}"):
            del os.environ[name]
    if folder := args.project or ("" if args.task else os.environ.get("CLAUDE_PROJECT_DIR", "")):
        if not Path(folder).expanduser().is_dir():
            raise InputError(f"--project {folder}: there is no such folder. Check the path.")
        os.chdir(Path(folder).expanduser())
    if caller.can_ask:
        caller.warn("Waiting for an MCP client on stdin. Ctrl-D ends this.")
    asyncio.run(serve(for_task(args.task) if args.task else None))
    return Reply(None, "")


OPERATION = Operation(args=Args, run=mcp, section="Set-up")
