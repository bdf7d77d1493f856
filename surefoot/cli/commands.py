"""Finding and running the command that was typed."""

from importlib import import_module
from typing import Any, get_args

import click

from surefoot import __version__, ops
from surefoot.cli.adapter import command
from surefoot.errors import did_you_mean
from surefoot.ops._operation import Section


def _load(name: str) -> ops.Operation[Any, Any] | ops.Group:
    return import_module("surefoot.cli.serve").OPERATION if name == "mcp" else ops.load(name)


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted([*ops.names(), "mcp"])

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return command(cmd_name, _load(cmd_name)) if cmd_name in self.list_commands(ctx) else None

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        known = self.list_commands(ctx)
        if args[0] not in known and not args[0].startswith("-") and not ctx.resilient_parsing:
            ctx.fail(f"No such command {args[0]!r}.{did_you_mean(args[0], known)}")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        every = {name: _load(name) for name in self.list_commands(ctx)}
        for title in get_args(Section):
            commands = [command(name, each) for name, each in every.items() if each.section == title]
            with formatter.section(title):
                formatter.write_dl([(str(each.name), each.get_short_help_str(100)) for each in commands])


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="surefoot", message="%(prog)s %(version)s")
def cli() -> None:
    """Research with every sentence checked against its source.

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
