import random

import pytest

from surefoot.prose.urls import canonical, covers, is_answer_engine, is_url, publisher, quote_link, text_fragments

SNAPSHOT = "https://web.archive.org/web/20240301120000id_/https://news.bbc.co.uk/a?b=1"


def test_only_web_addresses_are_urls():
    assert all(map(is_url, ["http://a.example", "HTTPS://a.example"]))
    assert not any(map(is_url, ["file:///etc/hosts", "src/http.py", "C:\\a", "javascript:x", ""]))


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("HTTPS://Example.ORG:443", "https://example.org/"),
        ("http://example.org:8080/A#part", "http://example.org:8080/A"),
        ("https://example.org/?utm_source=x&b=2&a=&gclid=1", "https://example.org/?b=2&a="),
        ("https://example.org/%7euser/a%2fb/ü x%", "https://example.org/~user/a%2Fb/%C3%BC%20x%25"),
        ("https://example.org/a/./b/../c/", "https://example.org/a/c/"),
        ("https://Bücher.example/", "https://xn--bcher-kva.example/"),
        ("https://straße.example/", "https://xn--strae-oqa.example/"),
        ("http://[::1]:80/a", "http://[::1]/a"),
        (SNAPSHOT, SNAPSHOT),
        ("http://[broken", "http://[broken"),
        ("http://example.org:port/", "http://example.org:port/"),
    ],
)
def test_canonical(url, expected):
    assert canonical(url) == expected


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("https://docs.python.org/3/", "python.org"),
        ("https://WWW.BBC.co.uk./news", "bbc.co.uk"),
        ("https://ann.github.io/", "ann.github.io"),
        ("http://127.0.0.2:8000/", "127.0.0.2"),
        ("http://[::1]/", "::1"),
        ("http://intranet/", "intranet"),
        (SNAPSHOT, "bbc.co.uk"),
        ("https://web.archive.org/web/2024/example.org/a", "example.org"),
        ("http://127.0.0.1:9/web/20240301120000/http://127.0.0.3:9/a", "127.0.0.3"),
        ("https://blog.example/web/20240301120000/https://bbc.co.uk/", "blog.example"),
    ],
)
def test_publisher(url, expected):
    assert publisher(url) == expected


@pytest.mark.parametrize(
    ("pattern", "url", "expected"),
    [
        ("example.org", "http://docs.Example.org:81/a", True),
        ("*.example.org", "https://docs.example.org/", True),
        ("www.example.org", "https://example.org/", True),
        ("example.org", "https://notexample.org/", False),
        ("example.org", "https://example.org.other.example/", False),
        ("example.org", "https://example.org@other.example/", False),
        ("https://example.org/blog", "http://www.example.org/blog/post", True),
        ("example.org/blog/", "https://example.org/x/../%62log", True),
        ("example.org/blog", "https://example.org/blogger", False),
        ("example.org/blog", "https://docs.example.org/blog", False),
        ("example.org/?id=1", "https://example.org/?id=12", False),
        ("127.0.0.2:81", "http://127.0.0.2:82/", False),
        ("bbc.co.uk", SNAPSHOT, True),
        ("", "https://example.org/", False),
    ],
)
def test_covers(pattern, url, expected):
    assert covers(pattern, url) is expected


def test_an_answer_engines_answers_are_told_from_its_makers_documentation():
    assert is_answer_engine("https://www.perplexity.ai/search/abc")
    assert is_answer_engine("https://chatgpt.com/share/abc")
    assert not is_answer_engine("https://docs.perplexity.ai/guides")


@pytest.mark.parametrize(
    ("quote", "directive"),
    [
        ("well-known, A&B", "well%2Dknown%2C%20A%26B"),
        ("a b c d e f g h i j k l", "a%20b%20c%20d,i%20j%20k%20l"),
        ("columns | 1,600 | see note", "columns,see%20note"),
        ("Heading\nFirst line", "Heading,First%20line"),
    ],
)
def test_quote_link(quote, directive):
    assert quote_link("https://example.org/a#top:~:text=old", quote) == f"https://example.org/a#top:~:text={directive}"


def test_a_long_quote_without_spaces_is_linked_by_its_first_and_last_clause():
    link = quote_link("https://example.org/", "开头，" + "中间的话，" * 50 + "结尾。")
    assert text_fragments(link) == ["开头", "结尾"]


def test_text_fragments_leave_out_the_context_terms():
    url = "https://example.org/#:~:text=before-,a%2Db,end,-after&other=1&text=%E4%B8%AD"
    assert text_fragments(url) == ["a-b", "end", "中"]
    assert text_fragments("https://example.org/?text=a#text=b") == []


def test_no_address_raises_and_canonical_is_stable():
    chance = random.Random(4)
    pieces = [*"/:@[]%.?#&= aA1ü\ud800\n℀", "..", "%2e", "%41", "utm_a", "::1"]
    for _ in range(3000):
        url = "http://" + "".join(chance.choices(pieces, k=chance.randint(0, 12)))
        assert canonical(canonical(url)) == canonical(url), url
        assert isinstance(publisher(url), str)
        assert covers(url, url) in (True, False)
