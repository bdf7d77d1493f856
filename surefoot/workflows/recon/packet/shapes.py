"""The shape of each file in a packet. Unknown keys fail."""

from typing import Any

from surefoot.errors import Fault
from surefoot.evidence.states import WEAKEST_FIRST
from surefoot.workflows.recon.packet import contract
from surefoot.workflows.recon.packet.schemas import (
    ANY,
    DIGEST,
    FLAG,
    INSIDE,
    TEXT,
    TIME,
    WORDS,
    Rule,
    at_least,
    by_kind,
    check,
    listed,
    one_of,
    rule,
    schema,
)

REF = {"path": INSIDE, "digest": DIGEST}
CONTROL = rule("text, or null where the harness has no such control", type=["string", "null"], pattern=r"\S")
TARGET = dict.fromkeys(contract.TARGET_AXES[:4], TEXT) | dict.fromkeys(contract.TARGET_AXES[4:], CONTROL)
TASK_CLASS = one_of(contract.TASK_CLASSES, "INVALID_TASK_CLASS")
APPROVAL = {"type": one_of([contract.APPROVAL], "MISSING_APPROVAL_ENVELOPE"), "approvedAt": TIME}

WAVE = {
    "waveId": TEXT,
    "mode": one_of(contract.ASSIGNMENTS, "INVALID_WAVE_MODE"),
    "taskClass": TASK_CLASS,
    "classFloor": TASK_CLASS,
    "selectionReason": rule("the reason for this class and target", "MISSING_SELECTION_REASON", **WORDS),
    "target?": TARGET,
    "conditional": FLAG,
    "lanes": [{"laneId": TEXT, "scope": TEXT, "writeRoot": Rule(INSIDE, code="INVALID_WRITE_ROOT")}],
}
CONDITION = {
    "conditionId": TEXT,
    "destinationWaveId": TEXT,
    "afterWaveIds": [TEXT],
    "predicate": one_of(("insufficient-evidence", "unresolved-material-challenge"), "INVALID_CONDITION_PREDICATE"),
    "maxActivations": one_of([1], "INVALID_CONDITION_LIMIT"),
}
EXECUTION = {
    "target": TARGET,
    "authority": one_of(("provider-enforced", "contract-enforced"), "INVALID_AUTHORITY_LEVEL"),
    "maxConcurrency": at_least(1),
    "deadlineSeconds": at_least(1),
    "retryLimit": at_least(0),
    "waves": [WAVE],
    "conditions": [CONDITION],
    "reconciliation?": ANY,  # it has one right value, which `routing` compares
    "approval?": ANY,  # a draft has none, so `routing.unapproved` checks it
}

CAPTURE = {"capturePath?": INSIDE, "captureDigest?": DIGEST}
RESOURCE = {"system": TEXT, "resourceId": TEXT, "resourceVersion?": TEXT, "retrievalToken?": TEXT}
HASHES = rule("digests by paths", "PATH_ESCAPE", type="object", propertyNames=INSIDE, additionalProperties=DIGEST)
SOURCE_KINDS: dict[str, dict[str, Any]] = {
    "repository": {"root": TEXT, "revision": TEXT, "dirty": FLAG, "contentHashes": HASHES},
    "file": {"path": TEXT, "contentHash": DIGEST},
    "url": {"url": TEXT, "validatorState?": {"etag?": TEXT, "lastModified?": TEXT} | CAPTURE} | CAPTURE,
    "command-output": {
        "argv": [rule("text", type="string")],
        "cwd": TEXT,
        "exitStatus": at_least(0),
        "outputPath": INSIDE,
        "outputDigest": DIGEST,
        "environmentNames": [TEXT],
    },
    "connected-resource": RESOURCE | CAPTURE,
}
EVERY_SOURCE = {
    "id": TEXT,
    "available": FLAG,
    "authority": one_of(("provider-enforced", "contract-enforced", "unavailable"), "INVALID_AUTHORITY_LEVEL"),
    "observedAt": TIME,
    "validationState": one_of(("pinned", "unpinned", "stale", "invalid", "unavailable"), "INVALID_SOURCE_STATE"),
}
SOURCE = by_kind({kind: EVERY_SOURCE | own for kind, own in SOURCE_KINDS.items()})

