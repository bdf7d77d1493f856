"""The proof of someone else's report: the units that a proofreader gets, and what its verdicts do to the audit."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import ceil

from surefoot.audit.citations import Checked
from surefoot.audit.problems import Problem
from surefoot.audit.result import Audit
from surefoot.documents.reports.report import Citation, Report, Uncited
from surefoot.model import Json
from surefoot.prose.cited_text import CitedText, Passage, Query, nearest
from surefoot.prose.secrets import redact, redact_shown
from surefoot.prose.sentences import FEWEST_TERMS, WORD
from surefoot.steps import blind
from surefoot.text import count, one_line, shorten

CITED_A_REVIEWER = 12
UNCITED_A_REVIEWER = 60
PASSAGES_A_UNIT = 6
PASSAGES_A_LEAD = 2
OPENING_CHARS = 1200
NOTE_CHARS = 400


@dataclass(frozen=True)
class Unit:
    id: str
    text: str  # as the report has it
    line: int
    context: str = ""  # what it refers to
    is_cited: bool = False
    sources: tuple[str, ...] = ()  # for a sentence with no marker, those of the marker that follows it
    passages: tuple[Passage, ...] = ()
    citation: int = 0  # the position of that marker's citation in the audit


def units_of(audit: Audit) -> list[Unit]:
    """Each cited sentence whose source was read, and each sentence that cites nothing, in the report's order."""
    checked = iter(enumerate(audit.citations))
    units: list[Unit] = []
    for part in _parts(audit.report):
        if isinstance(part, Uncited):
            unit = Unit(f"u{len(units) + 1}", part.text.strip(" |"), part.line, part.context)
            units += [unit] if _says_much(part.text) else []
        elif (item := next(checked))[1].was_read:
            units += _cited_units(*item)
    return units


def reviewers_for(report: Report) -> int:
    """Known before any page is opened, so that a plan can show it."""
    uncited = sum(isinstance(part, Uncited) and _says_much(part.text) for part in _parts(report))
    leads = sum(_says_much(text) for citation in report.citations for text in citation.lead)
    return ceil((len(report.citations) + leads / 2) / CITED_A_REVIEWER + uncited / UNCITED_A_REVIEWER)


