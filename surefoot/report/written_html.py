"""A draft's units in the briefing, with the same lists, tables and code as in the Markdown."""

import re
from collections.abc import Callable, Sequence

from markupsafe import Markup, escape

from surefoot.model import Evidence
from surefoot.prose.drafts.inline import parser, plain
from surefoot.report import badges, written
from surefoot.report.markdown import target
from surefoot.report.outline import Mark, Point


def written_html(
    points: Sequence[Point],
    clean: Callable[[str], str],
    cite: Callable[[Sequence[Evidence]], str],
    badge: Callable[[Mark], str],
) -> Markup:
    """The parser lays out the blocks, with a number in place of each unit's words."""
    style = written.Style(
        lambda text: str(escape(clean(text))),
        lambda text: f"<code>{escape(clean(text))}</code>",
        lambda tag: f"<{tag}>",
        lambda label, url: f'<a href="{escape(target(url))}" target="_blank" rel="noopener noreferrer">{label}</a>',
        lambda evidence: str(cite(evidence)),
        lambda mark: str(badge(mark)),
        lambda point, cell: f'<span class="said {badges.loudest(point.marks)}">{cell}</span>' if cell else "",
    )
    cells: list[str] = []
    labels: list[str] = []

    def numbers(point: Point) -> list[str]:
        assert point.unit
        shown = written.cells(point, style)
        cells.extend(shown)
        labels.extend(plain(cell) for cell in point.unit.cells)
        return [f"N{len(cells) - len(shown) + at}" if cell else "" for at, cell in enumerate(shown)]

    tokens, columns, column = parser().parse(written.set_out(points, numbers)), list[str](), 0
    for token, following in zip(tokens, [*tokens[1:], *tokens[:1]], strict=True):
        if token.type == "inline" and token.children:
            token.children[0].type = "html_inline"
            token.children[0].content = re.sub(r"N(\d+)", lambda number: cells[int(number[1])], token.content)
        elif token.type == "fence":
            token.content = clean(token.content)
        elif token.type == "th_open":
            columns[column:] = [labels[int(following.content[1:])] if following.content else ""]
        elif token.type == "td_open":
            token.attrs["data-label"] = clean(columns[column])
        if token.type in ("paragraph_open", "list_item_open", "heading_open", "th_open", "td_open"):
            token.attrs["dir"] = "auto"
        column = 0 if token.type == "tr_open" else column + (token.type in ("th_open", "td_open"))
    html = parser().renderer.render(tokens, parser().options, {})
    return Markup(html.replace("<table>", '<div class="table"><table>').replace("</table>", "</table></div>"))
