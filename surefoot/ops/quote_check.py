"""`surefoot quote-check`: whether quotes are in their sources, and a claim's figures in its quote."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

from surefoot.audit.quote_rows import Result, Row, check_rows, parse_rows
from surefoot.config.services import services
from surefoot.files import parse_json, read_text
from surefoot.ops import Arg, Caller, Operation, Reply
from surefoot.ops._shared import seconds
from surefoot.prose.secrets import redact_url
from surefoot.sources import readers
from surefoot.sources.network import Network
from surefoot.text import count, one_line, shorten

SHOWN_CHARS = 400


@dataclass(frozen=True)
class Args:
    file: Annotated[str, Arg("A JSON list of quotes with their sources.", "FILE", path=True)]
    timeout: Annotated[float, seconds("The limit for fetching one URL.")] = 20


def quote_check(caller: Caller, args: Args) -> Reply:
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
    name = "The input" if args.file == "-" else args.file
    rows = parse_rows(parse_json(read_text(args.file), name), name)
    needs_web = any(readers.identify(source, Network()).reach == "web" for source in {row.source for row in rows})
    results = check_rows(rows, Network(**services()) if needs_web else Network(), args.timeout)
    if caller.wants_json:
        caller.warn(_summary(results))
    findings = (_describe(number, *pair) for number, pair in enumerate(zip(rows, results, strict=True), 1))
    text = "\n\n".join([*filter(None, findings), _summary(results)])
    return Reply([result.to_json() for result in results], text, 0 if all(each.passes for each in results) else 1)


def _describe(number: int, row: Row, result: Result) -> str:
    details = [f"  {label:9}{shorten(text, SHOWN_CHARS)}" for label, text in _details(row, result)]
    if not details:
        return ""
    finding = result.grade if result.grade != "matched" else "figure warning" if result.passes else "figure refused"
    return "\n".join([f"Row {number}: {finding}: {one_line(redact_url(row.source))}", *details])


def _details(row: Row, result: Result) -> Iterator[tuple[str, str]]:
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


def _summary(results: list[Result]) -> str:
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


OPERATION = Operation(args=Args, run=quote_check, section="Checks", read_only=True, uses_web=True)
