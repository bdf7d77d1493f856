"""Whether a passage says otherwise: it has another figure in the place of one that a sentence states."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from surefoot.prose.cited_text import Passage
from surefoot.prose.displayed import displayed
from surefoot.prose.numerals import Numeral, normalise, read_numerals
from surefoot.prose.sentences import restates
from surefoot.prose.terms import terms, words_of

NEIGHBOUR_CHARS = 40


class Rival(NamedTuple):
    signs: int  # of these, how many the two share: the unit, the word before and the word after
    passage: Passage  # its `words` are the other figure


def find_rival(figure: str, sentence: str, passages: Sequence[Passage]) -> Rival | None:
    """With no sign that two figures measure one thing, the other must stand in the very sentence that is restated."""
    text = normalise(sentence)
    stated = read_numerals(text)
    fitting = [each for each in stated if each.text == figure or (each.digits and each.digits in figure)]
    if not fitting:
        return None
    signs = set(_signs(text, max(fitting, key=lambda each: len(each.digits))))
    values = {reading.value for numeral in stated for reading in numeral.readings}
    rivals = []
    for passage in passages:
        held = normalise(displayed(passage.text))
        restated = normalise(passage.words) if restates(sentence, passage.words) else ""
        for other in read_numerals(held) if words_of(text) & words_of(held) else ():
            shared = len(signs.intersection(_signs(held, other)))
            is_other = values.isdisjoint(reading.value for reading in other.readings)
            if is_other and (shared or (other.digits and other.text in restated)):
                rivals.append(Rival(shared, Passage(passage.source, passage.text, other.text)))
    return max(rivals, key=lambda rival: rival.signs, default=None)


def _signs(text: str, numeral: Numeral) -> Iterator[tuple[str, str]]:
    before, after = text[max(0, numeral.start - NEIGHBOUR_CHARS) : numeral.start], text[numeral.end :][:NEIGHBOUR_CHARS]
    yield from (("unit", reading.unit.dimension) for reading in numeral.readings[:1] if reading.unit)
    yield from (("before", term) for term in terms(before.rpartition("\n")[2])[-1:])
    yield from (("after", term) for term in terms(after.partition("\n")[0])[:1])
