"""Registering the MCP server among a user's own."""

import json
import tomllib

import pytest

from surefoot.install import settings
from surefoot.ops.tools import changing

FILES = {
    "claude": (".mcp.json", "~/.claude.json", "mcpServers"),
    "codex": (".codex/config.toml", "~/.codex/config.toml", "mcp_servers"),
    "cursor": (".cursor/mcp.json", "~/.cursor/mcp.json", "mcpServers"),
    "gemini": (".gemini/settings.json", "~/.gemini/settings.json", "mcpServers"),
    "opencode": ("opencode.json", "~/.config/opencode/opencode.json", "mcp"),
    "copilot": (".mcp.json", "~/.copilot/mcp-config.json", "mcpServers"),
}


def parsed(path):
    text = path.read_text(encoding="utf-8-sig")
    return tomllib.loads(text) if path.suffix == ".toml" else json.loads(settings.plain(text))


@pytest.mark.parametrize("scope", ["project", "user"])
@pytest.mark.parametrize("harness", FILES)
def test_the_server_joins_the_users_own_and_leaves_no_trace(tools, harness, scope):
    name, key = FILES[harness][scope == "user"], FILES[harness][2]
    own = (
        f'# Mine\r\n[{key}.own]\r\ncommand = "own"' if harness == "codex" else json.dumps({key: {"own": {}}}, indent=4)
    )
    path = tools.write(name, own)
    before = tools.tree()
    tools.install(f"--harness={harness}", scope=scope)
    tools.install("--allow", scope=scope)
    assert list(parsed(path)[key]) == ["own", "surefoot"]
    assert ("BRAVE_API_KEY" in path.read_text()) == (harness not in ("claude", "opencode"))  # Those pass everything.
    assert "No file changed." in tools.install(scope=scope).stdout
    tools("remove", "--all")
    assert tools.tree() == before


@pytest.mark.parametrize(
    "text",
    [
        '{\n  // "mcp": {},\n  "url": "https://a.example/*x*/", /* } */\n}\n',
        '\ufeff{\r\n\t"mcp": { // mine\r\n\t\t"own": {"a": [1,]}, // too\r\n\t}\r\n}',
        "// nothing yet\n",
        '{"mcp": {}}',
        "{ /* none */ }",
        '{"mcp": {\n  // "old": {},\n}}',
    ],
)
def test_comments_and_last_commas_survive(tools, text):
    path = tools.write("opencode.json", text)
    tools.install("--harness=opencode")
    assert parsed(path)["mcp"]["surefoot"]["command"] == ["surefoot", "mcp"]
    tools("remove", "--all")
    assert path.read_bytes() == text.encode()


def test_what_a_harness_wrote_below_ours_stays(tools):
    tools.install("--harness=codex", scope="user")
    path = tools.home / ".codex/config.toml"
    path.write_text(path.read_text() + '\n[projects."/a"]\ntrust_level = "trusted"\n')
    tools("remove", "--all")
    assert parsed(path) == {"projects": {"/a": {"trust_level": "trusted"}}}


@pytest.mark.parametrize(
    ("members", "left"),
    [
        ('OURS,\n// a, b\n"own": {}', {"own": {}}),
        ('"own": {}, // a, b\nOURS', {"own": {}}),
        ('"own": {} /* a, b */, OURS, "more": {}', {"own": {}, "more": {}}),
        ("OURS, // a, b\n", {}),
        ("// a, b\nOURS", {}),
    ],
)
def test_a_comment_written_beside_ours_outlives_it(tools, members, left):
    tools.install("--harness=opencode")
    path = tools.project / "opencode.json"
    ours = json.dumps(parsed(path)["mcp"])[1:-1].replace("true", "false")
    path.write_text('{"mcp": {' + members.replace("OURS", ours) + "}}")
    tools("update", "--force")
    assert parsed(path)["mcp"]["surefoot"]["enabled"]
    tools("remove", "--all")
    assert (parsed(path), path.read_text().count("a, b")) == ({"mcp": left}, 1)


def test_the_comment_above_the_next_table_outlives_ours(tools):
    tools.install("--harness=codex")
    path, own = tools.project / ".codex/config.toml", '# Ask first.\n[mcp_servers.own]\ncommand = "own"\n'
    path.write_text(f"{path.read_text()}\n{own}")
    tools.install("--allow")
    tools("remove", "--all")
    assert path.read_text().strip() == own.strip()


def test_what_is_written_while_consent_is_asked_stays(tools, monkeypatch):
    path = tools.write("~/.claude.json", "{}")
    monkeypatch.setattr(changing, "_consents", lambda caller, plan: not path.write_text('{"login": "new"}'))
    tools.install("--harness=claude", scope="user")
    assert list(parsed(path)) == ["login", "mcpServers"]


def test_the_users_own_registration_is_left_alone(tools):
    path = tools.write(".mcp.json", own := '{"mcpServers": {"surefoot": {"command": "/opt/surefoot"}}}')
    tools.install("--harness=claude", "--force")
    assert path.read_text() == own
    tools("remove", "--all", "--force")
    assert path.read_text() == own


def test_an_edited_entry_is_kept_unless_forced(tools):
    tools.install("--harness=claude")
    path = tools.write(".mcp.json", tools.read(".mcp.json").replace('"mcp"', '"mcp", "--project", "docs"'))
    assert ".mcp.json (MCP server): edited" in tools("update").stdout
    assert "docs" in path.read_text()
    tools("update", "--force")
    assert parsed(path)["mcpServers"]["surefoot"]["args"] == ["mcp"]


@pytest.mark.parametrize(
    ("name", "text", "fault"),
    [
        (".mcp.json", '{"mcpServers": []}', "by name under mcpServers"),
        (".mcp.json", '{"mcpServers": ', "not valid JSON"),
        (".codex/config.toml", "[a", "not valid TOML"),
        (".codex/config.toml", "mcp_servers = {}", "inline table"),
    ],
)
def test_a_file_that_cannot_take_it_is_refused_before_any_write(tools, name, text, fault):
    tools.write(name, text)
    before = tools.tree()
    assert fault in tools.install("--harness=claude", "--harness=codex", code=2).stderr
    assert tools.tree() == before


def test_claude_keeps_its_servers_in_the_folder_that_its_variable_names(tools):
    tools.install("--harness=claude", scope="user", CLAUDE_CONFIG_DIR=str(tools.home / "work"))
    assert "surefoot" in parsed(tools.home / "work/.claude.json")["mcpServers"]


def test_update_moves_an_install_without_a_server_over(tools):
    tools.install("--harness=claude", "--allow")
    (tools.project / ".mcp.json").unlink()
    tools.change_lock(lambda lock: lock.update(format=1, entries=[e for e in lock["entries"] if e["kind"] != "server"]))
    tools("outdated", code=1)
    assert "add       .mcp.json (MCP server)" in tools("update").stdout
    tools("outdated")
