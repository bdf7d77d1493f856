"""A service's records as one document, with a heading over each voice that says whose it is."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from html import escape

from selectolax.lexbor import LexborHTMLParser

from surefoot import limits
from surefoot.documents.document import TITLE_CHARS, Document
from surefoot.documents.html.costs import oversize
from surefoot.documents.html.page import links_in, parse
from surefoot.documents.html.walk import Walk
from surefoot.documents.layout import lay_out
from surefoot.text import shorten

# In a post, these could pass for another's heading, or swallow the posts that follow.
HEADINGS = re.compile(r"<(/?)h[1-6]\b", re.IGNORECASE)
FRAMING = re.compile(r"<(/?)(main|article|nav|aside|header|footer|title|meta|base|plaintext|frameset)\b", re.IGNORECASE)
TOO_DEEP = " > ".join("*" * limits.NESTING)


def heading(words: str, anchor: str = "") -> str:
    return f'<h2 id="{escape(anchor)}">{escape(words)}</h2>' if anchor else f"<h2>{escape(words)}</h2>"


def handle(name: str) -> str:
    """In the form that a pack which anonymises its sources takes out."""
    return "@" + re.sub(r"[^\w-]", "", name) if name else "a deleted user"


def lines(*sentences: str) -> str:
    return "".join(f"<p>{escape(sentence)}</p>" for sentence in sentences if sentence)


def facts(known: dict[str, str]) -> str:
    return lines(*(f"{name}: {value}" for name, value in known.items() if value))


def link(label: str, url: str) -> str:
    return f'<p>{escape(label)}: <a href="{escape(url)}">{escape(url)}</a></p>' if url else ""


def from_markdown(post: str, *, breaks: bool = True) -> str:
    return from_html(_renderer(breaks)(post))


@cache
def _renderer(breaks: bool) -> Callable[[str], str]:
    from markdown_it import MarkdownIt  # slow to load, and few reads need it

    return MarkdownIt("commonmark", {"breaks": breaks}).enable(["table", "strikethrough"]).render


def from_html(post: str) -> str:
    """A stranger's markup, which stays under the heading that names them."""
    markup = "<body>" + FRAMING.sub(r"<\1div", HEADINGS.sub(r"<\1p", post))
    # Posts that each stay within a page's limits could still pass them together, and so hide the whole thread.
    if oversize(markup) or (tree := LexborHTMLParser(markup)).css_first(TOO_DEEP):
        return lines("This post is too large to read.")
    for node in tree.css("[role]"):
        del node.attrs["role"]
    # A maintainer who quotes a stranger in order to correct them has not said it.
    for node in tree.css("blockquote p, blockquote li"):
        if node.first_child:
            node.first_child.insert_before("[quoted] ")
    return f"<div>{tree.body.inner_html if tree.body else ''}</div>"


def document(url: str, title: str, date: str, *parts: str) -> Document:
    """`url` is what relative links start from."""
    tree = parse(f"<h1>{escape(title)}</h1>{''.join(parts)}")
    made, links = lay_out(Walk(tree).parts, "html"), links_in(tree, url)
    title = shorten(title, TITLE_CHARS)
    return replace(made, main=(0, len(made.text)), title=title, published=date or None, links=links)


def joined(head: Document, body: Document) -> Document:
    """`body` below `head`, which gives the title and the date."""
    shift, rows = len(head.text) + 1, head.text.count("\n") + 1
    moved = tuple(replace(block, first=block.first + rows, last=block.last + rows) for block in body.blocks)
    return replace(
        body,
        text=f"{head.text}\n{body.text}",
        main=(0, shift + body.main[1]),
        title=head.title,
        published=head.published,
        links=head.links + body.links,
        page_starts=tuple(start + shift if start else 0 for start in body.page_starts),
        blocks=head.blocks + moved,
    )
