"""Reading the numbers in a text: each with every value and unit that it can honestly be taken for."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from surefoot.prose.characters import LETTERS, plain
from surefoot.prose.number_words import spelt_numbers
from surefoot.prose.units import CURRENCIES, OTHER_MEANINGS, PERCENT, SCALES, SHORT_SCALES, UNITS, Unit


@dataclass(frozen=True)
class Reading:
    value: float
    # The value of the last digit written: 0.1 for `2.5`, and 100,000 for `2.5 million`.
    step: float
    unit: Unit | None = None


@dataclass(frozen=True)
class Numeral:
    text: str
    start: int
    end: int
    # The digits with their separators; empty for a number in words.
    digits: str
    readings: tuple[Reading, ...]
    scale: float = 1

    @property
    def is_bare(self) -> bool:
        """Whether it has no sign, scale or unit."""
        return self.text == self.digits


def _any_of(names: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(names, key=len, reverse=True)))


_LETTER = f"(?-i:[{LETTERS}])"  # it has both cases, and is slow to compile without this flag
_ENDS = f"(?:(?<!{_LETTER})|(?!{_LETTER}))"
_PREFIXES = [
    name for name in CURRENCIES if len(name) <= 3 and name not in ("yen", "元", "円", "원", "美元", "欧元", "日元")
]
_SUFFIX = (
    rf"(?:[ -]?(?P<scale>{_any_of(SCALES)}){_ENDS}|[ -]?(?P<short>{_any_of(SHORT_SCALES | OTHER_MEANINGS)})(?![\w/]))?"
    rf"(?:(?:\+? ?|-|\. )(?P<unit>{_any_of(UNITS)}){_ENDS}(?!(?<=[$€£¥x×])\d))?"
)
_NUMERAL = re.compile(
    r"(?P<sign>(?<![^\s(\[=:|~<>,'])-|\b(?:minus|negative) )?"
    rf"(?:(?<!{_LETTER})(?P<currency>{_any_of(_PREFIXES)}|百分之)\.? ?(?P<inner_sign>-)?)?"
    r"(?P<digits>0x[0-9a-f]{1,16}\b"
    r"|(?<![\d.,])\d{1,3}(?: \d{3}){1,6}(?!\d)(?:[.,]\d{1,20})?"
    r"|\d{1,30}(?:[.,]\d{1,30}|['_]\d{3}(?!\d)){0,12}|(?<![\w.)\]])\.\d{1,20})"
    r"(?:e(?P<exponent>[-+]?\d{1,2})\b| ?[x×*] ?10\^(?P<power>-?\d{1,2})\b|\^(?P<raised>-?\d{1,2})\b)?" + _SUFFIX,
    re.IGNORECASE,
)
_AFTER_WORDS = re.compile(_SUFFIX, re.IGNORECASE)
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:([.,])\d{3}(?:\1\d{3})*|(?:,\d\d)+,\d{3})")
_FOREIGN_DIGIT = re.compile(r"(?![0-9])\d")
_RANGE = re.compile(r" ?(?:-|~|to|and|or|bis|und|à|至|到) ?")
_ENGLISH = re.compile(r"\b(?:the|of|and|is|was|to|with|for|are|has|at)\b", re.IGNORECASE)
_DECIMAL_COMMA = re.compile(
    r"\d,\d\d?(?![\d,])|\d\.\d{3}[.,]\d|\b(?:der|und|von|ist|mit|auf|les|est|une|del|los|que|het|een|della)\b"
)


def normalise(text: str) -> str:
    """The form of a text that `read_numerals` takes. A long dash is never a minus sign."""
    return _FOREIGN_DIGIT.sub(lambda digit: str(int(digit[0])), plain(text.replace("—", " — ")))


def read_numerals(text: str) -> list[Numeral]:
    """The numbers in normalised text, in digits or in words, in order."""
    marks = _decimal_marks(text)
    numerals = _join_groups([_from_digits(match, marks) for match in _NUMERAL.finditer(text)])
    taken = {at for numeral in numerals for at in range(numeral.start, numeral.end)}
    numerals += [from_words(text, start, end, value) for start, end, value in spelt_numbers(text) if start not in taken]
    numerals.sort(key=lambda numeral: numeral.start)
    for index, (low, high) in enumerate(pairwise(numerals)):
        if _RANGE.fullmatch(text, low.end, high.start):
            numerals[index], numerals[index + 1] = _as_range(numerals[index], high)
    return numerals


def from_words(text: str, start: int, end: int, value: float) -> Numeral:
    suffix = _AFTER_WORDS.match(text, end)
    unit = UNITS.get((suffix["unit"] or "").casefold()) if suffix else None
    if text.endswith("百分之", 0, start):
        unit = PERCENT
    end = suffix.end() if suffix and unit else end
    return Numeral(text[start:end], start, end, "", (Reading(value, 1, unit),))


def _join_groups(numerals: list[Numeral]) -> list[Numeral]:
    """`1億2000万` is one number."""
    joined: list[Numeral] = []
    for numeral in numerals:
        head = joined[-1] if joined else None
        if head and head.readings and head.end == numeral.start and head.text[-1] in "千万萬亿億兆만억":
            readings = tuple(replace(each, value=head.readings[0].value + each.value) for each in numeral.readings)
            joined[-1] = replace(head, text=head.text + numeral.text, end=numeral.end, readings=readings)
        else:
            joined.append(numeral)
    return joined


def _decimal_marks(text: str) -> str:
    """Which marks may be the decimal one in `1.200` or `1,200`, judging by the text's language and other numbers."""
    if _DECIMAL_COMMA.search(text):
        return ".,"
    return "." if _ENGLISH.search(text) else ""


