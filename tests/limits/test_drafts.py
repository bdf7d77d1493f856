"""The limits on plans, drafts and a worker's tools."""

import pytest

from surefoot import limits
from tests.limits.excess import assert_refusal
from tests.support.lead import Lead
from tests.support.pumps import LIFT, QUESTION
from tests.support.site import article


@pytest.fixture
def lead(surefoot):
    surefoot.write("pump.md", LIFT)
    return Lead(surefoot, "research", QUESTION).play(until="draft")


def hand_in(capped, lead, markdown):
    (path := lead.folder / "tasks/draft.md").write_text(markdown)
    return capped("submit", "--task", lead.seen["draft"]["handle"], path, code=1)


def test_draft_chars(capped, lead):
    assert_refusal(hand_in(capped, lead, "word " * limits.DRAFT_CHARS), limits.DRAFT_CHARS)


def test_draft_units(capped, lead):
    assert_refusal(hand_in(capped, lead, "- a\n" * 10 * limits.DRAFT_UNITS), limits.DRAFT_UNITS)


def test_inventory_matches(surefoot, capped, lead):
    surefoot.write("many.txt", "valve\n" * 10 * limits.INVENTORY_MATCHES)
    printed = capped("search", "--task", lead.seen["draft"]["handle"], "--inventory", "valve", code=1)
    assert_refusal(printed, limits.INVENTORY_MATCHES)


def test_plan_parts(capped):
    assert_refusal(capped("start", "research", QUESTION, *["--part=Why?"] * 10 * limits.PLAN_PARTS), limits.PLAN_PARTS)


@pytest.mark.parametrize("verb", ["read", "search"])
def test_names_a_call(capped, verb):
    assert_refusal(capped(verb, *["pump.md"] * 10 * limits.NAMES_A_CALL), limits.NAMES_A_CALL)


def test_sweep_pages(capped, site):
    links = "".join(f'<p><a href="{site.add(f"/{n}", article("Page", LIFT))}">Page</a>' for n in range(30))
    printed = capped("search", "--site", site.add("/index", f"<h1>Index</h1>{links}"), "pump", code=0, SWEEP_PAGES=3)
    assert "Swept 3 of 31 pages; 0 could not be read. Part 1 of 11" in printed
