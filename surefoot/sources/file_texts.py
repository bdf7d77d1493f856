"""The text of every file in a scope, with a count of each one that a search could not look into."""

import os
import re
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from surefoot import limits
from surefoot.documents.document import UnreadableError
from surefoot.sources.local import Listing
from surefoot.sources.local_file import read_file
from surefoot.text import count

NAMES_SHOWN = 3
SLOW = re.compile(r"\.(?:pdf|docx|pptx|xlsx)$", re.IGNORECASE)
REASONS = {
    "unreadable": "could not be read",
    "too-large": "too large",
    "out-of-time": "not reached in time (narrow the search)",
    "credentials": "skipped as keys or credentials",
    "binary": "not text",
}


@dataclass
class Coverage:
    """Ignored files, version control and runs' folders are outside the scope, and so in none of these counts."""

    examined: int = 0
    skipped: Counter[str] = field(default_factory=Counter)  # by a key of REASONS
    examples: dict[str, list[str]] = field(default_factory=dict)

    @property
    def total(self) -> int:
        return self.examined + self.skipped.total()

    @property
    def is_complete(self) -> bool:
        """Whether finding nothing shows that the scope's text holds nothing."""
        return not any(self.skipped[reason] for reason in ("unreadable", "too-large", "out-of-time"))

    def skip(self, reason: str, name: str = "") -> None:
        self.skipped[reason] += 1
        if name and len(names := self.examples.setdefault(reason, [])) < NAMES_SHOWN:
            names.append(name)

    def note(self) -> str:
        left = [self._left_out(reason) for reason in REASONS if self.skipped[reason]]
        return f"Searched {self.examined:,} of {count(self.total, 'file')}{': ' if left else ''}{'; '.join(left)}."

    def _left_out(self, reason: str) -> str:
        names, number = self.examples.get(reason, []), self.skipped[reason]
        shown = f" ({', '.join(names)}{', ...' if number > len(names) else ''})" if names else ""
        return f"{number:,} {REASONS[reason]}{shown}"


def texts(listing: Listing, coverage: Coverage, largest: int) -> Iterator[tuple[str, str]]:
    """Each file's name and text, not yet redacted. `largest` is in bytes."""
    deadline = time.monotonic() + limits.SEARCH_SECONDS
    for reason, name in listing.skipped:
        coverage.skip(reason, name if reason == "credentials" else "")
    for name, path in sorted(listing.files.items(), key=lambda file: bool(SLOW.search(file[0]))):
        if time.monotonic() > deadline:
            coverage.skip("out-of-time")
            continue
        try:
            text = _text(path, largest)
        except UnreadableError as error:
            is_binary = error.kind == "unsupported" and not SLOW.search(name)
            coverage.skip("binary" if is_binary else "too-large" if error.kind == "too-large" else "unreadable", name)
        except OSError:
            coverage.skip("unreadable", name)
        else:
            coverage.examined += 1
            yield name, text


def _text(path: str, largest: int) -> str:
    if not SLOW.search(path):
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123
            if os.fstat(file.fileno()).st_size > largest:
                raise UnreadableError("too-large", path)
            data = file.readall()
        # Most files are plain ASCII, which `read_file` gives as it is, in three times the time.
        if data.isascii() and not (b"\0" in data or b"\r" in data or b"\x1b" in data or data.startswith(b"%PDF")):
            return data.decode()
    return read_file(Path(path)).text
