"""Serving the tools, and the workflows as prompts, on stdin and stdout."""

import asyncio
from collections.abc import Iterable
from typing import Any

from mcp import MCPError, types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from surefoot import __version__
from surefoot.engine import workflow
from surefoot.errors import did_you_mean
from surefoot.install import catalogue
from surefoot.install.harnesses import harnesses
from surefoot.mcp import calls, consent
from surefoot.mcp.guard import Guard
from surefoot.mcp.tools import Tool, for_project
from surefoot.text import well_formed
from surefoot.workers.replies import table

Context = ServerRequestContext[Any]

INSTRUCTIONS = (
    "Research with checked citations. read, search, audit and recall work on their own. Where a skill, a brief or a "
    "reply gives a command `surefoot VERB ARGUMENTS --flag X`, call the tool VERB with those arguments, or task_VERB "
    "if it has --task. approve shows the user the plan and asks them."
)


class Handlers:
    def __init__(self, tools: Iterable[Tool]) -> None:
        self._tools = {tool.name: tool for tool in tools}
        self._guard, self._calls = Guard.here(), calls.Calls()

    async def list_tools(self, context: Context, params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[tool.described() for tool in self._tools.values()])

    async def call_tool(
        self, context: Context, call: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        if not (tool := self._tools.get(call.name)):
            raise MCPError(
                types.INVALID_PARAMS, f"No tool is called {call.name}.{did_you_mean(call.name, self._tools)}"
            )
        try:
            values = tool.checked(call.arguments or {})
            await asyncio.to_thread(self._guard.check, tool, values, _subagent(context))
            if tool.operation.needs_person:
                answered = await consent.ask(context, call, values)
                if isinstance(answered, types.InputRequiredResult):
                    return answered
                values = answered
        except Exception as error:
            return _result(calls.failure(error))
        name = _client_name(context)
        client = calls.Client(
            wants_json=values.pop("json", False),
            confined=tool.needs_handle and any(each.confines(name) for each in harnesses().values()),
            can_ask=tool.operation.needs_person,
        )
        part_bytes = calls.COPILOT_PART_BYTES if "copilot" in name else calls.PART_BYTES
        return _result(await self._calls.answer(tool, values, client, context.session.report_progress, part_bytes))


def _client_name(context: Context) -> str:
    params = context.session.client_params
    return params.client_info.name.lower() if params else ""


def _subagent(context: Context) -> str:
    """Codex gives every subagent all of a server's tools, and says on each call whose it is."""
    turn = table(table(context.meta).get("x-codex-turn-metadata"))
    return str(turn.get("thread_id", "")) if turn.get("parent_thread_id") else ""


def _result(answer: calls.Answer) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(text=well_formed(answer.text))], is_error=answer.failed)


def _skills() -> dict[str, tuple[str, str]]:
    """Each workflow's description and instructions."""
    return {name: catalogue.skill_texts(name) for name in workflow.names() if catalogue.is_shipped(name)}


async def _list_prompts(context: Context, params: object) -> types.ListPromptsResult:
    question = types.PromptArgument(name="question", description="What to find out.", required=True)
    prompts = [
        types.Prompt(name=name, description=about, arguments=[question]) for name, (about, _) in _skills().items()
    ]
    return types.ListPromptsResult(prompts=prompts)


async def _get_prompt(context: Context, params: types.GetPromptRequestParams) -> types.GetPromptResult:
    skills, question = _skills(), (params.arguments or {}).get("question", "").strip()
    if params.name not in skills or not question:
        raise MCPError(types.INVALID_PARAMS, f"Name one of {', '.join(skills)}, and give a question.")
    about, body = skills[params.name]
    text = types.TextContent(text=f"{body}\n\nThe user's request:\n\n{question}")
    return types.GetPromptResult(description=about, messages=[types.PromptMessage(role="user", content=text)])


def server(only: Iterable[Tool] | None = None) -> Server[Any]:
    """Everything, or else `only` some tools, with no instructions or prompts."""
    handlers = Handlers(only or for_project())
    return Server(
        catalogue.SERVER,
        version=__version__,
        instructions=None if only else INSTRUCTIONS,
        on_list_tools=handlers.list_tools,
        on_call_tool=handlers.call_tool,
        on_list_prompts=None if only else _list_prompts,
        on_get_prompt=None if only else _get_prompt,
    )


async def serve(only: Iterable[Tool] | None) -> None:
    served = server(only)
    async with stdio_server() as (incoming, outgoing):
        await served.run(incoming, outgoing, served.create_initialization_options())
