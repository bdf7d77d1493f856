"""The manual and the help text, as a user meets them."""

import re
import shutil
import subprocess
from pathlib import Path

import click
import pytest
from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

from surefoot.cli.commands import cli
from tests.support.lead import call

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r"^```(.*)\n((?s:.*?))^```$", re.M)
OTHER_PROGRAMS_FLAGS = {"--help", "--allow-tool", "--prefix", "--snapshot-update"}


class TextFile(SingleFileSnapshotExtension):
    _write_mode = WriteMode.TEXT
    file_extension = "txt"


def commands(group=cli, path=()):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        yield (*path, name), command
        if isinstance(command, click.Group):
            yield from commands(command, (*path, name))


def offline_script(page):
    return "".join(body for info, body in FENCE.findall(page.read_text(encoding="utf-8")) if info == "sh offline")


def anchors(page):
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", page.read_text(encoding="utf-8")), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [page for page in PAGES if offline_script(page)], ids=lambda page: page.name)
def test_the_offline_commands_run(surefoot, page):
    for tool in ("cat", "mkdir"):
        (surefoot.bin / tool).symlink_to(shutil.which(tool))
    surefoot.write("guide.md", "Every quote is checked against the captured text of its source.\n")
    done = subprocess.run(
        [shutil.which("sh"), "-ec", offline_script(page)],
        cwd=surefoot.project,
        env=surefoot.env,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_between_pages_resolve(page):
    prose = re.sub(r"`[^`\n]*`", "", FENCE.sub("", page.read_text(encoding="utf-8")))
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_every_flag_that_a_page_names_exists(page):
    options = [option for _, command in commands() for option in command.params]
    known = {name for option in options for name in (*option.opts, *option.secondary_opts)}
    named = set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", page.read_text(encoding="utf-8")))
    assert named - known - OTHER_PROGRAMS_FLAGS == set()


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_every_command_has_an_example():
    assert [path for path, command in commands() if "Example" not in command.help] == []


def test_the_help_lists_every_command(surefoot):
    listed = re.findall(r"^  ([a-z][a-z-]+)  +[A-Z]", surefoot("--help").stdout, re.M)
    assert sorted(listed) == [path[0] for path, _ in commands() if len(path) == 1]


@pytest.mark.parametrize("verb", ["start", "approve", "next", "search", "read", "submit"])
def test_help(surefoot, snapshot, verb):
    """Agents learn a command from its help, so that is a prompt."""
    shown = surefoot(verb, "--help", COLUMNS="100").stdout
    assert shown == snapshot.use_extension(TextFile)


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("cite", "cite-check"), ("run deep-res", "deep-research"), ("start deep-research why --preset d", "deep")],
)
def test_the_shell_completes_commands_workflows_and_values(surefoot, typed, offered):
    words = {"COMP_WORDS": f"surefoot {typed}", "COMP_CWORD": str(len(typed.split()))}
    assert surefoot(_SUREFOOT_COMPLETE="bash_complete", **words).stdout.split() == [f"plain,{offered}"]


def test_a_misspelt_command_gets_the_nearest(surefoot):
    assert "status" in call(surefoot, "statsu", code=2).stderr
