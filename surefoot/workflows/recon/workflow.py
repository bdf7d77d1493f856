"""Map, gather, compile, review blind, and publish a packet. Each approved lane is one task."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import cycle

from surefoot import limits
from surefoot.engine.journal import JOURNAL, Run
from surefoot.engine.workflow import Check, Policy, Size, Step, Work, Workflow, planned
from surefoot.errors import Verification
from surefoot.evidence.states import Finding, Ledger
from surefoot.model import Access, Envelope, Frame, Json, Permit, Question, Task, Terms, to_json
from surefoot.prose import urls
from surefoot.state import State
from surefoot.steps import answering, tasks
from surefoot.steps.proof import proof_tasks
from surefoot.steps.verifier import blind_task, is_reviewable
from surefoot.workflows.recon import ledger, plan, report, settings, sources, wording
from surefoot.workflows.recon.packet.contract import ASSIGNMENTS, GATHERING, RESOLUTION, REVIEWS
from surefoot.workflows.recon.plan import lanes_of, web_lane
from surefoot.workflows.recon.roles import ROLES
from surefoot.workflows.recon.settings import settings_of

WEB_CALLS = 12
QUESTIONS_A_LANE = 2
CLAIMS_A_QUESTION, FEWEST_CLAIMS = 5, 8  # what a gatherer is asked to keep to
REVIEWING = "review the claims blind, and prove the synthesis"
SIDE_BY_SIDE = tuple(mode for mode in REVIEWS if mode != RESOLUTION)
ANGLES = (
    "where it is defined, and what happens there",
    "what calls, configures or overrides it",
    "what the tests and documents say of it",
    "errors, edge cases and the paths that are seldom taken",
)


def steps(execution: Json) -> Iterator[Step]:
    gatherers, reviewers = len(lanes_of(execution, *GATHERING)), len(lanes_of(execution, *SIDE_BY_SIDE))
    yield Work("map", mapping, what=ASSIGNMENTS["map"])
    yield answering.experiment(lambda state: state.rows("map", "experiments"))
    yield Work("gather", gathering, what=ASSIGNMENTS["gather"], size=Size(gatherers))
    yield Work("compile", compiling, closing=True, what=ASSIGNMENTS["compile"])
    yield Work("review", reviewing, what=REVIEWING if reviewers else "", size=Size(reviewers + 1))
    if lanes_of(execution, RESOLUTION):
        yield Check(ledger.CONDITION_STEP, condition)
        yield Work("resolve", resolving, what=ASSIGNMENTS[RESOLUTION], when="a claim is challenged")
    yield Check(sources.PIN_STEP, sources.captures_cited, sources.pin, closing=True)


def envelope(frame: Frame) -> Envelope:
    execution = plan.proposed(frame)
    return plan.envelope(frame, execution, planned(steps(execution)))


def policy(frame: Frame) -> Policy:
    """A worker that was accepted is never run again or stopped. One that has no login was not accepted."""
    return Policy(
        {("dispatch",): settings_of(frame).retry_limit, ("no-login",): 1000},
        reissue_overdue=False,
        redo_on_resume=plan.can_continue,
        approve_on_resume=True,
    )


def _lanes(state: State, mode: str) -> list[str]:
    return lanes_of(plan.approved(state.frame), mode)


def _given(**values: object) -> Json:
    return {name: value for name, value in values.items() if value}


def mapping(state: State) -> list[Task]:
    """Its questions go to every lane, so where one of those reads the web it sees no file."""
    frame = state.frame
    reads = bool(frame.scope) and not settings_of(frame).url
    given = _given(
        question=frame.question,
        focus=settings_of(frame).focus,
        scope=frame.scope if reads else (),
        most_questions=QUESTIONS_A_LANE * len(_lanes(state, "gather")) + 1,
    )
    access: Access = "local" if reads else "none"
    task = Task("map", "map", "Map the question", access, input=given, sees_context=bool(frame.context))
    return [replace(task, settings=Terms(may_experiment=reads and not frame.worker))]


def gathering(state: State) -> list[Task]:
    asked, issued = tasks.planned(state, "map"), []
    lanes = {mode: _lanes(state, mode) for mode in GATHERING}
    for mode, names in lanes.items():
        local = [name for name in names if name != web_lane(mode)]
        for name, (share, angle) in zip(local, _shares(list(asked), len(local)), strict=True):
            # The second pass gets none of the map's pointers, or it would retrace the first.
            hints = [asked[question] for question in share] if mode == "gather" else []
            given = _assignment(state, share) | _pointers(state, hints) | _given(angle=angle)
            permit = Permit(resources=bool(settings_of(state.frame).resource))
            outputs = tuple(answering.outputs(state))
            task = Task(name, mode, share[0].text, "local", questions=share, sources=outputs)
            issued.append(replace(task, input=given, permit=permit))
        for name in (name for name in names if name not in local):
            on_web = _on_web(state, _assignment(state, tuple(asked)))
            issued.append(Task(name, mode, state.frame.question, questions=tuple(asked), **on_web))
    return issued


def _assignment(state: State, share: tuple[Question, ...]) -> Json:
    most = max(CLAIMS_A_QUESTION * len(share), FEWEST_CLAIMS)
    return _given(overall_question=state.frame.question, focus=settings_of(state.frame).focus, most_claims=most)


def _shares(asked: list[Question], lanes: int) -> Iterator[tuple[tuple[Question, ...], str]]:
    """Each lane's questions. Every approved lane works: with too few questions, lanes share one from two angles."""
    hands = tasks.deal(asked, lanes)
    for lane, hand in zip(range(lanes), cycle(hands)):
        turn, sharing = lane // len(hands), len(range(lane % len(hands), lanes, len(hands)))
        yield tuple(hand), "; ".join(ANGLES[turn % len(ANGLES) :: sharing]) if sharing > 1 else ""


