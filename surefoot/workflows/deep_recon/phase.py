"""A folder serves one request after another. Each is a phase, whose steps and tasks have names of their own."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

from surefoot.engine.journal import Run
from surefoot.engine.workflow import Step, Work
from surefoot.evidence.states import Finding
from surefoot.model import Frame, Json, Question, Task, from_json
from surefoot.state import Progress, State, event
from surefoot.workflows.deep_recon.settings import name_of, settings


def named(state: State, step: str) -> str:
    return step if state.phase == 1 else f"{state.phase}/{step}"


def adopt(state: State, step: Step) -> Step:
    """The step as this phase's own."""
    if isinstance(step, Work):
        plan = step.plan
        step = replace(step, plan=lambda state: _numbered(state, plan(state)))
    return replace(step, name=named(state, step.name))


def _numbered(state: State, planned: Sequence[Task]) -> list[Task]:
    """With a number after each id, which no other task of the folder has."""
    # The extractive worker declines a role, not a task, so it is asked only once.
    failed = (progress for progress in tasks(state) if progress.failures and state.frame.worker == "extractive")
    declined = {progress.task.role for progress in failed if progress.failures[-1].kind == "declined"}
    found: list[Task] = []
    for task in planned:
        if task.role not in declined:
            found.append(replace(task, id=free_id(task.id, {*state.tasks, *(each.id for each in found)})))
    return found


def in_step(state: State, step: str) -> list[Progress]:
    return state.in_step(named(state, step))


def outcome(state: State, step: str) -> Any:
    return state.checks.get(named(state, step))


def outcomes(state: State, step: str) -> list[Any]:
    """Of the steps whose name ends so, in every phase, the oldest first."""
    return [found for name, found in state.checks.items() if found and name.endswith(step)]


def tasks(state: State, *roles: str) -> list[Progress]:
    """This phase's, in any of the given roles."""
    return [p for p in state.tasks.values() if is_current(state, p.task) and (not roles or p.task.role in roles)]


def results(state: State, *roles: str) -> list[Progress]:
    """The tasks of every phase, in any of the given roles, that have handed in a result."""
    return [progress for progress in state.tasks.values() if progress.task.role in roles and progress.result]


def current_results(state: State, *roles: str) -> list[Progress]:
    return [progress for progress in results(state, *roles) if is_current(state, progress.task)]


def imported(state: State) -> list[Json]:
    """The reports that any phase has filed."""
    return [report for found in outcomes(state, "imports") for report in found]


def is_current(state: State, task: Task) -> bool:
    return (task.step.rpartition("/")[0] or "1") == str(state.phase)


def is_new(state: State, finding: Finding) -> bool:
    """Whether this phase made the claim or found it again."""
    return any(is_current(state, state.tasks[claim.task].task) for claim in (finding.claim, *finding.merged))


def free_id(stem: str, taken: set[str]) -> str:
    return next(name for number in count(1) if (name := f"{stem}-{number}") not in taken)


def intents(state: State) -> set[str]:
    """Of the requests that were approved."""
    return {frame["options"]["intent"] for frame in approved_frames(state)}


def dimensions(state: State) -> list[Question]:
    """This phase's. One that is only named keeps the wording that an earlier phase gave it."""
    earlier = {question.id: question for question in state.questions}
    wanted = settings(state.frame).dimensions
    return [earlier.get(each.id, each) if each.text == name_of(each) else each for each in wanted]


def approved_frames(state: State) -> list[Json]:
    """The requests that were approved, the oldest first, each with the number `n` of its approval in the journal."""
    return [frame | {"n": entry["n"], "by": entry["by"]} for frame, entry in _frames_at(state, "approved")]


def last_published(state: State) -> Frame | None:
    """The request that the folder's files stand for, whatever has been proposed since."""
    return next((from_json(Frame, frame) for frame, _ in reversed(list(_frames_at(state, "published")))), None)


def _frames_at(state: State, kind: str) -> Iterator[tuple[Json, Json]]:
    frame: Json = {}
    for entry in state.history:
        frame = entry.get("frame", frame)
        if entry["type"] == kind:
            yield frame, entry


def record_results(run: Run, filed: list[Json]) -> list[str]:
    """Journal tasks that the engine did itself, so that their claims are filed like any worker's.

    A write that was cut off may have left the step open and its results out, so each part is added if it is missing.
    """
    with run.editing():
        state, step, events = run.state, filed[0]["task"]["step"], []
        if step not in state.steps:
            events.append(event("opened", step=step, tasks=[each["task"] for each in filed]))
        for name, result in ((each["task"]["id"], each["result"]) for each in filed):
            if not (name in state.tasks and state.tasks[name].result):
                events.append(event("submitted", task=name, attempt=0, result=result, final=True))
        if step not in state.closed:
            run.append(*events, event("closed", step=step))
    return [each["task"]["id"] for each in filed]
