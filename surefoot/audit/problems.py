"""What an audit can find, and how much each kind weighs."""

from dataclasses import dataclass
from typing import Literal

from surefoot.prose.sentence_check import Fault

Severity = Literal["error", "warning"]

# Worst first. An error is evidence against a citation; a warning is a reason to look.
KINDS: dict[str, tuple[Severity, str]] = {
    "nothing-checked": ("error", "Nothing could be checked"),
    "contradicted": ("error", "Contradicted by its source"),
    "quotation": ("error", "Quotation not in the source"),
    "figure": ("error", "The source has another figure"),
    "dead-link": ("error", "Dead link"),
    "passage": ("error", "Linked passage not in the source"),
    "dangling-marker": ("error", "Marker without a source"),
    "not-borne-out": ("warning", "Not borne out by the passages read"),
    "retracted": ("warning", "Retracted or questioned paper"),
    "answer-engine": ("warning", "Answer engine cited as a source"),
    "copies": ("warning", "One article cited as several"),
    "one-site": ("warning", "Reliance on one site"),
    "unconfirmed": ("warning", "Not confirmed in the source"),
    "unresolvable-marker": ("warning", "Markers with no address"),
    "unreadable": ("warning", "Source could not be read"),
    "not-reviewed": ("warning", "Not reviewed"),
    "dead-listing": ("warning", "Dead link that is listed but not cited"),
    "doubtful-marker": ("warning", "Digits that may be a marker"),
    "uncited-figure": ("warning", "Figure without a citation"),
    "uncited-fact": ("warning", "Fact without a citation"),
}
RANKS = {kind: rank for rank, kind in enumerate(KINDS)}


@dataclass(frozen=True, slots=True)
class Problem:
    kind: str
    line: int
    message: str
    text: str = ""  # the report's words
    source: str = ""
    passage: str = ""  # the source's nearest words
    words: str = ""  # those of the passage that decide

    @property
    def severity(self) -> Severity:
        return KINDS[self.kind][0]

    @property
    def title(self) -> str:
        return KINDS[self.kind][1]


def problem_of(fault: Fault, line: int, text: str) -> Problem:
    passage = (fault.passage.text, fault.passage.words) if fault.passage else ()
    return Problem(fault.kind, line, fault.message, text.strip(" |"), fault.source, *passage)


def worst_first(problems: list[Problem]) -> tuple[Problem, ...]:
    return tuple(sorted(dict.fromkeys(problems), key=lambda problem: (RANKS[problem.kind], problem.line)))


def failing_kinds(names: list[str]) -> frozenset[str]:
    """The kinds that `--fail-on` names. A report in which nothing was checked fails whatever is named."""
    # `never` changes only the exit code: the report is still judged by its errors.
    levels = {"warning": ("error", "warning"), "error": ("error",), "never": ("error",)}
    severities = {severity for name in names for severity in levels.get(name, ())}
    chosen = {kind for kind, (severity, _) in KINDS.items() if kind in names or severity in severities}
    return frozenset(chosen | {"nothing-checked"})
