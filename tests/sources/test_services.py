import json
import time
from dataclasses import replace
from unittest import mock

import pytest

from surefoot.sources import archive, pauses, providers, search
from surefoot.sources.fetch import fetch
from surefoot.sources.hits import Hit
from surefoot.sources.network import Network
from surefoot.sources.papers import is_preprint, retraction
from tests.sources.wire import LOOPBACK, failure, html_reply, json_reply, redirect, reply

PAGE = "https://a.example/x?a=1&b=2+3"
RESULT = {"url": PAGE, "title": "Tides &amp; <strong>power</strong>\x1b", "content": "a\nb", "description": "a\nb"}
HIT = Hit(PAGE, "Tides & power", "a b")
BRAVE_FOUND = json_reply({"type": "search", "web": {"results": [RESULT]}})
NOT_ARCHIVED = json_reply({"archived_snapshots": {}})
KEYED = Network(brave_api_key="key", allow_hosts=("127.0.0.1",))


@pytest.fixture
def stand_in(serve, monkeypatch):
    def start(module, name, *answers):
        server = serve(*answers)
        monkeypatch.setattr(module, name, server.url)
        return server

    return start


@pytest.mark.parametrize("suffix", ["", "/", "/search"])
def test_searxng_is_trusted_on_its_own_host_and_bad_rows_are_dropped(serve, suffix):
    server = serve(json_reply({"results": [RESULT, RESULT, {"url": "javascript:x"}, {}, 7]}))
    network = Network(searxng_url=server.url.replace("//", "//me:pw@") + suffix)
    assert search.search("!!g css !important ::before a!=b", network).hits == [HIT]
    [asked] = server.asked
    assert asked.target.startswith("/search?") and asked.query == {
        "q": '"!!g" css "!important" "::before" a!=b',
        "format": "json",
    }
    assert asked.headers["Authorization"] == "Basic bWU6cHc=" and "Accept-Language" not in asked.headers


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (reply(status=403), "search.formats"),
        (reply(status=429, Retry_After=999), "limiter"),
        (html_reply("<p>Welcome"), "Check its URL"),
        (json_reply([]), "Check its URL"),
        (json_reply({"results": [], "unresponsive_engines": [["google", "CAPTCHA"]]}), "google, CAPTCHA"),
        (redirect("http://localhost/"), "not a public address"),
    ],
)
def test_a_search_outage_is_not_an_empty_result(serve, answer, message):
    assert message in str(failure(search.search, "tides", Network(searxng_url=serve(answer).url)))


@pytest.mark.parametrize(
    ("query", "sent"),
    [("latency <100 ms <b>", 'latency "<100" ms <b>'), ("tide " * 5000, " ".join(["tide"] * 50))],
    ids=len,
)
def test_searxng_gets_no_time_out_and_no_endless_query(serve, query, sent):
    server = serve(json_reply({"results": []}))
    search.search(query, Network(searxng_url=server.url))
    assert server.asked[0].query["q"] == sent


@pytest.mark.parametrize("query", ["!! :", "\x1b"])
def test_a_query_with_nothing_left_of_it_is_not_sent(serve, query):
    server = serve(reply(status=400))
    assert (search.search(query, Network(searxng_url=server.url)).hits, server.asked) == ([], [])


def test_nothing_found_is_an_empty_result(serve, stand_in):
    stand_in(providers, "BRAVE_URL", json_reply({"type": "search"}))
    assert search.search("tides", KEYED).hits == []
    assert search.search("tides", Network(searxng_url=serve(json_reply({"results": []})).url)).hits == []


def test_no_provider_says_what_to_set():
    assert search.provider(Network()) is None
    assert "BRAVE_API_KEY" in str(failure(search.search, "tides", Network()))


def test_brave_gets_a_query_within_its_limits_and_is_retried(stand_in):
    server = stand_in(providers, "BRAVE_URL", reply(status=429, X_RateLimit_Remaining="0, 900"), BRAVE_FOUND)
    assert search.search("word " * 99, KEYED).hits == [HIT]
    assert len(server.asked[1].query["q"].split()) == 50
    assert server.asked[1].headers["X-Subscription-Token"] == "key"


def test_a_spent_monthly_quota_is_not_retried(stand_in):
    spent = reply(status=429, X_RateLimit_Limit="1, 2000", X_RateLimit_Remaining="1, 0", X_RateLimit_Reset="1, 99999")
    server = stand_in(providers, "BRAVE_URL", spent)
    assert "quota" in str(failure(search.search, "tides", KEYED))
    assert len(server.asked) == 1


