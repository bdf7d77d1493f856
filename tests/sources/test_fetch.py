import gzip
import ssl
import zlib
from base64 import b64encode

import brotli
import pytest
import trustme
import zstandard

from surefoot.sources import tls
from surefoot.sources.fetch import fetch
from surefoot.sources.liveness import check_links
from tests.sources.wire import LOOPBACK, failure, html_reply, redirect, reply

TEXT = b"Tides turn twice a day."
CHUNKED = b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n5\r\nTides\r\n12\r\n turn twice a day.\r\n"


def text_of(url):
    return fetch(url, LOOPBACK).document.text.encode()


@pytest.mark.parametrize(
    "answer",
    [
        reply(Content_Length=None),
        CHUNKED + b"0\r\n\r\n",
        b"HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n" + reply(),
        reply(gzip.compress(TEXT, mtime=0), Content_Encoding="gzip"),
        reply(gzip.compress(TEXT[:5], mtime=0) + gzip.compress(TEXT[5:], mtime=0), Content_Encoding="gzip"),
        reply(brotli.compress(TEXT), Content_Encoding="br"),
        reply(zstandard.compress(TEXT[:5]) + zstandard.compress(TEXT[5:]), Content_Encoding="zstd"),
        reply(zlib.compress(TEXT), Content_Encoding="deflate"),
        reply(zlib.compress(TEXT)[2:-4], Content_Encoding="deflate"),
    ],
)
def test_every_framing_gives_the_same_text(serve, answer):
    assert text_of(serve(answer).url) == TEXT


@pytest.mark.parametrize(
    ("answer", "kind"),
    [
        (reply(status=404), "not-found"),
        (reply(status=403), "blocked"),
        (reply(status=202, x_amzn_waf_action="challenge"), "blocked"),
        (reply(status=500), "unreachable"),
        (reply(Content_Length=999), "unreachable"),
        (CHUNKED, "unreachable"),
        (reply(gzip.compress(TEXT, mtime=0)[:-12], Content_Encoding="gzip"), "unreachable"),
        (reply(Content_Encoding="gzip"), "unreachable"),
        (reply(brotli.compress(TEXT)[:-3], Content_Encoding="br"), "unreachable"),
        (reply(zstandard.compress(TEXT)[:-3], Content_Encoding="zstd"), "unreachable"),
        (reply(Content_Length=10**12), "too-large"),
        (redirect("file:///a"), "guarded"),
        (redirect("http://["), "unreachable"),
        (b"SSH-2.0\r\n", "unreachable"),
        (b"", "unreachable"),
    ],
)
def test_a_bad_reply_is_never_a_page(serve, answer, kind):
    assert failure(text_of, serve(answer).url).kind == kind


@pytest.mark.parametrize(
    ("wait", "requests"), [("0", 3), ("3600.5", 1), ("Thu, 01 Jan 2015 00:00:00 GMT", 3), ("3600", 1)]
)
def test_retry_after_is_obeyed_within_the_deadline(serve, wait, requests):
    server = serve(reply(status=429, Retry_After=wait))
    assert failure(text_of, server.url).kind == "blocked"
    assert len(server.asked) == requests


def test_cookies_follow_redirects_on_their_own_host(serve, names):
    names["other.example"] = ["127.0.0.1"]
    other = serve(reply())
    server = serve(redirect("/zürich", Set_Cookie="a=ü"), redirect(f"http://other.example:{other.port}/b"))
    assert fetch(server.url, LOOPBACK).final_url.endswith("/b")
    assert (server.asked[1].target, "Cookie" in server.asked[1].headers) == ("/z%C3%BCrich", True)
    assert "Cookie" not in other.asked[0].headers


def test_a_stub_that_refreshes_is_followed(serve):
    server = serve(html_reply('<meta http-equiv="refresh" content="0; url=../new/">Redirecting'), reply())
    assert fetch(f"{server.url}/guide/old/", LOOPBACK).final_url == f"{server.url}/guide/new/"


