"""What a page declares about itself. A wrong date would pass for fresh, so only a date that it calls its own counts."""

import json
import re
from collections.abc import Iterator
from datetime import date
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser

from surefoot.prose import dates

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
DATE = re.compile(r"\s*(\d{4}(?:(?:[-/]\d\d?){1,2}|\d{4})?)(?:$|[T\s])")
LINKED_DATE = re.compile(r'"datePublished"\s*:\s*"([^"]{4,40})"')
ARTICLE_BODY = re.compile(r'"(?:articleBody|description|text)"\s*:\s*("(?:[^"\\]|\\.)*+")')
PAYWALLED = re.compile(r'"isAccessibleForFree"\s*:\s*"?false', re.IGNORECASE)
DOI = re.compile(r"\b10\.\d{4,9}/[^\s\"<>?#]{1,200}")
DOI_IN_URL = re.compile(r"(?:doi\.org|/doi(?:/[a-z]{3,8})?)/(10\..+)")
MARKED_DATES = 20  # looked at: nested ones each hold all the text of the rest
# What a system prints when it has no date.
PLACEHOLDERS = ("1970-01-01", "1969-12-31", "1900-01-01")
STATED_DATE = re.compile(
    r"^[^\w\n]{0,4}(?:(?:this |the )?(?:page|document|article) (?:was )?)?"
    r"(?:last[ _-](?:modified|updated?|edited|revised|changed)|updated|published|date(?=:))(?: on)?[:*_\"' ]{1,6}"
    r"(\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4}"
    r"|(?:[a-z]{3,9},? )?(?:\d\d?\w{0,2}\.? )?[^\W\d]{3,9}\.?(?: \d\d?\w{0,2})?,? \d{4})",
    re.IGNORECASE | re.MULTILINE,
)
DATE_REACH = 3000  # characters from either end of the text
VERSION_NAMES = ("docsearch:version", "readthedocs-version-slug", "docs-version", "product-version")
NUMBER = r"(\d{1,4}(?:\.(?:\d{1,4}|x)){0,3}(?:-?(?:a|b|rc|alpha|beta)\d{0,2})?)"
TITLED_VERSION = re.compile(
    rf"(?<![\w.])v?{NUMBER}(?<!\b\d{{4}}):? (?:documentation|docs|manual|reference manual)\b"
    rf"|\b(?:documentation:|release|version) v?{NUMBER}(?<!\b\d{{4}})(?![\w.])",
    re.IGNORECASE,
)
FOOTER_VERSION = re.compile(rf"^Version:? v?(?=\d+\.){NUMBER}$", re.MULTILINE)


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
        days = {day for day in map(parse_date, candidates) if day}
        if len(days) == 1:  # several dates are those of a list of articles, or of comments
            return days.pop()
    return None


def _date_candidates(tree: LexborHTMLParser, meta: dict[str, str], linked: list[str]) -> Iterator[list[str]]:
    yield from ([meta[name]] for name in PUBLISHED_NAMES if name in meta)
    yield [day for block in linked for day in LINKED_DATE.findall(block)]
    marked = tree.css("[itemprop=datePublished],time[pubdate],time.published,time.dt-published")[:MARKED_DATES]
    yield [node.attrs.get("datetime") or node.attrs.get("content") or node.text() for node in marked]


def parse_date(text: str) -> str | None:
    """YYYY[-MM[-DD]] from a date that starts with its year; any other order is ambiguous."""
    if not (match := DATE.match(text)) or not (found := dates.parse_date(match[1])):
        return None
    day = dates.first_day(found)
    is_false = day.year < 1600 or (day - date.today()).days > 1 or day.isoformat() in PLACEHOLDERS
    return None if is_false else found


def stated_date(text: str) -> str | None:
    """The day in a line such as "Last modified on 3 May 2024", at the head or foot of the text."""
    ends = text if len(text) < 2 * DATE_REACH else f"{text[:DATE_REACH]}\n.{text[-DATE_REACH:]}"
    days = {parse_date(dates.parse_date(found) or "") for found in STATED_DATE.findall(ends)} - {None}
    return days.pop() if len(days) == 1 else None


def stated_version(titles: list[str], footer: str) -> str:
    found = next(filter(None, map(TITLED_VERSION.search, titles)), None) or FOOTER_VERSION.search(footer)
    return next(filter(None, found.groups())) if found else ""


def version(tree: LexborHTMLParser, meta: dict[str, str], title: str, footer: str) -> str:
    """A manual names its version in its title, in the link to its first page, or at its foot."""
    homes = tree.css("a[accesskey=h][title],link[rel=home][title],link[rel=top][title],link[rel=start][title]")
    declared = (meta.get(name, "").removeprefix("v") for name in VERSION_NAMES)
    stated = stated_version([title, *(home.attributes["title"] or "" for home in homes[:3])], footer)
    return stated or next((text for text in declared if re.fullmatch(NUMBER, text)), "")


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
