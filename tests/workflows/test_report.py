"""The writer's gate, the liveness gate, and the report that comes out."""

import random

import pytest
from markdown_it import MarkdownIt

from surefoot.report.markdown import escape
from tests.support.lead import Lead, claim, sentence
from tests.support.pumps import LIFT, QUESTION, lift, research
from tests.support.site import article

CLAIM = "research-1.1"
INVENTED = "https://invented.example/paper"


@pytest.fixture
def lead(surefoot, pages):
    return research(surefoot, [lift(pages), claim("It flies.", pages.maker, key="c2")], until="write")


def written(lead, *answer):
    receipt = lead.submit("write", {"answer": list(answer)})
    lead.next(*([] if receipt["accepted"] else ["--finish"]))
    return receipt


def sources(lead):
    return lead.report.split("## Sources")[1]


def test_the_report_leads_with_the_answer_and_ends_with_liveness_and_sources(lead, pages):
    written(lead, sentence("At most 120 m.", CLAIM))
    blocks = lead.report.split("\n\n")
    assert blocks[:2] == [f"# {QUESTION}", "## Answer"]
    assert blocks[2].startswith(f"At most 120 m. [[1]]({pages.maker}#:~:text=The%20pump%20lifts")
    assert blocks[-3:-1] == [
        "citation-liveness: 1 checked, 1 live, 0 wayback-substituted, 0 dropped, 0 unknown",
        "## Sources",
    ]
    assert "At most 120 m." in lead.last["text"]
    assert lead.last["report"] in lead.last["text"]


@pytest.mark.parametrize(
    ("row", "said"),
    [
        (sentence("It lifts water 150 m.", CLAIM), "holds 150"),
        (sentence("It has lifted 120 m since 1987.", CLAIM), "holds 1987"),
        (sentence("It lifts water nine hundred metres.", CLAIM), "holds nine hundred"),
        (sentence("It flies, too.", "research-1.2"), "is unsupported"),
        (sentence("It is the best pump.", "research-9.9"), "no claim of this run"),
        (sentence("It is the best pump."), "cites no claim"),
    ],
)
def test_a_sentence_that_the_claims_do_not_carry_is_refused(lead, row, said):
    assert said in written(lead, sentence("At most 120 m.", CLAIM), row)["faults"][0]
    assert row["text"] not in lead.report
    assert "Left out 1 sentence that" in lead.report


def test_an_absence_lends_the_writer_its_names_but_no_quantity(surefoot, pages):
    silence = {"id": "c2", "kind": "absence", "statement": "ISO 9906 gives no test at 90 m.", "searched": ["iso 9906"]}
    lead = research(surefoot, [lift(pages), silence], until="write")
    texts = ("We found no test in ISO 9906.", "It was tested at 90 m.")
    faults = written(lead, sentence(LIFT, CLAIM), *(sentence(text, "research-1.2") for text in texts))["faults"]
    assert [fault.partition(" ")[0] for fault in faults] == ["answer[2]"]


def test_a_sources_date_is_a_date_to_the_writer_and_never_a_quantity(surefoot, site):
    page = site.add("/dated", article("Pump", LIFT, date="2011-05-30"))
    lead = research(surefoot, [claim(LIFT, page)], until="write")
    texts = ("As of 30 May 2011 it lifts 120 m.", "It draws 2011 megawatts.", "It has 30 valves.")
    faults = written(lead, *(sentence(text, CLAIM) for text in texts))["faults"]
    assert [fault.partition(" ")[0] for fault in faults] == ["answer[1]", "answer[2]"]


def test_the_writer_may_reason_if_it_says_so(lead):
    assert written(lead, sentence("Two in series would lift 240 m.", CLAIM, inference=True))["faults"] == []
    assert "*(inference; premises: one source, checked)*" in lead.report


def test_the_writer_may_use_the_questions_own_figures(surefoot, pages):
    lead = Lead(surefoot, "deep-research", "Can the pump lift water 1,800 m?", "--preset", "quick")
    lead.play({"research-1": {"claims": [lift(pages)]}}, until="write")
    assert written(lead, sentence("No: 1,800 m is above its 120 m.", CLAIM))["faults"] == []


def test_a_figure_cannot_hide_in_a_heading(lead):
    section = {"heading": "It lifts 900 m", "question": "Q1", "points": [sentence(LIFT, CLAIM)]}
    assert "900" in lead.submit("write", {"answer": [sentence(LIFT, CLAIM)], "sections": [section]})["faults"][0]
    lead.next()
    assert "900 m" not in lead.report


def test_a_question_left_out_is_refused_and_its_claims_still_shown(surefoot, pages):
    script = {
        "plan": {"questions": [{"text": "How high?"}, {"text": "How hungry?"}]},
        "research-2": {"claims": [claim("It draws 3 kW.", pages.maker)]},
    }
    lead = research(surefoot, [lift(pages)], script, until="write")
    assert "Q2 left out" in written(lead, sentence(LIFT, CLAIM))["faults"][0]
    assert "## How hungry?\n\n- It draws 3 kW." in lead.report


def test_an_open_part_does_not_make_its_question_unanswered(lead):
    rows = [{"question": "Q1", "part": "Does that hold at altitude?", "why": "The maker does not say."}]
    lead.submit("write", {"answer": [sentence(LIFT, CLAIM)], "open": rows})
    assert lead.next()["open_questions"] == ["Does that hold at altitude?"]
    assert [lead.last["score"]["signals"][name] for name in ("question_closure", "gap_coverage")] == [1, 0]


