"""A report's numbered sources, with the JSON of BMAD's recon_kit: checked against its markers, and as safe HTML."""

from html import escape
from itertools import groupby
from typing import Any

from surefoot.audit.loose_tables import JOINER
from surefoot.documents.reports.blocks import Run
from surefoot.documents.reports.report import Entry, Report
from surefoot.errors import InputError
from surefoot.prose.urls import is_url


def citations(report: Report) -> dict[str, Any]:
    markers = {int(key) for key in report.marker_keys if key.isdecimal()}
    rows = {number for number, _ in _numbered(report)}
    return {
        "markers": sorted(markers),
        "appendix_rows": sorted(rows),
        "dangling_markers": sorted(markers - rows),
        "orphaned_rows": sorted(rows - markers),
        # A report that cites nothing has had nothing checked.
        "ok": bool(markers) and markers == rows,
    }


def escape_sources(report: Report) -> dict[str, Any]:
    rows = [(number, _cells(entry)) for number, entry in _numbered(report)]
    if not rows:
        fix = "Add a table with rows such as | [1] | finding | link |."
        raise InputError(f"{report.name} has no numbered sources. {fix}")
    links = (run.url for _, cells in rows for cell in cells for run in cell if run.url)
    body = "".join(
        f'<tr id="src-{number}"><td>[{number}]</td>{"".join(map(_cell_html, cells))}</tr>' for number, cells in rows
    )
    return {
        "rows": len(rows),
        "invalid_urls": list(dict.fromkeys(url for url in links if not is_url(url))),
        "html": f'<table class="sources"><tbody>{body}</tbody></table>',
    }


def _numbered(report: Report) -> list[tuple[int, Entry]]:
    entries = [(int(key), entry) for entry in report.entries for key in entry.keys if key.isdecimal()]
    return sorted(entries, key=lambda numbered: numbered[0])


def _cells(entry: Entry) -> list[tuple[Run, ...]]:
    """A table row without its number; a list item or footnote gives its title and its links."""
    if entry.cells:
        return list(entry.cells[1:])
    return [(Run(entry.title, entry.line),), *((Run(target, entry.line, target),) for target in entry.targets)]


def _cell_html(cell: tuple[Run, ...]) -> str:
    pieces = []
    for url, runs in groupby(cell, key=lambda run: run.url):
        label = "".join(f"<code>{escape(run.text)}</code>" if run.code else escape(run.text) for run in runs)
        link = f'<a href="{escape(url)}" target="_blank" rel="noopener">{label or escape(url)}</a>'
        pieces.append(link if is_url(url) else label)
    return f"<td>{''.join(pieces).replace(JOINER, '').strip()}</td>"
