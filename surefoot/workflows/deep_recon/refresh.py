"""Refresh re-verifies the stale set and nothing else. Any later phase ends with a delta: what it changed."""

from collections import Counter
from dataclasses import replace
from functools import partial
from pathlib import Path

from surefoot import limits
from surefoot.engine import schemas
from surefoot.engine.actions import capture_all
from surefoot.engine.journal import Run
from surefoot.engine.workflow import Checked
from surefoot.errors import InputError
from surefoot.evidence.states import Finding, Ledger
from surefoot.files import read_text
from surefoot.library.recheck import recheck_quotes
from surefoot.model import Json, Question, Task
from surefoot.sources.local import Scope
from surefoot.state import State
from surefoot.steps.seek import check_sought, seeker
from surefoot.steps.tasks import is_public
from surefoot.text import count, shorten
from surefoot.workflows.deep_recon import amending, checking, phase, selection, standing, writing
from surefoot.workflows.deep_recon.settings import role_file, settings

OUTCOMES = {
    "overturned": "Overturned",
    "changed": "Changed",
    "unsupported": "No longer supported",
    "disputed": "Disputed",
    "confirmed": "Confirmed",
    "unchanged": "Still on the page, not re-verified",
    "unchecked": "Could not be checked",
}
DOCUMENTS = (".md", ".mdx", ".txt", ".rst", ".adoc")
MOST_CONSUMERS = 10
FALLEN = {"overturned": "has been overturned", "changed": "has changed", "unsupported": "is no longer supported"}


def take_stock(state: State) -> Json:
    """What stood before this phase did anything."""
    ledger, is_refresh = standing.grade(state), settings(state.frame).intent == "refresh"
    return {
        "statuses": {finding.id: finding.status for finding in standing.in_force(state, ledger)},
        "due": [finding.id for finding in stale_set(state, ledger)] if is_refresh else [],
        "conclusions": writing.conclusions(state, ledger),
        "pick": next((row["selection"]["pick"] for row in reversed(state.history) if "selection" in row), "") or "",
        "sources": sorted(_sources(ledger)),
    }


def stale_set(state: State, ledger: Ledger) -> list[Finding]:
    """The claims that are due, and once a selection has expired, every claim that its verdict rests on."""
    due = [f for f in standing.in_force(state, ledger) if standing.aging(state, f).is_due(standing.today(state))]
    if standing.is_selection_stale(state) and settings(state.frame).selects:
        found = selection.select(state, ledger)
        due += [finding for judged in (*found.gates.values(), *found.cells.values()) for finding in judged.findings]
    elif standing.is_selection_stale(state) and standing.taken_over(state).get("matrix"):
        due += standing.in_force(state, ledger)  # Another tool's matrix does not say which claims it rests on.
    return list({finding.id: finding for finding in due}.values())


def _sources(ledger: Ledger) -> set[str]:
    cited = (item for finding in ledger.values() for item in finding.evidence)
    return {item.source for item in cited if item.source_type != standing.USER}


def to_refetch(state: State) -> Json:
    evidence = [item for finding in standing.grade(state).usable() for item in finding.evidence]
    cited = [item for item in evidence if state.sources[item.source].kind in ("url", "file")]
    quotes = dict.fromkeys((item.source, item.quote, item.lines) for item in cited if item.grade == "matched")
    return {
        "unquoted": sorted({item.source for item in cited} - {source for source, *_ in quotes}),
        "quotes": [{"source": source, "quote": quote, "lines": list(lines)} for source, quote, lines in quotes],
    }


def refetch(run: Run, request: Json) -> Json:
    capture_all(run, request["unquoted"], again=True)
    return {"quotes": recheck_quotes(run, request["quotes"], again=True)}


def _rechecked(state: State, finding: Finding) -> list[Json]:
    """What the refetch saw of a claim's own quotes and of those that bore it out."""
    rows = (phase.outcome(state, "refetch") or {}).get("quotes", ())
    evidence = [item for claim in (finding.claim, *finding.merged) for item in claim.evidence]
    evidence += [item for review in state.reviews if review.claim == finding.id for item in review.evidence]
    quotes = {(item.source, item.quote) for item in evidence if item.relation == "supports"}
    return [row for row in rows if (row["source"], row["quote"]) in quotes]


def work_order(state: State, ledger: Ledger) -> list[Finding]:
    """The stale set, and the claims of which a quote has gone from its page."""
    before = phase.outcome(state, "before")
    stood = [finding for finding in ledger.values() if finding.id in before["statuses"]]
    return [f for f in stood if f.id in before["due"] or any(row["found"] is False for row in _rechecked(state, f))]


