"""What launches a run's workers: a harness's subagent tool, or `surefoot run`."""

from dataclasses import dataclass

from surefoot.model import Frame

AGENT = "surefoot-reader"  # for web lanes too, which search nothing and read only the pages in scope


@dataclass(frozen=True)
class Surface:
    """What launches a worker, and what it can be told."""

    route: str
    controls: tuple[str, ...] = ("model", "effort")
    role: str = AGENT
    authority: str = "contract-enforced"
    children: int = 8


# A subagent has a shell, and no harness confines a shell to our verbs: only its brief does.
SUBAGENTS = {
    "claude": Surface("Agent", ("model",)),
    "codex": Surface("spawn_agent", role="surefoot_reader", children=3),
    "cursor": Surface("Task", ("model",)),
    "gemini": Surface("subagent", ()),
    "opencode": Surface("task", ()),
    "copilot": Surface("task", ("model",)),
    "unknown": Surface("subagent"),
}
# These get no shell and no file tool, only the engine's own search and read. A command can do anything.
PROCESSES = {
    "claude": Surface("surefoot run", role="worker", authority="provider-enforced"),
    "codex": Surface("surefoot run", role="worker", authority="provider-enforced"),
    "extractive": Surface("surefoot run", (), "worker", "provider-enforced"),
    "command": Surface("surefoot run", role="worker"),
}


def surface_of(frame: Frame) -> tuple[str, Surface]:
    """With the name of its provider."""
    if not frame.worker:
        return frame.facts["harness"], SUBAGENTS[frame.facts["harness"]]
    return frame.worker, PROCESSES.get(frame.worker, PROCESSES["command"])
