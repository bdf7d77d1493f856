"""The worker with no model."""

import json
import shlex
import sys
from pathlib import Path

import pytest

from surefoot.workers.extractive import queries
from surefoot.workers.extractive.excerpts import statement
from tests.support.pumps import LIFT, QUESTION
from tests.workers.rig import events, failures

NET = """\
MAX_REDIRECTS = 10


class Client:
    def send(self, request):
        # A slow server gets a timeout of 30 seconds.
        return self.pool.open(request, timeout=30)
"""
WRAPPER = """
import json, subprocess, sys, jsonschema
order = sys.stdin.read()
result = subprocess.run(["surefoot", "worker"], input=order, capture_output=True, text=True, cwd="/", check=True).stdout
jsonschema.validate(json.loads(result), json.loads(order)["schema"])
print(result)
"""


def claims(found):
    return json.loads((Path(found["run"]) / "claims.json").read_text())["claims"]


def test_each_part_of_a_question_gets_its_passage(surefoot):
    surefoot.write("src/net.py", NET)
    surefoot.write("README.md", "# Client\n\nA small library, with a long history and many friends.\n")
    question = "How many redirects are followed, and what is the timeout for a slow server? Who designed the logo?"
    done = surefoot("run", "research", question, "--yes")
    assert "Using the extractive worker" in done.stderr
    assert done.stdout.startswith("```\nMAX_REDIRECTS = 10\n")
    assert "timeout of 30 seconds" in done.stdout
    report = next(surefoot.project.glob("research/*/report.md")).read_text()
    assert "No model read these sources" in report
    assert "Not found: a passage on “Who designed the logo”" in report
    assert "README" not in report


def test_nothing_relevant_gives_no_claim(surefoot):
    surefoot.write("src/net.py", NET)
    found = surefoot.json("run", "research", "At what request does tungsten carbide melt?", "--yes")
    assert (found["status"], found["claims"], len(found["open_questions"])) == ("complete", {}, 1)


@pytest.mark.parametrize("preset", ["standard", "deep"])
def test_a_web_run_quotes_pages_and_declines_every_review(surefoot, pages, preset):
    worker = shlex.join([sys.executable, str(surefoot.write("wrapper.py", WRAPPER))])
    found = surefoot.json("run", "deep-research", QUESTION, "--preset", preset, "--worker", worker, "--yes", code=1)
    assert (found["status"], list(found["claims"])) == ("partial", ["supported"])
    assert LIFT in claims(found)[0]["statement"]
    assert {kind for _, kind in failures(found["run"])} == {"declined"}


def test_another_worker_takes_up_what_was_declined(rig, pages):
    found = rig.surefoot.json("run", "deep-research", QUESTION, "--preset", "deep", "--yes", code=1)
    declined = [task for task, _ in failures(found["run"])]
    assert rig.surefoot.json("run", "--resume", found["run"], "--worker", rig.worker, code=1)["status"] == "blocked"
    assert rig.surefoot.json("run", "--resume", found["run"], "--yes")["status"] == "complete"
    assert set(declined) <= set(rig.started())
    assert "plan" not in rig.started()


@pytest.mark.parametrize("provider", ["none", "broken"])
def test_a_web_run_without_search_says_what_to_set(surefoot, site, pages, provider):
    url = site.url("/nowhere") if provider == "broken" else ""
    found = surefoot.json("run", "deep-research", QUESTION, "--yes", code=1, SUREFOOT_SEARXNG_URL=url)
    assert found["status"] == "blocked"
    assert "SUREFOOT_SEARXNG_URL" in found["reason"]
    assert not events(found["run"], "issued")
    assert surefoot.json("run", "--resume", found["run"], "--yes", code=None)["claims"]


def test_a_search_that_is_down_is_no_finding(surefoot, site):
    arguments = ["run", "deep-research", QUESTION, "--worker", "surefoot worker", "--yes"]
    found = surefoot.json(*arguments, code=1, SUREFOOT_SEARXNG_URL=site.url("/nowhere"))
    assert (found["status"], failures(found["run"])) == ("partial", [("draft", "source")])


def test_an_unknown_role_gets_empty_values(surefoot):
    fields = {"rows": {"type": "array"}, "size": {"enum": ["large", "unknown"]}, "sure": {"type": "boolean"}}
    order = {"role": "oracle", "brief": "", "schema": {"type": "object", "properties": fields}}
    assert surefoot.json("worker", stdin=json.dumps(order)) == {"rows": [], "size": "unknown", "sure": False}


@pytest.mark.parametrize(
    "task",
    [
        "",
        "[]",
        *(
            f'{{"role": "x", "brief": "", "schema": {rest}}}'
            for rest in ("3", "{}", '{"properties": {}}, "questions": [1]')
        ),
    ],
)
def test_a_malformed_task_is_bad_input(surefoot, task):
    assert "task" in surefoot("worker", stdin=task, code=2).stderr


@pytest.mark.parametrize(
    ("question", "wanted"),
    [
        ("Where are retries set in this project?", ["Where are retries set"]),
        ("What is the page size, and who reads pages?", ["What is the page size", "who reads pages"]),
        ("Does 3.11 read and write files?", ["Does 3.11 read and write files"]),
        ("What?", ["What?"]),
    ],
)
def test_a_question_is_split_into_what_it_asks(question, wanted):
    assert queries.split(question) == wanted


@pytest.mark.parametrize(
    ("source", "passage", "before", "wanted"),
    [
        (
            "a.py",
            "# The timeout.\n    timeout = 3",
            "class A:\n  def b():\n    ",
            "In `A.b`: The timeout. `timeout = 3`",
        ),
        ("a.py", "timeout = 3\n\ncolour = 4", "", "`timeout = 3`"),
        ("a.py", "MAXTIMEOUT = 3\n# A timeout is in seconds.", "", "`MAXTIMEOUT = 3`"),
        ("a.md", "## Limits\n| Timeout | 3 s |\n| Colour | red |", "", "Limits: Timeout: 3 s"),
    ],
)
def test_a_passage_reads_as_one_line(source, passage, before, wanted):
    assert statement(source, passage, "timeout", before) == wanted
