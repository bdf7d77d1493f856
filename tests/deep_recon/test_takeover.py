"""Taking over a folder that another tool wrote."""

import pytest

from surefoot.workflows.deep_recon.bmad import takeover
from tests.deep_recon.scene import DOUBT, LIFT, RECENT, SERVICE, TOPIC, Recon, review
from tests.deep_recon.test_upkeep import LOWER, changed, deepen, refresh, stale
from tests.support.lead import call
from tests.support.site import article

MATRIX = """
## Scores

| Criterion (weight) | Aqua | Boro |
|---|---|---|
| Lift (60) | 40 | 55 |
| Care (40) | 35 | 10 |
| **Total** | **75** | **65** |
"""


@pytest.fixture
def foreign(surefoot, web):
    """As BMAD writes it: the ledger's refs are not the appendix's numbers, and one claim is about the project."""
    ledger = f"""---
topic: {TOPIC}
type: technical
decision: Which pump: ours?
---

- (decision) Plan approved.
- (claim) ref=1 status=unverified class=compatibility pub=2020-08 — {LIFT}
- (claim) ref=1 status=verified class=compatibility pub=2020-08 — {LIFT}
- (claim) ref=2 status=verified class=architecture pub=2020-08 — {SERVICE}
- (claim) ref=2b status=verified class=versions pub=2020 -- Our well.cfg pins the firmware.
- (claim) ref=3 status=overturned class=versions pub=2020 -- It floats.
"""
    report = f"""---
status: complete
---

# Pumps

It needs care [1] and lifts high [2].

## Source appendix

| # | Finding | Publisher | Date |
|---|---|---|---|
| [1] | Service every 500 hours | [Manual]({web.manual}) | 2020 |
| [2] | Lifts water 120 m | [Aqua]({web.maker}) | 2020 |
"""
    files = {
        ".memlog.md": ledger,
        "research.md": report,
        "digests/pumps-r1-1.md": "Theirs.",
        "research-briefing.html": "<p>",
    }
    for name, text in files.items():
        surefoot.write(f"research/technical-pumps-2020-08-02/{name}", text)
    return surefoot.project / "research/technical-pumps-2020-08-02", files


def test_another_tools_folder_is_taken_over_with_its_files_kept(surefoot, web, foreign):
    folder, files = foreign
    assert [row["id"] for row in stale(surefoot, 1)[0]["due"]] == ["2b", "1", "2"]
    lead = Recon(surefoot, "--intent", "refresh")
    assert (lead.folder, "Stale set: 3 claims" in lead.plan) == (folder, True)
    assert {name: lead.file(name) for name in files} == files
    lead.play({"refresher": {"reviews": [review("earlier-run.1", "corroborated", web.maker, LIFT)]}})
    assert [row["sources"] for row in lead.given("refresh-1")["claims"]] == [[web.maker], [web.manual]]
    assert all(lead.file(name).startswith(text) for name, text in files.items())
    assert lead.file("imports/earlier-research.md") == files["research.md"]
    assert (lead.last["deltas"][0]["confirmed"], lead.last["deltas"][0]["unchecked"]) == (1, 2)
    assert lead.last["claims"] == {"verified": 2, "unverified": 1, "disputed": 0, "overturned": 1}
    assert lead.kit("tally", ".memlog.md")["claims"] == {"verified": 2, "unverified": 1, "overturned": 1}
    assert lead.kit("citations", "research.md")["ok"]
    lead("verify", folder)


def test_a_quote_with_another_figure_confirms_no_claim_that_has_none_of_its_own(surefoot, web, foreign):
    lead = Recon(surefoot, "--intent", "refresh").play(until="refresh-1")
    receipt = lead.submit("refresh-1", {"reviews": [review("earlier-run.1", "corroborated", web.forum, DOUBT)]})
    assert ("do not hold 120 m" in receipt["faults"][0], receipt["reviews"]) == (True, 0)


def test_a_ledger_with_no_claim_is_not_refreshed_as_if_all_were_well(surefoot, foreign):
    (foreign[0] / ".memlog.md").write_text("")
    assert "lists no claim" in call(surefoot, "start", "deep-recon", foreign[0], "--intent", "refresh", code=2).stderr


def test_a_dead_link_does_not_fell_a_claim_that_was_never_checked_here(surefoot, site, web, foreign):
    del site.pages[web.maker]
    Recon(surefoot, "--intent", "refresh").next("--finish")
    lead = refresh(surefoot)
    assert (lead.last["claims"]["verified"], lead.last["deltas"][-1]["warnings"]) == (3, [])
    assert "its link is dead" in lead.report


def test_a_taken_over_report_warns_at_its_top_and_can_be_deepened(surefoot, site, web, foreign):
    site.add("/aqua", article("Aqua", LOWER, date=RECENT))
    lead = refresh(surefoot, {"refresher": changed("earlier-run.1", web.maker, LOWER)}, topic=foreign[0])
    assert lead.report.index("Warning") < lead.report.index("# Pumps")
    assert "ref=[4] status=unverified" in lead.file(".memlog.md")
    lead = deepen(surefoot, web)
    assert DOUBT[:-1] in lead.report
    assert "It needs care [1] and lifts high [2]." in lead.report
    assert lead.kit("citations", "research.md")["ok"]


