"""What a search gives, wherever it looks."""

import html
import re
from collections.abc import Iterable
from dataclasses import dataclass

from surefoot.prose.secrets import redact, redact_url
from surefoot.sources.target import host_of
from surefoot.text import shorten

HITS = 10
TITLE_CHARS, SNIPPET_CHARS = 200, 400
HIGHLIGHT = re.compile(r"</?(strong|b|em|mark|i|p)>")


@dataclass(frozen=True)
class Hit:
    url: str
    title: str
    snippet: str
    date: str = ""


@dataclass(frozen=True)
class Found:
    hits: list[Hit]
    note: str = ""  # what the searcher should know, such as that the spelling was changed


def found(hits: Iterable[Hit], note: str = "") -> Found:
    """The first hits that can be opened, each once, as short plain text."""
    kept: dict[str, Hit] = {}
    for hit in hits:
        if hit.url.isprintable() and host_of(hit.url):
            title, snippet = _plain(hit.title, TITLE_CHARS), _plain(hit.snippet, SNIPPET_CHARS)
            url = redact_url(hit.url)
            kept.setdefault(url, Hit(url, title, snippet, day(hit.date)))
    return Found(list(kept.values())[:HITS], shorten(note, SNIPPET_CHARS))


def day(moment: str) -> str:
    """The date that an ISO timestamp starts with."""
    return moment[:10] if re.match(r"[0-9]{4}-[0-9]{2}-[0-9]{2}", moment) else ""


def _plain(value: str, length: int) -> str:
    return shorten(redact(html.unescape(HIGHLIGHT.sub("", value))).text, length)
