"""Manifests and packets as another program might write them: to the format, with none of our names or layout."""

import json

from surefoot.files import digest
from surefoot.workflows.recon.packet.contract import DRAFT, RECONCILIATION, RECONCILIATION_PLAN, REVIEWS, header
from surefoot.workflows.recon.packet.reviews import EXCLUDED

TARGET = {"provider": "p", "route": "r", "role": "w", "model": "m"} | dict.fromkeys(
    ("effort", "reasoningMode", "serviceTier")
)
RESOLUTION = "contradiction-resolution"


def wave(mode, lanes=1):
    root = REVIEWS[mode].path if mode in REVIEWS else f"raw/{mode}"
    rows = [{"laneId": f"{mode}{n}", "scope": "src", "writeRoot": root + str(n or "")} for n in range(lanes)]
    classes = dict.fromkeys(("taskClass", "classFloor"), "mechanical-recon")
    return {
        "waveId": mode[:3],
        "mode": mode,
        **classes,
        "selectionReason": "x",
        "conditional": mode == RESOLUTION,
        "lanes": rows,
    }


def manifest(profile="quick"):
    execution = {
        "target": dict(TARGET),
        "authority": "contract-enforced",
        "maxConcurrency": 1,
        "deadlineSeconds": 600,
        "retryLimit": 0,
        "conditions": [],
        "approval": {"type": "explicit-user-approval", "approvedAt": "2026-01-01T00:00:00Z"},
        "waves": [wave("map"), wave("gather"), wave("compile")],
    }
    if profile == "standard":
        execution["waves"] += map(wave, ("semantic-verification", "adversarial", "coverage", RESOLUTION))
        execution["reconciliation"] = dict(RECONCILIATION_PLAN)
        condition = {"conditionId": "c", "destinationWaveId": "con", "afterWaveIds": ["adv"], "maxActivations": 1}
        execution["conditions"] = [condition | {"predicate": "insufficient-evidence"}]
    scope = {"includedScope": ["src"], "excludedScope": [], "contextReferences": []}
    return {
        "kind": "recon.packet-manifest",
        "schemaVersion": 2,
        "run": {"id": "r1", "topic": "t", "status": "running", "requestedProfile": profile, "achievedProfile": None},
        "request": {"objective": "o", "questions": ["q"], "outputPath": "/out/t-r1", **scope},
        "execution": execution,
    } | {key: [] for key in ("sources", "artifacts", "gaps", "conditionOutcomes")}


AT = "2026-01-01T00:00:00Z"
NOTES = 'Pumps run in pairs.\nThe valve opens at 4 bar.\nkey = "hunter2hunter2" on site\n'
STATEMENTS = {"pairs": "Pumps run in *pairs*.", "valve": "The valve_a opens at <4 bar.", "key": "A key is on site."}
EXCERPTS = {"pairs": "run in pairs", "valve": "opens at 4 bar", "key": 'key = "[REDACTED]" on site'}
DOUBT = "The notes say at 4, not below it."
VIEW = """\
# Findings

| Status | Asked for | Reached |
|---|---|---|
| complete | {profile} | {profile} |

## Synthesis

Pumps are paired.

* Note: One site only.

## Key Claims

### pairs

State: **{state}**

> Pumps run in \\*pairs\\*.

## Contradictions and Qualifications

{fallen}

## Review Downgrades

{downgrades}

## Unresolved Questions

1. Who services them?

## Coverage Gaps

* No drawings were available.

## Failed or Omitted Passes

## Intended Routing

Model m.

## Provenance

See manifest.json.
"""


