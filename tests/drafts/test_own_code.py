"""Questions about the user's own files: the firewall, inventories and experiments."""

import json

import pytest

from tests.support.lead import Lead, claim
from tests.support.pumps import LIFT, lift

CODE = '''class OrrinWell:
    """Feeds the Tamar site from the lower aquifer at night only."""
    def top_up(self):
        acme_pump.set_height(self.depth_m, host="well7.corp.example")  # e.g. 10.20.30.40
'''
NOTES = "## 1. The height (line 4)\n\nThe well sets the pump's height [@s1.4]."


@pytest.fixture
def lead(surefoot, pages):
    surefoot.write("src/wells.py", CODE)
    lead = Lead(surefoot, "deep-research", "Will our use of the pump break?", "--scope", "src").play(until="survey")
    lead.work("survey", "read", "src/wells.py")
    return lead


def test_the_files_go_first_and_the_answer_cites_line_and_manual_side_by_side(lead, pages):
    script = {
        "survey": {"markdown": NOTES, "ask_the_web": ["How high does set_height go?"], "public_names": ["set_height"]},
        "draft-1": {"claims": [lift(pages)]},
        "join": "The height that it sets may pass the pump's 120 m [@s1.4; @s2.2].",
    }
    lead.play(script)
    assert list(lead.seen) == ["survey", "draft-1", "join", "proof"]
    assert "120 m ([`src/wells.py:4`][1a]) [[2a]]." in lead.report
    assert "Only generic questions go" in lead.plan
    assert [word for word in ("wells.py", "Orrin", "our use") if word in lead.brief("draft-1")] == []
    assert "You have 24 calls" in lead.brief("draft-1")
    assert (LIFT in lead.brief("join"), "use no network" in lead.brief("join")) == (True, True)
    assert "Tamar" not in (lead.folder / "journal.jsonl").read_text()


def test_lines_that_a_section_has_cited_are_not_repeated_beside_a_page(lead, pages):
    script = {
        "survey": {"markdown": NOTES, "ask_the_web": ["How high does the pump go?"]},
        "draft-1": {"claims": [lift(pages)]},
        "join": "The well sets the height [@s1.4]. That may pass the pump's 120 m [@s1.4; @s2.2].",
    }
    assert "the height ([`src/wells.py:4`][1a]). That may pass the pump's 120 m [[2a]]." in lead.play(script).report


@pytest.mark.parametrize(
    ("question", "public"),
    [
        ("Is OrrinWell safe?", ["OrrinWell"]),
        ("Why would top_up fail?", ["top_up"]),
        ("What does wells.py need?", ["wells.py"]),
        ("Is depth_m in metres?", []),
        ("Is DEPTH_M in metres?", []),
        ("Why would topUp fail?", ["topUp"]),
        ("Does corp.example answer?", []),
        ("Does 10.20.30.40 answer?", []),
        ("Does well7.corp.example answer?", []),
        ("Is the Tamar site dry?", []),
        ("Can one pump from the lower aquifer at night only?", []),
    ],
)
def test_a_question_with_a_private_name_or_text_never_reaches_the_web(lead, question, public):
    result = {"markdown": NOTES, "ask_the_web": [question, "How high can a pump lift?"], "public_names": public}
    [fault] = lead.submit("survey", result)["faults"]
    assert "is from the files" in fault
    lead.next()
    assert [row["text"] for row in lead.given("draft-1")["questions"]] == ["How high can a pump lift?"]


def test_a_public_name_passes_in_any_spelling_and_so_do_plain_words(lead):
    asked = ["Can setHeight, e.g. at night, top up a well?", "Is acme_pump.set_height blocking?"]
    result = {"markdown": NOTES, "ask_the_web": asked, "public_names": ["acme_pump.set_height"]}
    assert lead.submit("survey", result)["faults"] == []


def test_what_the_user_knows_is_shown_only_after_the_web_is_done_with(surefoot, pages):
    surefoot.write("notes.md", "We believe in MARKER-NOTES.")
    lead = Lead(surefoot, "deep-research", "How high?", "--context", "notes.md")
    lead.play({"draft": {"claims": [lift(pages)]}, "critic": {"missing": [{"point": "More."}]}})
    assert [task for task in lead.seen if "MARKER-NOTES" in lead.brief(task)] == ["tailor"]
    assert (list(lead.seen)[-1], lead.seen["tailor"]["agent"]) == ("tailor", "surefoot-reader")
    assert "MARKER-NOTES" not in (lead.folder / "journal.jsonl").read_text()