def test_the_key_does_not_follow_a_redirect(serve, stand_in):
    other = serve(BRAVE_FOUND)
    stand_in(providers, "BRAVE_URL", redirect(other.url))
    assert search.search("tides", KEYED).hits == [HIT]
    assert "X-Subscription-Token" not in other.asked[0].headers


def test_a_paid_provider_stands_in_only_when_asked_to(serve, stand_in):
    brave = stand_in(providers, "BRAVE_URL", BRAVE_FOUND)
    both = replace(KEYED, searxng_url=serve(reply(status=500)).url)
    assert "SearXNG" in str(failure(search.search, "tides", both))
    assert (brave.asked, search.paid_note(both, 40)) == ([], "")
    asked = replace(both, search_providers=("searxng", "brave"))
    assert search.search("tides", asked).hits == [HIT]
    assert (
        search.paid_note(asked, 40)
        == "Web searches go to Brave, which bills your key by the search: at most 40 searches."
    )


def test_a_run_pays_no_provider_that_its_plan_does_not_name(stand_in):
    brave = stand_in(providers, "BRAVE_URL", BRAVE_FOUND)
    assert "plan" in str(failure(search.search, "tides", replace(KEYED, approved=("searxng",)))) and not brave.asked
    assert search.search("tides", replace(KEYED, approved=("brave",))).hits == [HIT]


@pytest.mark.parametrize(
    ("query", "given", "sent"),
    [
        ("Wie hoch ist die Flut", "", "de"),
        ("潮の高さ", "", "jp"),
        ("height of 潮汐", "", None),
        ("MIT licence", "", None),
        ("Flut", "DE", "de"),
    ],
)
def test_brave_searches_in_the_querys_language_and_owns_up_to_a_respelling(stand_in, query, given, sent):
    answer = {
        "type": "search",
        "query": {"altered": "flute"},
        "web": {"results": [RESULT | {"page_age": "2023-04-12T14:22:41"}]},
    }
    server = stand_in(providers, "BRAVE_URL", json_reply(answer))
    found = search.search(query, KEYED, language=given)
    assert (server.asked[0].query.get("search_lang"), found.hits[0].date) == (sent, "2023-04-12")
    assert "searched for: flute" in found.note


@pytest.mark.parametrize(
    ("name", "header", "value"), [("tavily", "Authorization", "Bearer k"), ("exa", "x-api-key", "k")]
)
def test_tavily_and_exa(apis, name, header, value):
    network = Network(**apis.settings, **{f"{name}_api_key": "k"})
    assert "HTTP 404" in str(failure(search.search, "tides", network))
    apis.routes[f"/{name}/search"] = {"results": [RESULT | {"highlights": ["a b"]}]}
    assert search.search("css !important", network).hits == [HIT]
    assert (json.loads(apis.asked[1].content)["query"], apis.asked[1].headers[header]) == ("css !important", value)


def test_a_service_on_this_machine_is_reached_past_any_proxy(serve, monkeypatch):
    proxy = serve(reply(status=502))
    monkeypatch.setenv("ALL_PROXY", proxy.url)
    assert search.search("tides", Network(searxng_url=serve(json_reply({"results": [RESULT]})).url)).hits == [HIT]


def test_a_set_up_with_no_search_at_all_is_known_beforehand(tmp_path):
    bedrock = {"CLAUDE_CODE_USE_BEDROCK": "1", "CODEX_HOME": str(tmp_path)}
    assert "SUREFOOT_SEARXNG_URL" in search.blind_note(Network(), "claude", bedrock)
    others = [(KEYED, "claude", bedrock), (Network(), "codex", bedrock), (Network(), "claude", {})]
    assert not any(search.blind_note(*set_up) for set_up in others)
    for has_search in ("true", "false"):
        config = f'model_provider = "own"\n[model_providers.own]\nsupports_standalone_web_search = {has_search}'
        (tmp_path / "config.toml").write_text(config)
        assert bool(search.blind_note(Network(), "codex", bedrock)) == (has_search == "false")


def test_a_snapshot_is_asked_for_by_the_whole_url_and_given_as_https(serve):
    closest = {"available": True, "status": "200", "url": "http://web.archive.org/web/1/http://a.example/"}
    server = serve(json_reply({"archived_snapshots": {"closest": closest}}))
    found = archive.find_snapshot(PAGE + "#part", Network(wayback_url=server.url))
    assert (found, server.asked[0].query) == ("https://web.archive.org/web/1/http://a.example/", {"url": PAGE})