class Foreign:
    """Writes a packet about `notes.txt`. In a standard one the verifier rejects the claim on the valve."""

    def __init__(self, top, profile):
        self.folder, self.manifest, self.standard = top / "t-r1", manifest(profile), profile == "standard"
        (notes := top / "notes.txt").write_bytes(NOTES.encode())
        source = {"kind": "file", "id": "notes", "path": notes.as_posix(), "contentHash": digest(NOTES)}
        self.source = source | {"available": True, "authority": "contract-enforced"}
        self.source |= {"observedAt": AT, "validationState": "pinned"}
        self.dossier("map")
        self.gathered = self.dossier("gather")
        self.draft = self.ledger()
        self.add("claims.json", "claim-ledger", self.reconciled() if self.standard else self.draft)
        self.finish(profile)

    def add(self, path, kind, value):
        text = json.dumps(header(kind) | {"runId": "r1"} | value, indent="\t")
        (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / path).write_bytes(text.encode())
        self.manifest["artifacts"].append(ref := {"path": path, "digest": digest(text)})
        return ref

    def dossier(self, mode):
        lists = ("allowedInputs", "excludedInputs", "findings", "uncertainty", "contradictions", "gaps")
        names = {"id": mode, "waveId": mode[:3], "laneId": f"{mode}0", "mode": mode, "outcome": "complete"}
        return self.add(f"raw/{mode}/found.json", "raw-dossier", names | {key: [] for key in lists})

    def excerpt(self, name):
        locator = {"kind": "file", "path": self.source["path"]}
        return {"id": f"e-{name}", "sourceId": "notes", "displayExcerpt": EXCERPTS[name], "locator": locator}

    def evidence(self, name):
        status, redaction = "exact", {}
        if name == "key":
            status = "redacted-exact"
            redaction = {"redaction": {"applied": True, "categories": ["key"], "originalPersisted": False}}
        checked = {"locatorValidation": {"status": status, "validatedAt": AT}, "observedAt": AT}
        return self.excerpt(name) | checked | redaction | {"provenance": self.gathered}

    def claim(self, name):
        links = [{"evidenceId": f"e-{name}", "relation": "supports"}, {"evidenceId": "e-key", "relation": "context"}]
        claim = {"id": name, "statement": STATEMENTS[name], "status": "supported", "evidence": links}
        return claim | {"qualifications": [], "reviewIds": [], "derivedFrom": [self.gathered], "challenges": []}

    def ledger(self):
        synthesis = {"answer": "Pumps are paired.", "caveats": ["One site only."], "keyClaimIds": ["pairs"]}
        return {
            "revision": 1,
            "inputArtifacts": [self.gathered],
            "synthesis": synthesis | {"unresolvedQuestionIds": ["who"]},
            "evidence": list(map(self.evidence, EXCERPTS)),
            "claims": list(map(self.claim, ("valve", "pairs"))),
            "unresolvedQuestions": [{"id": "who", "question": "Who services them?"}],
            "transitions": [{"claimId": name, "from": "provisional", "to": "supported"} for name in ("valve", "pairs")],
        }

    def brief(self, mode):
        rows = [{"id": name, "statement": STATEMENTS[name]} for name in ("pairs", "valve")]
        if mode == "verify":
            rows = [row | {"evidence": [self.excerpt(row["id"]), self.excerpt("key")]} for row in rows]
            own = {"claims": rows, "sources": [self.source]}
        else:
            own = {"scope": {"included": ["src"], "excluded": []}, "questions": ["q"]}
            own["claims" if mode == "coverage" else "provisionalStatements"] = rows
        common = {"id": f"b-{mode}", "mode": mode, "createdAt": AT, "excludedInputs": EXCLUDED[mode]}
        return self.add(f"reviews/briefs/for-{mode}.json", "review-brief", common | own)

    def result(self, path, kind, lane, **own):
        lists = ("excludedInputs", "dispositions", "newEvidence", "coverageFindings", "unresolvedIssues")
        names = {"id": f"r-{kind}", "reviewKind": kind, "reviewerLane": lane, "status": "complete"}
        return self.add(path, "review-result", names | {key: [] for key in lists} | own)

    def review(self, mode):
        kind, brief = REVIEWS[mode], self.brief(REVIEWS[mode].brief)
        rows = [{"claimId": name, "disposition": kind.disposition("affirmed")} for name in ("pairs", "valve")]
        own = {"brief": brief, "permittedInputs": [brief], "dispositions": rows}
        if kind.brief == "verify":
            rows[1]["disposition"] = "rejected"
            own["unresolvedIssues"] = [{"text": DOUBT, "claimIds": ["valve"]}]
        return self.result(kind.path, kind.name, f"{mode}0", **own)

    def reconciled(self):
        draft = self.add(DRAFT, "claim-ledger", self.draft)
        inputs = [draft, *map(self.review, ("semantic-verification", "adversarial", "coverage"))]
        states, names = {"pairs": "verified", "valve": "unsupported"}, ["r-coverage", "r-semantic", "r-adversarial"]
        moves = [{"claimId": name, "from": "supported", "to": state} for name, state in states.items()]
        record = {"inputLedger": draft | {"revision": 1}, "outputRevision": 2, "incorporatedReviewIds": names}
        self.result(RECONCILIATION, "reconciliation", "controller", permittedInputs=inputs, transitions=moves, **record)
        claims = [self.claim(name) | {"status": state, "reviewIds": names} for name, state in states.items()]
        return self.draft | {"revision": 2, "claims": claims, "transitions": moves}

    def finish(self, profile):
        gap = {"id": "g", "code": "NO_DRAWINGS", "message": "No drawings were available.", "material": False}
        outcome = {"conditionId": "c", "disposition": "not-triggered", "reason": "Enough was found.", "evidence": []}
        self.manifest["run"] |= {"status": "complete", "achievedProfile": profile}
        self.manifest["request"]["outputPath"] = self.folder.as_posix()
        self.manifest |= {"sources": [self.source], "gaps": [gap], "conditionOutcomes": [outcome] * self.standard}
        (self.folder / "manifest.json").write_bytes(json.dumps(self.manifest).encode())
        view = VIEW.format(
            profile=profile,
            state="verified" if self.standard else "supported",
            fallen="* The valve\\_a opens at \\<4 bar. (`valve`, unsupported)" * self.standard,
            downgrades=f"* `valve`: {DOUBT}" * self.standard,
        )
        (self.folder / "packet.md").write_bytes(view.encode())
