"""Blind reviews, and the states that reconciliation derives from them."""

import json
import random

import pytest
from jsonschema import validate

from surefoot import limits
from surefoot.workflows.recon.roles import ROLES
from tests.recon.subject import CHALLENGE, CHALLENGER, CLAIMS, LIMIT, OVERRIDE, QUESTION, USE, verdicts
from tests.support.lead import claim, sentence

SEMANTIC, RESOLUTION = "semantic-verification", "contradiction-resolution"
SECTIONS = (
    "Synthesis, Key Claims, Contradictions and Qualifications, Review Downgrades, Unresolved Questions, "
    "Coverage Gaps, Failed or Omitted Passes, Intended Routing, Provenance"
)


@pytest.mark.parametrize(
    ("profile", "state"), [("quick", "supported"), ("standard", "verified"), ("thorough", "verified")]
)
def test_each_profile_publishes_a_complete_packet(recon, profile, state):
    run = recon("--profile", profile).play().verified()
    assert run.states == {LIMIT: state, USE: state}
    assert (run.last["status"], run.last["profile"]) == ("complete", {"requested": profile, "achieved": profile})
    assert ", ".join(line[3:] for line in run.report.splitlines() if line.startswith("## ")) == SECTIONS
    assert "net.py:1`" in run.section("Key Claims")
    assert (run.folder / "reviews").is_dir()
    assert ("No coverage review ran" in run.section("Coverage Gaps")) == (profile == "quick")
    assert ("None." in run.section("Coverage Gaps")) == (profile != "quick")
    assert (run.folder / "reviews/reconciliation.json").exists() == (profile != "quick")
    assert run.last["report"] in run.last["text"]
    assert "MAX_RETRIES" not in run.last["text"]


def test_each_reviewer_sees_only_what_its_mode_allows(recon, surefoot):
    surefoot.write("notes.md", "CONTEXT-NOTE")
    gathered = {"claims": CLAIMS, "gaps": [{"text": "GATHERER-REASONING"}]}
    rejecting = verdicts("affirmed", {LIMIT: {"verdict": "not-shown", "unclear": True, "note": "VERIFIER-NOTE"}})
    script = {"gather": gathered, SEMANTIC: rejecting, "adversarial": CHALLENGER}
    run = recon("--profile", "thorough", "--context", "notes.md").play(script).verified()

    assert "CONTEXT-NOTE" in run.brief("map")
    assert "MAP-HINT" in run.brief("gather-1")
    assert "MAP-HINT" not in run.brief("redundant-gather-1")
    for lane in ("semantic", "redundant-verification", "adversarial", "coverage", RESOLUTION):
        brief = run.brief(lane)
        for hidden in (
            "CONTEXT-NOTE",
            "MAP-HINT",
            "GATHERER-REASONING",
            "In sum",
            "VERIFIER-NOTE",
            "dossier",
            "Uploads have",
        ):
            assert hidden not in brief
        reopens = lane in ("semantic", "redundant-verification")
        assert ("return attempt(url" in brief) == reopens
        assert ("What limits the retries?" in brief) != reopens
        assert QUESTION not in brief
    assert [row["id"] for row in run.given(RESOLUTION)["units"]] == [USE]


def test_every_briefs_example_fits_its_schema(recon):
    run = recon("--profile", "thorough").play({"adversarial": CHALLENGER})
    assert {task["role"] for task in run.seen.values()} == set(ROLES) - {"experimenter"}
    for lane in run.seen:
        schema, example = (
            json.loads(block.split("\n")[0]) for block in run.brief(lane).split("Schema:")[1].split("```json\n")[1:3]
        )
        validate(example, schema)


def test_a_verifier_may_reopen_the_cited_files_and_no_other(recon):
    run = recon().play(until="semantic")
    assert "MAX_RETRIES" in run.work("semantic", "read", "src/net.py").stdout
    run.work("semantic", "read", "src/upload.py", code=1)
    run.work("semantic", "search", "retries", code=1)


def said(verdict, **fields):
    return {USE: {"verdict": verdict, "note": "OWN-WORDS", **fields}}


ISSUE = {"text": "OWN-WORDS", "claims": [USE]}


