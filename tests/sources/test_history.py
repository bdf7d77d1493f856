import json

import pytest

from surefoot.errors import InputError
from surefoot.sources import readers
from surefoot.sources.file_match import match_files
from surefoot.sources.file_search import search_files
from surefoot.sources.local import Scope, check_dependencies
from surefoot.sources.network import Network
from surefoot.sources.readers import git as git_reader
from tests.evidence.test_secrets import BEGIN, END, KEY_LINES
from tests.importers.documents import docx, paragraph, run
from tests.sources.test_file_search import commit, git, home  # noqa: F401
from tests.sources.test_local import listed, write
from tests.sources.wire import failure


def read(scope, name):
    return readers.read(name, readers.Means(Network(), scope)).document


@pytest.fixture
def scope(tmp_path):
    key = [BEGIN, *KEY_LINES[:1] * 20, END]
    files = {"src/a.py": "RETRIES = 3\nWAIT = 1\n", "src/old.py": "old", "src/.env": "HOST=inner", "hr/pay.md": "pay"}
    runs = dict.fromkeys(["src/run/journal.jsonl", "src/run/claims.json", "src/run/report.md"], "inner")
    write(tmp_path, files | runs | {"src/notes.md": "\n".join(key)})
    commit(tmp_path, "Start")
    git(tmp_path, "tag", "v1")
    git(tmp_path, "rm", "-rq", "src/old.py", "src/.env", "src/run")
    key[10] = KEY_LINES[1]
    write(tmp_path, {"src/a.py": "RETRIES = 5\nWAIT = 1\n", "hr/pay.md": "inner", "src/notes.md": "\n".join(key)})
    commit(tmp_path, "Retry more\n\nThe gateway drops one call in four.")
    write(tmp_path, {"hr/pay.md": "more"})
    commit(tmp_path, "Raise pay")
    return Scope.of(tmp_path, ["src"])


def test_a_file_is_read_as_it_was_and_cited_by_its_commit(scope):
    assert read(scope, "git:v1:src/a.py").text == "RETRIES = 3\nWAIT = 1\n"
    assert read(scope, "git:v1:src/old.py").text == "old"
    pinned = git_reader.admit("git:v1:./src/a.py", scope)
    assert pinned == f"git:{git(scope.root, 'rev-parse', 'v1')[:12]}:src/a.py" == git_reader.admit(pinned, scope)


def test_a_commit_shows_its_message_and_only_the_changes_that_may_be_read(scope):
    text = read(scope, "git:HEAD~1").text
    assert "one call in four" in text and "-RETRIES = 3\n+RETRIES = 5" in text and "3 of its 8 files" in text
    assert not any(private in text for private in ("inner", "pay", *KEY_LINES, "test@example.org"))
    assert "+RETRIES = 3" in read(scope, "git:v1").text


def test_a_word_files_past_is_read_and_compared_as_its_text(scope):
    for text in ("Lift 40", "Lift 50"):
        (scope.root / "src/spec.docx").write_bytes(docx(paragraph(run(text))))
        commit(scope.root, "Specify")
    assert read(scope, "git:HEAD~1:src/spec.docx").text == "Lift 40"
    assert read(scope, "git:HEAD").text.endswith("+++ b/src/spec.docx\n@@ -1 +1 @@\n-Lift 40\n+Lift 50")


def test_log_and_blame(scope):
    log = read(scope, "git:log").text
    assert log.index("Retry more") < log.index("Start") and "Raise pay" not in log
    assert "Start" not in read(scope, "git:log@v1..:src/a.py").text
    changed, kept = read(scope, "git:blame:src/a.py").text.split("\n")
    assert changed.startswith(git(scope.root, "rev-parse", "HEAD~1")[:12]) and changed.endswith("Test | RETRIES = 5")
    assert kept.startswith(git(scope.root, "rev-parse", "v1")[:12])
    assert KEY_LINES[0] not in read(scope, "git:blame:src/notes.md").text


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        *((f"git:v1:{path}", "out-of-scope") for path in ("hr/pay.md", "src/.env", "src/run/report.md", "src/../../x")),
        *((name, "out-of-scope") for name in ("git:HEAD", "git:log:hr", "git:blame:hr/pay.md")),
        *((name, "not-found") for name in ("git:v9", "git:v1:src/none.py")),
        *((name, "unsupported") for name in ("git:", "git:--all", "git:blame")),
    ],
)
def test_history_keeps_to_the_scope(scope, name, kind):
    assert failure(read, scope, name).kind == kind


