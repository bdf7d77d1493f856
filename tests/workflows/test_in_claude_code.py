"""The installed skills, in the real Claude Code, against a scripted model."""

import pytest

from tests.support.agents import obedient
from tests.support.harness import Claude
from tests.support.lead import claim
from tests.support.pumps import LIFT, QUESTION, lift


@pytest.mark.parametrize("allow", [(), ("--allow",)])
def test_deep_research_reaches_a_finished_report_with_no_permission_denied(surefoot, pages, allow):
    claude = Claude(surefoot)
    surefoot.write("CLAUDE.md", "PROJECT-MARKER\n")
    surefoot("tools", "install", "research", "--scope", "project", "--harness", "claude", *allow)
    results = {"author": {"claims": [lift(pages)]}}
    verbs = [("search", "pump lift"), ("read", pages.maker, "--find", "lifts water")]
    start = f"surefoot start deep-research '{QUESTION}'"
    script = obedient(claude, start, results, lambda role: verbs if role == "author" else [])

    session = claude.run(f"/deep-research {QUESTION}", script)

    assert session.denied == []
    assert "You lead a run" in session.requests[0].text
    assert LIFT in session.answer
    assert not any("PROJECT-MARKER" in request.text for request in session.workers)
    assert not any("UNTRUSTED" in result for result in session.lead.tool_results)
    [run] = surefoot.json("status")
    assert (run["status"], run["claims"]) == ("complete", {"supported": 1})
    surefoot("verify", run["run"])


def test_research_reaches_a_finished_report_with_no_permission_denied(surefoot):
    claude = Claude(surefoot)
    surefoot.write("net.py", "RETRIES = 3  # don't raise\n")
    surefoot("tools", "install", "research", "--scope", "user", "--harness", "claude")
    results = {"author": {"claims": [claim("RETRIES is 3.", "net.py", "RETRIES = 3  # don't raise")]}}

    session = claude.run("/research Retries?", obedient(claude, "surefoot start research 'Retries?'", results))

    assert session.denied == []
    assert "RETRIES is 3." in session.answer
    assert "net.py:1" in session.answer
