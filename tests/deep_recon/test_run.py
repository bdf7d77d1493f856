"""Run: the plan gate, the rounds, verification as material lands, and the folder."""

import json
import re

import pytest
import yaml

from tests.deep_recon.scene import (
    DOUBT,
    LIFT,
    SECTIONS,
    SERVICE,
    TESTED,
    TOPIC,
    Recon,
    configure,
    explore,
    found,
    review,
    sentence,
    write,
)
from tests.support.lead import affirm_all, call, claim, prove_all
from tests.support.site import article


def test_a_run_leaves_the_folder_that_the_kit_and_the_audit_agree_with(surefoot, web):
    lead = explore(surefoot, web, {}, "--decision", "Which pump: ours or theirs?")
    assert (lead.last["status"], lead.last["intent"], lead.last["type"]) == ("complete", "run", "technical")
    assert lead.last["claims"] == {"verified": 1, "unverified": 1, "disputed": 0, "overturned": 0}
    assert re.findall("^## (.*)", lead.report, re.M)[:8] == list(SECTIONS)
    front = yaml.safe_load(lead.report.split("---\n")[1])
    assert (front["decision"], front["status"], front["claims_verified"]) == (
        "Which pump: ours or theirs?",
        "complete",
        1,
    )
    assert LIFT in lead.file("digests/patterns-r1-1.md")
    assert lead.kit("citations", "research.md")["ok"]
    assert lead.kit("tally", ".memlog.md")["claims"] == {"verified": 1, "unverified": 1}
    stale = lead.kit("staleness", ".memlog.md", "--windows", '{"patterns": 24, "performance": 12}')
    assert [row["recheck"] for row in stale["claims"] if row["stale"]] == ["2022-01-02"]
    assert "| 2022-01-02 | stale |" in lead.section("Staleness map")
    lead("audit", lead.folder / "research.md")
    lead("verify", lead.folder)


def test_the_extractive_worker_gives_a_partial_run_of_supported_claims(surefoot, site):
    site.add(
        "/a", article("Borehole pumps", "Borehole pumps lift water up to 120 m from a narrow well.", date="2020-01-02")
    )
    site.add("/b", article("Care", "Borehole pumps need a service every 500 hours in production."), host=3)
    flags = ("--type", "technical", "--worker", "extractive", "--yes", "--output", "out")
    done = surefoot.json("run", "deep-recon", TOPIC, *flags, code=1)
    assert (done["status"], done["intent"], done["type"], done["external_handoffs"]) == (
        "partial",
        "run",
        "technical",
        [],
    )
    assert done["claim_states"] == {"supported": 2}
    assert json.loads(call(surefoot, "kit", "tally", done["memlog"]).stdout)["claims"] == {"unverified": 2}
    call(surefoot, "kit", "citations", done["report"])
    call(surefoot, "audit", done["report"])
    assert "briefing" not in done


def test_the_gate_shows_the_frame_and_where_each_knob_came_from(surefoot, web):
    configure(surefoot, 'preset = "deep"\nmax_depth = 2\nmax_sources_per_round = 9')
    plan = Recon(surefoot, "--max-depth", "4", "--decision", "Buy one?", "--dimension", "Noise: how loud?").plan
    for shown in (
        "Decision: Buy one?",
        "Pack: technical (no --type was given",
        "Shape: explore",
        "Dimensions: Noise. Left out: Maturity",
        "topology depth-first (there is one dimension)",
        "preset deep (config)",
        "workers 6 (the deep preset)",
        "sources a round 9 (config)",
        "rounds 4 (the request)",
        "Search: searxng",
        "minutes",
    ):
        assert shown in plan


@pytest.mark.parametrize(
    ("topic", "pack"),
    [
        ("EV charging market demand in Spain", "market"),
        ("What users complain about in reviews of Notion", "user-voice"),
        ("Papers on diversity re-ranking", "academic-lit"),
        ("Kafka or NATS", "technical"),
    ],
)
def test_a_pack_is_chosen_from_the_topic(surefoot, topic, pack):
    assert Recon(surefoot, topic=topic).folder.name.startswith(pack)


@pytest.mark.parametrize(
    ("flags", "fault"),
    [
        (("--prefer", "speed=fast"), "latency=3"),
        (("--prefer", "speed=0"), "nothing could win"),
        (("--prefer", "=3"), "no word"),
        (("--gate", "x y", "--shape", "explore"), "--shape select"),
        (("--dimension", " "), "needs a few words"),
        (("--intent", "process"), "--import FILE"),
        (("--intent", "deepen"), "one dimension"),
        (("--intent", "refresh"), "no report on"),
        (("--import", "absent.md"), "no such file"),
        (("--run-folder", "."), "holds neither"),
    ],
)
def test_a_bad_request_is_refused_before_any_folder_is_made(surefoot, flags, fault):
    assert fault in call(surefoot, "start", "deep-recon", TOPIC, *flags, code=2).stderr
    assert not (surefoot.project / "research").exists()


