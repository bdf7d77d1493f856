"""Each lane's result as the artifact that the packet keeps of it."""

from collections.abc import Iterator

from surefoot.model import Claim, Json, Review
from surefoot.state import Progress, State
from surefoot.workflows.recon.packet import briefs, reconcile
from surefoot.workflows.recon.packet.contract import GATHERING, RESOLUTION, REVIEWS, Packet, header
from surefoot.workflows.recon.sources import evidence_record


def dossier(state: State, progress: Progress, run_id: str) -> Json:
    task, data = progress.task, progress.data
    assert progress.result
    found = list(map(_finding, progress.result.claims)) if task.role in GATHERING else []
    allowed = {"local": [*state.frame.scope, *task.sources], "web": list(task.sources), "none": []}[task.access]
    return header("raw-dossier") | {
        "id": f"dossier-{task.id}",
        "runId": run_id,
        "waveId": task.role,
        "laneId": task.id,
        "mode": task.role.removeprefix("redundant-"),
        "outcome": "complete",
        "allowedInputs": allowed,
        "excludedInputs": ["other_lanes"] if task.role in GATHERING else [],
        "findings": found or [row for key in ("questions", "answer", "same") for row in data.get(key, ())],
        "uncertainty": [*data.get("caveats", ()), *progress.result.faults],
        "contradictions": data.get("conflicts", []),
        "gaps": [*data.get("gaps", ()), *data.get("open", ())],
    }


def _finding(claim: Claim) -> Json:
    quotes = [{"source": e.source, "lines": list(e.lines), "quote": e.quote, "grade": e.grade} for e in claim.evidence]
    return {"id": claim.id, "question": claim.question, "statement": claim.statement, "evidence": quotes}


def review(progress: Progress, packet: Packet, sources: dict[str, Json]) -> Json:
    mode, kind = progress.task.role, REVIEWS[progress.task.role]
    assert progress.result
    reviews, brief = progress.result.reviews, packet.ref(kind.brief_path)
    evidence: list[Json] = []
    associations = []
    for each in reviews:
        relation = {kind.dispositions[0]: "supports", "unresolved": "context"}.get(_verdict(each), "contradicts")
        for item in (item for item in each.evidence if item.grade == "matched"):
            name = f"{kind.name}-evidence-{len(evidence) + 1}"
            evidence.append(evidence_record(name, item, sources[item.source], brief))
            associations.append({"evidenceId": name, "claimId": each.claim, "relation": relation})
    result = header("review-result") | {
        "id": reconcile.review_id(mode),
        "runId": packet.manifest["run"]["id"],
        "reviewKind": kind.name,
        "reviewerLane": progress.task.id,
        "status": "complete",
        "brief": brief,
        "permittedInputs": [brief],
        "excludedInputs": list(briefs.EXCLUDED[kind.brief]),
        "dispositions": [{"claimId": each.claim, "disposition": _verdict(each)} for each in reviews],
        "newEvidence": evidence,
        "evidenceAssociations": associations,
        "coverageFindings": [_coverage_finding(n, row) for n, row in enumerate(progress.data.get("missing", ()), 1)],
        "unresolvedIssues": list(_issues(progress, reviews)),
    }
    return result | ({"contradictionDispositions": list(map(_contradiction, reviews))} if mode == RESOLUTION else {})


def _verdict(review: Review) -> str:
    """A dispute is settled by evidence or not at all."""
    unproven = review.role == RESOLUTION and not any(item.grade == "matched" for item in review.evidence)
    return "unresolved" if unproven else review.verdict


def _issues(progress: Progress, reviews: tuple[Review, ...]) -> Iterator[Json]:
    """A disposition has no room for its reason, so that goes here."""
    for each in reviews:
        if each.note and (each.role == RESOLUTION or each.verdict != REVIEWS[each.role].dispositions[0]):
            yield {"text": each.note, "claimIds": [each.claim]}
    for row in progress.data.get("issues", ()):
        yield {"text": row["text"]} | ({"claimIds": row["claims"]} if row["claims"] else {"scope": "global"})


def _coverage_finding(number: int, row: Json) -> Json:
    names = {"id": f"finding-{number}", "gapId": f"gap-coverage-{number}", "code": "COVERAGE_GAP"}
    return names | {"message": row["text"], "material": row["material"], "claimIds": row["claims"]}


def _contradiction(review: Review) -> Json:
    disposition = "unresolved" if _verdict(review) == "unresolved" else "resolved"
    return {"contradictionId": f"contradiction-{review.claim}", "claimIds": [review.claim], "disposition": disposition}
