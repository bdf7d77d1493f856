import json
import random
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.damage import damage
from tests.support.lead import Lead
from tests.support.pumps import LIFT, QUESTION, lift, research


def codes(lead, code=1):
    return [error["code"] for error in json.loads(lead("verify", lead.folder, "--json", code=code).stdout)["errors"]]


def edit(path, old, new):
    assert old.encode() in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))


def test_nothing_launches_or_is_fetched_before_approval(surefoot, site):
    lead = Lead(surefoot, "deep-research", QUESTION)
    assert "80 web calls" in lead.plan
    assert "minutes" in lead.plan
    assert (lead.next()["status"], lead.launched) == ("awaiting-approval", [])
    refused = lead("submit", "--task", lead.folder / "tasks/plan.1", "{}", code=1)
    assert "has not been issued" in refused.stderr
    assert not site.requests
    assert lead.claims == {}


def test_declining_launches_nothing(surefoot):
    lead = Lead(surefoot, "research", QUESTION)
    assert "declined" in lead("approve", lead.folder, "--decline").stdout
    assert lead.next()["launch"] == []


def test_a_changed_plan_needs_approval_again(surefoot):
    lead = Lead(surefoot, "deep-research", QUESTION)
    shown = lead.plan.split()[-1]
    lead.approve()
    lead("amend", lead.folder, "--preset", "deep")
    assert (lead.next()["status"], lead.launched) == ("awaiting-approval", [])
    assert "changed since it was shown" in lead("approve", lead.folder, "--plan", shown, code=1).stderr


def test_the_journal_says_who_approved(surefoot):
    lead = Lead(surefoot, "research", QUESTION)
    lead.approve()
    events = map(json.loads, (lead.folder / "journal.jsonl").read_text().splitlines())
    assert [event["by"] for event in events if event["type"] == "approved"] == ["agent"]


def test_every_command_is_safe_to_repeat(surefoot, pages):
    lead = research(surefoot, [], until="draft")
    first = lead.next()["text"]
    assert lead.approve()["text"] == lead.next()["text"] == first
    for _ in range(2):
        lead.submit("draft", {"claims": [lift(pages)]})
    lead.play({"draft": {"claims": [lift(pages)]}})
    journal = (lead.folder / "journal.jsonl").read_bytes()
    lead.next("--finish")
    assert list(lead.claims) == ["draft.1"]
    assert (lead.folder / "journal.jsonl").read_bytes() == journal


@pytest.mark.parametrize("tail", [b'{"v":1,"n":', b"\0\0\0\0"])
def test_a_torn_last_line_loses_nothing_else(surefoot, pages, tail):
    lead = research(surefoot, [lift(pages)], until="critique")
    with (lead.folder / "journal.jsonl").open("ab") as journal:
        journal.write(tail)
    assert lead.play().states == {"draft.1": "supported"}
    assert codes(lead, 0) == []


@pytest.mark.parametrize("save", [lambda data: data.replace(b"\n", b"\r\n"), bytes.rstrip, b"\xef\xbb\xbf".__add__])
def test_a_journal_as_git_or_an_editor_saves_it_goes_on(surefoot, pages, save):
    lead = research(surefoot, [lift(pages)], until="critique")
    journal = lead.folder / "journal.jsonl"
    journal.write_bytes(save(journal.read_bytes()))
    assert lead.play().last["status"] == "complete"
    assert codes(lead, 0) == []


def test_an_edited_event_is_named_as_damage_and_never_taken_for_a_bug(surefoot, pages):
    lead, rng = research(surefoot, [lift(pages)]), random.Random(3)
    path = lead.folder / "journal.jsonl"
    lines, refusals = path.read_text().splitlines(), []
    for _ in range(100):
        at = rng.randrange(len(lines))
        edited = json.dumps(damage(json.loads(lines[at]), rng))
        for verb in ("status", "next", "render", "verify"):
            path.write_text("\n".join([*lines[:at], edited, *lines[at + 1 :], ""]))
            refusals.append(lead(verb, lead.folder, code=None).stderr)
    assert sum("is damaged or out of place" in refusal for refusal in refusals) > 50


@pytest.mark.parametrize(("old", "new"), [('"statement":', '"said":'), (f'"statement":"{LIFT}"', '"statement":1')])
def test_a_damaged_earlier_run_does_not_stop_a_new_one(surefoot, pages, old, new):
    earlier = research(surefoot, [lift(pages)])
    edit(earlier.folder / "journal.jsonl", old, new)
    assert "Builds on" not in Lead(surefoot, "deep-research", QUESTION).plan
    assert "damaged" in earlier("start", "deep-research", QUESTION, "--prior", earlier.folder, code=2).stderr


def test_a_later_format_is_refused_with_the_fix(surefoot):
    lead = Lead(surefoot, "research", QUESTION)
    edit(lead.folder / "journal.jsonl", '"v":2', '"v":3')
    assert "Upgrade" in lead("status", lead.folder, code=2).stderr


@pytest.mark.parametrize("until", ["draft", "critic"])
def test_finishing_at_any_point_publishes_an_honest_partial(surefoot, pages, until):
    lead = research(surefoot, [lift(pages)], until=until)
    assert lead.next("--finish")["status"] == "partial"
    assert f"{until} was cut short" in lead.report
    gathered = until != "draft"
    assert (LIFT in lead.report) == gathered
    assert lead.last["open_questions"] == ([] if gathered else [QUESTION])
    assert codes(lead, 0) == []


