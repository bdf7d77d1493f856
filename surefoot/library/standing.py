"""Which of a run's claims still stand."""

import re
from collections.abc import Iterable

from surefoot.evidence.states import Finding, Ledger
from surefoot.files import compact_json, digest
from surefoot.prose.quotes import fold
from surefoot.state import State

WEB, LOCAL = "earlier-web", "earlier-local"  # in place of a task, on the claims that a follow-up carries


def is_carried(finding: Finding) -> bool:
    return finding.claim.task in (WEB, LOCAL)


def own_claims(state: State, ledger: Ledger) -> list[Finding]:
    """Those in force that the run made, or carried and then cited."""
    written = compact_json([progress.data for progress in state.tasks.values()])
    cited = set(re.findall(rf"(?:{WEB}|{LOCAL})\.\d+", written))
    return [finding for finding in in_force(state, ledger) if not is_carried(finding) or finding.id in cited]


def premises_of(ledger: Ledger, finding: Finding) -> list[Finding]:
    """However far back."""
    found = {finding.id: finding}
    for current in (queue := [finding]):
        new = {each.id: each for each in map(ledger.find, current.claim.premises) if each and each.id not in found}
        found |= new
        queue += new.values()
    return queue[1:]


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
