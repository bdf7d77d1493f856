"""Cutting a block into sentences, each with the marks that belong to it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from surefoot.documents.reports import authors
from surefoot.documents.reports.blocks import CELL_BREAK, Block
from surefoot.documents.reports.lists import LIST_HEADING
from surefoot.documents.reports.markers import ASIDE_CLOSES, ASIDE_OPENS, Mark, overwrite
from surefoot.documents.reports.report import Piece, Reference
from surefoot.prose.characters import FULL_STOPS
from surefoot.prose.sentences import OWN_WORD, QUOTATION

# While sentences are cut, one of these stands for each character of a mark that leaves the text.
GAP = "\ufff9"
CLOSERS = "\"'”’»)）」"
GAPS = rf"(?: ?[(（\[]?{GAP}(?:[ ,;，、]{{0,2}}{GAP})*+[)）\]]?)*+"
SENTENCE_END = re.compile(
    rf"[.!?][{CLOSERS}“]{{0,3}}{GAPS}(?:{OWN_WORD})?\u200b?\.?(?: |$)"
    rf"|[{FULL_STOPS}][{CLOSERS}]{{0,3}}{GAPS} ?|\t"
)
ABBREVIATION = re.compile(
    r"(?:\b(?:e\.g|i\.e|vs|cf|al|approx|ca|Mrs?|Ms|Dr|Prof|St|Fig|No|Nr|Rs|Vol|Inc|Ltd|Co|Corp|bzw|pp?|"
    r"Jan|Feb|Aug|Sept?|Oct|Nov|Dec)|(?<![\w°/-])[A-Z]|^\d{1,2})$"
)
ASIDE = re.compile(rf" ?{ASIDE_OPENS}{GAP}[{GAP} ,;，；、]*+{ASIDE_CLOSES}| ?{GAP}(?:[ ,;]{{0,2}}{GAP})*")
SPACES = re.compile("  +")
LONGEST_QUOTATION = 600  # beyond it, two stray quotation marks are the likelier reading


@dataclass(slots=True)
class Sentence:
    """A sentence or a table's cell, with what its markers lead to."""

    text: str  # with the space after it, so that sentences join as they stood
    line: int
    references: list[Reference]
    markdown: str = ""  # `text` with its code in backticks
    pieces: tuple[Piece, ...] = ()

    @property
    def has_words(self) -> bool:
        return any(map(str.isalnum, self.text)) and not LIST_HEADING.fullmatch(self.text.strip(" .,;|")[:80])


def split_sentences(
    block: Block, marks: list[Mark], resolve: Callable[[list[Mark]], list[Reference]]
) -> Iterator[Sentence]:
    shown, sealed = _texts(block, marks)
    citing = sorted((mark for mark in marks if mark.form), key=lambda mark: mark.start)
    mark_starts = [mark.start for mark in citing]
    run_starts = [start for start, _, _ in block.spans()]
    pieces = list(_pieces(block, marks))
    piece_starts = [start for start, _ in pieces]
    for start, end in pairwise(dict.fromkeys([0, *_ends(sealed), len(sealed)])):
        own = citing[bisect_right(mark_starts, start - 1) : bisect_right(mark_starts, end - 1)]
        run = block.runs[bisect_right(run_starts, own[0].start if own else start) - 1]
        near = pieces[max(0, bisect_right(piece_starts, start) - 1) : bisect_left(piece_starts, end)]
        within = [(max(at, start), piece) for at, whole in near if (piece := _clipped(whole, start - at, end - at))]
        text = _plain(shown[start:end])
        code = [(at - start, len(piece.text)) for at, piece in within if piece.kind == "code"]
        markdown = _plain(_with_backticks(shown[start:end], code)) if code else text
        # Before a bar, a cell that is only a number would pass for the number of a row.
        markdown = f"{markdown.removesuffix(' | ')}; " if shown[start:end].endswith(CELL_BREAK) else markdown
        yield Sentence(text, run.line, resolve(own), markdown, tuple(piece for _, piece in within))


def _pieces(block: Block, marks: list[Mark]) -> Iterator[tuple[int, Piece]]:
    """The block as it shows, each piece with its position: markers as they are written, and an export's debris gone."""
    waiting = sorted((mark for mark in marks if not (mark.form and mark.text)), key=lambda mark: -mark.start)
    cell = done = 0
    for start, end, run in block.spans():
        if run.text == CELL_BREAK:
            cell += 1
            continue
        while (at := max(start, done)) < end:
            if waiting and waiting[-1].start <= at:
                mark = waiting.pop()
                done = mark.end
                yield at, Piece(_label(mark, block.text), "marker" if mark.form else "text", cell)
            else:
                done = min(end, waiting[-1].start) if waiting else end
                yield at, Piece(block.text[at:done], "code" if run.code else "text", cell)


def _label(mark: Mark, text: str) -> str:
    if not mark.form:
        return mark.text
    if mark.keys and mark.form != authors.FORM:
        return f"[{', '.join(mark.keys)}]"
    return text[mark.start : mark.end] if mark.keys or mark.target else "[?]"


def _clipped(piece: Piece, start: int, end: int) -> Piece | None:
    """The part of a piece between two offsets. A marker is never cut."""
    if piece.kind == "marker":
        return piece if start <= 0 else None
    text = piece.text[max(0, start) : end]
    return Piece(text, piece.kind, piece.cell) if text else None


def _with_backticks(text: str, code: list[tuple[int, int]]) -> str:
    edges = [0, *(edge for start, length in code for edge in (start, start + length)), len(text)]
    return "`".join(text[start:end].replace("`", "'") for start, end in pairwise(edges))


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
        carries_on = _carries_on(text[stop.end() : stop.end() + 1])
        is_abbreviation = stop[0][0] == "." and ABBREVIATION.search(text[max(0, stop.start() - 8) : stop.start()])
        if GAP in stop[0]:
            # A marker after a stop closes the sentence, but not in "Okafor et al. (2021) found".
            if not (is_abbreviation and carries_on and stop[0].count(".") == 1):
                yield stop.end()
        elif stop[0] == CELL_BREAK or not (stop.start() in quoted or carries_on or is_abbreviation):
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
