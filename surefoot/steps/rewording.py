"""A revision may reword a statement that had passed. If the new words fail, the reader keeps the old."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from surefoot.prose.drafts.units import Unit, settings
from surefoot.steps.draft import Draft

LEAST_LIKENESS = 0.5  # of their words; below it, the new unit says something else


def reworded(given: Draft, units: Sequence[Unit]) -> Iterator[tuple[str, str]]:
    """The id of each new unit that stands where a proved statement like it stood, with that statement's."""
    places = dict(zip((unit.id for unit in units), settings(units), strict=True))
    changes = SequenceMatcher(None, list(given.by_id), list(places), autojunk=False).get_opcodes()
    for _, start, end, first, last in (change for change in changes if change[0] == "replace"):
        for old in given.units[start:end]:
            if old.id in places or not _is_settled(given, old):
                continue
            shape = old.kind, len(old.cells), given.settings[old.id]
            fitting = [new for new in units[first:last] if (new.kind, len(new.cells), places[new.id]) == shape]
            likeness = {new.id: _likeness(old, new) for new in fitting if new.id not in given.by_id}
            if likeness and max(likeness.values()) >= LEAST_LIKENESS:
                yield max(likeness, key=likeness.__getitem__), old.id


def _is_settled(given: Draft, unit: Unit) -> bool:
    """Not code or reasoning, where a revision may have mended what no passage could show."""
    is_disputed = any(finding.status == "contested" for finding in given.findings(unit))
    is_stated = bool(unit.cites) and not unit.mark and unit.kind in ("sentence", "row")
    return is_stated and given.outcome(unit) == "affirmed" and not is_disputed


def _likeness(old: Unit, new: Unit) -> float:
    """The share of the old words that the new unit keeps."""
    words = old.plain.split()
    kept = SequenceMatcher(None, words, new.plain.split(), autojunk=False).get_matching_blocks()
    return sum(block.size for block in kept) / max(len(words), 1)
