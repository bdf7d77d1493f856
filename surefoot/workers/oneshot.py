"""One task outside any run: a brief in, a result that fits the schema out."""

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
    """The worker gets no tools."""
    order = Order(role, brief, schema, input=input or {}, reviews=True)
    return dict(attempts(with_model(worker), order, deadline)[-1].result)


def with_model(name: str) -> Worker:
    """A worker that does not exist is an InputError, as on the command line."""
    worker = kinds.choose(name, Path.cwd())
    if worker.kind == "extractive":
        raise WorkerError(Failure("declined", "this takes a model. Install claude or codex, or name a command"))
    return worker


def attempts(worker: Worker, order: Order, deadline: float) -> list[Outcome]:
    """The last has the result. An invalid one gets one repair."""
    schema, order = order.schema, replace(order, schema=schemas.strict(order.schema))
    made = [_attempt(worker, order, schema, deadline)]
    if (failure := made[0].failure) and failure.kind == "invalid":
        repair = f"{order.brief}\n\nAn earlier result was refused: {failure.reason}\n"
        made.append(_attempt(worker, replace(order, brief=repair, attempt=2), schema, deadline))
    if failure := made[-1].failure:
        raise WorkerError(failure)
    return made


def _attempt(worker: Worker, order: Order, schema: Json, deadline: float) -> Outcome:
    from jsonschema import Draft202012Validator

    end = time.monotonic() + deadline
    late = Failure("timeout", f"no result within its deadline of {deadline:g} s")
    outcome = kinds.perform(worker, order, lambda heard: late if time.monotonic() > end else None)
    if outcome.failure:
        return outcome
    if not isinstance(outcome.result, dict) or not outcome.result.keys() & schema["properties"].keys():
        fields = ", ".join(schema["properties"])
        return replace(outcome, failure=Failure("invalid", f"it has none of the fields {fields}"))
    result = schemas.conform(outcome.result, schema)
    faults = [f"{e.json_path}: {shorten(e.message, 120)}" for e in Draft202012Validator(schema).iter_errors(result)]
    return replace(outcome, result=result, failure=Failure("invalid", "; ".join(faults[:5])) if faults else None)
