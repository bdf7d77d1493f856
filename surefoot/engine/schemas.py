"""JSON schemas for workers' results. A field with a default may be left out."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from surefoot import limits
from surefoot.engine.workflow import Role
from surefoot.model import Json, Task
from surefoot.text import printable

WHOLE_NUMBER = re.compile(r"(-?[0-9]{1,15})(?:\.0+)?")  # also as 12.0 or "12", which models write
ENGINE_ONLY = ("default", "minLength", "maxLength")  # Codex's strict mode refuses these keywords


def text(description: str = "", *, optional: bool = False, longest: int = limits.FIELD_CHARS) -> Json:
    rule: Json = {"default": ""} if optional else {"minLength": 1}
    return _described({"type": "string", "maxLength": longest, **rule}, description)


def choice(values: Sequence[str], description: str = "", *, default: str | None = None) -> Json:
    rule = {} if default is None else {"default": default}
    return _described({"type": "string", "enum": list(values), **rule}, description)


def flag(description: str = "") -> Json:
    return _described({"type": "boolean", "default": False}, description)


def many(item: Json, description: str = "", *, most: int = limits.CLAIMS_PER_RESULT) -> Json:
    return _described({"type": "array", "items": item, "maxItems": most, "default": []}, description)


def record(**properties: Json) -> Json:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def _described(schema: Json, description: str) -> Json:
    return {**schema, "description": description} if description else schema


def question_id(task: Task) -> Json:
    return choice([question.id for question in task.questions])


def evidence(task: Task) -> Json:
    fields = {
        "source": text("the URL or path that you gave to `surefoot read`", longest=limits.URL_CHARS),
        "quote": text("one unbroken passage, copied exactly", longest=limits.QUOTE_CHARS),
    }
    if task.access == "web":
        fields["source_type"] = choice(("official", "community", "unknown"), default="unknown")
        fields["seen_in_browser"] = flag("you read it in a browser, because scripts fill the page in")
    else:
        fields["line"] = {"type": "integer", "default": 0, "description": "where the quote starts; 0 if unknown"}
    return many(record(**fields), most=limits.EVIDENCE_PER_CLAIM)


def claims(task: Task, **extra: Json) -> Json:
    """The `claims` field, whose evidence the engine checks whatever the role."""
    fields = {
        "id": text("your own short name for it, such as c1", longest=60),
        "question": text("the id of the question that it bears on", optional=True),
        "statement": text("one fact, clear without the question"),
        "kind": choice(("quoted", "inferred", "absence"), default="quoted"),
        "load_bearing": flag("the answer would change if this were false"),
        "evidence": evidence(task),
        "premises": many(text(), "inferred: ids of the claims that it follows from", most=20),
        "searched": many(text(), "absence: the queries and places that you tried", most=20),
    }
    if classes := task.input.get("claim_classes"):
        fields["claim_class"] = choice((*classes, "unknown"), default="unknown")
    return many(record(**fields, **extra))


def reviews(verdicts: Sequence[str], **extra: Json) -> Json:
    """The `reviews` field, which the engine files as `Review`s whatever the role."""
    return many(record(claim=text("its id"), verdict=choice(verdicts), note=text(optional=True), **extra))


def gaps() -> Json:
    gap = record(question=text("its id", optional=True), text=text("what you looked for, and where"))
    return many(gap, "what you could not find", most=20)


def result_schema(role: Role, task: Task) -> Json:
    """The schema that the engine validates with."""
    outcome = choice(
        ("done", "blocked", "declined"),
        "done: you did the work, whatever it found; blocked: no source or tool could be reached; declined: not able",
        default="done",
    )
    return record(outcome=outcome, note=text("why, unless done", optional=True), **role.fields(task))


def strict(schema: Json) -> Json:
    """For structured output: every field required, as Codex's strict mode demands."""
    return _shown(schema, lambda rule: True)


def as_enforced(schema: Json) -> Json:
    """For a worker that types its result: only what it may not leave out is required."""
    return _shown(schema, lambda rule: "default" not in rule)


def _shown(schema: Json, is_required: Callable[[Json], bool]) -> Json:
    kept = {key: value for key, value in schema.items() if key not in (*ENGINE_ONLY, "properties")}
    if "items" in schema:
        kept["items"] = _shown(schema["items"], is_required)
    if "properties" in schema:
        kept["required"] = [name for name in schema.get("required", ()) if is_required(schema["properties"][name])]
        kept["properties"] = {name: _shown(rule, is_required) for name, rule in schema["properties"].items()}
    return kept


def conform(value: Any, schema: Json) -> Any:
    """A value with the defaults filled in and unknown fields left out. A null counts as left out.

    A list keeps one item too many at most, which is enough for the validator to name the fault.
    """
    if isinstance(value, dict) and "properties" in schema:
        given = {name: rule["default"] for name, rule in schema["properties"].items() if "default" in rule}
        given |= {name: item for name, item in value.items() if item is not None}
        return {name: conform(given[name], rule) for name, rule in schema["properties"].items() if name in given}
    if isinstance(value, list) and "items" in schema:
        return [conform(item, schema["items"]) for item in value[: schema.get("maxItems", len(value)) + 1]]
    if isinstance(value, str) and not printable(value).strip():
        return ""
    if schema.get("type") == "integer" and (whole := WHOLE_NUMBER.fullmatch(str(value))):
        return int(whole[1])
    return value