def test_the_index_is_asked_after_a_miss_unless_the_user_chose_an_archive(serve, stand_in):
    stand_in(archive, "AVAILABILITY_URL", NOT_ARCHIVED)
    index = stand_in(archive, "INDEX_URL", json_reply([["timestamp", "original"], ["2020", PAGE]]), json_reply([]))
    assert archive.find_snapshot(PAGE, Network(wayback_url=serve(NOT_ARCHIVED).url)) is None
    assert archive.find_snapshot(PAGE, Network()) == f"https://web.archive.org/web/2020/{PAGE}"
    assert {archive.find_snapshot(PAGE, Network()) for _ in range(40)} == {None}
    assert len(index.asked) == archive.INDEX_REQUESTS_A_MINUTE
    assert index.asked[0].query["matchType"] == "exact"


def test_a_snapshot_is_read_as_it_was_captured(serve, monkeypatch):
    proxy = serve(reply())
    snapshot = "http://web.archive.org/web/20240301120000/http://a.example/report.pdf"
    monkeypatch.setenv("http_proxy", proxy.url)
    assert fetch(snapshot, LOOPBACK).final_url == snapshot
    assert proxy.asked[0].target == snapshot.replace("120000/", "120000id_/")


@pytest.mark.parametrize(("wait", "requests"), [(None, 2), (600, 1)])
def test_the_archive_is_left_alone_after_a_429_for_as_long_as_it_asks(serve, monkeypatch, wait, requests):
    server, start = serve(reply(status=429, Retry_After=wait)), time.time()
    for seconds in (0, 30, 90):
        monkeypatch.setattr(pauses, "time", mock.Mock(time=lambda now=start + seconds: now))
        assert failure(archive.find_snapshot, PAGE, Network(wayback_url=server.url)).kind == "blocked"
    assert len(server.asked) == requests


@pytest.mark.parametrize("url", ["http://wiki.corp/a", "http://10.0.0.1/a", PAGE + "&access_token=a1b2c3d4e5f6g7h8i9"])
def test_the_public_archive_never_learns_a_private_url(stand_in, url):
    server = stand_in(archive, "AVAILABILITY_URL", NOT_ARCHIVED)
    assert failure(archive.find_snapshot, url, Network()).kind == "guarded"
    assert not server.asked


@pytest.mark.parametrize(
    ("work", "notice"),
    [
        ({"updated-by": [{"type": "expression_of_concern"}, {"type": "retraction"}]}, "retraction"),
        ({"updated-by": [{"type": "correction"}]}, None),
        ({"update-to": [{"type": "retraction", "DOI": "10.1000/other"}]}, None),
        ({"update-to": [{"type": "withdrawal", "DOI": "10.1000/A#1"}]}, "withdrawal"),
        ({}, None),
    ],
)
def test_retractions(serve, work, notice):
    server = serve(json_reply({"message": work}))
    assert retraction("https://doi.org/10.1000/a#1", Network(crossref_url=server.url)) == notice
    assert server.asked[0].target == "/works/10.1000/a%231"


def test_crossref_is_asked_five_times_a_second_at_most(serve, monkeypatch):
    slept, network = [], Network(crossref_url=serve(json_reply({"message": {}})).url)
    monkeypatch.setattr(pauses, "time", mock.Mock(sleep=slept.append, time=lambda: 0.0))
    assert [retraction("10.1000/a", network) for _ in range(3)] == [None] * 3
    assert slept == [0.2, 0.4]


@pytest.mark.parametrize("answer", [reply(status=404), reply(status=500), json_reply({})])
def test_a_paper_that_could_not_be_checked_is_not_cleared(serve, answer):
    assert "Crossref" in str(failure(retraction, "10.1000/a", Network(crossref_url=serve(answer).url)))


@pytest.mark.parametrize(
    ("url", "doi", "expected"),
    [
        ("https://export.arxiv.org/abs/2401.1", None, True),
        ("https://doi.org/10.48550/arXiv.2401.1", None, True),
        ("https://j.example/a", "10.1101/2020.01.01.1", True),
        ("https://j.example/a", "10.1101/gr.1234", False),
        ("https://notarxiv.org/a", None, False),
    ],
)
def test_preprints(url, doi, expected):
    assert is_preprint(url, doi) is expected
