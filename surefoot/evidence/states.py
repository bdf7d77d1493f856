"""Each claim's state, derived from its evidence and its reviews. No worker sets one.

Verdicts:
  affirmed, rejected, uncertain   a verifier's reading of the passages; the last one counts
  corroborated, qualified         bring more evidence
  challenged, refuted             bring counter-evidence, and do nothing unless it is matched
  conflicts                       `other` claim's evidence is counter-evidence
  same                            this claim repeats `other`, and is merged into it
Any other verdict is kept and moves nothing.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from surefoot.evidence.independence import Voices
from surefoot.evidence.retractions import repeats
from surefoot.model import Claim, Evidence, Json, Review, Status
from surefoot.state import State

WEAKEST_FIRST: tuple[Status, ...] = ("unsupported", "contested", "unresolved", "provisional", "supported", "verified")
READINGS = ("affirmed", "rejected", "uncertain")
GONE = "its source is gone"
LINKS_STEP = "links"  # steps whose name ends so hold the liveness gate's outcome


@dataclass(frozen=True)
class Facts:
    """All that a state depends on."""

    matched: bool
    relayed: bool = False
    rejected: bool = False
    challenged: bool = False
    unsettled: bool = False
    meets_bar: bool = False


def state_of(facts: Facts) -> Status:
    if facts.rejected or not (facts.matched or facts.relayed):
        return "unsupported"
    if facts.challenged:
        return "contested"
    if facts.unsettled:
        return "unresolved"
    if not facts.matched:
        return "provisional"
    return "verified" if facts.meets_bar else "supported"


@dataclass(frozen=True)
class Finding:
    """A claim with everything that the run learned about it."""

    claim: Claim
    status: Status
    evidence: tuple[Evidence, ...] = ()  # what may be cited: no mismatch, and no dead link
    reviews: tuple[Review, ...] = ()
    merged: tuple[Claim, ...] = ()
    affirmed: bool = False
    corroborated: bool = False
    primary: bool = False
    refuted: bool = False
    retracted: bool = False  # by the user: the claim itself, or a premise
    replaced_by: str = ""
    reason: str = ""  # why it is unsupported or unresolved
    qualifications: tuple[str, ...] = ()

    @property
    def id(self) -> str:
        return self.claim.id

    @property
    def usable(self) -> bool:
        return self.status != "unsupported"

    @property
    def answers(self) -> bool:
        """Whether it says something about the world, which a recorded absence does not."""
        return self.usable and self.claim.kind != "absence"

    @property
    def load_bearing(self) -> bool:
        return any(claim.load_bearing for claim in (self.claim, *self.merged))

    @property
    def questions(self) -> set[str]:
        return {claim.question for claim in (self.claim, *self.merged)}

    @property
    def support(self) -> list[Evidence]:
        return [item for item in self.evidence if item.relation == "supports"]

    @property
    def counter(self) -> list[Evidence]:
        return [item for item in self.evidence if item.relation == "contradicts"]


class Ledger(dict[str, Finding]):
    """The findings by id. A claim that was merged into another is found under `aliases`."""

    def __init__(self, findings: Iterable[Finding] = ()) -> None:
        super().__init__((finding.id, finding) for finding in findings)
        self.aliases = {claim.id: finding.id for finding in self.values() for claim in finding.merged}

    def find(self, claim_id: str) -> Finding | None:
        return self.get(self.aliases.get(claim_id, claim_id))

    def as_published(self, state: State) -> "Ledger":
        """With the states that a finished run recorded, should this version derive others."""
        recorded = state.publication["states"] if state.publication else {}
        recorded = {name: status for name, status in recorded.items() if not (name in self and self[name].retracted)}
        if all(recorded.get(name, finding.status) == finding.status for name, finding in self.items()):
            return self
        return Ledger(replace(finding, status=recorded.get(name, finding.status)) for name, finding in self.items())

    def usable(self) -> list[Finding]:
        return [finding for finding in self.values() if finding.usable]

    def premises(self, finding: Finding) -> list[Finding]:
        """However far back."""
        found = {finding.id: finding}
        for current in (queue := [finding]):
            new = {each.id: each for each in map(self.find, current.claim.premises) if each and each.id not in found}
            found |= new
            queue += new.values()
        return queue[1:]

    def grounds(self, finding: Finding) -> list[Evidence]:
        """The evidence that a finding rests on, through its premises if it is inferred."""
        if not finding.claim.premises:
            return finding.support
        return list(dict.fromkeys(item for each in (finding, *self.premises(finding)) for item in each.support))


def links(state: State) -> dict[str, dict[str, str]]:
    """The liveness gate's last word on each URL."""
    outcomes = (outcome for step, outcome in state.checks.items() if step.endswith(LINKS_STEP) and outcome)
    return {link["url"]: link for outcome in outcomes for link in outcome["links"]}


