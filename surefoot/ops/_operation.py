"""What a verb is made of."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import MISSING, dataclass, fields
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Generic, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

A = TypeVar("A")
R = TypeVar("R")
REQUIRED = object()

Section = Literal["Research", "Checks", "Set-up", "For the lead agent", "For workers"]
Styled = Sequence[tuple[str, str]]  # lines, each with its tone: error, warning, pass, aside or ""


@dataclass(frozen=True)
class Option:
    """Marks a field as `--its-name`, in `Annotated[TYPE, Option(...)]`.

    TYPE is str, int, float, bool, a `Literal` of strings, one of those `| None`, or `tuple[TYPE, ...]` for one that
    repeats. A field with no default is required. `bool | None` gives `--name/--no-name`.
    """

    help: str = ""
    metavar: str = ""
    flag: str = ""  # its spelling, where that is not the field's name
    path: bool = False  # It names a file or folder, which the MCP server keeps inside the project.
    choices: Sequence[str] = ()  # where they cannot be a `Literal`
    suggest: Callable[[], Iterable[str]] | None = None  # for the shell to complete; other values are let through
    above: float | None = None
    at_most: float | None = None
    envvar: str = ""
    bare: str | None = None  # its value when the flag is given without one
    show_default: bool = False
    mcp: bool = True  # False keeps it from MCP clients: it starts a program, writes a file or suits only a terminal.


@dataclass(frozen=True)
class Arg(Option):
    """Marks a field as a positional argument."""

    free_text: bool = False  # It may start with a dash, as in '--force-with-lease meaning'.


@dataclass(frozen=True)
class Parameter:
    name: str
    spec: Option
    kind: type = str
    default: Any = REQUIRED
    many: bool = False
    choices: Sequence[str] = ()

    @property
    def required(self) -> bool:
        return self.default is REQUIRED


@dataclass(frozen=True)
class Extra:
    """Marks a dict field that gathers options known only at run time. It holds those that were given."""

    groups: Callable[[], Mapping[str, Sequence[Parameter]]]  # by their heading in the help


class Caller:
    """Whoever called a verb, and all that the verb may say or ask before it returns. This one is deaf."""

    via: Literal["cli", "mcp"] = "cli"
    can_ask = False  # A person is there to answer `confirm`.
    can_redraw = False  # There is a screen for `board`'s passing lines.
    wants_json = False
    confined = False  # It is a worker whose harness gives it no tool but those of its task.

    def warn(self, text: str) -> None:
        """Say something that is not part of the result."""

    def may_open(self, folder: Path) -> bool:
        """Whether files that no argument names, such as those that a report cites, may be looked for there."""
        return True

    def confirm(self, question: str) -> bool:
        return False

    @contextmanager
    def progress(self, label: str, total: int) -> Iterator[Callable[[], None]]:
        """Gives a function to call as each of `total` things is done. It raises if the call has been cancelled."""
        yield lambda: None

    def board(self, lasting: Sequence[str], passing: Sequence[str]) -> None:
        """Add lines to a log, and replace the lines that pass under it."""


@dataclass(frozen=True)
class Reply:
    """What `run` returns when its text or exit code needs more than its JSON holds."""

    data: object  # what --json prints
    text: str | Styled | None  # None prints the JSON
    exit_code: int = 0


@dataclass(frozen=True, kw_only=True)
class Operation(Generic[A, R]):
    args: type[A]  # a dataclass, each field of which is marked with `Arg`, `Option` or `Extra`
    run: Callable[[Caller, A], R]  # returns what --json prints, or a `Reply`. Its docstring is the help.
    text: Callable[[R], str | Styled | None] = lambda result: None
    exit_code: Callable[[R], int] = lambda result: 0
    who: Literal["worker", "lead", "user"] = "user"  # the least trusted caller. A user's verb is not offered over MCP.
    section: Section = "Research"
    read_only: bool = False  # It changes nothing but Surefoot's own record of what was read.
    uses_web: bool = False
    needs_person: bool = False  # An MCP client must ask its user before each call.

    @property
    def help(self) -> str:
        return inspect.getdoc(self.run) or ""

    def call(self, caller: Caller, values: Mapping[str, Any]) -> Reply:
        result = self.run(caller, self._bind(values))
        return result if isinstance(result, Reply) else Reply(result, self.text(result), self.exit_code(result))

    def parameters(self) -> list[Parameter]:
        return [
            _parameter(name, kind, mark, default)
            for name, kind, mark, default in self._fields()
            if isinstance(mark, Option)
        ]

    def extras(self) -> Mapping[str, Sequence[Parameter]]:
        return next((mark.groups() for _, _, mark, _ in self._fields() if isinstance(mark, Extra)), {})

    def _bind(self, values: Mapping[str, Any]) -> A:
        """The arguments, from values of the right types. What is None or absent takes its default."""
        given = {name: value for name, value in values.items() if value is not None and value not in ((), [])}
        own = {each.name: each for each in self.parameters()}
        bound: dict[str, Any] = {
            name: tuple(value) if own[name].many else value for name, value in given.items() if name in own
        }
        for field, _, mark, _ in self._fields():
            if isinstance(mark, Extra):
                rest = {name: value for name, value in sorted(given.items()) if name not in own and value is not False}
                bound[field] = {name: list(v) if isinstance(v, tuple) else v for name, v in rest.items()}
        return self.args(**bound)

    def _fields(self) -> Iterator[tuple[str, Any, Option | Extra, Any]]:
        hints = get_type_hints(self.args, include_extras=True)
        for field in fields(self.args):  # type: ignore[arg-type]
            kind, mark = get_args(hints[field.name])
            yield field.name, kind, mark, REQUIRED if field.default is MISSING else field.default


@dataclass(frozen=True, kw_only=True)
class Group:
    """A verb such as `tools`, which only holds others."""

    help: str
    section: Section
    operations: Mapping[str, Operation[Any, Any]]


def _parameter(name: str, kind: Any, spec: Option, default: Any) -> Parameter:
    if get_origin(kind) in (Union, UnionType):
        (kind,) = (each for each in get_args(kind) if each is not NoneType)
    if many := get_origin(kind) is tuple:
        kind = get_args(kind)[0]
    if get_origin(kind) is Literal:
        return Parameter(name, spec, str, default, many, get_args(kind))
    return Parameter(name, spec, kind, default, many, spec.choices)
