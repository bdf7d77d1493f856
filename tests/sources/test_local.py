import os
import subprocess
import sys

import pytest

from surefoot.sources.file_search import search_files
from surefoot.sources.git import revision
from surefoot.sources.local import Scope
from surefoot.sources.local_file import read_file
from tests.sources.wire import failure


def write(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return Scope(root, (root,))


def listed(scope):
    return [scope.name(path) for path in scope.files()]


@pytest.fixture
def scope(tmp_path):
    root = tmp_path / "project"
    names = ["a.py", ".env", "logo.png", "build/x.py", "build/keep.log", "src/b.py", "src/x.log", "src/keep.log"]
    names += [
        "src/gen/c.py",
        ".git/config",
        "mine.txt",
        "out/x.md",
        "runs/1/journal.jsonl",
        "runs/1/cache/p",
        "../away",
    ]
    write(root, dict.fromkeys(names, "text"))
    rules = {
        ".gitignore": "\ufeff.env\r\n*.log\r\nbuild/\r\n!build/keep.log\r\n!\r\n",
        "src/.gitignore": "!keep.log\n/gen",
    }
    write(root, rules | {".git/info/exclude": "mine.txt"})
    (root / "out-link").symlink_to(tmp_path / "away")
    (root / "env-link").symlink_to(root / ".env")
    (root / "up").symlink_to(tmp_path)
    (root / "git-link").symlink_to(root / ".git")
    (root / "loop").symlink_to(root)
    return Scope(root, (root,), excluded=(root / "out",))


def test_files_honour_nested_ignore_rules(scope):
    assert listed(scope) == [".gitignore", "a.py", "src/.gitignore", "src/b.py", "src/keep.log"]
    assert [scope.resolve(name) for name in listed(scope)] == list(scope.files())


@pytest.mark.parametrize(
    "name",
    [
        *("../away", "../missing", "out-link", "env-link", ".env", "src/../.env", "build/keep.log", "src/gen/c.py"),
        *(".git/config", "mine.txt", "out/x.md", "runs/1/cache/p", "up/away", "loop/../away", "git-link/config"),
    ],
)
def test_what_is_not_listed_cannot_be_read_by_name(scope, name):
    assert failure(scope.resolve, name).kind == "out-of-scope"


def test_an_absolute_path_or_a_neighbour_with_a_longer_name_is_outside(scope):
    write(scope.root, {"../project-2/a.py": "text"})
    for name in ("../project-2/a.py", str(scope.root.parent / "away")):
        assert failure(scope.resolve, name).kind == "out-of-scope"


@pytest.mark.parametrize("name", ["missing.py", "a.py/x", "a\0", "x" * 5000])
def test_a_missing_file_is_not_found(scope, name):
    assert failure(scope.resolve, name).kind == "not-found"


def test_folders_may_nest_deeper_than_calls(tmp_path):
    name, limit = "a/" * 300 + "b.txt", sys.getrecursionlimit()
    scope = write(tmp_path, {name: "text"})
    sys.setrecursionlimit(250)
    try:
        assert listed(scope) == [name]
    finally:
        sys.setrecursionlimit(limit)


def test_a_narrow_scope_keeps_the_rules_above_it_unless_they_ignore_all_of_it(scope):
    narrow = Scope(scope.root, (scope.root / "src", scope.root / "src/b.py", scope.root / "build"))
    assert listed(narrow) == ["build/keep.log", "build/x.py", "src/.gitignore", "src/b.py", "src/keep.log"]
    assert failure(narrow.resolve, "a.py").kind == "out-of-scope"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_is_read_exactly_however_it_was_saved(tmp_path, encoding):
    write(tmp_path, {"a.html": "<p>Größe\r\n\r\n  b".encode(encoding)})
    assert read_file(tmp_path / "a.html").text == "<p>Größe\n\n  b"


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_pipes_folders_and_binaries_are_refused(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    write(tmp_path, {"folder/program": b"\x7fELF\0\0\0"})
    assert {failure(read_file, tmp_path / name).kind for name in ("pipe", "folder", "folder/program")} == {
        "unsupported"
    }


@pytest.mark.parametrize(
    ("query", "name"), [("Where are retries configured?", "net.py"), ("database", "store.md"), ("Zürich", "city.txt")]
)
def test_search_gives_the_lines_that_answer(tmp_path, query, name):
    files = {
        "net.py": "import os\n" * 50 + "\nMAX_RETRIES = 3\n",
        "store.md": "The database is small.",
        "city.txt": "Zürich",
    }
    found = search_files(write(tmp_path, files), [query], limit=5)[0]
    hit = found.hits[0]
    assert (hit.path, found.examined, found.total) == (name, 3, 3)
    assert hit.text in "\n".join(files[name].split("\n")[hit.line_start - 1 : hit.line_end])


def test_revision_runs_nothing_that_the_repository_names(tmp_path):
    def git(*args):
        env = {"PATH": os.environ["PATH"], "HOME": str(tmp_path)}
        return subprocess.check_output(["git", "-C", tmp_path, *args], env=env, text=True).strip()

    write(tmp_path, {"a.txt": "one", ".gitattributes": "*.txt filter=x"})
    git("init", "-q")
    assert revision(tmp_path) is None
    git("add", ".")
    git("-c", "user.name=Test", "-c", "user.email=test@example.org", "commit", "-qm", "First")
    head = git("rev-parse", "HEAD")
    for key in ("filter.x.clean", "core.fsmonitor"):
        git("config", key, "touch ran; cat")
    git("config", "filter.x.required", "true")
    os.utime(tmp_path / "a.txt", (0, 0))
    assert revision(tmp_path) == (head, False)
    write(tmp_path, {"a.txt": "two"})
    assert revision(tmp_path) == (head, True)
    assert not (tmp_path / "ran").exists()


def test_local_work_loads_no_network_code():
    code = "import sys, surefoot.sources.file_match; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"ssl", "http", "socket", "httpx"} & set(loaded)
