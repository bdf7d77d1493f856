"""How loudly the briefing shows a sentence's label. The words are the report's own."""

from collections.abc import Iterable

from surefoot.evidence.states import Finding
from surefoot.report import labels
from surefoot.report.outline import Mark, Point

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
AGES = ("stale", "undated")


def badges(point: Point) -> list[Mark]:
    """The label, with the age set apart, since a claim can be verified and stale at once."""
    if point.unit or point.marks:
        return list(point.marks)
    words = [word for word in (point.label or _warning(point)).split(", ") if word]
    standing = ", ".join(word for word in words if word not in AGES)
    ages = [Mark(word, word) for word in words if word in AGES]
    return [Mark(_standing(point), standing), *ages] if standing else ages


def _warning(point: Point) -> str:
    """For a point that has no label of its own, such as a score, and rests on a weak claim."""
    weak = [finding for finding in point.findings if finding.status not in ("verified", "supported")]
    return labels.label(labels.weakest(weak)) if weak else ""


def _standing(point: Point) -> str:
    if point.findings:
        return _tone(labels.weakest(point.findings))
    return "relayed" if any(item.grade == "relayed" for item in point.evidence) else "unverified"


def _tone(finding: Finding) -> str:
    if finding.claim.kind == "absence" and finding.status == "provisional":
        return "unverified"
    if finding.status == "supported" and finding.affirmed:
        return "checked"
    return TONES.get(finding.status, "unverified")


def loudest(found: Iterable[Mark]) -> str:
    return min((badge.tone for badge in found), key=list(MEANINGS).index, default="")
