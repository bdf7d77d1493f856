"""`surefoot run`: its contract, approval, and the choice of worker."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.cli import PROGRAM
from tests.workers.rig import QUOTE, SCRIPTED, events, until


def test_a_run_starts_one_worker_for_each_task(rig):
    rig.script(questions=2, usage={"tokens": 100, "cost": 0.25})
    found = rig.run("--output", "out")
    assert (found["status"], found["claims"], found["open_questions"]) == ("complete", {"supported": 2}, [])
    assert Path(found["run"]).parent == rig.surefoot.project.resolve() / "out"
    assert QUOTE in Path(found["report"]).read_text()
    assert sorted(rig.started()) == ["critic", "draft-1", "draft-2", "join", "plan", "proof"]
    assert found["usage"] == {"tokens": 600, "cost": 1.5, "unreported": {"tokens": 0, "cost": 0}}
    assert events(found["run"], "approved")[0]["by"] == "--yes"
    rig.surefoot("verify", found["run"])


def test_the_answer_goes_to_stdout_and_the_log_to_stderr(rig):
    done = rig.surefoot(*rig.arguments())
    assert f"On Part W: {QUOTE}" in done.stdout
    assert done.stdout.rstrip().endswith("report.md")
    assert re.search(r"^\d{4}-\d\d-\d\dT[\d:]{8}Z draft done: 1 claim$", done.stderr, re.M)
    assert "Caps: " in done.stderr
    assert "tokens unknown, cost unknown" in done.stderr


def test_nothing_launches_without_approval(rig):
    found = rig.surefoot.json("run", "research", "How often?", "--worker", rig.worker, code=1)
    assert (found["status"], found["report"], rig.started()) == ("blocked", None, [])
    assert rig.surefoot.json("run", "--resume", found["run"], code=1)["status"] == "blocked"
    assert rig.surefoot.json(*shlex.split(found["resume"])[1:])["status"] == "complete"


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize("reply", ["y", "n"])
def test_a_person_is_asked_and_sees_a_live_view(rig, reply):
    ours, theirs = os.openpty()
    arguments = [PROGRAM, "run", "research", "How often?", "--worker", rig.worker]
    os.write(ours, f"{reply}\n".encode())
    done = subprocess.run(
        arguments,
        cwd=rig.surefoot.project,
        env=rig.surefoot.env,
        stdin=theirs,
        stderr=theirs,
        stdout=theirs,
        timeout=60,
    )
    os.write(theirs, b"THE END")
    screen = ""
    while "THE END" not in screen:
        screen += os.read(ours, 65536).decode(errors="replace")
    os.close(ours), os.close(theirs)
    assert done.returncode == (reply == "n")
    assert bool(re.search(r"running +0:\d\d +draft.*\x1b\[2K", screen, re.S)) == (reply == "y")
    assert [event["by"] for event in events(rig.run_folder, "approved")] == ["person"] * (reply == "y")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["research", "Why?", "--worker", "no-such-program --flag"], "cannot run no-such-program"),
        (["research", "Why?", "--worker", "extractiv"], "Did you mean 'extractive'?"),
        (["research", "Why?", "--worker", "./notes.md"], "not executable"),
        (["research", "Why?", "--worker", "python 'a"], "no closing quotation"),
        (["research", "Why?", "--worker", ""], "--worker is empty"),
        (["research", "Why?", "--worker", "claude"], "not on the PATH"),
        (["research", "Why?", "--max-cost", "0"], "cannot be 0"),
        (["research", ""], "question is empty"),
        (["research"], "a workflow and a question"),
        (["research", "Why?", "--resume", "."], "a workflow and a question"),
        (["--resume", "."], "is not a run"),
    ],
)
def test_bad_input_makes_no_folder(rig, arguments, message):
    assert message in rig.surefoot("run", *arguments, "--yes", code=2).stderr
    assert not (rig.surefoot.project / "research").exists()


def test_a_relative_command_is_resumed_from_anywhere(rig):
    rig.surefoot.write("tools/worker.py", SCRIPTED.read_text())
    command = shlex.join([sys.executable, "tools/worker.py", str(rig.folder)])
    found = rig.surefoot.json("run", "research", "How often?", "--worker", command, code=1)
    assert rig.surefoot.json("run", "--resume", found["run"], "--yes", cwd=rig.surefoot.home)["status"] == "complete"


def test_a_command_from_a_copied_run_is_not_executed(rig):
    found = rig.surefoot.json("run", "research", "How often?", "--worker", rig.worker, code=1)
    moved = shutil.copytree(found["run"], Path(found["run"]).with_name("cloned"))
    assert "Pass --worker" in rig.surefoot("run", "--resume", moved, "--yes", code=2).stderr
    assert not rig.started()


def test_config_names_the_worker_and_model_and_hand_offs_are_only_reported(rig):
    rig.surefoot.write("~/.config/surefoot/config.toml", f"[run]\nworker = {json.dumps(rig.worker)}\n")
    rig.surefoot.write(".surefoot/config.toml", '[workflow]\nsubagent_models = ["small"]\non_complete = "touch done"')
    found = rig.surefoot.json("run", "research", "How often?", "--effort", "low", "--yes")
    assert {(order["model"], order["effort"]) for order in rig.starts()} == {("small", "low")}
    assert found["on_complete"] == ["touch done"]
    assert not (rig.surefoot.project / "done").exists()


def test_a_finished_task_frees_its_slot_at_once(rig, site):
    url = site.add("/a", QUOTE, content_type="text/plain")
    rig.script({"search-1": ["wait"]}, questions=2, source=url)
    with rig.background("--agents", 2, "--preset", "deep", workflow="deep-research") as driver:
        until(lambda: "search-against" in rig.started())
        done = {event["task"]: event["n"] for event in events(rig.run_folder, "submitted")}
        assert events(rig.run_folder, "issued")[-1]["n"] > done["search-2"]
        status = rig.surefoot.json("status", rig.run_folder)
        assert {task["id"]: task["status"] for task in status["tasks"]}["search-1"] == "running"
        assert "Another process is driving" in rig.surefoot("run", "--resume", rig.run_folder, code=1).stderr
        (rig.folder / "go").touch()
        assert driver.wait(60) == 0
