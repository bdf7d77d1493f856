"""An HTML page as a document."""

import re
from dataclasses import replace
from urllib.parse import urljoin

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode, SelectolaxError

from surefoot.documents.document import ANOTHER_SOURCE, TITLE_CHARS, Document, UnreadableError
from surefoot.documents.flow import Part, words
from surefoot.documents.html import content, metadata, walls
from surefoot.documents.html.costs import oversize
from surefoot.documents.html.walk import Walk
from surefoot.documents.layout import lay_out
from surefoot.text import shorten

LABEL_CHARS = 120
LINKS = 300
WEB = ("http://", "https://")
SHELL_CHARS = 1500
TEMPLATE_TAG = re.compile(r"<(/?)template\b([^<>]*)>", re.IGNORECASE)
SLOTS = 2000  # filled on one page; what is meant for the rest follows its shadow root
NO_TEXT = ["script", "style", "template", "svg", "iframe", "noembed", "noframes", "annotation", "datalist", "rp", "rt"]


def read_page(markup: str, url: str, *, is_whole: bool, text_only: bool = False) -> Document:
    tree = parse(markup)
    if tree.body is None:
        raise UnreadableError("script-shell", "The page is a set of frames with no text of its own.")
    meta = metadata.meta_tags(tree)
    linked = [node.text() for node in tree.css("script[type='application/ld+json']")]
    main = content.main_element(tree.body)
    walk = Walk(tree, main)
    content.set_aside(walk.parts, walk.main)
    document = lay_out(walk.parts, "html")
    article = metadata.article_body(linked) if len(document.text) < SHELL_CHARS else ""
    if len(article) > SHELL_CHARS + len(document.text):
        # A page that scripts fill in may still carry its article for search engines.
        aside = [replace(part, aside=True) for part in walk.parts]
        document = lay_out(fragment(article.replace("\n", "<p>")) + aside, "html")
    heading = next((words(part.runs) for part in walk.parts if part.kind == "heading" and part.level == 1), "")
    named = tree.css_first("title:not(svg title)")
    title = shorten((named and named.text().strip()) or meta.get("og:title") or heading, TITLE_CHARS)
    signs = walls.signs(tree, markup, url, is_whole)
    document = replace(document, title=title)
    opening = next((words(part.runs) for part in walk.parts if part.kind == "heading" and not part.aside), "")
    walls.check_page(document, [shorten(text, TITLE_CHARS) for text in (heading, opening)], signs)
    if text_only:
        return document
    return replace(
        document,
        published=metadata.published(tree, meta, linked) or metadata.stated_date(document.text),
        links=links_in(main or tree.body, _base(tree, url)) if url.lower().startswith(WEB) else (),
        doi=metadata.doi(meta, url),
        has_scripts=signs.has_scripts,
        version=metadata.version(tree, meta, title, document.text[document.main[1] :]),
        verbatim=_verbatim(tree),
    )


def fragment(markup: str) -> list[Part]:
    return Walk(parse(markup)).parts


def parse(markup: str) -> LexborHTMLParser:
    has_shadows = "shadowroot" in markup
    markup = _with_shadow_roots(markup) if has_shadows else markup
    if cause := oversize(markup):
        raise UnreadableError("too-large", f"The page {cause}. {ANOTHER_SOURCE}")
    try:
        # With events on, every <option> makes the parser go over its whole list again.
        tree = LexborHTMLParser(markup, options=LexborDocumentOptions.WO_EVENTS)
    except SelectolaxError:
        raise UnreadableError("unsupported", "The page's HTML cannot be parsed.") from None
    if has_shadows:
        _fill_slots(tree)
    return tree


def _with_shadow_roots(markup: str) -> str:
    """The parser keeps a template's content out of the tree. A <marquee>, like it, shields its blocks from a <p>."""
    opened: list[bool] = []

    def rename(tag: re.Match[str]) -> str:
        if tag[1]:
            return "</marquee>" if opened and opened.pop() else tag[0]
        opened.append("shadowroot" in tag[2])
        return "<marquee shadow>" if opened[-1] else tag[0]

    return TEMPLATE_TAG.sub(rename, markup)


def _fill_slots(tree: LexborHTMLParser) -> None:
    """Puts each child of a shadow root's host where the root shows it."""
    filled = 0
    for root in reversed(tree.css("marquee[shadow]")[:SLOTS]):
        given: dict[str, list[LexborNode]] = {}
        for child in root.parent.iter(include_text=True) if root.parent else ():
            if child.mem_id != root.mem_id:
                given.setdefault((child.is_element_node and child.attributes.get("slot")) or "", []).append(child)
        for slot in root.css("slot")[: SLOTS - filled]:
            filled += 1
            children = given.pop(slot.attributes.get("name") or "", [])
            if any(child.is_element_node or child.text().strip() for child in children):
                for child in children:
                    slot.insert_before(child)
                    child.decompose(recursive=False)
                slot.decompose(recursive=False)


def _verbatim(tree: LexborHTMLParser) -> str:
    tree.strip_tags(NO_TEXT)
    return tree.body.text(separator="\n", strip=True, skip_empty=True) if tree.body else ""


def _base(tree: LexborHTMLParser, url: str) -> str:
    base = tree.css_first("base[href]")
    return _absolute(url, base.attrs.get("href") or "") if base else url


def _absolute(base: str, href: str) -> str:
    try:
        return urljoin(base, href)
    except ValueError:
        return ""


def links_in(main: LexborNode | LexborHTMLParser, base: str) -> tuple[tuple[str, str], ...]:
    labels: dict[str, str] = {}
    for anchor in main.css("a[href]:not([href^='#'])"):
        href = (anchor.attrs.get("href") or "").strip()
        # A link may hold the rest of the page.
        if href not in labels and (label := anchor.text().strip()[: 10 * LABEL_CHARS]):
            labels[href] = label
        if len(labels) == LINKS:
            break
    origin = _absolute(base, "/").removesuffix("/")
    urls = {_link_url(base, origin, href): label for href, label in labels.items()}
    web = [(label, url) for url, label in urls.items() if url.startswith(WEB) and url.isprintable()]
    return tuple((shorten(label, LABEL_CHARS), url) for label, url in web)


def _link_url(base: str, origin: str, href: str) -> str:
    """Joining every URL in full would take a sixth of a page's time."""
    if href.startswith(WEB):
        return href
    is_from_root = href.startswith("/") and not href.startswith("//") and "/." not in href
    return origin + href if is_from_root else _absolute(base, href)
