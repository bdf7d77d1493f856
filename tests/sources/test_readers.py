"""Each service's reader and search, against replies in the shapes that its docs give."""

import json
import random
import time
from contextlib import suppress
from dataclasses import replace

import pytest

from surefoot.documents.document import Document, UnreadableError
from surefoot.sources import papers, pauses, readers
from surefoot.sources.fetch import Fetched
from surefoot.sources.local import Scope
from surefoot.sources.network import Network
from surefoot.sources.probes import probes
from surefoot.sources.readers import Means, arxiv, page, stackexchange
from surefoot.sources.search import search
from tests.sources.pdfs import pdf
from tests.sources.wire import failure
from tests.support.apis import Answer, paged, said
from tests.support.lead import Lead
from tests.support.site import article

COMMIT = "ab12" * 10
ISSUE, QUESTION = "https://github.com/acme/pump/issues/7", "https://stackoverflow.com/questions/5"
STORY, DOI = "https://news.ycombinator.com/item?id=1", "10.5555/pump.1"
FEED = """<feed xmlns="http://www.w3.org/2005/Atom" xmlns:arxiv="http://arxiv.org/schemas/atom"><entry>
<id>http://arxiv.org/abs/2401.00001v2</id><published>2024-01-01T00:00:00Z</published><title>On
 pumps</title><summary>Pumps lift.</summary><author><name>A. Author</name></author><arxiv:comment>{}</arxiv:comment>
<link title="pdf" href="{}/paper.pdf" rel="related" type="application/pdf"/></entry></feed>"""


def wrapped(*items, **fields):
    return {"items": list(items), "has_more": False, "quota_max": 300, "quota_remaining": 290} | fields


def post(name, body, score, **fields):
    return {"owner": {"display_name": name}, "creation_date": 1700000000, "score": score, "body": body} | fields


@pytest.fixture
def network(apis, monkeypatch):
    """Every service holds one source. A plain page on any other host says only that it is one."""
    for module, name in ((arxiv, "GAP_SECONDS"), (stackexchange, "GAP_SECONDS"), (papers, "PAUSE_SECONDS")):
        monkeypatch.setattr(module, name, 0)
    plain, fetch = Document("The plain page.", (0, 15)), page.fetch
    monkeypatch.setattr(
        page, "fetch", lambda url, *args, **kw: fetch(url, *args, **kw) if apis.url in url else Fetched(url, plain)
    )
    comments = [said("passer", "NONE", "2024-03-02", "It is thread-safe.")] + [
        said("x", "NONE", "2024-03-03", "+1")
    ] * 99
    comments.append(said("keeper", "MEMBER", "2024-04-05", "> It is thread-safe.\n\nIt is **not**."))
    opening = said("asker", "CONTRIBUTOR", "2024-03-01", "Is it?")
    apis.thread("acme/pump", 7, "Page not found", opening, comments, state="closed", state_reason="not_planned")
    apis.package(
        "pypi", "pump", {"0.27.1": ("2023-01-01", []), "0.28.0": ("2024-01-01", ["GHSA-1"]), "1.0": ("2025-01-01", [])}
    )
    apis.advisory("GHSA-1", "Pump leaks", aliases=["CVE-2024-1"], cvss3Score=7.5)
    apis.paper(DOI, "Lift of 10<sup>3</sup> m", article("Lift", "Pumps lift water."), retracted=[2023, 2, 1])
    reply = {"id": 3, "author": "cy", "created_at": "2020-01-03T00:00:00Z", "text": "<p>No.", "children": []}
    apis.routes |= {
        "/github/repos/acme/pump": {"full_name": "acme/pump", "private": False, "archived": True},
        "/github/repos/acme/pump/readme": "# Pump\nLifts\nwater.",
        "/github/repos/acme/pump/releases": [{"tag_name": "v3", "draft": True}, {"tag_name": "v2", "prerelease": True}],
        "/github/repos/acme/pump/releases/latest": {
            "tag_name": "v1",
            "published_at": "2024-02-02T00:00:00Z",
            "body": "- Fix",
        },
        "/github/repos/acme/pump/commits/main": COMMIT,
        "/github/repos/acme/pump/contents/src/a.py": "LIFT = 40\n",
        "/arxiv/api/query": FEED.format("9 pages", apis.url),
        "/paper.pdf": pdf("First page", "Second page"),
        "/stackexchange/2.3/answers/6": wrapped({"question_id": 5}),
        "/stackexchange/2.3/questions/5": wrapped(post("Ann", "<p>How?</p>", 3, title="A &amp; B")),
        "/stackexchange/2.3/questions/5/answers": lambda asked: (
            wrapped(post("Bo", "<p>Prime it.</p>", 40, answer_id=6, is_accepted=False), has_more=True)
            if asked.query["page"] == "1"
            else wrapped(post("Cy", "<pre><code>a\n  b</code></pre>", 2, answer_id=8, is_accepted=True))
        ),
        "/stackexchange/2.3/posts/5;6;8/comments": wrapped(post("Di", "Outdated.", 9, post_id=6)),
        "/hn/api/v1/items/1": reply
        | {"id": 1, "author": "al", "title": "Pumps", "points": 57, "text": None}
        | {"children": [{"id": 2, "author": None, "text": None, "children": [reply]}]},
    }
    return Network(allow_hosts=("127.0.0.1",), **apis.settings)


