"""What stops a run before a harness is paid."""

import json
import re

import pytest


@pytest.fixture
def trace(surefoot):
    """Stand-ins for the harnesses, which only note that they were started."""
    for name in ("claude", "codex"):
        surefoot.write(f"../bin/{name}", '#!/bin/sh\necho started >> "$HOME/trace"\nexit 1\n').chmod(0o755)
    return surefoot.home / "trace"


def test_a_web_run_does_not_start_blind(surefoot, trace):
    found = surefoot.json(
        "run", "deep-research", "Why?", "--worker=claude", "--yes", code=1, CLAUDE_CODE_USE_BEDROCK="1"
    )
    assert found["status"] == "blocked"
    assert all(words in found["reason"] for words in ("Bedrock", "SUREFOOT_SEARXNG_URL", "need no key"))
    assert not trace.exists()


def test_a_cost_limit_that_could_not_hold_is_refused(surefoot, trace):
    assert "--max-tokens" in surefoot("run", "research", "Why?", "--worker=codex", "--max-cost=1", code=2).stderr
    assert not trace.exists()


def test_codex_hands_its_tool_server_every_key_login_and_authority(surefoot):
    surefoot.write("notes.md", "Retries stop after 3 tries.")
    surefoot.write("../bin/codex", '#!/bin/sh\necho "$@" >> "$HOME/trace"\necho Not logged in\nexit 1\n').chmod(0o755)
    needed = ("TAVILY_API_KEY", "GH_TOKEN", "NODE_EXTRA_CA_CERTS", "WIKI_LOGIN", "VIRTUAL_ENV")
    variables = dict.fromkeys((*needed, "BANK_LOGIN"), "x")
    login = "wiki.example=Authorization:WIKI_LOGIN"
    flags = ("--part=Why?", "--worker=codex", "--yes")
    surefoot("run", "research", "Why?", *flags, code=1, SUREFOOT_HOST_HEADERS=login, **variables)
    passed = json.loads(re.search(r"env_vars=(\[.*?\])", (surefoot.home / "trace").read_text())[1])
    assert set(variables).intersection(passed) == set(needed)
