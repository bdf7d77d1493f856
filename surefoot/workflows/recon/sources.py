"""The cited sources: pinned at the run's end, and described in the packet's shapes."""

import os
import posixpath
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from surefoot.engine import cache
from surefoot.engine.journal import Run
from surefoot.errors import InputError
from surefoot.files import digest, digest_json, read_bytes, write_atomic
from surefoot.model import Evidence, Json, Source
from surefoot.prose.secrets import redact
from surefoot.state import State
from surefoot.workflows.recon.packet import locators
from surefoot.workflows.recon.packet.locators import masked, unlabelled
from surefoot.workflows.recon.settings import absolute, settings_of

PIN_STEP = "pin"


@dataclass(frozen=True)
class Pins:
    """The outcome of `pin`."""

    stale: Sequence[str] = ()  # the sources that are no longer as they were read
    captures: Mapping[str, str] = field(default_factory=dict)  # the digest of each one's copy in the packet
    # By `key_of`: where the format wants other than the quote.
    excerpts: Mapping[str, Json] = field(default_factory=dict)


def pins_of(state: State) -> Pins:
    outcome = state.checks.get(PIN_STEP) or {}
    return Pins(**outcome) if isinstance(outcome, dict) else Pins(outcome)  # Format 1 listed only the stale.


def key_of(item: Evidence) -> str:
    return digest_json([item.source, item.quote, item.lines])


def source_id(ref: str) -> str:
    return f"source-{digest(ref)[7:17]}"


def capture_path(ref: str) -> str:
    return f"raw/captures/{source_id(ref)}.txt"


def _matched(state: State) -> Iterator[Evidence]:
    return (item for item in state.evidence if item.grade == "matched")


def captures_cited(state: State) -> list[list[str]]:
    """Each cited source that the engine read, with the capture that its excerpts were found in."""
    cited = (item for item in state.evidence if item.grade != "mismatch")
    read = {(item.source, item.digest or state.sources[item.source].digest) for item in cited}
    return [list(pair) for pair in sorted(read) if pair[1]]


def pin(run: Run, cited: list[list[str]]) -> Json:
    """Copy the cited captures into the packet, reopen the cited files, and fit each excerpt to the format."""
    stale, captures, excerpts = [], {}, dict[str, Json]()
    quotes: dict[str, list[Evidence]] = {ref: [] for ref, _ in cited}
    for item in _matched(run.state):
        quotes[item.source].append(item)
    for ref, key in cited:
        source = run.state.sources[ref]
        text = _reopen(run.root / ref, source) if _is_on_disk(source) else _capture(run, key)
        if text is None or key != source.digest:
            stale.append(ref)
            if _is_on_disk(source):
                continue
        fitted = {key_of(item): _in_file(text or "", item) for item in quotes[ref]} if _is_on_disk(source) else {}
        if not _is_on_disk(source) or None in fitted.values():
            # Of the user's own text a packet keeps no more than it cites, and of a lost capture there is no more.
            if source.kind == "file" or text is None:
                text = "\n\n".join([f"Excerpts of {ref}", *(item.quote for item in quotes[ref])])
            fitted = {key_of(item): _in_capture(text, item) for item in quotes[ref]}
            write_atomic(run.path(capture_path(ref)), copy := masked(text))
            captures[ref] = digest(copy)
        excerpts |= {name: row for name, row in fitted.items() if row}
    return {"stale": list(dict.fromkeys(stale)), "captures": captures, "excerpts": excerpts}


def _is_on_disk(source: Source) -> bool:
    """A file in git's history or in a dependency has no path of its own."""
    return source.kind == "file" and not source.ref.startswith(("git:", "dep:"))


def _capture(run: Run, key: str) -> str | None:
    text = cache.load_text(run, key)
    return text if text is not None and digest(text) == key else None


def _reopen(path: Path, source: Source) -> str | None:
    """A file as the format reads it, which is as UTF-8, if it is unchanged."""
    try:
        data = read_bytes(path)
    except (InputError, OSError, ValueError):
        return None
    intact = digest(data) == source.details.get("content_hash")
    return data.decode("utf-8-sig", "replace").replace("\r\n", "\n") if intact else None


def _in_capture(text: str, item: Evidence) -> Json:
    """The packet's copy of a capture is masked, and the excerpt is an exact part of that."""
    if not item.redactions and masked(text) == text:
        return {}
    above = len("\n".join(text.split("\n")[: item.lines[0] - 1])) if item.lines else 0
    if (start := text.find(item.quote, above)) < 0 and (start := text.find(item.quote)) < 0:
        return {}
    end = start + len(item.quote)
    for found in (*locators.NAMED.finditer(text), *locators.PREFIXED.finditer(text)):
        if found.start() < end and start < found.end():
            start, end = min(start, found.start()), max(end, found.end())
    excerpt, first = masked(text[start:end]), masked(text[:start]).count("\n") + 1
    return {"text": excerpt, "status": "exact", "lines": [first, first + excerpt.count("\n")] if item.lines else []}


