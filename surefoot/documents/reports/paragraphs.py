"""From a block's sentences to its citations: which words each marker covers."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import takewhile

from surefoot.documents.reports.blocks import CELL_BREAK, Block
from surefoot.documents.reports.report import Citation, Paragraph, Uncited
from surefoot.documents.reports.splitting import Sentence
from surefoot.prose.number_claims import claimed_text

LONGEST_LEAD = 1500
Draft = tuple[Block, list[Sentence]]


def build_paragraphs(drafts: Iterable[Draft]) -> tuple[Paragraph, ...]:
    kept: list[Draft] = []
    for block, sentences in drafts:
        opening = list(takewhile(lambda sentence: not sentence.has_words, sentences))
        markers = [sentence for sentence in opening if sentence.references]
        rest = sentences[len(opening) :] if markers else sentences
        if block.kind == "row" and rest:
            rest += markers or _take_from_label(rest)  # in the first cell, they cite the cells after it
        elif markers:
            _prose_above(kept, block).extend(markers)
        if rest := [sentence for sentence in rest if sentence.references or sentence.text.strip(" |")]:
            kept.append((block, rest))
    return tuple(_paragraphs(kept))


def _take_from_label(row: list[Sentence]) -> list[Sentence]:
    """A row's only markers, if they follow its label. A label that is itself a link only names its subject."""
    label, *cells = row
    is_marked = any(piece.kind == "marker" for piece in label.pieces)
    if not (is_marked and cells and label.pieces[-1].cell == 0) or any(cell.references for cell in cells):
        return []
    row[0] = replace(label, references=[])
    return [Sentence("", label.line, label.references)]


def _paragraphs(drafts: list[Draft]) -> Iterator[Paragraph]:
    header: list[str] = []
    numbered = 0
    for block, sentences in drafts:
        cells = block.text.split(CELL_BREAK) if block.kind == "row" else []
        is_header = bool(cells) and (block.is_header or not header)
        if is_header or not cells:
            header, numbered = cells, 0
        if cells and _is_row_number(cells[0], header, numbered + 1):
            numbered += 1
            sentences[0].markdown = ""
        parts = tuple(_in_table(part, cells, header) if cells else part for part in _parts(block, sentences))
        yield Paragraph(block.kind, parts, block.level, block.number, is_header)


def _is_row_number(cell: str, header: list[str], expected: int) -> bool:
    digits = cell.strip("#.) ")
    return digits == str(expected) or (digits.isdigit() and digits not in claimed_text(f"{cell} |", " | ".join(header)))


def _in_table(part: Citation | Uncited, cells: list[str], header: list[str]) -> Citation | Uncited:
    """A cell seldom names its subject: its row and its column do."""
    if cells == header:
        return part
    column = part.pieces[-1].cell if part.pieces else 0
    row = [cell for cell in cells[:column] if any(map(str.isalpha, cell))][:1]
    return replace(part, context=" | ".join([*row, *header[column : column + 1]]))


def _prose_above(kept: list[Draft], block: Block) -> list[Sentence]:
    """The sentences that are closed by markers with no words before them. With no prose near, they stand alone."""
    for above, sentences in reversed(kept[-2:]):
        if above.kind not in ("code", "heading"):
            return sentences
    kept.append((Block("paragraph", block.runs), []))
    return kept[-1][1]


def _parts(block: Block, sentences: list[Sentence]) -> Iterator[Citation | Uncited]:
    waiting: list[Sentence] = []
    for sentence in _with_following_markers(sentences):
        if not sentence.references:
            waiting.append(sentence)
            continue
        if waiting and not sentence.has_words:
            words = waiting.pop()
            sentence = replace(words, references=sentence.references, pieces=words.pieces + sentence.pieces)
            if block.kind == "row":  # a cell that holds only markers cites all the cells before it
                sentence = _joined([*_take_lead(waiting), sentence])
        whole = [*_take_lead(waiting), sentence]
        yield from map(_uncited, waiting)
        waiting = []
        lead, markdown = tuple(each.text for each in whole[:-1]), tuple(each.markdown for each in whole)
        yield Citation(lead, sentence.text, sentence.line, tuple(sentence.references), markdown, _joined(whole).pieces)
    yield from map(_uncited, waiting)


def _joined(cells: list[Sentence]) -> Sentence:
    text, markdown = "".join(cell.text for cell in cells), "".join(cell.markdown for cell in cells)
    pieces = tuple(piece for cell in cells for piece in cell.pieces)
    return replace(cells[-1], text=text, markdown=markdown, pieces=pieces)


def _uncited(sentence: Sentence) -> Uncited:
    return Uncited(sentence.text, sentence.line, sentence.markdown, sentence.pieces)


def _with_following_markers(sentences: list[Sentence]) -> list[Sentence]:
    """Markers that stand alone after a cited sentence are that sentence's too."""
    merged: list[Sentence] = []
    for sentence in sentences:
        if sentence.references and merged and merged[-1].references and not sentence.has_words:
            merged[-1].references += sentence.references
            merged[-1].pieces += sentence.pieces
        else:
            merged.append(sentence)
    return merged


def _take_lead(waiting: list[Sentence]) -> list[Sentence]:
    """Remove from the end of `waiting` the sentences that a marker may still cover, and return them."""
    lead, room = [], LONGEST_LEAD
    while waiting and (room := room - len(waiting[-1].text)) >= 0:
        lead.append(waiting.pop())
    return lead[::-1]
