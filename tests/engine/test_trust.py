"""A run folder that arrives with a repository."""

import json
import shutil

import pytest

from tests.support.lead import Lead, call, claim


def cloned(surefoot, lead):
    """The project is replaced by a copy of itself, caches and all."""
    old = surefoot.project.rename(surefoot.project.with_name("old"))
    shutil.copytree(old, surefoot.project)
    return lead


@pytest.mark.parametrize("name", ["~/vendor/net.txt", ".env"])
def test_its_approval_opens_nothing_that_a_new_run_could_not(surefoot, name):
    file = surefoot.write(name, "RETRIES = 3\n")
    lead = cloned(surefoot, Lead(surefoot, "research", "Retries?", "--scope", file).play(until="draft"))
    for verb, *rest in (("read", file), ("search", "retries"), ("brief",)):
        assert "another checkout" in lead.work("draft", verb, *rest, code=1).stderr
    turn = lead.next()
    assert (turn["status"], turn["launch"]) == ("awaiting-approval", [])
    assert "another checkout" in turn["text"]
    lead.approve()
    assert "RETRIES" in lead.work("draft", "read", file).stdout


def test_nor_does_it_for_an_unattended_run_or_an_import(surefoot):
    report = surefoot.write("~/report.md", "# Pumps\n\nA pump lifts water.\n")
    lead = Lead(surefoot, "deep-recon", "Pumps", "--import", report)
    lead.approve()
    cloned(surefoot, lead)
    assert lead.next()["status"] == "awaiting-approval"
    assert not (lead.folder / "imports").exists()
    done = call(surefoot, "run", "--resume", lead.folder, "--worker", "extractive", "--json", code=1)
    assert json.loads(done.stdout)["status"] == "blocked"


def test_one_that_stays_inside_the_project_goes_on(surefoot):
    surefoot.write("src/net.py", "RETRIES = 3\n")
    lead = cloned(surefoot, Lead(surefoot, "research", "Retries?", "--scope", "src").play(until="draft"))
    assert lead.next()["status"] == "running"
    assert "RETRIES" in lead.work("draft", "read", "src/net.py").stdout


def test_its_worker_command_is_not_run_even_at_the_same_path(surefoot):
    started = call(surefoot, "run", "research", "Retries?", "--worker", "git status", "--json", code=1)
    cloned(surefoot, None)
    done = call(surefoot, "run", "--resume", json.loads(started.stdout)["run"], "--yes", code=2)
    assert "not started here" in done.stderr


@pytest.mark.parametrize("name", ["~/vendor/net.txt", ".env"])
def test_a_recheck_opens_no_more_than_a_new_run_could(surefoot, name):
    line = "The client retries a failed request 3 times."
    files = [surefoot.write(each, f"{line}\n") for each in (name, "notes.md")]
    claims = [claim(line, str(file), id=f"c{number}") for number, file in enumerate(files)]
    scope = [word for file in files for word in ("--scope", file)]
    lead = Lead(surefoot, "research", "Retries?", *scope).play({"draft": {"claims": claims}})
    for file in files:
        file.write_text(line.replace("3", "4"))
    assert json.loads(call(surefoot, "recheck", "--json", code=1).stdout)["counts"]["changed"] == 2
    cloned(surefoot, lead)
    rows = json.loads(call(surefoot, "recheck", "--json", code=1).stdout)["claims"]
    assert [row["change"] for row in rows] == ["unknown", "changed"]
    assert "another checkout" in rows[0]["passages"][0]["note"]
