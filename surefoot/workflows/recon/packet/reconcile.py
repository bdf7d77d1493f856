"""Reconciliation: the draft ledger and the reviews give the final ledger. No model has a say here."""

from dataclasses import replace

from surefoot.evidence.states import state_of
from surefoot.model import Json
from surefoot.workflows.recon.packet import answer, briefs, opinions
from surefoot.workflows.recon.packet.contract import DRAFT, RECONCILIATION_PLAN, REVIEWS, Packet, header

STALE = "A source of it changed before the packet was published."


def reconcile(packet: Packet) -> Json:
    """The final ledger. No claim is dropped. A quick packet has no reviews, so only stale sources move its claims."""
    draft, reviews = packet.draft, packet.reviews()
    stale = {source["id"] for source in packet.manifest["sources"] if source["validationState"] == "stale"}
    brought = [item for review in reviews.values() for item in review["newEvidence"]]
    evidence = {
        item["id"]: retired(item) if item["sourceId"] in stale else item for item in (*draft["evidence"], *brought)
    }
    said = opinions.by_claim(packet)
    claims = [_settle(claim, said[claim["id"]], evidence) for claim in draft["claims"]]
    ledger = draft | {
        "synthesis": _synthesis(draft["synthesis"], claims),
        "evidence": list(evidence.values()),
        "claims": claims,
        "transitions": [*draft["transitions"], *moves(draft["claims"], claims)],
    }
    if packet.profile == "quick":
        return ledger
    return ledger | {"revision": draft["revision"] + 1, "inputArtifacts": [*draft["inputArtifacts"], *_inputs(packet)]}


def moves(drafted: list[Json], settled: list[Json]) -> list[Json]:
    """The transitions that take the draft's claims to their final states."""
    before = {claim["id"]: claim["status"] for claim in drafted}
    moved = (claim for claim in settled if claim["status"] != before[claim["id"]])
    return [{"claimId": claim["id"], "from": before[claim["id"]], "to": claim["status"]} for claim in moved]


def _inputs(packet: Packet) -> list[Json]:
    return [packet.ref(DRAFT), *(packet.ref(REVIEWS[mode].path) for mode in packet.reviews())]


def retired(evidence: Json) -> Json:
    return evidence | {"locatorValidation": evidence["locatorValidation"] | {"status": "stale"}}


def _settle(claim: Json, said: list[opinions.Opinion], evidence: dict[str, Json]) -> Json:
    support = [evidence[name] for name in briefs.supporting(claim)]
    went_stale = any(item["locatorValidation"]["status"] == "stale" for item in support)
    facts = opinions.facts_of(claim, said)
    facts = replace(facts, matched=any(map(briefs.is_exact, support)), meets_bar=facts.meets_bar and not went_stale)
    challenges = [challenge(f"adversarial-{claim['id']}") for opinion in said if opinion.verdict == "challenged"]
    return claim | {
        "status": state_of(facts),
        "evidence": [*claim["evidence"], *(link for opinion in said for link in opinion.links)],
        "qualifications": claim["qualifications"] + ([STALE] if went_stale else []),
        "reviewIds": [review_id(opinion.mode) for opinion in said if opinion.given],
        "challenges": claim["challenges"] + challenges,
    }


def challenge(name: str) -> Json:
    return {"id": f"challenge-{name}", "material": True, "status": "unresolved"}


def review_id(mode: str) -> str:
    return f"review-{REVIEWS[mode].name}"


def _synthesis(drafted: Json, claims: list[Json]) -> Json:
    """It was written before the reviews, so what rests on a fallen claim has to go."""
    fallen = {claim["id"] for claim in claims if claim["status"] == "unsupported"}
    sentences = answer.split(drafted["answer"])
    caveats = [caveat for caveat in drafted["caveats"] if fallen.isdisjoint(answer.parse(caveat)[1])]
    if lost := dict.fromkeys(name for _, cited in sentences for name in cited if name in fallen):
        caveats.append(f"What the answer said on the strength of {', '.join(lost)} was withdrawn as unsupported.")
    kept = [(text, cited) for text, cited in sentences if fallen.isdisjoint(cited)]
    return drafted | {"answer": answer.join(kept), "caveats": caveats}


def record(packet: Packet, ledger: Json) -> Json:
    """The controller's own account of a reconciliation."""
    draft, reviews = packet.draft, packet.reviews()
    findings = [finding for review in reviews.values() for finding in review["coverageFindings"]]
    return header("review-result") | {
        "id": "review-reconciliation",
        "runId": ledger["runId"],
        "reviewKind": "reconciliation",
        "reviewerLane": RECONCILIATION_PLAN["producer"],
        "status": "complete",
        "inputLedger": packet.ref(DRAFT) | {"revision": draft["revision"]},
        "outputRevision": ledger["revision"],
        "incorporatedReviewIds": [review["id"] for review in reviews.values()],
        "transitions": moves(draft["claims"], ledger["claims"]),
        "coverageDispositions": [
            {"findingId": finding["id"], "gapId": finding["gapId"], "disposition": "accepted-gap"}
            for finding in findings
        ],
        "permittedInputs": _inputs(packet),
        **{key: [] for key in ("additions", "removals", "removalDispositions", "excludedInputs", "dispositions")},
        **{key: [] for key in ("newEvidence", "coverageFindings", "unresolvedIssues")},
    }
