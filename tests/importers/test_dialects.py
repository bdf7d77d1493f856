import pytest

from surefoot.documents.reports.load import parse_report

A, B, C = (f"https://{name}.example/p" for name in "abc")
PUMPS, VALVES = "Pumps last longer.", "Valves do not."
CITED = f"\n\n#### **Works cited**\n\n1. One, accessed May 1, 2025, [{A}]({A})\n2. Two, <{B}>\n3. Three, {C}\n"
TABLE = "| # | Claim | Publisher |\n|---|---|---|\n"


def read(text):
    return parse_report(text.encode(), "report.md")


def pairs(text):
    return [(citation.text, citation.urls) for citation in read(text).citations]


@pytest.mark.parametrize(
    ("dialect", "text"),
    [
        ("links", f"Pumps last longer ([Pump guide]({B})). Valves do not."),
        ("links", f"Pumps last longer. ([[2401.1] Title]({B})) Valves do not."),
        ("links", f"Pumps last longer. [b.example +2]({B})"),
        ("links", f"Pumps last longer ({B})."),
        ("links", f'Pumps last longer. ([Example][1])\n\n[1]: {B} "Title"'),
        ("links", f"Pumps last longer.\n\nSource: [Guide]({B})"),
        ("numbered-links", rf"Pumps last longer[\[3\]]({B})." + f"\n\n[\\[3\\]]({B}) [\\[7\\]]({B}) Title\n\n<{B}>"),
        ("numbered-links", f"Pumps last longer. [[1]]({B})\n\n## Sources\n\n1. [Title]({B}), 2024, 40 pages"),
        ("numbers", f"Pumps last longer[2].\n\nCitations:\n[1] {A}\n[2] {B}"),
        ("numbers", f"Pumps last longer. [2]\n\n[1] {A} - One\n[2] {B} - Two"),
        ("numbers", f"Pumps last longer[2].\n\n[1]: {A}\n[2]: {B}"),
        ("numbers", f"Pumps last longer\\[2\\].\n\n\\[2\\] Title\n{B}"),
        ("numbers", f"Pumps last\nlonger\n[2].\n\n{TABLE}| [2] | x | [Two]({B}) |\n\n## After\n\nMore."),
        ("numbers", f"Pumps last longer [2].\n\n## Heimildir\n\n1. [One]({A}) (2020)\n2. [Two]({B}) (2021)"),
        ("numbers", f"Pumps last longer.\n\n```\npump()\n``` [2]\n\n[2] {B}"),
        ("numbers", f"```\n\nPumps last longer [2].\n\n[2] {B}"),
        ("footnotes", f"Pumps last longer.[^1_2]\n\n[^1_1]: {A}\n[^1_2]: {B}"),
        ("footnotes", f"Pumps last longer.[^acme]\n\n[^acme]: Acme, *Pumps*, {B}."),
        ("labelled-numbers", f"Pumps last longer[web: 2].\n\n[1]({A})\n[2]({B})"),
        (
            "labelled-numbers",
            f"[cite_start]Pumps last longer [cite: 2].\n\n**Sources:**\n1. a.pdf\n2. [b.example]({B})",
        ),
        ("superscripts", f"Pumps last longer <sup>2</sup>.{CITED}"),
        ("superscripts", f"Pumps last longer.²{CITED}"),
        ("bare-digits", f"Pumps last longer.2 Valves do not.{CITED}"),
        ("bare-digits", f"Pumps last longer2. Valves do not.{CITED}"),
        ("bare-digits", f"Pumps last longer 2. Valves do not.{CITED}"),
        ("bare-digits", f"Pumps last **longer**.2{CITED}"),
        ("bare-digits", f"**Pumps last longer.**2{CITED}"),
        ("bare-digits", f"Pumps last longer.2\n\nReferências citadas\n\n> 1. Um, {A}\n> 2. Dois, acessado em, {B}"),
        ("bare-digits", f"Pumps last longer.2\nWorks cited\nnotes.pdf\nTwo, accessed May 1, 2025, {B}"),
        ("bare-digits", f"Pumps last longer.2\nHeimildir\nEitt, {A}\nTvö, {B}\nÞrjú, {C}"),
    ],
)
def test_each_form_pairs_the_sentence_with_its_source(dialect, text):
    assert pairs(text) == [(PUMPS, [B])]
    assert read(text).dialect == dialect


