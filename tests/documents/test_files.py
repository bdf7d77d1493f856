"""PDFs, Office files, CSV, notebooks and feeds as sources."""

import io
import json
import zipfile
from datetime import date, datetime

import openpyxl
import pptx
import pytest
from openpyxl.styles import Font
from pptx.chart.data import CategoryChartData, XyChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.opc.package import Part
from pptx.opc.packuri import PackURI
from pptx.oxml import parse_xml

from surefoot import limits
from surefoot.documents.extract import extract
from surefoot.documents.office import excel
from surefoot.sources.local_file import read_file
from tests.importers.documents import docx, paragraph, run
from tests.sources.pdfs import drawn
from tests.sources.wire import failure

LEFT = ["The pumps were tested in", "the spring, and all of", "them ran for a week", "without a single fault."]
RIGHT = ["The valves came in late", "and two of them leaked,", "so the maker took the", "whole batch back again."]


def read(content, name="x"):
    return extract(content.encode() if isinstance(content, str) else content, "", name)


def placed(document):
    lines = document.text.split("\n")
    return [(block.place, block.header, "\n".join(lines[block.first - 1 : block.last])) for block in document.blocks]


def saved(work):
    work.save(file := io.BytesIO())
    return file.getvalue()


def side_by_side(left, right, drop=0):
    pairs = enumerate(zip(left, right, strict=True))
    return [text for at, (a, b) in pairs for text in ((60, 700 - 13 * at, 10, a), (330, 700 - drop - 13 * at, 10, b))]


@pytest.mark.parametrize("drop", [0, 7])
def test_pdf_columns_are_read_one_after_the_other(drop):
    assert read(drawn(side_by_side(LEFT, RIGHT, drop))).text.split("\n") == LEFT + RIGHT


def test_a_pdfs_table_keeps_its_rows():
    rows = side_by_side(["Pump", "Small", "Large", "Deep"], ["Lift", "12", "40", "90"])
    assert read(drawn(rows)).text == "Pump | Lift\nSmall | 12\nLarge | 40\nDeep | 90"


def test_raised_and_lowered_digits_and_drawn_accents_in_a_pdf():
    texts = [(60, 700, 10, "Some 10"), (102, 704, 7, "6"), (112, 700, 10, "of CO"), (142, 698, 7, "2")]
    texts += [(60, 680, 10, "In Qu´"), (90, 680, 10, "ebec")]
    assert read(drawn(texts)).text == "Some 10^6 of CO₂\nIn Québec"


def test_a_sentence_runs_on_over_a_page_break():
    def sheet(number, *texts):
        return [(60, 760, 8, "Pump Review"), *texts, (280, 40, 8, f"Page {number} of 3")]

    body = [
        (60, 140 - 12 * at, 10, text)
        for at, text in enumerate(["All were tested.", "One failed.", "The rest can lift"])
    ]
    pages = (
        sheet(1, *body, (60, 90, 7, "1 In May.")),
        sheet(2, (60, 700, 10, "forty metres.")),
        sheet(3, (60, 700, 10, "End.")),
    )
    document = read(drawn(*pages))
    assert (
        document.text == "Pump Review\nAll were tested.\nOne failed.\n1 In May.\nThe rest can lift\nforty metres.\nEnd."
    )
    assert document.text[document.page_starts[1] :].startswith("forty")
    assert any("lift\nforty" in text for _, _, text in placed(document))


def test_word_is_read_as_its_tracked_changes_leave_it():
    def row(*cells, properties=""):
        inner = "".join(f"<w:tc><w:tcPr>{merge}</w:tcPr>{paragraph(run(text))}</w:tc>" for text, merge in cells)
        return f"<w:tr><w:trPr>{properties}</w:trPr>{inner}</w:tr>"

    changed = f"<w:del>{run('10')}</w:del><w:ins>{run('20')}</w:ins>"
    rows = row(("Tier", ""), ("Jobs", "")), row(("A", '<w:vMerge w:val="restart"/>'), ("1", ""))
    rows += row(("", "<w:vMerge/>"), ("2", "")), row(("B", ""), ("3", ""), properties="<w:del/>")
    document = read(
        docx(
            paragraph(run("Limits"), properties='<w:pStyle w:val="Heading1"/>'),
            paragraph(run("It is "), changed, run(" or 5", "<w:strike/>")),
            f"<w:tbl>{''.join(rows)}</w:tbl>",
        )
    )
    assert document.title == "Limits"
    assert placed(document)[1:] == [
        ("paragraph 2", "", "It is 20 [struck: or 5]"),
        ("paragraph 3", "", "Tier | Jobs"),
        ("paragraph 5", "Tier | Jobs", "A | 1"),
        ("paragraph 7", "Tier | Jobs", "A | 2"),
    ]


