"""A run's claims as the library holds them."""

from surefoot.engine import captures
from surefoot.engine.journal import Run
from surefoot.engine.workflow import ledger_of
from surefoot.evidence.states import Finding, Ledger
from surefoot.library.standing import WEB, in_force, is_carried, is_format_1, stated
from surefoot.model import Json
from surefoot.sources import readers
from surefoot.state import State


def claim_rows(run: Run) -> list[Json]:
    """What stands of a run that has published, and what was retracted from any."""
    state = run.state
    has_published = any(entry["type"] == "published" for entry in state.history)
    if not has_published and not state.retractions:
        return []
    ledger, local = ledger_of(state), local_sources(state)
    age = {"format_1": True} if is_format_1(state) else {}

    def row(finding: Finding) -> Json:
        grounds = ledger.grounds(finding) or finding.claim.evidence
        said = stated(ledger, finding)
        return said | {
            "id": finding.id,
            "status": finding.status,
            "sources": list(dict.fromkeys(item.source for item in grounds)),
            "date": state.frame.date,
            "question": state.frame.question,
            "started_at": state.started_at,
            "local": is_local(state, ledger, finding, local),
            "carried": is_carried(finding),
            "evidence": [item | age for item in said["evidence"]],
        }

    withdrawn = [
        row(finding) | {"status": "retracted", "why": said["why"], "instead": said.get("instead", "")}
        for name, said in state.retractions.items()
        if (finding := ledger.find(name))
    ]
    return [*map(row, in_force(state, ledger) if has_published else ()), *withdrawn]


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
