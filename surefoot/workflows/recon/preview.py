"""The plan as the user is asked to approve it."""

import posixpath

from surefoot.engine import flags
from surefoot.report import markdown as md
from surefoot.state import State
from surefoot.workflows.recon import approval
from surefoot.workflows.recon.names import included_scope, profile_of
from surefoot.workflows.recon.packet import envelope
from surefoot.workflows.recon.packet.routing_markdown import proposal


def preview(state: State) -> str:
    frame = state.frame
    head = [f"recon: {frame.question}", *(f"{name}: {value}" for name, value in _facts(state).items() if value)]
    routing = proposal(envelope.preview(profile_of(frame), approval.execution_of(state)))
    obstacles = [f"Cannot be approved. {obstacle}" for obstacle in approval.obstacles(state)]
    return md.join("\n".join(head), routing, "\n".join([*frame.envelope.notes, *obstacles]))


def _facts(state: State) -> dict[str, str]:
    frame, (least, most) = state.frame, state.frame.envelope.minutes
    folder = posixpath.join(frame.facts["parent"], state.id).removeprefix(f"{frame.facts['root']}/")
    budgets = [f"{flags.spelling(name)} {value}" for name, value in frame.options.items() if name.startswith("max_")]
    estimate = f"{least}-{most} minutes, about {frame.envelope.tokens:,} tokens"
    return {
        "Scope": ", ".join(included_scope(frame)),
        "Context, never evidence": ", ".join(frame.context),
        "Packet": f"{folder} ({frame.facts['destination']})",
        "Budget": ", ".join(budgets),
        "Estimate": "" if frame.worker == "extractive" else estimate,
    }
