"""What a finished run says in the terminal."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from surefoot.model import Evidence
from surefoot.report import written
from surefoot.report.outline import Cited, Report, Section, citations, location
from surefoot.report.progress import summary
from surefoot.state import State
from surefoot.text import printable

MOST_SENTENCES, MOST_UNITS = 12, 40


def answer_text(answer: Section, banners: Sequence[str], state: State, folder: Path, proof: str = "") -> str:
    """A finished run in brief: the answer, its caveats and where the rest is."""
    found = summary(state, folder)
    lines = _written(answer, state) if answer.written else _listed(answer)
    lines += ["", proof] if proof else []
    caveats = [*banners, *(f"Open: {question}" for question in found["open_questions"])]
    caveats += [f"{name} was edited, so the new text is in {other}." for name, other in state.beside.items()]
    lines += ["", "Caveats:", *(f"- {caveat}" for caveat in caveats)] if caveats else []
    return "\n".join([*lines, "", f"Report ({found['status']}): {found['report'] or 'none was published'}"]).strip()


def _written(answer: Section, state: State) -> list[str]:
    pages: dict[str, int] = {}
    cited = citations(Report("", (), (answer,)), state)

    def cite(evidence: Sequence[Evidence]) -> str:
        firsts = [items[0] for items in written.by_place(evidence)]
        places = ", ".join(location(item) for item in firsts if item.lines)
        numbers = (f" [{pages.setdefault(item.source, len(pages) + 1)}]" for item in firsts if not item.lines)
        return "".join([f" ({places})" if places else "", *numbers])

    style = replace(written.markdown_style(cite), text=printable, whole=lambda point, cell: cell)
    text = written.set_out(answer.points[:MOST_UNITS], lambda point: written.cells(point, style))
    sources = [f"[{number}] {_name(cited[ref])}" for ref, number in pages.items()]
    return [text, *(["…"] if answer.points[MOST_UNITS:] else []), *(["", *sources] if sources else [])]


def _name(cited: Cited) -> str:
    return cited.url or (cited.source.title if cited.source.kind == "stated" else cited.source.ref)


def _listed(answer: Section) -> list[str]:
    lines = [answer.intro] if answer.intro else []
    for point in answer.points[:MOST_SENTENCES]:
        places = list(dict.fromkeys(map(location, point.evidence)))
        cited = ", ".join(places[:3]) + (f" and {len(places) - 3} more" if places[3:] else "")
        about = "; ".join(part for part in (*(mark.text for mark in point.marks), cited) if part)
        lines += [f"{point.text} ({about})" if about else point.text, *(f"  {child.text}" for child in point.children)]
    return lines
