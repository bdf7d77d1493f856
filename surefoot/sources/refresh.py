"""Where a page's refresh would take a browser. Static sites move a page by leaving a stub that refreshes."""

import re
from collections.abc import Iterator, Mapping

from surefoot import limits
from surefoot.documents.extract import decode_page

# A page that stays for longer is there to be read: its refresh is a reload, or the end of a session.
SECONDS = 5
STUB_BYTES, STUB_SECONDS = 4096, 30
# As the HTML standard reads it: the seconds, then the address, with `url=` and quotes optional.
CONTENT = re.compile(r"\s*(?=[0-9.])([0-9]{0,9})(?:\.[0-9.]*)?(?:(?:\s*[;,]|\s)\s*(?:url\s*=\s*)?(.*))?", re.I | re.S)


def destination(headers: Mapping[str, str], body: bytes) -> str | None:
    """The address as written, which is empty for the page itself."""
    for content in _contents(headers, body[: limits.SNIFF_BYTES]):
        if found := CONTENT.fullmatch(content):
            is_soon = int(found[1] or 0) <= (STUB_SECONDS if len(body) <= STUB_BYTES else SECONDS)
            address = _unquoted(found[2] or "")
            return address if is_soon and not re.match(r"(?!https?:)[a-z][a-z0-9+.-]*:", address, re.I) else None
    return None


def _unquoted(address: str) -> str:
    return (address[1:].partition(address[0])[0] if address.startswith(("'", '"')) else address).strip()


def _contents(headers: Mapping[str, str], start: bytes) -> Iterator[str]:
    yield headers.get("refresh", "")
    content_type = headers.get("content-type", "text/html")
    if "html" not in content_type.lower() or b"refresh" not in start.lower():
        return
    from selectolax.lexbor import LexborHTMLParser

    tree = LexborHTMLParser(decode_page(start, content_type))
    scripts = "".join(node.text() for node in tree.css("script")).replace("\\/", "/")
    fallbacks = {node.mem_id for node in tree.css("noscript meta")}
    for node in tree.css("meta[http-equiv=refresh i]"):
        content = node.attrs.get("content") or ""
        found = CONTENT.fullmatch(content)
        # A browser ignores what is meant for those without scripts, unless a script sends it to the same place.
        sent_too = found and re.search(
            rf"location[.\w]*\s*[=(]\s*[\"']{re.escape(_unquoted(found[2] or ''))}[\"']", scripts
        )
        if node.mem_id not in fallbacks or sent_too:
            yield content
