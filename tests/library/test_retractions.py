"""A retracted claim does not come back in other words."""

import pytest

from surefoot.evidence.retractions import repeats
from tests.deep_recon.scene import Recon, found
from tests.library.runs import ask, write_run
from tests.support.lead import Lead, call, claim
from tests.support.site import article

PAGE, QUESTION = "https://pumps.example/limits", "How high does the pump lift water?"
LIFT, POWER, REWORDED = "The pump lifts water 120 m.", "The pump draws 3 kW.", "Its greatest head is 120 metres."
BOTH = f"{LIFT} {POWER}"
CLIENT = "The client retries each request that times out, and logs every failure."


@pytest.mark.parametrize(
    ("passage", "wrong", "statement", "is_repeat"),
    [
        (BOTH, LIFT, REWORDED, True),
        (BOTH, LIFT, "It draws 3 kW and raises water by 120 m.", True),
        (BOTH, LIFT, POWER, False),
        (BOTH, "The pump lifts water 12 m.", LIFT, False),
        (BOTH, "The pump is for water.", POWER, False),
        (BOTH, LIFT, "The pump does not lift water 120 m.", False),
        ("The Boro lifts 120 m, unlike the Aqua.", "Aqua lifts 120 m.", "Boro lifts 120 m.", False),
        (CLIENT, "The client retries requests that time out.", "A request that timed out is retried.", True),
        (CLIENT, "The client retries requests that time out.", "The client logs every failure.", False),
    ],
)
def test_a_repeat_takes_the_same_fact_from_the_same_passage(passage, wrong, statement, is_repeat):
    retracted = {"statement": wrong, "instead": "", "evidence": [{"source": PAGE, "quote": passage}]}
    assert repeats(statement, [(PAGE, f"First this. {passage}")], retracted) == is_repeat
    assert not repeats(statement, [("https://lab.example/", passage), (PAGE, "Another passage.")], retracted)


def test_what_the_user_called_right_is_no_repeat():
    evidence = [{"source": PAGE, "quote": LIFT}]
    retracted = {"statement": LIFT, "instead": "It lifts 120 m with a booster.", "evidence": evidence}
    assert not repeats("With a booster, water rises 120 m.", [(PAGE, LIFT)], retracted)


def test_a_rewording_is_named_and_is_recalled_from_no_run(surefoot):
    folder = write_run(surefoot.project, "first", QUESTION, [(LIFT, PAGE, LIFT)])
    other = write_run(surefoot.project, "other", QUESTION, [(REWORDED, PAGE, BOTH), (POWER, PAGE, BOTH)])
    assert ask(surefoot, "retract", folder, "c.1", "--why", "A misprint")["also_in"] == [
        {"run": str(other), "id": "c.1"}
    ]
    for flags in ((), ("--run", other)):
        assert [row["statement"] for row in ask(surefoot, "recall", "head", "draws", *flags)] == [POWER]


@pytest.mark.parametrize("workflow", ["deep-research", "deep-recon"])
def test_a_later_run_is_told_and_cannot_publish_a_rewording(surefoot, site, workflow):
    url = site.add("/limits", article("Limits", LIFT, POWER))
    folder = write_run(surefoot.project, "first", QUESTION, [(LIFT, url, LIFT)])
    call(surefoot, "retract", folder, "c.1", "--why", "A misprint")
    claims = [claim(POWER, url), claim(REWORDED, url, LIFT, key="c2")]
    if workflow == "deep-recon":
        lead, task = Recon(surefoot, "--dimension", "patterns", topic=QUESTION), "patterns-r1-1"
    else:
        lead, task = Lead(surefoot, workflow, QUESTION), "draft"
    lead.play({task: found(*claims)})
    assert "A misprint" in lead.brief(task)
    assert (lead.states[f"{task}.2"], "A misprint" in lead.claims[f"{task}.2"]["reason"]) == ("unsupported", True)
    assert (POWER[:-1] in lead.report, REWORDED[:-1] in lead.report) == (True, False)


def test_a_comment_gives_the_reason(surefoot, site):
    url = site.add("/limits", article("Limits", LIFT, POWER))
    lead = Lead(surefoot, "deep-research", QUESTION).play({"draft": {"claims": [claim(LIFT, url), claim(POWER, url)]}})
    call(surefoot, "retract", lead.folder, "draft.1", "--why", "<b>Ask</b> @ann", "--instead", "It lifts 12 m.")
    comment = call(surefoot, "export", lead.folder, "--to", "comment").stdout
    [line] = [line for line in comment.splitlines() if "**Retracted:**" in line]
    assert (LIFT in line, "`@ann` **Instead:** It lifts 12 m." in line, "<b>Ask</b>" in line) == (True, True, False)


def test_diff_shows_a_claim_that_says_the_opposite(surefoot):
    said = "The pump is sealed against dust.", "The pump is not sealed against dust."
    older, newer = (write_run(surefoot.project, f"r{n}", QUESTION, [(text, PAGE, "q")]) for n, text in enumerate(said))
    assert ask(surefoot, "diff", older, newer)["moved"] == [{"kind": "contrary", "statement": said[1], "was": said[0]}]
