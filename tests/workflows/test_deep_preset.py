"""The eight phases."""

import pytest
import yaml

from tests.support.lead import affirm_all, claim, write_up
from tests.support.pumps import DOUBT, LIFT, QUESTION, TESTED, deep, found, lift, review
from tests.support.site import article

CLAIM = "read-1.1"
CONCERN = {"reassess": {"concerns": [{"claim": CLAIM, "kind": "convenient", "why": "It is the maker's word."}]}}


def test_the_phases_run_in_order_and_feed_each_other(surefoot, pages):
    script = {
        "diverge": {"mechanisms": [{"question": "Q1", "query": "impeller head"}]},
        "search-1": found(pages.maker) | {"entities": ["Acme Pumps"]},
        "search-against": found(pages.forum, tier="community"),
        "read-1": {"claims": [lift(pages), claim(DOUBT, pages.forum, key="c2")]},
    }
    lead = deep(surefoot, pages, script)
    assert list(lead.seen) == [
        *("plan", "diverge", "challenge", "search-1", "search-against", "hop", "read-1"),
        *("reassess", "cross-check", "synthesize", "verify", "draft", "critic"),
    ]
    assert "impeller head" in lead.brief("search-1")
    assert "Acme Pumps" in lead.brief("hop")
    assert "You have 6 calls" in lead.brief("hop")
    assert DOUBT in lead.report.split("## Minority views")[1].split("##")[0]
    assert "*(LIKELY)*" in lead.report
    assert "| 2020-01-02 | authoritative | high |" in lead.report


def test_every_question_is_challenged_even_if_the_challenger_fails(surefoot, pages):
    lead = deep(surefoot, pages, until="challenge")
    assert "no query for Q1" in lead.submit("challenge", {"contrarian": []})["faults"][0]
    lead.play({"challenge": {"contrarian": []}}, until="search-against")
    assert lead.given("search-against")["queries"] == [{"question": "Q1", "query": f"problems with {QUESTION}"}]


def test_a_scout_cannot_read_round_triage(surefoot, pages):
    lead = deep(surefoot, pages, until="search-1")
    assert "only searches" in lead.work("search-1", "read", pages.maker, code=1).stderr


@pytest.mark.parametrize(("flags", "kept"), [((), 3), (("--primary-site", "127.0.0.5"), 5)])
def test_a_site_gives_three_sources_unless_the_plan_exempts_it(surefoot, site, pages, flags, kept):
    urls = [site.add(f"/{number}", article("Page", f"Text {number}."), host=5) for number in range(5)]
    lead = deep(surefoot, pages, {"search-1": found(*urls, f"{urls[0]}#again")}, *flags, until="read-1")
    assert sum(len(lead.given(task)["read_these"]) for task in lead.launched) == kept
    assert sum(site.requests["GET", url] for url in urls) == kept
    assert ("127.0.0.5" in lead.plan) == bool(flags)


def test_copies_are_merged_and_a_missing_authority_is_a_gap(surefoot, site, pages):
    copies = [site.add("/news", article("News", LIFT), host=host) for host in (5, 6)]
    lead = deep(surefoot, pages, {"search-1": found(*copies, tier="reputable"), "read-1": {"claims": []}})
    assert len(lead.given("read-1")["read_these"]) == 1
    assert "1 a copy of another" in lead.report
    assert "Gap: no authoritative source" in lead.report


@pytest.mark.parametrize(("flags", "code"), [((), 1), (("--follow-links",), 0)])
def test_following_links_is_optional(surefoot, pages, flags, code):
    lead = deep(surefoot, pages, None, *flags, until="read-1")
    assert (TESTED in lead.work("read-1", "read", pages.lab, code=code).stdout) == bool(flags)


def test_the_cap_on_a_site_keeps_no_later_worker_from_a_page(surefoot, site, pages):
    urls = [site.add(f"/{number}", article("Page", f"Text {number}."), host=5) for number in range(4)]
    lead = deep(surefoot, pages, {"search-1": found(*urls[:3])}, "--follow-links", until="read-1")
    assert "Text 3." in lead.work("read-1", "read", urls[3]).stdout


@pytest.mark.parametrize(
    ("page", "quote", "shown"),
    [
        ("lab", TESTED, "CONFIRMED"),
        ("lab", "Made up: 120 m.", "UNVERIFIABLE"),
        ("maker_faq", "No pump of ours goes above 120 m.", "UNVERIFIABLE"),
    ],
)
def test_a_claim_is_confirmed_only_by_a_real_independent_quote(surefoot, pages, page, quote, shown):
    lead = deep(
        surefoot, pages, CONCERN | {"check": {"reviews": [review(CLAIM, "corroborated", getattr(pages, page), quote)]}}
    )
    assert f"- {shown}: {LIFT}" in lead.report
    assert ("no independent source settled it; as it stands: one source" in lead.report) == (shown == "UNVERIFIABLE")
    assert f"- “{LIFT}” [1]" in lead.report.split("## Quoted passages")[1]


