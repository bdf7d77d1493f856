"""Recall and retraction, and what a new run is told."""

import random
import shutil
from pathlib import Path

import pytest

from surefoot.engine.journal import Run
from surefoot.library import prior, recall
from tests.library.runs import ask, commit, committed, stored, write_run
from tests.support.lead import call

PAGE = "https://pumps.example/limits"
LIFT, POWER = "The pump lifts water 120 m.", "The pump draws 3 kW."
QUESTION = "How high does the pump lift water?"
PRICE = "The pump maker's price for lifting water is 48 million."


def pumps(surefoot, name="pumps"):
    return write_run(surefoot.project, name, QUESTION, [(LIFT, PAGE, "lifts 120 m"), (POWER, PAGE, "draws 3 kW")])


def statements(surefoot, *args):
    return [row["statement"] for row in ask(surefoot, "recall", *args)]


def framed(surefoot, workflow, *flags):
    run = Run.open(ask(surefoot, "start", workflow, QUESTION, *flags)["run"])
    return run.state.frame.facts, committed(run.folder)


def told(facts):
    return [claim["statement"] for run in facts.get("prior", ()) for claim in run["claims"]]


def test_the_best_claim_comes_first_with_its_state_date_and_sources(surefoot):
    folder = pumps(surefoot)
    first, second = ask(surefoot, "recall", "drawing pumps")
    wanted = {"run": str(folder), "id": "c.2", "status": "supported", "sources": [PAGE], "date": "2026-03-01"}
    assert (first.items() >= wanted.items(), second["statement"]) == (True, LIFT)
    assert "“draws 3 kW”" in call(surefoot, "recall", "draws", "--passages").stdout


@pytest.mark.parametrize(
    "words", ['"draws', "draws AND NOT (", "statement:draws*", "--draws kW", "kW'; DROP TABLE runs"]
)
def test_words_are_never_query_syntax(surefoot, words):
    pumps(surefoot)
    assert statements(surefoot, words) == [POWER]


def test_identifiers_accents_and_unspaced_scripts_are_found(surefoot):
    rows = [(text, PAGE, "q") for text in ("maxRetries is 3.", "Die Größe zählt.", "数据库连接池很小")]
    write_run(surefoot.project, "words", "Misc?", rows)
    assert [statements(surefoot, word)[0] for word in ("max_retries", "zahlt", "连接池")] == [row[0] for row in rows]


def test_the_question_alone_finds_a_claim_only_when_nothing_else_does(surefoot):
    pumps(surefoot)
    assert "1 of 1 claim" in call(surefoot, "recall", "water").stdout
    assert sorted(statements(surefoot, "high")) == [POWER, LIFT]


def test_a_project_with_no_run_gets_no_index(surefoot):
    assert statements(surefoot, "pump") == []
    assert [path.name for path in surefoot.project.iterdir()] == [".git"]


def test_what_is_cut_is_counted(surefoot):
    rows = [(f"Valve {number} opens.", PAGE, "q") for number in range(recall.CANDIDATES + 5)]
    write_run(surefoot.project, "valves", "Which valve opens?", rows)
    assert f"20 of {len(rows)} claims" in call(surefoot, "recall", "valve").stdout
    run = Run.open(ask(surefoot, "start", "deep-research", "Which valve opens?")["run"])
    assert len(told(run.state.frame.facts)) == prior.MOST_CLAIMS


@pytest.mark.parametrize(
    "harm",
    [
        lambda data: b"junk" * 500,
        lambda data: data[:5000],
        lambda data: b"",
        lambda data: data.replace(b"120 m", b"920 m"),
        lambda data: data.replace(b'"sources"', b'"sourcez"'),
    ],
)
def test_a_damaged_index_is_rebuilt_and_git_never_sees_one(surefoot, harm):
    pumps(surefoot)
    before, index = ask(surefoot, "recall", "pump"), surefoot.project / ".surefoot/.library/index.sqlite"
    index.write_bytes(harm(index.read_bytes()))
    assert ask(surefoot, "recall", "pump") == before
    assert index.with_name(".gitignore").read_text() == "*\n"


