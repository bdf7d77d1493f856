"""The draft ledger: the claims as gathered and compiled, before any review."""

from collections.abc import Iterator
from dataclasses import replace

from surefoot.evidence.states import Finding, Ledger, grade
from surefoot.model import Evidence, Json, Question
from surefoot.state import State
from surefoot.steps import tasks as steps
from surefoot.steps.reporting import Writeup
from surefoot.workflows.recon.names import dossier_path
from surefoot.workflows.recon.packet import answer, reconcile
from surefoot.workflows.recon.packet.contract import REVIEWS, Packet, header
from surefoot.workflows.recon.sources import evidence_record

KEY_CLAIMS = 10  # those that the answer cites, made up to this many


def findings(state: State) -> Ledger:
    """Only a lane that completed counts: a packet could name no dossier for the claims of any other."""
    tasks = {name: p for name, p in state.tasks.items() if p.status == "done" and p.task.role not in REVIEWS}
    return grade(replace(state, tasks=tasks))


def compilation(state: State) -> Json:
    progress = state.tasks.get("compile")
    return progress.data if progress and progress.status == "done" else {}


def open_questions(state: State, found: Ledger) -> dict[Question, str]:
    """Each open question, or open part of one, and why. In a packet a recorded absence is an answer too."""
    answered = [{"question": name} for finding in found.usable() for name in finding.questions]
    unanswered = Writeup(state, found, compilation(state) | {"sections": answered}).unanswered()
    return {question: " ".join(reasons) for question, reasons in unanswered.items()}


def build(state: State, found: Ledger, packet: Packet, sources: dict[str, Json]) -> Json:
    """The claims that matter most come first, with a turn for each question, since a brief holds only so many."""
    ordered = steps.fair_share(found.values(), len(found))
    evidence = _evidence(ordered, packet, sources)
    unresolved = [
        {"id": f"open-{number}", "question": f"{question.text} {why}"}
        for number, (question, why) in enumerate(open_questions(state, found).items(), 1)
    ]
    return header("claim-ledger") | {
        "runId": packet.manifest["run"]["id"],
        "revision": 1,
        "inputArtifacts": [packet.ref(path) for path in packet.of_kind("raw-dossier")],
        "synthesis": _synthesis(state, found, ordered) | {"unresolvedQuestionIds": [row["id"] for row in unresolved]},
        "evidence": list(evidence.values()),
        "claims": [_claim(finding, evidence, packet) for finding in ordered],
        "unresolvedQuestions": unresolved,
        "transitions": [
            {"claimId": f.id, "from": "provisional", "to": f.status} for f in ordered if f.status != "provisional"
        ],
    }


def _key(item: Evidence) -> tuple[object, ...]:
    return item.source, item.quote, item.lines


def _evidence(ordered: list[Finding], packet: Packet, sources: dict[str, Json]) -> dict[object, Json]:
    """One record for each excerpt, however many claims rest on it."""
    claims = [claim for finding in ordered for claim in (finding.claim, *finding.merged)]
    author = {(item.source, item.quote): claim.task for claim in claims for item in claim.evidence}
    records: dict[object, Json] = {}
    for item in (item for finding in ordered for item in finding.evidence):
        if _key(item) not in records:
            dossier = packet.ref(dossier_path(author[item.source, item.quote]))
            records[_key(item)] = evidence_record(f"evidence-{len(records) + 1}", item, sources[item.source], dossier)
    return records


def _claim(finding: Finding, evidence: dict[object, Json], packet: Packet) -> Json:
    lanes = dict.fromkeys(claim.task for claim in (finding.claim, *finding.merged))
    others = dict.fromkeys(review.other for review in finding.reviews if review.verdict == "conflicts")
    return {
        "id": finding.id,
        "statement": finding.claim.statement,
        "status": finding.status,
        "evidence": [
            {"evidenceId": evidence[_key(item)]["id"], "relation": item.relation} for item in finding.evidence
        ],
        "qualifications": list(_qualifications(finding)),
        "reviewIds": [],
        "derivedFrom": [packet.ref(dossier_path(lane)) for lane in lanes],
        "challenges": [reconcile.challenge(f"{other}-{finding.id}") for other in others if finding.counter],
    }


def _qualifications(finding: Finding) -> Iterator[str]:
    claim = finding.claim
    if claim.fault:
        yield f"The engine's checks refused it: {claim.fault}."
    elif claim.kind == "absence":
        yield f"An absence, which no excerpt can show. Searched: {'; '.join(claim.searched)}"
    elif finding.status == "provisional":
        yield "Only the worker saw its source: the engine could not open it."
    if claim.warnings and not claim.fault:
        yield f"Its excerpts do not show: {', '.join(claim.warnings)}."
    yield from (f"It conflicts with {r.other}: {r.note}" for r in finding.reviews if r.verdict == "conflicts")


def _synthesis(state: State, found: Ledger, ordered: list[Finding]) -> Json:
    def sentences(key: str) -> Iterator[tuple[str, list[str]]]:
        for row in compilation(state).get(key, ()):
            cited = dict.fromkeys(finding.id for finding in map(found.find, row["claims"]) if finding)
            yield row["text"] + " (inference)" * row["inference"], list(cited)

    usable = [finding for finding in ordered if finding.usable]
    leading = [finding for finding in usable if finding.load_bearing] or usable
    key = [name for part in ("answer", "caveats") for _, cited in sentences(part) for name in cited]
    most = max(len(set(key)), KEY_CLAIMS)
    return {
        "answer": answer.join(sentences("answer")),
        "keyClaimIds": list(dict.fromkeys([*key, *(finding.id for finding in leading)]))[:most],
        "caveats": [answer.cite(*sentence) for sentence in sentences("caveats")],
    }