@pytest.mark.parametrize(
    ("script", "state", "status"),
    [
        ({SEMANTIC: verdicts("affirmed", said("contradicted"))}, "unsupported", "complete"),
        ({SEMANTIC: verdicts("affirmed", said("contradicted")), "adversarial": CHALLENGER}, "unsupported", "complete"),
        ({SEMANTIC: verdicts("affirmed", said("not-shown", unclear=True))}, "unresolved", "complete"),
        (
            {SEMANTIC: verdicts("affirmed", said("not-shown", unclear=True)), "adversarial": CHALLENGER},
            "contested",
            "complete",
        ),
        (
            {SEMANTIC: verdicts("affirmed", {USE: {"verdict": "overstated", "qualification": "OWN-WORDS"}})},
            "supported",
            "complete",
        ),
        ({"adversarial": verdicts("affirmed", said("contradicted"))}, "contested", "complete"),
        ({SEMANTIC: verdicts("affirmed", said("overstated"))}, "unsupported", "complete"),
        ({"adversarial": verdicts("affirmed", said("not-shown"))}, "supported", "complete"),
        ({"coverage": verdicts("affirmed", said("overstated"))}, "supported", "complete"),
        ({"coverage": verdicts("affirmed", missing=[ISSUE])}, "supported", "complete"),
        ({"coverage": verdicts("affirmed", missing=[ISSUE | {"material": True}])}, "supported", "partial"),
    ],
)
def test_a_review_that_does_not_affirm_lowers_that_claim_and_is_quoted(recon, script, state, status):
    run = recon().play(script).verified()
    assert (run.states, run.last["status"]) == ({LIMIT: "verified", USE: state}, status)
    assert f"{USE}. OWN-WORDS" in run.section("Review Downgrades")
    assert LIMIT not in run.section("Review Downgrades")


@pytest.mark.parametrize("quote", ["", "MAX_RETRIES = 9", "MAX_RETRIES = 3 … attempt(data, settings"])
def test_an_affirmation_without_words_of_the_claims_own_passages_is_no_verdict(recon, quote):
    run = recon().play({SEMANTIC: verdicts("affirmed", {LIMIT: {"verdict": "affirmed", "quote": quote}})}).verified()
    assert (run.states, run.gaps) == ({LIMIT: "unresolved", USE: "verified"}, ["REVIEW_DISPOSITION_OMITTED"])


@pytest.mark.parametrize(("quote", "state"), [("TRIES = 3 … return TRIES", "verified"), ("return TRIES", "unresolved")])
def test_words_from_the_reopened_file_may_go_with_the_passages_but_not_stand_for_them(recon, surefoot, quote, state):
    surefoot.write("src/far.py", "TRIES = 3\n" + "pass\n" * 20 + "return TRIES\n")
    gathered = {"claims": [claim("TRIES is 3.", "src/far.py", "TRIES = 3"), CLAIMS[1]]}
    reading = verdicts("affirmed", {LIMIT: {"verdict": "affirmed", "quote": quote}})
    assert recon().play({"gather": gathered, SEMANTIC: reading}).states[LIMIT] == state


def test_a_rejected_claim_keeps_its_history_and_leaves_the_answer(recon):
    run = recon().play({SEMANTIC: verdicts("affirmed", said("contradicted"))})
    history = [row for name in ("raw/drafts/claims-v1.json", "claims.json") for row in run.file(name)["transitions"]]
    moves = [(row["from"], row["to"]) for row in history if row["claimId"] == USE]
    assert moves == [("provisional", "supported"), ("supported", "unsupported")]
    assert run.claims[USE]["evidence"]
    assert "Every request" in run.section("Contradictions and Qualifications")
    assert "Every request" not in run.section("Synthesis") + run.section("Key Claims") + run.last["text"]
    assert "withdrawn" in run.section("Synthesis")


def test_an_issue_that_names_no_claim_holds_back_all(recon):
    run = recon().play({"adversarial": verdicts("affirmed", issues=[{"text": "No search worked."}])}).verified()
    assert set(run.states.values()) == {"supported"}


def test_a_claim_left_without_a_verdict_stays_unresolved(recon):
    run = recon().play({"coverage": verdicts("affirmed", {USE: None})}).verified()
    assert (run.states[USE], run.last["status"], run.gaps) == ("unresolved", "partial", ["REVIEW_DISPOSITION_OMITTED"])
    assert f"coverage review, not reviewed: {USE}" in run.report