def refreshing(content, around="{}", text="Moved"):
    return html_reply(around.format(f'<meta content="{content}" http-equiv=Refresh>') + f"<p>{text}")


@pytest.mark.parametrize(
    ("answer", "is_followed"),
    [
        (reply("Moved", Refresh="0; url=/new"), True),
        (refreshing("0.5,URL='/new'"), True),
        (refreshing("10; /new"), True),
        (refreshing("0;url=/new", text="Moved. " * 2000), True),
        (refreshing("0;url=/new", "<noscript>{}</noscript><script>location.replace('\\/new')</script>"), True),
        (refreshing("0;url=/new", "<noscript>{}</noscript>"), False),
        (refreshing("0;url=/new", "<!--[if lt IE 9]>{}<![endif]-->"), False),
        (refreshing("0;url=/new", "<template>{}</template>"), False),
        (refreshing("0;url=/new", "<script>show('{}')</script>"), False),
        (refreshing("1800;url=/new"), False),
        (refreshing("0;url=javascript:go()"), False),
        (refreshing("2"), False),
    ],
    ids=range(12),
)
def test_a_refresh_is_followed_as_a_browser_would(serve, answer, is_followed):
    server = serve(answer, reply())
    assert (text_of(server.url + "/old") == TEXT, len(server.asked)) == (is_followed, 1 + is_followed)


def test_cookies_last_across_a_refresh_and_a_check_follows_it_too(serve):
    server = serve(reply("Wait", Refresh="0", Set_Cookie="a=1"), reply())
    assert text_of(server.url) == TEXT and server.asked[1].headers["Cookie"] == "a=1"
    url = serve(refreshing("0;url=/new"), reply(status=404)).url + "/old"
    assert check_links([url], LOOPBACK)[0].status == "dead"


def test_a_hosts_retry_after_holds_for_its_other_urls(serve):
    server = serve(reply(status=403, Retry_After=600))
    assert {failure(text_of, f"{server.url}/{number}").kind for number in range(5)} == {"blocked"}
    assert len(server.asked) == 1


@pytest.mark.parametrize(
    ("text", "codec", "label"),
    [
        ("この橋", "iso2022_jp", "ISO-2022-JP"),
        ("“ğ”", "cp1254", "ISO-8859-9"),
        ("嘅", "big5hkscs", "Big5"),
        ("Tide", "utf-16-le", "utf-16"),
    ],
)
def test_a_label_means_what_it_means_to_a_browser(serve, text, codec, label):
    assert text_of(serve(reply(text.encode(codec), Content_Type=f"text/plain; charset={label}")).url) == text.encode()


@pytest.mark.parametrize(
    ("start", "end", "kind"),
    [
        ("/2019/report", "/", "not-found"),
        ("/2019/report", "/en-us/?utm_source=x", "not-found"),
        ("/report", "/errors/404.html", "not-found"),
        ("/report", "/users/sign_in?next=/report", "blocked"),
        ("/report", "/?p=12", None),
        ("/about", "/#about", None),
        ("/en/latest/", "/", None),
        ("/golang", "/go/", None),
        ("/old", "/docs/how-to-login", None),
    ],
)
def test_where_a_redirect_ends_says_whether_the_page_is_there(serve, start, end, kind):
    url = serve(redirect(end), reply()).url + start
    assert failure(text_of, url).kind == kind if kind else text_of(url) == TEXT


@pytest.fixture(scope="module")
def authority(tmp_path_factory):
    """A server's TLS context for site.example, and the file of the authority that signed it."""
    ca, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    ca.issue_cert("site.example").configure_cert(context)
    path = tmp_path_factory.mktemp("ca") / "ca.pem"
    ca.cert_pem.write_to_path(path)
    return context, str(path)


