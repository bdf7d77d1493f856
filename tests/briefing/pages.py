"""Finding things in a briefing, and building one by hand for the shapes that would take a whole run each."""

from selectolax.lexbor import LexborHTMLParser

from surefoot.evidence.matrix import rank
from surefoot.evidence.states import Ledger
from surefoot.model import Frame
from surefoot.report.briefing import briefing
from surefoot.report.outline import Report, Section, Table
from surefoot.state import State

TODAY = "2026-03-01"


def page_of(*sections, sources=(), title="A title", root="../..", **frame):
    state = State("a-run", Frame("deep-research", title, TODAY, root, **frame), TODAY)
    state.sources = {source.ref: source for source in sources}
    return briefing(Report(title, (), sections), state, Ledger())


def saved(folder, html):
    path = folder / "briefing.html"
    path.write_text(html, encoding="utf-8")
    return path


def matrix_section(matrix):
    totals = {total.name: total.text for total in rank(matrix).ranking}
    names = [candidate.name for candidate in matrix.candidates]
    rows = [
        (c.name, str(c.weight), *(f"{each.scores[c.name] or 'unknown'}: because" for each in matrix.candidates))
        for c in matrix.criteria
    ]
    last = ("Total", "", *(totals.get(name, "cut") for name in names))
    return Section("Matrix", table=Table(("Criterion", "Weight", *names), (*rows, last)), data={"matrix": matrix})


def briefing_of(lead):
    return lead.folder / "research-briefing.html"


def parsed(lead):
    return LexborHTMLParser(briefing_of(lead).read_text(encoding="utf-8"))


def texts(page, selector):
    return [" ".join(node.text().split()) for node in page.css(selector)]
