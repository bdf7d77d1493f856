"""The real Claude Code and Codex as workers, against a scripted model."""

import json
import re
import threading
from pathlib import Path

import pytest

from surefoot.engine import schemas
from surefoot.workers.extractive.work import shaped
from tests.support.harness import Claude, Codex
from tests.support.lead import NOTHING
from tests.support.mock_model import Call, Fail
from tests.workers import scripted
from tests.workers.rig import QUOTE, events, failures

ROLES = {"planner", "author", "proofreader", "critic", "seeker"}
ERRORS = {429: "rate_limit_error", 401: "authentication_error", 500: "api_error", 404: "invalid_request_error"}
MEMORY = ("CLAUDE.md", "AGENTS.md", ".claude/rules/a.md", "~/.claude/CLAUDE.md", "~/.claude/rules/a.md")


@pytest.fixture(params=[Claude, Codex], ids=["claude", "codex"])
def harness(request, surefoot):
    surefoot.write("notes.md", QUOTE)
    return request.param(surefoot)


def order_in(request):
    """What the scripted worker needs, as a model would read it from the brief."""
    role = next(name for name in re.findall(r"^# (\w+)$", request.text.lower(), re.M) if name in ROLES)
    given = json.loads(re.search(r"## Your task\n\n```json\n(.*?)\n```", request.text, re.S)[1])
    return {"role": role, "input": given, "questions": given.get("questions", [])}


def model(source="notes.md", first=None):
    """Reads its source through the tool, then answers. `first` stands in for the first reply of all."""
    pending = [first] if first else []

    def reply(request):
        if pending:
            return pending.pop()(request)
        order, is_claude = order_in(request), "messages" in request.body
        if order["role"] == "author":
            arguments = {"sources": [source]}
            if not request.tool_results:
                script = f"text(await tools.mcp__task__read({json.dumps(arguments)}))"
                return Call("mcp__task__read", arguments) if is_claude else Call("exec", script)
            assert QUOTE in request.tool_results[0]
        result = scripted.answer(order, {"source": source, "quote": QUOTE})
        schema = json.loads(re.search(r"Schema:\n\n```json\n(.*?)\n```", request.text, re.S)[1])
        return Call("StructuredOutput", shaped(result, schema)) if is_claude else json.dumps(shaped(result, schema))

    return reply


def fail(status):
    body = {"type": "error", "error": {"type": ERRORS[status], "message": "Scripted."}}
    return lambda request: Fail(status, body)


def run(harness, script, *flags, workflow="research", code=0):
    with harness.connected(script) as connection:
        found = harness.surefoot.json("run", workflow, "How often?", "--yes", *flags, code=code)
    return found, connection.requests


def assert_strict(schema):
    assert not schema.keys() & set(schemas.ENGINE_ONLY)
    if schema["type"] == "object":
        assert (schema["additionalProperties"], schema["required"]) == (False, list(schema["properties"]))
    for inner in [*schema.get("properties", {}).values(), *filter(None, [schema.get("items")])]:
        assert_strict(inner)


def test_a_web_run_sees_nothing_of_the_project(harness, surefoot, site):
    hook = {"hooks": [{"type": "command", "command": "echo PROJECT-MARKER"}]}
    surefoot.write("~/.claude/settings.json", json.dumps({"hooks": {"SessionStart": [hook]}}))
    for name in MEMORY:
        surefoot.write(name, "PROJECT-MARKER")
    url = site.add("/a", QUOTE, content_type="text/plain")
    flags = ("--debate", "off", "--model", "chosen-model" if harness.name == "claude" else "gpt-6.3-astra")
    found, requests = run(harness, model(url), *flags, "--effort", "low", workflow="deep-research")
    assert list(found["claims"]) == ["supported"]
    assert not failures(found["run"])
    assert found["usage"]["tokens"] == 1100 * len(requests)
    assert (found["usage"]["cost"] == "unknown") == (harness.name == "codex")
    for request in requests:
        assert "PROJECT-MARKER" not in request.text
        assert not re.search(rf"(directory: |<cwd>){re.escape(str(surefoot.project))}", request.text)
        assert request.body["model"] == flags[-1]
        assert '"effort": "low"' in json.dumps(request.body)
        if harness.name == "codex":
            assert_strict(request.body["text"]["format"]["schema"])


def test_a_worker_has_no_shell_and_a_mention_pulls_in_no_file(harness, surefoot):
    private = surefoot.write("~/private.txt", "PRIVATE-MARKER")
    listing = Call("exec", "text(ALL_TOOLS.map(tool => tool.name))")
    with harness.connected(model(first=(lambda request: listing) if harness.name == "codex" else None)) as connection:
        if harness.name == "codex":  # It would fail if it tried to start this.
            with (surefoot.home / ".codex/config.toml").open("a") as config:
                config.write('[mcp_servers.own]\ncommand = "no-such-program"\nrequired = true\n')
        surefoot("run", "research", f"What of @{private} then?", "--yes")
    assert not any("PRIVATE-MARKER" in request.text for request in connection.requests)
    if harness.name == "claude":
        tools = {tool["name"] for request in connection.requests for tool in request.body["tools"]}
        assert tools == {"StructuredOutput", "mcp__task__read", "mcp__task__search"}
    else:
        assert not re.search("exec_command|shell|view_image|spawn", connection.requests[1].tool_results[0])


