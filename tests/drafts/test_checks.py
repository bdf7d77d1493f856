"""What code refuses in a draft, before any reviewer reads it."""

import json
import random

import pytest
from markdown_it import MarkdownIt

from tests.support.lead import Lead, claim
from tests.support.pumps import LIFT, research
from tests.support.site import article


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("It lifts water 150 m [@{lift}].", "holds 150"),
        ("It has lifted 120 m since 1987 [@{lift}].", "holds 1987"),
        ("It lifts water nine hundred metres [@{lift}].", "holds nine hundred"),
        ("It draws 3 kW at best [@{lift}].", "holds 3"),
        ("It draws 2020 megawatts [@{power}].", "holds 2020"),
        ("It weighs 900 kg in all.", "holds 900"),
        ("## It lifts 900 m", "holds 900"),
        ("The maker calls it “the best pump ever made” [@{lift}].", "Quote exactly"),
        ("It is the best pump [@s1.999].", "no passage or claim"),
        ("It is the best pump [@s7.1].", "no passage or claim"),
        ("It is the best pump [@draft.1].", "no passage or claim"),
        ("It is <b>strong</b> [@{lift}].", "raw HTML"),
        ("<script>alert('strong')</script>", "raw HTML"),
        ("It is ![strong](http://127.0.0.9/x.png) [@{lift}].", "image"),
        ("It is [strong](https://invented.example/) [@{lift}].", "did not read"),
        ("It is <https://invented.example/strong> [@{lift}].", "did not read"),
        ("It is strong [7] [@{lift}].", "the engine alone cites"),
        ("It is strong, says https://invented.example/a [@{lift}].", "the engine alone cites"),
        ("It is strong† [@{lift}].", "† means reasoning"),
        ("It is strong, as I recall [@unconfirmed].", "nothing unconfirmed may stand in the answer"),
    ],
)
def test_a_faulty_unit_is_named_and_withheld_unless_it_is_repaired(lead, text, said):
    [fault] = lead.submit("draft", f"At most 120 m, it says [@{lead.lift}].\n\n{text.format(**vars(lead))}")["faults"]
    assert fault.startswith("draft.2 ")
    assert said in fault
    assert lead.next()["launch"][0]["role"] == "proofreader"
    assert [unit["id"] for unit in lead.given("proof")["units"]] == ["draft.1"]
    assert lead.play().last["proof"]["withheld"] == 1
    assert not [word for word in ("150", "1987", "900", "nine", "best", "strong", "megaw") if word in lead.report]


def test_a_repair_is_a_patch_and_the_rest_stands(lead):
    lead.submit("draft", f"It lifts water 150 m [@{lead.lift}]. It needs 3 kW [@{lead.power}].")
    assert lead.submit("draft", f"@@ draft.1\nIt lifts water 120 m [@{lead.lift}].")["faults"] == []
    lead.next()
    assert "It lifts water 120 m [[1a]]. It needs 3 kW [[1b]]." in lead.play().report
    assert lead.states == {"draft.3": "supported", "draft.2": "supported"}


@pytest.mark.parametrize(
    "text",
    [
        "Two in series would lift 240 m [@reasoning; @{lift}].",
        "As of 2 January 2020 it lifts 120 m [@{lift}].",
        "1. Lift it 120 m, then see step 7 [@{lift}].",
        "Set `pump(10, 2)` to lift 120 m [@{lift}].",
        "See [the limits]({maker}) for 120 m [@{lift}].",
        "It lifts 120 m [@{lift}].\n\n```sh\npump --height 999\n```",
    ],
)
def test_honest_work_passes(lead, pages, text):
    assert lead.submit("draft", text.format(**vars(lead), maker=pages.maker))["faults"] == []


def test_a_figure_may_come_from_the_question_or_the_heading_above_a_passage(surefoot, site):
    url = site.add("/news", "<title>News</title><h2>Release 4.7.0</h2><p>The pump now primes itself.</p>")
    lead = Lead(surefoot, "deep-research", "Does our 1,800 m pump prime itself?").play(until="draft")
    [*_, passage] = json.loads(lead.work("draft", "read", url, "--json").stdout)["passages"]
    assert lead.submit("draft", f"Since 4.7 the 1,800 m pump primes itself [@{passage['id']}].")["faults"] == []