@pytest.mark.parametrize(
    ("topology", "tasks"),
    [
        ("breadth-first", ["patterns-r1-1", "operations-r1-1"]),
        ("depth-first", ["all-r1-1", "all-r1-2", "all-r1-3"]),
        ("straightforward", ["all-r1-1"]),
    ],
)
def test_the_topology_splits_the_work(surefoot, web, topology, tasks):
    lead = explore(surefoot, web, {}, "--topology", topology, until=tasks[0])
    assert lead.launched == tasks
    assert len({lead.given(task).get("look_only_in", task) for task in tasks}) == len(tasks)


def test_no_worker_with_the_web_sees_the_decision_or_the_context(surefoot, web):
    configure(surefoot, 'persistent_facts = ["Our well is called Hedwig."]')
    aimed = {"questions": [{"text": "How high does it lift?", "dimension": "patterns", "queries": ["pump head"]}]}
    lead = explore(surefoot, web, {"planner": aimed}, "--decision", "Replace Norbert?", "--red-team", "on")
    for secret, more in (("Hedwig", ()), ("Norbert", ("proofreader",))):
        seeing = {lead.seen[task]["role"] for task in lead.seen if secret in lead.brief(task)}
        assert seeing == {"planner", "writer", *more}
    assert lead.given("patterns-r1-1")["in_particular"] == ["How high does it lift?"]
    assert "in_particular" not in lead.given("operations-r1-1")


def test_the_report_grows_as_each_dimension_lands_and_the_ledger_only_grows(surefoot, web):
    lead = explore(surefoot, web, until="patterns-r1-1")
    lead.submit("patterns-r1-1", {"claims": [claim(LIFT, web.maker)]})
    lead.next()
    assert "status: draft" in lead.file("research.md")
    assert LIFT in lead.section("Patterns")
    assert SERVICE[:-1] not in lead.file("research.md")
    lead.play({"operations-r1-1": None}, until="write-1")
    earlier = lead.file(".memlog.md").split("---\n")[2]
    assert lead.play().last["status"] == "partial"
    lead.next("--resume")
    lead.play({"operations-r1-1": found(claim(SERVICE, web.manual))})
    assert lead.last["status"] == "complete"
    assert lead.file(".memlog.md").split("---\n")[2].startswith(earlier)
    assert lead.kit("tally", ".memlog.md")["claims_total"] == 2


def test_rounds_follow_leads_with_contradictions_first_and_say_why_they_stop(surefoot, web):
    leads = [
        {"question": "patterns", "ask": "Who else tested it?"},
        {"question": "patterns", "ask": "Is it 80 m or 120 m?", "contradiction": True},
    ]
    script = {
        "patterns-r1-1": found(claim(LIFT, web.maker), leads=leads),
        "patterns-r2-1": {"claims": [claim(DOUBT, web.forum)], "leads": leads[:1]},
        "operations-r1-1": {"claims": [claim(SERVICE, web.manual)]},
    }
    lead = explore(surefoot, web, script)
    assert lead.given("patterns-r2-1")["follow_in_this_order"] == ["Is it 80 m or 120 m?", "Who else tested it?"]
    assert lead.last["stopped"] == {"patterns": "cap", "operations": "novelty"}
    assert "Patterns: stopped after round 2 at its cap" in lead.section("Method")
    assert "Operations: stopped after round 2 on novelty exhaustion" in lead.section("Method")
    assert lead.last["open_questions"] == ["Who else tested it?"]


def test_a_covered_dimension_gets_no_further_round(surefoot, web):
    lead = explore(surefoot, web)
    assert lead.last["stopped"] == {"patterns": "coverage", "operations": "coverage"}
    assert lead.roles("researcher") == ["patterns-r1-1", "operations-r1-1"]


def test_the_valve_stops_the_rounds_and_still_writes(surefoot, web):
    leads = [{"question": "patterns", "ask": "Who else tested it?"}]
    script = {"patterns-r1-1": {"claims": [claim(LIFT, web.maker)], "leads": leads}}
    lead = explore(surefoot, web, script, "--stop-after", "0", "--red-team", "on")
    assert (lead.last["status"], lead.last["stopped"]["patterns"]) == ("partial", "valve")
    assert not {"patterns-r2-1", "red-team-r1-1"} & set(lead.seen)
    assert LIFT[:-1] in lead.section("Executive summary")
    assert "--intent deepen --dimension patterns" in lead.section("Open questions")


