"""Which words of a report are checked, against which words of its sources."""

from dataclasses import replace
from urllib.parse import unquote

import pytest

from surefoot.audit.pages import Page
from surefoot.audit.result import audit_report
from surefoot.documents.document import Document
from surefoot.documents.reports.load import parse_report
from tests.audit.test_audit import FACT, FILLER, SAYING, audit, kinds
from tests.support.site import article

RULE = "Members of the club are not allowed to moor boats at the north jetty."
ASIDE = "The valve, which is not new, held through the whole of the storm."
CAST = "A cast of a fraction to an integer gives the whole number that lies toward zero."


@pytest.fixture
def page(site):
    paragraphs = [FACT, RULE, ASIDE, SAYING, *[FILLER * 3] * 6, CAST, "Division truncates.", "The town is 2 miles off."]
    return site.add("/pumps", article("Pumps of the old harbour", *paragraphs))


def verdicts(result):
    return [citation["verdict"] for citation in result["citations"]]


def test_numbers_that_claim_nothing_are_not_looked_for(surefoot, page):
    rows = [
        "Declare it `numeric(10,2)`, as in row 11",
        "Truncates: 2.7 becomes 2",
        "Id 11 can commit before id 10",
        "Suppose that you own 70 pumps",
        "So a crew saves 35%†",
        *["Seals last"] * 100,
    ]
    table = "".join(f"| {number} | Pump | {row} [1] |\n" for number, row in enumerate(rows, 1))
    result = audit(surefoot, f"| Case | Part | Says |\n|-|-|-|\n{table}\n[1] {page}", code=0)
    assert (kinds(result), set(verdicts(result))) == (["one-site"], {"opens"})


def test_a_figure_is_an_error_only_where_the_source_has_another(surefoot, page):
    sentences = [
        "It moved 900 litres",
        "The pump has 14 blades",
        "The pump cut costs by 35%",
        "Two pumps: 2,500 litres†",
    ]
    result = audit(surefoot, "\n\n".join(f"{each} ([A]({page}))." for each in sentences), code=1)
    assert verdicts(result) == ["mismatch", "doubtful", "doubtful", "doubtful"]
    assert result["findings"][0]["words"] == "1,250"


def test_a_small_number_alone_in_a_cell_is_a_claim(surefoot, page):
    text = f"| # | Place | Miles off |\n|-|-|-|\n| 7 | Town | 2 [1] |\n| 9 | Town | 14 [1] |\n\n[1] {page}"
    assert verdicts(audit(surefoot, text)) == ["found", "doubtful"]


def test_a_cell_is_matched_with_the_name_of_its_row(surefoot, page):
    text = f"| Case | Result |\n|-|-|\n| Fraction cast to integer | Truncates: 2.7 becomes 2 [1] |\n\n[1] {page}"
    assert CAST in audit(surefoot, text)["citations"][0]["passages"][0]["text"]


def test_an_ellipsis_may_shorten_a_quotation_and_may_not_change_it(surefoot, page):
    cases = {
        "The engineers said that … during the winter": "mismatch",
        "Members of the club are … allowed to moor boats": "mismatch",
        "Members of the club are [always] allowed to moor boats": "mismatch",
        "in the harbour trial … The Acme pump moved": "mismatch",
        "The Acme pump moved … toward zero": "mismatch",
        "The valve … held through the whole of the storm": "doubtful",
        "The Acme pump … held through the whole": "doubtful",
        "… allowed to moor boats at the north jetty": "doubtful",
        "The Acme pump moved … in the harbour trial": "found",
        "in the harbour trial. … The engineers said that": "found",
        "Members … are not allowed … at the north jetty": "found",
    }
    result = audit(surefoot, "\n\n".join(f"It says “{each}” ([A]({page}))." for each in cases), code=1)
    assert dict(zip(cases, verdicts(result), strict=True)) == cases


@pytest.mark.parametrize(
    "listing",
    [
        "## Sources\n\n**[1] Pumps** — {url}\n\n- “{quote}”\n- “The town is 2 miles off.”",
        '## Sources\n\n1. [Pumps]({url}): "{quote}"',
        "## Sources\n\n1. {url}\n\n   > {wrapped}",
        '## Sources\n\n| # | Source | Quote |\n|-|-|-|\n| 1 | {url} | "{quote}" |',
        '[^1]: "{quote}" Acme, {url}',
        '[^1]: Acme, {url}\n    "{wrapped}"',
    ],
)
def test_a_listed_quotation_is_checked_and_is_the_evidence_for_what_cites_it(surefoot, page, listing):
    def report(quote):
        cited = "It shifts plenty: 1,250 units [^1]." if "[^1]" in listing else "It shifts plenty: 1,250 units [1]."
        return f"{cited}\n\n" + listing.format(url=page, quote=quote, wrapped=quote.replace(" of ", "\n   of "))

    result = audit(surefoot, report(FACT), "--fail-on", "warning", code=0)
    assert result["listed_quotes"]["found"] == result["listed_quotes"]["total"] > 0
    assert FACT in [passage["text"] for passage in result["citations"][0]["passages"]]
    assert kinds(audit(surefoot, report(FACT.replace("water", "syrup")), code=1)) == ["quotation"]


