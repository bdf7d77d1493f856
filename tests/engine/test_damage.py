"""A full disk, little memory, and a run's cache as a power cut or an editor leaves it."""

import json
import random
import subprocess
import sys

import pytest

from surefoot.engine.journal import Run
from surefoot.errors import RefusedError
from tests.support.cli import PROGRAM
from tests.support.lead import Lead
from tests.support.pumps import LIFT, QUESTION, research
from tests.support.site import article


def limited(limit, size, surefoot, *args, program=PROGRAM):
    resource = pytest.importorskip("resource")
    return subprocess.run(
        [program, *map(str, args)],
        cwd=surefoot.project,
        env=surefoot.env | {"PYTHONDONTWRITEBYTECODE": "1"},
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(getattr(resource, limit), (size, size)),
    )


def test_a_start_that_cannot_be_written_leaves_no_folder(surefoot):
    done = limited("RLIMIT_FSIZE", 100, surefoot, "start", "research", QUESTION)
    assert (done.returncode, "Free some space" in done.stderr) == (2, True)
    assert list((surefoot.project / "research").iterdir()) == []


def test_a_commands_output_is_never_recorded_cut_short(surefoot):
    run, loud = Lead(surefoot, "research", QUESTION).folder, "print('line\\n' * 20_000)"
    done = limited("RLIMIT_FSIZE", 50_000, surefoot, "capture", run, "--", sys.executable, "-c", loud)
    assert (done.returncode, "Free some space" in done.stderr) == (2, True)
    assert "command:1" not in (run / "journal.jsonl").read_text()


def test_a_damaged_capture_is_fetched_again(surefoot, pages):
    lead, rng = research(surefoot, [], until="draft"), random.Random(1)
    lead.work("draft", "read", pages.maker)
    lead.work("draft", "search", "pump")
    for at, path in enumerate(sorted((lead.folder / "cache").glob("?" * 32 + ".*"))):
        path.write_bytes(path.read_bytes()[: rng.choice((0, 3, 21))])
        assert LIFT in lead.work("draft", "read", pages.maker, pages.lab if at else pages.forum).stdout
        assert pages.maker in lead.work("draft", "search", "pump").stdout


def test_damaged_personal_settings_are_not_blamed_on_the_journal(surefoot):
    surefoot.write("~/.config/surefoot/config.toml", '[workflow]\naudience = "me"\n')
    lead = Lead(surefoot, "research", QUESTION)
    (path := lead.folder / "cache/personal.json").write_text("")
    assert "personal.json is damaged" in lead("status", lead.folder, code=2).stderr
    path.unlink()
    assert lead.approve()["status"] == "running"


def test_a_blank_text_is_an_empty_one_and_a_second_argument_is_never_dropped(surefoot, pages):
    lead = research(surefoot, [], until="draft")
    assert (
        "gaps[0].text: is empty"
        in lead.work("draft", "submit", json.dumps({"gaps": [{"text": " \x1b"}]}), code=1).stdout
    )
    assert "second argument" in lead.work("draft", "submit", "It lifts [@s1.2].", "[{}]", code=2).stderr


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")
def test_pages_are_read_side_by_side_under_a_cap_on_memory(surefoot, site):
    urls = [site.add(f"/{number}", article("Pump", LIFT)) for number in range(16)]
    done = limited("RLIMIT_AS", 250 * 2**20, surefoot, "read", *urls)
    assert (done.returncode, done.stdout.count(LIFT)) == (0, len(urls))


def test_a_full_disk_keeps_all_of_a_batch_of_events_or_none(surefoot):
    folder = Lead(surefoot, "research", QUESTION).folder
    before = (folder / "journal.jsonl").read_bytes()
    batch = "[{'type': 'noted', 'text': text} for text in ('short', 'long' * 500)]"
    program = f"import sys; from surefoot.engine.journal import Run; Run.open(sys.argv[1]).record(*{batch})"
    done = limited("RLIMIT_FSIZE", len(before) + 500, surefoot, "-c", program, folder, program=sys.executable)
    assert "File too large" in done.stderr
    assert (folder / "journal.jsonl").read_bytes() == before


def test_nothing_is_added_to_a_journal_that_git_took_back_meanwhile(surefoot):
    run = Run.open(Lead(surefoot, "research", QUESTION).folder)
    first = (path := run.folder / "journal.jsonl").read_bytes().splitlines(keepends=True)[0]
    path.write_bytes(first)
    with pytest.raises(RefusedError, match="cut short"):
        run.record({"type": "briefing-asked"})
    assert path.read_bytes() == first