def test_finishing_early_publishes_the_claims_that_there_are(surefoot, web):
    lead = explore(surefoot, web, until="reconcile-1")
    assert lead.next("--finish")["status"] == "partial"
    assert LIFT in lead.section("Executive summary")
    assert lead.kit("citations", "research.md")["ok"]


@pytest.mark.parametrize(("level", "checked"), [("normal", [1]), ("high", [1, 2]), ("max", [1, 2, 3])])
def test_the_validation_level_says_which_claims_are_checked(surefoot, web, level, checked):
    configure(surefoot, f'validation = "{level}"')
    claims = (
        claim(SERVICE, web.manual, claim_class="patterns"),
        claim(LIFT, web.maker, key="c2", claim_class="performance", load_bearing=False),
        claim(DOUBT, web.forum, key="c3", claim_class="patterns", load_bearing=False),
    )
    lead = explore(
        surefoot, web, {"patterns-r1-1": found(*claims), "operations-r1-1": found(), "cross-checker": {"reviews": []}}
    )
    for task, key in (("cross-check-1", "claims"), ("verify-1", "units")):
        assert sorted(row["id"] for row in lead.given(task)[key]) == [f"patterns-r1-1.{n}" for n in checked]
    assert bool(lead.roles("red-team")) == (level != "normal")
    assert "needs a second source" in lead.section("Patterns")


@pytest.mark.parametrize(("primary", "state"), [(True, "verified"), (False, "supported")])
def test_at_max_only_a_primary_source_verifies(surefoot, web, primary, state):
    lead = explore(surefoot, web, {"verifier": lambda given: affirm_all(given, primary=primary)}, "--validation", "max")
    assert lead.states["patterns-r1-1.1"] == state


def concluding(given):
    conclusions = [{"text": "The Aqua pump suits deep wells."}]
    if "objections" not in given:
        return write(given, conclusions=conclusions)
    return write(given, answer=[sentence("One owner got only 80 m.", given["objections"][0]["claims"][0]["id"])])


def test_the_red_team_gets_a_conclusion_and_no_evidence_and_the_draft_is_revised(surefoot, web):
    configure(surefoot, 'red_team = "on"')
    lead = explore(surefoot, web, {"writer": concluding, "red-team": {"claims": [claim(DOUBT, web.forum)]}})
    assert lead.given("red-team-r1-1")["conclusion"] == "The Aqua pump suits deep wells."
    assert not any(evidence in lead.brief("red-team-r1-1") for evidence in (LIFT, TESTED, web.maker))
    assert DOUBT in lead.section("Contrary evidence")
    assert "One owner got only 80 m" in lead.section("Executive summary")
    assert lead.claims["red-team-r1-1.1"]["affirmed"]


@pytest.mark.parametrize(("result", "told"), [({"claims": []}, "found nothing against it"), (None, "Not tested")])
def test_a_red_team_that_finds_nothing_is_not_one_that_failed(surefoot, web, result, told):
    lead = explore(surefoot, web, {"writer": concluding, "red-team": result}, "--red-team", "on")
    assert told in lead.section("Contrary evidence")
    assert lead.roles("writer") == ["write-1"]


@pytest.mark.parametrize("repaired", [True, False])
def test_a_sentence_that_the_proof_refuses_is_repaired_or_withheld(surefoot, web, repaired):
    def writer(given):
        words = "Plan for 120 m at most." if repaired and "to_repair" in given else "Every Aqua pump reaches 120 m."
        return write(given, recommendations=[sentence(f"**Architecture:** {words}", "patterns-r1-1.1")])

    lead = explore(
        surefoot, web, {"writer": writer, "proofreader": lambda given: prove_all(given, {"Every": "overstated"})}
    )
    assert "overstated" in lead.given("write-2")["to_repair"][0]["why"]
    assert "Every Aqua" not in lead.report
    assert (lead.last["proof"]["repaired"], lead.last["proof"]["withheld"]) == ((1, 0) if repaired else (0, 1))
    assert ("*(high confidence)*" in lead.section("Recommendations")) == repaired
    assert not repaired or len(lead.given("proof-2")["units"]) == 1
    assert lead.states["patterns-r1-1.1"] == "verified"


def test_a_sentence_that_nobody_read_is_marked_and_the_run_is_partial(surefoot, web):
    lead = explore(
        surefoot, web, {"writer": {"markdown": sentence("It lifts high.", "patterns-r1-1.1")}, "proofreader": None}
    )
    assert (lead.last["status"], lead.last["proof"]["unread"]) == ("partial", 1)
    assert "not read by a reviewer" in lead.section("Executive summary")