@pytest.mark.parametrize(("sent_again", "status"), [([USE], "partial"), ([LIMIT, USE], "complete")])
def test_a_reviewers_doubts_outlast_a_repair_unless_it_is_a_whole_result(recon, sent_again, status):
    run = recon().play(until="coverage")
    first = {"reviews": [{"unit": LIMIT, "verdict": "affirmed"}], "missing": [ISSUE | {"material": True}]}
    assert f"no verdict on {USE}" in run.submit("coverage", first)["faults"][0]
    run.submit("coverage", {"reviews": [{"unit": name, "verdict": "affirmed"} for name in sent_again]})
    run.next()
    assert run.play().verified().last["status"] == status
    assert ("OWN-WORDS" in run.report) == (status == "partial")


def test_a_claim_for_which_a_brief_has_no_room_is_said_not_to_have_been_shown(recon, monkeypatch):
    monkeypatch.setattr(limits, "CLAIMS_PER_RESULT", 1)
    run = recon().play().verified()
    assert (run.states[USE], set(run.gaps)) == ("unresolved", {"REVIEW_DISPOSITION_OMITTED"})
    assert "The coverage review was not shown 1 claim." in run.report
    assert f"semantic, adversarial, coverage reviews, outside its brief: {USE}" in run.report


def test_an_absence_is_never_verified_and_a_false_quote_is_kept_as_unsupported(recon):
    absent = {"id": "c3", "statement": "Nothing sets a delay.", "kind": "absence", "searched": ["sleep"]}
    invented = claim("The delay doubles.", "src/net.py", "delay *= 2", "c4")
    run = recon().play({"gather": {"claims": [*CLAIMS, absent, invented]}}).verified()
    assert (run.states["gather-1.3"], run.states["gather-1.4"]) == ("unresolved", "unsupported")
    assert run.section("Review Downgrades").count("Entered by the engine") == 2
    assert "Searched: sleep" in run.report
    assert "The delay doubles" not in run.brief("adversarial")
    assert run.last["status"] == "complete"


@pytest.mark.parametrize(
    ("verdict", "evidence", "state", "gaps"),
    [
        ("contradicted", OVERRIDE, "unsupported", []),
        ("contradicted", [], "contested", []),
        ("affirmed", OVERRIDE, "contested", ["OUT_OF_ENVELOPE"]),
    ],
)
def test_a_challenge_triggers_the_resolution_wave_once(recon, verdict, evidence, state, gaps):
    result = {"reviews": [{"unit": USE, "verdict": verdict, "note": "See the upload.", "evidence": evidence}]}
    run = recon().play({"adversarial": CHALLENGER, RESOLUTION: result}).verified()
    [outcome] = run.manifest["conditionOutcomes"]
    assert (outcome["disposition"], outcome["evidence"][0]["path"]) == ("triggered", "reviews/adversarial.json")
    assert (run.states[USE], run.gaps, run.last["status"]) == (state, gaps, "complete")
    assert "Contradicts: " in run.section("Contradictions and Qualifications")


@pytest.mark.parametrize(("script", "disposition"), [({}, "not-triggered"), ({"adversarial": None}, "unresolved")])
def test_only_a_completed_challenge_triggers_it(recon, script, disposition):
    run = recon().play(script).verified()
    assert RESOLUTION not in run.seen
    assert f": {disposition}." in run.section("Intended Routing")


def test_a_challenge_that_leaves_the_question_open_makes_the_packet_partial(recon):
    major = verdicts("affirmed", {USE: CHALLENGE | {"major": True}})
    run = recon("--no-resolution").play({"adversarial": major}).verified()
    assert (run.last["status"], run.gaps, RESOLUTION in run.seen) == ("partial", ["UNRESOLVED_CHALLENGE"], False)


def test_an_open_part_is_named_instead_of_its_whole_question(recon):
    part = {"question": "Q1", "part": "What about uploads?", "why": "No claim says."}
    answer = [{"text": "The client retries.", "claims": [USE]}]
    run = recon().play({"compile": {"answer": answer, "open": [part]}}).verified()
    assert run.last["open_questions"] == ["What about uploads?"]


