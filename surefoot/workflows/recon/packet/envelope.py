"""The approval envelope as it is shown: each wave's own target, and the totals."""

from surefoot.model import Json
from surefoot.workflows.recon.packet import contract
from surefoot.workflows.recon.packet.contract import PROFILES


def counted_lanes(execution: Json) -> int:
    return sum(len(wave["lanes"]) for wave in execution["waves"] if wave["mode"] not in ("map", "compile"))


def target_of(execution: Json, wave: Json) -> Json:
    """A wave's own target replaces the default whole."""
    target = wave.get("target") or execution["target"]
    return {axis: target[axis] for axis in contract.TARGET_AXES}


def preview(name: str, execution: Json) -> Json:
    """The whole of a valid envelope for a profile, with each wave's target spelt out."""
    profile, lanes = PROFILES[name], sum(len(wave["lanes"]) for wave in execution["waves"])
    waves = [
        {key: wave[key] for key in ("waveId", "mode", "taskClass", "classFloor", "selectionReason", "conditional")}
        | {"assignment": contract.ASSIGNMENTS[wave["mode"]], "target": target_of(execution, wave)}
        | {"laneCount": len(wave["lanes"]), "lanes": wave["lanes"]}
        for wave in execution["waves"]
    ]
    return {
        "schemaVersion": contract.header("packet-manifest")["schemaVersion"],
        "requestedProfile": name,
        "profileCaps": {
            "maxLanes": profile.lanes,
            "maxConcurrency": profile.concurrency,
            "maxConditions": profile.conditions,
        },
        "approvalState": "recorded" if execution.get("approval") else "draft",
        "authority": execution["authority"],
        "waves": waves,
        "conditions": execution["conditions"],
        "limits": {
            "waveCount": len(waves),
            "laneCount": lanes,
            "countedAdaptiveLaneCount": counted_lanes(execution),
            "conditionCount": len(execution["conditions"]),
            **{key: execution[key] for key in ("maxConcurrency", "deadlineSeconds", "retryLimit")},
            "worstCaseLaneAttempts": lanes * (min(execution["retryLimit"], 1) + 1),
        },
    }
