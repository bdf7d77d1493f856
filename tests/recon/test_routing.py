"""`prepare-routing` on manifests that no run of ours wrote."""

import json
import subprocess
import sys

import pytest

from surefoot.bundle import bundle
from surefoot.workflows.recon.packet.contract import RECONCILIATION_PLAN
from tests.recon.foreign import TARGET, manifest, wave
from tests.recon.subject import put
from tests.support.lead import call


@pytest.fixture
def prepare(surefoot):
    def run(*changes, profile="quick", flags=("--format", "json"), target=None, code=0):
        value = manifest(profile)
        for path, new in changes:
            put(f"execution.{path}", new)(value)
        surefoot.write("m.json", json.dumps(value))
        surefoot.write("t.json", json.dumps(target))
        return call(surefoot, "prepare-routing", "--manifest", "m.json", *flags, code=code)

    return run


def test_the_preview_spells_out_each_wave_and_the_worst_case(prepare):
    own = TARGET | {"model": "small", "effort": "low"}
    changes = ("waves.1", wave("gather", 4) | {"target": own}), ("retryLimit", 5), ("approval", None)
    preview = json.loads(prepare(*changes).stdout)
    assert [row["target"] for row in preview["waves"]] == [TARGET, own, TARGET]
    assert (preview["approvalState"], preview["limits"]["worstCaseLaneAttempts"]) == ("draft", 12)
    assert preview["profileCaps"] == {"maxLanes": 4, "maxConcurrency": 4, "maxConditions": 0}


def test_the_markdown_shows_the_whole_envelope_as_text(prepare):
    text = prepare(("waves.0.selectionReason", "<b>a</b>\n# b"), profile="standard", flags=()).stdout
    for shown in ("approval: recorded", "effort null", "insufficient-evidence", "600 s", "reviews/semantic.json"):
        assert shown in text
    assert "\\<b>a\\</b> # b" in text


@pytest.mark.parametrize(
    ("code", "profile", "path", "value"),
    [
        ("UNKNOWN_FIELD", "quick", "target.temperature", 0),
        ("MISSING_REQUIRED_FIELD", "quick", "target.effort", None),
        ("MISSING_REQUIRED_FIELD", "quick", "waves.0.target", {"model": "m"}),
        ("MISSING_REQUIRED_FIELD", "quick", "maxConcurrency", True),
        ("MISSING_REQUIRED_FIELD", "quick", "waves.0.lanes", []),
        ("MISSING_SELECTION_REASON", "quick", "waves.0.selectionReason", " "),
        ("MISSING_APPROVAL_ENVELOPE", "quick", "approval.approvedAt", "soon"),
        ("INVALID_AUTHORITY_LEVEL", "quick", "authority", "unavailable"),
        ("TASK_CLASS_BELOW_FLOOR", "quick", "waves.0.classFloor", "hard-reasoning"),
        ("PROFILE_LANE_CAP_EXCEEDED", "quick", "waves.1", wave("gather", 5)),
        ("PROFILE_LANE_CAP_EXCEEDED", "standard", "waves.1", wave("gather", 7)),
        ("PROFILE_CONCURRENCY_CAP_EXCEEDED", "quick", "maxConcurrency", 5),
        ("INVALID_PROFILE_SINGLETON_LANE_COUNT", "standard", "waves.3", wave("semantic-verification", 2)),
        ("DUPLICATE_ID", "quick", "waves.1.waveId", "map"),
        ("DUPLICATE_WAVE_OUTPUT", "quick", "waves.1.lanes.0.writeRoot", "raw/map/"),
        ("INVALID_WRITE_ROOT", "quick", "waves.1.lanes.0.writeRoot", "raw/../../src"),
        ("WAVE_MODE_NOT_ALLOWED_FOR_PROFILE", "quick", "waves.+", wave("coverage")),
        ("INCOMPLETE_PROFILE_TOPOLOGY", "quick", "waves.2", None),
        ("OUT_OF_ORDER_PROFILE_TOPOLOGY", "quick", "waves", [wave("gather"), wave("map"), wave("compile")]),
        ("INVALID_TERMINAL_TOPOLOGY", "quick", "reconciliation", RECONCILIATION_PLAN),
        ("INVALID_TERMINAL_TOPOLOGY", "standard", "reconciliation", None),
        ("INVALID_RECONCILIATION_PATH", "standard", "reconciliation.inputLedger", "claims.json"),
        ("MISSING_WAVE_CONDITION", "standard", "conditions", []),
        ("UNCONDITIONAL_CONTRADICTION_RESOLUTION", "standard", "waves.6.conditional", False),
        ("INVALID_CONDITION_DESTINATION", "standard", "conditions.0.destinationWaveId", "cov"),
        ("INVALID_CONDITION_LIMIT", "standard", "conditions.0.maxActivations", 2),
        ("UNKNOWN_CONDITION_WAVE", "standard", "conditions.0.afterWaveIds", ["none"]),
        ("NON_FORWARD_CONDITION", "standard", "conditions.0.afterWaveIds", ["con"]),
    ],
)
def test_a_faulty_envelope_is_refused_with_its_code(prepare, code, profile, path, value):
    done = prepare((path, value), profile=profile, code=1)
    assert done.stderr.startswith(f"{code}: execution.")
    assert done.stdout == ""


def test_a_fault_names_the_value_that_was_found(prepare):
    assert 'It must be 1, not "1".' in prepare(("conditions.0.maxActivations", "1"), profile="standard", code=1).stderr


CHECK = "--wave", "gat", "--check-target", "t.json"


def test_the_approved_target_passes_in_any_order_of_keys(prepare):
    done = prepare(flags=CHECK, target=dict(reversed(TARGET.items())))
    assert json.loads(done.stdout) == {"valid": True, "waveId": "gat", "target": TARGET}


@pytest.mark.parametrize(
    ("code", "changes", "target"),
    [
        ("CONSTRUCTED_TARGET_MISMATCH", [], TARGET | {"effort": "low"}),
        ("CONSTRUCTED_TARGET_MISMATCH", [], TARGET | {"model": "M"}),
        ("CONSTRUCTED_TARGET_MISMATCH", [], TARGET | {"temperature": 0}),
        ("CONSTRUCTED_TARGET_MISMATCH", [], []),
        ("CONSTRUCTED_TARGET_MISMATCH", [("waves.1.target", TARGET | {"model": "small"})], TARGET),
        ("MISSING_APPROVAL_ENVELOPE", [("approval", None)], TARGET),
        ("UNKNOWN_APPROVED_WAVE", [("waves.1.waveId", "other")], TARGET),
    ],
)
def test_any_other_launch_is_refused(prepare, code, changes, target):
    assert prepare(*changes, flags=CHECK, target=target, code=1).stderr.startswith(f"{code}: ")


def test_bad_input_is_told_apart_from_a_faulty_envelope(prepare, surefoot):
    prepare(flags=CHECK[:2], code=2)
    surefoot.write("m.json", "{")
    assert "line 1" in call(surefoot, "prepare-routing", "--manifest", "m.json", code=2).stderr


def test_the_script_behaves_the_same_through_a_link(recon, surefoot):
    (link := surefoot.home / "link.py").symlink_to(bundle() / "scripts/prepare-routing.py")
    run = recon()
    flags = "--manifest", run.folder / "manifest.json"
    done = subprocess.run([sys.executable, link, *flags], env=surefoot.env, capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stdout) == (0, call(surefoot, "prepare-routing", *flags).stdout)
    assert done.stdout.split("\n\n", 1)[1].strip() in run.plan
