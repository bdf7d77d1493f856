"""The installed skill, in the real Codex and Claude Code, against a scripted model."""

import json
import re
import threading
from pathlib import Path

import pytest

from surefoot.workers.extractive.work import shaped
from tests.recon.subject import GOOD, QUESTION, write_sources
from tests.support.agents import obedient
from tests.support.harness import Claude, Codex
from tests.support.lead import prove_all, task_data
from tests.support.mock_model import Call

TEMPLATES = {"mapper": "map", "explorer": "gather", "compiler": "compile"}
TEMPLATES |= {"adversary": "adversarial", "surveyor": "coverage"}
RESULTS = {template: GOOD[mode] for template, mode in TEMPLATES.items()} | {"proofreader": prove_all}


class Spawner(Codex):
    """Leaves the waiting to `Waiting`."""

    def is_waiting(self, request):
        return False


class Waiting:
    """Codex's spawn returns at once, so this has the lead wait until its children have ended."""

    def __init__(self, codex, script):
        self.codex, self.script, self.lock = codex, script, threading.Lock()
        self.running, self.batches = 0, []

    def __call__(self, request):
        with self.lock:
            if not request.is_child and self.running:
                # Briefly, since a child that ends just before the call wakes nobody.
                return Call("wait_agent", {"timeout_ms": 10_000}, "collaboration")
            reply = self.script(request)
            if isinstance(reply, list):
                self.batches.append(len(reply))
                self.running += len(reply)
            self.running -= request.is_child and isinstance(reply, str)
            return reply


def script_for(harness, *flags):
    """With no --harness, which the engine then has to find out."""
    start = f"surefoot start recon '{QUESTION}' {' '.join(flags)}"
    return obedient(harness, start, RESULTS, lambda role: [("read", "src/net.py")] * (role == "explorer"))


def published(surefoot):
    [run] = surefoot.json("status")
    assert (run["status"], run["claims"], run["profile"]["achieved"]) == ("complete", {"verified": 2}, "standard")
    surefoot("verify", run["run"])
    return json.loads(Path(run["run"], "manifest.json").read_bytes())["execution"]


def test_codex_publishes_a_standard_packet_inside_its_sandbox_with_three_children_at_most(surefoot):
    codex = Spawner(surefoot)
    write_sources(surefoot)
    surefoot("tools", "install", "research", "--scope", "project", "--harness", "codex", "--allow")
    script = Waiting(codex, script_for(codex, "--agents", "5"))

    session = codex.run(f"$recon {QUESTION} CONVERSATION-MARKER", script, "--sandbox", "workspace-write")

    assert session.denied == []
    assert "You lead a run" in session.requests[0].text
    assert script.batches == [1, 3, 2, 1, 3, 1]
    assert "thread limit" not in session.lead.text
    assert not any("CONVERSATION-MARKER" in each.text or "You lead a run" in each.text for each in session.workers)
    assert "packet.md" in session.answer
    execution = published(surefoot)
    assert (execution["authority"], execution["target"]["role"]) == ("contract-enforced", "surefoot_reader")


def test_claude_code_publishes_one_with_no_permission_denied(surefoot):
    claude = Claude(surefoot)
    write_sources(surefoot)
    surefoot("tools", "install", "research", "--scope", "project", "--harness", "claude")

    session = claude.run(f"/recon {QUESTION} CONVERSATION-MARKER", script_for(claude))

    assert session.denied == []
    assert not any("CONVERSATION-MARKER" in request.text for request in session.workers)
    assert published(surefoot)["target"]["route"] == "Agent"


@pytest.mark.parametrize("kind", [Claude, Codex])
def test_as_processes_both_satisfy_strict(surefoot, kind):
    def reply(request):
        result = RESULTS[next(name for name in RESULTS if f"# {name.title()}\n" in request.text)]
        schema = json.loads(re.search(r"Schema:\n\n```json\n(.*?)\n```", request.text, re.S)[1])
        result = shaped(result(task_data(request.text)) if callable(result) else result, schema)
        return Call("StructuredOutput", result) if kind is Claude else json.dumps(result)

    write_sources(surefoot)
    with kind(surefoot).connected(reply):
        surefoot("run", "recon", QUESTION, "--worker", kind.name, "--strict", "--yes")
    assert published(surefoot)["authority"] == "provider-enforced"