def _from_digits(match: re.Match[str], marks: str) -> Numeral:
    sign = -1 if match["sign"] or match["inner_sign"] else 1
    exponent = 10.0 ** int(match["exponent"] or match["power"] or 0)
    values = _values(match["digits"], marks)
    if match["raised"]:
        # The raised number is an exponent or a footnote.
        powers = [value ** int(match["raised"]) for value, _ in values if 0.01 <= value <= 16]
        values = [(power, min(power, 1)) for power in powers] or values
    meanings = _meanings(match)
    readings = tuple(
        Reading(sign * value * scale * exponent, step * scale * exponent, unit)
        for value, step in values
        for scale, unit in meanings
    )
    return Numeral(match[0], *match.span(), match["digits"], readings, meanings[0][0])


def _meanings(match: re.Match[str]) -> list[tuple[float, Unit | None]]:
    """Each scale and unit that the signs and words around the digits can stand for."""
    currency, scale, short, name = ((match[group] or "").casefold() for group in ("currency", "scale", "short", "unit"))
    unit = PERCENT if currency == "百分之" else UNITS.get(currency) or UNITS.get(name)
    if currency == "$" and name in CURRENCIES:
        unit = CURRENCIES[name]
    if not short:
        return [(SCALES.get(scale, 1), unit), *([(1024, unit)] if scale == "k" and not unit else [])]
    scaled = [(SHORT_SCALES[short], unit)] if short in SHORT_SCALES else []
    if unit and scaled:
        return list(scaled)
    return [*scaled, *((1, other) for other in OTHER_MEANINGS.get(short, ()))]


def _values(digits: str, marks: str) -> list[tuple[float, float]]:
    """Each (value, step) that the digits can stand for; none for a version or an address such as `1.2.3`."""
    if digits[:2].lower() == "0x":
        return [(int(digits, 16), 1)]
    return list(_readings(re.sub("[ '_]", "", digits), marks))


def _readings(digits: str, marks: str) -> Iterator[tuple[float, float]]:
    whole, mark, fraction = re.split(r"([.,])(?=\d+$)", digits) if re.search("[.,]", digits) else (digits, "", "")
    is_grouped = bool(_GROUPED.fullmatch(digits))
    if not mark or (is_grouped and not (mark == marks == "." and whole.isdigit())):
        yield float(re.sub("[.,]", "", digits)), 1
    if not mark or mark in whole or (is_grouped and mark == "," and "," not in marks):
        return
    if not whole or whole.isdigit() or _GROUPED.fullmatch(whole):
        yield float(f"{re.sub('[.,]', '', whole)}.{fraction}"), 10.0 ** -len(fraction)


def _as_range(low: Numeral, high: Numeral) -> tuple[Numeral, Numeral]:
    """In `$5-10 million` the two ends share the currency and the scale."""
    if not low.readings or not high.readings:
        return low, high
    unit = low.readings[0].unit or high.readings[0].unit
    lows = [replace(reading, unit=reading.unit or unit) for reading in low.readings]
    if low.scale == 1 and lows[0].value * high.scale <= high.readings[0].value:
        lows = [Reading(each.value * high.scale, each.step * high.scale, each.unit) for each in lows]
    is_money = bool(unit and unit.dimension.startswith("money"))
    highs = [replace(reading, unit=reading.unit or unit) if is_money else reading for reading in high.readings]
    # In "rose in 2020 to 5%" the two are no range, so the first keeps its own reading too.
    own = low.readings if re.fullmatch(r"\d{4}", low.text) else ()
    return replace(low, readings=(*own, *lows)), replace(high, readings=tuple(highs))