@pytest.mark.parametrize(
    ("marker", "dialect"),
    [
        ("\ue200cite\ue202turn2view0\ue202turn0search4\ue201", "private-use-markers"),
        ("citeturn2view0turn0search4", "private-use-markers"),
        ("\ue200filecite\ue202turn0file1\ue202L3-L9\ue201", "private-use-markers"),
        ("【4†L10-L18】", "line-markers"),
        ("【4†】", "line-markers"),
        ("【F:src/a.py†L1-L4】", "line-markers"),
        (":contentReference[oaicite:2]{index=2}", "line-markers"),
        ('<grok:render card_id="a1"><argument name="citation_id">7</argument></grok:render>', "render-tags"),
        ('<grok:render type="x">\n<argument name="citation_id">7</argument>\n</grok:render>', "render-tags"),
    ],
)
def test_markers_without_addresses_are_counted_and_never_guessed(marker, dialect):
    report = read(f"{PUMPS}{marker} {VALVES}{CITED}")
    assert (report.dialect, report.unresolvable_markers) == (dialect, 1)
    assert [(citation.text, citation.urls) for citation in report.citations] == [(PUMPS, [])]
    assert report.text.startswith(f"{PUMPS} {VALVES}")


@pytest.mark.parametrize(
    "wrapped", ['\ue200entity\ue202["company","Acme","maker"]\ue201', 'entity["company","Acme","x"]']
)
def test_an_entity_is_text(wrapped):
    report = read(f"Pumps by {wrapped} last.")
    assert (report.text, report.citations) == ("Pumps by Acme last.", ())


@pytest.mark.parametrize(
    ("marker", "keys"),
    [("[1, 9]", "19"), ("[1-3]", "123"), ("[^9]", "9"), ("[1][2]", "12"), ("[cite: 2, 5]", "25"), ("【3】", "3")],
)
def test_a_marker_may_name_several_sources(marker, keys):
    assert read(f"Pumps last longer {marker}.").marker_keys == set(keys)


@pytest.mark.parametrize(
    "text",
    [
        "Read `argv[1]` first.",
        f"```\nitems[^1] = get('{A}')\n```",
        "It lies in [0, 1], as items[^0] does in [2024] and [1-900].",
        f"![logo]({A}) and <img src='{B}'>",
        f"---\nsource: {A}\nnote: '[1]'\n---\nText.",
        "| # | Step |\n|---|---|\n| 1 | Mix |\n| 2 | Bake |",
        f"The area is 4 m<sup>2</sup>, or 10<sup>3</sup> tiles.{CITED}",
        f"Use python=3.2 at 3.1 Mbps, as in Fig.2 and Table 2, with limits of 3, 1 and 2.{CITED}",
    ],
)
def test_what_only_looks_like_a_citation(text):
    assert read(text).citations == ()


def test_an_escaped_bracket_beside_plain_markers_is_text():
    assert pairs(f"It says \\[7\\] here. [[1]]({A})") == [("It says [7] here.", [A])]


@pytest.mark.parametrize(
    ("written", "url"),
    [
        ("https://a.example/wiki/Pump_(device))", "https://a.example/wiki/Pump_(device)"),
        (r"https://a.example/a\_b?x=1\&y=\~2)", "https://a.example/a_b?x=1&y=~2"),
        ("[W](https://a.example/wiki/Pump_(device)))", "https://a.example/wiki/Pump_(device)"),
    ],
)
def test_urls_are_unescaped_and_balanced(written, url):
    assert pairs(f"Pumps last longer ({written}.") == [(PUMPS, [url])]


def test_sources_are_compared_without_fragment_and_tracking():
    report = read(f"A ([x]({A}?utm_source=chatgpt.com#:~:text=a)). B ([x]({A})). C ([x]({A}?v=2)).")
    assert report.urls == [A, f"{A}?v=2"]
    assert report.citations[0].urls[0].endswith("#:~:text=a")


