"""The server as a client sees it: the real program, on stdio, through the SDK's own client."""

import asyncio
import json
from contextlib import asynccontextmanager
from pathlib import Path

import pytest
from mcp import Client, MCPError, StdioServerParameters, types

from surefoot.errors import InputError
from surefoot.mcp.tools import REPLY_PART, for_project
from tests.support.cli import PROGRAM
from tests.support.lead import Lead
from tests.support.pumps import LIFT, QUESTION


class Session:
    def __init__(self, client):
        self.client = client

    async def __call__(self, tool, /, fails=False, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert result.is_error == fails, result.content[0].text
        return result.content[0].text


@asynccontextmanager
async def connect(surefoot, *flags, cwd=None, **options):
    server = StdioServerParameters(command=PROGRAM, args=["mcp", *flags], env=surefoot.env, cwd=cwd or surefoot.project)
    async with Client(server, **options) as client:
        yield Session(client)


def test_the_tools_and_prompts_on_offer(surefoot):
    async def talk():
        async with connect(surefoot) as call:
            tools = {tool.name: tool for tool in (await call.client.list_tools()).tools}
            assert {"start", "next", "status", "brief", "search", "read", "submit", "audit", "recall"} < tools.keys()
            assert not {"capture", "run", "remember", "tools", "config", "worker"} & tools.keys()
            assert tools["read"].input_schema["properties"]["sources"]["type"] == "array"
            assert not {"worker", "html", "fix"} & tools["audit"].input_schema["properties"].keys()
            assert "For recon" in tools["start"].input_schema["properties"]["profile"]["description"]
            hints = {name: (t.annotations.read_only_hint, t.annotations.open_world_hint) for name, t in tools.items()}
            assert (hints["read"], hints["status"], hints["next"]) == ((True, True), (True, False), (False, True))
            assert "'worker' was unexpected" in await call("audit", text="A.", worker="sh", fails=True)
            with pytest.raises(MCPError, match="No tool is called capture"):
                await call("capture")
            prompts = [prompt.name for prompt in (await call.client.list_prompts()).prompts]
            assert sorted(prompts) == ["audit", "deep-recon", "deep-research", "recon", "research"]
            [message] = (await call.client.get_prompt("research", {"question": "Why's $0?"})).messages
            assert "start research" in message.content.text
            assert message.content.text.endswith("Why's $0?")

    asyncio.run(talk())


def test_without_a_project_it_reads_the_web_and_no_file(surefoot, pages):
    surefoot.write("~/diary.txt", "PRIVATE")

    async def talk():
        async with connect(surefoot, cwd=surefoot.home) as call:
            assert LIFT in await call("read", sources=pages.maker)
            assert pages.maker in await call("search", queries=["pump lift"])
            report = f'The maker says "{LIFT}" [1].\n\n## Sources\n\n1. {pages.maker}\n'
            assert json.loads(await call("audit", text=report, json=True))["ok"]
            assert "--project" in await call("read", sources=["diary.txt"], fails=True)
            assert "--project" in await call("search", queries=["PRIVATE"], exact=True, fails=True)
            assert "--project" in await call("start", workflow="research", question="What?", fails=True)

    asyncio.run(talk())


def test_it_stays_inside_the_project(surefoot):
    private = surefoot.write("~/diary.md", "PRIVATE")
    for name, text in {"notes.md": "Ours.", ".gitignore": "keys.txt", "keys.txt": "PRIVATE"}.items():
        surefoot.write(name, text)
    (surefoot.project / "docs").mkdir()
    (surefoot.project / "docs/link.md").symlink_to(private)

    async def talk():
        async with connect(surefoot, "--project", str(surefoot.project), cwd=surefoot.home) as call:
            assert "Ours." in await call("read", sources=["notes.md"])
            for name in (str(private), "../home/diary.md", "docs/link.md", "~/diary.md", f" {private}"):
                assert "outside the project" in await call("read", sources=["notes.md", name], fails=True)
                assert "outside the project" in await call("status", run=name.strip(), fails=True)
            assert "outside the project" in await call("audit", reports=["docs"], fails=True)
            assert "ignored by git" in await call("read", sources=["keys.txt"], fails=True)
            assert "task" in await call("read", sources=[str(private)], task="", fails=True)
            assert "stdin" in await call("start", workflow="research", question="-", fails=True)
            for flag in ("scope", "context", "output"):
                arguments = {"workflow": "research", "question": "What?", flag: str(surefoot.home)}
                assert "outside the project" in await call("start", **arguments, fails=True)

    asyncio.run(talk())


def test_a_handle_gives_only_its_own_tasks_reach(surefoot, pages):
    surefoot.write("notes.md", "PRIVATE")
    outside = surefoot.write("~/vendor/net.py", "RETRIES = 3\n")
    web = Lead(surefoot, "deep-research", QUESTION).approve()["launch"][0]
    local = Lead(surefoot, "research", "Retries?", "--scope", outside.parent).approve()["launch"][0]

    async def talk():
        async with connect(surefoot) as call:
            assert "RETRIES" in await call("task_read", task=local["short"], sources=[str(outside)])
            await call("task_read", task=local["short"], sources=["notes.md"], fails=True)
            await call("task_read", task=local["short"], sources=[pages.maker], fails=True)
            await call("task_read", task=web["short"], sources=["notes.md"], fails=True)
            assert "'task' is a required" in await call("task_read", sources=["notes.md"], fails=True)
            guess = f"{Path(local['handle']).name}@0123456789"
            for handle in (local["handle"], guess, f"{local['handle']}@0123456789"):
                assert "no task" in await call("task_brief", task=handle, fails=True)
            assert "Retries?" in await call("brief", task=local["handle"])

            read = json.loads(await call("read", task=local["short"], sources=[str(outside)], page=None, json=True))
            draft = f"It's `RETRIES = 3` [@{read['passages'][0]['id']}]."
            assert await call("task_submit", task=local["short"], result=draft) == "Accepted: 1 claim."

    assert len(local["short"]) < 30
    asyncio.run(talk())


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_only_the_person_approves(surefoot, mode):
    surefoot.write("notes.md", "Ours.")
    run = str(Lead(surefoot, "research", "What is ours?").folder)
    answers, asked = ["accept", "cancel", "decline"], []

    async def person(context, params):
        asked.append(params.message)
        return types.ElicitResult(action=answers.pop())

    async def talk():
        async with connect(surefoot, mode=mode) as call:
            assert "surefoot approve research/" in await call("approve", run=run, fails=True)
        async with connect(surefoot, mode=mode, elicitation_callback=person) as call:
            for _ in range(2):
                await call("approve", run=run, fails=True)
                assert json.loads(await call("status", run=run, json=True))["status"] == "awaiting-approval"
            assert "surefoot brief --task" in await call("approve", run=run)

    asyncio.run(talk())
    assert all("What is ours?" in question for question in asked)
    assert '"person"' in Path(run, "journal.jsonl").read_text()


@pytest.mark.parametrize("odd", [{"max_minutes": 10**400}, {"model": "a\0b"}, {"scope": ["\ud800"]}])
def test_an_argument_that_no_command_line_could_hold_is_named(odd):
    start = next(tool for tool in for_project() if tool.name == "start")
    with pytest.raises(InputError, match=f"{next(iter(odd))}: (is no usable number|holds a NUL)"):
        start.checked({"workflow": "research", "question": "Why?"} | odd)


def test_start_takes_a_plans_parts_and_no_tool_hides_a_flag(surefoot):
    async def talk():
        async with connect(surefoot) as call:
            plan = await call("start", workflow="research", question="Retries?", part=["How many?", "How fast?"])
            assert "Parts: How many?; How fast?" in plan

    asyncio.run(talk())
    assert not any(tool.parameters.keys() & {REPLY_PART, "json"} for tool in for_project())
