"""One workflow for every preset: gather by the loop or the eight phases, then debate, gate and write."""

from collections.abc import Iterator

from surefoot.engine.workflow import Step, Work, Workflow
from surefoot.model import Envelope, Frame, PlannedStep
from surefoot.state import State
from surefoot.steps import tasks as steps
from surefoot.workflows.deep_research import debate, loop, outside, phases, report
from surefoot.workflows.deep_research.roles import ROLES
from surefoot.workflows.deep_research.settings import FLAGS, Settings, settings

UNCOUNTED = "No search provider is set, so workers use the harness's own search, which the engine cannot count."


def envelope(frame: Frame) -> Envelope:
    chosen = settings(frame)
    planned = (
        *(phases if chosen.deep else loop).planned_steps(chosen, bool(frame.scope)),
        *debate.planned_steps(frame, chosen),
        PlannedStep("links", "the engine checks that every cited URL opens"),
        PlannedStep("write", "write the report from the checked claims", 1),
    )
    minutes, tokens = steps.estimate(planned)
    return Envelope(
        planned,
        concurrency=1 if frame.inline else chosen.researchers,
        max_sources=chosen.max_sources,
        per_site=phases.PER_SITE * chosen.deep,
        exempt_sites=tuple(frame.options.get("primary_site", ())),
        minutes=minutes,
        tokens=tokens,
        notes=tuple(_notes(frame, chosen)),
    )


def _notes(frame: Frame, chosen: Settings) -> Iterator[str]:
    yield f"Preset {chosen.preset}, mode {chosen.mode}" + f", pack {frame.pack.get('code')}" * bool(frame.pack) + "."
    if sites := frame.options.get("primary_site"):
        yield f"Exempt from the cap for one site: {', '.join(sites)}."
    if chosen.deep and "plans" in frame.facts:
        yield f"The plan is written to {frame.facts['plans']}."
    if frame.inline:
        yield steps.INLINE_NOTE
    if frame.worker in ("claude", "codex") and chosen.debate != "off":
        yield "If both claude and codex are installed, a debate's skeptic runs on the other, with its default model."
    if not frame.search and frame.worker != "extractive":
        yield UNCOUNTED


def workflow_steps(state: State) -> Iterator[Step]:
    chosen = settings(state.frame)
    yield from phases.phase_steps() if chosen.deep else loop.loop_steps(chosen)
    yield from debate.debate_steps(chosen)
    yield steps.recheck_prior(web=True)
    yield steps.liveness_gate()
    yield Work("write", lambda state: steps.writing_tasks(state, wants_recommendations=chosen.deep), closing=True)


WORKFLOW = Workflow(
    "deep-research",
    FLAGS,
    envelope,
    workflow_steps,
    ROLES,
    report.outline,
    lambda state, *more: report.files(state, *more) if state.publication else {},
    report.conclude,
    report.handoff,
    prepare=outside.prepare,
    other_folder=outside.plan_folder,
)
