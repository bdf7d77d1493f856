"""Reading a report by the kit's rules, which are looser than Markdown's about what a source table is.

The text is brought into a form that the report reader takes. A change inside a code fence is harmless.
"""

import re

from surefoot.documents.reports.load import parse_report
from surefoot.documents.reports.report import Report

JOINER = "\u2060"
TABLE = re.compile(r"(?:^ {0,3}\|.*\n)+", re.M)
RULE = re.compile(r"^ *\|[ :|-]*$", re.M)
NUMBERED_ROW = re.compile(r"^ *\| *(\[?)\d{1,4}\]? *\|", re.M)
SOURCE_COLUMN = re.compile(r"\| *(?:source|publisher|url|link|reference)s?\b", re.I)
NUMBER_AS_LINK = re.compile(r"\[(\d{1,3})\]\(")
CODE_OR_TAG = re.compile(r"(`[^`\n]*`)|<(?!https?://|/?(?:a|br)\b)", re.I)


def read_report(text: str, name: str) -> Report:
    # `[3](url)` is a link that needs no source row, so its label must not read as a number.
    text = TABLE.sub(_as_markdown, NUMBER_AS_LINK.sub(rf"[{JOINER}\1](", text) + "\n")
    report = parse_report(text.encode(), name)
    if any(entry.keys for entry in report.entries):
        return report
    return parse_report(TABLE.sub(_under_heading, text).encode(), name)


def _as_markdown(table: re.Match[str]) -> str:
    """Numbered rows get the header that they may lack, and tags in their cells stay text."""
    if not NUMBERED_ROW.search(table[0]):
        return table[0]
    rows = CODE_OR_TAG.sub(lambda found: found[1] or "&lt;", table[0])
    if RULE.search(rows):
        return rows
    columns = max(row.rstrip(" |").count("|") for row in rows.split("\n"))
    return f"\n|{' |' * columns}\n|{'-|' * columns}\n{rows}"


def _under_heading(table: re.Match[str]) -> str:
    """A numbered table lists sources if its numbers are in brackets, or it has links or a column for them."""
    row = NUMBERED_ROW.search(table[0])
    if row and (row[1] or "://" in table[0] or SOURCE_COLUMN.search(table[0].partition("\n")[0])):
        return f"\n###### Sources\n\n{table[0]}\n###### Text\n\n"
    return table[0]
