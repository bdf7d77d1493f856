"""An operation as a click command."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import click

from surefoot.cli.output import Terminal, say_json, say_text
from surefoot.ops import Arg, Group, Operation
from surefoot.ops._operation import Parameter


def command(name: str, operation: Operation[Any, Any] | Group) -> click.Command:
    if isinstance(operation, Group):
        members = [command(*member) for member in operation.operations.items()]
        return click.Group(name, members, help=operation.help)
    return OperationCommand(name, operation)


class OperationCommand(click.Command):
    def __init__(self, name: str, operation: Operation[Any, Any]) -> None:
        self._operation, self._extras = operation, operation.extras()
        self._own = [
            *(_click_parameter(each) for each in operation.parameters()),
            click.Option(["--json", "as_json"], is_flag=True, help="Print one JSON document."),
        ]
        namesakes: dict[str, list[Parameter]] = {}
        for each in (each for group in self._extras.values() for each in group):
            namesakes.setdefault(each.name, []).append(each)
        extras = [_click_parameter(*same) for same in namesakes.values()]
        super().__init__(name, params=[*self._own, *extras], callback=self._call, help=operation.help)

    def _call(self, as_json: bool, **values: Any) -> int:
        reply = self._operation.call(Terminal(as_json), values)
        if as_json or reply.text is None:
            say_json(reply.data)
        else:
            say_text(reply.text)
        return reply.exit_code

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if any(isinstance(each.spec, Arg) and each.spec.free_text for each in self._operation.parameters()):
            # No option's name holds a space, so this is text. The space in front keeps click from taking it for one.
            args = [f" {arg}" if re.match(r"-[^=\s]*\s", arg) else arg for arg in args]
        return super().parse_args(ctx, args)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        extras = {title: [_click_parameter(each) for each in group] for title, group in self._extras.items()}
        own: list[Any] = [*self._own, self.get_help_option(ctx)]
        for title, params in {"Options": own, **extras}.items():
            rows = [row for each in params if isinstance(each, click.Option) and (row := each.get_help_record(ctx))]
            with formatter.section(title):
                formatter.write_dl(rows)


class FiniteRange(click.FloatRange):
    """NaN lies in every range, and as a time limit would never be reached."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if math.isnan(number := super().convert(value, param, ctx)):
            self.fail("nan is no number.", param, ctx)
        return number


def _click_parameter(first: Parameter, *namesakes: Parameter) -> click.Parameter:
    spec = first.spec
    suggestions = [each.spec.suggest for each in (first, *namesakes) if each.spec.suggest]
    common: dict[str, Any] = {
        "type": _click_type(first),
        "required": first.required,
        "metavar": spec.metavar or None,
        "envvar": spec.envvar or None,
        "shell_complete": _completer(suggestions) if suggestions else None,
    }
    if isinstance(spec, Arg):
        return click.Argument([first.name], nargs=-1 if first.many else 1, **common)
    flag = spec.flag or f"--{first.name.replace('_', '-')}"
    if first.kind is bool:
        flag += f"/--no-{flag[2:]}" if first.default is None else ""
        common |= {"is_flag": True, "default": first.default}
    if spec.bare is not None:
        common |= {"is_flag": False, "flag_value": spec.bare}
    if spec.show_default:
        common |= {"default": first.default, "show_default": True}
    return click.Option([flag, first.name], multiple=first.many, help=spec.help, **common)


def _click_type(parameter: Parameter) -> Any:
    spec = parameter.spec
    if parameter.choices:
        return click.Choice(parameter.choices)
    if spec.path:
        return click.Path(readable=False)
    if spec.above is None and spec.at_most is None:
        return parameter.kind
    if parameter.kind is int:
        least, most = (None if bound is None else int(bound) for bound in (spec.above, spec.at_most))
        return click.IntRange(None if least is None else least + 1, most)
    return FiniteRange(spec.above, spec.at_most, min_open=True)


def _completer(suggestions: Sequence[Callable[[], Iterable[str]]]) -> Callable[[Any, Any, str], list[str]]:
    return lambda ctx, param, typed: sorted({v for values in suggestions for v in values() if v.startswith(typed)})
