"""Where a quote may begin and end: never inside a number or a word, whose halves say something else."""

import re
import unicodedata
from itertools import takewhile

from surefoot.prose.characters import INVISIBLE, SUPERSCRIPTS, is_unspaced

REACH = 40

_HYPHEN = "[-\u2010\u2011\ufffe\x02]"
_MINUS = "[-\u2010-\u2013\u2212－]"
_LETTER = f"[^\\W\\d_{SUPERSCRIPTS}]"
_WORD_PART = f"[^\\W{SUPERSCRIPTS}]"
_INVISIBLE = re.compile(f"[{INVISIBLE}]")

# Each matches, with no width, where a cut would change the meaning.
_CUTS = "|".join(
    (
        f"(?<={_WORD_PART})(?={_WORD_PART})",
        # 3.5, 1,600, 1'600, 10:30, 1/2, 10^6, 3-5
        f"(?<=\\d)(?=(?:[.,'’:/^．]|\\^?{_MINUS})\\d)",
        f"(?<=\\d[.,'’:/^．])(?={_MINUS}?\\d)",
        # 2^n, 2^(n-1)
        r"(?<=\d)(?=\^[\w(])",
        # 1 600
        r"(?<=\d)(?<!\d{4})(?=[ \u00a0\u2009\u202f]\d{3}(?!\d))",
        r"(?<=\d[ \u00a0\u2009\u202f])(?<!\d{4}.)(?=\d{3}(?!\d))",
        # -5, -$5, COVID-19, .5
        f"(?<={_MINUS})(?=[$€£¥.]?\\d)",
        f"(?<={_MINUS}[$€£¥])(?=\\d)",
        f"(?<={_LETTER})(?={_MINUS}\\d)",
        r"(?<=\.)(?<![\w.)\]\"”]\.)(?=\d)",
        # 10⁶; a raised digit after a year is a footnote
        f"(?<=[\\d{SUPERSCRIPTS}])(?<!\\d{{4}})(?=[⁻{SUPERSCRIPTS}])",
        # can't, non-toxic, sugar-free
        r"(?<=n)(?=['’]t\b)|(?<=n['’])(?=t\b)",
        f"(?:(?<=\\bnon{_HYPHEN})|(?<=\\bun{_HYPHEN})|(?<=\\banti{_HYPHEN}))(?={_LETTER})",
        f"(?<={_LETTER})(?={_HYPHEN}(?:free|less)\\b)",
        # A word broken at the end of a line
        f"(?<={_LETTER})(?=(?:[\ufffe\x02]|-\n)(?-i:[a-zß-ÿ]))",
        f"(?:(?<={_LETTER}[\ufffe\x02])|(?<={_LETTER}[-\ufffe\x02]\n))(?=(?-i:[a-zß-ÿ]))",
    )
)
_INSIDE = re.compile(_CUTS, re.IGNORECASE)
# a-typical, n-ever, k-ein, un-do
_NEGATING_START = re.compile("a|n|k|un|i[nmlr]|no[nt]?|dis|de|mis|anti", re.IGNORECASE)
_NEGATION = re.compile(
    r"(?:no[tr]?|none|never|neither|cannot|\w+n['’]t|\w+less|nie|nicht|kein\w*|pas)\b", re.IGNORECASE
)


def is_boundary(text: str, at: int) -> bool:
    """Whether `text` can be cut before position `at`."""
    before = _INVISIBLE.sub("", text[max(0, at - REACH) : at])
    after = _INVISIBLE.sub("", text[at : at + REACH])
    if not before or not after:
        return True
    if is_unspaced(before[-1]) or is_unspaced(after[0]):
        return not (before[-1].isdigit() and after[0] in "百千万萬亿億")
    if _is_accent(after[0]) or (_is_accent(before[-1]) and after[0].isalpha()):
        return False
    return not _INSIDE.match(before + after, len(before))


def word_start(text: str, at: int) -> int:
    """Where the word that `at` cuts begins, if the cut is a slip of the selection; otherwise `at`."""
    lost, kept = _halves(text, at)
    is_slip = _is_slip(kept, lost) and not _NEGATING_START.fullmatch(lost)
    return at - len(lost) if is_slip else at


def word_end(text: str, at: int) -> int:
    """Where the word that `at` cuts ends, if the cut is a slip of the selection; otherwise `at`."""
    kept, lost = _halves(text, at)
    # The `m` of "25 million" would read as a unit.
    is_unit = text[max(0, at - REACH) : at - len(kept)].rstrip()[-1:].isdigit()
    is_slip = _is_slip(kept, lost) and not is_unit and not _NEGATION.match(text, at - len(kept))
    return at + len(lost) if is_slip else at


def _halves(text: str, at: int) -> tuple[str, str]:
    """The letters right before and right after a position."""
    return _letters(text[max(0, at - REACH) : at][::-1])[::-1], _letters(text[at : at + REACH])


def _letters(text: str) -> str:
    return "".join(takewhile(lambda character: character.isalpha() and not is_unspaced(character), text))


def _is_slip(kept: str, lost: str) -> bool:
    """One letter missed, or a stub too short to be read as another word."""
    return bool(kept and lost) and (len(lost) == 1 or len(kept) <= 2) and not _NEGATION.fullmatch(kept)


def _is_accent(character: str) -> bool:
    return unicodedata.category(character) in ("Mn", "Mc")
