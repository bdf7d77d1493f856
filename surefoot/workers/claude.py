"""Claude Code as a worker: the user's login, and none of their instructions, memory, skills, hooks or tools."""

import json
from dataclasses import replace
from pathlib import Path

from surefoot.model import Failure, FailureKind, Json
from surefoot.workers import replies
from surefoot.workers.orders import (
    SERVER,
    TOOLS,
    Order,
    Outcome,
    Worker,
    environment,
    server_command,
    standing_instructions,
)
from surefoot.workers.process import Ended, Launch

# No one flag will do: --bare ignores a subscription login, --restricted a login made through settings, and
# --safe-mode our tool server.
ISOLATED = (
    *("--setting-sources", "user", "--settings", '{"disableAllHooks":true,"outputStyle":"default"}'),
    *("--strict-mcp-config", "--disable-slash-commands", "--no-session-persistence", "--permission-mode", "dontAsk"),
)
VARIABLES = {
    "CLAUDE_CODE_DISABLE_CLAUDE_MDS": "1",
    "CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1",
    "ENABLE_TOOL_SEARCH": "false",
    "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",  # or an `@path` in quoted page text would pull that file in
}
# The run's own policy backs off and tries again, so the usual ten retries would only delay a stop.
DEFAULTS = {"CLAUDE_CODE_MAX_RETRIES": "3"}
# Partial messages show that a model which is writing a long result has not stalled.
STREAMED = ("--output-format", "stream-json", "--verbose", "--include-partial-messages")
STATUSES: dict[object, FailureKind] = {401: "no-login", 429: "rate-limit"}
EFFORTS = ("low", "medium", "high", "xhigh", "max")
REFUSED = (400, 403, 404)
TOKENS = ("input_tokens", "output_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
MODEL_TOKENS = ("inputTokens", "outputTokens", "cacheCreationInputTokens", "cacheReadInputTokens")


def launch(worker: Worker, order: Order, scratch: Path) -> Launch:
    own = ["WebSearch"] if order.own_search else []
    allowed = [*own, *(f"mcp__{SERVER}__{tool}" for tool in TOOLS)]
    arguments = [*worker.command, "-p", *ISOLATED, *STREAMED, "--system-prompt", standing_instructions(order)]
    arguments += ["--tools", ",".join(own), "--allowedTools", ",".join(allowed)]
    arguments += ["--json-schema", json.dumps({key: rule for key, rule in order.schema.items() if key != "$schema"})]
    if order.reads:
        program, rest = server_command(worker, order)
        servers = {SERVER: {"command": program, "args": rest}}
        arguments += ["--mcp-config", json.dumps({"mcpServers": servers})]
    arguments += [f"--{name}={value}" for name, value in (("model", order.model), ("effort", order.effort)) if value]
    return Launch(tuple(arguments), order.brief, scratch, _variables(order), streams=True)


def _variables(order: Order) -> dict[str, str]:
    """The flags alone would not hold: an unavailable model gives way to an older one, and this effort beats theirs."""
    variables = DEFAULTS | environment(order) | VARIABLES
    if order.model:
        variables["CLAUDE_CODE_NO_MODEL_FALLBACK"] = "1"
    if order.effort:
        variables["CLAUDE_CODE_EFFORT_LEVEL"] = order.effort
    return variables


def outcome(ended: Ended, order: Order) -> Outcome:
    events = replies.events_in(ended.stdout)
    last = next((event for event in reversed(events) if event["type"] == "result"), None)
    if last is None:
        return Outcome(failure=replies.crash(ended))
    tokens, cost = _tokens(last), replies.amount(last.get("total_cost_usd"))
    return replace(_verdict(last, order, bool(tokens)), tokens=tokens, cost=cost, turns=_turns(events))


def _turns(events: list[Json]) -> int | None:
    """Not `num_turns`, which counts each call of a reply that makes several. Unknown if the log's start is gone."""
    if events[0]["type"] != "system":
        return None
    return len({str(replies.table(event.get("message")).get("id")) for event in events if event["type"] == "assistant"})


def _tokens(last: Json) -> int | None:
    """`usage` covers the main conversation only. The table by model also has the requests made on its behalf."""
    counts = [replies.tokens_in(usage, *MODEL_TOKENS) for usage in replies.table(last.get("modelUsage")).values()]
    return sum(filter(None, counts)) or replies.tokens_in(last.get("usage"), *TOKENS)


def _verdict(last: Json, order: Order, began: bool) -> Outcome:
    """Neither the exit code nor the subtype tells: a 429 is a "success", and so is a turn with no result."""
    errors = last["errors"] if isinstance(last.get("errors"), list) else []
    said = str(last.get("result") or " ".join(map(str, errors)) or last.get("subtype"))
    if last.get("structured_output") is not None:
        return replies.checked(last["structured_output"])
    if not last.get("is_error"):
        return replies.result_in_answer(said, order.schema)
    if last.get("subtype") == "error_max_structured_output_retries":
        return Outcome(failure=Failure("invalid", replies.last_words(said)))
    status = replies.amount(last.get("api_error_status"))
    failure = replies.failure_from(said, "dispatch" if status in REFUSED and not began else "provider")
    kind = "no-login" if last.get("api_error") == "no_credential" else STATUSES.get(status, failure.kind)
    return Outcome(failure=replace(failure, kind=kind))
