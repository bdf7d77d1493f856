"""The proof, the critic and the one revision."""

import json
from functools import partial

import pytest

from tests.support.lead import Lead, claim, drafted, prove_all
from tests.support.pumps import DOUBT, LIFT, QUESTION, TESTED, research
from tests.support.site import article


def written(lead, text, script=None, until=None):
    assert lead.submit("draft", text.format(**vars(lead)))["faults"] == []
    lead.next()
    return lead.play(script, until)


def failing(words, verdict="contradicted"):
    return {"proofreader": partial(prove_all, verdicts={words: verdict})}


def test_a_proved_report_has_a_title_one_line_of_counts_and_no_marks(lead, pages):
    written(
        lead,
        "# The lift\n\nIt manages 120 m [@{lift}].\n\n## Power\n\n| Part | Draw |\n|-|-|\n| Motor | 3 kW [@{power}] |",
    )
    blocks = lead.report.split("\n\n")
    assert blocks[:6] == [
        "# The lift",
        "## Answer",
        "It manages 120 m [[1a]].",
        "*Proof: 2 of 2 statements checked against the sources by a second reader.*",
        "## Power",
        "| Part | Draw |\n|---|---|\n| Motor | 3 kW [[1b]] |",
    ]
    assert blocks[-1].startswith(f"[1a]: {pages.maker}#:~:text=The%20pump%20lifts")
    assert "citation-liveness: 1 checked, 1 live, 0 wayback-substituted, 0 dropped, 0 unknown" in blocks
    assert list(lead.seen) == ["draft", "proof", "critic"]
    assert lead.last["proof"] | {"units": 5, "affirmed": 2, "withheld": 0, "unread": 0} == lead.last["proof"]
    assert f"It manages 120 m [1].\n\n[1] {pages.maker}\n\nProof: 2 of 2" in lead.last["text"]
    assert lead.claims["draft.5"]["statement"] == "Part: Motor; Draw: 3 kW"


@pytest.mark.parametrize("verdict", ["contradicted", "overstated", "not-shown"])
@pytest.mark.parametrize("false", ["It cannot lift water [@{lift}].", "It cannot lift water.", "## It cannot lift"])
def test_what_the_reviewer_fails_is_withheld_cited_or_not(lead, false, verdict):
    written(
        lead, f"It needs 3 kW [@{{power}}].\n\n{false}\n\nSo wire it well [@reasoning].", failing("cannot", verdict)
    )
    assert lead.given("revise")["to_repair"] == [{"unit": "draft.2", "why": f"{verdict}. Not so."}]
    assert ("cannot" in lead.report, "Not so" in lead.report, "1 withheld" in lead.report) == (False, False, True)
    assert "So wire it well.†" in lead.report
    assert lead.states.get("draft.2", "unsupported") == "unsupported"


def test_a_withheld_step_or_code_block_leaves_its_gap_in_sight(lead):
    text = "1. Wire 3 kW [@{power}].\n2. It cannot fail [@reasoning].\n3. Start it [@reasoning].\n\n```\ncannot\n```"
    report = written(lead, text, failing("cannot")).report
    assert "2. *(withheld: it did not pass the proof)*\n3. Start it.†\n\n*(withheld" in report


def test_a_withheld_row_keeps_its_name_and_none_of_its_words(lead):
    rows = ["Motor | 3 kW [@{power}]", "Main seal | It cannot leak [@{lift}]", "The pump cannot ever stall | Yes"]
    report = written(lead, "\n".join(["Part | Note", "-|-", *rows]), failing("cannot")).report
    assert "| Motor | 3 kW [[1a]] |\n| Main seal | *(withheld: it did not pass the proof)* |\n\n" in report
    assert "cannot" not in report


def test_a_repair_is_read_again_and_nothing_else_is(lead):
    script = failing("cannot") | {"revise": f"@@ draft.2\nIt can lift water [@{lead.lift}]."}
    written(lead, "It needs 3 kW [@{power}]. It cannot lift water [@{lift}].", script)
    assert [unit["id"] for unit in lead.given("reproof")["units"]] == ["revise.1"]
    assert "2 of 2 statements checked against the sources by a second reader (1 after repair)" in lead.report
    assert list(lead.claims) == ["draft.1", "revise.1"]


