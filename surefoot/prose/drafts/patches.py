"""Changing a draft by its units' ids, so that nobody types a long one twice."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from surefoot.prose.drafts.units import Unit, compose, parse, without

EDIT = re.compile(r"^@@ *(?:(top|end)|(after +)?([a-z][\w-]*\.\d+)) *$", re.M)
LABEL = re.compile(r"\*\*[^*]+(?::\*\*|\*\*:) ")


def is_patch(markdown: str) -> bool:
    return bool(EDIT.match(markdown.lstrip()))


def patched(units: Sequence[Unit], patch: str) -> tuple[list[Unit], list[str]]:
    """The draft after a patch, and the ids that the patch names and the draft lacks. New units have no id."""
    draft, dropped, parts = list(units), set(), EDIT.split(patch.lstrip())[1:]
    edits = [parts[at : at + 4] for at in range(0, len(parts), 4)]
    # Additions go first and from the last, so that they keep their order and their unit is still there.
    for _, after, name, text in [*(e for e in reversed(edits) if e[1]), *(e for e in edits if not e[1])]:
        at = next((at for at, unit in enumerate(draft) if unit.id == name), None)
        if at is not None and after:
            _add(draft, at, text)
        elif at is not None and not _replace(draft, at, text):
            dropped.add(name)
    top, end = ([unit for edit in edits if edit[0] == place for unit in parse(edit[3])] for place in ("top", "end"))
    known = {unit.id for unit in units}
    return [*top, *_without(draft, dropped), *end], [edit[2] for edit in edits if edit[2] and edit[2] not in known]


def _replace(draft: list[Unit], at: int, text: str) -> bool:
    old = draft[at]
    if not text.strip():
        return False
    if old.kind in ("columns", "row"):
        _replace_cells(draft, at, text.strip())
        return True
    if text.lstrip()[0].islower() and (label := LABEL.match(old.text)):  # it goes on from the label
        text = label[0] + text.lstrip()
    if not (new := _placed(parse(text), old)):
        return False
    if new[0].nest == old.nest:
        new[0] = replace(new[0], opens=old.opens, joins=old.joins and new[0].kind == old.kind)
    draft[at : at + 1] = new
    return True


def _replace_cells(draft: list[Unit], at: int, text: str) -> None:
    """With as many cells as the unit has, or else with whole rows."""
    old = draft[at]
    cells = text.removeprefix("|").removesuffix("|").strip()
    start, end = _block(draft, at)
    if old.kind == "columns":
        draft[at] = replace(old, text=cells.partition("\n")[0].rstrip("| "), id="")
    elif "\n" not in text and end - start > 1 and len(Unit("row", cells).cells) == len(old.cells):
        draft[at] = Unit("row", cells, nest=old.nest, joins=old.joins)
    else:
        draft[start:end] = _rows(draft, at, text)


def _add(draft: list[Unit], at: int, text: str) -> None:
    anchor, is_rows = draft[at], text.lstrip().startswith("|") and "---" not in text
    if anchor.kind in ("columns", "row") and is_rows:
        end = _block(draft, at)[1]
        draft[end:end] = _rows(draft, at, text.strip())
    elif new := _placed(parse(text), anchor):
        if new[0].kind == anchor.kind == "sentence" and not new[0].opens:
            new[0] = replace(new[0], joins=True)
        end = at + 1 + len(list(takewhile(lambda unit: _stays_before(unit, anchor, new[0]), draft[at + 1 :])))
        draft[end:end] = new


def _stays_before(unit: Unit, anchor: Unit, new: Unit) -> bool:
    """A heading waits for the section's end, an item for its sibling's, and any other block for the anchor's own."""
    if new.kind == "heading":
        return unit.kind != "heading"
    if new.opens and anchor.nest:
        return len(unit.nest) - unit.opens >= len(anchor.nest)
    return not new.joins and (unit.joins or unit.kind == "row")


def _placed(new: list[Unit], anchor: Unit) -> list[Unit]:
    """Inside the anchor's list item; or beside it, from the first that is an item itself. A heading ends that."""
    inside = list(takewhile(lambda unit: unit.kind != "heading", new))
    own = list(takewhile(lambda unit: not unit.nest, inside))
    if not anchor.nest or (own and not _goes_on(own[-1], inside[len(own) :], anchor)):
        own = inside
    beside = [replace(u, nest=anchor.nest + u.nest[1:] if u.nest else anchor.nest[:-1]) for u in inside[len(own) :]]
    return [replace(unit, nest=anchor.nest + unit.nest) for unit in own] + beside + new[len(inside) :]


def _goes_on(last: Unit, rest: Sequence[Unit], anchor: Unit) -> bool:
    """Whether the anchor's own list goes on after some words, and no list under them begins."""
    return bool(rest) and rest[0].nest[0][-1] == anchor.nest[-1][-1] and not last.plain.endswith(":")


def _block(draft: Sequence[Unit], at: int) -> tuple[int, int]:
    """Where a unit's paragraph or row starts and ends."""
    start = next(place for place in range(at, -1, -1) if not draft[place].joins or not place)
    return start, at + 1 + len(list(takewhile(lambda unit: unit.joins, draft[at + 1 :])))


def _rows(draft: Sequence[Unit], at: int, text: str) -> list[Unit]:
    columns = next(unit for unit in reversed(draft[: at + 1]) if unit.kind == "columns")
    table = compose([replace(columns, nest=(), opens=0)])
    return [replace(unit, nest=columns.nest + unit.nest) for unit in parse(f"{table}\n{text}")[1:]]


def _without(draft: list[Unit], dropped: set[str]) -> list[Unit]:
    """A part of a row leaves its cells empty, and a table goes with its head."""
    is_headless = False
    for at, unit in enumerate(draft):
        is_headless = unit.id in dropped if unit.kind == "columns" else is_headless and unit.kind == "row"
        row = draft[slice(*_block(draft, at))]
        if is_headless:
            draft[at] = replace(unit, id="-")
        elif unit.kind == "row" and unit.id in dropped and any(part.id not in dropped for part in row):
            label = [] if unit.joins else unit.text.split(" | ")[:1]
            draft[at] = replace(unit, text=" | ".join(label + [""] * (len(unit.cells) - len(label))), id="")
    return without(draft, lambda unit: unit.id in {*dropped, "-"})
