"""What a run keeps out of its committed files, and what it refuses to write from."""

import json
import os
import re
import shutil
import sys

import pytest

from surefoot.engine.journal import Run
from surefoot.model import Task
from surefoot.state import event
from tests.library.runs import ask, committed, stored
from tests.support.lead import call

OWN = """[workflow]
audience = "Zanzibar's board"
banned_sources = ["zanzibar.example"]
preferred_sources = ["wiki.zanzibar.example"]
activation_steps_prepend = ["Greet Zanzibar"]
on_complete = "Mail it to Zanzibar"
"""


def start(surefoot, *flags, workflow="deep-research"):
    started = ask(surefoot, "start", workflow, "How high does the pump lift water?", *flags)
    return Run.open(started["run"]), started["text"]


@pytest.mark.parametrize(
    "layer",
    ["~/.config/surefoot/config.toml", ".surefoot/config.user.toml", "_bmad/custom/bmad-deep-recon.user.toml"],
)
def test_personal_settings_work_and_are_never_committed(surefoot, layer):
    surefoot.write(layer, OWN)
    surefoot.write(".surefoot/config.toml", '[workflow]\nbanned_sources = ["team.example"]\n')
    run, plan = start(surefoot)
    assert "Greet Zanzibar" in plan
    assert set(run.state.frame.config["banned_sources"]) == {"team.example", "zanzibar.example"}
    task = Task("w", "writer", "Write", input={"style": {"audience": run.state.frame.config["audience"]}})
    run.record(event("opened", step="aside", tasks=[task]))
    assert Run.open(run.folder).state.tasks["w"].task.input == task.input
    assert "Mail it to Zanzibar" in call(surefoot, "next", run.folder, "--finish", code=1).stdout
    assert "zanzibar" not in committed(run.folder).lower()
    shutil.rmtree(run.folder / "cache")
    elsewhere = Run.open(run.folder).state.frame.config
    assert (elsewhere["banned_sources"], "audience" in elsewhere) == (["team.example"], False)
    call(surefoot, "verify", run.folder)


def test_an_amended_run_keeps_them_out_too(surefoot):
    run, _ = start(surefoot)
    surefoot.write(".surefoot/config.user.toml", OWN)
    assert "Greet Zanzibar" in call(surefoot, "amend", run.folder, "--preset", "quick").stdout
    assert "zanzibar" not in committed(run.folder).lower()


@pytest.mark.parametrize("is_outside", [False, True])
def test_no_path_of_this_machine_is_committed(surefoot, is_outside):
    surefoot.write(".surefoot/config.toml", '[workflow]\nactivation_steps_append = ["Read {project-root}/a.md"]\n')
    flags = ["--context", surefoot.write("~/layoffs.md", "Background."), "--scope", surefoot.write("~/lib/a.py", "1")]
    run, plan = start(surefoot, *flags, *(["--output", surefoot.home / "runs"] if is_outside else []))
    assert json.dumps(f"Read {surefoot.project.as_posix()}/a.md") in plan
    call(surefoot, "amend", run.folder, "--preset", "quick")
    run.record(event("unapproved", reason=f"Cannot read {surefoot.project / 'a.md'}."))
    call(surefoot, "next", run.folder, "--finish", code=1)
    assert run.root == surefoot.project
    assert [word for word in (str(surefoot.project.parent), "layoffs") if word in committed(run.folder)] == []


def test_one_question_on_two_branches_makes_two_folders(surefoot):
    names = set()
    for _ in range(3):
        run, _ = start(surefoot, workflow="research")
        names.add(run.folder.name)
        shutil.rmtree(run.folder)
    assert len(names) > 1


@pytest.mark.parametrize(
    "command",
    [
        ("render",),
        ("next",),
        ("note", "Hello"),
        ("retract", "draft.1", "--why", "No"),
        ("remember", "1", "--to", "notes.md"),
        ("export", "--to", "csv"),
        ("recheck",),
    ],
)
def test_nothing_is_written_from_a_journal_whose_checksums_fail(surefoot, command):
    folder = stored(surefoot, "research")
    journal = folder / "journal.jsonl"
    journal.write_text(journal.read_text().replace("3 times", "9 times"))
    before = committed(folder)
    assert "is damaged" in call(surefoot, command[0], folder, *command[1:], code=2).stderr
    assert committed(folder) == before


