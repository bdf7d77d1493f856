"""How far a claim was checked, in plain words."""

from collections.abc import Sequence
from datetime import date

from surefoot.evidence.staleness import Freshness, freshness
from surefoot.evidence.states import WEAKEST_FIRST, Finding
from surefoot.state import State

UNREVIEWED = "quote found, not reviewed"
BY_STATUS = {
    "verified": "verified",
    "provisional": "relayed, not checked",
    "unresolved": "the reviewer could not settle this",
    "contested": "disputed",
    "unsupported": "unsupported",
}


def label(finding: Finding) -> str:
    if finding.claim.kind == "absence" and finding.usable:
        return "searched, not found"
    if finding.claim.kind == "inferred" and finding.status == "provisional":
        return "rests on a point that no checked quote shows"
    if finding.status != "supported":
        return "refuted" if finding.refuted else BY_STATUS[finding.status]
    if finding.claim.kind == "inferred":
        return "reasoning checked" if finding.affirmed else "not reviewed"
    if finding.corroborated:
        return "two sources, checked, neither primary"
    return "primary source, checked" if finding.primary else "one source, checked" if finding.affirmed else UNREVIEWED


def weakest(findings: Sequence[Finding]) -> Finding:
    return min(findings, key=lambda finding: (WEAKEST_FIRST.index(finding.status), finding.affirmed, finding.primary))


def published(state: State, finding: Finding) -> str | None:
    """The date of the claim's newest source. The day on which it was read is no substitute."""
    return max((day for item in finding.support if (day := state.sources[item.source].published)), default=None)


def age(state: State, finding: Finding) -> Freshness:
    """By the window that the run's pack gives the claim's class."""
    months = state.frame.pack.get("freshness", {}).get(finding.claim.claim_class)
    if months is None or finding.claim.kind != "quoted":
        return "no-window"

    return freshness(published(state, finding), months, date.fromisoformat(state.frame.date))
