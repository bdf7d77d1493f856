"""What a follow-up takes over from the run before it."""

import shutil

import pytest

from surefoot.config.load import load
from surefoot.engine import captures
from surefoot.engine.journal import Run
from surefoot.library import follow
from surefoot.library.prior import with_prior
from surefoot.model import Claim, Evidence, Frame, Result, Review, Task
from surefoot.state import event
from tests.library.runs import ask, commit
from tests.support.site import article

LIFT, POWER, OURS = "The pump lifts water 120 m.", "The pump draws 3 kW.", "Our well is 95 m deep."


def begin(surefoot, name, frame):
    run = Run(surefoot.project / "research" / name)
    run.record(event("started", id=name, frame=frame))
    return run


@pytest.fixture
def earlier(surefoot, site, monkeypatch):
    """A run with two claims from a page, one from a file, and one inferred from both kinds."""
    for name, value in surefoot.env.items():
        monkeypatch.setenv(name, value)
    surefoot.write("docs/well.md", OURS)
    url = site.add("/limits", article("Limits", LIFT, POWER))
    run = begin(surefoot, "first", Frame("research", "Will the pump do?", "2026-03-01", "../..", scope=("docs",)))

    def quoted(name, text, ref, lines=()):
        found = Evidence(ref, text, "matched", digest=captures.capture(run, ref).digest, lines=lines)
        return Claim(name, name, name[0], text, evidence=(found,))

    web = Result(claims=(quoted("w.1", LIFT, url), quoted("w.2", POWER, url)))
    inferred = Claim("l.2", "l.2", "l", "It will do.", "inferred", premises=("w.1", "l.1"))
    affirmed = Review("w.1", "l", "verifier", "affirmed", blind=True)
    local = Result(claims=(quoted("l.1", OURS, "docs/well.md", (1, 1)), inferred), reviews=(affirmed,))
    run.record(
        event("opened", step="read", tasks=[Task("w", "author", "Web", "web"), Task("l", "author", "Files", "local")]),
        event("submitted", task="w", result=web, final=True),
        event("submitted", task="l", result=local, final=True),
        event("published", status="complete", claims={}, states={}),
    )
    site.requests.clear()
    return run


def carried(surefoot, *, web=True):
    frame = Frame("research", "And its power?", "2026-03-02", "../..", {"follow": "research/first"})
    run = begin(surefoot, "second", with_prior(frame, load(surefoot.project), web=web))
    outcome = follow.carry(run, "research/first")
    return {claim["id"]: claim["statement"] for claim in outcome["claims"]}, outcome


def test_claims_and_captures_are_carried_apart_with_no_request(surefoot, site, earlier):
    claims, outcome = carried(surefoot)
    assert claims == {
        "earlier-web.1": LIFT,
        "earlier-web.2": POWER,
        "earlier-local.1": OURS,
        "earlier-local.2": "It will do.",
    }
    assert outcome["claims"][3]["premises"] == ["earlier-web.1", "earlier-local.1"]
    assert [review["claim"] for review in outcome["reviews"]] == ["earlier-web.1"]
    assert (len(outcome["web"]), outcome["local"], site.requests) == (1, ["docs/well.md"], {})


def test_a_retracted_claim_and_what_rests_on_it_stay_behind(surefoot, earlier):
    earlier.record(event("retracted", claim="w.1", why="A misprint"))
    assert list(carried(surefoot)[0].values()) == [POWER, OURS]


@pytest.mark.parametrize("why", ["no cache", "old"])
def test_a_claim_is_carried_only_if_its_passage_is_found_again(surefoot, site, earlier, monkeypatch, why):
    if why == "old":
        monkeypatch.setattr(follow, "FRESH_DAYS", 0)
    else:
        shutil.rmtree(earlier.folder / "cache")
    site.add("/limits", article("Limits", LIFT.replace("120", "90"), POWER))
    surefoot.write("docs/well.md", f"# Well\n\n{OURS}")
    claims, outcome = carried(surefoot)
    assert (list(claims.values()), outcome["dropped"]) == ([POWER, OURS], 2)
    assert outcome["claims"][1]["evidence"][0]["lines"] == [3, 3]


def test_a_run_that_stays_off_the_web_carries_no_page(surefoot, earlier):
    assert list(carried(surefoot, web=False)[0].values()) == [OURS]


def test_the_files_of_a_run_that_git_ignores_stay_behind(surefoot, earlier):
    surefoot.write(".gitignore", "research/first/")
    commit(surefoot)
    claims, outcome = carried(surefoot)
    assert (list(claims.values()), outcome["local"]) == ([LIFT, POWER], [])


def test_a_follow_up_that_nobody_approves_inherits_no_secret_file(surefoot):
    surefoot.write(".env", "DOOR=4711")
    surefoot.write("docs/well.md", OURS)
    first = begin(surefoot, "first", Frame("research", "Which?", "2026-03-01", "../..", scope=(".env", "docs")))
    first.record(event("published", status="partial", claims={}, states={}, report="report.md"))
    started = ask(surefoot, "start", "research", "And the door?", "--fact", "--follow", first.folder)
    state = Run.open(started["run"]).state
    assert (state.approved, state.frame.scope) == (True, ("docs",))
