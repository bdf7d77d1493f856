"""How a finished run ended, in a few lines. It goes by the publication, so that a repeated `next` builds no packet."""

from collections import Counter
from pathlib import Path

from surefoot.model import Json
from surefoot.state import State
from surefoot.text import shorten
from surefoot.workflows.recon.assemble import assemble
from surefoot.workflows.recon.packet.contract import VIEW
from surefoot.workflows.recon.packet.view import standing

FAILURE_CHARS = 300
MOST_FAULTS = 3


def handoff(state: State, folder: Path) -> str:
    """A path and a short status: the findings stay in the packet, for whoever needs them."""
    where = f"No packet was published. The run is in {folder}"
    if state.publication and state.publication["report"]:
        where = f"Packet: {folder / state.beside.get(VIEW, VIEW)}"
    return "\n".join([where, *status_lines(state)])


def status_lines(state: State) -> list[str]:
    assert state.publication
    outcome, gaps = state.publication, _material_gaps(state)
    head = standing(outcome["status"], states=outcome["claims"], **outcome["profile"])
    labelled = [gap for gap in gaps if gap["code"].startswith(("PASS_", "SOURCE_"))]
    lines = [f"{head} {_lanes(outcome['unfinished_lanes'])}"]
    lines += [shorten(gap["message"], FAILURE_CHARS) for gap in labelled]
    lines += [f"contract validation: {fault}" for fault in outcome["faults"][:MOST_FAULTS]]
    if others := Counter(gap["code"] for gap in gaps if gap not in labelled):
        lines.append(f"Material gaps: {', '.join(f'{number} {code}' for code, number in others.items())}.")
    return lines


def _material_gaps(state: State) -> list[Json]:
    if state.publication and "material_gaps" in state.publication:
        return list(state.publication["material_gaps"])
    # A stored run may not have recorded them.

    return [gap for gap in assemble(state).packet.manifest["gaps"] if gap["material"]]


def _lanes(unfinished: list[str]) -> str:
    if unfinished:
        return f"Accepted, but without a terminal result: {', '.join(unfinished)}."
    return "Every accepted lane reached a terminal result."
