"""What a report says about its own making, counted from the journal."""

from collections import Counter
from collections.abc import Iterator

from surefoot.evidence.differences import Diff
from surefoot.evidence.states import Ledger, links
from surefoot.model import Failure
from surefoot.report.outline import gate_failure
from surefoot.report.progress import failure_text, sources_read, usage_text
from surefoot.state import State
from surefoot.text import count

NO_MODEL = "No model read these sources. The extractive worker ranked passages and copied the best word for word."
NOT_BLIND = "One agent did every task, so no review was blind and nothing is verified."
APPROVERS = {"person": "a person", "agent": "the lead agent", "--yes": "--yes"}


def banners(state: State, diff: Diff | None) -> Iterator[str]:
    if failure := gate_failure(state):
        yield f"The liveness check failed: {failure}. Every citation is UNVERIFIED."
    if state.failed:
        yield f"Partial run. {' '.join(_failures(state))}"
    if state.frame.worker == "extractive":
        yield NO_MODEL
    if state.unsearched:
        yield f"Not every file could be searched. {state.unsearched[-1]}"
    if state.frame.inline and not state.frame.options.get("fact"):
        yield NOT_BLIND
    if diff:
        moved = ", ".join(f"{number} {kind}" for kind, number in diff.counts.items() if number or kind != "gone")
        yield f"Against what was known before: {moved}."


def _failures(state: State) -> Iterator[str]:
    """One sentence for the tasks that failed alike."""
    alike: dict[Failure, list[str]] = {}
    for progress in state.failed:
        alike.setdefault(progress.failures[-1], []).append(progress.task.id)
    for first, *others in alike.values():
        yield failure_text(state.tasks[first])
        if others:
            yield f"So too {', '.join(others)}."


def reading(state: State) -> Iterator[str]:
    searches = f", from {count(len(state.searches), 'search', 'searches')}" if state.searches else ""
    yield f"Read {sources_read(state)} of {count(len(state.sources), 'source')} tried{searches}, on {state.frame.date}."
    cited = (item for claim in state.claims for item in claim.evidence if item.source_type != "user")
    quotes = {(item.source, item.quote): item.grade for item in cited}
    if relayed := Counter(quotes.values())["relayed"]:
        yield f"{relayed} of {count(len(quotes), 'passage')} could not be checked: only a worker saw them."


def counts(state: State, ledger: Ledger) -> Iterator[str]:
    yield from reading(state)
    states = Counter(finding.status for finding in ledger.values())
    tally = ", ".join(f"{number} {status}" for status, number in states.items())
    yield f"Claims: {tally}. All are in claims.json." if states else "Claims: none."
    spent = f"; {usage_text(state)}" if state.usage else ""
    yield f"Workers: {state.frame.worker or 'launched by the lead agent'}{spent}. {_approval(state)}"


def _approval(state: State) -> str:
    """Of the work in force. A later request that launched nothing needed none."""
    given = [event["by"] for event in state.history if event["type"] == "approved" and event["by"] in APPROVERS]
    if given and state.approved:
        return f"Approval came from {APPROVERS[given[-1]]}."
    return "It was too small to need approval." if state.approved else "The run was never approved."


def remarks(state: State, ledger: Ledger | None) -> Iterator[str]:
    """What was left out of the report, and what the user noted. A proved draft counts its own losses."""
    for url, link in links(state).items():
        if link["status"] == "dead":
            yield f"Dropped as dead, with no archived copy: {url}"
    fallen = [finding for finding in (ledger or {}).values() if not finding.usable and not finding.refuted]
    if refused := sum(bool(finding.claim.fault) for finding in fallen):
        yield f"Set aside by the quote and figure checks: {count(refused, 'claim')}."
    if later := len(fallen) - refused:
        yield f"Set aside after review: {count(later, 'claim')}. claims.json gives each reason."
    for note in state.notes:
        yield f"Noted on {note['at'][:10]} ({note['kind']}): {note['text']}"
