"""Open a report's sources, prove its sentences, and offer a corrected copy. The report itself is never changed."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from importlib import import_module
from math import ceil
from pathlib import Path
from types import ModuleType

from surefoot.config.load import Config
from surefoot.engine import flags
from surefoot.engine.schemas import many, record, text
from surefoot.engine.workflow import Action, Check, Role, Size, Step, Work, Workflow, planned
from surefoot.evidence.states import Ledger
from surefoot.model import Envelope, Frame, Json, Task, Terms
from surefoot.report.markdown import fenced
from surefoot.report.outline import Report
from surefoot.state import State
from surefoot.steps import proof
from surefoot.text import count

REPORT = "audit.md"
CONCURRENCY = 6
TOKENS_A_WORKER = 25_000
NOTHING = "The run ended before the report was checked."


def _actions() -> ModuleType:
    """The report readers are slow to load, and every `start` loads every workflow."""
    return import_module("surefoot.workflows.audit.actions")


def _action(name: str) -> Action:
    return lambda run, request: getattr(_actions(), name)(run)


def _correction_fields(task: Task) -> Json:
    correction = record(
        unit=text("its id"),
        old=text("words of its `lines`, exactly, markup included"),
        new=text("what takes their place; empty to strike them", optional=True),
    )
    return {"corrections": many(correction, most=2 * len(task.input["units"]))}


PROOFREADER = replace(
    proof.PROOFREADER,
    addendum="audit/roles/proofreader.md",
    take=lambda attempt, data: _actions().take_reviews(attempt, data),
    shown=lambda run, task: run.state.checks[task.settings.of]["shares"][task.settings.share],
)
CORRECTOR = Role(
    "audit/roles/corrector.md",
    _correction_fields,
    {"corrections": [{"unit": "c2", "old": "rated for **60** bar", "new": "rated for **40** bar"}]},
    reviews=True,
    take=lambda attempt, data: _actions().take_corrections(attempt, data),
)


def prepare(frame: Frame, config: Config, cwd: Path) -> Frame:
    return replace(frame, facts=_actions().facts_of(cwd / frame.question, config.root))


def _proof(of: str, name: str) -> Callable[[State], list[Task]]:
    def plan(state: State) -> list[Task]:
        return [
            Task(
                f"{name}-{number + 1}",
                "proofreader",
                "Read a report against its sources",
                sources=tuple(source["source"] for source in share["sources"]),
                settings=Terms(of=of, share=number),
            )
            for number, share in enumerate((state.checks.get(of) or {}).get("shares", ()))
        ]

    return plan


def _correct(state: State) -> list[Task]:
    failed = state.checks.get("faults") or {}
    sources = tuple(source["source"] for source in failed.get("sources", ()))
    return [Task("correct", "corrector", "Reword what failed", sources=sources, input=failed)] if failed else []


def steps_of(frame: Frame) -> Iterator[Step]:
    facts, failure = frame.facts, "a cited sentence fails"
    what = f"open {count(facts['sources'], 'source')}, and look there for each quotation and figure"
    yield Check("open", lambda state: True, _action("open_sources"), what=what)
    what = f"read {count(facts['citations'], 'cited sentence')} blind, and list the uncited facts"
    yield Work("proof", _proof("open", "proof"), what=what, size=Size(facts["reviewers"]))
    if facts["is_text"]:
        yield Check("faults", lambda state: state.checks["open"] is not None, _action("faults"))
        yield Work("correct", _correct, what="reword what failed, in a copy", when=failure)
        yield Check("changes", lambda state: bool(state.in_step("correct")), _action("changes"))
        yield Work("proof-again", _proof("changes", "proof-again"), what="read what changed", when=failure)
    yield Check("write", lambda state: state.checks["open"] is not None, _action("write"), closing=True)


def envelope(frame: Frame) -> Envelope:
    reviewers, rounds = frame.facts["reviewers"], ceil(frame.facts["reviewers"] / CONCURRENCY)
    return Envelope(
        planned(steps_of(frame)),
        1 if frame.inline else CONCURRENCY,
        minutes=(rounds, 2 * rounds + 3),
        tokens=reviewers * TOKENS_A_WORKER,
        notes=(f"{frame.facts['path']} is not changed. Only the sources that it names are opened.",),
    )


def _written(state: State) -> Json:
    return state.checks.get("write") or {"summary": NOTHING, "whole": NOTHING, "files": {}, "result": {"ok": False}}


def files(state: State, ledger: Ledger, report: Callable[[], Report]) -> dict[str, str]:
    return {REPORT: f"# Audit\n\n{fenced(_written(state)['whole'], 'text')}\n"} if state.publication else {}


def conclude(state: State, ledger: Ledger) -> Json:
    result = _written(state)["result"]
    is_whole = "proof" in result and not result["proof"]["unread"]
    return {"report": REPORT, **result} | ({} if is_whole else {"status": "partial"})


def handoff(state: State, folder: Path) -> str:
    written = _written(state)
    paths = [f"{label}: {folder / name}" for label, name in {"Every problem": REPORT, **written["files"]}.items()]
    return "\n".join([written["summary"], "", *paths])


WORKFLOW = Workflow(
    "audit",
    (flags.INLINE,),
    envelope,
    lambda state: steps_of(state.frame),
    {"proofreader": PROOFREADER, "corrector": CORRECTOR},
    lambda state, ledger: Report(
        f"Audit of {state.frame.facts['path']}", tuple(_written(state)["summary"].split("\n")), ()
    ),
    files,
    conclude,
    handoff,
    # An audit always writes its own page, and has no briefing.
    options=lambda options, cwd: {name: value for name, value in options.items() if name != "html"},
    prepare=prepare,
)
