"""The plan gate: what would be researched, how, with which knobs and at what cost."""

from collections.abc import Iterator
from dataclasses import replace

from surefoot.model import Envelope, Frame, Json, PlannedStep
from surefoot.report.progress import plan_text
from surefoot.state import State
from surefoot.steps import tasks as steps
from surefoot.text import count, shorten
from surefoot.workflows.deep_recon import checking, refresh, rounds, selection, standing, writing
from surefoot.workflows.deep_recon.settings import Knob, Settings, name_of, pack_dimensions, settings

MOST_SHOWN = 12  # stale claims
CHECKED = {"normal": "load-bearing claims", "high": "load-bearing and two-source claims", "max": "every claim"}
HAND_OVER = "`surefoot run --resume RUN --yes`, which drives the workers as processes"
USE_WORKFLOWS = {
    "offer": f"Offer the user this too: instead of approving here, {HAND_OVER}.",
    "on": f"This project's config asks for it: on a yes, do not approve here, but use {HAND_OVER}.",
}


def envelope(frame: Frame) -> Envelope:
    chosen = settings(frame)
    details = {"summary": " ".join(_framing(frame, chosen))}
    if chosen.intent == "draft":
        return Envelope(concurrency=0, details=details)
    planned = tuple(_steps(frame, chosen))
    minutes, tokens = steps.estimate(planned)
    return Envelope(
        planned,
        concurrency=1 if frame.inline else chosen.concurrency,
        max_sources=frame.options.get("max_sources", 0),
        minutes=minutes,
        tokens=tokens,
        notes=tuple(_notes(frame, chosen)),
        details=details,
    )


def _steps(frame: Frame, chosen: Settings) -> Iterator[PlannedStep]:
    yield from {"process": _processing, "refresh": _refreshing}.get(chosen.intent, _researching)(frame, chosen)
    changed = "a claim has changed" * (chosen.intent == "refresh")
    if chosen.selects:
        yield PlannedStep("score", "judge the gates and cells; the engine adds them up", 1, condition=changed)
        if chosen.intent != "process":
            yield _cross_check("decide", "a second source for the deciding cells", chosen, "one has a single source")
    yield PlannedStep("write", "write the report from the checked claims", 1, condition=changed)
    if most := writing.most_conclusions(chosen):
        yield PlannedStep("red-team", "attack each main conclusion, without its evidence", most, writing.RED_TEAM_CALLS)
        yield PlannedStep("revise", "verify the objections and answer them", 2, condition="the red team finds any")
    yield PlannedStep("proofread", "read each sentence against its quotes; the engine checks links", 1, 0, changed)


def _researching(frame: Frame, chosen: Settings) -> Iterator[PlannedStep]:
    if chosen.selects and selection.needs_screen(chosen):
        condition = "that was never done" * (chosen.intent == "deepen")
        yield PlannedStep("screen", "settle the field and test the hard gates", 1, selection.SCREEN_CALLS, condition)
    if rounds.needs_plan(frame):
        yield PlannedStep("plan", "aim each dimension at the decision", 1)
    named = chosen.candidates[: selection.MOST_FINALISTS]
    finalists = named if len(named) > 1 else ("finalist",) * selection.MOST_FINALISTS
    lanes = rounds.lanes(chosen, chosen.dimensions, finalists)
    research = PlannedStep("round 1", "search, read and quote", len(lanes), rounds.calls(lanes[0].sources))
    yield research
    yield _cross_check("check", f"each round, a second publisher for {CHECKED[chosen.validation.value]}", chosen)
    yield PlannedStep("verify", "each round, pair repeats and conflicts, and read those claims blind", _readers(chosen))
    for number in range(2, chosen.most_rounds + 1):
        more = "a dimension is not yet covered or exhausted"
        yield replace(research, name=f"round {number}", what="follow leads, contradictions first", condition=more)


def _readers(chosen: Settings) -> int:
    """The verifiers, and one to pair the claims."""
    return checking.most_checkers(chosen) + (chosen.intent != "refresh")


def _cross_check(name: str, what: str, chosen: Settings, condition: str = "") -> PlannedStep:
    calls = checking.calls_for(checking.CLAIMS_A_CHECKER)
    return PlannedStep(name, what, checking.most_checkers(chosen), calls, condition)


def _processing(frame: Frame, chosen: Settings) -> Iterator[PlannedStep]:
    yield PlannedStep(
        "import", "the engine files each report and checks its sentences against the pages that they cite"
    )
    yield PlannedStep("sort", "assign the sentences to dimensions", len(frame.facts["imports"]))
    yield PlannedStep("locate", "find the passages behind paraphrased key claims", checking.most_checkers(chosen))
    yield PlannedStep("verify", "pair agreements and conflicts, and read the key claims blind", _readers(chosen))


