"""Seeded mixes and long repeats of everything that the readers look for."""

import random

import pytest

from surefoot.audit.result import audit_report, to_json
from surefoot.documents.reports.load import parse_report

A, B = "https://a.example/p", "https://b.example/p"
PIECES = [
    *"\n\n \t|.[]()*`1²。।^\u200b",
    *("\n\n", "Word", "1. ", "- ", "```", "|-|-|\n", "## Sources\n", "![", "\x1b[1m", "&#9;"),
    *("[1]", "[^2]", "[2]: ", A, f"[x]({B})", "`a.py:1`", "【1†】"),
    *("<sup>", "</sup>", "<br>", "<table><tr><td>", "<p>"),
]


def test_any_jumble_is_audited_and_every_cited_page_is_a_source():
    chance = random.Random(1)
    for _ in range(1500):
        text = "".join(chance.choices(PIECES, k=chance.randrange(25)))
        result = to_json(audit_report(parse_report(f"\ufeff{text}".encode(), "report"), None), frozenset())
        assert bool(result["sources"]) >= any(citation["urls"] for citation in result["citations"]), text


@pytest.mark.parametrize("piece", ["[", "![", "[a", "[a](", "(", "*", "<", "“", "^1", "a/", "\u200b", "1,", "[[]"])
def test_a_long_repeat_hides_no_citation_after_it(piece):
    text = f"Noise {piece * 3000} ends. Pumps last longer ([Guide]({A}))."
    citation = parse_report(text.encode(), "report").citations[-1]
    assert (citation.sentence, citation.urls) == ("Pumps last longer.", [A])


def test_many_markers_may_lead_to_one_entry_of_many_addresses():
    urls = [f"{A}{number}" for number in range(200)]
    text = "Pumps last [1].\n\n" * 200 + "## Sources\n\n1. All\n" + "\n".join(urls)
    assert [citation.urls for citation in parse_report(text.encode(), "report").citations] == [urls] * 200
