"""What an install writes, and where."""

import json
import os
import re
import subprocess
import sys
import tomllib

import pytest
import yaml

from surefoot.install.harnesses import harnesses
from tests.support.cli import PROGRAM

EVERY_HARNESS = [f"--harness={name}" for name in harnesses()]
SOURCE = "https://git.example.org/team/surefoot"


def files_under(root):
    return [path for path in sorted(root.rglob("*")) if path.is_file()]


def without_prose(path):
    """What the installer generated, leaving out what it copied from a skill or script."""
    text = path.read_text(encoding="utf-8")
    if path.name == "tools.lock.json":
        return json.dumps(json.loads(text) | {"entries": "...", "skills": list(json.loads(text)["skills"])}, indent=1)
    if path.name == "SKILL.md":
        frontmatter, _, body = text.partition("\n---\n")
        added = [line for line in body.splitlines() if "uv tool install git+" in line]
        return "\n".join([frontmatter[frontmatter.index("# Generated") :], *added[-1:]])
    return "(copied)" if {"scripts", "references", "assets"} & set(path.parts[-3:]) else text


@pytest.mark.parametrize("scope", ["project", "user"])
def test_the_installed_tree(tools, snapshot, scope):
    tools.install(*EVERY_HARNESS, "--allow", "--source", SOURCE, scope=scope)
    root = tools.project if scope == "project" else tools.home
    listing = [f"==> {path.relative_to(root).as_posix()}\n{without_prose(path).strip()}" for path in files_under(root)]
    assert "\n\n".join(listing) == snapshot


@pytest.mark.parametrize("scope", ["project", "user"])
def test_generated_files_parse(tools, scope):
    tools.install(*EVERY_HARNESS, "--allow", scope=scope)
    parsed = 0
    for path in files_under(tools.project if scope == "project" else tools.home):
        text = path.read_text(encoding="utf-8")
        if path.suffix == ".toml":
            assert tomllib.loads(text)
        elif text.startswith("---\n"):
            assert yaml.safe_load(text.partition("\n---\n")[0])["description"]
            parsed += 1
    assert parsed > 10


def test_a_project_install_can_be_committed(tools):
    tools.install(*EVERY_HARNESS, "--allow", "--source", f"https://name:s3cret@{SOURCE[8:]}?token=s3cret")
    assert not any(path.is_symlink() for path in tools.project.rglob("*"))
    assert not list(tools.home.iterdir())
    for path in files_under(tools.project):
        for private in (str(tools.project.parent), sys.prefix, "s3cret"):
            assert private not in path.read_text(encoding="utf-8"), path
    for name in ("CLAUDE.md", "AGENTS.md", ".claude/skills/research/SKILL.md"):
        assert f"`uv tool install git+{SOURCE}`" in tools.read(name)


def test_installing_twice_writes_nothing(tools):
    tools.install("--allow")
    written = {path: path.stat().st_ino for path in files_under(tools.project)}
    before = tools.tree()
    assert "No file changed." in tools.install("--allow").stdout
    assert tools.json("install", "research")["scopes"][0]["changes"] == []
    assert tools.tree() == before
    assert {path: path.stat().st_ino for path in files_under(tools.project)} == written


def test_a_dry_run_names_what_the_real_one_does(tools):
    before = tools.tree()
    planned = tools.json("install", "research", "--allow", "--dry-run")
    assert tools.tree() == before
    assert planned["scopes"] == tools.json("install", "research", "--allow")["scopes"]
    installed = tools.tree()
    assert tools.json("remove", "--all", "--dry-run")["scopes"][0]["changes"]
    assert tools.tree() == installed


def test_with_no_harness_detected_it_installs_for_two_and_says_so(tools):
    assert "No harness was detected, so this is for Claude Code and Codex." in tools.install().stdout
    assert (tools.project / ".claude/skills/deep-research/scripts/cite_check.py").is_file()
    assert (tools.project / ".agents/skills/deep-research/scripts/cite_check.py").is_file()


@pytest.mark.parametrize(
    ("marker", "harness"),
    [("~/.codex/config.toml", "codex"), (".cursor/mcp.json", "cursor"), ("../bin/gemini", "gemini")],
)
def test_harnesses_are_detected(tools, marker, harness):
    tools.write(marker, "").chmod(0o755)
    assert tools.json("install", "research", "--scope=project")["scopes"][0]["harnesses"] == [harness]


def test_a_named_harness_is_added_and_detection_does_not_run_again(tools):
    tools.install("--harness=cursor")
    tools.write("~/.claude/settings.json", "{}")
    assert tools.json("install", "research")["scopes"][0]["harnesses"] == ["cursor"]
    assert tools.json("install", "research", "--harness=gemini")["scopes"][0]["harnesses"] == ["cursor", "gemini"]


def test_a_subfolder_installs_into_its_project(tools):
    tools.install(cwd=tools.write("src/deep/a.py", "").parent)
    assert tools.lock_path.is_file()


def test_the_home_folder_is_no_project(tools):
    assert "--scope user" in tools.install(cwd=tools.home, code=2).stderr


def test_variables_move_the_user_scope(tools):
    work, before = tools.home.parent / "work {profile}", tools.tree()
    tools.install("--harness=claude", scope="user", CLAUDE_CONFIG_DIR=str(work))
    assert (work / "skills/research/SKILL.md").is_file()
    assert not (tools.home / ".claude").exists()
    assert "left alone" in tools("remove", "--all").stdout
    assert (work / "skills/research/SKILL.md").is_file()
    tools("remove", "--all", CLAUDE_CONFIG_DIR=str(work))
    assert tools.tree() == before


