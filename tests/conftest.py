import pytest

from tests.support.cli import Surefoot
from tests.support.pumps import publish
from tests.support.site import Site


@pytest.fixture(autouse=True)
def no_browser(monkeypatch):
    monkeypatch.setenv("SUREFOOT_BROWSER", "off")


@pytest.fixture
def surefoot(tmp_path):
    """The installed program, in an empty project with a scratch home and a bare environment."""
    return Surefoot(tmp_path)


@pytest.fixture
def site(surefoot):
    """A loopback web that `surefoot` is set up to search and read."""
    with Site() as site:
        surefoot.env |= site.env
        yield site


@pytest.fixture
def pages(site):
    return publish(site)
