"""Telling numbers that name something (a year, a date, a version, a line) from numbers that measure something."""

import re

from surefoot.prose.characters import LETTERS
from surefoot.prose.number_dates import MONTH, YEAR
from surefoot.prose.numerals import Numeral

REACH = 48

_LETTER = f"(?-i:[{LETTERS}_])"
_YEAR = re.compile(YEAR)
_DECADE = re.compile(r"(?:1\d|20)\d0s")
_PREVIOUS_WORD = re.compile(r"(?<![\w'])([a-z]+) $")
_BEFORE_YEAR = re.compile(
    r"in|the|an?|its|his|her|their|our|of|for|on|since|by|from|until|through|during|before|after|and|or|early|late|mid"
    r"|fiscal|year|spring|summer|autumn|fall|winter|\w+ed"
)
_SETTING = re.compile(
    r"(?:\b(?:default|limit|max|maximum|minimum|size)\b[\w ]{0,30} (?:is|of)|\bdefaults to|\bup to|=) ?$"
)
_PLURAL = re.compile(r" (?:[a-z]{2,}s|people|staff)\b")
_LOCATOR = re.compile(
    r"(?:\b(?:versions?|releases?|v|lines?|pages?|pp?|sections?|chapters?|figures?|fig|tables?|steps?|phases?|items?"
    r"|articles?|parts?|issues?|no|nos|rule|tier|level|season|episode|round|volume|vol|option|appendix|clause)\.? "
    r"|[#§第] ?|\.[a-z]{1,5}:)$",
    re.IGNORECASE,
)
# What stands right before or after the digits of a name, a date, a time or a version.
_BEFORE = re.compile(
    rf"(?:{_LETTER}(?:-|\^|\+\+)?|\b{MONTH}\.? (?=\d\d?\Z)|\d[/:]|\d{{4}}-(?:\d\d-)?(?=\d\d\Z)"
    r"|'(?=\d\d\Z)|\w[=~>]=(?=\d+\.))[\d.,x]*\Z",
    re.IGNORECASE,
)
_AFTER = re.compile(
    rf"(?:st|nd|rd|th)\b|(?:\.|(?:-| to | and )\d\d?)? (?:of )?{MONTH}\b|[/:]\d|-\d\d?-\d|\.x\b| ?[ap]\.?m\b"
    r"|[年月日号]| (?:or|and) (?:later|newer|earlier)\b|(?-i:[A-Z]\b)",
    re.IGNORECASE,
)
_NAME = re.compile(r"(?<![\w+#.-])([\w+#.-]*[A-Z][\w+#.-]*(?<![.-])) $")
_LOWER_CASE_NAME = re.compile(r"(?:^|\b(?:requires|needs|uses|pins|since|in|on|with) )([a-z][\w.-]*) $")
# Words that open a sentence with a capital and are no names.
_COMMON = re.compile(
    r"a|about|after|all|almost|also|among|an|and|another|approximately|are|around|as|at|before|between|both|but|by|each"
    r"|every|exactly|for|from|ha[sd]|have|i|if|in|is|it|its|just|last|nearly|of|on|only|or|over|roughly|some|than|that"
    r"|the|their|these|those|to|total|under|up|was|we|were|when|with|within|sold|costs?|takes|uses|allows|supports"
    r"|returns|\w{3,}ed|\w{3,}ly|rund|etwa|über|nur|die",
    re.IGNORECASE,
)
_LIST = re.compile(r",? (?:and|or|to|through) |, | ?- ?")


def find_labels(text: str, numerals: list[Numeral]) -> list[bool]:
    """For each numeral of the text, whether it is a label."""
    labels: list[bool] = []
    series: set[str] = set()
    for index, numeral in enumerate(numerals):
        continues = index > 0 and labels[-1] and _continues(text, numerals[index - 1], numeral)
        labels.append(continues or _series(numeral) in series or _is_label(text, numeral))
        if labels[-1] and _series(numeral):
            series.add(_series(numeral))
    return labels


def _series(numeral: Numeral) -> str:
    """The `3` of `3.10`: after "Python 3.11", a bare 3.10 is a version too."""
    major, dot, _ = numeral.digits.partition(".")
    return major if dot and numeral.is_bare else ""


def _is_label(text: str, numeral: Numeral) -> bool:
    before, after = text[max(0, numeral.start - REACH) : numeral.start], text[numeral.end : numeral.end + REACH]
    if not numeral.readings or _DECADE.fullmatch(numeral.text):
        return True
    if not numeral.digits:
        return False
    if not numeral.is_bare:
        return _is_model_name(numeral, before)
    if _YEAR.fullmatch(numeral.digits):
        return not _is_count(before, after)
    if _BEFORE.search(before + numeral.digits) or _AFTER.match(after) or _LOCATOR.search(before):
        return True
    return _follows_name(numeral, before, after)


def _is_count(before: str, after: str) -> bool:
    """Whether four digits are "allows 2000 columns" or "the limit is 2000", and not "in 2000 sales rose"."""
    word = _PREVIOUS_WORD.search(before)
    counts_things = word and not _BEFORE_YEAR.fullmatch(word[1]) and _PLURAL.match(after)
    return bool(counts_things or _SETTING.search(before) or after.startswith(" by default"))


def _is_model_name(numeral: Numeral, before: str) -> bool:
    """`x86s`, `Llama-70B`, `Python 3.x`: a letter after the digits is no unit when the digits are part of a name."""
    if not numeral.text[0].isdigit():
        return False
    if re.search(f"{_LETTER}$", before):
        return True
    return bool(re.fullmatch(r"[\d.]+[BKsx]", numeral.text) and re.search(r"[A-Z][\w.-]*-$|\w[A-Z]\w* $|\d $", before))


def _follows_name(numeral: Numeral, before: str, after: str) -> bool:
    if re.search("[, ]", numeral.digits):
        return False
    if name := _NAME.search(before):
        # `MAX_RETRIES 5` is a setting and its value.
        return "_" not in name[1] and not _COMMON.fullmatch(name[1])
    if "." not in numeral.digits:
        return False
    name = _LOWER_CASE_NAME.search(before)
    return after.startswith("+") or bool(name and not _COMMON.fullmatch(name[1]))


def _continues(text: str, previous: Numeral, numeral: Numeral) -> bool:
    """Whether a number goes on from a label, as in `PostgreSQL 14, 15 and 16` or `lines 10-20`."""
    gap = text[previous.end : numeral.start]
    if not numeral.is_bare or not _LIST.fullmatch(gap):
        return False
    if gap == "-":
        return True
    is_alike = abs(len(previous.digits) - len(numeral.digits)) <= ("." in numeral.digits or len(previous.digits) == 1)
    return is_alike and not (gap == ", " and _PLURAL.match(text, numeral.end))