def test_gemini_is_followed_to_its_own_home(tools):
    tools.install("--harness=gemini", "--allow", scope="user", GEMINI_CLI_HOME=str(tools.home / "work"))
    assert {path.name for path in tools.home.iterdir()} == {".config", "work"}
    assert (tools.home / "work/.agents/skills/research/SKILL.md").is_file()


def test_cursors_rules_join_the_users_own_and_leave_no_trace(tools):
    config = tools.write(
        "~/.cursor/cli-config.json", '{"permissions": {"allow": ["Shell(ls)"], "deny": ["Shell(rm)"]}}'
    )
    before = tools.tree()
    tools.install("--allow", scope="user")
    permissions = json.loads(config.read_text())["permissions"]
    assert {"Shell(ls)", "Shell(surefoot:next *)", "Shell(surefoot:read --task *)"} < set(permissions["allow"])
    tools("remove", "--all")
    assert tools.tree() == before


def test_no_new_instructions_file_hides_an_existing_one(tools):
    tools.write("AGENTS.md", "Ours.\n")
    tools.install("--harness=claude")
    assert not (tools.project / "CLAUDE.md").exists()
    assert "/deep-research" in tools.read("AGENTS.md")


@pytest.mark.parametrize("existing", ["CLAUDE.md", "AGENTS.md", ".claude/CLAUDE.md"])
@pytest.mark.parametrize("pair", [("codex", "opencode"), ("claude", "copilot"), ("claude", "opencode")])
def test_the_choice_of_instructions_file_is_stable(tools, existing, pair):
    tools.write(existing, "Ours.\n")
    tools.install(*(f"--harness={name}" for name in pair))
    assert "No file changed." in tools.install().stdout


def test_allow_rules_need_consent_and_can_be_withdrawn(tools):
    assert "--allow" in tools.install(*EVERY_HARNESS).stdout
    without = tools.tree()
    assert not {"project/.claude/settings.json", "project/.codex/rules"} & set(without)
    assert ": allow" not in tools.read(".opencode/agents/surefoot-web.md")
    assert "Cursor and Copilot CLI: expect to be asked" in tools.install("--allow").stdout
    for name in (".claude/settings.json", ".codex/rules/surefoot.rules"):
        assert not re.search(r"(?<!__)approve|capture|remember|\brun\b|\btools\b(?!`)", tools.read(name))
        assert len(re.findall(r"(?:read|search)\W+--task", tools.read(name))) == 2
    tools.install("--no-allow")
    assert tools.tree() == without


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("answer", "allowed"), [(b"y\n", True), (b"\n", False)])
def test_a_terminal_is_asked_for_consent(surefoot, answer, allowed):
    keyboard, terminal = os.openpty()
    os.write(keyboard, answer)
    command = [PROGRAM, "tools", "install", "research", "--scope=project", "--json"]
    streams = {"stdin": terminal, "stderr": terminal, "stdout": subprocess.PIPE}
    done = subprocess.run(command, cwd=surefoot.project, env=surefoot.env, timeout=60, check=True, **streams)
    assert b"surefoot read --task" in os.read(keyboard, 10_000)
    os.close(keyboard)
    os.close(terminal)
    assert json.loads(done.stdout)
    assert (surefoot.project / ".claude/settings.json").exists() == allowed


def test_every_conflict_is_named_before_anything_is_written(tools):
    tools.write(".claude/skills/research/SKILL.md", "Mine.")
    tools.write(".codex/agents/surefoot_web.toml/notes", "A folder.")
    tools.write(".claude/agents", "A file.")
    tools.write("AGENTS.md", "<!-- surefoot:begin -->\nMine.\n<!-- surefoot:end -->\n")
    before = tools.tree()
    error = tools.install("--harness=claude", "--harness=codex", code=1).stderr
    for name in ("research/SKILL.md exists", "surefoot_web.toml is a folder", ".claude/agents is a file", "AGENTS.md"):
        assert name in error
    assert tools.tree() == before


def test_force_sets_a_file_aside_and_removal_puts_it_back(tools):
    skill = tools.write(".claude/skills/research/SKILL.md", "Mine.")
    before = tools.tree()
    assert "SKILL.md.before-surefoot" in tools.install("--force").stdout
    assert "name: research" in skill.read_text()
    tools("remove", "--all")
    assert tools.tree() == before


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        ('{\n  // mine\n  "model": "x"\n}', "line 2"),
        ('{"model": "x",}', "trailing commas"),
        ('{"permissions": {"allow": "all"}}', "must have the shape"),
        ("[]", "must have the shape"),
        ("{}".encode("utf-16-le"), "Save it as UTF-8"),
    ],
    ids=["comment", "comma", "string", "list", "no-mark"],
)
def test_settings_that_cannot_be_edited_are_refused(tools, content, fault):
    tools.write(".claude/settings.json", content)
    before = tools.tree()
    error = tools.install("--allow", "--force", code=2).stderr
    assert ".claude/settings.json" in error
    assert fault in error
    assert tools.tree() == before


def test_broken_markers_are_refused(tools):
    tools.write("CLAUDE.md", "Mine.\n<!-- surefoot:begin -->\nMine too.\n")
    assert "CLAUDE.md has Surefoot's markers out of order (line 2)" in tools.install("--force", code=2).stderr


@pytest.mark.parametrize(
    ("args", "hint"),
    [
        (["install", "reserch"], "Did you mean 'research'?"),
        (["install", "research", "--harness=vim"], "claude"),
        (["install", "research", "--source=surefoot"], "not a git URL"),
        (["remove"], "--all"),
        (["update", "recno"], "Did you mean 'recon'?"),
    ],
)
def test_mistakes_name_their_fix(tools, args, hint):
    assert hint in tools(*args, code=2).stderr
