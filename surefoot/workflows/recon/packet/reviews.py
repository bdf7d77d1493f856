"""A packet's reviews: their blind briefs, what each made of each claim, and what that allows the claim to be."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from surefoot.evidence.states import Facts, state_of
from surefoot.model import Json, Status
from surefoot.workflows.recon.packet import passes
from surefoot.workflows.recon.packet.contract import REVIEWS, Packet, required_reviews
from surefoot.workflows.recon.packet.locators import is_exact

NO_RESULT, OUTSIDE, NOT_REVIEWED = "no result", "outside its brief", "not reviewed"
EVERY_BRIEF = ("worker_intermediates", "prior_reasoning", "consumer_summary", "artifact_lineage", "earlier_reviews")
EXCLUDED = {
    "verify": EVERY_BRIEF,
    "adversary": (*EVERY_BRIEF, "verification_conclusions"),
    "coverage": (*EVERY_BRIEF, "verification_conclusions", "adversarial_conclusions"),
}


def rows(brief: Json) -> list[Json]:
    """A brief's entries, one for each claim."""
    found: list[Json] = brief.get("claims") or brief.get("provisionalStatements", [])
    return found


def is_blind(brief: Json, packet: Packet) -> bool:
    """Whether it holds just what the draft and the manifest give for its claims. Which claims, its producer chose."""
    drafted = {claim["id"]: claim for claim in packet.draft["claims"]}
    claims = [drafted[name] for name in dict.fromkeys(row["id"] for row in rows(brief)) if name in drafted]
    content = {key: value for key, value in brief.items() if key not in ("kind", "schemaVersion", "id", "createdAt")}
    return any(content == brief_content(brief["mode"], claims, packet, every_link=every) for every in (False, True))


def brief_content(mode: str, claims: list[Json], packet: Packet, *, every_link: bool = True) -> Json:
    request = packet.manifest["request"]
    common = {"runId": packet.manifest["run"]["id"], "mode": mode, "excludedInputs": list(EXCLUDED[mode])}
    if mode == "verify":
        return common | _with_excerpts(claims, packet, every_link)
    return common | {
        "scope": {"included": request["includedScope"], "excluded": request["excludedScope"]},
        "questions": request["questions"],
        "claims" if mode == "coverage" else "provisionalStatements": list(map(_statement, claims)),
    }


def _statement(claim: Json) -> Json:
    return {"id": claim["id"], "statement": claim["statement"]}


def _with_excerpts(claims: list[Json], packet: Packet, every_link: bool) -> Json:
    """With every excerpt that a claim links, or only those that support it and could be reopened."""
    excerpts = {
        item["id"]: {key: item[key] for key in ("id", "sourceId", "displayExcerpt", "locator")}
        for item in packet.draft["evidence"]
        if every_link or is_exact(item)
    }
    entries = []
    for claim in claims:
        names = [link["evidenceId"] for link in claim["evidence"]] if every_link else supporting(claim)
        entries.append(_statement(claim) | {"evidence": [excerpts[name] for name in names if name in excerpts]})
    cited = {item["sourceId"] for entry in entries for item in entry["evidence"]}
    return {"claims": entries, "sources": [source for source in packet.manifest["sources"] if source["id"] in cited]}


def supporting(claim: Json) -> list[str]:
    return [link["evidenceId"] for link in claim["evidence"] if link["relation"] == "supports"]


class Opinion(NamedTuple):
    mode: str
    required: bool
    verdict: str  # in the engine's words, or why there is none
    objections: list[str]  # its open issues and coverage findings, in its own words
    links: list[Json]  # to the evidence that it brought

    @property
    def given(self) -> bool:
        return self.verdict not in (NO_RESULT, OUTSIDE, NOT_REVIEWED)

    @property
    def holds_back(self) -> bool:
        """Whether this alone keeps the claim below `verified`."""
        if not self.given:
            return self.required
        return bool(self.objections) or self.verdict != "affirmed"


def by_claim(packet: Packet) -> dict[str, list[Opinion]]:
    """From every review that is required or has a result."""
    found: dict[str, list[Opinion]] = defaultdict(list)
    required = required_reviews(packet.profile, passes.achieved_profile(packet))
    for mode in REVIEWS:
        if mode in packet.reviews() or mode in required:
            for claim, opinion in _of_review(mode, mode in required, packet).items():
                if opinion.required or opinion.verdict != OUTSIDE:
                    found[claim].append(opinion)
    return found


def _of_review(mode: str, required: bool, packet: Packet) -> dict[str, Opinion]:
    review = packet.reviews().get(mode, {})
    asked = dict.fromkeys(
        (row["id"] for row in rows(packet.files[review["brief"]["path"]])) if review else (), NOT_REVIEWED
    )
    standing = (claim["id"] for claim in packet.draft["claims"] if claim["status"] != "unsupported")
    given = {row["claimId"]: REVIEWS[mode].verdicts[row["disposition"]] for row in review.get("dispositions", ())}
    verdicts = dict.fromkeys(standing, OUTSIDE if review else NO_RESULT) | asked | given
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


def best_state(drafted: Status, said: list[Opinion]) -> Status:
    """The most that the reviews allow a claim, taking its excerpts to hold."""
    verdicts = {opinion.verdict for opinion in said}
    # What nobody can reopen need not have been put to a reviewer.
    omitted = any(o.required and not o.given and (drafted != "provisional" or o.verdict == NOT_REVIEWED) for o in said)
    facts = Facts(
        matched=drafted != "provisional",
        relayed=drafted == "provisional",
        rejected=drafted == "unsupported" or "rejected" in verdicts,
        challenged=drafted == "contested" or "challenged" in verdicts,
        unsettled=omitted or "uncertain" in verdicts,
        meets_bar=bool(said) and not any(opinion.holds_back for opinion in said),
    )
    return state_of(facts)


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
                kind = REVIEWS[opinion.mode]
                by_review[kind.name, kind.disposition(opinion.verdict), tuple(opinion.objections)].append(claim["id"])
    for (review, verdict, words), claims in by_review.items():
        alike[verdict, words, tuple(claims)].append(review)
    return [Downgrade(reviews, *what) for what, reviews in alike.items()]
