"""One task outside any run: a brief in, a result that fits the schema out. Its worker gets no tools."""

import time
from dataclasses import replace
from pathlib import Path

from surefoot.engine import schemas
from surefoot.errors import RefusedError
from surefoot.model import Failure, Json
from surefoot.report.progress import FAILURES
from surefoot.text import shorten
from surefoot.workers import kinds
from surefoot.workers.orders import Order, Outcome, Worker


class WorkerError(RefusedError):
    """The worker gave no usable result. `kind` is one of `model.FailureKind`."""

    def __init__(self, failure: Failure) -> None:
        super().__init__(f"The worker {FAILURES[failure.kind]}: {failure.reason.rstrip('.')}.")
        self.kind = failure.kind


def ask(worker: str, role: str, brief: str, schema: Json, *, deadline: float, input: Json | None = None) -> Json:
    """An invalid result gets one repair. A worker that does not exist is an InputError, as on the command line."""
    chosen = kinds.choose(worker, Path.cwd())
    if chosen.kind == "extractive":
        raise WorkerError(Failure("declined", "this takes a model. Install claude or codex, or name a command"))
    order = Order(role, brief, schemas.strict(schema), input=input or {}, reviews=True)
    outcome = _attempt(chosen, order, schema, deadline)
    if outcome.failure and outcome.failure.kind == "invalid":
        repair = f"{brief}\n\nAn earlier result was refused: {outcome.failure.reason}\n"
        outcome = _attempt(chosen, replace(order, brief=repair, attempt=2), schema, deadline)
    if outcome.failure:
        raise WorkerError(outcome.failure)
    return dict(outcome.result)


def _attempt(worker: Worker, order: Order, schema: Json, deadline: float) -> Outcome:
    from jsonschema import Draft202012Validator

    end = time.monotonic() + deadline
    late = Failure("timeout", f"no result within its deadline of {deadline:g} s")
    outcome = kinds.perform(worker, order, lambda heard: late if time.monotonic() > end else None)
    if outcome.failure:
        return outcome
    if not isinstance(outcome.result, dict) or not outcome.result.keys() & schema["properties"].keys():
        return Outcome(failure=Failure("invalid", f"it has none of the fields {', '.join(schema['properties'])}"))
    result = schemas.conform(outcome.result, schema)
    faults = [f"{e.json_path}: {shorten(e.message, 120)}" for e in Draft202012Validator(schema).iter_errors(result)]
    return Outcome(failure=Failure("invalid", "; ".join(faults[:5]))) if faults else Outcome(result)
