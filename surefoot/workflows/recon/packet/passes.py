"""What the lanes achieved, going by their artifacts alone, and whether the manifest owns up to the rest."""

from collections.abc import Iterator
from typing import NamedTuple

from surefoot.errors import Fault
from surefoot.model import Json
from surefoot.text import shorten
from surefoot.workflows.recon.packet.contract import (
    GATHERING,
    LEDGER,
    MANIFEST,
    PASS_GAPS,
    PUBLISHABLE,
    REVIEWS,
    Packet,
    achieved,
    may_write,
)

GAPS = f"{MANIFEST}:$.gaps"
OUTCOMES = f"{MANIFEST}:$.conditionOutcomes"


class _Artifact(NamedTuple):
    """A dossier or a review result."""

    path: str
    lane: str  # as it names itself
    wave: Json | None  # that lane's, if it was approved for such work
    complete: bool


def _artifacts(packet: Packet) -> Iterator[_Artifact]:
    waves = {lane["laneId"]: wave for wave in packet.waves for lane in wave["lanes"]}
    for path, dossier in packet.of_kind("raw-dossier").items():
        wave = waves.get(dossier["laneId"], {})
        fits = wave.get("waveId") == dossier["waveId"] and wave["mode"].removeprefix("redundant-") == dossier["mode"]
        yield _Artifact(path, dossier["laneId"], wave if fits else None, dossier["outcome"] == "complete")
    for mode, kind in REVIEWS.items():
        if review := packet.files.get(kind.path):
            wave = waves.get(review["reviewerLane"], {})
            fits = wave.get("mode") == mode
            yield _Artifact(kind.path, review["reviewerLane"], wave if fits else None, review["status"] == "complete")


def completed(packet: Packet) -> dict[str, str]:
    """The path of each approved lane's complete artifact."""
    artifacts = list(_artifacts(packet))
    done = {each.lane: each.path for each in artifacts if each.wave and each.complete}
    if packet.manifest["run"]["status"] in PUBLISHABLE:
        # The format lets a compiler hand in just the ledger, so one with no dossier and no gap has completed.
        heard_of = {each.lane for each in artifacts} | _admitted(packet)
        compilers = (lane["laneId"] for wave in packet.waves if wave["mode"] == "compile" for lane in wave["lanes"])
        done |= {name: LEDGER for name in compilers if name not in heard_of}
    return done


def _admitted(packet: Packet) -> set[str]:
    """The lanes that a material gap calls failed or omitted. One that names only a mode must leave no doubt."""
    gaps = [gap for gap in packet.manifest["gaps"] if gap["material"] and gap["code"] in PASS_GAPS]
    named = {(gap.get("waveId"), gap.get("laneId")) for gap in gaps}
    vague = (gap for gap in gaps if "waveId" not in gap and "laneId" not in gap)
    words = {word.strip(".,:;()") for gap in vague for word in gap["message"].split()}
    return {
        lane["laneId"]
        for wave in packet.waves
        for lane in wave["lanes"]
        if (wave["waveId"], lane["laneId"]) in named or (len(wave["lanes"]) == 1 and wave["mode"] in words)
    }


def artifacts_of(wave: Json, done: dict[str, str]) -> list[str]:
    return [done[lane["laneId"]] for lane in wave["lanes"] if lane["laneId"] in done]


def achieved_profile(packet: Packet) -> str | None:
    done = completed(packet)
    return achieved({wave["mode"] for wave in packet.waves if artifacts_of(wave, done)})


def check_passes(packet: Packet) -> Iterator[Fault]:
    yield from _authorship(packet)
    yield from _outcomes(packet)
    yield from _conditions(packet)
    yield from _standing(packet)
    if packet.profile == "thorough":
        yield from _thorough_inputs(packet)


def _authorship(packet: Packet) -> Iterator[Fault]:
    for path, name, wave, _ in _artifacts(packet):
        if not wave:
            yield Fault("UNAPPROVED_LANE", path, f"No lane {shorten(name, 80)} was approved for this wave and mode.")
        elif not any(lane["laneId"] == name and may_write(lane, path) for lane in wave["lanes"]):
            yield Fault("LANE_WRITE_PATH_VIOLATION", path, f"This lies outside what lane {name} may write.")