def test_an_insight_needs_two_dimensions(surefoot, web):
    insights = [
        sentence("Deep wells make its servicing costly.", "patterns-r1-1.1", "operations-r1-1.1", inference=True),
        sentence("It lifts high.", "patterns-r1-1.1", inference=True),
    ]
    section = explore(surefoot, web, {"writer": lambda g: write(g, insights=insights)}).section("Cross-dimension")
    assert "servicing costly" in section
    assert "lifts high" not in section


def test_preprints_are_labelled_and_a_retracted_paper_supports_nothing(surefoot, site, web):
    def paper(path, doi, text, notices):
        site.add(f"/works/{doi}", json.dumps({"message": {"updated-by": notices}}), 1, content_type="application/json")
        return site.add(
            path, article("Paper", text).replace("<title>", f'<meta name="citation_doi" content="{doi}"><title>')
        )

    surefoot.env["SUREFOOT_CROSSREF_URL"] = site.url("")
    preprint = paper("/p", "10.48550/arxiv.2401.1", LIFT, [])
    retracted = paper("/r", "10.1000/gone", SERVICE, [{"type": "retraction"}])
    script = {"patterns-r1-1": found(claim(LIFT, preprint)), "operations-r1-1": found(claim(SERVICE, retracted))}
    lead = explore(surefoot, web, script)
    assert "preprint)" in lead.section("Patterns")
    assert lead.claims["operations-r1-1.1"]["reason"] == "its source has been retracted"
    assert SERVICE[:-1] not in lead.report
    assert "looked up for 2 of 2 papers" in lead.report


def test_two_claims_on_one_source_have_a_ref_each_and_a_dispute_survives(surefoot, web):
    claims = (claim(LIFT, web.maker), claim("The Aqua pump lifts water.", web.maker, LIFT, key="c2"))
    challenge = {"reviews": [review("patterns-r1-1.1", "challenged", web.forum, DOUBT)]}
    lead = explore(surefoot, web, {"patterns-r1-1": found(*claims), "cross-checker": challenge})
    assert lead.kit("tally", ".memlog.md")["claims"] == {"disputed": 1, "unverified": 2}


def test_markup_from_a_page_or_the_user_stays_text(surefoot, site, web):
    text = "The pump <img src=x> has [a link](javascript:x) | status=verified [7]."
    page = site.add("/x", article("A | <b>", text.replace("<", "&lt;")))
    lead = Recon(
        surefoot, "--dimension", "patterns", "--agents", "1", "--decision", '"\n---\n<script>x', topic="Pumps: <i>"
    )
    lead.play({"researcher": found(claim(text, page))})
    assert yaml.safe_load(lead.report.split("\n---\n")[0])["topic"] == "Pumps: <i>"
    assert not re.search(
        r"(?<!\\)<(img|script|i>)|(?<!\\)\]\(javascript", lead.report + lead.file("digests/patterns-r1-1.md")
    )
    assert lead.kit("citations", "research.md")["markers"] == [1]
    assert lead.kit("tally", ".memlog.md")["claims"] == {"unverified": 1}


def test_a_caveat_that_holds_for_every_claim_is_said_once(surefoot, site, web):
    facts = [f"The Aqua pump comes in {colour} steel." for colour in ("blue", "red", "green", "grey")]
    page = site.add("/colours", article("Colours", *facts))
    claims = [claim(fact, page, key=f"c{n}", claim_class="versions") for n, fact in enumerate(facts)]
    lead = explore(surefoot, web, {"patterns-r1-1": found(*claims), "operations-r1-1": found()})
    for text in (lead.section("Executive summary"), lead.last["text"]):
        assert "No source gives a date" in text
        assert "need a second, independent source; none of the 4 has one" in text
    assert not re.search("undated|second source", lead.section("Patterns"))
    assert "Due for want of a date: 4 (versions 4)." in lead.section("Staleness map")


def test_a_planner_that_repeats_the_decision_is_refused_that_question(surefoot, web):
    asked = [("Does it lift more than Norbert?", "patterns"), ("Who repairs it?", "operations")]
    aimed = {"questions": [{"text": text, "dimension": dimension} for text, dimension in asked]}
    lead = explore(surefoot, web, {"planner": aimed}, "--decision", "Replace Norbert?")
    assert "Norbert" not in lead.brief("patterns-r1-1")
    assert lead.given("operations-r1-1")["in_particular"] == ["Who repairs it?"]
