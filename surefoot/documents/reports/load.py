"""From a file to a report. The format is told from the content, never from the name."""

import re

from surefoot import files, limits
from surefoot.documents.document import ANOTHER_SOURCE, UnreadableError
from surefoot.documents.extract import OLD_OFFICE, ZIP, decode_page, is_binary, is_pdf
from surefoot.documents.office.package import Package
from surefoot.documents.office.word import is_word, word_parts
from surefoot.documents.reports.blocks import Block
from surefoot.documents.reports.markdown import read_markdown
from surefoot.documents.reports.markup import html_parts, part_blocks, pdf_blocks
from surefoot.documents.reports.pairing import build_report
from surefoot.documents.reports.report import Format, Report
from surefoot.errors import InputError
from surefoot.prose.characters import as_seen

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
        return "pdf", pdf_blocks(data)
    if data.startswith(ZIP):
        if not is_word(package := Package(data)):
            raise InputError(f"{name} is an archive but not a Word document. Export the report as .docx or Markdown.")
        return "docx", part_blocks(word_parts(package))
    text = _text(data, name)
    if HTML_PAGE.match(text) or (text.lstrip().startswith("<") and "</" in text and not MARKDOWN_SIGN.search(text)):
        return "html", part_blocks(html_parts(text))

    return "markdown", read_markdown(text, name)


def _text(data: bytes, name: str) -> str:
    formats = "Save it as Markdown, plain text, HTML, .docx or PDF."
    if data.startswith(OLD_OFFICE):
        raise InputError(f"{name} is an encrypted Word file or an old .doc. Save it as .docx, with no password.")
    if data.startswith(b"{\\rtf"):
        raise InputError(f"{name} is in Rich Text Format. {formats}")
    is_page = data.lstrip().startswith(b"<") and CHARSET.search(data[:2048])
    text = (decode_page(data, "text/html") if is_page else files.decode(data)).rstrip("\0\x1a")
    text = EMBEDDED_IMAGE.sub(";base64,", text)
    if is_binary(text):
        raise InputError(f"{name} is not text: it is binary, damaged, or UTF-16 with no byte-order mark. {formats}")
    if len(text) > limits.REPORT_TEXT_BYTES:
        raise InputError(f"{name} has over {limits.size(limits.REPORT_TEXT_BYTES)} of text. Split it.")
    if text.count("\n") > limits.REPORT_LINES:
        raise InputError(f"{name} has over {limits.REPORT_LINES:,} lines. Split it.")
    return as_seen(text.replace("\0", ""))
