"""One workflow for every preset: draft and prove; or gather by the eight phases, debate, and then draft and prove."""

from collections.abc import Iterator
from dataclasses import replace

from surefoot.engine.workflow import Step, Workflow, planned
from surefoot.model import Envelope, Frame
from surefoot.state import State
from surefoot.steps import effort, firewall, plan, tasks
from surefoot.steps.answering import Answering
from surefoot.workflows.deep_research import debate, outside, phases, report
from surefoot.workflows.deep_research.roles import ROLES
from surefoot.workflows.deep_research.settings import FLAGS, Settings, settings

UNCOUNTED = "No search provider is set, so workers use the harness's own search, which the engine cannot count."
ADVICE = {"also_write": "what to do, under a last heading `Recommendations`; it goes to a separate plan"}
DEEP_WORKERS = 10  # beyond those that draft and prove, in a usual run


def answering(frame: Frame) -> Answering:
    chosen = settings(frame)
    lanes = 1 if chosen.deep else plan.most_lanes(frame, min(chosen.researchers, effort.MOST_LANES))
    size = effort.effort(frame, len(plan.parts(frame)), lanes, quick=chosen.preset == "quick")
    size = size if chosen.follows_up else replace(size, has_critic=False, critic_calls=0)
    return Answering(frame, size, web=True, more=ADVICE if chosen.deep else None)


def steps(state: State) -> Iterator[Step]:
    chosen, answer = settings(state.frame), answering(state.frame)
    if chosen.deep:
        yield from phases.phase_steps(state.frame, chosen)
        yield from debate.debate_steps(state.frame, chosen)
        yield replace(answer, more=ADVICE | phases.for_the_author(state)).writing()
        yield from answer.proving()
    else:
        yield from answer.drafting()
        yield from answer.proving(debate.debate_steps(state.frame, chosen))
    yield tasks.recheck_prior(web=True, is_shown=bool(state.frame.facts.get("prior")))
    yield tasks.liveness_gate()


def envelope(frame: Frame) -> Envelope:
    chosen, answer = settings(frame), answering(frame)
    more = DEEP_WORKERS * chosen.deep + 3 * (chosen.debate == "force")
    found = answer.envelope(planned(steps(State("", frame, ""))), *_notes(frame, chosen), more_workers=more)
    usual = chosen.usual_sources if chosen.deep or effort.is_small(frame) else answer.effort.sources
    return replace(
        found,
        concurrency=chosen.researchers if chosen.deep or chosen.is_capped else found.concurrency,
        max_sources=frame.options.get("max_sources", usual),
        per_site=phases.PER_SITE if chosen.deep else 0,
        exempt_sites=tuple(frame.options.get("primary_site", ())),
    )


def _notes(frame: Frame, chosen: Settings) -> Iterator[str]:
    if not frame.options.get("fact"):
        pack = f", pack {frame.pack.get('code')}" if frame.pack else ""
        yield f"Preset {chosen.preset}, mode {chosen.mode}{pack}."
    if sites := frame.options.get("primary_site"):
        yield f"Exempt from the cap for one site: {', '.join(sites)}."
    if chosen.deep and "plans" in frame.facts:
        yield f"The plan is written to {frame.facts['plans']}."
    if frame.scope and not chosen.deep:
        yield firewall.NOTE
    if frame.worker in ("claude", "codex") and chosen.debate != "off":
        yield "If both claude and codex are installed, a debate's skeptic runs on the other, with its default model."
    if not frame.search and frame.worker != "extractive":
        yield UNCOUNTED


WORKFLOW = Workflow(
    "deep-research",
    FLAGS,
    envelope,
    steps,
    ROLES,
    report.outline,
    report.files,
    report.conclude,
    report.handoff,
    options=lambda options, cwd: plan.checked(options),
    prepare=outside.prepare,
    other_folder=outside.plan_folder,
)
