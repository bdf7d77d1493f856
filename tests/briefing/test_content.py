"""What the file holds, read as a browser with no script would."""

import re
from datetime import date

import pytest
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from surefoot.evidence.states import Finding
from surefoot.model import Claim, Evidence, Source
from surefoot.report.outline import Point, Section, Table
from surefoot.report.timeline import timeline
from tests.briefing.pages import TODAY, briefing_of, page_of, parsed, texts
from tests.support.lead import Lead, claim
from tests.support.pumps import LIFT, QUESTION, lift, research

TIMEOUT = "Requests time out after 30 seconds."


def squeezed(text):
    """The Markdown tells a source's passages apart by a letter, and puts several citations in one bracket."""
    text = re.sub(r"(?<=\d[a-z]), (?=\d+[a-z][],])", "][", text)
    return re.sub(r"[\s(),]|(?<=\d)[a-z](?=\])", "", text)


def assert_same_as_markdown(lead):
    """Each line of the report is on the page, in order, with its citations and label; so is each link."""
    body, _, rest = lead.report.partition("## Sources")
    body += "\n".join(re.findall(r"^\[\w+\]: .*", rest, re.M))
    page, report = parsed(lead), MarkdownIt().enable("table")
    for line in re.findall(r"^citation-liveness: .*", body, re.M):
        assert line in texts(page, "#sources .aside")
        body = body.replace(line, "")
    shown = squeezed("".join(texts(page, "header h1, .banner, .proof, section:not(#sources, section section)")))
    lines, position = LexborHTMLParser(report.render(body)).body.text().splitlines(), 0
    for text in lines:
        position = shown.index(squeezed(text), position)
    links = {node.attrs["href"] for node in LexborHTMLParser(report.render(lead.report)).css("a[href^=http]")}
    assert links <= {node.attrs["href"] for node in page.css("a")}


def test_a_web_run_shows_the_claims_numbers_and_citations_of_its_markdown(mixed):
    assert_same_as_markdown(mixed)
    assert texts(parsed(mixed), ".written td")[:2] == ["The maker", "120 m at most [1]"]
    assert (len(parsed(mixed).css(".written ol li")), texts(parsed(mixed), "pre")) == (3, ["pump --limit 110 < well"])
    assert texts(parsed(mixed), "h2")[0] == "Answer"
    assert texts(parsed(mixed), "nav a") == texts(parsed(mixed), "h2")


def test_every_link_within_the_page_has_one_target(mixed):
    page = parsed(mixed)
    ids = [node.id for node in page.css("[id]")]
    assert {node.attrs["href"][1:] for node in page.css("a[href^='#']")} <= set(ids)
    assert len(ids) == len(set(ids))


def test_only_exceptions_are_marked_and_in_words(mixed):
    badges = {node.attrs["class"].split()[1]: node.text() for node in parsed(mixed).css("section .said .badge")}
    assert badges == {
        "reasoning": "†",
        "unconfirmed": "unconfirmed",
        "stale": "stale",
        "unverified": "link not confirmed",
        "relayed": "relayed, not checked",
        "doubted": "withheld: it did not pass the proof",
    }


def test_the_audit_finds_no_fault_in_our_own_report(surefoot, mixed):
    result = surefoot.json("audit", mixed.folder / "report.md")
    assert [finding["kind"] for finding in result["findings"]] == ["unreadable"]
    assert result["verdicts"] == {"unchecked": 1, "found": 5}


def test_render_adds_the_briefing_to_a_finished_run_and_writes_the_same_again(surefoot, pages):
    lead = research(surefoot, [lift(pages)])
    assert not briefing_of(lead).exists()
    assert str(briefing_of(lead)) in surefoot("render", lead.folder, "--html").stdout
    first = briefing_of(lead).read_bytes()
    briefing_of(lead).unlink()
    surefoot("render", lead.folder)
    assert briefing_of(lead).read_bytes() == first
    surefoot("verify", lead.folder)


def test_a_packet_shows_its_standing_and_its_key_claims(surefoot):
    surefoot.write("docs/net.md", TIMEOUT)
    flags = ("--scope", "docs", "--worker", "extractive", "--yes", "--html")
    surefoot("run", "recon", "When do requests time out?", *flags, code=None)
    [path] = surefoot.project.rglob("research-briefing.html")
    page, packet = LexborHTMLParser(path.read_bytes()), path.with_name("packet.md").read_text(encoding="utf-8")
    assert texts(page, ".banner p")[0].startswith("Status: ")
    assert texts(page, ".answer .said")[0] in packet
    assert texts(page, ".answer .cite") == ["docs/net.md:1 [1]"]


@pytest.mark.parametrize(("status", "shown"), [("provisional", ["relayed, not checked"]), ("supported", [])])
def test_a_point_with_no_label_is_still_marked_if_its_claim_is_weak(status, shown):
    point = Point("4", (Finding(Claim("c1", "c1", "draft", LIFT), status),))
    assert texts(LexborHTMLParser(page_of(Section("Answer", (point,)))), ".answer .badge") == shown


