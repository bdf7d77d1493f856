"""A presentation as parts: each slide's title, text, tables, chart data and notes."""

import io
from collections.abc import Iterator
from typing import Any

import pptx
from pptx.exc import PythonPptxError
from pptx.oxml import parse_xml

from surefoot.documents.flow import BREAK, Cell, Part, Style, joined
from surefoot.documents.office.package import Package, damage
from surefoot.documents.tables import Repeats, Table

DRAWING = "{http://schemas.openxmlformats.org/drawingml/2006/main}"


def slide_parts(package: Package) -> list[Part]:
    parts: list[Part] = []
    repeats = Repeats()
    with damage("PowerPoint", PythonPptxError):
        for number, slide in enumerate(pptx.Presentation(io.BytesIO(package.data)).slides, 1):
            style, title = Style(hidden=slide.element.get("show") in ("0", "false")), slide.shapes.title
            heading = joined(_paragraphs(title.element, style)) if title is not None else []
            shown = [Part("heading", [heading or [(f"Slide {number}", style)]], 1)]
            shown += _shapes([shape for shape in slide.shapes if shape != title], style, repeats)
            frame = slide.notes_slide.notes_placeholder if slide.has_notes_slide else None
            notes = _paragraphs(frame.element, style) if frame is not None else []
            for group, place in ((shown, f"slide {number}"), (notes, f"slide {number}, notes")):
                for part in group:
                    part.place = place
                parts += group
    return parts


def _shapes(shapes: Any, style: Style, repeats: Repeats) -> Iterator[Part]:
    for shape in shapes:
        if hasattr(shape, "shapes"):
            yield from _shapes(shape.shapes, style, repeats)
        elif getattr(shape, "has_table", False):
            yield from _table(shape.table, style, Table(repeats))
        elif getattr(shape, "has_chart", False):
            yield from _chart(shape.chart.element, style, Table(repeats))
        elif smart_art := shape.element.xpath(".//@r:dm"):
            yield from _paragraphs(parse_xml(shape.part.related_part(smart_art[0]).blob), style)
        elif not shape.element.xpath("./*/p:nvPr/p:ph[@type='sldNum']"):
            yield from _paragraphs(shape.element, style)


def _paragraphs(element: Any, style: Style) -> list[Part]:
    """From the XML, since the library's runs leave out fields, line breaks, and whether text is struck or raised."""
    parts = []
    for paragraph in element.iter(f"{DRAWING}p"):
        runs: Cell = []
        for run in paragraph:
            looks = dict(found.attrib) if (found := run.find(f"{DRAWING}rPr")) is not None else {}
            rise = float(looks.get("baseline", "0").rstrip("%"))
            own = style._replace(
                struck=looks.get("strike", "noStrike") != "noStrike",
                shift="raised" if rise > 0 else "lowered" if rise < 0 else "",
            )
            if text := BREAK if run.tag == f"{DRAWING}br" else run.findtext(f"{DRAWING}t"):
                runs.append((text, own))
        settings = paragraph.find(f"{DRAWING}pPr")
        level = int(settings.get("lvl", 0)) if settings is not None else 0
        parts += [Part("item" if level else "paragraph", [runs], level)] if runs else []
    return parts


def _table(source: Any, style: Style, table: Table) -> Iterator[Part]:
    for at, row in enumerate(source.rows):
        cells = [cell for cell in row.cells if not cell.is_spanned]
        spans = [(joined(_paragraphs(cell._tc, style)), cell.span_width, cell.span_height) for cell in cells]
        yield table.row(spans, heads=at == 0 and source.first_row)


def _chart(chart: Any, style: Style, table: Table) -> Iterator[Part]:
    """From the XML, since the library knows no 3-D or stock chart, no date and no scatter chart's x."""
    for title in chart.xpath(".//c:title"):
        yield from _paragraphs(title, style)
    header: dict[str, str] = {}
    for series in chart.xpath(".//c:ser"):
        categories, values = _points(series, "c:cat|c:xVal"), _points(series, "c:val|c:yVal")
        rows = [(["", *categories.values()], True)] if categories != header else []
        header, name = categories, " ".join(_points(series, "c:tx").values()) or series.findtext("{*}tx/{*}v", "")
        for texts, heads in (*rows, ([name, *(values.get(at, "") for at in header | values)], False)):
            yield table.row([([(text, style)], 1, 1) for text in texts], heads=heads)


def _points(series: Any, path: str) -> dict[str, str]:
    """Each point's text, by its position. Of several levels of categories, the innermost comes first."""
    from surefoot.documents.office.excel import stored_number  # It loads openpyxl, which only a chart needs.

    points: dict[str, str] = {}
    for data in series.xpath(path):
        number_format = data.findtext(".//{*}formatCode")
        for point in data.iterfind(".//{*}pt"):
            text = point.findtext("{*}v", "")
            points.setdefault(point.get("idx"), stored_number(text, number_format) if number_format else text)
    return points
