"""`surefoot audit`: which of a report's citations hold."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from surefoot import limits
from surefoot.audit.problems import KINDS, failing_kinds
from surefoot.cli.options import SECONDS, json_option
from surefoot.cli.output import finish, say_json, warn
from surefoot.errors import InputError, did_you_mean
from surefoot.text import count, printable

if TYPE_CHECKING:
    from surefoot.audit.pages import Page
    from surefoot.audit.result import Audit
    from surefoot.documents.reports.report import Report

STYLES: dict[str, dict[str, Any]] = {
    "error": {"fg": "red", "bold": True},
    "warning": {"fg": "yellow", "bold": True},
    "pass": {"fg": "green", "bold": True},
    "aside": {"dim": True},
}


@click.command()
@click.argument("arguments", metavar="REPORT...", type=click.Path(readable=False), nargs=-1, required=True)
@click.option("--offline", is_flag=True, help="Open no page: check markers and the source list only.")
@click.option("--worker", metavar="WORKER", help="Add a blind review by auto, claude, codex or a command.")
@click.option(
    "--html",
    "page",
    metavar="[FILE]",
    is_flag=False,
    flag_value="",
    help="Write the report with its verdicts as one page.  [default: NAME.audit.html]",
)
@click.option("--fix", is_flag=True, help="Write NAME.fixed.EXT, with dead links replaced by archived ones.")
@click.option(
    "--fail-on",
    metavar="WHAT",
    multiple=True,
    default=["error"],
    help=f"Exit with 1 on: error (the default), warning, never, or kinds separated by commas: {', '.join(KINDS)}.",
)
@click.option("--exclude", metavar="GLOB", multiple=True, help="Leave these files out of a folder.")
@click.option("--all", "show_all", is_flag=True, help="Print every problem, not only the first of each kind.")
@click.option("--timeout", metavar="SECONDS", type=SECONDS, default=20, show_default=True, help="For one page.")
@click.option("--deadline", metavar="SECONDS", type=SECONDS, default=300, show_default=True, help="For one worker.")
@json_option
def audit(
    arguments: tuple[str, ...],
    offline: bool,
    worker: str | None,
    page: str | None,
    fix: bool,
    fail_on: tuple[str, ...],
    exclude: tuple[str, ...],
    show_all: bool,
    timeout: float,
    deadline: float,
    as_json: bool,
) -> None:
    """Check the citations of anyone's research report.

    Opens each cited page and looks there for the sentence's quotations and figures. A REPORT is a Markdown, text,
    HTML, .docx or PDF file, a folder of them, or - for stdin. It is never changed.

    Exits with 0 when the report passes, 1 on errors or when nothing could be checked, and 2 on bad input.

    \b
    Examples:
      surefoot audit report.md
      surefoot audit report.docx --html --fix
      surefoot audit report.pdf --worker claude
      surefoot audit docs/research --offline --fail-on warning
    """
    from surefoot.audit.inputs import find_reports, load_reports
    from surefoot.audit.result import audit_report

    levels, names = _levels(fail_on), find_reports(arguments, exclude)
    failing, destination = failing_kinds(levels), _destination(page, names)
    _check_options(names, fix, offline)
    reports, faults = load_reports(names)
    web = None if offline else _open_pages(reports, timeout)
    audits = [audit_report(report, web) for report in reports]
    if worker:
        audits = [_review(audit, worker, deadline) for audit in audits]
    if as_json:
        _say_json(audits, failing, faults, is_single=len(arguments) == 1 and names == [*arguments])
    else:
        _say_summaries(audits, failing, show_all)
    _write_files(audits, failing, destination, fix)
    if faults:
        raise InputError("\n".join(faults))
    finish(levels == ["never"] or all(audit.passes(failing) for audit in audits))


def _levels(fail_on: tuple[str, ...]) -> list[str]:
    levels = [level.strip() for value in fail_on for level in value.split(",")]
    known = ["error", "warning", "never", *KINDS]
    for level in levels:
        if level not in known:
            raise InputError(f"--fail-on has no {level!r}.{did_you_mean(level, known)} Choose from {', '.join(known)}.")
    return levels


def _check_options(names: list[str], fix: bool, offline: bool) -> None:
    if fix and offline:
        raise InputError("--fix has to open the links to know which are dead. Leave out --offline.")
    if fix and "-" in names:
        raise InputError("--fix writes a copy beside the report, and stdin has no place. Save the report to a file.")


def _destination(page: str | None, names: list[str]) -> Path | None:
    if page is None:
        return None
    from surefoot.audit.html import check_destination

    is_one_file = len(names) == 1 and Path(names[0]).is_file()
    path = Path(page or (Path(names[0]).with_suffix(".audit.html") if is_one_file else "audit.html"))
    check_destination(path)
    return path


def _open_pages(reports: list["Report"], timeout: float) -> dict[str, "Page"]:
    from surefoot.audit.pages import open_pages
    from surefoot.config.services import services
    from surefoot.sources.network import Network

    urls = list(dict.fromkeys(url for report in reports for url in report.urls))
    if len(urls) > limits.URLS_IN_FILE:
        limit = f"the limit is {limits.URLS_IN_FILE:,}"
        raise InputError(f"There are {len(urls):,} sources, and {limit}. Audit less at once, or use --offline.")
    with _progress("Opening sources", len(urls)) as progress:
        return open_pages(urls, Network(**services()), timeout, progress)


def _review(audit: "Audit", worker: str, deadline: float) -> "Audit":
    from surefoot.audit.review import NoReviewError, review, reviewable
    from surefoot.workers import oneshot

    def ask(brief: str, schema: dict[str, Any]) -> dict[str, Any]:
        try:
            return oneshot.ask(worker, "verifier", brief, schema, deadline=deadline)
        except oneshot.WorkerError as error:
            raise NoReviewError(str(error)) from None

    with _progress("Reviewing", len(reviewable(audit))) as progress:
        return review(audit, ask, progress)


@contextmanager
def _progress(label: str, total: int) -> Iterator[Callable[[], None]]:
    hidden = not total or not sys.stderr.isatty()
    with click.progressbar(length=total, label=label, show_pos=True, hidden=hidden, file=sys.stderr) as bar:
        yield lambda: bar.update(1)


def _say_json(audits: list["Audit"], failing: frozenset[str], faults: list[str], is_single: bool) -> None:
    from surefoot.audit.result import to_json

    results = [to_json(audit, failing) for audit in audits]
    ok = not faults and all(result["ok"] for result in results)
    say_json(results[0] if is_single else {"ok": ok, "reports": results, "errors": faults})


def _say_summaries(audits: list["Audit"], failing: frozenset[str], show_all: bool) -> None:
    from surefoot.audit.summary import summary

    for number, audit in enumerate(audits):
        if number:
            click.echo()
        for line, tone in summary(audit, failing, show_all):
            click.secho(printable(line), **STYLES.get(tone, {"reset": False}))
    if len(audits) > 1:
        click.echo(f"\n{sum(audit.passes(failing) for audit in audits)} of {len(audits)} reports passed.")


def _write_files(audits: list["Audit"], failing: frozenset[str], destination: Path | None, fix: bool) -> None:
    from surefoot.audit.fix import snapshots, write_fixed
    from surefoot.audit.html import write_page

    if destination:
        write_page(destination, audits, failing)
        warn(f"Wrote {destination}")
    for audit in audits if fix else ():
        if replaced := len(snapshots(audit)):
            warn(f"Wrote {write_fixed(audit)}, with {count(replaced, 'dead link')} replaced by the archive's copy.")
        else:
            warn(f"{audit.report.name} has no dead link with an archived copy, so no copy was written.")
