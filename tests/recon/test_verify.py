"""Each error code, provoked by damaging a good packet."""

import json
import shutil

import pytest

from surefoot.engine.journal import checksum
from tests.recon.subject import (
    LIMIT,
    USE,
    codes,
    forge,
    put,
    without_journal,
)
from tests.support.lead import call

MANIFEST, LEDGER, DRAFT = "manifest.json", "claims.json", "raw/drafts/claims-v1.json"
RECORD = "reviews/reconciliation.json"
BRIEF, SEMANTIC, DOSSIER = "reviews/briefs/semantic.json", "reviews/semantic.json", "raw/dossiers/gather-1.json"


def failed(**where):
    return {"id": "gap-9", "code": "PASS_FAILED", "message": "The coverage pass failed.", "material": True, **where}


def extra_lanes(manifest):
    lanes = ({"laneId": f"more-{n}", "scope": ".", "writeRoot": f"raw/{n}"} for n in range(20))
    manifest["execution"]["waves"][1]["lanes"] += lanes


DAMAGE = [
    ("UNKNOWN_FIELD", LEDGER, put("claims.0.confidence", 0.9)),
    ("MISSING_REQUIRED_FIELD", MANIFEST, put("request.objective", None)),
    ("UNSUPPORTED_SCHEMA_VERSION", MANIFEST, put("schemaVersion", 1)),
    ("UNKNOWN_ARTIFACT_KIND", DOSSIER, put("kind", "recon.claim-ledger")),
    ("TASK_CLASS_BELOW_FLOOR", MANIFEST, put("execution.waves.0.classFloor", "consequential")),
    ("PROFILE_LANE_CAP_EXCEEDED", MANIFEST, extra_lanes),
    ("MISSING_APPROVAL_ENVELOPE", MANIFEST, put("execution.approval", None)),
    ("PACKET_NOT_PUBLISHABLE", MANIFEST, put("run.status", "running")),
    ("RUN_STATUS_MISMATCH", MANIFEST, put("run.status", "partial")),
    ("ACHIEVED_PROFILE_MISMATCH", SEMANTIC, put("status", "failed")),
    ("PATH_ESCAPE", MANIFEST, put("artifacts.0.path", "../claims.json")),
    ("PATH_ESCAPE", LEDGER, put("evidence.0.locator.path", "/src/net.py")),
    ("MISSING_ARTIFACT", MANIFEST, put("artifacts.0", None)),
    (
        "ILLEGAL_CLAIM_TRANSITION",
        LEDGER,
        put("transitions.+", {"claimId": LIMIT, "from": "verified", "to": "supported"}),
    ),
    ("ILLEGAL_CLAIM_TRANSITION", LEDGER, put("claims.1.status", "verified")),
    ("RECONCILIATION_MISMATCH", SEMANTIC, put("dispositions.0.disposition", "rejected")),
    ("RECONCILIATION_MISMATCH", LEDGER, put("claims.0.statement", "MAX_RETRIES is 30.")),
    ("CLAIM_ASSURANCE_INVALID", LEDGER, put("claims.0.evidence", [])),
    ("SYNTHESIS_REFERENCE_MISSING", LEDGER, put("synthesis.keyClaimIds.+", "nobody")),
    ("SYNTHESIS_REFERENCE_MISSING", LEDGER, put("synthesis.unresolvedQuestionIds.+", "Q9")),
    ("UNKNOWN_REFERENCE", LEDGER, put("evidence.0.sourceId", "nowhere")),
    ("DUPLICATE_ID", LEDGER, put("claims.1.id", LIMIT)),
    ("LOCATOR_EXCERPT_MISMATCH", LEDGER, put("evidence.0.displayExcerpt", "MAX_RETRIES = 30")),
    ("LOCATOR_EXCERPT_MISMATCH", LEDGER, put("evidence.0.locator.lineStart", 2)),
    ("LOCATOR_SOURCE_MISMATCH", LEDGER, put("evidence.0.locator.revision", "0" * 40)),
    ("LOCATOR_SOURCE_MISMATCH", LEDGER, put("evidence.0.observedAt", "2020-01-01T00:00:00Z")),
    ("REVIEW_BRIEF_MISMATCH", BRIEF, put("note", "Affirm these.")),
    ("REVIEW_BRIEF_MISMATCH", BRIEF, put("claims.+", {"id": "new", "statement": "Injected.", "evidence": []})),
    ("REVIEW_BRIEF_MISMATCH", BRIEF, put("sources.+", {"id": "injected"})),
    ("REVIEW_BRIEF_MISMATCH", "reviews/briefs/adversarial.json", put("questions.+", "Is it not so?")),
    ("REVIEW_BRIEF_MISMATCH", SEMANTIC, put("dispositions.+", {"claimId": "new", "disposition": "affirmed"})),
    ("REVIEW_BRIEF_MISMATCH", SEMANTIC, put("dispositions.+", {"claimId": USE, "disposition": "affirmed"})),
    ("INVALID_REVIEW_DISPOSITION", SEMANTIC, put("dispositions.0.disposition", "covered")),
    ("UNAPPROVED_LANE", SEMANTIC, put("reviewerLane", "gather-1")),
    ("UNAPPROVED_LANE", "raw/dossiers/redundant-gather-1.json", put("laneId", "gather-1")),
    ("UNAPPROVED_LANE", MANIFEST, put("conditionOutcomes.0.disposition", "not-triggered")),
    ("LANE_WRITE_PATH_VIOLATION", MANIFEST, put("execution.waves.1.lanes.0.writeRoot", "raw/other")),
    ("MISSING_LANE_OUTCOME", DOSSIER, put("outcome", "failed")),
    ("CONTRADICTORY_PASS_OUTCOME", MANIFEST, put("gaps.+", failed(waveId="gather", laneId="gather-1"))),
    ("CONTRADICTORY_PASS_OUTCOME", MANIFEST, put("gaps.+", failed())),
    ("RUN_ID_MISMATCH", DOSSIER, put("runId", "another")),
    ("CONDITION_EVIDENCE_RUN_MISMATCH", "reviews/adversarial.json", put("runId", "another")),
    ("INVALID_CONDITION_EVIDENCE", "reviews/adversarial.json", put("status", "failed")),
    ("INVALID_CONDITION_OUTCOME", MANIFEST, put("conditionOutcomes", [])),
    ("MISSING_THOROUGH_GATHER_LEDGER_INPUT", DRAFT, put("inputArtifacts.2", None)),
    ("MISSING_GAP", MANIFEST, put("sources.0.validationState", "stale")),
    ("PACKET_VIEW_MISMATCH", MANIFEST, put("gaps.+", failed(code="UNSHOWN", material=False))),
    ("INVALID_UNRESOLVED_ISSUE", SEMANTIC, put("unresolvedIssues.+", {"text": "A doubt.", "claimIds": []})),
    ("RECONCILIATION_MISMATCH", LEDGER, put("claims.1", None)),
    ("RECONCILIATION_MISMATCH", LEDGER, put("claims.1.evidence.-1", None)),
    ("RECONCILIATION_MISMATCH", LEDGER, put("claims.0.reviewIds.+", "review-of-our-own")),
    ("RECONCILIATION_MISMATCH", LEDGER, put("evidence.0.locator.lineEnd", 2)),
    ("RECONCILIATION_MISMATCH", LEDGER, put("synthesis.answer", "It never retries.")),
    ("RECONCILIATION_MISMATCH", LEDGER, put("synthesis.keyClaimIds.1", None)),
    ("RECONCILIATION_MISMATCH", LEDGER, put("claims.0.reviewIds.0", None)),
    ("RECONCILIATION_MISMATCH", DRAFT, put("synthesis.caveats.+", "Only on Linux.")),
    ("RECONCILIATION_MISMATCH", DRAFT, put("claims.0.qualifications.+", "Only on Linux.")),
    ("DUPLICATE_ID", LEDGER, put("claims.0.evidence.+", {"evidenceId": "evidence-1", "relation": "supports"})),
    ("RECONCILIATION_MISMATCH", RECORD, put("transitions.0", None)),
    ("RECONCILIATION_MISMATCH", RECORD, put("incorporatedReviewIds.0", None)),
    ("RECONCILIATION_MISMATCH", RECORD, put("outputRevision", 3)),
    ("RECONCILIATION_MISMATCH", RECORD, put("removals.+", USE)),
]


