import os
import shutil
import subprocess

import pytest

from surefoot import limits
from surefoot.errors import InputError
from surefoot.sources import file_match
from surefoot.sources.file_match import match_files
from surefoot.sources.file_search import search_files
from surefoot.sources.local import Scope
from tests.evidence.test_secrets import BEGIN, END, KEY_LINES
from tests.sources.test_local import listed, write
from tests.sources.wire import failure


def git(folder, *args):
    user = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    return subprocess.check_output(["git", "-C", folder, *user, *args], text=True, stderr=subprocess.PIPE).strip()


def commit(folder, message="Change"):
    git(folder, "init", "-q")
    git(folder, "add", "-A")
    git(folder, "commit", "-qm", message)
    return git(folder, "rev-parse", "HEAD")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("HOME", str(folder))
    for name in ("XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL"):
        monkeypatch.delenv(name, raising=False)
    return folder


def places(found):
    return [(hit.path, hit.line_start) for hit in found.hits]


def test_git_says_what_is_ignored(tmp_path, home):
    main, tree = tmp_path / "main", tmp_path / "tree"
    write(main, {"a.md": "", "gone.md": "", "kept.log": "", "docs/b.md": ""})
    commit(main)
    git(main, "worktree", "add", tree)
    write(home, {".gitconfig": "[core]\nexcludesFile = ~/mine\n", "mine": "*.private\n*.log\nhidden/\n"})
    write(main, {".git/info/exclude": "scratch.md"})
    ignored = ["x.private", "docs/scratch.md", "hidden/c.md", "inner/own.md"]
    scope = write(tree, dict.fromkeys([*ignored, "new ü.md", ":(top)odd", "inner/d.md"], ""))
    (tree / "gone.md").unlink()
    for inner in ("inner", "hidden"):
        git(tree / inner, "init", "-q")
    write(tree, {"inner/.git/info/exclude": "own.md"})
    assert listed(scope) == [":(top)odd", "a.md", "docs/b.md", "inner/d.md", "kept.log", "new ü.md"]
    assert [scope.resolve(name) for name in listed(scope)] == list(scope.files())
    assert {failure(scope.resolve, name).kind for name in ignored} == {"out-of-scope"}
    assert listed(Scope(tree, (tree / "docs",))) == ["docs/b.md"]


def test_an_ignored_folder_is_read_when_it_is_the_scope(tmp_path):
    write(tmp_path, {".gitignore": "build/", "build/deep/a.md": ""})
    commit(tmp_path)
    scope = Scope(tmp_path, (tmp_path / "build",))
    assert listed(scope) == [scope.name(scope.resolve("build/deep/a.md"))]


def test_a_tracked_folder_that_became_a_link_is_not_followed(tmp_path):
    scope = write(tmp_path / "project", {"docs/a.md": "", "../away/a.md": ""})
    commit(scope.root)
    shutil.rmtree(scope.root / "docs")
    (scope.root / "docs").symlink_to(tmp_path / "away")
    assert listed(scope) == []


@pytest.mark.parametrize("name", [".env", "deploy/.env.production", "tls/server.key", "id_ed25519", "secrets.yaml"])
def test_a_credential_file_is_read_only_when_the_scope_names_it(tmp_path, name):
    scope = write(tmp_path, {name: "host", ".env.example": "host", "secrets.py": "host"})
    found = match_files(scope, "host")
    assert [hit.path for hit in found.hits] == [".env.example", "secrets.py"]
    assert f"1 skipped as keys or credentials ({name})" in found.note()
    assert failure(scope.resolve, name).kind == "out-of-scope"
    named = Scope(tmp_path, (tmp_path, tmp_path / name))
    assert named.name(named.resolve(name)) in listed(named)


@pytest.mark.parametrize("in_repository", [False, True])
def test_every_matching_line_is_counted_and_paged(tmp_path, monkeypatch, in_repository):
    monkeypatch.setattr(file_match, "PAGE_MATCHES", 3)
    line = "os.environ['A'], os.environ['B']\n"
    files = {"a.py": f"{line}os_environ\n{line}", ".gitignore": "*.log", "x.log": line}
    scope = write(tmp_path, files | {"runs/1/journal.jsonl": line, "runs/1/claims.json": line})
    if in_repository:
        commit(tmp_path)
    write(tmp_path, {"b/new.py": f"é\r\n{line}".encode("utf-16"), "c.py": f"é {line}".encode("cp1252")})
    first, second = (match_files(scope, "os.environ", page=page) for page in (1, 2))
    assert places(first) + places(second) == [("a.py", 1), ("a.py", 3), ("b/new.py", 2), ("c.py", 1)]
    assert first.note() == "4 matching lines in 3 files; 3 shown, page 1 of 2 (--page N). Searched 4 of 4 files."
    assert len(match_files(scope, r"^os.environ\b", regex=True, page=None).hits) == 4
    with pytest.raises(InputError, match="no page 3"):
        match_files(scope, "os.environ", page=3)


