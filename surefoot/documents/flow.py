"""What every parser gives: parts, made of styled runs of text. A source's text and a report are both made from them."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from surefoot.documents.document import BlockKind


class Style(NamedTuple):
    line: int = 0  # or the page or paragraph, in a format that has no lines
    url: str = ""
    shift: Literal["", "raised", "lowered", "note"] = ""  # a note is the mark of a footnote
    code: bool = False
    bold: bool = False
    struck: bool = False
    hidden: bool = False
    folded: bool = False  # hidden, but behind a summary that offers it
    control: bool = False  # of a button, a menu or an icon


Run = tuple[str, Style]
Cell = list[Run]

PLAIN = Style()
# White space in a run is only spacing, outside code. This is a line break that the author asked for.
BREAK = "\u2028"


@dataclass(slots=True)
class Part:
    """See `Block`. Only a row has more than one cell, and a cell that spans columns is in each of them."""

    kind: BlockKind
    cells: list[Cell] = field(default_factory=lambda: [[]])
    level: int = 0
    number: int | None = None  # of an item in a numbered list
    anchor: str = ""
    place: str = ""
    header: "tuple[Part, ...]" = ()  # the rows that head this one
    aside: bool = False  # navigation, or anything else that is not the content

    @property
    def runs(self) -> list[Run]:
        return self.cells[0] if len(self.cells) == 1 else [run for cell in self.cells for run in cell]


def words(runs: list[Run]) -> str:
    return " ".join("".join([text for text, _ in runs]).split())


def plain_part(kind: BlockKind, text: str, *, level: int = 0) -> Part:
    return Part(kind, [[(text, PLAIN)]], level)


def joined(parts: list[Part]) -> Cell:
    """Several paragraphs as one cell."""
    return [run for part in parts for cell in part.cells if cell for run in (*cell, (" ", cell[-1][1]))]
