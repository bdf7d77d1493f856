"""Slips in exported Markdown that would cost a citation, mended before it is parsed. No line is added or removed."""

import re

from markdown_it.common.utils import unescapeAll

from surefoot.documents.reports.markers import FOOTNOTE_KEY

FENCED_REPORT = re.compile(r"\A(\s*)(`{3,9}) ?(?:markdown|md)(\n.*\n)\2\s*\Z", re.S | re.I)
FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(?=[\w\"'#-][^\n:]*:).{0,20000}?\n(?:---|\.\.\.)[ \t]*$", re.S | re.M)
RENDER_TAG = re.compile(r"<(grok(?::render|-card)?)(?=[\s/>])[^<>]{0,500}(?:/>|>.{0,500}?</\1>)", re.S)
TAG_ON_FENCE = re.compile(rf"(?<=```){RENDER_TAG.pattern}", re.S)
FOOTNOTE = re.compile(
    rf"(\[\^{FOOTNOTE_KEY}\]: {{0,4}})(https?://[^\s<>]+(?: [^\s<>\[-][^<>]{{0,200}}\.(?:pdf|html?|docx?))?)\s*"
)
TITLED_DEFINITION = re.compile(r'(\[[^\]]{1,100}\]: \S+ ")(.*)("\s*)')
LINK_LABEL = re.compile(r"\[[^\[\]]{1,400}\](?=\(http)")
FIRST_ENTRY = re.compile(r"(?:(\**(?:Citations|Sources|References):\**) +)?(?=1\\?\. |\[\^?(?:\d{1,3}_)?1\]:? )")
NEXT_ENTRY = re.compile(r"(https?://\S{1,2000}) +(?=\d{1,3}\\?\. |\[\^?[\d_]{1,7}\]:? \S)")


def mended_lines(text: str) -> list[str]:
    text = FENCED_REPORT.sub(r"\1\3", text)
    text = FRONT_MATTER.sub(lambda match: "\n" * match[0].count("\n"), text)
    text = TAG_ON_FENCE.sub(lambda tag: "<grok:render/>" + "\n" * tag[0].count("\n"), text)
    return [_mend(line) for line in text.split("\n")]


def _mend(line: str) -> str:
    if footnote := FOOTNOTE.fullmatch(line):
        # All of the line is the address, spaces and all. Only a wiki's titles end in a stop of their own.
        url = unescapeAll(footnote[2]).replace(" ", "%20")
        return f"{footnote[1]}<{url if '/wiki/' in url else url.rstrip('.,;')}>"
    if definition := TITLED_DEFINITION.fullmatch(line):
        return definition[1] + re.sub(r'(?<!\\)"', r'\\"', definition[2]) + definition[3]
    if line.startswith("|"):
        return LINK_LABEL.sub(lambda label: re.sub(r"(?<!\\)\|", r"\\|", label[0]), line)
    if (first := FIRST_ENTRY.match(line)) and NEXT_ENTRY.search(line):  # a whole source list on one line
        caption = f"{first[1]}<br>" if first[1] else ""
        return caption + NEXT_ENTRY.sub(r"\1 <br>", line[first.end() :])
    return line
