"""Whether a small number stands in the quotes in the same role. Any long quote has a 4 or an 8 somewhere."""

import re

from surefoot.prose.number_dates import MONTHS, NAMED_MONTH, month_number

_MONTH_BEFORE = re.compile(rf"{NAMED_MONTH} (?:\d\d?[-–] ?)?$")
_MONTH_AFTER = re.compile(rf"(?:st|nd|rd|th)?(?: of)? {NAMED_MONTH}")
_PAIR = re.compile(r"(?<![\w.:/-])(\d\d?)[-–](\d\d?)(?![\w/-]|[.:]\d)")
_SEASON = re.compile(r"\b(?:19|20)(\d\d)[-–](\d\d)\b(?![-–/])")
_CLOCK = re.compile(r"(?<!\d)\d\d?:\d\d(?::\d\d)?(?!\d)")


def is_misplaced(statement: str, start: int, end: int, quoted: str) -> bool:
    """For a day, one side of a score or season, or digits that the quotes have only in a time of day."""
    digits = re.match(r"\d+", statement[start:end])
    around = statement[max(0, start - 6) : end + 6]
    is_verbatim = statement[max(0, start - 20) : end + 12] in quoted
    if not digits or is_verbatim or ":" in statement[max(start - 1, 0) : end + 1]:
        return False
    number, plain = int(digits[0]), _CLOCK.sub(" ", quoted)
    if month := _MONTH_BEFORE.search(statement, max(0, start - 20), start) or _MONTH_AFTER.match(statement, end):
        return number <= 31 and not _has_day(plain, month_number(month["month"]), number)
    if season := _SEASON.search(around):
        return int(season[2]) < int(season[1]) < 90 and season[0] not in plain
    if pair := _PAIR.search(around):
        orders = pair.groups(), pair.groups()[::-1]
        return _has(plain, number) and not any(_has_pair(plain, *order) for order in orders)
    return _has(quoted, number) and not _has(plain, number)


def _has(text: str, number: int) -> bool:
    return bool(re.search(rf"(?<!\d)0?{number}(?!\d)", text))


def _has_pair(text: str, first: str, second: str) -> bool:
    return bool(re.search(rf"(?<!\d){first}\D{{1,40}}{second}(?!\d)", text))


def _has_day(text: str, month: int, day: int) -> bool:
    named, number, figure = rf"\b(?:{MONTHS[month - 1]})[a-z]*", f"0?{month}", rf"(?<!\d)0?{day}(?!\d)"
    forms = (
        rf"{named}\W{{1,3}}(?:the |\d\d?\w{{0,2}}(?:\W{{1,3}}| to | and ))?{figure}",
        rf"{figure}(?:\w{{0,2}}(?:\W{{1,3}}| to | and )\d\d?)?\w{{0,2}}\W{{1,3}}(?:of )?{named}",
        rf"(?<!\d){number}[-/.]{figure}|{figure}[-/.]{number}(?!\d)",
    )
    return any(re.search(form, text, re.IGNORECASE) for form in forms)