LINES = {"lineStart": at_least(1), "lineEnd": at_least(1)}
LOCATOR = by_kind(
    {
        "repository": {"path": INSIDE, "revision": TEXT} | LINES,
        "file": {"path": TEXT, "lineStart?": at_least(1), "lineEnd?": at_least(1)},
        "url": {"url": TEXT, "retrievedAt": TIME, "fragment?": TEXT, "validatorToken?": TEXT},
        "command-output": {"artifactPath": INSIDE, "commandDigest": DIGEST} | LINES,
        "connected-resource": RESOURCE | {"retrievedAt": TIME, "fieldOrSection?": TEXT},
    }
)
EVIDENCE = {
    "id": TEXT,
    "sourceId": TEXT,
    "locator": LOCATOR,
    "displayExcerpt": TEXT,
    "observedAt": TIME,
    "contentHash?": DIGEST,
    "locatorValidation": {
        "status": one_of(("exact", "redacted-exact", "stale", "invalid"), "INVALID_LOCATOR_STATE"),
        "validatedAt": TIME,
    },
    "provenance": REF,
    "redaction?": {"applied": FLAG, "categories": [TEXT], "originalPersisted": one_of([False], "UNREDACTED_SECRET")},
}

STATE = one_of(WEAKEST_FIRST, "INVALID_CLAIM_STATE")
RELATION = one_of(("supports", "contradicts", "qualifies", "context"), "INVALID_EVIDENCE_RELATION")
TRANSITION = {"claimId": TEXT, "from": STATE, "to": STATE}
CLAIM = {
    "id": TEXT,
    "statement": TEXT,
    "status": STATE,
    "evidence": [{"evidenceId": TEXT, "relation": RELATION}],
    "qualifications": [TEXT],
    "reviewIds": [TEXT],
    "derivedFrom": [REF],
    "challenges": [{"id": TEXT, "material": FLAG, "status": TEXT}],
}
LEDGER = {
    "runId": TEXT,
    "revision": at_least(1),
    "inputArtifacts": [REF],
    "synthesis": {"answer": TEXT, "keyClaimIds": [TEXT], "caveats": [TEXT], "unresolvedQuestionIds": [TEXT]},
    "evidence": [EVIDENCE],
    "claims": [CLAIM],
    "unresolvedQuestions": [{"id": TEXT, "question": TEXT}],
    "transitions": [TRANSITION],
}

GAP = {"id": TEXT, "code": TEXT, "message": TEXT, "material": FLAG, "waveId?": TEXT, "laneId?": TEXT}
STATUSES = ("preparing", "awaiting-approval", "running", *contract.PUBLISHABLE, "failed")
MANIFEST: dict[str, Any] = {
    "run": {
        "id": TEXT,
        "topic": TEXT,
        "status": one_of(STATUSES, "INVALID_RUN_STATUS"),
        "requestedProfile": one_of(contract.PROFILES, "INVALID_PROFILE"),
        "achievedProfile": one_of([*contract.PROFILES, None], "INVALID_PROFILE"),
        "createdAt?": TIME,
        "updatedAt?": TIME,
    },
    "request": {"objective": TEXT, "outputPath": TEXT, "contextReferences": [ANY]}
    | {key: [TEXT] for key in ("questions", "includedScope", "excludedScope")},
    "execution": EXECUTION,
    "sources": [SOURCE],
    "artifacts": [REF],
    "gaps": [GAP | {key: [TEXT] for key in ("sourceIds?", "claimIds?", "coverageFindingIds?")}],
    "conditionOutcomes": [
        {
            "conditionId": TEXT,
            "disposition": one_of(("triggered", "not-triggered", "unresolved"), "INVALID_CONDITION_OUTCOME"),
            "reason": TEXT,
            "evidence": [REF],
        }
    ],
}

DOSSIER = (
    dict.fromkeys(("id", "runId", "waveId", "laneId"), TEXT)
    | {"mode": one_of(("map", "gather", "compile"), "INVALID_WAVE_MODE")}
    | {"outcome": one_of(("complete", "partial", "failed"), "INVALID_OUTCOME")}
    | {key: [ANY] for key in ("allowedInputs", "excludedInputs", "findings", "uncertainty", "contradictions", "gaps")}
)

MISMATCH = "REVIEW_BRIEF_MISMATCH"
ENTRY = rule("a claim", MISMATCH, type="object", required=["id"], properties={"id": Rule(TEXT, code=MISMATCH)})
# Whatever else a brief holds is compared with the draft, so that an injected note reads as a mismatch.
BRIEF = {
    "id": rule("a short lowercase name", MISMATCH, type="string", pattern=r"^[a-z0-9][a-z0-9._-]{0,63}\Z"),
    "createdAt": TIME,
    "mode": one_of(dict.fromkeys(kind.brief for kind in contract.REVIEWS.values()), MISMATCH),
    "claims?": [ENTRY],
    "provisionalStatements?": [ENTRY],
}

