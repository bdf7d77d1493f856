from surefoot.sources.local import Scope


def test_a_pattern_of_many_stars_and_one_that_git_cannot_read_stop_nothing(surefoot):
    surefoot.write(".gitignore", "*a" * 30 + "*b\n[z-a]\n[[:alpha:]]x\n")
    surefoot.write("a" * 200 + ".md", "The client retries a failed request 3 times.")
    surefoot.write("a" * 200 + "b", "The client retries a failed request 9 times.")
    done = surefoot("run", "research", "How often does the client retry?", "--worker", "extractive", "--yes")
    assert "3 times" in done.stdout
    assert "9 times" not in done.stdout
    assert "Warning" not in done.stderr


def test_a_pattern_of_many_folders_stops_nothing(tmp_path):
    (deep := tmp_path.joinpath(*"a" * 40)).mkdir(parents=True)
    (tmp_path / ".gitignore").write_text("**/a/" * 20 + "b\n")
    for name in ("b", "c"):
        (deep / name).touch()
    assert [path.name for path in Scope(tmp_path, (tmp_path,)).files()] == [".gitignore", "c"]