def grade(state: State, *, lost: Callable[[Evidence], str] = lambda item: "", needs_primary: bool = False) -> Ledger:
    """The findings of a web or local run, whose bar for `verified` is affirmed blind and corroborated.

    `lost` says why a quote that was once found no longer counts. `needs_primary` raises the bar.
    """
    groups = _merge(state.claims, state.reviews)
    leader = {claim.id: group[0].id for group in groups for claim in group}
    dead = {url for url, link in links(state).items() if link["status"] == "dead"}

    def citable(evidence: Iterable[Evidence]) -> tuple[Evidence, ...]:
        kept = (e for e in evidence if e.grade != "mismatch" and e.source not in dead and not lost(e))
        return tuple({(e.source, e.quote, e.lines): e for e in kept}.values())

    own = {group[0].id: citable(e for claim in group for e in claim.evidence) for group in groups}
    reviews: dict[str, list[Review]] = {group[0].id: [] for group in groups}
    for review in state.reviews:
        if review.claim in leader:
            against = own.get(leader.get(review.other, ""), ()) if review.verdict == "conflicts" else ()
            brought = [*review.evidence, *(replace(item, relation="contradicts") for item in against)]
            matched = tuple(item for item in citable(brought) if item.grade == "matched")
            reviews[leader[review.claim]].append(replace(review, evidence=matched))
    voices, ledger = Voices(state.sources), Ledger()
    ledger.aliases = leader
    for claim, *merged in groups:
        premises = [ledger.find(premise) for premise in claim.premises]
        finding = _grade(claim, own[claim.id], reviews[claim.id], premises, voices)
        if needs_primary and finding.status == "verified" and claim.kind == "quoted" and not finding.primary:
            finding = replace(finding, status="supported")
        if finding.reason == GONE:
            finding = replace(finding, reason=next(filter(None, map(lost, claim.evidence)), GONE))
        if said := next(filter(None, (state.retractions.get(each.id) for each in (claim, *merged))), None):
            finding = replace(finding, status="unsupported", retracted=True, reason=f"retracted: {said['why']}")
        elif any(premise and premise.retracted for premise in premises):
            finding = replace(finding, retracted=True, reason="a premise was retracted")
        elif said := _retracted_elsewhere(state, finding):
            reason = f"the user retracted this reading of its passage from an earlier run: {said['why']}"
            finding = replace(finding, status="unsupported", reason=reason)
        ledger[claim.id] = replace(finding, merged=tuple(merged)) if merged else finding
    return ledger


def _retracted_elsewhere(state: State, finding: Finding) -> Json | None:
    """An inference may speak of a retracted claim, to say that its source is wrong."""
    known = state.frame.facts.get("retracted", ()) if finding.usable and finding.claim.kind == "quoted" else ()
    said = finding.claim.statement
    return next((row for row in known if repeats(said, ((e.source, e.quote) for e in finding.support), row)), None)


