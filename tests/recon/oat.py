"""The rules of Open Agent Toolkit's packet validator (at 0101fd2) that `surefoot verify` does not hold every packet to.

They are restated here from its source, with no help from the package, and named by its codes.
"""

import hashlib
import json
import re
from pathlib import Path

CORE = ("semantic", "adversarial", "coverage")
PASSING = {"affirmed", "unchallenged", "covered", "resolved"}
FIRM = ("supported", "verified")


def mask(text):
    text = re.sub(r"(?i)\b(token|password|secret|api[_-]?key)\s*[:=]\s*[^\s,;]+", r"\1=[REDACTED]", text)
    return re.sub(r"\b(?:sk|ghp|xox[baprs])[-_][\w-]{8,}\b", "[REDACTED]", text)


def strings(value):
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings(item)
    elif isinstance(value, str):
        yield value


class Packet:
    def __init__(self, folder):
        self.folder, self.manifest = folder, json.loads((folder / "manifest.json").read_bytes())
        names = (ref["path"] for ref in self.manifest["artifacts"] if ref["path"].endswith(".json"))
        self.files = {name: json.loads((folder / name).read_bytes()) for name in names}
        self.ledger, self.record = self.files["claims.json"], self.files.get("reviews/reconciliation.json")
        self.prior = self.files["raw/drafts/claims-v1.json"] if self.record else self.ledger
        self.reviews = {file["reviewKind"]: file for file in self.files.values() if "brief" in file}
        self.sources = {source["id"]: source for source in self.manifest["sources"]}
        self.evidence = {item["id"]: item for item in self.ledger["evidence"]}
        self.gaps = [gap for gap in self.manifest["gaps"] if gap["material"]]
        done = {*self.reviews, *(file["waveId"] for file in self.files.values() if "waveId" in file)}
        self.achieved, needed = None, set()
        steps = {
            "quick": ("map", "gather"),
            "standard": CORE,
            "thorough": ("redundant-gather", "redundant-verification"),
        }
        for profile, more in steps.items():
            needed.update(more)
            self.achieved = profile if needed <= done else self.achieved

    def said(self, claim):
        rows = ((kind, row) for kind, review in self.reviews.items() for row in review["dispositions"])
        return {kind: row["disposition"] for kind, row in rows if row["claimId"] == claim["id"]}


def broken_rules(folder):
    packet = Packet(folder)
    for rules in (whole, sources, excerpts, claims, reviews, reconciliation if packet.record else genesis):
        yield from (code for code, holds in rules(packet) if not holds)


def whole(packet):
    yield "OUTPUT_ROOT_MISMATCH", packet.manifest["request"]["outputPath"] == packet.folder.resolve().as_posix()
    yield "UNREDACTED_SECRET", all(mask(text) == text for text in strings([packet.manifest, packet.files]))
    yield "ACHIEVED_PROFILE_MISMATCH", packet.manifest["run"]["achievedProfile"] == packet.achieved
    yield "SHADOW_RECONCILIATION", bool(packet.record) == (packet.achieved in ("standard", "thorough"))
    yield "MISSING_RECONCILIATION_RESULT", bool(packet.record) == (packet.ledger["revision"] > 1)
    for outcome in packet.manifest["conditionOutcomes"]:
        review = packet.reviews.get("adversarial", {})
        challenged = "challenged" in strings(review.get("dispositions")) and review["unresolvedIssues"]
        yield "CONDITION_PREDICATE_UNSATISFIED", outcome["disposition"] != "triggered" or challenged


def sources(packet):
    for name, source in packet.sources.items():
        places = [Path(source[key]) for key in ("root", "path", "cwd") if key in source]
        places += [packet.folder / source[key] for key in ("capturePath", "outputPath") if key in source]
        yield "NON_CANONICAL_ROOT", all(place == place.resolve(strict=True) for place in places)
        if source["validationState"] != "pinned":
            own = {key for key, item in packet.evidence.items() if item["sourceId"] == name}
            affected = [claim for claim in packet.ledger["claims"] if own.intersection(strings(claim["evidence"]))]
            gaps = (gap for gap in packet.gaps if name in gap.get("sourceIds", ()))
            yield "MISSING_SOURCE_GAP", any({claim["id"] for claim in affected} <= {*gap["claimIds"]} for gap in gaps)
            yield "CLAIM_ASSURANCE_INVALID", all(claim["status"] not in FIRM for claim in affected)


