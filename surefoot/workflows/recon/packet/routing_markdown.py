"""An approval envelope as Markdown, from `packet.envelope.preview`."""

from collections.abc import Iterator
from itertools import groupby

from surefoot.model import Json
from surefoot.report import markdown as md
from surefoot.text import count


def proposal(preview: Json) -> str:
    limits, caps = preview["limits"], preview["profileCaps"]
    facts = [
        f"Profile: {preview['requestedProfile']}; approval: {preview['approvalState']}",
        f"Authority: {preview['authority']}. A lane reads its scope, and writes only its own result",
        f"Lanes: {limits['laneCount']}, of which {limits['countedAdaptiveLaneCount']} count against the cap of "
        f"{caps['maxLanes']}; concurrency {limits['maxConcurrency']} (cap {caps['maxConcurrency']})",
        f"Deadline: {limits['deadlineSeconds']} s a lane; retry limit {limits['retryLimit']}, for refused launches "
        f"only; at worst {count(limits['worstCaseLaneAttempts'], 'lane attempt')}",
        *map(_condition, preview["conditions"]),
    ]
    return md.join(md.bullets(facts), *_waves(preview))


def _waves(preview: Json) -> Iterator[str]:
    """In order, with a target stated once for the waves in a row that share it."""
    for target, waves in groupby(preview["waves"], key=lambda wave: wave["target"]):
        yield f"Target: {target_text(target)}"
        yield md.bullets(map(_wave, waves))


def _wave(wave: Json) -> str:
    name = md.code(wave["waveId"]) + ("" if wave["waveId"] == wave["mode"] else f" ({wave['mode']})")
    lanes = "; ".join(
        f"{md.code(lane['laneId'])} on {md.escape(lane['scope'])} → {md.code(lane['writeRoot'])}"
        for lane in wave["lanes"]
    )
    return (
        f"{name}{', conditional' * wave['conditional']}: {wave['taskClass']}, floor {wave['classFloor']} "
        f"({md.escape(wave['selectionReason'])})\n  {count(wave['laneCount'], 'lane')}: {lanes}"
    )


def target_text(target: Json) -> str:
    return ", ".join(f"{axis} {'null' if value is None else md.code(value)}" for axis, value in target.items())


def _condition(condition: Json) -> str:
    return (
        f"Condition {md.code(condition['conditionId'])}: {md.code(condition['destinationWaveId'])} runs at most once, "
        f"on {condition['predicate']} after {', '.join(map(md.code, condition['afterWaveIds']))}"
    )
