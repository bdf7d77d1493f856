"""Whether a quote gives another year, date, version or port in the place of a stated one.

One that a quote merely lacks may be right: the page's title or date often supplies it. One with a rival is not.
"""

import re

from surefoot.prose.number_dates import YEAR, Date, read_dates
from surefoot.prose.numerals import Numeral
from surefoot.prose.terms import terms

REACH = 80
NEIGHBOURS = 2
MOST_COMPARED = 200  # among more numbers than this, as on a whole page, some rival is always there by chance

_SENTENCE_END = re.compile(r"[.!?;] |\n")
_CLAUSE_END = re.compile(r"[.!?;,] |\n| (?:and|but|while|whereas) ")
_NAME_BEFORE = re.compile(r"([A-Za-z][\w+#.]*?)(?:[ :=#-]{1,3}(?:v|version )?)?$")
_COMPARED = re.compile(r"\b(?:than|unlike|versus|vs\.?|compared (?:to|with))(?: \w+)? v?$", re.IGNORECASE)
_FILLERS = frozenset(terms("January February March April June July August September October November December"))


def has_rival_date(statement: str, date: Date, quoted: str, held: list[Date]) -> bool:
    """`held` are the dates of `quoted`."""
    stated = read_dates(statement)
    if len(held) > MOST_COMPARED or any(map(date.agrees_with, held)):
        return False
    others = [other for other in held if not any(map(other.agrees_with, stated))]
    return any(_same_place(_around(statement, date), _around(quoted, other)) for other in others)


def has_rival(statement: str, label: Numeral, quoted: str, others: list[Numeral]) -> bool:
    """`others` are the numerals of `quoted` that the statement does not have."""
    kind, name, ours = _kind(label), _name(statement, label), _around(statement, label)
    for other in others:
        if not kind or not _kind(other) or _COMPARED.search(quoted, max(0, other.start - 40), other.start):
            continue
        if (kind == "year") != (_kind(other) == "year"):
            continue
        if name and name == _name(quoted, other):
            return True
        if kind == _kind(other) != "number":
            same_series = kind == "version" and label.digits.split(".")[0] == other.digits.split(".")[0]
            if same_series or _same_place(ours, _around(quoted, other)):
                return True
    return False


def is_anothers(statement: str, figure: Numeral, quoted: str, numerals: list[Numeral]) -> bool:
    """Whether the quotes give the figure to something else: "costs rose 5% and sales 9%" for "sales rose 5%"."""
    if len(numerals) > MOST_COMPARED:
        return False
    units, subject = {reading.unit for reading in figure.readings}, _subject(statement, figure)
    alike = [other for other in numerals if other.digits and {reading.unit for reading in other.readings} == units]
    own = [_subject(quoted, other) for other in alike if other.digits == figure.digits]
    said = set(_words(statement))
    if not own or not all(words - said for words in own):
        return False
    others = (_subject(quoted, other) for other in alike if other.digits not in statement)
    return any(words <= subject and words.difference(*own) for words in others)


def _subject(text: str, figure: Numeral) -> set[str]:
    """The words of a figure's clause that come before it."""
    return set(_words(_CLAUSE_END.split(text[max(0, figure.start - REACH) : figure.start])[-1]))


def _kind(numeral: Numeral) -> str:
    if not numeral.is_bare:
        return ""
    if re.fullmatch(YEAR, numeral.digits):
        return "year"
    return "version" if "." in numeral.digits else "number"


def _name(text: str, numeral: Numeral) -> str:
    """What a number numbers: the "port" of `Port 8080` or `PORT = 8080`."""
    name = _NAME_BEFORE.search(text, max(0, numeral.start - 40), numeral.start)
    words = terms(name[1]) if name else []
    return words[-1] if words and words[-1] not in _FILLERS else ""


def _around(text: str, figure: Numeral | Date) -> tuple[list[str], list[str]]:
    """The words before and after a figure in its sentence, nearest first."""
    before = _SENTENCE_END.split(text[max(0, figure.start - REACH) : figure.start])[-1]
    after = _SENTENCE_END.split(text[figure.end : figure.end + REACH])[0]
    return _words(before)[::-1][:NEIGHBOURS], _words(after)[:NEIGHBOURS]


def _words(text: str) -> list[str]:
    return [term for term in terms(text) if not term[0].isdigit() and term not in _FILLERS]


def _same_place(ours: tuple[list[str], list[str]], theirs: tuple[list[str], list[str]]) -> bool:
    same_neighbour = any(one and one[:1] == other[:1] for one, other in zip(ours, theirs, strict=True))
    return same_neighbour or len({*ours[0], *ours[1]} & {*theirs[0], *theirs[1]}) >= NEIGHBOURS
