"""Correcting a finished decision, which reuses its run."""

import json

from tests.deep_recon.scene import BORO_MAINS, LIFT, cell, explore, found, select, sentence, write
from tests.support.lead import claim
from tests.support.site import article

GATE = "Runs on single-phase mains"
CATO = "The Cato pump lifts water 300 m at most."


def amend(lead, *flags, script=None):
    lead.last = json.loads(lead("amend", lead.folder, *flags, "--json").stdout)
    lead.seen, lead.plan = {}, lead.last["text"]
    return lead.play(script)


def roles(lead):
    return [task["role"] for task in lead.seen.values()]


def arguing(given):
    pick = given["selection"]["pick"]
    return write(given, answer=[sentence(f"Take the {pick} pump.", "aqua-r1-1.1", inference=True)])


def test_a_new_weight_takes_no_research_and_a_writer_only_if_the_order_changes(surefoot, site, web):
    lead = select(surefoot, web, {"writer": arguing})
    requests = site.requests.total()
    amend(lead, "--prefer", "lift=4")
    assert (roles(lead), lead.last["status"]) == ([], "complete")
    assert "| Lift | 4 |" in lead.report
    assert "| Total |  | 3.33 | 4.00 |" in lead.report
    assert "the weight of Lift went from 3 to 4" in lead.section("Delta: amend")
    amend(lead, "--prefer", "Care=9", script={"writer": arguing})
    assert (roles(lead), lead.last["selection"]["pick"]) == (["writer", "proofreader"], "Aqua")
    assert "The pick changed from Boro to Aqua." in lead.last["text"]
    assert "Take the Aqua pump" in lead.section("Executive summary")
    assert ("Take the Boro pump" in lead.report, site.requests.total()) == (False, requests)
    lead("verify", lead.folder)


def test_a_summary_that_argues_for_the_old_pick_is_not_published_beside_the_new_one(surefoot, web):
    lead = select(surefoot, web, {"writer": arguing})
    amend(lead, "--prefer", "care=9", script={"writer": {"markdown": f"## Lift\n\n{sentence(LIFT, 'aqua-r1-1.1')}"}})
    assert (lead.last["status"], lead.last["selection"]["pick"]) == ("partial", "Aqua")
    assert "Take the Boro pump" not in lead.report


def test_only_a_new_candidate_is_researched_and_no_other_score_drifts(surefoot, site, web):
    cells = [cell("Cato", "lift", 5, "cato-r1-1.1"), cell("Boro", "lift", 1, "boro-r1-1.1")]
    research = found(claim(CATO, site.add("/cato", article("Cato", CATO), host=6), question="lift"))
    script = {"researcher": research, "scorer": {"cells": cells}, "writer": arguing}
    lead = amend(select(surefoot, web), "--candidate", "Cato", "--candidate", "aqua", script=script)
    assert roles(lead) == ["researcher", "scorer", "verifier", "writer", "proofreader"]
    assert lead.given("cato-r1-1")["only_about"] == "Cato"
    assert "| Total |  | 3.40 | 3.80 | 4.20 (3.40 to 5.00) |" in lead.report


def test_a_new_preference_is_researched_for_each_candidate_and_nothing_else_is(surefoot, web):
    lead = amend(select(surefoot, web), "--prefer", "Noise: how loud is it?=1")
    asked = [(lead.given(t)["only_about"], lead.given(t)["questions"]) for t in lead.roles("researcher")]
    assert asked == [(name, [{"id": "noise", "text": "Noise: how loud is it?"}]) for name in ("Aqua", "Boro")]


def test_a_weight_for_what_was_researched_already_takes_only_a_score(surefoot, web):
    script = {"scorer": {"cells": [cell("Aqua", "cost-and-lock-in", 5, "aqua-r1-1.2")]}, "writer": arguing}
    lead = amend(select(surefoot, web), "--prefer", "Cost and lock-in=5", script=script)
    assert (roles(lead)[0], lead.roles("researcher"), lead.last["selection"]["pick"]) == ("scorer", [], "Aqua")


def test_the_user_settles_a_gate_and_it_is_shown_as_their_word(surefoot, web):
    lead = select(surefoot, web, {}, "--gate", GATE)
    assert "surefoot amend RUN --settle 'Aqua: G1'" in lead.section("Open questions")
    amend(lead, "--settle", "aqua=pass", script={"writer": arguing})
    assert (roles(lead), lead.last["selection"]["pick"]) == (["writer", "proofreader"], "Aqua")
    assert "*(your own statement)*" in lead.section("The evidence")
    summary = lead.section("Executive summary")
    assert f"It is on your word that Aqua meets: {GATE}." in summary
    assert "| gate | passes, on your word | not shown |" in summary
    assert ("only a worker saw" in lead.report, "0 new sources" in lead.section("Delta: amend")) == (False, True)
    assert not any("Aqua" in question for question in lead.last["open_questions"])
    lead("verify", lead.folder)
    assert amend(lead, "--settle", "Aqua: mains=fail", script={"writer": arguing}).last["selection"]["pick"] == "Boro"
    assert lead.states["user-1.1"] == "unsupported"
    assert f"Aqua is out: it fails “{GATE}”, on your word." in lead.last["text"]


