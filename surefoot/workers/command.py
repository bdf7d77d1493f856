"""A worker that is any program: the order as JSON on stdin, the result as JSON on stdout."""

import json
from dataclasses import asdict, replace
from pathlib import Path

from surefoot.model import Failure, Json
from surefoot.workers import replies
from surefoot.workers.orders import Order, Outcome, Worker, environment
from surefoot.workers.process import Ended, Launch

LONGEST_WAIT_SECONDS = 900


def launch(worker: Worker, order: Order, scratch: Path) -> Launch:
    return Launch(worker.command, json.dumps(asdict(order)) + "\n", worker.cwd or scratch, environment(order))


def outcome(ended: Ended, order: Order) -> Outcome:
    """Beside the schema's fields, or instead of them, a result may have `usage` and `error`."""
    found = replies.result_in(ended.stdout, order.schema)
    result = dict(found.result or {})
    usage, error = result.pop("usage", None), result.pop("error", None)
    if error:
        found = _reported(error if isinstance(error, dict) else {"message": error})
    elif result.keys() & order.schema["properties"].keys():
        found = Outcome(result, diagnostic=replies.crash(ended).reason if ended.code else "")
    elif ended.code:
        found = Outcome(failure=replies.crash(ended))
    cost = replies.amount(replies.table(usage).get("cost"))
    tokens = replies.tokens_in(usage, "tokens", "input_tokens", "output_tokens")
    return replace(found, tokens=tokens, cost=cost, turns=replies.tokens_in(usage, "turns"))


def _reported(error: Json) -> Outcome:
    failure = replies.failure_from(str(error.get("message") or error), "provider")
    kind = next((kind for kind in replies.SIGNS if kind == error.get("kind")), failure.kind)
    wait = min(replies.amount(error.get("retry_after")) or 0, LONGEST_WAIT_SECONDS)
    return Outcome(failure=Failure(kind, failure.reason), wait=wait)