def shares(units: Sequence[Unit], reviewers: int) -> list[list[Unit]]:
    """Runs of units with about as much to read in each."""
    sizes = [len(unit.text) + sum(len(passage.text) for passage in unit.passages) for unit in units]
    found: list[list[Unit]] = [[] for _ in range(reviewers)]
    done, total = 0, sum(sizes) + 1
    for unit, size in zip(units, sizes, strict=True):
        found[done * reviewers // total].append(unit)
        done += size
    return [share for share in found if share]


def _parts(report: Report) -> Iterator[Citation | Uncited]:
    for paragraph in report.paragraphs:
        is_prose = paragraph.kind not in ("code", "heading") and not paragraph.is_header
        yield from (part for part in paragraph.parts if is_prose or isinstance(part, Citation))


def _says_much(text: str) -> bool:
    return len(WORD.findall(text)) >= FEWEST_TERMS


def cited_unit(position: int, item: Checked) -> Unit:
    citation, pages = item.citation, [page for page in item.pages if page.document]
    # A page in another language shares no word with the sentence, so its opening stands in.
    passages = item.passages or tuple(Passage(page.name, page.main_text[:OPENING_CHARS]) for page in pages)
    context = citation.context or "".join(citation.lead[-1:]).strip()
    text, names = citation.sentence.strip(" |"), tuple(page.name for page in pages)
    return Unit(f"c{position + 1}", text, citation.line, context, True, names, passages[:PASSAGES_A_UNIT], position)


def _cited_units(position: int, item: Checked) -> Iterator[Unit]:
    unit, context = cited_unit(position, item), item.citation.context
    sources = [page.cited for page in item.pages if page.document]
    for at, text in enumerate(item.citation.lead, 1):
        if _says_much(text) and not context.startswith(text.strip()):  # A row's name claims nothing.
            near = tuple(nearest(sources, Query(text, context))[:PASSAGES_A_LEAD])
            yield Unit(f"{unit.id}.{at}", text.strip(" |"), unit.line, context, False, unit.sources, near, position)
    yield unit


def shown(units: Sequence[Unit], titles: Mapping[str, str]) -> Json:
    """A share as its proofreader gets it, in the form that a draft's has."""
    sources = {name: f"s{at}" for at, name in enumerate(dict.fromkeys(n for unit in units for n in unit.sources), 1)}
    names = {each: f"p{at}" for at, each in enumerate(dict.fromkeys(p for unit in units for p in unit.passages), 1)}
    rows = [
        {
            "id": unit.id,
            "about": redact(unit.context).text,
            "text": redact(unit.text).text,
            "sources": [sources[name] for name in unit.sources],
            "cites" if unit.is_cited else "may_rest_on": [names[passage] for passage in unit.passages],
        }
        for unit in units
    ]
    return {
        "sources": [
            {"id": id, "source": redact_shown(name), "title": titles.get(name, "")} for name, id in sources.items()
        ],
        "passages": [
            {"id": id, "source": sources[each.source], "quote": redact(each.text).text} for each, id in names.items()
        ],
        "units": [{name: value for name, value in row.items() if value} for row in rows],
    }


class Finder:
    """Finds a reviewer's words in the passages that a share showed, or else anywhere in the unit's own sources."""

    def __init__(self, share: Json, texts: Mapping[str, CitedText]) -> None:
        names = {row["id"]: row["source"] for row in share["sources"]}
        passages = {row["id"]: CitedText(names[row["source"]], row["quote"]) for row in share["passages"]}
        self.units = {
            row["id"]: [
                *(passages[name] for name in row.get("cites") or row.get("may_rest_on", ())),
                *(texts[names[name]] for name in row.get("sources", ())),
            ]
            for row in share["units"]
        }

    def has_passages(self, unit: str) -> bool:
        return bool(self.units[unit])

    def find(self, unit: str, words: str) -> Passage | None:
        words = words.strip(" .,;:!?。，") or words
        return next((text.around(span) for text in self.units[unit] if (span := text.find(words))), None)

    def reading(self, unit: str, row: Json, found: Sequence[Passage]) -> Json | str:
        verdict, note = row["verdict"], shorten(row["note"], NOTE_CHARS)
        if basis := max(found, key=lambda passage: len(passage.words), default=None):
            return {"verdict": verdict, "note": note, "passage": [basis.source, basis.text, basis.words]}
        if verdict == "affirmed" and self.units[unit]:
            return blind.UNQUOTED
        # An error needs the source's words.
        return {"verdict": "not-shown" if verdict == "contradicted" else verdict, "note": note}


def reviewed(audit: Audit, units: Sequence[Unit], found: Json, causes: Sequence[str] = ()) -> Audit:
    """`found` holds the readings by unit. A unit with none is counted as unread, which is no verdict."""
    citations, general = list(audit.citations), list(audit.general)
    has_figure = {(each.line, each.text.strip(" |")) for each in general if each.kind == "uncited-figure"}
    for unit in units:
        reading = found.get(unit.id)
        problem = _problem(unit, reading) if reading else None
        if reading and unit.sources:
            citations[unit.citation] = _with_reading(citations[unit.citation], unit, reading, problem)
        elif problem and (unit.line, unit.text) not in has_figure:
            general.append(problem)
    if unread := sum(unit.id not in found for unit in units):
        message = " ".join([f"{count(unread, 'sentence')} of {len(units):,} got no review.", *dict.fromkeys(causes)])
        general.append(Problem("not-reviewed", 0, message))
    return replace(audit, citations=tuple(citations), general=tuple(general))


def _with_reading(item: Checked, unit: Unit, reading: Json, problem: Problem | None) -> Checked:
    item = replace(item, problems=(*item.problems, problem)) if problem else item
    if not unit.is_cited:
        return item
    passages = (Passage(*reading["passage"]),) if "passage" in reading else item.passages
    return replace(item, review=reading["verdict"], reason=reading["note"], passages=passages)


def _problem(unit: Unit, reading: Json) -> Problem | None:
    verdict, note = reading["verdict"], one_line(reading["note"])
    if verdict == "no-fact" or (verdict == "affirmed" and unit.sources):
        return None
    if verdict != "contradicted" and not unit.is_cited:
        return Problem("uncited-fact", unit.line, "No source is given for this.", unit.text)
    passage = Passage(*reading["passage"]) if "passage" in reading else unit.passages[0]
    kind = "contradicted" if verdict == "contradicted" else "not-borne-out"
    message = note or "The source does not show this."
    return Problem(kind, unit.line, message, unit.text, passage.source, passage.text, passage.words)
