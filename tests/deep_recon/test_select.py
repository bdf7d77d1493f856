"""Select: the screen, the gates, and the matrix that the engine adds up."""

import re
from functools import partial

import pytest

from tests.deep_recon.scene import (
    BORO_LIFT,
    BORO_MAINS,
    BORO_SERVICE,
    LIFT,
    SERVICE,
    TESTED,
    Recon,
    cell,
    choosing,
    review,
    select,
    sentence,
    write,
)
from tests.support.lead import affirm_all, claim, prove_all
from tests.support.site import article

GATE = ("--gate", "Runs on single-phase mains")
NO_QUESTIONS = {"questions": []}


def failing(web):
    gates = [{"candidate": "Boro", "gate": "G1", "result": "fail", "claims": ["c1"]}]
    return {"claims": [claim(BORO_MAINS, web.boro)], "gates": gates}


def test_the_engine_computes_the_verdict_and_what_would_flip_it(surefoot, web):
    def argued(given):
        assert given["selection"]["pick"] == "Boro"
        return write(
            given, verdict=[sentence("Cheapest hedge: Rent one first, given the service interval.", "boro-r1-1.2")]
        )

    lead = select(surefoot, web, {"writer": argued})
    assert lead.last["selection"]["ranking"] == [{"name": "Boro", "total": "3.80"}, {"name": "Aqua", "total": "3.40"}]
    assert "Pick: Boro, with a weighted score of 3.80 out of 5. Runner-up: Aqua" in lead.section("Executive summary")
    assert "Aqua would lead if the weight of Lift went from 3 to 1." in lead.section("Decision matrix")
    assert "Cheapest hedge: Rent one first" in lead.section("Verdict")
    assert lead.report.index("### Decision matrix") < lead.report.index(LIFT)
    assert "Cost and lock-in" in lead.given("aqua-r1-1")["questions"][-1]["text"]
    assert "The selection itself is stale from" in lead.section("Staleness map")
    assert "weight" not in str(lead.given("score-1"))
    assert lead.kit("citations", "research.md")["ok"]
    lead("audit", lead.folder / "research.md")


def test_the_matrix_never_rescues_a_candidate_that_a_gate_cut(surefoot, web):
    def late(given):
        gates = [{"candidate": "Boro", "gate": "G1", "result": "fail", "claims": ["boro-r1-1.1"]}]
        return choosing(web)["scorer"](given) | {"gates": gates}

    for script in ({"screener": failing(web)}, {"scorer": late}):
        lead = select(surefoot, web, script, *GATE)
        assert (lead.last["selection"]["pick"], lead.last["selection"]["cut"]) == ("Aqua", ["Boro"])
        assert "Boro is out: it fails “Runs on single-phase mains”" in lead.section("Executive summary")
        assert "It is not established that Aqua meets" in lead.section("Executive summary")
        assert "Decision matrix" not in lead.report
        assert f"| Lift | {LIFT}" in lead.section("The evidence")
        assert "Boro fails “Runs on single-phase mains”." in lead.section("Candidates left out")
        assert ("boro-r1-1" in lead.seen) == ("scorer" in script)


def test_a_gate_cuts_only_on_a_claim_that_holds(surefoot, web):
    def reject_the_screen(given):
        return affirm_all(given, **({"verdict": "not-shown"} if given["units"][0]["id"] == "screen-r1-1.1" else {}))

    bare = {"gates": [{"candidate": "Boro", "gate": "G1", "result": "fail"}]}
    for script in ({"screener": bare}, {"screener": failing(web), "verifier": reject_the_screen}):
        assert select(surefoot, web, script, *GATE).last["selection"]["pick"] == "Boro"


def test_the_screen_keeps_three_to_five_and_records_the_cuts(surefoot, web):
    def finalists(verdicts):
        field = [
            {"name": f"Pump {letter}", "verdict": verdict} for letter, verdict in zip("ABCDEFG", verdicts, strict=False)
        ]
        lead = Recon(surefoot, "--shape", "select", "--max-depth", "1").play({"screener": {"field": field}})
        return [lead.given(task)["only_about"] for task in lead.roles("researcher")], lead.section("Candidates")

    kept, section = finalists(["finalist"] * 6 + ["abandoned"])
    assert len(kept) == 5
    assert "Pump F: Beyond the limit" in section
    assert "Pump G: No longer maintained." in section
    assert finalists(["finalist", "immature", "immature", "immature"])[0] == ["Pump A", "Pump B", "Pump C"]