def test_an_open_part_adds_no_figure_and_no_link(recon):
    parts = "Is it on https://example.com/retries too?", "Does it wait 45 seconds?", "Did it in 1945?"
    rows = [{"question": "Q1", "part": part, "why": "No claim says."} for part in parts]
    run = recon().play({"compile": {"answer": [sentence("The client retries.", USE)], "open": rows}}).verified()
    assert "Is it on `https://example.com/retries` too?" in run.section("Unresolved Questions")
    assert "45" not in run.section("Unresolved Questions")


def test_a_recorded_absence_answers_its_question(recon):
    absent = {"id": "c1", "statement": "Nothing retries.", "kind": "absence", "searched": ["retry"]}
    run = recon("--profile", "quick").play({"gather": {"claims": [absent]}}).verified()
    assert (run.last["status"], run.last["open_questions"]) == ("complete", [])


def test_the_second_verifier_counts_and_is_required_only_for_thorough(recon):
    doubting = {"redundant-verification": verdicts("affirmed", said("not-shown", unclear=True))}
    assert recon("--profile", "thorough").play(doubting).verified().states[USE] == "unresolved"
    run = recon("--profile", "thorough").play({"redundant-verification": None}).verified()
    assert (run.last["status"], run.last["profile"]["achieved"], run.states[USE]) == ("partial", "standard", "verified")


def test_the_compiler_merges_keeps_conflicts_and_adds_no_figure(recon):
    again = claim("The retry limit is 3.", "src/net.py", "MAX_RETRIES = 3", "c3")
    against = claim("Uploads use upload_retries.", *OVERRIDE[0].values(), "c4")
    compiled = {
        "answer": [sentence("The limit is 3.", "gather-1.3"), sentence("It waits 45 seconds.", LIMIT)],
        "same": [{"claim": "gather-1.3", "other": LIMIT}],
        "conflicts": [{"claim": USE, "other": "gather-1.4", "note": "Not every request."}],
    }
    script = {"gather": {"claims": [*CLAIMS, again, against]}, "compile": compiled}
    run = recon("--profile", "quick").play(script).verified()
    assert run.states == {LIMIT: "supported", USE: "contested", "gather-1.4": "contested"}
    assert f"The limit is 3. *(supported: {LIMIT})*" in run.report
    assert "45" not in run.section("Synthesis")


def test_a_conflict_is_put_to_the_resolver_only_beside_a_challenge(recon):
    against = claim("Uploads use upload_retries.", "src/net.py", "MAX_RETRIES = 3", "c3")
    conflict = {"claim": LIMIT, "other": "gather-1.3", "note": "Not both."}
    script = {
        "gather": {"claims": [*CLAIMS, against]},
        "compile": {"answer": [sentence("It retries.", USE)], "conflicts": [conflict]},
    }
    assert RESOLUTION not in recon().play(script).verified().seen
    run = recon().play(script | {"adversarial": CHALLENGER}).verified()
    assert len(run.given(RESOLUTION)["units"]) == 3


def test_with_a_review_missing_nothing_is_reconciled_and_a_challenge_still_shows(recon):
    run = recon().play({"adversarial": CHALLENGER, "coverage": None}).verified()
    assert (run.states, run.file("claims.json")["revision"]) == ({LIMIT: "unresolved", USE: "contested"}, 1)
    assert "Contradicts: `src/upload.py:2`" in run.report
    assert "No coverage review ran" in run.section("Coverage Gaps")


def test_without_the_second_gathering_no_second_verifier_is_paid_for(recon):
    run = recon("--profile", "thorough").play({"redundant-gather": None}).verified()
    assert ("redundant-verification" in run.seen, run.states[USE]) == (False, "verified")


def test_workers_text_stays_text(recon):
    hostile = "<script>x</script> [a](http://example.com) |\n## Key Claims [forged]"
    script = {
        "map": {"questions": [{"text": hostile}]},
        "gather": {"claims": [CLAIMS[0] | {"statement": hostile}, CLAIMS[1]], "gaps": [{"text": hostile}]},
        "coverage": verdicts("affirmed", missing=[{"text": hostile, "claims": [LIMIT]}]),
    }
    report = recon().play(script).verified().report
    assert report.count("\n## Key Claims") == 1
    assert "<script>" not in report.replace("\\<", "")
    assert "[a](" not in report


