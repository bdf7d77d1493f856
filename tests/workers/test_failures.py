"""Workers that misbehave, and budgets."""

import json
import sys
from pathlib import Path

import pytest

from surefoot.state import seconds
from tests.workers.rig import QUOTE, events, failures, is_alive

posix = pytest.mark.skipif(sys.platform != "linux", reason="follows processes that leave their group")
LIMITED = "print:" + json.dumps({"error": {"kind": "rate-limit", "message": "Slow down", "retry_after": 0.2}})


@pytest.mark.parametrize(
    ("act", "kinds", "lost"),
    [
        ("exit:boom", ["no-output"] * 3, "exited with 1: boom"),
        ("print:", ["no-output"] * 3, "printed nothing"),
        ("print:I could not do it.", ["invalid"] * 2, "no JSON object"),
        ('print:{"gaps": 7}', ["invalid"] * 2, "must be of type array"),
        ("flood", ["invalid"] * 2, "limit of 5 MB"),
        (LIMITED, ["rate-limit"] * 4, "was rate-limited: Slow down"),
    ],
)
def test_a_failing_worker_costs_only_its_own_task(rig, act, kinds, lost):
    rig.script({"draft-2": [act] * 9}, questions=2)
    found = rig.run(code=1)
    assert (found["status"], found["claims"], found["open_questions"]) == ("partial", {"supported": 1}, ["Part X?"])
    assert failures(found["run"]) == [("draft-2", kind) for kind in kinds]
    assert len(rig.starts("draft-2")) == len(kinds)
    assert lost in Path(found["report"]).read_text()


def test_an_invalid_result_gets_one_repair_that_knows_the_fault(rig):
    rig.script({"draft": ["misquote"], "proof": ["print:Here it is:\n```json\nRESULT\n```\nDone {ok}."]})
    assert rig.run()["claims"] == {"supported": 1}
    assert "The quote is not in notes.md" in rig.starts("draft")[1]["brief"]


def test_a_provider_error_is_waited_out(rig):
    rig.script({"plan": ["exit:HTTP 503 Service Unavailable"]})
    [failed] = events(rig.run()["run"], "failed")
    assert failed["kind"] == "provider"
    assert rig.starts("plan")[1]["at"] >= seconds(failed["retry_at"]) > seconds(failed["at"])


def test_a_result_outlives_its_workers_crash_or_hang(rig):
    rig.script({"plan": ["then-crash"], "draft": ["then-hang"]})
    found = rig.run("--deadline", 4)
    assert [event["task"] for event in events(found["run"], "diagnosed")] == ["plan", "draft"]
    assert not failures(found["run"])


def test_a_missing_login_stops_the_run_until_it_is_resumed(rig):
    rig.script({"draft": ["exit:Error: not logged in"]})
    found = rig.run(code=1)
    assert (found["status"], rig.started()) == ("blocked", ["plan", "draft"])
    assert "no login" in found["reason"]
    assert rig.surefoot.json("run", "--resume", found["run"])["status"] == "complete"


def test_an_outage_is_no_finding_and_a_resume_redoes_only_that_task(rig, site):
    rig.script({"proof": [LIMITED] * 4}, source=site.add("/a", QUOTE, content_type="text/plain"))
    found = rig.run("--preset", "quick", workflow="deep-research", code=1)
    assert (found["status"], found["claims"]) == ("partial", {"supported": 1})
    before = len(rig.started())
    rig.surefoot("run", "--resume", found["run"])
    assert rig.started()[before:] == ["proof"]


@posix
def test_the_deadline_ends_a_worker_with_all_its_children(rig):
    rig.script({"draft": ["hang"]})
    found = rig.run("--deadline", 4)
    assert failures(found["run"]) == [("draft", "timeout")]
    assert [is_alive(pid) for pid in rig.pids()] == [False] * 3


def test_silence_ends_an_attempt_and_its_successor_gets_a_checkpoint(rig):
    rig.script({"plan": ["chatter"], "draft": ["read-and-hang"]})
    [failed] = events(rig.run("--interval", 2)["run"], "failed")
    assert (failed["task"], failed["reason"]) == ("draft", "no progress in two intervals of 2 s")
    assert '"read": ["notes.md"]' in rig.starts("draft")[1]["brief"]


def test_after_two_recoveries_the_run_publishes_what_it_has(rig):
    rig.script({"proof": ["chatter-for-ever"] * 9})
    found = rig.run("--deadline", 3, code=1)
    assert failures(found["run"])[-3:] == [("proof", "timeout")] * 3
    assert QUOTE in Path(found["report"]).read_text()


@pytest.mark.parametrize(("flag", "limit"), [("--max-tokens", 350), ("--max-cost", 3.5)])
def test_near_a_limit_only_the_closing_work_is_launched(rig, site, flag, limit):
    rig.script(source=site.add("/a", QUOTE, content_type="text/plain"), usage={"tokens": 100, "cost": 1})
    found = rig.run(flag, limit, "--debate", "off", workflow="deep-research", code=1)
    started = rig.started()
    assert (found["status"], started[:2]) == ("partial", ["plan", "draft"])
    assert "critic" not in started
    assert f"{flag} {limit} was nearly reached" in Path(found["report"]).read_text()
    assert "a larger one" in rig.surefoot("run", "--resume", found["run"], code=1).stderr
    assert rig.started() == started
    rig.surefoot("run", "--resume", found["run"], flag, limit * 10, "--yes")


def test_past_a_limit_nothing_is_launched(rig):
    rig.script(usage={"tokens": 100})
    assert rig.run("--max-tokens", 50, code=1)["status"] == "partial"
    assert rig.started() == ["plan"]


def test_the_clock_cuts_a_slow_task_and_leaves_the_rest(rig):
    rig.script({"draft-2": ["wait"]}, questions=2)
    found = rig.run("--max-minutes", 0.25, code=1)
    assert (found["status"], found["claims"]) == ("partial", {"supported": 1})
    assert failures(found["run"])[0] == ("draft-2", "cut-short")
    assert "join" in [event["task"] for event in events(found["run"], "issued")]
