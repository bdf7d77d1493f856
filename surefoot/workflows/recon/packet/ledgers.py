"""Whether a ledger is sound in itself, and whether the final one follows from the draft."""

from collections.abc import Iterator

from surefoot.errors import Fault
from surefoot.evidence.states import WEAKEST_FIRST
from surefoot.files import digest_json
from surefoot.model import Json
from surefoot.text import shorten
from surefoot.workflows.recon.packet import locators, reviews
from surefoot.workflows.recon.packet.contract import (
    DRAFT,
    LEDGER,
    NO_ANSWER,
    RECONCILED,
    RECONCILIATION,
    Packet,
    cited,
    is_legal,
)
from surefoot.workflows.recon.packet.reviews import Opinion
from surefoot.workflows.recon.packet.schemas import repeats

MISMATCH = "RECONCILIATION_MISMATCH"


def check_ledger(packet: Packet, name: str) -> Iterator[Fault]:
    ledger, sources = packet.files[name], {source["id"]: source for source in packet.manifest["sources"]}
    for key in ("claims", "evidence", "unresolvedQuestions"):
        yield from repeats((row["id"] for row in ledger[key]), "DUPLICATE_ID", f"{name}:$.{key}")
    for named, key in (("keyClaimIds", "claims"), ("unresolvedQuestionIds", "unresolvedQuestions")):
        yield from repeats(ledger["synthesis"][named], "DUPLICATE_ID", f"{name}:$.synthesis.{named}")
        for unknown in sorted(set(ledger["synthesis"][named]) - {row["id"] for row in ledger[key]}):
            message = f"{shorten(unknown, 80)} is not among the ledger's {key}."
            yield Fault("SYNTHESIS_REFERENCE_MISSING", f"{name}:$.synthesis.{named}", message)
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
    elif locators.is_exact(item) and not (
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
        locators.is_exact(evidence[name]) for name in reviews.supporting(claim)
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


def check_continuity(packet: Packet) -> Iterator[Fault]:
    """Whether the final ledger follows from the draft and the reviews."""
    if {claim["id"] for claim in packet.ledger["claims"]} != {claim["id"] for claim in packet.draft["claims"]}:
        yield Fault(MISMATCH, LEDGER, "Its claims are not the draft's. None may be added or dropped.")
        return
    for fault in (*_claims(packet), *_new_evidence(packet), *_synthesis(packet.draft, packet.ledger)):
        yield Fault(MISMATCH, LEDGER, fault)
    if packet.files.get(RECONCILED, packet.ledger) != packet.ledger:
        yield Fault(MISMATCH, RECONCILED, f"It differs from {LEDGER}, which was promoted from it.")
    if RECONCILIATION in packet.files:
        for key in _misreported(packet):
            yield Fault(MISMATCH, f"{RECONCILIATION}:$.{key}", "It is not what the two ledgers and the reviews give.")


def _claims(packet: Packet) -> Iterator[str]:
    drafted = {claim["id"]: claim for claim in packet.draft["claims"]}
    by_claim, results = reviews.by_claim(packet), packet.reviews()
    for claim in packet.ledger["claims"]:
        # Where nothing was reconciled, a review that is missing has lowered nothing.
        said = [opinion for opinion in by_claim[claim["id"]] if opinion.given or RECONCILIATION in packet.files]
        faults = [
            *_changes(claim, drafted[claim["id"]], said, RECONCILIATION in packet.files),
            *_credits(claim, said, results),
        ]
        yield from (f"{shorten(claim['id'], 80)} {fault}" for fault in faults)


def _changes(claim: Json, drafted: Json, said: list[Opinion], reconciled: bool) -> Iterator[str]:
    # A claim that was drafted as contested is so no longer once its challenges are settled.
    best = reviews.best_state("supported" if drafted["status"] == "contested" else drafted["status"], said)
    if any(each["material"] and each["status"] == "unresolved" for each in drafted["challenges"]):
        best = min(best, "contested", key=WEAKEST_FIRST.index)
    if WEAKEST_FIRST.index(claim["status"]) > WEAKEST_FIRST.index(best):
        yield f"is {claim['status']}, but the draft and the reviews make it {best} at best."
    if any(claim[key] != drafted[key] for key in ("statement", "derivedFrom")):
        yield "has another statement or origin than in the draft."
    if not set(drafted["qualifications"]) <= set(claim["qualifications"]):
        yield "has lost a qualification."
    linked = _links(drafted["evidence"] + [link for opinion in said for link in opinion.links])
    if _links(claim["evidence"]) not in (linked, linked if reconciled else _links(drafted["evidence"])):
        yield "links other evidence than the draft and the reviews give it."


def _credits(claim: Json, said: list[Opinion], results: dict[str, Json]) -> Iterator[str]:
    judges = {results[opinion.mode]["id"]: opinion.required for opinion in said if opinion.given}
    if not set(claim["reviewIds"]) <= judges.keys():
        yield "names a review that did not judge it."
    if claim["status"] == "verified" and any(judges[name] for name in judges.keys() - claim["reviewIds"]):
        yield "is verified, but does not name each review that this took."


def _links(links: list[Json]) -> set[tuple[str, str]]:
    return {(link["evidenceId"], link["relation"]) for link in links}


def _new_evidence(packet: Packet) -> Iterator[str]:
    brought = [item for review in packet.reviews().values() for item in review["newEvidence"]]
    known = {item["id"]: item for item in (*packet.draft["evidence"], *brought)}
    for item in packet.ledger["evidence"]:
        if not (before := known.get(item["id"])) or item not in (before, _gone_stale(before)):
            yield f"{shorten(item['id'], 80)} is not as the draft or a review gave it."


def _gone_stale(evidence: Json) -> Json:
    return evidence | {"locatorValidation": evidence["locatorValidation"] | {"status": "stale"}}


def _synthesis(draft: Json, ledger: Json) -> Iterator[str]:
    before, after = draft["synthesis"], ledger["synthesis"]
    if not set(after["answer"].split("\n")) <= {*before["answer"].split("\n"), NO_ANSWER}:
        yield "Its answer says something that the draft's did not. A sentence may only be withdrawn."
    fallen = {claim["id"] for claim in ledger["claims"] if claim["status"] == "unsupported"}
    if any(fallen.isdisjoint(cited(text)[1]) for text in set(before["caveats"]) - set(after["caveats"])):
        yield "It has lost a caveat that rests on no unsupported claim."
    if before["keyClaimIds"] != after["keyClaimIds"] or draft["unresolvedQuestions"] != ledger["unresolvedQuestions"]:
        yield "Its key claims or unresolved questions are not the draft's."


def moves(drafted: list[Json], settled: list[Json]) -> list[Json]:
    """The transitions that take the draft's claims to their final states."""
    before = {claim["id"]: claim["status"] for claim in drafted}
    moved = (claim for claim in settled if claim["status"] != before[claim["id"]])
    return [{"claimId": claim["id"], "from": before[claim["id"]], "to": claim["status"]} for claim in moved]


def _misreported(packet: Packet) -> list[str]:
    """The fields in which the controller's record departs from what it did."""
    record, revision = packet.files[RECONCILIATION], packet.draft["revision"]
    holds = {
        "status": record["status"] == "complete",
        "inputLedger": record["inputLedger"] == packet.ref(DRAFT) | {"revision": revision},
        "outputRevision": record["outputRevision"] == packet.ledger["revision"] == revision + 1,
        "incorporatedReviewIds": set(record["incorporatedReviewIds"]) == {r["id"] for r in packet.reviews().values()},
        "transitions": _in_order(record["transitions"])
        == _in_order(moves(packet.draft["claims"], packet.ledger["claims"])),
    }
    return [key for key in holds if not holds[key]]


def _in_order(transitions: list[Json]) -> list[Json]:
    return sorted(transitions, key=lambda move: move["claimId"])