@pytest.mark.parametrize("variable", ["SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "NODE_EXTRA_CA_CERTS"])
def test_certificates_are_checked_against_the_users_authorities(serve, names, authority, monkeypatch, variable):
    names |= {"site.example": ["127.0.0.1"], "other.example": ["127.0.0.1"]}
    port = serve(reply(), tls=authority[0]).port
    assert "SSL_CERT_FILE" in str(failure(text_of, f"https://site.example:{port}/"))
    monkeypatch.setenv(variable, authority[1])
    assert text_of(f"https://site.example:{port}/") == TEXT
    assert "mismatch" in str(failure(text_of, f"https://other.example:{port}/"))
    monkeypatch.setenv(variable, authority[1] + ".missing")
    assert variable in str(failure(text_of, f"https://site.example:{port}/"))


def test_a_companys_authority_adds_to_the_public_ones_and_a_stale_setting_stops_nothing(authority, monkeypatch):
    public = tls.context().cert_store_stats()["x509_ca"]
    monkeypatch.setenv("NODE_EXTRA_CA_CERTS", authority[1])
    monkeypatch.setenv("CURL_CA_BUNDLE", "missing.pem")
    assert tls.context().cert_store_stats()["x509_ca"] == public + 1


def test_a_socks_proxy_is_given_the_name(serve, monkeypatch):
    proxy = serve(reply(), socks=True)
    monkeypatch.setenv("ALL_PROXY", f"socks5://127.0.0.1:{proxy.port}")
    assert text_of("http://far.example/a") == TEXT
    assert [asked.target for asked in proxy.asked] == ["far.example", "/a"]


def test_an_https_proxy_is_used(serve, names, authority, monkeypatch):
    names["site.example"] = ["127.0.0.1"]
    proxy = serve(reply(), tls=authority[0])
    monkeypatch.setenv("SSL_CERT_FILE", authority[1])
    monkeypatch.setenv("HTTP_PROXY", f"https://site.example:{proxy.port}")
    assert text_of("http://far.example/a") == TEXT and proxy.asked[0].target == "http://far.example/a"


def test_https_is_tunnelled_and_only_the_proxy_sees_its_password(serve, authority, monkeypatch):
    proxy = serve(b"HTTP/1.1 200 OK\r\n\r\n", reply(), tls=authority[0], tunnels=True)
    monkeypatch.setenv("HTTPS_PROXY", f"http://me:p%40ss@127.0.0.1:{proxy.port}")
    monkeypatch.setenv("SSL_CERT_FILE", authority[1])
    assert text_of("https://site.example/a") == TEXT
    tunnel, request = proxy.asked
    assert tunnel[:2] == ("CONNECT", "site.example:443")
    assert tunnel.headers["Proxy-Authorization"] == f"Basic {b64encode(b'me:p@ss').decode()}"
    assert request.target == "/a" and "Proxy-Authorization" not in request.headers


def test_no_proxy_and_the_guard_apply_with_a_proxy(serve, names, monkeypatch):
    proxy, direct = serve(reply()), serve(reply())
    names |= {"www.near.example": ["127.0.0.1"], "private.example": ["10.0.0.1"]}
    monkeypatch.setenv("http_proxy", f"127.0.0.1:{proxy.port}")
    monkeypatch.setenv("NO_PROXY", "localhost, near.example")
    assert text_of("http://far.example/a") == text_of(f"http://www.near.example:{direct.port}/") == TEXT
    assert failure(text_of, "http://private.example/").kind == "guarded"
    assert [asked.target for asked in proxy.asked] == ["http://far.example/a"]


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_a_proxy_that_fails_says_nothing_about_the_page(serve, monkeypatch, scheme):
    proxy = serve(reply(status=407))
    for setting in (proxy.url, f"ftp://me:secret@127.0.0.1:{proxy.port}", "http://no-such-proxy.example"):
        monkeypatch.setenv("ALL_PROXY", setting)
        error = failure(text_of, f"{scheme}://site.example/")
        assert error.kind == "offline" and "secret" not in str(error)