def test_an_index_that_grew_answers_as_one_rebuilt(surefoot):
    rng, words = random.Random(1), ["pump", "valve", "seal", "water", "bar", "shaft"]
    for _ in range(20):
        name = f"run-{rng.randrange(8)}"
        shutil.rmtree(surefoot.project / "research" / name, ignore_errors=True)
        if rng.random() < 0.8:
            write_run(surefoot.project, name, "What?", [(" ".join(rng.sample(words, 3)), PAGE, "q") for _ in range(4)])
        grown = ask(surefoot, "recall", "pump seal")
    shutil.rmtree(surefoot.project / ".surefoot/.library")
    assert ask(surefoot, "recall", "pump seal") == grown != []


def test_an_edited_journal_is_left_out_and_named(surefoot):
    journal = pumps(surefoot) / "journal.jsonl"
    assert statements(surefoot, "lifts")
    journal.write_text(journal.read_text().replace("120 m", "920 m"))
    done = call(surefoot, "recall", "lifts")
    assert ("920" in done.stdout, "is damaged" in done.stderr) == (False, True)


def test_a_retracted_claim_comes_back_from_no_run(surefoot):
    folder, twin = pumps(surefoot), pumps(surefoot, "twin")
    before = (folder / "journal.jsonl").read_bytes()
    retract = ("retract", folder, "c.1", "--why", "A misprint", "--instead", "It lifts 12 m.")
    assert ask(surefoot, *retract)["also_in"] == [{"run": str(twin), "id": "c.1"}]
    after = (folder / "journal.jsonl").read_bytes()
    call(surefoot, *retract)
    assert after.startswith(before)
    assert (folder / "journal.jsonl").read_bytes() == after
    assert statements(surefoot, "pump lifts") == [POWER, POWER]
    assert statements(surefoot, "pump lifts", "--run", twin) == [POWER]
    assert "Instead: It lifts 12 m." in call(surefoot, "recall", "lifts").stdout
    for flags in ((), ("--prior", twin)):
        facts, _ = framed(surefoot, "deep-research", *flags)
        assert told(facts) == [POWER]
        said = {"statement": LIFT, "why": "A misprint", "instead": "It lifts 12 m."}
        assert facts["retracted"] == [said | {"evidence": [{"source": PAGE, "quote": "lifts 120 m"}]}]


@pytest.mark.parametrize(("claim", "why", "said"), [("c.3", "No", "has no claim"), ("c.1", " ", "reason is empty")])
def test_a_bad_retraction_records_nothing(surefoot, claim, why, said):
    folder = pumps(surefoot)
    assert said in call(surefoot, "retract", folder, claim, "--why", why, code=2).stderr
    assert not Run.open(folder).state.retractions


@pytest.mark.parametrize("workflow", ["research", "deep-research", "recon", "deep-recon"])
def test_a_run_of_format_1_is_recalled_and_retracted_from(surefoot, workflow):
    folder = stored(surefoot, workflow)
    [found] = ask(surefoot, "recall", "pump client")
    assert Path(found["run"]) == folder
    call(surefoot, "retract", folder, found["id"], "--why", "Measured wrongly")
    assert statements(surefoot, "pump client") == []
    assert found["statement"] not in call(surefoot, "remember", folder).stdout
    call(surefoot, "remember", folder, 1, "--to", "notes.md", code=None)
    assert not (surefoot.project / "notes.md").exists()
    call(surefoot, "verify", folder)


@pytest.mark.parametrize(
    ("workflow", "flags", "is_told"),
    [
        ("research", (), True),
        ("research", ("--scope", "public"), False),
        ("deep-research", (), False),
        ("deep-research", ("--scope", "."), False),
        ("deep-research", ("--prior", "research/deal"), False),
    ],
)
def test_a_local_claim_goes_only_to_a_local_run_that_may_read_its_file(surefoot, workflow, flags, is_told):
    surefoot.write("deal.md", PRICE)
    surefoot.write("public/readme.md", "Pumps.")
    write_run(surefoot.project, "deal", QUESTION, [(PRICE, "deal.md", PRICE)])
    assert ("48 million" in framed(surefoot, workflow, *flags)[1]) == is_told


@pytest.mark.parametrize(("ignored", "is_told"), [("research/pumps/", False), ("research/", True)])
def test_a_run_that_git_ignores_stays_out_of_one_that_it_does_not(surefoot, ignored, is_told):
    surefoot.write(".gitignore", ignored)
    commit(surefoot)
    pumps(surefoot)
    assert (LIFT in framed(surefoot, "deep-research")[1]) == is_told
    assert statements(surefoot, "lifts")[0] == LIFT
