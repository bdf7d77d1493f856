"""A source's bytes as text, though its label may be wrong, unknown or hostile."""

import codecs
import re

from surefoot.documents.document import UnreadableError
from surefoot.files import BYTE_ORDER_MARKS, decode
from surefoot.text import without_colours

LABEL = re.compile(r"(?:charset|encoding)\s{0,4}=\s{0,4}[\"']?([a-z0-9_-]{1,30})")
# Labels that Python does not know.
ALIASES = {"x-sjis": "sjis", "windows-31j": "sjis", "x-gbk": "gbk", "windows-874": "cp874", "iso-8859-8-i": "hebrew"}
# Browsers read these charsets as the larger ones that pages really use.
SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "shift_jis": "cp932", "euc_kr": "cp949", "tis-620": "cp874"}
# Python's other codecs, such as punycode and unicode-escape, are no charsets, and can stall or raise.
WEB_CODECS = ("ascii", "iso8859", "cp125", "cp866", "cp874", "cp9", "koi8", "mac-", "gb18030", "big5", "euc_")


def decode_text(data: bytes, content_type: str = "") -> str:
    """Raises UnreadableError for a binary file."""
    has_mark = data.startswith(tuple(mark for mark, _ in BYTE_ORDER_MARKS))
    # One stray NUL does not make a page binary.
    if not has_mark and (data.count(b"\0", 0, 8192) > 2 or b"\0" in data[:16]):
        raise UnreadableError("unsupported", "The source is binary. HTML, PDF, Markdown, JSON and text can be read.")
    text = decode(data, "utf-8")
    return without_colours(decode(data, _declared(content_type, data)) if _is_garbled(text) else text)


def _is_garbled(text: str) -> bool:
    """Sites cut excerpts in the middle of a letter, so a few broken bytes do not mean another charset."""
    if "\ufffd" not in text:
        return False
    beyond_ascii = len(text) - len(text.encode("ascii", errors="ignore"))
    return beyond_ascii <= 4 * text.count("\ufffd")


def _declared(content_type: str, data: bytes) -> str | None:
    """The first usable charset in the header or the text. The bytes are not UTF-8, whatever a label says."""
    for label in LABEL.findall(f"{content_type}\n{data[:4096].decode('latin-1')}".lower()):
        try:
            codec = codecs.lookup(ALIASES.get(label, label)).name
        except LookupError:
            continue
        if (codec := SUPERSETS.get(codec, codec)).startswith(WEB_CODECS):
            return codec
    return None
