"""A workbook as parts: each sheet's rows, with the values that its cells show."""

import io
import re
import warnings
from collections import defaultdict
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Any

import openpyxl
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.styles.numbers import is_date_format
from openpyxl.utils import range_boundaries
from openpyxl.utils.datetime import from_excel
from openpyxl.utils.escape import unescape

from surefoot import limits
from surefoot.documents.document import too_large
from surefoot.documents.flow import Cell, Part, Style, words
from surefoot.documents.office.package import SHIFTS, Package, damage
from surefoot.documents.tables import Repeats, Table, header_row
from surefoot.text import well_formed

LAST_COLUMN, LAST_ROW = 16_384, 1_048_576
RANGE = re.compile(rb"<(?:\w+:)?(?:mergeCell|hyperlink)\s[^<>]*?\bref=[\"']([^\"']+)")
NEVER_CALCULATED = re.compile(rb"</f>(?:<v ?/>|<v></v>)?</c>")
FORMAT_TOKEN = re.compile(
    r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].|([#0?.][#0?.,]*(?:E[+-]0+)?|General)|(.)'
)


def excel_parts(package: Package) -> list[Part]:
    sheets = b"".join(content for name, content in package.parts.items() if name.startswith("xl/") and "sheet" in name)
    with damage("Excel"), warnings.catch_warnings(action="ignore"):
        if sum(_area(found.decode()) for found in RANGE.findall(sheets)) > limits.MERGED_CELLS:
            raise too_large(f"{limits.MERGED_CELLS:,} merged cells")
        book = openpyxl.load_workbook(io.BytesIO(package.data), data_only=True, keep_links=False, rich_text=True)
        formulas = openpyxl.load_workbook(io.BytesIO(package.data)) if NEVER_CALCULATED.search(sheets) else book
        reader = _Reader()
        for sheet in book.worksheets:
            reader.sheet(sheet, formulas[sheet.title])
        return reader.parts


def _area(reference: str) -> int:
    left, top, right, bottom = range_boundaries(reference)
    return ((right or LAST_COLUMN) - (left or 1) + 1) * ((bottom or LAST_ROW) - (top or 1) + 1)


class _Reader:
    def __init__(self) -> None:
        self.parts: list[Part] = []
        self.repeats, self.cells = Repeats(), 0

    def sheet(self, sheet: Any, formulas: Any) -> None:
        rows = self.rows(sheet, formulas)
        columns = sorted({column for row in rows.values() for column in row})
        self.cells += len(rows) * len(columns)
        if self.cells > limits.SHEET_CELLS:
            raise too_large(f"{limits.SHEET_CELLS:,} cells")
        if not rows:
            return
        name: Cell = [(sheet.title, Style(hidden=sheet.sheet_state != "visible"))]
        self.parts.append(Part("heading", [name], 1, place=f"sheet {sheet.title}"))
        grid = [[row.get(column, []) for column in columns] for row in rows.values()]
        head = header_row(
            [[words(cell) for cell in cells] if len(set(map(id, cells))) > 1 else [] for cells in grid[:20]]
        )
        table, is_grouped = Table(self.repeats), False
        for at, (number, cells) in enumerate(zip(rows, grid, strict=True)):
            filled = [cell for cell in cells if cell]
            is_title = len(set(map(id, filled))) == 1 and (len(filled) == len(columns) or at < head)
            heads = at == head or is_grouped
            is_grouped = at == head and len(set(map(id, filled))) < len(filled)
            spans = [(cell, 1, 1) for cell in (filled[:1] if is_title else cells)]
            self.parts.append(table.row(spans, heads=heads, place=f"sheet {sheet.title}, row {number}"))

    def rows(self, sheet: Any, formulas: Any) -> dict[int, dict[int, Cell]]:
        """Only the cells that exist: the public iterators would make every one up to the last that has a format."""
        rows: defaultdict[int, dict[int, Cell]] = defaultdict(dict)
        hidden = (each for each in sheet.column_dimensions.values() if each.hidden and each.min)
        shut = {column for each in hidden for column in range(each.min, min(each.max, LAST_COLUMN) + 1)}
        for (row, column), cell in sheet._cells.items():
            value = cell.value if cell.value is not None or cell.data_type != "n" else formulas.cell(row, column).value
            if value is not None and str(value).strip():
                is_hidden = sheet.sheet_state != "visible" or sheet.row_dimensions[row].hidden
                rows[row][column] = _runs(value, cell, is_hidden or column in shut)
        for merged in sheet.merged_cells.ranges:
            if first := rows.get(merged.min_row, {}).get(merged.min_col):
                for row, column in merged.cells:
                    rows[row][column] = self.repeats.count(first)
        return dict(sorted(rows.items()))


def _runs(value: Any, cell: Any, hidden: bool) -> Cell:
    def styled(font: Any) -> Style:
        return Style(struck=bool(font.strike), shift=SHIFTS.get(font.vertAlign, ""), hidden=hidden)

    if isinstance(value, CellRichText):
        return [(_text(piece), styled(piece.font if isinstance(piece, TextBlock) else cell.font)) for piece in value]
    return [(shown(value, cell.number_format), styled(cell.font))]


def stored_number(text: str, number_format: str) -> str:
    """As `shown`, for a value in a chart's copy of its cells."""
    try:
        return shown(from_excel(float(text)) if is_date_format(number_format) else float(text), number_format)
    except (ValueError, ArithmeticError):  # such as #N/A
        return text


def shown(value: Any, number_format: str) -> str:
    """Dates are in ISO form, since the reader's own country decides how Excel shows most of them."""
    match value:
        case bool():
            return str(value).upper()
        case int() | float():
            return _number(Decimal(f"{value:.15g}"), number_format)
        case datetime():
            return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
        case date() | time():
            return value.isoformat()
        case timedelta():
            minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
            return f"{'-' if value.days < 0 else ''}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return _text(getattr(value, "text", value))


def _text(value: object) -> str:
    """Excel writes a carriage return as `_x000D_`."""
    return well_formed(unescape(str(value)))


def _number(value: Decimal, number_format: str) -> str:
    """With its format's decimals, percent sign and currency. Fractions and digit masks give the plain number."""
    sections = number_format.split(";")
    at = 1 if value < 0 and len(sections) > 1 else 2 if not value and len(sections) > 2 else 0
    tokens = FORMAT_TOKEN.findall(sections[at])
    masks = [token[3] for token in tokens if token[3]]
    if len(masks) != 1 or re.search(r"\[[<>=]|@", sections[at]):
        return f"{value:f}"
    digits = _digits(abs(value) * (100 if any(token[4] == "%" for token in tokens) else 1), masks[0])
    text = "".join(digits if token[3] else "".join(token) for token in tokens).strip()
    # A format may show a loss by colour alone.
    return f"-{text}" if value < 0 and not (at and re.search(r"[-−(]", text)) else text


def _digits(value: Decimal, mask: str) -> str:
    if mask == "General":
        return f"{value:f}"
    value /= 1000 ** (len(mask) - len(mask.rstrip(",")))
    whole, _, decimals = mask.rstrip(",").partition("E")[0].partition(".")
    if "E" in mask:
        return f"{float(value):.{len(decimals)}E}"
    rounded = value.quantize(Decimal(10) ** -len(decimals), ROUND_HALF_UP, Context(prec=400))
    before, _, after = (f"{rounded:,f}" if "," in whole else f"{rounded:f}").partition(".")
    return f"{before.zfill(whole.count('0'))}.{after.rstrip('0').ljust(decimals.count('0'), '0')}".rstrip(".")
