"""One workflow for every intent: gather, import or refresh; choose if there is a choice; then write and prove."""

from collections.abc import Iterator
from functools import partial

from surefoot.engine.workflow import Check, Size, Step, Work, Workflow, planned
from surefoot.evidence.states import Finding, Ledger
from surefoot.model import Frame, Task
from surefoot.state import State
from surefoot.steps.answering import EXPERIMENTER, experiment
from surefoot.steps.proof import PROOFREADER
from surefoot.steps.seek import CROSS_CHECKER
from surefoot.steps.tasks import liveness_gate
from surefoot.steps.verifier import VERIFIER
from surefoot.workflows.deep_recon import (
    amending,
    checking,
    files,
    imports,
    phase,
    project,
    refresh,
    report,
    request,
    rounds,
    scoring,
    selection,
    standing,
    writing,
)
from surefoot.workflows.deep_recon.bmad import memlog, takeover
from surefoot.workflows.deep_recon.settings import FLAGS, Settings, settings

CHECKED = {"normal": "load-bearing claims", "high": "load-bearing and two-source claims", "max": "every claim"}
RAN = "an experiment ran"
PAIR = "pair the claims that repeat or contradict each other"


def steps(frame: Frame) -> Iterator[Step]:
    """Their names are stored in journals."""
    chosen = settings(frame)
    if chosen.intent == "draft":
        return
    if chosen.takes_over:
        yield Check(standing.TAKE_OVER, partial(phase.named, step="inherit"), takeover.take_over, closing=True)
    yield Check("before", refresh.take_stock)
    if chosen.stated:
        yield Check("stated", amending.unfiled, amending.file_stated, closing=True)
    if chosen.reads_code:
        yield Work("code", project.explore, what="read the project for what the decision turns on, with no web")
    yield from {"process": _process, "refresh": _refresh, "amend": _amend}.get(chosen.intent, _research)(frame, chosen)
    changed, is_whole = "a claim has changed" if chosen.intent == "refresh" else "", chosen.intent != "amend"
    if chosen.selects and (is_whole or chosen.amendment.scores):
        yield from _choose(chosen, changed)
    elif chosen.may_experiment:
        yield from _experiment(_verify("outputs", chosen, project.observed, RAN))
    if is_whole or chosen.amendment.errands:
        yield liveness_gate()
    if is_whole or chosen.amendment.writes:
        yield from _write(chosen, changed)
    if chosen.continues:
        yield Check("fed", lambda state: bool(refresh.fallen(state)), refresh.consumers, closing=True)
        yield Check("delta", refresh.delta)
    yield memlog.checkpoint("last")


def _research(frame: Frame, chosen: Settings) -> Iterator[Step]:
    if chosen.selects and scoring.needs_screen(chosen):
        when, size = "" if chosen.intent == "run" else "that was never done", Size(1, scoring.SCREEN_CALLS)
        yield Work("screen", scoring.screening, what="settle the field and test the hard gates", size=size, when=when)
        if not chosen.is_lean:
            yield _verify("screen", chosen, selection.deciding_claims, when)
    if rounds.needs_plan(frame):
        yield Work("plan", rounds.plan, what="aim each dimension at the decision")
    for number in range(1, chosen.most_rounds + 1):
        yield from _round(chosen, number)


def _round(chosen: Settings, number: int) -> Iterator[Step]:
    name, is_first = f"r{number}", number == 1
    what = "search, read and quote" if is_first else "follow leads, contradictions first"
    when = "" if is_first else f"round {number} is needed"

    def owed(state: State, ledger: Ledger) -> list[Finding]:
        return checking.owed(state, ledger) if rounds.active(state, number) else []

    yield _researchers(chosen, number, what, when)
    yield checking.check_papers(name)
    if not chosen.is_lean:
        yield Work(f"reconcile-{name}", partial(checking.reconcile, step=f"research-{name}"), what=PAIR, when=when)
        yield _cross_check(f"cross-check-{name}", CHECKED[chosen.validation], chosen, owed, when)
        yield _verify(name, chosen, owed, when)
    yield Check(f"{name}-stops", partial(rounds.stops, number=number))
    yield memlog.checkpoint(name)


def _researchers(chosen: Settings, number: int, what: str, when: str = "") -> Work:
    calls = rounds.planned_calls(chosen)
    what += f"; a worker with a smaller share has {min(calls)} calls" if min(calls) < max(calls) else ""
    size = Size(len(calls), max(calls))
    return Work(f"research-r{number}", partial(rounds.research, number=number), what=what, size=size, when=when)


def _amend(frame: Frame, chosen: Settings) -> Iterator[Step]:
    if chosen.amendment.errands:
        yield _researchers(chosen, 1, "research only what is new to the decision")
        yield checking.check_papers("r1")
        if not chosen.selects:
            yield _verify("r1", chosen, checking.owed)


