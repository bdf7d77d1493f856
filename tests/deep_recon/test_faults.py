"""Fourteen faults that can be planted in a finished run. Each is impossible, or is named."""

import json

import pytest

from tests.deep_recon.scene import (
    DOUBT,
    LIFT,
    SECTIONS,
    SERVICE,
    Recon,
    configure,
    explore,
    found,
    review,
    select,
    sentence,
    write,
)
from tests.support.lead import claim
from tests.support.site import article

CLAIM = "patterns-r1-1.1"


def answering(*sentences):
    return {"writer": lambda given: write(given, answer=[sentence(LIFT, CLAIM), *sentences])}


def corroborating(source, quote):
    return {"cross-checker": {"reviews": [review(CLAIM, "corroborated", source, quote)]}}


def plant(lead, old, new):
    """Edit the finished report, which `verify` must then name."""
    assert old in lead.report
    (lead.folder / "research.md").write_text(lead.report.replace(old, new), encoding="utf-8")
    assert "FILE_EDITED research.md" in lead("verify", lead.folder, code=1).stdout


def test_1_a_marker_with_no_source(surefoot, web):
    lead = explore(surefoot, web, answering(sentence("It is a strong pump [9].", CLAIM)))
    assert "[9" not in lead.report
    plant(lead, "water 120 m at most", "water [9] 120 m at most")
    assert lead.kit("citations", "research.md")["dangling_markers"] == [9]


def test_2_a_source_never_cited(surefoot, web):
    lead = explore(surefoot, web, until="patterns-r1-1")
    lead.work("patterns-r1-1", "read", web.forum)
    lead.play({"researcher": found(claim(LIFT, web.maker))})
    assert web.forum not in lead.report
    plant(lead, "\n| [1] |", f"\n| [8] | Unused | [Thread]({web.forum}) | | | |\n| [1] |")
    assert lead.kit("citations", "research.md")["orphaned_rows"] == [8]


def test_3_an_invented_url(surefoot, site, web):
    invented = site.url("/made-up", 3)
    script = {"operations-r1-1": found(claim(SERVICE, invented)), **answering(sentence(f"See {invented} too.", CLAIM))}
    lead = explore(surefoot, web, script)
    assert lead.states["operations-r1-1.1"] == "unsupported"
    assert f"]({invented}" not in lead.report
    assert invented not in lead.section("Executive summary")


def test_4_a_real_url_without_the_quote(surefoot, web):
    lead = explore(surefoot, web, {"operations-r1-1": found(claim(SERVICE, web.maker))})
    assert lead.states["operations-r1-1.1"] == "unsupported"
    assert SERVICE[:-1] not in lead.report


def test_5_a_figure_changed_between_evidence_and_report(surefoot, web):
    script = {
        "operations-r1-1": found(claim("The Aqua pump needs a service every 900 hours.", web.manual, SERVICE)),
        **answering(sentence("It lifts water 170 m.", CLAIM)),
    }
    lead = explore(surefoot, web, script)
    assert "900 hours" not in lead.report
    assert "170 m" not in lead.report
    plant(lead, "water 120 m at most. [[1]]", "water 170 m at most. [[1]]")
    lead("audit", lead.folder / "research.md", code=1)


def test_6_verified_on_one_source(surefoot, site, web):
    same_publisher = site.add("/faq", article("FAQ", "No Aqua goes above 120 m."), host=2)
    lead = explore(surefoot, web, corroborating(same_publisher, "No Aqua goes above 120 m."))
    assert (lead.states[CLAIM], lead.last["claims"]["verified"]) == ("supported", 0)


def test_7_verified_on_two_copies_of_one_article(surefoot, site, web):
    story = [
        LIFT,
        *(
            f"Paragraph {n} tells how the well number {n * 7} was drilled and then lined with steel by the crew."
            for n in range(30)
        ),
    ]
    original, reprint = (site.add("/story", article(f"Story {host}", *story), host=host) for host in (6, 7))
    lead = explore(surefoot, web, {"patterns-r1-1": found(claim(LIFT, original)), **corroborating(reprint, LIFT)})
    assert (lead.states[CLAIM], lead.last["claims"]["verified"]) == ("supported", 0)


def test_8_a_banned_source_cited(surefoot, site, web):
    configure(surefoot, f'banned_sources = ["{web.manual}"]')
    lead = explore(surefoot, web)
    assert lead.states["operations-r1-1.1"] == "unsupported"
    assert web.manual not in lead.report
    assert not site.requests["GET", web.manual]


@pytest.mark.parametrize(("page", "quote", "shown"), [("manual", SERVICE, "stale"), ("forum", DOUBT, "undated")])
def test_9_a_stale_claim_shown_as_fresh(surefoot, web, page, quote, shown):
    lead = explore(surefoot, web, {"operations-r1-1": found(claim(quote, getattr(web, page), claim_class="patterns"))})
    assert f"{shown})*" in lead.section("Operations")
    assert next(line for line in lead.section("Staleness map").splitlines() if quote in line).endswith(f"| {shown} |")
    assert [row["statement"] for row in json.loads(lead("status", "--stale", "--json", code=1).stdout)[0]["due"]] == [
        quote
    ]


def test_10_a_decision_matrix_added_up_wrongly(surefoot, web):
    wrong = [sentence(LIFT, "aqua-r1-1.1"), sentence("Aqua scores 4.60 in total.", "aqua-r1-1.1", inference=True)]
    lead = select(surefoot, web, {"writer": lambda given: write(given, answer=wrong)})
    assert "| Total |  | 3.40 | 3.80 |" in lead.report  # (3 * 3 + 2 * 4) / 5 and (3 * 5 + 2 * 2) / 5
    assert "4.60" not in lead.report
    plant(lead, "| 3.40 |", "| 4.60 |")


def test_11_an_uncited_figure_in_the_summary(surefoot, web):
    lead = explore(surefoot, web, answering(sentence("It saves 35% on power."), sentence("It saves 45%.", CLAIM)))
    assert "saves" not in lead.report


def test_12_a_required_section_missing(surefoot, web):
    surefoot.write("skeleton.md", "# Ours\n\n## Executive summary\n")
    configure(surefoot, 'research_template = "skeleton.md"')
    lead = explore(surefoot, web, {"writer": None})
    assert all(f"\n## {title}\n" in lead.report for title in SECTIONS)
    plant(lead, "## Contrary evidence", "")


def test_13_a_disputed_claim_presented_as_settled(surefoot, web):
    challenge = {"cross-checker": {"reviews": [review(CLAIM, "challenged", web.forum, DOUBT)]}}
    lead = explore(surefoot, web, challenge | answering(sentence("It surely reaches 120 m.", CLAIM)))
    assert lead.section("Executive summary").count("*(disputed)*") == 2
    assert all(side in lead.section("Contrary evidence") for side in (LIFT, DOUBT))
    assert lead.last["claims"]["disputed"] == 1


def test_14_work_started_without_approval(surefoot, site, web):
    lead = Recon(surefoot)
    assert (lead.next()["status"], lead.launched) == ("awaiting-approval", [])
    lead.approve()
    lead("amend", lead.folder, "--preset", "deep")
    assert (lead.next()["status"], lead.launched) == ("awaiting-approval", [])
    assert surefoot.json("run", "deep-recon", "Other pumps", "--worker", "extractive", code=1)["status"] == "blocked"
    assert not site.requests
