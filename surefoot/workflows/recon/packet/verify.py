"""Checking a packet on its own, with no journal: its files against each other, its view, and its sources today."""

import os
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any

from surefoot import limits
from surefoot.documents.document import UnreadableError
from surefoot.engine.journal import JOURNAL
from surefoot.errors import Fault, InputError, Verification
from surefoot.files import decode, digest, parse_json, project_root, read_bytes
from surefoot.model import Json
from surefoot.prose.secrets import redact
from surefoot.sources.local_file import read_file
from surefoot.text import shorten
from surefoot.workflows.recon.packet import locators, passes, reviews, routing, shapes, view
from surefoot.workflows.recon.packet.contract import (
    DRAFT,
    LEDGER,
    MANIFEST,
    PUBLISHABLE,
    RECONCILIATION,
    REVIEWS,
    VIEW,
    Packet,
)
from surefoot.workflows.recon.packet.ledgers import check_continuity, check_ledger
from surefoot.workflows.recon.packet.locators import Pin
from surefoot.workflows.recon.packet.schemas import listed, repeats


class _Folder:
    """Reads a packet's files, and keeps a fault for each that it may not or cannot read."""

    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self.faults: list[Fault] = []
        self.bytes: dict[str, bytes] = {}
        self._shapes = shapes.Shapes()

    def read(self, name: str) -> bytes | None:
        path = self.path / name
        try:
            if not path.resolve().is_relative_to(self.path):
                self.faults.append(Fault("SYMLINK_ESCAPE", name, "A link leads outside the packet, so it is not read."))
            elif not path.is_file():
                self.faults.append(Fault("MISSING_ARTIFACT", name, "There is no such file in the packet."))
            else:
                self.bytes[name] = read_bytes(path, limits.REPORT_BYTES)
        except (InputError, OSError, RuntimeError, ValueError) as error:
            self.faults.append(Fault("INVALID_ARTIFACT", name, str(error)))
        return self.bytes.get(name)

    def parse(self, name: str) -> Json | None:
        """A JSON file, if it has the shape that its path calls for."""
        if (data := self.read(name)) is None:
            return None
        try:
            file: Json = parse_json(decode(data), name)
            faults = self._shapes.check(name, file)
        except InputError as error:
            faults = [Fault("INVALID_ARTIFACT", name, str(error))]
        self.faults += faults
        return None if faults else file


def verify_packet(path: Path, found: Verification) -> None:
    folder = _Folder(path)
    faults = listed(_check(folder, found))
    found.faults.extend(listed(dict.fromkeys([*folder.faults, *faults])))


def _check(folder: _Folder, found: Verification) -> Iterator[Fault]:
    """As far as the files allow: one that is out of shape leaves unexamined what would rest on it."""
    manifest = folder.parse(MANIFEST)
    if manifest is None:
        return
    packet = _load(folder, manifest)
    found.examined["artifacts"] = len(packet.digests) - 1, len(_contents(manifest))
    faults = listed(check_digests(packet) if folder.faults else check_content(packet))
    is_valid = not faults and not folder.faults
    yield from faults
    if manifest["run"]["status"] in PUBLISHABLE:
        yield from _sources(folder, packet, found)
        yield from _view(folder, packet, is_valid)
    elif (folder.path / VIEW).exists():
        yield Fault("PACKET_NOT_PUBLISHABLE", VIEW, "It stands beside a run that is not published. Do not rely on it.")


def _load(folder: _Folder, manifest: Json) -> Packet:
    files, captures = {MANIFEST: manifest}, locators.captures(manifest)
    for name in _contents(manifest):
        if name in captures or not name.endswith(".json"):
            folder.read(name)
        elif file := folder.parse(name):
            files[name] = file
    return Packet(files, {name: digest(data) for name, data in folder.bytes.items()})


def _contents(manifest: Json) -> list[str]:
    return list(dict.fromkeys([*(ref["path"] for ref in manifest["artifacts"]), *locators.captures(manifest)]))


def _view(folder: _Folder, packet: Packet, is_valid: bool) -> Iterator[Fault]:
    if (data := folder.read(VIEW)) is None:
        return
    faults = list(view.check_view_digests(data, packet))
    yield from faults
    if is_valid and not faults:
        yield from view.check_view_content(decode(data), packet)
    if not (view.is_sealed(data) or VIEW in packet.digests or (folder.path / JOURNAL).is_file()):
        message = "No digest covers it. It was checked for what it must show; text added to it would go unseen."
        yield Fault("PACKET_VIEW_UNDIGESTED", VIEW, message, "warning")