def test_a_cell_without_evidence_is_unknown(surefoot, web):
    cells = [
        cell("Aqua", "lift", 3, "aqua-r1-1.1"),
        cell("Aqua", "care", 5, "aqua-r1-1.2") | {"claims": []},
        cell("Boro", "lift", 4, "boro-r1-1.1"),
        cell("Boro", "care", 5, "made-up.1"),
    ]
    lead = select(surefoot, web, {"scorer": {"cells": cells}})
    assert "| Care | 2 | unknown | unknown |" in lead.section("Decision matrix")
    assert "3.60 (2.80 to 4.40)" in lead.section("Executive summary")
    assert "Unknown cells could still put Aqua ahead." in lead.section("Executive summary")


def test_a_deciding_cell_needs_two_sources(surefoot, site, web):
    second = site.add("/boro-test", article("Test", "We pumped from 200 m with a Boro."), host=6)
    proofs = {LIFT: (web.lab, TESTED), BORO_LIFT: (second, "We pumped from 200 m with a Boro.")}

    def corroborate(given):
        rows = [row for row in given["claims"] if row["statement"] in proofs]
        return {"reviews": [review(row["id"], "corroborated", *proofs[row["statement"]]) for row in rows]}

    assert "lack: Lift for Boro, Lift for Aqua" in select(surefoot, web).section("Executive summary")
    assert "Provisional" not in select(surefoot, web, {"cross-checker": corroborate}).section("Executive summary")


def test_with_no_scores_there_is_no_pick(surefoot, web):
    lead = select(surefoot, web, {"scorer": {"outcome": "declined"}})
    assert (lead.last["status"], lead.last["selection"]["pick"]) == ("partial", None)
    assert "No pick: Aqua and Boro could not be scored." in lead.section("Executive summary")


def test_the_frame_is_amended_at_the_gate(surefoot, web):
    lead = Recon(surefoot, "--candidate", "Aqua", "--candidate", "Boro")
    assert "Weights: Maturity 1, Integration 1, Patterns 1 (no --prefer was given)" in lead.plan
    amended = lead("amend", lead.folder, "--prefer", "lift=0.75", "--prefer", "Ecosystem=0.25").stdout
    assert "Weights: Lift 75, Ecosystem 25." in amended
    assert "Candidates: Aqua, Boro." in amended


def test_a_scorers_repair_keeps_its_other_cells(surefoot, web):
    lead = select(surefoot, web, until="score-1")
    *good, last = choosing(web)["scorer"](lead.given("score-1"))["cells"]
    assert lead.submit("score-1", {"cells": [*good, last | {"claims": []}]})["faults"]
    lead.submit("score-1", {"cells": [last]})
    lead.next()
    assert "| Total |  | 3.40 | 3.80 |" in lead.play().report


def test_a_cut_on_disputed_evidence_says_so(surefoot, web):
    def challenge(given):
        ids = [row["id"] for row in given["claims"] if row["statement"] == BORO_MAINS]
        return {"reviews": [review(name, "challenged", web.lab, TESTED) for name in ids]}

    lead = select(surefoot, web, {"screener": failing(web), "cross-checker": challenge}, *GATE)
    assert "The evidence that cut Boro is disputed" in lead.section("Executive summary")


@pytest.mark.parametrize("scored", [True, False])
def test_a_candidate_that_is_not_shown_to_pass_never_outranks_one_that_is(surefoot, web, scored):
    def aqua_passes(given):
        cells = [row for row in choosing(web)["scorer"](given)["cells"] if scored or row["candidate"] == "Boro"]
        gates = [{"candidate": "Aqua", "gate": "G1", "result": "pass", "claims": ["aqua-r1-1.1"]}]
        return {"cells": cells, "gates": gates}

    lead = select(surefoot, web, {"scorer": aqua_passes}, *GATE)
    assert lead.last["selection"]["pick"] == "Aqua"
    assert "Boro scores 3.80, but is not shown to meet: Runs on single-phase mains." in lead.last["text"]
    assert "Does Boro meet “Runs on single-phase mains”?" in lead.last["open_questions"]
    assert "would lead" not in lead.report