def test_history_runs_nothing_that_the_repository_names(scope):
    write(scope.root, {".gitattributes": "*.py diff=x filter=x"})
    for key in ("diff.x.textconv", "diff.external", "filter.x.smudge", "filter.x.clean", "core.pager"):
        git(scope.root, "config", key, "touch ran; cat")
    for name in ("git:HEAD~1", "git:log:src/a.py", "git:blame:src/a.py", "git:v1:src/a.py"):
        assert read(scope, name).text
    assert not (scope.root / "ran").exists()


SITE = ".venv/lib/python3.12/site-packages"
INSTALLED = {
    "pump-kit": {
        ".venv/pyvenv.cfg": "",
        f"{SITE}/pump_kit-1.4.0.dist-info/METADATA": "Name: pump-kit\nVersion: 1.4.0\n",
        f"{SITE}/pump_kit-1.4.0.dist-info/RECORD": "pump_kit/flow.txt,,\n../../../bin/pump,,\n",
        f"{SITE}/pump_kit/flow.txt": "The turbine turns.",
        f"{SITE}/other/flow.txt": "The turbine stops.",
    },
    "@acme/pump": {
        "node_modules/@acme/pump/package.json": json.dumps({"version": "1.4.0"}),
        "node_modules/@acme/pump/flow.txt": "The turbine turns.",
    },
    "pump": {
        "Cargo.lock": '[[package]]\nname = "pump"\nversion = "1.4.0"\n',
        "../home/.cargo/registry/src/index/pump-1.4.0/flow.txt": "The turbine turns.",
        "../home/.cargo/registry/src/index/pump-2.0.0/flow.txt": "The turbine stops.",
    },
    "example.org/Acme/pump": {
        "go.mod": "require (\n\texample.org/Acme/pump v1.4.0\n)\n",
        "../home/go/pkg/mod/example.org/!acme/pump@v1.4.0/flow.txt": "The turbine turns.",
    },
}


@pytest.mark.parametrize("name", INSTALLED)
def test_a_dependency_is_read_at_the_projects_version_once_the_scope_names_it(tmp_path, monkeypatch, name):
    root, ref = tmp_path / "project", f"dep:{name}/flow.txt"
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    for variable in ("CARGO_HOME", "GOPATH", "GOMODCACHE", "VIRTUAL_ENV"):
        monkeypatch.delenv(variable, raising=False)
    plain = write(root, {".gitignore": ".venv\nnode_modules/\n"} | INSTALLED[name])
    commit(root)
    assert failure(read, plain, ref).kind == "out-of-scope"
    scope = Scope.of(root, [".", f"dep:{name}"])
    for found in (match_files(scope, "turbine"), search_files(scope, ["turbine"], limit=5)[0]):
        assert [hit.path for hit in found.hits] == [ref]
    document = read(scope, ref)
    assert (document.text, document.version.lstrip("v")) == ("The turbine turns.", "1.4.0")
    assert ref in read(scope, f"dep:{name}").text.split("\n")
    assert failure(read, scope, f"dep:{name}/../other/flow.txt").kind == "out-of-scope"
    monkeypatch.chdir(root)
    assert read(None, ref) == document


def test_a_dependency_that_is_missing_or_a_link_out_of_the_project_is_refused(tmp_path):
    root = tmp_path / "project"
    write(root, {"../away/package.json": '{"version": "1"}', "node_modules/bad/package.json": "[", "Cargo.lock": "="})
    (root / "node_modules/linked").symlink_to(tmp_path / "away")
    for name in ("dep:linked", "dep:bad", "dep:absent", "dep:../../away"):
        assert listed(Scope.of(root, [name])) == []
        with pytest.raises(InputError, match="Install the project's dependencies"):
            check_dependencies(root, [name])


def test_a_damaged_manifest_hides_no_other_ecosystems_dependency(tmp_path):
    record = ".venv/lib/python3.11/site-packages/pump-1.dist-info/RECORD"
    damaged = {
        record: '"' + "a" * 200_000,
        "node_modules/pump/package.json": "[" * 9999,
        "Cargo.lock": "a=" + "[" * 9999,
    }
    write(
        tmp_path, damaged | {".venv/pyvenv.cfg": "", "go.mod": "require pump v1.2.0", "vendor/pump/a.go": "package a"}
    )
    assert Scope.of(tmp_path, ["dep:pump"]).dependency("dep:pump").version == "v1.2.0"


def test_a_run_cites_a_dependency_by_its_name(surefoot):
    surefoot.write(".gitignore", "node_modules/")
    surefoot.write("node_modules/pump/package.json", '{"version": "1.4.0"}')
    surefoot.write("node_modules/pump/README.md", "The pump retries a failed request 7 times.")
    flags = ("--scope", "dep:pump", "--worker", "extractive", "--yes")
    assert "dep:pump/README.md:1" in surefoot("run", "research", "How often does the pump retry?", *flags).stdout