def test_no_search_shows_or_confirms_a_secret(tmp_path):
    key = "\n".join([BEGIN, *KEY_LINES[:2] * 30, END])
    scope = write(tmp_path, {"notes.md": f"{key}\nDB_PASSWORD=hunter2\n"})
    assert match_files(scope, "hunter").total == match_files(scope, KEY_LINES[0][:9]).total == 0
    assert places(match_files(scope, "DB_PASSWORD")) == [("notes.md", 63)]
    hits = match_files(scope, ".", regex=True).hits + search_files(scope, [f"{KEY_LINES[0]} password"], limit=9)[0].hits
    assert not any(secret in hit.text for hit in hits for secret in ("hunter2", *KEY_LINES))


def test_no_pattern_runs_away_and_a_long_line_is_cut_around_its_match(tmp_path):
    scope = write(tmp_path, {"a.js": "a" * 50_000 + "!needle" + "b" * 1000})
    assert match_files(scope, "(a+)+$", regex=True).total == 0
    [hit] = match_files(scope, "ne+dle", regex=True).hits
    assert "!needle" in hit.text and len(hit.text) == file_match.LINE_CHARS + 2


@pytest.mark.parametrize("pattern", ["", "a\nb", "a" * 1001, "(", "(?<=a)b", "((a{999}){999}){999}"])
def test_a_bad_pattern_is_refused(tmp_path, pattern):
    with pytest.raises(InputError):
        match_files(write(tmp_path, {}), pattern, regex=True)


def test_ranked_search_counts_what_it_leaves_out(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "SEARCH_FILE_BYTES", 100)
    files = {f"{number}.txt": "A turbine turns." for number in range(35)}
    scope = write(tmp_path, files | {"big.txt": "turbine " * 20, "a.png": "", "blob": b"\0\0\0", "bad.pdf": "%PDF-1.4"})
    found = search_files(scope, ["turbine"], limit=5)[0]
    assert (len(found.hits), found.passages, found.unranked) == (5, 30, 5)
    assert found.coverage.skipped == {"too-large": 1, "binary": 2, "unreadable": 1}
    assert "Searched 35 of 39 files: 1 could not be read (bad.pdf); 1 too large (big.txt)" in found.note()
    monkeypatch.setattr(limits, "SEARCH_SECONDS", -1)
    late = search_files(scope, ["turbine"], limit=5)[0].coverage
    assert (late.skipped["out-of-time"], late.is_complete) == (38, False)


@pytest.mark.skipif(not hasattr(os, "geteuid") or os.geteuid() == 0, reason="needs permissions that bind")
@pytest.mark.parametrize("in_repository", [False, True])
def test_what_may_not_be_opened_is_counted(tmp_path, in_repository):
    scope = write(tmp_path, {"a.txt": "x", "shut/b.txt": "x"})
    if in_repository:
        git(tmp_path, "init", "-q")
    for name in ("a.txt", "shut"):
        (tmp_path / name).chmod(0)
    coverage = match_files(scope, "x").coverage
    (tmp_path / "shut").chmod(0o700)
    assert (coverage.examined, coverage.skipped) == (0, {"unreadable": 2})


def test_several_queries_find_together_what_each_finds_alone(tmp_path):
    for name, text in {"a.txt": "The turbine hums.", "b.txt": "A pump and a turbine.", "c.txt": "One pump."}.items():
        (tmp_path / name).write_text(text)
    scope, queries = Scope(tmp_path, (tmp_path,)), ["turbine", "pump", "valve"]
    together = search_files(scope, queries, limit=5)
    assert together == [search_files(scope, [query], limit=5)[0] for query in queries]
    assert [{hit.path for hit in found.hits} for found in together] == [{"a.txt", "b.txt"}, {"b.txt", "c.txt"}, set()]
