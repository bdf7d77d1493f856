"""A run's progress on stderr: a view that is redrawn on a terminal, and timestamped lines anywhere else."""

import time

from surefoot.engine.journal import Run
from surefoot.ops import Caller
from surefoot.report import progress
from surefoot.state import Progress, seconds, timestamp
from surefoot.text import count, shorten


class LiveView:
    def __init__(self, run: Run, caller: Caller) -> None:
        self._run, self._began = run, time.time()
        self._redraws, self._draw = caller.can_redraw, caller.board
        self._seen = {task: (each.status, each.attempt) for task, each in run.state.tasks.items()}
        self._totals = ""

    def show(self) -> None:
        news = self._news()
        if self._redraws:
            self._draw(news, self._board())
        elif news:
            totals = self._totals
            if any(each.settled for each in self._run.state.tasks.values()):
                self._totals = progress.totals_text(self._run.state)
            lines = news if totals == self._totals else [*news, self._totals]
            self._draw([f"{timestamp(time.time())[:19]}Z {line}" for line in lines], [])

    def close(self) -> None:
        self.show()
        self._draw([progress.totals_text(self._run.state)] if self._redraws else [], [])

    def _news(self) -> list[str]:
        lines = []
        for task, each in self._run.state.tasks.items():
            status, attempt = self._seen.get(task, ("waiting", 0))
            self._seen[task] = (each.status, each.attempt)
            if (status, attempt) == self._seen[task]:
                continue
            retried = status == "running" and each.attempt > attempt
            if each.failures and (retried or each.status in ("failed", "waiting")):
                lines.append(
                    progress.failure_text(each) + ("" if each.status == "failed" else " It will be tried again.")
                )
            if each.status == "done":
                claims = len(each.result.claims) if each.result else 0
                lines.append(f"{task} done: {count(claims, 'claim')}" if claims else f"{task} done")
            elif each.status == "running" and not self._redraws:
                lines.append(f"{task} started{_attempt(each)}: {shorten(each.task.title, 80)}")
        return lines

    def _board(self) -> list[str]:
        state, now = self._run.state, time.time()
        rows = [_row(each, now) for each in state.tasks.values() if not each.settled]
        return [*rows, f"{_clock(now - self._began)}  {progress.totals_text(state)}"]


def _row(each: Progress, now: float) -> str:
    running = each.status == "running"
    clock = _clock(now - seconds(each.issued_at)) if running else ""
    read = f" ({len(each.read)} read)" if each.read else ""
    return f"  {each.status:<8}{clock:>6}  {each.task.id}{_attempt(each)}{read}: {' '.join(each.task.title.split())}"


def _attempt(each: Progress) -> str:
    return f", attempt {each.attempt}" if each.attempt > 1 else ""


def _clock(elapsed: float) -> str:
    return f"{int(elapsed) // 60}:{int(elapsed) % 60:02}"