def test_a_correction_replaces_the_claim_and_lowers_confidence(surefoot, pages):
    check = {
        "claims": [claim(DOUBT, pages.forum, source_type="community")],
        "reviews": [review(CLAIM, "refuted", pages.forum, DOUBT, other="c1")],
    }
    rows = [lift(pages), claim("It draws 3 kW.", pages.maker, key="c2", source_type="official")]
    lead = deep(surefoot, pages, CONCERN | {"read-1": {"claims": rows}, "check": check})
    assert lead.states[CLAIM] == "unsupported"
    assert f"Corrected to: {DOUBT}" in lead.report
    assert LIFT not in lead.report.split("## Tensions")[0]
    assert (lead.last["score"]["total"], lead.last["score"]["confidence"]) == (70, "low")


@pytest.mark.parametrize(("verdict", "shown"), [("corroborated", "CONFIRMED"), ("challenged", "UNVERIFIABLE")])
def test_an_experiment_is_the_leads_to_run_and_settles_a_claim(surefoot, pages, verdict, shown):
    proposed = {"reassess": {"experiments": [{"claim": CLAIM, "command": "git --version", "why": "It tells."}]}}
    lead = deep(surefoot, pages, proposed, until="experiment")
    assert lead.seen["experiment"]["agent"] == "lead"
    surefoot("capture", lead.folder, "--", "git", "--version")
    lead.play({"check-local": {"reviews": [review(CLAIM, verdict, "command:1", "git version")]}})
    assert f"- {shown}: {LIFT}" in lead.report


def test_open_conflicts_go_to_a_validator(surefoot, pages):
    script = {
        "search-1": found(pages.maker, pages.forum),
        "read-1": {"claims": [lift(pages), claim(DOUBT, pages.forum, key="c2")]},
        "synthesize": {"conflicts": [{"claim": CLAIM, "other": "read-1.2", "note": "Heights differ."}]},
    }
    lead = deep(surefoot, pages, script)
    assert len(lead.given("validate")["units"]) == 2
    assert lead.report.split("## Tensions")[1].count("Against:") == 1
    assert "The evidence for it weighs more: only that side has official text or code." in lead.report


@pytest.mark.parametrize("folder", ["", "docs/plans"])
def test_recommendations_go_to_the_plan_alone(surefoot, pages, folder):
    surefoot.write(".surefoot/config.toml", f'[workflow]\nplan_output_path = "{folder}"\n')
    advice = f"\n\n## Recommendations\n\n- Buy a second pump [@reasoning; @{CLAIM}]."
    lead = deep(surefoot, pages, {"draft": lambda given: write_up(given)["markdown"] + advice})
    plan = surefoot.project / folder / f"{lead.folder.name}-plan.md" if folder else lead.folder / "plan.md"
    assert (lead.last["plan"], "Buy a second pump" in plan.read_text(encoding="utf-8")) == (str(plan), True)
    assert "Buy a second pump" not in lead.report
    lead("verify", lead.folder)


def test_the_yaml_appendix_keeps_text_as_text_and_serves_as_a_prior(surefoot, pages):
    statement = f"{LIFT} ``` a: [b] #c !!python/object &x"
    lead = deep(surefoot, pages, {"read-1": {"claims": [claim(statement, pages.maker, LIFT)]}})
    appendix = yaml.safe_load(lead.report.split("````yaml\n")[1].split("\n````")[0])
    assert [(row["statement"], row["tag"]) for row in appendix["claims"]] == [(statement, "LIKELY")]
    copy = surefoot.write("old.md", lead.report.replace("\n", "\r\n").encode("utf-16"))
    assert deep(surefoot, pages, None, "--prior", copy).last["diff"]["known"] == 1


def test_a_long_report_says_likely_once(surefoot, pages):
    text = "# Lift\n\n" + "\n\n".join(f"{'Indeed, ' * n}{LIFT[:-1]} [@{CLAIM}]." for n in range(9))
    lead = deep(surefoot, pages, {"draft": text})
    body = lead.report.split("## Appendix")[0]
    assert body.count("Indeed") == 36
    assert body.count("LIKELY") == 1
    assert "A cited sentence with no tag is LIKELY" in body


