"""Every line of a scope that holds a string or matches a pattern. RE2 takes linear time, whatever the pattern."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from unicodedata import normalize

import re2

from surefoot import limits
from surefoot.errors import InputError
from surefoot.prose.secrets import redact
from surefoot.sources.file_search import FileHit
from surefoot.sources.file_texts import Coverage, texts
from surefoot.sources.local import Scope
from surefoot.text import count, well_formed

PAGE_MATCHES = 100
LINE_CHARS = 300  # of a longer line, the part around the match is shown

# Where in a text the first match starts, or -1.
Finder = Callable[[str], int]


@dataclass(frozen=True)
class Matches:
    hits: list[FileHit]  # a line each
    total: int  # of lines, on all pages
    files: int
    page: int
    pages: int
    coverage: Coverage

    def note(self) -> str:
        found = f"{count(self.total, 'matching line')} in {count(self.files, 'file')}"
        shown = f"; {len(self.hits):,} shown" if len(self.hits) < self.total else ""
        paging = f", page {self.page} of {self.pages} (--page N)" if self.pages > 1 else ""
        return f"{found}{shown}{paging}. {self.coverage.note()}"


def match_files(scope: Scope, pattern: str, *, regex: bool = False, page: int | None = 1) -> Matches:
    """As grep does: line by line, and minding case. With no `page`, all the matches."""
    find, coverage = finder(pattern, regex), Coverage()
    first = (page - 1) * PAGE_MATCHES if page else 0
    wanted = range(first, first + (PAGE_MATCHES if page else limits.SEARCH_MATCHES))
    hits: list[FileHit] = []
    total = files = 0
    for name, text in texts(scope.listing(), coverage, limits.TEXT_FILE_BYTES):
        if find(text) < 0:
            continue
        before = total
        # Only redacted text is matched, or the count alone would spell a secret out.
        for number, line in _matching_lines(redact(text).text, find):
            if total in wanted:
                hits.append(FileHit(name, number, number, line, 1))
            total += 1
        files += total > before
    pages = max(1, math.ceil(total / PAGE_MATCHES)) if page else 1
    if page is not None and not 1 <= page <= pages:
        raise InputError(f"There is no page {page}. The matches fill {count(pages, 'page')}.")
    return Matches(hits, total, files, page or 1, pages, coverage)


def finder(pattern: str, regex: bool) -> Finder:
    if not pattern or "\n" in pattern or len(pattern) > limits.SEARCH_PATTERN_CHARS:
        raise InputError(f"Give one line of 1 to {limits.SEARCH_PATTERN_CHARS:,} characters to look for.")
    pattern = normalize("NFC", well_formed(pattern))
    if not regex:
        return lambda text: normalize("NFC", text).find(pattern)
    options = re2.Options()
    options.log_errors, options.never_capture = False, True
    try:
        compiled = re2.compile(f"(?m){pattern}".encode(), options)
    except re2.error as error:
        fix = "The syntax is RE2's, with no look-around or back-reference. For plain text, use --exact."
        reason = error.args[0].decode(errors="replace").replace("(?m)", "")
        raise InputError(f"That is no pattern: {reason}. {fix}") from None

    def find(text: str) -> int:
        match = compiled.search(data := normalize("NFC", text).encode(errors="replace"))
        return len(data[: match.start()].decode(errors="ignore")) if match else -1

    return find


def _matching_lines(text: str, find: Finder) -> Iterator[tuple[int, str]]:
    lines = text.removesuffix("\n").split("\n") if text else []
    for number, line in enumerate(lines, 1):
        if (at := find(line)) >= 0:
            yield number, _around(line, at)


def _around(line: str, at: int) -> str:
    if len(line) <= LINE_CHARS:
        return line
    start = max(0, at - LINE_CHARS // 3)
    return ("…" if start else "") + line[start : start + LINE_CHARS] + ("…" if start + LINE_CHARS < len(line) else "")