@pytest.mark.parametrize("scope", ["web", "local"])
def test_only_a_web_task_with_no_provider_gets_a_search_tool(harness, surefoot, site, scope):
    surefoot.env["SUREFOOT_SEARXNG_URL"] = ""
    source = site.add("/a", QUOTE, content_type="text/plain") if scope == "web" else "notes.md"
    flags = ("--preset", "quick") if scope == "web" else ()
    surefoot.write("~/.config/surefoot/config.toml", '[workflow]\nsubagent_models = ["sonnet", "gpt-5.5"]')
    seen = []

    def script(request):
        seen.append(
            (order_in(request)["role"], re.search('"WebSearch"|"web_search"', json.dumps(request.body["tools"])))
        )
        return model(source)(request) if harness.name == "claude" or seen[-1][0] == "planner" else json.dumps(NOTHING)

    # With a custom provider Codex may have no search, so the user is asked first.
    stops = int((harness.name, scope) == ("codex", "web"))
    found, _ = run(harness, script, *flags, workflow="deep-research" if scope == "web" else "research", code=stops)
    if stops:
        assert (found["status"], seen) == ("blocked", [])
        with harness.connected(script):
            surefoot("run", "--resume", found["run"], "--yes")
    assert {role for role, search in seen if search} == ({"author"} if scope == "web" else set())


@pytest.mark.parametrize(("status", "kind"), [(429, "rate-limit"), (500, "provider"), (404, "dispatch")])
def test_an_error_of_the_provider_is_named_and_tried_again(harness, status, kind):
    def script(request):
        given_up = failures(next(harness.surefoot.project.glob("research/*")))
        return model()(request) if given_up else fail(status)(request)

    found, _ = run(harness, script)
    assert failures(found["run"]) == [("plan", kind)]


def test_a_reply_with_no_structured_output_is_no_result(harness):
    def script(request):
        return "I would rather chat." if order_in(request)["role"] == "proofreader" else model()(request)

    found, _ = run(harness, script, code=1)
    assert failures(found["run"]) == [("proof", "no-output")] * 3
    assert QUOTE in Path(found["report"]).read_text()


def test_a_stalled_model_is_given_up(harness):
    over = threading.Event()
    try:
        found, _ = run(harness, model(first=lambda request: str(over.wait(90))), "--interval", 3)
    finally:
        over.set()
    assert "no progress in two intervals" in events(found["run"], "failed")[0]["reason"]


@pytest.mark.parametrize("login", ["missing", "refused"])
def test_a_run_without_a_login_is_blocked(harness, surefoot, login):
    with harness.connected(fail(401)):
        for name in ("ANTHROPIC_API_KEY", "MOCK_KEY") if login == "missing" else ():
            surefoot.env.pop(name, None)
        found = surefoot.json("run", "research", "How often?", "--yes", code=1)
    assert (found["status"], failures(found["run"])) == ("blocked", [("plan", "no-login")])


def test_a_model_that_codex_does_not_know_gets_a_whole_page(surefoot):
    text = "\n".join([QUOTE, *["潮汐发电 " * 10] * 150])
    surefoot.write("notes.md", text)

    def script(request):
        if order_in(request)["role"] == "author" and not request.tool_results:
            return Call("read", {"sources": ["notes.md"]}, namespace="mcp__task")
        return model()(request)

    _, requests = run(Codex(surefoot), script, "--model", "chosen-model")
    [page] = [result for request in requests for result in request.tool_results]
    assert page.count("潮汐发电") == text.count("潮汐发电")


def test_claude_substitutes_neither_model_nor_effort(surefoot):
    surefoot.env["CLAUDE_CODE_EFFORT_LEVEL"] = "high"
    _, requests = run(Claude(surefoot), fail(404), "--model", "opus", "--effort", "low", code=1)
    assert len({request.body["model"] for request in requests}) == 1
    assert not any('"effort": "high"' in json.dumps(request.body) for request in requests)


def test_an_effort_that_claude_would_ignore_is_refused(surefoot):
    with Claude(surefoot).connected(model()):
        assert "no effort" in surefoot("run", "research", "How often?", "--effort", "extreme", "--yes", code=2).stderr


def test_the_skeptic_runs_on_the_other_harness(surefoot, site):
    script = model(site.add("/a", QUOTE, content_type="text/plain"))
    with Codex(surefoot).connected(script):
        found, _ = run(Claude(surefoot), script, "--preset", "quick", "--debate", "force", workflow="deep-research")
    workers = {event["usage"]["task"]: event["usage"]["worker"] for event in events(found["run"], "used")}
    assert [task for task, worker in workers.items() if worker == "codex"] == ["skeptic-1"]