def test_hidden_footnotes_are_listed_and_not_cited():
    logo, hidden = '<img src="https://x.example/logo.png"/>', '<span style="display:none">[^2]</span>'
    report = read(f"{logo}\n# Why?\n\n{PUMPS}[^1]\n{hidden}\n\n<div>⁂</div>\n\n[^1]: {A}\n\n[^2]: {B}")
    assert [(source.url, source.cited) for source in report.sources] == [(A, True), (B, False)]
    assert report.text == f"Why?\n{PUMPS}"


def test_each_answer_of_a_thread_has_its_own_list():
    assert pairs(f"{PUMPS}[1]\n\nCitations:\n[1] {A}\n\n# Next\n\n{VALVES}[1]\n\nCitations:\n[1] {B}") == [
        (PUMPS, [A]),
        (VALVES, [B]),
    ]


def test_of_two_lists_for_one_text_the_linked_one_counts():
    titles = "## References\n* [cite: 2] Two, described\n* [cite: 1, 2] Both, described"
    report = read(f"Pumps last longer [cite: 2].\n\n{titles}\n\n**Sources:**\n1. [a]({A})\n2. [b]({B})")
    assert [(source.url, source.cited) for source in report.sources] == [(A, False), (B, True)]


def test_a_list_without_markers_is_listed_only():
    report = read(f"{PUMPS}\n\n### Key Citations\n- [One]({A})\n- : Two - {B}")
    assert (report.dialect, report.urls, report.citations) == ("list-only", [A, B], ())


def test_a_bulleted_list_gives_no_numbers():
    assert pairs(f"Pumps last longer [1].\n\n## References\n- [One]({A})") == [(PUMPS, [])]


def test_a_numbered_list_of_claims_is_prose():
    assert pairs(f"# Findings\n\n1. Pumps last longer ([x]({A})).\n2. Valves do not. {B}") == [
        (PUMPS, [A]),
        (VALVES, [B]),
    ]


def test_a_marker_covers_the_unmarked_sentences_before_it():
    first, second = read(f"Dr. Lee, e.g. in the U.S. Navy, agrees. {PUMPS} [1] {VALVES}[2] The end.{CITED}").citations
    assert (first.lead, first.sentence.strip()) == (("Dr. Lee, e.g. in the U.S. Navy, agrees. ",), PUMPS)
    assert second.text == VALVES


def test_chinese_sentences_end_without_a_space():
    assert pairs(f"泵更耐用 1。阀门不耐用 2。其他。{CITED}") == [("泵更耐用。", [A]), ("阀门不耐用。", [B])]


def test_a_cell_of_markers_cites_its_row():
    assert pairs(f"| A | B | C |\n|-|-|-|\n| Pump | 40 bar | [1] |{CITED}") == [("Pump | 40 bar", [A])]


def test_a_label_that_is_part_of_the_sentence_stays():
    assert pairs(f"Read [the guide]({A}) first.") == [("Read the guide first.", [A])]


def test_digits_that_could_be_either_are_doubts():
    report = read(f"It is called Model-4T.1 It sold out in 2024.2 Pumps last longer 3, but valves do not.1{CITED}")
    assert [citation.urls for citation in report.citations] == [[A], [C, A]]
    assert [doubt.key for doubt in report.doubts] == ["2"]
    assert "2024.2" in report.text


def test_a_name_with_a_digit_is_no_marker():
    text = f"Web3 apps are slow1. They are built for Web3. Pumps last longer2.{CITED}"
    assert [urls for _, urls in pairs(text)] == [[A], [B]]


def test_bare_digits_without_a_list_are_unresolvable():
    assert read("Pumps last.1 Valves leak.2 Seals wear.2 Pipes rust.3").unresolvable_markers == 4


def test_uploads_and_missing_numbers_are_told_apart():
    report = read(f"A.[^1] B.[^2] C.[^3] D (`src/a.py:3-9`).\n\n[^1]: {A}\n[^2]: photo.jpeg")
    assert [reference.kind for reference in report.references] == ["url", "unlinked", "dangling", "file"]
    assert report.unresolvable_markers == 2


def test_a_citation_has_the_line_of_its_marker():
    wrapped = "A first line that is long enough to have been wrapped by an\neditor ends here. Pumps last\nlonger [1]."
    assert read(f"---\ntitle: x\n---\n\n# Title\n\n{wrapped}{CITED}").citations[0].line == 9


