import zipfile
from io import BytesIO

import pytest

from surefoot import limits
from surefoot.documents.reports.load import parse_report
from surefoot.errors import InputError
from tests.importers.documents import docx, paragraph, pdf, run

A, B = "https://a.example/p", "https://b.example/p"
PUMPS, VALVES = "Pumps last longer.", "Valves do not."
MARKDOWN = f"# Café\n\nThe “café” pumps last longer [1].\n\n## Sources\n\n1. Été, {A}\n"
RAISED = '<w:vertAlign w:val="superscript"/>'


def pairs(data):
    return [(citation.text, citation.urls) for citation in parse_report(data, "report").citations]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends_read_the_same(encoding, line_end):
    saved = MARKDOWN.replace("\n", line_end).encode(encoding)
    assert parse_report(saved, "report") == parse_report(MARKDOWN.encode(), "report")


@pytest.mark.parametrize(
    "body",
    [
        f'<p>Pumps <b>last</b>\nlonger (<a href="{A}">Guide</a>).</p><script>"{B}"</script><p hidden>{B}</p>',
        f'<p>{PUMPS}<sup><a href="#fn1">1</a></sup></p><hr><ol><li id="fn1"><p><a href="{A}">One</a> ↩</p></li></ol>',
        f'<style>.c3{{vertical-align:super}}</style><p>{PUMPS}<span class="c3">1</span></p><h4>Works cited</h4>'
        f'<ol><li>One, <a href="https://www.google.com/url?q={A}&amp;sa=D">link</a></li></ol>',
        f'<p>Pumps last longer [1].<table><tr><td>[1]<td>A claim<td><a href="{A}">One</a></table><pre>x[2]</pre>',
    ],
)
def test_html(body):
    report = parse_report(f"<!doctype html>\n<title>T</title>\n{body}".encode(), "report.txt")
    assert [(citation.text, citation.urls) for citation in report.citations] == [(PUMPS, [A])]
    assert (report.format, report.urls, report.citations[0].line) == ("html", [A], 3 + body.count("\n"))


def test_word_links_are_resolved_and_split_runs_joined():
    link = f'<w:hyperlink r:id="r0" w:anchor=":~:text=last">{run("[")}{run("3]")}</w:hyperlink>'
    deleted = f"<w:del>{run(' or not')}</w:del>"
    data = docx(
        paragraph(run("Title")), paragraph(run("Pumps la"), run("st longer"), deleted, link, run(".")), links=[A]
    )
    report = parse_report(data, "report")
    assert pairs(data) == [(PUMPS, [f"{A}#:~:text=last"])]
    assert (report.unit, report.citations[0].line) == ("paragraph", 2)


