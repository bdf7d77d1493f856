"""The operations as tools: which are offered, under what names, and with what arguments."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from jsonschema import Draft202012Validator
from mcp import types

from surefoot import ops
from surefoot.errors import InputError
from surefoot.install.catalogue import FOR_WORKERS
from surefoot.model import Json
from surefoot.ops import Arg, Operation
from surefoot.ops._operation import Parameter
from surefoot.text import shorten, well_formed

TYPES = {str: "string", int: "integer", float: "number", bool: "boolean"}
LARGEST_NUMBER = 1e15
HANDLE = {"type": "string", "minLength": 1, "description": "The task's handle: what follows --task in your message."}
REPLY_PART = "reply_part"  # `part` is a flag of `start`
PART = {"type": "integer", "minimum": 1, "description": "Only when a reply says that it goes on in another part."}
AS_JSON = {"type": "boolean", "description": "Reply with JSON."}
TEXT = {"type": "string", "description": "A report's own Markdown, in place of a file."}


@dataclass(frozen=True)
class Tool:
    name: str
    verb: str
    operation: Operation[Any, Any]
    fixed: Mapping[str, str] = field(default_factory=dict)  # arguments that the caller does not get to choose

    @property
    def needs_handle(self) -> bool:
        return self.name.startswith(FOR_WORKERS)

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        every = [*self.operation.parameters(), *(each for group in self.operation.extras().values() for each in group)]
        return {each.name: each for each in every if each.spec.mcp and each.name not in self.fixed}

    @property
    def takes_text(self) -> Parameter | None:
        """The files of a report, which a client that has no files gives as `text`."""
        files = (each for each in self.parameters.values() if isinstance(each.spec, Arg) and each.spec.path)
        return next(files) if self.verb == "audit" else None

    @cached_property
    def schema(self) -> Json:
        properties = {name: _property(each) for name, each in self.parameters.items()} | self._workflow_flags()
        required = [name for name, each in self.parameters.items() if each.required and each is not self.takes_text]
        if "task" in properties:
            properties["task"] = HANDLE
        if self.needs_handle:
            required = list(dict.fromkeys(["task", *required]))
        elif not self.fixed:
            properties["json"] = AS_JSON
        if self.takes_text:
            properties["text"] = TEXT
        properties[REPLY_PART] = PART
        return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}

    def _workflow_flags(self) -> Json:
        """Workflows may give one flag different meanings, so each is told."""
        meanings: dict[str, dict[str, list[str]]] = {}
        for title, group in self.operation.extras().items():
            for each in group:
                choices = f" One of {each.spec.metavar}." if each.spec.suggest else ""
                owners = meanings.setdefault(each.name, {}).setdefault(each.spec.help + choices, [])
                owners.append(title.removeprefix("Flags of "))
        return {
            name: _property(self.parameters[name])
            | {"description": " ".join(f"For {', '.join(owners)}: {text}" for text, owners in texts.items())}
            for name, texts in meanings.items()
        }

    def described(self) -> types.Tool:
        operation = self.operation
        paragraphs = [text for text in operation.help.split("\n\n") if not text.startswith("\b\nExample")]
        description = "\n\n".join(text.removeprefix("\b\n") for text in paragraphs)
        if self.needs_handle:
            description = f"`surefoot {self.verb} --task HANDLE`, for a worker. {description}"
        hints = types.ToolAnnotations(
            read_only_hint=operation.read_only, destructive_hint=False, open_world_hint=operation.uses_web
        )
        return types.Tool(name=self.name, description=description, input_schema=self.schema, annotations=hints)

    def checked(self, given: Json) -> Json:
        """The arguments, if they fit the schema. Models send null for what they leave out, and one item for a list."""
        values = {name: value for name, value in given.items() if value is not None}
        for name, each in self.parameters.items():
            if each.many and isinstance(values.get(name), str):
                values[name] = [values[name]]
        faults = [
            f"{'.'.join(map(str, error.path)) or 'arguments'}: {shorten(error.message, 200)}"
            for error in Draft202012Validator(self.schema).iter_errors(values)
        ]
        faults += [f"{name}: {fault}" for name, value in values.items() if (fault := _unlike_an_argument(value))]
        if faults:
            raise InputError(f"{'; '.join(faults)}. {self.name} takes: {', '.join(self.schema['properties'])}.")
        # JSON does not tell 1.0 from 1.
        kinds = {REPLY_PART: int} | {name: each.kind for name, each in self.parameters.items() if not each.many}
        return {name: kinds[name](value) if name in kinds else value for name, value in values.items()} | {**self.fixed}


def _unlike_an_argument(value: object) -> str:
    """JSON can hold what no command line does, and so what no verb expects."""
    if isinstance(value, list):
        return next(filter(None, (_unlike_an_argument(item) for item in value if not isinstance(item, list))), "")
    if isinstance(value, str):
        return "holds a NUL or half a surrogate pair" if "\0" in value or value != well_formed(value) else ""
    return "is no usable number" if isinstance(value, int | float) and not abs(value) < LARGEST_NUMBER else ""


def for_project() -> Iterator[Tool]:
    for verb in ops.names():
        operation = ops.load(verb)
        if isinstance(operation, Operation) and operation.who != "user":
            yield Tool(verb, verb, operation)
            if operation.who == "worker":
                yield Tool(FOR_WORKERS + verb, verb, operation)


def for_task(task: str) -> Iterator[Tool]:
    """An unattended worker has its brief already, and gives its result as its answer."""
    for verb in ("search", "read"):
        operation = ops.load(verb)
        assert isinstance(operation, Operation)
        yield Tool(verb, verb, operation, {"task": task})


def _property(parameter: Parameter) -> Json:
    spec = parameter.spec
    rule: Json = {"type": TYPES.get(parameter.kind, "string")}
    if parameter.choices:
        rule["enum"] = list(parameter.choices)
    if spec.above is not None:
        rule["exclusiveMinimum"] = spec.above
    if spec.at_most is not None:
        rule["maximum"] = spec.at_most
    if parameter.many:
        rule = {"type": "array", "items": rule} | ({"minItems": 1} if parameter.required else {})
    return rule | ({"description": spec.help} if spec.help else {})
