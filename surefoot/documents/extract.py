"""Bytes to a document, by what they are: servers mislabel PDFs, and many name no type at all.

Each format's parser is imported when a source needs it.
"""

import json
import re
from collections.abc import Callable
from pathlib import PurePosixPath
from pkgutil import resolve_name
from urllib.parse import unquote

from w3lib.encoding import html_to_unicode

from surefoot.documents.document import Document, Media, UnreadableError
from surefoot.files import decode
from surefoot.text import plain_line_ends, without_colours

SUFFIXES: dict[str, Media] = {
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".md", ".markdown", ".mdx"), "markdown"),
    **dict.fromkeys((".csv", ".tsv"), "csv"),
    **dict.fromkeys((".rss", ".atom"), "feed"),
    ".json": "json",
    ".ipynb": "notebook",
}
ZIP = (b"PK\x03\x04", b"PK\x05\x06")
OLD_OFFICE = b"\xd0\xcf\x11\xe0"
STRUCTURED = {
    "markdown": "surefoot.documents.markdown:read_markdown",
    "csv": "surefoot.documents.data:read_csv",
    "notebook": "surefoot.documents.data:read_notebook",
    "feed": "surefoot.documents.data:read_feed",
}
FEED_START = re.compile(r"\s*(?:<\?[^<>]*>\s*|<!--[^<>]*>\s*){0,5}<(?:rss|feed|rdf:RDF)\b")
HTML_START = re.compile(r"\s*(<\?xml[^>]*>\s*)?<(!doctype html|html|head|body|title)\b", re.IGNORECASE)


def extract(
    data: bytes, content_type: str, name_or_url: str, *, is_whole: bool = True, text_only: bool = False
) -> Document:
    """Raises UnreadableError for what is not text, and for a bot check, login wall, not-found page or script shell.

    `is_whole` is false for the start of a page, which may show little text only because it was cut off.
    `text_only` leaves out a page's dates, links and the like.
    """
    if packed := packed_document(data):
        return packed
    text = decode_text(data, content_type)
    media = _media(content_type, name_or_url, text)
    if media == "html":
        from surefoot.documents.html.page import read_page

        return read_page(text, name_or_url, is_whole=is_whole, text_only=text_only)
    if not text.strip():
        raise UnreadableError("unsupported", "The source is empty.")
    return plain_document(_readable_json(text) if media == "json" else text, media)


def decode_page(data: bytes, content_type: str) -> str:
    """As a browser decodes it, by the Encoding Standard."""
    return plain_line_ends(html_to_unicode(content_type, data)[1])


def decode_text(data: bytes, content_type: str | None = None) -> str:
    """A page, or without a type a file. Raises UnreadableError for what is binary."""
    text = decode(data) if content_type is None else decode_page(data, content_type)
    if is_binary(text):
        raise UnreadableError("unsupported", "The source is binary. HTML, PDF, Office files and text can be read.")
    return without_colours(text)


def is_binary(text: str) -> bool:
    """One stray NUL does not make it so."""
    return text.count("\0", 0, 8192) > 2 or "\0" in text[:16]


def packed_document(data: bytes) -> Document | None:
    """A PDF or an Office file; None for anything else."""
    if data.startswith(OLD_OFFICE):
        cause = "The file is an encrypted Office file, or an old .doc, .xls or .ppt."
        raise UnreadableError("unsupported", f"{cause} Save it as .docx, .xlsx or .pptx, with no password.")
    if data.startswith(ZIP):
        from surefoot.documents.office.read import read_office

        return read_office(data)
    if is_pdf(data):
        from surefoot.documents.pdf.read import read_pdf

        return read_pdf(data)
    return None


def is_pdf(data: bytes) -> bool:
    return data[:1024].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"%PDF-")


def plain_document(text: str, media: Media) -> Document:
    """A text that is not what its name says is still text."""
    if media not in STRUCTURED:
        return Document(text, (0, len(text)), media=media)
    parse: Callable[[str], Document | None] = resolve_name(STRUCTURED[media])
    found = parse(text) if media != "feed" or FEED_START.match(text) else None
    return found or Document(text, (0, len(text)))


def media_by_suffix(name: str) -> Media:
    return SUFFIXES.get(PurePosixPath(name).suffix.lower(), "text")


def _media(content_type: str, name_or_url: str, text: str) -> Media:
    declared = content_type.partition(";")[0].strip().lower()
    by_suffix = media_by_suffix(unquote(re.split(r"[?#]", name_or_url)[0]) if "://" in name_or_url else name_or_url)
    if FEED_START.match(text[:2048]) and declared != "text/plain":
        return "feed"
    if "html" in declared:
        return "html"
    if "ipynb" in declared or by_suffix == "notebook":
        return "notebook"
    if "json" in declared:
        return "json"
    if "csv" in declared or "separated-values" in declared:
        return "csv"
    if "markdown" in declared:
        return "markdown"
    if declared == "text/plain":  # the raw view of an HTML file is cited for its markup
        return "text" if by_suffix == "html" else by_suffix
    return "html" if by_suffix == "text" and HTML_START.match(text[:1024]) else by_suffix


def _readable_json(text: str) -> str:
    """The JSON as sent, with `\\u00e9` spelt as the letter that a reader would quote."""

    def unescape(match: re.Match[str]) -> str:
        letters: str = json.loads(f'"{match[0]}"')
        return letters if letters.isprintable() and not {'"', "\\"} & set(letters) else match[0]

    return re.sub(r"\\\\|(?:\\u[0-9a-fA-F]{4})+", unescape, text)
