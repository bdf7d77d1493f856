"""One order, answered by the fields that its schema asks for, whatever the role is called."""

from dataclasses import fields
from typing import Any

from surefoot.engine.advance import workflow_of
from surefoot.engine.attempts import Attempt
from surefoot.engine.schemas import result_schema
from surefoot.errors import InputError, RefusedError
from surefoot.model import Json
from surefoot.workers.extractive import gathering, listing, queries
from surefoot.workers.orders import Order

DECLINED = "it takes a model to judge a claim, and the extractive worker has none"
UNSAID = "Not stated: no model did this task."
TYPES = {"role": str, "brief": str, "schema": dict, "task": str, "questions": list, "sources": list, "input": dict}


def answer(value: object) -> Any:
    order = _order(value)
    if order.reviews:
        return shaped({"outcome": "declined", "note": DECLINED}, order.schema)
    attempt = Attempt.open(order.task) if order.task else None
    try:
        result = _fields(order, attempt)
    except RefusedError as error:
        result = {"outcome": "blocked", "note": str(error)}
    if not attempt:
        return shaped(result, order.schema)
    # The engine's own schema also says which texts may not be empty.
    rules = result_schema(workflow_of(attempt.run).roles[attempt.task.role], attempt.task)
    return shaped(shaped(result, rules), order.schema)


def _order(value: object) -> Order:
    shape = 'The task must be one JSON object with "role", "brief" and "schema", as `surefoot run` sends it.'
    if not isinstance(value, dict) or not value.keys() >= {"role", "brief", "schema"}:
        raise InputError(shape)
    if wrong := [name for name, kind in TYPES.items() if name in value and not isinstance(value[name], kind)]:
        raise InputError(f"The task's {', '.join(wrong)} is of the wrong type. {shape}")
    rows, rules = value.get("questions", ()), value["schema"].get("properties")
    if not isinstance(rules, dict) or not all(isinstance(rule, dict) for rule in rules.values()):
        raise InputError(f"The task's schema does not describe an object's properties. {shape}")
    if not all(isinstance(row, dict) and isinstance(row.get("text"), str) and "id" in row for row in rows):
        raise InputError(f'Each of the task\'s questions needs "id" and "text". {shape}')
    return Order(**{spec.name: value[spec.name] for spec in fields(Order) if spec.name in value})


def _fields(order: Order, attempt: Attempt | None) -> Json:
    wanted, asked = order.schema["properties"], queries.questions(order)
    if "markdown" in wanted and attempt:
        return listing.quoted(attempt, order)
    if "claims" in wanted and order.reads and attempt:
        return gathering.gather(attempt, order)
    if "candidates" in wanted and order.access == "web" and attempt:
        return gathering.scout(attempt, order)
    if "answer" in wanted:
        return listing.compiled(order)
    return {
        "questions": [{"text": question.text} for question in asked],
        "contrarian": [{"question": q.id, "query": f"problems with {queries.split(q.text)[0]}"[:200]} for q in asked],
    }


def shaped(value: Any, schema: Json) -> Any:
    """A value with exactly the schema's fields, and an empty one wherever it has none."""
    if "properties" in schema:
        given = value if isinstance(value, dict) else {}
        return {name: shaped(given.get(name), rule) for name, rule in schema["properties"].items()}
    if schema.get("type") == "array":
        return [shaped(item, schema.get("items", {})) for item in (value or [])[: schema.get("maxItems")]]
    if choices := schema.get("enum"):
        return value if value in choices else next((c for c in ("unknown", "none") if c in choices), choices[0])
    empty = {"string": UNSAID if schema.get("minLength") else "", "boolean": False, "integer": 0, "number": 0}
    return empty.get(str(schema.get("type"))) if value is None else value