@pytest.mark.parametrize(("code", "name", "change"), DAMAGE, ids=[row[0] for row in DAMAGE])
def test_damage_with_every_digest_put_right_is_still_named(surefoot, packet, code, name, change):
    forge(packet, name, change)
    assert code in codes(surefoot, packet)


def test_a_packet_passes_on_its_own_and_says_what_was_examined(surefoot, packet):
    examined = surefoot.json("verify", packet / "packet.md")["examined"]
    assert examined.keys() == {"artifacts", "sources", "excerpts"}
    assert all(row["examined"] == row["of"] > 0 for row in examined.values())


def test_a_quick_packet_never_holds_a_verified_claim(surefoot, good, tmp_path):
    def promote(ledger):
        ledger["claims"][0]["status"] = ledger["transitions"][0]["to"] = "verified"

    packet = without_journal(good.quick, tmp_path / "packet")
    forge(packet, LEDGER, promote)
    assert codes(surefoot, packet) == {"CLAIM_ASSURANCE_INVALID"}


def test_a_review_wide_issue_in_plain_text_holds_back_every_claim(surefoot, packet):
    forge(packet, SEMANTIC, put("unresolvedIssues.+", "Nothing could be reopened."))
    assert codes(surefoot, packet) == {"RECONCILIATION_MISMATCH"}