def test_doubts_of_the_framing_go_to_the_author_and_not_to_the_reader(surefoot, pages):
    lead = deep(surefoot, pages, {"reassess": CONCERN["reassess"] | {"blind_spots": "Nobody looked at the valve."}})
    assert "Nobody looked at the valve." in lead.brief("draft")
    assert "valve" not in lead.report
    assert CONCERN["reassess"]["concerns"][0]["why"] not in lead.report
    assert "Flagged because" in lead.report


def with_a_file(surefoot, pages, script, *flags, until):
    surefoot.write("well.py", "ACME_WELL_DEPTH = 150\n")
    local = {"explore": {"claims": [claim("The well is 150 deep.", "well.py", "ACME_WELL_DEPTH = 150")]}}
    return deep(surefoot, pages, local | script, "--scope", "well.py", *flags, until=until)


def test_the_reassessor_sends_nothing_from_the_files_to_the_web(surefoot, pages):
    lead = with_a_file(surefoot, pages, {}, until="reassess")
    result = {
        "follow_ups": [
            {"question": "Q1", "ask": "Can it reach ACME_WELL_DEPTH?"},
            {"question": "Q1", "ask": "Is there a deeper model?"},
            {"question": "Q1", "ask": "Who sets ACME_WELL_DEPTH?", "in_code": True},
        ],
        "concerns": [{"claim": CLAIM, "kind": "load-bearing", "why": "well.py needs more."}],
    }
    faults = lead.submit("reassess", result)["faults"]
    assert [fault.split()[0] for fault in faults] == ["follow_ups", "concerns"]
    lead.play({"reassess": result})
    on_the_web = "".join(lead.brief(task) for task in ("refine-1", "cross-check"))
    assert ("deeper model" in on_the_web, "ACME_WELL" in on_the_web, "check" in lead.seen) == (True, False, False)
    assert "Who sets ACME_WELL_DEPTH?" in lead.brief("refine-code")


def test_the_reason_for_an_experiment_that_is_not_run_takes_nothing_from_the_files_to_the_web(surefoot, pages):
    lead = with_a_file(surefoot, pages, {}, until="reassess")
    result = {"experiments": [{"claim": CLAIM, "command": "git --version", "why": "If it reaches ACME_WELL_DEPTH."}]}
    faults = lead.submit("reassess", result)["faults"]
    lead.play({"reassess": result})
    assert "check" not in lead.seen or "ACME_WELL" not in lead.brief("check")
    assert [fault.split()[0] for fault in faults] == ["experiments"]


def test_a_debater_on_the_web_is_not_shown_the_words_of_a_verifier_that_read_the_files(surefoot, pages):
    def verify(given):
        return affirm_all(given, verdict="overstated", qualification="Only short of ACME_WELL_DEPTH.")

    lead = with_a_file(surefoot, pages, {"verify": verify}, "--debate", "force", until="skeptic-1")
    assert "ACME_WELL_DEPTH" in lead.brief("verify")
    assert (LIFT in lead.brief("skeptic-1"), "ACME_WELL" in lead.brief("skeptic-1")) == (True, False)


def test_a_reassessor_that_sends_only_its_questions_again_keeps_the_rest(surefoot, pages):
    lead = with_a_file(surefoot, pages, {}, until="reassess")
    first = {"blind_spots": "The valve.", "follow_ups": [{"question": "Q1", "ask": "Can it reach ACME_WELL_DEPTH?"}]}
    assert "Send every question again" in lead.submit("reassess", CONCERN["reassess"] | first)["faults"][0]
    assert not lead.submit("reassess", {"follow_ups": [{"question": "Q1", "ask": "Is there a deeper one?"}]})["faults"]
    lead.next()
    assert "check" in lead.launched
    assert "The valve." in lead.play().brief("draft")


def test_a_planner_sends_nothing_from_the_context_to_the_web(surefoot, pages):
    surefoot.write("notes.md", f"We asked: {QUESTION} Our well is BLUE_HERON, and has a FloodGuard valve.\n")
    lead = deep(surefoot, pages, None, "--context", "notes.md", until="plan")
    questions = [
        {"text": QUESTION, "queries": ["pump lift", "BLUE_HERON depth"]},
        {"text": "Can it drain BlueHeron?"},
        {"text": "Does it fit a FloodGuard?"},
    ]
    result = {"questions": questions, "public_names": ["FloodGuard"]}
    assert len(lead.submit("plan", result)["faults"]) == 2
    lead.play({"plan": result}, until="search-against")
    assert [each["text"] for each in lead.given("search-against")["questions"]] == [
        QUESTION,
        "Does it fit a FloodGuard?",
    ]
    assert "pump lift" in lead.brief("search-1")
    assert not any("heron" in lead.brief(task).lower() for task in lead.launched)