def test_a_source_row_keeps_its_cells():
    (entry,) = read(f"A [4].\n\n{TABLE}| [4] | | [Acme]({A}) |").entries
    assert [[(run.text, run.url) for run in cell] for cell in entry.cells] == [[("[4]", "")], [], [("Acme", A)]]


@pytest.mark.parametrize(
    "text",
    [
        f"Pumps last longer.[]({B})",
        f'Pumps last longer. ([Other][2])\n\n[1]: {A} "The "best" pump"\n[2]: {B} "Title"',
        f"**Sources:**\n\n- [A]({A})\n\n**Pumps**\n\nPumps last longer ([Guide]({B})).",
        f"## Sources and methods\n\nPumps last longer ([Guide]({B})).",
        f"| a |\n|---|\n| Pumps last longer ([Guide | Site]({B})). |",
        f"Pumps last longer [D1.2].\n\n{TABLE}| [D1.1] | x | [One]({A}) |\n| [D1.2] | x | [Two]({B}) |",
        f"Pumps last longer.2\nWorks cited\nnotes.pdf\n{B}\nThree, {C}",
        f"Pumps last longer.2\nHeimildir\nnotes.pdf\nTvö, {B}\nÞrjú, {C}",
        f"Pumps last longer.3\n\n#### Heimildir\n\n1. a.pdf\n2. b.pdf\n3. Þrjú, {B}",
        f"Pumps last longer.2\n\n## Works cited\n\n1\\. One, {A} 2\\. Two, {B} 3\\. Three, {C}",
    ],
)
def test_the_slips_of_real_exports_cost_no_pairing(text):
    assert pairs(text) == [(PUMPS, [B])]


@pytest.mark.parametrize("path", ["pkg/__init__.py", "_a_/b", "q?f[0]=x&copy=2", "wiki/Acme_Inc.", "a b.pdf", "a*b*c"])
def test_a_footnotes_address_is_read_as_it_stands(path):
    url = f"https://a.example/{path}"
    assert pairs(f"Pumps last longer.[^1]\n\n[^1]: {url}") == [(PUMPS, [url.replace(" ", "%20")])]


def test_an_address_in_prose_is_no_emphasis():
    assert pairs(f"Pumps last longer ({A}/__init__.py).") == [(PUMPS, [f"{A}/__init__.py"])]


def test_a_closing_list_of_cited_claims_is_no_source_list():
    text = f"Intro.\n\n## Findings\n\n1. Buy steel - [Acme]({A})\n2. Change seals - [Labs]({B})"
    assert [urls for _, urls in pairs(text)] == [[A], [B]]


def test_a_wrapped_marker_before_a_link_is_no_entry():
    text = f"Pumps last longer\n[2]. See [the guide]({A}).\n\n{TABLE}| [2] | x | [Two]({B}) |"
    assert pairs(text)[0] == (PUMPS, [B])


def test_groks_other_tags_are_counted_and_close_a_fence():
    tags = '<grok-card data-id="9"></grok-card> Valves do not.<grok citation_id="1" />'
    report = read(
        f'Seals.\n\n```\nx\n```<grok:render id="5">\n16 </grok:render>\nPumps last longer.{tags}\n\n```\ny\n```'
    )
    assert report.unresolvable_markers == 3
    assert [citation.text for citation in report.citations] == ["Seals.", PUMPS, VALVES]


