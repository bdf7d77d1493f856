"""Markdown and plain text, read into blocks."""

import re
from collections.abc import Iterator
from functools import cache
from html import unescape
from typing import Any

from markdown_it import MarkdownIt, rules_block
from markdown_it.common.utils import unescapeAll
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from surefoot import limits
from surefoot.documents.markdown import block_tokens
from surefoot.documents.reports.blocks import BARE_URL, Block, Kind, Run, Writer, superscript, written_url
from surefoot.documents.reports.markers import FOOTNOTE_KEY
from surefoot.documents.reports.markup import HIDDEN_STYLE, html_parts, part_blocks
from surefoot.documents.reports.mending import RENDER_TAG, mended_lines
from surefoot.errors import InputError
from surefoot.prose.urls import is_url

BRACKET_MARKER = re.compile(rf"\[(?:\^{FOOTNOTE_KEY}\^?|(?:cite|web): ?[\d, ]{{1,80}}|\d{{1,3}})\](?!\()")
LABEL_PART = r"\\.|`[^`]{1,200}`|[^\[\]]"
LABEL = rf"\[(?:{LABEL_PART}|\[(?:{LABEL_PART}|\[(?:{LABEL_PART})*+\])*+\])*+\]"
STRAY_BRACKET = re.compile(rf"(?:!?(?!{LABEL})\[)+", re.S)
RAISED = re.compile(r"\^(\d[\d,–-]{0,40})\^|\$\^\{(\d[\d, –-]{0,40})\}\$")
PLAIN_MARKER = re.compile(r"(?<![\\\]])\[\^?\d{1,3}\]")
CITED_FENCE = re.compile(r"([ >]{0,12}`{3,9}) ?((?:\(?\[|【|\ue200|<grok)[^`]*)")
HTML_BLOCK = re.compile(r"<(?:!--|(?:table|script|style|pre|ol|ul|p|h[1-6])\b)", re.I)
TAG = re.compile(r"<(/?)([a-z][\w-]*)", re.I)
HREF = re.compile(r"""\shref\s*=\s*["']?([^\s"'>]*)""", re.I)
# The inline parser copies the rest of its input at every tag and entity, so a huge paragraph goes in by pieces.
PIECE = re.compile(r".{1,8000}(?:\Z|[.。]\s(?=[^\W\d_a-z])|\n)|.{1,8000}\s|.{1,8000}", re.S)


class Parser(MarkdownIt):
    """Keeps every link as it was written: this parser reads reports and renders nothing."""

    def validateLink(self, url: str) -> bool:
        return True

    def normalizeLink(self, url: str) -> str:
        return url

    def normalizeLinkText(self, link: str) -> str:
        return link


@cache
def parser() -> MarkdownIt:
    md = Parser("commonmark", {"inline_definitions": True, "maxNesting": limits.NESTING})
    md.enable(["table", "strikethrough"])
    md.inline.ruler.before("link", "marker", _marker)
    md.inline.ruler.before("link", "stray_bracket", _stray_bracket)
    md.inline.ruler.before("link", "raised", _raised)
    md.inline.ruler.before("link", "render_tag", _render_tag)
    md.inline.ruler.before("link", "bare_url", _bare_url)
    md.block.ruler.at("reference", _reference)
    md.block.ruler.at("html_block", _html_block, {"alt": ["paragraph", "reference", "blockquote"]})
    return md


def _marker(state: StateInline, silent: bool) -> bool:
    """Keep `[1][2]` as two markers, where Markdown would see one link to 2."""
    match = None if silent else BRACKET_MARKER.match(state.src, state.pos, state.posMax)
    if match:
        state.pending += match[0]
        state.pos = match.end()
    return bool(match)


def _stray_bracket(state: StateInline, silent: bool) -> bool:
    """Pass over brackets that close no label. For each, the parser would try every nested reading of what follows."""
    match = STRAY_BRACKET.match(state.src, state.pos, state.posMax)
    if match:
        state.pending += "" if silent else match[0]
        state.pos = match.end()
    return bool(match)


