"""A proved draft as the sections of a report. What failed is withheld, and only exceptions are marked."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from surefoot.evidence.states import Finding
from surefoot.model import Evidence
from surefoot.prose.drafts import inline
from surefoot.prose.drafts.units import Unit, sections, without
from surefoot.report.outline import Mark, Point, Section, location
from surefoot.steps.draft import Draft
from surefoot.text import count

ANSWER = "Answer"
MarksOf = Callable[[Sequence[Finding]], Iterable[Mark]]
MOST_GROUNDS = 2  # shown for one piece of reasoning; claims.json has them all
NAME_WORDS = 3
REASONED = Mark("reasoning", inline.DAGGER)
AUTHORS_MARKS = {
    inline.REASONING: REASONED,
    inline.UNCONFIRMED: Mark("unconfirmed", "unconfirmed"),
    inline.OPEN: Mark("unconfirmed", "not found"),
}
UNREAD, WITHHELD = Mark("unread", "not read by a reviewer"), Mark("doubted", "withheld: it did not pass the proof")


def published(draft: Draft, more_marks: MarksOf = lambda findings: ()) -> tuple[str, list[Section]]:
    """The draft's title, if it has one that stands, and its sections. The first is the answer."""
    title, found = "", list[Section]()
    for first, *rest in sections(_standing(draft)):
        is_headed = first.kind == "heading"
        body = rest if is_headed else [first, *rest]
        if is_headed and first.level == 1 and not (title or found):
            title = first.plain
        if any(unit.kind not in ("heading", "columns") for unit in body):
            name = ANSWER if not found and not (is_headed and first.level > 1) else first.plain
            is_all_open = bool(found) and all(unit.mark == inline.OPEN for unit in body)
            points = _thinned(_point(draft, unit, more_marks, is_all_open) for unit in body)
            found.append(Section(name or "Further points", tuple(points), written=True))
    return title, found


def _standing(draft: Draft) -> list[Unit]:
    units, dropped, is_headless = [], set(), False
    for at, unit in enumerate(draft.units):
        has_failed = bool(draft.objection(unit))
        is_headless = has_failed if unit.kind == "columns" else is_headless and unit.kind == "row"
        if is_headless or (has_failed and not _leaves_gap(draft, at)):
            dropped.add(unit.id)
        elif has_failed:
            unit = _blank(unit)
        units.append(unit)
    return without(units, lambda unit: unit.id in dropped)


def _leaves_gap(draft: Draft, at: int) -> bool:
    """A gap is left in sight where closing it would mislead: in steps, code or a table, or before a paragraph's end.

    A step or paragraph is as whole as it was without a remark that the revision added to it.
    """
    unit, rest = draft.units[at], list(takewhile(lambda each: each.joins, draft.units[at + 1 :]))
    is_added = unit.id in draft.inserted
    is_part = unit.kind == "row" and (unit.joins or bool(rest))
    is_step = any(marker.endswith(".") for marker in unit.nest) and not (unit.joins and is_added)
    is_leant_on = not is_added and not all(map(draft.objection, rest))
    return is_part or is_step or is_leant_on or _is_named(unit) or unit.kind in ("code", "heading")


def _is_named(unit: Unit) -> bool:
    """A row whose first cell says what it is about, and is too short to be the failed statement itself."""
    if unit.kind != "row" or unit.fault or len(unit.cells) < 2:
        return False
    return len(inline.plain(unit.cells[0]).split()) <= NAME_WORDS


def _blank(unit: Unit) -> Unit:
    if unit.kind == "row":
        label = [] if unit.joins or unit.fault else [inline.CITATION.sub("", unit.text.split(" | ")[0])]
        return replace(unit, text=" | ".join(label + [""] * (len(unit.cells) - len(label))))
    return replace(unit, kind="heading" if unit.kind == "heading" else "sentence", text="", citation="")


def _point(draft: Draft, unit: Unit, more_marks: MarksOf, is_all_open: bool) -> Point:
    if draft.objection(draft.by_id[unit.id]):
        # After a sentence that stands, the plain mark would seem to be about that one.
        further = Mark("doubted", f"a further sentence is {WITHHELD.text}")
        return Point("", unit=unit, marks=(further if unit.joins and unit.kind == "sentence" else WITHHELD,))
    reading, findings = draft.readings.get(unit.id), draft.findings(unit)
    words = reading.words if reading else ()
    cites = {name: tuple(_narrowed(item, words) for item in items) for name, items in draft.cites(unit).items()}
    cites[""] = tuple(_narrowed(item, words) for item in reading.added) if reading else ()
    marks = [] if is_all_open or unit.kind == "code" or not draft.mark(unit) else [AUTHORS_MARKS[unit.mark]]
    marks += [*_exceptions(draft, unit, findings), *more_marks(findings)]
    evidence = tuple(dict.fromkeys(item for items in cites.values() for item in items))
    return Point(draft.statement(unit), tuple(findings), evidence, unit=unit, cites=cites, marks=tuple(marks))