@pytest.mark.parametrize("scope", [(), ("--scope", "src")])
def test_a_quick_selection_among_three_takes_seven_workers_with_its_proof(surefoot, web, scope):
    def research(given):
        own = [(LIFT, web.maker)] if "Aqua" in given["only_about"] else [(BORO_LIFT, web.boro)]
        return {"claims": [claim(*pair, question="lift") for pair in own]}

    def score(given):
        return {"cells": [cell("Aqua", "lift", 3, given["claims"][0]["id"])]}

    surefoot.write("src/well.py", "DEPTH = 90\n")
    candidates = [flag for name in ("Aqua", "Boro", "Cato") for flag in ("--candidate", name)]
    lead = Recon(surefoot, "--preset", "quick", *candidates, *GATE, "--prefer", "lift=1", *scope)
    assert sum(int(number or 1) for number in re.findall(r"\((?:up to (\d+) workers|1 worker)", lead.plan)) == 7
    overstated = sentence("Every Aqua pump reaches 120 m.", "aqua-and-cato-r1-1.1" if scope else "aqua-r1-1.1")
    script = {
        "writer": lambda given: write(given, verdict=[overstated]),
        "proofreader": lambda given: prove_all(given, {"Every": "overstated"}),
    }
    lead.play({"researcher": research, "scorer": score, **script})
    assert (len(lead.seen), lead.last["status"], lead.last["proof"]["withheld"]) == (7, "complete", 1)
    assert all(
        name in str([lead.given(task) for task in lead.roles("researcher")])
        for name in ("Aqua", "Boro", "Cato", GATE[1])
    )
    assert "Every Aqua" not in lead.report


def test_what_a_manual_settled_today_is_neither_due_nor_provisional(surefoot, site, web):
    manual = site.add("/undated", article("Manual", LIFT, SERVICE))
    claims = [claim(LIFT, manual, question="lift"), claim(SERVICE, manual, key="c2", question="care")]
    script = {"aqua-r1-1": {"claims": [row | {"claim_class": "compatibility"} for row in claims]}}
    silence = {
        "id": "c3",
        "question": "lift",
        "kind": "absence",
        "statement": "It names no depth.",
        "searched": [manual],
    }
    script["aqua-r1-1"]["claims"].append(silence)

    def score(given):
        first, *rest = choosing(web)["scorer"](given)["cells"]
        return {"cells": [first | {"claims": ["aqua-r1-1.1", "aqua-r1-1.3"]}, *rest]}

    lead = select(surefoot, web, script | {"scorer": score, "verifier": partial(affirm_all, primary=True)})
    assert "claims_checked: 4\nclaims_settled_by_primary_source: 4\nclaims_verified: 0\n" in lead.report
    assert "No claim needs a re-check before" in lead.section("Staleness map")
    assert not re.search("Provisional|undated|second source", lead.report.split("## Source appendix")[0])
    lead("status", "--stale")


def test_claims_beyond_the_lone_verifier_are_marked_and_counted(surefoot, web, monkeypatch):
    monkeypatch.setattr("surefoot.workflows.deep_recon.checking.CLAIMS_A_LONE_VERIFIER", 3)
    lead = select(surefoot, web, {}, "--preset", "quick")
    assert lead.section("The evidence").count("not read by a reviewer") == 1
    assert "1 that this level asks for went unread" in lead.section("Method")


@pytest.mark.parametrize(
    ("primary", "kind", "marks"),
    [(True, "patterns", []), (True, "versions", ["as of 2020"]), (False, "patterns", ["stale"])],
)
def test_an_old_page_of_the_authority_is_marked_only_for_a_fact_that_dates(surefoot, web, primary, kind, marks):
    claims = [
        claim(LIFT, web.maker, question="lift"),
        claim(SERVICE, web.manual, key="c2", question="care", claim_class=kind),
    ]
    script = {"aqua-r1-1": {"claims": claims}, "verifier": partial(affirm_all, primary=primary)}
    lead = select(surefoot, web, script, "--preset", "quick")
    assert re.findall(r"\*\((.*?)\)\*", lead.section("The evidence")) == marks
    assert ("claims_verified: null" in lead.report) == primary


def test_the_proof_can_name_the_authority_of_a_claim_that_no_verifier_read(surefoot, site, web):
    fits = "The Aqua pump fits a narrow casing."
    page = site.add("/fit", article("Fit", fits, date="2020-01-02"), host=2)
    aside = claim(fits, page, key="c3", question="care", claim_class="compatibility", load_bearing=False)
    script = {
        "aqua-r1-1": {"claims": [*choosing(web)["aqua-r1-1"](NO_QUESTIONS)["claims"], aside]},
        "writer": lambda given: write(given, verdict=[sentence("A narrow casing takes the Aqua pump.", "aqua-r1-1.3")]),
    }
    for primary in ([page], []):
        script["proofreader"] = lambda given, primary=primary: prove_all(given) | {"primary": primary}
        verdict = select(surefoot, web, script, "--preset", "quick").section("Verdict")
        assert re.findall(r"\*\((.*?)\)\*", verdict) == ([] if primary else ["stale", "needs a second source"])


