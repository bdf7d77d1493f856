"""What stops a run before a harness is paid."""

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
