"""Checking that the figures of a statement are in its quotes.

A quantity that no quote holds is refused, as is a year, date, version or port for which a quote gives another. What may
be right without being there, such as a year that the quotes leave out or a converted unit, only draws a warning.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from surefoot.prose.number_claims import claimed_text
from surefoot.prose.number_dates import date_positions, read_dates
from surefoot.prose.number_labels import find_labels
from surefoot.prose.number_rivals import MOST_COMPARED, has_rival, has_rival_date, is_anothers
from surefoot.prose.numerals import Numeral, normalise, read_numerals
from surefoot.prose.placement import is_misplaced
from surefoot.prose.support import Support, Verdict

# These are mostly not numbers at all: "one of the", "at first", "a second look", "third-party".
_IDIOMS = re.compile(r"one|first|second|third|zero", re.IGNORECASE)
_RANK = re.compile(r"\b(?:the|its|his|her|their) (?:second|third) ", re.IGNORECASE)
_OTHER_NUMBER = (
    r"\b(?:first|second|third|(?:four|fif|six|seven|eigh|nin|ten)th|two|three|four|five|six|seven|eight|nine|ten"
    r"|\d\d?(?:st|nd|rd|th))\b"
)
_NAME_PART = re.compile(r"(?:[-.:/]?\w)+", re.ASCII)


@dataclass(frozen=True)
class FigureCheck:
    verdict: Verdict
    refused: tuple[str, ...]
    warned: tuple[str, ...]


def check_figures(statement: str, quotes: Sequence[str] | Support, header: str = "") -> FigureCheck:
    """`statement` may be Markdown; if it is a table row, `header` is its table's header."""
    found: dict[Verdict, dict[str, None]] = {"ok": {}, "warn": {}, "refused": {}}
    for figure, verdict in _judged(statement, quotes, header):
        found[verdict][figure] = None
    warned = tuple(figure for figure in found["warn"] if figure not in found["refused"])
    return FigureCheck("refused" if found["refused"] else "warn" if warned else "ok", tuple(found["refused"]), warned)


def _judged(statement: str, quotes: Sequence[str] | Support, header: str) -> Iterator[tuple[str, Verdict]]:
    text = normalise(claimed_text(statement, header))
    if not (numerals := read_numerals(text)):
        return
    support, dates = quotes if isinstance(quotes, Support) else Support(quotes), date_positions(text)
    wrong_dates = [date for date in read_dates(text) if has_rival_date(text, date, support.text, support.dates)]
    yield from ((text[date.start : date.end], "refused") for date in wrong_dates)
    for numeral, is_label in zip(numerals, find_labels(text, numerals), strict=True):
        if any(date.start <= numeral.start < date.end for date in wrong_dates):
            continue
        if is_label:
            verdict = _judge_label(text, numeral, support)
        elif numeral.digits:
            verdict = support.judge(numeral, text, dates)
            if verdict == "ok" and is_anothers(text, numeral, support.text, support.numerals):
                verdict = "warn"
        else:
            is_idiom = _is_idiom(text, numeral.start, numeral.end, [support.text])
            verdict = "ok" if is_idiom or support.judge(numeral, text, dates) == "ok" else "warn"
        is_small = verdict == "ok" and 0 < len(numeral.digits) < 3
        if is_small and is_misplaced(text, numeral.start, numeral.end, support.text):
            verdict = "warn"
        yield _whole_name(text, numeral.start, numeral.end) if is_label else numeral.text, verdict


def _judge_label(text: str, label: Numeral, support: Support) -> Verdict:
    if support.has_label(label):
        return "ok"
    if len(support.numerals) > MOST_COMPARED:
        return "warn"
    stated = Support([text])
    others = [numeral for numeral in support.numerals if not stated.has_label(numeral)]
    return "refused" if has_rival(text, label, support.text, others) else "warn"


def _is_idiom(text: str, start: int, end: int, quotes: Sequence[str]) -> bool:
    """One of these words is a figure after all where a quote has another number in the same place."""
    if not _IDIOMS.fullmatch(text, start, end) or _RANK.search(text, max(0, start - 6), end + 1):
        return False
    before, after = re.search(r"\w{4,} $", text[max(0, start - 30) : start]), re.match(r"[ -]\w{4}", text[end:])
    places = [f"{re.escape(before[0])}{_OTHER_NUMBER}"] if before else []
    places += [f"{_OTHER_NUMBER}{re.escape(after[0])}"] if after else []
    return not any(re.search(place, quote, re.IGNORECASE) for place in places for quote in quotes)


def _whole_name(text: str, start: int, end: int) -> str:
    """`SHA-256` or `2021-03-05` says more to a reader than the digits alone."""
    head, tail = _NAME_PART.match(text[max(0, start - 40) : start][::-1]), _NAME_PART.match(text, end, end + 40)
    return (head[0][::-1] if head else "") + text[start:end] + (tail[0] if tail else "")


def quantities(text: str) -> list[str]:
    """The figures in a text that need a source."""
    return list(check_figures(text, ()).refused)
