"""Which of a run's claims still stand."""

import re
from collections.abc import Iterable

from surefoot.evidence.retractions import repeats
from surefoot.evidence.states import Finding, Ledger
from surefoot.files import compact_json, digest
from surefoot.model import Json
from surefoot.prose.quotes import fold
from surefoot.state import State

WEB, LOCAL = "earlier-web", "earlier-local"  # in place of a task, on the claims that a follow-up carries


def is_carried(finding: Finding) -> bool:
    return finding.claim.task in (WEB, LOCAL)


def stated(ledger: Ledger, finding: Finding) -> Json:
    """What a claim says, and on which grounds."""
    return {
        "statement": finding.claim.statement,
        "rests_on": [each.claim.statement for each in ledger.premises(finding)],
        "evidence": [{"source": item.source, "quote": item.quote} for item in ledger.grounds(finding)],
    }


def own_claims(state: State, ledger: Ledger) -> list[Finding]:
    """Those in force that the run made, or carried and then cited."""
    written = compact_json([progress.data for progress in state.tasks.values()])
    cited = set(re.findall(rf"(?:{WEB}|{LOCAL})\.\d+", written))
    return [finding for finding in in_force(state, ledger) if not is_carried(finding) or finding.id in cited]


def in_force(state: State, ledger: Ledger) -> list[Finding]:
    """Usable, not retracted or replaced, and resting on nothing that is retracted."""
    withdrawn = fallen(ledger, state.retractions)
    return [finding for finding in ledger.usable() if finding.id not in withdrawn and not finding.replaced_by]


def fallen(ledger: Ledger, retracted: Iterable[str]) -> set[str]:
    """These claims, and those inferred from them."""
    names = {finding.id for name in retracted if (finding := ledger.find(name))}
    for finding in ledger.values():  # Premises come before what is inferred from them.
        if any(ledger.aliases.get(premise, premise) in names for premise in finding.claim.premises):
            names.add(finding.id)
    return names


def is_format_1(state: State) -> bool:
    """Its quotes were taken from pages as an earlier reader set them out."""
    return bool(state.history[0]["v"] == 1)


class Withdrawn:
    """The project's retracted claims, as the library's rows. What was retracted from one run is as wrong in another."""

    def __init__(self, claims: Iterable[Json]) -> None:
        self._keys: set[str] = set()
        self._by_source: dict[str, list[Json]] = {}
        for claim in claims:
            self._keys.add(statement_key(claim["statement"]))
            for source in {row["source"] for row in claim["evidence"]}:
                self._by_source.setdefault(source, []).append(claim)

    def holds(self, claim: Json) -> bool:
        """Whether it, or a premise, is one of their sentences, or takes the same from the same passage."""
        passages = [(row["source"], row["quote"]) for row in claim["evidence"]]
        near = [each for source, _ in passages for each in self._by_source.get(source, ())]
        return "why" in claim or any(
            statement_key(said) in self._keys or any(repeats(said, passages, each) for each in near)
            for said in (claim["statement"], *claim.get("rests_on", ()))
        )


def statement_key(statement: str) -> str:
    """The same for one sentence in any run."""
    return digest(fold(statement).casefold().rstrip("."))[7:31]
