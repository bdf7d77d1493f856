"""The packet that a run's journal gives, at any point in the run."""

import posixpath
from dataclasses import dataclass

from surefoot.evidence.states import Ledger
from surefoot.files import digest, pretty_json
from surefoot.model import Json
from surefoot.report.progress import run_status
from surefoot.state import State
from surefoot.steps import tasks as steps
from surefoot.workflows.recon import draft, gaps, names, results, sources
from surefoot.workflows.recon.approval import execution_of
from surefoot.workflows.recon.packet import briefs, contract, locators, passes, reconcile
from surefoot.workflows.recon.packet.contract import DRAFT, LEDGER, MANIFEST, REVIEWS, Packet

RUN_ID_PARTS = 2  # of a folder's name: the date, and what sets the run apart


@dataclass(frozen=True)
class Assembly:
    packet: Packet
    texts: dict[str, str]  # by path, in the order of writing
    findings: Ledger  # as drafted


class _Files:
    """A packet that grows: each file may refer to those before it."""

    def __init__(self, manifest: Json) -> None:
        self.files, self.texts = {MANIFEST: manifest}, dict[str, str]()
        self.digests = locators.captures(manifest)
        self.packet = Packet(self.files, self.digests)

    def add(self, value: Json, *paths: str) -> None:
        text = pretty_json(value)
        for path in paths:
            self.files[path], self.texts[path], self.digests[path] = value, text, digest(text)


def assemble(state: State) -> Assembly:
    execution, found = execution_of(state), draft.findings(state)
    described = sources.describe(state, execution["authority"])
    manifest = _manifest(state, execution, list(described.values()))
    made = _Files(manifest)
    packet, ended = made.packet, names.PIN_STEP in state.closed
    for progress in state.tasks.values():
        if progress.status == "done" and progress.task.role not in REVIEWS:
            made.add(results.dossier(state, progress, manifest["run"]["id"]), names.dossier_path(progress.task.id))
    ledgers = (LEDGER, DRAFT) if "compile" in state.closed else (LEDGER,)
    made.add(draft.build(state, found, packet, described), *ledgers)
    _add_reviews(state, made, described)
    if ended:
        _add_reconciliation(made)
    manifest["artifacts"] = [packet.ref(path) for path in sorted(made.digests)]
    manifest["gaps"] = gaps.gaps(state, found, packet)
    manifest["conditionOutcomes"] = _outcomes(state, packet)
    status = passes.status_of(packet, manifest["gaps"]) if ended and not state.publication else run_status(state)
    manifest["run"] |= {"status": status, "achievedProfile": passes.achieved_profile(packet)}
    made.add(manifest, MANIFEST)
    return Assembly(packet, made.texts, found)


def _manifest(state: State, execution: Json, described: list[Json]) -> Json:
    frame, (topic, *run_id) = state.frame, state.id.rsplit("-", RUN_ID_PARTS)
    return contract.header("packet-manifest") | {
        "run": {
            "id": "-".join(run_id),
            "topic": topic,
            "status": "preparing",
            "requestedProfile": names.profile_of(frame),
            "achievedProfile": None,
            "createdAt": state.started_at,
            "updatedAt": state.history[-1]["at"],
        },
        "request": {
            "objective": frame.question,
            "questions": [question.text for question in steps.planned(state, "map")],
            "includedScope": names.included_scope(frame),
            "excludedScope": ["files that git ignores", "research runs", "files given as context"],
            "contextReferences": list(frame.context),
            "outputPath": posixpath.join(frame.facts["parent"], state.id),
        },
        "execution": execution,
        "sources": described,
    }


def brief_time(state: State) -> str:
    """When the draft was complete, from which every brief is made."""
    times = [progress.touched_at for progress in state.tasks.values() if progress.task.role not in REVIEWS]
    return max([state.started_at, *times])


def _add_reviews(state: State, made: _Files, described: dict[str, Json]) -> None:
    for mode, kind in REVIEWS.items():
        if progress := state.tasks.get(kind.name):
            made.add(briefs.build(mode, made.packet, brief_time(state)), kind.brief_path)
            if progress.status == "done":
                made.add(results.review(progress, made.packet, described), kind.path)


def _add_reconciliation(made: _Files) -> None:
    ledger = reconcile.reconcile(made.packet)
    if made.packet.profile != "quick":
        made.add(ledger, contract.RECONCILED)
        made.add(reconcile.record(made.packet, ledger), contract.RECONCILIATION)
    del made.texts[LEDGER]  # It is promoted after the candidate and the record are written.
    made.add(ledger, LEDGER)


def _outcomes(state: State, packet: Packet) -> list[Json]:
    if not (outcome := state.checks.get(names.CONDITION_STEP)):
        return []
    done = passes.completed(packet)
    before = [wave for wave in packet.waves if wave["waveId"] in names.CONDITION["afterWaveIds"]]
    evidence = [packet.ref(path) for wave in before for path in passes.artifacts_of(wave, done)]
    return [{"conditionId": names.CONDITION["conditionId"], **outcome, "evidence": evidence}]
