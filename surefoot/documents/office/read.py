"""An Office file as a document."""

from dataclasses import replace

from surefoot.documents.document import TITLE_CHARS, Document, UnreadableError
from surefoot.documents.flow import words
from surefoot.documents.layout import lay_out
from surefoot.documents.office.package import Package, damage
from surefoot.documents.office.word import is_word, word_parts
from surefoot.text import shorten


def read_office(data: bytes) -> Document:
    """The date stays unknown, as a PDF's does. The two libraries are slow to load, so each waits for its format."""
    package = Package(data)
    if is_word(package):
        document = lay_out(parts := word_parts(package), "docx")
    elif package.has("xl/workbook.xml"):
        from surefoot.documents.office.excel import excel_parts

        document = lay_out(parts := excel_parts(package), "xlsx")
    elif package.has("ppt/presentation.xml"):
        from surefoot.documents.office.slides import slide_parts

        document = lay_out(parts := slide_parts(package), "pptx")
    else:
        raise UnreadableError(
            "unsupported", "The file is an archive, and not .docx, .xlsx or .pptx. Unpack or export it."
        )
    if not document.text:
        raise UnreadableError("unsupported", "The file has no text.")
    heading = next((words(part.runs) for part in parts if part.kind == "heading"), "")
    with damage("Office"):
        declared = package.xml("docProps/core.xml").findtext("title", "")
    # A declared title is often the template's.
    title = declared or heading if document.media == "xlsx" else heading or declared
    return replace(document, title=shorten(title, TITLE_CHARS))
