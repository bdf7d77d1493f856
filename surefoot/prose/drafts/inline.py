"""One line of a draft: its words, its code, its citations and its sentences."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

CITATION = re.compile(r"\[(@[\w.:-]{1,80}(?: ?[;,] ?@?[\w.:-]{1,80}| @[\w.:-]{1,80}){0,60})\]")
# What an author writes in place of a citation, or beside one.
REASONING, UNCONFIRMED, OPEN = MARKS = ("reasoning", "unconfirmed", "open")
DAGGER = "†"  # how a report shows the first of them
CODE_SPAN = re.compile(r"(?<![`\\])(`++).+?(?<!`)\1(?!`)")
CLOSERS = rf"[)\"”’*_」]*+(?: ?{CITATION.pattern})*+"
SENTENCE_END = re.compile(
    rf"(?<!\b[A-Za-z])(?<!\bvs)(?<!\bcf)(?<!\betc)(?<!\bapprox)[.!?]{CLOSERS} (?![a-z]+\b[^_.(])|[。！？]{CLOSERS} ?"
)
FRAGMENT_CHARS = 16


class Piece(NamedTuple):
    kind: Literal["text", "code", "citation", "emphasis", "link", "end-link", "html", "image"]
    value: str  # of a citation, its ids; of emphasis, its HTML tag; of a link, its address


@lru_cache(8192)
def pieces(line: str) -> tuple[Piece, ...]:
    return tuple(_pieces(line))


@cache
def parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # Slow to load, and most commands parse nothing.

    return MarkdownIt("commonmark").enable("table")


def _pieces(line: str) -> Iterator[Piece]:
    for token in parser().parseInline(line)[0].children or ():
        match token.type:
            case "code_inline":
                yield Piece("code", token.content)
            case "em_open" | "strong_open" | "em_close" | "strong_close":
                yield Piece("emphasis", token.tag if token.nesting > 0 else f"/{token.tag}")
            case "link_open":
                yield Piece("link", str(token.attrs["href"]))
            case "link_close":
                yield Piece("end-link", "")
            case "html_inline":
                yield Piece("html", token.content)
            case "image":
                yield Piece("image", str(token.attrs["src"]))
            case _:
                yield from _cited(token.content)


def _cited(text: str) -> Iterator[Piece]:
    parts = CITATION.split(text)
    for at in reversed(range(2, len(parts) - 1, 2)):
        if not parts[at].strip():  # citations side by side are one
            parts[at - 1 : at + 2] = [f"{parts[at - 1]}; {parts[at + 1]}"]
    for at, part in enumerate(parts):
        if at % 2:
            yield Piece("citation", " ".join(re.findall(r"[\w.:-]+", part)))
        elif words := part.rstrip(" ") if at + 1 < len(parts) else part:
            yield Piece("text", words)


def names(line: str) -> list[str]:
    """The ids and marks in a line's citations."""
    found = (name for kind, value in pieces(line) if kind == "citation" for name in value.split())
    return list(dict.fromkeys(found))


def plain(line: str) -> str:
    """The words alone. Code stays between backticks."""
    kept = (f"`{value}`" if kind == "code" else value for kind, value in pieces(line) if kind in ("text", "code"))
    return " ".join("".join(kept).split())


def sentences(line: str) -> list[str]:
    """Each with the citations that follow it. Nothing is cut inside code, brackets, a quotation or emphasis."""
    masked = CODE_SPAN.sub(lambda span: "X" * len(span[0]), line)
    found, start = [], 0
    for end in SENTENCE_END.finditer(masked):
        part = masked[start : end.end()]
        if _is_closed(part) and not _leads_in(part.strip()):
            found.append(line[start : end.end()].strip())
            start = end.end()
    found += [line[start:].strip()] if line[start:].strip() else []
    # An admission at the end also covers the bare sentences that lead up to it.
    while found[1:] and names(found[-1]) in ([OPEN], [UNCONFIRMED]) and not any(map(names, found[:-1])):
        found[-2:] = [" ".join(found[-2:])]
    return found


def _leads_in(part: str) -> bool:
    """A "No." or a bold label says nothing without the sentence that follows it."""
    is_slight = (len(part.strip("*_")) < FRAGMENT_CHARS and part.isascii()) or bool(
        re.fullmatch(r"\*\*[^*]+\*\*\.?", part)
    )
    return is_slight and not CITATION.search(part)


def _is_closed(part: str) -> bool:
    paired = all(part.count(opener) <= part.count(closer) for opener, closer in ("()", "[]", "“”"))
    return paired and not (part.count("**") % 2 or part.replace("**", "").count("*") % 2 or part.count('"') % 2)