def test_shape_without_substance_is_refused_and_the_claims_still_reach_the_user(lead):
    assert not written(lead, sentence(f"test {INVENTED}", CLAIM))["accepted"]
    assert LIFT in lead.report.split("## Method")[0]
    assert INVENTED not in lead.report


def test_a_draft_that_calls_everything_open_cannot_bury_the_claims(lead):
    assert not lead.submit("write", {"open": [{"question": "Q1", "why": "test"}]})["accepted"]
    lead.next("--finish")
    assert LIFT in lead.last["text"]


def test_an_outage_is_not_worded_as_a_finding(surefoot, site):
    assert "says nothing about what exists" in research(surefoot, [], {"research-1": None}).report


def test_a_number_in_words_that_the_quote_lacks_is_pointed_out(surefoot, pages):
    lead = research(surefoot, [claim("The pump lifts water twelve metres.", pages.maker, LIFT)])
    assert "Its quotes do not show: twelve" in lead.report


def test_links_and_markers_that_the_writer_brings_are_dropped_with_a_note(lead, site):
    written(lead, sentence(f"At most 120 m [7], says [a paper]({INVENTED}) ({INVENTED}).", CLAIM))
    assert "At most 120 m, says a paper. [[1]]" in lead.report
    assert "Dropped 2 links that the writer brought in" in lead.report


def test_with_no_source_read_the_report_plainly_says_so(surefoot, site):
    lead = research(surefoot, [claim("It flies.", site.url(f"/made-up/{n}", 2), key=f"c{n}") for n in range(3)])
    assert "write" not in lead.seen
    assert "Nothing found" in lead.report
    assert "3 dropped" in lead.report
    assert (sources(lead).strip(), lead.last["open_questions"]) == ("None.", [QUESTION])


def test_a_source_that_no_sentence_cites_is_not_listed(surefoot, pages):
    rows = [lift(pages), claim("Our pump never got past 80 m.", pages.forum, key="c2", load_bearing=False)]
    lead = research(surefoot, rows, {"write": {"answer": [sentence(LIFT, CLAIM)]}})
    assert pages.forum not in lead.report


def test_a_link_that_dies_during_the_run_is_dropped_with_a_note(surefoot, site, pages):
    lead = research(surefoot, [lift(pages)], until="verify")
    del site.pages[pages.maker]
    assert lead.play().states == {CLAIM: "unsupported"}
    assert f"Dropped as dead, with no archived copy: `{pages.maker}`" in lead.report
    assert pages.maker not in sources(lead)


@pytest.mark.parametrize("when", ["research-1", "verify"])
def test_a_dead_archived_link_is_replaced_and_the_original_noted(surefoot, site, pages, when):
    lead = research(surefoot, [lift(pages)], until=when)
    snapshot = site.archive(pages.maker)
    lead.play({"research-1": {"claims": [lift(pages)]}})
    assert f"[[1]]({snapshot}#:~:text=" in lead.report
    assert f"archived copy of `{pages.maker}`" in sources(lead)
    assert "1 wayback-substituted" in lead.report


@pytest.mark.parametrize("status", [403, 500])
def test_a_blocked_link_stays_and_is_labelled(surefoot, site, pages, status):
    lead = research(surefoot, [lift(pages)], until="verify")
    site.add("/limits", "No.", status=status)
    assert lead.play().states == {CLAIM: "supported"}
    assert "link not confirmed" in sources(lead)


def test_a_failed_check_is_said_at_the_top_and_marks_every_citation(surefoot, pages):
    lead = research(surefoot, [lift(pages)], until="verify")
    del surefoot.env["SUREFOOT_ALLOW_HOSTS"]
    lead.play()
    assert lead.report.split("\n\n")[1].startswith("> The liveness check failed")
    assert "(UNVERIFIED)" in lead.report
    assert "UNVERIFIED" in sources(lead)


def test_old_and_undated_claims_are_never_shown_as_fresh(surefoot, pages):
    rows = [
        lift(pages, claim_class="versions"),
        claim("Our pump never got past 80 m.", pages.forum, key="c2", claim_class="versions"),
    ]
    lead = research(surefoot, rows, None, "--type", "technical")
    assert "checked, stale)*" in lead.report
    assert "checked, undated)*" in lead.report
    assert "(127.0.0.4, undated)" in sources(lead)


def test_markup_from_users_pages_and_workers_stays_text(surefoot, site):
    text = "<script>alert()</script> ![x](javascript:go) **bold** [x]: y\n# heading"
    url = site.add("/a_(b)", article("&lt;img src=x&gt; ](evil)", text.replace("<", "&lt;")))
    lead = Lead(surefoot, "deep-research", f"Why {text}?", "--preset", "quick")
    html = MarkdownIt().render(lead.play({"research-1": {"claims": [claim(text, url)]}}).report)
    assert lead.states == {CLAIM: "supported"}
    assert [tag for tag in ("<script", "<img", "<strong", 'href="evil', "<h1>heading") if tag in html] == []


def test_escaped_text_parses_to_text_and_code_alone():
    rng, parser = random.Random(2), MarkdownIt("commonmark").enable(["table", "strikethrough"])
    pieces = [*"`*_[]()<>\\|~#-+=!&; a1.", "<b>", "http://a.b/c", "&amp;", "``", "\n", "1. "]
    for _ in range(3000):
        text = "".join(rng.choices(pieces, k=rng.randint(1, 12)))
        blocks = parser.parse(escape(text))
        kinds = {token.type for token in blocks} | {child.type for token in blocks for child in token.children or ()}
        assert kinds <= {"paragraph_open", "inline", "paragraph_close", "text", "code_inline"}, text
