"""Map, gather, compile, review blind, reconcile, and publish a packet."""

from collections.abc import Iterator

from surefoot.engine import flags
from surefoot.engine.workflow import Check, Flag, Policy, Step, Work, Workflow
from surefoot.model import Frame
from surefoot.state import State
from surefoot.workflows.recon import approval, handoff, outline, outside, plan, preview, publishing, surfaces, waves
from surefoot.workflows.recon.names import CONDITION_STEP, PIN_STEP, lanes_of
from surefoot.workflows.recon.packet.contract import PROFILES, RESOLUTION
from surefoot.workflows.recon.roles import ROLES

FLAGS = (
    Flag("profile", "How much review the claims get. Default standard.", choices=tuple(PROFILES)),
    Flag("strict", "Launch only if the provider itself confines every worker.", bool),
    Flag("project", "The active project's folder: the packet goes under its references/evidence.", metavar="DIR"),
    Flag("focus", "A description of the scope; --scope takes one too. Repeatable.", multiple=True, metavar="TEXT"),
    Flag("url", "A page, and those below it, to read; --scope takes one too.", multiple=True, metavar="URL"),
    Flag("resource", "What workers may read through a connector.", multiple=True, metavar="resource:SYSTEM/ID"),
    flags.AGENTS,
    Flag("harness", "The harness whose subagents do the work.", choices=tuple(surfaces.SUBAGENTS)),
    Flag("agent_type", f"The subagent to launch. Default {surfaces.AGENT}.", metavar="NAME"),
    Flag("wave_model", "One wave's model. Repeatable.", multiple=True, metavar="WAVE=NAME"),
    Flag("wave_effort", "One wave's effort. Repeatable.", multiple=True, metavar="WAVE=LEVEL"),
    Flag("wave_class", "One wave's task class, at or above its floor.", multiple=True, metavar="WAVE=CLASS"),
    Flag("wave_reason", "Why a wave has its class and target.", multiple=True, metavar="WAVE=TEXT"),
    Flag("retry_limit", "1 tries a refused launch once more. Default 0.", int, metavar="N"),
    Flag("no_resolution", "Declare no contradiction-resolution wave.", bool),
)


def workflow_steps(state: State) -> Iterator[Step]:
    yield Work("map", waves.mapping)
    yield Work("gather", waves.gathering)
    yield Work("compile", waves.compiling, closing=True)
    yield Work("review", waves.reviewing)
    if lanes_of(state.frame, RESOLUTION):
        yield Check(CONDITION_STEP, waves.condition)
        yield Work("resolve", waves.resolving)
    yield Check(PIN_STEP, waves.pins, outside.pin, closing=True)


def policy(frame: Frame) -> Policy:
    """A worker that was accepted is never run again or stopped. One that has no login was not accepted."""
    return Policy(
        {("dispatch",): frame.options.get("retry_limit", 0), ("no-login",): 1000},
        reissue_overdue=False,
        redo_on_resume=approval.can_continue,
        approve_on_resume=True,
    )


WORKFLOW = Workflow(
    "recon",
    FLAGS,
    plan.envelope,
    workflow_steps,
    ROLES,
    outline.outline,
    publishing.files,
    publishing.conclude,
    handoff.handoff,
    grade=outline.grade,
    policy=policy,
    preview=preview.preview,
    skills=("subagent-orchestration", "dispatch-subagents"),
    options=outside.options,
    prepare=outside.prepare,
    place=outside.place,
    before_approval=outside.before_approval,
    verify=outside.verify,
)