def test_a_claim_whose_source_is_in_doubt_gets_none_and_the_report_says_so(surefoot, web, foreign):
    lead = refresh(surefoot)
    sources = [[item["source"] for item in lead.claims[f"earlier-run.{n}"]["evidence"]] for n in (1, 2, 3)]
    assert sources == [[web.maker], [web.manual], ["imports/earlier-memlog.md"]]
    assert all("For 1 claim of the earlier run, its files do not show" in t for t in (lead.report, lead.last["text"]))
    assert "not checked here, source not known" in lead.section("Delta: refresh")
    assert (lead.last["status"], lead.last["deltas"][0]["unchecked"]) == ("partial", 3)


def test_a_later_line_adds_to_its_claim_and_a_class_is_read_as_the_packs(surefoot, web, foreign):
    with (foreign[0] / ".memlog.md").open("a", encoding="utf-8") as ledger:
        ledger.write("- (claim) ref=2 status=verified class=Pattern pub=2020-08 -- confirmed by a second source\n")
    claim = refresh(surefoot).claims["earlier-run.2"]
    assert (claim["statement"], claim["class"]) == (f"{SERVICE} Later: confirmed by a second source", "patterns")


def test_a_claim_with_two_numbers_keeps_both_in_its_next_line(surefoot, web, foreign):
    ledger = foreign[0] / ".memlog.md"
    ledger.write_text(foreign[1][".memlog.md"].replace("ref=1 ", "ref=[2,5] "), encoding="utf-8")
    lead = refresh(surefoot, {"refresher": {"reviews": [review("earlier-run.1", "corroborated", web.maker, LIFT)]}})
    assert "ref=[2,5] status=unverified class=compatibility pub=" + RECENT in lead.file(".memlog.md")


@pytest.fixture
def selection(foreign):
    (foreign[0] / "research.md").write_text(foreign[1]["research.md"] + MATRIX, encoding="utf-8")


def test_the_matrix_is_kept_and_stays_stale_until_its_claims_are_checked(surefoot, web, selection):
    assert stale(surefoot, 1)[0]["selection_stale_since"] == "2021-02-02"
    lead = refresh(surefoot, {"refresher": {"reviews": [review("earlier-run.1", "corroborated", web.maker, LIFT)]}})
    assert MATRIX in lead.report
    assert "The earlier decision matrix stands under “Scores”" in lead.last["text"]
    assert "This selection went stale on 2021-02-02" in lead.last["text"]
    both = [
        review("earlier-run.1", "corroborated", web.maker, LIFT),
        review("earlier-run.2", "corroborated", web.manual, SERVICE),
    ]
    assert "went stale" not in refresh(surefoot, {"refresher": {"reviews": both}}).report


def test_a_fallen_claim_warns_that_the_matrix_was_not_scored_again(surefoot, site, web, selection):
    site.add("/aqua", article("Aqua", LOWER, date=RECENT))
    lead = refresh(surefoot, {"refresher": changed("earlier-run.1", web.maker, LOWER)})
    assert lead.report.index("matrix has not been scored again") < lead.report.index("# Pumps")


@pytest.mark.parametrize(
    ("heading", "rows", "is_matrix"),
    [
        (
            "Scores",
            "Criterion | Weight | Aqua | Boro; Lift | 3 | 3 | 5; Care | 2 | 4 | 2; Weighted total | | 17 | 19",
            True,
        ),
        ("Scores", "Pump | Lift (60%) | Care (40%) | Total; Aqua | 3 | 4 | 3.4; Boro | 5 | 2 | 3.8", True),
        ("Decision matrix", "Pump | Lift | Care; Aqua | 3 | 4; Boro | 5 | 2", True),
        ("Costs", "Item | Aqua | Boro; Pump | 900 | 700; Cable | 50 | 80; Total | 950 | 780", False),
        ("Sizes", "Pump | Weight | Length; Aqua | 12 kg | 90 cm; Boro | 20 kg | 120 cm", False),
    ],
)
def test_a_matrix_is_told_from_other_tables(tmp_path, heading, rows, is_matrix):
    header, *body = (f"| {row} |" for row in rows.split("; "))
    rule = "|---" * (header.count("|") - 1) + "|"
    (tmp_path / "research.md").write_text("\n".join([f"## {heading}\n", header, rule, *body]))
    (tmp_path / ".memlog.md").write_text("---\nupdated: 2020-08-02T14:40\n---\n")
    found = takeover.matrix(tmp_path, takeover.read_memlog(tmp_path), takeover.read_report(tmp_path))
    assert found == ({"heading": heading, "date": "2020-08-02"} if is_matrix else None)


def test_of_a_claim_revised_without_end_the_first_and_the_latest_wordings_are_kept(surefoot):
    lines = "".join(f"- (claim) ref=1 status=verified -- It lifts {number} m.\n" for number in range(20_000))
    surefoot.write("research/pumps/.memlog.md", lines)
    said = stale(surefoot, 1)[0]["due"][0]["statement"].split(" Later: ")
    assert (said[0], said[-1], len(said)) == ("It lifts 0 m.", "It lifts 19999 m.", takeover.MOST_REVISIONS + 1)


@pytest.mark.parametrize("kept", [0, 1])
def test_a_take_over_whose_journal_was_cut_off_loses_no_claim(surefoot, foreign, kept):
    folder, files = foreign
    lead = Recon(surefoot, "--intent", "refresh").play(until="refresh-1")
    last = next(event["n"] for event in lead.events if event.get("step") == "inherit") + kept
    lines = (folder / "journal.jsonl").read_bytes().splitlines(keepends=True)
    (folder / "journal.jsonl").write_bytes(b"".join(lines[:last]) + lines[last][:20])
    (folder / "claims.json").unlink()
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    lead.next("--finish")
    assert len(lead.claims) == 4
    lead("verify", folder)
