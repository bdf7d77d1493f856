import pytest

from tests.support.lead import claim
from tests.support.pumps import DOUBT, LIFT, TESTED, lift, research, review


@pytest.fixture
def mixed(surefoot, site, pages):
    """A finished web run with a verified, a stale, a relayed and a disputed claim."""
    paywall = site.add("/paid", "Subscribe.", host=5, status=403)
    quotes = [{"source": pages.maker, "quote": LIFT}, {"source": pages.lab, "quote": TESTED}]
    claims = [
        lift(pages, evidence=quotes),
        claim("It draws 3 kW.", pages.maker, key="c2", claim_class="versions"),
        claim("It costs 900 euros.", paywall, key="c3"),
        claim(TESTED, pages.lab, key="c4"),
    ]
    script = {"follow-up-1": {"reviews": [review("draft.4", "challenged", pages.forum, DOUBT)]}}
    return research(surefoot, claims, script, "--type", "technical", "--html")
