"""Draft, then Process: a prompt for another tool, and its report brought back."""

import json
import re

import pytest

from surefoot.documents.reports.load import parse_report
from tests.deep_recon.scene import DOUBT, LIFT, SERVICE, TESTED, TOPIC, Recon, configure, explore, review
from tests.support.lead import call


def export(surefoot, name, *cited, heading="Operations"):
    lines = [f"{text.rstrip('.')} ([source]({url}))." for text, url in cited]
    return surefoot.write(name, f"# Pumps\n\n## {heading}\n\n" + "\n\n".join(lines) + "\n")


def sort_all(given):
    return {"sorted": [{"id": row["id"], "dimension": "patterns", "load_bearing": True} for row in given["sentences"]]}


def process(surefoot, *files, script=None, until=None):
    flags = [flag for file in files for flag in ("--import", file)]
    return Recon(surefoot, *flags).play({"sorter": sort_all} | (script or {}), until)


def test_a_draft_needs_no_approval_worker_or_search(surefoot):
    configure(surefoot, 'banned_sources = ["SEO listicles"]\npersistent_facts = ["Our well is called Hedwig."]')
    flags = ("--tool", "Grok", "--decision", "Buy one?", "--gate", "Runs on 230 V", "--prefer", "lift=3")
    done = surefoot.json("run", "deep-recon", TOPIC, *flags)
    assert (done["status"], done["intent"], done["tasks"]) == ("complete", "draft", [])
    brief = (surefoot.project / done["brief"]).read_text(encoding="utf-8")
    for demand in ("Buy one?", "URL and its publication date", "contrary evidence", "Admit gaps", "posts on X"):
        assert demand in brief
    for frame in ("Runs on 230 V", "Lift 3", "Do not use: SEO listicles", "versions 1 month", "Put the version in"):
        assert frame in brief
    assert "Hedwig" not in brief
    example = re.search("```\n(.*)\n```", brief)[1]
    assert parse_report(example.encode(), "example").citations[0].urls == ["https://example.com/docs/limits"]


def test_a_topic_finds_its_folder_on_a_later_day_and_keeps_its_frame(surefoot, web):
    drafted = Recon(surefoot, "--tool", "Gemini", "--type", "market", "--decision", "Buy one?", "--dimension", "size")
    earlier = drafted.folder.rename(drafted.folder.with_name("market-borehole-pumps-2020-01-01"))
    lead = Recon(surefoot, "--import", export(surefoot, "a.md", (LIFT, web.maker)), topic="borehole  pumps?")
    assert lead.folder == earlier
    assert all(kept in lead.plan for kept in ("Decision: Buy one?", "Pack: market.", "Dimensions: Size"))
    assert "made by Gemini" in lead.play().file(".memlog.md")
    assert (earlier / "brief.md").is_file()
    assert Recon(surefoot).folder == earlier


def test_different_topics_never_share_a_folder_and_a_second_run_starts_afresh(surefoot, web):
    topics = ("C++ tooling", "C# tooling", "中国 EV 市场", "日本 EV 市場")
    assert len({Recon(surefoot, "--intent", "draft", topic=topic).folder for topic in topics * 2}) == 4
    assert explore(surefoot, web).folder != Recon(surefoot).folder


