"""Whether the final ledger follows from the draft and the reviews.

These are the format's rules, not a second run of `reconcile`, whose wording and order are ours and may change.
"""

from collections.abc import Iterator

from surefoot.errors import Fault
from surefoot.evidence.states import WEAKEST_FIRST, state_of
from surefoot.model import Json
from surefoot.text import shorten
from surefoot.workflows.recon.packet import answer, opinions, reconcile
from surefoot.workflows.recon.packet.contract import DRAFT, LEDGER, RECONCILED, RECONCILIATION, Packet

MISMATCH = "RECONCILIATION_MISMATCH"


def check_continuity(packet: Packet) -> Iterator[Fault]:
    if {claim["id"] for claim in packet.ledger["claims"]} != {claim["id"] for claim in packet.draft["claims"]}:
        yield Fault(MISMATCH, LEDGER, "Its claims are not the draft's. None may be added or dropped.")
        return
    for fault in (*_claims(packet), *_evidence(packet), *_synthesis(packet.draft, packet.ledger)):
        yield Fault(MISMATCH, LEDGER, fault)
    if packet.files.get(RECONCILED, packet.ledger) != packet.ledger:
        yield Fault(MISMATCH, RECONCILED, f"It differs from {LEDGER}, which was promoted from it.")
    if RECONCILIATION in packet.files:
        for key in _misreported(packet):
            yield Fault(MISMATCH, f"{RECONCILIATION}:$.{key}", "It is not what the two ledgers and the reviews give.")


def _claims(packet: Packet) -> Iterator[str]:
    drafted = {claim["id"]: claim for claim in packet.draft["claims"]}
    by_claim, reviews = opinions.by_claim(packet), packet.reviews()
    for claim in packet.ledger["claims"]:
        # Where nothing was reconciled, a review that is missing has lowered nothing.
        said = [opinion for opinion in by_claim[claim["id"]] if opinion.given or RECONCILIATION in packet.files]
        faults = [*_changes(claim, drafted[claim["id"]], said), *_credits(claim, said, reviews)]
        yield from (f"{shorten(claim['id'], 80)} {fault}" for fault in faults)


def _changes(claim: Json, drafted: Json, said: list[opinions.Opinion]) -> Iterator[str]:
    best = state_of(opinions.facts_of(drafted, said))
    if WEAKEST_FIRST.index(claim["status"]) > WEAKEST_FIRST.index(best):
        yield f"is {claim['status']}, but the draft and the reviews make it {best} at best."
    if any(claim[key] != drafted[key] for key in ("statement", "derivedFrom")):
        yield "has another statement or origin than in the draft."
    if not set(drafted["qualifications"]) <= set(claim["qualifications"]):
        yield "has lost a qualification."
    brought = [link for opinion in said for link in opinion.links]
    if _links(claim["evidence"]) != _links(drafted["evidence"] + brought):
        yield "links other evidence than the draft and the reviews give it."


def _credits(claim: Json, said: list[opinions.Opinion], reviews: dict[str, Json]) -> Iterator[str]:
    judges = {reviews[opinion.mode]["id"]: opinion.required for opinion in said if opinion.given}
    if not set(claim["reviewIds"]) <= judges.keys():
        yield "names a review that did not judge it."
    if claim["status"] == "verified" and any(judges[name] for name in judges.keys() - claim["reviewIds"]):
        yield "is verified, but does not name each review that this took."


def _links(links: list[Json]) -> set[tuple[str, str]]:
    return {(link["evidenceId"], link["relation"]) for link in links}


def _evidence(packet: Packet) -> Iterator[str]:
    brought = [item for review in packet.reviews().values() for item in review["newEvidence"]]
    known = {item["id"]: item for item in (*packet.draft["evidence"], *brought)}
    for item in packet.ledger["evidence"]:
        if not (before := known.get(item["id"])) or item not in (before, reconcile.retired(before)):
            yield f"{shorten(item['id'], 80)} is not as the draft or a review gave it."


def _synthesis(draft: Json, ledger: Json) -> Iterator[str]:
    before, after = draft["synthesis"], ledger["synthesis"]
    if not set(after["answer"].split("\n")) <= {*before["answer"].split("\n"), answer.NONE}:
        yield "Its answer says something that the draft's did not. A sentence may only be withdrawn."
    fallen = {claim["id"] for claim in ledger["claims"] if claim["status"] == "unsupported"}
    if any(fallen.isdisjoint(answer.parse(text)[1]) for text in set(before["caveats"]) - set(after["caveats"])):
        yield "It has lost a caveat that rests on no unsupported claim."
    if before["keyClaimIds"] != after["keyClaimIds"] or draft["unresolvedQuestions"] != ledger["unresolvedQuestions"]:
        yield "Its key claims or unresolved questions are not the draft's."


def _misreported(packet: Packet) -> list[str]:
    """The fields in which the controller's record departs from what it did."""
    record, revision = packet.files[RECONCILIATION], packet.draft["revision"]
    moves = reconcile.moves(packet.draft["claims"], packet.ledger["claims"])
    holds = {
        "status": record["status"] == "complete",
        "inputLedger": record["inputLedger"] == packet.ref(DRAFT) | {"revision": revision},
        "outputRevision": record["outputRevision"] == packet.ledger["revision"] == revision + 1,
        "incorporatedReviewIds": set(record["incorporatedReviewIds"]) == {r["id"] for r in packet.reviews().values()},
        "transitions": _in_order(record["transitions"]) == _in_order(moves),
    }
    return [key for key in holds if not holds[key]]


def _in_order(moves: list[Json]) -> list[Json]:
    return sorted(moves, key=lambda move: move["claimId"])
