"""From a file to a report. The format is told from the content, never from the name."""

import re

from surefoot import files, limits
from surefoot.documents.document import ANOTHER_SOURCE, UnreadableError
from surefoot.documents.extract import is_pdf
from surefoot.documents.reports.blocks import Block
from surefoot.documents.reports.docx import read_docx
from surefoot.documents.reports.html import read_html
from surefoot.documents.reports.markdown import read_markdown
from surefoot.documents.reports.pairing import build_report
from surefoot.documents.reports.pasted import as_seen
from surefoot.documents.reports.pdf import read_pdf
from surefoot.documents.reports.report import Format, Report
from surefoot.errors import InputError

OFFICE_CONTAINER = b"\xd0\xcf\x11\xe0"
CHARSET = re.compile(rb"<meta[^<>]{0,200}charset=[\"']?([\w-]+)", re.I)
HTML_PAGE = re.compile(
    r"\s*(?:<!--.{0,2000}?-->\s*|<\?xml[^>]*>\s*){0,5}<(?:!doctype html|html|head|body|meta)\b", re.I | re.S
)
MARKDOWN_SIGN = re.compile(r"^#{1,6} |\]\(http|^\[\^?\w+\]:? |^(?:[-*]|\d+\.) ", re.M)
EMBEDDED_IMAGE = re.compile(r";base64,[A-Za-z0-9+/=]+")


def parse_report(data: bytes, name: str) -> Report:
    try:
        format, blocks = _read(data, name)
    except UnreadableError as error:
        cause = re.sub("^The (file|page) ", "", str(error)).replace(ANOTHER_SOURCE, "Split it.")
        raise InputError(f"{name} {cause}") from None
    return build_report(blocks, name, format)


def _read(data: bytes, name: str) -> tuple[Format, list[Block]]:
    if is_pdf(data):
        return "pdf", read_pdf(data)
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return "docx", read_docx(data, name)
    text = _text(data, name)
    if HTML_PAGE.match(text) or (text.lstrip().startswith("<") and "</" in text and not MARKDOWN_SIGN.search(text)):
        return "html", read_html(text, name)

    return "markdown", read_markdown(text, name)


def _text(data: bytes, name: str) -> str:
    formats = "Save it as Markdown, plain text, HTML, .docx or PDF."
    if data.startswith(OFFICE_CONTAINER):
        raise InputError(f"{name} is an encrypted Word file or an old .doc. Save it as .docx, with no password.")
    if data.startswith(b"{\\rtf"):
        raise InputError(f"{name} is in Rich Text Format. {formats}")
    declared = CHARSET.search(data[:2048])
    text = files.decode(data, declared[1].decode() if declared else None).rstrip("\0\x1a")
    text = EMBEDDED_IMAGE.sub(";base64,", text)
    if "\0" in text:
        raise InputError(f"{name} is not text: it is binary, damaged, or UTF-16 with no byte-order mark. {formats}")
    if len(text) > limits.REPORT_TEXT_BYTES:
        raise InputError(f"{name} has over {limits.size(limits.REPORT_TEXT_BYTES)} of text. Split it.")
    return as_seen(text)