def test_sending_a_failed_unit_again_buys_no_second_verdict(lead):
    text = f"It needs 3 kW [@{lead.power}]. It cannot lift water [@{lead.lift}]."
    written(lead, text, {"proof": failing("cannot")["proofreader"], "revise": text})
    assert ("reproof" in lead.seen, "cannot" in lead.report) == (False, False)


def test_a_row_under_other_columns_is_read_again(lead):
    script = {"critic": {"missing": [{"point": "More."}]}, "revise": "@@ draft.1\n| Part | Least draw |"}
    written(lead, "| Part | Draw |\n|-|-|\n| Motor | 3 kW [@{power}] |", script)
    assert [unit["text"] for unit in lead.given("reproof")["units"]][1] == "Part: Motor; Least draw: 3 kW"


@pytest.mark.parametrize(
    ("review", "said"),
    [
        ({"verdict": "affirmed"}, "quote the deciding words"),
        ({"verdict": "affirmed", "quote": "It manages 120 m"}, "in none of its passages"),
        ({"verdict": "affirmed", "quote": "lifts water … without fail"}, "in none of its passages"),
        ({"verdict": "no-fact"}, "it claims something"),
    ],
)
def test_a_verdict_without_its_deciding_words_does_not_count(lead, review, said):
    written(lead, "It manages 120 m [@{lift}]. It needs 3 kW [@{power}].", until="proof")
    sound = {"unit": "draft.2", "verdict": "affirmed", "quote": "draws 3 kW"}
    assert said in lead.submit("proof", {"reviews": [{"unit": "draft.1"} | review, sound]})["faults"][0]
    lead.next()
    assert (lead.play().last["status"], lead.last["proof"]["unread"]) == ("partial", 1)
    assert "It manages 120 m [[1a]]. *(not read by a reviewer)* It needs 3 kW [[1b]].\n" in lead.report


def test_an_uncited_sentence_gets_the_passage_that_its_reviewer_quotes(lead):
    rows = [{"unit": f"draft.{n}", "verdict": "affirmed", "quote": "lifts water 120 m"} for n in (1, 2)]
    written(lead, "It manages 120 m [@{lift}]. It is made for water.", {"proof": {"reviews": rows}})
    assert "It is made for water [[1a]]." in lead.report
    assert lead.claims["draft.2"]["affirmed"]
    assert lead.report.count("#:~:text=lifts%20water%20120%20m") == 1


def test_a_reviewers_outage_marks_every_sentence_and_resuming_reads_them(lead):
    written(lead, "It manages 120 m [@{lift}].", {"proof": None})
    assert (lead.last["status"], "*(not read by a reviewer)*" in lead.report) == ("partial", True)
    lead.next("--resume")
    assert (lead.play().last["status"], "not read" in lead.report) == ("complete", False)


def test_a_whole_sentence_of_the_main_text_needs_no_reviewer_but_a_piece_of_one_does(surefoot, site):
    url = site.add("/p", article("Pump", f"It is false that the pump runs dry safely. {LIFT}"))
    rows = [claim(LIFT, url), claim("The pump runs dry safely.", url, "the pump runs dry safely.")]
    assert [unit["id"] for unit in research(surefoot, rows).given("proof")["units"]] == ["draft.2"]


