"""A command loads only what it uses."""

import re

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