def _refreshing(frame: Frame, chosen: Settings) -> Iterator[PlannedStep]:
    yield PlannedStep("refetch", "the engine reads every cited page again and looks for its quotes")
    yield _cross_check("refresh", "re-verify the stale set", chosen, "a claim is due or its quote has gone")
    yield PlannedStep("verify", "read the new evidence blind", _readers(chosen), condition="there is any")


def _framing(frame: Frame, chosen: Settings) -> Iterator[str]:
    guessed = " (no --type was given; see `surefoot packs list`)" * bool(frame.facts.get("guessed_pack"))
    yield f"Decision: {frame.options.get('decision') or 'none was stated (--decision)'}"
    yield f"Pack: {frame.pack['code']}{guessed}. Shape: {'select' if chosen.selects else 'explore'}."
    if chosen.intent != "refresh":
        kept = {question.id for question in chosen.dimensions}
        left = [name_of(each) for each in pack_dimensions(frame) if each.id not in kept]
        pruned = f" Left out: {', '.join(left)}." * bool(left and chosen.intent != "deepen")
        yield f"Dimensions: {', '.join(map(name_of, chosen.dimensions))}.{pruned}"
    if chosen.selects:
        weights = ", ".join(f"{name} {chosen.weights[code]}" for code, name in selection.criteria(frame).items())
        yield f"Hard gates: {'; '.join(chosen.gates) or 'none'}."
        yield f"Weights: {weights}{'' if 'prefer' in frame.options else ' (no --prefer was given)'}."
        more = "those that the screen finds" if chosen.intent != "process" else "too few for a matrix (--candidate)"
        others = [more] * (len(chosen.candidates) < 2)
        yield f"Candidates: {', '.join([*chosen.candidates, *others])}."
    if chosen.intent != "draft":
        yield f"Knobs: {'; '.join(f'{name} {knob.value} ({knob.origin})' for name, knob in _knobs(chosen).items())}."


def _knobs(chosen: Settings) -> dict[str, Knob]:
    knobs = {"preset": chosen.preset, "workers": chosen.workers, "validation": chosen.validation}
    if chosen.intent not in ("run", "deepen"):
        return knobs
    rounds = {"sources a round": chosen.sources, "rounds": chosen.rounds, "red team": chosen.red_team}
    return {"topology": chosen.topology, **knobs, **rounds}


def _notes(frame: Frame, chosen: Settings) -> Iterator[str]:
    yield f"Intent: {chosen.intent}" + f", in {frame.options.get('run_folder')}" * ("run_folder" in frame.options) + "."
    yield from _framing(frame, chosen)
    if chosen.intent == "process":
        yield f"Imports: {', '.join(map(_import, frame.facts['imports']))}. Nothing is searched for."
    else:
        own = "the harness's own, which the engine cannot count"
        yield f"Search: {', '.join([frame.search or own, *frame.config.get('external_sources', ())])}."
    if "upstream" in frame.facts:
        yield "Another tool wrote this folder. Its report and ledger are added to, and copies are kept in imports/."
    if frame.inline:
        yield steps.INLINE_NOTE
    if chosen.red_team.value == "offer" and chosen.intent in ("run", "deepen"):
        yield "On offer: a red team against the main conclusions (--red-team on)."
    if not frame.worker and frame.config["use_workflows"] in USE_WORKFLOWS:
        yield USE_WORKFLOWS[frame.config["use_workflows"]]


def _import(report: Json) -> str:
    counted = report.get("examined")
    return (
        f"{report['path']} ({counted['checked']:,} of {count(counted['of'], 'sentence')})"
        if counted
        else report["path"]
    )


def preview(state: State) -> str:
    """A refresh also shows its stale set, so that one yes confirms it."""
    if state.frame.options["intent"] != "refresh":
        return plan_text(state)
    due = [finding.claim.statement for finding in refresh.stale_set(state, standing.grade(state))]
    upstream = state.frame.facts.get("upstream", {})
    due = due or upstream.get("due", [])
    more = "any whose quote turns out to have gone"
    more = "the rest too, since its selection is over two quarters old" if upstream.get("is_stale") else more
    lines = [f"Stale set: {count(len(due), 'claim')}, and {more}."]
    lines += [f"- {shorten(statement, 110)}" for statement in due[:MOST_SHOWN]]
    return "\n".join([plan_text(state), *lines, *[f"- and {len(due) - MOST_SHOWN} more"] * (len(due) > MOST_SHOWN)])