def test_the_reviewer_sees_each_passage_in_its_place(surefoot, site):
    rows = "".join(f"<tr><td>Feature {number}<td>Yes" for number in range(10))
    table = f"<table><tr><th>Feature<th>Planned{rows}<tr><td>Self-priming<td>Yes{rows}</table>"
    prose = "<p>The pump is built for wells and cisterns, and is sold with a cable and a float switch.</p>" * 3
    aside = "<section id=comments><h2>Reader comments</h2><p>It runs dry safely.</p></section>"
    url = site.add("/v5/manual", f"<title>Manual (obsolete)</title><main><h1>Manual</h1>{prose}{table}</main>{aside}")
    old = site.add("/v2/manual", f'<meta http-equiv="refresh" content="0;url={url}">')
    claims = [claim("It primes itself.", old, "Self-priming | Yes"), claim("It runs dry safely.", old)]
    lead = research(surefoot, claims)
    assert [
        word for word in ("(obsolete)", "Feature | Planned", "Reader comments", url) if word not in lead.brief("proof")
    ] == []
    assert f"]({url}), reached from `{old}`" in lead.report


def test_every_unit_is_read_however_many_there_are(surefoot, site):
    facts = [f"Part p{number} is made of steel." for number in range(160)]
    url = site.add("/parts", article("Parts", *facts))
    lead = research(surefoot, [claim(fact.replace("is made of", "is"), url, fact) for fact in facts])
    assert [task for task in lead.seen if task.startswith("proof")] == ["proof-1", "proof-2"]
    assert (lead.last["status"], lead.last["proof"]["affirmed"]) == ("complete", 160)


def test_a_reviewer_may_open_the_source_on_which_an_uncited_sentence_leans(surefoot, site):
    facts = [f"Part p{number} is made of steel." for number in range(160)]
    first, rest = site.add("/first", article("First", facts[0])), site.add("/rest", article("Rest", *facts[1:]))
    claims = [claim(fact.replace("is made of", "is"), rest if at else first, fact) for at, fact in enumerate(facts)]
    lead = research(surefoot, [], until="draft")
    draft = drafted(claims)
    lead.submit("draft", draft | {"markdown": draft["markdown"] + "\n\nSo all of it is steel."})
    lead.next()
    assert first in lead.brief("proof-2")
    assert facts[0] in lead.work("proof-2", "read", first).stdout


def test_what_the_author_only_knows_stands_marked_and_stays_out_of_the_ledger(lead):
    text = "It needs 3 kW [@{power}].\n\n## More\n\nIt is loud; listen to it [@unconfirmed]."
    text += "\n\n## Open\n\n- No price is given [@open]."
    written(lead, text, {"proof": partial(prove_all, verdicts={"loud": "not-shown", "price": "not-shown"})})
    assert "It is loud; listen to it. *(unconfirmed)*\n\n## Open\n\n- No price is given.\n" in lead.report
    assert (list(lead.claims), lead.last["open_questions"]) == (["draft.1"], ["No price is given."])


@pytest.mark.parametrize(
    ("new", "stands"),
    [("It manages 120 m in any weather [@{lift}].", True), ("No weather stops this pump [@{lift}].", False)],
)
def test_a_proved_statement_stands_again_if_its_rewording_fails(lead, new, stands):
    script = failing("weather", "overstated") | {
        "critic": {"edits": ["Say more."]},
        "revise": "@@ draft.2\n" + new.format(**vars(lead)),
    }
    written(lead, "It needs 3 kW [@{power}]. It manages 120 m [@{lift}].", script)
    assert "weather" not in lead.report
    assert ("It needs 3 kW [[1a]]. It manages 120 m [[1b]]." in lead.report) == stands
    assert (lead.last["proof"]["withheld"], "draft.2" in lead.claims) == (int(not stands), stands)


def test_a_gap_in_a_step_casts_no_doubt_on_the_sentence_before_it(lead):
    written(lead, "1. Supply 3 kW [@{power}]. It is silent [@{lift}].", failing("silent"))
    assert "1. Supply 3 kW [[1a]]. *(a further sentence is withheld: it did not pass the proof)*" in lead.report


def test_citations_side_by_side_name_their_page_once(lead):
    written(lead, "It manages 120 m on 3 kW [@{lift}] [@{power}][@{lift}].")
    assert "It manages 120 m on 3 kW [[1a]]." in lead.report
    assert "on 3 kW [1].\n" in lead.last["text"]