def test_the_scorer_is_told_what_the_user_stated_and_the_proof_takes_no_gate_for_a_fact(surefoot, web):
    lead = select(surefoot, web, {"writer": arguing}, "--gate", GATE, "--own-fact", "We have a spare pump.")
    standings = {row["id"]: row["standing"] for row in lead.given("score-1")["claims"]}
    assert standings["user-1.1"] == "stated by the user"
    assert f"(Required of the winner: {GATE})" in lead.given("proof-1")["the_asker_said"]


def test_a_declined_correction_leaves_the_decision_finished(surefoot, web):
    lead = select(surefoot, web)
    report, log = lead.report, lead.file(".memlog.md")
    lead("amend", lead.folder, "--prefer", "lfit=5")
    lead("amend", lead.folder, "--candidate", "Cato")
    assert json.loads(lead("approve", lead.folder, "--decline", "--json").stdout)["status"] == "complete"
    assert (lead.report, lead.file(".memlog.md")) == (report, log)
    lead("export", lead.folder, "--to", "comment")
    lead("verify", lead.folder)
    amend(lead, "--prefer", "lift=4")
    assert (roles(lead), "Cato" in lead.report, "Lfit" in lead.report) == ([], False, False)


def test_the_status_line_does_not_call_checked_claims_unverified(surefoot, web):
    lead = select(surefoot, web)
    assert "claims: 4 supported;" in lead("status", lead.folder).stdout


def test_one_gate_is_researched_for_one_candidate(surefoot, web):
    failed = {"gates": [{"candidate": "Boro", "gate": "G1", "result": "fail", "claims": ["boro-r1-2.1"]}]}
    script = {"researcher": found(claim(BORO_MAINS, web.boro)), "scorer": failed, "writer": arguing}
    lead = amend(select(surefoot, web, {}, "--gate", GATE), "--settle", "Boro: G1", script=script)
    assert lead.roles("researcher") == ["boro-r1-2"]
    assert [row["id"] for row in lead.given("boro-r1-2")["questions"]] == ["hard-gates"]
    assert (lead.last["selection"]["pick"], lead.last["selection"]["cut"]) == ("Aqua", ["Boro"])


def test_the_users_own_fact_is_evidence_that_no_web_task_sees(surefoot, web):
    fact = "Our Hedwig well is 150 m deep."
    script = {"writer": lambda given: write(given, answer=[sentence(fact, "user-1.1")])}
    lead = explore(surefoot, web, script, "--own-fact", fact, "--red-team", "on")
    assert {lead.seen[task]["role"] for task in lead.seen if "Hedwig" in lead.brief(task)} <= {
        *("synthesizer", "writer", "proofreader")
    }
    assert "(your word [1]). *(your own statement)*" in lead.section("Executive summary")
    assert "[1] Stated by the user" in lead.last["text"]
    assert "relayed" not in lead.section("Executive summary")
    assert roles(amend(lead, "--own-fact", "We have a spare pump."))[0] == "writer"
    assert lead.states["user-1.1"] == lead.states["user-2.1"] == "provisional"


def test_a_correction_that_cannot_be_made_is_refused_and_changes_nothing(surefoot, web):
    lead = select(surefoot, web, {}, "--gate", GATE, "--gate", "Runs dry")
    journal = lead.file("journal.jsonl")
    for flags, fault in (
        (("--preset", "deep"), "is corrected with --prefer"),
        (("--settle", "Aqva=pass"), "Aqua"),
        (("--settle", "Aqua=maybe"), "must end in =pass or =fail"),
        (("--settle", "Aqua: runs=pass"), "G2 Runs dry"),
        (("--prefer", "lift=0", "--prefer", "care=0"), "nothing could win"),
        ([flag for name in "CDEF" for flag in ("--candidate", f"Pump {name}")], "Pump F has no place"),
    ):
        assert fault in lead("amend", lead.folder, *flags, code=2).stderr
    assert lead.file("journal.jsonl") == journal


def test_a_retracted_claim_takes_its_score_and_the_old_conclusions_with_it(surefoot, web):
    lead = select(surefoot, web, {"writer": arguing})
    lead("retract", lead.folder, "boro-r1-1.1", "--why", "That was a prototype.")
    assert "Pick: Aqua" in lead.section("Executive summary")
    assert "Take the Boro pump" not in lead.report
    assert "That was a prototype." in lead.section("Retracted")
