"""The limits on searching a project's files, its history and its library."""

from surefoot import limits
from surefoot.sources.file_match import match_files
from tests.sources.test_file_search import commit, home  # noqa: F401
from tests.sources.test_history import read
from tests.sources.test_local import write
from tests.support.lead import Lead, claim
from tests.support.pumps import LIFT, QUESTION


def test_search_seconds(surefoot, capped):
    surefoot.write("pump.md", LIFT)
    assert "Searched 0 of 1" in capped("search", "--exact", "pump", code=0, SEARCH_SECONDS=-1)


def test_search_matches(tmp_path):
    found = match_files(write(tmp_path, {"a.txt": "pump\n" * 3 * limits.SEARCH_MATCHES}), "pump", page=None)
    assert (len(found.hits), found.total) == (limits.SEARCH_MATCHES, 3 * limits.SEARCH_MATCHES)
    assert f"{limits.SEARCH_MATCHES:,} shown" in found.note()


def test_search_pattern_chars(capped):
    printed = capped("search", "--regex", "a?" * 10 * limits.SEARCH_PATTERN_CHARS)
    assert f"1 to {limits.SEARCH_PATTERN_CHARS:,} characters" in printed


def test_log_commits(tmp_path, monkeypatch):
    for name in ("First", "Second"):
        scope = write(tmp_path, {"a.txt": name})
        commit(tmp_path, name)
    monkeypatch.setattr(limits, "LOG_COMMITS", 1)
    text = read(scope, "git:log").text
    assert "Second" in text and "First" not in text and "Older commits are not shown" in text


def test_commit_files(tmp_path):
    scope = write(tmp_path, {f"{number}.txt": "pump" for number in range(2 * limits.COMMIT_FILES)})
    commit(tmp_path, "Start")
    assert f"{limits.COMMIT_FILES} of its {2 * limits.COMMIT_FILES} files" in read(scope, "git:HEAD").text


def test_diff_lines(tmp_path):
    scope = write(tmp_path, {"a.txt": "pump\n" * 3 * limits.DIFF_LINES})
    commit(tmp_path, "Start")
    assert f"a.txt changed, but is over {limits.DIFF_LINES:,} lines" in read(scope, "git:HEAD").text


def test_recall_words(surefoot, capped):
    surefoot.write("pump.md", LIFT)
    Lead(surefoot, "research", QUESTION).play({"draft": {"claims": [claim(LIFT, "pump.md")]}})
    others = " ".join(f"word{number}" for number in range(100 * limits.RECALL_WORDS))
    assert LIFT in capped("recall", f"{LIFT} {others}", code=0)
    assert LIFT not in surefoot("recall", f"{others} {LIFT}", code=None).stdout.replace(f"{others} {LIFT}", "")
