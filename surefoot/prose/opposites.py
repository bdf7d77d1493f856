"""Whether two statements may say different things, so that neither can stand for the other.

It errs towards "they may": keeping two wordings of one fact costs a line, and merging opposites hides one of them.
"""

import re

from surefoot.prose.number_claims import without_emphasis
from surefoot.prose.number_dates import read_dates
from surefoot.prose.numerals import Numeral, normalise, read_numerals
from surefoot.prose.terms import terms, words_of

SAME_SUBJECT = 0.6  # the share of their words that two statements about one thing have in common

NEGATION = re.compile(
    r"\b(?:not(?! only)|no|never|none|neither|nor|nothing|nobody|cannot|without|lack(?:s|ed|ing)?|fail(?:s|ed)? to"
    r"|unless|except|hardly|rarely|seldom|nicht|kein\w*|nie|ohne|pas|jamais|aucune?|sans|nunca|não|не|нет)\b"
    r"|n't\b|[不没無无未非]|ない|ません|않|없",
    re.IGNORECASE,
)
_PREFIX = re.compile(r"(?:un|non|dis|in|im|il|ir|de|anti|a(?=sync|symm))-?(.{4,})")
# Words of one row that stand in different groups contradict each other.
_CONTRASTS = [
    [frozenset(group.split()) for group in row.split("|")]
    for row in (
        "enable enables enabled enabling | disable disables disabled disabling off",
        "true yes | false",
        "allow allows allowed permits permitted accept accepts accepted | forbids forbidden prohibits prohibited"
        " deny denies denied reject rejects rejected refuses refused blocks blocked prevents banned",
        "add adds added introduces introduced | remove removes removed drops dropped | deprecates deprecated",
        "keep keeps kept retains retained preserves preserved survive survives | lose loses lost discards discarded"
        " deletes deleted",
        "include includes included inclusive | exclude excludes excluded exclusive omits omitted",
        "required requires mandatory must | optional optionally may",
        "increase increases increased rise rises rose grow grows grew raises raised up gain gains | decrease decreases"
        " decreased fall falls fell drops dropped shrinks shrank declines declined reduces reduced lowers down loss",
        "more most higher highest larger largest bigger greater longer above over maximum max | less least fewer lower"
        " lowest smaller smallest shorter below under minimum min",
        "fast faster fastest quicker | slow slower slowest",
        "better best improves improved | worse worst worsens degrades degraded",
        "cheap cheaper free | expensive costlier dearer paid",
        "before earlier older previous | after later newer next since",
        "first oldest | last latest newest",
        "start starts started begins began opens opened open | stop stops stopped ends ended closes closed",
        "succeed succeeds succeeded success pass passes passed wins won | fail fails failed failure loses lost",
        "always all every | sometimes some few | usually often most",
        "public | private",
        "present | absent missing",
        "same identical equal | different differs differ",
        "safe secure | dangerous vulnerable",
        "automatic automatically | manual manually",
        "stable | experimental beta",
        "positive | negative",
    )
]
_ORDERED = re.compile(r"\b(?:than|before|after|instead of|replac\w+|supersed\w+|to)\b", re.IGNORECASE)


def may_differ(one: str, other: str) -> bool:
    """Whether they may differ in polarity or in any figure. Such statements are never merged or called known."""
    one, other = _plain(one), _plain(other)
    return _differ_in_polarity(one, other) or _differ_in_figures(one, other)


def are_opposed(one: str, other: str) -> bool:
    """Whether they are about one thing, and one says the reverse of the other."""
    one, other = _plain(one), _plain(other)
    ours, theirs = words_of(one), words_of(other)
    same_subject = len(ours & theirs) >= SAME_SUBJECT * max(len(ours), len(theirs))
    # "Is disabled" and "is not enabled" agree.
    reversals = (bool(NEGATION.search(one)) != bool(NEGATION.search(other))) + _have_antonyms(one, other)
    return same_subject and reversals == 1


def _plain(text: str) -> str:
    return normalise(without_emphasis(re.sub(r"\[@[^\]\n]{1,500}\]", "", text)))


def _differ_in_polarity(one: str, other: str) -> bool:
    is_swapped = _is_swapped(one, other) or _is_swapped(other, one)
    return _denied(one) != _denied(other) or _have_antonyms(one, other) or is_swapped


def _denied(text: str) -> list[list[str]]:
    """The word after each negation: "reads but does not write" is not "writes but does not read"."""
    return sorted(terms(text[word.end() : word.end() + 80])[:1] for word in NEGATION.finditer(text))


def _have_antonyms(one: str, other: str) -> bool:
    ours, theirs = (set(re.findall(r"(?:non-)?\w+", text.casefold())) for text in (one, other))
    for groups in _CONTRASTS:
        said = [{at for at, group in enumerate(groups) if group & words} for words in (ours, theirs)]
        if all(said) and said[0] != said[1]:
            return True
    is_switched = ("off" in ours - theirs and "on" in theirs) or ("off" in theirs - ours and "on" in ours)
    return is_switched or _negates_by_prefix(ours - theirs, other) or _negates_by_prefix(theirs - ours, one)


def _negates_by_prefix(words: set[str], text: str) -> bool:
    return not words_of(text).isdisjoint(
        term for word in words if (stem := _PREFIX.fullmatch(word)) for term in terms(stem[1])
    )


def _is_swapped(one: str, other: str) -> bool:
    """Whether two things have changed sides, as in "A is faster than B" and "B is faster than A"."""
    ours, theirs = _ORDERED.split(one, maxsplit=1), _ORDERED.split(other, maxsplit=1)
    if len(ours) < 2 or len(theirs) < 2:
        return False
    (left, right), (their_left, their_right) = map(words_of, ours), map(words_of, theirs)
    return bool((left - right) & (their_right - their_left) and (right - left) & (their_left - their_right))


def _differ_in_figures(one: str, other: str) -> bool:
    """In order, since "from 3 to 5" is not "from 5 to 3"."""
    (our_dates, ours), (their_dates, theirs) = _figures(one), _figures(other)
    return our_dates != their_dates or len(ours) != len(theirs) or not all(map(_same_figure, ours, theirs))


def _figures(text: str) -> tuple[list[tuple[int, int, int]], list[Numeral]]:
    dates = sorted(read_dates(text), key=lambda date: date.start)
    numerals = [each for each in read_numerals(text) if not any(d.start <= each.start < d.end for d in dates)]
    return [date.parts for date in dates], numerals


def _same_figure(one: Numeral, other: Numeral) -> bool:
    if one.is_bare and other.is_bare and "." in one.digits and "." in other.digits:
        return one.digits == other.digits  # 3.1 and 3.10 are two versions
    ours, theirs = ({(reading.value, reading.unit) for reading in each.readings} for each in (one, other))
    return one.text == other.text or not ours.isdisjoint(theirs)