def test_whatever_a_statement_holds_the_view_shows_it_as_verify_expects(recon):
    chance, pieces = random.Random(3), [*"`*_\\[]<>#|&-. \né", "``", "www.a.example/_b", "supported", " [x]", "\x1b[1m"]
    texts = ["u", *("Retries " + "".join(chance.choices(pieces, k=12)) for _ in range(60))]
    gathered = [CLAIMS[0] | {"id": f"c{number}", "statement": text} for number, text in enumerate(texts)]

    def challenge_all(given):
        return {
            "reviews": [{"unit": row["id"], "verdict": "contradicted", "note": row["text"]} for row in given["units"]]
        }

    run = recon().play({"gather": {"claims": gathered}, "adversarial": challenge_all}).verified()
    assert run.last["claims"]["contested"] > 50


def test_the_briefing_shows_the_packet(recon):
    run = recon("--html").play({"adversarial": CHALLENGER}).verified()
    page = (run.folder / "research-briefing.html").read_text(encoding="utf-8")
    assert "MAX_RETRIES is 3." in page
    assert "settings.upload_retries" in page


def test_a_verifiers_condition_stands_beside_its_claim(recon):
    condition = {"verdict": "overstated", "qualification": "That is only the default."}
    run = recon().play({SEMANTIC: verdicts("affirmed", {LIMIT: condition})}).verified()
    assert "net.py:1`\n  - Condition: That is only the default." in run.section("Key Claims")
    assert f"semantic review, affirmed with a reservation: {LIMIT}." in run.section("Review Downgrades")


def test_a_resolver_that_forgets_its_quote_is_asked_for_it(recon):
    run = recon().play({"adversarial": CHALLENGER}, until=RESOLUTION)
    bare = {"reviews": [{"unit": USE, "verdict": "contradicted", "note": "Uploads differ."}]}
    assert "quote what decides it" in run.submit(RESOLUTION, bare)["faults"][0]


@pytest.mark.parametrize("is_whole", [True, False])
def test_each_match_of_an_inventory_is_claimed_excluded_or_a_material_gap(recon, surefoot, is_whole):
    surefoot.write("src/old.py", "attempt(token=1)\nattempt(2)\n")
    run = recon().play(until="gather-1")
    run.work("gather-1", "search", "--regex", r"attempt\((token=)?", "--inventory")
    run.submit("gather-1", {"claims": CLAIMS, "excluded": [{"where": "src/old.py", "why": "Dead code."}]})
    run.submit("gather-1", {"excluded": [{"where": "src/upload.py:2" if is_whole else "tests", "why": "No client."}]})
    run.next()
    gaps = run.play().verified().section("Coverage Gaps")
    assert (run.last["status"], run.gaps) == (
        ("complete", ["INVENTORY"]) if is_whole else ("partial", ["INVENTORY_INCOMPLETE"])
    )
    assert f"matches 4 lines: 1 reported, {2 + is_whole} excluded, {1 - is_whole} not examined." in gaps
    assert ("Dead code." in gaps, "src/upload.py:2" in gaps) == (True, True)


def test_an_empty_result_is_refused_with_how_to_say_that_nothing_was_found(recon):
    run = recon().play(until="coverage")
    assert '{"outcome":"done"}' in run.submit("coverage", {})["faults"][0]


def test_the_same_line_in_several_places_is_reviewed_and_listed_in_each(recon, surefoot):
    surefoot.write("src/shells.py", "".join(f"class {name}:\n    read(environ)\n" for name in "ABCDEFGHIJKLM"))
    claims = [
        claim(f"Class {name} reads it.", "src/shells.py", "read(environ)", name, line=2 * number)
        for number, name in enumerate("ABCDEFGHIJKL", 1)
    ]
    claims[-1]["evidence"].append(claims[-1]["evidence"][0] | {"line": 26})
    run = recon().play(until="gather-1")
    run.work("gather-1", "search", "--exact", "environ", "--inventory")
    run.play({"gather": {"claims": claims}}).verified()
    assert sorted(int(row["lines"]) for row in run.given("semantic")["passages"]) == list(range(2, 27, 2))
    assert "13 reported, 0 excluded, 0 not examined" in run.section("Coverage Gaps")
    assert all(f"shells.py:{line}`" in run.section("Key Claims") for line in range(2, 27, 2))