def test_a_cell_holds_one_claim_and_leads_give_way_to_the_writers_questions(surefoot, web):
    def score(given):
        first, *rest = choosing(web)["scorer"](given)["cells"]
        return {"cells": [first | {"claims": ["aqua-r1-1.1", "aqua-r1-1.2"]}, *rest]}

    def ask(given):
        assert given["leads_not_followed"] == ["Who else tested it?"]
        return {"markdown": write(given)["markdown"] + "\n\n## Open questions\n\n- Has anyone tested it? [@open]"}

    leads = [{"question": "lift", "ask": "Who else tested it?", "where": "Try the forum."}]
    script = {"aqua-r1-1": choosing(web)["aqua-r1-1"](NO_QUESTIONS) | {"leads": leads}, "scorer": score, "writer": ask}
    lead = select(surefoot, web, script, "--preset", "quick")
    assert lead.section("The evidence").count(SERVICE) == 1
    assert [each for each in lead.last["open_questions"] if "tested" in each] == ["Has anyone tested it?"]
    assert "Who else tested it? Try the forum." in lead.file("digests/aqua-r1-1.md")
    assert "Boro scores higher on “Lift”, and Aqua on “Care”." in lead.section("Cross-dimension")
    assert lead.report.index("### The reasons") < lead.report.index("*Proof:") < lead.report.index("## Findings")


def test_a_writer_is_asked_for_the_verdict_and_the_conclusions_that_it_left_out(surefoot, web):
    lead = select(surefoot, web, None, "--red-team", "on", "--decision", "Which?", until="write-1")
    faults = lead.submit("write-1", write(lead.given("write-1")))["faults"]
    assert [fault.split(":")[0] for fault in faults] == ["markdown", "conclusions"]
    verdict = f"## Verdict\n\n- **Strongest objection:** {sentence(BORO_SERVICE, 'boro-r1-1.2')}"
    assert [fault[:11] for fault in lead.submit("write-1", verdict)["faults"]] == ["conclusions"]
    lead.next()
    assert "it was given no conclusion" in lead.play().section("Contrary evidence")


@pytest.mark.parametrize(("flags", "calls"), [((), [30, 15, 15]), (("--max-sources-per-round", "2"), [6, 3, 3])])
def test_a_researchers_calls_follow_its_candidates_and_questions_and_the_plan_shows_them(surefoot, web, flags, calls):
    more = ("--candidate", "Cora", "--candidate", "Dora", "--preset", "quick", *flags)
    lead = select(surefoot, web, None, *more, until="aqua-and-dora-r1-1")
    opened = next(event for event in lead.events if event.get("step") == "research-r1")
    assert [task["budget"] for task in opened["tasks"]] == calls
    assert f"share has {calls[1]} calls (up to 3 workers, {calls[0]} web calls each)" in lead.plan


def inferred(key, statement, *premises, **fields):
    return {"id": key, "kind": "inferred", "statement": statement, "premises": list(premises), **fields}


@pytest.mark.parametrize(("grounds", "is_doubted"), [(["c1", "c3"], False), (["c3"], True)])
def test_a_cut_is_doubted_only_if_all_its_grounds_lean_on_an_absence(surefoot, web, grounds, is_doubted):
    silence = {"id": "c2", "kind": "absence", "statement": "It names no adapter.", "searched": [web.boro]}
    claims = [claim(BORO_MAINS, web.boro), silence, inferred("c3", "It cannot be adapted.", "c1", "c2")]
    screen = {"claims": claims, "gates": [{"candidate": "Boro", "gate": "G1", "result": "fail", "claims": grounds}]}
    lead = select(surefoot, web, {"screener": screen}, *GATE)
    assert ("The evidence that cut Boro" in lead.report, "relayed" in lead.report) == (is_doubted, False)


@pytest.mark.parametrize("is_primary", [True, False])
def test_an_inference_from_the_authority_needs_no_second_source(surefoot, web, is_primary):
    script = choosing(web)
    facts = [claim(BORO_LIFT, web.boro, question="lift"), claim(BORO_SERVICE, web.boro, key="c2", question="care")]
    script["boro-r1-1"] = {"claims": [*facts, inferred("c3", "The Boro pump suits deep wells.", "c1", question="lift")]}

    def score(given):
        cells = choosing(web)["scorer"](given)["cells"]
        return {"cells": [*cells[:2], cell("Boro", "lift", 5, "boro-r1-1.3"), cells[3]]}

    lead = select(surefoot, web, script | {"scorer": score, "verifier": partial(affirm_all, primary=is_primary)})
    assert ("Lift for Boro" in lead.section("Executive summary")) != is_primary
