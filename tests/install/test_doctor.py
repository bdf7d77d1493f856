import shutil

import pytest

from surefoot.config.services import VARIABLES


def findings(tools, check, code=1, **env):
    """The problems and fixes of one check, as one text."""
    rows = tools.json("doctor", code=code, **env)["findings"]
    return "\n".join(f"{row['problem']} {row['fix']}" for row in rows if row["check"] == check)


def test_a_sound_setup_has_no_findings(surefoot):
    surefoot.env["BRAVE_API_KEY"] = "dummy"
    assert surefoot("tools", "install", "research", "--scope=project", "--allow").stderr == ""
    assert surefoot("tools", "doctor").stdout == "11 checks: 0 errors, 0 warnings.\n"


def test_nothing_installed_is_not_a_pass(tools):
    assert "tools install research" in findings(tools, "installed")


def test_the_program_is_not_on_path(tools):
    assert "not on PATH" in tools.install(PATH="").stderr
    assert "uv tool install git+" in findings(tools, "program", PATH="")


def test_another_version_is_on_path(tools):
    tools.install()
    other = tools.write("~/bin/surefoot", "#!/bin/sh\necho surefoot 0.0.1\n")
    other.chmod(0o755)
    assert f"{other}, whose version is 0.0.1" in findings(tools, "program", PATH=str(other.parent))


@pytest.mark.parametrize(("version", "fix"), [("0.0.1", "tools update"), ("99.0.0", "git+https://example.org/a")])
def test_version_skew(tools, version, fix):
    tools.install("--source=https://example.org/a")
    tools.change_lock(lambda lock: lock["skills"].update(research=version))
    assert fix in findings(tools, "versions")


def test_skills_at_both_scopes(tools):
    tools.install(scope="user")
    warnings = tools.install("--dry-run").stderr
    assert "hides the project's" in warnings
    assert "loads neither" in warnings
    tools.install()
    assert findings(tools, "scopes").count("remove --all --scope user") == 2


def test_someone_elses_skill_of_the_same_name(tools):
    tools.install()
    skill = tools.write("~/.codex/skills/research/SKILL.md", "Mine.")
    assert f"loads neither copy. Keep one copy of each: remove the project's, or {skill.parent}" in findings(
        tools, "scopes"
    )


@pytest.mark.parametrize(
    ("harness", "name"),
    [
        ("claude", "~/.claude/commands/research.md"),
        ("codex", ".codex/skills/research/SKILL.md"),
        ("copilot", ".github/skills/research/SKILL.md"),
    ],
)
def test_a_command_or_skill_that_shares_a_name_with_ours(tools, harness, name):
    tools.write(name, "Mine.")
    assert "has the name of Surefoot's research" in tools.install("--harness", harness).stderr


def test_codexs_sandbox(tools):
    assert "sandbox has no network" in tools.install().stderr
    assert "--allow" in findings(tools, "sandbox", CODEX_SANDBOX_NETWORK_DISABLED="1")
    tools.write("~/.codex/config.toml", "[sandbox_workspace_write]\nnetwork_access = true\n")
    assert findings(tools, "sandbox", code=0) == ""
    tools.install("--allow")
    assert "trusts the project" in findings(tools, "sandbox", code=0, CODEX_SANDBOX_NETWORK_DISABLED="1")


def test_claudes_sandbox(tools):
    tools.install("--harness=claude")
    tools.write("~/.claude/settings.json", '{"sandbox": {"enabled": true}}')
    assert "excludedCommands" in findings(tools, "sandbox", code=0)
    tools.write(".claude/settings.local.json", '{"sandbox": {"excludedCommands": ["surefoot *"]}}')
    assert findings(tools, "sandbox", code=0) == ""


def test_a_server_that_claude_was_told_not_to_use(tools):
    assert "its default is no" in tools.install("--harness=claude").stdout
    tools.write(".claude/settings.local.json", '{"disabledMcpjsonServers": ["surefoot"]}')
    assert "reset-project-choices" in findings(tools, "sandbox", code=0)


def test_no_search(tools):
    tools.install()
    assert "SUREFOOT_SEARXNG_URL" in findings(tools, "search", code=0)


@pytest.mark.parametrize(("harness", "cause"), [("claude", "Bedrock"), ("codex", "custom"), ("opencode", "EXA")])
def test_a_harness_that_cannot_search_is_named(tools, harness, cause):
    tools.write("~/.codex/config.toml", 'model_provider = "own"\n[model_providers.own]\nname = "own"\n')
    tools.install(f"--harness={harness}")
    found = findings(tools, "search", code=0, CLAUDE_CODE_USE_BEDROCK="1")
    assert cause in found
    assert "need no key" in found
    assert findings(tools, "search", code=0, CLAUDE_CODE_USE_BEDROCK="1", BRAVE_API_KEY="dummy") == ""


def test_online_tries_each_service(surefoot, site):
    surefoot.env |= {name: site.url("/missing") for name in VARIABLES.values() if name.endswith("_URL")} | site.env
    found = surefoot.json("tools", "doctor", "--online", code=1)
    assert "SearXNG" in found["working"]
    assert any("GitHub cannot be used" in row["problem"] for row in found["findings"] if row["check"] == "services")


def test_a_missing_skill_that_a_pack_needs(tools):
    tools.install()
    shutil.rmtree(tools.project / ".agents/skills/dispatch-subagents")
    assert "dispatch-subagents. Run `surefoot tools install research" in findings(tools, "dependencies")
    assert "Missing: .agents/skills/dispatch-subagents/SKILL.md" in findings(tools, "files")


def test_a_missing_library(tools, monkeypatch):
    monkeypatch.setattr(
        "surefoot.install.doctor.requires", lambda name: ["click>=8", "not-here>=1", "nor-this; extra=='a'"]
    )
    assert "dependency: not-here. Run `uv tool install --reinstall git+" in findings(tools, "libraries")


def test_a_bad_override(tools):
    tools.write(".surefoot/config.toml", "[workflow]\nbanned_source = []\n")
    assert "banned_sources" in tools.install().stderr
    assert ".surefoot/config.toml" in findings(tools, "overrides")
