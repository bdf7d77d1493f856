"""The workflows and their flags, as arguments of `start`, `amend` and `run`."""

from functools import cache
from typing import Annotated

from surefoot.engine import flags, workflow
from surefoot.model import Json
from surefoot.ops._operation import Arg, Extra, Option, Parameter


@cache
def _groups() -> dict[str, list[Parameter]]:
    """Every workflow's flags are taken. The engine refuses those, and the values, that are not the chosen one's."""
    groups = {"every workflow": flags.COMMON} | {name: workflow.load(name).flags for name in workflow.names()}
    return {f"Flags of {name}": [_parameter(flag) for flag in group] for name, group in groups.items()}


def _parameter(flag: workflow.Flag) -> Parameter:
    spec = Option(
        flag.help,
        "|".join(flag.choices) or flag.metavar,
        path=flag.name in flags.PATHS,
        suggest=(lambda: flag.choices) if flag.choices else None,
    )
    return Parameter(flag.name, spec, flag.kind, False if flag.kind is bool else None, flag.multiple)


WORKFLOW = Arg("The kind of research.", "WORKFLOW", choices=workflow.names())
WorkflowFlags = Annotated[Json, Extra(_groups)]  # those that were given, as `Frame.options` keeps them
