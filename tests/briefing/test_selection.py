"""A whole selection, from the command line to the sliders."""

import re

import pytest

from tests.briefing.pages import briefing_of, parsed, texts
from tests.deep_recon import scene
from tests.support.browser import PHONE, open_page, scrolls_sideways
from tests.support.lead import claim


@pytest.fixture
def selection(surefoot, site):
    web = scene.publish(site)
    old = claim(scene.SERVICE, web.manual, key="c2", question="care", claim_class="patterns")
    script = {"aqua-r1-1": scene.found(claim(scene.LIFT, web.maker, question="lift"), old)}
    return scene.select(surefoot, web, script, "--html")


def test_the_weight_that_the_report_names_flips_the_winner(selection):
    rival, criterion, weight = re.search(
        r"(\w+) would lead if the weight of (\w+) went from \d+ to (\d+)", selection.report
    ).groups()
    with open_page(briefing_of(selection), PHONE) as page:
        assert page.locator(".leads .who").inner_text() == "Boro"
        assert f"| Total |  | {' | '.join(page.locator('tfoot td').all_inner_texts()[2:])} |" in selection.report
        page.get_by_role("slider", name=criterion).fill(weight)
        assert page.locator(".leads .who").inner_text() == rival == "Aqua"
        assert not scrolls_sideways(page)


def test_sources_have_the_reports_numbers_and_a_stale_claim_is_on_the_timeline(selection):
    page, appendix = parsed(selection), selection.section("Source appendix").splitlines()
    assert len(page.css(".about")) == 3
    for source in page.css(".about"):
        [row] = [line for line in appendix if f"({source.css_first('a').attrs['href']})" in line]
        assert source.css_first(".number").text() in row
    stale, *others = texts(page, ".timeline .said")
    assert (stale, set(others)) == (scene.SERVICE, {scene.LIFT, scene.BORO_LIFT, scene.BORO_SERVICE})
    assert texts(page, ".timeline .overdue")[0].startswith("overdue by")


def test_no_slider_lifts_a_candidate_over_one_that_passes_the_gate(surefoot, site):
    web = scene.publish(site)
    passes = {"gates": [{"candidate": "Aqua", "gate": "G1", "result": "pass", "claims": ["aqua-r1-1.1"]}]}
    script = {"scorer": lambda given: scene.choosing(web)["scorer"](given) | passes}
    with open_page(briefing_of(scene.select(surefoot, web, script, "--html", "--gate", "Runs dry")), PHONE) as page:
        page.get_by_role("slider", name="Lift").fill("10")
        assert page.locator(".leads .who").inner_text() == "Aqua"
        assert page.locator("tfoot tr:last-child td").all_inner_texts()[2:] == ["3.17", "4.50"]
