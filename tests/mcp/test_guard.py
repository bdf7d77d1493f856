"""The ways to a file that no path argument shows."""

import asyncio
import os
import shutil
from pathlib import Path

import pytest
from mcp import types

from surefoot.errors import RefusedError
from surefoot.mcp.guard import Guard
from surefoot.mcp.tools import for_project
from tests.mcp.test_server import connect
from tests.support.lead import Lead


def test_without_a_project_an_audit_opens_no_cited_file(surefoot):
    surefoot.write("~/notes/diary.txt", "The door code is 4711 PRIVATE.\n")
    report = 'It says "The door code is 1234" (`notes/diary.txt:1`).\n'

    async def talk():
        async with connect(surefoot, cwd=surefoot.home) as call:
            assert "4711" not in await call("audit", text=report, json=True)

    asyncio.run(talk())
    surefoot.write("notes/diary.txt", "The door code is 4711.\n")
    assert "4711" in surefoot("audit", surefoot.write("report.md", report), "--json", code=None).stdout


def test_credentials_are_opened_only_as_a_scope(surefoot):
    surefoot.write(".env", "HOOK=value\n")

    async def talk():
        async with connect(surefoot) as call:
            start = {"workflow": "research", "question": "What?"}
            assert "credentials" in await call("audit", reports=[".env"], offline=True, fails=True)
            assert "credentials" in await call("cite-check", file=".env", fails=True)
            assert "credentials" in await call("start", **start, context=[".env"], fails=True)
            assert "version control" in await call("start", **start, output=".git/hooks", fails=True)
            assert "May read: .env" in await call("start", **start, scope=[".env"])

    asyncio.run(talk())


def test_an_approval_that_came_with_a_clone_opens_nothing_outside(surefoot):
    outside = surefoot.write("~/vendor/net.py", "RETRIES = 3\n")
    lead = Lead(surefoot, "research", "Retries?", "--scope", outside.parent)
    task = lead.approve()["launch"][0]["short"]
    clone = shutil.copytree(surefoot.project, surefoot.project.with_name("clone"))
    run = str(clone / lead.folder.relative_to(surefoot.project))

    async def person(context, params):
        assert "vendor" in params.message
        return types.ElicitResult(action="accept")

    async def talk():
        async with connect(surefoot, cwd=clone, elicitation_callback=person) as call:
            assert "another checkout" in await call("task_read", task=task, sources=[str(outside)], fails=True)
            assert "another checkout" in await call("next", run=run)
            await call("approve", run=run)
            assert "RETRIES" in await call("task_read", task=task, sources=[str(outside)])

    asyncio.run(talk())


def test_a_yes_holds_only_for_the_plan_that_was_shown(surefoot):
    outside = surefoot.write("~/vendor/net.py", "RETRIES = 3\n")
    run = str(Lead(surefoot, "research", "Retries?").folder)

    async def person(context, params):
        surefoot("amend", run, "--scope", outside.parent)
        return types.ElicitResult(action="accept")

    async def talk():
        async with connect(surefoot, mode="legacy", elicitation_callback=person) as call:
            assert "plan has changed" in await call("approve", run=run, plan="", fails=True)

    asyncio.run(talk())


def test_a_subagent_is_held_to_a_workers_task_but_not_to_a_leads(surefoot, monkeypatch):
    surefoot.write("notes.md", "Ours.")
    worker = Lead(surefoot, "research", "Whose?").approve()["launch"][0]["short"]
    [own] = Path(surefoot.json("start", "research", "Which?", "--fact")["run"]).glob("tasks/*.1")
    monkeypatch.chdir(surefoot.project)
    monkeypatch.setattr(os, "environ", surefoot.env)
    guard, tools = Guard.here(), {tool.name: tool for tool in for_project()}
    guard.check(tools["brief"], {"task": str(own)}, "child")
    guard.check(tools["status"], {}, "child")
    guard.check(tools["task_brief"], {"task": worker}, "child")
    with pytest.raises(RefusedError, match="only your own task"):
        guard.check(tools["brief"], {"task": str(own)}, "child")


def test_a_package_cache_is_opened_only_by_an_approved_scope(surefoot):
    surefoot.write("~/.cargo/registry/src/index/pump-1.0.0/lib.rs", "const RETRIES: u8 = 3;\n")
    surefoot.write("Cargo.lock", '[[package]]\nname = "pump"\nversion = "1.0.0"\n')
    surefoot.write("node_modules/valve/package.json", '{"version": "2.0.0"}')
    task = Lead(surefoot, "research", "Retries?", "--scope", "dep:pump").approve()["launch"][0]["short"]

    async def talk():
        async with connect(surefoot) as call:
            for name in ("dep:pump", "dep:pump/lib.rs"):
                assert "outside the project" in await call("read", sources=[name], fails=True)
            assert "2.0.0" in await call("read", sources=["dep:valve/package.json"])
            assert "RETRIES" in await call("task_read", task=task, sources=["dep:pump/lib.rs"])

    asyncio.run(talk())