def test_a_page_that_only_an_unconfirmed_point_cites_has_its_link_checked(lead, pages):
    [*_, passage] = json.loads(lead.work("draft", "read", pages.lab, "--json").stdout)["passages"]
    written(lead, f"It needs 3 kW [@{{power}}].\n\n## More\n\nThe test was loud [@unconfirmed; @{passage['id']}].")
    assert "citation-liveness: 2 checked, 2 live" in lead.report
    assert "UNVERIFIED" not in lead.report


def test_the_critics_passages_reach_the_reviser_who_fills_the_gap(lead, pages):
    written(lead, "It manages 120 m [@{lift}].", until="critic")
    [*_, passage] = json.loads(lead.work("critic", "read", pages.lab, "--json").stdout)["passages"]
    script = {
        "critic": {"missing": [{"point": "A test agrees.", "passages": [passage["id"]]}]},
        "revise": f"@@ after draft.1\nA test agrees with that [@{passage['id']}].",
    }
    assert "[[1a]]. A test agrees with that [[2a]]." in lead.play(script).report
    assert TESTED in lead.brief("revise")
    assert "{draft.1} It manages 120 m" in lead.brief("critic")


def test_a_conflict_that_the_revision_leaves_is_marked_and_shows_both_sides(lead, pages):
    written(lead, "It manages 120 m [@{lift}].", until="critic")
    [*_, passage] = json.loads(lead.work("critic", "read", pages.forum, "--json").stdout)["passages"]
    lead.play({"critic": {"conflicts": [{"unit": "draft.1", "passages": [passage["id"]], "note": "Heights."}]}})
    answer, disputed = lead.report.split("## Disputed")
    assert ("*(disputed)*" in answer, f"Against: “{DOUBT}”" in disputed) == (True, True)


@pytest.mark.parametrize(("page", "quote", "state"), [("lab", TESTED, "verified"), ("forum", DOUBT, "supported")])
def test_two_publishers_that_each_hold_the_figure_verify_a_sentence(surefoot, pages, page, quote, state):
    row = claim("It manages 120 m.", pages.maker, LIFT)
    row["evidence"].append({"source": getattr(pages, page), "quote": quote})
    assert research(surefoot, [row], {"proof": partial(prove_all, twice_shown=["draft.1"])}).states == {
        "draft.1": state
    }


def test_an_inline_run_says_that_nobody_else_read_it(surefoot, pages):
    lead = research(surefoot, [claim("It manages 120 m.", pages.maker, LIFT)], None, "--inline")
    assert {task["agent"] for task in lead.seen.values()} == {"lead"}
    assert ("by their own author alone" in lead.report, lead.claims["draft.1"]["affirmed"]) == (True, False)


def test_one_fact_takes_four_calls_no_worker_and_no_approval(surefoot, pages):
    lead = Lead(surefoot, "deep-research", QUESTION, "--fact")
    assert (lead.last["status"], lead.seen["draft"]["agent"], "surefoot submit" in lead.plan) == (
        "running",
        "lead",
        True,
    )
    lead.work("draft", "search", "pump lifts water")
    lead.work("draft", "read", pages.maker, "--find", "lifts")
    assert "gets 3 sentences, not 4" in lead.submit("draft", "It is a water pump [@s1.2]. " * 4)["faults"][0]
    printed = lead.work("draft", "submit", "It manages 120 m [@s1.2].").stdout
    assert "It manages 120 m [1]." in printed
    assert "no reviewer read this" in printed
    assert f"“{LIFT}”" in (lead.next()["status"] == "complete" and lead.report)


def test_one_fact_publishes_no_sentence_without_a_citation_or_mark(surefoot, pages):
    lead = Lead(surefoot, "deep-research", QUESTION, "--fact")
    lead.work("draft", "read", pages.maker)
    assert "needs its passage" in lead.submit("draft", "It manages 120 m [@s1.2]. It never rusts.")["faults"][0]
    assert ("120 m" in lead.play().report, "rusts" in lead.report) == (True, False)