def _pointers(state: State, hints: list[Json]) -> Json:
    return _given(
        scope=state.frame.scope,
        start_at=list(dict.fromkeys(name for row in hints for name in row.get("start_at", ()))),
        queries_to_try=[query for row in hints for query in row.get("queries", ())],
        command_outputs=answering.outputs(state),
        connected_resources=settings_of(state.frame).resource,
    )


def _on_web(state: State, given: Json) -> Json:
    """What makes a task read the pages in scope, and nothing else."""
    pages = settings_of(state.frame).url
    return {
        "access": "web",
        "budget": WEB_CALLS + len(pages),
        "sources": tuple(map(urls.canonical, pages)),
        "input": given | {"start_at": pages},
        "permit": Permit(search=False, sites=tuple(pages)),
    }


def compiling(state: State) -> list[Task]:
    task = tasks.review_task(state, "compile", "compile", "Compile the ledger", {})
    return [task] if task.claims else []


def reviewing(state: State) -> list[Task]:
    """The reviews are blind to each other, so they run together."""
    found, modes = ledger.drafted(state), list(SIDE_BY_SIDE)
    if "redundant-gather" not in ledger.completed(state):
        modes.remove("redundant-verification")  # The format credits it only in a run that achieves `thorough`.
    standing = [finding for finding in ledger.in_order(found) if finding.usable]
    quoted = list(filter(is_reviewable, standing))
    asked = {mode: quoted if REVIEWS[mode].sees_excerpts else standing for mode in modes if _lanes(state, mode)}
    proof = proof_tasks(draft, shards=1) if (draft := wording.draft_of(state, found)) else []
    return [*(review_task(state, mode, findings, found) for mode, findings in asked.items() if findings), *proof]


def review_task(state: State, mode: str, findings: Sequence[Finding], found: Ledger) -> Task:
    """A verifier sees statements and passages. The others see no evidence, so that they look where nobody has."""
    name, findings = REVIEWS[mode].name, findings[: limits.CLAIMS_PER_RESULT]
    if REVIEWS[mode].sees_excerpts:
        return blind_task(name, mode, findings, found)
    given = {
        "scope": {"included": settings.included_scope(state.frame), "excluded": settings.EXCLUDED},
        "questions": [question.text for question in tasks.planned(state, "map")],
        "claims": [{"id": finding.id, "statement": finding.claim.statement} for finding in findings],
    }
    title, claims = ASSIGNMENTS[mode].capitalize(), tuple(finding.id for finding in findings)
    task = Task(name, mode, title, "local", claims=claims, input=given, settings=Terms(bare_challenges=True))
    return replace(task, **_on_web(state, given)) if _lanes(state, "gather") == [web_lane("gather")] else task


def _disputed(state: State) -> list[Finding]:
    """If the adversary challenged anything: those claims, and the ones that conflict with each other."""
    reviews = ledger.reviews_of(state).get("adversarial", {})
    challenged = {name for name, review in reviews.items() if review.verdict == "challenged"}
    findings = ledger.in_order(ledger.drafted(state)) if challenged else ()
    return [finding for finding in findings if finding.id in challenged or finding.status == "contested"]


def condition(state: State) -> Json:
    """Only a completed review triggers the wave. A failed one is never made up for."""
    if "adversarial" not in ledger.completed(state):
        return {"disposition": "unresolved", "reason": "The adversarial pass has no complete result."}
    if disputed := _disputed(state):
        return {"disposition": "triggered", "reason": f"Challenged: {', '.join(finding.id for finding in disputed)}."}
    return {"disposition": "not-triggered", "reason": "No claim was challenged."}


def resolving(state: State) -> list[Task]:
    disputed = _disputed(state) if ledger.is_triggered(state) else []
    return [review_task(state, RESOLUTION, disputed, Ledger())] if disputed else []


def verify(run: Run, found: Verification) -> None:
    """What each reviewer was really shown is in the journal, and may be no more than its brief."""
    state, drafted = run.state, ledger.drafted(run.state)
    for task in (progress.task for progress in state.tasks.values() if progress.task.role in REVIEWS):
        findings = [Finding(claim, "supported") for claim in state.claims if claim.id in task.claims]
        due = to_json(review_task(state, task.role, [drafted.get(each.id, each) for each in findings], drafted).input)
        statements = {row["id"]: row["statement"] for row in due["claims"]}
        fields = {key for row in due["claims"] for key in row}
        rows_fit = all(
            row.keys() <= fields and row["statement"] == statements.get(row["id"]) for row in task.input["claims"]
        )
        if not rows_fit or any(due.get(key) != value for key, value in task.input.items() if key != "claims"):
            found.add("REVIEW_BRIEF_MISMATCH", JOURNAL, f"Lane {task.id} was not shown just its brief.")


WORKFLOW = Workflow(
    name="recon",
    flags=settings.FLAGS,
    envelope=envelope,
    steps=lambda state: steps(plan.approved(state.frame)),
    roles=ROLES,
    outline=report.outline,
    files=report.files,
    conclude=report.conclude,
    handoff=report.handoff,
    grade=ledger.grade,
    policy=policy,
    preview=plan.preview,
    skills=("subagent-orchestration", "dispatch-subagents"),
    options=settings.options,
    prepare=settings.prepare,
    place=settings.place,
    before_approval=plan.before_approval,
    verify=verify,
)
