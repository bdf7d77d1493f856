"""Plan, explore, write. No step uses the network."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from surefoot.engine import flags
from surefoot.engine.workflow import Step, Work, Workflow, ledger_of
from surefoot.evidence.states import Finding, Ledger
from surefoot.library.prior import with_prior
from surefoot.model import Envelope, Frame, Json, PlannedStep, Task
from surefoot.report import labels
from surefoot.report.outline import Report
from surefoot.report.report import markdown
from surefoot.state import State
from surefoot.steps import drafts, roles
from surefoot.steps import tasks as steps
from surefoot.steps.reporting import writeup

MOST_EXPLORERS = 5
REPORT = "report.md"
UNLABELLED = "A sentence with no label rests on lines that the engine found in the files. No second reader checked it."


def explorers(frame: Frame) -> int:
    return 1 if frame.inline else min(max(int(frame.options.get("agents", MOST_EXPLORERS)), 1), MOST_EXPLORERS)


def envelope(frame: Frame) -> Envelope:
    planned = (
        PlannedStep("plan", "split the question, only as far as it needs", 1),
        PlannedStep("explore", "search and read the files, changing none", explorers(frame)),
        PlannedStep("write", "write the report from the checked claims", 1),
    )
    minutes, tokens = steps.estimate(planned)
    reading = explorers(frame) * 6 * steps.TOKENS_A_CALL
    notes = ("No network request is made for sources. Ignored files are not read, and secrets are redacted.",)
    return Envelope(
        planned, explorers(frame), minutes=(minutes[0], minutes[1] + 5), tokens=tokens + reading, notes=notes
    )


def explore(state: State) -> list[Task]:
    plan = steps.planned(state)
    return [
        steps.gathering_task(
            state,
            f"explore-{number}",
            questions,
            0,
            {
                "scope": state.frame.scope,
                "queries_to_try": [q for each in questions for q in plan[each].get("queries", ())],
            },
        )
        for number, questions in enumerate(steps.deal(list(plan), explorers(state.frame)), 1)
    ]


def workflow_steps(state: State) -> Iterator[Step]:
    yield Work(
        "plan", lambda state: [steps.plan_task(state, MOST_EXPLORERS, answered_from_local_files=state.frame.scope)]
    )
    yield Work("explore", explore)
    yield steps.recheck_prior(web=False)
    yield Work("write", steps.writing_tasks, closing=True)


def _label(finding: Finding) -> str:
    """With no verifier in this workflow, "not reviewed" would stand on every line."""
    return "" if finding.status == "supported" else labels.label(finding)


def outline(state: State, ledger: Ledger) -> Report:
    parts = writeup(state, ledger, _label)
    answer, *rest = parts.body()
    sections = (answer, parts.differences(), *rest, parts.open_questions(), parts.method(UNLABELLED))
    return Report(state.frame.question, parts.banners(), sections)


def files(state: State, ledger: Ledger, report: Callable[[], Report]) -> dict[str, str]:
    return {REPORT: markdown(report(), state, web=False)} if state.publication else {}


def conclude(state: State, ledger: Ledger) -> Json:
    return {"report": REPORT} | writeup(state, ledger).conclusion()


WORKFLOW = Workflow(
    "research",
    (flags.AGENTS, flags.INLINE, *flags.PRIOR),
    envelope,
    workflow_steps,
    {"planner": roles.PLANNER, "explorer": roles.EXPLORER, "writer": drafts.WRITER},
    outline,
    files,
    conclude,
    lambda state, folder: writeup(state, ledger_of(state), _label).handoff(folder),
    prepare=lambda frame, config, cwd: with_prior(replace(frame, scope=frame.scope or (".",)), config, web=False),
)
