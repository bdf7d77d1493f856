import re

import pytest

from tests.support.pumps import research


@pytest.fixture
def lead(surefoot, pages):
    """A web run whose author has read the maker's page: `lead.lift` and `lead.power` are its passages."""
    lead = research(surefoot, [], until="draft")
    printed = lead.work("draft", "read", pages.maker).stdout
    lead.lift, lead.power = (re.search(rf"\[(s1\.\d+)\] .*{word}", printed)[1] for word in ("lifts", "draws"))
    return lead
