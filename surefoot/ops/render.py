"""`surefoot render`."""

from dataclasses import dataclass
from typing import Annotated

from surefoot.engine.advance import render_again
from surefoot.engine.journal import Run
from surefoot.model import Json
from surefoot.ops import Caller, Operation, Option
from surefoot.ops._shared import RunFolder


@dataclass(frozen=True)
class Args:
    run: RunFolder
    html: Annotated[bool, Option("Also write research-briefing.html, one offline file.")] = False


def render(caller: Caller, args: Args) -> Json:
    """Write a run's files again from its journal. An edited one is kept.

    \b
    Example:
      surefoot render research/deep-research-wal-on-nfs-2026-01-05 --html
    """
    run = Run.open(args.run)
    render_again(run, briefing=args.html)
    return {"files": [str((run.folder / name).resolve()) for name in run.state.files], "edited": run.state.beside}


def _text(result: Json) -> str:
    edits = [f"{name} was edited, so the new text is in {other}." for name, other in result["edited"].items()]
    return "\n".join([*result["files"], *edits])


OPERATION = Operation(args=Args, run=render, text=_text)
