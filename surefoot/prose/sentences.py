"""What can be looked for of a sentence that someone else wrote: its quotations, its figures, a passage it restates."""

import re

from surefoot.prose.terms import words_of

QUOTATION = re.compile(
    r"“([^“”]{1,2000})”|„([^„“”]{1,2000})[“”]|«([^«»]{1,2000})»|「([^「」]{1,2000})」"
    r'|(?<![\w"=])"(?=\S)([^"]{1,2000})(?<=\S)"(?!\w)|(?<!\w)‘([^‘]{1,2000}?)’(?!\w)'
)
OMISSION = re.compile(r"\w{0,30}\[[^\]]{0,60}\]\w{0,30}|\.\.\.|…|\. \. \.")
# How a report marks a sentence as its own reasoning, or as resting on no source.
OWN_WORD = r"[†‡]| \((?:unconfirmed|not found)\)"
WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]{1,2}|[^\W\u3040-\u30ff\u3400-\u9fff]+")
# Fewer words in quotation marks are a term or an irony, which the source need not hold.
FEWEST_QUOTED_WORDS = 4
SAME_SUBJECT = 0.7
FEWEST_TERMS = 4

_CODE = re.compile(r"`[^`\n]{1,500}`")
_DIGITS = re.compile(r"\d+(?:[.,]\d+)*")
_BARE = r"(?<![\w$€£.,])-?\d{1,6}(?:\.\d{1,6})?(?![\w%]|[.,]\d)"
_TURNS_INTO = (
    r"(?:becomes?|gives?|yields?|returns?|equals?|turns? into|evaluates? to|→|->|=>?"
    r"|(?:is |are |gets )?(?:stored|read|treated|shown|printed|parsed) as"
    r"|(?:is |are |gets )?(?:round|truncat|convert|cast|coerc)[a-z]{0,3}(?: up| down)? (?:to|into))"
)
_EXAMPLE = re.compile(
    rf"{_BARE} {_TURNS_INTO} (?:[a-z]+ ){{0,2}}{_BARE}"  # 2.7 becomes 2
    rf"|{_BARE}(?: ?[*×÷] ?| [-+/] ){_BARE} (?:is|{_TURNS_INTO}) {_BARE}"  # 7 / 2 is 3
    rf"|`[^`]{{0,80}}\d[^`]{{0,80}}` (?:is|{_TURNS_INTO}) {_BARE}"  # `col/2` is 2
    rf"|\b([a-z]+) {_BARE} (?:can|could|may|might)\b[^.;]{{1,60}}\b\1 {_BARE}"  # id 11 can commit before id 10
    r"|(?:^|(?<=[,;:] ))(?:suppose|imagine|let's say|say (?:that|you|we))\b.*",
    re.IGNORECASE,
)


def quotations(sentence: str) -> list[list[str]]:
    """Each quotation, as the pieces between its omissions. Quotation marks in a code span are code."""
    masked = _CODE.sub(lambda code: "x" * len(code[0]), sentence)
    found = (sentence[each.start() + 1 : each.end() - 1].replace("`", "") for each in QUOTATION.finditer(masked))
    return [pieces for pieces in map(pieces_of, found) if len(WORD.findall(" ".join(pieces))) >= FEWEST_QUOTED_WORDS]


def pieces_of(quotation: str) -> list[str]:
    return [piece.strip(" .,;:!?。，") for piece in OMISSION.split(quotation) if WORD.search(piece)]


def restates(sentence: str, passage: str) -> bool:
    """Whether a sentence is so close to a passage that their figures ought to agree."""
    words = words_of(sentence)
    return len(words) >= FEWEST_TERMS and len(words & words_of(passage)) >= SAME_SUBJECT * len(words)


def without_examples(sentence: str) -> str:
    """A sentence without the numbers that its writer made up to show a rule."""
    return _EXAMPLE.sub(lambda example: _DIGITS.sub("N", example[0]), sentence)
