"""The page in a real browser. `open_page` fails a test on any request, script error or breach of the policy."""

import html
import random

from surefoot.evidence.matrix import Candidate, Criterion, Matrix, rank, weight_flip
from tests.briefing.pages import briefing_of, matrix_section, page_of, saved
from tests.support.browser import PHONE, background, open_page, scrolls_sideways
from tests.support.lead import Lead, claim
from tests.support.pumps import LIFT
from tests.support.site import article

MARKUP = '</script></style></title><img src=x onerror="alert()"><b>bold</b> {{ x }}'
CRITERIA = (Criterion("Lift", 9), Criterion("Price", 1))
PUMPS = Matrix(
    CRITERIA,
    (
        Candidate("Acme", {"Lift": 5, "Price": 2}),
        Candidate(MARKUP, {"Lift": 3, "Price": None}, {"Sold here": "pass"}),
        Candidate("Zenith", {"Lift": 5, "Price": 5}, {"Certified": "fail"}),
    ),
)


def style(page, selector, name):
    return page.locator(selector).first.evaluate("(node, name) => getComputedStyle(node)[name]", name)


def test_a_citation_opens_its_quote_in_context_from_the_keyboard(mixed, pages):
    with open_page(briefing_of(mixed)) as page:
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        dialog = page.get_by_role("dialog")
        assert dialog.locator("mark").inner_text() == LIFT
        assert "It draws 3 kW." in dialog.inner_text()
        assert dialog.get_by_text("Open at this quote").get_attribute("href").startswith(f"{pages.maker}#:~:text=")
        page.keyboard.press("Escape")
        assert (dialog.is_visible(), page.locator(":focus").inner_text()) == (False, "[1]")


def test_the_dialog_outlasts_a_drag_and_a_double_click_and_holds_the_page_still(mixed):
    with open_page(briefing_of(mixed), {"width": 1280, "height": 500}) as page:
        dialog = page.get_by_role("dialog")
        page.locator(".cite").first.dblclick()
        assert dialog.is_visible()
        dialog.locator("mark").first.hover(position={"x": 2, "y": 8})
        page.mouse.down()
        page.mouse.move(1270, 490, steps=3)
        page.mouse.up()
        assert dialog.is_visible()
        assert page.evaluate("getSelection().toString()")
        top = page.evaluate("scrollY")
        page.mouse.wheel(0, 300)
        page.wait_for_timeout(300)
        assert page.evaluate("scrollY") == top
        page.mouse.click(5, 5)
        assert not dialog.is_visible()
        assert style(page, "html", "overflowY") == "visible"


def test_on_a_phone_a_citation_is_easy_to_hit_and_shows_whole_words_and_a_whole_address(surefoot, site):
    filler = "Extraordinarily uncharacteristic misunderstandings " * 6
    url = site.add("/" + "long-path/" * 12, article("Pumps", f"{filler}. {LIFT} {filler}."))
    lead = Lead(surefoot, "deep-research", "How high?", "--preset", "quick", "--html")
    lead.play({"draft": {"claims": [claim(LIFT, url)]}})
    with open_page(briefing_of(lead), PHONE) as page:
        target = page.locator(".cite").first.bounding_box()
        assert min(target["width"], target["height"]) >= 44
        page.locator(".cite").first.click()
        context = " ".join(page.locator("dialog .context").all_inner_texts())
        assert set(context.replace("…", " ").replace(".", " ").split()) == set(filler.split())
        assert page.locator("dialog .address").evaluate("(node) => node.scrollWidth <= node.clientWidth")


def test_the_marked_sentences_are_listed_and_each_leads_to_its_place(mixed):
    with open_page(briefing_of(mixed)) as page:
        page.locator("nav").get_by_text("Marked sentences").click()
        listed = page.locator("#marked")
        assert LIFT not in listed.inner_text()
        assert all(listed.locator(f".badge.{tone}").count() for tone in ("relayed", "stale", "doubted"))
        assert listed.get_by_role("link", name="Setting it up").count() == 1
        listed.get_by_role("link", name="900 euros").first.click()
        assert "900 euros" in page.locator(".said:target").inner_text()


def test_doubt_stands_out_more_than_reasoning_and_not_by_colour_alone(mixed):
    with open_page(briefing_of(mixed)) as page:
        assert [style(page, ".badge.reasoning", name) for name in ("fontWeight", "borderStyle")] == ["400", "none"]
        for tone in ("unverified", "unconfirmed", "relayed", "stale", "doubted"):
            assert int(style(page, f".badge.{tone}", "fontWeight")) >= 600
            assert style(page, f".badge.{tone}", "borderStyle") != "none"
        assert style(page, ".badge.doubted", "backgroundColor") == style(page, ".badge.doubted", "borderColor")


def test_dark_print_and_phone(mixed):
    with open_page(briefing_of(mixed), PHONE) as page:
        assert (background(page) > 0.9, scrolls_sideways(page)) == (True, False)
        page.emulate_media(color_scheme="dark")
        assert background(page) < 0.2
        page.emulate_media(media="print")
        assert (background(page), page.locator("nav").is_visible()) == (1, False)
        assert page.locator(".address").first.is_visible()


