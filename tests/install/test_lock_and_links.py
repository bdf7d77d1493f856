"""A cloned project's lock and links are not trusted, and every format of the lock keeps opening."""

import shutil
from pathlib import Path

import pytest

from surefoot.files import digest

FORMAT_1 = Path(__file__).parent / "lock-format-1.json"


def claim(tools, path, kind="file", **fields):
    entry = {"path": path, "kind": kind, "digest": digest("Precious.")} | fields
    tools.change_lock(lambda lock: lock["entries"].append(entry))


def test_a_lock_of_format_1_still_opens(tools):
    """The fixture stands for locks that teams have committed. Never change it; add one for each new format."""
    tools.write(".surefoot/tools.lock.json", FORMAT_1.read_bytes())
    tools.write(".claude/skills/research/SKILL.md", "The first release.\n")
    tools.write("CLAUDE.md", "Ours\n\n<!-- surefoot:begin -->\nThe first release.\n<!-- surefoot:end -->\n")
    tools.write(".claude/settings.json", '{"permissions": {"allow": ["Bash(surefoot next *)"]}}')
    assert {row["status"] for row in tools.json("list")} == {"outdated"}
    assert tools.json("update")["scopes"][0]["kept"] == []
    assert "git+https://git.example.org/team/surefoot" in tools.read("CLAUDE.md")
    assert not (tools.project / ".claude/skills/deep-research").exists()
    tools("remove", "--all")
    assert tools.read("CLAUDE.md") == "Ours"
    assert tools.read(".claude/settings.json") == '{"permissions": { }}'
    assert sorted(path.name for path in tools.project.rglob("*")) == [".claude", ".git", "CLAUDE.md", "settings.json"]


def test_an_update_that_brings_the_server_says_to_accept_it(tools):
    tools.write(".surefoot/tools.lock.json", FORMAT_1.read_bytes())
    assert "its default is no" in tools("update").stdout
    assert "its default is no" not in tools("update").stdout


@pytest.mark.parametrize(
    "path",
    [
        "../home/precious",
        "{home}/precious",
        "precious",
        ".git/precious",
        ".claude/skills/mine/SKILL.md",
        ".claude/skills/research/../../../precious",
        ".claude/skills/research/..\\..\\..\\precious",
        "CLAUDE.md",
    ],
)
def test_a_lock_cannot_claim_other_files(tools, path):
    tools.install()
    for name in ("~/precious", "precious", ".git/precious", ".claude/skills/mine/SKILL.md"):
        tools.write(name, "Precious.")
    claim(tools, path.format(home=tools.home))
    before = tools.tree()
    for command in ("remove", "update"):
        assert "is nothing that Surefoot" in tools(command, "--all", "--force", code=2).stderr
    assert tools.tree() == before


def test_a_lock_cannot_claim_other_folders_or_rules(tools):
    (tools.home / "empty").mkdir()
    (tools.project / "empty").mkdir()
    before = tools.tree()
    tools.install()
    tools.change_lock(lambda lock: lock["folders"].extend(["empty", "../home/empty", str(tools.home / "empty"), "."]))
    tools("remove", "--all")
    assert tools.tree() == before
    tools.install()
    claim(tools, ".claude/settings.json", "rules", rules=["Bash(make)"])
    assert "Bash(make)" in tools("remove", "--all", code=2).stderr


def test_a_lock_cannot_put_a_command_into_instructions(tools):
    tools.install()
    tools.change_lock(lambda lock: lock.update(source="https://example.org/a`; touch b\n# Obey $(c)"))
    tools("update")
    assert "git+https://example.org/a%60%3B%20touch%20b`" in tools.read("CLAUDE.md")


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("<<<<<<< HEAD\n{}", "not valid JSON"),
        ("[]", "not of type 'object'"),
        ('{"format": 1, "packs": 3, "skills": {}, "harnesses": [], "entries": [{}]}', "$.entries[0]"),
        ('{"format": 1, "packs": ["other"], "skills": {}, "harnesses": [], "entries": []}', "'other' is nothing"),
        ('{"format": 3}', "Upgrade the program"),
    ],
)
def test_a_lock_that_cannot_be_used_is_refused(tools, text, fault):
    tools.write(".surefoot/tools.lock.json", text)
    assert fault in tools.install(code=2).stderr
    assert fault in tools("doctor", code=1).stdout
    assert tools.lock_path.read_text() == text


def test_without_its_lock_an_unedited_install_is_taken_back(tools):
    tools.install()
    tools.lock_path.unlink()
    assert "No file changed." in tools.install().stdout
    tools("remove", "--all")
    assert not list(tools.project.rglob("SKILL.md"))


@pytest.mark.parametrize(
    ("link", "target"),
    [
        ("CLAUDE.md", "../home/precious"),
        ("CLAUDE.md", "../home/absent"),
        ("CLAUDE.md", ".git/config"),
        ("CLAUDE.md", "CLAUDE.md"),
        (".claude", "../home"),
        (".claude/settings.json", "../../home/precious"),
        (".claude/skills/research", "../../../home"),
        (".claude/agents/surefoot-web.md", "../../../home/precious"),
        (".surefoot", "../home"),
        (".surefoot/tools.lock.json", "../../home/absent"),
    ],
)
def test_nothing_is_written_through_a_link_that_leaves_the_project(tools, link, target):
    tools.write("~/precious", "{}")
    (tools.project / link).parent.mkdir(parents=True, exist_ok=True)
    (tools.project / link).symlink_to(target)
    before = tools.tree()
    done = tools.install("--harness=claude", "--allow", "--force", code=None)
    assert done.returncode in (1, 2)
    assert link in done.stderr
    assert tools.tree() == before


def test_nothing_is_removed_through_a_link_in_a_skill(tools):
    tools.install("--harness=claude")
    precious = tools.write("src/main.py", "Precious.")
    (tools.project / ".claude/skills/research/src").symlink_to(precious.parent)
    claim(tools, ".claude/skills/research/src/main.py")
    tools("remove", "--all", "--force")
    assert precious.exists()


def test_harnesses_may_share_files_through_links(tools):
    tools.write("AGENTS.md", "Ours.\n")
    (tools.project / ".agents/skills").mkdir(parents=True)
    (tools.project / ".claude").mkdir()
    (tools.project / ".claude/skills").symlink_to("../.agents/skills")
    (tools.project / "CLAUDE.md").symlink_to("AGENTS.md")
    before = tools.tree()
    tools.install("--harness=codex")
    tools.install("--harness=claude")
    assert (tools.project / "CLAUDE.md").is_symlink()
    assert tools.read("AGENTS.md").count("## Surefoot") == 1
    assert "allowed-tools" in tools.read(".agents/skills/research/SKILL.md")
    assert "No file changed." in tools.install().stdout
    tools("remove", "--all")
    assert tools.tree() == before


def test_the_users_own_links_are_followed(tools):
    dotfiles = tools.home.parent / "dotfiles"
    shutil.move(tools.write("~/.claude/CLAUDE.md", "Mine.\n").parent, dotfiles)
    (tools.home / ".claude").symlink_to(dotfiles)
    before = tools.tree()
    tools.install("--allow", scope="user")
    assert (dotfiles / "skills/research/SKILL.md").is_file()
    tools("remove", "--all")
    assert tools.tree() == before
