"""The approval envelope of a run, in the packet format's shape."""

import math
from collections.abc import Iterator

from surefoot.engine import flags
from surefoot.errors import InputError, did_you_mean
from surefoot.model import Envelope, Frame, Json, PlannedStep
from surefoot.steps import tasks as steps
from surefoot.text import one_line
from surefoot.workflows.recon.names import CONDITION, dossier_path, profile_of
from surefoot.workflows.recon.packet import contract, routing
from surefoot.workflows.recon.packet.contract import GATHERING, PROFILES, RESOLUTION, REVIEWS, TASK_CLASSES
from surefoot.workflows.recon.packet.envelope import target_of
from surefoot.workflows.recon.surfaces import AGENT, surface_of

INHERIT = "inherit"
SCOPES = {"map": "the question", "compile": "the gathered claims"}
READS_A_LANE = 8  # for the estimate only
FILES_A_LANE = (0, 40, 400, 4000)  # a scope with more files than each of these gets one more lane


MECHANICAL, INTELLIGENT = TASK_CLASSES[:2]
CLASSES = {  # the floor of each wave, and why
    "map": (MECHANICAL, "lists files and splits a question; gathering shows up a poor split"),
    "gather": (MECHANICAL, "extraction, in which code finds every excerpt"),
    "redundant-gather": (MECHANICAL, "extraction, in which code finds every excerpt"),
    "compile": (MECHANICAL, "groups checked claims; code checks each citation and figure"),
    "semantic-verification": (MECHANICAL, "reopens given excerpts, one claim at a time"),
    "adversarial": (MECHANICAL, "a search for counter-examples to given statements"),
    "coverage": (MECHANICAL, "compares the claims with given questions"),
    "redundant-verification": (MECHANICAL, "reopens given excerpts, one claim at a time"),
    RESOLUTION: (INTELLIGENT, "has to tell which evidence would decide a dispute"),
}


def _modes(frame: Frame) -> tuple[str, ...]:
    profile = PROFILES[profile_of(frame)]
    resolves = profile.conditions and "no_resolution" not in frame.options
    return (*profile.modes, RESOLUTION) if resolves else profile.modes


def _by_wave(frame: Frame, flag: str) -> dict[str, str]:
    """The values of a flag that is given as WAVE=VALUE."""
    found, modes = {}, _modes(frame)
    for entry in frame.options.get(flag, ()):
        wave, _, value = (part.strip() for part in one_line(entry).partition("="))
        if wave not in modes or not value:
            fix = f"Write it as WAVE=VALUE, where WAVE is one of: {', '.join(modes)}."
            hint = "" if wave in modes else did_you_mean(wave, modes)
            raise InputError(f"{flags.spelling(flag)} {one_line(entry)} names no wave and value.{hint} {fix}")
        found[wave] = value
    return found


def _target(frame: Frame, mode: str = "") -> Json:
    provider, surface = surface_of(frame)
    asked = {name: _by_wave(frame, f"wave_{name}").get(mode) or frame.options.get(name) for name in surface.controls}
    return dict.fromkeys(contract.TARGET_AXES) | {
        "provider": provider,
        "route": surface.route,
        "role": surface.role if frame.worker else frame.options.get("agent_type") or surface.role,
        "model": asked.get("model") or ("none" if provider == "extractive" else INHERIT),
        "effort": asked.get("effort") or None,
    }


