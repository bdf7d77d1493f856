"""Verification as material lands: pool and pair the claims, seek a second publisher, and read each one blind."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from surefoot.documents.document import UnreadableError
from surefoot.engine import captures
from surefoot.engine.journal import Run
from surefoot.engine.workflow import Check, Checked, Size
from surefoot.evidence.independence import Voices
from surefoot.evidence.states import READINGS, Finding, Ledger
from surefoot.model import Json, Task
from surefoot.sources.papers import is_preprint, retraction
from surefoot.state import State
from surefoot.steps import roles as shared
from surefoot.steps import tasks as steps
from surefoot.steps.seek import seek
from surefoot.steps.verifier import blind_task, is_reviewable
from surefoot.turns import evenly
from surefoot.workflows.deep_recon import phase, standing
from surefoot.workflows.deep_recon.bmad import memlog
from surefoot.workflows.deep_recon.settings import Settings, settings

CLAIMS_A_CHECKER = 6
CLAIMS_A_VERIFIER = 25
CLAIMS_A_LONE_VERIFIER = 75
CHECKERS_A_WORKER = {"normal": 1, "high": 2, "max": 4}
Item = TypeVar("Item")
Choose = Callable[[State, Ledger], Sequence[Finding]]


def most_checkers(chosen: Settings) -> int:
    """A refresh does nothing but check, so it gets as many as the highest level."""
    if chosen.is_lean:
        return 1
    return chosen.concurrency * CHECKERS_A_WORKER["max" if chosen.intent == "refresh" else chosen.validation]


def seekers(chosen: Settings) -> Size:
    return Size(most_checkers(chosen), _calls(CLAIMS_A_CHECKER))


def _calls(claims: int) -> int:
    """A search and a page for each, and one to spare."""
    return 2 * claims + 1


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
    return send(state, "cross-check", "cross-checker", lonely)


def send(state: State, task_id: str, role: str, findings: Sequence[Finding], **given: Any) -> list[Task]:
    """Seekers for as many as were approved, with a share for every dimension. Related claims stay together."""
    chosen = settings(state.frame)
    taken = {finding.id for finding in steps.fair_share(findings, most_checkers(chosen) * CLAIMS_A_CHECKER)}
    given |= {"topic": state.frame.question, "only_a_primary_source_verifies": chosen.validation == "max"}
    hands = split([finding for finding in findings if finding.id in taken], CLAIMS_A_CHECKER)
    return [seek(task_id, role, hand, calls=_calls(len(hand)), **given) for hand in hands]


def split(items: Sequence[Item], most: int) -> list[tuple[Item, ...]]:
    """In order, into the fewest even hands of at most so many."""
    return evenly(items, math.ceil(len(items) / most))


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


SYNTHESIZER = replace(shared.SYNTHESIZER, check=_check_reconciliation)
