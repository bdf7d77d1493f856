"""Claim classes and their rules, out of phrases such as "pricing & feature claims ≤ 3 mo"."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise

from surefoot.slug import has_words, slug

NUMBER_WORDS = {"a": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "twelve": 12}
MONTHS_IN = {"d": 1 / 30, "w": 7 / 30, "m": 1, "q": 3, "y": 12}
UNIT = r"days?|d|weeks?|wks?|months?|mos?|m|quarters?|years?|yrs?|y"
NUMBER = rf"\d{{1,4}}(?:\.\d{{1,2}})?|(?a:{'|'.join(NUMBER_WORDS)})(?= )"
# Of a range, such as "6-12 months", the shorter end counts.
AGE = re.compile(rf"(?<![\w.])({NUMBER})(?: ?[-–] ?\d{{1,4}})?[ -]?({UNIT})\b", re.I)
LIMIT = re.compile(rf"{AGE.pattern}$", re.I)
NEVER = re.compile(r"\b(?:no (?:freshness|window|bar|limit|expiry)|never (?:stale|expires?|ages?)|timeless)", re.I)
ALWAYS = re.compile(r"\b(?:always|verify current|re-?check(?:ed)?|re-?verif(?:y|ied))\b", re.I)
ASIDE = re.compile(r"\(([^()]*)\)")
PHRASE_END = re.compile(r"[·;]|\. ")
NAME_END = re.compile(r"[:≤<=—–]| - |\b(?:within|under|at most|up to|no older|max|has|have|is|are|must)\b", re.I)
SUBJECT_END = re.compile(r"[—–:]|\b(?:an?|the) \w+ (?:rests|depends|relies) on")
FILLER = {"a", "an", "any", "all", "the", "claim", "claims", "data", "assertions", "signals", "about", "that", "s"}
CODE_WORDS = 4


def read_windows(items: Iterable[str]) -> tuple[dict[str, int | None], list[str]]:
    """Months by class, and the phrases that give no window."""
    windows: dict[str, int | None] = {}
    unread = []
    for item in items:
        for phrase in _phrases(item):
            found = _windows(phrase)
            windows |= found
            if not found:
                unread.append(phrase)
    return windows, unread


def read_two_source(items: Iterable[str], classes: Iterable[str]) -> tuple[str, ...]:
    """For each phrase, the classes with a window that it names, or else a class of its own."""
    by_first_word = defaultdict(list)
    for code in classes:
        by_first_word[_stems(code)[0]].append(code)
    codes: list[str] = []
    for phrase in (phrase for item in items for phrase in _phrases(item)):
        subject = _code(SUBJECT_END.split(ASIDE.sub("", phrase))[0])
        codes += [code for word in _stems(subject) for code in by_first_word[word]] or [subject]
    return tuple(code for code in dict.fromkeys(codes) if code not in ("", "none"))


def _phrases(item: str) -> list[str]:
    """Split at separators, but not inside brackets."""
    masked = ASIDE.sub(lambda aside: "_" * len(aside[0]), item)
    cuts = [0, *(end.end() for end in PHRASE_END.finditer(masked)), len(item)]
    phrases = (item[start:end].strip(" ·;.") for start, end in pairwise(cuts))
    return [phrase for phrase in phrases if phrase]


def _windows(phrase: str) -> dict[str, int | None]:
    main = ASIDE.sub("", phrase)
    windows: dict[str, int | None] = {}
    start = 0
    for age in AGE.finditer(main):
        windows |= dict.fromkeys(_codes(main[start : age.start()]), _months(age))
        start = age.end()
    if not start and (rule := NEVER.search(main) or ALWAYS.search(main)):
        windows = dict.fromkeys(_codes(main[: rule.start()]), None if NEVER.search(main) else 0)
    # "landscape ≤ 12 mo (AI ≤ 3 mo)" has a second class, a narrower case of the first.
    broad, subjects = next(iter(windows), None), _codes(main)
    for aside in map(str.strip, ASIDE.findall(phrase)):
        if shorter := LIMIT.search(aside):
            narrow = [f"{code}-{broad}" for code in _codes(aside[: shorter.start()])] if broad else subjects
            windows |= dict.fromkeys(narrow, _months(shorter))
    return windows


def _months(age: re.Match[str]) -> int:
    """Rounded down, so that a claim is never taken for fresher than the pack allows."""
    number = NUMBER_WORDS.get(age[1].lower()) or float(age[1])
    return math.floor(round(number * MONTHS_IN[age[2][0].lower()], 6))


def _codes(words: str) -> list[str]:
    names = re.split(r"[&,]|\band\b", NAME_END.split(words)[0])
    return [code for code in map(_code, names) if code]


def _code(name: str) -> str:
    words = [word for word in re.findall(r"[\w/-]+", name.lower()) if word not in FILLER]
    kept = " ".join(words[:CODE_WORDS])
    return slug(kept) if has_words(kept) else ""


def _stems(code: str) -> list[str]:
    return [word.removesuffix("s") for word in code.split("-")]
