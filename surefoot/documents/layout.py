"""Parts as lines of text, in which what the eye gets from type or position is spelt out."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby, zip_longest

from surefoot.documents.document import Block, Document, Media
from surefoot.documents.flow import BREAK, Cell, Part, Run
from surefoot.prose.characters import SUPERSCRIPTS
from surefoot.text import printable

RAISE = str.maketrans("0123456789-−–+", SUPERSCRIPTS + "⁻⁻⁻⁺")
LOWER = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
NUMBER = re.compile(r"[-−–+]?[0-9]+(?:[,–-] ?[0-9]+)*[-−+]?")
TERM = re.compile(r"[-−–+]?(?:\w+|\d+[.,]\d+)|\(.*\)")
# Raised by custom alone: ordinals, abbreviations and signs.
ORNAMENT = re.compile(r"st|nd|rd|th|[èe]?re?s?|er|[eè]me|es|lle|nde|TM|SM|MC|MD|\W+")
ORDINAL = re.compile(r"(?:\d|\b[IVX]+|\b[Nn])\.?[eoa]$")
CENTS = re.compile(r"[$€£] ?[\d,]+\.?$")
NUMERATOR = re.compile(r"\^([0-9]+)(?=\0[⁄/]\0[₀-₉])")  # of a fraction after a whole number, which is no power
LONGEST_SCRIPT = 24  # a longer one is small print
SENTENCE = re.compile(r"\S(?:[^\s.!?]|[.!?](?! )| (?=\S))*[.!?]?")
UNBRACKET = str.maketrans("[]", "()")
HIDDEN = "[hidden]"


def lay_out(parts: Sequence[Part], media: Media) -> Document:
    """The content stays in one piece: what lies aside within it goes after it."""
    first = next((at for at, part in enumerate(parts) if not part.aside), 0)
    page = _Page()
    page.add(parts[:first])
    start = page.length
    page.add(part for part in parts[first:] if not part.aside)
    end = page.length - 1
    page.add(part for part in parts[first:] if part.aside)
    text = "\n".join(page.texts)
    return Document(text, (start, end) if end > start else (0, len(text)), media=media, blocks=tuple(page.blocks))


class _Page:
    def __init__(self) -> None:
        self.texts: list[str] = []
        self.blocks: list[Block] = []
        self.length = 0
        self.headers: dict[int, str] = {}

    def add(self, parts: Iterable[Part]) -> None:
        for part in parts:
            hidden = all(style.hidden or style.folded for text, style in part.runs if not text.isspace())
            text = part_text(part, hidden)
            if not text.strip("| \n"):
                continue
            if hidden:
                text = HIDDEN + ("\n" if part.kind == "code" else " ") + text
            first = self.blocks[-1].last + 1 if self.blocks else 1
            last = first + text.count("\n")
            header = self._header(part.header) if part.header else ""
            self.blocks.append(Block(part.kind, first, last, part.level, header, part.anchor, part.place, hidden))
            self.texts.append(text)
            self.length += len(text) + 1

    def _header(self, rows: tuple[Part, ...]) -> str:
        """Each column's headings, from the top down."""
        if id(rows) not in self.headers:
            columns = zip_longest(*([_line(cell, True) for cell in row.cells] for row in rows), fillvalue="")
            self.headers[id(rows)] = row_text(" / ".join(filter(None, dict.fromkeys(column))) for column in columns)
        return self.headers[id(rows)]


def cell_text(text: str) -> str:
    """A bar of the cell's own must not pass for the start of the next column."""
    return re.sub(r"(?<!\S)\|(?!\S)", r"\\|", text) if "|" in text else text


def row_text(cells: Iterable[str]) -> str:
    return " ".join(" | ".join(cells).split())


def part_text(part: Part, hidden: bool = False) -> str:
    if part.kind == "row":
        return row_text(cell_text(_line(cell, hidden)) for cell in part.cells)
    if part.kind == "heading":
        return _line(part.runs, hidden)
    text = _marked(part.runs, hidden)
    if part.kind == "code":
        lines = text.replace(BREAK, "\n").replace("\xa0", " ").expandtabs(4).split("\n")
        return "\n".join(printable(line).rstrip() for line in lines).strip("\n")
    return "\n".join(filter(None, (_tidy(line) for line in text.split(BREAK))))


def _line(cell: Cell, hidden: bool) -> str:
    return _tidy(_marked(cell, hidden))


def _tidy(text: str) -> str:
    return printable(" ".join(text.split())).strip()


def _marked(runs: list[Run], is_all_hidden: bool) -> str:
    def mark(run: Run) -> str:
        return "struck" if run[1].struck else "hidden" if run[1].hidden and not is_all_hidden else ""

    if not any(style.shift or style.struck or style.hidden for _, style in runs):
        return "".join([text for text, _ in runs])
    pieces = []
    for name, alike in groupby(runs, mark):
        text = _shifted(alike)
        if name:  # sentence by sentence, so that none is cited without its mark
            text = SENTENCE.sub(rf"[{name}: \g<0>]", re.sub(r"[^\S\u2028]+", " ", text).translate(UNBRACKET))
        pieces.append(text)
    return "".join(pieces)


def _shifted(runs: Iterable[Run]) -> str:
    pieces = [""]
    for shift, alike in groupby(runs, lambda run: run[1].shift):
        text = "".join([text for text, _ in alike])
        inner, before = " ".join(text.split()), pieces[-1][-20:]
        if shift == "note":
            text = _around(text, "".join(f"[^{key}]" for key in re.findall(r"[^\s\[\](),][^\[\](),]*", inner)))
        elif shift and len(inner) <= LONGEST_SCRIPT:
            text = _around(text, raised(inner, before) if shift == "raised" else lowered(inner))
        pieces.append(text)
    joined = NUMERATOR.sub(lambda found: f" {found[1].translate(RAISE)}", "\0".join(pieces))
    return re.sub(r"(?<=\d)\0(?=\d)", " ", joined).replace("\0", "")


def _around(text: str, inner: str) -> str:
    """`inner` in place of the text, within the same white space."""
    return text.replace(text.strip(), inner, 1) if text.strip() else text


def raised(text: str, before: str) -> str:
    """10^6, m², 2^(n-1), 1st."""
    if re.fullmatch(r"\d\d", text) and CENTS.search(before):
        return text if before.endswith(".") else f".{text}"
    if NUMBER.fullmatch(text):
        return f"^{text}" if before[-1:].isdigit() else text.translate(RAISE)
    if not before[-1:].strip() or ORNAMENT.fullmatch(text) or (len(text) == 1 and ORDINAL.search(before + text)):
        return text
    return f"^{grouped(text)}"


def lowered(text: str) -> str:
    """H₂O, x_i, a_(n+1)."""
    if text.isdecimal():
        return text.translate(LOWER)
    return f"_{grouped(text)}" if any(map(str.isalnum, text)) else text


def grouped(text: str) -> str:
    is_one = TERM.fullmatch(text) and ")" not in text[:-1]
    return text if is_one or len(text) < 2 else f"({text})"
