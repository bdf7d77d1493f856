"""The states that gathered claims get from their evidence and reviews."""

import pytest

from tests.support.lead import affirm_all, claim
from tests.support.pumps import DOUBT, LIFT, QUESTION, TESTED, deep, found, lift, review
from tests.support.site import article

CLAIM = "read-1.1"


def second(verdict, source, quote, **fields):
    return {"cross-check": {"reviews": [review(CLAIM, verdict, source, quote, **fields)]}}


def reading(*claims):
    return {"search-1": found(*{row["evidence"][0]["source"] for row in claims}), "read-1": {"claims": list(claims)}}


def test_affirmed_and_corroborated_is_verified(surefoot, pages):
    lead = deep(surefoot, pages, second("corroborated", pages.lab, TESTED, note="MY-REASONS"))
    assert (lead.last["status"], lead.last["claims"]) == ("complete", {"verified": 1})
    assert "*(VERIFIED)*" in lead.report
    assert [text in lead.brief("verify") for text in (TESTED, QUESTION, "MY-REASONS")] == [True, False, False]


@pytest.mark.parametrize(("page", "quote"), [("maker_faq", "No pump of ours goes above 120 m."), ("forum", DOUBT)])
def test_a_second_source_is_another_publishers_and_holds_the_figure(surefoot, pages, page, quote):
    assert deep(surefoot, pages, second("corroborated", getattr(pages, page), quote)).states == {CLAIM: "supported"}


def test_two_copies_of_one_article_are_one_source(surefoot, site, pages):
    body = [" ".join(f"word{row}x{column}" for column in range(20)) for row in range(8)]
    first, other = (site.add("/news", article(f"News {host}", LIFT, *body), host=host) for host in (5, 6))
    script = reading(claim(LIFT, first)) | second("corroborated", other, LIFT)
    assert deep(surefoot, pages, script).states == {CLAIM: "supported"}


@pytest.mark.parametrize(("script", "flags"), [({"verify": {"outcome": "declined"}}, ()), ({}, ("--inline",))])
def test_corroboration_without_a_blind_reading_is_not_verified(surefoot, pages, script, flags):
    script = second("corroborated", pages.lab, TESTED) | script
    assert deep(surefoot, pages, script, *flags).states == {CLAIM: "supported"}


@pytest.mark.parametrize(("unclear", "state"), [(False, "unsupported"), (True, "unresolved")])
def test_the_verifier_lowers_a_claim(surefoot, pages, unclear, state):
    lead = deep(surefoot, pages, {"verify": {"reviews": [{"unit": CLAIM, "verdict": "not-shown", "unclear": unclear}]}})
    assert lead.states == {CLAIM: state}


def test_a_qualification_goes_to_the_author_and_not_under_the_text(surefoot, pages):
    lead = deep(surefoot, pages, {"verify": lambda given: affirm_all(given, qualification="At sea level.")})
    assert ("At sea level." in lead.brief("draft"), "At sea level." in lead.report) == (True, False)


@pytest.mark.parametrize(("quote", "state"), [(DOUBT, "contested"), ("It exploded.", "supported")])
def test_a_challenge_moves_its_claim_alone_and_only_with_a_real_quote(surefoot, pages, quote, state):
    script = reading(lift(pages), claim("It draws 3 kW.", pages.maker, key="c2")) | second(
        "challenged", pages.forum, quote
    )
    assert list(deep(surefoot, pages, script).states.values()) == [state, "supported"]


@pytest.mark.parametrize(
    ("counter", "state"), [("stands", "contested"), ("dismissed", "supported"), ("prevails", "unsupported")]
)
def test_the_validator_rules_on_a_conflict(surefoot, pages, counter, state):
    script = reading(lift(pages), claim(DOUBT, pages.forum, key="c2")) | {
        "synthesize": {"conflicts": [{"claim": CLAIM, "other": "read-1.2", "note": "Heights differ."}]},
        "validate": lambda given: affirm_all(given, counter=counter),
    }
    assert deep(surefoot, pages, script).states[CLAIM] == state


@pytest.mark.parametrize(
    ("other", "is_merged"),
    [(TESTED, True), (DOUBT, False), ("The pump does not lift water 120 m.", False)],
)
def test_one_fact_is_merged_but_never_two_figures_or_opposites(surefoot, site, pages, other, is_merged):
    statement = "The pump reaches 120 m at most." if is_merged else other
    script = reading(lift(pages), claim(statement, site.add("/o", article("Other", other), host=5), other, "c2"))
    lead = deep(surefoot, pages, script | {"synthesize": {"same": [{"claim": CLAIM, "other": "read-1.2"}]}})
    assert lead.claims[CLAIM]["merged"] == (["read-1.2"] if is_merged else [])


def test_every_claim_is_verified_however_many_there_are(surefoot, site, pages):
    facts = [f"Part p{number} is made of steel." for number in range(60)]
    url = site.add("/parts", article("Parts", *facts))
    lead = deep(surefoot, pages, reading(*(claim(fact, url, key=fact[:9]) for fact in facts)))
    assert ("read 60 of 60 claims" in lead.report, "verify-2" in lead.seen) == (True, True)


def test_a_verifiers_outage_refutes_nothing_and_resuming_redoes_only_that_task(surefoot, pages):
    lead = deep(surefoot, pages, second("corroborated", pages.lab, TESTED) | {"verify": None})
    assert (lead.last["status"], lead.states) == ("partial", {CLAIM: "supported"})
    assert "1 not reviewed: verify ended without a result" in lead.report
    lead.seen.clear()
    lead.next("--resume")
    assert (lead.play().last["status"], lead.states, list(lead.seen)) == ("complete", {CLAIM: "verified"}, ["verify"])


def test_a_verifier_that_quotes_nothing_is_offered_only_verdicts_that_it_may_give(surefoot, pages):
    row = {"unit": CLAIM, "verdict": "overstated", "qualification": "At sea level."}
    [fault] = deep(surefoot, pages, until="verify").submit("verify", {"reviews": [row]})["faults"]
    assert "or qualify it, quote" in fault and "no-fact" not in fault


def test_a_merge_that_is_sent_again_is_no_fault(surefoot, pages):
    script = reading(lift(pages), claim("The pump reaches 120 m at most.", pages.lab, TESTED, "c2"))
    lead = deep(surefoot, pages, script, until="synthesize")
    for _ in range(2):
        assert lead.submit("synthesize", {"same": [{"claim": CLAIM, "other": "read-1.2"}]})["faults"] == []
