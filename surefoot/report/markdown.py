"""Markdown in which text from users, pages and workers stays text."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from urllib.parse import quote

from surefoot.prose.drafts.units import fenced as fenced
from surefoot.text import one_line

CODE_SPAN = re.compile(r"(`[^`]+`)")
MARKUP = re.compile(r"[\\`*\[\]<|~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)")
BLOCK_START = re.compile(r"^(?:[#>+=-]|\d{1,9}(?=[.)](?: |$)))")
BARE_LINK = re.compile(r"(?<![\w`])(?:https?://|www\.)[^\s`<>]*[^\s`<>.,;:)]", re.I)


@lru_cache(4096)
def escape(text: str) -> str:
    """One line that opens no link, tag or block. Code spans are kept, and a bare URL becomes one."""
    line = one_line(text)
    parts = CODE_SPAN.split(line)
    line = "".join(part if position % 2 else escape_words(part) for position, part in enumerate(parts))
    # Two spans that touch would read as one longer fence, and a backtick before a span would open another.
    line = line.replace("``", "` `")
    return as_prose(line)


def as_prose(line: str) -> str:
    """So that its first character opens no block."""
    return BLOCK_START.sub(lambda start: f"{start[0]}\\" if start[0].isdigit() else f"\\{start[0]}", line)


def escape_words(text: str) -> str:
    pieces, done = [], 0
    for url in BARE_LINK.finditer(text):
        pieces += [MARKUP.sub(r"\\\g<0>", text[done : url.start()]), f"`{url[0]}`"]
        done = url.end()
    return "".join([*pieces, MARKUP.sub(r"\\\g<0>", text[done:])])


def code(text: str) -> str:
    line = one_line(text)
    fence = "`" * (_longest_backtick_run(line) + 1)
    return f"{fence} {line} {fence}" if "`" in line else f"`{line}`"


def _longest_backtick_run(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)


@lru_cache(4096)
def target(url: str) -> str:
    """A URL or path as the destination of a link."""
    return quote(url, safe="%/:?#@!$&'*+,;=~")


def link(label: str, url: str) -> str:
    return f"[{escape(label)}]({target(url)})"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A table of cells that are Markdown already; a bar inside a code span would still end its cell."""
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(re.sub(r"(?<!\\)\|", r"\\|", cell) for cell in row) + " |" for row in lines)


def bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def section(title: str, *blocks: str, level: int = 2) -> str:
    """A heading over its blocks, or nothing when they are all empty."""
    body = join(*blocks)
    return f"{'#' * level} {title}\n\n{body}" if body else ""


def join(*blocks: str) -> str:
    return "\n\n".join(block for block in blocks if block)
