"""`surefoot kit`: drop-in replacements for the commands of BMAD's recon_kit.py."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from surefoot import files, limits
from surefoot.audit import kit as ledger
from surefoot.cli.output import finish, say_json, warn
from surefoot.documents.reports.memlog import parse_memlog
from surefoot.errors import InputError
from surefoot.slug import DEFAULT_PATTERN, folder_name, slug
from surefoot.text import count

if TYPE_CHECKING:
    from surefoot.documents.reports.report import Report

always_json = click.option("--json", is_flag=True, expose_value=False, help="Accepted; the output is always JSON.")


@click.group()
def kit() -> None:
    """Count and cross-check a deep-recon run's files.

    Each command prints one JSON object. FILE may be - for stdin. Exit 0 is clean, 1 is findings, 2 is bad input.

    \b
    Examples:
      surefoot kit citations research.md
      surefoot kit staleness .memlog.md --type technical
    """


@kit.command()
@click.argument("file", type=click.Path(readable=False))
@always_json
def citations(file: str) -> None:
    """Check a report's [n] markers against its numbered sources.

    \b
    Example:
      surefoot kit citations research.md
    """
    from surefoot.audit import appendix

    result = appendix.citations(_read_report(file))
    say_json(result)
    if not result["markers"]:
        warn(f"{file} has no [n] marker, so nothing was checked. For other ways of citing, use `surefoot audit`.")
    finish(result["ok"])


@kit.command()
@click.argument("file", type=click.Path(readable=False))
@always_json
def tally(file: str) -> None:
    """Count a ledger's entries by type, and its claims by their last status.

    \b
    Example:
      surefoot kit tally .memlog.md
    """
    result = ledger.tally(parse_memlog(files.read_text(file), file))
    say_json(result)
    if not result["entries"]:
        warn(f"{file} has no entries. One reads: - (claim) ref=[1] status=verified class=pricing pub=2026-01 — text")


@kit.command()
@click.argument("file", type=click.Path(readable=False))
@click.option("--windows", metavar="JSON", help="Months by claim class. These beat the pack's.")
@click.option("--type", "research_type", metavar="PACK", help="Take the windows from a pack.")
@click.option("--today", metavar="DATE", help="The day to judge from.")
@always_json
def staleness(file: str, windows: str | None, research_type: str | None, today: str | None) -> None:
    """Give each claim its re-check date. Exits 1 if one is stale, or has a window and no date.

    FILE is a .memlog.md, or a JSON list of {claim, class, pub_date}.

    \b
    Examples:
      surefoot kit staleness claims.json --windows '{"pricing": 3}'
      surefoot kit staleness .memlog.md --type market --today 2026-07-01
    """
    if windows is None and research_type is None:
        raise InputError("""Give the windows with --windows '{"pricing": 3}', or a pack's with --type PACK.""")
    months = {**_pack_windows(research_type), **ledger.read_windows("{}" if windows is None else windows)}
    claims = ledger.read_claims(files.read_text(file), file)
    result = ledger.staleness(claims, months, ledger.read_day(today, "--today"))
    say_json(result)
    if result["undated_count"]:
        warn(f"No date could be read for {count(result['undated_count'], 'claim')}. Undated does not mean fresh.")
    finish(not result["stale_count"] and not result["undated_count"])


@kit.command("slug")
@click.argument("topic")
@click.option("--type", "research_type", required=True, help="The research type's code.")
@click.option("--pattern", default=DEFAULT_PATTERN, show_default=True, help="The folder's name.")
@click.option("--date", metavar="DATE", help="The day in the name; today by default.")
@always_json
def slug_(topic: str, research_type: str, pattern: str, date: str | None) -> None:
    """Name the run folder for a topic.

    \b
    Example:
      surefoot kit slug "Heat pumps in Norway" --type market
    """
    folder = folder_name(pattern, research_type, topic, ledger.read_day(date, "--date"))
    say_json({"topic_slug": slug(topic), "folder": folder})


@kit.command("escape-sources")
@click.argument("file", type=click.Path(readable=False))
@always_json
def escape_sources(file: str) -> None:
    """Turn a report's numbered sources into safe HTML. Exits 1 if a link is not http(s).

    \b
    Example:
      surefoot kit escape-sources research.md
    """
    from surefoot.audit import appendix

    result = appendix.escape_sources(_read_report(file))
    say_json(result)
    finish(not result["invalid_urls"])


def _read_report(file: str) -> "Report":
    from surefoot.audit.loose_tables import read_report

    return read_report(files.read_text(file, limits.REPORT_TEXT_BYTES), file)


def _pack_windows(research_type: str | None) -> ledger.Windows:
    if research_type is None:
        return {}
    from surefoot.config.load import load
    from surefoot.config.packs import load_pack

    pack = load_pack(load(Path.cwd()), research_type)
    for warning in pack.warnings:
        warn(f"Warning: {warning}")
    return pack.freshness
