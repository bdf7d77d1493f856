"""What is approved, where the packet goes, and what happens when a lane fails."""

import json
import sys

import pytest

from tests.recon.subject import CHALLENGER, CLAIMS, GOOD, LIMIT, QUESTION, codes
from tests.support.lead import call


def waves(run):
    return {wave["mode"]: wave for wave in run.manifest["execution"]["waves"]}


def test_before_approval_there_is_a_manifest_and_nothing_else_happens(recon):
    run = recon("--harness", "codex", "--wave-model", "gather=small", "--wave-effort", "gather=low")
    for shown in (
        "model `small`, effort `low`",
        "floor mechanical-recon",
        "contract-enforced",
        "concurrency 3",
        "900 s",
    ):
        assert shown in run.plan
    run("approve", run.folder, "--decline")
    assert (run.next()["launch"], run.manifest["run"]["status"]) == ([], "awaiting-approval")
    assert "approval" not in run.manifest["execution"]
    assert run.claims == {}
    assert not (run.folder / "packet.md").exists()
    assert codes(run.surefoot, run.folder) == {"PACKET_NOT_PUBLISHABLE"}


def test_each_lane_is_launched_with_its_waves_target(recon):
    flags = "--model", "big", "--wave-model", "gather=small", "--agent-type", "general", "--harness", "codex"
    run = recon(*flags).play()
    assert [run.seen[lane]["target"] for lane in ("map", "gather-1")] == [{"model": "big"}, {"model": "small"}]
    assert {task["agent"] for task in run.seen.values()} == {"general"}
    assert set(run.manifest["execution"]["approval"]) == {"type", "approvedAt"}


def test_a_control_that_the_harness_lacks_is_null(recon):
    run = recon("--harness", "claude", "--effort", "high")
    assert run.manifest["execution"]["target"]["effort"] is None
    assert "no control of the effort" in run.plan
    assert run.approve()["launch"][0]["target"] == {}


@pytest.mark.parametrize(
    ("flags", "named"),
    [
        (("--wave-model", "gathr=x"), "Did you mean 'gather'"),
        (("--wave-model", "gather"), "WAVE=VALUE"),
        (("--wave-class", "gather=easy"), "no task class"),
        (("--wave-class", "contradiction-resolution=mechanical-recon"), "TASK_CLASS_BELOW_FLOOR"),
        (("--agents", "7"), "1 to 6"),
        (("--retry-limit", "2"), "at most once"),
        (("--scope", "scr"), "no such file"),
        (("--scope", "./my docs"), "no such file"),
        (("--project", "nowhere"), "no such file or folder"),
        (("--url", "ftp://example.com"), "no http"),
        (("--profile", "deep"), "quick, standard, thorough"),
    ],
)
def test_a_bad_flag_is_refused_and_leaves_no_folder(surefoot, flags, named):
    assert named in call(surefoot, "start", "recon", QUESTION, *flags, code=2).stderr
    assert not (surefoot.project / "research").exists()


def test_a_harness_that_cannot_run_the_target_leaves_the_run_awaiting_approval(recon):
    run = recon("--model", "absent")
    run.approve()
    assert run.next("--unavailable", "--reason", "no such model")["status"] == "awaiting-approval"
    assert run.manifest["gaps"][0]["message"] == "provider/dispatch: no such model"
    run("amend", run.folder, "--model", "present")
    assert run.approve()["launch"][0]["target"] == {"model": "present"}
    assert run.play().verified().last["status"] == "complete"


def test_a_change_needs_approval_and_does_not_rewrite_what_has_run(recon):
    run = recon("--model", "first").play(until="compile")
    run("amend", run.folder, "--model", "second")
    assert run.next()["launch"] == []
    run.play().verified()
    assert waves(run)["gather"]["target"]["model"] == "first"
    assert run.seen["compile"]["target"] == {"model": "second"}


@pytest.mark.parametrize("flags", [("--profile", "quick"), ("--scope", "src"), ("--agents", "3"), ("--model", "other")])
def test_a_wave_that_has_begun_cannot_be_reshaped(recon, flags):
    run = recon("--agents", "2").play(until="gather-1")
    run.submit("gather-1", GOOD["gather"])
    assert "Cannot be approved" in run("amend", run.folder, *flags).stdout
    assert "start a new run" in run("approve", run.folder, code=1).stderr


def test_resuming_needs_approval_and_reruns_no_accepted_lane(recon):
    run = recon("--agents", "2", "--profile", "quick").play(until="gather-1")
    run.work("gather-1", "brief")
    assert run.next("--resume")["status"] == "awaiting-approval"
    run.approve()
    assert run.launched == ["gather-2"]
    assert run.play().verified().last["unfinished_lanes"] == ["gather-1"]


