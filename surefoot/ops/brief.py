"""`surefoot brief`."""

import shlex
from dataclasses import dataclass

from surefoot.engine import briefs
from surefoot.engine.attempts import Attempt
from surefoot.ops import Caller, Operation, Reply
from surefoot.ops._tasks import Page, TaskHandle
from surefoot.report.pages import brief_page


@dataclass(frozen=True)
class Args:
    task: TaskHandle
    page: Page = 1


def brief(caller: Caller, args: Args) -> Reply:
    """Print a task's brief, which is all that its worker needs.

    \b
    Example:
      surefoot brief --task draft.1@3fa9c2d41b
    """
    attempt = Attempt.open(args.task)
    attempt.touch(confined=None if attempt.task.by_lead else caller.confined)
    text = briefs.brief(attempt.run, attempt.progress, args.task, caller.via)
    data = {"role": attempt.task.role, "brief": text, "schema": briefs.schema(attempt.run, attempt.progress)}
    return Reply(data, brief_page(text, args.page, f"surefoot brief --task {shlex.quote(args.task)}"))


OPERATION = Operation(args=Args, run=brief, who="worker", section="For workers", read_only=True)