def _local_lanes(frame: Frame) -> int:
    """As many as asked for, or as the size of the scope calls for."""
    if not (frame.scope or frame.options.get("resource")):
        return 0
    profile, modes = PROFILES[profile_of(frame)], _modes(frame)
    room = (profile.lanes - sum(mode in REVIEWS for mode in modes)) // sum(mode in GATHERING for mode in modes)
    if "url" in frame.options:
        room -= 1  # for the web lane
    if (asked := frame.options.get("agents")) is None:
        wanted = 1 if frame.worker == "extractive" else sum(frame.facts["files"] > size for size in FILES_A_LANE)
        return max(min(wanted, room, profile.concurrency // 2), 1)
    if not 1 <= asked <= room:
        raise InputError(f"--agents cannot be {asked}: this {profile_of(frame)} run has room for 1 to {room} lanes.")
    return int(asked)


def _lanes(frame: Frame, mode: str) -> list[Json]:
    if mode in REVIEWS:
        return [{"laneId": REVIEWS[mode].name, "scope": "its blind brief", "writeRoot": REVIEWS[mode].path}]
    scopes = _gathering_scopes(frame, mode) if mode in GATHERING else {mode: SCOPES[mode]}
    return [{"laneId": name, "scope": scope, "writeRoot": dossier_path(name)} for name, scope in scopes.items()]


def _gathering_scopes(frame: Frame, mode: str) -> dict[str, str]:
    count, files = _local_lanes(frame), ", ".join([*frame.scope, *frame.options.get("resource", ())])
    scopes = {f"{mode}-{n}": f"{files}, share {n} of {count}" if count > 1 else files for n in range(1, count + 1)}
    if "url" in frame.options:
        scopes[f"{mode}-web"] = ", ".join(frame.options["url"])
    return scopes


def _wave(frame: Frame, mode: str) -> Json:
    floor, reason = CLASSES[mode]
    if (chosen := _by_wave(frame, "wave_class").get(mode, floor)) not in TASK_CLASSES:
        raise InputError(f"--wave-class: {chosen} is no task class. Choose from: {', '.join(TASK_CLASSES)}.")
    target = _target(frame, mode)
    return {
        "waveId": mode,
        "mode": mode,
        "taskClass": chosen,
        "classFloor": floor,
        "selectionReason": _by_wave(frame, "wave_reason").get(mode, reason),
        **({"target": target} if target != _target(frame) else {}),
        "conditional": mode == RESOLUTION,
        "lanes": _lanes(frame, mode),
    }


def _execution(frame: Frame) -> Json:
    surface, modes = surface_of(frame)[1], _modes(frame)
    if (retries := frame.options.get("retry_limit", 0)) > 1:
        raise InputError(f"--retry-limit cannot be {retries}: a refused launch is tried again at most once. Give 1.")
    return {
        "target": _target(frame),
        "authority": surface.authority,
        "maxConcurrency": min(PROFILES[profile_of(frame)].concurrency, surface.children),
        "deadlineSeconds": math.ceil(frame.deadline),
        "retryLimit": retries,
        "waves": [_wave(frame, mode) for mode in modes],
        "conditions": [CONDITION] if RESOLUTION in modes else [],
    } | ({} if profile_of(frame) == "quick" else {"reconciliation": contract.RECONCILIATION_PLAN})


def envelope(frame: Frame) -> Envelope:
    execution = _execution(frame)
    if faults := list(routing.check_routing(profile_of(frame), execution)):
        raise InputError(" ".join(f"{fault.code}: {fault.message}" for fault in faults))
    planned = tuple(map(_planned, execution["waves"]))
    (least, most), tokens = steps.estimate(planned)
    readers = sum(step.workers for step in planned if step.name != "compile" and not step.condition)
    targets = {wave["mode"]: _launch(frame, target_of(execution, wave)) for wave in execution["waves"]}
    return Envelope(
        planned,
        execution["maxConcurrency"],
        minutes=(least, most + 5),
        tokens=tokens + readers * READS_A_LANE * steps.TOKENS_A_CALL // 2,
        notes=tuple(_unsupported(frame)),
        details={"execution": execution, "targets": targets, "agent": frame.options.get("agent_type") or AGENT},
    )


def _planned(wave: Json) -> PlannedStep:
    condition = "a claim is challenged" if wave["conditional"] else ""
    return PlannedStep(wave["mode"], contract.ASSIGNMENTS[wave["mode"]], len(wave["lanes"]), condition=condition)


def _launch(frame: Frame, target: Json) -> Json:
    model = target["model"] if "model" in surface_of(frame)[1].controls and target["model"] != INHERIT else None
    return {"model": model, "effort": target["effort"]}


def _unsupported(frame: Frame) -> Iterator[str]:
    provider, surface = surface_of(frame)
    for name in ("model", "effort"):
        if name not in surface.controls and {name, f"wave_{name}"} & frame.options.keys():
            yield f"{provider} ({surface.route}) has no control of the {name}, so the one asked for is not applied."
