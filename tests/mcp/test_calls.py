"""Slow calls and long replies, with a verb that a test can hold up."""

import asyncio
import threading
from dataclasses import dataclass
from typing import Annotated

import pytest

from surefoot.mcp import calls
from surefoot.mcp.tools import Tool
from surefoot.ops import Operation, Option, Reply


@dataclass(frozen=True)
class Args:
    text: Annotated[str, Option()] = "Done."


class Verb:
    def __init__(self, gate=lambda: None):
        self.gate, self.began, self.ended, self.ticks = gate, 0, threading.Event(), 0
        self.calls, self.reports = calls.Calls(), []

    def run(self, caller, args):
        self.began += 1
        try:
            with caller.progress("Opening", 2) as tick:
                for _ in range(2):
                    self.gate()
                    tick()
                    self.ticks += 1
        finally:
            self.ended.set()
        return Reply(None, args.text)

    async def report(self, progress, total, message):
        self.reports.append(message)

    async def __call__(self, **values):
        tool = Tool("verb", "verb", Operation(args=Args, run=self.run))
        client = calls.Client(wants_json=False, confined=False, can_ask=False)
        return (await self.calls.answer(tool, values, client, self.report, calls.PART_BYTES)).text


@pytest.fixture(autouse=True)
def quick_beat(monkeypatch):
    monkeypatch.setattr(calls, "BEAT_SECONDS", 0.01)


def test_calls_run_side_by_side():
    verb = Verb(threading.Barrier(2, timeout=30).wait)

    async def talk():
        return await asyncio.gather(verb(text="a"), verb(text="b"))

    assert asyncio.run(talk()) == ["a", "b"]


def test_a_slow_call_reports_progress_and_is_joined_by_the_next(monkeypatch):
    go = threading.Event()
    verb = Verb(go.wait)

    async def talk():
        with monkeypatch.context() as patch:
            patch.setattr(calls, "PATIENCE_SECONDS", 0.5)
            assert "same call again" in await verb()
        go.set()
        assert await verb() == "Done."

    asyncio.run(talk())
    assert "Opening: 0 of 2" in verb.reports
    assert verb.began == 1


def test_a_cancelled_call_stops_at_its_next_item():
    go = threading.Event()
    verb = Verb(go.wait)

    async def talk():
        call = asyncio.create_task(verb())
        while not verb.reports:
            await asyncio.sleep(0.01)
        call.cancel()
        await asyncio.wait([call])
        go.set()
        assert await asyncio.to_thread(verb.ended.wait, 30)

    asyncio.run(talk())
    assert verb.ticks == 0


@pytest.mark.parametrize("text", ["潮汐" * 20_000, "a\n" * 5_000, "word " * 30 + "\n" + "x" * 80_000], ids=len)
def test_a_long_reply_comes_whole_in_parts(text):
    verb, parts = Verb(), calls.split(text, calls.PART_BYTES)
    assert "".join(parts) == text

    async def talk():
        for number, part in enumerate(parts, 1):
            reply = await verb(text=text, reply_part=number)
            assert part in reply
            assert len(reply.encode()) < 40_000
            assert reply.count("\n") < 2_000
            assert (f"reply_part: {number + 1}" in reply) == (number < len(parts))
        assert "no part 99" in await verb(text=text, reply_part=99)

    asyncio.run(talk())
    assert verb.began == 1
