"""Checking a packet on its own, with no journal: its files, its view, and its sources as they are today."""

import os
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from surefoot import limits
from surefoot.documents.document import UnreadableError
from surefoot.engine.journal import JOURNAL
from surefoot.errors import Fault, InputError, Verification
from surefoot.files import decode, digest, parse_json, project_root, read_bytes
from surefoot.model import Json
from surefoot.prose.secrets import redact
from surefoot.sources.local import read_file
from surefoot.workflows.recon.packet import briefs, locators, shapes, validate, view, view_checks
from surefoot.workflows.recon.packet.contract import LEDGER, MANIFEST, PUBLISHABLE, VIEW, Packet
from surefoot.workflows.recon.packet.locators import Pin
from surefoot.workflows.recon.packet.rules import listed


class _Folder:
    """Reads a packet's files, and keeps a fault for each that it may not or cannot read."""

    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self.faults: list[Fault] = []
        self.bytes: dict[str, bytes] = {}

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
            faults = shapes.check_file(name, file)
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
    faults = listed(validate.check_digests(packet) if folder.faults else validate.check_content(packet))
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
    faults = list(view_checks.check_view_digests(data, packet))
    yield from faults
    if is_valid and not faults:
        yield from view_checks.check_view_content(decode(data), packet)
    if not (view.is_sealed(data) or VIEW in packet.digests or (folder.path / JOURNAL).is_file()):
        message = "No digest covers it. It was checked for what it must show; text added to it would go unseen."
        yield Fault("PACKET_VIEW_UNDIGESTED", VIEW, message, "warning")


def _sources(folder: _Folder, packet: Packet, found: Verification) -> Iterator[Fault]:
    sources = {source["id"]: source for source in packet.manifest["sources"]}
    excerpts = list(filter(briefs.is_exact, packet.files.get(LEDGER, {}).get("evidence", ())))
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
    lines = redact(text).text.split("\n") if _may_hold_secret(text, raw, items) else raw
    for item in (item for item in items if not locators.holds(lines, item)):
        excerpt, where = item["displayExcerpt"], f"{LEDGER}:{item['id']}"
        if locators.holds(raw, item) or redact(excerpt).text != excerpt:
            yield Fault("UNREDACTED_SECRET", where, "The excerpt holds a secret. Do not share this packet.")
        elif not locators.holds_redacted(raw, item):
            yield Fault("LOCATOR_EXCERPT_MISMATCH", where, f"The excerpt is not at that place in {pin.path}.")


def _may_hold_secret(text: str, lines: list[str], items: list[Json]) -> bool:
    """Redacting every cited file whole would take most of the time. Only a key is known by a line far from it."""
    spans = sorted({locators.span(item, len(lines)) for item in items})
    around = "\n".join(line for first, last in spans for line in lines[max(first - 2, 0) : last + 1])
    return "PRIVATE KEY" in text or redact(around).text != around or not all(locators.holds(lines, i) for i in items)
