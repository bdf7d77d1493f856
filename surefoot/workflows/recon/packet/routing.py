"""An approval envelope: whether its waves fit its profile, whether a launch is as approved, and how it is shown."""

import json
from collections.abc import Iterator
from itertools import groupby
from pathlib import PurePosixPath
from typing import Any

from surefoot.errors import Fault, did_you_mean
from surefoot.model import Json
from surefoot.report import markdown as md
from surefoot.text import count
from surefoot.workflows.recon.packet import contract, shapes
from surefoot.workflows.recon.packet.contract import GATHERING, MANIFEST, PROFILES, RESOLUTION, REVIEWS, TASK_CLASSES
from surefoot.workflows.recon.packet.schemas import MISSING, check, listed, one_of, repeats

EXECUTION = f"{MANIFEST}:$.execution"
WAVES = f"{EXECUTION}.waves"
RESULTS = ("sources", "artifacts", "gaps", "conditionOutcomes")


def check_proposal(manifest: Any) -> list[Fault]:
    """A draft may still lack the lists that only a run fills."""
    if isinstance(manifest, dict):
        manifest = {key: [] for key in RESULTS} | manifest
    faults = shapes.check_file(MANIFEST, manifest)
    return faults or listed(check_routing(manifest["run"]["requestedProfile"], manifest["execution"]))


def check_routing(name: str, execution: Json) -> Iterator[Fault]:
    """For an envelope of the right shape. A draft needs no approval, but one that it has must be whole."""
    waves = execution["waves"]
    lanes = [lane for wave in waves for lane in wave["lanes"]]
    yield from repeats((wave["waveId"] for wave in waves), "DUPLICATE_ID", WAVES)
    yield from repeats((lane["laneId"] for lane in lanes), "DUPLICATE_ID", WAVES)
    yield from repeats((str(PurePosixPath(lane["writeRoot"])) for lane in lanes), "DUPLICATE_WAVE_OUTPUT", WAVES)
    for number, wave in enumerate(waves):
        yield from _wave(wave, f"{WAVES}[{number}]")
    yield from _caps(name, execution)
    yield from _modes(name, [wave["mode"] for wave in waves])
    yield from _conditions(execution)
    yield from _reconciliation(name, execution)
    if execution.get("approval") is not None:
        yield from unapproved(execution)


def _wave(wave: Json, path: str) -> Iterator[Fault]:
    name, mode, lanes = wave["waveId"], wave["mode"], wave["lanes"]
    if TASK_CLASSES.index(wave["taskClass"]) < TASK_CLASSES.index(wave["classFloor"]):
        message = f"Wave {name} is {wave['taskClass']}, below its floor of {wave['classFloor']}. Raise its class."
        yield Fault("TASK_CLASS_BELOW_FLOOR", f"{path}.taskClass", message)
    if not lanes:
        yield Fault(MISSING, f"{path}.lanes", f"Wave {name} has no lane. Give it one.")
    if len(lanes) > 1 and mode not in GATHERING:
        yield Fault("INVALID_PROFILE_SINGLETON_LANE_COUNT", f"{path}.lanes", f"A {mode} wave has exactly one lane.")
    if wave["conditional"] and mode != RESOLUTION:
        yield Fault("INCOMPLETE_PROFILE_TOPOLOGY", f"{path}.conditional", f"A {mode} wave cannot be conditional.")
    if not wave["conditional"] and mode == RESOLUTION:
        message = f"A {mode} wave runs only on a condition. Make it conditional."
        yield Fault("UNCONDITIONAL_CONTRADICTION_RESOLUTION", f"{path}.conditional", message)
    if mode in REVIEWS and len(lanes) == 1 and not contract.may_write(lanes[0], REVIEWS[mode].path):
        message = f"Wave {name} writes {REVIEWS[mode].path}, so its writeRoot must hold that."
        yield Fault("INVALID_RECONCILIATION_PATH", f"{path}.lanes[0].writeRoot", message)


def _caps(name: str, execution: Json) -> Iterator[Fault]:
    profile = PROFILES[name]
    for code, key, what, asked, most in (
        ("LANE", "waves", "lanes besides map and compile", counted_lanes(execution), profile.lanes),
        ("CONCURRENCY", "maxConcurrency", "lanes at once", execution["maxConcurrency"], profile.concurrency),
        ("CONDITION", "conditions", "conditions", len(execution["conditions"]), profile.conditions),
    ):
        if asked > most:
            message = f"The {name} profile allows {most} {what}, not {asked}. Use fewer, or another profile."
            yield Fault(f"PROFILE_{code}_CAP_EXCEEDED", f"{EXECUTION}.{key}", message)


def _modes(name: str, modes: list[str]) -> Iterator[Fault]:
    profile = PROFILES[name]
    order = f"The {name} profile's waves are: {', '.join(profile.modes)}."
    allowed = (*profile.modes, RESOLUTION) if profile.conditions else profile.modes
    if foreign := [mode for mode in dict.fromkeys(modes) if mode not in allowed]:
        yield Fault("WAVE_MODE_NOT_ALLOWED_FOR_PROFILE", WAVES, f"{order} Remove {', '.join(foreign)}.")
    yield from repeats(modes, "DUPLICATE_PROFILE_WAVE_MODE", WAVES)
    if absent := [mode for mode in profile.modes if mode not in modes]:
        yield Fault("INCOMPLETE_PROFILE_TOPOLOGY", WAVES, f"{order} Add {', '.join(absent)}.")
    elif tuple(mode for mode in dict.fromkeys(modes) if mode in profile.modes) != profile.modes:
        yield Fault("OUT_OF_ORDER_PROFILE_TOPOLOGY", WAVES, f"{order} Put them in that order.")


