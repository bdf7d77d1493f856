"""The local sibling, and what any run makes of earlier ones."""

import json

import pytest
from markdown_it import MarkdownIt

from tests.support.lead import Lead, claim
from tests.support.pumps import LIFT, lift, research
from tests.support.site import article

QUESTION = "How does the client retry requests?"


def explore(surefoot, retries=3, *flags, question=QUESTION, script=None):
    lines = [f"The client retries a failed request {retries} times.", "Requests time out after 30 seconds."]
    surefoot.write("docs/net.md", "\n\n".join(lines))
    claims = [claim(line, "docs/net.md", key=line) for line in lines]
    return Lead(surefoot, "research", question, *flags).play({"author": {"claims": claims}} | (script or {}))


def test_a_local_run_cites_file_and_line_and_makes_no_request(surefoot, site):
    lead = explore(surefoot)
    assert (lead.last["status"], lead.last["claims"]) == ("complete", {"supported": 2})
    assert "30 seconds. ([`docs/net.md:3`][1b])" in lead.report
    assert "[1b]: ../../docs/net.md#L3" in lead.report
    assert not site.requests


def test_a_passage_that_no_reviewer_read_is_shown_inside_its_fence(surefoot):
    code = "if late:\n        retry()  # ```\n# <b>done</b>"
    surefoot.write("net.py", f"def send():\n    {code}\n")
    lead = Lead(surefoot, "research", QUESTION, "--fact").play(
        {"draft": {"claims": [claim("It retries.", "net.py", code)]}}
    )
    assert [token.content for token in MarkdownIt().parse(lead.report) if token.type == "fence"] == [f"{code}\n"]


def test_a_second_run_over_unchanged_sources_reports_nothing_new(surefoot):
    first, second = explore(surefoot), explore(surefoot)
    assert "diff" not in first.last
    assert second.last["diff"] == {"new": 0, "changed": 0, "known": 2, "gone": 0}
    assert len(second.given("draft")["earlier_findings"]) == 2
    assert second("diff", first.folder, second.folder).stdout.startswith("Nothing moved")


@pytest.mark.parametrize("flags", [(), ("--no-prior",)])
def test_one_changed_figure_shows_as_changed(surefoot, flags):
    first, second = explore(surefoot, 3), explore(surefoot, 5, *flags)
    [moved] = json.loads(second("diff", first.folder, second.folder, "--json").stdout)["moved"]
    assert (moved["kind"], "5 times" in moved["statement"], "3 times" in moved["was"]) == ("changed", True, True)
    assert second.last.get("diff") == (None if flags else {"new": 0, "changed": 1, "known": 1, "gone": 0})
    assert ("1 changed" in second.report.split("## Answer")[0]) == (not flags)


def test_a_change_is_news_only_once(surefoot):
    diffs = [explore(surefoot, retries).last.get("diff") for retries in (3, 5, 5, 5)]
    assert diffs[2] == diffs[3] == {"new": 0, "changed": 0, "known": 2, "gone": 0}


def test_a_coloured_log_is_quoted_as_it_looks(surefoot):
    surefoot.write("ci.log", "\x1b[31mFAILED\x1b[0m the login test timed out after 30 seconds\n")
    run = surefoot.json("run", "research", "Why did the login test time out?", "--worker", "extractive", "--yes")
    assert run["claims"] == {"supported": 1}


@pytest.mark.parametrize("code", ["\0", "\a", "\x1a"])
def test_a_stray_control_code_in_a_file_loses_no_passage(surefoot, code):
    surefoot.write("notes.md", f"The client retries a failed request 3 times.{code}\nIt waits between the tries.\n")
    run = surefoot.json("run", "research", "How often does the client retry?", "--worker", "extractive", "--yes")
    assert run["claims"] == {"supported": 1}
    surefoot("verify", run["run"])


def test_a_scope_with_no_file_is_no_pass(surefoot):
    assert surefoot.json("run", "research", "Why?", "--worker", "extractive", "--yes", code=1)["status"] == "partial"


def test_a_miss_in_the_files_leaves_the_webs_answer_standing(surefoot, pages):
    surefoot.write("notes.md", "Nothing to do with it.")
    flags = ("--scope", ".", "--worker", "extractive", "--yes")
    assert surefoot.json("run", "deep-research", "pump lifts water", *flags)["open_questions"] == []


def test_a_narrower_run_finds_a_broader_one_and_an_unrelated_one_does_not(surefoot):
    first = explore(surefoot)
    assert first.folder.name in Lead(surefoot, "research", "Client retry: which backoff do requests use?").plan
    assert "Builds on" not in Lead(surefoot, "research", "Which licence covers the fonts?").plan
    assert "Builds on" in Lead(surefoot, "research", "Which licence covers the fonts?", "--prior", first.folder).plan


def test_a_quote_that_has_left_its_page_is_seen_by_code_and_is_no_evidence(surefoot, site, pages):
    research(surefoot, [lift(pages)])
    site.add("/limits", article("Limits", "We no longer make it."))
    second = research(surefoot, [])
    assert second.last["diff"]["gone"] == 1
    assert f"No longer in its source: {LIFT}" in second.report
    assert second.claims == {}


def test_a_worker_judges_what_goes_against_the_users_notes(surefoot):
    surefoot.write("notes.md", "We never retry.")
    surefoot.write("net.md", "The client retries a failed request 3 times.")
    lead = Lead(surefoot, "research", QUESTION, "--context", "notes.md").play(until="draft")
    lead.work("draft", "read", "net.md")
    contrary = {"differences": [{"claim": "s1.1", "relation": "contrary", "was": "We never retry."}]}
    lead.play({"draft": {"markdown": "The client retries 3 times [@s1.1]."} | contrary})
    assert lead.report.split("## What is new\n\n")[1].startswith("- Contrary to what was believed: The client retries")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_memory_is_written_only_when_accepted_and_only_once(surefoot, encoding):
    notes = surefoot.write("notes.md", "Café\r\nMine.".encode(encoding))
    surefoot.write(".surefoot/config.toml", '[workflow]\nmemory_files = ["notes.md"]\n')
    lead = explore(surefoot)
    assert "surefoot remember" in lead.last["text"]
    assert "Nothing was written" in lead("remember", lead.folder).stdout
    assert notes.read_bytes().decode(encoding) == "Café\r\nMine."
    for _ in range(2):
        lead("remember", lead.folder, 2)
    *kept, added, end = notes.read_bytes().decode(encoding).split("\r\n")
    assert (kept, added.startswith("- Requests time out after 30 seconds. (`docs/net.md`"), end) == (
        ["Café", "Mine."],
        True,
        "",
    )
    assert "no proposal 9" in lead("remember", lead.folder, 9, code=2).stderr


def test_status_lists_the_projects_runs(surefoot):
    assert "no runs yet" in surefoot("status").stdout
    lead = explore(surefoot)
    assert [(row["status"], row["run"]) for row in surefoot.json("status")] == [("complete", str(lead.folder))]
    assert "done     draft" in surefoot("status", lead.last["report"]).stdout
