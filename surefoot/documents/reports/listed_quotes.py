"""The quotations that a source list or a footnote gives for its sources, told apart from titles in quotation marks."""

import re
from collections.abc import Iterator

from surefoot.documents.reports.blocks import Block
from surefoot.documents.reports.report import ListedQuote
from surefoot.prose.sentences import QUOTATION

LABEL = r"(?:quot(?:e|ation)s?|excerpt|evidence|passage|says|states|zitat|引文|原文)"
OPENS_WITH_QUOTATION = re.compile(rf"[\s>•●*-]*(?:{LABEL}[^:“\"]{{0,20}}: ?)?(?=[“\"„«「‘])", re.I)
INTRODUCED = re.compile(rf"(?:\b{LABEL}|:) ?$", re.I)
# From first mark to last, since a quotation on a line of its own may hold others.
WHOLE_LINE = re.compile(r"[“\"„«「‘](.+)[”\"“»」’](?:[ .,;]*(?:\([^()]{1,80}\)\.?|[—–] .{1,80})?)", re.S)
SEVERAL = re.compile(r"[”\"»」][ ,;/]+(?:and )?[“\"«「]")
SHORT_WORD = 3
TITLE_CASE = 0.7
FEWEST_SENTENCE_WORDS = 6


def is_quotation(block: Block) -> bool:
    """Whether a block under a source is words from it, and not the next source or a remark."""
    if block.kind in ("row", "heading", "definition") or block.links:
        return False
    return block.is_quoted or bool(OPENS_WITH_QUOTATION.match(block.text))


def quotes_under(block: Block) -> list[ListedQuote]:
    opening = OPENS_WITH_QUOTATION.match(block.text)
    text = " ".join(block.text[opening.end() if opening else 0 :].split())
    whole = WHOLE_LINE.fullmatch(text)
    if whole and not SEVERAL.search(text):
        return [ListedQuote(whole[1], block.line)]
    if opening:
        return [ListedQuote("".join(found.groups("")), block.line) for found in QUOTATION.finditer(text)]
    return [ListedQuote(text, block.line)]


def quotes_within(block: Block) -> Iterator[ListedQuote]:
    """Those in a source's own line. Reference styles put a title in quotation marks too, before the address."""
    text = "".join("\0" * len(run.text) if run.url else run.text for run in block.runs)
    for found in QUOTATION.finditer(text) if block.kind != "definition" else ():
        words, before, after = "".join(found.groups("")), text[: found.start()], text[found.end() :]
        if "\0" in words or _is_title_case(words):
            continue
        is_long = len(words.split()) >= FEWEST_SENTENCE_WORDS
        is_sentence = is_long and words.endswith((".", "!", "。"))
        has_title = "\0" in before and any(link.text != link.url for link in block.links)
        is_apart = has_title or block.kind == "row" or bool(INTRODUCED.search(before[-20:]))
        # After a title come a journal or a publisher, and before it an author and a year.
        is_alone = not any(map(str.isalpha, before.rpartition("]")[2])) or not re.match(r"[^\0]*\w", after)
        if has_title or (is_long and (is_apart or "\0" in before)) or (is_sentence and is_alone):
            yield ListedQuote(words, block.line)
        elif not words.endswith(","):
            yield ListedQuote(words, block.line, may_be_title=True)


def _is_title_case(words: str) -> bool:
    long = [word for word in re.findall(r"[^\W\d]+", words)[1:] if len(word) > SHORT_WORD]
    return bool(long) and sum(word[0].isupper() for word in long) >= TITLE_CASE * len(long)