def _process(frame: Frame, chosen: Settings) -> Iterator[Step]:
    what = "the engine files each report and checks its sentences against the pages that they cite"
    yield Check("imports", lambda state: list(chosen.imports), imports.file_and_check, what=what)
    yield Work(
        "sort", imports.sort, what="assign the sentences to dimensions", size=imports.most_sorters(chosen.imports)
    )
    yield Check("file", imports.filing, phase.record_results, closing=True)
    yield checking.check_papers("import")
    what = "find the passages behind paraphrased key claims"
    yield Work("locate", imports.locate, what=what, size=Size(checking.most_checkers(chosen)))
    yield Work("reconcile", partial(checking.reconcile, step="import"), what=PAIR)
    yield _verify("import", chosen, checking.owed)


def _refresh(frame: Frame, chosen: Settings) -> Iterator[Step]:
    what = "the engine reads every cited source again and looks for its quotes"
    yield Check("refetch", refresh.to_refetch, refresh.refetch, what=what)
    when = "a claim is due or its quote has gone"
    yield Work("refresh", refresh.refreshers, what="re-verify the stale set", size=checking.seekers(chosen), when=when)
    yield checking.check_papers("refresh")
    yield _verify("refresh", chosen, refresh.to_verify, "there is new evidence")


def _choose(chosen: Settings, when: str) -> Iterator[Step]:
    what = "judge the gates and cells; the engine adds them up"
    yield Work("score", scoring.scoring, closing=True, what=what, when=when)
    if chosen.may_experiment:
        yield from _experiment(Work("rescore", scoring.rescoring, what="judge again", when=RAN))
    if chosen.intent not in ("process", "amend") and not chosen.is_lean:
        yield _cross_check("decide", "the deciding cells", chosen, selection.deciding_claims, "one has a single source")
    is_first = chosen.is_lean or chosen.intent == "amend"
    yield _verify("decision", chosen, selection.cited_claims, "" if is_first else "a score rests on an unread claim")


def _experiment(then: Step) -> Iterator[Step]:
    yield experiment(project.proposed, "try")
    yield Work("observe", project.observe, what="make claims of its output", when=RAN)
    yield then


def _write(chosen: Settings, when: str) -> Iterator[Step]:
    yield Work("write", _writer, closing=True, what="write the report from the checked claims", when=when)
    if most := writing.most_conclusions(chosen):
        what = "attack each main conclusion, without its evidence"
        yield Work("red-team", writing.red_team, what=what, size=Size(most, writing.RED_TEAM_CALLS))
        yield liveness_gate("red-team-links")
        yield _verify("red-team", chosen, writing.objections, "the red team finds anything")
    yield checking.check_papers("last")
    what = "read every sentence blind, against its passages; what fails is withheld"
    size = Size(1 if chosen.is_lean else 2)
    yield Work("proof", partial(writing.prove, after="write"), what=what, size=size, when=when)
    if most or not chosen.is_lean:
        what = "repair what failed, and answer the objections" if most else "repair what failed"
        yield Work("revise", writing.revise, closing=True, what=what, when="anything was found")
        yield Work("reproof", partial(writing.prove, after="revise"), what="read what changed", when="anything did")


def _writer(state: State) -> list[Task]:
    intent = settings(state.frame).intent
    if intent == "refresh":
        return writing.write(state, refresh.to_rewrite(state))
    return writing.write(state, phase.dimensions(state) if intent == "deepen" else state.questions)


def _cross_check(name: str, which: str, chosen: Settings, choose: checking.Choose, when: str) -> Work:
    what, size = f"seek a second publisher for {which}", checking.seekers(chosen)
    return Work(name, partial(checking.cross_check, choose=choose), what=what, size=size, when=when)


def _verify(name: str, chosen: Settings, choose: checking.Choose, when: str = "") -> Work:
    what, size = "read the claims blind, against their quotes", Size(checking.most_checkers(chosen))
    return Work(f"verify-{name}", partial(checking.verify, choose=choose), what=what, size=size, when=when)


WORKFLOW = Workflow(
    "deep-recon",
    FLAGS,
    lambda frame: request.envelope(frame, planned(steps(frame))),
    lambda state: (phase.adopt(state, step) for step in steps(state.frame)),
    {
        "planner": rounds.PLANNER,
        "explorer": project.EXPLORER,
        "experimenter": EXPERIMENTER,
        "researcher": rounds.RESEARCHER,
        "synthesizer": checking.SYNTHESIZER,
        "verifier": VERIFIER,
        "cross-checker": CROSS_CHECKER,
        "screener": scoring.SCREENER,
        "scorer": scoring.SCORER,
        "sorter": imports.SORTER,
        "locator": imports.LOCATOR,
        "refresher": refresh.REFRESHER,
        "red-team": writing.RED_TEAM,
        "writer": writing.WRITER,
        "proofreader": PROOFREADER,
    },
    report.outline,
    files.files,
    files.conclude,
    report.handoff,
    grade=standing.grade,
    preview=request.preview,
    options=request.read_options,
    prepare=request.prepare,
    place=request.place,
    reopen={"intent": "amend"},
)