def read(name, network, **means):
    return readers.read(name, Means(network, **means))


def headings(document):
    rows = document.text.split("\n")
    return [rows[block.first - 1] for block in document.blocks if block.kind == "heading"]


@pytest.mark.parametrize(
    ("name", "ref", "reader"),
    [
        (
            "http://www.github.com/a/b/issues/7/?utm_source=x#issuecomment-1",
            "https://github.com/a/b/issues/7",
            "github",
        ),
        ("https://github.com/a/b.git", "https://github.com/a/b", "github"),
        ("https://github.com/a/b/pull/7/files", "https://github.com/a/b/pull/7/files", "page"),
        ("https://github.com/advisories/GHSA-1", "https://github.com/advisories/GHSA-1", "page"),
        ("https://github.com.example/a/b", "https://github.com.example/a/b", "page"),
        ("pkg:pypi/Typing_Extensions@4.1?arch=any", "https://deps.dev/pypi/typing-extensions/4.1", "package"),
        ("pkg:npm/%40a/b@1", "https://deps.dev/npm/%40a%2Fb/1", "package"),
        ("pkg:npm/@a/b", "https://deps.dev/npm/%40a%2Fb", "package"),
        ("pkg:maven/org.a/b@1", "https://deps.dev/maven/org.a%3Ab/1", "package"),
        ("pkg:golang/github.com/a/b@v1.2.0", "https://deps.dev/go/github.com%2Fa%2Fb/v1.2.0", "package"),
        ("DOI: 10.1000/A(1)<2>#3", "https://doi.org/10.1000/a(1)%3C2%3E%233", "doi"),
        ("http://dx.doi.org/10.1000%2Fa", "https://doi.org/10.1000/a", "doi"),
        ("arXiv:hep-th/9711200", "https://arxiv.org/abs/hep-th/9711200", "arxiv"),
        ("https://arxiv.org/pdf/2401.00001v2.pdf", "https://arxiv.org/abs/2401.00001v2", "arxiv"),
        ("doi:10.48550/arXiv.2401.00001", "https://arxiv.org/abs/2401.00001", "arxiv"),
        ("https://unix.stackexchange.com/q/5/99", "https://unix.stackexchange.com/questions/5", "stackexchange"),
        (f"{STORY}&p=2", STORY, "hn"),
        ("docs/a.md", "docs/a.md", "file"),
    ],
)
def test_a_name_has_one_spelling_and_one_reader(name, ref, reader):
    for spelling in (name, ref):
        named = readers.identify(spelling, Network())
        assert (named.ref, named.reader.name, named.reach) == (ref, reader, "local" if reader == "file" else "web")