def _conditions(execution: Json) -> Iterator[Fault]:
    waves, conditions, path = execution["waves"], execution["conditions"], f"{EXECUTION}.conditions"
    position = {wave["waveId"]: number for number, wave in enumerate(waves)}
    resolving = [wave["waveId"] for wave in waves if wave["mode"] == RESOLUTION and wave["conditional"]]
    for condition in conditions:
        destination, after = condition["destinationWaveId"], condition["afterWaveIds"]
        if destination not in resolving:
            yield Fault("INVALID_CONDITION_DESTINATION", path, f"{destination} is no conditional {RESOLUTION} wave.")
        if not after:
            yield Fault("INVALID_CONDITION_DEPENDENCY", path, "afterWaveIds is empty. Name the waves that it follows.")
        yield from repeats(after, "DUPLICATE_CONDITION_DEPENDENCY", path)
        for name in after:
            if name not in position:
                yield Fault("UNKNOWN_CONDITION_WAVE", path, f"There is no wave {name}.{did_you_mean(name, position)}")
            elif position[name] >= position.get(destination, len(waves)):
                yield Fault("NON_FORWARD_CONDITION", path, f"Wave {name} must come before {destination}.")
    bound = {condition["destinationWaveId"] for condition in conditions}
    for name in resolving:
        if name not in bound:
            yield Fault("MISSING_WAVE_CONDITION", path, f"No condition leads to wave {name}. Add one.")


def _reconciliation(name: str, execution: Json) -> Iterator[Fault]:
    path, wanted = f"{EXECUTION}.reconciliation", json.dumps(contract.RECONCILIATION_PLAN)
    if name == "quick":
        if "reconciliation" in execution:
            yield Fault("INVALID_TERMINAL_TOPOLOGY", path, "The quick profile has no reconciliation. Remove it.")
    elif execution.get("reconciliation") != contract.RECONCILIATION_PLAN:
        code = "INVALID_RECONCILIATION_PATH" if "reconciliation" in execution else "INVALID_TERMINAL_TOPOLOGY"
        yield Fault(code, path, f"The {name} profile needs exactly: {wanted}")


def unapproved(execution: Json) -> Iterator[Fault]:
    if any(check(execution.get("approval"), shapes.APPROVAL, "")):
        message = f"No approval is recorded. It holds the type {contract.APPROVAL} and the time approvedAt."
        yield Fault("MISSING_APPROVAL_ENVELOPE", f"{EXECUTION}.approval", message)


def check_target(execution: Json, wave_id: str, candidate: Any) -> list[Fault]:
    """Why a launch with this target is not the approved one, for a valid envelope. Nothing is translated."""
    waves = {wave["waveId"]: wave for wave in execution["waves"]}
    if faults := list(unapproved(execution)):
        return faults
    if wave_id not in waves:
        return [Fault("UNKNOWN_APPROVED_WAVE", WAVES, f"There is no wave {wave_id}. Approved: {', '.join(waves)}.")]
    approved = target_of(execution, waves[wave_id])
    shape = {axis: one_of([value], "") for axis, value in approved.items()}
    return listed(fault._replace(code="CONSTRUCTED_TARGET_MISMATCH") for fault in check(candidate, shape, "target"))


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


def proposal(preview: Json) -> str:
    limits, caps = preview["limits"], preview["profileCaps"]
    facts = [
        f"Profile: {preview['requestedProfile']}; approval: {preview['approvalState']}",
        f"Authority: {preview['authority']}. A lane reads its scope, and writes only its own result",
        f"Lanes: {limits['laneCount']}, of which {limits['countedAdaptiveLaneCount']} count against the cap of "
        f"{caps['maxLanes']}; concurrency {limits['maxConcurrency']} (cap {caps['maxConcurrency']})",
        f"Deadline: {limits['deadlineSeconds']} s a lane; retry limit {limits['retryLimit']}, for refused launches "
        f"only; at worst {count(limits['worstCaseLaneAttempts'], 'lane attempt')}",
        *map(_condition_text, preview["conditions"]),
    ]
    return md.join(md.bullets(facts), *_by_target(preview))


def _by_target(preview: Json) -> Iterator[str]:
    """In order, with a target stated once for the waves in a row that share it."""
    for target, waves in groupby(preview["waves"], key=lambda wave: wave["target"]):
        yield f"Target: {target_text(target)}"
        yield md.bullets(map(_wave_text, waves))


def _wave_text(wave: Json) -> str:
    name = md.code(wave["waveId"]) + ("" if wave["waveId"] == wave["mode"] else f" ({wave['mode']})")
    lanes = "; ".join(
        f"{md.code(lane['laneId'])} on {md.escape(lane['scope'])} → {md.code(lane['writeRoot'])}"
        for lane in wave["lanes"]
    )
    return (
        f"{name}{', conditional' if wave['conditional'] else ''}: {wave['taskClass']}, floor {wave['classFloor']} "
        f"({md.escape(wave['selectionReason'])})\n  {count(wave['laneCount'], 'lane')}: {lanes}"
    )


def target_text(target: Json) -> str:
    return ", ".join(f"{axis} {'null' if value is None else md.code(value)}" for axis, value in target.items())


def _condition_text(condition: Json) -> str:
    return (
        f"Condition {md.code(condition['conditionId'])}: {md.code(condition['destinationWaveId'])} runs at most once, "
        f"on {condition['predicate']} after {', '.join(map(md.code, condition['afterWaveIds']))}"
    )