def refreshers(state: State) -> list[Task]:
    on_web = list(filter(standing.has_link, work_order(state, standing.grade(state))))
    about, classes = partial(_history, state), standing.claim_classes(state)
    return checking.send(
        state, "refresh", "refresher", on_web, questions=state.questions, about=about, claim_classes=classes
    )


def _history(state: State, finding: Finding) -> Json:
    gone = [
        {"source": row["source"], "was": shorten(row["quote"], 400), "nearest_now": shorten(row["nearest"], 400)}
        for row in _rechecked(state, finding)
        if row["found"] is False and is_public(row["source"])
    ]
    dated = standing.aging(state, finding)
    return {
        "question": finding.claim.question,
        "claim_class": dated.claim_class,
        "dated": dated.published or "undated",
    } | ({"gone_from_its_page": gone} if gone else {})


def to_verify(state: State, ledger: Ledger) -> list[Finding]:
    authors = {progress.task.id for progress in phase.tasks(state, "refresher")}
    reviewed = {review.claim for review in state.reviews if review.task in authors}
    return [finding for finding in ledger.usable() if finding.id in reviewed or finding.claim.task in authors]


def moved(state: State, ledger: Ledger) -> dict[str, str]:
    """The outcome for each claim of the work order, and for any other that this phase has felled or disputed."""
    before, ordered = phase.outcome(state, "before")["statuses"], {f.id for f in work_order(state, ledger)}

    def has_slipped(finding: Finding) -> bool:
        has_changed = before.get(finding.id, finding.status) != finding.status
        return has_changed and finding.status in ("unsupported", "contested")

    return {f.id: _outcome(state, f) for f in ledger.values() if f.id in ordered or has_slipped(f)}


def _outcome(state: State, finding: Finding) -> str:
    sent = phase.tasks(state, "refresher")
    if standing.inherited(state, finding):
        return "unchecked"
    if finding.refuted:
        return "changed" if any(finding.id in p.data.get("changed", ()) for p in sent) else "overturned"
    if finding.status in ("unsupported", "contested"):
        return "disputed" if finding.usable else "unsupported"
    reviews = [review for review in finding.reviews if review.task in {p.task.id for p in sent}]
    if finding.status != "unresolved" and any(r.verdict == "corroborated" and r.evidence for r in reviews):
        return "confirmed"
    return "unchanged" if any(row["found"] for row in _rechecked(state, finding)) else "unchecked"


def renews_selection(state: State, ledger: Ledger) -> bool:
    """Only a refresh of a stale selection takes up every claim behind it. Each that has a page must have been seen."""
    if not (standing.is_selection_stale(state) and phase.current_results(state, "refresher")):
        return False
    return all(_outcome(state, f) != "unchecked" for f in work_order(state, ledger) if standing.has_link(f))


def to_rewrite(state: State) -> list[Question]:
    """The dimensions in which a refresh has changed something. With no draft of ours there is nothing to correct."""
    ledger = standing.grade(state)
    changed = [ledger[name] for name, outcome in moved(state, ledger).items() if outcome in (*FALLEN, "disputed")]
    names = {name for finding in changed for name in finding.questions}
    return [question for question in state.questions if question.id in names] if phase.results(state, "writer") else []


def fallen(state: State) -> list[tuple[Finding, str]]:
    """The load-bearing claims that no longer hold. A claim that the summary cited bore load, whatever it was called."""
    ledger = standing.grade(state)
    cited = {name for row in phase.outcome(state, "before")["conclusions"] for name in row["claims"]}
    lost = [(ledger[name], outcome) for name, outcome in moved(state, ledger).items() if outcome in FALLEN]
    return [(finding, outcome) for finding, outcome in lost if finding.load_bearing or finding.id in cited]


def delta(state: State) -> Json:
    ledger, before, frame = standing.grade(state), phase.outcome(state, "before"), state.frame
    claims = moved(state, ledger)
    new = [finding.id for finding in ledger.usable() if finding.id not in before["statuses"]]
    sources = sorted(_sources(ledger).difference(before["sources"]))
    counted = Counter(claims.values())
    counts = [f"{counted[name]} {words.lower()}" for name, words in OUTCOMES.items() if counted[name]]
    added = f"{count(len(new), 'new claim')}, {count(len(sources), 'new source')}"
    intent = settings(frame).intent
    first = _refetched(state) if intent == "refresh" else amending.changes(state) if intent == "amend" else []
    told = "; ".join([*first, *counts, added])
    what, concluded = "Amendment" if intent == "amend" else intent.capitalize(), _conclusions(state, ledger)
    return {
        "intent": intent,
        "date": frame.date,
        "summary": f"{what} of {frame.date}: {told}. {concluded}".strip(),
        "claims": claims,
        "new_claims": new,
        "new_sources": sources,
        "conclusions": writing.new_conclusions(state, ledger) if before["conclusions"] else [],
        "warnings": [_warning(state, finding, outcome) for finding, outcome in fallen(state)],
    }


