"""`surefoot audit`: which of a report's citations hold."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from surefoot.audit.fix import snapshots, write_fixed
from surefoot.audit.html import check_destination, write_page
from surefoot.audit.inputs import find_reports, load_reports
from surefoot.audit.pages import Page, open_pages
from surefoot.audit.problems import KINDS, failing_kinds
from surefoot.audit.result import Audit, audit_report, to_json
from surefoot.audit.summary import summary
from surefoot.config.services import services
from surefoot.documents.reports.report import Report
from surefoot.errors import InputError, did_you_mean
from surefoot.ops import Arg, Caller, Operation, Option, Reply
from surefoot.ops._shared import seconds
from surefoot.sources.network import Network
from surefoot.text import count

WORKER = "Add a blind review by auto, claude, codex or a command."
HTML = "Write the report with its verdicts as one page.  [default: NAME.audit.html]"
FAIL_ON = f"Exit with 1 on: error (the default), warning, never, or kinds separated by commas: {', '.join(KINDS)}."


@dataclass(frozen=True)
class Args:
    reports: Annotated[tuple[str, ...], Arg("Report files, or folders of them.", "REPORT...", path=True)]
    offline: Annotated[bool, Option("Open no page: check markers and the source list only.")] = False
    worker: Annotated[str | None, Option(WORKER, "WORKER", mcp=False)] = None
    html: Annotated[str | None, Option(HTML, "[FILE]", bare="", mcp=False)] = None
    fix: Annotated[bool, Option("Write NAME.fixed.EXT, with dead links replaced by archived ones.", mcp=False)] = False
    fail_on: Annotated[tuple[str, ...], Option(FAIL_ON, "WHAT")] = ("error",)
    exclude: Annotated[tuple[str, ...], Option("Leave these files out of a folder.", "GLOB")] = ()
    all: Annotated[bool, Option("Print every problem, not only the first of each kind.")] = False
    timeout: Annotated[float, seconds("For one page.")] = 20
    deadline: Annotated[float, seconds("For one worker.")] = 300


def audit(caller: Caller, args: Args) -> Reply:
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
    levels, names = _levels(args.fail_on), find_reports(args.reports, args.exclude)
    failing, destination = failing_kinds(levels), _destination(args.html, names)
    _check_options(names, args.fix, args.offline)
    reports, faults = load_reports(names)
    web = None if args.offline else _open_pages(caller, reports, args.timeout)
    audits = [audit_report(report, web, caller.may_open) for report in reports]
    if args.worker:
        from surefoot.ops._audit_worker import proofread  # It loads the engine and the workers.

        audits = [proofread(caller, audit, args.worker, args.deadline) for audit in audits]
    _write_files(caller, audits, failing, destination, args.fix)
    for fault in faults:
        caller.warn(f"Error: {fault}")
    passed = all(audit.passes(failing) for audit in audits)
    results = [to_json(audit, failing) for audit in audits] if caller.wants_json or caller.via == "mcp" else [{}]
    is_single = len(args.reports) == 1 and names == [*args.reports]
    data = results[0] if is_single else {"ok": passed and not faults, "reports": results, "errors": faults}
    return Reply(
        data, _summaries(audits, failing, args.all), 2 if faults else 0 if passed or levels == ["never"] else 1
    )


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
    is_one_file = len(names) == 1 and Path(names[0]).is_file()
    path = Path(page or (Path(names[0]).with_suffix(".audit.html") if is_one_file else "audit.html"))
    check_destination(path)
    return path


def _open_pages(caller: Caller, reports: list[Report], timeout: float) -> dict[str, Page]:
    urls = list(dict.fromkeys(url for report in reports for url in report.urls))
    with caller.progress("Opening sources", len(urls)) as progress:
        return open_pages(urls, Network(**services()), timeout, progress)


def _summaries(audits: list[Audit], failing: frozenset[str], show_all: bool) -> list[tuple[str, str]]:
    lines = [line for audit in audits for line in (*summary(audit, failing, show_all), ("", ""))]
    if len(audits) == 1:
        return lines[:-1]
    return [*lines, (f"{sum(audit.passes(failing) for audit in audits)} of {len(audits)} reports passed.", "")]


def _write_files(caller: Caller, audits: list[Audit], failing: frozenset[str], page: Path | None, fix: bool) -> None:
    if page:
        write_page(page, audits, failing)
        caller.warn(f"Wrote {page}")
    for audit in audits if fix else ():
        if replaced := len(snapshots(audit)):
            links = count(replaced, "dead link")
            caller.warn(f"Wrote {write_fixed(audit)}, with {links} replaced by the archive's copy.")
        else:
            caller.warn(f"{audit.report.name} has no dead link with an archived copy, so no copy was written.")


OPERATION = Operation(args=Args, run=audit, who="lead", section="Checks", read_only=True, uses_web=True)
