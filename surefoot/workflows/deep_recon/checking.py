"""Verification as material lands: pool and pair the claims, seek a second publisher, and read each one blind."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

from surefoot.documents.document import UnreadableError
from surefoot.engine import captures, schemas
from surefoot.engine.journal import Run
from surefoot.engine.workflow import Check, Checked, Role, Size
from surefoot.evidence.independence import Voices
from surefoot.evidence.states import READINGS, Finding, Ledger
from surefoot.model import Json, Task
from surefoot.prose.figures import check_figures
from surefoot.sources.papers import is_preprint, retraction
from surefoot.state import State
from surefoot.steps import roles as shared
from surefoot.steps import tasks as steps
from surefoot.steps.verifier import blind_task, is_reviewable
from surefoot.workflows.deep_recon import phase, standing
from surefoot.workflows.deep_recon.bmad import memlog
from surefoot.workflows.deep_recon.settings import Settings, role_file, settings

CLAIMS_A_CHECKER = 6
CLAIMS_A_VERIFIER = 25
CLAIMS_A_LONE_VERIFIER = 75
CHECKERS_A_WORKER = {"normal": 1, "high": 2, "max": 4}
EXAMPLE_CLAIM = "limits-r1-1.1"
Choose = Callable[[State, Ledger], Sequence[Finding]]


def most_checkers(chosen: Settings) -> int:
    """A refresh does nothing but check, so it gets as many as the highest level."""
    if chosen.is_lean:
        return 1
    return chosen.concurrency * CHECKERS_A_WORKER["max" if chosen.intent == "refresh" else chosen.validation]


def seekers(chosen: Settings) -> Size:
    return Size(most_checkers(chosen), 2 * CLAIMS_A_CHECKER + 1)


def owed(state: State, ledger: Ledger) -> list[Finding]:
    """This phase's claims that the validation level wants checked. One that is disputed always is."""
    level = settings(state.frame).validation

    def is_owed(finding: Finding) -> bool:
        by_level = level == "max" or (level == "high" and standing.needs_two_sources(state, finding))
        return finding.load_bearing or by_level

    return [f for f in ledger.usable() if f.counter or (phase.is_new(state, f) and is_owed(f))]


def reconcile(state: State, step: str) -> list[Task]:
    """Claims can only repeat or contradict each other's across tasks, so one task's are left alone."""
    authors = {finding.claim.task for finding in standing.grade(state).usable()}
    if len(authors) < 2 or not authors & {progress.task.id for progress in phase.in_step(state, step)}:
        return []
    task = steps.review_task(state, "reconcile", "synthesizer", "Find repeats and conflicts", {})
    return [replace(task, questions=())]


def is_lonely(state: State, *findings: Finding) -> bool:
    """Whether they rest on fewer than two independent sources between them."""
    found = (item for finding in findings for item in finding.support if item.grade == "matched")
    return Voices(state.sources).count(item.source for item in found if item.source_type != "code") < 2


def cross_checked(state: State) -> set[str]:
    """The claims for which a second publisher has been sought."""
    return {claim for progress in phase.results(state, "cross-checker") for claim in progress.task.claims}


def cross_check(state: State, choose: Choose) -> list[Task]:
    waiting = [f for f in choose(state, standing.grade(state)) if steps.is_from_web(f) and not f.counter]
    done = cross_checked(state)
    lonely = [finding for finding in waiting if finding.id not in done and is_lonely(state, finding)]
    return [seek(state, "cross-check", "cross-checker", hand) for hand in hands(state, lonely)]


def hands(state: State, findings: Sequence[Finding]) -> list[list[Finding]]:
    """As many as the approved checkers can take, with a share for every dimension. Related claims stay together."""
    room = most_checkers(settings(state.frame)) * CLAIMS_A_CHECKER
    chosen = {finding.id for finding in steps.fair_share(findings, room)}
    ordered = [finding for finding in findings if finding.id in chosen]
    if not ordered:
        return []
    checkers = math.ceil(len(ordered) / CLAIMS_A_CHECKER)
    size = math.ceil(len(ordered) / checkers)
    return [ordered[start : start + size] for start in range(0, len(ordered), size)]


def seek(state: State, task_id: str, role: str, findings: Sequence[Finding]) -> Task:
    """A researcher that is sent for evidence on these claims."""
    given: Json = {"topic": state.frame.question, "claims": [_to_check(finding) for finding in findings]}
    if settings(state.frame).validation == "max":
        given["only_a_primary_source_verifies"] = True
    claims = tuple(finding.id for finding in findings)
    calls = 2 * len(claims) + 1  # a search and a page for each, and one to spare
    return Task(task_id, role, "Check claims on the web", "web", calls, claims=claims, input=given)


def _to_check(finding: Finding) -> Json:
    sources = dict.fromkeys(
        item.source for item in finding.support or finding.claim.evidence if steps.is_public(item.source)
    )
    return {"id": finding.id, "statement": finding.claim.statement, "sources": list(sources)}


