"""Checking JSON against a shape, with the packet format's error codes.

A shape is a `Rule`, a `Variants`, a list of one shape, or a dict: a closed object whose optional keys end in `?`.
A packet of a thousand claims has over 100,000 values, which is too many to give to jsonschema at every `verify`.
"""

import json
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from typing import Any

from surefoot import limits
from surefoot.errors import Fault, did_you_mean
from surefoot.text import shorten

MISSING = "MISSING_REQUIRED_FIELD"


@dataclass(frozen=True)
class Rule:
    holds: Callable[[Any], object]
    wanted: str
    code: str = MISSING


@dataclass(frozen=True)
class Variants:
    """Objects of several shapes, told apart by one field."""

    key: str
    shapes: Mapping[str, Any]
    code: str


def one_of(values: Collection[object], code: str) -> Rule:
    def holds(value: object) -> bool:
        return any(value == known and type(value) is type(known) for known in values)

    return Rule(holds, "one of " * (len(values) > 1) + ", ".join(map(json.dumps, values)), code)


def at_least(least: int) -> Rule:
    return Rule(lambda value: type(value) is int and value >= least, f"a whole number of at least {least}")


def is_text(value: object) -> bool:
    return isinstance(value, str) and bool(value.strip())


def is_time(value: object) -> bool:
    try:
        return isinstance(value, str) and bool(datetime.fromisoformat(value))
    except ValueError:
        return False


def is_digest(value: object) -> bool:
    return isinstance(value, str) and bool(re.fullmatch(r"sha256:[0-9a-f]{64}", value))


def is_inside(path: object) -> bool:
    """Whether a path stays below the folder that it is relative to, on any system."""
    return (
        isinstance(path, str) and is_text(path) and not re.search(r"^[/\\]|^[A-Za-z]:|(^|[/\\])\.\.($|[/\\])|\0", path)
    )


ANY = Rule(lambda value: True, "anything")
TEXT = Rule(is_text, "text that is not empty")
FLAG = Rule(lambda value: isinstance(value, bool), "true or false")
TIME = Rule(is_time, "an ISO 8601 time", "INVALID_TIMESTAMP")
DIGEST = Rule(is_digest, "sha256: and 64 hex digits", "INVALID_ARTIFACT_REFERENCE")
INSIDE = Rule(is_inside, "a relative path that does not lead upwards", "PATH_ESCAPE")


def check(value: Any, shape: Any, path: str) -> Iterator[Fault]:
    """Every way in which a value departs from a shape."""
    if isinstance(shape, Rule):
        if not shape.holds(value):
            yield Fault(shape.code, path, f"It must be {shape.wanted}, not {_shown(value)}.")
    elif isinstance(shape, list):
        yield from _check_list(value, shape[0], path)
    elif not isinstance(value, dict):
        yield Fault(MISSING, path, f"It must be an object, not {_shown(value)}.")
    elif isinstance(shape, Variants):
        yield from _check_variant(value, shape, path)
    else:
        yield from _check_object(value, shape, path)


def fits(value: Any, shape: Any) -> bool:
    return not any(check(value, shape, ""))


def _shown(value: object) -> str:
    if isinstance(value, list | dict):
        return "this list" if isinstance(value, list) else "this object"
    return shorten(json.dumps(value), 40)


def _check_list(value: Any, shape: Any, path: str) -> Iterator[Fault]:
    if not isinstance(value, list):
        yield Fault(MISSING, path, f"It must be a list, not {_shown(value)}.")
        return
    for number, item in enumerate(value):
        yield from check(item, shape, f"{path}[{number}]")


def _check_variant(value: dict[str, Any], variants: Variants, path: str) -> Iterator[Fault]:
    name = value.get(variants.key)
    if isinstance(name, str) and name in variants.shapes:
        return _check_object(value, {variants.key: ANY} | variants.shapes[name], path)
    return check(name, one_of(variants.shapes, variants.code), f"{path}.{variants.key}")


def _check_object(value: dict[str, Any], shape: dict[str, Any], path: str) -> Iterator[Fault]:
    for key, item in value.items():
        if (inner := shape.get(f"{key}?") or shape.get(key)) and not key.endswith("?"):
            yield from check(item, inner, f"{path}.{key}")
        else:
            name = shorten(key, 60)
            hint = did_you_mean(name, (known.rstrip("?") for known in shape)) or " Remove it."
            yield Fault("UNKNOWN_FIELD", f"{path}.{name}", f"There is no such field.{hint}")
    for key in shape:
        if key not in value and not key.endswith("?"):
            yield Fault(MISSING, f"{path}.{key}", "It is missing. Add it.")


def listed(faults: Iterable[Fault]) -> list[Fault]:
    """As many as are worth reading, without looking for the rest. The last then says that there are more."""
    found = list(islice(faults, limits.PACKET_FAULTS + 1))
    if len(found) > limits.PACKET_FAULTS:
        message = f"The faults are over the limit of {limits.PACKET_FAULTS}. Put these right, and check again."
        found[-1] = Fault("TOO_MANY_FAULTS", found[-1].path, message)
    return found


def repeats(names: Iterable[str], code: str, path: str) -> Iterator[Fault]:
    seen = set()
    for name in names:
        if name in seen:
            yield Fault(code, path, f"{shorten(name, 80)} occurs more than once. Each needs its own.")
        seen.add(name)
