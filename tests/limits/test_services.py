"""The limits on what a service, a server's pause or a page's scripts may ask of us."""

import pytest

from surefoot import limits
from surefoot.sources.deadline import Deadline
from surefoot.sources.fetch import fetch
from surefoot.sources.pauses import Pace
from tests.sources.conftest import apis, names  # noqa: F401
from tests.sources.test_readers import ISSUE, QUESTION, network, read  # noqa: F401
from tests.sources.test_rendering import FACT, OWN, browser, shell, web  # noqa: F401
from tests.sources.wire import failure

# ruff: noqa: F811 (the fixtures are the readers' own)


def test_github_comment_pages(network, monkeypatch):
    monkeypatch.setattr(limits, "GITHUB_COMMENT_PAGES", 1)
    assert "Only the first 100 comments could be read. The limit" in read(ISSUE, network).document.text


def test_stackexchange_pages(network, monkeypatch):
    monkeypatch.setattr(limits, "STACKEXCHANGE_PAGES", 1)
    assert "Only the answers with the most votes" in read(QUESTION, network).document.text


def test_package_versions(network, monkeypatch):
    monkeypatch.setattr(limits, "PACKAGE_VERSIONS", 1)
    assert "the newest 1 of 3" in read("pkg:pypi/pump@0.28.0", network).document.text


def test_package_advisories(network, monkeypatch):
    monkeypatch.setattr(limits, "PACKAGE_ADVISORIES", 0)
    text = read("pkg:pypi/pump@0.28.0", network).document.text
    assert "1 known advisory: GHSA-1" in text and "Pump leaks" not in text


def test_pause_seconds():
    (pace := Pace("http://pumps.example")).hold(1000 * limits.PAUSE_SECONDS)
    assert f"left alone for {limits.PAUSE_SECONDS // 60} minutes" in str(failure(pace.wait, Deadline(1)))


@pytest.fixture
def second_request_fails(web, browser):
    def check():
        server = web(shell(f"await fetch('/more').catch(() => {{ root.textContent = '{FACT}' }})"))
        return fetch(server.url + "/", OWN, timeout=60).document.text == FACT and len(server.asked) == 2

    return check


def test_browser_requests(second_request_fails, monkeypatch):
    monkeypatch.setattr(limits, "BROWSER_REQUESTS", 2)
    assert second_request_fails()


def test_browser_bytes(second_request_fails, monkeypatch):
    monkeypatch.setattr(limits, "BROWSER_BYTES", 10)
    assert second_request_fails()
