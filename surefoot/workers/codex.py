"""Codex as a worker: the user's login and provider, a read-only sandbox, and no shell.

An allow rule or a writable sandbox would let `surefoot read` run too, but would leave the model a shell that can read
every file. So the shell is off, and the task's two commands come through `surefoot mcp`.
"""

import json
import os
import re
from dataclasses import replace
from pathlib import Path

from surefoot.config import services
from surefoot.model import Json
from surefoot.sources.search import codex_config
from surefoot.workers import replies
from surefoot.workers.orders import SERVER, Order, Outcome, Worker, environment, server_command, standing_instructions
from surefoot.workers.process import Ended, Launch

FLAGS = ("exec", "--json", "--skip-git-repo-check", "--ephemeral", "--sandbox", "read-only")
# As settings, since --disable refuses a name that the installed version does not know.
FEATURES_OFF = (
    *("shell_tool", "shell_snapshot", "view_image", "apps", "plugins", "hooks", "memories", "goals"),
    *("image_generation", "browser_use", "computer_use", "sleep_tool", "unbounded_connection_retries"),
)
ISOLATED: Json = {
    "approval_policy": "never",
    "project_doc_max_bytes": 0,
    "skills.include_instructions": False,
    "agents.enabled": False,
    "notify": [],
    "tool_output_token_limit": 25_000,  # for some models the default is 10 KB, which cuts the middle out of a page
    **{f"features.{name}": False for name in FEATURES_OFF},
}
REFUSED = re.compile(r"invalid_request_error|model_not_found|status 40[034]\b")
TOOL_SECONDS = 120


def launch(worker: Worker, order: Order, scratch: Path) -> Launch:
    (schema := scratch / "schema.json").write_text(json.dumps(order.schema), encoding="utf-8")
    settings = ISOLATED | {f"mcp_servers.{name}.enabled": False for name in _users_servers()}
    settings["developer_instructions"] = standing_instructions(order)
    settings["web_search"] = "live" if order.own_search else "disabled"
    settings |= {"model_reasoning_effort": order.effort} if order.effort else {}
    settings |= _tool_settings(worker, order) if order.reads else {}
    arguments = [*worker.command, *FLAGS, "--output-schema", str(schema)]
    arguments += [f"--model={order.model}"] if order.model else []
    for name, value in settings.items():
        arguments += ["-c", f"{name}={json.dumps(value, ensure_ascii=False)}"]
    return Launch((*arguments, "-"), order.brief, scratch, environment(order), streams=True)


def _tool_settings(worker: Worker, order: Order) -> Json:
    program, rest = server_command(worker, order)
    wanted = set(services.variables())  # Codex gives a tool server only those that are named.
    server = {
        "command": program,
        "args": rest,
        "env_vars": sorted(name for name in os.environ if name in wanted or name.startswith(("SUREFOOT_", "PYTHON"))),
        "enabled": True,
        "required": True,
        "supports_parallel_tool_calls": True,
        "default_tools_approval_mode": "approve",
        "startup_timeout_sec": TOOL_SECONDS,
        "tool_timeout_sec": TOOL_SECONDS,
    }
    return {f"mcp_servers.{SERVER}.{name}": value for name, value in server.items()}


def _users_servers() -> list[str]:
    """No flag turns them all off short of ignoring the whole file, which also holds the user's provider."""
    return list(replies.table(codex_config(os.environ).get("mcp_servers")))


def outcome(ended: Ended, order: Order) -> Outcome:
    events = replies.events_in(ended.stdout)
    last = {event["type"]: event for event in events}
    items = [replies.table(event.get("item")) for event in events if event["type"] == "item.completed"]
    work = [item for item in items if item.get("type") != "error"]  # Those are mere warnings.
    if "turn.completed" in last:
        answers = [str(item.get("text", "")) for item in work if item.get("type") == "agent_message"] or [""]
        tokens = replies.tokens_in(last["turn.completed"].get("usage"), "input_tokens", "output_tokens")
        return replace(replies.result_in_answer(answers[-1], order.schema), tokens=tokens)
    if "turn.failed" not in last:
        return Outcome(failure=replies.crash(ended))
    said = str(replies.table(last["turn.failed"].get("error")).get("message"))
    return Outcome(failure=replies.failure_from(said, "dispatch" if REFUSED.search(said) and not work else "provider"))
