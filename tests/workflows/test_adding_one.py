"""A workflow is one short file over the shared steps."""

import shutil
from pathlib import Path

from surefoot.bundle import bundle

GLOSSARY = '''"""Defines a term from the project's files, and proves the definition."""

from dataclasses import replace

from surefoot.engine.workflow import Workflow, ledger_of, planned
from surefoot.report.report import markdown
from surefoot.state import State
from surefoot.steps.answer import Answer
from surefoot.steps.answering import Answering, answering_roles
from surefoot.steps.effort import Effort


def answering(frame):
    return Answering(frame, Effort(1, 0, 0, 0, has_critic=False), web=False, more={"form": "one definition"})


def steps(state):
    return [*answering(state.frame).drafting(), *answering(state.frame).proving()]


WORKFLOW = Workflow(
    "glossary",
    (),
    lambda frame: answering(frame).envelope(planned(steps(State("", frame, "")))),
    steps,
    answering_roles("research/roles/in-files.md"),
    lambda state, ledger: (parts := Answer(state, ledger)).report(*parts.body()),
    lambda state, ledger, report: {"term.md": markdown(report(), state, web=False)} if state.publication else {},
    lambda state, ledger: {"report": "term.md"} | Answer(state, ledger).conclusion(),
    lambda state, folder: Answer(state, ledger_of(state)).handoff(folder),
    prepare=lambda frame, config, cwd: replace(frame, scope=(".",)),
)
'''


def test_a_fifth_workflow_runs_through_the_command_line(surefoot, tmp_path):
    checkout = tmp_path / "checkout"
    for name in ("surefoot", "skills"):
        shutil.copytree(bundle() / name, checkout / name)
    (checkout / "surefoot/workflows/glossary.py").write_text(GLOSSARY)
    surefoot.write("terms.md", "The head is the height to which a pump lifts water.")
    flags = ("--worker", "extractive", "--yes")
    found = surefoot.json("run", "glossary", "What is the head?", *flags, PYTHONPATH=str(checkout))
    assert (found["status"], found["workflow"], found["proof"]["affirmed"]) == ("complete", "glossary", 1)
    assert "The head is the height" in Path(found["report"]).read_text(encoding="utf-8")
