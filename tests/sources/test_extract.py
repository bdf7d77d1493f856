import encodings.aliases
import json
import pkgutil
import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from surefoot.documents.document import UnreadableError
from surefoot.documents.extract import extract
from tests.sources.pdfs import pdf
from tests.sources.wire import failure

PROSE = "<p>" + "The barrage produced more power this year than in any year before it. " * 30 + "</p>"
MENU = "<ul>" + "<li><a href='/x'>Products and services</a>" * 100 + "</ul>"
SCRIPT = "<script src=app.js></script>"


def page(markup, url="https://a.example/dir/page", **options):
    return extract(markup.encode(), "text/html", url, **options)


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<h1>A</h1><p>b <em>c</em>d\n e<br>f</p>g", "A\nb cd e\nf\ng"),
        ("<table><tr><th>Year<th>MW<tr><td><p>2024</p><td>1,600</table>", "Year | MW\n2024 | 1,600"),
        ("<table><tr><td><p>a<p>b<table><tr><td>1<td><td>3</table></table>", "a\nb\n1 | | 3"),
        ("<pre>if x:\n    <b>go</b>()</pre>", "if x:\n    go()"),
        ("<p>10<sup>6</sup> m<sup>2</sup> 10<sup>-3</sup>", "10^6 m² 10^-3"),
        ("<p>a<script>b</script><style>c</style><!--d--><template>e</template>\x02", "a"),
        ("<details><summary>a</summary><p hidden>b</details>", "a\n[hidden] b"),
    ],
)
def test_blocks_and_rows_become_lines(markup, text):
    assert page(markup).text == text


def test_the_main_content_and_its_links_are_marked_within_all_the_text():
    links = "<a href='../a'>Up</a> <a href='/b'>Root</a> <a href='#c'>Here</a> <a href='mailto:x'>Mail</a>"
    document = page(f"<title>Tides</title><nav><a href='/'>Home</a></nav><main>{PROSE}{links}</main><p>Imprint")
    main = document.text[slice(*document.main)]
    assert document.text == f"Home\n{main}\nImprint"
    assert document.links == (("Up", "https://a.example/a"), ("Root", "https://a.example/b"))
    assert document.title == "Tides"


@pytest.mark.parametrize(
    ("data", "content_type", "text"),
    [
        ("<p>Größe – €".encode("cp1252"), "text/html; charset=iso-8859-1", "Größe – €"),
        ("<p>Größe".encode("utf-16"), "text/html", "Größe"),
        ("<p>Größe".encode(), "text/html", "Größe"),
        ("<meta charset=gb2312><p>潮汐发电".encode("gbk"), "text/html", "潮汐发电"),
        ("<meta charset=koi8-r><p>Прилив".encode("koi8-r"), "text/html; charset=none", "Прилив"),
        ("<p>น้ำขึ้น".encode("cp874"), "text/html; charset=windows-874", "น้ำขึ้น"),
        ("<p>①潮".encode("cp932"), "text/html; charset=Shift-JIS", "①潮"),
        ("<p>äöü äöü".encode() + b"\xc3", "text/html; charset=utf-8", "äöü äöü\ufffd"),
        (rb'{"a": "caf\u00e9 \\u00e9 \u001b"}', "application/json", r'{"a": "café \\u00e9 \u001b"}'),
        (b"<html><p>as written", "text/plain", "<html><p>as written"),
        (b"<!DOCTYPE html><p>unlabelled", "", "unlabelled"),
    ],
)
def test_bytes_are_read_as_what_they_are(data, content_type, text):
    assert extract(data, content_type, "https://a.example/x").text == text


def test_no_codec_of_pythons_that_a_page_names_is_used_unless_browsers_have_it():
    for label in [*encodings.aliases.aliases, *(module.name for module in pkgutil.iter_modules(encodings.__path__))]:
        text = extract(b"tide \\ud800 +2AA- \xe9\xe9-x", f"text/plain; charset={label}", "x").text
        # Browsers read UTF-16 as labelled, and a few unsafe charsets as one replacement character.
        assert text.startswith("tide \\ud800 +2AA-") or "tide" not in text, label


