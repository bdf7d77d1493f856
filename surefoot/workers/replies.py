"""Making sense of what a worker printed: its result among other text, or what kind of failure it met."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from surefoot import limits
from surefoot.files import depth, to_bytes
from surefoot.model import Failure, FailureKind, Json
from surefoot.prose.secrets import redact
from surefoot.text import shorten
from surefoot.workers.orders import Outcome
from surefoot.workers.process import Ended

OBJECT_START = re.compile(r'\{\s*"')
MOST_TRIES = 200  # each failure counts the lines before it, so many would take quadratic time
LARGEST_AMOUNT = 1e15
CANNOT_START = 127  # from the warden, or any shell
STATUS = r"(?:status|error|http|code)\W{1,4}"
SIGNS: dict[FailureKind, re.Pattern[str]] = {
    "no-login": re.compile(
        rf"not (?:logged|signed) in|(?:log|sign) ?in again|run /login|(?:invalid|incorrect|missing)\W(?:x-)?api.key"
        rf"|missing environment variable|authentication.(?:error|failed)|401 unauthorized|{STATUS}401\b",
        re.I,
    ),
    "rate-limit": re.compile(
        rf"rate.?limit|usage limit|hit your (?:\w+ )?limit|quota exceeded|too many requests|{STATUS}429\b", re.I
    ),
    "provider": re.compile(
        rf"overloaded|high demand|at capacity|service unavailable|internal server error|{STATUS}5\d\d\b", re.I
    ),
}


def result_in(text: str, schema: Json) -> Outcome:
    """The last JSON object that has a field of the schema. Prose, code fences and log lines around it are dropped."""
    if not text.strip():
        return Outcome(failure=Failure("no-output", "it printed nothing"))
    wanted = {*schema.get("properties", ()), "error"}
    objects = list(_objects(text))
    if not objects:
        return Outcome(failure=Failure("invalid", f"its output is no JSON object: {last_words(text)}"))
    return checked(next((each for each in reversed(objects) if each.keys() & wanted), objects[-1]))


def result_in_answer(text: str, schema: Json) -> Outcome:
    """From a model's last message. Mere prose is no attempt at a result, so there is nothing to repair."""
    if OBJECT_START.search(text):
        return result_in(text, schema)
    return Outcome(failure=Failure("no-output", f"it gave no structured output, only: {last_words(text) or 'silence'}"))


def checked(result: object) -> Outcome:
    if depth(result) > limits.NESTING:
        return Outcome(failure=Failure("invalid", f"its result nests deeper than {limits.NESTING} levels. Flatten it"))
    if len(to_bytes(json.dumps(result, ensure_ascii=False))) > limits.RESULT_BYTES:
        return Outcome(failure=Failure("invalid", f"its result is over {limits.size(limits.RESULT_BYTES)}. Shorten it"))
    return Outcome(result)


def _objects(text: str) -> Iterator[Json]:
    """The whole objects of a text. One that breaks off is skipped up to there, so no row of it passes for a result."""
    decoder, position, failures = json.JSONDecoder(), 0, 0
    while failures < MOST_TRIES and (start := OBJECT_START.search(text, position)):
        try:
            value, position = decoder.raw_decode(text, start.start())
            yield value
        except json.JSONDecodeError as error:
            position, failures = max(error.pos, start.end()), failures + 1
        except (ValueError, RecursionError):
            return


def events_in(text: str) -> list[Json]:
    """The events of a log with one on each line."""
    events = []
    for line in text.split("\n"):
        with suppress(ValueError, RecursionError):
            events.append(json.loads(line))
    return [event for event in events if isinstance(event, dict) and isinstance(event.get("type"), str)]


def failure_from(message: str, otherwise: FailureKind) -> Failure:
    kind = next((kind for kind, sign in SIGNS.items() if sign.search(message)), otherwise)
    return Failure(kind, last_words(message))


def crash(ended: Ended) -> Failure:
    """Why a worker that gave no account of itself failed."""
    said = (ended.stderr.strip() or ended.stdout)[-1000:]
    failure = failure_from(said, "dispatch" if ended.code == CANNOT_START else "no-output")
    return Failure(failure.kind, f"it exited with {ended.code}" + (f": {failure.reason}" if failure.reason else ""))


def last_words(text: str) -> str:
    """The line that most likely says what went wrong, fit for a report."""
    lines = [line for line in redact(text[-100_000:]).text[-5000:].splitlines() if line.strip()] or [""]
    telling = [line for line in lines if "error" in line.lower() or any(s.search(line) for s in SIGNS.values())]
    return shorten((telling or lines)[-1], 300)


def table(value: object) -> Json:
    """A part of an event that should be an object, or an empty one if it is not."""
    return value if isinstance(value, dict) else {}


def amount(value: object) -> float | None:
    """A figure that a worker reported, if it is one."""
    if isinstance(value, bool) or not isinstance(value, int | float):
        return None
    return float(value) if 0 <= value < LARGEST_AMOUNT else None


def tokens_in(usage: object, *names: str) -> int | None:
    counts = [amount(table(usage).get(name)) for name in names]
    known = [count for count in counts if count is not None]
    return int(sum(known)) if known else None
