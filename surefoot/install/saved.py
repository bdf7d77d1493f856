"""A user's text file, opened so that saving it changes no byte but those we mean to."""

import codecs
from dataclasses import dataclass

from surefoot.errors import InputError

BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


@dataclass(frozen=True)
class Saved:
    """Unlike `files.decode`, this keeps line ends and undecodable bytes. What we add is ASCII, so it fits cp1252."""

    text: str
    mark: bytes
    encoding: str

    def encode(self, text: str) -> bytes:
        return self.mark + text.encode(self.encoding, "surrogateescape")


def open_saved(data: bytes, name: str) -> Saved:
    mark, encoding = next((row for row in BYTE_ORDER_MARKS if data.startswith(row[0])), (b"", "utf-8"))
    not_text = InputError(f"{name} is not text that Surefoot can edit. Save it as UTF-8.")
    try:
        text = data.removeprefix(mark).decode(encoding, "surrogateescape" if encoding == "utf-8" else "strict")
    except UnicodeDecodeError:
        raise not_text from None
    if "\0" in text:
        raise not_text
    return Saved(text, mark, encoding)


def line_end(text: str) -> str:
    """The last that the text uses, which is the one that an addition must not run into."""
    last = max(text.rfind("\n"), text.rfind("\r"))
    if last < 0:
        return "\n"
    return "\r\n" if text.endswith("\r\n", 0, last + 1) else text[last]
