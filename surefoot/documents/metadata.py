"""What a page declares about itself. A wrong date would pass for fresh, so only a stated publication date counts."""

import json
import re
from collections.abc import Iterator
from datetime import date
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser

PUBLISHED_NAMES = (
    "citation_publication_date",
    "citation_date",
    "article:published_time",
    "og:article:published_time",
    "og:published_time",
    "datepublished",
    "dcterms.issued",
    "dc.date.issued",
    "prism.publicationdate",
    "parsely-pub-date",
    "publish_date",
    "publishdate",
    "pubdate",
)
DOI_NAMES = ("citation_doi", "prism.doi", "dc.identifier", "dc.identifier.doi", "bepress_citation_doi")
DATE = re.compile(r"\s*(\d{4})(?:[-/](\d\d?)(?:[-/](\d\d?))?|(\d\d)(\d\d))?(?:$|[T\s])")
LINKED_DATE = re.compile(r'"datePublished"\s*:\s*"([^"]{4,40})"')
ARTICLE_BODY = re.compile(r'"(?:articleBody|description|text)"\s*:\s*("(?:[^"\\]|\\.)*+")')
PAYWALLED = re.compile(r'"isAccessibleForFree"\s*:\s*"?false', re.IGNORECASE)
DOI = re.compile(r"\b10\.\d{4,9}/[^\s\"<>?#]{1,200}")
DOI_IN_URL = re.compile(r"(?:doi\.org|/doi(?:/[a-z]{3,8})?)/(10\..+)")
MARKED_DATES = 20  # looked at: nested ones each hold all the text of the rest
# What a system prints when it has no date.
PLACEHOLDERS = ("1970-01-01", "1969-12-31", "1900-01-01")


def meta_tags(tree: LexborHTMLParser) -> dict[str, str]:
    tags: dict[str, str] = {}
    for node in tree.css("meta[content]"):
        attributes = node.attributes
        name = attributes.get("property") or attributes.get("name") or attributes.get("itemprop") or ""
        tags.setdefault(name.lower(), attributes["content"] or "")
    return tags


def published(tree: LexborHTMLParser, meta: dict[str, str], linked: list[str]) -> str | None:
    """`linked` holds the text of the page's JSON-LD blocks."""
    for candidates in _date_candidates(tree, meta, linked):
        dates = {day for day in map(parse_date, candidates) if day}
        if len(dates) == 1:  # several dates are those of a list of articles, or of comments
            return dates.pop()
    return None


def _date_candidates(tree: LexborHTMLParser, meta: dict[str, str], linked: list[str]) -> Iterator[list[str]]:
    yield from ([meta[name]] for name in PUBLISHED_NAMES if name in meta)
    yield [day for block in linked for day in LINKED_DATE.findall(block)]
    marked = tree.css("[itemprop=datePublished],time[pubdate],time.published,time.dt-published")[:MARKED_DATES]
    yield [node.attrs.get("datetime") or node.attrs.get("content") or node.text() for node in marked]


def parse_date(text: str) -> str | None:
    """YYYY[-MM[-DD]] from a date that starts with its year; any other order is ambiguous."""
    if not (match := DATE.match(text)):
        return None
    parts = [int(part) for part in match.groups() if part]
    try:
        day = date(*[*parts, 1, 1][:3])
    except ValueError:
        return None
    if day.year < 1600 or day.toordinal() > date.today().toordinal() + 1 or day.isoformat() in PLACEHOLDERS:
        return None
    return "-".join(day.isoformat().split("-")[: len(parts)])


def article_body(linked: list[str]) -> str:
    """The article's text from JSON-LD, unless the publisher marks it as for subscribers."""
    blocks = "\n".join(linked)
    parts = [] if PAYWALLED.search(blocks) else dict.fromkeys(ARTICLE_BODY.findall(blocks))
    try:
        return "\n".join(json.loads(part, strict=False) for part in parts)
    except ValueError:
        return ""


def doi(meta: dict[str, str], url: str) -> str | None:
    """The page's own DOI, never one that it cites."""
    in_url = DOI_IN_URL.search(unquote(url))
    candidates = [*(meta.get(name, "") for name in DOI_NAMES), in_url[1] if in_url else ""]
    return next((found[0].rstrip(".,;") for found in map(DOI.search, candidates) if found), None)