def test_strict_needs_a_provider_that_confines_its_workers(recon, surefoot):
    run = recon("--strict", "--harness", "claude")
    assert "provider/dispatch" in run("approve", run.folder, code=1).stderr
    command = "run", "recon", "MAX_RETRIES", "--profile", "quick", "--strict", "--yes", "--worker"
    assert surefoot.json(*command, "surefoot worker", code=1)["status"] == "blocked"
    assert surefoot.json(*command, "extractive")["status"] == "complete"


def test_the_destinations_in_order_and_always_a_new_folder(recon, surefoot):
    def parent(*flags):
        return recon(*flags).folder.parent.relative_to(surefoot.project).as_posix()

    assert parent() == "research"
    (surefoot.project / ".oat/repo/reference/evidence").mkdir(parents=True)
    assert parent() == ".oat/repo/reference/evidence"
    assert parent("--project", "src") == "src/references/evidence"
    assert parent("--project", "src", "--output", "out") == "out"
    first, second = recon(), recon()
    assert first.folder != second.folder
    assert first.folder.name == "{topic}-{id}".format(**first.manifest["run"])


def test_a_scope_may_be_a_description(recon):
    run = recon("--scope", "retry loops and their callers", "--scope", "src")
    run("amend", run.folder, "--profile", "quick")
    assert run.play().manifest["request"]["includedScope"] == ["src", "retry loops and their callers"]
    assert run.given("gather-1")["focus"] == ["retry loops and their callers"]


def test_a_larger_scope_gets_more_lanes_and_each_has_work(recon, surefoot):
    for number in range(50):
        surefoot.write(f"src/m{number}.py", "")
    run = recon().play().verified()
    assert len(waves(run)["gather"]["lanes"]) == 2
    assert run.given("gather-1")["angle"] != run.given("gather-2")["angle"]
    assert len(run.claims[LIMIT]["derivedFrom"]) == 2


@pytest.mark.parametrize(
    ("result", "label"), [(None, "worker"), ({"outcome": "blocked", "note": "No file."}, "source availability")]
)
def test_one_failed_lane_gives_a_partial_packet_at_the_achieved_profile(recon, result, label):
    run = recon("--agents", "2").play({"gather-2": result}).verified()
    [gap] = run.manifest["gaps"]
    assert (gap["code"], gap["waveId"], gap["laneId"], gap["material"]) == ("PASS_FAILED", "gather", "gather-2", True)
    assert (run.last["status"], run.last["profile"]["achieved"]) == ("partial", "standard")
    assert f"{label}: in the gather pass" in run.last["text"]
    assert {task["attempt"] for task in run.last["tasks"]} == {1}
    assert run.next("--resume")["status"] == "partial"


@pytest.mark.parametrize(("limit", "attempts"), [(0, 1), (1, 2)])
def test_a_refused_launch_is_tried_again_only_as_approved(recon, limit, attempts):
    run = recon("--retry-limit", limit).play(until="coverage")
    for _ in range(attempts):
        assert "coverage" in run.launched
        assert "provider/dispatch" in run.next("--refused", "coverage", "--reason", "agent thread limit")["text"]
    assert "coverage" not in run.launched
    assert [row["label"] for row in run.play().verified().last["failures"]] == ["provider/dispatch"]
    assert set(run.states.values()) == {"unresolved"}


@pytest.mark.parametrize("script", [{}, {"adversarial": CHALLENGER}])
def test_a_refused_review_goes_on_under_a_new_approval_and_nothing_else_runs_again(recon, script):
    run = recon().play(script, until="coverage")
    run.next("--refused", "coverage")
    assert "`--resume` tries again" in run.play(script).verified().last["text"]
    assert run.next("--resume")["status"] == "awaiting-approval"
    assert not (run.folder / "packet.md").exists()
    run("amend", run.folder, "--wave-model", "coverage=other")
    assert [(task["task"], task["target"]) for task in run.approve()["launch"]] == [("coverage", {"model": "other"})]
    assert (run.play(script).verified().last["status"], run.states[LIMIT]) == ("complete", "verified")
    assert [task["id"] for task in run.last["tasks"] if task["attempt"] > 1] == ["coverage"]


@pytest.mark.parametrize(("agents", "first", "resumed"), [(1, "failed", "complete"), (2, "partial", "partial")])
def test_a_refused_gatherer_goes_on_only_if_nothing_was_built_on_the_others(recon, agents, first, resumed):
    run = recon("--agents", agents).play(until="gather-1")
    run.next("--refused", "gather-1")
    assert run.play().last["status"] == first
    assert ("needs a new run" in run.last["text"]) == (resumed == "partial")
    run.next("--resume")
    assert run.play().verified().last["status"] == resumed


