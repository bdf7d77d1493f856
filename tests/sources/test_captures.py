"""Readers inside a run: who may have a source, and what is recorded of it."""

import pytest

from surefoot.engine import actions, captures
from surefoot.engine.journal import Run
from surefoot.errors import InputError, RefusedError
from surefoot.model import Task
from surefoot.sources import readers
from surefoot.sources.network import Network
from tests.support.apis import Answer, said
from tests.support.site import article

SECRET = "s3cr3t-of-the-wiki"
PLUGIN = """
from surefoot.documents.document import Document
from surefoot.sources.readers import Reader, Reading

READER = Reader("memo", "local", lambda name, network: name if name.startswith("memo:") else None,
                lambda ref, means: Reading(Document("Memo text.", (0, 10))))
"""


@pytest.fixture
def run(surefoot, apis, monkeypatch):
    surefoot.env |= apis.env
    surefoot.write("notes.md", "Pumps lift.")
    surefoot("start", "research", "How high?")
    for name, value in surefoot.env.items():
        monkeypatch.setenv(name, value)
    return Run.open(next(surefoot.project.rglob("journal.jsonl")).parent)


@pytest.fixture
def wiki(apis, monkeypatch):
    monkeypatch.setenv("SUREFOOT_HOST_HEADERS", f"{apis.url}=X-Login:WIKI_LOGIN")
    monkeypatch.setenv("SUREFOOT_ALLOW_HOSTS", "")
    monkeypatch.setenv("WIKI_LOGIN", SECRET)
    apis.routes["/plan"] = lambda asked: article("Plan", f"You came with {asked.headers['X-Login']}.")
    return f"{apis.url}/plan"


def task(access):
    return Task("t", "reader", "Read", access)


def test_a_source_says_where_its_text_came_from_without_the_session(run, apis):
    apis.routes["/v2/a"] = Answer(
        status=301, headers={"Location": "/v5/a;jsessionid=A1B2C3D4E5F6?PHPSESSID=a1b2c3d4e5f6"}
    )
    apis.routes["/v5/a;jsessionid=A1B2C3D4E5F6"] = article("Settings", "Compression is on.")
    assert captures.capture(run, f"{apis.url}/v2/a").final_url == f"{apis.url}/v5/a"
    assert "a1b2c3d4e5f6" not in (run.folder / "journal.jsonl").read_text().lower()


def test_sources_from_services_are_cited_by_their_pages_and_pass_the_gate_unasked(run, apis):
    apis.package("pypi", "pump", {"1.0": ("2025-01-01", [])})
    thread = apis.thread("acme/pump", 7, "Safe?", said("asker", "NONE", "2024-03-01", "Is it?"), [])
    refs = [captures.identify("pkg:pypi/pump@1.0").ref, thread]
    package, issue = actions.capture_all(run, refs).values()
    assert (package.ref, package.details["version"]) == ("https://deps.dev/pypi/pump/1.0", "1.0")
    assert issue.publisher == "github.com/acme"
    assert "asker" not in captures.redacted(captures.document(run, issue), anonymous=True).text
    assert [link["status"] for link in actions.check_liveness(run, refs)["links"]] == ["live", "live"]


def test_the_gate_catches_a_page_that_has_become_a_soft_404(run, apis):
    apis.routes["/a"] = article("Page not found", "Sorry.")
    assert actions.check_liveness(run, [f"{apis.url}/a"])["links"][0]["status"] == "dead"


def test_reach_alone_decides_which_task_has_a_source(run, apis, wiki):
    for access, names in (("web", [wiki, "notes.md"]), ("local", ["pkg:pypi/pump", "doi:10.1/a"]), ("none", [wiki])):
        assert all(isinstance(outcome, RefusedError) for outcome in actions.open_all(run, task(access), names))
    assert not apis.asked
    assert all(source.digest for source in actions.open_all(run, task("local"), [wiki, "notes.md"]))


def test_a_wikis_login_is_never_stored_or_sent_elsewhere(run, apis, wiki, serve):
    other = serve(b"")
    apis.routes["/away"] = Answer(status=302, headers={"Location": other.url})
    assert "You came with ***" in captures.document(run, captures.capture(run, wiki)).text
    assert (captures.capture(run, f"{apis.url}/away").problem, other.asked) == ("blocked", [])
    assert captures.capture(run, f"{apis.url}/gone").problem == "not-found"
    assert [asked.path for asked in apis.asked] == ["/plan", "/away", "/gone"]  # and not the archive
    assert not any(SECRET.encode() in path.read_bytes() for path in run.folder.rglob("*") if path.is_file())


def test_a_login_in_place_of_a_variables_name_is_refused_unseen(surefoot):
    error = surefoot("config", "show", code=2, SUREFOOT_HOST_HEADERS=f"wiki.example=Cookie:{SECRET}").stderr
    assert "HOST=HEADER:VARIABLE" in error and SECRET not in error


@pytest.fixture
def install(tmp_path, monkeypatch):
    def install(module, code):
        (info := tmp_path / "memo-1.dist-info").mkdir()
        (info / "METADATA").write_text("Name: memo\nVersion: 1\n")
        (info / "entry_points.txt").write_text(f"[surefoot.readers]\nmemo = {module}:READER\n")
        (tmp_path / f"{module}.py").write_text(code)
        monkeypatch.syspath_prepend(tmp_path)
        readers._installed.cache_clear()

    yield install
    readers._installed.cache_clear()


def test_an_installed_package_can_add_a_reader_and_its_reach_holds(run, install):
    install("memo", PLUGIN)
    assert captures.document(run, captures.open_for(run, task("local"), "memo:1")).text == "Memo text."
    with pytest.raises(RefusedError):
        captures.open_for(run, task("web"), "memo:1")


def test_a_broken_reader_is_named(install):
    install("broken", "1 / 0")
    with pytest.raises(InputError, match="broken:READER cannot be loaded"):
        readers.identify("a.md", Network())
