"""A driver that is stopped, killed or out of disk."""

import json
import signal
import sys
from pathlib import Path

import pytest

from tests.support.lead import Lead
from tests.workers import scripted
from tests.workers.rig import QUOTE, events, failures, is_alive, until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses signals, and follows processes")


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP", "SIGKILL"])
def test_a_signal_leaves_no_worker_and_loses_no_work(rig, name):
    rig.script({"draft-2": ["hang"]}, questions=2)
    with rig.background(preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL)) as driver:
        until(lambda: len(rig.pids()) == 3 and len(events(rig.run_folder, "submitted")) == 2)
        driver.send_signal(getattr(signal, name))
        output, log = driver.communicate(timeout=60)
    if name == "SIGKILL":
        until(lambda: not any(map(is_alive, rig.pids())), seconds=20)
    else:
        assert driver.returncode == 128 + getattr(signal, name)
        assert json.loads(output)["resume"] in log
    assert not any(map(is_alive, rig.pids()))
    assert rig.surefoot.json("run", "--resume", rig.run_folder)["claims"] == {"supported": 2}
    assert sorted(rig.started()) == ["critic", "draft-1", "draft-2", "draft-2", "join", "plan", "proof"]
    handle = rig.starts("draft-2")[0]["task"]
    assert "given up" in rig.surefoot("submit", "--task", handle, '{"claims": []}', code=1).stderr


def test_a_result_that_was_never_filed_is_not_paid_for_twice(rig):
    run = rig.run()["run"]
    journal = rig.run_folder / "journal.jsonl"
    issued = next(event for event in events(run, "issued") if event["task"] == "draft")
    journal.write_text("".join(journal.read_text().splitlines(keepends=True)[: issued["n"]]))
    [order] = rig.starts("draft")
    result = scripted.answer(order, {"source": "notes.md", "quote": QUOTE})
    Path(order["task"], "result.json").write_text(json.dumps(result))
    assert rig.surefoot.json("run", "--resume", run)["claims"] == {"supported": 1}
    assert rig.started().count("draft") == 1


def test_a_full_disk_blocks_the_run_until_there_is_room(rig):
    import resource

    rig.script({"draft": ["wait"]})
    with rig.background() as driver:
        until(lambda: "draft" in rig.started())
        room = (rig.run_folder / "journal.jsonl").stat().st_size + 50
        resource.prlimit(driver.pid, resource.RLIMIT_FSIZE, (room, room))
        (rig.folder / "go").touch()
        found = json.loads(driver.communicate(timeout=60)[0])
    assert (found["status"], driver.returncode) == ("blocked", 1)
    assert rig.surefoot.json("run", "--resume", found["run"])["claims"] == {"supported": 1}
    assert sorted(rig.started()) == ["critic", "draft", "plan", "proof"]
    rig.surefoot("verify", found["run"])


def test_recon_reruns_no_worker_and_needs_approval_to_resume(rig):
    rig.script({"map": ["wait"]})
    with rig.background("--scope", "notes.md", "--profile", "quick", workflow="recon") as driver:
        until(rig.started)
        driver.terminate()
        driver.communicate(timeout=60)
    assert rig.surefoot.json("run", "--resume", rig.run_folder, code=1)["status"] == "blocked"
    rig.surefoot("run", "--resume", rig.run_folder, "--worker", "extractive", "--yes", code=1)
    assert failures(rig.run_folder) == [("map", "interrupted")]
    assert [event["task"] for event in events(rig.run_folder, "issued")].count("map") == 1


def test_a_lead_is_told_of_an_overdue_task_which_is_issued_again(rig):
    lead = Lead(rig.surefoot, "research", "How often?", "--deadline", "0.001")
    lead.approve()
    assert "draft is overdue" in rig.surefoot("next", rig.run_folder).stdout
    assert [event["attempt"] for event in events(rig.run_folder, "issued")] == [1, 2]


def test_a_finished_run_is_only_reported_again(rig):
    found = rig.run()
    assert rig.surefoot.json("run", "--resume", found["run"]) == found
    assert len(rig.started()) == 4
