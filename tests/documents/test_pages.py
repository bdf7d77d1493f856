"""Pages and Markdown: their structure, and what type and position mean in them."""

import pytest

from surefoot.documents.extract import extract
from tests.sources.wire import failure

PROSE = "<p>" + "The barrage produced more power this year than in any year before it. " * 3 + "</p>"
POWER = "<math><msup><mn>10</mn><mn>5</mn></msup></math>"
LINKS = "".join(f"<li><a href='/{name}'>{name}</a>" for name in ("Home", "Docs", "Shop"))
SITE = f"<nav><ul>{LINKS}</ul></nav>", "<footer>Copyright 2025 Tidal Works Limited. All rights reserved.</footer>"


def page(markup):
    return extract(markup.encode(), "text/html", "https://a.example/x")


def outline(document):
    lines = document.text.split("\n")
    return [
        (block.kind, block.level, block.anchor or block.header, "\n".join(lines[block.first - 1 : block.last]))
        for block in document.blocks
    ]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("2<sup>n-1</sup>, e<sup>x</sup>, the 1<sup>st</sup>, Acme<sup>®</sup>", "2^(n-1), e^x, the 1st, Acme®"),
        ("H<sub>2</sub>O, 101<sub>2</sub>, x<sub>i+1</sub>", "H₂O, 101₂, x_(i+1)"),
        ("<sup>1</sup>⁄<sub>2</sub> cup for $4<sup>99</sup>", "¹⁄₂ cup for $4.99"),
        ("3<sup>1</sup>⁄<sub>2</sub> in, 10<sup>3</sup>/2", "3 ¹⁄₂ in, 10^3/2"),
        ("<style>.a{color:red}.b{display:none}</style>At <span class=b>9</span>7", "At [hidden: 9]7"),
        ("<style>@media print{.a{color:red}.b{display:none}}</style><p class=b>Seen", "Seen"),
        ("<style>.b{display:none}.b.on{display:block}</style><p class='b on'>Seen", "Seen"),
        ("5<span style='vertical-align:super'>2</span>0", "5^2 0"),
        ("<style>.c1{text-decoration:line-through}</style>At <span class=c1>9</span>7", "At [struck: 9]7"),
        ("<s> It is 1.5.\nNo [more]. </s>Now", "[struck: It is 1.5.] [struck: No (more).] Now"),
        ("It is <del>10</del><ins>20</ins>.", "It is [struck: 10]20."),
        ("It is 1<span style='display:none'>0</span>5.", "It is 1[hidden: 0]5."),
        ("<p>Open<div hidden><p>Shut<pre>a\nb</pre></div>", "Open\n[hidden] Shut\n[hidden]\na\nb"),
        ("<style>.hidden{display:none}</style><p class='hidden md:block'>Wide", "Wide"),
        ("<details><summary>Why?</summary>So.</details>", "Why?\n[hidden] So."),
        (f"Holds 3{POWER} rows", "Holds 3 10^5 rows"),
        ("<math><mn>1</mn><mfrac><mrow><mi>a</mi><mo>+</mo><mn>3</mn></mrow><mn>4</mn></mfrac></math>", "1 (a+3)/4"),
        ("<math><mroot><mn>27</mn><mn>3</mn></mroot><mo>=</mo><msqrt><mn>9</mn></msqrt></math>", "27^(1/3)=√9"),
        (f"<span class=katex><span class=katex-mathml>{POWER}</span><span class=katex-html>105</span></span>", "10^5"),
        (
            f"<mjx-container><mjx-math>105</mjx-math><mjx-assistive-mml>{POWER}</mjx-assistive-mml></mjx-container>",
            "10^5",
        ),
        ("<span class=MathJax>105</span><script type='math/tex'>10^5</script> rows", "10^5 rows"),
        (f"<span class=mwe-math-element><span style='display:none'>{POWER}</span><img alt='10^{{5}}'></span>", "10^5"),
        ("<ul><li><img alt='Not included:'>SSO<li><i class='fa fa-times'></i>Logs</ul>", "Not included: SSO\n✗ Logs"),
        (
            "<table><tr><td>Logs<td><svg><title>Add-on</title></svg><td><i aria-label=Yes></i></table>",
            "Logs | Add-on | Yes",
        ),
        ("<p>See <img alt='A dog'>the guide", "See the guide"),
        ("<svg><text>DROP</text><text>name</text></svg>", "[diagram: DROP name]"),
        ("In 1990<sup><a href='#fn2'>2</a></sup> it fell.<sup>[3][4]</sup>", "In 1990[^2] it fell.[^3][^4]"),
        ("<pre><span class=lineno>1 </span>60: a\n<span class=ln>2</span>b</pre>", "60: a\nb"),
        ("<table><tr><td class=gutter><pre>1\n2</pre><td><pre>a\n b</pre></table>", "a\n b"),
        ("<pre><span class=line>a = 1</span><span class=line>2 * a</span></pre>", "a = 1\n2 * a"),
        ("<x-a><template shadowrootmode=open><p>For <slot></slot> hours</p></template>36</x-a>", "For 36 hours"),
    ],
)
def test_a_page_reads_as_it_is_shown(markup, text):
    assert page(markup).text == text


