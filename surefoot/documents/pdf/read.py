"""A PDF as a document."""

import json
import os
import re
import subprocess
import sys
import threading
from bisect import bisect_left
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from typing import Any

from surefoot import limits
from surefoot.documents.document import ANOTHER_SOURCE, TITLE_CHARS, Block, BlockKind, Document, Kind, UnreadableError
from surefoot.documents.flow import Part, Style
from surefoot.documents.html.metadata import DOI, stated_version
from surefoot.documents.layout import part_text
from surefoot.text import printable, shorten

READER = Path(__file__).parents[2] / "cli" / "pdf_text.py"
# PDFium's marks for a hyphen that ends a line.
HYPHENS = re.compile("[\ufffe\x02]")
FAULTS: dict[str, tuple[Kind, str]] = {
    "encrypted": ("unsupported", "The file is an encrypted PDF. Save a copy without the password."),
    "damaged": ("unsupported", "The file is a damaged PDF. Export or download it again."),
    "links": (
        "too-large",
        f"The file is over the limit of {limits.PDF_PAGE_LINKS:,} links on page {{page}}. Split it.",
    ),
    "pages": ("too-large", f"The file is over the limit of {limits.PDF_PAGES:,} pages. {ANOTHER_SOURCE}"),
    "text": ("too-large", f"The file holds over {limits.size(limits.PAGE_BYTES)} of text. {ANOTHER_SOURCE}"),
}
# Each reader may take all its memory, and its time must not be spent waiting for a core.
_readers = threading.Semaphore(min(os.cpu_count() or 1, 4))


def read_pdf(data: bytes) -> Document:
    """The date stays unknown: a PDF records when the file was made, not when the work was published."""
    found = parse_pdf(data, with_links=False)
    texts: list[str] = []
    pages: list[int] = []
    blocks: list[Block] = []
    widths = [0, *(len(cells) for _, _, cells, _ in found["lines"]), 0]
    for at, (page, joint, cells, level) in enumerate(found["lines"], 1):
        runs = [[(text, Style(shift=shift)) for text, _, shift in cell] for cell in cells]
        is_row = not level and len(cells) > 1 and len(cells) in (widths[at - 1], widths[at + 1])
        kind: BlockKind = "row" if is_row else "heading" if level else "paragraph"
        if text := part_text(Part(kind, runs if is_row else [[run for cell in runs for run in cell]])):
            texts.append(text)
            pages.append(page)
            if joint != "block" and not is_row and blocks and blocks[-1].kind == kind:
                blocks[-1] = replace(blocks[-1], last=len(texts))
            else:
                blocks.append(Block(kind, len(texts), len(texts), level, place=f"page {page}"))
    text, offsets = "\n".join(texts), list(accumulate((len(line) + 1 for line in texts), initial=0))
    starts = tuple(min(offsets[bisect_left(pages, page + 1)], len(text)) for page in range(len(found["pages"])))
    title = shorten(found["title"] or text.partition("\n")[0], TITLE_CHARS)
    return Document(
        text,
        (0, len(text)),
        title,
        media="pdf",
        page_starts=starts,
        doi=_doi(found["subject"], found["pages"][0]),
        blocks=tuple(blocks),
        version=stated_version([title], ""),
        verbatim="\n".join(printable(HYPHENS.sub("-", page)).strip() for page in found["pages"]),
    )


def _whole(text: str) -> str:
    """PDFium gives a character beyond the basic plane as two halves."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")


def parse_pdf(data: bytes, *, with_links: bool) -> Any:
    """Under "lines", what `paragraphs.written` gives."""
    found = _run_reader(data, limits.PDF_PAGE_LINKS if with_links else 0)
    if "fault" in found:
        kind, message = FAULTS[found["fault"]]
        raise UnreadableError(kind, message.format_map(found))
    if not found["lines"]:
        raise UnreadableError("unsupported", "The file is a scanned PDF: it has pictures and no text.")
    for _, _, cells, _ in found["lines"]:
        for run in (run for cell in cells for run in cell):
            run[0] = _whole(run[0])
    return found


def _run_reader(data: bytes, links: int) -> Any:
    caps = (limits.PDF_MEMORY_BYTES, limits.PDF_SECONDS, limits.PDF_PAGES, limits.PAGE_BYTES, links)
    command = [sys.executable, "-P", str(READER), *map(str, caps)]
    try:
        with _readers:
            done = subprocess.run(command, input=data, capture_output=True, timeout=limits.PDF_SECONDS, check=True)
    except OSError as error:
        raise UnreadableError("offline", f"The PDF reader cannot be started ({error.strerror}).") from None
    except subprocess.SubprocessError:
        allowance = f"{limits.PDF_SECONDS} s and {limits.size(limits.PDF_MEMORY_BYTES)} of memory"
        raise UnreadableError("too-large", f"The file could not be read within {allowance}. {ANOTHER_SOURCE}") from None
    return json.loads(done.stdout)


def _doi(subject: str, first_page: str) -> str | None:
    """Publishers put a paper's own DOI in the subject field and on its first page; several there are citations."""
    found = {doi.rstrip(".,;)") for doi in DOI.findall(subject) or DOI.findall(first_page)}
    return found.pop() if len(found) == 1 else None
