import pytest

from tests.support.lead import prove_all
from tests.support.pumps import LIFT, TESTED, research

DRAFT = f"""# How high the pump lifts

{LIFT} [@q1; @q2] Its motor takes 3 kW. [@q3] It costs 900 euros. [@q4]

## Figures

| Who | Height |
|---|---|
| The maker | 120 m at most [@q1] |
| The lab | 120 m **and no more** [@q2] |

## Setting it up

1. Stay under 120 m. [@q1]
2. Run it dry first. [@q1]
3. Set `limit` a little lower, by 10 m or so. [@reasoning]

```sh
pump --limit 110 < well
```

It may be loud. [@unconfirmed]
"""


@pytest.fixture
def mixed(surefoot, site, pages):
    """A finished web run with a table, steps and code, and a stale, a relayed, an unconfirmed and a withheld unit."""
    paywall = site.add("/paid", "Subscribe.", host=5, status=403)
    said = [(pages.maker, LIFT), (pages.lab, TESTED), (pages.maker, "It draws 3 kW."), (paywall, "It costs 900 euros.")]
    quotes = [{"id": f"q{number}", "source": url, "quote": quote} for number, (url, quote) in enumerate(said, 1)]

    def prove(given):
        reviews = prove_all(given, {"dry": "not-shown", "loud": "not-shown"})["reviews"]
        return {"reviews": [row | ({"claim_class": "versions"} if "3 kW" in row["quote"] else {}) for row in reviews]}

    script = {"draft": {"markdown": DRAFT, "quotes": quotes}, "proofreader": prove}
    return research(surefoot, [], script, "--type", "technical", "--html")
