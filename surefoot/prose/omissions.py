"""Placing a quotation that leaves words out. An ellipsis may shorten what a source says, and may not change it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise

from surefoot.prose.characters import FULL_STOPS
from surefoot.prose.cited_text import CitedText
from surefoot.prose.opposites import NEGATION
from surefoot.prose.quotes import Span

LONGEST_OMISSION = 1000  # characters: about a paragraph
PLACES_TRIED = 12

_SENTENCE_BREAK = re.compile(rf"[.!?][\"”’)]?(?:\s|$)|[{FULL_STOPS}]")
_CLAUSE_BREAK = re.compile(r"[,;:()—，；、]| [-–] |\s(?:but|whereas|although|though)\s")
_LAST_WORD = re.compile(r"[\w']+ \Z|\w\Z")
_PARAGRAPH_BREAK = re.compile(r"[.!?。][\"”’)]?\n")


@dataclass(frozen=True)
class Placing:
    span: Span
    fault: str = ""  # completes "The quotation ..."
    is_sure: bool = False  # that the fault changes the sense


def place(pieces: Sequence[str], source: CitedText, sentence: str) -> Placing | None:
    """The most honest place for the pieces of a sentence's quotation; None unless the source has them all."""
    spans = [span for piece in pieces if (span := source.find(piece))]
    if len(spans) < len(pieces):
        return None
    is_negated = bool(NEGATION.search(sentence.replace("’", "'")))
    if not (first := _judge(spans[:1], source.text, is_negated)).fault and len(pieces) == 1:
        return first
    placings = [_judge(chain, source.text, is_negated) for chain in _chains(pieces, source)]
    if placings:
        return min(placings, key=lambda each: (each.is_sure, bool(each.fault), each.span.end - each.span.start))
    longest = max(spans, key=lambda span: span.end - span.start)
    is_reversed = spans[-1].end <= spans[0].start
    fault = "has its pieces in another order than the source" if is_reversed else "joins pieces that lie far apart"
    return Placing(longest, fault, is_sure=True)


def _chains(pieces: Sequence[str], source: CitedText) -> Iterator[list[Span]]:
    """Places at which the pieces follow each other closely. Each grows from the longest piece, which is the rarest."""
    middle = max(range(len(pieces)), key=lambda at: len(pieces[at]))
    for anchor in islice(source.find_all(pieces[middle]), PLACES_TRIED):
        chain = [anchor]
        for piece in reversed(pieces[:middle]):
            floor = max(0, chain[0].start - LONGEST_OMISSION - len(piece))
            chain[:0] = [*source.find_all(piece, Span(floor, chain[0].start))][-1:]
        for piece in pieces[middle + 1 :]:
            ahead = Span(chain[-1].end, chain[-1].end + LONGEST_OMISSION + len(piece))
            chain += islice(source.find_all(piece, ahead), 1)
        if len(chain) == len(pieces):
            yield chain


def _judge(chain: list[Span], text: str, is_negated: bool) -> Placing:
    """`is_negated` says that the quoting sentence has a negation, which may stand for one just before the words."""
    whole = Span(chain[0].start, chain[-1].end)
    gaps = [text[left.end : right.start].replace("’", "'") for left, right in pairwise(chain)]
    faults = [fault for gap in gaps if (fault := _fault(gap))]
    before = _LAST_WORD.search(text[max(0, whole.start - 20) : whole.start].replace("’", "'"))
    if not is_negated and before and (negation := NEGATION.search(before[0])):
        faults.append((f"starts just after the source's “{_whole_word(negation)}”", False))
    return Placing(whole, *max(faults, key=lambda fault: fault[1])) if faults else Placing(whole)


def _fault(omitted: str) -> tuple[str, bool] | None:
    """Whole sentences may go. A negation may not: surely not from the clause in which the quotation goes on."""
    sentences = _SENTENCE_BREAK.split(omitted)
    clauses = _CLAUSE_BREAK.split(sentences[-1])
    # In "does not, as a rule, work", the negation reaches over the aside.
    reaches_over = len(sentences) == 1 and NEGATION.search(" ".join(clauses[0].split()[-2:]))
    if negation := NEGATION.search(clauses[-1]) or reaches_over:
        return f"leaves out the source's “{_whole_word(negation)}”", True
    if negation := NEGATION.search(sentences[0]) or NEGATION.search(sentences[-1]):
        return f"leaves out words with “{_whole_word(negation)}”, which may change its sense", False
    if _PARAGRAPH_BREAK.search(omitted) and sentences[0].strip() and sentences[-1].strip():
        return "makes one sentence of parts of two paragraphs", False
    return None


def _whole_word(negation: re.Match[str]) -> str:
    return re.split(r"[^A-Za-z]", negation.string[: negation.start()])[-1] + negation[0]
