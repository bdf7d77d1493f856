"""Citing by author and year, as in `(Okafor & Lind, 2021)` or `Okafor et al. (2021)`, against a reference list."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence

from surefoot.documents.reports.blocks import Block
from surefoot.documents.reports.markers import Mark
from surefoot.documents.reports.report import Entry

FORM = "author-year"
YEAR = r"(?:(?:1[6-9]|20)\d\d[a-z]?|n\.d\.)(?!\w)"
YEARS = rf"{YEAR}(?:, ?{YEAR}){{0,5}}"
PLACE = r"(?:(?:, ?(?:pp?|para|ch|sec|S)\.|[,:]) ?\d[\d–-]{0,11})?"
NAME = r"(?:(?:van|von|de[rnl]?|d[aiu]|l[ae]|te[nr]|al|el)[ -]){0,2}[^\W\d_a-z][\w’'.-]{0,40}"
NAMES = (
    rf"{NAME}(?:(?:,? (?:and|&|und|of|for|for the) |,? ){NAME}){{0,7}}(?: \[[A-Z]{{2,8}}\])?(?: et al\.?| u\. ?a\.)?"
)
BRACKETS = re.compile(r"[(\[（]((?:[^()\[\]（）]|\[[A-Z]{2,8}\]){4,600})[)\]）]")
CITED = re.compile(rf"(?:(?i:see(?: also)?|e\.g\.|cf\.|vgl\.),? )?({NAMES})(,?) ({YEARS}){PLACE}")
ONLY_YEARS = re.compile(rf"({YEARS}){PLACE}")
NAMES_BEFORE = re.compile(rf"(?<![\w’'-])({NAMES}) $")
# The authors come first, and the year either straight after them or later, after the title.
LISTED = re.compile(rf"(?=[^\W\d_])(.{{2,400}}?)(?:\(|[.,] |\s)({YEAR})(?=[).,;:]|$)")
FIRST_AUTHOR = re.compile(r"(?:[^\W\d_a-z]\.[ -]?)*(?:[^\W\d_a-z]\.|[^,.;&(“\"])+?(?=[,.;&(“\"]| and |$)")
NO_AUTHOR = re.compile(
    r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(?:\.|uary|ruary|ch|il|e|y|ust|t\.?|tember|ober|ember)?"
    r"|Spring|Summer|Autumn|Fall|Winter|[QH]\d|FY"
)
NOT_NAMES = frozenset(("et", "al", "and", "und", "of", "for", "the", "s"))
LONGEST_NAMES = 120


def is_reference(block: Block) -> bool:
    """Whether a block opens as an entry of a reference list does, with authors and a year."""
    return bool(re.match(rf"{NAME}[^()]{{0,400}}?(?:\({YEAR}[,)]|\. {YEAR}\. )", block.text))


def key_of(position: int) -> str:
    """An entry of a reference list has no number, so an author and year lead to its position in the report."""
    return f"@{position}"


def find_all(texts: dict[int, str], items: Sequence[Block | Entry]) -> dict[int, list[Mark]]:
    """`(Berlin, 2020)` may be a place and a date, so a pair that the list lacks counts only if another is in it."""
    works = _Works({key_of(at): item for at, item in enumerate(items) if isinstance(item, Entry)})
    found = {at: list(works.marks(text)) for at, text in texts.items()} if works.by_year else {}
    keys = {key for listed in works.by_year.values() for _, _, key in listed}
    is_used = any(keys.intersection(mark.keys) for marks in found.values() for mark in marks)
    return found if is_used else {}


class _Works:
    def __init__(self, entries: dict[str, Entry]) -> None:
        # For each year: the words of the first author's name, those of all authors', and the entry's key.
        self.by_year: dict[str, list[tuple[list[str], list[str], str]]] = defaultdict(list)
        for key, entry in entries.items():
            listed = LISTED.match(entry.title)
            if listed and (first := FIRST_AUTHOR.match(listed[1])):
                short = re.findall(r"[(\[]([A-Z]{2,8})[)\]]", listed[1])
                names = _words(first[0])
                initials = "".join(word[0] for word in names)
                self.by_year[listed[2]].append(([*names, initials, *map(str.lower, short)], _words(listed[1]), key))

    def marks(self, text: str) -> Iterator[Mark]:
        for brackets in BRACKETS.finditer(text):
            if years := ONLY_YEARS.fullmatch(brackets[1]):
                keys = self._named_before(text[max(0, brackets.start() - LONGEST_NAMES) : brackets.start()], years[1])
            else:
                cited = filter(None, (CITED.fullmatch(part.strip()) for part in re.split("[;；]", brackets[1])))
                keys = [key for each in cited for key in self._keys(each[1], each[3], looks_cited=bool(each[2]))]
            if keys:
                yield Mark(*brackets.span(), FORM, tuple(keys))

    def _named_before(self, before: str, years: str) -> list[str]:
        """In `As Okafor (2021) shows`, the name may start at any of the capitalised words."""
        names = NAMES_BEFORE.search(before)
        words = names[1].split() if names else []
        tails = [" ".join(words[at:]) for at, word in enumerate(words) if word[0].isupper()]
        for tail in tails:
            if keys := [key for year in re.findall(YEAR, years) if (key := self._key(tail, year))]:
                return keys
        return self._keys(tails[-1], years, looks_cited=False) if tails else []

    def _keys(self, names: str, years: str, looks_cited: bool) -> list[str]:
        """A work that the list lacks is keyed by its own words, which no entry has."""
        looks_cited = (looks_cited or " et al" in names or " & " in names) and not NO_AUTHOR.fullmatch(names)
        keys = [(self._key(names, year), f"{names}, {year}") for year in re.findall(YEAR, years)]
        return [key or missing for key, missing in keys if key or looks_cited]

    def _key(self, names: str, year: str) -> str:
        cited = _words(re.sub(r"\[\w+\]", "", names))
        fitting = [
            (len(everyone), key)
            for first, everyone, key in self.by_year.get(year, ())
            if cited and cited[0] in first and {*first, *everyone}.issuperset(cited)
        ]
        # Of two works by one first author, "et al." means the one with more authors.
        return (max if " et al" in names else min)(fitting)[1] if fitting else ""


def _words(names: str) -> list[str]:
    bare = "".join(each for each in unicodedata.normalize("NFKD", names) if not unicodedata.combining(each))
    return [word for word in re.findall(r"[^\W\d_]{2,}", bare.lower()) if word not in NOT_NAMES]