def test_a_draft_with_nothing_sound_is_refused_whole(lead):
    assert not lead.submit("draft", "# Pumps\n\nAll is well.")["accepted"]
    assert lead.submit("draft", "No page gives the lift [@open].")["accepted"]


def test_a_draft_is_typed_as_it_stands_with_stand_ins_for_what_allow_rules_stop_at(lead):
    typed = f"＃ The pump’s lift\n\nIt’s 120 m [@{lead.lift}].\n\n```sh\n＃ try it\necho ’a’\n```"
    assert lead.work("draft", "submit", typed).stdout.startswith("Accepted")
    lead.next()
    report = lead.play().report
    assert report.startswith("# The pump's lift\n")
    assert "```sh\n# try it\necho 'a'\n```" in report


def test_a_web_author_cannot_cite_a_local_passage(surefoot, pages):
    surefoot.write("notes.md", "The well is 75 m deep.")
    lead = Lead(surefoot, "deep-research", "Will it do?", "--scope", ".").play(until="survey")
    lead.work("survey", "read", "notes.md")
    lead.play({"survey": {"markdown": "Deep [@s1.1].", "ask_the_web": ["How high do pumps lift?"]}}, until="draft-1")
    assert "no passage or claim" in lead.submit("draft-1", "It is 75 m deep [@s1.1].")["faults"][0]


def test_no_markup_of_a_workers_reaches_the_report(lead, pages):
    rng, parser = random.Random(5), MarkdownIt("commonmark").enable("table")
    bits = [*"`*_[]()<>\\|#-!&: ", "[1a]", "[1a]: ", "http://evil.example/x", "&lt;b&gt;", "\n", "\n\n", ". ", "word "]
    junk = "\n\n".join("".join(rng.choices(bits, k=rng.randint(2, 14))) + " end [@reasoning]" for _ in range(300))
    lead.submit("draft", f"It lifts 120 m, it says [@{lead.lift}].\n\n## Junk\n\n{junk}")
    lead.next()
    tokens = [
        token
        for block in parser.parse(lead.play().report.split("<!--")[0] + lead.report.split("-->")[1])
        for token in (block, *(block.children or ()))
    ]
    assert not [token for token in tokens if token.type in ("html_inline", "html_block", "image")]
    assert all(token.attrs["href"].startswith(pages.maker) for token in tokens if token.type == "link_open")


def test_markup_from_users_and_pages_stays_text(surefoot, site):
    text = "<script>alert()</script> ![x](javascript:go) **bold** [x]: y\n# heading"
    url = site.add("/a_(b)", article("&lt;img src=x&gt; ](evil)", text.replace("<", "&lt;")))
    lead = Lead(surefoot, "deep-research", f"Why {text}?", "--preset", "quick")
    html = MarkdownIt().render(lead.play({"draft": {"claims": [claim(text, url)]}}).report)
    assert list(lead.states.values()) == ["supported"]
    assert [tag for tag in ("<script", "<img", "<strong", 'href="evil', "<h1>heading") if tag in html] == []


def test_a_quote_given_as_text_is_still_matched(surefoot, pages):
    lead = research(surefoot, [], until="draft")
    rows = [claim("It lifts 120 m.", pages.maker, LIFT), claim("It is loud.", pages.maker, "The pump lifts oil.")]
    [fault] = lead.submit("draft", {"claims": rows})["faults"]
    assert f'The nearest passage is: "{LIFT}' in fault or "not in" in fault


@pytest.mark.parametrize(("version", "faults"), [("4.7.2", 0), ("4.9.1", 1)])
def test_an_author_may_name_the_version_of_a_manual_that_the_draft_cites(surefoot, site, version, faults):
    url = site.add("/manual", f'<meta name="docs-version" content="4.7.2"><title>Pump</title><p>{LIFT}</p>')
    lead = Lead(surefoot, "deep-research", "How high?").play(until="draft")
    [*_, passage] = json.loads(lead.work("draft", "read", url, "--json").stdout)["passages"]
    text = f"It manages 120 m [@{passage['id']}].\n\n## Caveats\n\nThis follows the {version} manual."
    assert len(lead.submit("draft", text)["faults"]) == faults