def _raised(state: StateInline, silent: bool) -> bool:
    """`^3^` and `$^{3}$`, as converters from Word and PDF write a superscript."""
    match = None if silent else RAISED.match(state.src, state.pos, state.posMax)
    if match:
        state.pending += superscript(match[1] or match[2])
        state.pos = match.end()
    return bool(match)


def _bare_url(state: StateInline, silent: bool) -> bool:
    """Keep an address whole, where Markdown would see emphasis in `__init__.py`. The parser stops at its colon."""
    scheme = next((name for name in ("https", "http") if state.pending.endswith(name)), "")
    match = BARE_URL.match(state.src, state.pos - len(scheme), state.posMax) if scheme and not silent else None
    rest = written_url(match).rstrip("_\\")[len(scheme) :] if match else ""
    state.pending += unescapeAll(rest)
    state.pos += len(rest)
    return bool(rest)


def _render_tag(state: StateInline, silent: bool) -> bool:
    match = RENDER_TAG.match(state.src, state.pos, state.posMax)
    if match:
        if not silent:
            state.push("render_tag", "", 0).content = match[0]
        state.pos = match.end()
    return bool(match)


def _reference(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    is_footnote = state.src.startswith("[^", state.bMarks[start] + state.tShift[start])
    return not is_footnote and rules_block.reference(state, start, end, silent)


def _html_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A wrapper such as `<details>` or a logo must not swallow the Markdown on the lines after it."""
    is_block = HTML_BLOCK.match(state.src, state.bMarks[start] + state.tShift[start])
    return bool(is_block) and rules_block.html_block(state, start, end, silent)


def read_markdown(text: str, name: str) -> list[Block]:
    reader = _Reader(name, escapes_matter=bool(PLAIN_MARKER.search(text)))
    lines = mended_lines(text)
    # Exports cite a code block on its closing fence, which in Markdown then closes nothing.
    fences = {at: match for at, line in enumerate(lines) if (match := CITED_FENCE.fullmatch(line))}
    for at, fence in fences.items():
        lines[at] = fence[1]
    for token in _block_tokens(lines, reader.definitions):
        reader.block(token)
        if token.type == "fence" and token.map and token.map[1] - 1 in fences:
            reader.line = token.map[1]
            reader.inline(fences[token.map[1] - 1][2])
    return reader.writer.finish()


def _block_tokens(lines: list[str], definitions: dict[str, Any]) -> list[Token]:
    """A fence that never closes is a slip, and must not turn the rest of the report into code."""
    tokens = block_tokens(parser(), "\n".join(lines), definitions)
    last = tokens[-1] if tokens else None
    if last and last.type == "fence" and last.map and not lines[last.map[1] - 1].strip().startswith(last.markup):
        lines[last.map[0]] = ""
        return block_tokens(parser(), "\n".join(lines), definitions)
    return tokens


class _Reader:
    def __init__(self, name: str, escapes_matter: bool) -> None:
        self.name, self.writer = name, Writer()
        self.definitions: dict[str, Any] = {}
        # Converters escape every bracket, markers too. Only beside plain markers does an escape mean "not a marker".
        self.escapes_matter = escapes_matter
        self.line, self.url = 1, ""
        self.tags: set[str] = set()  # the open inline tags that change how text is read
        self.hidden_by = ""  # the name of the open tag that hides text
        self.numbers: list[tuple[str, int]] = []  # for each open list, its last number as written and as counted
        self.in_new_item = False

    def block(self, token: Token) -> None:
        self.line = token.map[0] + 1 if token.map else self.line
        if token.level >= limits.NESTING - 1:
            raise InputError(f"{self.name} nests deeper than {limits.NESTING} levels at line {self.line}. Flatten it.")
        match token.type:
            case "inline":
                self.inline(token.content)
            case "paragraph_open" if not self.in_new_item:
                self.start("paragraph")
            case "heading_open":
                self.start("heading", level=int(token.tag[1]))
            case "blockquote_open" | "blockquote_close":
                self.writer.in_quotation = token.nesting > 0
            case "thead_open" | "thead_close":
                self.writer.in_header = token.nesting > 0
            case "tr_open":
                self.start("row")
            case "td_open" | "th_open":
                self.writer.start_cell()
            case "fence" | "code_block":
                self.writer.code(token.content, self.line)
            case "html_block":
                part_blocks(html_parts(token.content, self.line), self.writer)
            case "definition":
                self.definition(**token.meta)
            case _:
                self.list_part(token)
        self.in_new_item = token.type == "list_item_open"

    def list_part(self, token: Token) -> None:
        if token.type.endswith("list_open"):
            self.numbers.append(("", 0))
        elif token.type.endswith("list_close"):
            self.numbers.pop()
        elif token.type == "list_item_open":
            # A list may skip numbers, and then means them; one that repeats "1." is counted.
            written, counted = self.numbers[-1]
            number = counted + 1 if token.info == written else int(token.info or 0)
            self.numbers[-1] = (token.info, number)
            self.start("item", number=number if token.info else None)

    def start(self, kind: Kind, number: int | None = None, level: int = 0) -> None:
        self.url, self.hidden_by, self.tags = "", "", set()
        self.writer.start(kind, number=number, level=level)

    def definition(self, label: str, url: str, title: str, **_: str) -> None:
        if "://" in url or label.isdigit():
            self.start("definition")
            self.writer.add(Run(f"[{label}]: {title} " if label.isdigit() else f"{title or label} ", self.line))
            self.writer.add(Run(url, self.line, url))

    def inline(self, content: str) -> None:
        previous = ""
        for token in self.inline_tokens(content):
            if (previous, token.type) == ("link_open", "link_close") and is_url(self.url):
                self.text("source")  # A link with no label cites all the same.
            previous = token.type
            match token.type:
                case "text" | "text_special":
                    # Stars that touch a marker, as in `**Longer.**3`, close no emphasis and would stay behind.
                    self.text(token.content.replace("**", ""), escaped=self.escapes_matter and token.markup == "\\[")
                case "code_inline":
                    self.writer.add(Run(token.content, self.line, self.url, code=True))
                case "link_open" | "link_close":
                    self.url = str(token.attrs.get("href", ""))
                case "softbreak" | "hardbreak":
                    self.line_break(hard=token.type == "hardbreak")
                case "render_tag":
                    self.text("<grok:render/>")
                    self.line += token.content.count("\n")
                case "html_inline":
                    self.tag(token.content)

    def inline_tokens(self, content: str) -> Iterator[Token]:
        for piece in PIECE.findall(content):
            yield from parser().inline.parse(piece, parser(), self.definitions, [])

    def line_break(self, hard: bool) -> None:
        self.line += 1
        if self.url:
            self.text(" ")
        elif hard:
            self.writer.start("paragraph")
        else:
            self.writer.next_line()

    def text(self, text: str, escaped: bool = False) -> None:
        if not self.hidden_by:
            text = superscript(text) if "sup" in self.tags else text
            self.writer.add(Run(text, self.line, self.url, "code" in self.tags, escaped and not self.url))

    def tag(self, html: str) -> None:
        self.line += html.count("\n")
        match = TAG.match(html)
        closes, name = (match[1], match[2].lower()) if match else ("", "")
        if name == "a":
            href = HREF.search(html)
            self.url = unescape(href[1]) if href else ""
        elif name in ("br", "summary", "div"):
            self.writer.next_line()
        if closes:
            self.tags.discard(name)
            self.hidden_by = "" if name == self.hidden_by else self.hidden_by
        elif name in ("sup", "code"):
            self.tags.add(name)
        elif name in ("span", "div") and HIDDEN_STYLE.search(html):
            self.hidden_by = name
