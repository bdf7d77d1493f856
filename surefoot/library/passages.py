"""Whether a passage that was cited still stands in today's text of its source."""

from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

from surefoot.prose.quotes import Haystack

Change = Literal["same", "moved", "changed", "gone", "unknown"]


@dataclass(frozen=True)
class Standing:
    change: Change
    now: str = ""  # what stands in the place of a changed passage
    lines: tuple[int, ...] = ()  # where it is in today's file
    note: str = ""

    @property
    def found(self) -> bool | None:
        return None if self.change == "unknown" else self.change in ("same", "moved")


def find_quote(quote: str, lines: tuple[int, ...], today: Haystack) -> Standing:
    """By its words alone: prose may be wrapped and set anew, and say the same."""
    if lines and Haystack("\n".join(today.text.split("\n")[lines[0] - 1 : lines[-1]])).find(quote):
        return Standing("same", lines=lines)
    if not (span := today.find(quote)):
        nearest = today.nearest(quote)
        return Standing("changed", nearest) if nearest else Standing("gone")
    if not lines:
        return Standing("same")
    first = today.text.count("\n", 0, span.start) + 1
    return Standing("moved", lines=(first, first + today.text.count("\n", span.start, span.end)))


def follow_lines(lines: tuple[int, ...], then: str, today: str) -> Standing:
    """By whole lines, as code needs: `LIMIT = 3` is still in `LIMIT = 3 * 60`, in a comment, and in its twin."""
    shown = today.split("\n")
    old, new = [line.strip() for line in then.split("\n")], [line.strip() for line in shown]
    start, end = lines[0] - 1, lines[-1]
    before, after = _places(old[start:end], old), _places(old[start:end], new)
    if start in before and len(after) == len(before):
        return _at(after[before.index(start)], lines)
    edits = [edit for edit in SequenceMatcher(None, old, new).get_opcodes() if edit[1] < end and edit[2] > start]
    if not edits:
        return Standing("unknown", note="The cited lines are not in the file as it was read.")
    (first_kind, old_start, _, new_start, _), (last_kind, _, old_end, _, new_end) = edits[0], edits[-1]
    new_start += start - old_start if first_kind == "equal" else 0
    new_end -= old_end - end if last_kind == "equal" else 0
    if after and (new_start in after or len(after) > len(before)):
        return _at(min(after, key=lambda place: abs(place - new_start)), lines)
    if not (now := "\n".join(shown[new_start:new_end]).strip("\n")).strip():
        return Standing("gone")
    return Standing("changed", now, (new_start + 1, new_end))


def _places(block: list[str], lines: list[str]) -> list[int]:
    return [at for at, line in enumerate(lines) if block[:1] == [line] and lines[at : at + len(block)] == block]


def _at(place: int, lines: tuple[int, ...]) -> Standing:
    return Standing("same" if place + 1 == lines[0] else "moved", lines=(place + 1, place + 1 + lines[-1] - lines[0]))
