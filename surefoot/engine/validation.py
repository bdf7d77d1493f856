"""Checking a result against its schema: bad rows go, good ones stay, and every fault is named."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from surefoot.engine.schemas import conform
from surefoot.engine.workflow import Checked
from surefoot.errors import did_you_mean
from surefoot.model import Json
from surefoot.prose.secrets import redact
from surefoot.text import printable, shorten, well_formed

MOST_UNKNOWN = 20  # fields to name


def validate(value: Any, schema: Json, is_sample: Callable[[str], bool]) -> Checked:
    """`is_sample` knows the passwords that a draft may keep."""
    from jsonschema import Draft202012Validator

    known = schema["properties"]
    if not isinstance(value, dict) or not value.keys() & known.keys():
        fault = f"The result must be one JSON object with the fields {', '.join(known)}."
        nothing = ' If you found nothing, send {"outcome":"done"}.' if value == {} else ""
        return Checked({}, (fault + nothing,), usable=False)
    data = conform(value, schema)
    faults = list(islice(_unknown_fields(value, schema, ""), MOST_UNKNOWN))
    bad_rows: set[tuple[str, int]] = set()
    usable = True
    for error in Draft202012Validator(schema).iter_errors(data):
        path = list(error.absolute_path)
        if len(path) > 1 and isinstance(path[1], int):
            bad_rows.add((str(path[0]), path[1]))
        elif len(path) == 1 and error.validator == "maxItems":
            bad_rows.update((str(path[0]), row) for row in range(known[path[0]]["maxItems"], len(data[path[0]])))
        else:
            usable = False
        faults.append(f"{error.json_path.removeprefix('$').lstrip('.') or 'The result'}: {_explain(error)}")
    for name in {name for name, _ in bad_rows}:
        data[name] = [row for position, row in enumerate(data[name]) if (name, position) not in bad_rows]
    all_bad = bool(bad_rows) and not any(isinstance(rows, list) and rows for rows in data.values())
    return Checked(_clean(data, is_sample), tuple(faults), usable and not all_bad)


def _explain(error: Any) -> str:
    fixes = {
        "maxItems": f"has more than {error.validator_value} items. Keep the ones that matter most.",
        "maxLength": f"is longer than {error.validator_value} characters. Shorten it.",
        "minLength": "is empty. Fill it in, or leave the row out.",
        "type": f"must be of type {error.validator_value}.",
    }
    return fixes.get(error.validator) or f"{shorten(redact(error.message).text, 200)}."


def _unknown_fields(value: Any, schema: Json, path: str) -> Iterator[str]:
    if isinstance(value, list) and "items" in schema:
        for number, row in enumerate(value[: schema["maxItems"]]):
            yield from _unknown_fields(row, schema["items"], f"{path}[{number}]")
    elif isinstance(value, dict) and "properties" in schema:
        for name, item in value.items():
            where = f"{path}.{shorten(name, 40)}".lstrip(".")
            if name in schema["properties"]:
                yield from _unknown_fields(item, schema["properties"][name], where)
            else:
                yield f"{where}: no such field, so it was ignored.{did_you_mean(name[:40], schema['properties'])}"


def _clean(value: Any, is_sample: Callable[[str], bool], name: str = "") -> Any:
    """Without secrets or control codes. A source is left whole, for the rules on URLs to judge."""
    if isinstance(value, dict):
        return {key: _clean(item, is_sample, key) for key, item in value.items()}
    if isinstance(value, list):
        return [_clean(item, is_sample, name) for item in value]
    if not isinstance(value, str):
        return value
    text = printable(well_formed(value))
    if name == "source":
        return text.strip()
    return (redact(text, is_sample) if name == "markdown" else redact(text)).text.strip()