@pytest.mark.parametrize(
    ("command", "environment"),
    [
        (["printenv", "GITHUB_TOKEN"], {"GITHUB_TOKEN": "Zq7hunter"}),
        (["printenv", "DB_PASS"], {"DB_PASS": "Zq7h"}),
        (["printenv", "MAPS_KEY"], {"MAPS_KEY": "Zq7h2k9x4m1p8"}),
        (["echo", "--token", "Zq7hunter"], {}),
        (["echo", "--token=Zq7hunter"], {}),
        (["sh", "-c", "echo --password 'Zq7h unter'; echo done"], {}),
        (["echo", "configure", "set", "aws_secret_access_key", "Zq7h2k9x4m1p8/a3b5"], {}),
        (["echo", "redis-cli", "-a", "Zq7hunter"], {}),
        (["sh", "-c", "echo ${1#*:}", "--auth", "bob:Zq7hunter"], {}),
        (["sh", "-c", "echo ${1#-p}", "mysql", "-pZq7hunter"], {}),
        (["sh", "-c", "echo $DB_URL | cut -d: -f3"], {"DB_URL": "postgres://app:Zq7hunter@db/x"}),
        (["echo", "docker", "login", "-u", "bob", "-p", "Zq7hunter"], {}),
    ],
)
def test_a_secret_given_to_a_command_is_neither_stored_nor_printed(surefoot, command, environment):
    run, _ = start(surefoot, workflow="research")
    said = surefoot("capture", run.folder, "--", *command, PATH=os.defpath, **environment).stdout
    assert "[REDACTED:" in said
    assert "Zq7h" not in said + committed(run.folder) + committed(run.folder / "cache")


@pytest.mark.parametrize(
    ("printed", "secret", "option"),
    [
        ("$1", "tiger", "--password"),
        ("wrong PIN $1 given", "4711", "--password"),
        ("got $1 now", "471108", "--password"),
        ("as bob:$1@db", "tiger", "--password"),
        ("got $1 now", "swordfish22", "--key"),
    ],
)
def test_a_short_or_homely_password_is_not_printed(surefoot, printed, secret, option):
    run, _ = start(surefoot, workflow="research")
    said = surefoot("capture", run.folder, "--", "sh", "-c", f"echo {printed}", option, secret, PATH=os.defpath).stdout
    assert printed.replace("$1", "[REDACTED:secret]") in said
    assert not re.search(rf"\b{secret}\b", committed(run.folder))


def test_a_command_that_only_mentions_secrets_stays_readable(surefoot):
    run, _ = start(surefoot, workflow="research")
    command = "echo --no-password shop --key 2,3 --token-file auth.txt api_key src/app2.py"
    said = surefoot("capture", run.folder, "--", *command.split(), PATH=os.defpath, DB_PASSWORD="shop").stdout
    assert command.removeprefix("echo ") in said
    assert command in committed(run.folder)


@pytest.mark.parametrize(("command", "shown"), [("printenv DB_PASSWORD", "[REDACTED:secret]"), ("ls", "shop")])
def test_a_common_password_is_hidden_only_where_the_command_asks_for_it(surefoot, command, shown):
    run, _ = start(surefoot, workflow="research")
    surefoot.write("shop", "")
    said = surefoot("capture", run.folder, "--", *command.split(), PATH=os.defpath, DB_PASSWORD="shop").stdout
    assert f"\n{shown}\n" in said


def test_a_captured_command_leaves_no_secret(surefoot):
    run, _ = start(surefoot, workflow="research")
    secret, show = "correct horse battery", "import os; print(os.environ['DB_PASSWORD'])"
    surefoot("capture", run.folder, "--", sys.executable, "-c", show, "curl", "-u", "bob:t0ps3cret", DB_PASSWORD=secret)
    stored_text = committed(run.folder) + committed(run.folder / "cache")
    assert ("command:1" in stored_text, secret in stored_text, "t0ps3cret" in stored_text) == (True, False, False)
