"""The marks on a sentence, and how loudly the briefing shows each."""

from collections.abc import Iterable

from surefoot.evidence.states import Finding
from surefoot.report import labels
from surefoot.report.outline import Mark, Point
from surefoot.state import State

# Loudest first.
MEANINGS = {
    "overturned": "Refuted, or without support. Not a fact.",
    "disputed": "There is credible evidence against it.",
    "doubted": "The proof did not bear it out.",
    "stale": "Its source is too old for this kind of claim.",
    "relayed": "Only a worker saw the source.",
    "unread": "No reviewer read it.",
    "unconfirmed": "No source that the run read confirms it.",
    "unverified": "No reviewer has confirmed it.",
    "undated": "Its source gives no date.",
    "reasoning": "Marked †: the author's own reasoning or advice.",
    "checked": "A blind reviewer confirmed the reading. Short of verified.",
    "verified": "Passed every check that this run asks for.",
}
TONES = {"verified": "verified", "provisional": "relayed", "contested": "disputed", "unsupported": "overturned"}


def badges(point: Point) -> list[Mark]:
    """A point with no mark of its own, such as a score, is marked if it rests on a weak claim."""
    weak = [finding for finding in point.findings if finding.status not in ("verified", "supported")]
    if point.unit or point.marks or not weak:
        return list(point.marks)
    return [Mark(tone(labels.weakest(weak)), labels.label(labels.weakest(weak)))]


def ages(state: State, findings: Iterable[Finding]) -> list[Mark]:
    found = {labels.age(state, finding) for finding in findings}
    return [Mark(age, age) for age in ("stale", "undated") if age in found]


def tone(finding: Finding) -> str:
    if finding.claim.kind == "absence" and finding.status == "provisional":
        return "unverified"
    if finding.status == "supported" and finding.affirmed:
        return "checked"
    return TONES.get(finding.status, "unverified")


def loudest(found: Iterable[Mark]) -> str:
    return min((badge.tone for badge in found), key=list(MEANINGS).index, default="")
