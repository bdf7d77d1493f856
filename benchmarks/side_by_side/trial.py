"""One question: both answers and their grades. Each step is saved, so that no agent is paid for twice."""

import json
import os
import shlex
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from benchmarks.side_by_side import agents
from surefoot.engine.journal import Run
from surefoot.errors import RefusedError
from surefoot.files import digest_json, pretty_json, read_json, read_text, write_atomic
from surefoot.model import Json
from surefoot.workers import oneshot
from surefoot.workers.orders import SUREFOOT, Order, Worker

SIDES = ("plain", "surefoot")
DEADLINE_SECONDS = 1800


def worker_for(name: str) -> Worker:
    """No agent starts in the user's folder, where the keys may lie, so a command's own files are named in full."""
    worker = oneshot.with_model(name)
    command = tuple(str(Path(word).absolute()) if os.path.isfile(word) else word for word in worker.command)  # noqa: PTH113
    server = (sys.executable, "-P", str(Path(__file__).with_name("tools.py")))
    return replace(worker, command=command, cwd=None, server=server)


@dataclass(frozen=True)
class Trial:
    question: Json
    worker: Worker
    settings: dict[str, str]  # `model` and `effort`, where given
    own_search: bool
    out: Path

    @property
    def folder(self) -> Path:
        """Another question, key, worker or model never meets these results."""
        made_of = digest_json([self.question, self.worker.command, self.settings, self.own_search])
        return self.out / f"{self.question['id']}-{made_of[:8]}"

    def results(self) -> dict[str, Json]:
        found = {"plain": self._step("plain", self._plain), "surefoot": self._step("surefoot", self._surefoot)}
        reports = {side: found[side].pop("markdown") for side in SIDES}
        for side in SIDES:
            write_atomic(self.folder / f"{side}.md", reports[side])
            keyed = self.question["key"] or self.question["wrong"]
            found[side]["key"] = self._grade(f"{side}-key", agents.key(self.question, reports[side])) if keyed else {}
            found[side] |= self._grade(f"{side}-statements", agents.statements(self.question, reports[side]))
        # Each side is shown first once, since a grader may lean to a position.
        votes = []
        for first, second in (SIDES, SIDES[::-1]):
            choice = self._grade(f"{first}-first", agents.preference(self.question, reports[first], reports[second]))
            votes.append({"A": first, "B": second}.get(choice["better"]))
        return {side: found[side] | {"votes": votes.count(side)} for side in SIDES}

    def _step(self, name: str, do: Callable[[], Json]) -> Json:
        path = self.folder / f"{name}.json"
        if not path.is_file():
            print(f"{self.question['id']}: {name}", file=sys.stderr)
            write_atomic(path, pretty_json(do()))
        return dict(read_json(path))

    def _grade(self, name: str, order: Order) -> Json:
        return self._step(name, lambda: oneshot.attempts(self.worker, self._set(order), DEADLINE_SECONDS)[-1].result)

    def _set(self, order: Order) -> Order:
        model, effort = self.settings.get("model", ""), self.settings.get("effort", "")
        return replace(order, model=model, effort=effort, own_search=order.reads and self.own_search)

    def _plain(self) -> Json:
        began = time.monotonic()
        made = oneshot.attempts(self.worker, self._set(agents.plain(self.question)), DEADLINE_SECONDS)
        return _answer(made[-1].result["markdown"], "complete", [each.turns for each in made], began)

    def _surefoot(self) -> Json:
        began = time.monotonic()
        project = self.folder / f"project-{time.time_ns()}"
        (project / ".git").mkdir(parents=True)  # A project of its own: no earlier run to recall, and no team's config.
        worker = shlex.join(self.worker.command) if self.worker.kind == "command" else self.worker.kind
        flags = [f"--{name}={value}" for name, value in (self.settings | {"worker": worker}).items()]
        command = [*SUREFOOT, "run", "deep-research", "-", *flags, "--yes", "--json"]
        done = subprocess.run(
            command, cwd=project, input=self.question["question"], capture_output=True, encoding="utf-8"
        )
        summary = json.loads(done.stdout or "{}")
        if not summary.get("report"):
            raise RefusedError(f"Surefoot made no report: {summary.get('reason') or done.stderr.strip()[-500:]}")
        turns = [used.turns for used in Run.open(summary["run"]).state.usage]
        return _answer(read_text(summary["report"]), summary["status"], turns, began)


def _answer(markdown: str, status: str, turns: Sequence[int | None], began: float) -> Json:
    """`turns` has an item for each agent."""
    total = None if None in turns else sum(filter(None, turns))
    minutes = (time.monotonic() - began) / 60
    return {"markdown": markdown, "status": status, "agents": len(turns), "turns": total, "minutes": minutes}