def _sources(folder: _Folder, packet: Packet, found: Verification) -> Iterator[Fault]:
    sources = {source["id"]: source for source in packet.manifest["sources"]}
    excerpts = list(filter(locators.is_exact, packet.files.get(LEDGER, {}).get("evidence", ())))
    by_pin: dict[Pin | None, list[Json]] = defaultdict(list)
    for item in (item for item in excerpts if item["sourceId"] in sources):
        by_pin[locators.pin_of(item, sources[item["sourceId"]])].append(item)
    pins = dict.fromkeys(pin for source in sources.values() for pin in locators.pins(source))
    reopened = checked = 0
    for pin in pins:
        if pin.is_capture:
            intact = packet.digests.get(pin.path) == pin.digest
            text = folder.bytes[pin.path].decode(errors="replace") if intact else None
        elif (text := _reopen(path := _locate(folder.path, packet, pin), pin)) is None:
            yield Fault("SOURCE_DRIFT", str(path), "It has changed or gone since the packet was made. Read it again.")
        if text is not None:
            yield from _excerpts(text, pin, by_pin[pin])
            reopened, checked = reopened + 1, checked + len(by_pin[pin])
    found.examined |= {"sources": (reopened, len(pins)), "excerpts": (checked, len(excerpts))}


def _locate(folder: Path, packet: Packet, pin: Pin) -> Path:
    """The format's paths are absolute. A packet that has moved with its project is checked against that copy."""
    source = PurePosixPath(pin.path.replace("\\", "/"))
    old, new = PurePosixPath(packet.manifest["request"]["outputPath"].replace("\\", "/")), folder
    while old.name and old.name == new.name:
        old, new = old.parent, new.parent
    if new != folder and source.is_relative_to(old):
        moved, project = new / source.relative_to(old), project_root(folder)
        came_along = project.is_relative_to(new) and moved.is_relative_to(project)
        if came_along or os.path.exists(moved):  # noqa: PTH110 (it never raises)
            return moved
    return folder / pin.path


def _reopen(path: Path, pin: Pin) -> str | None:
    """A source's text, if it is as it was pinned. Git may have given a checkout other line ends."""
    try:
        text, data = read_file(path).text, read_bytes(path)
    except (UnreadableError, InputError):
        return None
    plain = data.replace(b"\r\n", b"\n")
    return text if pin.digest in map(digest, (data, plain, plain.replace(b"\n", b"\r\n"))) else None


def _excerpts(text: str, pin: Pin, items: list[Json]) -> Iterator[Fault]:
    """Against the text as workers were given it, without its secrets. No message repeats an excerpt."""
    raw = text.split("\n")
    lines = redact(text).text.split("\n")
    for item in (item for item in items if not locators.holds(lines, item)):
        excerpt, where = item["displayExcerpt"], f"{LEDGER}:{item['id']}"
        as_it_stands = locators.holds(raw, item)
        redacted = locators.unlabelled(redact(excerpt).text) != locators.unlabelled(excerpt)
        if redacted or (as_it_stands and not locators.REDACTION.search(excerpt)):
            yield Fault("UNREDACTED_SECRET", where, "The excerpt holds a secret. Do not share this packet.")
        elif not (as_it_stands or locators.holds_redacted(raw, item)):
            yield Fault("LOCATOR_EXCERPT_MISMATCH", where, f"The excerpt is not at that place in {pin.path}.")


def check_shapes(packet: Packet) -> list[Fault]:
    """The other checks take these to have passed."""
    checker = shapes.Shapes()
    return [fault for path, file in packet.files.items() for fault in checker.check(path, file)]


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
    for (path, expected), name in wanted.items():
        if path not in packet.digests:
            yield Fault("MISSING_ARTIFACT", path, f"{name} refers to this, which is missing or not in the manifest.")
        elif packet.digests[path] != expected:
            yield Fault("ARTIFACT_DIGEST_MISMATCH", path, "Its bytes are not those that were digested.")


def _ids(packet: Packet) -> Iterator[Fault]:
    for key, name in (("gaps", "id"), ("sources", "id"), ("artifacts", "path")):
        yield from repeats((row[name] for row in packet.manifest[key]), "DUPLICATE_ID", f"{MANIFEST}:$.{key}")
    for path, file in packet.files.items():
        if path != MANIFEST and file.get("runId") != packet.manifest["run"]["id"]:
            yield Fault("RUN_ID_MISMATCH", path, "It belongs to another run.")


def _briefs(packet: Packet) -> Iterator[Fault]:
    for path, brief in packet.of_kind("review-brief").items():
        if not reviews.is_blind(brief, packet):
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
    named.update(name for _, claims in reviews.objections(review) for name in claims or ())
    for name in sorted(named - {row["id"] for row in reviews.rows(brief)}):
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