def verify(state: State, choose: Choose) -> list[Task]:
    ledger = standing.grade(state)
    unread = [f for f in choose(state, ledger) if is_reviewable(f) and _has_unread_passages(state, f)]
    chosen = settings(state.frame)
    each = CLAIMS_A_LONE_VERIFIER if chosen.is_lean else CLAIMS_A_VERIFIER
    workers = min(math.ceil(len(unread) / each), most_checkers(chosen))
    taken = steps.fair_share(unread, workers * each)
    return [blind_task("verify", "verifier", hand, ledger) for hand in steps.deal(taken, workers)]


def _has_unread_passages(state: State, finding: Finding) -> bool:
    """Whether it was never read, or has gained evidence since."""
    reading = next((review for review in reversed(finding.reviews) if review.verdict in READINGS), None)
    if not reading:
        return True
    # A sentence for which the proof found a passage is a claim too, and no verifier has had it.
    shown = state.tasks[reading.task].task.input.get("claims", ())
    row: Json = next((row for row in shown if row["id"] == reading.claim), {})
    seen = {(passage["source"], passage["quote"]) for key in ("passages", "against") for passage in row.get(key, ())}
    held = (item for item in (*finding.support, *finding.counter) if item.grade == "matched")
    return any((item.source, item.quote) not in seen for item in held)


def check_papers(name: str) -> Check:
    """Labels preprints and looks up retractions, once a phase for each source in use."""

    def unchecked(state: State) -> list[str]:
        prefix = phase.named(state, "")
        done = {
            row["source"]
            for step, rows in state.checks.items()
            if step.startswith(prefix) and step.endswith("papers")
            for row in rows or ()
        }
        used = {item.source for finding in standing.grade(state).values() for item in finding.evidence}
        return sorted(ref for ref in used - done if state.sources[ref].kind == "url")

    return Check(f"{name}-papers", unchecked, _look_up_papers, closing=True)


def _look_up_papers(run: Run, refs: list[str]) -> list[Json]:
    rows, outage = [], ""
    for ref in refs:
        doi = run.state.sources[ref].details.get("doi")
        row = {"source": ref, "doi": doi, "preprint": is_preprint(ref, doi), "notice": None, "unchecked": outage}
        try:
            rows.append(row | {"notice": retraction(doi, captures.network())} if doi and not outage else row)
        except UnreadableError as error:
            rows.append(row | {"unchecked": str(error)})
            # A service that is down would cost every other paper its timeout too.
            outage = str(error) if error.kind in ("timeout", "offline", "blocked") else ""
    return rows


def _check_reconciliation(state: State, task: Task, data: Json) -> Checked:
    """A claim that has a ref in the memlog keeps it, so only a new one is merged."""
    checked, logged = shared.check_synthesis(state, task, data), memlog.logged_claims(state)
    kept = [row for row in checked.data["reviews"] if row["verdict"] != "same" or row["claim"] not in logged]
    return replace(checked, data=checked.data | {"reviews": kept})


def with_figures_held(task: Task, data: Json, bare: set[str]) -> Checked:
    """A claim with no quote of its own stands on the one that a review brings, which must then hold its figures."""

    statements, kept, faults = {row["id"]: row["statement"] for row in task.input["claims"]}, [], []
    for row in data["reviews"]:
        quotes = [item["quote"] for item in row["evidence"]]
        carries = row["verdict"] == "corroborated" and row["claim"] in bare and quotes
        if carries and (missing := check_figures(statements[row["claim"]], quotes).refused):
            fix = "Quote the passage that does; if the source gives another figure, the claim is not borne out."
            faults.append(f"review of {row['claim']}: its quotes do not hold {', '.join(missing)}. {fix}")
        else:
            kept.append(row)
    return Checked(data | {"reviews": kept}, tuple(faults))


def seeker(name: str, fields: Callable[[Task], Json], example: Json) -> Role:
    """The shared researcher, with what is particular to one errand. Each takes a model's judgment."""
    return replace(shared.RESEARCHER, fields=fields, example=example, reviews=True, addendum=role_file(name))


def _evidence_reviews(task: Task) -> Json:
    verdicts = ("corroborated", "qualified", "challenged", "nothing-found")
    return {"reviews": schemas.reviews(verdicts, evidence=schemas.evidence(task))}


CROSS_CHECKER = seeker(
    "cross-checker",
    _evidence_reviews,
    {"reviews": [{"claim": EXAMPLE_CLAIM, "verdict": "corroborated", "evidence": [shared.QUOTE]}]},
)
SYNTHESIZER = Role(
    f"{shared.TEMPLATES}/synthesizer.md",
    shared.synthesis_fields,
    {"same": [{"claim": EXAMPLE_CLAIM, "other": "cost-r1-1.3"}]},
    _check_reconciliation,
    reviews=True,
)