def _thinned(points: Iterable[Point]) -> Iterator[Point]:
    """A heading cites nothing, and code its places and reasoning its first few, unless its section has cited them all.

    A statement that has a page to show does not repeat the lines of a file that its section has cited.
    """
    seen: set[str] = set()
    for point in points:
        places = {item: location(item) if item.lines else item.source for item in point.evidence}
        if point.unit and point.unit.kind == "heading":
            seen, point = set(), replace(point, cites={}, evidence=(), marks=() if point.text else point.marks)
        elif point.unit and REASONED in point.marks and len(inline.CITATION.findall(point.unit.text)) == 1:
            # To show only those that are new would credit the point to a lesser ground.
            first = set(list(dict.fromkeys(places.values()))[:MOST_GROUNDS])
            point = _citing(point, [item for item in point.evidence if places[item] in first and not first <= seen])
        elif point.unit and point.unit.kind == "code" and seen.issuperset(places.values()):
            point = _citing(point, [])
        elif point.unit and point.unit.kind == "sentence" and not all(item.lines for item in point.evidence):
            point = _citing(point, [item for item in point.evidence if not (item.lines and places[item] in seen)])
        seen.update(places[item] for item in point.evidence)
        yield point


def _citing(point: Point, kept: Sequence[Evidence]) -> Point:
    cites = {name: tuple(item for item in items if item in kept) for name, items in point.cites.items()}
    return replace(point, cites=cites, evidence=tuple(kept))


def _exceptions(draft: Draft, unit: Unit, findings: Sequence[Finding]) -> Iterator[Mark]:
    if draft.outcome(unit) == "unread" and _was_due(draft) and unit.kind not in ("heading", "columns"):
        yield UNREAD
    if any(finding.retracted for finding in findings):
        yield Mark("overturned", "retracted")
    elif unit.mark == inline.REASONING and _rests_on_retracted(draft, unit):
        yield Mark("disputed", "rests on a retracted claim")
    if any(finding.status == "contested" for finding in findings):
        yield Mark("disputed", "disputed")
    if any(item.grade == "relayed" for item in draft.evidence(unit)):
        yield Mark("relayed", "relayed, not checked")


def _rests_on_retracted(draft: Draft, unit: Unit) -> bool:
    withdrawn = (finding for finding in map(draft.ledger.find, draft.state.retractions) if finding)
    return not {item.quote for f in withdrawn for item in f.support}.isdisjoint(e.quote for e in draft.evidence(unit))


def _was_due(draft: Draft) -> bool:
    return any(progress.task.role == "proofreader" for progress in draft.state.tasks.values())


def _narrowed(item: Evidence, words: Sequence[str]) -> Evidence:
    """The deciding words, with the rest of the passage around them."""
    spans = [(at, at + len(piece)) for piece in words if (at := item.quote.find(piece)) >= 0]
    if not spans or item.grade != "matched":
        return item
    start, end = min(span[0] for span in spans), max(span[1] for span in spans)
    before, after = item.before + item.quote[:start], item.quote[end:] + item.after
    return replace(item, quote=item.quote[start:end], before=before, after=after)


def proof_line(draft: Draft) -> str:
    """The proof's counts, and what the one mark that is no word means."""
    found = draft.counts()
    plain = [unit for unit in draft.units if unit.kind in ("heading", "columns") and draft.outcome(unit) == "unread"]
    said, unread = found["units"] - found["no_fact"] - len(plain), found["unread"] - len(plain)
    if not said:
        return ""
    own = [unit for unit in draft.units if draft.mark(unit) == inline.REASONING and draft.outcome(unit) == "affirmed"]
    is_own = any(unit.kind != "code" for unit in draft.units if draft.mark(unit) == inline.REASONING)
    has_code = any(unit.kind == "code" for unit in own)
    notes = [
        *([f"{inline.DAGGER} marks the author's reasoning."] if is_own else []),
        *(["Code was reviewed, not run."] if has_code else []),
    ]
    if not draft.readings and not unread:
        line = f"{count(found['affirmed'], 'statement')}, each word for word from its source"
    elif not draft.readings:
        line = "no reviewer read this" if unread == said else f"no reviewer read {unread} of these {said} statements"
    else:
        is_blind = all(reading.blind for reading in draft.readings.values())
        by = "a second reader" if is_blind else "their own author alone"
        repaired = f" ({found['repaired']} after repair)" if found["repaired"] else ""
        line = f"{found['affirmed']} of {count(said, 'statement')} checked against the sources by {by}{repaired}"
        line += f"; {unread} not read" if unread else ""
    line += f"; {found['unconfirmed']} with a point from memory, marked unconfirmed" if found["unconfirmed"] else ""
    line += f"; {found['withheld']} withheld as unproved" if found["withheld"] else ""
    return " ".join([f"Proof: {line}.", *notes])
