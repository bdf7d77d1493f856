"""One spelling for characters that print alike, and what the checks need to know about scripts."""

import re
import unicodedata
from functools import cache
from typing import Literal

from surefoot.text import without_colours

# These are the insides of character classes.
INVISIBLE = "\u00ad\u034f\u061c\u200b-\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufe00-\ufe0f\ufeff"
# PDF readers mark a hyphen at a line's end as U+FFFE or U+0002.
DASHES = "\\-\u2010-\u2015\u2212\u2e3a\u2e3b\ufffe\x02"
QUOTE_MARKS = "\"'`´‘’‚‛“”„‟«»‹›′″ʼ「」『』"
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
# Of Chinese and Japanese, Indic scripts, Urdu and Arabic, Armenian, Ethiopic, Burmese and Khmer. Unlike a dot, each
# always ends a sentence.
FULL_STOPS = "。！？।॥۔؟։።။។"
# Latin, Greek and Cyrillic letters: those that run into a number in a name or a unit.
LETTERS = "A-Za-zÀ-ÖØ-öø-ɏΑ-ӿ"

# Scripts in which a space does not mark each word: Thai, Lao, Tibetan, Burmese, Khmer, Chinese, Japanese, Korean.
UNSPACED = (
    ("\u0e00", "\u109f"),
    ("\u1100", "\u11ff"),
    ("\u1780", "\u17ff"),
    ("\u3005", "\u3005"),
    ("\u3041", "\u30fa"),
    ("\u30fc", "\u30ff"),
    ("\u3400", "\u9fff"),
    ("\uac00", "\ud7af"),
    ("\uf900", "\ufaff"),
    ("\uff66", "\uff9f"),
    ("\U00020000", "\U0003134f"),
)

_SMALL_NUMBER = "¼-¾⅐-⅟₀-₉①-⒛"
# Left for `re` to compile on first use: these classes are slow to compile, and plain ASCII needs none of them.
_EXPONENT = f"(?<=\\d)(?=[⁻{SUPERSCRIPTS}])"
_FUSES = f"(?<=\\d)(?=[{_SMALL_NUMBER}])|(?<=[{SUPERSCRIPTS}{_SMALL_NUMBER}])(?=\\d)|(?<=[①-⒛])(?=[①-⒛])"


def plain(text: str) -> str:
    """NFKC with one dash, one quote mark and nothing invisible. `10²` becomes `10^2` and `1½` `1 1/2`, never `102`."""
    if text.isascii():
        return text.replace('"', "'").replace("`", "'").replace("\x02", "-")
    text = re.sub(_FUSES, " ", re.sub(_EXPONENT, "^", re.sub(f"[{INVISIBLE}]", "", text)))
    return re.sub(f"[{DASHES}]", "-", re.sub(f"[{QUOTE_MARKS}]", "'", compatible(text, "NFKC")))


def as_seen(text: str) -> str:
    """Pasted text without colour codes, or the invisible characters that would hide what a line begins with."""
    return re.sub(f"(?m)^[{INVISIBLE}]+", "", without_colours(text))


def compatible(text: str, form: Literal["NFKC", "NFKD"]) -> str:
    # The acute accent that people type for an apostrophe would decompose into a space and a combining mark.
    return unicodedata.normalize(form, text.replace("´", "'")).replace("⁄", "/")


@cache
def is_unspaced(character: str) -> bool:
    return any(first <= character <= last for first, last in UNSPACED)


def unspaced_class(text: str) -> str:
    """The inside of a character class for the scripts without spaces; empty if `text` uses none of them.

    Their ranges are slow to compile, so no pattern holds them until a text needs it.
    """
    if text.isascii() or not any(map(is_unspaced, set(text))):
        return ""
    return "".join(f"{first}-{last}" for first, last in UNSPACED)
