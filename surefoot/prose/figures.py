"""Checking that the figures of a statement are in its quotes.

A quantity that no quote holds is refused. What may be right without being there, such as a year, a version, a number
in words or a converted unit, only draws a warning.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from surefoot.prose.number_labels import date_positions, find_labels
from surefoot.prose.numerals import normalise, read_numerals
from surefoot.prose.placement import is_misplaced
from surefoot.prose.support import Support, Verdict

# Addresses, citation markers and list numbers hold digits that state nothing.
_NO_FIGURES = re.compile(
    r"https?://[^\s<>)\]]+"
    r"|(?<!\w)\[\^?[A-Za-z]{0,3}\d{1,3}(?:[-–,;.] ?[A-Za-z]{0,3}\d{1,3}){0,20}\]|^ {0,8}\d{1,2}[.)] ",
    re.MULTILINE,
)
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


def check_figures(statement: str, quotes: Sequence[str]) -> FigureCheck:
    text = normalise(_NO_FIGURES.sub(" ", statement))
    numerals, dates = read_numerals(text), date_positions(text)
    support = Support(quotes if numerals else ())
    found: dict[Verdict, dict[str, None]] = {"ok": {}, "warn": {}, "refused": {}}
    for numeral, is_label in zip(numerals, find_labels(text, numerals), strict=True):
        if is_label:
            verdict: Verdict = "ok" if support.has_label(numeral) else "warn"
        elif numeral.digits:
            verdict = support.judge(numeral, text, dates)
        else:
            is_idiom = _is_idiom(text, numeral.start, numeral.end, quotes)
            verdict = "ok" if is_idiom or support.judge(numeral, text, dates) == "ok" else "warn"
        if (
            verdict == "ok"
            and 0 < len(numeral.digits) < 3
            and is_misplaced(text, numeral.start, numeral.end, support.text)
        ):
            verdict = "warn"
        found[verdict][_whole_name(text, numeral.start, numeral.end) if is_label else numeral.text] = None
    overall: Verdict = "refused" if found["refused"] else "warn" if found["warn"] else "ok"
    return FigureCheck(overall, tuple(found["refused"]), tuple(found["warn"]))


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
