"""`surefoot quote-check`: whether quotes are in their sources, and a claim's figures in its quote."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from surefoot.cli.options import SECONDS, json_option
from surefoot.cli.output import finish, say, say_json, warn
from surefoot.files import parse_json, read_text
from surefoot.text import count, one_line, shorten

if TYPE_CHECKING:
    from surefoot.audit.quote_rows import Result, Row

SHOWN_CHARS = 400


@click.command("quote-check")
@click.argument("file", type=click.Path(readable=False))
@click.option(
    "--timeout",
    metavar="SECONDS",
    type=SECONDS,
    default=20,
    show_default=True,
    help="The limit for fetching one URL.",
)
@json_option
def quote_check(file: str, timeout: float, as_json: bool) -> None:
    """Check that quotes are in their sources, and figures in their quotes.

    FILE (- is stdin) is a JSON list. A source is a URL, or the path of an HTML, PDF or text file. A row with a claim
    also has the claim's figures checked against its quote.

    \b
      [{"source": "report.pdf", "quote": "Sales rose by 12.4%", "claim": "Sales rose 12%"}]

    \b
    matched     the quote is in the source
    mismatch    it is not; the nearest real passage is shown
    unreadable  the source could not be read, so nothing is known

    Exits with 0 when every quote is matched and no figure is refused, and with 1 otherwise.

    \b
    Examples:
      surefoot quote-check quotes.json
      surefoot quote-check quotes.json --json
    """
    from surefoot.audit.quote_rows import check_rows, parse_rows
    from surefoot.config.services import services
    from surefoot.prose.urls import is_url
    from surefoot.sources.network import Network

    name = "The input" if file == "-" else file
    rows = parse_rows(parse_json(read_text(file), name), name)
    network = Network(**services()) if any(is_url(row.source) for row in rows) else Network()
    results = check_rows(rows, network, timeout)
    if as_json:
        say_json([result.to_json() for result in results])
        warn(_summary(results))
    else:
        findings = (_describe(number, *pair) for number, pair in enumerate(zip(rows, results, strict=True), 1))
        say("\n\n".join([*filter(None, findings), _summary(results)]))
    finish(all(result.passes for result in results))


def _describe(number: int, row: "Row", result: "Result") -> str:
    from surefoot.prose.secrets import redact_url

    details = [f"  {label:9}{shorten(text, SHOWN_CHARS)}" for label, text in _details(row, result)]
    if not details:
        return ""
    finding = result.grade if result.grade != "matched" else "figure warning" if result.passes else "figure refused"
    return "\n".join([f"Row {number}: {finding}: {one_line(redact_url(row.source))}", *details])


def _details(row: "Row", result: "Result") -> Iterator[tuple[str, str]]:
    figures = result.figures
    if result.reason:
        yield "reason", result.reason
    if result.grade == "mismatch" or (figures and figures.verdict != "ok"):
        yield "quote", row.quote
    if result.grade == "mismatch":
        yield "nearest", result.nearest or "(nothing in the source is like it)"
    if figures and figures.verdict != "ok":
        yield "claim", row.claim
    if figures and figures.refused:
        yield "refused", f"{'; '.join(figures.refused)} (not in the quote)"
    if figures and figures.warned:
        yield "warning", f"{'; '.join(figures.warned)} (not in the quote as written)"


def _summary(results: list["Result"]) -> str:
    grades = Counter(result.grade for result in results)
    summary = (
        f"Examined {len(results) - grades['unreadable']:,} of {count(len(results), 'quote')}: "
        f"{grades['matched']:,} matched, {grades['mismatch']:,} mismatched, {grades['unreadable']:,} unreadable."
    )
    if verdicts := Counter(result.figures.verdict for result in results if result.figures):
        summary += (
            f"\nFigures of {count(verdicts.total(), 'claim')}: "
            f"{verdicts['ok']:,} ok, {verdicts['warn']:,} with a warning, {verdicts['refused']:,} refused."
        )
    return summary
