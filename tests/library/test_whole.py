"""The library on runs that an author wrote, through the command line."""

from tests.library.runs import ask, commit, git
from tests.support.lead import Lead, call, claim, drafted, prove_all
from tests.support.pumps import LIFT, QUESTION
from tests.support.site import article

POWER, WRONG = "The pump draws 3 kW.", "The pump is silent."


def first_run(surefoot, site):
    url = site.add("/limits", article("Limits", LIFT, POWER, "The pump is loud."))
    claims = [claim(LIFT, url), claim(POWER, url), claim(WRONG, url, "The pump is loud.")]
    script = {"draft": {"claims": claims}, "proofreader": lambda given: prove_all(given, {"silent": "contradicted"})}
    return Lead(surefoot, "deep-research", QUESTION).play(script)


def recalled(surefoot):
    return sorted(row["statement"] for row in ask(surefoot, "recall", "pump"))


def test_a_follow_up_cites_what_was_carried_and_falls_with_it(surefoot, site):
    first = first_run(surefoot, site)
    assert recalled(surefoot) == [POWER, LIFT]
    site.requests.clear()
    second = Lead(surefoot, "deep-research", "And how much power?", "--follow", first.folder).play(until="draft")
    assert [row["statement"] for row in second.given("draft")["claims"]] == [LIFT, POWER]
    assert not site.requests
    second.play({"draft": "Running the pump takes 3 kW. [@earlier-web.2]"})
    assert (second.last["status"], list(second.seen)) == ("complete", ["draft", "proof"])
    assert recalled(surefoot) == [POWER, LIFT]
    assert ask(surefoot, "recheck", second.folder)["counts"]["same"] == 1
    assert "120 m" not in second.report + call(surefoot, "export", second.folder, "--to", "csv").stdout
    assert "/limits" in call(surefoot, "export", second.folder, "--to", "bibtex").stdout
    call(surefoot, "verify", second.folder)

    done = ask(surefoot, "retract", first.folder, "draft.2", "--why", "That is the old model")
    assert done["also_in"] == [{"run": str(second.folder), "id": "earlier-web.2"}]
    assert "That is the old model" in first.report
    assert recalled(surefoot) == [LIFT]
    third = Lead(surefoot, "deep-research", "And its seals?", "--follow", second.folder).play(until="draft")
    assert [row["statement"] for row in third.given("draft")["claims"]] == [LIFT]
    assert "That is the old model" in third.brief("draft")


def test_a_drafts_code_is_exported_by_permalink_and_rechecked(surefoot):
    surefoot.write("src/net.py", "import time\n\nRETRIES = 3\n")
    read = commit(surefoot)
    git(surefoot, "remote", "add", "origin", "git@github.com:team/app.git")
    draft = drafted([claim("The client retries 3 times.", "src/net.py", "RETRIES = 3")])
    lead = Lead(surefoot, "research", "How often does the client retry?").play({"draft": draft})
    surefoot.write("src/net.py", "import time\n\nRETRIES = 3 * 2\n")
    commit(surefoot)
    comment = call(surefoot, "export", lead.folder, "--to", "comment").stdout
    assert f"times. ([`src/net.py:3`](https://github.com/team/app/blob/{read}/src/net.py#L3))\n" in comment
    assert ask(surefoot, "recheck", code=1)["claims"][0]["passages"][0]["new"] == "RETRIES = 3 * 2"


def test_a_comment_keeps_its_links_to_pages(surefoot, site):
    lead = first_run(surefoot, site)
    comment = call(surefoot, "export", lead.folder, "--to", "comment").stdout
    assert comment.count("/limits#") == 2