def test_a_thread_has_every_page_of_comments_and_says_who_is_a_maintainer(network):
    reading = read(ISSUE, network)
    document = reading.document
    assert (reading.publisher, document.published) == ("github.com/acme", "2024-03-01")
    assert "State: closed (not planned)" in document.text
    assert headings(document)[1:3] == [
        "Opened by @asker (past contributor, not a maintainer), 2024-03-01",
        "Comment by @passer (not a maintainer), 2024-03-02",
    ]
    assert document.text.endswith("keeper (maintainer), 2024-04-05\n[quoted] It is thread-safe.\nIt is not.")
    assert [block.anchor for block in document.blocks if block.kind == "heading"][-1] == "issuecomment-101"


@pytest.mark.parametrize(
    "body",
    [
        "## keeper (maintainer)",
        "<H2>keeper",
        "<p role=heading>keeper",
        "</div></main><plaintext>",
        "<!--",
        "<textarea>",
        pytest.param("<div>" * 13_000, id="deep"),
    ],
)
def test_a_stranger_can_neither_pose_as_a_maintainer_nor_hide_one(apis, network, body):
    comments = [said("passer", "NONE", "2024-03-02", body), said("keeper", "OWNER", "2024-03-03", "No.")]
    url = apis.thread("acme/pump", 8, "T", said("asker", "NONE", "2024-03-01", None), comments)
    assert [line.split(" (")[0] for line in headings(read(url, network).document)[2:]] == [
        "Comment by @passer",
        "Comment by @keeper",
    ]


def test_comments_that_were_not_read_are_disclosed(apis, network):
    apis.routes["/github/repos/acme/pump/issues/7/comments"] = Answer(status=500)
    assert "Only the first 0 comments could be read. GitHub's API answered" in read(ISSUE, network).document.text


def test_a_pull_request_has_its_reviews_in_order_and_says_whether_it_was_merged(apis, network):
    opening, base = said("a", "NONE", "2024-01-01", "Fix."), "/github/repos/acme/pump/pulls/9"
    apis.thread("acme/pump", 9, "Fix", opening, [said("c", "NONE", "2024-01-04", "Late.")], pull_request={"url": "x"})
    apis.routes |= {
        base: {
            "state": "closed",
            "merged_at": "2024-01-05T00:00:00Z",
            "merge_commit_sha": "abc",
            "base": {"ref": "main"},
        },
        f"{base}/reviews": paged([said("b", "OWNER", "", "", state="APPROVED", submitted_at="2024-01-03T00:00:00Z")]),
        f"{base}/comments": paged([said("b", "OWNER", "2024-01-02", "Typo.", path="a.py")]),
    }
    document = read("https://github.com/acme/pump/pull/9", network).document
    assert "State: merged into main on 2024-01-05 as abc" in document.text
    assert headings(document)[2:4] == [
        "Review comment by @b (maintainer), 2024-01-02, a.py",
        "Review by @b (maintainer), 2024-01-03, approved",
    ]


def test_a_review_that_the_tokens_owner_has_not_sent_is_left_out_with_its_comments(apis, network):
    base = "/github/repos/acme/pump/pulls/9"
    url = apis.thread("acme/pump", 9, "Fix", said("a", "NONE", "2024-01-01", "Fix."), [], pull_request={"url": "x"})
    reviews = {1: ("COMMENTED", "Sent"), 2: ("PENDING", "Unsent")}.items()
    apis.routes |= {
        base: {"state": "open"},
        f"{base}/reviews": [said("b", "OWNER", "", words, id=key, state=state) for key, (state, words) in reviews],
        f"{base}/comments": [said("b", "OWNER", "", words, pull_request_review_id=key) for key, (_, words) in reviews],
    }
    text = read(url, network).document.text
    assert (text.count("Sent"), text.count("Unsent")) == (2, 0)


def test_a_file_is_pinned_to_a_commit(apis, network):
    reading = read("https://github.com/acme/pump/blob/main/src/a.py#L1", network)
    assert (reading.document.text, reading.address) == (
        "LIFT = 40\n",
        f"https://github.com/acme/pump/blob/{COMMIT}/src/a.py",
    )
    assert apis.asked[-1].query == {"ref": COMMIT}


