"""Markers that are bare digits, as in `Pumps last longer.3`, which collide with figures, versions and names.

A file puts them in one position, so that is learnt first. Digits that could be either are reported as doubts.
"""

import re
from collections import Counter
from collections.abc import Iterator, Set
from dataclasses import dataclass

from surefoot.documents.reports.markers import MASK, Mark
from surefoot.prose.characters import FULL_STOPS

CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
INDIC = "\u0900-\u0963\u0980-\u09e3"  # with the vowel signs, which `\\w` leaves out
NUMBER = r"(?P<key>[1-9]\d{0,2})"
NUMBERS = r"(?P<key>[1-9]\d{0,2}(?:, ?[1-9]\d?){0,9})"
STOP = f"[.!?{FULL_STOPS}]"
CLAUSE_END = rf"(?=[.,;:!?](?:\s|$|[\"”)])|[{FULL_STOPS}，；：、—)\t]|$)"
POSITIONS = {
    "after-stop": re.compile(rf"(?=\d)(?:(?<={STOP})|(?<={STOP}[\"”“’»)）])){NUMBERS}(?=\s|$|[{CJK}])"),
    "before-stop": re.compile(rf"(?=\d)(?<=[^\W\d_]|[)）\]”\"%{INDIC}{MASK}]){NUMBER}{CLAUSE_END}"),
    "after-space": re.compile(rf"(?=\d)(?<=[^\s,:=+×<>~≈–—-] ){NUMBER}{CLAUSE_END}"),
}
FUSED_NUMBER = re.compile(r"(?<![\d.,])(?!(?:19|20)\d\d\b)\d{1,4}(?P<key>[1-9])(?=\.(?:\s|$))")
LAST_WORD = re.compile(r"[^\W_]+$")
ABBREVIATION = re.compile(r"(?:\b(?:fig|no|nr|p|pp|vol|sec|art|ch|eq|v|ver|rs|approx)|\s|\.|^)\.$", re.I)
OPENER = re.compile(r" (?:The|This|These|That|It|Its|They|In|A|An|However|For|By|As|When|While|If|But|Such)\b")
COUNTING_WORD = re.compile(
    "of|to|and|or|at|by|in|on|is|are|was|were|be|than|from|about|around|only|exactly|between|over|under|up|with|the|a|"
    "version|level|step|phase|stage|table|figure|section|chapter|part|page|tier|type|option|number|rule|class|grade|"
    "day|week|age|de|e|y|et|und|von|à",
    re.I,
)
FEWEST_WITHOUT_A_LIST = 4


@dataclass(frozen=True)
class Habit:
    """How a file places bare digits, the numbers that its list holds, and the words that it uses."""

    position: str
    keys: Set[str]
    words: Set[str]


def learn(texts: list[str], keys: Set[str], explicit_marks: int) -> Habit | None:
    """The file's habit, or None if it does not cite by bare digits."""
    words = {word for text in texts for word in re.findall(r"\b[^\W_]+(?= \w)", text.lower())}
    counts: Counter[str] = Counter()
    # With no list to confirm them, only digits after a stop are unlike any figure.
    for position in POSITIONS if keys else ("after-stop",):
        habit = Habit(position, keys, words)
        counts[position] = sum(is_sure for text in texts for _, is_sure in _candidates(text, position, habit))
    position, found = counts.most_common(1)[0]
    is_habit = found * 2 > explicit_marks and found >= (1 if keys else FEWEST_WITHOUT_A_LIST)
    return Habit(position, keys, words) if is_habit else None


def find_digits(text: str, habit: Habit) -> tuple[list[Mark], list[Mark]]:
    """The digits that are markers, and those that may be."""
    sure, doubtful = [], []
    for position in POSITIONS:
        for match, is_sure in _candidates(text, position, habit):
            mark = Mark(*match.span("key"), "bare-digits", _keys(match))
            if is_sure and _fits(match, position, habit):
                sure.append(mark)
            elif is_sure or position == habit.position:
                doubtful.append(mark)
    if habit.position == "before-stop":
        fused = (match for match in FUSED_NUMBER.finditer(text) if match["key"] in habit.keys)
        taken = {mark.end for mark in sure + doubtful}
        doubtful += [Mark(*match.span("key"), keys=(match["key"],)) for match in fused if match.end() not in taken]
    return sure, doubtful


def _keys(match: re.Match[str]) -> tuple[str, ...]:
    return tuple(match["key"].replace(" ", "").split(","))


def _fits(match: re.Match[str], position: str, habit: Habit) -> bool:
    """A file that cites after the stop puts a space before a marker in mid-sentence."""
    if position == "after-space" and habit.position == "after-stop":
        return not match.string.startswith(".", match.end())
    return position in (habit.position, "after-stop")


def _candidates(text: str, position: str, habit: Habit) -> Iterator[tuple[re.Match[str], bool]]:
    for match in POSITIONS[position].finditer(text):
        if habit.keys and not habit.keys >= set(_keys(match)):
            continue
        before, after = text[max(0, match.start() - 40) : match.start()], text[match.end() : match.end() + 12]
        if position == "after-stop":
            is_sure = _after_stop(before, after)
        elif position == "before-stop":
            is_sure = _before_stop(before, match["key"], habit.words)
        else:
            is_sure = _after_space(before, after)
        if is_sure is not None:
            yield match, is_sure


# Each of these answers True for a marker, False for a doubt, and None for digits that belong to the text.


def _after_stop(before: str, after: str) -> bool | None:
    if not re.search(r"\d\.$", before):
        return None if ABBREVIATION.search(before) else True
    ends_sentence = OPENER.match(after) or (not after and len(before) == 40 and "\t" not in before)
    return False if ends_sentence or re.search(r"\b(?:19|20)\d\d\.$", before) else None


def _before_stop(before: str, key: str, words: Set[str]) -> bool | None:
    word = LAST_WORD.search(before)
    if not word or re.search(f"[{CJK}]$", before):
        return True
    # "Web3." is a name if the file uses it in mid-sentence too, and "TSP4." a marker if it uses "TSP".
    if word[0].lower() + key in words or len(word[0]) == 1:
        return None
    return len(word[0]) > (2 if word[0].islower() else 7) or word[0].lower() in words


def _after_space(before: str, after: str) -> bool | None:
    word = LAST_WORD.search(before[:-1])
    if re.match(r", \d", after) or (word and COUNTING_WORD.fullmatch(word[0])):
        return None
    # "Windows 11," and "March 3," are a name and a date; a table's cell ends in its marker whatever its last word.
    return not (word and re.match("[A-Z][a-z]+$|[0-9]", word[0])) or after[:1] in ("", "\t")