def test_the_deep_preset_keeps_its_tags_source_notes_and_appendix(surefoot, pages):
    found = {"candidates": [{"url": pages.maker, "question": "Q1", "tier": "authoritative", "relevance": "high"}]}
    lead = Lead(surefoot, "deep-research", QUESTION, "--preset", "deep", "--debate", "off", "--html")
    assert_same_as_markdown(lead.play({"search-1": found, "read-1": {"claims": [lift(pages)]}}))
    assert "Tier: authoritative" in texts(parsed(lead), ".about")[0]


def test_an_archived_source_links_to_the_copy_and_names_the_original(surefoot, site, pages):
    snapshot = site.archive(pages.maker)
    page = parsed(research(surefoot, [lift(pages)], None, "--html"))
    assert page.css_first(".name a").attrs["href"] == snapshot
    assert f"archived copy of {pages.maker}" in texts(page, ".about")[0]


def test_a_run_that_found_nothing_says_so(surefoot, site):
    page = parsed(research(surefoot, [], None, "--html"))
    assert "Nothing found" in texts(page, ".answer")[0]
    assert texts(page, "#sources p") == ["None."]


def test_a_local_run_cites_file_and_line_and_shows_no_secret_or_folder(surefoot, tmp_path):
    secret = "ghp_" + "aB3dE5fG7h" * 3 + "123456"
    surefoot.write("docs/net.md", f"token = {secret}\n{TIMEOUT}\n")
    lead = Lead(surefoot, "research", "When do requests time out?", "--html")
    assert_same_as_markdown(lead.play({"author": {"claims": [claim(TIMEOUT, "docs/net.md")]}}))
    page = parsed(lead)
    assert texts(page, ".cite") == ["docs/net.md:2 [1]"]
    assert [text for text in (secret, str(tmp_path), "citation-liveness") if text in page.html] == []
    assert not page.css("a:not([href^='#'])")


def test_a_file_outside_the_project_is_shown_without_its_folder(surefoot, tmp_path):
    notes = surefoot.write("~/notes/net.md", TIMEOUT)
    lead = Lead(surefoot, "research", "When do requests time out?", "--scope", notes.parent, "--html")
    page = parsed(lead.play({"author": {"claims": [claim(TIMEOUT, str(notes))]}}))
    assert texts(page, ".cite") == ["…/notes/net.md:1 [1]"]
    assert tmp_path.name not in page.html


@pytest.mark.parametrize("root", ["/home/kim/app", "C:\\Users\\kim\\app"])
def test_the_projects_folder_is_left_out_of_any_text(root):
    page = LexborHTMLParser(page_of(Section("Method", (Point(f"Could not open {root}/a.py"),)), root=root))
    assert texts(page, ".points")[0].replace("\\", "/") == "Could not open …/app/a.py"


def test_one_quote_on_two_lines_opens_at_each():
    twice = tuple(Evidence("a.py", "retry()", "matched", lines=(line, line)) for line in (3, 9))
    html = page_of(Section("Answer", (Point("Twice.", evidence=twice),)), sources=[Source("a.py", "file", TODAY)])
    page = LexborHTMLParser(html)
    assert [texts(page, f"{cite.attrs['href']} figcaption") for cite in page.css(".cite")] == [["a.py:3"], ["a.py:9"]]


@pytest.mark.parametrize("address", ["javascript:alert(1)", "data:text/html,x", "file:///etc/hosts", "//a.example"])
def test_only_web_addresses_become_links(address):
    source = Source("https://a.example/", "url", TODAY, snapshot=address)
    point = Point(LIFT, evidence=(Evidence(source.ref, LIFT, "matched"),))
    page = LexborHTMLParser(page_of(Section("Answer", (point,)), sources=[source]))
    assert not page.css("a:not([href^='#'])")
    assert address in page.body.text()


def aged(published, recheck):
    return {"published": published, "recheck": recheck and date.fromisoformat(recheck)}


@pytest.mark.parametrize(
    ("entry", "overdue", "caption"),
    [
        (aged("2025-01", "2025-04-01"), True, "overdue by 11 months"),
        (aged("2025-12-01", TODAY), True, "due now"),
        (aged("2026", "2026-03-02"), False, "due in 1 day"),
        (aged(None, "2026-09-01"), False, "due in 6 months"),
        (aged("2020", None), False, "no re-check date"),
        (aged(None, None), False, "age unknown"),
    ],
)
def test_the_timeline_says_when_each_claim_is_due(entry, overdue, caption):
    section = Section("Staleness", table=Table(("Claim",), (("It lifts.",),)), data={"timeline": [entry]})
    page = LexborHTMLParser(page_of(section))
    assert (texts(page, "td.when"), bool(page.css(".late"))) == ([caption], overdue)


def test_the_timeline_keeps_its_scale_whatever_the_dates():
    line = timeline([aged("1970", "9999-12-31"), aged("2025-03-01", "2025-09-01")], date.fromisoformat(TODAY))
    ancient, recent = line.bars
    assert 0 < ancient.start < recent.start < recent.end - 4 < line.today < ancient.end < 100
    assert recent.start < line.ticks[2028] and len(line.ticks) <= 5
