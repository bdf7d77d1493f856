"""Whether one ledger is sound in itself: its references, its locators and each claim's history."""

from collections.abc import Iterator

from surefoot.errors import Fault
from surefoot.files import digest_json
from surefoot.model import Json
from surefoot.text import shorten
from surefoot.workflows.recon.packet import briefs, locators
from surefoot.workflows.recon.packet.contract import DRAFT, LEDGER, RECONCILIATION, Packet, is_legal
from surefoot.workflows.recon.packet.rules import repeats


def check_ledger(packet: Packet, name: str) -> Iterator[Fault]:
    ledger, sources = packet.files[name], {source["id"]: source for source in packet.manifest["sources"]}
    for key in ("claims", "evidence", "unresolvedQuestions"):
        yield from repeats((row["id"] for row in ledger[key]), "DUPLICATE_ID", f"{name}:$.{key}")
    for cited, key in (("keyClaimIds", "claims"), ("unresolvedQuestionIds", "unresolvedQuestions")):
        yield from repeats(ledger["synthesis"][cited], "DUPLICATE_ID", f"{name}:$.synthesis.{cited}")
        for unknown in sorted(set(ledger["synthesis"][cited]) - {row["id"] for row in ledger[key]}):
            message = f"{shorten(unknown, 80)} is not among the ledger's {key}."
            yield Fault("SYNTHESIS_REFERENCE_MISSING", f"{name}:$.synthesis.{cited}", message)
    for number, item in enumerate(ledger["evidence"]):
        yield from _evidence(item, sources.get(item["sourceId"]), name == DRAFT, f"{name}:$.evidence[{number}]")
    evidence = {item["id"]: item for item in ledger["evidence"]}
    reviewed = name == LEDGER and RECONCILIATION in packet.files
    for number, claim in enumerate(ledger["claims"]):
        yield from _claim(claim, evidence, reviewed, f"{name}:$.claims[{number}]")
    yield from _history(ledger, packet.draft, f"{name}:$.transitions")


def _evidence(item: Json, source: Json | None, is_draft: bool, path: str) -> Iterator[Fault]:
    """A draft's excerpt stays exact though its source has gone stale since."""
    if source is None:
        yield Fault("UNKNOWN_REFERENCE", path, f"The manifest has no source {shorten(item['sourceId'], 80)}.")
    elif not locators.identity(source).items() <= item["locator"].items() or item["observedAt"] != source["observedAt"]:
        yield Fault("LOCATOR_SOURCE_MISMATCH", path, f"Its locator or time is not that of {source['id']}.")
    elif briefs.is_exact(item) and not (
        locators.pin_of(item, source) or (is_draft and source["validationState"] == "stale")
    ):
        yield Fault("LOCATOR_SOURCE_MISMATCH", path, f"It is marked exact, but {source['id']} does not pin its text.")
    if "contentHash" in item and item["contentHash"] != digest_json(item["displayExcerpt"]):
        yield Fault("LOCATOR_EXCERPT_MISMATCH", path, "The excerpt is not the one that was digested.")
    if item["locatorValidation"]["status"] == "redacted-exact" and not item.get("redaction", {}).get("applied"):
        yield Fault("LOCATOR_EXCERPT_MISMATCH", path, "It is marked redacted-exact, but records no redaction.")


def _claim(claim: Json, evidence: dict[str, Json], reviewed: bool, path: str) -> Iterator[Fault]:
    yield from repeats(
        (f"{link['evidenceId']} ({link['relation']})" for link in claim["evidence"]), "DUPLICATE_ID", path
    )
    if unknown := [link["evidenceId"] for link in claim["evidence"] if link["evidenceId"] not in evidence]:
        yield Fault("UNKNOWN_REFERENCE", path, f"The ledger has no evidence {shorten(unknown[0], 80)}.")
    elif claim["status"] in ("supported", "verified") and not any(
        briefs.is_exact(evidence[name]) for name in briefs.supporting(claim)
    ):
        yield Fault("CLAIM_ASSURANCE_INVALID", path, f"It is {claim['status']}, but no exact excerpt supports it.")
    if claim["status"] == "verified" and not reviewed:
        yield Fault(
            "CLAIM_ASSURANCE_INVALID", path, "It is verified, which only the reconciliation of reviews can make it."
        )


def _history(ledger: Json, draft: Json, path: str) -> Iterator[Fault]:
    """Every claim gets to its state by legal moves. A later revision may leave out those that its draft lists."""
    could_be = {claim["id"]: {"provisional"} for claim in ledger["claims"]}
    for claim in draft["claims"] if draft is not ledger else ():
        could_be.get(claim["id"], set()).add(claim["status"])
    for move in ledger["transitions"]:
        name = move["claimId"]
        if move["from"] not in could_be.get(name, ()) or not is_legal(move["from"], move["to"]):
            message = f"{shorten(name, 80)} cannot go from {move['from']} to {move['to']} here."
            yield Fault("ILLEGAL_CLAIM_TRANSITION", path, message)
        could_be[name] = {move["to"]}
    for claim in ledger["claims"]:
        if claim["status"] not in could_be[claim["id"]]:
            yield Fault("ILLEGAL_CLAIM_TRANSITION", path, f"No transition makes {claim['id']} {claim['status']}.")
