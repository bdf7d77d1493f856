"""A request: its flags, its pack and its folder, and the plan that the user is shown for it."""

import sys
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path

from surefoot import limits
from surefoot.config.load import Config
from surefoot.config.packs import list_packs, load_pack
from surefoot.engine.flags import spelling
from surefoot.errors import InputError
from surefoot.library.prior import with_prior
from surefoot.model import Envelope, Frame, Json, PlannedStep
from surefoot.prose.secrets import safe_line
from surefoot.prose.terms import terms
from surefoot.report.progress import plan_text
from surefoot.slug import has_words
from surefoot.state import State
from surefoot.steps import firewall
from surefoot.steps import tasks as steps
from surefoot.text import count, shorten
from surefoot.workflows.deep_recon import amending, due, imports, refresh, standing, topics
from surefoot.workflows.deep_recon.bmad import takeover
from surefoot.workflows.deep_recon.settings import GATES, Settings, name_of, pack_dimensions, settings

TEXTS = ("decision", "tool", "dimension", "gate", "prefer", "candidate", "settle", "own_fact")
SELECTING = ("gate", "prefer", "candidate", "settle")
# Flags that config can stand in for. They are marked, so that an amendment works them out afresh.
DERIVED, BY_CONFIG = ("html", "inline"), "config"
# Words of a topic that point to a shipped pack, besides those in its description.
HINTS = {
    "market": "market demand buyers tam sizing segment sell go-to-market opportunity",
    "domain": "industry regulation regulatory compliance sector licensing law",
    "competitive": "competitor competitors competitive rival rivals teardown battlecard",
    "user-voice": "complaints complain reviews sentiment feedback frustrations reddit",
    "academic-lit": "papers literature academic studies peer-reviewed meta-analysis arxiv",
}
USUAL_PACK = "technical"
MOST_SHOWN = 12  # stale claims
KNOBS = {name: name for name in ("topology", "preset", "workers", "validation")}
KNOBS |= {"sources": "sources a round", "rounds": "rounds", "red_team": "red team"}
HAND_OVER = "`surefoot run --resume RUN --yes`, which drives the workers as processes"
USE_WORKFLOWS = {
    "offer": f"Offer the user this too: instead of approving here, {HAND_OVER}.",
    "on": f"This project's config asks for it: on a yes, do not approve here, but use {HAND_OVER}.",
}


def read_options(options: Json, cwd: Path) -> Json:
    """With the intent and the shape that the other flags imply, and every text fit to be kept."""
    options = {name: value for name, value in options.items() if name not in DERIVED or value != BY_CONFIG}
    options |= {name: _texts(name, options[name]) for name in TEXTS if name in options}
    implied = "process" if "import" in options else "draft" if "tool" in options else "run"
    intent = options.setdefault("intent", implied)
    if (intent == "process") != ("import" in options):
        raise InputError("--intent process and --import FILE go together. Give both, or neither.")
    if intent == "deepen" and len(options.get("dimension", ())) != 1:
        raise InputError("Deepen works on one dimension. Name it with --dimension CODE or --dimension 'Name: ask'.")
    if intent == "refresh" and "dimension" in options:
        raise InputError("A refresh takes up whatever is stale. To rework one dimension, use --intent deepen.")
    if intent == "amend" and ("dimension" in options or not options.keys() & set(amending.CORRECTIONS)):
        fix = "For more on a dimension use --intent deepen, and for an update --intent refresh."
        raise InputError(f"A finished run is corrected with {', '.join(map(spelling, amending.CORRECTIONS))}. {fix}")
    if intent != "amend" and "settle" in options:
        raise InputError("--settle corrects a finished selection: surefoot amend RUN --settle 'NAME=pass'.")
    if intent in ("draft", "refresh") and "own_fact" in options:
        raise InputError(f"A {intent} takes no --own-fact. Give it to a run, or afterwards to `surefoot amend RUN`.")
    selecting = [name for name in SELECTING if name in options]
    if selecting and options.setdefault("shape", "select") != "select":
        raise InputError(f"{spelling(selecting[0])} is for a selection. Leave it out, or use --shape select.")
    return options


def _texts(name: str, value: str | list[str]) -> str | list[str]:
    if not isinstance(value, str):
        if len(value) > limits.OPTION_REPEATS:
            excess = f"is given {len(value)} times, over the limit of {limits.OPTION_REPEATS}"
            raise InputError(f"{spelling(name)} {excess}. Keep those that matter most.")
        return [str(_texts(name, text)) for text in value]
    if not has_words(value) or len(value) > limits.OPTION_CHARS:
        rule = f"needs a few words, and takes up to {limits.OPTION_CHARS:,} characters"
        raise InputError(f"{spelling(name)} {rule}. Say it in one sentence.")
    return safe_line(value)


def prepare(frame: Frame, config: Config, cwd: Path) -> Frame:
    folder = topics.find(frame, config, cwd)
    if folder:
        frame = topics.continuing(frame, folder, config)
    guessed = "type" not in frame.options
    pack = load_pack(config, _guess(frame, config) if guessed else frame.options["type"])
    frame = replace(frame, pack=asdict(pack), facts=frame.facts | {"guessed_pack": guessed})
    frame = with_prior(frame, config, leads=False)
    frame = amending.prepare(frame, folder.state if folder else None)
    if folder and takeover.is_foreign(folder.path):
        frame.facts["upstream"] = _upstream(folder.path, config)
    if frame.options["intent"] == "process":
        frame.facts["imports"] = imports.examine(frame, config, folder.state if folder else None)
    return replace(frame, options=frame.options | _implied_by_config(frame))


def _upstream(folder: Path, config: Config) -> Json:
    """What the plan shows of another tool's folder. Reading it now refuses a bad one before anything is approved."""
    found = due.due_in(folder, config)
    return {"due": [row["statement"] for row in found["due"]], "is_stale": bool(found["selection_stale_since"])}


def _guess(frame: Frame, config: Config) -> str:
    words = set(terms(f"{frame.question} {frame.options.get('decision', '')}"))
    scores = {
        pack.code: len(words.intersection(terms(f"{pack.name} {HINTS.get(pack.code, pack.when)}")))
        for pack in list_packs(config)
        if pack.dimensions
    }
    if not scores:
        raise InputError("Every research type is turned off or broken. See `surefoot packs list`, and give one a pack.")
    return max(scores, key=lambda code: (scores[code], code == USUAL_PACK))


def _implied_by_config(frame: Frame) -> Json:
    is_watched = not frame.worker or (bool(sys.stdin) and sys.stdin.isatty())
    wants_html = {"md": False, "auto": is_watched}.get(frame.config["output_format"], True)
    # A briefing would lack the body of a report that another tool wrote, and a draft alone has no report.
    has_body = not frame.facts.get("taken_over") and (
        frame.options["intent"] != "draft" or frame.facts.get("continues")
    )
    implied = {
        "html": wants_html and has_body,
        "inline": not frame.worker and settings(frame).workers == 0,
    }
    return {name: BY_CONFIG for name, holds in implied.items() if holds and name not in frame.options}


def place(frame: Frame, config: Config, cwd: Path) -> Path | None:
    return config.root / frame.options["run_folder"] if "run_folder" in frame.options else None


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
        # Every step of a refresh has a condition, so it is estimated at one worker for each.
        tokens=tokens or sum(steps.tokens(replace(step, workers=1)) for step in planned if step.workers),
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
        if todo := errand.gates + asked:
            yield f"To research for {errand.candidate}: {'; '.join(todo)}."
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
    if settings(state.frame).intent != "refresh":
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
