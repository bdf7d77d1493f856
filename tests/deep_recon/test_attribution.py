"""Which page a claim in another tool's ledger rested on."""

import pytest

from surefoot.workflows.deep_recon.bmad import takeover
from surefoot.workflows.deep_recon.bmad.attribution import Passage, attribute

ROWS = [
    Passage("Aqua lifts water 120 m at most", ("1",), ("https://aqua.test/specs",)),
    Passage("Aqua seals wear out in sandy wells", ("2",), ("https://code.test/aqua/issues/77",), "aqua/firmware#77"),
    Passage("Boro needs three-phase mains", ("3",), ("https://boro.test/install",)),
    Passage("Our own well is 90 m deep and sandy", ("4",)),
    Passage("Prices and warranty terms", ("5",), ("https://shop.test/pumps",)),
]


def numbers(claims, digests=()):
    found = attribute([Passage(text, tuple(ref.split(","))) for ref, text in claims], ROWS, digests)
    by_link = {row.links[0]: row.numbers[0] for row in ROWS if row.links}
    return [",".join(by_link.get(link, link) for link in links) for links in found]


@pytest.mark.parametrize(
    ("text", "row"),
    [
        ("The Aqua pump lifts water 120 m at most, says its maker.", "1"),
        ("One owner had to change the seals twice (aqua/firmware#77).", "2"),
        ("Boro's guide at boro.test/install asks for other mains than ours.", "3"),
        ("The Cora pump lifts water 120 m at most.", ""),
        ("The Aqua pump lifts water 150 m at most.", ""),
        ("Nobody has shown how Aqua does in sandy water.", ""),
        ("Our own well is 90 m deep and sandy, which wears Aqua seals.", ""),
        ("It serves its page on http://localhost only.", ""),
    ],
)
def test_a_claim_gets_the_row_that_it_names_or_restates_and_otherwise_none(text, row):
    assert numbers([("", text)]) == [row]


def test_refs_are_the_appendixs_numbers_where_the_words_bear_that_out():
    claims = [
        ("3", "Boro won't run on our mains."),
        ("5", "The warranty is short."),
        ("1,2", "Aqua: 120 m, if no seals wear"),
    ]
    assert numbers([*claims, ("2", "Delivery takes a month.")]) == ["3", "5", "1,2", ""]


def test_refs_that_count_their_own_way_give_no_source():
    assert numbers([("1", "Aqua seals are weak."), ("2", "Aqua lifts enough."), ("3", "Boro is loud.")]) == ["", "", ""]


def test_refs_that_drift_from_the_appendix_count_only_until_they_do():
    claims = [("1", "Aqua lifts enough."), ("2", "Its seals wear."), ("3", "Boro needs other mains.")]
    assert numbers([*claims, ("4", "Boro is loud."), ("5", "Our well is deep, whatever the terms.")]) == [
        "1",
        "2",
        "3",
        "",
        "",
    ]


def test_a_digest_leads_to_a_row_or_a_page(tmp_path):
    (tmp_path / "digests").mkdir()
    (tmp_path / "digests/cost-r1-1.md").write_text(
        "- The shop gives two years of cover on every pump. Source: shop.test/pumps, accessed in May.\n"
        "- claim: Boro hums at 60 dB under load\n  source: [Lab](https://lab.test/noise)\n"
        "- Its panel listens on http://localhost with no password at all.\n"
    )
    claims = ["The shop gives two years of cover.", "Boro hums at 60 dB.", "Its panel listens with no password."]
    found = numbers([("", text) for text in claims], list(takeover.digest_items(tmp_path)))
    assert found == ["5", "https://lab.test/noise", ""]
