"""The source skills are valid, and nothing that they name is missing once installed."""

import re

import click
import pytest

from surefoot.bundle import bundle
from surefoot.cli.commands import cli
from surefoot.install import catalogue

TARGETS = cli.list_commands(click.Context(cli))
tools_group = cli.get_command(click.Context(cli), "tools")
SKILLS = sorted(path.parent.name for path in bundle().glob("skills/*/SKILL.md"))
LINK = re.compile(r"\]\((?!\w+:|#)([^)#]+)")
PATH_IN_SKILL = re.compile(r"(?<![\w/.-])(?:scripts|references|assets|roles)/[\w./-]+\.\w+")


@pytest.mark.parametrize("skill", SKILLS)
def test_the_reference_validator_passes(skill):
    skills_ref = pytest.importorskip("skills_ref")
    assert skills_ref.validate(catalogue.skill_folder(skill)) == []


@pytest.mark.parametrize("skill", SKILLS)
def test_the_source_is_for_every_harness(skill):
    text = (catalogue.skill_folder(skill) / "SKILL.md").read_text(encoding="utf-8")
    assert skill in catalogue.skill_packs()
    assert not re.search(r"\$ARGUMENTS|^allowed-tools:", text, re.M)
    assert bool(catalogue.command(skill)) == (catalogue.skill_packs()[skill] == "research")


def test_no_installed_skill_has_a_dangling_reference(tools):
    tools.install("--harness=claude")
    for skill in SKILLS:
        folder = tools.project / ".claude/skills" / skill
        command = catalogue.command(skill)
        assert all((folder / "scripts" / name).is_file() for name in (command.scripts if command else []))
        for page in folder.rglob("*.md"):
            text = page.read_text(encoding="utf-8")
            assert [link for link in LINK.findall(text) if not (page.parent / link).exists()] == []
            assert [name for name in PATH_IN_SKILL.findall(text) if not (folder / name).exists()] == []
            assert set(re.findall(r"`surefoot ([a-z][a-z-]*)", text)) <= set(TARGETS)


def test_the_quick_reference_and_the_rules_name_real_commands():
    template = (bundle() / "CLAUDE.template.md").read_text(encoding="utf-8")
    verbs = [command.split()[1] for command in catalogue.allowed_commands("lead", "worker")]
    assert {*verbs, *re.findall(r"`surefoot ([a-z-]+)", template)} <= set(TARGETS)
    assert re.findall(r"`/([a-z-]+) ", template) == catalogue.packs()["research"].skills


@pytest.mark.parametrize("name", tools_group.commands)
def test_each_command_has_json_and_an_example(name):
    command = tools_group.commands[name]
    text = command.get_help(click.Context(command))
    assert "--json" in text
    assert f"surefoot tools {name}" in text
