"""More runs as 0.1.0 stored them, as a checkout holds them: without `cache` or `tasks`.

Never regenerate or edit the folder `1-more`.
"""

import json
import shutil
from pathlib import Path

import pytest

from tests.recon.subject import GOOD
from tests.support.lead import task_data

FINISHED = {
    "deep-recon-refreshed": ({"verified": 0, "unverified": 2, "disputed": 0, "overturned": 1}, "Delta: refresh"),
    "deep-recon-selection": ({"verified": 0, "unverified": 4, "disputed": 0, "overturned": 0}, "Boro"),
}
UNFINISHED = {
    "recon-in-review": "packet.md",
    "deep-recon-unfinished": "research.md",
    "deep-research-at-writer": "report.md",
    "research-at-explorer": "report.md",
}


@pytest.fixture
def stored(surefoot, site):
    # Search and the archive are this test's own. The pages that the runs cite are on other hosts, long gone.
    surefoot.env["SUREFOOT_ALLOW_HOSTS"] = "127.0.0.1"
    shutil.copytree(Path(__file__).parent / "1-more", surefoot.project, dirs_exist_ok=True)
    return lambda name: next((surefoot.project / "runs" / name).iterdir())


def states(run):
    return {row["id"]: row["status"] for row in json.loads((run / "claims.json").read_bytes())["claims"]}


def faults(surefoot, run, code=0):
    """What `verify` finds, besides the warning that a checkout has no cache."""
    return {error["code"] for error in surefoot.json("verify", run, code=code)["errors"]} - {"CAPTURE_MISSING"}


@pytest.mark.parametrize("name", FINISHED)
def test_a_finished_run_opens_verifies_and_renders_with_the_states_that_it_had(surefoot, stored, name):
    run, (claims, words) = stored(name), FINISHED[name]
    before, found = states(run), surefoot.json("status", run)
    assert (found["status"], found["claims"]) == ("complete", claims)
    assert faults(surefoot, run) == set()
    for file in ("claims.json", "research.md", "research-briefing.html"):
        (run / file).unlink()
    surefoot("render", run, "--html")
    assert states(run) == before
    assert words in (run / "research.md").read_text(encoding="utf-8")
    assert (run / "research-briefing.html").is_file()
    surefoot("verify", run)


@pytest.mark.parametrize("name", UNFINISHED)
def test_an_unfinished_run_opens_verifies_and_renders(surefoot, stored, name):
    run = stored(name)
    assert surefoot.json("status", run)["status"] in ("running", "awaiting-approval")
    # A packet is not to be relied on until it is published.
    code, expected = (1, {"PACKET_NOT_PUBLISHABLE"}) if name == "recon-in-review" else (0, set())
    assert faults(surefoot, run, code) == expected
    before = states(run)
    (run / "claims.json").unlink()
    surefoot("render", run)
    assert states(run) == before
    assert faults(surefoot, run, code) == expected


@pytest.mark.parametrize("name", UNFINISHED)
def test_an_unfinished_run_goes_on_and_publishes(surefoot, stored, name):
    run = stored(name)
    step = surefoot.json("next", run, code=None)
    if step["status"] == "awaiting-approval":
        step = surefoot.json("approve", run)
    assert step["status"] == "running"
    done = surefoot.json("next", run, "--finish", code=None)
    assert done["status"] == "partial"
    assert (run / UNFINISHED[name]).is_file()
    surefoot("verify", run)


def test_reviews_that_were_under_way_are_answered_in_todays_words_beside_one_in_the_old(surefoot, stored):
    run = stored("recon-in-review")
    step = surefoot.json("next", run, code=None)
    for _ in range(4):  # Its new steps need a new approval, before or after the reviews.
        for task in step["launch"]:
            result = GOOD[task["role"]](task_data(Path(task["brief"]).read_text(encoding="utf-8")))
            surefoot("submit", "--task", task["handle"], json.dumps(result))
        step = surefoot.json("approve" if step["status"] == "awaiting-approval" else "next", run, code=None)
    assert (step["status"], step["claims"]) == ("complete", {"verified": 2})
