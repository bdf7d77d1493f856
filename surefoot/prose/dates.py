"""Dates as people write them, read into YYYY[-MM[-DD]]. A vague date counts from its earliest day."""

import re
import unicodedata
from datetime import date
from functools import lru_cache

# English, German, French, Spanish, Italian and Portuguese, without accents.
MONTH_NAMES = (
    "january januar janvier enero gennaio janeiro",
    "february februar fevrier febrero febbraio fevereiro",
    "march marz mars marzo marco",
    "april avril abril aprile",
    "may mai mayo maggio maio",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august aout agosto",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember decembre diciembre dicembre dezembro",
)
NO_DATE = re.compile(r"n\.? ?d\.?|n/?a|none|null|no date|undated|unknown|not dated|tbd|[-–—?]*")
TIME = re.compile(r"(?:t|,? (?:at )?)\d{1,2}:\d\d.*")
ASIDE = re.compile(r"(?<=\S) \(.*\)$")
NOISE = re.compile(
    r"\b(?:published|posted|last|updated|on|in|of|de|the|circa|ca|c|about|early|mid|late|spring|summer|autumn|fall"
    r"|winter|(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?)\b|(?<=\d)(?:st|nd|rd|th|er)\b"
)
TOKEN = re.compile(r"[qh]\d\b|\d+|[a-z]+")
PART_OF_YEAR = {"q1": 1, "q2": 4, "q3": 7, "q4": 10, "h1": 1, "h2": 7}
LONGEST = 80
UNREADABLE = "is not a date"


class DateError(ValueError):
    """The rest of a sentence that starts with the text."""


@lru_cache(4096)
def parse_date(text: str | None) -> str | None:
    """None for anything that does not state one date beyond doubt."""
    try:
        return read_date(text or "")
    except DateError:
        return None


def read_date(text: str) -> str | None:
    """None where the text says that there is no date; DateError where it cannot be read."""
    if len(text.strip()) > LONGEST:
        raise DateError(UNREADABLE)
    letters = (each for each in unicodedata.normalize("NFKD", text) if not unicodedata.combining(each))
    plain = ASIDE.sub("", " ".join("".join(letters).lower().split()))
    if NO_DATE.fullmatch(plain.strip("()")):
        return None
    plain = TIME.sub("", plain)
    year, *rest = parts = _parts(TOKEN.findall(NOISE.sub(" ", plain)), is_dotted=plain.count(".") >= 2)
    try:
        date(year, *(*rest, 1, 1)[:2])
    except ValueError:
        raise DateError("is not in the calendar") from None
    return "-".join([f"{year:04}", *(f"{part:02}" for part in parts[1:])])


def first_day(published: str) -> date:
    """The earliest day that a YYYY[-MM[-DD]] can mean."""
    year, month, day = (*map(int, published.split("-")), 1, 1)[:3]
    return date(year, month, day)


def _parts(tokens: list[str], is_dotted: bool) -> list[int]:
    """Year, month and day, as far as they are given."""
    if len(tokens) == 1 and re.fullmatch(r"\d{8}", tokens[0]):
        tokens = [tokens[0][:4], tokens[0][4:6], tokens[0][6:]]
    years = [int(token) for token in tokens if token.isdigit() and len(token) == 4]
    numbers = [int(token) for token in tokens if token.isdigit() and len(token) <= 2]
    months = [_month(token) for token in tokens if not token.isdigit()]
    # A span of years, as in "2024-2025" or "2024-25".
    if len(tokens) == 2 and (len(years) == 2 or (years and numbers == [years[0] % 100 + 1] and numbers[0] > 12)):
        return [min(years)]
    if len(years) != 1 or len(months) > 1 or not len(tokens) - 1 == len(months) + len(numbers) <= 2:
        raise DateError(UNREADABLE)
    if months or len(numbers) < 2 or len(tokens[0]) == 4:
        return [*years, *months, *numbers]
    return [*years, *_month_and_day(numbers[0], numbers[1], is_dotted)]


def _month(word: str) -> int:
    if word in PART_OF_YEAR:
        return PART_OF_YEAR[word]
    months = [at for at, names in enumerate(MONTH_NAMES, 1) if f" {word}" in f" {names}"]
    if len(word) < 3 or len(months) != 1:
        raise DateError(UNREADABLE)
    return months[0]


def _month_and_day(first: int, second: int, is_dotted: bool) -> tuple[int, int]:
    """Dotted dates put the day first everywhere; with slashes it depends on the country."""
    if second > 12:
        return first, second
    if first > 12 or first == second or is_dotted:
        return second, first
    raise DateError("could have the day or the month first")
