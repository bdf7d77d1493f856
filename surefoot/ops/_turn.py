"""What the lead's verbs print: what to do now, and the exact next command."""

from collections.abc import Sequence
from pathlib import Path

from surefoot.engine import lead
from surefoot.engine.journal import Run
from surefoot.ops import Caller, Reply


def turn(caller: Caller, run: Run, notices: Sequence[str] = ()) -> Reply:
    with run.naming_damage():
        directive = lead.directive(run, Path.cwd(), notices, caller.via)
    return Reply(directive, directive["text"], int(directive["status"] in ("partial", "failed")))
