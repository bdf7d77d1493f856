"""A draft's units in a report. Each is set out anew from its pieces, so that no markup of a worker's gets through."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from surefoot.model import Evidence
from surefoot.prose.drafts import inline
from surefoot.prose.drafts.units import compose
from surefoot.report import markdown as md
from surefoot.report.outline import Mark, Point, location

STOP = re.compile(r"[.;!?](\s|$)|。")


@dataclass(frozen=True)
class Style:
    """How one format writes each piece."""

    text: Callable[[str], str]
    code: Callable[[str], str]
    emphasis: Callable[[str], str]  # from an HTML tag, such as `/strong`
    link: Callable[[str, str], str]  # from the label as written already, and the address
    cite: Callable[[Sequence[Evidence]], str]
    mark: Callable[[Mark], str]
    whole: Callable[[Point, str], str] = lambda point, cell: cell


def cells(point: Point, style: Style) -> list[str]:
    """A unit's cells, or its one line. What the engine adds goes with the last citation, or else in the last cell."""
    assert point.unit
    own = point.unit.cells
    last = max((at for at, cell in enumerate(own) if inline.names(cell)), default=len(own) - 1)
    found = [_line(cell, point, style, at == last) for at, cell in enumerate(own)]
    if point.unit.kind == "code" and point.evidence:  # its citation is a line by itself
        found = [f"Source: {line}" for line in found]
    return [style.whole(point, cell) for cell in found]


def _line(cell: str, point: Point, style: Style, is_last: bool) -> str:
    pieces, parts, link = list(inline.pieces(cell)), list[str](), (0, "")
    if pieces and pieces[-1].kind == "text" and pieces[-1].value.endswith(".") and not inline.names(cell):
        pieces[-1:] = [
            inline.Piece("text", pieces[-1].value[:-1]),
            inline.Piece("citation", ""),
            inline.Piece("text", "."),
        ]
    # The last citation joins what the engine adds, before the full stop.
    stop = pieces.pop().value if len(pieces) > 1 and pieces[-1].value in (".", ":", "。") and _cites(pieces[-2]) else ""
    last = pieces.pop().value.split() if pieces and _cites(pieces[-1]) else []
    shown: list[Evidence] = []  # by the citation before, if no full stop or mark has come since
    for kind, value in pieces:
        if kind == "link":
            link = len(parts), value
        elif kind == "end-link":
            parts[link[0] :] = [style.link("".join(parts[link[0] :]), link[1])]
        elif kind == "citation":
            evidence, marks = _evidence(point, value.split()), _marks(point, value.split())
            parts += [_citation(evidence, shown, style), *map(style.mark, marks)]
            shown = [] if marks else evidence
        else:
            shown = [] if kind == "text" and STOP.search(value) else shown
            parts.append({"code": style.code, "emphasis": style.emphasis}.get(kind, style.text)(value))
    parts.append(_citation(_evidence(point, [*last, ""] if is_last else last), shown, style))
    return "".join([*parts, stop, *map(style.mark, _marks(point, last, with_rest=is_last))]).strip()


def _marks(point: Point, names: Sequence[str], *, with_rest: bool = False) -> list[Mark]:
    """An author's mark stands where it was put, or the words before it would pass for proved."""
    here, placed = _tones(names), _tones(point.unit.names if point.unit else [])
    return [mark for mark in point.marks if mark.tone in here or (with_rest and mark.tone not in placed)]


def _tones(names: Sequence[str]) -> set[str]:
    return {inline.UNCONFIRMED if name == inline.OPEN else name for name in names}


def _cites(piece: inline.Piece) -> bool:
    return piece.kind == "citation"


def _evidence(point: Point, names: Iterable[str]) -> list[Evidence]:
    return [item for name in names for item in point.cites.get(name, ())]


def _citation(evidence: list[Evidence], shown: list[Evidence], style: Style) -> str:
    return style.cite(evidence) if evidence and evidence != shown else ""


def by_place(evidence: Iterable[Evidence]) -> list[list[Evidence]]:
    """One citation for each web page, and one for each place in a file."""
    found: dict[str, list[Evidence]] = {}
    for item in evidence:
        found.setdefault(location(item) if item.lines else item.source, []).append(item)
    return list(found.values())


def set_out(points: Sequence[Point], show: Callable[[Point], Sequence[str]]) -> str:
    """The units as Markdown blocks."""
    by_id = {point.unit.id: point for point in points if point.unit}
    return compose([point.unit for point in points if point.unit], lambda unit: show(by_id[unit.id]))


def markdown_style(cite: Callable[[Sequence[Evidence]], str]) -> Style:
    return Style(
        md.escape_words,
        md.code,
        lambda tag: "**" if tag.endswith("strong") else "*",
        lambda label, url: f"[{label}]({md.target(url)})",
        cite,
        lambda mark: mark.text if len(mark.text) == 1 else f" *({md.escape(mark.text)})*",
        lambda point, cell: cell if point.unit and point.unit.kind != "sentence" else md.as_prose(cell),
    )
