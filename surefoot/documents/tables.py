"""Keeping a table's cells under their headers, through row and column spans."""

import re
from dataclasses import dataclass, field

from surefoot import limits
from surefoot.documents.document import ANOTHER_SOURCE, UnreadableError
from surefoot.documents.flow import Cell, Part, words

HEADER_ROWS = 4
FIGURE = re.compile(r"(?!(?:19|20)\d\d$)[-+(]?[$€£]?[\d.,  ]+[%€)]?")  # a year may head a column


@dataclass
class Repeats:
    chars: int = 0

    def count(self, cell: Cell) -> Cell:
        self.chars += 3 + sum(len(text) for text, _ in cell)
        if self.chars > limits.REPEATED_CHARS:
            cause = f"The merged cells of its tables repeat more than {limits.REPEATED_CHARS:,} characters."
            raise UnreadableError("too-large", f"{cause} {ANOTHER_SOURCE}")
        return cell


@dataclass
class Table:
    repeats: Repeats = field(default_factory=Repeats)
    header: tuple[Part, ...] = ()
    has_body: bool = False
    # By column: the cell that reaches down into it, and for how many more rows.
    hanging: dict[int, tuple[Cell, int]] = field(default_factory=dict)

    def row(self, cells: list[tuple[Cell, int, int]], *, heads: bool = False, place: str = "") -> Part:
        """Each cell comes with the number of columns and of rows that it spans."""
        above, placed = self.hanging, {column: self.repeats.count(cell) for column, (cell, _) in self.hanging.items()}
        self.hanging = {column: (cell, rows - 1) for column, (cell, rows) in above.items() if rows > 1}
        is_caption = len(cells) == 1 and not above and cells[0][1] > 1 and cells[0][2] == 1
        column = 0
        for cell, columns, rows in cells:
            while column in placed:
                column += 1
            for extra in range(1 if is_caption else min(columns, limits.COLUMN_SPAN)):
                placed[column] = self.repeats.count(cell) if extra else cell
                if rows > 1:
                    self.hanging[column] = cell, rows - 1
                column += 1
        part = Part("row", [placed.get(at, []) for at in range(max(placed, default=0) + 1)], place=place)
        if is_caption or not words(part.runs):
            return part
        if heads and (self.has_body or len(self.header) < HEADER_ROWS):
            self.header, self.has_body = (part,) if self.has_body else (*self.header, part), False
        else:
            part.header, self.has_body = self.header, True
        return part


def header_row(rows: list[list[str]]) -> int:
    """Which of a sheet's first rows heads its columns, under any title and notes; -1 if it starts with figures."""
    filled = [[cell for cell in row if cell] for row in rows]
    widest = max(map(len, filled), default=0)
    at = next((at for at, cells in enumerate(filled) if len(cells) > widest / 2 and len(cells) > 1), -1)
    return at if at >= 0 and sum(bool(FIGURE.fullmatch(cell)) for cell in filled[at]) < len(filled[at]) / 2 else -1