def test_a_run_has_its_styles_looks_unless_it_turns_them_off():
    styles = '<w:style w:styleId="Old"><w:rPr><w:strike/></w:rPr></w:style>'
    runs = run("Ten"), run(" twenty", '<w:strike w:val="0"/>')
    assert read(docx(paragraph(*runs, properties='<w:pStyle w:val="Old"/>'), styles=styles)).text == (
        "[struck: Ten] twenty"
    )


def test_a_formula_keeps_its_own_brackets_at_any_depth():
    bars = f'<w:d><w:dPr><w:begChr w:val="|"/><w:endChr w:val="|"/></w:dPr><w:e>{run("x")}</w:e></w:d>'
    formula = f"<w:oMath>{'<w:d><w:e>' * 40}{bars}{'</w:e></w:d>' * 40}</w:oMath>"
    assert read(docx(paragraph(formula))).text == "(" * 40 + "|x|" + ")" * 40


def workbook():
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "Costs"
    for row in (["Prices"], [], ["Tier", "Share", "Fee"], ["A", 0.125, 9], [None, 0.5, "=C4*2"], ["Old", 1, 1]):
        sheet.append(row)
    sheet.merge_cells("A4:A5")
    sheet["B4"].number_format = "0.0%"
    sheet["C4"].font = Font(strike=True)
    sheet.row_dimensions[6].hidden = True
    sheet["XFD1048576"].number_format = "0"
    return book


def test_a_workbook_is_cited_by_sheet_and_row():
    header = "Tier | Share | Fee"
    assert placed(read(saved(workbook()))) == [
        ("sheet Costs", "", "Costs"),
        ("sheet Costs, row 1", "", "Prices"),
        ("sheet Costs, row 3", "", header),
        ("sheet Costs, row 4", header, "A | 12.5% | [struck: 9]"),
        ("sheet Costs, row 5", header, "A | 0.5 | =C4*2"),
        ("sheet Costs, row 6", header, "[hidden] Old | 1 | 1"),
    ]


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (1234.5, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\)', "$1,234.50"),
        (-1234.5, "#,##0;(#,##0)", "(1,235)"),
        (-5, "0;[Red]0", "-5"),
        (2.5, "0.00\\ [$€-407]", "2.50 €"),
        (2_500_000, '0.0,,"M"', "2.5M"),
        (501, "00000", "00501"),
        (12345, "0.00E+00", "1.23E+04"),
        (1.5, "# ?/?", "1.5"),
        ("Lift_x000D_\nin m", "General", "Lift\r\nin m"),
        (datetime(2024, 3, 1), "m/d/yy", "2024-03-01"),
    ],
)
def test_a_cell_shows_its_format(value, number_format, text):
    assert excel.shown(value, number_format) == text


def test_slides_give_their_text_chart_data_and_notes():
    deck, figures = pptx.Presentation(), CategoryChartData()
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text, slide.placeholders[1].text = "Pumps", "Lift 40\v2 models"
    figures.categories = ["May", "June"]
    figures.add_series("Sold", (3, 4.5))
    slide.shapes.add_chart(XL_CHART_TYPE.LINE, 0, 0, 9, 9, figures)
    slide.notes_slide.notes_text_frame.text = "Not yet tested."
    assert placed(read(saved(deck))) == [
        ("slide 1", "", "Pumps"),
        ("slide 1", "", "Lift 40\n2 models"),
        ("slide 1", "", "| May | June"),
        ("slide 1", "| May | June", "Sold | 3 | 4.5"),
        ("slide 1, notes", "", "Not yet tested."),
    ]


def test_a_chart_shows_its_dates_shares_and_both_coordinates():
    deck, shares, points = pptx.Presentation(), CategoryChartData(number_format="0%"), XyChartData()
    shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes
    shares.categories = [date(2024, 5, 1), date(2024, 6, 1)]
    shares.add_series("Share", (None, 0.25))
    points.add_series("Lift").add_data_point(1.5, 40)
    shapes.add_chart(XL_CHART_TYPE.LINE, 0, 0, 9, 9, shares)
    shapes.add_chart(XL_CHART_TYPE.XY_SCATTER, 0, 0, 9, 9, points)
    assert read(saved(deck)).text == "Slide 1\n| 2024-05-01 | 2024-06-01\nShare | | 25%\n| 1.5\nLift | 40"