def test_an_accepted_lane_is_not_run_again_by_calling_it_refused(recon):
    run = recon("--retry-limit", 1).play(until="coverage")
    run.work("coverage", "brief")
    assert "coverage failed (worker), and is not tried again" in run.next("--refused", "coverage")["text"]


def test_an_overdue_lane_is_left_to_finish(recon):
    run = recon("--deadline", "0.001").play(until="gather-1")
    assert "overdue" in run.next()["text"]
    assert run.play().verified().last["status"] == "complete"


def test_a_result_outlives_a_broken_stream(recon):
    run = recon().play(until="gather-1")
    run.submit("gather-1", {"claims": CLAIMS})
    run.next("--lost", "gather-1", "--reason", "stream closed")
    assert (run.play().verified().last["status"], run.gaps) == ("complete", ["PROVIDER_DIAGNOSTIC"])
    assert "stream closed" in run.section("Failed or Omitted Passes")


def test_with_no_gathering_there_is_no_packet(recon):
    run = recon().play({"gather": None})
    assert (run.last["status"], run.last["report"], run.manifest["run"]["status"]) == ("failed", None, "failed")
    assert not (run.folder / "packet.md").exists()
    assert run.file("raw/failure.json")["failures"][0]["task"] == "gather-1"
    assert codes(run.surefoot, run.folder) == {"PACKET_NOT_PUBLISHABLE"}


@pytest.mark.parametrize(("lane", "achieved"), [("map", None), ("compile", "standard")])
def test_without_a_map_or_a_compiler_the_claims_still_come_out(recon, lane, achieved):
    run = recon().play({lane: None}).verified()
    assert (run.last["status"], run.last["profile"]["achieved"]) == ("partial", achieved)
    assert "MAX_RETRIES is 3." in run.section("Key Claims").replace("\\", "")


def test_finding_nothing_is_a_partial_packet_that_says_so(recon):
    run = recon().play({"gather": {"gaps": [{"text": "Any retry."}]}}).verified()
    assert (run.last["status"], run.last["open_questions"]) == ("partial", ["What limits the retries?"])
    assert set(run.gaps) == {"PASS_OMITTED", "QUESTION_UNANSWERED", "NOT_FOUND"}


@pytest.mark.parametrize(
    ("until", "status"), [("map", "failed"), ("gather-1", "failed"), ("compile", "partial"), ("semantic", "partial")]
)
def test_stopping_publishes_what_there_is(recon, until, status):
    run = recon("--profile", "thorough").play(until=until)
    assert run.next("--finish")["status"] == status
    assert codes(run.surefoot, run.folder) == ({"PACKET_NOT_PUBLISHABLE"} if status == "failed" else set())


def test_an_invalid_result_from_a_process_is_terminal(recon, surefoot):
    surefoot.write("w.py", 'print(\'{"questions": 1, "claims": 1}\')')
    result = surefoot.json("run", "recon", QUESTION, "--worker", f"'{sys.executable}' w.py", "--yes", code=1)
    assert {(task["attempt"], task["failure"]) for task in result["tasks"]} == {(1, "invalid")}
    assert (result["status"], result["failures"][0]["label"]) == ("failed", "contract validation")


@pytest.mark.parametrize(
    ("profile", "status", "state"), [("quick", "complete", "supported"), ("standard", "partial", "unresolved")]
)
def test_with_no_model_the_packet_is_honest_and_the_tree_untouched(recon, surefoot, tmp_path, profile, status, state):
    def tree():
        return {path: path.is_file() and path.read_bytes() for path in surefoot.project.rglob("*")}

    before, flags = tree(), ("--scope", "src", "--output", tmp_path / "out", "--worker", "extractive", "--yes")
    result = surefoot.json("run", "recon", "What is MAX_RETRIES?", "--profile", profile, *flags, code=None)
    assert (result["status"], list(result["claims"]), tree()) == (status, [state], before)
    assert codes(surefoot, result["run"]) == set()


def test_another_workflow_takes_a_packet_as_context(recon, surefoot):
    packet = recon().play().folder
    started = json.loads(call(surefoot, "start", "research", "What next?", "--context", packet, "--json").stdout)
    [task] = json.loads(call(surefoot, "approve", started["run"], "--json").stdout)["launch"]
    assert "Evidence packet" in call(surefoot, "brief", "--task", task["handle"]).stdout