def test_word_fields_and_footnotes():
    begin, separate, end = (f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end"))
    field = f'{begin}<w:r><w:instrText>HYPERLINK "{A}"</w:instrText></w:r>{separate}{run("[1]")}{end}'
    body = paragraph(run(PUMPS), field, run(f" {VALVES}"), '<w:r><w:footnoteReference w:id="2"/></w:r>')
    note = f'<w:footnote w:id="2">{paragraph(run(f"See {B}."))}</w:footnote>'
    assert pairs(docx(body, footnotes=note)) == [(PUMPS, [A]), (VALVES, [B])]


def test_word_superscripts_with_an_automatically_numbered_list():
    design = '<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:numFmt w:val="decimal"/></w:lvl></w:abstractNum>'
    numbering = f'{design}<w:num w:numId="5"><w:abstractNumId w:val="0"/></w:num>'
    items = [paragraph(run(url), properties='<w:numPr><w:numId w:val="5"/></w:numPr>') for url in (A, B)]
    data = docx(paragraph(run(PUMPS), run("2", RAISED)), paragraph(run("Works cited")), *items, numbering=numbering)
    assert pairs(data) == [(PUMPS, [B])]


def test_pdf_markers_are_paired_by_position_and_the_logo_is_skipped():
    texts = [(72, 700, 10, "Pumps last longer"), (195, 700, 10, ". Valves do not"), (305, 700, 10, ".")]
    texts += [(181, 700, 8, "1"), (291, 700, 8, "2"), (300, 40, 8, "1")]
    links = [(72, 740, 170, 760, "https://chatgpt.com/"), (177, 697, 190, 709, A), (287, 697, 300, 709, B)]
    assert pairs(pdf(texts, links)) == [(PUMPS, [A]), (VALVES, [B])]
    assert parse_report(pdf(texts, links), "report").urls == [A, B]


def test_pdf_superscripts_and_a_wrapped_address():
    texts = [(72, 700, 10, PUMPS), (180, 704, 6, "2"), (72, 660, 10, "Works cited"), (72, 640, 10, f"1. One, {A}")]
    texts += [(72, 628, 10, "2. Two, https://b.exampl"), (72, 616, 10, "e/p")]
    assert pairs(pdf(texts)) == [(PUMPS, [B])]


def test_word_superscripts_may_come_from_a_style():
    style = f'<w:style w:styleId="Note"><w:rPr>{RAISED}</w:rPr></w:style>'
    body = paragraph(run("It needs Windows 11"), run("1", '<w:rStyle w:val="Note"/>'), run("."))
    data = docx(body, paragraph(run("Works cited")), paragraph(run(f"1. {A}")), styles=style)
    assert pairs(data) == [("It needs Windows 11.", [A])]


def test_addresses_that_touch_are_all_found():
    assert pairs(docx(paragraph(run(f"Pumps last longer ({A})({B}).")))) == [(PUMPS, [A, B])]


@pytest.mark.parametrize("top", [700, 400, 84])
@pytest.mark.parametrize("page_number_at", [30, 760])
def test_a_lone_number_in_a_pdf_is_content_unless_it_numbers_the_page(top, page_number_at):
    texts = [(72, top, 10, "The number of pumps is"), (72, top - 12, 10, "1250"), (300, page_number_at, 10, "7")]
    assert parse_report(pdf(texts), "report").text.split() == ["The", "number", "of", "pumps", "is", "1250"]


def test_a_pdf_lists_number_may_be_drawn_after_its_text():
    texts = [(72, 700, 10, "Pumps last longer [2]."), (72, 660, 10, "Sources"), (92, 640, 10, A), (92, 628, 10, B)]
    assert pairs(pdf([*texts, (72, 640, 10, "1."), (72, 628, 10, "2.")])) == [(PUMPS, [B])]


def zipped(name, content):
    file = BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as package:
        package.writestr(name, content)
    return file.getvalue()


LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -1/O({'o' * 32})/U({'u' * 32})>>/ID[(a)(a)]"
BAD_FILES = {
    "scanned PDF": pdf,
    "encrypted PDF": lambda: pdf([(72, 700, 10, PUMPS)], trailer=LOCK),
    "damaged PDF": lambda: b"%PDF-1.7\nnothing",
    "damaged Word": lambda: docx(paragraph(run(PUMPS)))[:200],
    "declares entities": lambda: zipped("word/document.xml", '<!DOCTYPE d [<!ENTITY a "b">]><d>&a;</d>'),
    "50 MB when unpacked": lambda: zipped("word/document.xml", bytes(limits.REPORT_BYTES + 1)),
    "not a Word document": lambda: zipped("sheet.xml", "x"),
    "encrypted Word": lambda: b"\xd0\xcf\x11\xe0" + bytes(100),
    "not text": lambda: b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
    "Rich Text": lambda: rb"{\rtf1 Pumps}",
    "2,000 links on page 1": lambda: pdf(links=[(0, 0, 9, 9, A)] * (limits.PDF_PAGE_LINKS + 1)),
    "200,000 pairs": lambda: ("Pumps last [1].\n\n" * 500 + "[1] " + " ".join(f"{A}{n}" for n in range(500))).encode(),
    "10 MB of text": lambda: b"a" * (limits.REPORT_TEXT_BYTES + 1),
    "deeper than 64 levels": lambda: b">" * 100 + b" deep",
    "more than 5,000 levels": lambda: b"<html>" + b"<div>" * 20_000,
}


@pytest.mark.parametrize("cause", BAD_FILES)
def test_a_bad_file_is_refused_with_its_cause(cause):
    with pytest.raises(InputError, match=f"^odd.bin .*{cause}"):
        parse_report(BAD_FILES[cause](), "odd.bin")


def test_a_stray_nul_does_not_make_a_report_binary():
    report = parse_report(b"Pumps last longer ([Guide](https://a.example/p)).\0 So they say.", "report")
    assert (report.text, report.urls) == ("Pumps last longer. So they say.", ["https://a.example/p"])