def test_any_bytes_under_any_label_give_text_or_a_refusal():
    pieces = [b"<p>", b"<meta charset=", b"utf-16", b"sjis", b"gbk", b"idna", b">", b"\xff\xfe", b"\xef\xbb\xbf", b"\0"]
    pieces += [b"\x1b[31m", b"\\ud800", b"&#xd800;", b"\xed\xa0\x80", b"\x81", b"\r", "ü".encode(), b"tide", b'"']
    labels = ["", "text/html", "application/json", "text/markdown", "text/plain; charset=", "text/html; charset=big5"]
    rng, read = random.Random(2), 0
    for _ in range(2000):
        with suppress(UnreadableError):
            document = extract(b"".join(rng.choices(pieces, k=8)), rng.choice(labels), "x")
            assert document.text.encode() and "\r" not in document.text
            read += 1
    assert read > 1000


@pytest.mark.parametrize(
    ("markup", "published"),
    [
        ('<meta property="article:published_time" content="2024-03-01T23:00:00-05:00">', "2024-03-01"),
        ('<meta name="citation_publication_date" content="2019/7">', "2019-07"),
        ('<script type="application/ld+json">{"datePublished": "2021-05-06"}</script>', "2021-05-06"),
        ('<time pubdate datetime="2020-01-02"></time><time pubdate datetime="2021-01-02"></time>', None),
        ('<meta property="article:modified_time" content="2024-03-01"><time datetime="2024-03-01"></time>', None),
        *((f'<meta name="pubdate" content="{day}">', None) for day in ("01/02/2024", "2999-01-01", "1970-01-01")),
    ],
)
def test_only_a_stated_publication_date_counts(markup, published):
    assert page(markup + PROSE).published == published


def test_the_doi_is_the_pages_own():
    assert page('<meta name="citation_doi" content="doi:10.1000/own">' + PROSE).doi == "10.1000/own"
    assert page(PROSE, "https://j.example/doi/full/10.1000/own?x=1").doi == "10.1000/own"
    assert page(PROSE + "<p>See https://doi.org/10.1000/cited").doi is None


@pytest.mark.parametrize(
    ("markup", "kind"),
    [
        (f"<title>Page not found | Acme</title>{MENU}", "not-found"),
        (f"<title>Acme</title>{MENU}<h1>Oops! That page can’t be found.</h1>", "not-found"),
        (f"<title>Acme</title>{MENU}<h1>404</h1><p>Try the search.", "not-found"),
        ("<title>Acme</title><p>Sorry, the page you are looking for does not exist.", "not-found"),
        *(
            (f"<title>{title} – Acme</title>{MENU}", "not-found")
            for title in ("Seite nicht gefunden", "Page introuvable", "Страница не найдена", "ページが見つかりません")
        ),
        ("<title>Just a moment...</title><p>a.example", "blocked"),
        ("<title>Shop</title><p>Please verify you are a human to go on.", "blocked"),
        (f"<title>Sign in to Acme</title>{MENU}<input type=password>", "blocked"),
        ("<title>Tides</title><h1>Tides</h1><p>Subscribe to continue reading.", "blocked"),
        (f"<title>App</title><div id=root></div>{SCRIPT}", "script-shell"),
        (f"<noscript>You need to enable JavaScript to run this app.</noscript>{SCRIPT}", "script-shell"),
        (f"<nav>Home</nav><p>Loading…</p>{SCRIPT}", "script-shell"),
        ("<frameset><frame src=a></frameset>", "script-shell"),
    ],
)
def test_walls_are_never_the_source(markup, kind):
    assert failure(page, markup).kind == kind


