"""`surefoot retract`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from surefoot.engine.journal import Run
from surefoot.files import path_from
from surefoot.library import retraction
from surefoot.model import Json
from surefoot.ops import Arg, Caller, Operation, Option
from surefoot.ops._shared import RunFolder
from surefoot.text import one_line


@dataclass(frozen=True)
class Args:
    run: RunFolder
    claim: Annotated[str, Arg("The claim's id, as `recall` and claims.json give it.", "CLAIM")]
    why: Annotated[str, Option("Why it is wrong. The report shows this.", "TEXT")]
    instead: Annotated[str, Option("What is right.", "TEXT")] = ""


def retract(caller: Caller, args: Args) -> Json:
    """Withdraw a claim. The report says so, and no later run is given it.

    \b
    Example:
      surefoot retract research/research-retries-2026-01-05-3fa9 draft.2 --why "That client is dead code"
    """
    return retraction.retract(Run.open(args.run), args.claim, args.why, args.instead)


def _text(done: Json) -> str:
    lines = [f"Retracted {done['id']}: {one_line(done['statement'])}"]
    if done["rested_on_it"]:
        lines.append(f"These rested on it, and fall with it: {', '.join(done['rested_on_it'])}.")
    lines += [f"{name} was edited, so the new text is in {other}." for name, other in done["edited"].items()]
    lines += [f"{name} still holds it. Remove it there." for name in done["notes"]]
    lines += [
        f"A report still says the same. Retract it too: {path_from(Path.cwd(), Path(row['run']))} {row['id']}"
        for row in done["also_in"]
    ]
    return "\n".join(lines)


OPERATION = Operation(args=Args, run=retract, text=_text)
