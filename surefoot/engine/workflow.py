"""What a workflow is made of."""

import pkgutil
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib import import_module
from pathlib import Path
from typing import Any

from surefoot.config.load import Config
from surefoot.engine.attempts import Attempt
from surefoot.engine.journal import Run
from surefoot.errors import InputError, RefusedError, Verification, did_you_mean
from surefoot.evidence.states import Ledger, grade
from surefoot.model import Envelope, FailureKind, Frame, Json, PlannedStep, Result, Task
from surefoot.report.outline import Report
from surefoot.state import Progress, State

PACKAGE = "surefoot.workflows"  # each module or package in it is a workflow, and gives `WORKFLOW`
BRIEFING = "research-briefing.html"


Action = Callable[[Run, Any], Any]


@dataclass(frozen=True)
class Size:
    """The most that a step may take."""

    workers: int = 1
    calls: int = 0  # new searches and fetches, for each worker


@dataclass(frozen=True)
class Work:
    """A step that issues tasks. It is planned once, when reached; no tasks means that it was not needed."""

    name: str
    plan: Callable[[State], Sequence[Task]]
    closing: bool = False  # still runs when a budget is nearly spent
    what: str = ""  # as the plan shows it
    size: Size = Size()
    when: str = ""  # the plan's words for the condition on which `plan` gives tasks


@dataclass(frozen=True)
class Check:
    """A step that the engine does itself, and whose outcome lands in `state.checks[name]`.

    The outcome is what `action` makes of `request`; with no action, it is the request itself.
    """

    name: str
    request: Callable[[State], Any]
    action: Action | None = None
    closing: bool = False  # its action still runs when the run is told to finish
    what: str = ""  # as the plan shows it; a step that only keeps the books has none
    when: str = ""


Step = Work | Check


def planned(steps: Iterable[Step]) -> tuple[PlannedStep, ...]:
    """The steps as the user approves them."""
    sized = ((step, step.size if isinstance(step, Work) else Size(0)) for step in steps if step.what)
    return tuple(PlannedStep(step.name, step.what, size.workers, size.calls, step.when) for step, size in sized)


@dataclass(frozen=True)
class Checked:
    """A result as a role's own rules leave it."""

    data: Json
    faults: tuple[str, ...] = ()
    usable: bool = True
    result: Result | None = None  # from a role that takes its result in itself


@dataclass(frozen=True)
class Role:
    template: str  # a file under the bundle's `skills/`
    fields: Callable[[Task], Json]  # the result's properties, built with `engine.schemas`
    example: Json
    check: Callable[[State, Task, Json], Checked] = lambda state, task, data: Checked(data)
    reviews: bool = False  # judges other workers' claims, which takes a model
    addendum: str = ""  # a file with a workflow's own craft, which follows the template
    take: Callable[[Attempt, Json], Checked] | None = None  # in place of `check`, for rules that need the captures
    shown: Callable[[Run, Task], Json] = lambda run, task: {}  # more for the brief, which the journal does not keep


@dataclass(frozen=True)
class Flag:
    name: str  # as in `Frame.options`: `max_depth` is `--max-depth`
    help: str
    kind: type = str  # or int, float, bool; a number must not be negative
    choices: tuple[str, ...] = ()
    multiple: bool = False
    metavar: str = ""


@dataclass(frozen=True)
class Policy:
    # How often a task is tried again after a failure of each group of kinds.
    retries: Mapping[tuple[FailureKind, ...], int] = field(
        default_factory=lambda: {
            ("timeout", "no-output", "provider", "dispatch"): 2,
            ("rate-limit",): 3,
            ("invalid",): 1,
            ("interrupted", "no-login"): 1000,
        }
    )
    reissue_overdue: bool = True
    redo_on_resume: Callable[[State, Progress], bool] = lambda state, progress: True
    approve_on_resume: bool = False


@dataclass(frozen=True)
class Workflow:
    name: str
    flags: tuple[Flag, ...]
    envelope: Callable[[Frame], Envelope]
    steps: Callable[[State], Iterable[Step]]
    roles: Mapping[str, Role]
    outline: Callable[[State, Ledger], Report]  # the report, in no format yet
    # By name, in the order of writing; asked at every step. The last argument gives the outline, built once at most.
    files: Callable[[State, Ledger, Callable[[], Report]], Mapping[str, str]]
    # What a finished run adds to its publication: `report`, the main file's name, and anything for `run --json`.
    conclude: Callable[[State, Ledger], Json]
    handoff: Callable[[State, Path], str]  # what a finished run says in the terminal
    grade: Callable[[State], Ledger] = grade
    policy: Callable[[Frame], Policy] = lambda frame: Policy()
    preview: Callable[[State], str] | None = None  # the envelope as the user sees it, if not the usual way
    skills: tuple[str, ...] = ()  # those that its own skill cannot do without
    reopen: Json = field(default_factory=dict)  # the flags with which `amend` starts a new request on a finished run
    # The flags as the workflow means them, before they are resolved. The path is the working directory.
    options: Callable[[Json, Path], Json] = lambda options, cwd: options
    # The frame with its `facts`, before the envelope is drawn up.
    prepare: Callable[[Frame, Config, Path], Frame] = lambda frame, config, cwd: frame
    # The run's folder, if not a new one under the usual name. One that holds a run gets a new phase.
    place: Callable[[Frame, Config, Path], Path | None] = lambda frame, config, cwd: None
    # Raises RefusedError if the envelope cannot be run as it stands.
    before_approval: Callable[[Run], None] = lambda run: None
    # The one folder outside the run's own to which its files may go.
    other_folder: Callable[[Run], Path | None] = lambda run: None
    verify: Callable[[Run, Verification], None] = lambda run, verification: None


def names() -> list[str]:
    return [module.name.replace("_", "-") for module in pkgutil.iter_modules(import_module(PACKAGE).__path__)]


@cache
def load(name: str) -> Workflow:
    if name not in (known := names()):
        raise InputError(f"No workflow is called {name!r}.{did_you_mean(name, known)} Choose from: {', '.join(known)}.")
    module = import_module(f"{PACKAGE}.{name.replace('-', '_')}")
    workflow: Workflow = (
        import_module(f"{module.__name__}.workflow") if hasattr(module, "__path__") else module
    ).WORKFLOW
    return workflow


def ledger_of(state: State) -> Ledger:
    """A run's findings by its own workflow's rules, and once it is finished, with the states that it recorded."""
    return _ledger(state, state.events)


@lru_cache(2)
def _ledger(state: State, events: int) -> Ledger:
    """One turn asks many times, and a state changes only by another event."""
    return load(state.frame.workflow).grade(state).as_published(state)


def role_of(run: Run, task: Task) -> Role:
    if role := load(run.state.frame.workflow).roles.get(task.role):
        return role
    raise RefusedError(f"An earlier version issued {task.id}. Stop; `surefoot next` plans the rest of the run anew.")
