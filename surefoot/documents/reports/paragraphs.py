"""From a block's sentences to its citations: which words each marker covers."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import takewhile

from surefoot.documents.reports.blocks import Block
from surefoot.documents.reports.lists import LIST_HEADING
from surefoot.documents.reports.report import Citation, Paragraph, Reference, Uncited

LONGEST_LEAD = 1500


@dataclass(slots=True)
class Resolved:
    """A sentence or a table's cell, with what its markers lead to."""

    text: str
    line: int
    references: list[Reference]

    @property
    def has_words(self) -> bool:
        return any(map(str.isalnum, self.text)) and not LIST_HEADING.fullmatch(self.text.strip(" .,;|")[:80])


Draft = tuple[Block, list[Resolved]]


def build_paragraphs(drafts: Iterable[Draft]) -> tuple[Paragraph, ...]:
    kept: list[Draft] = []
    for block, sentences in drafts:
        opening = list(takewhile(lambda sentence: not sentence.has_words, sentences))
        markers = [sentence for sentence in opening if sentence.references]
        rest = sentences[len(opening) :] if markers else sentences
        if block.kind == "row" and rest:
            rest += markers  # in the first cell, they cite the cells after it
        elif markers:
            _prose_above(kept, block).extend(markers)
        if rest := [sentence for sentence in rest if sentence.references or sentence.text.strip(" |")]:
            kept.append((block, rest))
    return tuple(Paragraph(block.kind, _parts(block, rest), block.level, block.number) for block, rest in kept)


def _prose_above(kept: list[Draft], block: Block) -> list[Resolved]:
    """The sentences that are closed by markers with no words before them. With no prose near, they stand alone."""
    for above, sentences in reversed(kept[-2:]):
        if above.kind not in ("code", "heading"):
            return sentences
    kept.append((Block("paragraph", block.runs), []))
    return kept[-1][1]


def _parts(block: Block, sentences: list[Resolved]) -> tuple[Citation | Uncited, ...]:
    parts: list[Citation | Uncited] = []
    for sentence in _with_following_markers(sentences):
        if not sentence.references:
            parts.append(Uncited(sentence.text, sentence.line))
            continue
        if not parts or sentence.has_words:
            text, line = sentence.text, sentence.line
        else:
            text, line = parts[-1].text, parts.pop().line
            if block.kind == "row":  # a cell that holds only markers cites all the cells before it
                text = "".join(_take_lead(parts)) + text
        parts.append(Citation(_take_lead(parts), text, line, tuple(sentence.references)))
    return tuple(parts)


def _with_following_markers(sentences: list[Resolved]) -> list[Resolved]:
    """Markers that stand alone after a cited sentence are that sentence's too."""
    merged: list[Resolved] = []
    for sentence in sentences:
        if sentence.references and merged and merged[-1].references and not sentence.has_words:
            merged[-1].references += sentence.references
        else:
            merged.append(sentence)
    return merged


def _take_lead(parts: list[Citation | Uncited]) -> tuple[str, ...]:
    """Remove the uncited sentences from the end of `parts`, and return them."""
    lead, room = [], LONGEST_LEAD
    while parts and isinstance(parts[-1], Uncited) and (room := room - len(parts[-1].text)) >= 0:
        lead.append(parts.pop().text)
    return tuple(reversed(lead))