SCOPED = {"text": TEXT, "claimIds": Rule(schema([TEXT]), minItems=1)}  # one that names nothing holds nothing back
ISSUES = [TEXT, schema(SCOPED), schema({"text": TEXT, "scope": one_of(["global"], "")})]
NOTHING = rule("an empty list", "RECONCILIATION_MISMATCH", const=[])
EVERY_RESULT = {
    "id": TEXT,
    "runId": TEXT,
    "reviewerLane": TEXT,
    "status": one_of(("complete", "failed"), "INVALID_OUTCOME"),
    "permittedInputs": [REF],
    "excludedInputs": [TEXT],
    "newEvidence": [EVIDENCE],
    "evidenceAssociations?": [{"evidenceId": TEXT, "claimId": TEXT, "relation": RELATION}],
    "coverageFindings": [
        dict.fromkeys(("id", "gapId", "code", "message"), TEXT) | {"material": FLAG, "claimIds": [TEXT]}
    ],
    "unresolvedIssues": [rule("text, or text with claimIds or scope", "INVALID_UNRESOLVED_ISSUE", anyOf=ISSUES)],
}
RECONCILIATION = EVERY_RESULT | {
    "reviewKind": one_of(["reconciliation"], "INVALID_REVIEW_KIND"),
    "inputLedger": REF | {"revision": at_least(1)},
    "outputRevision": at_least(1),
    "incorporatedReviewIds": [TEXT],
    "transitions": [TRANSITION],
    "coverageDispositions?": [ANY],
    **dict.fromkeys(("dispositions", "additions?", "removals?", "removalDispositions?"), NOTHING),
}


def _result(kind: contract.ReviewKind) -> dict[str, Any]:
    own = {
        "reviewKind": one_of([kind.name], "INVALID_REVIEW_KIND"),
        "brief": REF,
        "dispositions": [{"claimId": TEXT, "disposition": one_of(kind.verdicts, "INVALID_REVIEW_DISPOSITION")}],
    }
    return EVERY_RESULT | own | ({"contradictionDispositions": [ANY]} if kind.name == contract.RESOLUTION else {})


LEDGERS = (contract.LEDGER, contract.DRAFT, contract.RECONCILED)
# Each file's kind follows from its path, so nothing can pass for a kind that it is not.
KINDS: dict[str, tuple[str, Any]] = {
    contract.MANIFEST: ("packet-manifest", MANIFEST),
    **dict.fromkeys(LEDGERS, ("claim-ledger", LEDGER)),
    **{kind.path: ("review-result", _result(kind)) for kind in contract.REVIEWS.values()},
    contract.RECONCILIATION: ("review-result", RECONCILIATION),
}


def check_file(path: str, value: Any) -> list[Fault]:
    is_brief = path.startswith(contract.BRIEFS)
    kind, shape = ("review-brief", BRIEF) if is_brief else KINDS.get(path, ("raw-dossier", DOSSIER))
    header = contract.header(kind)
    shape = {
        "kind": one_of([header["kind"]], "UNKNOWN_ARTIFACT_KIND"),
        "schemaVersion": one_of([header["schemaVersion"]], "UNSUPPORTED_SCHEMA_VERSION"),
        **shape,
    }
    if is_brief and isinstance(value, dict):
        value = {key: item for key, item in value.items() if key in shape or f"{key}?" in shape}
    return listed(check(value, shape, f"{path}:$"))


class Shapes:
    """Checks one packet's files. Its ledger's revisions share most rows, and one that has passed is not read again."""

    def __init__(self) -> None:
        self._sound: set[tuple[str, str]] = set()

    def check(self, path: str, value: Any) -> list[Fault]:
        if path not in LEDGERS or not isinstance(value, dict):
            return check_file(path, value)
        lists = {key: rows for key, rows in value.items() if key in LEDGER and isinstance(rows, list)}
        new = {key: [row for row in rows if (key, repr(row)) not in self._sound] for key, rows in lists.items()}
        if check_file(path, value | new):
            return check_file(path, value)  # for the rows' true places
        self._sound.update((key, repr(row)) for key, rows in new.items() for row in rows)
        return []
