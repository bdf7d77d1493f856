"""Markdown as a document. Its text stays as it was written, so that lines agree with the file."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from surefoot import limits
from surefoot.documents.document import TITLE_CHARS, Block, Document, UnreadableError, too_large
from surefoot.documents.html.metadata import stated_date, stated_version
from surefoot.documents.layout import row_text
from surefoot.text import shorten

FRONT_MATTER = re.compile(r"---\n(?:[\w-]+:.*\n)(?:.*\n){0,100}?(?:---|\.\.\.)$", re.MULTILINE)
TITLE = re.compile(r"^(?:# +|title: +)(.+)", re.MULTILINE)
OWN_ANCHOR = re.compile(r"\{ ?#([\w-]+) ?\}$")


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark", {"maxNesting": limits.NESTING}).enable("table")


class _Tokens(list[Token]):
    """A table's cell is two characters of a file, and a kilobyte once parsed."""

    def append(self, token: Token) -> None:
        if len(self) >= limits.MARKDOWN_TOKENS:
            raise too_large(f"{limits.MARKDOWN_TOKENS:,} Markdown tokens, of which a paragraph or a cell has three")
        super().append(token)


def block_tokens(parser: MarkdownIt, text: str, definitions: dict[str, Any]) -> list[Token]:
    """The text's blocks, with their content unparsed."""
    parser.block.parse(text, parser, definitions, tokens := _Tokens())
    return tokens


def read_markdown(text: str) -> Document:
    heading = TITLE.search(text[:2000])
    title = shorten(heading[1].strip("\"' #"), TITLE_CHARS) if heading else ""
    try:
        blocks = tuple(_with_rest(text)) if text.count("\n") <= limits.PARSED_LINES else ()
    except UnreadableError:
        blocks = ()
    version = stated_version([title], "")
    return Document(text, (0, len(text)), title, stated_date(text), "markdown", blocks=blocks, version=version)


def _with_rest(text: str) -> Iterator[Block]:
    """Front matter, footnotes and link definitions are lines too, and can be cited."""
    lines = text.split("\n")
    skipped = front[0].count("\n") + 1 if (front := FRONT_MATTER.match(text)) else 0
    done = 0
    for block in (*_blocks("\n" * skipped + "\n".join(lines[skipped:])), Block("code", len(lines) + 1, 0)):
        if rest := [at + 1 for at in range(done, block.first - 1) if any(map(str.isalnum, lines[at]))]:
            yield Block("paragraph", rest[0], rest[-1])
        if block.last:
            yield block
        done = block.last


def _blocks(text: str) -> Iterator[Block]:
    tokens = block_tokens(_parser(), text, {})
    depth, header = 0, ""
    anchors: Counter[str] = Counter()
    for at, token in enumerate(tokens):
        depth += token.nesting if token.tag in ("ul", "ol") else 0
        if not token.map:
            continue
        block = Block("paragraph", token.map[0] + 1, token.map[1], depth)
        if token.type == "heading_open":
            yield replace(
                block, kind="heading", level=int(token.tag[1]), anchor=_anchor(tokens[at + 1].content, anchors)
            )
        elif token.type in ("paragraph_open", "html_block"):
            yield replace(block, kind="item") if at and tokens[at - 1].type == "list_item_open" else block
        elif token.type in ("fence", "code_block"):
            yield replace(block, kind="code")
        elif token.type == "tr_open" and tokens[at - 1].type == "thead_open":
            end = next(later for later in range(at, len(tokens)) if tokens[later].type == "tr_close")
            header = row_text(cell.content for cell in tokens[at:end] if cell.type == "inline")
            yield replace(block, kind="row")
        elif token.type == "tr_open":
            yield replace(block, kind="row", header=header)


def _anchor(heading: str, taken: Counter[str]) -> str:
    """As GitHub makes it, unless the heading names its own."""
    if own := OWN_ANCHOR.search(heading):
        return own[1]
    name = re.sub(r"\]\([^()]*\)|[^\w\- ]", "", heading.lower()).replace(" ", "-")
    taken[name] += 1
    return name if taken[name] == 1 else f"{name}-{taken[name] - 1}"
