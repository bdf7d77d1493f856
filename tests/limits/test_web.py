"""The limits on URLs, pages and services."""

import gzip
import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest

from surefoot import limits
from surefoot.limits import size
from tests.limits.excess import assert_refusal
from tests.support.fixture_web import FixtureWeb
from tests.support.pumps import LIFT
from tests.support.site import article


class Endless(BaseHTTPRequestHandler):
    """Pages that never end, plain or compressed, headers that never end, and redirects that never arrive."""

    def do_GET(self):
        if self.path == "/headers":
            self.repeat(b"HTTP/1.1 100 Continue\r\nNote: " + b"a" * 5000 + b"\r\n\r\n")
            return
        is_hop, is_packed = self.path.startswith("/hop"), self.path == "/packed"
        self.send_response(302 if is_hop else 200)
        self.send_header("Content-Type", "text/html")
        self.send_header("Location", f"{self.path}p")
        self.send_header("Content-Encoding", "gzip" if is_packed else "identity")
        self.end_headers()
        if not is_hop and self.command == "GET":
            chunk = f"<p>{LIFT}</p>".encode() * 10_000
            self.repeat(gzip.compress(chunk) if is_packed else chunk)

    def repeat(self, chunk):
        with suppress(OSError):  # The reader hangs up.
            while True:
                self.wfile.write(chunk)

    do_HEAD = do_GET

    def log_message(self, *args):
        pass


@pytest.fixture
def endless(site):
    """The server's address. `site` lets the program onto loopback, and keeps its archive there."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Endless) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize("path", ["/plain", "/packed"])
def test_page_bytes(capped, endless, path):
    assert_refusal(capped("read", endless + path, code=1), size(limits.PAGE_BYTES))


def test_page_bytes_of_many_pages_at_once(surefoot, capped, endless):
    surefoot.write("quotes.json", json.dumps([{"source": f"{endless}/{n}", "quote": LIFT} for n in range(16)]))
    assert capped("quote-check", "quotes.json", "--json", code=1).count(size(limits.PAGE_BYTES)) == 16


def test_sniff_bytes(capped, endless):
    assert "2 live" in capped("cite-check", "--sniff", f"{endless}/plain", f"{endless}/packed", code=0)


def test_header_bytes(capped, endless):
    assert_refusal(capped("read", f"{endless}/headers", code=1), size(limits.HEADER_BYTES))


def test_redirects(capped, endless):
    assert_refusal(capped("read", f"{endless}/hop", code=1), limits.REDIRECTS)


def test_service_reply_bytes(surefoot, capped, endless):
    surefoot.env["SUREFOOT_SEARXNG_URL"] = endless
    assert_refusal(capped("search", "pump", code=1), size(limits.SERVICE_REPLY_BYTES))


def query_sent(capped, site, *words):
    capped("search", *words, code=0)
    [(_, url)] = site.requests
    return parse_qs(urlsplit(url).query)["q"][0]


def test_search_query_words(capped, site):
    assert query_sent(capped, site, "a " * 10_000).split() == ["a"] * limits.SEARCH_QUERY_WORDS


def test_search_query_chars(capped, site):
    assert query_sent(capped, site, "a" * 100_000) == "a" * limits.SEARCH_QUERY_CHARS


def test_url_chars(capped, site):
    assert_refusal(capped("read", site.url("/" + "a" * 10 * limits.URL_CHARS), code=1), limits.URL_CHARS)


def test_url_chars_in_a_list(surefoot, capped, site):
    surefoot.write("urls.txt", site.url("/" + "a" * (limits.TEXT_FILE_BYTES - 100)))
    assert_refusal(capped("cite-check", "--file", "urls.txt"), limits.URL_CHARS)


def test_urls_as_arguments(capped, site):
    urls = [site.url(f"/{number}") for number in range(100 * limits.URLS_AS_ARGUMENTS)]
    assert_refusal(capped("cite-check", *urls), limits.URLS_AS_ARGUMENTS)


@pytest.mark.parametrize(("command", "times"), [("cite-check --file", 60), ("audit", 1.1)])
def test_urls_in_file(surefoot, capped, site, command, times):
    """A report has to be read whole before its links can be counted."""
    home = site.url("/")
    surefoot.write("urls.txt", "".join(f"- {home}{number}\n" for number in range(int(times * limits.URLS_IN_FILE))))
    assert_refusal(capped(*command.split(), "urls.txt"), limits.URLS_IN_FILE)
    assert not site.requests


def test_requests_per_host(surefoot, capped):
    """Further requests wait their turn."""
    with FixtureWeb() as web:
        surefoot.env |= web.env
        surefoot.write("urls.txt", "\n".join(web.url(f"/page/{number}?delay=20") for number in range(200)))
        assert "200 live" in capped("cite-check", "--file", "urls.txt", code=0)
    assert 1 < max(web.peak.values()) <= limits.REQUESTS_PER_HOST


def read_or_audit(surefoot, capped, site, verb, markup):
    page = article("Pump", LIFT) + markup
    if verb == "read":
        return capped("read", site.add("/page", page), code=1)
    return capped("audit", "--offline", surefoot.write("report.html", page))


@pytest.mark.parametrize("verb", ["read", "audit"])
def test_html_nesting(surefoot, capped, site, verb):
    assert_refusal(read_or_audit(surefoot, capped, site, verb, "<div>" * 400_000), limits.HTML_NESTING)


@pytest.mark.parametrize("verb", ["read", "audit"])
def test_html_tags(surefoot, capped, site, verb):
    assert_refusal(read_or_audit(surefoot, capped, site, verb, "<p>a" * 2_500_000), limits.HTML_TAGS)


@pytest.mark.parametrize("verb", ["read", "audit"])
def test_html_attributes(surefoot, capped, site, verb):
    tag = f"<p {' '.join(f'a{number}' for number in range(1_000_000))}>"
    assert_refusal(read_or_audit(surefoot, capped, site, verb, tag), limits.HTML_ATTRIBUTES)
