"""What each review made of each claim, and what that allows the claim to be."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from surefoot.evidence.states import Facts
from surefoot.model import Json
from surefoot.workflows.recon.packet import briefs, passes
from surefoot.workflows.recon.packet.contract import CORE_REVIEWS, REVIEWS, Packet

NO_RESULT, OUTSIDE, NOT_REVIEWED = "no result", "outside its brief", "not reviewed"


class Opinion(NamedTuple):
    mode: str
    required: bool
    verdict: str  # a disposition, or why there is none
    objections: list[str]  # its open issues and coverage findings, in its own words
    links: list[Json]  # the evidence that it brought

    @property
    def given(self) -> bool:
        return self.verdict in REVIEWS[self.mode].dispositions

    @property
    def holds_back(self) -> bool:
        """Whether this alone keeps the claim below `verified`."""
        if not self.given:
            return self.required
        return bool(self.objections) or self.verdict != REVIEWS[self.mode].dispositions[0]


def by_claim(packet: Packet) -> dict[str, list[Opinion]]:
    """From every review that is required or has a result."""
    found: dict[str, list[Opinion]] = defaultdict(list)
    if packet.profile == "quick":
        return found
    required = list(CORE_REVIEWS)
    if passes.achieved_profile(packet) == "thorough":
        required.append("redundant-verification")
    for mode in REVIEWS:
        if mode in packet.reviews() or mode in required:
            for claim, opinion in _of_review(mode, mode in required, packet).items():
                if opinion.required or opinion.verdict != OUTSIDE:
                    found[claim].append(opinion)
    return found


def _of_review(mode: str, required: bool, packet: Packet) -> dict[str, Opinion]:
    review = packet.reviews().get(mode, {})
    rows = briefs.rows(packet.files[review["brief"]["path"]]) if review else briefs.claims_for(mode, packet)
    asked = {row["id"]: NOT_REVIEWED if review else NO_RESULT for row in rows}
    standing = {claim["id"]: OUTSIDE for claim in packet.draft["claims"] if claim["status"] != "unsupported"}
    verdicts = standing | asked | {row["claimId"]: row["disposition"] for row in review.get("dispositions", ())}
    found = {name: Opinion(mode, required, verdict, [], []) for name, verdict in verdicts.items()}
    for text, claims in objections(review):
        for name in dict.fromkeys(asked if claims is None else claims):
            found[name].objections.append(text)
    for row in review.get("evidenceAssociations", ()):
        found[row["claimId"]].links.append({"evidenceId": row["evidenceId"], "relation": row["relation"]})
    return found


def objections(review: Json) -> Iterator[tuple[str, list[str] | None]]:
    """Each with the claims that it names, or None if it applies to the whole review."""
    for issue in review.get("unresolvedIssues", ()):
        yield (issue, None) if isinstance(issue, str) else (issue["text"], issue.get("claimIds"))
    for finding in review.get("coverageFindings", ()):
        yield finding["message"], finding["claimIds"]


def facts_of(drafted: Json, said: list[Opinion]) -> Facts:
    """What a claim's state depends on, taking its excerpts to hold."""
    verdicts = {opinion.verdict for opinion in said}
    relayed = drafted["status"] == "provisional"
    # No reviewer can reopen what was only relayed, so none owes such a claim a verdict.
    omitted = any(o.required and not o.given and not (relayed and o.verdict == OUTSIDE) for o in said)
    disputed = any(each["material"] and each["status"] == "unresolved" for each in drafted["challenges"])
    return Facts(
        matched=True,
        relayed=relayed,
        rejected=drafted["status"] == "unsupported" or "rejected" in verdicts,
        challenged=disputed or "challenged" in verdicts,
        unsettled=omitted or "uncertain" in verdicts,
        meets_bar=bool(said) and not any(opinion.holds_back for opinion in said),
    )


class Downgrade(NamedTuple):
    reviews: list[str]
    verdict: str
    words: tuple[str, ...]  # the reviews' own
    claims: tuple[str, ...]


def downgrades(packet: Packet) -> list[Downgrade]:
    """Every claim that a review kept below `verified`. What was said alike of several, or by several, is said once."""
    said, by_review, alike = by_claim(packet), defaultdict(list), defaultdict(list)
    for claim in packet.ledger["claims"]:
        for opinion in said[claim["id"]] if claim["status"] != "verified" else ():
            if opinion.holds_back or not opinion.given:
                by_review[REVIEWS[opinion.mode].name, opinion.verdict, tuple(opinion.objections)].append(claim["id"])
    for (review, verdict, words), claims in by_review.items():
        alike[verdict, words, tuple(claims)].append(review)
    return [Downgrade(reviews, *what) for what, reviews in alike.items()]
