"""A command loads only what it uses."""

import re
from importlib import import_module
from pathlib import Path

import surefoot
from surefoot.patterns import _Uncompiled
from tests.support.lead import Lead
from tests.support.pumps import QUESTION

PARSERS = {"selectolax", "markdown_it", "surefoot.documents.pdf.read", "surefoot.documents.office.read"}
HEAVY = PARSERS | {"httpx", "httpcore", "pathspec", "jinja2", "surefoot.sources.readers.github"}


def loaded(surefoot, *args):
    """Python names each module as it loads it, however it was asked for."""
    printed = surefoot(*args, PYTHONVERBOSE="1").stderr
    return set(re.findall(r"^import '([\w.]+)'", printed, re.MULTILINE)) & HEAVY


def test_a_command_loads_no_parser_reader_or_client_that_it_does_not_use(surefoot, site, pages):
    lead = Lead(surefoot, "deep-research", QUESTION).play(until="draft")
    task, url = f"--task={lead.seen['draft']['handle']}", site.add("/new", "<p>Pumps lift water.</p>")
    assert loaded(surefoot, "status", lead.folder) == loaded(surefoot, "next", lead.folder) == set()
    assert loaded(surefoot, "read", task, url) == loaded(surefoot, "cite-check", url) == {"httpcore", "selectolax"}


def test_every_pattern_that_waits_for_its_first_use_compiles():
    package = Path(surefoot.__file__).parent
    users = (path for path in package.rglob("*.py") if "surefoot.patterns" in path.read_text(encoding="utf-8"))
    modules = [import_module(".".join(path.relative_to(package.parent).with_suffix("").parts)) for path in users]
    waiting = [value for module in modules for value in vars(module).values() if isinstance(value, _Uncompiled)]
    assert len(waiting) > 100 and all(pattern.groups >= 0 for pattern in waiting)
