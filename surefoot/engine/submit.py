"""Taking in a worker's result: the good rows are kept, and every fault is listed with its fix."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from filelock import FileLock

from surefoot.engine import cache, decide, schemas
from surefoot.engine.advance import workflow_of
from surefoot.engine.attempts import Attempt
from surefoot.engine.grading import Grader, check_claim
from surefoot.engine.validation import validate
from surefoot.engine.workflow import role_of
from surefoot.model import Claim, Evidence, FailureKind, Json, Result, Review
from surefoot.prose.secret_values import is_made_up, is_random
from surefoot.state import Progress, event
from surefoot.text import one_line

RELATIONS = {"challenged": "contradicts", "refuted": "contradicts", "qualified": "qualifies"}
NEEDS_EVIDENCE = ("corroborated", "qualified", "challenged", "refuted")
GAVE_UP: dict[str, FailureKind] = {"blocked": "source", "declined": "declined"}
MOST_FAULTS = 40


@dataclass(frozen=True)
class Receipt:
    accepted: bool
    faults: tuple[str, ...] = ()
    claims: int = 0
    reviews: int = 0
    notes: tuple[str, ...] = ()


def submit(attempt: Attempt, value: Any, *, ended: bool = False) -> Receipt:
    """Check and file a result. A later one in the same task replaces the rows that it names and keeps the rest.

    `ended` means that the worker has gone, so a repair takes a new attempt, if the policy allows one.
    """
    # Each result builds on the one before, and checking it may fetch pages, which the journal's lock must not wait on.
    with FileLock(cache.lock_for(attempt.run, f"submit:{attempt.task_id}")):
        attempt.run.refresh()
        attempt.check_current()
        return _submit(attempt, value, ended)


def _submit(attempt: Attempt, value: Any, ended: bool) -> Receipt:
    run, task = attempt.run, attempt.task
    role = role_of(run, task)
    checked = validate(value, schemas.result_schema(role, task), partial(_is_sample, attempt.progress))
    has_work = checked.data.get("claims") or checked.data.get("markdown")
    if checked.usable and (kind := GAVE_UP.get(checked.data["outcome"])) and not has_work:
        _record(attempt, None, (kind, checked.data["note"] or f"the worker gave up: {checked.data['outcome']}"))
        return Receipt(True)
    if checked.usable:
        own = role.take(attempt, checked.data) if role.take else role.check(run.state, task, checked.data)
        checked = replace(own, faults=(*checked.faults, *own.faults))
    if not checked.usable:
        _record(attempt, None, ("invalid", " ".join(checked.faults)) if ended else None)
        return Receipt(False, checked.faults[:MOST_FAULTS])
    if checked.result:
        result = replace(checked.result, faults=checked.faults[:MOST_FAULTS])
    else:
        result = _result(attempt, checked.data, list(checked.faults))
    _record(attempt, result, ("invalid", " ".join(result.faults)) if ended and result.faults else None)
    kept = sum(not claim.fault for claim in result.claims)
    return Receipt(True, result.faults, kept, len(result.data.get("readings", result.reviews)), tuple(_notes(result)))


def _is_sample(author: Progress, password: str) -> bool:
    """A worker that has seen only the web and redacted text knows none of the user's.

    The lead has heard the user, and a local worker with tools of its own may have opened any file.
    """
    task = author.task
    may_know = task.by_lead or (task.access == "local" and not author.confined)
    return is_made_up(password) or not (may_know or is_random(password, 12))


def _record(attempt: Attempt, result: Result | None, failure: tuple[FailureKind, str] | None) -> None:
    run = attempt.run
    with run.editing():
        attempt.check_current()
        progress, events = attempt.progress, []
        failed = (
            decide.failure(workflow_of(run).policy(run.state.frame), progress, *failure, time.time())
            if failure
            else None
        )
        if failed and failed["kind"] == "invalid" and not failed["retry_at"] and (result or progress.result):
            result, failed = result or progress.result, None  # No repair is left, so the good rows are the result.
        if result:
            events.append(
                event("submitted", task=attempt.task_id, attempt=attempt.number, result=result, final=not failed)
            )
        run.append(*events, *([failed] if failed else []))


def _result(attempt: Attempt, data: Json, faults: list[str]) -> Result:
    earlier, grader = attempt.progress.result or Result(), Grader(attempt.run, attempt.task)
    claims = {claim.key: claim for claim in earlier.claims}
    for key, row in _keyed(data.get("claims", ())):
        claim_id = claims[key].id if key in claims else f"{attempt.task_id}.{len(claims) + 1}"
        claims[key] = claim = _claim(attempt, grader, row, claim_id, key, claims)
        faults += _claim_faults(claim)
    ids = {key: claim.id for key, claim in claims.items()}
    reviews = list(_reviews(attempt, grader, data.get("reviews", ()), ids, faults))
    redone = {review.claim for review in reviews}
    reviews = [review for review in earlier.reviews if review.claim not in redone] + reviews
    rest = {name: item for name, item in data.items() if name not in ("claims", "reviews")}
    rest |= {name: item for name, item in earlier.data.items() if item and not rest.get(name) and claims}
    return Result(rest, tuple(claims.values()), tuple(reviews), tuple(faults[:MOST_FAULTS]))


def _keyed(rows: list[Json]) -> Iterator[tuple[str, Json]]:
    """Rows by the worker's ids, where two rows under one id stay two claims."""
    seen = set()
    for row in rows:
        key = row["id"]
        while key in seen:
            key += "+"
        seen.add(key)
        yield key, row


