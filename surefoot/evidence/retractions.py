"""Whether a claim says again, in whatever words, what the user has retracted from some run."""

import re
from collections.abc import Iterable
from functools import lru_cache

from surefoot.model import Json
from surefoot.prose.figures import check_figures
from surefoot.prose.opposites import are_opposed
from surefoot.prose.quotes import fold
from surefoot.prose.terms import words_of

NAME = re.compile(r"`[^`]+`|\b[A-Z]\w*")
FEWEST_WORDS = 2  # of the passage, that two statements of one fact have in common


def repeats(statement: str, passages: Iterable[tuple[str, str]], retracted: Json) -> bool:
    """`passages` are the claim's sources and quotes. `retracted` has a `statement`, its `evidence` and `instead`."""
    return any(
        _takes_the_same(statement, quote, retracted["statement"], row["quote"], retracted["instead"])
        for source, quote in passages
        for row in retracted.get("evidence", ())
        if row["source"] == source
    )


@lru_cache(4096)  # A command grades a run many times over.
def _takes_the_same(statement: str, quote: str, wrong: str, misused: str, instead: str) -> bool:
    """Whether both take one fact from one passage. It may hold others, and the right reading of this one."""
    shorter, passage = sorted((quote, misused), key=len)
    if fold(shorter) not in fold(passage) or are_opposed(statement, wrong):
        return False
    ours, theirs = words_of(statement), words_of(wrong)
    if (mending := words_of(instead) - theirs) and 2 * len(ours & mending) > len(mending):
        return False
    if (_names(statement) & _names(quote)) - theirs and _names(wrong) - ours:  # It is about something else.
        return False
    if check_figures(wrong, [""]).refused:  # It gave a quantity, by which the fact is known in any wording.
        return not check_figures(wrong, [statement]).refused
    if check_figures(statement, [wrong]).refused:
        return False
    ours, theirs = ours & words_of(passage), theirs & words_of(passage)
    is_alike = ours <= theirs or theirs <= ours or len(ours & theirs) > len(ours ^ theirs)
    return is_alike and len(ours & theirs) >= FEWEST_WORDS


def _names(text: str) -> set[str]:
    return words_of(" ".join(NAME.findall(text)))
