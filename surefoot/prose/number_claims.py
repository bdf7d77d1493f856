"""Which digits of a Markdown sentence or table row state something, and which only number, point or spell code."""

import re

_NUMBERS = r"#?\d{1,2}(?:(?:, ?|,? (?:and|or|to|through) | ?[-–] ?)\d{1,2}){0,12}(?![\w%]|[.,]\d)"
_PLACE = r"(?:table|figure|section|item|point|note|question|case|example|part|phase)s?"
_NO_CLAIM = re.compile(
    "|".join(
        (
            r"https?://[^\s<>)\]]+|(?<=\])\([^\s()]{1,500}\)",  # addresses
            r"\[@[^\]\n]{1,500}\]|\[\^\w{1,20}\]",  # citations and footnotes
            r"(?<!\w)\[[A-Za-z]{0,3}\d{1,3}(?:[-–,;.] ?[A-Za-z]{0,3}\d{1,3}){0,20}\](?!\()",
            r"^[ >#*+-]{0,12}\d{1,2}[.)] |^#{1,6} \d{1,2}(?:\.\d{1,2})+\. ",  # the number of a list item or heading
            r"(?:^|(?<=[:;,] )|(?<=\band )|(?<=\bor ))\(\d{1,2}\) ",
            rf"\b(?:rows?|steps?|options?|findings?) {_NUMBERS}",
            rf"\b(?-i:sections?) {_NUMBERS}(?! of\b)",  # the text's own; another's is "Section 8" or "section 8 of"
            rf"\bsee {_PLACE} {_NUMBERS}|\b{_PLACE} {_NUMBERS}(?= (?:above|below)\b)",
        )
    ),
    re.IGNORECASE | re.MULTILINE,
)
_CODE = re.compile(r"(?<!`)(`{1,3})(?!`)([^\n]{1,500}?)(?<!`)\1(?!`)")
_VALUE = re.compile(r" ?(?:[-$v]|[<>]=? ?)?\d[\d.,_-]* ?(?:[A-Za-z]{1,3}|%)? ?")
_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,3}|_{1,3})(?=[^\s*_])([^\n]{1,300}?)(?<=[^\s*_])\1(?![\w*])")
_ESCAPE = re.compile(r"\\(?=[-$%.+#<>~])")
_ROW_NUMBER = re.compile(r"^\|? *#?\d{1,2}[.)]? *(?=\|)")
_NUMBERING = re.compile(r"\|?+ *(?:#|no\.?|n|nr\.?|row|step|item|rank|order|priority|id)? *\|", re.IGNORECASE)


def claimed_text(markdown: str, header: str = "") -> str:
    """The text without the digits that claim nothing. A code span that is only a value, as in `100`, is a claim.

    `header` is a table row's header. A small number in the first cell is the row's own unless the header names it.
    """
    text = without_emphasis(_CODE.sub(lambda span: span[2] if _VALUE.fullmatch(span[2]) else "`code`", markdown))
    if not header or _NUMBERING.match(without_emphasis(header)):
        text = _ROW_NUMBER.sub("", text)
    return _NO_CLAIM.sub(" ", text)


def without_emphasis(markdown: str) -> str:
    """`**40**%` is 40%."""
    return _ESCAPE.sub("", _EMPHASIS.sub(r"\2", markdown))