def test_a_title_in_quotation_marks_is_no_quotation(surefoot, page):
    entries = [
        f'[1] K. Lind, "How the machines of one port were put to the test," Port Review, {page}',
        f'[2] Lind, Kari. "Machines That Were Put to the Test in One Port." {page}',
        f'[3] Lind. "Machines that were put to a test." Port Review 4, {page}',
    ]
    result = audit(surefoot, "Pumps work [1][2][3].\n\n## References\n\n" + "\n\n".join(entries), code=0)
    assert (result["findings"], result["listed_quotes"]["total"]) == ([], 0)


def test_a_quotation_that_an_abstract_lacks_may_be_in_the_paper():
    url = "https://doi.org/10.1234/pumps"
    report = parse_report(f"It says “the seals never needed replacing” ([Paper]({url})).".encode(), "report.md")
    abstract = Page(url, "live", Document(FACT, (0, len(FACT))))
    pages = (abstract, replace(abstract, is_partial=True))
    assert [audit_report(report, {url: page}).citations[0].verdict for page in pages] == ["mismatch", "doubtful"]


REFERENCES = """
## References

Okafor, N., & Lind, K. (2021). Pumps in harbours. *Port Review*, 4(2), 1-9.
https://a.example/two

Okafor, N., Berg, T., & Sato, M. (2021). More pumps. https://a.example/three

van der Berg, T. (2019a). Seals. doi:10.1234/seal(19)7.

World Pump Council. (n.d.). Standards. https://a.example/council

Müller, Jana. 2018. *A Book of Valves*. Harbour Press.
"""


def test_authors_and_years_lead_to_the_reference_list(surefoot):
    two, three, council = (f"https://a.example/{name}" for name in ("two", "three", "council"))
    cases = {
        "Pumps last (Okafor & Lind, 2021).": [two],
        "Pumps last (see Okafor et al., 2021, p. 4; WPC, n.d.).": [three, council],
        "As Okafor and Lind (2021) show, pumps last.": [two],
        "Seals last (van der Berg 2019a).": ["https://doi.org/10.1234/seal(19)7"],
        "Valves last (Muller, 2018).": [],
        "Hoses last (Nobody et al., 2020).": [],
    }
    text = "\n\n".join([*cases, "It opened (March, 2020) in Oslo (2021).", REFERENCES])
    result = audit(surefoot, text, "--offline", code=1)
    assert [citation["urls"] for citation in result["citations"]] == list(cases.values())
    assert (result["dialect"], kinds(result)) == ("author-year", ["dangling-marker", "unresolvable-marker"])
    assert result["citations"][0]["sentence"] == "Pumps last."


@pytest.mark.parametrize(
    ("text", "url"),
    [
        ("详见https://a.example/bridge这份报告。", "https://a.example/bridge"),
        ("자료는 https://a.example/bridge에서 볼 수 있다.", "https://a.example/bridge"),
        ("详见https://a.example/wiki/C语言。", "https://a.example/wiki/C语言"),
        ("来源见 https://a.example/python入门", "https://a.example/python入门"),
    ],
)
def test_an_address_ends_where_unspaced_prose_goes_on(surefoot, text, url):
    assert [unquote(source["url"]) for source in audit(surefoot, text, "--offline")["sources"]] == [url]


@pytest.mark.parametrize(("litres", "verdict"), [("1,250", "found"), ("1,520", "mismatch")])
def test_the_only_marker_of_a_row_cites_all_of_it_from_the_first_cell(surefoot, page, litres, verdict):
    table = f"| Pump | Moved in the harbour trial |\n|-|-|\n| The Acme pump [1] | {litres} litres of water |\n"
    result = audit(surefoot, f"{table}\n[1] {page}")
    assert (result["verdicts"], "uncited-figure" in kinds(result)) == ({verdict: 1}, False)


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        (f"{SAYING} [1]", "found"),
        (f"Pumps: {SAYING} [1]", "found"),
        (f"```\n{SAYING}\n```\n\n([1])", "found"),
        (f"Nobody believes this: {SAYING} [1]", "opens"),
        (f"{SAYING.replace('never ', '')} [1]", "opens"),
        ("```\npump.start(at_once=True)\n```\n\n([1])", "opens"),
    ],
)
def test_what_repeats_its_source_word_for_word_is_found(surefoot, page, text, verdict):
    assert audit(surefoot, f"{text}\n\n[1] {page}")["verdicts"] == {verdict: 1}
