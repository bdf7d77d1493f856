"""What the numbers in some quotes bear out: themselves, their honest roundings and, less surely, their conversions."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Literal

from surefoot.prose.number_claims import without_emphasis
from surefoot.prose.number_dates import Date, date_positions, read_dates
from surefoot.prose.number_labels import find_labels
from surefoot.prose.number_words import CARDINALS, IMPLIED, SHARES, han_numbers
from surefoot.prose.numerals import Numeral, Reading, from_words, normalise, read_numerals
from surefoot.prose.units import IMPLIED_SIZES, PERCENT, POINTS, SCALES, Unit

Verdict = Literal["ok", "warn", "refused"]

# How far a rounded figure may lie from the quoted one, as a share of the figure.
ROUNDING = 0.25
SILENT_ROUNDING = 0.05
CONVERSION = 0.01
CLAUSE = 120
LAST_DAY = 31
CACHED_CHARS = 10_000  # a longer quote is a whole page, which is read once anyway

_HEDGES = {
    "about": r"about|around|roughly|approximately|approx\.?|some|circa|ca\.|close to|estimated|etwa|rund|~|≈|约|約",
    "over": r"over|more than|at least|above|exceed\w*|upwards of|über|mehr als|>|超过",
    "under": r"nearly|almost|under|less than|fewer than|below|fast|knapp|<|近",
}
_HEDGE = re.compile("(?<![a-z])(?:" + "|".join(f"(?P<{k}>{v})" for k, v in _HEDGES.items()) + ") ?$", re.IGNORECASE)
_FALL = re.compile(
    r"\b(?:f[ae]ll\w*|drop\w*|declin\w+|decreas\w+|down|los[st]\w*|shr[aiu]nk\w*|contract\w+|reduc\w+|lower|less|below"
    r"|deficit|cut|slid|slump\w*|negative|minus|sank|rückgang)\b|下降|减少|\(\d[\d.,]*%?\)",
    re.IGNORECASE,
)
_TABLE_SCALE = re.compile(r"(?:\bin |\(|[$€£] ?)(thousand|million|billion|bn|mn)s?\b", re.IGNORECASE)
_ARITHMETIC = re.compile(r"(?<![\w.])\d{1,12}(?:(?: ?\* ?\d{1,12}){1,6}| ?(?:<<|\*\*) ?\d\d?)(?!\w|\.\d)")
_SHARE = re.compile(rf"\b(?:(one|two|three|four)[ -])?({'|'.join(SHARES)})s?\b")
_YEAR_AND_NAME = re.compile(r"\d{4} [A-Z][a-z]{2}")
_NOUN = re.compile(r" (?!(?:and|for|from|per|else)\b)[a-z]{3}| of [a-z\d]")
# In a heading, as opposed to on another figure.
_PERCENT_HEADING = re.compile(r"(?<!\d)(?<!\d )(?:%|percent)", re.IGNORECASE)
_MONEY_HEADING = re.compile(r"[$€£¥]|USD|EUR|GBP")


@dataclass(frozen=True)
class Quoted:
    reading: Reading
    # A year or a version is no measurement, so nothing rounds or converts to it.
    is_label: bool = False
    # Followed by a word that says what it counts, as opposed to a bare number in a table or in code.
    has_noun: bool = False
    # The 2011 of "in 2011" or the 30 of "30 May", which bears out no "2011 MW" or "30 users".
    in_date: bool = False
    # The digits of "version 3.10", which is not 3.1.
    version: str = ""


class _Quote:
    def __init__(self, quote: str) -> None:
        self.text = normalise(without_emphasis(quote))
        self.numerals = read_numerals(self.text)
        self.numbers = set(_quoted_numbers(self.text, self.numerals))


# A draft's units cite the same passages, titles and headings again and again.
_kept = lru_cache(1024)(_Quote)


class Support:
    def __init__(self, quotes: Sequence[str]) -> None:
        read = [_kept(quote) if len(quote) <= CACHED_CHARS else _Quote(quote) for quote in quotes]
        self.text = "\n".join(quote.text for quote in read)
        self._written = {numeral.text for quote in read for numeral in quote.numerals}
        self._numbers = set[Quoted]().union(*(quote.numbers for quote in read))
        self._falls = bool(_FALL.search(self.text))

    @cached_property
    def numerals(self) -> list[Numeral]:
        return read_numerals(self.text)

    @cached_property
    def dates(self) -> list[Date]:
        return read_dates(self.text)

    def has_label(self, label: Numeral) -> bool:
        """Whether a year, a version or part of a date is in the quotes. `3.1` is not in `3.10`, but is in `3.1.4`."""
        digits = label.digits
        if label.text in self._written:
            return True
        if not digits.isdigit():
            # 3.25.0 is also written 3.25.
            short = rf"|{re.escape(digits[:-2])}(?!\.\d)" if re.fullmatch(r"\d+\.\d+\.0", digits) else ""
            return bool(re.search(rf"(?<!\d)(?<!\d\.)(?:{re.escape(digits)}{short})(?!\d)", self.text))
        # The 15 of `3.15` is no version 15, though that of `3.15.2021` is a day.
        forms = [rf"(?<!\d\.)0?{int(digits)}", rf"0?{int(digits)}(?=\.\d{{4}})"]
        if len(digits) == 4:
            # 2019 in `2018-19`, `FY19`, `1/5/19` and `5 Jul 19`.
            forms.append(digits)
            forms.append(
                rf"(?:(?<=\d{{4}}[-/])|(?<=FY)|(?<=')|(?<=/\d/)|(?<=/\d\d/)|(?<=\d [A-Z][a-z]{{2}} )){digits[2:]}"
            )
        elif len(digits) == 2:
            forms.append(rf"(?<=\d{{4}}[-/])(?:19|20){digits}")
        in_words = any(number.reading.value == int(digits) for number in self._numbers)
        return in_words or bool(re.search(rf"(?<!\d)(?:{'|'.join(forms)})(?!\d)", self.text))

    def judge(self, numeral: Numeral, statement: str, dates: set[int]) -> Verdict:
        is_dotted = numeral.is_bare and "." in numeral.digits
        if is_dotted and self.has_label(numeral) and not any(n.digits == numeral.digits for n in self.numerals):
            return "ok"  # 3.25 for 3.25.0
        hedge = _HEDGE.search(statement[max(0, numeral.start - 20) : numeral.start])
        direction = hedge.lastgroup if hedge else "over" if statement.startswith("+", numeral.end) else None
        has_noun = bool(_NOUN.match(statement, numeral.end))
        falls = bool(_FALL.search(statement, max(0, numeral.start - CLAUSE), numeral.end + CLAUSE))
        # "In 2011 dollars" and "the 2016 Euro" name a year, whatever unit seems to follow.
        may_be_date = numeral.start in dates or bool(_YEAR_AND_NAME.match(statement, numeral.start))
        verdicts: set[Verdict] = set()
        for stated in numeral.readings:
            for quoted in self._numbers:
                # "fell 5%" and "-5%" say the same.
                if (stated.value < 0 < quoted.reading.value and self._falls) or (
                    quoted.reading.value < 0 < stated.value and falls
                ):
                    quoted = replace(quoted, reading=replace(quoted.reading, value=-quoted.reading.value))
                if is_dotted and quoted.version not in ("", numeral.digits):
                    continue
                if quoted.in_date and not may_be_date:
                    verdicts.add(_compare_with_date(stated, has_noun, quoted.reading))
                else:
                    verdicts.add(self._compare(stated, has_noun, direction, quoted))
        return "ok" if "ok" in verdicts else "warn" if "warn" in verdicts else "refused"

    def _compare(self, stated: Reading, has_noun: bool, hedge: str | None, quoted: Quoted) -> Verdict:
        held = quoted.reading
        if _equal(stated.value, held.value) or (not quoted.is_label and _rounds(stated, held.value, hedge)):
            verdict = self._compare_units(stated.unit, has_noun, quoted)
            if verdict != "refused":
                return verdict
        conversions = () if quoted.is_label else _conversions(quoted, stated.unit)
        if any(
            _rounds(stated, value, hedge) or abs(value - stated.value) <= CONVERSION * abs(value)
            for value in conversions
        ):
            return "warn"
        return "refused"

    def _compare_units(self, stated: Unit | None, has_noun: bool, quoted: Quoted) -> Verdict:
        held = quoted.reading.unit
        if stated and held:
            if {stated, held} == {PERCENT, POINTS}:
                return "warn"
            shorter, longer = sorted((f"{stated.dimension}:", f"{held.dimension}:"), key=len)
            return "ok" if longer.startswith(shorter) and stated.sizes == held.sizes else "refused"
        unit = stated or held
        # Code and tables leave a measure's unit out, but a share or a sum of money is not a count of things.
        if not unit or not (unit == PERCENT or unit.dimension.startswith("money")):
            return "ok"
        if quoted.has_noun if stated else has_noun:
            return "refused"
        in_heading = held or (_PERCENT_HEADING if unit == PERCENT else _MONEY_HEADING).search(self.text)
        return "ok" if in_heading else "warn"


def _compare_with_date(stated: Reading, has_noun: bool, part: Reading) -> Verdict:
    """The stated figure may be a date that was not read as one, as in "won 2011 championships"."""
    is_quantity = stated.unit or (has_noun and part.value <= LAST_DAY)
    return "warn" if _equal(stated.value, part.value) and not is_quantity else "refused"


def _quoted_numbers(text: str, numerals: list[Numeral]) -> Iterator[Quoted]:
    dates = date_positions(text)
    table_scales = {SCALES[word.casefold()] for word in _TABLE_SCALE.findall(text)}
    for numeral, is_label in zip(numerals, find_labels(text, numerals), strict=True):
        has_noun = bool(_NOUN.match(text, numeral.end))
        # In a table, a number after a row's name looks like a version; only a year is surely no measurement.
        is_year = is_label and bool(re.fullmatch(r"\d{4}s?", numeral.text))
        version = numeral.digits if is_label and numeral.is_bare and _is_version(text, numeral) else ""
        for reading in numeral.readings:
            in_date = is_label and numeral.start in dates and not reading.unit
            yield Quoted(reading, is_year, has_noun, in_date, version)
            for scale in table_scales if numeral.scale == 1 else ():
                yield Quoted(Reading(reading.value * scale, reading.step * scale, reading.unit))
        yield from (Quoted(Reading(value, 1), is_label=True) for value in _list_items(numeral, text))
    for start, end, value in han_numbers(text):
        yield Quoted(from_words(text, start, end, value).readings[0])
    yield from (Quoted(reading) for reading in _implied(text))


def _is_version(text: str, label: Numeral) -> bool:
    """In a table, "Margin 2.10" looks like one too, but opens its line and ends it."""
    before, after = text[max(0, label.start - 12) : label.start], text[label.end : label.end + 4]
    return "." in label.digits and bool(
        re.search(r"(?i)\b(?:v|version |release )$", before) or re.match(" [a-z]", after)
    )


def _list_items(numeral: Numeral, text: str) -> list[float]:
    """The items of `[1,2,3]`, `f(100,200)` or `10 200 300`, whose separators may not be those of one number."""
    in_brackets = text[numeral.start - 1 : numeral.start] in ("(", "[", "{") and numeral.is_bare
    if " " in numeral.digits or ("," in numeral.digits and (in_brackets or not numeral.readings)):
        return [float(item) for item in re.split("[ ,]", numeral.digits) if re.fullmatch(r"\d+(?:\.\d+)?", item)]
    return []


def _implied(text: str) -> Iterator[Reading]:
    """Numbers that a quote gives without writing them: `60 * 60`, `1 << 20`, "twice", "two thirds"."""
    for expression in _ARITHMETIC.findall(text):
        terms = [int(term) for term in re.findall(r"\d+", expression)]
        if "<<" in expression:
            yield Reading(terms[0] << terms[1], 1)
        elif "**" in expression:
            yield Reading(min(terms[0], 1000) ** terms[1], 1)
        else:
            yield Reading(math.prod(terms), 1)
    lower = text.lower()
    yield from (Reading(IMPLIED[word], 1) for word in IMPLIED.keys() & re.findall("[a-z]+", lower))
    for count, share in _SHARE.findall(lower):
        yield Reading(100 * CARDINALS.get(count, 1) / SHARES[share], 1, PERCENT)


def _equal(a: float, b: float) -> bool:
    return math.isclose(a, b, rel_tol=1e-15)


def _rounds(stated: Reading, exact: float, hedge: str | None) -> bool:
    """Whether a careful writer could give `exact` as the stated figure."""
    error = abs(exact) - abs(stated.value)
    if stated.value * exact <= 0 or (abs(error) > ROUNDING * abs(stated.value) and hedge != "over"):
        return False
    step = stated.step
    # The zeros of "about 50" or "1,200" may be rounding too; those of a plain "50" are meant.
    if hedge or (abs(stated.value) >= 1000 and abs(error) <= SILENT_ROUNDING * abs(stated.value)):
        while round(stated.value / step) % 10 == 0 and step < abs(stated.value):
            step *= 10
    if hedge == "over":
        return 0 <= error < step
    if hedge == "under":
        return -step < error <= 0
    return abs(error) <= step / 2 * (1 + 1e-9)


def _conversions(quoted: Quoted, unit: Unit | None) -> list[float]:
    """The quoted value in the statement's unit."""
    value, held = quoted.reading.value, quoted.reading.unit
    if not unit:
        return [value / 100] if held == PERCENT and abs(value) < 100 else []
    if not held:
        implied = () if quoted.has_noun else IMPLIED_SIZES.get(unit.dimension, ())
        return [value * size / target for size in implied for target in unit.sizes if size != target]
    if (held.dimension, unit.dimension) == ("celsius", "fahrenheit"):
        return [value * 1.8 + 32]
    if (held.dimension, unit.dimension) == ("fahrenheit", "celsius"):
        return [(value - 32) / 1.8]
    if held.dimension != unit.dimension or held == unit:
        return []
    return [value * size / target for size in held.sizes for target in unit.sizes]
