"""What every kind of worker is given, and what it comes back with."""

import os
import sys
import sysconfig
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from surefoot.model import Access, Failure, Json

SUREFOOT = (sys.executable, "-P", "-m", "surefoot")
# Not the installed server's name: Codex would merge that one's settings into ours.
SERVER = "task"
TOOLS = ("search", "read")


@dataclass(frozen=True)
class Worker:
    name: str  # as the run records it
    kind: str  # claude, codex, extractive or command
    command: tuple[str, ...]
    cwd: Path | None = None  # a command's own; the others start in an empty folder
    server: tuple[str, ...] = ()  # what serves `search` and `read` to an order that is no task of a run


@dataclass(frozen=True)
class Order:
    """One attempt's work. A command worker reads exactly these fields on stdin."""

    role: str
    brief: str
    schema: Json
    task: str = ""  # what follows `--task`; empty outside a run
    id: str = ""
    attempt: int = 1
    title: str = ""
    access: Access = "none"
    budget: int = 0
    questions: list[Json] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)
    input: Json = field(default_factory=dict)
    reviews: bool = False  # the role judges other workers' claims
    own_search: bool = False  # no provider is set, so the worker searches with what it has
    model: str = ""
    effort: str = ""

    @property
    def reads(self) -> bool:
        return self.access != "none" or bool(self.sources)


@dataclass(frozen=True)
class Outcome:
    """A result or a failure, and what the worker said that it cost."""

    result: Any = None
    failure: Failure | None = None
    diagnostic: str = ""  # what went wrong after the result was given
    wait: float = 0  # seconds, where the worker was told how long to back off
    tokens: int | None = None
    cost: float | None = None
    turns: int | None = None  # how many times its model answered


def environment(order: Order) -> dict[str, str]:
    """The user's own, which holds their login, with `surefoot` on the PATH however this process was started."""
    path = os.pathsep.join([os.environ.get("PATH", os.defpath), sysconfig.get_path("scripts")])
    inherited = {name: value for name, value in os.environ.items() if name != "SUREFOOT_TASK"}
    return inherited | {"PATH": path} | ({"SUREFOOT_TASK": order.task} if order.task else {})


def server_command(worker: Worker, order: Order) -> tuple[str, list[str]]:
    """The program and arguments that serve this task's tools. With a shell, a worker could read any file."""
    program, *arguments = (*SUREFOOT, "mcp", "--task", order.task) if order.task else worker.server
    return program, arguments


def standing_instructions(order: Order) -> str:
    """What a harness's model is told in place of its usual instructions for coding."""
    tools = " You have no shell: the brief's `search` and `read` are your tools of those names." if order.reads else ""
    return (
        "You are one worker in a research run. The message is your whole brief. Nobody can answer a question, so do "
        f"what you can and say what you could not.{tools} End with your result in the given schema."
    )