def _merge(claims: Sequence[Claim], reviews: Sequence[Review]) -> list[list[Claim]]:
    """Groups of claims that say the same, each led by its earliest. A refused claim stays alone."""
    same = {review.claim: review.other for review in reviews if review.verdict == "same"}
    groups: list[list[Claim]] = []
    group_of: dict[object, list[Claim]] = {}
    for claim in claims:
        sources = frozenset(item.source for item in claim.evidence)
        # A draft's units are judged one by one, each in its place, so none stands for another.
        key = (
            claim.id if claim.key == claim.id else (" ".join(claim.statement.casefold().split()).rstrip(". "), sources)
        )
        group = None if claim.fault else group_of.get(key) or group_of.get(same.get(claim.id))
        if group is None:
            groups.append(group := [])
        group.append(claim)
        if not claim.fault:
            group_of[key] = group_of[claim.id] = group
    return groups


def _grade(
    claim: Claim, own: tuple[Evidence, ...], reviews: list[Review], premises: list[Finding | None], voices: Voices
) -> Finding:
    reading = next((review for review in reversed(reviews) if review.verdict in READINGS), None)
    verdict = reading.verdict if reading else ""
    dispute, settled_by = _dispute(reviews)
    brought = [e for review in reviews for e in review.evidence if e.relation != "contradicts" or dispute]
    evidence = tuple({(e.source, e.quote, e.lines, e.relation): e for e in (*own, *brought)}.values())
    matched = {item.source for item in evidence if item.relation == "supports" and item.grade == "matched"}
    affirmed = bool(reading and verdict == "affirmed" and reading.blind and (matched or claim.kind != "quoted"))
    corroborated = bool(reading and affirmed and voices.count(matched.intersection(reading.confirmed_by)) > 1)
    facts = Facts(
        matched=bool(matched) or claim.kind == "inferred",
        relayed=bool(own) or claim.kind == "absence",
        rejected=bool(claim.fault) or verdict == "rejected" or dispute == "refuted",
        challenged=dispute == "open",
        unsettled=verdict == "uncertain",
        meets_bar=corroborated or (affirmed and bool(claim.premises)),
    )
    ceilings: list[Status] = [premise.status if premise else "unsupported" for premise in premises]
    status = min([state_of(facts), *ceilings], key=WEAKEST_FIRST.index)
    judged = settled_by if dispute == "refuted" else reading if verdict != "affirmed" else None
    return Finding(
        replace(claim, claim_class=reading.claim_class) if reading and reading.claim_class else claim,
        status,
        evidence,
        tuple(reviews),
        affirmed=affirmed,
        corroborated=corroborated,
        primary=bool(reading and affirmed and reading.primary and matched),
        refuted=dispute == "refuted",
        replaced_by=settled_by.other if settled_by and settled_by.verdict == "refuted" else "",
        reason=_reason(claim, status, judged),
        qualifications=tuple(dict.fromkeys(review.note for review in reviews if _qualifies(review))),
    )


def _dispute(reviews: list[Review]) -> tuple[str, Review | None]:
    """Whether counter-evidence leaves the claim disputed ("open"), "refuted" or neither, and who said so last."""
    dispute, last = "", None
    for review in reviews:
        if any(item.relation == "contradicts" for item in review.evidence):
            if review.verdict == "refuted" or dispute != "refuted":
                dispute, last = "refuted" if review.verdict == "refuted" else "open", review
        elif dispute == "open" and review.counter in ("dismissed", "prevails"):
            dispute, last = "refuted" if review.counter == "prevails" else "", review
    return dispute, last


def _qualifies(review: Review) -> bool:
    return bool(review.note) and (
        review.verdict == "affirmed" or (review.verdict == "qualified" and bool(review.evidence))
    )


def _reason(claim: Claim, status: Status, judged: Review | None) -> str:
    if status not in ("unsupported", "unresolved"):
        return ""
    if claim.fault:
        return claim.fault
    if judged:
        return judged.note or f"the {judged.role}'s verdict was {judged.verdict}"
    return f"a premise is {status}" if claim.premises else GONE


def weight(evidence: Iterable[Evidence]) -> int:
    """For ordering the sides of a dispute: 3 for official text or quoted code, 2 for another quote, 1 otherwise."""
    matched = [item for item in evidence if item.grade == "matched"]
    return 3 if any(item.source_type in ("official", "code") for item in matched) else 2 if matched else 1
