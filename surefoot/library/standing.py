"""Which of a run's claims still stand, and which of them may be shown to a task that reads the web."""

from collections.abc import Iterable

from surefoot.engine import captures
from surefoot.evidence.states import Finding, Ledger
from surefoot.files import digest
from surefoot.prose.quotes import fold
from surefoot.sources import readers
from surefoot.state import State

WEB, LOCAL = "earlier-web", "earlier-local"  # in place of a task, on the claims that a follow-up carries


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


def local_sources(state: State) -> set[str]:
    """Files, commands, imports, connectors' resources and private sites."""
    pages = {ref for ref, source in state.sources.items() if source.kind == "url"}
    network = captures.network()
    return set(state.sources) - {ref for ref in pages if readers.identify(ref, network).reach == "web"}


def is_local(state: State, ledger: Ledger, finding: Finding, local: set[str]) -> bool:
    """By its sources, and by its author: one who saw local material may have put some into any sentence."""
    if any(item.source in local for item in (*finding.evidence, *ledger.grounds(finding))):
        return True
    author = state.tasks.get(finding.claim.task)
    saw_only_web = author.task.access == "web" if author else finding.claim.task == WEB
    return bool(local or state.frame.scope) and not saw_only_web
