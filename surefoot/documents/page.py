"""An HTML page as a document."""

from operator import itemgetter
from urllib.parse import urljoin

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode, SelectolaxError

from surefoot.documents import layout, metadata, walls
from surefoot.documents.document import ANOTHER_SOURCE, TITLE_CHARS, Document, UnreadableError
from surefoot.documents.html_limits import oversize
from surefoot.text import shorten

LABEL_CHARS = 120
LINKS = 300
WEB = ("http://", "https://")
# From the surest sign of the main content to the weakest.
MAIN_SELECTORS = (
    "main,[role=main]",
    "article,[itemprop=articleBody]",
    "#content,#main,#main-content,#maincontent,.main-content,.entry-content,.post-content,.article-body,.content",
)
MAIN_SHARE = 0.25
MAIN_CANDIDATES = 50
SHELL_CHARS = 1500


def read_page(markup: str, url: str, *, is_whole: bool) -> Document:
    tree = _parse(markup)
    meta = metadata.meta_tags(tree)
    linked = [node.text() for node in tree.css("script[type='application/ld+json']")]
    published = metadata.published(tree, meta, linked)
    signs = walls.Signs(
        has_scripts=tree.css_first("script") is not None,
        asks_password=tree.css_first("input[type=password]") is not None,
        markup=markup,
        url=url,
        is_whole=is_whole,
    )
    tree.strip_tags(layout.UNSEEN)
    if tree.body is None:
        raise UnreadableError("script-shell", "The page is a set of frames with no text of its own.")
    heading = _text(tree.css_first("h1"))
    title = _text(tree.css_first("title")) or shorten(meta.get("og:title", ""), TITLE_CHARS) or heading
    main = _main(tree.body)
    links = _links(main or tree.body, _base(tree, url)) if url.lower().startswith(WEB) else ()
    text, span = layout.lay_out(tree.body, main)
    if len(text) < SHELL_CHARS and len(article := _declared_article(linked)) > SHELL_CHARS + len(text):
        text, span = f"{article}\n{text}".rstrip(), (0, len(article))
    document = Document(text, span, title, published, "html", links, (), metadata.doi(meta, url), signs.has_scripts)
    walls.check_page(document, heading, signs)
    return document


def _parse(markup: str) -> LexborHTMLParser:
    if cause := oversize(markup):
        raise UnreadableError("too-large", f"The page {cause}. {ANOTHER_SOURCE}")
    for mark in layout.MARKS:
        if mark in markup:  # searching is many times faster than replacing
            markup = markup.replace(mark, "")
    try:
        # With events on, every <option> makes the parser go over its whole list again.
        return LexborHTMLParser(markup, options=LexborDocumentOptions.WO_EVENTS)
    except SelectolaxError:
        raise UnreadableError("unsupported", "The page's HTML cannot be parsed.") from None


def _declared_article(linked: list[str]) -> str:
    """A page that scripts fill in may still carry its article for search engines."""
    tree = _parse(metadata.article_body(linked).replace("\n", "<br>"))
    tree.strip_tags(layout.UNSEEN)
    return layout.lay_out(tree.body, None)[0] if tree.body else ""


def _text(node: LexborNode | None) -> str:
    return shorten(node.text(), TITLE_CHARS) if node else ""


def _size(node: LexborNode) -> int:
    return len(node.text(strip=True))


def _main(body: LexborNode) -> LexborNode | None:
    total = 0
    for selector in MAIN_SELECTORS:
        if sized := [(_size(node), node) for node in body.css(selector)[:MAIN_CANDIDATES]]:
            total = total or _size(body)
            size, largest = max(sized, key=itemgetter(0))
            if largest.tag != "body" and size >= total * MAIN_SHARE:
                return largest
    return None


def _base(tree: LexborHTMLParser, url: str) -> str:
    base = tree.css_first("base[href]")
    return _absolute(url, base.attrs.get("href") or "") if base else url


def _absolute(base: str, href: str) -> str:
    try:
        return urljoin(base, href)
    except ValueError:
        return ""


def _links(main: LexborNode, base: str) -> tuple[tuple[str, str], ...]:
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
