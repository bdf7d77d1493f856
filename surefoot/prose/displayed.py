"""A source's text without what a reader's eye passes over. Spaces take its place, so that every offset still holds."""

import html
import re

from surefoot.prose.characters import SUPERSCRIPTS

# As pages are laid out, and as Markdown is written. A bare `~~` is also an operator.
STRUCK = re.compile(
    r"\[struck: [^\[\]\n]*\]|(?<![~\\!])~~(?=[\w$€£¥*\[])(?!\* )(?:[^~\n]|\n(?!\n)){1,2000}(?<=[^\s!])~~"
    r"|<(del|s)>[^<]*</\1>"
)
TARGET = r"(?:\((?:[^\s()]|\([^\s()]*\))*(?: \"[^\"\n]*\")?\)|\[[^\[\]\n]*\])"
INLINE_TAGS = "a|b|i|u|p|em|strong|code|kbd|span|br|li|ul|ol|ins|mark|abbr|small"
PASSED_OVER = re.compile(
    "|".join(
        (
            r"\[hidden(?:: [^\[\]\n]*)?\]",
            r"\[\^(?:\d{1,4}|[a-z*†‡§]|\w+(?: \w+){1,3})\]|(?<=[\w.,;:])\[\^[\w-]{1,30}\]",
            # A raised number after a word or a year marks a note. After a unit or a variable, it is a power.
            rf"(?:(?<=[^\W\d{SUPERSCRIPTS}]{{4}})|(?<=[.,;:”\"]))[{SUPERSCRIPTS}]+(?:[,⁻] ?[{SUPERSCRIPTS}]+)*",
            r"(?:(?<=\b19\d\d)|(?<=\b20\d\d))\^\d{1,3}\b",
            r"(?<=\b[^\W\d_])_(?=[^\W\d_])",
            rf"!\[[^\[\]\n]*\]{TARGET}",
            rf"<(?: ?/)?(?:{INLINE_TAGS})(?: [\w-]+=[^<>\n]*)? ?/?>",
            r"^ {0,3}(?:> ?)+(?<!>>> )(?![\d=>$.-])",
            r"\\(?=[*_`#\[\]()<>.!$|~\n])",
        )
    ),
    re.MULTILINE,
)
# Each keeps its second group. Spaces around a star, or a letter before it, make it arithmetic or part of a name.
WRAPPERS = (
    re.compile(rf"(?<![\w\]])(\[)((?:[^\[\]]|\[[^\[\]]*\]){{1,300}})\]{TARGET}"),
    re.compile(r"(?<![\w`])(`{1,2})([^`]{1,300})\1(?!`)"),
    *[
        re.compile(
            r"(?<![A-Za-z0-9*_])(\*{1,3}|_{1,3})(?=[^\s*_])((?:(?!\s\1).){1,500}?)(?<=\S)\1(?![A-Za-z0-9])", re.DOTALL
        )
    ]
    * 2,
)
ENTITY = re.compile(r"&(?:\w{2,8}|#\d{2,6}|#x[0-9a-fA-F]{2,5});")
JSON_START = re.compile(r'\s*(?:\[\s*)*(?:\{\s*)?"')
JSON_ESCAPE = re.compile(r'\\(?:[nrt]|u00[aA]0|(["/\\]))')


def displayed(text: str) -> str:
    if JSON_START.match(text):
        text = JSON_ESCAPE.sub(lambda match: (match[1] or "").rjust(len(match[0])), text)
    for pattern in (STRUCK, PASSED_OVER):
        text = pattern.sub(lambda match: " " * len(match[0]), text)
    for pattern in WRAPPERS:
        text = pattern.sub(_unwrapped, text)
    return ENTITY.sub(lambda match: html.unescape(match[0]).ljust(len(match[0])), text)


def _unwrapped(match: re.Match[str]) -> str:
    return (" " * len(match[1]) + match[2]).ljust(len(match[0]))
