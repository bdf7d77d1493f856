"""The real Claude Code and Codex find what was installed, and the rules allow what they should and no more."""

import re

import pytest

from tests.support.harness import Claude, Codex, Gemini, Opencode
from tests.support.mock_model import lead_and_workers, play

# The installer ends every entry skill with these words, so they show that ours is the one that was loaded.
OURS = "If the `surefoot` command is not found"
both_harnesses = pytest.mark.parametrize("kind", [Claude, Codex])
both_scopes = pytest.mark.parametrize("scope", ["project", "user"])


@both_harnesses
@both_scopes
def test_the_skills_and_workers_are_found(surefoot, tools, kind, scope):
    harness = kind(surefoot)
    tools.write("CLAUDE.md", "PROJECT-NOTES\n")
    tools.install(f"--harness={harness.name}", scope=scope)
    launches = [harness.spawn("surefoot-reader", "A-TASK"), *([harness.wait()] if kind is Codex else [])]

    session = harness.run(harness.invoke("deep-research", "THE-QUESTION"), lead_and_workers(play(*launches), play()))

    lead, worker = session.lead.text, session.workers[0].text
    assert lead.count(OURS) == 2  # The skill's, and the quick reference's.
    for expected in ("THE-QUESTION", "subagent-orchestration", "dispatch-subagents"):
        assert expected in lead
    assert "A-TASK" in worker
    assert "it is your whole task" in worker
    for hidden in ("THE-QUESTION", "PROJECT-NOTES", "subagent-orchestration"):
        assert hidden not in worker


@pytest.mark.parametrize(("agent", "expected"), [("surefoot-web", {"WebSearch"}), ("surefoot-reader", set())])
def test_claudes_workers_have_the_least_tools(surefoot, tools, agent, expected):
    claude = Claude(surefoot)
    tools.install("--harness=claude")
    session = claude.run("Go.", lead_and_workers(play(claude.spawn(agent, "A task.")), play()))
    # A deferred tool is hidden until it is searched for, and a worker has nothing to search with.
    shown = {tool["name"] for tool in session.workers[0].body["tools"] if not tool.get("defer_loading")}
    assert shown == {*(f"mcp__surefoot__task_{verb}" for verb in ("brief", "search", "read", "submit")), *expected}


@pytest.fixture
def traced(surefoot):
    """Stands a script in for the program. It leaves a trace only when it runs outside any sandbox."""
    (surefoot.bin / "surefoot").unlink()
    surefoot.write("../bin/surefoot", '#!/bin/sh\necho "$*" >> "$HOME/trace"\n').chmod(0o755)
    trace = surefoot.write("~/trace", "")
    return lambda: [line for line in trace.read_text().splitlines() if line != "mcp"]


@both_harnesses
@both_scopes
def test_the_rules_allow_the_verbs_and_no_others(surefoot, tools, traced, kind, scope):
    harness = kind(surefoot)
    tools.install(f"--harness={harness.name}", "--allow", scope=scope)
    (surefoot.home / "trace").write_text("")
    allowed = ["status", "next a-run", "read --task t a.md", "submit --task t '{\"claims\": []}'"]
    refused = ["approve a-run", "read a.md", "run research q", "tools remove --all"]
    calls = [harness.shell(f"surefoot {command}") for command in allowed + refused]

    session = harness.run("Go.", play(*calls), *(["--sandbox", "read-only"] if kind is Codex else []))

    assert traced() == [command.replace("'", "") for command in allowed]
    assert session.denied


def test_in_claude_a_typed_skill_may_approve(surefoot, tools, traced):
    claude = Claude(surefoot)
    tools.install("--harness=claude")
    lead = play(claude.shell("surefoot approve a-run"), claude.spawn("surefoot-shell", "A task."))
    session = claude.run("/research Where?", lead_and_workers(lead, play(claude.shell("surefoot brief --task t"))))
    assert session.denied == []
    assert traced()[-2:] == ["approve a-run", "brief --task t"]


@both_harnesses
def test_recon_loads_only_when_typed(surefoot, release, kind):
    harness = kind(surefoot)
    release.set_skill("recon", "RECON-BODY")
    surefoot("tools", "install", "research", "--scope=project", f"--harness={harness.name}", **release.env)
    unasked = harness.run("Hello.").lead.text
    assert "Stands in for recon" not in unasked
    assert "/recon/SKILL.md" not in unasked
    assert "RECON-BODY" in harness.run(harness.invoke("recon", "Where?")).lead.text


@both_scopes
@pytest.mark.parametrize(("kind", "listing"), [(Gemini, ["skills", "list"]), (Opencode, ["debug", "skill"])])
def test_others_list_the_skills_and_connect_to_the_server(surefoot, tools, kind, listing, scope):
    harness = kind(surefoot)
    tools.install(f"--harness={harness.name}", "--allow", scope=scope)
    assert "deep-research/SKILL.md" in harness.command(*listing)
    assert re.search(r"✓ surefoot.*[cC]onnected", harness.command("mcp", "list"))


@both_harnesses
def test_a_markdown_draft_passes_the_rules_as_one_argument(surefoot, tools, traced, kind):
    harness = kind(surefoot)
    tools.install(f"--harness={harness.name}", "--allow")
    draft = '＃ It’s "so"\n\n| a | b |\n|---|---|\n'
    draft += '| `$HOME` < 3 && x > 2; $(y) | {"k": [1]} * \\n [@s1.2] |\n\n```sh\n＃ x\n```'
    call = harness.shell(f"surefoot submit --task t '{draft}'")

    session = harness.run("Go.", play(call), *(["--sandbox", "read-only"] if kind is Codex else []))

    assert session.denied == []
    assert traced()[-1] == "```"
