"""The workflows' flags as options of a command."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import click

from surefoot.engine import flags
from surefoot.engine import workflow as base
from surefoot.model import Json

workflow_argument = click.Choice(base.names())


class WorkflowCommand(click.Command):
    """A command that takes every workflow's flags; the engine refuses those that are not the chosen one's."""

    @cached_property
    def _groups(self) -> dict[str, tuple[base.Flag, ...]]:
        return {"every workflow": flags.COMMON} | {name: base.load(name).flags for name in base.names()}

    @cached_property
    def _options(self) -> dict[str, click.Option]:
        by_name: dict[str, list[base.Flag]] = {}
        for group in self._groups.values():
            for flag in group:
                by_name.setdefault(flag.name, []).append(flag)
        return {
            name: _option(same[0], {value for flag in same for value in flag.choices}) for name, same in by_name.items()
        }

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        return [*super().get_params(ctx), *self._options.values()]

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        own: dict[str, Sequence[click.Parameter]] = {"Options": super().get_params(ctx)}
        shared = {f"Flags of {name}": [_option(flag) for flag in group] for name, group in self._groups.items()}
        for title, params in {**own, **shared}.items():
            with formatter.section(title):
                formatter.write_dl(
                    [row for param in params if isinstance(param, click.Option) and (row := param.get_help_record(ctx))]
                )


def _option(flag: base.Flag, completions: set[str] | None = None) -> click.Option:
    return click.Option(
        [flags.spelling(flag.name), flag.name],
        type=click.Path() if flag.name in flags.PATHS else flag.kind,
        is_flag=flag.kind is bool,
        multiple=flag.multiple,
        help=flag.help,
        metavar="|".join(flag.choices) or flag.metavar or None,
        shell_complete=(lambda ctx, param, typed: sorted(v for v in completions if v.startswith(typed)))
        if completions
        else None,
    )


def given(values: Mapping[str, Any]) -> Json:
    """The flags that were typed, as `Frame.options` keeps them."""
    typed = {name: value for name, value in values.items() if value is not None and value is not False and value != ()}
    return {name: list(value) if isinstance(value, tuple) else value for name, value in sorted(typed.items())}


def question_text(question: str) -> str:
    from surefoot import limits
    from surefoot.files import read_text

    return read_text("-", limits.CONTEXT_BYTES) if question == "-" else question