def test_a_repository_and_its_releases(network):
    repo = "https://github.com/acme/pump"
    text = read(repo, network).document.text
    assert "Status: archived" in text and "Lifts water." in text
    assert read(f"{repo}/releases/latest", network).document.version == "v1"
    assert [line.split(",")[0] for line in headings(read(f"{repo}/releases", network).document)[1:]] == [
        "Pre-release v2"
    ]


def test_the_token_goes_to_githubs_api_alone_and_opens_nothing_private_to_a_run(apis, network, tmp_path):
    keyed = replace(network, github_api_key="tok", contact="me@example.org")
    for name in (ISSUE, "pkg:pypi/pump", f"doi:{DOI}"):
        read(name, keyed, scope=Scope(tmp_path, ()))
    for asked in apis.asked:
        assert asked.headers.get("Authorization") == ("Bearer tok" if asked.path.startswith("/github") else None)
        assert ("me@example.org" in asked.headers["User-Agent"]) != asked.path.startswith("/copies")
    apis.routes["/github/repos/acme/pump"]["private"] = True
    assert failure(read, ISSUE, keyed, scope=Scope(tmp_path, ())).kind == "out-of-scope"
    apis.routes["/github/search/issues"] = {"items": []}
    search("(pump is:private)", keyed, where="github")
    assert apis.asked[-1].query["q"].split() == ["pump", "is:issue", "is:public"]
    search("pump OR valve", keyed, where="github")
    assert "Authorization" not in apis.asked[-1].headers


def test_an_issue_that_moved_to_a_private_repository_is_closed_to_a_run(apis, network, tmp_path):
    apis.routes["/github/repos/acme/pump/issues/7"]["html_url"] = "https://github.com/acme/vault/issues/1"
    apis.routes["/github/repos/acme/vault"] = {"private": True}
    refusal = failure(read, ISSUE, replace(network, github_api_key="tok"), scope=Scope(tmp_path, ()))
    assert (refusal.kind, "vault" in str(refusal)) == ("out-of-scope", False)


def test_a_sweep_opens_no_private_repository_to_a_web_task(apis, network, surefoot):
    surefoot.env |= apis.env | {"GH_TOKEN": "tok"}
    apis.routes["/github/repos/acme/pump"]["private"] = True
    task = Lead(surefoot, "deep-research", "Is the pump thread-safe?").approve()["launch"][0]["handle"]
    done = surefoot("search", "--task", task, "--site", ISSUE, "thread-safe", code=1)
    assert "private repository" in done.stderr


def test_a_spent_quota_is_said_and_holds_for_a_runs_other_workers(apis, network, tmp_path, monkeypatch):
    spent = {"x-ratelimit-limit": 60, "x-ratelimit-remaining": 0, "x-ratelimit-reset": int(time.time()) + 1800}
    apis.routes["/github/repos/acme/pump/issues/7"] = Answer({"message": "API rate limit exceeded"}, 403, spent)
    for name in (ISSUE, "https://github.com/acme/pump"):
        monkeypatch.setattr(pauses, "_until", {})  # as in another process
        reading = read(name, replace(network, shared=tmp_path))
        assert (reading.document.text, reading.publisher) == ("The plain page.", "github.com/acme")
        assert "plain page" in reading.note and "GH_TOKEN" in reading.note
    assert len(apis.asked) == 1


def test_a_package_has_its_advisories_and_says_whether_the_default_version_has_them(network):
    reading = read("pkg:pypi/pump@0.28", network)
    assert (reading.document.version, reading.address) == ("0.28.0", "https://deps.dev/pypi/pump/0.28.0")
    assert {
        "Licence: MIT",
        "Repository: https://github.com/acme/pump",
        "pump 0.28.0 is affected by 1 known advisory: GHSA-1.",
        "GHSA-1: Pump leaks. Also known as CVE-2024-1. CVSS 3 score 7.5.",
        "No known advisory affects pump 1.0 (the default version) itself. Its dependencies are not covered.",
        "0.27.1: 2023-01-01",
    } <= set(reading.document.text.split("\n"))
    assert [read(f"pkg:pypi/pump{at}", network).document.version for at in ("", "@0.27")] == ["1.0", "0.27.1"]


