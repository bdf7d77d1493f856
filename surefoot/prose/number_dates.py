"""The dates within a sentence, in English or German."""

import re
from dataclasses import dataclass

_MAY = "ma[yi]"
MONTHS = (
    *("jan(?:uary?)?", "feb(?:ruary?)?", "mar(?:ch)?|märz", "apr(?:il)?", _MAY, "jun[ei]?", "jul[yi]?"),
    *("aug(?:ust)?", "sep(?:t|tember)?", "o[ck]t(?:ober)?", "nov(?:ember)?", "de[cz](?:ember)?"),
)
# In a sentence, "may" is a month only with its capital.
MONTH = f"(?i:{'|'.join('(?-i:Ma[yi])' if names == _MAY else names for names in MONTHS)})"
NAMED_MONTH = rf"\b(?P<month>(?=[A-Z]){MONTH})\b\.?"
YEAR = r"1\d{3}|20\d\d|2100"

_DAY, _IN_YEAR = r"\d\d?(?:st|nd|rd|th)?", rf",? (?:{YEAR})"
# Only what is a date beyond doubt: a bare 2011 in a table may well count megawatts.
_ANY_FORM = (
    r"\d{4}-\d\d-\d\d|\d\d?\.\d\d?\.\d{4}|\d\d?/\d\d?/\d{4}",
    rf"{_DAY}\.? (?:of )?{MONTH}\b\.?(?:{_IN_YEAR})?",
    rf"{MONTH}\.?(?:{_IN_YEAR}| {_DAY}(?:{_IN_YEAR})?)",
    rf"(?:in|since|until|during|copyright){_IN_YEAR}(?:-\d\d){{0,2}}",
)
_ANY_DATE = re.compile(rf"\b(?:{'|'.join(_ANY_FORM)})(?![.,]?\d)", re.IGNORECASE)
_NAMED_DAY, _NAMED_YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", f"(?P<year>{YEAR})"
_ORDERED_FORMS = [
    re.compile(rf"(?<![\w.]){form}(?!\d|[.,:]\d)")
    for form in (
        rf"{_NAMED_YEAR}[-/](?P<month>\d\d)[-/]{_NAMED_DAY}",
        rf"{_NAMED_DAY}\.? (?:of )?{NAMED_MONTH}(?:,? {_NAMED_YEAR})?",
        rf"{NAMED_MONTH}(?: {_NAMED_DAY}(?!\d))?(?:,? {_NAMED_YEAR})?",
    )
]


@dataclass(frozen=True)
class Date:
    start: int
    end: int
    parts: tuple[int, int, int]  # year, month and day; 0 for one that is not given

    def agrees_with(self, other: "Date") -> bool:
        return all(ours == theirs for ours, theirs in zip(self.parts, other.parts, strict=True) if ours and theirs)


def date_positions(text: str) -> set[int]:
    """The positions in the text that lie within a date."""
    return {at for date in _ANY_DATE.finditer(text) for at in range(*date.span())}


def read_dates(text: str) -> list[Date]:
    """The dates that give a month, with a day or a year, in an order that cannot be mistaken."""
    dates: list[Date] = []
    taken: set[int] = set()
    for match in (match for form in _ORDERED_FORMS for match in form.finditer(text)):
        if (match["day"] or match["year"]) and taken.isdisjoint(range(*match.span())):
            month = int(match["month"]) if match["month"].isdigit() else month_number(match["month"])
            dates.append(Date(*match.span(), (int(match["year"] or 0), month, int(match["day"] or 0))))
            taken.update(range(*match.span()))
    return dates


def month_number(name: str) -> int:
    return next(number for number, names in enumerate(MONTHS, 1) if re.fullmatch(names, name, re.IGNORECASE))
