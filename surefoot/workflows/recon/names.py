"""What the plan, the steps and the packet all go by."""

from surefoot.model import Frame, Json
from surefoot.workflows.recon.packet.contract import RESOLUTION

PIN_STEP = "pin"  # its outcome lists the cited sources that have changed since they were read
CONDITION_STEP = "condition"
CONDITION: Json = {
    "conditionId": "challenged",
    "destinationWaveId": RESOLUTION,
    "afterWaveIds": ["adversarial"],
    "predicate": "unresolved-material-challenge",
    "maxActivations": 1,
}


def profile_of(frame: Frame) -> str:
    return str(frame.options.get("profile", "standard"))


def included_scope(frame: Frame) -> list[str]:
    return [*frame.scope, *(name for key in ("url", "resource", "focus") for name in frame.options.get(key, ()))]


def lanes_of(frame: Frame, mode: str) -> list[str]:
    waves = frame.envelope.details["execution"]["waves"]
    return [lane["laneId"] for wave in waves if wave["mode"] == mode for lane in wave["lanes"]]


def dossier_path(lane: str) -> str:
    return f"raw/dossiers/{lane}.json"
