"""The run's sources and evidence in the packet's shapes."""

import posixpath
from collections.abc import Iterator

from surefoot.files import digest, digest_json
from surefoot.model import Evidence, Json, Source
from surefoot.state import State
from surefoot.workflows.recon.names import PIN_STEP
from surefoot.workflows.recon.packet import locators


def cited(state: State) -> Iterator[Evidence]:
    for result in (progress.result for progress in state.tasks.values() if progress.result):
        yield from (item for claim in result.claims for item in claim.evidence if item.grade != "mismatch")
        yield from (item for review in result.reviews for item in review.evidence if item.grade == "matched")


def source_id(ref: str) -> str:
    return f"source-{digest(ref)[7:17]}"


def capture_path(ref: str) -> str:
    return f"raw/captures/{source_id(ref)}.txt"


def describe(state: State, authority: str) -> dict[str, Json]:
    """A descriptor for each cited source, by its ref. No other file is hashed."""
    stale = state.checks.get(PIN_STEP) or ()
    found = {}
    for ref in sorted({item.source for item in cited(state)}):
        source = state.sources[ref]
        standing = "stale" if ref in stale else "pinned" if source.digest else "unavailable"
        standing = "unpinned" if source.kind == "resource" else standing
        found[ref] = _own_keys(state, source) | {
            "id": source_id(ref),
            "available": standing != "unavailable",
            # Nothing shows that a command or a connector only reads.
            "authority": authority if source.kind in ("file", "url") else "unavailable",
            "observedAt": source.at,
            "validationState": standing,
        }
    return found


def _own_keys(state: State, source: Source) -> Json:
    details = source.details
    capture = {"capturePath": capture_path(source.ref), "captureDigest": source.digest} if source.digest else {}
    if source.kind == "file":
        return _local(state, source)
    if source.kind == "url":
        return {"kind": "url", "url": source.snapshot or source.ref} | capture
    if source.kind == "resource" or "resource" in details:
        system, _, name = details.get("resource", source.ref.removeprefix("resource:")).partition("/")
        token = {"retrievalToken": digest_json([details["argv"], source.at])} if capture else {}
        resource = {"system": system.strip() or "unknown", "resourceId": name.strip() or "unknown"}
        return {"kind": "connected-resource"} | resource | token | capture
    return {
        "kind": "command-output",
        "argv": details["argv"],
        "cwd": details["cwd"],
        "exitStatus": details["exit_status"],
        "outputPath": capture_path(source.ref),
        "outputDigest": source.digest,
        "environmentNames": details["environment_names"],
    }


def _local(state: State, source: Source) -> Json:
    """One source for each file, so that a verifier's brief names no file that its claims do not cite."""
    on_a_drive = source.ref[1:3] == ":/"
    path = source.ref if on_a_drive else posixpath.join(state.frame.facts["root"], source.ref)
    content = source.details.get("content_hash", digest(""))  # A file that has gone since it was cited has none.
    for repository in state.frame.facts["repositories"]:
        if path.startswith(prefix := posixpath.join(repository["root"], "")):
            return {"kind": "repository", **repository, "contentHashes": {path.removeprefix(prefix): content}}
    return {"kind": "file", "path": path, "contentHash": content}


def evidence_record(name: str, item: Evidence, source: Json, provenance: Json) -> Json:
    locator = locators.identity(source)
    if source["kind"] == "repository":
        locator["path"] = next(iter(source["contentHashes"]))
    if item.lines and "retrievedAt" not in locator:
        locator |= {"lineStart": item.lines[0], "lineEnd": item.lines[-1]}
    status = "invalid" if item.grade != "matched" else "redacted-exact" if item.redactions else "exact"
    redaction = {"applied": True, "categories": list(item.redactions), "originalPersisted": False}
    return {
        "id": name,
        "sourceId": source["id"],
        "locator": locator,
        "displayExcerpt": item.quote,
        "observedAt": source["observedAt"],
        "contentHash": digest_json(item.quote),
        "locatorValidation": {"status": status, "validatedAt": source["observedAt"]},
        "provenance": provenance,
    } | ({"redaction": redaction} if item.redactions else {})
