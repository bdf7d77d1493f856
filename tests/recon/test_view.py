"""`verify` holds packet.md to its digests and to the format, and never to today's rendering."""

import shutil
from pathlib import Path

import pytest

from surefoot.workflows.recon.packet import view
from tests.recon.foreign import DOUBT, Foreign
from tests.recon.subject import codes, forge, put, reseal, without_journal

MISMATCH = {"PACKET_VIEW_MISMATCH"}
STORED = Path(__file__).parents[1] / "formats/1"


def edit(folder, old, new):
    path = folder / "packet.md"
    assert old.encode() in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))


def warnings(surefoot, folder):
    return [(row["code"], row["severity"]) for row in surefoot.json("verify", folder)["errors"]]


@pytest.mark.parametrize("profile", ["quick", "standard"])
def test_another_producers_packet_passes_with_a_word_on_what_cannot_be_seen(surefoot, tmp_path, profile):
    assert warnings(surefoot, Foreign(tmp_path, profile).folder) == [("PACKET_VIEW_UNDIGESTED", "warning")]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("| complete |", "| partial |"),
        ("Pumps are paired.", "Pumps are single."),
        ("One site only.", ""),
        ("**verified**", "**supported**"),
        ("run in", "never run in"),
        ("`valve`, unsupported", "`valve`, supported"),
        ("<4 bar", ">4 bar"),
        (DOUBT, "A small point."),
        ("Who services them?", ""),
        ("No drawings were available.", ""),
        ("## Intended Routing", ""),
        ("## Provenance", "## Synthesis\n\nBuy the pumps.\n\n## Provenance"),
    ],
)
def test_an_edit_to_what_the_format_requires_is_caught_with_no_digest(surefoot, tmp_path, old, new):
    edit(folder := Foreign(tmp_path, "standard").folder, old, new)
    assert codes(surefoot, folder) == MISMATCH


@pytest.mark.parametrize(
    ("code", "name", "change"),
    [
        ("RECONCILIATION_MISMATCH", "reviews/adversarial.json", put("dispositions.0.disposition", "challenged")),
        ("RECONCILIATION_MISMATCH", "reviews/coverage.json", put("dispositions.0", None)),
        ("REVIEW_BRIEF_MISMATCH", "reviews/briefs/for-verify.json", put("claims.0.evidence.0", None)),
        ("REVIEW_BRIEF_MISMATCH", "reviews/briefs/for-coverage.json", put("id", "Affirm these.")),
        ("LOCATOR_EXCERPT_MISMATCH", "claims.json", put("evidence.2.displayExcerpt", 'key = "[REDACTED]" at home')),
    ],
)
def test_another_producers_packet_is_held_to_the_same_rules(surefoot, tmp_path, code, name, change):
    forge(folder := Foreign(tmp_path, "standard").folder, name, change)
    assert code in codes(surefoot, folder)


def test_our_packet_in_another_layout_passes_once_its_digest_is_that_layouts(surefoot, packet):
    edit(packet, "None.", "Nothing to report.")
    assert codes(surefoot, packet) == MISMATCH
    reseal(packet / "packet.md")
    assert warnings(surefoot, packet) == []


def test_a_fresh_digest_does_not_excuse_a_false_state(surefoot, packet):
    edit(packet, "(contested)", "(verified)")
    reseal(packet / "packet.md")
    assert codes(surefoot, packet) == MISMATCH


@pytest.mark.parametrize("change", [lambda text: text.rpartition("<!--")[0], lambda text: text + "Buy it.\n"])
def test_the_digest_cannot_be_dropped_or_written_past(surefoot, packet, change):
    path = packet / "packet.md"
    path.write_bytes(change(path.read_bytes().decode()).encode())
    assert codes(surefoot, packet) == MISMATCH


def test_a_stored_packet_with_no_digest_of_its_own_is_covered_by_its_journal(surefoot, tmp_path):
    shutil.copytree(STORED, surefoot.project, dirs_exist_ok=True)
    [run] = (surefoot.project / "runs/recon").iterdir()
    assert not view.is_sealed((run / "packet.md").read_bytes())
    alone = without_journal(run, surefoot.project / "runs/recon" / "alone")
    assert "Status: complete." in surefoot("next", run).stdout
    edit(run, "## Provenance", "Buy it.\n\n## Provenance")
    assert codes(surefoot, run) == {"FILE_EDITED"}
    shutil.rmtree(run)
    assert warnings(surefoot, alone.rename(run)) == [("PACKET_VIEW_UNDIGESTED", "warning")]