@pytest.mark.parametrize(
    "text",
    [
        f"Pumps last longer.^2^{CITED}",
        f"Pumps last longer$^{{2}}$.{CITED}",
        f"Pumps last longer [2, p. 14].{CITED}",
        f"Pumps last longer [ 2 ].{CITED}",
        f"Pumps last longer.[^2^]\n\n[^2^]: {B}",
        f"Pumps last longer.[^acme.b]\n\n[^acme.b]: {B}",
        f"Pumps last longer【[2]({B})】.",
        f"Pumps last longer [oai_citation:2‡Guide]({B}).",
        f'Pumps last longer.[^2]\n\n<div style="display:none">[^1]</div>\n\n[^1]: {A}\n[^2]: {B}',
        f"Pumps last longer [2].\n\nCitations: [1] {A} [2] {B} [3] {C}",
        f"Pumps last longer.[^1_2]\n\n[^1_1]: {A} [^1_2]: {B}",
        f"Pumps last longer [2].\n\n{TABLE}| [1] | x | [One]({A}) |\n| [2] | x | `{B}` |",
        f"```markdown\nPumps last longer [2].\n\n```\nx[1]\n```\n\n[2] {B}\n```\n",
        f"\x1b[1mPumps last longer\x1b[0m [2].\n\n\x1b[34m[2] {B}\x1b[0m",
        f"Pumps last longer [2].\n\n\u200b[2] {B}",
        f"Pumps last longer.\n\n[2]. Valves do not.{CITED}",
    ],
)
def test_converters_and_pasting_cost_no_pairing(text):
    assert pairs(text) == [(PUMPS, [B])]


@pytest.mark.parametrize("marker", [".1,2", ".1, 2", ".¹˒²", " [Sources 1 and 2].", " [^1, ^2].", f" ({A},{B})."])
def test_other_ways_to_name_two_sources(marker):
    assert pairs(f"Pumps last longer{marker} {VALVES}{CITED}") == [(PUMPS, [A, B])]


@pytest.mark.parametrize("marker", ["[4†L1-L3]", "【turn0search3】", "\ue200cite\ue202a1\ue201", " cite turn0view3"])
def test_damaged_markers_without_addresses_are_counted(marker):
    assert read(PUMPS + marker).unresolvable_markers == 1


def test_a_footer_does_not_hide_the_list_before_it():
    entries = "".join(f"{key}. Titlu, {B}{key}\n" for key in range(1, 6))
    text = f"Pumps last longer.2\n\n#### Lucrări citate\n\n{entries}\n---\n\nShared by [me]({C})."
    assert pairs(text)[0] == (PUMPS, [f"{B}2"])


def test_markers_in_a_rows_first_cell_cite_the_rest_of_it():
    table = "\n## Still to check\n\n| Source | Claim | Due |\n|-|-|-|\n| [1] | Pumps last | May |"
    assert pairs(CITED + table) == [("Pumps last | May", [A])]


@pytest.mark.parametrize("stop", "।॥۔؟։።")
@pytest.mark.parametrize("written", ["[1]{0}", "{0}1", "1{0}"])
def test_other_scripts_have_their_own_full_stops(stop, written):
    report = read(f"वाल्व टिकते{stop} पंप चलते हैं{written.format(stop)} सील नहीं{stop}{CITED}")
    assert [citation.sentence.strip() for citation in report.citations] == [f"पंप चलते हैं{stop}"]


@pytest.mark.parametrize("marks", ["“”", "„“", "«»"])
def test_a_quotation_of_two_sentences_is_not_cut(marks):
    sentence = f"Lee says {marks[0]}{PUMPS} {VALVES}{marks[1]}"
    assert read(f"{sentence} [1]{CITED}").citations[0].sentence == sentence


@pytest.mark.parametrize("words", ["vitamin C", "Windows 11", "GPT-4", "Acme's", "the 1990s", "$10", "für"])
def test_a_raised_digit_after_a_letter_or_a_number_may_cite(words):
    assert pairs(f"It needs {words}².{CITED}") == [(f"It needs {words}.", [B])]


@pytest.mark.parametrize("words", ["4 m²", "10³ tiles", "3² + 4² = 5²", "an I²C bus", "E = c²", "³H", "5⁹"])
def test_an_exponent_stays_in_the_text(words):
    report = read(f"It needs {words} too.¹{CITED}")
    assert ([(citation.text, citation.urls) for citation in report.citations], report.doubts) == (
        [(f"It needs {words} too.", [A])],
        (),
    )


def test_a_raised_digit_that_could_be_either_is_a_doubt():
    report = read(f"{PUMPS}¹ It grows as n².{CITED}")
    assert (len(report.citations), [doubt.key for doubt in report.doubts]) == (1, ["2"])


def test_a_raised_digit_after_a_number_is_no_marker_beside_bracketed_ones():
    assert pairs(f"It has 5³ cells [1].{CITED}") == [("It has 5³ cells.", [A])]