def excerpts(packet):
    for item in packet.evidence.values():
        source, locator, status = packet.sources[item["sourceId"]], item["locator"], item["locatorValidation"]["status"]
        if source["validationState"] != "pinned" or not status.endswith("exact"):
            continue
        copy = source.get("capturePath") or source.get("outputPath")
        data = (packet.folder / copy if copy else Path(source.get("root", ""), locator["path"])).read_bytes()
        yield "SOURCE_DRIFT", f"sha256:{hashlib.sha256(data).hexdigest()}" in strings(source)
        text = data.decode(errors="replace")
        if "lineStart" in locator:
            lines = text.replace("\r\n", "\n").split("\n")
            yield "INVALID_LOCATOR_RANGE", locator["lineEnd"] <= len(lines)
            text = "\n".join(lines[locator["lineStart"] - 1 : locator["lineEnd"]])
        if status == "exact":
            yield "UNREDACTED_SECRET", mask(text) == text
            yield "LOCATOR_EXCERPT_MISMATCH", item["displayExcerpt"] in text
        else:
            reproduced = mask(text).strip() == item["displayExcerpt"].strip()
            yield "INVALID_REDACTED_EVIDENCE", reproduced and item["redaction"]["applied"] and "contentHash" not in item


def claims(packet):
    needed = {*CORE, "redundant-verification"} if packet.achieved == "thorough" else set(CORE)
    for claim in packet.ledger["claims"]:
        linked, said = [link["evidenceId"] for link in claim["evidence"]], packet.said(claim)
        yield "DUPLICATE_EVIDENCE_LINK", len(set(linked)) == len(linked)
        yield "PROFILE_ASSURANCE_EXCEEDED", packet.achieved or claim["status"] not in FIRM
        if claim["status"] == "verified":
            yield "REVIEW_KIND_MISMATCH", said.keys() - {"contradiction-resolution"} == needed
            yield "REVIEW_DISPOSITION_MISMATCH", set(said.values()) <= PASSING
            yield "UNRESOLVED_VERIFICATION_CHALLENGE", not claim["challenges"]


def reviews(packet):
    drafted = {claim["id"]: claim for claim in packet.prior["claims"]}
    for review in packet.reviews.values():
        brief, judged = packet.files[review["brief"]["path"]], {row["claimId"] for row in review["dispositions"]}
        yield (
            "INVALID_UNRESOLVED_ISSUE",
            all({*row.get("claimIds", ())} <= judged for row in review["unresolvedIssues"]),
        )
        if brief["mode"] == "verify":
            for row in brief["claims"]:
                linked = [link["evidenceId"] for link in drafted[row["id"]]["evidence"]]
                yield "REVIEW_BRIEF_MISMATCH", [item["id"] for item in row["evidence"]] == linked
            remote = (source for source in brief["sources"] if source["kind"] in ("url", "connected-resource"))
            yield "MISSING_REQUIRED_FIELD", all("capturePath" in source for source in remote)
        yield "EMPTY_ASSURANCE_RESULT", review.get("contradictionDispositions") != []
        for row in review.get("contradictionDispositions", ()):
            challenges = [drafted[name]["challenges"] for name in row["claimIds"]]
            yield "CONTRADICTION_BINDING_MISMATCH", row["contradictionId"] in strings(challenges)
        for row in review["coverageFindings"]:
            gap = next(gap for gap in packet.manifest["gaps"] if gap["id"] == row["gapId"])
            yield "COVERAGE_GAP_MISMATCH", all(gap[key] == row[key] for key in ("code", "message", "claimIds"))


def genesis(packet):
    last = {move["claimId"]: move["to"] for move in packet.ledger["transitions"]}
    for claim in packet.ledger["claims"]:
        yield "CLAIM_TRANSITION_MISMATCH", last.get(claim["id"], "provisional") == claim["status"]


def reconciliation(packet):
    ledger, results = packet.ledger, {review["id"]: review for review in packet.reviews.values()}
    taken = [results[name] for name in packet.record["incorporatedReviewIds"]]
    yield "RECONCILIATION_TRANSITION_MISMATCH", packet.record["transitions"] == ledger["transitions"]
    brought = [item for review in taken for item in review["newEvidence"]]
    yield "RECONCILIATION_EVIDENCE_DRIFT", ledger["evidence"] == packet.prior["evidence"] + brought
    for before, claim in zip(packet.prior["claims"], ledger["claims"], strict=True):
        rows = (row for review in taken for row in review["evidenceAssociations"] if row["claimId"] == claim["id"])
        links = [{"evidenceId": row["evidenceId"], "relation": row["relation"]} for row in rows]
        expected = (
            before | {"evidence": before["evidence"] + links} | {key: claim[key] for key in ("status", "reviewIds")}
        )
        said = packet.said(claim)
        yield "RECONCILIATION_CONTINUITY_MISMATCH", claim == expected
        yield "RECONCILIATION_REVIEW_MISMATCH", {*claim["reviewIds"]} == {packet.reviews[kind]["id"] for kind in said}
        yield "INVALID_PROVISIONAL_GENESIS", claim["status"] != "provisional" or before["status"] == "unsupported"
        if {"rejected", "challenged"}.isdisjoint(said.values()):
            owned = (gap for gap in packet.gaps if gap["code"] == "REVIEW_DISPOSITION_OMITTED")
            lanes = {gap["laneId"] for gap in owned if claim["id"] in gap["claimIds"]}
            yield "MISSING_REVIEW_OMISSION_GAP", {*CORE} <= lanes | said.keys()
