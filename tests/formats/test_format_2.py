"""Runs as format 2 stored them, which every later version must open whole. Never regenerate or edit the folder `2`."""

import json
import shutil
from pathlib import Path

import pytest

from tests.formats.test_format_1 import states
from tests.support.lead import Lead, claim, prove_all, task_data

DEEP_RECON = {"verified": 0, "unverified": 0, "disputed": 0, "overturned": 0}
# The claims; the units, with how many were affirmed and withheld; and the report, with some words of it.
STORED = {
    "deep-research": ({"supported": 1, "unsupported": 1}, (2, 1, 1), "report.md", "raises water by 120 m"),
    "deep-preset": ({"supported": 1}, (1, 1, 0), "research.md", "lifts water 120 m"),
    "research": ({"supported": 2}, (2, 2, 0), "report.md", "tried MAX_RETRIES times"),
    "recon": ({"verified": 2}, (2, 2, 0), "packet.md", "In sum"),
    "deep-recon": (DEEP_RECON | {"verified": 1, "unverified": 1}, (6, 3, 0), "research.md", "every 500 hours"),
    "deep-recon-selection": (DEEP_RECON | {"unverified": 4}, (8, 5, 0), "research.md", "Boro"),
    "audit": ({}, (5, 1, 0), "audit.md", "Contradicted by its source"),
}


@pytest.fixture
def stored(surefoot, site):
    # Search and the archive are this test's own. The pages that the runs cite are on other hosts, long gone.
    surefoot.env["SUREFOOT_ALLOW_HOSTS"] = "127.0.0.1"
    shutil.copytree(Path(__file__).parent / "2", surefoot.project, dirs_exist_ok=True)
    return lambda name: next((surefoot.project / "runs" / name).iterdir())


@pytest.mark.parametrize("name", STORED)
def test_a_finished_run_opens_verifies_and_renders_with_the_states_that_it_had(surefoot, stored, name):
    run, (claims, proof, report, words) = stored(name), STORED[name]
    journal, before, found = (run / "journal.jsonl").read_bytes(), states(run), surefoot.json("status", run)
    assert {json.loads(line)["v"] for line in journal.splitlines()} == {2}
    assert (found["status"], found["claims"]) == ("complete", claims)
    assert tuple(found["proof"][count] for count in ("units", "affirmed", "withheld")) == proof
    assert surefoot.json("verify", run)["errors"] == []
    for file in ("claims.json", report):
        (run / file).unlink()
    surefoot("render", run, "--html")
    assert states(run) == before
    assert words in (run / report).read_text(encoding="utf-8").replace("\\", "")
    assert list(run.glob("*.html"))
    assert (run / "journal.jsonl").read_bytes().startswith(journal)
    surefoot("verify", run)


def test_an_unfinished_run_is_proved_from_its_cache(surefoot, stored):
    run = stored("unfinished")
    for task in surefoot.json("next", run, "--lost", "proof", "--lost", "critic")["launch"]:
        given = task_data(Path(task["brief"]).read_text(encoding="utf-8"))
        result = prove_all(given) if task["role"] == "proofreader" else {"outcome": "done"}
        surefoot("submit", "--task", task["handle"], json.dumps(result))
    done = surefoot.json("next", run)
    assert (done["status"], done["claims"], done["proof"]["affirmed"]) == ("complete", {"supported": 1}, 1)
    surefoot("verify", run)


def test_a_stored_run_is_recalled_and_serves_as_a_prior(surefoot, stored):
    surefoot("config", "set", "research_output_path", "runs/research")
    assert "MAX_RETRIES is 3." in [row["statement"] for row in surefoot.json("recall", "MAX_RETRIES")]
    lead = Lead(surefoot, "research", "What limits retries?", "--scope", "src", "--prior", stored("research"))
    lead.play({"author": {"claims": [claim("MAX_RETRIES is 3.", "src/net.py", "MAX_RETRIES = 3")]}})
    assert lead.last["diff"] == {"new": 0, "changed": 0, "known": 1, "gone": 0}
