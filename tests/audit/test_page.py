import pytest

from tests.support.browser import PHONE, background, open_page, scrolls_sideways
from tests.support.site import article

HOSTILE = "&lt;img src=https://x.example/a onerror=alert(1)&gt;"


@pytest.fixture
def written(surefoot, site):
    url = site.add("/" + "long" * 60, article("Pumps", f"The Acme pump moved 1,250 litres of water. {HOSTILE}"))
    paragraphs = [
        f"# Pumps {HOSTILE.replace('https://x.example/', '')}",
        f"The Acme pump moved 1,250 litres ([A]({url})). [Click](javascript:alert(1))",
        "| # | Pump | Trial |\n|---|---|---|\n| 1 | Zenith | Untried |\n| 2 | `Acme` | It moved 1,520 litres [7] |",
        "Sales rose 35%.",
        f"## Sources\n\n[7] {url}\n\n> The Acme pump moved 1,250 litres of oil.",
    ]
    report = surefoot.write("report.md", "\n\n".join(paragraphs))
    surefoot("audit", "report.md", "--html", code=1)
    return report.with_suffix(".audit.html")


def test_outside_text_stays_text_and_the_page_can_be_written_again(surefoot, written):
    page = written.read_text(encoding="utf-8")
    assert "&lt;img src=" in page
    assert "<img" not in page
    assert "javascript:" not in page
    surefoot("audit", "report.md", "--html", written, code=1)


def test_a_problem_shows_the_deciding_words_and_opens_its_note(written):
    with open_page(written) as page:
        assert page.locator(".problems mark").all_inner_texts() == ["of water", "1,250"]
        found, mismatch, _ = page.locator(".report .note").all()
        assert not found.locator("blockquote").is_visible()
        found.locator("summary").press("Enter")
        assert found.locator("blockquote").is_visible()
        mismatch.locator("summary").press("Enter")
        page.get_by_role("link", name="line 8").press("Enter")
        assert mismatch.locator("mark").is_visible()
        page.get_by_role("link", name="line 16").press("Enter")
        assert "litres of oil" in page.locator("tr:target").inner_text()
        assert background(page) > 0.9


def test_tables_and_the_reports_own_numbers_are_kept_and_the_filter_hides_no_problem(written):
    with open_page(written) as page:
        rows = page.locator(".report tr:not(.row-notes)")
        cells = [["#", "Pump", "Trial"], ["1", "Zenith", "Untried"], ["2", "Acme", "It moved 1,520 litres [7]"]]
        assert [row.locator("th, td").all_inner_texts() for row in rows.all()] == cells
        page.get_by_label("Only paragraphs with problems").press("Space")
        assert [row.is_visible() for row in rows.all()] == [True, False, True]
        assert page.locator(".report .text:visible").all_inner_texts() == ["Sales rose 35%."]


def test_it_prints_whole(written):
    with open_page(written) as page:
        page.get_by_label("Only paragraphs with problems").check()
        page.emulate_media(media="print")
        hidden = "(nodes) => nodes.filter((node) => !node.checkVisibility()).map((node) => node.textContent)"
        assert page.locator("main :is(p, blockquote, td)").evaluate_all(hidden) == []


def test_on_a_phone_the_first_problem_is_on_the_first_screen(written):
    with open_page(written, PHONE, "dark") as page:
        first = page.locator(".problems li").first.bounding_box()
        assert first["y"] + first["height"] <= PHONE["height"]
        assert not scrolls_sideways(page)
        assert background(page) < 0.2
