"""One attempt at one task, as its worker sees it."""

import re
from dataclasses import dataclass
from pathlib import Path

from surefoot.engine import handles, trust
from surefoot.engine.journal import JOURNAL, Run
from surefoot.errors import InputError, RefusedError
from surefoot.model import Json, Task
from surefoot.state import Progress, event


@dataclass(frozen=True)
class Attempt:
    run: Run
    task_id: str
    number: int

    @classmethod
    def open(cls, handle: Path | str) -> "Attempt":
        """The attempt that `--task` names, by its folder or its brief."""
        path = handles.folder(handle)
        named = re.fullmatch(r"(.+)\.(\d{1,6})", path.name)
        if not named or not (path.parent.parent / JOURNAL).is_file():
            raise InputError(f"{handle} is no task of a run. Copy the path after --task from your brief or message.")
        attempt = cls(Run.open(path.parent.parent), named[1], int(named[2]))
        attempt.check_current()
        if reason := trust.doubt(attempt.run):
            raise RefusedError(f"This run needs approval again: {reason}. Stop, and tell your lead.")
        return attempt

    @property
    def progress(self) -> Progress:
        return self.run.state.tasks[self.task_id]

    @property
    def task(self) -> Task:
        return self.progress.task

    def filled(self, data: Json) -> Json:
        """A repair, with what was handed in before for each field that it leaves empty."""
        return {name: value or self.progress.data.get(name, value) for name, value in data.items()}

    def check_current(self) -> None:
        """Refuse an attempt that has been given up or overtaken, so that a late result never replaces a newer one."""
        state = self.run.state
        progress = state.tasks.get(self.task_id)
        if not progress or not 0 < self.number <= progress.attempt:
            raise RefusedError(f"Attempt {self.number} of {self.task_id} has not been issued. Check the --task path.")
        if progress.attempt != self.number or progress.status not in ("running", "done"):
            raise RefusedError(f"Attempt {self.number} of {self.task_id} has been given up. Stop; nothing is needed.")
        if progress.task.step in state.closed or not state.approved:
            raise RefusedError(f"The run has moved on from {self.task_id}. Stop; nothing more is needed.")

    def touch(self, source: str = "", confined: bool | None = None) -> None:
        """Record progress, and what has been read: a successor starts from there."""
        with self.run.editing():
            self.check_current()
            how = {} if confined is None else {"confined": confined}
            self.run.append(event("touched", task=self.task_id, source=source, **how))
