"""What can be looked for of a sentence that someone else wrote: its quotations, and a passage that it restates."""

import re

from surefoot.prose.terms import words_of

QUOTATION = re.compile(
    r"“([^“”]{1,2000})”|„([^„“”]{1,2000})[“”]|«([^«»]{1,2000})»|「([^「」]{1,2000})」"
    r'|(?<![\w"=])"(?=\S)([^"]{1,2000})(?<=\S)"(?!\w)|(?<!\w)‘([^‘]{1,2000}?)’(?!\w)'
)
OMISSION = re.compile(r"\w{0,30}\[[^\]]{0,60}\]\w{0,30}|\.\.\.|…|\. \. \.")
WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]{1,2}|[^\W\u3040-\u30ff\u3400-\u9fff]+")
# Fewer words in quotation marks are a term or an irony, which the source need not hold.
FEWEST_QUOTED_WORDS = 4
SAME_SUBJECT = 0.7
FEWEST_TERMS = 4


def quotations(sentence: str) -> list[list[str]]:
    """Each quotation, as the pieces between its omissions."""
    found = []
    for quotation in QUOTATION.finditer(sentence):
        parts = OMISSION.split("".join(quotation.groups("")))
        found.append([piece.strip(" .,;:!?。，") for piece in parts if WORD.search(piece)])
    return [pieces for pieces in found if len(WORD.findall(" ".join(pieces))) >= FEWEST_QUOTED_WORDS]


def restates(sentence: str, passage: str) -> bool:
    """Whether a sentence is so close to a passage that their figures ought to agree."""
    words = words_of(sentence)
    return len(words) >= FEWEST_TERMS and len(words & words_of(passage)) >= SAME_SUBJECT * len(words)
