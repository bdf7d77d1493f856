"""A question about local files: draft, prove, revise. No step uses the network."""

from collections.abc import Iterator
from dataclasses import replace

from surefoot.engine import flags
from surefoot.engine.workflow import Step, Workflow, ledger_of, planned
from surefoot.evidence.states import Ledger
from surefoot.library.prior import with_prior
from surefoot.model import Envelope, Frame
from surefoot.report.outline import Report
from surefoot.report.report import markdown
from surefoot.state import State
from surefoot.steps import effort, plan, roles, tasks
from surefoot.steps.answer import Answer
from surefoot.steps.answering import Answering, answering_roles

REPORT = "report.md"
NOTE = "No network request is made for sources. Ignored files are not read, and secrets are redacted."


def answering(frame: Frame) -> Answering:
    lanes = plan.most_lanes(frame, min(frame.options.get("agents", effort.MOST_LANES), effort.MOST_LANES))
    return Answering(frame, effort.effort(frame, len(plan.parts(frame)), lanes), web=False)


def steps(state: State) -> Iterator[Step]:
    yield from answering(state.frame).drafting()
    yield from answering(state.frame).proving()
    yield tasks.recheck_prior(web=False, is_shown=bool(state.frame.facts.get("prior")))


def envelope(frame: Frame) -> Envelope:
    return answering(frame).envelope(planned(steps(State("", frame, ""))), NOTE)


def outline(state: State, ledger: Ledger) -> Report:
    parts = Answer(state, ledger)
    answer, *rest = parts.body()
    return parts.report(answer, parts.differences(), *rest, parts.disputes(), *parts.closing(), parts.method())


WORKFLOW = Workflow(
    "research",
    (*plan.FLAGS, flags.AGENTS, flags.INLINE, *flags.PRIOR),
    envelope,
    steps,
    answering_roles("research/roles/in-files.md") | {"explorer": roles.EXPLORER},
    outline,
    lambda state, ledger, report: {REPORT: markdown(report(), state, web=False)} if state.publication else {},
    lambda state, ledger: {"report": REPORT} | Answer(state, ledger).conclusion(),
    lambda state, folder: Answer(state, ledger_of(state)).handoff(folder),
    options=lambda options, cwd: plan.checked(options),
    prepare=lambda frame, config, cwd: with_prior(replace(frame, scope=frame.scope or (".",)), config, web=False),
)
