"""The score, and when it or anything else sets off a debate."""

from functools import partial

import pytest

from tests.support.lead import Lead, claim, prove_all
from tests.support.pumps import DOUBT, LIFT, QUESTION, TESTED, research, review

CLAIM = "draft.1"
AUTO = ("--debate", "auto")
PRIMARY = {"proof": partial(prove_all, primary=["s1"])}
CONTESTABLE = {"critic": {"contestable": [CLAIM]}}


def lift(pages):
    return claim("It manages 120 m.", pages.maker, LIFT)


def test_the_score_is_shown_with_its_arithmetic(surefoot, pages):
    lead = research(surefoot, [lift(pages)])
    assert lead.last["score"]["total"] == 55
    assert "55 of 100" in lead.report.split("## Method")[1]
    assert "0.30 × 1/2 source diversity + 0.30 × 0/1 cross verification" in lead.last["score"]["arithmetic"]


def test_a_primary_source_raises_confidence_but_not_the_score(surefoot, pages):
    score = research(surefoot, [lift(pages)], PRIMARY).last["score"]
    assert (score["total"], score["confidence"]) == (55, "high")


def test_nothing_found_scores_nothing(surefoot, site):
    assert research(surefoot, []).last["score"]["total"] == 0


@pytest.mark.parametrize(("failing", "cap"), [(["critic"], 0.9), (["critic", "proof"], 0.75)])
def test_failed_workers_cap_the_score(surefoot, pages, failing, cap):
    assert (
        research(surefoot, [lift(pages)], {task: {"outcome": "declined"} for task in failing}).last["score"]["cap"]
        == cap
    )


def test_an_open_point_counts_as_a_gap_and_not_as_a_question_left_open(surefoot, pages):
    lead = research(surefoot, [], until="draft")
    lead.submit("draft", {"claims": [lift(pages)]})
    lead.submit("draft", "@@ end\nNothing says how it does at altitude [@open].")
    lead.next()
    assert [lead.play().last["score"]["signals"][name] for name in ("question_closure", "gap_coverage")] == [1, 0]


@pytest.mark.parametrize(
    ("script", "flags", "held", "why"),
    [
        ({}, AUTO, False, "no key claim is contestable"),
        (CONTESTABLE, AUTO, True, "1 key claim may be wrong"),
        (PRIMARY, ("--debate", "force"), True, "forced"),
        ({}, ("--debate", "off"), False, "debate is off"),
        (PRIMARY, ("--mode", "compliance", "--debate", "off"), True, "compliance"),
        ({}, ("--budget", "low"), False, "debate is off"),
        ({}, ("--budget", "low", "--debate", "force"), True, "forced"),
    ],
)
def test_the_run_says_what_set_off_a_debate_or_why_nothing_did(surefoot, pages, script, flags, held, why):
    lead = research(surefoot, [lift(pages)], script, *flags)
    assert ("skeptic-1" in lead.seen, lead.last["debate"]["held"]) == (held, held)
    assert (why in lead.last["debate"]["why"], why in lead.report) == (True, held)


@pytest.mark.parametrize(
    ("unit", "mode", "held"),
    [(CLAIM, "exploratory", True), ("draft.3", "exploratory", False), ("draft.3", "decision", True)],
)
def test_a_conflict_is_debated_if_the_answer_turns_on_it_or_in_decision_mode(surefoot, pages, unit, mode, held):
    lead = research(surefoot, [], None, "--mode", mode, until="draft")
    lead.work("draft", "read", pages.maker)
    lead.work("draft", "read", pages.forum)
    text = "It manages 120 m [@s1.2].\n\n## More\n\nIt needs 3 kW [@s1.3]."
    lead.play({"draft": text, "critic": {"conflicts": [{"unit": unit, "passages": ["s2.2"], "note": "They differ."}]}})
    assert lead.last["debate"]["held"] == held


def test_a_debate_is_shown_at_approval_with_its_own_cost(surefoot):
    [line] = [
        line for line in Lead(surefoot, "deep-research", QUESTION).plan.splitlines() if line.startswith("  debate")
    ]
    assert "tokens" in line
    assert "only if" in line


@pytest.mark.parametrize(
    ("quote", "state", "judged"), [(DOUBT, "contested", True), ("It blew up.", "supported", False)]
)
def test_only_evidence_that_passes_the_quote_check_moves_a_claim(surefoot, pages, quote, state, judged):
    lead = research(
        surefoot,
        [lift(pages)],
        {"skeptic-1": {"reviews": [review(CLAIM, "challenged", pages.forum, quote)]}} | CONTESTABLE,
        *AUTO,
    )
    assert (lead.states[CLAIM], "judge" in lead.seen, "skeptic-2" in lead.seen) == (state, judged, False)


def test_the_deep_preset_argues_three_rounds_at_most(surefoot, pages):
    script = {
        "scout": {"candidates": [{"url": pages.maker, "question": "Q1", "tier": "authoritative", "relevance": "high"}]},
        "read-1": {"claims": [lift(pages)]},
        "debater": {"reviews": [review("read-1.1", "corroborated", pages.lab, TESTED)]},
    }
    lead = Lead(surefoot, "deep-research", QUESTION, "--budget", "high").play(script)
    assert [task for task in lead.seen if task.startswith("skeptic")] == ["skeptic-1", "skeptic-2", "skeptic-3"]
    assert lead.states == {"read-1.1": "verified"}


def test_an_installed_brainstorm_skill_takes_the_debate(surefoot, pages):
    surefoot.write(".claude/skills/codex-brainstorm/SKILL.md", "---\nname: codex-brainstorm\n---\n")
    lead = research(surefoot, [lift(pages)], None, "--debate", "force")
    assert (lead.seen["brainstorm"]["agent"], "skeptic-1" in lead.seen) == ("lead", False)
    assert "/codex-brainstorm" in lead.brief("brainstorm")