def test_finishing_before_approval_fetches_nothing(surefoot, site):
    lead = Lead(surefoot, "deep-research", QUESTION, "--preset", "deep")
    assert lead.next("--finish")["status"] == "partial"
    assert "never approved" in lead.report
    assert not site.requests


def test_a_committed_run_renders_elsewhere_without_its_cache(surefoot, pages):
    lead = research(surefoot, [lift(pages)])
    report, clone = lead.report, surefoot.home / "clone" / "research" / lead.folder.name
    assert [(lead.folder / name / ".gitignore").read_text() for name in ("cache", "tasks")] == ["*\n"] * 2
    shutil.copytree(lead.folder, clone, ignore=shutil.ignore_patterns("cache", "tasks", "report.md"))
    lead("render", clone)
    assert (clone / "report.md").read_text(encoding="utf-8") == report
    assert str(surefoot.project) not in (clone / "journal.jsonl").read_text()
    assert "0 of 1 captures" in lead("verify", clone).stdout


def test_an_edited_report_is_kept_and_named(surefoot, pages):
    lead = research(surefoot, [lift(pages)])
    report, original = lead.folder / "report.md", lead.report
    edit(report, "120 m", "190 m")
    assert codes(lead) == ["FILE_EDITED"]
    assert "report.new.md" in lead("render", lead.folder).stdout
    assert "190 m" in report.read_text(encoding="utf-8")
    assert (lead.folder / "report.new.md").read_text(encoding="utf-8") == original
    assert codes(lead) == ["FILE_EDITED"]


@pytest.mark.parametrize(
    ("name", "old", "new", "code"),
    [
        ("claims.json", '"supported"', '"verified"', "FILE_EDITED"),
        ("journal.jsonl", '"by":"agent"', '"by":"person"', "JOURNAL_ALTERED"),
        ("journal.jsonl", '"type":"approved"', '"type":"noted"', "UNAPPROVED_WORK"),
        ("journal.jsonl", '"quote":"The pump', '"quote":"No pump', "QUOTE_NOT_IN_CAPTURE"),
        ("journal.jsonl", '"n":3,', '"n":4,', "JOURNAL_ALTERED"),
        ("cache/*.txt", "120 m", "190 m", "CAPTURE_ALTERED"),
    ],
)
def test_verify_names_each_disagreement(surefoot, pages, name, old, new, code):
    lead = research(surefoot, [lift(pages)])
    edit(next(lead.folder.glob(name)), old, new)
    assert code in codes(lead)


@pytest.mark.parametrize("lost", [1, 2])
def test_verify_sees_a_journal_cut_short(surefoot, pages, lost):
    lead = research(surefoot, [lift(pages)])
    journal = lead.folder / "journal.jsonl"
    journal.write_bytes(b"".join(journal.read_bytes().splitlines(keepends=True)[:-lost]))
    assert "JOURNAL_ALTERED" in codes(lead)


def test_no_link_in_a_run_folder_leads_a_write_outside(surefoot, pages):
    lead = research(surefoot, [], until="draft")
    shutil.rmtree(lead.folder / "cache")
    (lead.folder / "cache").symlink_to(surefoot.home)
    assert "leads outside" in lead.work("draft", "read", pages.maker, code=1).stderr
    assert list(surefoot.home.iterdir()) == []


def test_fifty_processes_submitting_at_once_lose_nothing_and_fetch_once(surefoot, site, pages):
    lead = research(surefoot, [], until="draft")
    names = [f"{first}o{last}" for first in "bcdfghjlmr" for last in "bdgmp"]

    def submit(number):
        quotes = [{"id": "q1", "source": pages.maker, "quote": LIFT}]
        result = {"markdown": f"@@ end\nSays worker {names[number]}: {LIFT} [@q1]", "quotes": quotes}
        surefoot("submit", "--task", lead.seen["draft"]["handle"], json.dumps(result))

    with ThreadPoolExecutor(50) as pool:
        list(pool.map(submit, range(50)))
    lead.next()
    assert len({row["statement"] for row in lead.claims.values()}) == 50
    assert site.requests["GET", pages.maker] == 1


def test_no_two_runs_share_a_folder(surefoot):
    topics = ("C++ tooling", "C# tooling", "中国 EV 市场", "日本 EV 市場", "C# tooling")
    folders = {Lead(surefoot, "research", topic, "--output", "out").folder for topic in topics}
    assert len(folders) == len(topics)
    assert {folder.parent for folder in folders} == {surefoot.project / "out"}


@pytest.mark.parametrize(
    ("args", "said"),
    [
        (["research", "  "], "question is empty"),
        (["research", "x" * 5000], "limit of 4,000"),
        (["research", "Why?", "--scope", "nowhere"], "no such file or folder"),
        (["research", "Why?", "--preset", "deep"], "does not take --preset"),
        (["deep-research", "Why?", "--preset", "dep"], "Did you mean 'deep'?"),
        (["deep-research", "Why?", "--deadline", "nan"], "cannot be nan"),
        (["deep-research", "Why?", "--type", "tecnical"], "technical"),
        (["deep-research", "Why?", "--budget", "low", "--preset", "deep"], "Give one of them"),
    ],
)
def test_bad_requests_make_no_folder(surefoot, args, said):
    assert said in surefoot("start", *args, code=2).stderr
    assert not (surefoot.project / "research").exists()


def test_a_setting_too_long_for_a_brief_is_refused(surefoot):
    surefoot.write("style.md", "Be brief. " * 20_000)
    surefoot.write(".surefoot/config.toml", '[workflow]\ndoc_standards = ["file:style.md"]\n')
    assert "doc_standards in .surefoot/config.toml is over" in surefoot("start", "research", "Why?", code=2).stderr