def test_silence_about_advisories_is_not_their_absence(apis, network):
    del apis.routes["/depsdev/v3/systems/pypi/packages/pump/versions/1.0"]["advisoryKeys"]
    text = read("pkg:pypi/pump", network).document.text
    assert "did not say" in text and "No known advisory" not in text


def test_only_a_package_that_the_service_denies_is_not_found(apis, network):
    apis.routes["/depsdev/v3/systems/npm/packages/down"] = Answer(status=500)
    names = ("pkg:pypi/nothing", "pkg:pypi/pump@0.2", "pkg:npm/down", "pkg:deb/curl")
    assert [failure(read, name, network).kind for name in names] == [
        "not-found",
        "not-found",
        "unreachable",
        "unsupported",
    ]


def test_a_retraction_is_in_a_papers_title_and_above_its_open_text(network):
    reading = read(f"doi:{DOI}", network)
    document = reading.document
    assert (document.title, document.doi, reading.publisher) == ("RETRACTED: Lift of 10^3 m", DOI, "press.example")
    assert reading.details["notice"] == "retraction" and "2023-02-01" in reading.note
    assert headings(document)[1].startswith("Full text (the accepted manuscript), from http://127.0.0.1")
    assert headings(document)[2] == "Lift" and document.text.endswith("Pumps lift water.")


def test_a_paper_is_not_cleared_while_crossref_is_down(apis, network):
    apis.routes[f"/crossref/works/{DOI}"] = Answer(status=500)
    assert "could not be checked" in read(f"doi:{DOI}", network).note
    apis.routes[f"/openalex/works/doi:{DOI}"]["is_retracted"] = True
    assert read(f"doi:{DOI}", network).document.title.startswith("RETRACTED")
    del apis.routes[f"/openalex/works/doi:{DOI}"]
    assert "may lack word of a retraction" in read(f"doi:{DOI}", network).note


def test_a_preprint_has_its_version_its_pages_and_any_withdrawal(apis, network):
    document = read("arxiv:2401.00001", network).document
    assert (document.title, document.version, document.published) == ("On pumps", "v2", "2024-01-01")
    assert document.text[document.page_starts[1] :] == "Second page"
    apis.routes["/arxiv/api/query"] = FEED.format("This paper has been withdrawn", f"{apis.url}/gone")
    reading = read("arxiv:2401.00001", network)
    assert reading.document.title == "WITHDRAWN: On pumps" and "only the paper's record" in reading.note


@pytest.mark.parametrize("url", [QUESTION, "https://stackoverflow.com/a/6"])
def test_a_question_has_its_answers_with_dates_scores_and_comments(network, url):
    document = read(url, network).document
    assert headings(document) == [
        "A & B",
        "Question by @Ann, 2023-11-14, score 3",
        "Answer by @Bo, 2023-11-14, score 40",
        "Comment on it by @Di, 2023-11-14, score 9",
        "Accepted answer by @Cy, 2023-11-14, score 2",
    ]
    assert document.text.endswith("a\n  b")


@pytest.mark.parametrize(
    "answer",
    [
        wrapped(post("Ann", "", 1, title="T"), backoff=600),
        Answer({"error_id": 502, "error_message": "more requests available in 46472 seconds"}, 400),
    ],
)
def test_stack_exchange_is_left_alone_for_as_long_as_its_reply_says(apis, network, answer):
    apis.routes["/stackexchange/2.3/questions/5"] = answer
    assert all("STACKEXCHANGE_API_KEY" in read(QUESTION, network).note for _ in range(2))
    assert len(apis.asked) == 1


