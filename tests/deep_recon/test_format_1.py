"""A folder whose report was written as lists of sentences."""

import shutil
from pathlib import Path

from tests.deep_recon.scene import Recon, sentence
from tests.deep_recon.test_amend import amend

STORED = Path(__file__).parents[1] / "formats/1-more"


def test_an_old_selection_is_reweighted_and_keeps_the_sections_that_no_writer_touches(surefoot, site):
    surefoot.env["SUREFOOT_ALLOW_HOSTS"] = "127.0.0.1"
    shutil.copytree(STORED, surefoot.project, dirs_exist_ok=True)
    folder = next((surefoot.project / "runs/deep-recon-selection").iterdir())
    lead = Recon(surefoot, "--intent", "amend", "--prefer", "lift=4", topic=folder)
    assert lead.last["status"] == "complete"
    assert "needs a service every 500 hours" in lead.section("Care")
    assert "not read by a reviewer" not in lead.report
    answer = {"markdown": sentence("Take the Aqua pump.", "aqua-r1-1.1", inference=True)}
    amend(lead, "--prefer", "care=9", script={"writer": answer})
    assert (lead.last["status"], lead.last["selection"]["pick"], lead.last["proof"]["unread"]) == (
        "complete",
        "Aqua",
        0,
    )
    assert "needs a service every 500 hours" in lead.section("Care")
    lead("verify", folder)
