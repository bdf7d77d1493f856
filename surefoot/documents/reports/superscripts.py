"""Raised digits, which may be markers or exponents."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Set
from typing import Literal

from surefoot.documents.reports.digits import FEWEST_WITHOUT_A_LIST
from surefoot.documents.reports.markers import LOWER, Mark, expand
from surefoot.prose.characters import SUPERSCRIPTS

# A `likely` marker follows a letter or a number, and so is no proof by itself that a file cites in this way.
Certainty = Literal["sure", "likely", "doubtful"]

SUPERSCRIPT = re.compile(rf"[{SUPERSCRIPTS}]{{1,3}}(?:[\u200b,˒–-]{{1,3}} ?[{SUPERSCRIPTS}]{{1,3}}){{0,30}}")
ALONE = r"(?<![^\W\d_])(?<!['’])(?<!\d{4})"  # not the end of a word, of "Acme's" or of "1990s"
BASE = re.compile(rf"(?:{ALONE}[A-Za-z]|(?<!\d)\d{{1,3}})$")
UNIT = re.compile(rf"{ALONE}(?:[kcmdµ]?m|s|ft|in|mi)$")
POWER_OF = re.compile(r"(?:(?<![\w.,$€£-])10|[⁻^−-])$")
COMMON_BASE = re.compile(r"(?<![\w.,$€£-])[2e]$")
VARIABLE = re.compile(r"[a-zNRX]$")
FORMULA_BEFORE = re.compile(r"[=+×*/−] ?[\w.]{1,4}$")
FORMULA_AFTER = re.compile(r"\u200b?(?: ?[=+×*/−]|[A-Z](?![a-z]{2}))")  # or a name, as in I²C and ¹⁴C


def find_all(texts: Mapping[int, str], keys: Set[str], explicit_marks: int) -> dict[int, tuple[list[Mark], list[Mark]]]:
    """For each text, the raised digits that are markers and those that may be. Empty if the file does not cite so."""
    found = {at: list(_find(text, keys)) for at, text in texts.items()}
    counts = Counter(certainty for pairs in found.values() for certainty, _ in pairs)
    proof = counts["sure"] + (0 if explicit_marks else counts["likely"])
    # Beside many markers of another form, a raised digit is an exponent or a note.
    if proof * 10 <= explicit_marks or (not keys and proof < FEWEST_WITHOUT_A_LIST):
        return {}
    return {
        at: (
            [mark for certainty, mark in pairs if certainty != "doubtful"],
            [mark for certainty, mark in pairs if certainty == "doubtful"],
        )
        for at, pairs in found.items()
    }


def _find(text: str, keys: Set[str]) -> Iterator[tuple[Certainty, Mark]]:
    for match in SUPERSCRIPT.finditer(text):
        numbers = expand(match[0].translate(LOWER))
        if numbers and "0" not in numbers and (certainty := _certainty(match, numbers, keys)):
            yield certainty, Mark(*match.span(), "superscripts", numbers)


def _certainty(match: re.Match[str], numbers: tuple[str, ...], keys: Set[str]) -> Certainty | None:
    """None for an exponent."""
    before = match.string[max(0, match.start() - 8) : match.start()]
    is_square_or_cube = numbers in (("2",), ("3",))
    if POWER_OF.search(before) or (is_square_or_cube and UNIT.search(before)):
        return None
    in_formula = FORMULA_AFTER.match(match.string, match.end())
    if not BASE.search(before):
        return None if in_formula and not before[-1:].strip() else "sure"
    if in_formula or FORMULA_BEFORE.search(before) or not keys >= set(numbers):
        return None
    return "doubtful" if COMMON_BASE.search(before) or (is_square_or_cube and VARIABLE.search(before)) else "likely"
