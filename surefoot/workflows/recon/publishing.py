"""A run's files, and the outcome that it records."""

from surefoot.errors import Fault
from surefoot.evidence.states import Ledger
from surefoot.files import pretty_json
from surefoot.model import Json
from surefoot.state import State
from surefoot.workflows.recon import draft
from surefoot.workflows.recon.assemble import assemble
from surefoot.workflows.recon.packet import validate
from surefoot.workflows.recon.packet.contract import PUBLISHABLE, VIEW, Packet
from surefoot.workflows.recon.packet.markdown import packet_markdown

FAILURE = "raw/failure.json"
MOST_FAULTS = 20
UNFINISHED = ("cut-short", "interrupted", "timeout")  # the failures of a worker that was never heard to end


def files(state: State, ledger: Ledger, outline: object) -> dict[str, str]:
    """packet.md comes last, and only for a run that was found publishable."""
    made = assemble(state)
    if not state.publication:
        return made.texts
    if not state.publication["report"]:
        return made.texts | {FAILURE: pretty_json({key: state.publication[key] for key in ("failures", "faults")})}

    return made.texts | {VIEW: packet_markdown(made.packet, state.frame.facts["root"])}


def conclude(state: State, ledger: Ledger) -> Json:
    """The engine's own packet passes the same validation as anyone's, or the run has failed."""
    made = assemble(state)
    run, gaps = made.packet.manifest["run"], made.packet.manifest["gaps"]
    faults = _faults(made.packet) if run["status"] in PUBLISHABLE else []
    status = "failed" if faults else run["status"]
    heard_from = (each for each in state.failed if each.touched_at != each.issued_at)
    return {
        "status": status,
        "report": VIEW if status in PUBLISHABLE else None,
        "open_questions": [question.text for question in draft.open_questions(state, made.findings)],
        "profile": {"requested": run["requestedProfile"], "achieved": run["achievedProfile"]},
        "failures": [
            {"task": each.task.id, "label": each.failures[-1].blame, "reason": each.failures[-1].reason}
            for each in state.failed
        ],
        "unfinished_lanes": [each.task.id for each in heard_from if each.failures[-1].kind in UNFINISHED],
        "material_gaps": [{"code": gap["code"], "message": gap["message"]} for gap in gaps if gap["material"]],
        "faults": [f"{fault.code} {fault.path}: {fault.message}" for fault in faults[:MOST_FAULTS]],
    }


def _faults(packet: Packet) -> list[Fault]:

    return validate.check_shapes(packet) or list(validate.check_content(packet))