@pytest.mark.parametrize("flags", [("--scope", "notes.md"), ("--debate", "force", "--mode", "compliance")])
def test_a_fact_that_reaches_further_than_usual_needs_approval(surefoot, flags):
    surefoot.write("notes.md", "Private.")
    assert Lead(surefoot, "deep-research", QUESTION, "--fact", *flags).last["status"] == "awaiting-approval"


def test_reasoning_loses_its_mark_only_if_a_passage_states_it_figures_and_all(lead):
    written(lead, "It manages 120 m [@reasoning; @{lift}]. Two manage 240 m [@reasoning; @{lift}].")
    assert "It manages 120 m [[1a]]. Two manage 240 m.†" in lead.report


def test_reasoning_is_not_credited_to_its_lesser_ground_alone(lead, pages):
    lead.work("draft", "read", pages.lab)
    written(lead, "It manages 120 m [@{lift}]. Two make 240 m [@reasoning; @{lift}; @s2.2].")
    assert "120 m [[1a]]. Two make 240 m [[1a], [2a]].†" in lead.report


def test_reasoning_shows_no_grounds_if_its_section_has_cited_them_and_a_heading_none(lead, pages):
    lead.work("draft", "read", pages.lab)
    text = "It manages 120 m [@{lift}; @s2.2].\n\n### So [@{lift}]\n\nTwo make 240 m [@reasoning; @{lift}; @s2.2]."
    written(lead, text + " Three make 360 m [@reasoning; @{lift}].")
    assert "120 m [[1a], [2a]].\n\n### So\n\nTwo make 240 m [[1a], [2a]].† Three make 360 m.†" in lead.report


def test_the_reviewer_sees_which_part_of_a_unit_is_marked(lead):
    text = "It needs 3 kW [@{power}].\n\n## More\n\nIt lifts water [@{lift}], and oil too [@unconfirmed]."
    assert written(lead, text).given("proof")["units"][-1]["text"] == "It lifts water, and oil too (unconfirmed)."


def test_a_mark_stands_beside_the_words_that_it_is_about(lead):
    row = "| Part | Oil | Air |\n|-|-|-|\n| Motor [@{power}] | 2 l [@unconfirmed]; 3 kW | none [@unconfirmed] |"
    text = "It needs 3 kW [@{power}].\n\n## More\n\nIt lifts oil [@unconfirmed], and water [@{lift}].\n\n"
    report = written(lead, text + row).report
    assert "It lifts oil *(unconfirmed)*, and water [[1b]].\n" in report
    assert "| 2 l *(unconfirmed)*; 3 kW | none *(unconfirmed)* |" in report


def test_the_citation_under_a_code_block_reads_as_a_line(lead):
    assert (
        "```\npump --lift 120\n```\n\nSource: [[1a]]\n" in written(lead, "```\npump --lift 120\n```\n[@{lift}]").report
    )


def test_the_notes_that_are_proposed_are_proved_facts_that_a_reviewer_chose(lead):
    script = {
        "proofreader": partial(prove_all, verdicts={"cannot": "contradicted"}, worth_keeping=["draft.2", "draft.3"])
    }
    written(lead, "Yes, it does [@{lift}]. The pump needs 3 kW [@{power}]. It cannot lift [@{lift}].", script)
    assert "notes:\n1. The pump needs 3 kW.\nOnly for those" in lead.last["text"]


def test_an_open_point_is_marked_where_it_stands(lead):
    text = "It needs 3 kW [@{power}].\n\n## Parts\n\nPart | Size\n-|-\nMotor | Light [@open], 3 kW [@{power}]"
    assert "| Light *(not found)*, 3 kW [[1" in written(lead, text, failing("Light", "not-shown")).report


def test_a_reviewer_opens_its_sources_by_their_ids_and_no_others(lead, pages):
    lead.work("draft", "read", pages.lab)
    written(lead, "It manages 120 m [@{lift}].", until="proof")
    assert LIFT in lead.work("proof", "read", "s1").stdout
    assert pages.lab not in lead.work("proof", "read", "s2", code=1).stderr


