"""Where a claim stands: its state, its word in the memlog, its confidence, and when it is due for a re-check."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

from surefoot.engine.passages import source_id
from surefoot.evidence import states
from surefoot.evidence.banned import is_banned
from surefoot.evidence.staleness import Freshness, add_months, freshness, recheck
from surefoot.evidence.states import Finding, Ledger
from surefoot.model import Claim, Evidence, Json
from surefoot.prose.terms import terms
from surefoot.report import labels
from surefoot.slug import has_words, slug
from surefoot.state import State
from surefoot.steps import tasks as steps
from surefoot.text import DIGITS
from surefoot.workflows.deep_recon import phase

WORDS = ("verified", "unverified", "disputed", "overturned")
CONFIDENCE = ("low", "medium", "high")
RETRACTIONS = ("retraction", "withdrawal", "removal")
SELECTION_MONTHS = 6
USUAL_MONTHS = 12  # for a class that the pack does not know
SELECTION_CLASSES = ("pricing", "performance")  # need two sources in a selection, whatever the pack
BEHAVIOUR_CLASSES = ("compatibility", "patterns", "failures")
QUOTE_GONE = "its quote is no longer on the page"
TAKE_OVER = "take-over"
USER = "user"  # the role and the type of source under which the user's own statements are filed
Windows = Mapping[str, int | None]


def grade(state: State) -> Ledger:
    rechecked = (row for found in phase.outcomes(state, "refetch") for row in found["quotes"])
    present = {(row["source"], row["quote"]): row["found"] for row in rechecked if row["found"] is not None}
    retracted = {ref for ref, paper in papers(state).items() if paper["notice"] in RETRACTIONS}

    stated = {row["text"] for row in state.frame.facts.get("stated", ())}

    def lost(item: Evidence) -> str:
        if item.source_type == USER and item.quote not in stated:
            return "you have since stated otherwise"
        if item.source in retracted:
            return "its source has been retracted"
        if is_banned(state, item.source):
            return "the project now bans its source"
        return "" if present.get((item.source, item.quote), True) else QUOTE_GONE

    validation = state.frame.options.get("validation", state.frame.config["validation"])
    return states.grade(state, lost=lost, needs_primary=validation == "max")


def papers(state: State) -> dict[str, Json]:
    """By source: `preprint`, the publisher's `notice`, and why the notices went `unchecked`."""
    return {row["source"]: row for found in phase.outcomes(state, "papers") for row in found}


def taken_over(state: State) -> Json:
    """What the folder held when it was taken over from another tool; empty if it never was."""
    found: Json = next(iter(phase.outcomes(state, TAKE_OVER)), {})
    return found


def inherited(state: State, finding: Finding) -> Json | None:
    """What an earlier tool's memlog says of a claim, for as long as this engine has no evidence of its own.

    Even a dead link is none: the earlier tool may have had other sources for it.
    """
    if any(item.grade == "matched" for item in finding.evidence):
        return None
    row: Json | None = taken_over(state).get("claims", {}).get(finding.id)
    return row


def is_users(claim: Claim) -> bool:
    return any(item.source_type == USER for item in claim.evidence)


def digest(state: State, ledger: Ledger) -> Json:
    """The findings, for a worker that weighs them."""
    given = steps.digest_of_findings(state, ledger, quotes=True)
    for row in given["claims"]:
        row |= {"standing": "stated by the user"} if is_users(ledger[row["id"]].claim) else {}
    return given


def is_own(finding: Finding) -> bool:
    """Whether it rests on nothing but the user's word or their code."""
    return bool(finding.support) and all(item.source_type in (USER, "code") for item in finding.support)


def has_link(finding: Finding) -> bool:
    """A claim that rests on no web page may be about the project, so it goes into no web task."""
    return any(steps.is_public(item.source) for item in finding.claim.evidence)


def in_force(state: State, ledger: Ledger) -> list[Finding]:
    return [f for f in ledger.values() if f.usable or (inherited(state, f) and not f.claim.fault)]


def word(state: State, finding: Finding) -> str:
    if row := inherited(state, finding):
        return str(row["status"])
    if finding.refuted or finding.retracted:
        return "overturned"
    return {"verified": "verified", "contested": "disputed"}.get(finding.status, "unverified")


def tally(state: State, ledger: Ledger) -> dict[str, int]:
    return dict.fromkeys(WORDS, 0) | Counter(word(state, finding) for finding in ledger.values())


def two_source_classes(state: State) -> tuple[str, ...]:
    more = SELECTION_CLASSES if state.frame.options.get("shape") == "select" else ()
    return tuple(dict.fromkeys([*state.frame.pack["two_source"], *more]))


def claim_classes(state: State) -> list[str]:
    return list(dict.fromkeys([*state.frame.pack["freshness"], *two_source_classes(state)]))


def needs_two_sources(state: State, finding: Finding) -> bool:
    return finding.claim.kind == "quoted" and finding.claim.claim_class in two_source_classes(state)


