"""Telling two copies of one article from two articles, so that a reprint never counts as corroboration."""

import re
from collections.abc import Sequence
from zlib import crc32

from surefoot.prose.characters import is_unspaced, plain, unspaced_class

SHINGLE_WORDS = 5
PROSE_WORDS = 15
# Where a script has no spaces each character is a token, and about two make a word.
CHARACTERS_PER_WORD = 2
CONTAINMENT = 0.4
# Less than a sentence in common makes no copy, however short the texts.
FEWEST_SHARED = 10
# A sample is so large that the least of copies would share this many with it. It shares none once in 10^11 times.
SAMPLED_HITS = 25

_WRAP = re.compile(r"(?<=[^\n]{40})(?<![.!?:|])\n(?=[a-zß-ÿ])")
_BANNER = re.compile(
    r"\bcookies?\b.{0,200}\b(?:accept|consent|experience|agree|privacy|website|zustimm|einverstanden|datenschutz)"
    r"|\b(?:uses?|verwende[nt]|nutz(?:t|en)|utilis\w+|utiliza\w*) (?:\w+ ){0,2}cookies\b"
    r"|all rights reserved|alle rechte vorbehalten|\bakismet\b|enable javascript"
)


def shingles(text: str) -> frozenset[int]:
    """Hashes, the same in every process, of each run of five words in the prose. Menus and banners are left out."""
    hashes: set[int] = set()
    unspaced = unspaced_class(text)
    token = re.compile(rf"[{unspaced}]|[^\W{unspaced}]+" if unspaced else r"\w+")
    # Most lines of a page are its menus, too short to hold so many words.
    lines = (line for line in _WRAP.sub(" ", text).splitlines() if len(line) >= 2 * PROSE_WORDS - 1)
    for line in lines:
        line = plain(line).casefold()
        tokens = token.findall(line)
        is_mostly_unspaced = unspaced and sum(is_unspaced(each[0]) for each in tokens) * 2 > len(tokens)
        scale = CHARACTERS_PER_WORD if is_mostly_unspaced else 1
        if len(tokens) >= PROSE_WORDS * scale and not _BANNER.search(line):
            size = SHINGLE_WORDS * scale
            hashes.update(crc32(" ".join(tokens[at : at + size]).encode()) for at in range(len(tokens) - size + 1))
    return frozenset(hashes)


def are_copies(a: frozenset[int], b: frozenset[int]) -> bool:
    """Whether much of the shorter text's prose is also in the longer one."""
    if a and a == b:
        return True
    return len(a & b) >= _needed(len(a), len(b))


def is_copy_of_stored(a: frozenset[int], stored: Sequence[int]) -> bool:
    """As `are_copies`. Most pages share nothing, and a sample of the hashes shows that."""
    step = max(1, int(_needed(len(a), len(stored))) // SAMPLED_HITS)
    return not a.isdisjoint(stored[::step]) and are_copies(a, frozenset(stored))


def _needed(one: int, other: int) -> float:
    return max(FEWEST_SHARED, CONTAINMENT * min(one, other))
