"""The proof of the synthesis. It is no wave: the format has no place for a review of sentences."""

from dataclasses import asdict

from surefoot.evidence.states import Ledger
from surefoot.model import Json
from surefoot.prose.drafts.inline import REASONING
from surefoot.prose.drafts.units import Unit
from surefoot.report import markdown as md
from surefoot.state import State
from surefoot.steps.draft import Draft
from surefoot.text import count
from surefoot.workflows.recon.ledger import compilation
from surefoot.workflows.recon.plan import PROOFREADER

PARTS = ("answer", "caveats")
NOT_READ = "No reviewer read the wording of these sentences against their evidence. Rely on the claims that they cite."


def units(compiled: Json, found: Ledger) -> list[Json]:
    """One for each sentence. One that is its claim word for word has that claim's reviews."""
    made = []
    for part in PARTS:
        for number, row in enumerate(compiled[part], 1):
            names = [*row["claims"], REASONING] if row["inference"] else row["claims"]
            verbatim = {row["text"]} == {
                finding.claim.statement for finding in map(found.find, row["claims"]) if finding
            }
            text = f"{md.escape(row['text'])} [@{'; @'.join(names)}]"
            made.append(asdict(Unit("sentence", text, id=f"{part}.{number}", verbatim=verbatim)))
    return made


def draft_of(state: State, found: Ledger) -> Draft | None:
    """If a proof was approved, and there is something to prove."""
    is_due = PROOFREADER in state.frame.envelope.details["targets"] and compilation(state).get("units")
    return Draft(state, found) if is_due else None


def sentences(state: State, found: Ledger, part: str) -> list[Json]:
    """As they may be published. The claims that a sentence cites stand in for one that the proof faulted."""
    draft, rows = draft_of(state, found), {}
    for number, row in enumerate(compilation(state).get(part, ()), 1):
        outcome = draft.outcome(draft.by_id[f"{part}.{number}"]) if draft else ""
        cited = [finding for finding in map(found.find, row["claims"]) if finding]
        if outcome == "withheld" and all(finding.usable for finding in cited):
            rows |= {f.claim.statement: {"claims": [f.id], "inference": False} for f in cited}
        else:
            rows[f"{row['text']} (wording not read)" if outcome == "unread" else row["text"]] = row
    return [row | {"text": text} for text, row in rows.items()]


def summary(state: State, found: Ledger) -> str:
    if not (draft := draft_of(state, found)):
        return NOT_READ
    counts = draft.counts()
    passed = counts["units"] - counts["withheld"] - counts["unread"]
    parts = [f"Wording: {passed} of {count(counts['units'], 'sentence')} passed a blind reading, or repeat a claim"]
    if counts["withheld"]:
        parts.append(f"{counts['withheld']} withheld, with the claims that still stand shown instead")
    if counts["unread"]:
        parts.append(f"{counts['unread']} not read")
    return f"{'; '.join(parts)}."
