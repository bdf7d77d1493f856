"""Approval, which only the person can give: the server itself shows them the plan, through the client."""

import shlex
from pathlib import Path
from typing import Any

from mcp import MCPError, types
from mcp.server.context import ServerRequestContext
from mcp_types.version import MODERN_PROTOCOL_VERSIONS

from surefoot.engine.advance import workflow_of
from surefoot.engine.journal import Run
from surefoot.errors import RefusedError
from surefoot.files import path_from
from surefoot.model import Json
from surefoot.report.progress import plan_text
from surefoot.text import printable

NOTHING_TO_FILL_IN: Json = {"type": "object", "properties": {}}


async def ask(
    context: ServerRequestContext[Any], call: types.CallToolRequestParams, values: Json
) -> Json | types.InputRequiredResult:
    """The arguments for `approve`, as the person answered. Newer clients get the question as a result."""
    if values.get("decline"):
        return values
    run = Run.open(values["run"])
    digest = run.state.envelope_digest[7:15]
    plan = (workflow_of(run).preview or plan_text)(run.state)
    # Claude Code shows only the first three lines, so those say what is asked, what may be read and what it costs.
    title, *lines = plan.split("\n")
    lines.sort(key=lambda line: not line.startswith(("May read", "Estimate")))
    question = printable("\n".join([f"Go ahead? {title}", *lines]))
    capabilities = context.session.client_capabilities
    answer: object = None
    if capabilities and capabilities.elicitation is not None:
        if context.protocol_version not in MODERN_PROTOCOL_VERSIONS:
            try:
                answer = await context.session.elicit_form(question, NOTHING_TO_FILL_IN, context.request_id)
            except MCPError:
                answer = None
        elif call.request_state == digest:
            answer = (call.input_responses or {}).get("approve")
        else:
            form = types.ElicitRequestFormParams(message=question, requested_schema=NOTHING_TO_FILL_IN)
            requests = {"approve": types.ElicitRequest(params=form)}
            return types.InputRequiredResult(input_requests=dict(requests), request_state=digest)
    if isinstance(answer, types.ElicitResult) and answer.action == "accept":
        return values | {"plan": digest}
    # A client with nobody at it declines or cancels on its own, so neither is recorded as the user's no.
    command = f"surefoot approve {shlex.quote(path_from(Path.cwd(), run.folder))} --plan {digest}"
    raise RefusedError(
        "Nothing has launched: the user declined, or this client could not ask them. Unless they have said no, ask "
        f"them yourself. On a yes, this shell command approves, run by you or by them: {command}"
    )
