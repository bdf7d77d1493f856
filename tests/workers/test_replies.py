"""Reading what workers print, and one task outside a run."""

import json
import math
import random
import shlex
import sys

import pytest

from surefoot.engine.schemas import choice, record
from surefoot.workers import claude, codex, command, oneshot, replies
from surefoot.workers.orders import Order
from surefoot.workers.process import Ended

SCHEMA = record(verdict=choice(("yes", "no")))
ORDER = Order("judge", "", SCHEMA)


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ('{"verdict": "no"}\nOn second thoughts:\n{"verdict": "yes"}\n{"log": "bye"}', {"verdict": "yes"}),
        ('Use {"braces} with care.\n```json\n{\n "verdict": "yes"\n}\n```', {"verdict": "yes"}),
        ('{"rows": [{"verdict": "yes"}, {"verd', None),
        ('{"verdict":' * 5000, None),
        ('{"verdict": ' + "[" * 100 + "]" * 100 + "}", None),
        ('{"a" ' * 500_000, None),
    ],
    ids=["last", "fenced", "cut-off", "endless", "deep", "junk"],
)
def test_a_result_is_found_among_other_text(text, wanted):
    assert replies.result_in(text, SCHEMA).result == wanted


@pytest.mark.parametrize(
    ("message", "kind"),
    [
        ("exceeded retry limit, last status: 429", "rate-limit"),
        ("You've hit your usage limit.", "rate-limit"),
        ("You've hit your session limit", "rate-limit"),
        ("Quota exceeded. Check your plan and billing details.", "rate-limit"),
        ("unexpected status 401 Unauthorized", "no-login"),
        ("We're currently experiencing high demand", "provider"),
        ('File "worker.py", line 401, in main', "no-output"),
    ],
)
def test_failures_are_told_apart(message, kind):
    assert replies.failure_from(message, "no-output").kind == kind


def ask(code, deadline=30):
    return oneshot.ask(shlex.join([sys.executable, "-c", code]), "judge", "x" * 500_000, SCHEMA, deadline=deadline)


def test_one_task_is_repaired_once():
    code = "import json,sys; print(json.dumps({'verdict': 'yes' if 'refused' in sys.stdin.read() else 'maybe'}))"
    assert ask(code) == {"verdict": "yes"}


@pytest.mark.parametrize(
    ("code", "deadline", "kind"),
    [("import time; time.sleep(60)", 0.3, "timeout"), (f"print({json.dumps({'verdict': 1})!r})", 30, "invalid")],
)
def test_one_task_fails_by_kind_though_its_worker_never_reads_it(code, deadline, kind):
    with pytest.raises(oneshot.WorkerError) as raised:
        ask(code, deadline)
    assert raised.value.kind == kind


def test_claudes_tokens_include_the_requests_made_on_its_behalf():
    by_model = {"main": {"inputTokens": 10, "outputTokens": 1}, "search": {"cacheReadInputTokens": 500}}
    event = {"type": "result", "usage": {"input_tokens": 10, "output_tokens": 1}, "modelUsage": by_model}
    assert claude.outcome(Ended(0, json.dumps(event), ""), ORDER).tokens == 511


@pytest.mark.parametrize("dialect", [claude, codex, command])
def test_whatever_a_worker_prints_is_a_result_or_a_failure(dialect):
    keys = ["type", "item", "text", "usage", "modelUsage", "error", "errors"]
    keys += ["message", "kind", "retry_after", "result", "is_error", "verdict"]
    keys += ["api_error_status", "structured_output", "total_cost_usd", "input_tokens", "output_tokens", "cost"]
    types = ["result", "item.completed", "turn.completed", "turn.failed", "agent_message"]
    plain = [*types, None, True, -1, 429, 1e308, 10**400, math.nan, "\ud800", '{"verdict": "yes"}', ""]
    rng = random.Random(4)

    def value(depth):
        if not depth or rng.random() < 0.5:
            return rng.choice(plain)
        return [value(depth - 1)] if rng.random() < 0.2 else {key: value(depth - 1) for key in rng.sample(keys, 6)}

    for _ in range(600):
        events = [{"type": rng.choice(types)} | {key: value(2) for key in rng.sample(keys, 6)} for _ in range(2)]
        printed = "\n".join(map(json.dumps, events))
        found = dialect.outcome(Ended(rng.choice([0, 1]), printed[: rng.choice([None, 200])], ""), ORDER)
        assert (found.result is None) != (found.failure is None)
        json.dumps([found.tokens, found.cost, found.wait], allow_nan=False)