def test_a_slides_diagram_gives_its_words():
    deck, standard = pptx.Presentation(), "http://schemas.openxmlformats.org"
    slide = deck.slides.add_slide(deck.slide_layouts[6])
    words = f'<dataModel><t xmlns="{standard}/drawingml/2006/main"><p><r><t>Prime it</t></r></p></t></dataModel>'
    data = Part(PackURI("/ppt/diagrams/data1.xml"), "application/xml", slide.part.package, words.encode())
    key = slide.part.relate_to(data, f"{standard}/officeDocument/2006/relationships/diagramData")
    frame = slide.shapes.add_table(1, 1, 0, 0, 9, 9).element.graphic.graphicData
    frame.set("uri", f"{standard}/drawingml/2006/diagram")
    frame[:] = [parse_xml(f'<relIds xmlns:r="{standard}/officeDocument/2006/relationships" r:dm="{key}"/>')]
    assert read(saved(deck)).text == "Slide 1\nPrime it"


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize(
    ("encoding", "end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("cp1252", "\r\n"), ("utf-16", "\r")]
)
def test_csv_reads_the_same_however_it_was_saved(tmp_path, separator, encoding, end):
    rows = [["Prices", "", ""], [], ["Tier", "Fee", "Note"], ["Café", '"1,5"', f'"a{end}""b"""'], ["B", "", "c"]]
    (path := tmp_path / "fees.csv").write_bytes(end.join(map(separator.join, rows)).encode(encoding))
    document = read_file(path)
    assert document.text == 'Prices\n\nTier | Fee | Note\nCafé | 1,5 | a "b"\n\nB | | c'
    assert placed(document)[-1] == ("row 5", "Tier | Fee | Note", "B | | c")


def test_a_notebook_is_cited_by_cell_and_has_no_pictures():
    picture = {"data": {"image/png": "QUJD" * 99, "text/plain": ["0.9", "3"]}}
    cells = [
        {"cell_type": "markdown", "source": ["# Fit\n", "![a](data:image/png;base64,QUJD)"]},
        {"cell_type": "code", "source": "fit()", "outputs": [picture, {"ename": "Oops", "evalue": "\x1b[31mno"}]},
    ]
    document = read(json.dumps({"cells": cells}), "fit.ipynb")
    assert "QUJD" not in document.text + document.verbatim.replace("base64,QUJD", "")
    assert placed(document)[2:] == [
        ("cell 2", "", "fit()"),
        ("cell 2, output", "", "0.93"),
        ("cell 2, output", "", "Oops: no"),
    ]


@pytest.mark.parametrize(
    "feed",
    [
        "<rss><channel><title>News</title><item><title>R&D</title>"
        "<description><![CDATA[<p>Now <b>24</b>]]></description></item></channel></rss>",
        '<feed xmlns="urn:a"><title>News</title><entry><title>R&amp;D</title>'
        '<content type="html">Now&nbsp;&lt;b>24</content></entry></feed>',
        "<feed><title>News</title><entry><title>R&amp;D</title>"
        '<content type="xhtml"><div>Now <b>24</b></div></content></entry></feed>',
    ],
)
def test_a_feed_reads_as_a_feed_reader_shows_it(feed):
    assert read(feed).text == "News\nR&D\nNow 24"


@pytest.mark.parametrize(
    ("text", "name"), [("{broken", "a.ipynb"), ("[1]", "a.ipynb"), ("one\ntwo", "a.csv"), ("<rss><a>", "a")]
)
def test_a_file_that_is_not_what_it_is_called_is_still_text(text, name):
    assert read(text, name).text == text


def test_the_limits(monkeypatch):
    book = saved(workbook())
    assert "damaged" in str(failure(read, book[:900]))
    with zipfile.ZipFile(other := io.BytesIO(), "w") as archive:
        archive.writestr("a.txt", "a")
    assert "archive" in str(failure(read, other.getvalue()))
    for limit, value in (("SHEET_CELLS", 5), ("MERGED_CELLS", 1), ("DOCX_TAGS", 9), ("REPORT_BYTES", 9)):
        monkeypatch.setattr(limits, limit, value)
        assert f"limit of {value if limit != 'REPORT_BYTES' else 0}" in str(failure(read, book))
