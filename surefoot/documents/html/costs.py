"""Refusing markup that would cost the parser minutes or gigabytes. Once started, it cannot be interrupted.

For each tag the parser looks through all the open elements, and it copies every unclosed <b> or <font> into each
new paragraph. Both costs grow with the square of a page's size, so they are estimated first.
"""

import re
from collections import Counter

from surefoot import limits

LONG_TAG_CHARS = 20_000
LONG_TAG = re.compile(rf"<[a-zA-Z][^<>]{{{LONG_TAG_CHARS},}}")
NOT_MARKUP = re.compile(r"<(script|style)\b.*?(?:</\1|\Z)", re.DOTALL | re.IGNORECASE)
VALUE = re.compile(r"\"[^\"]*\"?|'[^']*'?")
FORMATTING = ("b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "tt", "u")
FORMATTING_TAG = re.compile(rf"<(?i:{'|'.join(FORMATTING)})[\s/][^<>]*")
TAG = re.compile(r"<!--.*?(?:-->|\Z)|<(/?)([a-z][\w-]{0,30})", re.DOTALL)
NEVER_NESTED = {
    *("a", "area", "base", "br", "circle", "col", "dd", "dt", "embed", "hr", "img", "input", "li", "link", "meta"),
    *("option", "p", "param", "path", "rect", "source", "td", "th", "tr", "track", "use", "wbr"),
}
# What the two estimates may come to: about a second's work, and about 200 MB.
STEPS, COPIES = 200_000_000, 1_000_000


def oversize(markup: str) -> str:
    """Why the markup should not be parsed, as in "has more than 500,000 tags"; empty if it may be."""
    tags = markup.count("<")
    if tags > limits.HTML_TAGS:
        return f"has more than {limits.HTML_TAGS:,} tags"
    if any(map(_has_too_many_attributes, _long_tags(markup))):
        return f"has a tag with more than {limits.HTML_ATTRIBUTES:,} attributes"
    # Copies are formatting tags times other tags, and the parser keeps at most three identical ones open.
    styles = 3 * len(set(FORMATTING_TAG.findall(markup))) if (tags / 2) ** 2 > COPIES else 0
    if (tags**2 > STEPS or styles * tags > COPIES) and _is_too_deep(markup, styles):
        return f"nests more than {limits.HTML_NESTING:,} levels deep, or leaves too many tags open"
    return ""


def _long_tags(markup: str) -> list[str]:
    """A long tag covers a whole block of half its length. Few pages have such a block, and looking for one is quick."""
    step = LONG_TAG_CHARS // 2
    blocks = (markup[start : start + step] for start in range(0, len(markup) - step + 1, step))
    if all("<" in block or ">" in block for block in blocks) or not LONG_TAG.search(markup):
        return []
    return LONG_TAG.findall(NOT_MARKUP.sub("", markup))


def _has_too_many_attributes(tag: str) -> bool:
    return len(VALUE.sub(" ", tag).replace("/", " ").split(maxsplit=limits.HTML_ATTRIBUTES)) > limits.HTML_ATTRIBUTES


def _is_too_deep(markup: str, styles: int) -> bool:
    unclosed: Counter[str] = Counter()
    depth = formatting = steps = copies = 0
    for closing, name in TAG.findall(markup.lower()):
        if name and name not in NEVER_NESTED and (unclosed[name] or not closing):
            change = -1 if closing else 1
            unclosed[name] += change
            depth += change
            formatting += change * (name in FORMATTING)
        steps += depth
        copies += 0 if closing or name in FORMATTING else min(formatting, styles)
        if depth > limits.HTML_NESTING or steps > STEPS or copies > COPIES:
            return True
    return False