def test_with_no_model_the_cited_sentences_are_still_listed_and_checked(surefoot, site, web):
    cited = [
        (SERVICE, web.manual),
        ("The Aqua pump lifts water 170 m at most.", web.maker),
        ('Its maker calls it "the quietest pump ever built".', web.maker),
        ("Owners generally speak well of these machines.", web.lab),
        ("The seals last for many years.", site.url("/gone", 3)),
        ("The price has fallen of late.", site.add("/paid", "No.", status=403)),
    ]
    original = export(surefoot, "my report.md", *cited)
    original.write_bytes(original.read_text().replace("\n", "\r\n").encode("utf-16"))
    del surefoot.env["SUREFOOT_SEARXNG_URL"]
    done = surefoot.json("run", "deep-recon", TOPIC, "--import", original, "--worker", "extractive", "--yes", code=1)
    folder = surefoot.project / done["run"]
    assert (done["status"], done["intent"]) == ("partial", "process")
    assert [(folder / name).read_bytes() for name in done["imports"]] == [original.read_bytes()]
    states = [row["status"] for row in json.loads((folder / "claims.json").read_bytes())["claims"]]
    assert states == ["supported", "unsupported", "unsupported", "provisional", "unsupported", "provisional"]
    (digest,) = (path.read_text(encoding="utf-8") for path in (folder / "digests").iterdir())
    assert "170 m is not in the source, which has 120 m" in digest
    assert "do not bear out\n\n- “The Aqua pump lifts water 170 m" in (folder / "research.md").read_text("utf-8")
    assert any(question.startswith("Ecosystem") for question in done["open_questions"])
    assert "Checked 6 of 6 cited sentences: 1 found" in (folder / "research.md").read_text(encoding="utf-8")
    call(surefoot, "kit", "citations", done["report"])
    call(surefoot, "verify", folder)


def test_no_import_is_processed_twice_or_shown_to_the_lead(surefoot, web):
    first = export(surefoot, "a.md", (SERVICE, web.manual), (LIFT, web.maker))
    lead = process(surefoot, first, first, until="sort-1")
    assert SERVICE[:-1] not in lead.plan + lead.last["text"]
    assert len(lead.play({"sorter": sort_all}).claims) == 2
    again = surefoot.write("renamed.md", first.read_bytes())
    assert "processed already, as imports/a.md" in lead("start", "deep-recon", TOPIC, "--import", again, code=1).stderr
    later = process(surefoot, export(surefoot, "new/a.md", (DOUBT, web.forum)))
    assert sorted(path.name for path in (later.folder / "imports").iterdir()) == ["a-2.md", "a.md"]
    assert len(later.claims) == 3


@pytest.mark.parametrize(
    ("second", "page", "verdict", "state"),
    [
        (TESTED, "lab", "same", "verified"),
        ("At most, the Aqua pump lifts water 120 m.", "maker", "same", "supported"),
        (DOUBT, "forum", "conflicts", "contested"),
    ],
)
def test_two_imports_confirm_each_other_only_on_different_sources(surefoot, web, second, page, verdict, state):
    def pair(given):
        ids = [row["id"] for row in given["claims"]]
        note = {"note": "They differ."} if verdict == "conflicts" else {}
        return {verdict: [{"claim": ids[0], "other": other, **note} for other in ids[1:]]}

    process(surefoot, export(surefoot, "a.md", (LIFT, web.maker)))
    lead = process(surefoot, export(surefoot, "b.md", (second, getattr(web, page))), script={"synthesizer": pair})
    assert lead.states["import-a-r1-1.1"] == state
    assert (DOUBT in lead.section("Contrary evidence")) == (state == "contested")
    assert lead.kit("tally", ".memlog.md")["claims_total"] == len(lead.claims)


def test_two_imports_of_one_request_confirm_each_other(surefoot, web):
    files = export(surefoot, "a.md", (LIFT, web.maker)), export(surefoot, "b.md", (TESTED, web.lab))
    same = {"same": [{"claim": "import-a-r1-1.1", "other": "import-b-r1-1.1"}]}
    assert process(surefoot, *files, script={"synthesizer": same}).last["claims"]["verified"] == 1


@pytest.mark.parametrize(("quote", "state"), [(SERVICE, "supported"), ("The Aqua pump needs a service", "provisional")])
def test_a_reader_finds_the_passage_behind_a_paraphrase(surefoot, web, quote, state):
    located = {"reviews": [review("import-a-r1-1.1", "corroborated", web.manual, quote)]}
    file = export(surefoot, "a.md", ("Maintenance falls due after 500 hours of running.", web.manual))
    assert process(surefoot, file, script={"locator": located}).states["import-a-r1-1.1"] == state


def test_a_report_that_cites_nothing_is_only_relayed(surefoot, web):
    lead = process(surefoot, surefoot.write("a.txt", f"{LIFT} {SERVICE}"))
    assert set(lead.states.values()) == {"provisional"}
    assert "2 uncited sentences" in lead.report


