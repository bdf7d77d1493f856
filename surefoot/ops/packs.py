"""`surefoot packs`: the research types that `--type` takes."""

from dataclasses import asdict, dataclass
from pathlib import Path
from textwrap import fill
from typing import Annotated, Any, Literal

from surefoot.config.load import Config, load
from surefoot.config.packs import list_packs, load_pack
from surefoot.config.scaffold import new_pack
from surefoot.errors import InputError
from surefoot.ops import Arg, Caller, Group, Operation, Option, Reply
from surefoot.ops._shared import NoArgs
from surefoot.pack import Pack
from surefoot.text import count, one_line

WIDTH = 100
HELP = """List, read or start research packs.

\b
Examples:
  surefoot packs list
  surefoot packs show technical
  surefoot packs new vendor-risk
"""


def list_(caller: Caller, args: NoArgs) -> Reply:
    """List the research types that are on, and when to use each.

    \b
    Example:
      surefoot packs list --json
    """
    config = load(Path.cwd())
    found = list_packs(config)
    _warn_of(caller, config, found)
    width = max((len(pack.code) for pack in found), default=0)
    lines = [f"{pack.code:<{width}}  {one_line(pack.when or pack.name)}" for pack in found]
    none = "Every research type is turned off. Add one with `surefoot packs new CODE`."
    return Reply([_document(config, pack) for pack in found], "\n".join(lines) or none)


def _codes() -> list[str]:
    try:
        return [pack.code for pack in list_packs(load(Path.cwd()))]
    except InputError:
        return []


@dataclass(frozen=True)
class ShowArgs:
    code: Annotated[str, Arg(suggest=_codes)]


def show(caller: Caller, args: ShowArgs) -> Reply:
    """Show a pack as Surefoot reads it.

    \b
    Example:
      surefoot packs show market
    """
    config = load(Path.cwd())
    pack = load_pack(config, args.code)
    _warn_of(caller, config, [pack])
    return Reply(_document(config, pack), _card(pack))


@dataclass(frozen=True)
class NewArgs:
    code: Annotated[str, Arg()]
    name: Annotated[str, Option("Its name for people.")] = ""
    when: Annotated[str, Option("The questions that it suits; a type is chosen by this.")] = ""
    like: Annotated[str | None, Option("Start from a copy of a shipped pack.", "PACK", flag="--from")] = None
    scope: Annotated[
        Literal["project", "personal", "user"], Option("The config file that registers it.", show_default=True)
    ] = "project"


def new(caller: Caller, args: NewArgs) -> Reply:
    """Write a pack to edit, and register it. A shipped pack's CODE gives a copy that takes its place.

    \b
    Examples:
      surefoot packs new vendor-risk --when "Whether a supplier is safe to depend on."
      surefoot packs new databases --from technical
    """
    path = new_pack(load(Path.cwd()), args.scope, args.code, args.name, args.when, args.like)
    said = f"Registered {path.stem}. Edit {path}, then check it with `surefoot packs show {path.stem}`."
    return Reply({"code": path.stem, "path": str(path)}, said)


def _warn_of(caller: Caller, config: Config, found: list[Pack]) -> None:
    for warning in (*config.warnings, *(warning for pack in found for warning in pack.warnings)):
        caller.warn(f"Warning: {warning}")


def _document(config: Config, pack: Pack) -> dict[str, Any]:
    layer = next(layer for entry, layer in config.entries["research_types"] if entry["code"] == pack.code)
    return {**asdict(pack), "origin": layer.label}


def _card(pack: Pack) -> str:
    width = max(map(len, pack.classes), default=0)
    sections = {
        f"{pack.name} ({pack.code})": [pack.when],
        "Dimensions, most important first": [
            f"{number}. {each.name}" + (f": {each.ask}" if each.ask != each.name else "")
            for number, each in enumerate(pack.dimensions, 1)
        ],
        "Craft": pack.craft.split("\n"),
        "Claim classes": [f"{code:<{width}}  {_rules(pack, code)}" for code in pack.classes],
        "A second source": [pack.two_source_note],
        "Feeds": [", ".join(pack.feeds)],
        "Privacy": ["People's handles and addresses are kept out of the report." if pack.anonymise else ""],
    }
    return "\n\n".join("\n".join([title, *map(_wrapped, lines)]) for title, lines in sections.items() if any(lines))


def _rules(pack: Pack, code: str) -> str:
    months = pack.freshness.get(code)
    if months is None:
        window = "never stale" if code in pack.freshness else "no window of its own"
    else:
        window = f"stale after {count(months, 'month')}" if months else "always re-check"
    return f"{window}; needs two sources" if code in pack.two_source else window


def _wrapped(line: str) -> str:
    return fill(line, WIDTH, initial_indent="  ", subsequent_indent="    ", break_on_hyphens=False)


OPERATION = Group(
    help=HELP,
    section="Set-up",
    operations={
        "list": Operation(args=NoArgs, run=list_),
        "show": Operation(args=ShowArgs, run=show),
        "new": Operation(args=NewArgs, run=new),
    },
)