def test_a_sentence_does_not_give_the_same_citation_twice_running(lead):
    text = "It lifts water [@{lift}], so two lift more [@reasoning; @{lift}].\n\n| Part | Lift |\n|-|-|\n"
    report = written(lead, text + "| Pump | It lifts [@{lift}]. It manages 120 m [@{lift}]. |").report
    assert "It lifts water [[1a]], so two lift more." in report
    assert "| It lifts [[1a]]. It manages 120 m [[1a]]. |" in report


def test_code_does_not_cite_a_page_that_its_section_has_cited(lead):
    report = written(lead, "It manages 120 m [@{lift}].\n\n```\npump --lift 120\n```\n[@{lift}]").report
    assert "120 m [[1a]].\n\n```\npump --lift 120\n```\n\n*Proof" in report


@pytest.mark.parametrize("is_added", [True, False])
def test_a_failed_remark_that_the_revision_added_to_a_step_leaves_no_gap(lead, is_added):
    kept = f"It manages 120 m [@{lead.lift}]. " if is_added else ""
    script = failing("silent") | {
        "critic": {"missing": [{"point": "Noise.", "passages": []}]},
        "revise": f"@@ draft.2\n{kept}It is silent [@reasoning].",
    }
    written(lead, "1. Supply 3 kW [@{power}]. It manages 120 m [@{lift}].", script)
    assert ("a further sentence is withheld" in lead.report, "120 m" in lead.report) == (not is_added, is_added)
    assert ("silent" in lead.report, lead.last["proof"]["withheld"]) == (False, 1)


def test_what_was_added_with_a_failed_sentence_and_goes_on_from_it_is_withheld_too(lead):
    script = failing("silent") | {
        "critic": {"missing": [{"point": "Noise.", "passages": []}]},
        "revise": "@@ after draft.1\nIf it is silent, it has stalled [@reasoning]. Then cut the power [@reasoning].",
    }
    written(lead, "It needs 3 kW [@{power}]. It manages 120 m [@{lift}].", script)
    assert "It needs 3 kW [[1a]]. It manages 120 m [[1b]].\n" in lead.report
    assert lead.last["proof"]["withheld"] == 2


def test_a_sentence_is_not_left_to_go_on_from_the_wrong_one(lead):
    text = "It needs 3 kW [@{power}]. If it is silent, it has stalled [@reasoning]. Then cut the power [@reasoning]."
    written(lead, text, failing("silent"))
    assert "[[1a]]. *(a further sentence is withheld: it did not pass the proof)* Then cut the power.†" in lead.report


def test_a_failed_sentence_that_the_revision_only_moved_is_no_addition(lead):
    moved = "If it is silent, it has stalled [@reasoning]. Then cut the power [@reasoning]."
    rest = f"It needs 3 kW [@{lead.power}]. So wire it well [@reasoning]. It manages 120 m [@{lead.lift}]."
    written(lead, f"{moved}\n\n{rest}", failing("silent") | {"revise": f"{rest}\n\n{moved}"})
    assert "withheld: it did not pass the proof)* Then cut the power.†" in lead.report
    assert lead.last["proof"]["withheld"] == 1


def test_the_answer_that_joins_the_lanes_is_no_added_remark(surefoot, pages):
    section = drafted([claim(LIFT, pages.maker)])
    script = failing("silent") | {
        "draft-1": section | {"markdown": f"## Heights\n\n{section['markdown']}"},
        "draft-2": {"claims": [claim(DOUBT, pages.forum)]},
        "join": "@@ top\n# Two heights\n\nIt is silent [@reasoning]. The sources differ [@reasoning].",
        "revise": None,
    }
    lead = research(surefoot, [], script, "--part", "How high?", "--part", "Who doubts it?", "--lanes", 2)
    assert [row["unit"] for row in lead.given("revise")["to_repair"]] == ["join.2"]
    assert "The sources differ.†" in lead.report
