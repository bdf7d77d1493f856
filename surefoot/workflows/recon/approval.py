"""Which envelope each wave worked under, what stands in the way of approving the present one, and what may go on."""

from collections.abc import Iterator

from surefoot.model import Frame, Json, from_json
from surefoot.state import Progress, State
from surefoot.workflows.recon.packet import contract, envelope
from surefoot.workflows.recon.packet.contract import GATHERING, REVIEWS


def _frames(state: State) -> list[tuple[str, Frame]]:
    return [(row["at"], from_json(Frame, row["frame"])) for row in state.history if "frame" in row]


def _ran_under(frames: list[tuple[str, Frame]], progress: Progress) -> Json:
    execution: Json = [frame for at, frame in frames if at <= progress.touched_at][-1].envelope.details["execution"]
    return execution


def _wave_of(execution: Json, mode: str) -> Json:
    wave: Json = next(wave for wave in execution["waves"] if wave["mode"] == mode)
    return wave | {"target": envelope.target_of(execution, wave)}


def execution_of(state: State) -> Json:
    """The envelope in force. A wave that worked under an earlier one keeps the target and authority that it had."""
    execution, frames = dict(state.frame.envelope.details["execution"]), _frames(state)
    for progress in (progress for progress in state.tasks.values() if progress.result):
        if (earlier := _ran_under(frames, progress)) != state.frame.envelope.details["execution"]:
            kept = _wave_of(earlier, progress.task.role)
            execution["waves"] = [kept if wave["mode"] == kept["mode"] else wave for wave in execution["waves"]]
            if earlier["authority"] != "provider-enforced":
                execution["authority"] = earlier["authority"]
    if state.approval:
        execution["approval"] = {"type": contract.APPROVAL, "approvedAt": state.approval["at"]}
    return execution


def obstacles(state: State) -> Iterator[str]:
    """Why the envelope cannot be approved as it stands."""
    frame, frames = state.frame, _frames(state)
    current = frame.envelope.details["execution"]
    if "strict" in frame.options and execution_of(state)["authority"] != "provider-enforced":
        yield (
            "provider/dispatch: --strict needs provider-enforced authority, and only its brief confines a worker here. "
            "Start again without --strict, or with `surefoot run recon --worker claude` or `codex`."
        )
    if "strict" in frame.options and "resource" in frame.options:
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
    return all(progress.task.role in REVIEWS and each.status == "done" for each in accepted)


def _was_refused(progress: Progress) -> bool:
    return progress.status == "failed" and progress.failures[-1].kind == "dispatch"


def _topology(frame: Frame) -> object:
    waves = frame.envelope.details["execution"]["waves"]
    return frame.scope, frame.options.get("focus"), [wave["lanes"] for wave in waves]
