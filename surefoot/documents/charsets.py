"""A source's bytes as text."""

from w3lib.encoding import html_to_unicode

from surefoot.documents.document import UnreadableError
from surefoot.files import decode
from surefoot.text import without_colours


def decode_page(data: bytes, content_type: str) -> str:
    """As a browser decodes it, by the Encoding Standard."""
    return html_to_unicode(content_type, data)[1].replace("\r\n", "\n").replace("\r", "\n")


def decode_text(data: bytes, content_type: str | None = None) -> str:
    """A page, or without a type a file. Raises UnreadableError for what is binary."""
    text = decode(data) if content_type is None else decode_page(data, content_type)
    if is_binary(text):
        raise UnreadableError("unsupported", "The source is binary. HTML, PDF, Office files and text can be read.")
    return without_colours(text)


def is_binary(text: str) -> bool:
    """One stray NUL does not make it so."""
    return text.count("\0", 0, 8192) > 2 or "\0" in text[:16]
