"""JSON Schemas whose failures are reported with the packet format's error codes."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping
from datetime import datetime
from itertools import islice
from typing import Any

from jsonschema import Draft202012Validator, FormatChecker, ValidationError, validators

from surefoot import limits
from surefoot.errors import Fault, did_you_mean
from surefoot.model import Json
from surefoot.text import shorten

MISSING = "MISSING_REQUIRED_FIELD"
FORMATS = FormatChecker(())
FORMATS.checks("time", ValueError)(lambda value: isinstance(value, str) and bool(datetime.fromisoformat(value)))
# A line number is used as an index, which 1.0 cannot be.
TYPES = Draft202012Validator.TYPE_CHECKER.redefine("integer", lambda checker, value: type(value) is int)


def _of_its_kind(validator: Any, shapes: Json, value: Any, schema: Json) -> Iterator[ValidationError]:
    """JSON Schema's own `if` would try every kind on every row, which is a third of the work in a large packet."""
    if isinstance(value, dict) and isinstance(kind := value.get("kind"), str) and kind in shapes:
        yield from validator.descend(value, shapes[kind])


Validator = validators.extend(  # type: ignore[no-untyped-call]
    Draft202012Validator, {"byKind": _of_its_kind}, type_checker=TYPES
)


class Rule(dict[str, Any]):
    """A schema as it stands. Its `code` and `description` go into a fault."""


def rule(description: str, code: str = MISSING, **keywords: object) -> Rule:
    return Rule(keywords, description=description, code=code)


def schema(shape: Any) -> Rule:
    """From a `Rule`, a list of one shape, or a dict: a closed object whose optional keys end in `?`."""
    if isinstance(shape, Rule):
        return shape
    if isinstance(shape, list):
        return rule("a list", type="array", items=schema(shape[0]))
    fields = {key.rstrip("?"): schema(inner) for key, inner in shape.items()}
    required = [key for key in shape if not key.endswith("?")]
    return rule("an object", type="object", additionalProperties=False, properties=fields, required=required)


def by_kind(shapes: Mapping[str, Json]) -> Rule:
    cases = {kind: schema({"kind": ANY} | shape) for kind, shape in shapes.items()}
    kinds = {"kind": one_of(shapes, "INVALID_SOURCE_KIND")}
    return rule("an object", type="object", required=["kind"], properties=kinds, byKind=cases)


def one_of(values: Collection[object], code: str) -> Rule:
    listing = ", ".join(map(json.dumps, values))
    return rule(f"one of {listing}" if len(values) > 1 else listing, code, enum=list(values))


def at_least(least: int) -> Rule:
    return rule(f"a whole number of at least {least}", type="integer", minimum=least)


WORDS = {"type": "string", "pattern": r"\S"}
ANY = Rule()
TEXT = rule("text that is not empty", **WORDS)
FLAG = rule("true or false", type="boolean")
TIME = rule("an ISO 8601 time", "INVALID_TIMESTAMP", format="time")
DIGEST = rule(
    "sha256: and 64 hex digits", "INVALID_ARTIFACT_REFERENCE", type="string", pattern=r"^sha256:[0-9a-f]{64}\Z"
)
UPWARDS = {"type": "string", "pattern": r"^[/\\]|^[A-Za-z]:|(^|[/\\])\.\.($|[/\\])|\0"}  # on any system
INSIDE = rule("a relative path that does not lead upwards", "PATH_ESCAPE", **WORDS, **{"not": UPWARDS})


def check(value: Any, shape: Any, path: str) -> Iterator[Fault]:
    """Every way in which a value departs from a shape."""
    seen = set()
    for error in Validator(schema(shape), format_checker=FORMATS).iter_errors(value):
        steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in error.absolute_path)
        for fault in _faults(error, path + "".join(steps)):
            if fault not in seen:
                seen.add(fault)
                yield fault


def _faults(error: ValidationError, path: str) -> Iterator[Fault]:
    broken: Any = error.schema
    value: Any = error.instance
    if error.validator == "required":
        code = broken["code"]
        yield from (
            Fault(code, f"{path}.{key}", "It is missing. Add it.") for key in broken["required"] if key not in value
        )
    elif error.validator == "additionalProperties":
        for name in (shorten(key, 60) for key in value if key not in broken["properties"]):
            hint = did_you_mean(name, broken["properties"]) or " Remove it."
            yield Fault("UNKNOWN_FIELD", f"{path}.{name}", f"There is no such field.{hint}")
    else:
        yield Fault(broken["code"], path, f"It must be {broken['description']}, not {_shown(value)}.")


def _shown(value: object) -> str:
    if isinstance(value, list | dict):
        return "this list" if isinstance(value, list) else "this object"
    return shorten(json.dumps(value), 40)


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
