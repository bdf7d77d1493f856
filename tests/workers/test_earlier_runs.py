"""An unattended run that an earlier version left unfinished."""

import shutil
from pathlib import Path

STORED = Path(__file__).parent.parent / "formats" / "1"


def test_it_says_why_it_stops_for_a_new_approval_and_then_goes_on(surefoot):
    shutil.copytree(STORED, surefoot.project, dirs_exist_ok=True)
    run = next((surefoot.project / "runs" / "research").iterdir())
    lines = (run / "journal.jsonl").read_bytes().splitlines(keepends=True)
    first_result = next(number for number, line in enumerate(lines, 1) if b'"type":"submitted"' in line)
    shutil.rmtree(run)
    run.mkdir()
    (run / "journal.jsonl").write_bytes(b"".join(lines[:first_result]))

    stopped = surefoot.json("run", "--resume", run, "--yes", code=1)
    assert stopped["status"] == "blocked"
    assert "an earlier version planned it" in stopped["reason"]
    assert surefoot.json("run", "--resume", run, "--yes")["status"] == "complete"
