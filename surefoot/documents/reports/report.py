"""A report as the importers understand it: what it says, what it cites, and what it lists."""

import re
from dataclasses import dataclass
from typing import Literal

from surefoot.documents.reports.blocks import Kind, Run

Format = Literal["markdown", "html", "docx", "pdf"]
OPENING_PARAGRAPHS = 6
REQUEST_LABELS = ("Question:", "Decision:", "Query:")
UNITS: dict[Format, str] = {"markdown": "line", "html": "line", "docx": "paragraph", "pdf": "page"}


@dataclass(frozen=True, slots=True)
class Reference:
    """Where one marker or link leads.

    `url` and `file` (a path, often with `:lines`) have that as their target.
    `unlinked` leads to a listed source with no address, whose title is the target.
    `dangling` names a source that the list lacks. `opaque` is an export's own id for a source.
    """

    kind: Literal["url", "file", "unlinked", "dangling", "opaque"]
    target: str = ""
    key: str = ""
    is_mention: bool = False  # the sentence only names the address, which may or may not be its source


def split_place(target: str) -> tuple[str, list[int]]:
    """The path of `src/a.py:3-9`, and its line numbers."""
    lines = re.search(r":\d{1,7}(?:[-–]\d{1,7})?$", target)
    return (target[: lines.start()], [*map(int, re.findall(r"\d+", lines[0]))]) if lines else (target, [])


@dataclass(frozen=True, slots=True)
class ListedQuote:
    """Words that a source list or a footnote gives as its source's own."""

    text: str
    line: int
    may_be_title: bool = False


@dataclass(frozen=True, slots=True)
class Piece:
    """A stretch of a sentence as the report shows it. `cell` counts a table's columns from 0."""

    text: str
    kind: Literal["text", "code", "marker"] = "text"
    cell: int = 0


@dataclass(frozen=True)
class Entry:
    """One source in a source list, under the keys by which markers name it."""

    keys: tuple[str, ...]
    title: str
    targets: tuple[str, ...]
    line: int
    cells: tuple[tuple[Run, ...], ...] = ()
    quotes: tuple[ListedQuote, ...] = ()


@dataclass(frozen=True, slots=True)
class Citation:
    """A sentence with markers. `lead` holds the unmarked sentences before it, which its markers may cover too."""

    lead: tuple[str, ...]
    sentence: str
    line: int
    references: tuple[Reference, ...]
    markdown: tuple[str, ...] = ()  # the lead and then the sentence, with code in backticks and no row number
    pieces: tuple[Piece, ...] = ()
    context: str = ""  # in a table, the names of its row and its column

    @property
    def text(self) -> str:
        return "".join((*self.lead, self.sentence)).strip(" |")

    @property
    def urls(self) -> list[str]:
        return list(dict.fromkeys(reference.target for reference in self.references if reference.kind == "url"))


@dataclass(frozen=True, slots=True)
class Uncited:
    text: str
    line: int
    markdown: str = ""
    pieces: tuple[Piece, ...] = ()
    context: str = ""


@dataclass(frozen=True)
class Paragraph:
    kind: Kind
    parts: tuple[Citation | Uncited, ...]
    level: int = 0
    number: int | None = None
    is_header: bool = False  # the first row of a table

    @property
    def text(self) -> str:
        return " ".join(part.text.strip() for part in self.parts)


@dataclass(frozen=True)
class Source:
    url: str | None
    title: str
    line: int
    cited: bool


@dataclass(frozen=True)
class Doubt:
    """Digits that may be a marker or part of the text. They are left in the text and paired with nothing."""

    text: str
    key: str
    line: int


@dataclass(frozen=True)
class Report:
    name: str
    format: Format
    forms: tuple[str, ...]  # of its markers, the most frequent first
    paragraphs: tuple[Paragraph, ...]
    citations: tuple[Citation, ...]
    entries: tuple[Entry, ...]
    sources: tuple[Source, ...]
    doubts: tuple[Doubt, ...]

    @property
    def dialect(self) -> str:
        return self.forms[0] if self.forms else "list-only" if self.entries else "none"

    @property
    def unit(self) -> str:
        """What a `line` counts in this format."""
        return UNITS[self.format]

    @property
    def text(self) -> str:
        return "\n".join(paragraph.text for paragraph in self.paragraphs)

    @property
    def request(self) -> list[str]:
        """What the report says that it was asked: a title that is a question, or a labelled line near the top."""
        opening = self.paragraphs[:OPENING_PARAGRAPHS]
        titles = [each.text for each in opening[:1] if each.kind == "heading" and each.text.endswith(("?", "？"))]
        return titles + [each.text for each in opening if each.text.startswith(REQUEST_LABELS)]

    @property
    def references(self) -> list[Reference]:
        return [reference for citation in self.citations for reference in citation.references]

    @property
    def urls(self) -> list[str]:
        return [source.url for source in self.sources if source.url]

    @property
    def marker_keys(self) -> set[str]:
        return {reference.key for reference in self.references if reference.key}

    @property
    def unresolvable_markers(self) -> int:
        return sum(reference.kind not in ("url", "file") for reference in self.references)