@pytest.mark.parametrize("content", [b"", b"\0\1\2", b"PK\x03\x04broken"])
def test_what_is_no_report_is_refused_at_the_start(surefoot, content):
    assert (
        "bad.md"
        in call(surefoot, "start", "deep-recon", TOPIC, "--import", surefoot.write("bad.md", content), code=2).stderr
    )


def test_an_import_that_changes_after_the_plan_needs_approval_again(surefoot, web):
    lead = Recon(surefoot, "--import", export(surefoot, "a.md", (LIFT, web.maker)))
    lead.approve()
    export(surefoot, "a.md", (SERVICE, web.manual))
    assert "has changed since" in lead("next", lead.folder, code=1).stderr
    lead("amend", lead.folder)
    lead.next()
    assert SERVICE in lead.play().report


def test_imports_with_like_names_both_count(surefoot, web):
    files = export(surefoot, "a.md", (LIFT, web.maker)), export(surefoot, "a.txt", (TESTED, web.lab))
    assert list(process(surefoot, *files).claims) == ["import-a-r1-1.1", "import-a-r1-2.1"]


def test_a_later_draft_leaves_the_findings_as_they_were(surefoot, web):
    lead = explore(surefoot, web)
    before = lead.section("Executive summary")
    assert Recon(surefoot, "--tool", "Grok", "--candidate", "Aqua").section("Executive summary") == before
    assert "Approval came from the lead agent" in lead.report


def test_a_long_report_is_shared_among_sorters_and_one_that_fails_loses_nothing(surefoot, web, monkeypatch):
    monkeypatch.setattr("surefoot.workflows.deep_recon.imports.SENTENCES_A_SORTER", 1)
    file = export(surefoot, "a.md", (LIFT, web.maker), (SERVICE, web.manual))
    script = {"sort-1": {"sorted": [{"id": "s1", "dimension": "patterns"}]}, "sort-2": {"outcome": "declined"}}
    lead = process(surefoot, file, script=script)
    assert [len(lead.given(task)["sentences"]) for task in lead.roles("sorter")] == [1, 1]
    assert list(lead.states.values()) == ["supported", "supported"]
    assert lead.claims["import-a-r1-1.1"]["question"] == "patterns"


def test_of_a_long_report_the_weightiest_sentences_are_examined_and_the_rest_counted(surefoot, web, monkeypatch):
    monkeypatch.setattr("surefoot.limits.IMPORT_SENTENCES", 2)
    filler = [(f"People have long liked {word} machines.", web.lab) for word in ("blue", "red", "green", "green")]
    body = export(surefoot, "a.md", *filler, (SERVICE, web.manual)).read_text()
    ending = (
        f"Nobody has ever seen one of these break down.\n\n## Conclusion\n\nIt is the best buy ([a]({web.maker})).\n"
    )
    lead = process(surefoot, surefoot.write("a.md", f"{body}\n{ending}"))
    assert [row["statement"][:14] for row in lead.claims.values()] == [SERVICE[:14], "It is the best"]
    assert "a.md (2 of 5 sentences)" in lead.plan
    assert lead.last["examined"] == {"imports/a.md": {"checked": 2, "of": 5, "uncited": 1}}
    for text in (lead.last["text"], lead.report):
        assert "examined 2 of 5 sentences" in text
        assert "for want of a citation: 1 further sentence" in text


def test_a_packs_wrapped_craft_is_one_point_of_the_prompt(surefoot):
    surefoot.write(
        "pack.md", "Dimensions:\n1 Wear\n\nCraft:\n  read the test\n  and its method\n\n- ask owners\n- ask again\n"
    )
    surefoot.write(".surefoot/config.toml", '[[workflow.research_types]]\ncode = "own"\npack = "file:pack.md"\n')
    prompt = Recon(surefoot, "--type", "own", "--tool", "Grok").play().file("brief.md")
    assert "- read the test and its method\n- ask owners\n- ask again\n" in prompt