def _refetched(state: State) -> list[str]:
    before, quotes = phase.outcome(state, "before"), (phase.outcome(state, "refetch") or {}).get("quotes", ())
    seen = Counter(row["found"] for row in quotes)
    told = [f"{len(before['due'])} of {count(len(before['statuses']), 'claim')} due"]
    told += [f"{seen[True]} of {count(len(quotes), 'quote')} found again, {seen[False]} gone"] if quotes else []
    return told + ([f"{seen[None]} on pages that could not be read"] if seen[None] else [])


def checked_nothing(state: State) -> bool:
    """Whether a refresh could open none of its quoted pages, or check nothing that was due."""
    quotes = (phase.outcome(state, "refetch") or {}).get("quotes", ())
    outcomes = (phase.outcome(state, "delta") or {}).get("claims", {}).values()
    return {row["found"] for row in quotes} == {None} or set(outcomes) == {"unchecked"}


def _conclusions(state: State, ledger: Ledger) -> str:
    before = phase.outcome(state, "before")
    pick = selection.select(state, ledger).pick if settings(state.frame).selects else ""
    if before["pick"] != pick and before["pick"]:
        return f"The pick changed from {before['pick']} to {pick or 'none'}."
    if (before["conclusions"] and writing.new_conclusions(state, ledger)) or fallen(state):
        return "The conclusions have changed."
    weighed = state.frame.worker != "extractive" and phase.current_results(state, "writer")
    unweighed = not weighed and any(finding.id not in before["statuses"] for finding in ledger.usable())
    if unweighed:
        return "No conclusion changed, but nobody weighed the new claims against them."
    return "No conclusion changed." if before["conclusions"] else ""


def consumers(run: Run, request: object) -> list[str]:
    """The project's documents that name the run's folder."""
    project = Scope(run.root, (run.root,), (run.folder,))
    documents = (path for path in project.files() if path.suffix.lower() in DOCUMENTS)
    naming = [project.name(path) for path in documents if _mentions(path, run.folder.name)]
    more = [count(len(naming) - MOST_CONSUMERS, "more document")] if len(naming) > MOST_CONSUMERS else []
    return [*naming[:MOST_CONSUMERS], *more]


def _mentions(path: Path, name: str) -> bool:
    try:
        return name in read_text(path, limits.SEARCH_FILE_BYTES)
    except InputError:  # One that is too large or cannot be opened is no reason to hold back the warning.
        return False


def _warning(state: State, finding: Finding, outcome: str) -> str:
    said = [row["text"] for row in phase.outcome(state, "before")["conclusions"] if finding.id in row["claims"]]
    advised = [name for name in state.frame.pack["feeds"] for words in said if words.casefold().startswith(f"{name}:")]
    fed = dict.fromkeys([*(phase.outcome(state, "fed") or ()), *(advised or state.frame.pack["feeds"])])
    review = f" Review what it fed: {', '.join(fed)}." if fed else ""
    if standing.taken_over(state).get("matrix") and not settings(state.frame).selects:
        review += " The decision matrix has not been scored again."
    return f"Warning: a load-bearing claim {FALLEN[outcome]}: “{finding.claim.statement}”{review}"


def _check_refresh(state: State, task: Task, data: Json) -> Checked:
    changed = [row["claim"] for row in data["reviews"] if row["verdict"] == "refuted" and row["was_true"]]
    changed += state.tasks[task.id].data.get("changed", ())
    given = {row["id"]: row for row in task.input["claims"]}
    replaced = {row["other"]: given[row["claim"]] for row in data["reviews"] if row["claim"] in given}
    claims = [_successor(row, replaced[row["id"]]) if row["id"] in replaced else row for row in data["claims"]]
    return check_sought(state, task, data | {"claims": claims, "changed": changed})


def _successor(claim: Json, earlier: Json) -> Json:
    """A claim that replaces another takes its place in the report, and ages as fast unless it says otherwise."""
    claim_class = earlier["claim_class"] if claim["claim_class"] == "unknown" else claim["claim_class"]
    return claim | {"question": earlier["question"], "claim_class": claim_class}


WAS_TRUE = schemas.flag("refuted: it was true once, and the world has moved on")
REFRESHER = replace(seeker(role_file("refresher"), corrects=True, was_true=WAS_TRUE), check=_check_refresh)
