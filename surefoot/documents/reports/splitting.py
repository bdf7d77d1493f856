"""Cutting a block into sentences, each with the marks that belong to it."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from surefoot.documents.reports.blocks import CELL_BREAK, FULL_STOPS, Block
from surefoot.documents.reports.markers import ASIDE_CLOSES, ASIDE_OPENS, Mark, overwrite
from surefoot.prose.sentences import QUOTATION

# While sentences are cut, one of these stands for each character of a mark that leaves the text.
GAP = "\ufff9"
CLOSERS = "\"'”’»)）」"
GAPS = rf"(?: ?[(（\[]?{GAP}(?:[ ,;，、]{{0,2}}{GAP})*+[)）\]]?)*+"
SENTENCE_END = re.compile(
    rf"[.!?][{CLOSERS}“]{{0,3}}{GAPS}\u200b?\.?(?: |$)|[{FULL_STOPS}][{CLOSERS}]{{0,3}}{GAPS} ?|\t"
)
ABBREVIATION = re.compile(
    r"(?:\b(?:e\.g|i\.e|vs|cf|al|approx|ca|Mrs?|Ms|Dr|Prof|St|Fig|No|Nr|Rs|Vol|Inc|Ltd|Co|Corp|bzw|pp?|"
    r"Jan|Feb|Aug|Sept?|Oct|Nov|Dec)|(?<![\w°/-])[A-Z]|^\d{1,2})$"
)
ASIDE = re.compile(rf" ?{ASIDE_OPENS}{GAP}[{GAP} ,;，；、]*+{ASIDE_CLOSES}| ?{GAP}(?:[ ,;]{{0,2}}{GAP})*")
SPACES = re.compile("  +")
LONGEST_QUOTATION = 600  # beyond it, two stray quotation marks are the likelier reading


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str  # with the space after it, so that sentences join as they stood
    line: int
    marks: tuple[Mark, ...]


def split_sentences(block: Block, marks: list[Mark]) -> Iterator[Sentence]:
    shown, sealed = _texts(block, marks)
    citing = sorted((mark for mark in marks if mark.form), key=lambda mark: mark.start)
    mark_starts = [mark.start for mark in citing]
    run_starts = [start for start, _, _ in block.spans()]
    for start, end in pairwise(dict.fromkeys([0, *_ends(sealed), len(sealed)])):
        own = citing[bisect_right(mark_starts, start - 1) : bisect_right(mark_starts, end - 1)]
        run = block.runs[bisect_right(run_starts, own[0].start if own else start) - 1]
        yield Sentence(_plain(shown[start:end]), run.line, tuple(own))


def _texts(block: Block, marks: list[Mark]) -> tuple[str, str]:
    """Two texts as long as the block's: one to show, and one in which code and labels can end no sentence."""
    shown, sealed = [], []
    for mark in marks:
        length = mark.end - mark.start
        is_removed = mark.form and not mark.text
        shown.append((mark.start, mark.text.ljust(length, GAP if is_removed else "\u200b")))
        sealed.append((mark.start, (GAP if is_removed else "X") * length))
    without_code = "".join("X" * len(run.text) if run.code else run.text for run in block.runs)
    return overwrite(block.text, shown), overwrite(without_code, sealed)


def _ends(text: str) -> Iterator[int]:
    quoted = _quoted(text)
    for stop in SENTENCE_END.finditer(text):
        if stop[0] == CELL_BREAK or GAP in stop[0]:
            yield stop.end()
        elif stop.start() not in quoted and not _carries_on(text[stop.end() : stop.end() + 1]):
            is_abbreviation = stop[0][0] == "." and ABBREVIATION.search(text[max(0, stop.start() - 8) : stop.start()])
            if not is_abbreviation:
                yield stop.end()


def _quoted(text: str) -> set[int]:
    """The positions inside quotations, short of their last stop. A quotation is checked whole, so it is not cut."""
    whole = (found for found in QUOTATION.finditer(text) if CELL_BREAK not in found[0])
    return {at for found in whole if len(found[0]) <= LONGEST_QUOTATION for at in range(found.start(), found.end() - 2)}


def _carries_on(character: str) -> bool:
    return character.islower() or character in ("–", "—")


def _plain(text: str) -> str:
    text = ASIDE.sub(_left_behind, text) if GAP in text else text
    return SPACES.sub(" ", text.replace("\u200b", "").replace(CELL_BREAK, " | "))


def _left_behind(gap: re.Match[str]) -> str:
    """A marker that stood between two words leaves a space."""
    following = gap.string[gap.end() : gap.end() + 1]
    return " " if following.isascii() and following.isalnum() else ""
