"""How many saved pages are read in a second of CPU time, from bytes to a document.

python -m benchmarks.pages PAGES
"""

import statistics
import sys
import time
from contextlib import suppress
from pathlib import Path

from surefoot.documents.document import UnreadableError
from surefoot.documents.extract import extract

ROUNDS = 5


def rate(pages: list[bytes]) -> float:
    start = time.process_time()
    for page in pages:
        with suppress(UnreadableError):
            extract(page, "text/html", "https://example.org/page")
    return len(pages) / (time.process_time() - start)


def main(folder: str) -> None:
    pages = [path.read_bytes() for path in sorted(Path(folder).glob("*.html"))]
    rates = [rate(pages) for _ in range(ROUNDS)]
    print(f"{len(pages)} pages: {statistics.median(rates):.0f} a second ({min(rates):.0f} to {max(rates):.0f})")


if __name__ == "__main__":
    main(sys.argv[1])