def test_with_no_script_a_citation_leads_to_its_quote_and_the_matrix_has_its_totals(mixed, tmp_path):
    with open_page(briefing_of(mixed)) as scripted:
        page = scripted.context.browser.new_page(java_script_enabled=False)
        page.goto(scripted.url)
        page.locator(".cite").first.click()
        assert "It draws 3 kW." in page.locator(":target").inner_text()
        page.goto(saved(tmp_path, page_of(matrix_section(PUMPS))).as_uri())
        assert page.locator(".total").all_inner_texts() == ["4.70", "3.00 (2.80 to 3.20)", "cut"]
        assert not page.get_by_role("slider").count()


def test_markup_in_a_title_quote_or_url_stays_text(surefoot, site):
    url = site.add("/a'%22%3E%3Cb%3E" + "x" * 200, article(html.escape(MARKUP), html.escape(f"It says {MARKUP}")))
    lead = Lead(surefoot, "deep-research", f"Why {MARKUP}?", "--preset", "quick", "--html")
    lead.play({"draft": {"claims": [claim(f"It says {MARKUP}", url.replace("%22%3E%3Cb%3E", '"><b>'))]}})
    with open_page(briefing_of(lead), PHONE) as page:
        page.locator(".cite").click()
        for selector in ("h1", ".said", "dialog .name", "dialog mark"):
            assert MARKUP in page.locator(selector).first.inner_text()
        assert (page.title(), page.locator("dialog .name a").get_attribute("href")) == (f"Why {MARKUP}?", url)
        assert (page.locator("img, b").count(), page.locator("script").count()) == (0, 1)
        assert not scrolls_sideways(page)


def test_the_policy_stops_markup_that_reached_the_page_some_other_way(tmp_path, site):
    planted = f'<body><script>document.title = "ran"</script><img src="{site.url("/pixel")}">'
    with open_page(saved(tmp_path, page_of())) as clean:
        page = clean.context.browser.new_page()
        page.goto(saved(tmp_path, page_of().replace("<body>", planted)).as_uri())
        assert (page.title(), site.requests) == ("A title", {})


def test_a_slider_changes_the_winner_where_the_engine_says_and_reset_undoes_it(tmp_path):
    with open_page(saved(tmp_path, page_of(matrix_section(PUMPS))), PHONE) as page:
        flip, verdict = weight_flip(PUMPS), page.get_by_role("status")
        slider = page.get_by_role("slider", name=flip.criterion)
        slider.fill(str(flip.now - 1))
        assert f"Acme and {MARKUP} tie" in verdict.inner_text()
        slider.press("ArrowRight")
        assert f"With your weights, {MARKUP} leads" in verdict.inner_text()
        assert page.locator(".who").all_inner_texts() == [MARKUP, "Acme", "Zenith"]
        assert page.locator("td.weight").all_inner_texts() == ["9", "19"]
        assert (page.locator("img").count(), scrolls_sideways(page)) == (0, False)
        page.get_by_role("button", name="Reset").press("Enter")
        assert (verdict.inner_text(), slider.input_value()) == ("With the agreed weights, Acme leads.", "1")


SHOWN_FOR_WEIGHTS = """(matrix, trials) => trials.map((weights) => {
  const texts = (selector) => [...matrix.querySelectorAll(selector)].map((node) => node.textContent);
  matrix.querySelectorAll("input").forEach((slider, row) => (slider.value = weights[row]));
  matrix.querySelector("form").dispatchEvent(new Event("input"));
  return [texts(".who"), texts(".total"), texts(".leads .who"), texts("tfoot td").slice(2)];
})"""


def computed(matrix):
    outcome = rank(matrix)
    totals = {total.name: total.text for total in outcome.ranking}
    totals |= {each.name: "unknown" for each in outcome.unscored} | {each.name: "cut" for each in outcome.cut}
    in_columns = [totals[candidate.name] for candidate in matrix.candidates]
    return [list(totals), list(totals.values()), [total.name for total in outcome.leaders], in_columns]


def test_the_script_agrees_with_the_engine(tmp_path):
    draw = random.Random(3)

    def weighted(weights, candidates):
        return Matrix(tuple(map(Criterion, "xyz", weights)), candidates)

    def candidate(name):
        scores = {criterion: draw.choice([None, None, 1, 2, 3, 4, 5]) for criterion in "xyz"}
        return Candidate(name, scores, {"gate": draw.choice(["pass", "pass", "unknown", "fail"])})

    fields = [tuple(map(candidate, "abcde")) for _ in range(20)]
    trials = [[0, 0, 0], [1, 0, 0], *([draw.randint(0, 10) for _ in "xyz"] for _ in range(40))]
    with open_page(saved(tmp_path, page_of(*(matrix_section(weighted([1, 1, 1], f)) for f in fields)))) as page:
        for field, shown in zip(fields, page.locator(".matrix").all(), strict=True):
            assert shown.evaluate(SHOWN_FOR_WEIGHTS, trials) == [computed(weighted(w, field)) for w in trials]
