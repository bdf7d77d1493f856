"""The passages of a source that a citation is about."""

import re
from dataclasses import dataclass

from surefoot.audit.pages import Page
from surefoot.documents.reports.blocks import FULL_STOPS
from surefoot.prose.passages import rank
from surefoot.prose.quotes import Span
from surefoot.prose.terms import words_of

REACH = 200
LONGEST_RANGE = 2000
# A passage that scores far below the best shares a word or a number with the sentence, and not its subject.
SHARE_OF_BEST = 0.6

_BREAK = re.compile(rf"[.!?][\"”’)]?\s|[{FULL_STOPS}\n]")


@dataclass(frozen=True, slots=True)
class Passage:
    source: str
    text: str


def around(page: Page, first: Span, last: Span | None = None) -> Passage:
    """The sentences that hold a span, or that run from one span to another soon after it."""
    end = last.end if last and first.end < last.end <= first.start + LONGEST_RANGE else first.end
    floor = max(0, first.start - REACH)
    start = max((found.end() for found in _BREAK.finditer(page.text, floor, first.start)), default=floor)
    stop = _BREAK.search(page.text, end - 1, end + REACH)
    return Passage(page.name, page.text[start : stop.end() if stop else end + REACH].strip())


def nearest(pages: list[Page], sentence: str) -> list[Passage]:
    """The passages most like a sentence, best first."""
    ranked = [(found, page) for page in pages for found in rank(page.text, sentence, 4)]
    ranked.sort(key=lambda pair: -pair[0].score)
    close = [(found, page) for found, page in ranked if found.score >= SHARE_OF_BEST * ranked[0][0].score]
    passages = [Passage(page.name, page.text[found.start : found.end]) for found, page in close]
    # A page in another language shares only numbers with the sentence.
    words = words_of(sentence)
    return [passage for passage in passages if words & words_of(passage.text)] or passages
