"""Blind briefs. The engine makes them with this code, and validation makes them again to compare."""

from surefoot import limits
from surefoot.model import Json
from surefoot.workflows.recon.packet.contract import RESOLUTION, REVIEWS, Packet, header

EVERY_BRIEF = ("worker_intermediates", "prior_reasoning", "consumer_summary", "artifact_lineage", "earlier_reviews")
EXCLUDED = {
    "verify": EVERY_BRIEF,
    "adversary": (*EVERY_BRIEF, "verification_conclusions"),
    "coverage": (*EVERY_BRIEF, "verification_conclusions", "adversarial_conclusions"),
}


def claims_for(mode: str, packet: Packet) -> list[Json]:
    """The draft's claims that a review is asked about: as many as one result can judge, in the ledger's order."""
    claims = [claim for claim in packet.draft["claims"] if claim["status"] != "unsupported"]
    if REVIEWS[mode].brief == "verify":
        claims = [claim for claim in claims if claim["status"] != "provisional" and claim["evidence"]]
    if mode == RESOLUTION:
        rows = packet.reviews().get("adversarial", {}).get("dispositions", ())
        challenged = {row["claimId"] for row in rows if row["disposition"] == "challenged"}
        claims = [claim for claim in claims if claim["id"] in challenged or claim["challenges"]]
    return claims[: limits.CLAIMS_PER_RESULT]


def build(mode: str, packet: Packet, created_at: str) -> Json:
    """All that the reviewer of a wave may see."""
    content = _content(REVIEWS[mode].brief, claims_for(mode, packet), packet)
    return header("review-brief") | {"id": f"brief-{REVIEWS[mode].name}", "createdAt": created_at} | content


def rows(brief: Json) -> list[Json]:
    """A brief's entries, one for each claim."""
    found: list[Json] = brief.get("claims") or brief.get("provisionalStatements", [])
    return found


def is_blind(brief: Json, packet: Packet) -> bool:
    """Whether it holds just what the draft and the manifest give for its claims. Which claims, its producer chose."""
    drafted = {claim["id"]: claim for claim in packet.draft["claims"]}
    claims = [drafted[name] for name in dict.fromkeys(row["id"] for row in rows(brief)) if name in drafted]
    content = {key: value for key, value in brief.items() if key not in ("kind", "schemaVersion", "id", "createdAt")}
    return any(content == _content(brief["mode"], claims, packet, every_link=every) for every in (False, True))


def _content(mode: str, claims: list[Json], packet: Packet, *, every_link: bool = False) -> Json:
    request = packet.manifest["request"]
    common = {"runId": packet.manifest["run"]["id"], "mode": mode, "excludedInputs": list(EXCLUDED[mode])}
    if mode == "verify":
        return common | _with_excerpts(claims, packet, every_link)
    return common | {
        "scope": {"included": request["includedScope"], "excluded": request["excludedScope"]},
        "questions": request["questions"],
        "claims" if mode == "coverage" else "provisionalStatements": list(map(_statement, claims)),
    }


def _statement(claim: Json) -> Json:
    return {"id": claim["id"], "statement": claim["statement"]}


def _with_excerpts(claims: list[Json], packet: Packet, every_link: bool) -> Json:
    """We show only what supports a claim and could be reopened, since the rest would tell what others concluded.

    The format also allows every excerpt that a claim links.
    """
    excerpts = {
        item["id"]: {key: item[key] for key in ("id", "sourceId", "displayExcerpt", "locator")}
        for item in packet.draft["evidence"]
        if every_link or is_exact(item)
    }
    entries = []
    for claim in claims:
        names = [link["evidenceId"] for link in claim["evidence"]] if every_link else supporting(claim)
        entries.append(_statement(claim) | {"evidence": [excerpts[name] for name in names if name in excerpts]})
    cited = {item["sourceId"] for entry in entries for item in entry["evidence"]}
    return {"claims": entries, "sources": [source for source in packet.manifest["sources"] if source["id"] in cited]}


def supporting(claim: Json) -> list[str]:
    return [link["evidenceId"] for link in claim["evidence"] if link["relation"] == "supports"]


def is_exact(evidence: Json) -> bool:
    return evidence["locatorValidation"]["status"] in ("exact", "redacted-exact")
