"""Finding and running the command that was typed."""

from contextlib import suppress
from importlib import import_module
from typing import Any, get_args

import click

from surefoot import __version__, ops
from surefoot.cli.adapter import command
from surefoot.errors import did_you_mean
from surefoot.ops._operation import Section

# Commands that are not operations yet. A module of the same name in ops/ takes the place of one.
COMMANDS = {
    "Research": {
        "verify": "runs:verify",
    },
    "Checks": {
        "audit": "audit:audit",
        "cite-check": "cite_check:cite_check",
        "quote-check": "quote_check:quote_check",
        "kit": "kit:kit",
        "prepare-routing": "prepare_routing:prepare_routing",
    },
    "For the lead agent": {
        "start": "lead:start",
        "amend": "lead:amend",
        "approve": "lead:approve",
        "next": "lead:next_step",
    },
    "For workers": {
        "brief": "tasks:brief",
        "search": "tasks:search",
        "read": "tasks:read",
        "submit": "tasks:submit",
    },
}
TARGETS = {name: target for section in COMMANDS.values() for name, target in section.items()}


def _find(name: str) -> tuple[str, click.Command]:
    if name == "mcp":
        operation: Any = import_module("surefoot.cli.serve").OPERATION
        return operation.section, command(name, operation)
    if name in ops.names():
        with suppress(*([AttributeError] if name == "verify" else [])):
            operation = ops.load(name)
            return operation.section, command(name, operation)
    module, _, function = TARGETS[name].partition(":")
    section = next(title for title, names in COMMANDS.items() if name in names)
    return section, getattr(import_module(f"surefoot.cli.{module}"), function)


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted({*TARGETS, *ops.names(), "mcp"})

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _find(cmd_name)[1] if cmd_name in self.list_commands(ctx) else None

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        known = self.list_commands(ctx)
        if args[0] not in known and not args[0].startswith("-") and not ctx.resilient_parsing:
            ctx.fail(f"No such command {args[0]!r}.{did_you_mean(args[0], known)}")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        found = [_find(name) for name in self.list_commands(ctx)]
        for title in get_args(Section):
            with formatter.section(title):
                formatter.write_dl([(str(c.name), c.get_short_help_str(80)) for at, c in found if at == title])


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="surefoot", message="%(prog)s %(version)s")
def cli() -> None:
    """Research in which code has found every quote in its source.

    \b
    Examples:
      surefoot tools install research --scope project
      surefoot run research "Where are retries configured?" --yes
      surefoot audit report.md
    """


def dispatch(args: list[str]) -> int:
    try:
        return int(cli.main(args, prog_name="surefoot", standalone_mode=False, windows_expand_args=False) or 0)
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except click.Abort:
        raise KeyboardInterrupt from None
