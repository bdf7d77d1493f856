"""Which of a run's claims still stand."""

from collections.abc import Iterable

from surefoot.evidence.states import Finding, Ledger
from surefoot.files import digest
from surefoot.prose.quotes import fold
from surefoot.state import State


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


def statement_key(statement: str) -> str:
    """The same for one sentence in any run."""
    return digest(fold(statement).casefold().rstrip("."))[7:31]
