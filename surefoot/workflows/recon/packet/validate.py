"""Whether a packet's files agree with the format and with each other. Its sources are reopened elsewhere."""

from collections.abc import Iterator
from typing import Any

from surefoot.errors import Fault
from surefoot.model import Json
from surefoot.text import shorten
from surefoot.workflows.recon.packet import briefs, locators, opinions, passes, routing, shapes
from surefoot.workflows.recon.packet.continuity import check_continuity
from surefoot.workflows.recon.packet.contract import (
    DRAFT,
    LEDGER,
    MANIFEST,
    PUBLISHABLE,
    RECONCILIATION,
    REVIEWS,
    Packet,
)
from surefoot.workflows.recon.packet.ledgers import check_ledger
from surefoot.workflows.recon.packet.rules import repeats


def check_shapes(packet: Packet) -> list[Fault]:
    """The other checks take these to have passed."""
    return [fault for path, file in packet.files.items() for fault in shapes.check_file(path, file)]


def check_content(packet: Packet) -> Iterator[Fault]:
    """As far as the files allow: what is missing or unsound leaves unexamined what would rest on it."""
    execution = packet.manifest["execution"]
    yield from routing.check_routing(packet.profile, execution)
    yield from check_digests(packet)
    if (status := packet.manifest["run"]["status"]) not in PUBLISHABLE:
        message = f"The run is {status}, so it has no packet to rely on."
        yield Fault("PACKET_NOT_PUBLISHABLE", f"{MANIFEST}:$.run.status", message)
        return
    yield from (*routing.unapproved(execution), *passes.check_passes(packet), *_ids(packet))
    if absent := [path for path in _needed(packet) if path not in packet.files]:
        yield from (Fault("MISSING_ARTIFACT", path, "The packet needs this, and lacks it.") for path in absent)
        return
    unsound = [*_briefs(packet), *_reviews(packet), *(check_ledger(packet, DRAFT) if DRAFT in packet.files else ())]
    yield from (*unsound, *check_ledger(packet, LEDGER), *_gaps(packet))
    if not unsound:
        yield from check_continuity(packet)


def _needed(packet: Packet) -> list[str]:
    reconciled = RECONCILIATION in packet.files or passes.achieved_profile(packet) in ("standard", "thorough")
    shown = [review["brief"]["path"] for review in packet.reviews().values()]
    return [LEDGER, *shown, *([DRAFT, RECONCILIATION] if reconciled else [])]


def _refs(value: Any) -> Iterator[Json]:
    for item in value.values() if isinstance(value, dict) else value:
        if isinstance(item, dict) and item.keys() == {"path", "digest"}:
            yield item
        elif isinstance(item, dict | list):
            yield from _refs(item)


def check_digests(packet: Packet) -> Iterator[Fault]:
    """Every reference, wherever it stands, names a listed file by the digest of its bytes."""
    wanted = {
        (str(ref["path"]), str(ref["digest"])): name for name, file in packet.files.items() for ref in _refs(file)
    }
    pins = (pin for source in packet.manifest["sources"] for pin in locators.pins(source))
    wanted |= {(pin.path, pin.digest): MANIFEST for pin in pins if pin.is_capture}
    for (path, digest), name in wanted.items():
        if path not in packet.digests:
            yield Fault("MISSING_ARTIFACT", path, f"{name} refers to this, which is missing or not in the manifest.")
        elif packet.digests[path] != digest:
            yield Fault("ARTIFACT_DIGEST_MISMATCH", path, "Its bytes are not those that were digested.")


def _ids(packet: Packet) -> Iterator[Fault]:
    for key, name in (("gaps", "id"), ("sources", "id"), ("artifacts", "path")):
        yield from repeats((row[name] for row in packet.manifest[key]), "DUPLICATE_ID", f"{MANIFEST}:$.{key}")
    for path, file in packet.files.items():
        if path != MANIFEST and file.get("runId") != packet.manifest["run"]["id"]:
            yield Fault("RUN_ID_MISMATCH", path, "It belongs to another run.")


def _briefs(packet: Packet) -> Iterator[Fault]:
    for path, brief in packet.of_kind("review-brief").items():
        if not briefs.is_blind(brief, packet):
            yield Fault("REVIEW_BRIEF_MISMATCH", path, "It is not what the draft ledger and manifest give.")


def _reviews(packet: Packet) -> Iterator[Fault]:
    known = [item["id"] for item in packet.draft["evidence"]]
    for mode, review in packet.reviews().items():
        kind, brief = REVIEWS[mode], packet.files[review["brief"]["path"]]
        if brief.get("mode") != kind.brief or review["permittedInputs"] != [review["brief"]]:
            yield Fault("REVIEW_BRIEF_MISMATCH", kind.path, f"Its only input must be a brief of mode {kind.brief}.")
            continue
        yield from _judged(review, brief, kind.path)
        brought = [item["id"] for item in review["newEvidence"]]
        yield from repeats([*known, *brought], "DUPLICATE_ID", kind.path)
        for name in sorted({row["evidenceId"] for row in review.get("evidenceAssociations", ())}.difference(brought)):
            yield Fault("UNKNOWN_REFERENCE", kind.path, f"It brings no evidence {shorten(name, 80)}.")


def _judged(review: Json, brief: Json, path: str) -> Iterator[Fault]:
    yield from repeats((row["claimId"] for row in review["dispositions"]), "REVIEW_BRIEF_MISMATCH", path)
    named = {row["claimId"] for row in (*review["dispositions"], *review.get("evidenceAssociations", ()))}
    named.update(name for _, claims in opinions.objections(review) for name in claims or ())
    for name in sorted(named - {row["id"] for row in briefs.rows(brief)}):
        yield Fault("REVIEW_BRIEF_MISMATCH", path, f"It judges {shorten(name, 80)}, which is not in its brief.")


def _gaps(packet: Packet) -> Iterator[Fault]:
    """The manifest owns up to what a review found missing, and to each source that went stale."""
    gaps = {gap["id"]: gap for gap in packet.manifest["gaps"]}
    for review in packet.reviews().values():
        for finding in review["coverageFindings"]:
            if gaps.get(finding["gapId"], {}).get("material") != finding["material"]:
                yield Fault("MISSING_GAP", passes.GAPS, f"No gap records the coverage finding {finding['id']}.")
    admitted = {name for gap in gaps.values() if gap["material"] for name in gap.get("sourceIds", ())}
    for source in packet.manifest["sources"]:
        if source["validationState"] == "stale" and source["id"] not in admitted:
            yield Fault("MISSING_GAP", passes.GAPS, f"No material gap records that {source['id']} is stale.")
