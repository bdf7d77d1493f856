"""The words of a text that a search should match on."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from functools import lru_cache

from surefoot.prose.characters import is_unspaced, unspaced_class

STOP_WORDS = frozenset(
    """
    a about after also am an and any are as at be been before being between both but by can could did do does doing
    during each for from had happen happens has have he her here his how i if in into is it its just many may me might
    much must my no nor not of on one or other our s she should so some such t than that the their them then there these
    they this those to too us very was we were what when where whether which while who whom whose why will with would
    you your
    das dem den der des die ein eine für ist mit und von wie zu de du el en est et la las le les los que un une y
    """.split()  # noqa: SIM905
)
# The first that fits is taken off.
SUFFIXES = (
    ("ization", "iz"),
    ("isation", "iz"),
    ("ation", "at"),
    ("ction", "ct"),
    ("ssion", "ss"),
    ("ied", "y"),
    ("ing", ""),
    ("eed", "eed"),
    ("ed", ""),
    ("ly", ""),
)
# Spellings that code and questions use for one thing.
SYNONYMS = {
    "maximum": "max",
    "limit": "max",
    "minimum": "min",
    "configur": "config",
    "configurat": "config",
    "databas": "db",
    "directory": "dir",
    "environment": "env",
    "authenticat": "auth",
    "argument": "arg",
    "parameter": "param",
    "initializ": "init",
    "written": "writ",
}

_PART = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+(?:\.\d+)*")
_ACCENT = re.compile("[\u0300-\u036f]")


def terms(text: str) -> list[str]:
    """Content words in order: folded, lightly stemmed, and with identifiers both whole and in their parts."""
    text = unicodedata.normalize("NFC", text)
    return [term for word in word_pattern(text).findall(text) for term in word_terms(word)]


def word_pattern(text: str) -> re.Pattern[str]:
    """What matches each word of `text`, or each run of a script without spaces. `3.11` is one word."""
    unspaced = unspaced_class(text)
    word = rf"[^\W{unspaced}]+(?:(?<=\d)\.\d+)*"
    return re.compile(f"[{unspaced}]+|{word}" if unspaced else word)


@lru_cache(maxsize=100_000)
def word_terms(word: str) -> tuple[str, ...]:
    if is_unspaced(word[0]):
        return tuple(word[at : at + 2] for at in range(max(1, len(word) - 1)))
    if not word.isascii():
        word = _ACCENT.sub("", unicodedata.normalize("NFKD", word))
    parts = _PART.findall(word) if word.isascii() else word.split("_")
    whole = [word.replace("_", "")] if len(parts) > 1 else []
    folded = (part.casefold() for part in (*whole, *parts))
    return tuple(_stem(part) for part in folded if part and part not in STOP_WORDS)


def may_hold(words: Iterable[str], wanted: Collection[str]) -> list[str]:
    """The words that could have one of these terms, told without stemming: a stem keeps a word's first two letters."""
    starts = {term[:2] for term in wanted} | {word[:2] for word, term in SYNONYMS.items() if term in wanted}
    start = re.compile("|".join(map(re.escape, sorted(starts))))
    return [word for word in words if not word.isascii() or "_" in word or start.search(word.lower())]


def _stem(word: str) -> str:
    if len(word) > 4 and word.endswith("ies"):
        word = word[:-3] + "y"
    elif len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "is")):
        word = word[:-1]
    for suffix, replacement in SUFFIXES:
        if word.endswith(suffix) and len(stem := word[: -len(suffix)] + replacement) >= (5 if suffix == "ly" else 3):
            word = stem
            break
    if len(word) > 3 and (word[-1] == "e" or (word[-1] == word[-2] and word[-1] in "bdglmnprt")):
        word = word[:-1]
    return SYNONYMS.get(word, word)


def words_of(text: str) -> set[str]:
    """The terms that say what a text is about, whatever its figures."""
    return {term for term in terms(text) if not term[0].isdigit()}
