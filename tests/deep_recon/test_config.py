"""Every key of `[workflow]` has its effect on a recon."""

import pytest

from tests.deep_recon.scene import LIFT, SECTIONS, Recon, configure, explore
from tests.support.site import article


@pytest.mark.parametrize(
    ("line", "task", "shown"),
    [
        ('audience = "the board"', "write-1", "the board"),
        ('doc_standards = ["Use British spelling."]', "write-1", "British spelling"),
        ('persistent_facts = ["We pump sea water."]', "plan-1", "sea water"),
        ('preferred_sources = ["pump standards bodies"]', "patterns-r1-1", "standards bodies"),
        ('banned_sources = ["SEO listicles"]', "cross-check-1", "SEO listicles"),
        ('external_sources = ["the parts catalogue, for prices"]', "patterns-r1-1", "parts catalogue"),
    ],
)
def test_a_key_reaches_the_brief_that_it_is_for(surefoot, web, line, task, shown):
    configure(surefoot, line)
    assert shown in explore(surefoot, web, until=task).brief(task)


def test_the_instructions_reach_the_lead_at_their_moments(surefoot, web):
    keys = (
        "activation_steps_prepend",
        "activation_steps_append",
        "subagent_models",
        "external_handoffs",
        "on_complete",
    )
    configure(surefoot, "\n".join(f'{key} = ["do-{number}"]' for number, key in enumerate(keys)))
    lead = explore(surefoot, web, until="plan-1")
    assert lead.plan.index("do-0") < lead.plan.index("Knobs") < lead.plan.index("do-1")
    assert "do-2" in lead.last["text"]
    lead.play()
    assert lead.last["text"].index("do-3") < lead.last["text"].index("do-4")
    assert lead.last["external_handoffs"] == ["do-3"]


@pytest.mark.parametrize(("value", "launched"), [('"low"', 2), ("1", 1), ('"high"', 3)])
def test_subagents_caps_the_workers_at_once(surefoot, web, value, launched):
    configure(surefoot, f"subagents = {value}")
    assert len(Recon(surefoot).play(until="maturity-r1-1").launched) == launched


def test_with_no_subagents_the_lead_works_alone_and_verifies_nothing(surefoot, web):
    configure(surefoot, 'subagents = "none"')
    lead = explore(surefoot, web)
    assert {task["agent"] for task in lead.seen.values()} == {"lead"}
    assert lead.last["claims"]["verified"] == 0
    amended = Recon(surefoot)
    assert "Inline" not in amended("amend", amended.folder, "--agents", "2").stdout


def test_max_sources_per_round_is_enforced(surefoot, web):
    configure(surefoot, "max_sources_per_round = 2")
    lead = explore(surefoot, web, until="patterns-r1-1")
    for page, code in ((web.maker, 0), (web.lab, 0), (web.forum, 1)):
        lead.work("patterns-r1-1", "read", page, code=code)


def test_under_a_preset_only_the_calls_bound_the_pages(surefoot, site, web):
    lead = explore(surefoot, web, {}, "--preset", "quick", until="patterns-r1-1")
    pages = [site.add(f"/page-{n}", article("Page", f"This is page {n} of the manual.")) for n in range(9)]
    lead.work("patterns-r1-1", "read", *pages[:8])
    lead.work("patterns-r1-1", "read", pages[8], code=1)


@pytest.mark.parametrize(("line", "rounds"), [("max_depth = 4", 4), ('preset = "quick"', 1), ('preset = "deep"', 3)])
def test_the_rounds_are_capped(surefoot, web, line, rounds):
    configure(surefoot, line)
    restless = {"leads": [{"question": "patterns", "ask": "And then?"}]}
    lead = Recon(surefoot, "--dimension", "patterns", "--agents", "1").play({"researcher": restless})
    assert lead.roles("researcher") == [f"patterns-r{number}-1" for number in range(1, rounds + 1)]


@pytest.mark.parametrize(
    ("key", "shown"),
    [("red_team", ("--red-team on", "attack each")), ("use_workflows", ("Offer the user", "do not approve here"))],
)
def test_off_offer_and_on(surefoot, key, shown):
    for value, expected in (("off", [False, False]), ("offer", [True, False]), ("on", [False, True])):
        configure(surefoot, f'{key} = "{value}"')
        assert [words in Recon(surefoot).plan for words in shown] == expected


@pytest.mark.parametrize(("value", "html"), [("auto", True), ("html", True), ("both", True), ("md", False)])
def test_output_format_and_theme(surefoot, web, value, html):
    configure(surefoot, f'output_format = "{value}"\nhtml_theme = "accent: #123456"')
    lead = explore(surefoot, web)
    assert ("briefing" in lead.last, (lead.folder / "research-briefing.html").exists()) == (html, html)
    assert not html or "#123456" in lead.file("research-briefing.html")


def test_the_template_orders_the_sections_and_adds_its_own_text(surefoot, web):
    template = "---\nteam: 'wells'\nstatus: mine\n---\n"
    template += "# On {{research_topic}}\n\nFor {decision}\n\n## Recommendations\n\n## Sign-off\n"
    surefoot.write("skeleton.md", template.replace("\n", "\r\n"))
    configure(surefoot, 'research_template = "skeleton.md"')
    lead = explore(surefoot, web, {}, "--decision", "the <new> well")
    places = [
        lead.report.index(text) for text in ("# On Borehole", "For the \\<new>", "## Recomm", "## Sign", "## Exec")
    ]
    assert places == sorted(places)
    assert all(lead.report.count(f"\n## {title}\n") == 1 for title in SECTIONS)
    assert 'team: "wells"' in lead.report
    assert "status: complete" in lead.report
    assert lead.kit("citations", "research.md")["ok"]


def test_a_teams_own_pack_and_folders(surefoot, web):
    surefoot.write(
        "wells.toml", 'craft = ["Ask drillers."]\n[[dimensions]]\ncode = "depth"\nname = "Depth"\nask = "How deep?"\n'
    )
    own = (
        '[[workflow.research_types]]\ncode = "wells"\nname = "Wells"\nwhen = "Borehole work."\npack = "file:wells.toml"'
    )
    configure(
        surefoot, f'research_output_path = "docs"\nrun_folder_pattern = "{{research_type}}/{{topic_slug}}"\n{own}'
    )
    lead = Recon(surefoot).play(
        {"researcher": {"claims": [{"id": "c", "statement": LIFT, "evidence": [{"source": web.maker, "quote": LIFT}]}]}}
    )
    assert lead.folder == surefoot.project / "docs/wells/borehole-pumps"
    assert "Ask drillers." in lead.brief("depth-r1-1")
    assert Recon(surefoot, "--intent", "refresh").folder == lead.folder