@dataclass(frozen=True)
class Aging:
    claim_class: str
    published: str | None
    months: int | None
    confirmed: str | None = None  # the day on which its authority was read, or a refresh last found it true

    def state(self, today: date) -> Freshness:
        """By its source's date alone: a figure from three years ago is old even if its page still shows it."""
        return "no-window" if self.months is None else freshness(self.published, self.months, today)

    @property
    def recheck(self) -> date | None:
        return max(filter(None, (recheck(day, self.months) for day in (self.published, self.confirmed))), default=None)

    def is_due(self, today: date) -> bool:
        """A claim with a window and no date cannot be shown to be inside it."""
        return self.months is not None and (self.recheck or today) <= today


def aging(state: State, finding: Finding) -> Aging:
    claim = finding.claim
    claim_class = claim.claim_class or "unknown" if claim.kind == "quoted" else claim.kind
    days = [delta["date"] for delta in phase.outcomes(state, "delta") if delta["claims"].get(claim.id) == "confirmed"]
    # Only a recon can be refreshed, and an inference or an absence has no source of its own to grow old.
    ages = state.frame.workflow == "deep-recon" and claim.kind == "quoted"
    windows: Windows = state.frame.pack.get("freshness", {})
    months = window(claim_class, windows) if ages else windows.get(claim_class)
    # Code does not age either: it changes, which a refresh sees. The user's word stands until they retract it.
    if is_own(finding):
        months = None
    if is_from_authority(state, finding):
        days.append(state.tasks[claim.task].touched_at[:10])
    row = inherited(state, finding)
    return Aging(
        claim_class, row["published"] if row else labels.published(state, finding), months, max(days, default=None)
    )


def is_primary(state: State, finding: Finding) -> bool:
    """Whether a blind reviewer took its source for the authority: its verifier, or if it had none, the proof."""
    if any(review.verdict in states.READINGS for review in finding.reviews):
        return finding.primary
    proofs = (progress for progress in phase.results(state, "proofreader") if not progress.task.by_lead)
    named = {name for progress in proofs for name in progress.data.get("primary", ())}
    read = (item.source for item in finding.support if item.grade == "matched")
    return bool(named) and any({ref, source_id(state, ref)} & named for ref in read)


def is_lasting(finding: Finding) -> bool:
    """How a thing behaves, or its terms short of a price: what a maker's page still says of those is still so."""
    claim = finding.claim
    is_terms = claim.claim_class == "pricing" and not DIGITS.search(claim.statement)
    return is_terms or claim.claim_class in BEHAVIOUR_CLASSES


def is_from_authority(state: State, finding: Finding) -> bool:
    """Whether whoever is the authority on the fact was seen to publish it, as a maker does in its manual."""
    official = any(item.grade == "matched" and item.source_type == "official" for item in finding.support)
    return official or is_primary(state, finding)


def window(claim_class: str, windows: Windows) -> int | None:
    """In months. Only a class that the pack says never goes stale has none."""
    return windows.get(claim_class, USUAL_MONTHS)


def nearest_class(written: str, windows: Windows) -> str:
    """The pack's class for one that another tool wrote freely, such as "Version" or "size/growth"."""

    code = slug(written) if has_words(written) else "unknown"
    if code in windows:
        return code
    words = set(terms(written))
    held = [name for name in windows if words and words.issuperset(terms(name))]
    return min(held, key=lambda name: math.inf if (months := windows[name]) is None else months, default=code)


def today(state: State) -> date:
    return date.fromisoformat(state.frame.date)


def selection_expiry(state: State) -> date | None:
    """Two quarters after the selection was made, here or by an earlier tool, or last refreshed in full."""
    days = [matrix["date"]] if (matrix := taken_over(state).get("matrix")) else []
    days += [event["selected_on"] for event in state.history if event.get("selected_on")]
    return expiry_from(days[-1]) if days else None


def expiry_from(selected_on: str) -> date:
    return add_months(date.fromisoformat(selected_on), SELECTION_MONTHS)


def is_selection_stale(state: State) -> bool:
    expiry = selection_expiry(state)
    return bool(expiry and expiry <= today(state))


def is_current(state: State, finding: Finding) -> bool:
    """Whether its authority was read within the claim's window."""
    return is_primary(state, finding) and not aging(state, finding).is_due(today(state))


def confidence(state: State, finding: Finding, *, proved: bool = False) -> str:
    """High is verified and fresh; medium is one credible source, not stale; low is stale, weak or disputed.

    `proved` says that the sentence which cites it was read against its quotes, which counts as a review.
    """
    dated = aging(state, finding)
    age = dated.state(today(state))
    if finding.status not in ("verified", "supported") or (age == "stale" and not is_current(state, finding)):
        return "low"
    if finding.status == "verified" and (age == "fresh" or (age == "no-window" and dated.published)):
        return "high"
    return "medium" if finding.affirmed or proved or age == "fresh" else "low"
