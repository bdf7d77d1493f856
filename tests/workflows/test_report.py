"""The liveness gate, and the report that comes out."""

import random

import pytest
from markdown_it import MarkdownIt

from surefoot.report.markdown import escape
from tests.support.lead import claim, prove_all
from tests.support.pumps import LIFT, QUESTION, deep, lift, research

CLAIM = "draft.1"


def sources(lead):
    return lead.report.split("## Sources")[1].partition("<!--")[0]


def test_with_no_author_the_claims_still_reach_the_user(surefoot, pages):
    assert LIFT in deep(surefoot, pages, {"draft": None}).last["text"]


def test_an_outage_is_not_worded_as_a_finding(surefoot, site):
    assert "says nothing about what exists" in research(surefoot, [], {"draft": None}).report


def test_with_no_source_read_the_report_plainly_says_so(surefoot, site):
    lead = research(surefoot, [])
    assert (list(lead.seen), "Nothing found" in lead.report) == (["draft"], True)
    assert (sources(lead).strip(), lead.last["open_questions"]) == ("None.", [QUESTION])


def test_a_source_that_no_sentence_cites_is_not_listed(surefoot, pages):
    lead = research(surefoot, [], until="draft")
    lead.work("draft", "read", pages.forum)
    assert pages.forum not in lead.play({"draft": {"claims": [lift(pages)]}}).report


def test_a_link_that_dies_during_the_run_is_dropped_with_a_note(surefoot, site, pages):
    lead = research(surefoot, [lift(pages)], until="critic")
    del site.pages[pages.maker]
    assert lead.play().states == {CLAIM: "unsupported"}
    assert f"Dropped as dead, with no archived copy: `{pages.maker}`" in lead.report
    assert pages.maker not in sources(lead)


@pytest.mark.parametrize("when", ["draft", "critic"])
def test_a_dead_archived_link_is_replaced_and_the_original_noted(surefoot, site, pages, when):
    lead = research(surefoot, [lift(pages)], until=when)
    snapshot = site.archive(pages.maker)
    lead.play({"draft": {"claims": [lift(pages)]}})
    assert f"[1a]: {snapshot}#:~:text=" in lead.report
    assert f"archived copy of `{pages.maker}`" in sources(lead)
    assert f"[1] {snapshot}" in lead.last["text"]
    assert "1 wayback-substituted" in lead.report


@pytest.mark.parametrize("status", [403, 500])
def test_a_blocked_link_stays_and_is_labelled(surefoot, site, pages, status):
    lead = research(surefoot, [lift(pages)], until="critic")
    site.add("/limits", "No.", status=status)
    assert lead.play().states == {CLAIM: "supported"}
    assert "link not confirmed" in sources(lead)


def test_a_failed_check_is_said_at_the_top_and_marks_every_citation(surefoot, pages):
    lead = research(surefoot, [lift(pages)], until="critic")
    del surefoot.env["SUREFOOT_ALLOW_HOSTS"]
    lead.play()
    assert lead.report.split("\n\n")[1].startswith("> The liveness check failed")
    assert "(UNVERIFIED)" in lead.report
    assert "UNVERIFIED" in sources(lead)


def test_old_and_undated_claims_are_never_shown_as_fresh(surefoot, pages):
    rows = [claim("It manages 120 m.", pages.maker, LIFT), claim("One got 80 m.", pages.forum, "got past 80 m.")]

    def classed(given):
        return {"reviews": [row | {"claim_class": "versions"} for row in prove_all(given)["reviews"]]}

    lead = research(surefoot, rows, {"proof": classed}, "--type", "technical")
    assert "[[1a]] *(stale)*" in lead.report
    assert "[[2a]] *(undated)*" in lead.report


def test_escaped_text_parses_to_text_and_code_alone():
    rng, parser = random.Random(2), MarkdownIt("commonmark").enable(["table", "strikethrough"])
    pieces = [*"`*_[]()<>\\|~#-+=!&; a1.", "<b>", "http://a.b/c", "&amp;", "``", "\n", "1. "]
    for _ in range(3000):
        text = "".join(rng.choices(pieces, k=rng.randint(1, 12)))
        blocks = parser.parse(escape(text))
        kinds = {token.type for token in blocks} | {child.type for token in blocks for child in token.children or ()}
        assert kinds <= {"paragraph_open", "inline", "paragraph_close", "text", "code_inline"}, text
