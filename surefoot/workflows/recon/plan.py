"""The approval envelope in the packet format's shape: its waves, what each ran under, and what bars approving it."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

from surefoot.engine import flags
from surefoot.engine.journal import Run
from surefoot.errors import InputError, RefusedError, did_you_mean
from surefoot.files import path_from
from surefoot.model import Envelope, Frame, Json, PlannedStep, from_json
from surefoot.report import markdown as md
from surefoot.state import Progress, State
from surefoot.steps.tasks import TOKENS_A_CALL, estimate
from surefoot.text import one_line
from surefoot.workflows.recon.packet import contract, routing
from surefoot.workflows.recon.packet.contract import GATHERING, PROFILES, RESOLUTION, REVIEWS, TASK_CLASSES
from surefoot.workflows.recon.settings import (
    AGENT,
    FILES_A_LANE,
    Settings,
    absolute,
    included_scope,
    settings_of,
    surface_of,
)

INHERIT = "inherit"
PROOFREADER = "proofreader"
EXPERIMENT_NOTE = "After the map, the lead may ask to run a small experiment, whose output the gatherers can cite."
PROOF_NOTE = "Beside the reviews, and on the default target, one proofreader reads the synthesis against its excerpts."
SCOPES = {"map": "the question", "compile": "the gathered claims"}
READS_A_LANE = 8  # for the estimate only
CONDITION: Json = {
    "conditionId": "challenged",
    "destinationWaveId": RESOLUTION,
    "afterWaveIds": ["adversarial"],
    "predicate": "unresolved-material-challenge",
    "maxActivations": 1,
}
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


def lanes_of(execution: Json, *modes: str) -> list[str]:
    return [lane["laneId"] for wave in execution["waves"] if wave["mode"] in modes for lane in wave["lanes"]]


def web_lane(mode: str) -> str:
    return f"{mode}-web"


def dossier_path(lane: str) -> str:
    return f"raw/dossiers/{lane}.json"


def approved(frame: Frame) -> Json:
    execution: Json = frame.envelope.details["execution"]
    return execution


def proposed(frame: Frame) -> Json:
    """The waves that the flags and the scope call for."""
    settings, surface = settings_of(frame), surface_of(frame)[1]
    if (retries := settings.retry_limit) > 1:
        raise InputError(f"--retry-limit cannot be {retries}: a refused launch is tried again at most once. Give 1.")
    execution = {
        "target": _target(frame),
        "authority": surface.authority,
        "maxConcurrency": min(PROFILES[settings.profile].concurrency, surface.children),
        "deadlineSeconds": math.ceil(frame.deadline),
        "retryLimit": retries,
        "waves": [_wave(frame, mode) for mode in _modes(settings)],
        "conditions": [CONDITION] if RESOLUTION in _modes(settings) else [],
    } | ({} if settings.profile == "quick" else {"reconciliation": contract.RECONCILIATION_PLAN})
    if faults := list(routing.check_routing(settings.profile, execution)):
        raise InputError(" ".join(f"{fault.code}: {fault.message}" for fault in faults))
    return execution


def _modes(settings: Settings) -> tuple[str, ...]:
    profile = PROFILES[settings.profile]
    return (*profile.modes, RESOLUTION) if profile.conditions and not settings.no_resolution else profile.modes


def _by_wave(settings: Settings, flag: str, entries: Sequence[str]) -> dict[str, str]:
    """The values of a flag that is given as WAVE=VALUE."""
    found, modes = {}, _modes(settings)
    for entry in entries:
        wave, _, value = (part.strip() for part in one_line(entry).partition("="))
        if wave not in modes or not value:
            fix = f"Write it as WAVE=VALUE, where WAVE is one of: {', '.join(modes)}."
            hint = "" if wave in modes else did_you_mean(wave, modes)
            raise InputError(f"{flag} {one_line(entry)} names no wave and value.{hint} {fix}")
        found[wave] = value
    return found


def _controls(settings: Settings, mode: str) -> dict[str, str]:
    return {
        "model": _by_wave(settings, "--wave-model", settings.wave_model).get(mode, settings.model),
        "effort": _by_wave(settings, "--wave-effort", settings.wave_effort).get(mode, settings.effort),
    }


def _target(frame: Frame, mode: str = "") -> Json:
    settings, (provider, surface) = settings_of(frame), surface_of(frame)
    asked = {name: value for name, value in _controls(settings, mode).items() if name in surface.controls}
    return dict.fromkeys(contract.TARGET_AXES) | {
        "provider": provider,
        "route": surface.route,
        "role": surface.role if frame.worker else settings.agent_type or surface.role,
        "model": asked.get("model") or ("none" if provider == "extractive" else INHERIT),
        "effort": asked.get("effort") or None,
    }


def _wave(frame: Frame, mode: str) -> Json:
    settings, target, (floor, reason) = settings_of(frame), _target(frame, mode), CLASSES[mode]
    if (chosen := _by_wave(settings, "--wave-class", settings.wave_class).get(mode, floor)) not in TASK_CLASSES:
        raise InputError(f"--wave-class: {chosen} is no task class. Choose from: {', '.join(TASK_CLASSES)}.")
    return {
        "waveId": mode,
        "mode": mode,
        "taskClass": chosen,
        "classFloor": floor,
        "selectionReason": _by_wave(settings, "--wave-reason", settings.wave_reason).get(mode, reason),
        **({"target": target} if target != _target(frame) else {}),
        "conditional": mode == RESOLUTION,
        "lanes": _lanes(frame, mode),
    }


def _lanes(frame: Frame, mode: str) -> list[Json]:
    if mode in REVIEWS:
        return [{"laneId": REVIEWS[mode].name, "scope": "its blind brief", "writeRoot": REVIEWS[mode].path}]
    scopes = _gathering_scopes(frame, mode) if mode in GATHERING else {mode: SCOPES[mode]}
    return [{"laneId": name, "scope": scope, "writeRoot": dossier_path(name)} for name, scope in scopes.items()]


def _gathering_scopes(frame: Frame, mode: str) -> dict[str, str]:
    settings = settings_of(frame)
    files = ", ".join([*frame.scope, *settings.resource])
    count = _local_lanes(frame, settings) if files else 0
    scopes = {f"{mode}-{n}": f"{files}, share {n} of {count}" if count > 1 else files for n in range(1, count + 1)}
    return scopes | ({web_lane(mode): ", ".join(settings.url)} if settings.url else {})


def _local_lanes(frame: Frame, settings: Settings) -> int:
    """As many as asked for, or as the size of the scope calls for."""
    profile, modes = PROFILES[settings.profile], _modes(settings)
    room = (profile.lanes - sum(mode in REVIEWS for mode in modes)) // sum(mode in GATHERING for mode in modes)
    if settings.url:
        room -= 1  # for the web lane
    if (asked := settings.agents) is None:
        wanted = 1 if frame.worker == "extractive" else sum(settings.files > size for size in FILES_A_LANE)
        return max(min(wanted, room, profile.concurrency // 2), 1)
    if not 1 <= asked <= room:
        raise InputError(f"--agents cannot be {asked}: this {settings.profile} run has room for 1 to {room} lanes.")
    return asked


def envelope(frame: Frame, execution: Json, steps: tuple[PlannedStep, ...]) -> Envelope:
    settings, (provider, surface) = settings_of(frame), surface_of(frame)
    (least, most), tokens = estimate(steps)
    readers = [wave["mode"] for wave in execution["waves"] if wave["mode"] != "compile" and not wave["conditional"]]
    proof = () if settings.profile == "quick" else (PROOFREADER,)
    asked = {role: _controls(settings, role) for role in (*_modes(settings), *proof)}
    lacking = {name for row in asked.values() for name, value in row.items() if value} - set(surface.controls)
    targets = {
        role: {name: None if name in lacking or value in ("", INHERIT) else value for name, value in row.items()}
        for role, row in asked.items()
    }
    lacks = f"{provider} ({surface.route}) has no control of the"
    notes = tuple(f"{lacks} {name}, so the one asked for is not applied." for name in sorted(lacking))
    notes += (EXPERIMENT_NOTE,) if frame.scope and not (settings.url or frame.worker) else ()
    return Envelope(
        steps,
        execution["maxConcurrency"],
        minutes=(least, most + 5),
        tokens=tokens + len(lanes_of(execution, *readers)) * READS_A_LANE * TOKENS_A_CALL // 2,
        notes=(*notes, PROOF_NOTE) if proof else notes,
        details={"execution": execution, "targets": targets, "agent": settings.agent_type or AGENT},
    )


def preview(state: State) -> str:
    """The plan as the user is asked to approve it."""
    frame, settings, (least, most) = state.frame, settings_of(state.frame), state.frame.envelope.minutes
    budgets = [f"{flags.spelling(name)} {value}" for name, value in frame.options.items() if name.startswith("max_")]
    cost = f"{least}-{most} minutes, about {frame.envelope.tokens:,} tokens"
    facts = {
        "recon": frame.question,
        "Scope": ", ".join(included_scope(frame)),
        "Context, never evidence": ", ".join(frame.context),
        "Packet": f"{path_from(Path(absolute(state)), state.folder)} ({settings.destination})",
        "Budget": ", ".join(budgets),
        "Estimate": "" if frame.worker == "extractive" else cost,
    }
    return md.join(
        "\n".join(f"{name}: {value}" for name, value in facts.items() if value),
        routing.proposal(routing.preview(settings.profile, execution_of(state))),
        "\n".join([*frame.envelope.notes, *(f"Cannot be approved. {obstacle}" for obstacle in _obstacles(state))]),
    )


def _frames(state: State) -> list[tuple[str, Frame]]:
    return [(row["at"], from_json(Frame, row["frame"])) for row in state.history if "frame" in row]


def _ran_under(frames: list[tuple[str, Frame]], progress: Progress) -> Json:
    return approved([frame for at, frame in frames if at <= progress.touched_at][-1])


def _wave_of(execution: Json, mode: str) -> Json:
    wave: Json = next(wave for wave in execution["waves"] if wave["mode"] == mode)
    return wave | {"target": routing.target_of(execution, wave)}


def execution_of(state: State) -> Json:
    """The envelope in force. A wave that worked under an earlier one keeps the target and authority that it had."""
    execution, frames = dict(approved(state.frame)), _frames(state)
    for progress in (
        progress for progress in state.tasks.values() if progress.result and progress.task.role in CLASSES
    ):
        if (earlier := _ran_under(frames, progress)) != approved(state.frame):
            kept = _wave_of(earlier, progress.task.role)
            execution["waves"] = [kept if wave["mode"] == kept["mode"] else wave for wave in execution["waves"]]
            if earlier["authority"] != "provider-enforced":
                execution["authority"] = earlier["authority"]
    if state.approval:
        execution["approval"] = {"type": contract.APPROVAL, "approvedAt": state.approval["at"]}
    return execution


def before_approval(run: Run) -> None:
    if obstacles := list(_obstacles(run.state)):
        raise RefusedError(" ".join(obstacles))


def _obstacles(state: State) -> Iterator[str]:
    frame, frames = state.frame, _frames(state)
    current, settings = approved(frame), settings_of(frame)
    if settings.strict and execution_of(state)["authority"] != "provider-enforced":
        yield (
            "provider/dispatch: --strict needs provider-enforced authority, and only its brief confines a worker here. "
            "Start again without --strict, or with `surefoot run recon --worker claude` or `codex`."
        )
    if settings.strict and settings.resource:
        yield "source availability: under --strict a connector is unavailable, since nothing shows it to be read-only."
    if not any(state.attempts.values()):
        return
    begun = next(row["at"] for row in state.history if row["type"] == "approved")
    if _topology([earlier for at, earlier in frames if at <= begun][-1]) != _topology(frame):
        yield "Work has begun, so the profile, scope and lanes are fixed. Amend them back, or start a new run."
        return
    for progress in (p for p in state.tasks.values() if p.result and p.task.role in GATHERING):
        mode = progress.task.role
        pending = any(p.task.role == mode and not p.settled for p in state.tasks.values())
        if pending and _wave_of(_ran_under(frames, progress), mode) != _wave_of(current, mode):
            yield f"Wave {mode} is half done, and all its lanes share one target. Amend it back, or start a new run."
            return


def can_continue(state: State, progress: Progress) -> bool:
    """Whether a lane whose launch was refused can still run, under a new approval, with no accepted lane run again.

    A review's result stands whatever other reviews follow it. Any other work would have to be redone.
    """
    if progress.failures[-1].kind != "dispatch":
        return False
    later_steps = state.steps[state.steps.index(progress.task.step) + 1 :]
    accepted = [each for step in later_steps for each in state.in_step(step) if not _was_refused(each)]
    return all(progress.task.role in (*REVIEWS, PROOFREADER) and each.status == "done" for each in accepted)


def _was_refused(progress: Progress) -> bool:
    return progress.status == "failed" and progress.failures[-1].kind == "dispatch"


def _topology(frame: Frame) -> object:
    return frame.scope, settings_of(frame).focus, [wave["lanes"] for wave in approved(frame)["waves"]]
