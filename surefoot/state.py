"""A run's state: the fold of its journal's events. Nothing else changes it."""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from surefoot.errors import DamagedJournalError
from surefoot.files import digest_json
from surefoot.model import (
    Claim,
    Evidence,
    Failure,
    Frame,
    Json,
    Question,
    Result,
    Review,
    Source,
    Task,
    Usage,
    from_json,
    to_json,
)

FOLLOW_STEP = "follow"
OF_A_PHASE = ("frame", "framed_in", "phase", "approval", "finishing", "publication", "earlier_sources", "history")
UNSEEN_IN_FILES = ("touched", "charged", "searched", "listed", "issued", "used")  # until the run is published


def timestamp(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def seconds(stamp: str) -> float:
    return datetime.fromisoformat(stamp).timestamp()


def event(kind: str, /, **data: Any) -> Json:
    return {"type": kind, **to_json(data)}


@dataclass(eq=False, repr=False)
class Progress:
    """How one task is going."""

    task: Task
    status: Literal["waiting", "running", "done", "failed"] = "waiting"
    attempt: int = 0
    issued_at: str = ""
    touched_at: str = ""
    not_before: str = ""
    handed_in: Json | None = None  # the last result, as the journal has it
    failures: list[Failure] = field(default_factory=list)
    charges: list[str] = field(default_factory=list)  # `search:QUERY` or `fetch:URL`
    read: list[str] = field(default_factory=list)
    confined: bool | None = None  # whether the harness held all its workers to the task's tools, where that is known
    diagnostics: list[str] = field(default_factory=list)  # what went wrong with a worker whose result was kept

    @cached_property
    def result(self) -> Result | None:
        """Read when asked for: most commands look at few results, and none looks at one that was replaced."""
        try:
            return None if self.handed_in is None else from_json(Result, self.handed_in)
        except (TypeError, AttributeError):
            fix = "Restore the file from version control."
            raise DamagedJournalError(f"The result of {self.task.id} in the run's journal is damaged. {fix}") from None

    @property
    def settled(self) -> bool:
        return self.status in ("done", "failed")

    @property
    def data(self) -> Json:
        return self.result.data if self.result else {}


@dataclass(eq=False, repr=False)
class State:
    """All that is known of a run."""

    id: str
    frame: Frame
    started_at: str
    folder: Path = field(default_factory=Path)  # where the run lies now; never journaled
    framed_in: int = 0  # the journal's format when the plan was drawn up
    events: int = 0
    updated_at: str = ""
    phase: int = 1  # how many requests the folder has served: a refresh is a new one
    approval: Json | None = None
    finishing: Json | None = None
    publication: Json | None = None
    steps: list[str] = field(default_factory=list)  # in the order that they began
    closed: set[str] = field(default_factory=set)
    tasks: dict[str, Progress] = field(default_factory=dict)
    attempts: dict[str, int] = field(default_factory=dict)
    checks: Json = field(default_factory=dict)  # step -> its outcome
    checked: list[Json] = field(default_factory=list)  # every check's event; a resume forgets none
    sources: dict[str, Source] = field(default_factory=dict)
    earlier_sources: set[str] = field(default_factory=set)  # of earlier phases, which this one's caps leave out
    carried: Result = field(default_factory=Result)  # the claims of the run that this one follows
    searches: list[Json] = field(default_factory=list)
    unsearched: list[str] = field(default_factory=list)  # what searches of the files could not cover
    inventories: dict[str, list[str]] = field(default_factory=dict)  # pattern -> each match, as `PATH:LINE`
    usage: list[Usage] = field(default_factory=list)
    notes: list[Json] = field(default_factory=list)
    retractions: dict[str, Json] = field(default_factory=dict)  # by claim: `why`, and what is right `instead`
    history: list[Json] = field(default_factory=list)  # every framing, approval and publication
    files: dict[str, str] = field(default_factory=dict)  # rendered name -> digest
    beside: dict[str, str] = field(default_factory=dict)  # an edited file -> where its rendering went
    written: set[str] = field(default_factory=set)  # every digest ever rendered
    rendering_is_current: bool = False
    briefing_asked: bool = False
    shelved: Json = field(default_factory=dict)  # what a new phase has replaced, until that is approved

    @property
    def envelope_digest(self) -> str:
        return digest_json(to_json(self.frame))

    @property
    def approved(self) -> bool:
        return self.approval is not None

    @property
    def wants_briefing(self) -> bool:
        return self.briefing_asked or bool(self.frame.options.get("html"))

    @property
    def claims(self) -> list[Claim]:
        withdrawn = {name for result in self._results() for name in result.withdraws}
        withdrawn -= {name for result in self._results() for name in result.restores}
        return [claim for result in self._results() for claim in result.claims if claim.id not in withdrawn]

    @property
    def reviews(self) -> list[Review]:
        return [review for result in self._results() for review in result.reviews]

    @property
    def evidence(self) -> list[Evidence]:
        """Every quote that was handed in, for a claim or a review and whatever its grade."""
        quotes = [item for claim in self.claims for item in claim.evidence]
        return quotes + [item for review in self.reviews for item in review.evidence]

    @property
    def questions(self) -> list[Question]:
        return list({q.id: q for progress in self.tasks.values() for q in progress.task.questions}.values())

    @property
    def failed(self) -> list[Progress]:
        """The required tasks that failed, were declined or were cut short."""
        return [progress for progress in self.tasks.values() if progress.status == "failed" and progress.task.required]

    def in_step(self, step: str) -> list[Progress]:
        return [progress for progress in self.tasks.values() if progress.task.step == step]

    def rows(self, step: str, key: str) -> list[Any]:
        """The rows that a step's workers handed in under one key."""
        return [row for progress in self.in_step(step) for row in progress.data.get(key, ())]

    def _results(self) -> Iterator[Result]:
        yield self.carried
        yield from (progress.result for progress in self.tasks.values() if progress.result)


def apply(state: State | None, event: Json) -> State:
    """The state after one more event. It is changed in place, since a large run has thousands."""
    if state is None:
        state = State(event["id"], from_json(Frame, event["frame"]), event["at"])
    else:
        _apply_to_course(state, event)
    state.events, state.updated_at = state.events + 1, event["at"]
    if event["type"] in ("started", "framed", "approved", "unapproved", "published"):
        state.history.append(event)
    if event["type"] in ("started", "framed"):
        state.framed_in = event["v"]
    if event["type"] not in UNSEEN_IN_FILES:
        state.rendering_is_current = event["type"] == "rendered"
    return state


def _apply_to_course(state: State, event: Json) -> None:
    match event["type"]:
        case "framed":
            _framed(state, event)
        case "approved":
            state.approval, state.shelved = event, {}
        case "dropped":
            vars(state).update(state.shelved, shelved={})
        case "unapproved":
            state.approval = None
        case "opened":
            state.steps.append(event["step"])
            for data in event["tasks"]:
                state.tasks[data["id"]] = Progress(from_json(Task, data), attempt=state.attempts.get(data["id"], 0))
        case "closed":
            state.closed.add(event["step"])
        case "checked":
            _checked(state, event)
        case "finishing":
            state.finishing, state.shelved = event, {}
        case "resumed":
            _resumed(state, event)
        case "published":
            state.publication = event
        case _:
            _apply_to_records(state, event)


def _apply_to_records(state: State, event: Json) -> None:
    match event["type"]:
        case "searched":
            state.searches.append(event)
        case "skipped":
            state.unsearched.append(event["note"])
        case "listed":
            state.inventories[event["pattern"]] = event["matches"]
        case "captured":
            state.sources[event["source"]["ref"]] = from_json(Source, event["source"])
        case "used":
            state.usage.append(from_json(Usage, event["usage"]))
        case "noted":
            state.notes.append(event)
        case "retracted":
            state.retractions[event["claim"]] = event
        case "briefing-asked":
            state.briefing_asked = True
        case "rendered":
            state.files, state.beside = event["files"], event["beside"]
            state.written.update(event["files"].values())
        case _:
            _apply_to_task(state, state.tasks[event["task"]], event)


def _apply_to_task(state: State, progress: Progress, event: Json) -> None:
    match event["type"]:
        case "issued":
            progress.status, progress.issued_at, progress.touched_at = "running", event["at"], event["at"]
            progress.attempt = state.attempts[event["task"]] = event["attempt"]
        case "touched":
            progress.touched_at = event["at"]
            if "confined" in event:
                progress.confined = event["confined"] and progress.confined is not False
            if (source := event.get("source")) and source not in progress.read:
                progress.read.append(source)
        case "charged":
            progress.charges.append(event["what"])
        case "submitted":
            progress.handed_in, progress.touched_at = event["result"], event["at"]
            vars(progress).pop("result", None)
            progress.status = "done" if event["final"] else progress.status
        case "failed":
            progress.failures.append(Failure(event["kind"], event["reason"]))
            progress.not_before = event.get("retry_at") or ""
            progress.status = "waiting" if progress.not_before else "failed"
        case "diagnosed":
            progress.diagnostics.append(event["text"])
        case unknown:
            raise ValueError(unknown)


def _framed(state: State, event: Json) -> None:
    if event.get("new_phase"):
        state.shelved = {name: copy(getattr(state, name)) for name in OF_A_PHASE}
        state.phase += 1
        state.earlier_sources = set(state.sources)
        state.finishing = state.publication = None
    state.frame, state.approval = from_json(Frame, event["frame"]), None


def _checked(state: State, event: Json) -> None:
    state.steps.append(event["step"])
    state.closed.add(event["step"])
    state.checks[event["step"]] = event["outcome"]
    state.checked.append(event)
    if event["step"] == FOLLOW_STEP and (outcome := event["outcome"]):
        state.carried = from_json(Result, {key: outcome[key] for key in ("claims", "reviews")})
        state.earlier_sources |= set(outcome["web"])


def _resumed(state: State, event: Json) -> None:
    state.finishing = state.publication = None
    for step in event["forget"]:
        state.steps.remove(step)
        state.closed.discard(step)
        state.checks.pop(step, None)
        for progress in state.in_step(step):
            del state.tasks[progress.task.id]
    for task in event["retry"]:
        progress = state.tasks[task]
        progress.status, progress.failures = "waiting", []
        state.closed.discard(progress.task.step)
