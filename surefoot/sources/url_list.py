"""Lists of URLs as people save them: plain, as Markdown, from a spreadsheet or as JSON."""

import csv
import re
from collections.abc import Iterator
from typing import NamedTuple

from surefoot import limits
from surefoot.errors import InputError
from surefoot.files import parse_json
from surefoot.text import shorten

FAULTS_SHOWN = 20
HEADER_LINES = 20
INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\x1a"))
COMMENT = re.compile(r"#|//\s|<!--|```|[\W_]*$")
BULLET = re.compile(r"^(?:(?:[-*+•–>]|\d{1,5}[.)]|\[[ x\d]{1,5}\]:?)\s+)+")
QUOTED = re.compile(r"[\"'`<“‘„«]([^\"`<>“”«»]+?)[\"'`>”’“»][,;]?")
SCHEME = re.compile(r"[a-z][a-z0-9+.-]{0,20}://|(mailto|javascript|data|file|tel):", re.IGNORECASE)
HOST = r"([\w-]{1,63}\.){1,20}[^\W\d_][\w-]{1,62}|(\d{1,3}\.){3}\d{1,3}|localhost"
WITHOUT_SCHEME = re.compile(rf"({HOST})(:\d+)?([/?#]\S*)?")
BARE_DOI = re.compile(r"(?:doi:\s?)?(10\.\d{4,9}/\S+)", re.IGNORECASE)
URL_IN_TEXT = re.compile(r"https?://(?:(?!\]\(|[,;]https?://)[^\s<>\"`“”«»])+", re.IGNORECASE)
LINK_LABEL = re.compile(r"\[[^\[\]]*\]\(")
COLUMN = re.compile(r"(source[ _])?(urls?|links?)|href|address", re.IGNORECASE)


class Header(NamedTuple):
    line: int
    delimiter: str
    column: int
    width: int


def parse_urls(text: str, name: str) -> list[str]:
    """Every URL in order, repeats included. A line that is neither a URL nor a comment is an error, not skipped."""
    urls: list[str] = []
    faults: list[str] = []
    for place, entry in _entries(text.translate(INVISIBLE), name):
        if COMMENT.match(entry):
            continue
        if len(entry) > limits.URL_CHARS:
            faults.append(f"  {place} is over the limit of {limits.URL_CHARS:,} characters. Split it or shorten it.")
        elif found := _urls_in(entry):
            urls += found
        else:
            faults.append(f"  {place}: {shorten(entry, 80)}")
        if len(urls) + len(faults) > limits.URLS_IN_FILE:
            raise InputError(f"{name} has more than the limit of {limits.URLS_IN_FILE:,} entries. Split it.")
    if faults:
        more = [f"  and {len(faults) - FAULTS_SHOWN:,} more"] if len(faults) > FAULTS_SHOWN else []
        heading = f"{name} has entries with no URL. Correct them, or start them with # to skip them:"
        raise InputError("\n".join([heading, *faults[:FAULTS_SHOWN], *more]))
    return urls


def as_url(entry: str) -> str | None:
    """An entry that is one URL, with https:// added if it has no scheme."""
    entry = entry.strip()
    if quoted := QUOTED.fullmatch(entry):
        entry = quoted[1].strip()
    if SCHEME.match(entry):
        return entry
    if doi := BARE_DOI.fullmatch(entry):
        return f"https://doi.org/{doi[1].replace('#', '%23').replace('?', '%3F')}"
    entry = entry.removeprefix("//")
    return f"https://{entry}" if WITHOUT_SCHEME.fullmatch(entry) else None


def _entries(text: str, name: str) -> Iterator[tuple[str, str]]:
    if re.match(r"\s*\[\s*[\"{]", text):
        for number, item in enumerate(parse_json(text, name), 1):
            value = item.get("url", item) if isinstance(item, dict) else item
            yield f"item {number}", f"<{value}>" if value and isinstance(value, str) else "no URL"
    else:
        yield from ((f"line {number}", entry.strip()) for number, entry in _lines(text, name) if entry)


def _lines(text: str, name: str) -> Iterator[tuple[int, str]]:
    """The lines or, under a header that names a URL column, that column's cells."""
    lines = text.split("\n")
    if not (header := _header(lines)):
        yield from enumerate(lines, 1)
        return
    rows = csv.reader((f"{line}\n" for line in lines[header.line :]), delimiter=header.delimiter)
    try:
        for row in rows:
            # In a table of one column, a comma is part of the URL.
            cell = header.delimiter.join(row if header.width == 1 else row[header.column : header.column + 1])
            if not COLUMN.fullmatch(cell.strip()):
                yield header.line + rows.line_num, cell
    except csv.Error as error:
        place = f"line {header.line + rows.line_num}"
        raise InputError(f"{name} is not a valid table at {place}: {error}. Correct it there.") from None


def _header(lines: list[str]) -> Header | None:
    """A table's header may lie under a title, but not under a URL."""
    for number, line in enumerate(lines[:HEADER_LINES], 1):
        if "://" in line or as_url(line[: limits.URL_CHARS]):
            break
        delimiter = max(",;\t|", key=line.count)
        cells = [cell.strip(' "') for cell in line.split(delimiter)]
        for column, cell in enumerate(cells):
            if COLUMN.fullmatch(cell):
                return Header(number, delimiter, column, len(cells))
    return None


def _urls_in(line: str) -> list[str]:
    line = BULLET.sub("", line)
    if QUOTED.fullmatch(line) and (url := as_url(line)):
        return [url]
    line = re.split(r"\s#", LINK_LABEL.sub("(", line))[0].strip()
    if found := URL_IN_TEXT.findall(line):
        # Alone on its line, a URL keeps a last full stop: /wiki/Apple_Inc. has one.
        return [_trim(url, ",;" if line == url else ",;.:!?'’*") for url in found]
    return [url] if (url := as_url(line.rstrip(",;"))) else []


def _trim(url: str, punctuation: str) -> str:
    """Without the punctuation and the closing brackets of the text around it."""
    spare = {")": url.count(")") - url.count("("), "]": url.count("]") - url.count("[")}
    while url[-1] in punctuation or spare.get(url[-1], 0) > 0:
        spare[url[-1]] = spare.get(url[-1], 0) - 1
        url = url[:-1]
    return url
