"""The limits on what one document may hold."""

import json
import zipfile

import pytest
from openpyxl import Workbook

from surefoot import limits
from surefoot.documents.extract import extract
from tests.limits.excess import assert_refusal


def test_merged_cells(surefoot, capped):
    Workbook().save(plain := surefoot.project / "plain.xlsx")
    merged = b'<mergeCells><mergeCell ref="A1:XFD1048576"/></mergeCells></worksheet>'
    with zipfile.ZipFile(plain) as book, zipfile.ZipFile(surefoot.project / "big.xlsx", "w") as big:
        for name in book.namelist():
            big.writestr(name, book.read(name).replace(b"</worksheet>", merged))
    assert_refusal(capped("read", "big.xlsx"), limits.MERGED_CELLS)


@pytest.mark.parametrize("media", ["text/markdown", "text/csv"])
def test_parsed_lines(media):
    assert extract(b"a,b\n" * 10, media, "x").blocks
    document = extract(data := b"a,b\n" * 2 * limits.PARSED_LINES, media, "x")
    assert (document.blocks, document.text.strip()) == ((), data.decode().strip())


def test_column_span():
    page = b"<table><tr><th>Pump<th>Lift<tr><td>Alpha<td colspan=999999>twelve<tr><td>Beta<td>ten</table>"
    text = extract(page, "text/html", "x").text
    assert "twelve" in text and max(line.count("|") for line in text.split("\n")) <= limits.COLUMN_SPAN + 1


def test_repeated_chars(surefoot, capped, site):
    url = site.add("/wide", f"<table><tr><td colspan=999 rowspan=0>{'x' * 1000}<td>1" + "<tr><td>2" * 5000)
    assert_refusal(capped("read", url, code=1), limits.REPEATED_CHARS)


def test_html_seconds(capped, site):
    url = site.add("/long", "<p>Pumps lift <b>water</b>.</p>" * 20_000)
    assert_refusal(capped("read", url, code=1, HTML_SECONDS=0), "0 s")


def test_sheet_cells(surefoot, capped):
    book = Workbook()
    for at in range(1, 2000):
        book.active.cell(at, at, "x")
    book.save(surefoot.project / "big.xlsx")
    assert_refusal(capped("read", "big.xlsx"), limits.SHEET_CELLS)
    document = extract(data := (b"1," * 999 + b"1\n") * 2000, "text/csv", "x")
    assert (document.blocks, document.text) == ((), data.decode())


@pytest.mark.parametrize("name", ["big.ipynb", "big.rss"])
def test_entries(surefoot, capped, name):
    notebook = json.dumps({"cells": [{"cell_type": "markdown", "source": "a"}] * 10 * limits.ENTRIES})
    feed = f"<rss>{'<item><title>a</title></item>' * 10 * limits.ENTRIES}</rss>"
    surefoot.write(name, feed if name == "big.rss" else notebook)
    assert_refusal(capped("read", name), limits.ENTRIES)


def test_markdown_tokens(surefoot, capped):
    surefoot.write("big.md", "|a" * 50 + "\n" + "|-" * 50 + "\n" + ("|1" * 50 + "\n") * 10_000 + "\nThe end.")
    assert "The end." in capped("read", "big.md", "--find", "The end", code=0)
    assert_refusal(capped("audit", "--offline", "big.md"), limits.MARKDOWN_TOKENS)


def test_report_lines(surefoot, capped):
    surefoot.write("long.md", "a\n\n" * 10 * limits.REPORT_LINES)
    assert_refusal(capped("audit", "--offline", "long.md"), limits.REPORT_LINES)


def test_sentence_figures(surefoot, capped, site):
    url = site.add("/lifts", "<p>The pumps lift 40 metres.</p>")
    lifts = ", ".join(f"{number} metres" for number in range(30 * limits.SENTENCE_FIGURES))
    surefoot.write("data.md", f"The pumps lift {lifts} ([Guide]({url})).")
    assert_refusal(capped("audit", "data.md", code=0), limits.SENTENCE_FIGURES)