def test_each_match_of_an_inventory_is_reported_excluded_or_shown_as_not_examined(surefoot):
    for name in ("a.py", "b.py", "tests/t.py"):
        surefoot.write(name, "import os\nX = os.environ['X']\n")
    lead = Lead(surefoot, "research", "What reads the environment?").play(until="draft")
    found = json.loads(lead.work("draft", "search", "--regex", r"os\.environ", "--inventory", "--json").stdout)
    [hit] = [hit for hit in found["hits"] if hit["source"] == "a.py"]
    result = {"markdown": f"One module reads it [@{hit['id']}].", "excluded": [{"where": "tests", "why": "Tests."}]}
    assert lead.submit("draft", result)["faults"][0].startswith("inventory: 1 match left out: `b.py:2`.")
    lead.next()
    report = lead.play().report
    assert "matches 3 lines: 1 reported, 1 excluded, 1 not examined." in report
    assert "Excluded: `tests/t.py:2`. Tests.\n  - Not examined: `b.py:2`" in report
    assert "- The list may be incomplete. Not examined: 1 matching line" in lead.last["text"]


def test_every_match_of_a_long_inventory_is_named_and_lines_are_excluded_as_they_are_printed(surefoot):
    surefoot.write("src/a.py", "get(environ)\n" * 60)
    surefoot.write("src/b.py", "get(environ)\n")
    lead = Lead(surefoot, "research", "What reads the environment?").play(until="draft")
    found = json.loads(lead.work("draft", "search", "--exact", "environ", "--inventory", "--json").stdout)
    excluded = [{"where": where, "why": "Copies."} for where in ("./src/a.py:2,4-6", "./src/b.py")]
    result = {"markdown": f"One module reads it [@{found['hits'][0]['id']}].", "excluded": excluded}
    left = f"`src/a.py:3,{','.join(map(str, range(7, 61)))}`"
    assert left in lead.submit("draft", result)["faults"][0]
    lead.next()
    assert f"Excluded: `src/a.py:2,4,5,6`, `src/b.py:1`. Copies.\n  - Not examined: {left}" in lead.play().report


def test_a_repair_adds_to_the_matches_that_were_excluded(surefoot):
    for name in ("a.py", "b.py", "c.py"):
        surefoot.write(name, "X = environ['X']\n")
    lead = Lead(surefoot, "research", "What reads the environment?").play(until="draft")
    [hit, *_] = json.loads(lead.work("draft", "search", "--exact", "environ", "--inventory", "--json").stdout)["hits"]
    first = {"markdown": f"One module reads it [@{hit['id']}].", "excluded": [{"where": "b.py", "why": "Unused."}]}
    assert lead.submit("draft", first)["faults"]
    assert lead.submit("draft", {"excluded": [{"where": "c.py", "why": "Unused."}]})["faults"] == []
    lead.next()
    assert "1 reported, 2 excluded" in lead.play().report


@pytest.mark.parametrize("workflow", ["research", "deep-research"])
def test_an_experiment_that_the_user_allows_becomes_a_source_for_a_reviser_with_no_web(surefoot, pages, workflow):
    surefoot.write("notes.md", LIFT)
    lead = Lead(surefoot, workflow, "Which git?").play(until="draft")
    lead.submit("draft", {"claims": [claim(LIFT, "notes.md" if workflow == "research" else pages.maker)]})
    lead.submit("draft", {"experiments": [{"command": "git --version", "why": "It tells."}]})
    lead.next()
    lead.play(until="try")
    assert (lead.seen["try"]["agent"], "git --version" in lead.brief("try")) == ("lead", True)
    surefoot("capture", lead.folder, "--", "git", "--version")
    lead.play(until="revise")
    [*_, passage] = json.loads(lead.work("revise", "read", "command:1", "--json").stdout)["passages"]
    assert "Git is there (`command:1:" in lead.play({"revise": f"@@ end\nGit is there [@{passage['id']}]."}).report
    assert lead.seen["revise"]["agent"] == "surefoot-reader"


def test_files_that_cannot_be_searched_are_no_finding(surefoot, monkeypatch):
    monkeypatch.setattr("surefoot.limits.TEXT_FILE_BYTES", 100_000)
    surefoot.write("big.txt", "retries\n" * 20_000)
    lead = Lead(surefoot, "research", "Where are retries set?").play(until="draft")
    lead.work("draft", "search", "--exact", "retries")
    assert (lead.play().last["status"], "Not every file could be searched" in lead.report) == ("partial", True)
