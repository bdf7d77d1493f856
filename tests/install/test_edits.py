"""The edits to users' files, and the URL that goes into them."""

import itertools
import json
import random

import pytest

from surefoot.install import settings
from surefoot.install.block import append_block, find_block, gap_after, remove_block, replace_block
from surefoot.install.origin import clean_url

RULES = ["Bash(surefoot a *)", "Bash(surefoot b *)", "Bash(surefoot c *)"]


def test_taking_a_block_out_undoes_putting_it_in():
    for length in range(6):
        for text in map("".join, itertools.product("a \r\n", repeat=length)):
            block = find_block(append_block(text, "First.\n"), "notes")
            block = find_block(replace_block(block, "Second.\n"), "notes")
            assert block.body == "Second.\n"
            assert remove_block(block, gap_after(text)) == text


def test_words_after_the_last_marker_are_kept():
    text = append_block("", "Ours.\n").rstrip() + "Theirs.\n"
    assert remove_block(find_block(text, "notes"), 0) == "Theirs.\n"


def spaced(value, dice, line_end):
    """JSON with white space wherever it may go."""

    def space():
        return dice.choice(["", "", " ", "\t", line_end, f"{line_end}    "])

    if isinstance(value, dict):
        members = [f"{space()}{json.dumps(k)}{space()}:{spaced(v, dice, line_end)}" for k, v in value.items()]
        return f"{space()}{{{','.join(members)}{space()}}}{space()}"
    if isinstance(value, list):
        return f"{space()}[{','.join(spaced(item, dice, line_end) for item in value)}{space()}]{space()}"
    return f"{space()}{json.dumps(value)}{space()}"


@pytest.mark.parametrize(
    "document",
    [
        {},
        {"env": {"permissions": '}],"allow":['}, "n": 1.5},
        {"permissions": {}},
        {"permissions": {"deny": ["Read(.env)"]}, "z": None},
        {"a": [{}], "permissions": {"allow": []}},
        {"permissions": {"allow": ["Bash(ls)", 3], "ask": []}},
    ],
)
def test_taking_rules_out_undoes_putting_them_in(document):
    dice = random.Random(1)
    for _ in range(100):
        text = original = spaced(document, dice, dice.choice(["\n", "\r\n"]))
        made, blank = settings.room_to_make(text, settings.RULES)
        for rule in RULES:
            text = settings.add(text, settings.RULES, rule)
        permissions = document.get("permissions", {})
        allow = [*permissions.get("allow", []), *RULES]
        assert json.loads(text) == document | {"permissions": permissions | {"allow": allow}}
        for rule in dice.sample(RULES, len(RULES)):
            text = settings.remove(text, settings.RULES, rule, made, blank)
        assert text == original


def test_rules_follow_the_files_indentation():
    text = settings.add(json.dumps({"model": "x"}, indent=4), settings.RULES, RULES[0])
    assert text == json.dumps({"model": "x", "permissions": {"allow": RULES[:1]}}, indent=4)


def test_of_two_equal_keys_the_last_takes_the_rule():
    text = settings.add('{"permissions": {"allow": []}, "permissions": {"allow": []}}', settings.RULES, RULES[0])
    assert settings.allowed_rules(text, "settings") == RULES[:1]


@pytest.mark.parametrize(
    ("url", "cleaned"),
    [
        ("https://example.org/a/b.git", "git+https://example.org/a/b.git"),
        ("git+https://token@example.org:8443/a/b@v1", "git+https://example.org:8443/a/b@v1"),
        ("https://me:p@ss@example.org/a?private_token=x#y", "git+https://example.org/a"),
        ("ssh://git:password@example.org/a", "git+ssh://git@example.org/a"),
        ("git@example.org:a/b.git", "git+ssh://git@example.org/a/b.git"),
        ("file:///shared/my tools", "git+file:///shared/my%20tools"),
        ("https://me:pass/word@example.org/a", ""),
        ("https://example.org", ""),
        ("https://$(id)/a", ""),
        ("https://[/a", ""),
        ("/home/me/surefoot", ""),
        ("surefoot", ""),
    ],
)
def test_git_urls_lose_their_credentials(url, cleaned):
    assert clean_url(url) == cleaned