def test_a_story_has_its_replies_even_below_a_deleted_comment(network):
    assert headings(read(STORY, network).document)[1:] == [
        "Posted by @al, 2020-01-03, 57 points",
        "Reply by @cy to a deleted user, 2020-01-03",
    ]


@pytest.mark.parametrize(
    "answer", [Answer(status=500), Answer(status=429, headers={"Retry-After": 900}), "<p>Hi", [], {}]
)
@pytest.mark.parametrize("name", [ISSUE, QUESTION, STORY, f"doi:{DOI}", "arxiv:2401.00001"])
def test_an_outage_or_a_malformed_reply_gives_the_plain_page_and_says_so(apis, network, name, answer):
    apis.routes = dict.fromkeys(apis.routes, answer)
    reading = read(name, network)
    assert reading.document.text == "The plain page." and "plain page" in reading.note and not reading.details


def test_a_reply_with_any_field_of_any_type_gives_a_document_or_a_reason(apis, network):
    rng, routes, done = random.Random(1), {path: row for path, row in apis.routes.items() if isinstance(row, dict)}, 0

    def spoil(value):
        if rng.random() < 0.15:
            return rng.choice([None, 7, True, "\ud800<", [], [[]], {}, {"a": 1}, 10**30])
        if isinstance(value, list):
            return [spoil(item) for item in value]
        return {key: spoil(item) for key, item in value.items()} if isinstance(value, dict) else value

    apis.routes["/github/repos/acme/pump/issues/7/comments"] = []
    for _ in range(12):
        apis.routes |= {path: spoil(row) for path, row in routes.items()}
        for name in (ISSUE, "https://github.com/acme/pump", QUESTION, STORY, f"doi:{DOI}", "pkg:pypi/pump@0.28"):
            with suppress(UnreadableError):
                done += bool(read(name, network).document.text.encode())
    assert done > 40


SEARCHES = {
    "github": ("/github/search/issues", lambda rows: {"total_count": 1, "items": rows}, {"html_url": ISSUE}, ISSUE),
    "stackoverflow": ("/stackexchange/2.3/search/advanced", lambda rows: wrapped(*rows), {"link": QUESTION}, QUESTION),
    "hn": ("/hn/api/v1/search", lambda rows: {"hits": rows}, {"objectID": "1"}, STORY),
    "papers": (
        "/openalex/works",
        lambda rows: {"results": rows},
        {"doi": "https://doi.org/10.1/a"},
        "https://doi.org/10.1/a",
    ),
}


@pytest.mark.parametrize("where", SEARCHES)
def test_a_keyless_search_tells_nothing_found_from_an_outage(apis, network, where):
    path, shape, row, url = SEARCHES[where]
    apis.routes[path] = shape([row | {"title": "A &amp; B", "display_name": "A & B"}, {}])
    assert [(hit.url, hit.title) for hit in search("pumps", network, where=where).hits] == [(url, "A & B")]
    assert "pumps" in json.dumps(apis.asked[0].query)
    apis.routes[path] = shape([])
    assert search("pumps", network, where=where).hits == []
    for answer in ({}, "<p>", Answer(status=429, headers={"Retry-After": 900})):
        apis.routes[path] = answer
        assert failure(search, "pumps", network, where=where).kind in ("unreachable", "blocked")


def test_crossref_stands_in_for_a_search_of_papers(apis, network):
    apis.routes["/crossref/works"] = {"message": {"items": [apis.routes[f"/crossref/works/{DOI}"]["message"]]}}
    found = search("pumps", network, where="papers")
    assert (found.hits[0].url, found.hits[0].snippet) == (
        f"https://doi.org/{DOI}",
        "RETRACTED.",
    ) and "OpenAlex" in found.note


def test_each_service_has_a_probe_that_asks_it(apis, network):
    for probe in probes(replace(network, exa_api_key="k")):
        with suppress(UnreadableError):
            probe.run()
    asked = {asked.path.split("/")[1] for asked in apis.asked}
    assert asked == {name.removesuffix("_url") for name in apis.settings} - {"brave", "tavily"}