def _in_file(text: str, item: Evidence) -> Json | None:
    """None if the format cannot find the excerpt in the file's own lines, as in a PDF, or cannot mask it safely.

    It wants lines with a secret whole and masked, and has no way to mark a secret that it does not know.
    """
    if not item.lines or item.lines[-1] > text.count("\n") + 1:
        return None
    span = slice(item.lines[0] - 1, item.lines[-1])
    lines, pieces = "\n".join(text.split("\n")[span]), locators.REDACTION.split(item.quote)
    if not all(piece in lines for piece in pieces) or not (longest := max(map(str.strip, pieces), key=len)):
        return None
    if masked(lines) == lines:
        return {"text": longest, "status": "exact", "lines": item.lines} if item.redactions else {}
    # Its mask may leave part of a secret showing.
    if masked(unlabelled("\n".join(redact(text).text.split("\n")[span]))) != masked(lines):
        return None
    return {"text": masked(lines).strip(), "status": "redacted-exact", "lines": item.lines}


def describe(state: State, ref: str, authority: str, pins: Pins) -> list[Json]:
    """The source that its excerpts name. If that is a copy of them, the file follows, so that a change to it shows."""
    source = state.sources[ref]
    standing = "stale" if ref in pins.stale else "pinned" if source.digest else "unavailable"
    standing = "unpinned" if source.kind == "resource" else standing
    common = {
        "id": source_id(ref),
        "available": standing != "unavailable",
        # Nothing shows that a command or a connector only reads.
        "authority": authority if source.kind in ("file", "url") else "unavailable",
        "observedAt": source.at,
        "validationState": standing,
    }
    if not _is_on_disk(source):
        return [_copied(state, source, pins.captures.get(ref, source.digest)) | common]
    file = _local(state, source) | common
    if ref not in pins.captures or ref in pins.stale:
        return [file]
    return [_copied(state, source, pins.captures[ref]) | common, file | {"id": f"{source_id(ref)}-file"}]


def _copied(state: State, source: Source, copied: str) -> Json:
    details = source.details
    capture = {"capturePath": capture_path(source.ref), "captureDigest": copied} if copied else {}
    if source.kind == "url":
        return {"kind": "url", "url": source.snapshot or source.ref} | capture
    if source.kind != "command" or "resource" in details:
        named = details.get("resource", source.ref.removeprefix("resource:"))
        named = f"file:{named}" if _is_on_disk(source) else named
        system, _, name = named.partition(":" if source.kind == "file" else "/")
        token = {"retrievalToken": digest_json([details.get("argv", source.ref), source.at])} if capture else {}
        resource = {"system": system.strip() or "unknown", "resourceId": name.strip() or "unknown"}
        return {"kind": "connected-resource"} | resource | token | capture
    return {
        "kind": "command-output",
        "argv": details["argv"],
        "cwd": absolute(state, os.path.expanduser(details["cwd"])),  # noqa: PTH111 (it never raises)
        "exitStatus": details["exit_status"],
        "outputPath": capture_path(source.ref),
        "outputDigest": copied,
        "environmentNames": details["environment_names"],
    }


def _local(state: State, source: Source) -> Json:
    """One source for each file, so that a verifier's brief names no file that its claims do not cite."""
    path = absolute(state, source.ref)
    content = source.details.get("content_hash", digest(""))  # A file that has gone since it was cited has none.
    for repository in settings_of(state.frame).repositories:
        root = absolute(state, repository["root"])
        if path.startswith(prefix := posixpath.join(root, "")):
            return {
                "kind": "repository",
                **repository,
                "root": root,
                "contentHashes": {path.removeprefix(prefix): content},
            }
    return {"kind": "file", "path": path, "contentHash": content}


def evidence_record(name: str, item: Evidence, source: Json, provenance: Json, pins: Pins) -> Json:
    status = "invalid" if item.grade != "matched" else "redacted-exact" if item.redactions else "exact"
    fitted = pins.excerpts.get(key_of(item), {"text": item.quote, "status": status, "lines": item.lines})
    status = "stale" if item.source in pins.stale else fitted["status"]
    locator = locators.identity(source)
    if source["kind"] == "repository":
        locator["path"] = next(iter(source["contentHashes"]))
    if fitted["lines"] and "retrievedAt" not in locator:
        locator |= {"lineStart": fitted["lines"][0], "lineEnd": fitted["lines"][-1]}
    elif item.lines and source.get("system") in ("git", "dep", "file"):
        locator["fieldOrSection"] = f"lines {item.lines[0]}-{item.lines[-1]}"
    redaction = {"applied": True, "categories": list(item.redactions) or ["secret-like"], "originalPersisted": False}
    return {
        "id": name,
        "sourceId": source["id"],
        "locator": locator,
        "displayExcerpt": fitted["text"],
        "observedAt": source["observedAt"],
        **({} if status == "redacted-exact" else {"contentHash": digest_json(fitted["text"])}),
        "locatorValidation": {"status": status, "validatedAt": source["observedAt"]},
        "provenance": provenance,
    } | ({"redaction": redaction} if item.redactions or fitted["text"] != item.quote else {})