@pytest.mark.parametrize(
    "markup",
    [
        "<p>The limit is 5.",
        f"<title>Status</title><p>All systems work.{SCRIPT}",
        f"<title>404 Not Found - HTTP</title><h1>404 Not Found</h1>{PROSE}",
        f"<title>Page not found</title>{PROSE}",
        "<title>How to fix page not found errors</title><p>A 404 is: page not found.",
        "<title>Peugeot 404</title><p>Built from 1960.",
        f"<title>CAPTCHA</title><p>It asks you to verify you are human.{PROSE}",
        f"<title>Tides</title><form>Log in to continue<input type=password></form>{PROSE}",
        "<title>Log in</title><p>Run the login command with your token.",
        f"<noscript>Enable JavaScript for comments.</noscript><p>The barrage has 24 turbines of 10 MW each.{SCRIPT}",
        "<title>Access denied</title><p>" + "This error means that the role lacks the permission. " * 10,
    ],
)
def test_short_pages_and_articles_about_walls_are_read(markup):
    assert page(markup).text


@pytest.mark.parametrize("title", ["404 Not Found - HTTP", "CAPTCHA", "Tides"])
def test_a_page_cut_off_before_its_text_is_no_wall(title):
    assert page(f"<title>{title}</title>{SCRIPT}", "https://a.example/Status/404", is_whole=False).title == title


def test_a_shell_that_declares_its_article_is_read_unless_it_is_for_subscribers():
    def shell(**fields):
        return f'<script type="application/ld+json">{json.dumps({"articleBody": PROSE, **fields})}</script><div></div>'

    assert page(shell()).text.startswith("The barrage produced")
    assert failure(page, shell(isAccessibleForFree=False)).kind == "script-shell"


@pytest.mark.parametrize(
    "markup",
    [
        "<div>" * 100_000,
        "".join(f"<p><b id={number}>x</p>" for number in range(3000)),
        "<p " + " ".join(f"a{number}" for number in range(50_000)) + ">",
        "<br>" * 600_000,
    ],
    ids=["nesting", "copied formatting", "attributes", "tags"],
)
def test_markup_that_would_stall_the_parser_is_refused(markup):
    assert failure(page, markup).kind == "too-large"


@pytest.mark.parametrize(
    ("nest", "rest"),
    [
        ("<time pubdate>" * 4000, "word " * 400_000),
        ("<div>" * 4000, "<pre>word</pre>" * 20_000),
        ("".join(f"<a href={number}><table><td>" for number in range(300)), "word " * 400_000),
    ],
    ids=["dates", "code", "links"],
)
def test_deep_markup_within_the_limits_is_read(nest, rest):
    assert page(nest + rest).text.split() == ["word"] * rest.count("word")


def test_pdfs_are_read_by_page_whatever_their_label_and_from_many_threads():
    data = pdf("Tides doi:10.1000/own", "Second page")
    with ThreadPoolExecutor(8) as pool:
        [document] = set(pool.map(lambda _: extract(data, "text/html", "x"), range(3)))
    assert document.text[document.page_starts[1] :] == "Second page"
    assert (document.media, document.doi, document.published) == ("pdf", "10.1000/own", None)


@pytest.mark.parametrize(
    ("data", "reason"),
    [(pdf(""), "scan"), (b"%PDF-1.4 cut", "damaged"), (b"\x89PNG\r\n\x1a\n\0", "binary"), (b"", "empty")],
)
def test_what_has_no_text_says_why(data, reason):
    assert reason in str(failure(extract, data, "", "x"))


def test_tag_soup_gives_clean_text_or_a_refusal():
    names = ["p", "main", "article", "table", "tr", "td", "pre", "sup", "svg", "a href=//[", "base href=//[", "h1"]
    pieces = [*(f"<{name}>" for name in names), *(f"</{name}>" for name in names), "1", " a\n  b", "&#5;", "&#3;", "\0"]
    rng, read = random.Random(1), 0
    for _ in range(500):
        with suppress(UnreadableError):
            document = page("<!doctype html><body>" + "".join(rng.choices(pieces, k=30)))
            assert 0 <= document.main[0] < document.main[1] <= len(document.text)
            assert document.text.replace("\n", "").isprintable()
            read += 1
    assert read > 250
