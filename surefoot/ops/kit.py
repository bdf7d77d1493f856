"""`surefoot kit`: drop-in replacements for the commands of BMAD's recon_kit.py."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from surefoot import files, limits
from surefoot.audit import appendix, kit
from surefoot.audit.loose_tables import read_report
from surefoot.config.load import load
from surefoot.config.packs import load_pack
from surefoot.documents.reports.memlog import parse_memlog
from surefoot.documents.reports.report import Report
from surefoot.errors import InputError
from surefoot.ops import Arg, Caller, Group, Operation, Option, Reply
from surefoot.slug import DEFAULT_PATTERN, folder_name, slug
from surefoot.text import count

HELP = """Count and cross-check a deep-recon run's files.

Each command prints one JSON object. FILE may be - for stdin. Exit 0 is clean, 1 is findings, 2 is bad input.

\b
Examples:
  surefoot kit citations research.md
  surefoot kit staleness .memlog.md --type technical
"""


@dataclass(frozen=True)
class FileArgs:
    file: Annotated[str, Arg(metavar="FILE", path=True)]


@dataclass(frozen=True)
class StalenessArgs(FileArgs):
    windows: Annotated[str | None, Option("Months by claim class. These beat the pack's.", "JSON")] = None
    pack: Annotated[str | None, Option("Take the windows from a pack.", "PACK", flag="--type")] = None
    today: Annotated[str | None, Option("The day to judge from.", "DATE")] = None


@dataclass(frozen=True)
class SlugArgs:
    topic: Annotated[str, Arg(metavar="TOPIC")]
    pack: Annotated[str, Option("The research type's code.", flag="--type")]
    pattern: Annotated[str, Option("The folder's name.", show_default=True)] = DEFAULT_PATTERN
    date: Annotated[str | None, Option("The day in the name; today by default.", "DATE")] = None


def citations(caller: Caller, args: FileArgs) -> Reply:
    """Check a report's [n] markers against its numbered sources.

    \b
    Example:
      surefoot kit citations research.md
    """
    result = appendix.citations(_read_report(args.file))
    if not result["markers"]:
        advice = "For other ways of citing, use `surefoot audit`."
        caller.warn(f"{args.file} has no [n] marker, so nothing was checked. {advice}")
    return Reply(result, None, 0 if result["ok"] else 1)


def tally(caller: Caller, args: FileArgs) -> Reply:
    """Count a ledger's entries by type, and its claims by their last status.

    \b
    Example:
      surefoot kit tally .memlog.md
    """
    result = kit.tally(parse_memlog(files.read_text(args.file), args.file))
    if not result["entries"]:
        example = "- (claim) ref=[1] status=verified class=pricing pub=2026-01 — text"
        caller.warn(f"{args.file} has no entries. One reads: {example}")
    return Reply(result, None)


def staleness(caller: Caller, args: StalenessArgs) -> Reply:
    """Give each claim its re-check date. Exits 1 if one is stale, or has a window and no date.

    FILE is a .memlog.md, or a JSON list of {claim, class, pub_date}.

    \b
    Examples:
      surefoot kit staleness claims.json --windows '{"pricing": 3}'
      surefoot kit staleness .memlog.md --type market --today 2026-07-01
    """
    if args.windows is None and args.pack is None:
        raise InputError("""Give the windows with --windows '{"pricing": 3}', or a pack's with --type PACK.""")
    months = {**_pack_windows(caller, args.pack), **kit.read_windows("{}" if args.windows is None else args.windows)}
    claims = kit.read_claims(files.read_text(args.file), args.file)
    result = kit.staleness(claims, months, kit.read_day(args.today, "--today"))
    if undated := result["undated_count"]:
        caller.warn(f"No date could be read for {count(undated, 'claim')}. Undated does not mean fresh.")
    return Reply(result, None, 1 if result["stale_count"] or undated else 0)


def name_folder(caller: Caller, args: SlugArgs) -> Reply:
    """Name the run folder for a topic.

    \b
    Example:
      surefoot kit slug "Heat pumps in Norway" --type market
    """
    folder = folder_name(args.pattern, args.pack, args.topic, kit.read_day(args.date, "--date"))
    return Reply({"topic_slug": slug(args.topic), "folder": folder}, None)


def escape_sources(caller: Caller, args: FileArgs) -> Reply:
    """Turn a report's numbered sources into safe HTML. Exits 1 if a link is not http(s).

    \b
    Example:
      surefoot kit escape-sources research.md
    """
    result = appendix.escape_sources(_read_report(args.file))
    return Reply(result, None, 1 if result["invalid_urls"] else 0)


def _read_report(file: str) -> Report:
    return read_report(files.read_text(file, limits.REPORT_TEXT_BYTES), file)


def _pack_windows(caller: Caller, name: str | None) -> kit.Windows:
    if name is None:
        return {}
    pack = load_pack(load(Path.cwd()), name)
    for warning in pack.warnings:
        caller.warn(f"Warning: {warning}")
    return pack.freshness


OPERATION = Group(
    help=HELP,
    section="Checks",
    operations={
        "citations": Operation(args=FileArgs, run=citations, read_only=True),
        "tally": Operation(args=FileArgs, run=tally, read_only=True),
        "staleness": Operation(args=StalenessArgs, run=staleness, read_only=True),
        "slug": Operation(args=SlugArgs, run=name_folder, read_only=True),
        "escape-sources": Operation(args=FileArgs, run=escape_sources, read_only=True),
    },
)
