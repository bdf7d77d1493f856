"""An HTML table's rows, told from those that only place things on the page."""

from dataclasses import dataclass, field
from typing import NamedTuple

from surefoot.documents.flow import Part, joined, words
from surefoot.documents.tables import Table

ROW_CHARS = 2000  # a longer row with no header over it lays out a page, and keeps its paragraphs
SPANNED_PARTS = 20  # likewise, for a row that a cell from above reaches into


class Opened(NamedTuple):
    start: int  # of its parts, among the page's
    columns: int
    rows: int
    is_header: bool


@dataclass
class Grid:
    table: Table
    is_layout: bool
    in_head: bool = False
    cells: list[Opened] = field(default_factory=list)  # of the open row

    def end_row(self, parts: list[Part], start: int) -> Part | None:
        """The row that the parts from `start` on make, unless they should stay as they are."""
        opened, self.cells = self.cells, []
        if self.is_layout or self._lays_out(parts[start:], opened):
            return None
        ends = [cell.start for cell in opened[1:]] + [len(parts)]
        cells = [
            (joined(parts[cell.start : end]), cell.columns, cell.rows) for cell, end in zip(opened, ends, strict=False)
        ]
        is_first = not self.table.header and not self.table.has_body
        is_bold = is_first and all(style.bold or text.isspace() for runs, _, _ in cells for text, style in runs)
        is_marked = all(cell.is_header for cell, (runs, _, _) in zip(opened, cells, strict=True) if runs)
        return self.table.row(cells, heads=self.in_head or is_bold or is_marked)

    def _lays_out(self, parts: list[Part], cells: list[Opened]) -> bool:
        table = self.table
        if table.hanging and len(parts) < SPANNED_PARTS:
            return False
        if len(cells) == 1 and not cells[0].is_header and (len(parts) > 1 or not (table.header or table.has_body)):
            return True
        if table.header:
            return False
        for part in parts:
            is_listing = part.kind == "code" and any("\n" in text.strip() for text, _ in part.runs)
            if is_listing or part.kind == "row" or (part.kind == "heading" and len(parts) > len(cells)):
                return True
        return sum(len(words(part.runs)) for part in parts) > ROW_CHARS
