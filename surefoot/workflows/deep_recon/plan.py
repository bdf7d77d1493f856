"""The plan gate: what would be researched, how, with which knobs and at what cost."""

from collections.abc import Iterator

from surefoot.model import Envelope, Frame, Json, PlannedStep
from surefoot.report.progress import plan_text
from surefoot.state import State
from surefoot.steps import firewall
from surefoot.steps import tasks as steps
from surefoot.text import count, shorten
from surefoot.workflows.deep_recon import refresh, standing
from surefoot.workflows.deep_recon.settings import GATES, Settings, name_of, pack_dimensions, settings

MOST_SHOWN = 12  # stale claims
KNOBS = {name: name for name in ("topology", "preset", "workers", "validation")}
KNOBS |= {"sources": "sources a round", "rounds": "rounds", "red_team": "red team"}
HAND_OVER = "`surefoot run --resume RUN --yes`, which drives the workers as processes"
USE_WORKFLOWS = {
    "offer": f"Offer the user this too: instead of approving here, {HAND_OVER}.",
    "on": f"This project's config asks for it: on a yes, do not approve here, but use {HAND_OVER}.",
}


def envelope(frame: Frame, planned: tuple[PlannedStep, ...]) -> Envelope:
    chosen = settings(frame)
    details = {"summary": " ".join(_framing(frame, chosen))}
    if not planned:
        return Envelope(concurrency=0, details=details)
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


def _framing(frame: Frame, chosen: Settings) -> Iterator[str]:
    guessed = " (no --type was given; see `surefoot packs list`)" if frame.facts.get("guessed_pack") else ""
    yield f"Decision: {chosen.decision or 'none was stated (--decision)'}"
    yield f"Pack: {frame.pack['code']}{guessed}. Shape: {'select' if chosen.selects else 'explore'}."
    if chosen.intent not in ("refresh", "amend"):
        kept = {question.id for question in chosen.dimensions}
        left = [name_of(each) for each in pack_dimensions(frame) if each.id not in kept]
        pruned = f" Left out: {', '.join(left)}." if left and chosen.intent != "deepen" else ""
        yield f"Dimensions: {', '.join(map(name_of, chosen.dimensions))}.{pruned}"
    if chosen.selects:
        weights = ", ".join(f"{name_of(each)} {weight}" for each, weight in chosen.criteria.items())
        yield f"Hard gates: {'; '.join(chosen.gates) or 'none'}."
        yield f"Weights: {weights}{'' if 'prefer' in frame.options else ' (no --prefer was given)'}."
        more = "those that the screen finds" if chosen.intent != "process" else "too few for a matrix (--candidate)"
        field = [*chosen.candidates, more] if len(chosen.candidates) < 2 else chosen.candidates
        yield f"Candidates: {', '.join(field)}."
    if chosen.intent != "draft":
        names = KNOBS if chosen.researches else ("preset", "workers", "validation")
        knobs = (f"{KNOBS[name]} {getattr(chosen, name)} ({chosen.origins[name]})" for name in names)
        yield f"Knobs: {'; '.join(knobs)}."


def _notes(frame: Frame, chosen: Settings) -> Iterator[str]:
    where = f", in {frame.options['run_folder']}" if "run_folder" in frame.options else ""
    yield f"Intent: {chosen.intent}{where}."
    yield from _framing(frame, chosen)
    if chosen.intent == "process":
        yield f"Imports: {', '.join(map(_import, chosen.imports))}. Nothing is searched for."
    else:
        own = "the harness's own, which the engine cannot count"
        more = len(frame.config.get("external_sources", ()))
        yield f"Search: {frame.search or own}{f', and {more} of external_sources' if more else ''}."
    for errand in chosen.amendment.errands:
        asked = [name_of(each) for each in chosen.dimensions if each.id in errand.dimensions and each != GATES]
        yield from (
            f"To research for {errand.candidate}: {'; '.join(todo)}." for todo in [errand.gates + asked] if todo
        )
    yield from (f"On your word, and kept from the web: {said.text}" for said in chosen.stated)
    if chosen.reads_code:
        yield firewall.NOTE
    if chosen.takes_over:
        yield "Another tool wrote this folder. Its report and ledger are added to, and copies are kept in imports/."
    if frame.inline:
        yield steps.INLINE_NOTE
    if chosen.red_team == "offer" and chosen.researches:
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
    lines += [f"- and {len(due) - MOST_SHOWN} more"] if len(due) > MOST_SHOWN else []
    return "\n".join([plan_text(state), *lines])
