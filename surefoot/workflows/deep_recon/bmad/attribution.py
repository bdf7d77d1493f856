"""Which page a claim in another tool's memlog rested on. Where the folder leaves that in doubt, none is given.

A ref should be the number of a row in the report's appendix, but many memlogs count their own way. So a number or a
name counts only where the words bear it out, and words alone only where they say the same.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from surefoot.prose.sentences import FEWEST_TERMS, SAME_SUBJECT
from surefoot.prose.terms import terms

TOKEN = re.compile(r"[\w@.:/#%~+=?&-]+")
SCHEME = re.compile(r"^(?:https?://)?(?:www\.)?")
PLACE = re.compile(r"\w[/#]\w|\w\.[a-z]{2}")  # an address, an issue or a file
NAME_OR_FIGURE = re.compile(r"\b[A-Z\d][\w.]*")
PLAUSIBLE = 0.5  # of the best row's fit
SHORTLIST = 20  # passages


@dataclass(frozen=True)
class Passage:
    """A claim of the memlog, a row of the appendix or an item of a digest."""

    text: str
    numbers: tuple[str, ...] = ()  # a claim's ref, or a row's number
    links: tuple[str, ...] = ()
    label: str = ""  # the words on a row's links

    @cached_property
    def words(self) -> set[str]:
        return set(terms(self.text))


def attribute(claims: Sequence[Passage], rows: Sequence[Passage], digests: Sequence[Passage]) -> list[list[str]]:
    """The links of each claim."""
    appendix, notes = Listing(rows), Listing(digests)
    least_fit = _trust_in_numbers(claims, appendix)

    def links(claim: Passage) -> list[str]:
        numbered = appendix.fitting(claim, appendix.numbered(claim), least_fit) if least_fit else []
        named = appendix.fitting(claim, appendix.named(claim), PLAUSIBLE)
        found = [*numbered, *named] or appendix.saying(claim)
        if not found:
            found = [each for item in notes.saying(claim) for each in (item, *appendix.named(item))]
        return list(dict.fromkeys(link for each in found for link in each.links))

    return [links(claim) for claim in claims]


def _trust_in_numbers(claims: Sequence[Passage], appendix: "Listing") -> float:
    """How well the row of a claim's number must fit it, or 0 if the memlog does not use the appendix's numbers."""
    numbered = [claim for claim in claims if appendix.numbered(claim)]
    agreeing = [claim for claim in numbered if appendix.fitting(claim, appendix.numbered(claim), 1)]
    if 2 * len(agreeing) <= len(numbered):
        return 0
    # Refs that merely count up may run beside the appendix for a while, and then drift.
    refs = [number for claim in claims for number in claim.numbers if number.isdecimal()]
    return 1 if refs == [str(number) for number in range(1, len(refs) + 1)] else PLAUSIBLE


class Listing:
    """The passages that may give a claim its source. One with no link competes too, and gives it none."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self._passages = passages
        self._holding: dict[str, list[int]] = {}
        self._by_number: dict[str, list[Passage]] = {}
        self._by_name: dict[str, list[Passage]] = {}
        for position, passage in enumerate(passages):
            for word in passage.words:
                self._holding.setdefault(word, []).append(position)
            for number in passage.numbers:
                self._by_number.setdefault(number, []).append(passage)
            files = [link.rpartition("/")[2] for link in passage.links]
            for name in _places(" ".join([passage.label, *passage.links, *files])):
                self._by_name.setdefault(name, []).append(passage)

    def numbered(self, claim: Passage) -> list[Passage]:
        return [passage for number in claim.numbers for passage in self._by_number.get(number, ())]

    def named(self, claim: Passage) -> list[Passage]:
        """Those whose page the claim names, by a name that no other page has."""
        bearers = (self._by_name.get(name, []) for name in _places(claim.text))
        return [each for found in bearers if len({each.links for each in found}) == 1 for each in found]

    def fitting(self, claim: Passage, candidates: Sequence[Passage], share: float) -> list[Passage]:
        """The candidates that fit the claim at least so well, as a share of the best fit of any passage."""
        if not candidates:
            return []
        best = max((self._fit(claim, passage) for passage in self._closest(claim)), default=0)
        return [passage for passage in candidates if self._fit(claim, passage) >= share * best > 0]

    def saying(self, claim: Passage) -> list[Passage]:
        """The passage that fits best, if no other fits as well and it says what the claim says."""
        best = self.fitting(claim, self._closest(claim), 1)
        return best if len({each.links for each in best}) == 1 and _say_the_same(claim, best[0]) else []

    def _closest(self, claim: Passage) -> list[Passage]:
        """A shortlist, so that a large folder does not compare everything with everything."""
        shared = Counter(position for word in sorted(claim.words) for position in self._holding.get(word, ()))
        return [self._passages[position] for position, _ in shared.most_common(SHORTLIST)]

    def _fit(self, claim: Passage, passage: Passage) -> float:
        """A shared word counts for less the more passages hold it."""
        return float(sum(len(self._holding[word]) ** -0.5 for word in sorted(claim.words & passage.words)))


def _places(text: str) -> list[str]:
    tokens = (SCHEME.sub("", token).strip("./:") for token in TOKEN.findall(text.casefold()))
    return list(dict.fromkeys(filter(PLACE.search, tokens)))


def _say_the_same(one: Passage, other: Passage) -> bool:
    """Whether the longer holds most of the shorter's words, and all of its names and figures."""
    shorter, longer = sorted((one, other), key=lambda passage: len(passage.words))
    essential = set(terms(" ".join(NAME_OR_FIGURE.findall(shorter.text))))
    shared = shorter.words & longer.words
    return len(shared) >= max(FEWEST_TERMS, SAME_SUBJECT * len(shorter.words)) and essential & shorter.words <= shared
