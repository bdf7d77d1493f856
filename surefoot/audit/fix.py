"""A copy of a report in which dead links lead to the archive. Nothing else in it changes."""

import io
import re
import zipfile
from collections.abc import Mapping
from html import escape, unescape
from itertools import count
from pathlib import Path

from surefoot import files, limits
from surefoot.audit.result import Audit
from surefoot.documents.reports.blocks import BARE_URL, written_url
from surefoot.documents.reports.pdf_links import replace_links
from surefoot.prose.urls import canonical
from surefoot.report.markdown import target

CODE_BLOCK = re.compile(r"(^ {0,8}```[^`\n]*\n.*?^ {0,8}```|<pre\b(?:(?!<pre\b).)*?</pre>)", re.S | re.M)
# What ends an address in text that is not decoded: a quotation mark as an entity, and cp1252's quotes and dashes.
UNDECODED_END = re.compile(r"(&quot;|[\udc91-\udc97])")
ESCAPE = re.compile(r"\\(?=[!-/:-@\[-`{-~])")
ENTITY = re.compile(r"&#?\w+;")


def snapshots(audit: Audit) -> dict[str, str]:
    return {url: page.wayback_url for url, page in audit.pages.items() if page.wayback_url}


def write_fixed(audit: Audit) -> Path:
    path = Path(audit.report.name)
    return write_copy(path, fixed_bytes(files.read_bytes(path, limits.REPORT_BYTES), audit))


def fixed_bytes(data: bytes, audit: Audit) -> bytes:
    links = snapshots(audit)
    if audit.report.format == "pdf":
        return replace_links(data, lambda url: _archived(url, links))
    if audit.report.format == "docx":
        return _fix_docx(data, links)
    return _fix_text(data, links, is_markup=audit.report.format == "html")


def write_copy(path: Path, fixed: bytes) -> Path:
    """Write beside `path`, under a name that overwrites nothing, and return that name."""
    names = (path.with_stem(f"{path.stem}.fixed{'' if number == 1 else f'-{number}'}") for number in count(1))
    copy = next(name for name in names if not name.exists() or name.read_bytes() == fixed)
    files.write_atomic(copy, fixed)
    return copy


def _archived(url: str, links: Mapping[str, str]) -> str | None:
    snapshot = links.get(canonical(url))
    _, mark, fragment = url.partition("#")
    return snapshot and snapshot + mark + fragment


def _fix_docx(data: bytes, links: Mapping[str, str]) -> bytes:
    output = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as package, zipfile.ZipFile(output, "w") as copy:
        for part in package.infolist():
            content = package.read(part)
            is_xml = part.filename.endswith((".xml", ".rels"))
            copy.writestr(part, _fix_text(content, links, is_markup=True) if is_xml else content)
    return output.getvalue()


def _fix_text(data: bytes, links: Mapping[str, str], is_markup: bool) -> bytes:
    """Decoded so that encoding it again gives back every other byte, line ends and byte-order mark included."""
    encoding, errors = files.encoding_of(data), "replace"
    if not encoding.startswith(("utf-16", "utf-32")):
        encoding, errors = "utf-8", "surrogateescape"
    pieces = CODE_BLOCK.split(data.decode(encoding, errors))
    pieces[::2] = [_fix_links(prose, links, is_markup) for prose in pieces[::2]]
    return "".join(pieces).encode(encoding, errors)


def _fix_links(text: str, links: Mapping[str, str], is_markup: bool) -> str:
    def fixed(match: re.Match[str]) -> str:
        written = written_url(match).rstrip("\\")
        url = ENTITY.sub(lambda entity: unescape(entity[0]), ESCAPE.sub("", written))
        if archived := _archived(url, links):
            return (escape(target(archived)) if is_markup else target(archived)) + match[0][len(written) :]
        return match[0]

    return "".join(BARE_URL.sub(fixed, piece) for piece in UNDECODED_END.split(text))