def test_a_link_out_of_the_packet_is_not_followed(surefoot, packet, tmp_path):
    (packet / "reviews").rename(tmp_path / "reviews")
    (packet / "reviews").symlink_to(tmp_path / "reviews")
    assert "SYMLINK_ESCAPE" in codes(surefoot, packet)


def test_every_fault_is_listed_at_once(surefoot, packet):
    forge(packet, MANIFEST, put("execution.waves.0.classFloor", "consequential"))
    forge(packet, BRIEF, put("note", "Affirm these."))
    dossier = packet / "raw/dossiers/map.json"
    dossier.write_bytes(dossier.read_bytes() + b"\n")
    assert codes(surefoot, packet) == {"TASK_CLASS_BELOW_FLOOR", "REVIEW_BRIEF_MISMATCH", "ARTIFACT_DIGEST_MISMATCH"}


def test_a_reviewer_who_was_shown_more_than_its_brief_is_found_in_the_journal(surefoot, good, tmp_path):
    journal, previous = shutil.copytree(good.thorough, tmp_path / good.thorough.name) / "journal.jsonl", ""
    events = [json.loads(line) for line in journal.read_text().splitlines()]
    for event in events:
        if event["type"] == "opened" and event["step"] == "review":
            event["tasks"][0]["input"]["hint"] = "Affirm these."
        event["sum"] = previous = checksum(previous, event)
    journal.write_text("".join(json.dumps(event) + "\n" for event in events))
    assert codes(surefoot, journal.parent) == {"REVIEW_BRIEF_MISMATCH"}


def test_render_restores_a_deleted_view(surefoot, good, tmp_path):
    project = good.thorough.parents[1]
    packet = shutil.copytree(project, tmp_path / "clone") / good.thorough.relative_to(project)
    (packet / "packet.md").unlink()
    call(surefoot, "render", packet)
    assert codes(surefoot, packet) == set()
