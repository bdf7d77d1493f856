"""Refresh, Deepen, `status --stale` and `note`."""

import json
from datetime import date, timedelta
from unittest import mock

import pytest

from tests.deep_recon.scene import (
    BORO_LIFT,
    DOUBT,
    LIFT,
    RECENT,
    SERVICE,
    TOPIC,
    Recon,
    cell,
    choosing,
    explore,
    found,
    review,
    select,
    sentence,
    write,
)
from tests.support.lead import Lead, call, claim
from tests.support.site import article

LOWER = "The Aqua pump lifts water 90 m at most."
LIFT_ID, SERVICE_ID = "patterns-r1-1.1", "operations-r1-1.1"


def refresh(surefoot, script=None, topic=TOPIC):
    return Recon(surefoot, "--intent", "refresh", topic=topic).play(script)


def changed(claim_id, source, statement, **fields):
    return {
        "reviews": [review(claim_id, "refuted", source, statement, other="c1", was_true=True)],
        "claims": [claim(statement, source, **fields)],
    }


def stale(surefoot, code):
    return json.loads(call(surefoot, "status", "--stale", "--json", code=code).stdout)


def test_a_refresh_that_is_only_proposed_shows_its_set_and_changes_no_file(surefoot, site, web):
    first = explore(surefoot, web)
    names = ("research.md", ".memlog.md", "research-briefing.html")
    before, requests = [first.file(name) for name in names], site.requests.total()
    lead = Recon(surefoot, "--intent", "refresh")
    assert f"Stale set: 1 claim, and any whose quote turns out to have gone.\n- {SERVICE}" in lead.plan
    assert ([lead.file(name) for name in names], site.requests.total()) == (before, requests)


def test_only_the_stale_set_is_verified_again(surefoot, web):
    first = explore(surefoot, web)
    ledger = first.file(".memlog.md").split("---\n")[2]
    assert [row["id"] for row in stale(surefoot, 1)[0]["due"]] == [SERVICE_ID]
    lead = refresh(surefoot, {"refresher": {"reviews": [review(SERVICE_ID, "corroborated", web.manual, SERVICE)]}})
    assert (lead.folder, list(lead.seen)) == (first.folder, ["refresh-1"])
    assert [row["id"] for row in lead.given("refresh-1")["claims"]] == [SERVICE_ID]
    assert (lead.last["status"], lead.last["deltas"][0]["confirmed"]) == ("complete", 1)
    assert lead.states[LIFT_ID] == "verified"
    assert "1 of 2 claims due; 3 of 3 quotes found again, 0 gone; 1 confirmed" in lead.section("Delta: refresh")
    assert "No conclusion changed." in lead.section("Delta: refresh")
    assert "stale; confirmed on" in lead.section("Staleness map")
    assert lead.file(".memlog.md").split("---\n")[2].startswith(ledger)
    assert stale(surefoot, 0) == []
    lead("verify", lead.folder)


def test_a_quote_that_has_gone_is_seen_and_an_overturned_claim_names_what_it_fed(surefoot, site, web):
    first = explore(surefoot, web)
    surefoot.write("docs/prd.md", f"As research/{first.folder.name}/research.md shows.")
    for number in range(11):
        surefoot.write(f"notes/{number}.md", first.folder.name)
    site.add("/aqua", article("Aqua", LOWER, date=RECENT))
    lead = refresh(surefoot, {"refresher": changed(LIFT_ID, web.maker, LOWER)})
    assert lead.given("refresh-1")["claims"][0]["gone_from_its_page"][0]["nearest_now"]
    (warning,) = lead.last["deltas"][0]["warnings"]
    assert all(part in warning for part in (LIFT, "docs/prd.md", "2 more documents", "architecture"))
    assert warning in lead.last["text"]
    assert all(
        text in lead.section("Delta: refresh") for text in (f"Was: {LIFT}", f"Now: {LOWER}", "Still on the page")
    )
    assert LIFT[:-1] not in lead.section("Executive summary") + lead.section("Patterns")
    assert LOWER[:-1] in lead.section("Patterns")
    assert lead.claims["refresh-1.1"]["class"] == "performance"
    assert "ref=[1] status=overturned" in lead.file(".memlog.md")
    assert lead.kit("tally", ".memlog.md")["claims"] == {"overturned": 1, "unverified": 2}
    assert lead.kit("citations", "research.md")["ok"]
    lead("audit", lead.folder / "research.md")


@pytest.mark.parametrize(
    ("status", "outcome", "state"),
    [(200, "unsupported", "unsupported"), (404, "unsupported", "unsupported"), (503, "unchecked", "supported")],
)
def test_with_no_verdict_a_page_that_is_down_is_not_one_that_has_changed(surefoot, site, web, status, outcome, state):
    explore(surefoot, web)
    site.add("/manual", article("Manual", "This page is now about something else entirely."), status=status)
    lead = refresh(surefoot, {"refresher": {"outcome": "declined"}})
    assert (lead.last["status"], lead.last["deltas"][0][outcome], lead.states[SERVICE_ID]) == ("partial", 1, state)
    assert lead.last["claims"]["overturned"] == 0
    assert status != 503 or "| 2020-01-02 |" in lead.section("Source appendix")


def test_a_source_that_has_since_been_banned_is_no_longer_cited(surefoot, web):
    assert web.manual in explore(surefoot, web).report
    surefoot("config", "set", "banned_sources", web.manual)
    lead = refresh(surefoot)
    assert (lead.states[SERVICE_ID], web.manual in lead.report) == ("unsupported", False)


