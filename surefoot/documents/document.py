"""What reading a source gives: its text, or the reason why there is none."""

from dataclasses import dataclass
from typing import Literal

TITLE_CHARS = 300

ANOTHER_SOURCE = "Use another source."  # the fix for a page that is past a limit

Media = Literal["html", "pdf", "markdown", "json", "text", "docx", "xlsx", "pptx", "csv", "notebook", "feed"]
BlockKind = Literal["heading", "term", "paragraph", "item", "code", "row"]
Kind = Literal[
    "not-found",
    "blocked",
    "script-shell",
    "too-large",
    "timeout",
    "unreachable",
    "offline",
    "guarded",
    "unsupported",
    "out-of-scope",
]


@dataclass(frozen=True)
class Block:
    """A piece of a document's structure. It goes by lines, counted from 1, which redaction leaves in place."""

    kind: BlockKind  # a term heads its definition
    first: int
    last: int
    level: int = 0  # of a heading; for the others, how many lists or definitions lie around it
    header: str = ""  # of a row: its table's column headers, set out as its own cells are
    anchor: str = ""  # of a heading or term: the fragment that leads to it
    place: str = ""  # where lines mean nothing to a person, as in "sheet Costs, row 4"
    hidden: bool = False  # not shown until the reader opens it


@dataclass(frozen=True)
class Document:
    """`text` is all the visible text. `main` and `page_starts` are offsets into it; `links` are (label, URL)."""

    text: str
    main: tuple[int, int]
    title: str = ""
    published: str | None = None
    media: Media = "text"
    links: tuple[tuple[str, str], ...] = ()
    page_starts: tuple[int, ...] = ()
    doi: str | None = None
    has_scripts: bool = False  # so a browser may show more than `text`
    blocks: tuple[Block, ...] = ()  # in order, none inside another; plain text has none
    version: str = ""  # of what it documents, where it states one
    # Its characters in the file's own order, where `text` differs. Format-1 runs quoted these. Never shown or cited.
    verbatim: str = ""


class UnreadableError(Exception):
    """A source or service could not be read. Only `not-found` says that it is gone; `offline` is our own fault."""

    def __init__(self, kind: Kind, message: str, http_status: int | None = None) -> None:
        super().__init__(message)
        self.kind = kind
        self.http_status = http_status


def too_large(limit: str, subject: str = "The file") -> UnreadableError:
    return UnreadableError("too-large", f"{subject} is over the limit of {limit}. {ANOTHER_SOURCE}")