def test_a_page_has_its_structure():
    document = page(
        "<section id=use><h2>Use<a class=headerlink href=#use>¶</a></h2><ul><li><p>One<p>More<ol><li>Two</ol></ul>"
        "<dl><dt id=fast>--fast<dd>Skips<br>checks</dl><a name=old></a><p><b>PRAGMA x</b><pre>\nif a:\n\n  b\n</pre>"
    )
    assert outline(document) == [
        ("heading", 2, "use", "Use"),
        ("item", 1, "", "One"),
        ("paragraph", 1, "", "More"),
        ("item", 2, "", "Two"),
        ("term", 0, "fast", "--fast"),
        ("paragraph", 1, "", "Skips\nchecks"),
        ("term", 0, "old", "PRAGMA x"),
        ("code", 1, "", "if a:\n\n  b"),
    ]


def test_the_title_of_a_note_starts_no_section():
    assert [block.kind for block in page("<div class=note><h3>Note</h3><p>Slow.</div>").blocks] == ["paragraph"] * 2


def test_cells_stay_under_their_headers():
    document = page(
        "<table><tr><th rowspan=2>Tier<th colspan=2>Jobs<tr><th>Day<th>Night<tr><td colspan=3>Paid"
        "<tr><td>A | B<td colspan=2 rowspan=2>5<tr><td>C</table>"
    )
    header = "Tier | Jobs / Day | Jobs / Night"
    assert outline(document)[2:] == [
        ("row", 0, "", "Paid"),
        ("row", 0, header, r"A \| B | 5 | 5"),
        ("row", 0, header, "C | 5 | 5"),
    ]


def test_markdown_has_its_structure_and_keeps_its_lines():
    text = (
        "---\ntitle: Pool 2.1 manual\n---\n## Set `up`\n- one\n  - two\n\n```\n# no\n```\n\nA|B\n-|-\n1|2\n\n[a]: /b\n"
    )
    document = extract(text.encode(), "text/markdown", "x")
    assert (document.text, document.version) == (text, "2.1")
    assert outline(document)[1:] == [
        ("heading", 2, "set-up", "## Set `up`"),
        ("item", 1, "", "- one"),
        ("item", 2, "", "  - two"),
        ("code", 0, "", "```\n# no\n```"),
        ("row", 0, "", "A|B"),
        ("row", 0, "A | B", "1|2"),
        ("paragraph", 0, "", "[a]: /b"),
    ]


@pytest.mark.parametrize(
    "markup",
    [
        f"{SITE[0]}<h1>Tides</h1>{PROSE}{SITE[1]}",
        f"<p>Small and fast.<div class=menu>{LINKS}</div><h1>Tides</h1>{PROSE}",
        "<main><h1>Tides</h1>" + "<p><a href=#a>1.2 Part</a>" * 3 + f"{PROSE}</main>",
        f"<div class=has-nav><h1>Tides</h1></div><div id=content>{PROSE}</div><p>Elsewhere",
    ],
)
def test_navigation_is_not_the_content(markup):
    document = page(markup)
    assert document.text[slice(*document.main)] == f"Tides\n{PROSE[3:-5]}" != document.text


def test_an_index_keeps_its_links():
    document = page(f"<h1>Contents</h1><div class=toc>{LINKS}</div>")
    assert document.text[slice(*document.main)] == "Contents\nHome\nDocs\nShop"


@pytest.mark.parametrize(
    ("markup", "published", "version"),
    [
        ("<title>json — Pool 3.11.2 documentation</title><p>Last updated on May 07, 2024.", "2024-05-07", "3.11.2"),
        (
            "<a accesskey=h title='Pool 15.2 Documentation'>Up</a><p>This page was last edited on 3 May 2021",
            "2021-05-03",
            "15.2",
        ),
        ("<title>The 2024 manual for 5 pumps</title><p>The pump was last modified on 3 May 2021.", None, ""),
        ("<p>Updated 2021-05-03<p>Updated 2022-01-01", None, ""),
        ("<p>Last updated: 03/05/2021", None, ""),
    ],
)
def test_a_stated_date_and_version(markup, published, version):
    document = page(markup + PROSE)
    assert (document.published, document.version) == (published, version)


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        ("<h2>Hmm, we can't seem to find the article you requested</h2><p>Try a search.", "not-found"),
        ("<p>This content isn't available.<p>It may be private.", "not-found"),
        ("<h1>tides.example</h1><p>This domain may be for sale. Make an offer.", "not-found"),
        ("<h1>Account suspended</h1><p>Contact your host.", "not-found"),
        (
            "<h1>Hello again</h1><form>Username<br><input>Password<br><input type=password><button>Sign in</button>",
            "blocked",
        ),
        ("<h1>Log in</h1><form><label>Work email</label><input type=email><p><button>Continue</button>", "blocked"),
        ("<p>Loading…</p><script src=a.js></script>", "script-shell"),
    ],
)
def test_a_wall_within_the_sites_own_frame(content, kind):
    assert failure(page, f"<title>Acme</title>{SITE[0]}<main>{content}</main>{SITE[1]}").kind == kind


@pytest.mark.parametrize(
    "content",
    [
        "<h1>Is this domain for sale?</h1><p>Look it up in the registry.",
        "<h1>Pump</h1><p>Lifts 40 m.<p>Weighs 3 kg.<p>In stock<form>Log in<input type=password></form>",
        "<h1>Pump</h1><p>Lifts 40 m.<p hidden>Page not found",
        f"<h2>Page not found</h2>{PROSE * 9}",
    ],
)
def test_a_short_page_that_only_touches_on_a_wall_is_read(content):
    assert page(content).text
