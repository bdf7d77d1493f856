"""A packet as findings and as a report, for the HTML briefing."""

from collections import defaultdict
from dataclasses import replace

from surefoot.evidence.states import Finding, Ledger
from surefoot.model import Evidence, Json, Review
from surefoot.report.outline import Point, Report, Section
from surefoot.state import State
from surefoot.steps.method import NO_MODEL
from surefoot.steps.reporting import Writeup
from surefoot.workflows.recon import draft, handoff
from surefoot.workflows.recon.assemble import assemble
from surefoot.workflows.recon.packet import opinions
from surefoot.workflows.recon.packet.contract import PASS_GAPS, REVIEWS
from surefoot.workflows.recon.packet.markdown import downgrade


def grade(state: State) -> Ledger:
    """The drafted findings, in the states that reconciliation gives them."""
    made = assemble(state)
    claims = {claim["id"]: claim for claim in made.packet.ledger["claims"]}
    reviews = defaultdict(list)
    for review in (review for review in state.reviews if review.role in REVIEWS):
        reviews[review.claim].append(review)
    ledger = Ledger(_reviewed(finding, claims[name], reviews[name]) for name, finding in made.findings.items())
    ledger.aliases = made.findings.aliases
    return ledger


def _reviewed(finding: Finding, claim: Json, reviews: list[Review]) -> Finding:
    against: list[Evidence] = [
        replace(item, relation="contradicts")
        for review in reviews
        for item in review.evidence
        if review.verdict in ("challenged", "rejected") and item.grade == "matched"
    ]
    return replace(
        finding,
        status=claim["status"],
        evidence=(*finding.evidence, *against),
        reviews=(*finding.reviews, *reviews),
        affirmed=any(review.verdict == "affirmed" for review in reviews),
        reason=finding.reason or next((review.note for review in reviews if review.verdict == "rejected"), ""),
    )


def outline(state: State, ledger: Ledger) -> Report:
    packet = assemble(state).packet
    parts = Writeup(state, ledger, draft.compilation(state), lambda finding: finding.status)
    synthesis, gaps = packet.ledger["synthesis"], packet.manifest["gaps"]
    key = [ledger[name] for name in synthesis["keyClaimIds"] if ledger[name].usable]
    downgrades = [Point(downgrade(each)) for each in opinions.downgrades(packet)]
    sections = (
        replace(parts.answer(), title="Synthesis"),
        Section("Caveats", parts.sentences(parts.draft.get("caveats", ()))),
        Section("Key Claims", tuple(map(parts.claim, key))),
        parts.disputes("Contradictions"),
        Section("Review Downgrades", tuple(downgrades)),
        Section("Unresolved Questions", tuple(Point(row["question"]) for row in packet.ledger["unresolvedQuestions"])),
        Section("Coverage Gaps", tuple(Point(gap["message"]) for gap in gaps if gap["code"] not in PASS_GAPS)),
        parts.method(),
    )
    banners = handoff.status_lines(state) + ([NO_MODEL] if state.frame.worker == "extractive" else [])
    return Report(state.frame.question, tuple(banners), sections)
