"""The characters and links of a PDF page, each with the box that it is drawn in."""

import ctypes
import math
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pypdfium2.raw as pdfium

from surefoot import limits

# PDFium's marks for a hyphen that ends a line.
SOFT_HYPHENS = {0x02: "-", 0xFFFE: "-"}
# TeX draws these over a bare letter.
ACCENTS = dict(
    zip(
        "`´ˆ^˜~¯˘˙¨˚˝ˇ¸˛",
        "\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
)
WORD = re.compile(r"[^\s\x00-\x1f\ufffe]+[\x02\ufffe]?|[\x02\ufffe]")
MAY_SHIFT = re.compile(f"[\\d{re.escape(''.join(ACCENTS))}]")


@dataclass(slots=True)
class Glyph:
    """One character, or a whole word of plain ones. Its text ends in a space if one follows."""

    text: str
    left: float
    bottom: float
    right: float
    top: float
    url: str = ""

    @property
    def middle(self) -> float:
        return (self.bottom + self.top) / 2

    @property
    def height(self) -> float:
        return self.top - self.bottom


def read_glyphs(text_page: Any, text: str, *, singly: bool) -> list[Glyph]:
    """`text` is PDFium's own for the page. Asking for each character's box takes several times as long as by words."""
    handle, count, rect = text_page.raw, text_page.count_chars(), pdfium.FS_RECTF()
    if len(text) != count:
        codes = (pdfium.FPDFText_GetUnicode(handle, index) for index in range(count))
        text = "".join(chr(code) if code <= 0x10FFFF else "\0" for code in codes)
    glyphs: list[Glyph] = []
    turns = 0

    def at(index: int) -> Glyph:
        pdfium.FPDFText_GetLooseCharBox(handle, index, rect)
        box = rect.left, rect.bottom, rect.right, rect.top
        for _ in range(turns):  # sideways text is turned upright
            box = -box[3], box[0], -box[1], box[2]
        return Glyph(text[index], *box)

    for word in WORD.finditer(text):
        start, end = word.span()
        if not glyphs or text[start - 1] != " ":
            turns = round(pdfium.FPDFText_GetCharAngle(handle, start) / (math.pi / 2)) % 4
        first, last = at(start), at(end - 1)
        if singly or abs(first.top - last.top) > 0.5 or last.right < first.left or MAY_SHIFT.search(word[0]):
            glyphs += map(at, range(start, end))
        else:
            first.text, first.right = word[0], last.right
            glyphs.append(first)
        # A space has no box of its own. Nor does a sign that has no character, and it must still part two numbers.
        is_spaced = text[end : end + 1] not in "\r\n" and ord(word[0][-1]) not in SOFT_HYPHENS
        glyphs[-1].text = glyphs[-1].text.translate(SOFT_HYPHENS) + (" " if is_spaced else "")
    return _with_accents(glyphs)


def _with_accents(glyphs: list[Glyph]) -> list[Glyph]:
    for at, accent in enumerate(glyphs):
        if not (mark := ACCENTS.get(accent.text.strip())):
            continue
        centre = (accent.left + accent.right) / 2
        for near in glyphs[at + 1 : at + 2] + glyphs[max(at - 1, 0) : at]:
            if (
                near.text[:1].isalpha()
                and near.left < centre < near.right
                and abs(near.middle - accent.middle) < near.height
            ):
                letter = unicodedata.normalize("NFC", near.text[0].replace("ı", "i").replace("ȷ", "j") + mark)
                follows = accent.text[1:] if at and near is glyphs[at - 1] else ""
                near.text, accent.text = letter + (near.text[1:] or follows), ""
                break
    return [glyph for glyph in glyphs if glyph.text]


def read_links(document: Any, page: Any) -> Iterator[Glyph]:
    position, link, box = ctypes.c_int(0), pdfium.FPDF_LINK(), pdfium.FS_RECTF()
    while pdfium.FPDFLink_Enumerate(page, position, ctypes.byref(link)):
        if (url := link_url(document, link)) and pdfium.FPDFLink_GetAnnotRect(link, box):
            (left, right), (bottom, top) = sorted((box.left, box.right)), sorted((box.bottom, box.top))
            yield Glyph("", left, bottom, right, top, url)


def link_url(document: Any, link: Any) -> str:
    address = ctypes.create_string_buffer(limits.URL_CHARS)
    pdfium.FPDFAction_GetURIPath(document, pdfium.FPDFLink_GetAction(link), address, len(address))
    return address.value.decode(errors="replace")
