"""A run's progress on stderr: a view that is redrawn on a terminal, and timestamped lines anywhere else."""

import os
import shutil
import sys
import time
from contextlib import suppress

import click

from surefoot.engine.journal import Run
from surefoot.report import progress
from surefoot.state import Progress, seconds, timestamp
from surefoot.text import count, printable, shorten

ERASE_LINE_ABOVE = "\x1b[1A\x1b[2K"


class LiveView:
    def __init__(self, run: Run) -> None:
        self._run, self._began = run, time.time()
        self._redraws = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        self._seen = {task: (each.status, each.attempt) for task, each in run.state.tasks.items()}
        self._totals = ""
        self._height = 0

    def show(self) -> None:
        news = self._news()
        if self._redraws:
            self._draw(news, self._board())
        elif news:
            totals = self._totals
            if any(each.settled for each in self._run.state.tasks.values()):
                self._totals = progress.totals_text(self._run.state)
            lines = [*news, *[self._totals] * (totals != self._totals)]
            self._draw([f"{timestamp(time.time())[:19]}Z {line}" for line in lines], [])

    def close(self) -> None:
        self.show()
        self._draw([progress.totals_text(self._run.state)] * self._redraws, [])

    def _news(self) -> list[str]:
        lines = []
        for task, each in self._run.state.tasks.items():
            status, attempt = self._seen.get(task, ("waiting", 0))
            self._seen[task] = (each.status, each.attempt)
            if (status, attempt) == self._seen[task]:
                continue
            retried = status == "running" and each.attempt > attempt
            if each.failures and (retried or each.status in ("failed", "waiting")):
                lines.append(progress.failure_text(each) + " It will be tried again." * (each.status != "failed"))
            if each.status == "done":
                claims = len(each.result.claims) if each.result else 0
                lines.append(f"{task} done" + f": {count(claims, 'claim')}" * bool(claims))
            elif each.status == "running" and not self._redraws:
                lines.append(f"{task} started{_attempt(each)}: {shorten(each.task.title, 80)}")
        return lines

    def _board(self) -> list[str]:
        """Lines short enough never to wrap, even where every character is wide, or they could not be erased."""
        state, now = self._run.state, time.time()
        rows = [_row(each, now) for each in state.tasks.values() if not each.settled]
        columns, height = shutil.get_terminal_size()
        lines = [*rows[: max(height - 3, 1)], f"{_clock(now - self._began)}  {progress.totals_text(state)}"]
        return [line[: columns - 1 if line.isascii() else columns // 2 - 1] for line in lines]

    def _draw(self, lasting: list[str], passing: list[str]) -> None:
        text = "".join(f"{printable(line)}\n" for line in (*lasting, *passing))
        with suppress(OSError):  # A closed terminal or a full log must not end the run.
            click.echo(ERASE_LINE_ABOVE * self._height + text, err=True, nl=False)
        self._height = len(passing)


def _row(each: Progress, now: float) -> str:
    running = each.status == "running"
    clock = _clock(now - seconds(each.issued_at)) if running else ""
    read = f" ({len(each.read)} read)" if each.read else ""
    return f"  {each.status:<8}{clock:>6}  {each.task.id}{_attempt(each)}{read}: {' '.join(each.task.title.split())}"


def _attempt(each: Progress) -> str:
    return f", attempt {each.attempt}" if each.attempt > 1 else ""


def _clock(elapsed: float) -> str:
    return f"{int(elapsed) // 60}:{int(elapsed) % 60:02}"
