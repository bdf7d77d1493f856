import random
from collections import Counter

from surefoot.workflows.deep_research.triage import RELEVANCE, TIERS, Candidate, triage


def candidates(rng):
    return [
        Candidate(
            f"https://www.site{rng.randint(1, 5)}.com/{number}#part",
            rng.choice(["Q1", "Q2", "Q3"]),
            rng.choice(TIERS),
            rng.choice(RELEVANCE),
            rng.random() < 0.1,
        )
        for number in range(rng.randint(0, 40))
    ]


def test_triage_keeps_its_caps_and_its_reserved_places_and_accounts_for_the_rest():
    rng = random.Random(4)
    for _ in range(300):
        given, limit = candidates(rng), rng.randint(2, 20)
        result = triage(given + given[:3], limit, 3, ["site1.com"], {})
        chosen, usable = result.chosen, [each for each in given if each.tier != "unreliable"]
        sites = Counter(each.url.split("/")[2] for each in chosen if "site1" not in each.url)
        assert len(chosen) <= limit
        assert max(sites.values(), default=0) <= 3
        assert sorted([*(each.url for each in chosen), *result.cut]) == sorted(each.url[:-5] for each in given)
        assert all(each.tier != "unreliable" for each in chosen)
        assert any(each.contrarian for each in chosen) == any(each.contrarian for each in usable)
        assert any(each.tier == "authoritative" for each in chosen) == any(
            each.tier == "authoritative" for each in usable
        )


def test_the_better_of_two_copies_is_kept():
    copy, original = Candidate("https://a.com/x", "Q1", "weak"), Candidate("https://b.com/x", "Q1", "reputable")
    assert triage([copy, original], 9, 3, [], {original.url: [copy.url]}).chosen == (original,)


def test_the_contrarian_place_is_not_spent_on_a_page_that_every_query_found():
    usual = [Candidate(f"https://site{number}.com/", "Q1", "authoritative") for number in range(3)]
    dissent = Candidate("https://blog.example/", "Q1", "weak", contrarian=True)
    again = Candidate(usual[0].url, "Q1", "authoritative", contrarian=True)
    assert triage([*usual, again, dissent], 2, 3, [], {}).chosen == (usual[0], dissent)
