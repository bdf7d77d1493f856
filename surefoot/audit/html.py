"""The audit as one HTML file that needs no network and runs no script."""

import re
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from urllib.parse import urlsplit

from surefoot import __version__, files
from surefoot.audit import summary
from surefoot.audit.citations import VERDICTS
from surefoot.audit.layout import Layout, columns, tone_of
from surefoot.audit.problems import Problem
from surefoot.audit.result import Audit
from surefoot.errors import InputError
from surefoot.prose.secrets import redact_shown
from surefoot.prose.urls import is_url
from surefoot.report import theme
from surefoot.text import printable

SIGNATURE = b'<meta name="generator" content="surefoot audit'


def check_destination(path: Path) -> None:
    """Only an earlier audit's page is ever replaced."""
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"--html names the page to write, and {path} does not end in .html. Put the report first.")
    if path.exists() and not _is_audit_page(path):
        raise InputError(f"{path} exists and is not an audit page. Give --html another name.")


def _is_audit_page(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return SIGNATURE in file.read(1024)


def write_page(path: Path, audits: Sequence[Audit], failing: frozenset[str]) -> None:
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates"), encoding="utf-8"),
        autoescape=True,
        finalize=_without_secrets,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"host": _host, "tone": tone_of, "by_kind": _by_kind, "columns": columns, "marked": _marked}
    environment.tests["url"] = is_url
    environment.globals |= {"summary": summary, "Layout": Layout, "meanings": VERDICTS, "version": __version__}
    template = environment.get_template("page.html")
    page = template.render(audits=audits, failing=failing, palette=theme.variables(theme.Theme()))
    files.write_atomic(path, printable(page))


def _without_secrets(value: object) -> object:
    """The page is made to be passed on. Markup, which is a kind of str, has been through here already."""
    return redact_shown(value) if type(value) is str else value


def _host(name: str) -> str:
    try:
        return (urlsplit(name).hostname or name).removeprefix("www.") if is_url(name) else name
    except ValueError:
        return name


def _by_kind(problems: Sequence[Problem]) -> list[list[Problem]]:
    return [list(group) for _, group in groupby(problems, lambda problem: problem.kind)]


def _marked(passage: str, words: str) -> tuple[str, str, str]:
    """A passage cut into what comes before the deciding words, those words, and the rest."""
    found = re.search(rf"(?<![\d.,]){re.escape(words)}(?![.,]?\d)", passage) if words else None
    if found:
        return passage[: found.start()], words, passage[found.end() :]
    return passage.partition(words) if words else (passage, "", "")