def _triggered(packet: Packet) -> set[str]:
    outcomes = {row["conditionId"]: row["disposition"] for row in packet.manifest["conditionOutcomes"]}
    conditions = packet.manifest["execution"]["conditions"]
    return {row["destinationWaveId"] for row in conditions if outcomes.get(row["conditionId"]) == "triggered"}


def _outcomes(packet: Packet) -> Iterator[Fault]:
    done, triggered, admitted = completed(packet), _triggered(packet), _admitted(packet)
    for wave in packet.waves:
        due = not wave["conditional"] or wave["waveId"] in triggered
        for name in (lane["laneId"] for lane in wave["lanes"]):
            if name in done and name in admitted:
                yield Fault("CONTRADICTORY_PASS_OUTCOME", GAPS, f"Lane {name} is both complete and failed or omitted.")
            if name in done and not due:
                yield Fault("UNAPPROVED_LANE", done[name], f"Lane {name} ran though its condition was not triggered.")
            if name not in done and due and name not in admitted:
                message = f"Lane {name} has no complete artifact, and no material {' or '.join(PASS_GAPS)} gap."
                yield Fault("MISSING_LANE_OUTCOME", GAPS, message)


def _conditions(packet: Packet) -> Iterator[Fault]:
    conditions = {row["conditionId"]: row for row in packet.manifest["execution"]["conditions"]}
    outcomes = packet.manifest["conditionOutcomes"]
    if sorted(row["conditionId"] for row in outcomes) != sorted(conditions):
        yield Fault("INVALID_CONDITION_OUTCOME", OUTCOMES, "Each approved condition needs one outcome, and no other.")
        return
    done = completed(packet)
    for outcome in (row for row in outcomes if row["disposition"] == "triggered"):
        cited = [ref["path"] for ref in outcome["evidence"]]
        for path in cited:
            if packet.files.get(path, {}).get("runId") not in (None, packet.manifest["run"]["id"]):
                yield Fault("CONDITION_EVIDENCE_RUN_MISMATCH", OUTCOMES, f"{path} belongs to another run.")
        before = [wave for wave in packet.waves if wave["waveId"] in conditions[outcome["conditionId"]]["afterWaveIds"]]
        theirs = [set(artifacts_of(wave, done)) for wave in before]
        if not all(paths.intersection(cited) for paths in theirs) or set(cited).difference(*theirs):
            message = "A triggered condition cites a complete artifact of each wave that it follows, and nothing else."
            yield Fault("INVALID_CONDITION_EVIDENCE", OUTCOMES, message)


def status_of(packet: Packet, gaps: list[Json]) -> str:
    """The status of a run that has ended."""
    done = completed(packet)
    if not any(artifacts_of(wave, done) for wave in packet.waves if wave["mode"] in GATHERING):
        return "failed"
    return "partial" if any(gap["material"] for gap in gaps) else "complete"


def _standing(packet: Packet) -> Iterator[Fault]:
    run, reached, done = packet.manifest["run"], achieved_profile(packet), completed(packet)
    # A packet whose compiler failed may claim no profile.
    compiled = any(artifacts_of(wave, done) for wave in packet.waves if wave["mode"] == "compile")
    if run["achievedProfile"] not in (reached, reached if compiled else None):
        message = f"The complete artifacts achieve {reached or 'no profile'}, not {run['achievedProfile']}."
        yield Fault("ACHIEVED_PROFILE_MISMATCH", f"{MANIFEST}:$.run.achievedProfile", message)
    if run["status"] in PUBLISHABLE and run["status"] != (status := status_of(packet, packet.manifest["gaps"])):
        message = f"Its lanes and gaps make the run {status}, not {run['status']}."
        yield Fault("RUN_STATUS_MISMATCH", f"{MANIFEST}:$.run.status", message)


def _thorough_inputs(packet: Packet) -> Iterator[Fault]:
    done = completed(packet)
    dossiers = [path for wave in packet.waves if wave["mode"] in GATHERING for path in artifacts_of(wave, done)]
    for name, ledger in packet.of_kind("claim-ledger").items():
        inputs = {ref["path"] for ref in ledger["inputArtifacts"]}  # `check_digests` sees to their digests
        for path in dossiers:
            if path not in inputs:
                message = f"The ledger does not name {path} and its digest among its inputs."
                yield Fault("MISSING_THOROUGH_GATHER_LEDGER_INPUT", f"{name}:$.inputArtifacts", message)
