"""The plan of a web run: its lanes, its budgets and its config."""

import pytest

from surefoot.bundle import bundle
from tests.support.lead import Lead, call, claim
from tests.support.pumps import DOUBT, LIFT, QUESTION, lift, research


def parts(count):
    return [word for letter in "ABCDEF"[:count] for word in ("--part", f"Question {letter}?")]


def test_the_lead_plans_and_one_lane_is_one_author(surefoot, pages):
    lead = research(surefoot, [lift(pages)], None, *parts(3), "--form", "a table")
    assert list(lead.seen) == ["draft", "critic"]
    assert (len(lead.given("draft")["questions"]), lead.given("draft")["form"]) == (3, "a table")
    assert "Question C?" in lead.plan


def test_items_by_aspects_are_a_plan(surefoot, pages):
    lead = research(surefoot, [], None, "--item", "A", "--item", "B", "--aspect", "lift", "--aspect", "power")
    assert [row["text"] for row in lead.given("draft")["questions"]] == ["A: lift; power", "B: lift; power"]
    assert "go together" in call(surefoot, "start", "research", "Why?", "--item", "A", code=2).stderr


@pytest.mark.parametrize(
    ("flags", "lanes"), [((), 4), (("--agents", 0), 1), (("--agents", 2), 2), (("--agents", 9), 3)]
)
def test_lanes_stay_within_the_caps(surefoot, site, flags, lanes):
    lead = Lead(surefoot, "deep-research", QUESTION, *parts(6), "--lanes", 9, *flags)
    assert len(lead.approve()["launch"]) == lanes


def test_one_worker_joins_the_lanes_with_a_patch(surefoot, pages):
    script = {
        "draft-1": {"claims": [lift(pages)]},
        "draft-2": {"claims": [claim(DOUBT, pages.forum)]},
        "join": "@@ top\n# Two heights\n\nThe sources differ on it [@reasoning].\n\n## Heights",
    }
    lead = research(surefoot, [], script, *parts(2), "--lanes", 2)
    answer, _, rest = lead.report.partition("\n\n*Proof: 3 of 3")
    assert answer.endswith("The sources differ on it.†")
    assert f"\n\n## Heights\n\n{LIFT} [[1a]]\n\n{DOUBT} [[2a]]" in rest


def test_a_dead_lane_makes_a_partial_that_names_its_question_and_resuming_redoes_it(surefoot, pages):
    lead = research(surefoot, [], {"draft-1": {"claims": [lift(pages)]}, "draft-2": None}, *parts(2), "--lanes", 2)
    assert (lead.last["status"], lead.last["open_questions"]) == ("partial", ["Question B?"])
    assert "draft-2 ended without a result" in lead.report.split("## Answer")[0]
    lead.next("--resume")
    lead.play({"draft-2": {"claims": [claim("One owner got 80 m.", pages.forum, DOUBT)]}})
    assert (lead.last["status"], lead.last["open_questions"]) == ("complete", [])
    assert lead.claims["draft-2.1"]["affirmed"]


@pytest.mark.parametrize(
    ("flags", "calls"), [((), 80), (parts(4), 110), (("--preset", "quick"), 30), (("--small-caps",), 8)]
)
def test_the_budget_follows_the_plan(surefoot, site, flags, calls):
    lead = research(surefoot, [], None, *flags, until="draft")
    assert (f"{calls} web calls" in lead.plan, f"You have {calls} calls" in lead.brief("draft")) == (True, True)


@pytest.mark.parametrize("flags", [(), ("--preset", "deep"), ("--scope", "."), ("--debate", "force")])
def test_every_step_that_launches_a_worker_is_in_the_plan(surefoot, pages, flags):
    lead = research(surefoot, [lift(pages)], None, *flags)
    steps = {line.split()[0] for line in lead.plan.splitlines() if line.startswith("  ")}
    assert {event["step"] for event in lead.events if event["type"] == "opened" and event["tasks"]} <= steps


def test_a_standard_run_fits_the_leads_budget(surefoot, pages):
    """At most 12 calls and 12 KB, the skill included and the final answer aside."""
    script = {"critic": {"missing": [{"point": "More."}]}, "revise": "@@ end\nIt is a water pump [@reasoning]."}
    lead = research(surefoot, [claim("It manages 120 m.", pages.maker, LIFT)], script, "--debate", "auto")
    assert list(lead.seen) == ["draft", "proof", "critic", "revise", "reproof"]
    assert len(lead.read) <= 12
    assert len("".join(lead.read[:-1]).encode()) + (bundle() / "skills/deep-research/SKILL.md").stat().st_size <= 12_000


def test_config_shapes_the_run_and_its_steps_are_only_shown(surefoot, pages):
    config = """[workflow]
    preset = "quick"
    audience = "Site engineers"
    preferred_sources = ["test laboratories"]
    subagent_models = ["small", "large"]
    activation_steps_prepend = ["touch started"]
    on_complete = "touch finished"
    """
    surefoot.write(".surefoot/config.toml", config)
    lead = research(surefoot, [lift(pages)])
    assert list(lead.seen) == ["draft"]
    assert ("Site engineers" in lead.brief("draft"), "test laboratories" in lead.brief("draft")) == (True, True)
    shown = ["touch started" in lead.read[0], '["small", "large"]' in lead.read[1], "touch finished" in lead.read[-1]]
    assert shown == [True] * 3
    assert not list(surefoot.project.glob("*ed"))
