"""Rewording the sentences of a report that failed, in a copy."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from surefoot.documents.reports.report import Report, Uncited

LINES_AROUND = 3  # a wrapped sentence starts some lines before its marker
QUOTE_MARKS = "'‘’"


@dataclass(frozen=True)
class Edit:
    unit: str
    line: int
    old: str
    new: str


def lines_around(text: str, line: int) -> str:
    return text[slice(*_window(text, line))]


def apply(text: str, edits: Sequence[Edit]) -> str:
    """From the end backwards, so that no edit moves the line of the next. One that fits nowhere is passed over."""
    for edit in sorted(edits, key=lambda edit: -edit.line):
        if place := locate(text, edit):
            text = text[: place[0]] + edit.new + text[place[1] :]
    return text


def locate(text: str, edit: Edit) -> tuple[int, int] | None:
    """The one place near its line that has the old words, however they are wrapped; failing that, on the line."""
    words = (re.sub(f"[{QUOTE_MARKS}]", f"[{QUOTE_MARKS}]", re.escape(word)) for word in edit.old.split())
    pattern = re.compile(r"\s+".join(words))
    for around in (LINES_AROUND, 0):
        if len(places := list(pattern.finditer(text, *_window(text, edit.line, around)))) == 1:
            return places[0].span()
    return None


def adds_uncited_words(before: Report, after: Report) -> bool:
    """Dropping a marker must not be a way to pass."""
    return not _uncited(after) <= _uncited(before)


def _uncited(report: Report) -> set[str]:
    texts = [part.text for each in report.paragraphs for part in each.parts if isinstance(part, Uncited)]
    texts += [text for citation in report.citations for text in citation.lead]
    return {" ".join(words) for text in texts if (words := re.findall(r"\w+", text))}


def _window(text: str, line: int, around: int = LINES_AROUND) -> tuple[int, int]:
    lines = text.split("\n")
    start = sum(len(each) + 1 for each in lines[: max(0, line - 1 - around)])
    return start, sum(len(each) + 1 for each in lines[: line + around])
