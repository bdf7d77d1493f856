"""What a run found that earlier ones had not. Code settles what the quotes show; a worker judges the rest."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from surefoot.evidence.states import Finding
from surefoot.model import Json
from surefoot.prose.opposites import are_opposed, may_differ
from surefoot.prose.quotes import fold
from surefoot.prose.terms import words_of

SAME_PASSAGE = 0.6  # the share of words that a quote has in common with its own earlier wording

# Whether an earlier (source, quote) is still in its source; absent or None where nobody could look.
Present = Mapping[tuple[str, str], bool | None]


@dataclass(frozen=True)
class Difference:
    kind: str  # new, changed, contrary or known
    finding: Finding
    was: str = ""
    earlier: Json | None = None  # the earlier claim, where code found it


@dataclass(frozen=True)
class Diff:
    differences: tuple[Difference, ...]
    gone: tuple[Json, ...]  # earlier claims whose every quote has left its source, with nothing in its place

    def of(self, *kinds: str) -> list[Difference]:
        return [difference for kind in kinds for difference in self.differences if difference.kind == kind]

    @property
    def counts(self) -> dict[str, int]:
        changed = len(self.of("changed", "contrary"))
        return {"new": len(self.of("new")), "changed": changed, "known": len(self.of("known")), "gone": len(self.gone)}


def compare(
    findings: Sequence[Finding], earlier: Sequence[Json], present: Present, judged: Sequence[Json] = ()
) -> Diff:
    """`earlier` are claims as `{statement, evidence: [{source, quote}]}`, the closest run's first."""
    quotes: dict[str, list[tuple[str, Json]]] = {}
    for claim in earlier:
        for row in claim["evidence"]:
            quotes.setdefault(row["source"], []).append((row["quote"], claim))
    statements = {fold(claim["statement"]): claim for claim in reversed(earlier)}
    judgments = {row["claim"]: row for row in judged}
    differences = tuple(_place(found, statements, quotes, present, judgments.get(found.id)) for found in findings)
    placed = {fold(difference.earlier["statement"]) for difference in differences if difference.earlier}
    gone = [
        claim
        for statement, claim in statements.items()
        if statement not in placed and claim["evidence"]
        if all(present.get((row["source"], row["quote"])) is False for row in claim["evidence"])
    ]
    return Diff(differences, tuple(reversed(gone)))


def _place(
    finding: Finding, statements: Json, quotes: dict[str, list[tuple[str, Json]]], present: Present, judged: Json | None
) -> Difference:
    # A belief from the user's notes has no quote, so only a worker can see that a claim goes against it.
    if judged and judged["relation"] == "contrary":
        return Difference("contrary", finding, judged["was"])
    if claim := statements.get(fold(finding.claim.statement)):
        return Difference("known", finding, earlier=claim)
    pairs = [(item, quote, claim) for item in finding.support for quote, claim in quotes.get(item.source, ())]
    statement = finding.claim.statement
    sharing = [claim for item, quote, claim in pairs if fold(item.quote) in fold(quote)]
    for claim in sharing:
        if not may_differ(statement, claim["statement"]):
            return Difference("known", finding, earlier=claim)
    for claim in sharing:
        if are_opposed(statement, claim["statement"]):
            return Difference("contrary", finding, claim["statement"], claim)
    lost = [
        (_overlap(item.quote, quote), claim)
        for item, quote, claim in pairs
        if present.get((item.source, quote)) is False
    ]
    overlap, claim = max(lost, key=lambda pair: pair[0], default=(0.0, {}))
    if overlap >= SAME_PASSAGE:
        return Difference("changed", finding, claim["statement"], claim)
    if not judged or (judged["relation"] == "known" and judged["was"] and may_differ(statement, judged["was"])):
        return Difference("new", finding)
    return Difference(judged["relation"], finding, judged["was"])


def _overlap(one: str, other: str) -> float:
    ours, theirs = words_of(one), words_of(other)
    return len(ours & theirs) / max(min(len(ours), len(theirs)), 1)
