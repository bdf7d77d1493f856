"""One workflow for every intent: gather, import or refresh; choose if there is a choice; then write and check."""

from collections.abc import Iterator

from surefoot.engine.workflow import Check, Step, Workflow
from surefoot.model import Task
from surefoot.state import State
from surefoot.steps import tasks as steps
from surefoot.workflows.deep_recon import (
    checking,
    files,
    imports,
    log,
    phase,
    plan,
    refresh,
    report,
    request,
    rounds,
    selection,
    standing,
    takeover,
    writing,
)
from surefoot.workflows.deep_recon.roles.catalogue import ROLES
from surefoot.workflows.deep_recon.settings import FLAGS, Settings, settings


def workflow_steps(state: State) -> Iterator[Step]:
    chosen, facts = settings(state.frame), state.frame.facts
    if chosen.intent == "draft":
        return
    if "upstream" in facts:
        claims_step = phase.named(state, "inherit")
        yield Check(phase.named(state, standing.TAKE_OVER), lambda state: claims_step, takeover.take_over, closing=True)
    yield refresh.take_stock(state)
    yield from _gathering(state, chosen)
    if chosen.selects:
        yield checking.work(state, "score", selection.scoring, closing=True)
        if chosen.intent != "process":
            yield checking.work(state, "decide", lambda state: checking.cross_check(state, selection.decisive_claims))
        yield checking.verify_step(state, "decision", selection.decisive_claims)
    yield steps.liveness_gate(phase.named(state, "links"))
    yield checking.work(state, "write", _write, closing=True)
    yield from writing.challenge_steps(state)
    yield checking.check_papers(state, "last")
    yield checking.work(state, "proofread", writing.proofread)
    if facts.get("continues"):
        yield from refresh.delta_steps(state)
    yield log.checkpoint(state, "last")


def _gathering(state: State, chosen: Settings) -> Iterator[Step]:
    if chosen.intent == "process":
        yield from imports.import_steps(state)
    elif chosen.intent == "refresh":
        yield from refresh.refresh_steps(state)
    else:
        if chosen.selects and (chosen.intent == "run" or not selection.is_screened(state)):
            yield checking.work(state, "screen", selection.screening)
            yield checking.verify_step(state, "screen", selection.decisive_claims)
        yield checking.work(state, "plan", rounds.plan)
        yield from rounds.round_steps(state)


def _write(state: State) -> list[Task]:
    intent = state.frame.options["intent"]
    if intent == "refresh":
        return writing.write(state, refresh.to_rewrite(state))
    return writing.write(state, rounds.dimensions(state) if intent == "deepen" else state.questions)


WORKFLOW = Workflow(
    "deep-recon",
    FLAGS,
    plan.envelope,
    workflow_steps,
    ROLES,
    report.outline,
    files.files,
    files.conclude,
    report.handoff,
    grade=standing.grade,
    preview=plan.preview,
    options=request.read_options,
    prepare=request.prepare,
    place=request.place,
)