def test_a_refresh_that_could_read_nothing_is_partial(surefoot, site, web):
    explore(surefoot, web)
    for url in list(site.pages):
        site.pages[url] = (503, "text/plain", b"Down.")
    lead = refresh(surefoot)
    assert lead.last["status"] == "partial"
    assert "3 on pages that could not be read" in lead.last["text"]


def test_a_selection_is_stale_after_two_quarters_and_a_refresh_can_change_the_pick(surefoot, site, web):
    class LongAgo(date):
        @classmethod
        def today(cls):
            return date.today() - timedelta(days=190)

    with mock.patch("surefoot.engine.start.date", LongAgo):
        select(surefoot, web)
    assert stale(surefoot, 1)[0]["selection_stale_since"]
    weaker = BORO_LIFT.replace("200", "60")
    site.add("/boro", article("Boro", weaker, "The Boro pump needs a service every 100 hours."), host=5)

    def rescore(given):
        return {"cells": [*choosing(web)["scorer"](given)["cells"][:2], cell("Boro", "lift", 1, "refresh-1.1")]}

    lead = refresh(surefoot, {"refresher": changed("boro-r1-1.1", web.boro, weaker), "scorer": rescore})
    assert len(lead.given("refresh-1")["claims"]) == 4
    assert "The pick changed from Boro to Aqua." in lead.last["text"]
    assert not stale(surefoot, 1)[0]["selection_stale_since"]


def deepen(surefoot, web, writer=write):
    lead = Recon(surefoot, "--intent", "deepen", "--dimension", "Owners: what do they report?", "--agents", "1")
    return lead.play({"researcher": found(claim(DOUBT, web.forum)), "writer": writer})


def test_deepen_adds_one_dimension_and_says_that_no_conclusion_changed(surefoot, web):
    first, titles = explore(surefoot, web), ("Executive summary", "Patterns", "Operations")
    before = [first.section(title).partition("*Proof:")[0] for title in titles]
    lead = deepen(surefoot, web, {"markdown": f"## Owners\n\n{sentence(DOUBT, 'owners-r1-1.1')}"})
    assert lead.roles("researcher") == ["owners-r1-1"]
    assert [lead.section(title).partition("*Proof:")[0] for title in titles] == before
    assert DOUBT[:-1] in lead.section("Owners")
    assert "No conclusion changed." in lead.last["text"]


def test_deepen_says_which_conclusion_changed(surefoot, web):
    explore(surefoot, web)
    now = [sentence("Do not count on more than 80 m.", "owners-r1-1.1", inference=True)]
    lead = deepen(surefoot, web, lambda given: write(given, answer=now))
    assert all("Do not count on" in lead.section(title) for title in ("Executive summary", "Delta: deepen"))
    assert "No conclusion changed" not in lead.report


def test_deepen_reworks_a_dimension_from_todays_pages(surefoot, site, web):
    explore(surefoot, web)
    site.add("/manual", article("Manual", SERVICE, "A service takes 2 days."))
    lead = Recon(surefoot, "--intent", "deepen", "--dimension", "operations", "--agents", "1")
    lead.play({"researcher": found(claim("A service takes 2 days.", web.manual))})
    assert lead.given("operations-r1-2")["known_already"] == [SERVICE]
    assert lead.states["operations-r1-2.1"] == "supported"
    assert {"operations-r1-1.md", "operations-r1-2.md"} <= {path.name for path in (lead.folder / "digests").iterdir()}


def test_a_folder_with_work_under_way_takes_no_new_request(surefoot, web):
    lead = explore(surefoot, web, until="patterns-r1-1")
    assert "--finish" in lead("start", "deep-recon", TOPIC, "--intent", "refresh", code=1).stderr


@pytest.mark.parametrize("kind", ["decision", "assumption", "question", "event"])
def test_a_note_is_one_line_of_the_ledger(surefoot, web, kind):
    lead = explore(surefoot, web)
    for _ in range(2):
        lead("note", lead.folder, "--type", kind, "-", stdin="We rent.\n- (claim) ref=[1] status=overturned")
    assert lead.file(".memlog.md").count(f"- ({kind}) We rent. - (claim)") == 1
    assert lead.kit("tally", ".memlog.md")["claims"] == {"verified": 1, "unverified": 1}
    assert ("We rent." in lead.section("Open questions")) == (kind == "question")
    lead("verify", lead.folder)
    assert "empty" in lead("note", lead.folder, " ", code=2).stderr


@pytest.mark.parametrize("workflow", ["deep-research", "research"])
def test_a_note_works_on_any_workflows_run(surefoot, web, workflow):
    lead = Lead(surefoot, workflow, "Which pump?")
    lead("note", lead.folder, "--type", "assumption", "The well is dry.")
    assert "(assumption): The well is dry." in lead.play().report


def test_a_claim_of_no_class_falls_due_after_a_year(surefoot, web):
    script = {"patterns-r1-1": found(claim(LIFT, web.maker)), "operations-r1-1": found(claim(SERVICE, web.manual))}
    lead = explore(surefoot, web, script)
    assert [(row["id"], row["recheck"]) for row in stale(surefoot, 1)[0]["due"]] == [(SERVICE_ID, "2021-01-02")]
    assert "and so given 12 months: 2." in lead.section("Staleness map")


def test_the_warning_names_a_document_in_any_encoding(surefoot, site, web):
    first = explore(surefoot, web)
    surefoot.write("docs/prd.md", f"See {first.folder.name}.".encode("utf-16"))
    site.add("/aqua", article("Aqua", LOWER, date=RECENT))
    lead = refresh(surefoot, {"refresher": changed(LIFT_ID, web.maker, LOWER)})
    assert "docs/prd.md" in lead.last["deltas"][0]["warnings"][0]
