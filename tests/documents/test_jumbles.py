"""Seeded mixes of what the parsers look for. Each gives a result that holds together, or a refusal."""

import io
import json
import random
import re
import zipfile
from contextlib import suppress
from html import escape

import pytest

from surefoot.documents.document import UnreadableError
from surefoot.documents.extract import extract
from surefoot.errors import InputError
from surefoot.prose import dates, urls
from surefoot.prose.cited_text import CitedText
from surefoot.prose.displayed import displayed
from surefoot.prose.passages import sentence_spans
from surefoot.prose.sentence_check import SentenceCheck
from surefoot.sources.url_list import parse_urls
from tests.documents.test_files import saved, workbook
from tests.importers.documents import docx, paragraph, run

WORDS = [
    *' \n\t.,;:|-*`~^[]()<>"“”!#&\\/%$10A²½。日İß\u200b\u0301\u2028\x1b٣',
    *("\n\n", "Word ", "not ", "1. ", "# ", "> ", "```", "|-|-|\n", "a,b\n", "~~", "[^2]", "&amp;", "../", "%2"),
    *("5 May 2024 ", "März ", "2020", "one ", "million ", "about ", "e99", "0.00001^-99", "5% ", "v1.2 ", "万"),
]
TAGS = [
    *(f"<{tag}>" for tag in ("p", "br", "h1", "ol", "li", "dt", "pre", "sup", "del", "nav", "main", "tr", "th")),
    *("<table>", "<td rowspan=3 colspan=2>", "<details>", "<summary>", "<math><mfrac>", "<a href=#fn1>", "<b hidden>"),
    *("<template shadowrootmode=open>", "<slot>", "<!--", "</table>", "</pre>", "</sup>"),
]
FORMATS = {
    "a.html": str,
    "a.md": str,
    "a.csv": str,
    "a.json": json.dumps,
    "a.ipynb": lambda text: json.dumps({"cells": [{"cell_type": "markdown", "source": text}]}),
    "a.rss": lambda text: f"<rss><item><description>{escape(text)}</description></item></rss>",
}


def jumbles(pieces, number):
    chance = random.Random(1)
    for _ in range(number):
        yield "".join(chance.choices(chance.sample(pieces, chance.choice((6, 40))), k=chance.randrange(1, 25)))


def is_read(data, name):
    """Asserts that the blocks are in order and within the text."""
    try:
        document = extract(data, "; charset=utf-8", name)
    except UnreadableError:
        return False
    done = 0
    for block in document.blocks:
        assert done < block.first <= block.last <= document.text.count("\n") + 1, data
        done = block.last
    assert 0 <= document.main[0] <= document.main[1] <= len(document.text), data
    return True


@pytest.mark.parametrize("name", FORMATS)
def test_any_text_in_any_format(name):
    assert sum(is_read(FORMATS[name](text).encode(), name) for text in jumbles(WORDS + TAGS, 500)) > 400


@pytest.mark.parametrize("kind", ["docx", "xlsx"])
def test_an_office_file_with_any_value_spoilt(kind):
    cell = f'<w:tc><w:tcPr><w:gridSpan w:val="2"/></w:tcPr>{paragraph(run("Lift"))}</w:tc>'
    item = paragraph(run("Pump", '<w:strike w:val="1"/>'), properties='<w:numPr><w:ilvl w:val="1"/></w:numPr>')
    sound = saved(workbook()) if kind == "xlsx" else docx(item, f"<w:tbl><w:tr>{cell}</w:tr></w:tbl>")
    chance, read = random.Random(1), 0
    with zipfile.ZipFile(io.BytesIO(sound)) as package:
        parts = {name: package.read(name) for name in package.namelist()}
    name = "xl/worksheets/sheet1.xml" if kind == "xlsx" else "word/document.xml"
    values = list(re.finditer(rb'(?<==")[^"]*|(?<=>)[^<]+', parts[name]))
    for value in chance.choices(values, k=60):
        junk = chance.choice([b"", b"-1", b"99999999", b"1e400", b"x", b"A1:B2", b"<"])
        with zipfile.ZipFile(file := io.BytesIO(), "w") as package:
            for part, content in parts.items():
                package.writestr(
                    part, content[: value.start()] + junk + content[value.end() :] if part == name else content
                )
        read += is_read(file.getvalue(), "a")
    assert 10 < read < 60


def test_sentences_lose_no_word_and_what_is_displayed_keeps_its_place():
    for text in jumbles(WORDS + TAGS, 1000):
        assert "".join(text.split()) == "".join("".join(text[start:end] for start, end in sentence_spans(text)).split())
        assert len(displayed(text)) == len(text)


def test_a_sentence_is_never_contradicted_by_itself():
    for text in jumbles(WORDS, 300):
        check = SentenceCheck([CitedText("page", f"Pumps {text}")])
        check.sentence(f"Pumps {text}")
        assert "figure" not in [fault.kind for fault in check.faults], text


def test_any_date_is_in_the_calendar_and_any_address_has_one_spelling():
    for text in jumbles(WORDS, 1000):
        if found := dates.parse_date(text[:12]):
            assert dates.first_day(found).isoformat().startswith(found)
        url = urls.canonical(f"https://a.example/{text}")
        assert urls.canonical(url) == url and urls.publisher(url) == "a.example"
        with suppress(InputError):
            assert all("://" in each for each in parse_urls(f"https://a.example/{text}", "list"))
