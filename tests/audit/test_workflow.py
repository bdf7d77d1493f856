"""`/audit FILE`: the proof of a report as a run."""

import pytest

from tests.audit.test_audit import FACT, FILLER, SAYING
from tests.support.lead import Lead
from tests.support.site import article

FAR = "Gaskets are swapped each spring."
REPORT = """# Secret title

The Acme pump moved **1,520** litres of water [1].

The seals needed replacing all winter [1].

Rubber parts get renewed yearly [1].

Most harbours in Norway use this pump. You should try one first.

[1] {url}
"""


@pytest.fixture
def report(surefoot, site):
    url = site.add("/pumps", article("Pumps", FACT, SAYING, *[FILLER * 3] * 6, FAR))
    return surefoot.write("docs/pumps.md", REPORT.format(url=url).replace("\n", "\r\n").encode())


def proofread(given):
    verdicts = {
        "1,520": ("contradicted", "1,250 litres"),
        "1,250": ("affirmed", "1,250 litres"),
        "needed replacing": ("contradicted", "never needed replacing"),
        "gold": ("not-shown", ""),
        "Rubber": ("affirmed", FAR),
        "Norway": ("not-shown", ""),
        "": ("no-fact", ""),
    }
    rows = [(unit["id"], next(row for key, row in verdicts.items() if key in unit["text"])) for unit in given["units"]]
    return {"reviews": [{"unit": id, "verdict": verdict, "quote": quote} for id, (verdict, quote) in rows]}


def corrections(*rows):
    return {"corrections": [dict(zip(("unit", "old", "new"), row, strict=True)) for row in rows]}


def test_a_report_is_proved_and_only_corrections_that_pass_reach_the_copy(surefoot, site, report):
    original = report.read_bytes()
    lead = Lead(surefoot, "audit", "docs/pumps.md")
    assert not site.requests
    fixes = corrections(("c1", "**1,520**", "**1,250**"), ("c2", "needed replacing all winter", "are made of gold"))
    lead.play({"proofreader": proofread, "corrector": fixes})
    said = lead.last["text"]
    assert (lead.last["status"], report.read_bytes()) == ("complete", original)
    assert (lead.folder / "pumps.fixed.md").read_bytes() == original.replace(b"1,520", b"1,250")
    assert "Contradicted by its source (2)" in said
    assert "2 contradicted, 1 affirmed" in said
    assert "Most harbours in Norway" in said.partition("Fact without a citation")[2]
    assert "You should try" not in said
    assert "<mark>never needed replacing</mark>" in (lead.folder / "audit.html").read_text(encoding="utf-8")
    assert "Secret title" not in lead.brief("proof-1")
    assert sum(site.requests.values()) == 1


def test_an_affirmation_needs_the_sources_words_and_a_correction_keeps_its_marker(surefoot, report):
    lead = Lead(surefoot, "audit", "docs/pumps.md").play(until="proof-1")
    assert FAR in lead.work("proof-1", "read", lead.given("proof-1")["sources"][0]["source"]).stdout
    invented = {"reviews": [{"unit": "c1", "verdict": "affirmed", "quote": "It moved 1,520 litres"}]}
    assert "Copy the deciding words" in lead.submit("proof-1", invented)["faults"][0]
    lead.play({"proofreader": proofread}, until="correct")
    rows = [("c1", "water [1]", "water"), ("c2", "no such words", "x"), ("c9", "Rubber", "x")]
    faults = lead.submit("correct", corrections(*rows))["faults"]
    assert ["keep its marker" in faults[0], "exactly once" in faults[1], len(faults)] == [True, True, 3]
    lead.next()
    assert not list(lead.folder.glob("*.fixed.*"))


def test_sentences_that_nobody_read_make_the_run_partial(surefoot, report):
    lead = Lead(surefoot, "audit", "docs/pumps.md").play({"proofreader": None})
    assert lead.last["status"] == "partial"
    assert "5 sentences of 5 got no review" in lead.report
    assert "1,520 is not in the source" in lead.report


def test_an_address_with_a_secret_stays_out_of_the_journal(surefoot, site, report):
    secret = "9f8e7d6c5b4a39281706f5e4d3c2b1a0"
    report.write_bytes(report.read_bytes() + f"\r\nIt is quiet ([A]({site.url('/x')}?access_token={secret})).".encode())
    lead = Lead(surefoot, "audit", "docs/pumps.md").play({"proofreader": proofread})
    assert "holds a secret" in lead.report
    assert secret not in (lead.folder / "journal.jsonl").read_text(encoding="utf-8") + lead.report


@pytest.mark.parametrize(
    ("name", "message"), [("missing.md", "Cannot read"), ("../x.md", "outside the project"), (".env", "is hidden")]
)
def test_only_a_file_of_the_project_is_taken(surefoot, name, message):
    surefoot.write(".env", "PIN = 4321")
    assert message in surefoot("start", "audit", name, code=2).stderr
