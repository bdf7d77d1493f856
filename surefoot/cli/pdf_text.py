"""A PDF on stdin, its lines as JSON on stdout: `python pdf_text.py MEMORY SECONDS PAGES CHARS LINKS`.

Two kilobytes of nested streams can keep PDFium busy for minutes, and it aborts its process when memory runs out. So it
runs in a process of its own. This is a script and imports little, since every PDF waits for it to start.
"""

import json
import re
import sys
from contextlib import closing, suppress

import pypdfium2

from surefoot.documents.pdf.glyphs import read_glyphs, read_links
from surefoot.documents.pdf.lines import page_lines
from surefoot.documents.pdf.order import Page
from surefoot.documents.pdf.paragraphs import written


def confine(memory: int, seconds: int) -> None:
    """Only Linux enforces the cap on memory. The cap on time holds even if the parent is killed."""
    if sys.platform != "win32":
        import resource

        for kind, most in ((resource.RLIMIT_AS, memory), (resource.RLIMIT_CPU, seconds), (resource.RLIMIT_CORE, 0)):
            with suppress(ValueError, OSError):  # a lower cap is in force already
                resource.setrlimit(kind, (most, most))


def read(data: bytes, most_pages: int, most_chars: int, most_links: int) -> dict[str, object]:
    """`most_links` is for one page. With 0, links are not read."""
    pdf, pages, texts = pypdfium2.PdfDocument(data), [], []
    if len(pdf) > most_pages:
        return {"fault": "pages"}
    for number in range(len(pdf)):
        with closing(pdf[number]) as page, closing(page.get_textpage()) as text:
            texts.append(text.get_text_range())
            most_chars -= len(texts[-1])
            if most_chars < 0:
                return {"fault": "text"}
            if most_links and pypdfium2.raw.FPDFPage_GetAnnotCount(page) > most_links:
                return {"fault": "links", "page": number + 1}
            links, height = list(read_links(pdf, page)) if most_links else [], page.get_height()
            pages.append(Page(page_lines(read_glyphs(text, texts[-1], singly=bool(links)), links, height), height))
    return {
        "lines": list(written(pages)),
        "pages": texts,
        "title": _field(pdf, "Title"),
        "subject": _field(pdf, "Subject"),
    }


def _field(pdf: pypdfium2.PdfDocument, name: str) -> str:
    try:
        return str(pdf.get_metadata_value(name)).strip()
    except UnicodeDecodeError:
        return ""


def main(memory: int, seconds: int, most_pages: int, most_chars: int, most_links: int) -> None:
    confine(memory, seconds)
    try:
        found = read(sys.stdin.buffer.read(), most_pages, most_chars, most_links)
    except pypdfium2.PdfiumError as error:
        found = {"fault": "encrypted" if re.search("password|security", str(error), re.IGNORECASE) else "damaged"}
    print(json.dumps(found))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
