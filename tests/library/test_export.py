"""A run as a comment, as CSV and as BibTeX."""

import csv
import io
import json
import shutil
import subprocess

import pytest

from surefoot.engine.journal import Run
from surefoot.library import export
from surefoot.library.permalinks import Permalinks
from tests.library.runs import ask, commit, git, stored, write_run
from tests.support.lead import call

PANDOC = shutil.which("pandoc")
PAGE = "https://pumps.example/a_b%20c?x={1}&y=#z"


def exported(surefoot, folder, to, *flags):
    return call(surefoot, "export", folder, "--to", to, *flags).stdout


def with_report(monkeypatch, text):
    monkeypatch.setattr(export.publish, "render", lambda run, workflow: {"report.md": text})


@pytest.mark.parametrize(
    ("remote", "link"),
    [
        ("git@github.com:team/app.git", "https://github.com/team/app/blob/{}/net.py#L2-L3"),
        ("https://me:hunter2@gitlab.example/team/app", "https://gitlab.example/team/app/-/blob/{}/net.py#L2-3"),
    ],
)
def test_code_is_cited_at_the_commit_that_was_read(surefoot, monkeypatch, remote, link):
    surefoot.write("net.py", "import net\nretries = 3\nwait = 5\n")
    read = commit(surefoot)
    git(surefoot, "remote", "add", "origin", remote)
    folder = write_run(surefoot.project, "net", "Retries?", [("It retries.", "net.py", "retries = 3\nwait = 5")])
    surefoot.write("net.py", "retries = 9\n")
    commit(surefoot)
    with_report(monkeypatch, "# Q\n\nIt retries, @team. ([`net.py:2-3`](../../net.py#L2)) [1]\n\n## Method\n\nMore.\n")
    *_, answer, more = exported(surefoot, folder, "comment").split("\n\n")
    assert answer == f"It retries, `@team`. ([`net.py:2-3`]({link.format(read)}))"
    assert "`research/net/report.md`" in more


def test_an_edit_that_was_never_committed_gets_no_permalink(surefoot):
    surefoot.write("net.py", "retries = 3\n")
    commit(surefoot)
    surefoot.write("net.py", "retries = 4\n")
    run = Run.open(write_run(surefoot.project, "net", "Retries?", [("It retries.", "net.py", "retries = 4")]))
    assert Permalinks(run, "https://github.com/team/app").url("net.py", (1, 1)) == ""


def test_a_long_answer_is_cut_between_rows_and_says_so(surefoot, monkeypatch):
    folder = write_run(surefoot.project, "long", "Valves?", [("Valves.", PAGE, "q")])
    rows = "".join(f"| Valve {n} | =opens at {n} bar [[1]](https://v.example/{n}) |\n" for n in range(300))
    with_report(monkeypatch, f"# Q\n\n| Valve | When |\n|---|---|\n{rows}")
    table, more = exported(surefoot, folder, "comment").split("\n\n")[1:]
    assert (rows.startswith(table.split("--- |\n")[1] + "\n"), len(table) < len(rows) / 2) == (True, True)
    assert more.startswith("The answer goes on in")
    cells = list(csv.reader(io.StringIO(exported(surefoot, folder, "csv", "--table", 1))))
    assert (len(cells), cells[1]) == (301, ["Valve 0", "'=opens at 0 bar [1]", "https://v.example/0"])
    assert "has no table 2" in call(surefoot, "export", folder, "--to", "csv", "--table", 2, code=2).stderr


def test_text_stays_text_in_csv(surefoot):
    formulas, plain = ["=1+1", "+cmd|x", "-2+3", "@SUM(A1)", " =A1"], ['He said "a, b"', "-5", "Größe"]
    folder = write_run(surefoot.project, "x", "Q?", [(text, f"{PAGE}{text}", f"{text}\n") for text in formulas + plain])
    rows = list(csv.DictReader(io.StringIO(exported(surefoot, folder, "csv"))))
    assert [row["statement"] for row in rows] == [f"'{text}" for text in formulas] + plain
    assert rows[0]["passages"] == "'=1+1\n"


@pytest.mark.skipif(not PANDOC, reason="needs pandoc")
def test_bibtex_is_read_back_as_it_was_meant(surefoot):
    pages = [PAGE, r"https://pumps.example/}\input{x"]
    folder = write_run(surefoot.project, "x", "Q?", [(page, page, "q") for page in pages])
    text = exported(surefoot, folder, "bibtex")
    done = subprocess.run(
        [PANDOC, "-f", "bibtex", "-t", "csljson"], input=text.encode(), capture_output=True, check=True
    )
    first, second = json.loads(done.stdout)
    assert first["id"] != second["id"]
    assert first["URL"] == "https://pumps.example/a_b%20c?x=%7B1%7D&y=#z"
    assert r"\input" not in text


@pytest.mark.parametrize("workflow", ["research", "deep-research", "recon", "deep-recon"])
def test_every_workflow_exports_and_goes_through_pandoc(surefoot, workflow):
    folder = stored(surefoot, workflow)
    comment = exported(surefoot, folder, "comment")
    assert "120 m" in comment or "3 times" in comment
    assert "](../" not in comment
    assert len(exported(surefoot, folder, "csv").splitlines()) > 1
    assert exported(surefoot, folder, "bibtex").startswith("@misc{")
    if PANDOC:
        call(surefoot, "render", folder)
        report = folder / Run.open(folder).state.publication["report"]
        subprocess.run([PANDOC, "-f", "gfm", "--fail-if-warnings", report, "-o", folder / "out.docx"], check=True)


def test_a_run_with_no_report_is_refused(surefoot):
    folder = ask(surefoot, "start", "research", "Why?")["run"]
    assert "no report yet" in call(surefoot, "export", folder, "--to", "csv", code=1).stderr