def _claim(attempt: Attempt, grader: Grader, row: Json, claim_id: str, key: str, own: dict[str, Claim]) -> Claim:
    task = attempt.task
    questions = [question.id for question in task.questions]
    # A premise comes before what follows from it, so no chain of inferences can loop.
    position = list(own).index(key) if key in own else len(own)
    known = {name: name for name in task.claims} | {c.key: c.id for c in list(own.values())[:position]}
    premises = row["premises"] if row["kind"] == "inferred" else ()
    claim = Claim(
        claim_id,
        key,
        task.id,
        one_line(row["statement"]),
        row["kind"],
        question=row["question"] if row["question"] in questions else next(iter(questions), ""),
        load_bearing=row["load_bearing"],
        claim_class=row.get("claim_class", ""),
        evidence=tuple(grader.evidence(item) for item in row["evidence"] if row["kind"] != "absence"),
        premises=tuple(known[premise] for premise in premises if premise in known),
        searched=tuple(row["searched"]),
    )
    if unknown := [premise for premise in premises if premise not in known]:
        return replace(claim, fault=f"its premise {unknown[0]} is no claim that comes before it")
    return check_claim(claim, attempt.run.state.sources)


def _claim_faults(claim: Claim) -> list[str]:
    faults = _mismatches(f"claim {claim.key}", claim.evidence)
    if claim.fault and not (faults and all(item.grade == "mismatch" for item in claim.evidence)):
        fix = "Add a quote that bears it out, reword it, or make it an inferred claim that names its premises."
        faults.append(f"claim {claim.key}: {claim.fault}. {fix}")
    return faults


def _mismatches(where: str, evidence: tuple[Evidence, ...]) -> list[str]:
    return [f"{where}, evidence {n}: {item.note}" for n, item in enumerate(evidence, 1) if item.grade == "mismatch"]


def _reviews(attempt: Attempt, grader: Grader, rows: list[Json], ids: Json, faults: list[str]) -> Iterator[Review]:
    task = attempt.task
    for row in rows:
        where = f"review of {row['claim']}"
        if row["claim"] not in task.claims:
            faults.append(f"{where}: your brief lists no such claim. Use the ids as they are given there.")
            continue
        relation = RELATIONS.get(row["verdict"], "supports")
        evidence = tuple(grader.evidence(item, relation) for item in row.get("evidence", ()))
        faults += _mismatches(where, evidence)
        if row["verdict"] in NEEDS_EVIDENCE and not evidence and not task.settings.bare_challenges:
            faults.append(f"{where}: '{row['verdict']}' moves nothing without a quote. Add one, or leave the row out.")
        yield Review(
            row["claim"],
            task.id,
            task.role,
            row["verdict"],
            one_line(row.get("note", "")),
            evidence,
            other=ids.get(other := row.get("other", "")) or other,
            confirmed_by=tuple(row.get("confirmed_by", ())),
            primary=row.get("primary", False),
            counter=row.get("counter", "none"),
            major=row.get("major", False),
            blind=not task.by_lead,
        )


def _notes(result: Result) -> Iterator[str]:
    for claim in result.claims:
        if claim.warnings and not claim.fault:
            unshown = ", ".join(claim.warnings)
            yield f"claim {claim.key} is kept and needs no repair, though its quotes do not show: {unshown}."
        if any(item.grade == "relayed" for item in claim.evidence):
            yield f"claim {claim.key} has evidence that the engine could not check. It will be labelled as relayed."
