"""A PDF as a document."""

import json
import os
import re
import subprocess
import sys
import threading
from itertools import accumulate
from pathlib import Path
from typing import Any

from surefoot import limits
from surefoot.documents.document import ANOTHER_SOURCE, TITLE_CHARS, Document, Kind, UnreadableError
from surefoot.documents.html.metadata import DOI
from surefoot.text import printable, shorten

READER = Path(__file__).parents[1] / "cli" / "pdf_text.py"
# PDFium's marks for a hyphen that ends a line.
HYPHENS = re.compile("[\ufffe\x02]")
FAULTS: dict[str, tuple[Kind, str]] = {
    "encrypted": ("unsupported", "The PDF is encrypted."),
    "damaged": ("unsupported", "The PDF is damaged."),
    "pages": ("too-large", f"The PDF is over the limit of {limits.PDF_PAGES:,} pages. {ANOTHER_SOURCE}"),
    "text": ("too-large", f"The PDF holds over {limits.size(limits.PAGE_BYTES)} of text. {ANOTHER_SOURCE}"),
}
# Each reader may take all its memory, and its time must not be spent waiting for a core.
_readers = threading.Semaphore(min(os.cpu_count() or 1, 4))


def read_pdf(data: bytes) -> Document:
    """The date stays unknown: a PDF records when the file was made, not when the work was published."""
    found = _run_reader(data)
    if "fault" in found:
        raise UnreadableError(*FAULTS[found["fault"]])
    pages = [printable(HYPHENS.sub("-", page)).strip() for page in found["pages"]]
    if not any(pages):
        raise UnreadableError("unsupported", "The PDF has no text: it is probably a scan.")
    text = "\n".join(pages)
    starts = tuple(accumulate((len(page) + 1 for page in pages[:-1]), initial=0))
    title = shorten(found["title"] or text.lstrip().partition("\n")[0], TITLE_CHARS)
    return Document(text, (0, len(text)), title, media="pdf", page_starts=starts, doi=_doi(found["subject"], pages[0]))


def _run_reader(data: bytes) -> Any:
    caps = (limits.PDF_MEMORY_BYTES, limits.PDF_SECONDS, limits.PDF_PAGES, limits.PAGE_BYTES)
    command = [sys.executable, "-P", str(READER), *map(str, caps)]
    try:
        with _readers:
            done = subprocess.run(command, input=data, capture_output=True, timeout=limits.PDF_SECONDS, check=True)
    except OSError as error:
        raise UnreadableError("offline", f"The PDF reader cannot be started ({error.strerror}).") from None
    except subprocess.SubprocessError:
        allowance = f"{limits.PDF_SECONDS} s and {limits.size(limits.PDF_MEMORY_BYTES)} of memory"
        raise UnreadableError("too-large", f"The PDF could not be read within {allowance}. {ANOTHER_SOURCE}") from None
    return json.loads(done.stdout)


def _doi(subject: str, first_page: str) -> str | None:
    """Publishers put a paper's own DOI in the subject field and on its first page; several there are citations."""
    found = {doi.rstrip(".,;)") for doi in DOI.findall(subject) or DOI.findall(first_page)}
    return found.pop() if len(found) == 1 else None
