"""The eight sections of research.md, and the deltas that later phases append."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from surefoot.engine.workflow import ledger_of
from surefoot.evidence.states import Ledger
from surefoot.model import Json, Question
from surefoot.report.answer import answer_text
from surefoot.report.outline import Point, Report, Section, points_in
from surefoot.report.progress import failure_text
from surefoot.state import Progress, State
from surefoot.steps.reporting import MOST_LISTED, qualify_once
from surefoot.text import count, shorten
from surefoot.workflows.deep_recon import account, phase, rounds, selection, standing, upkeep, writing
from surefoot.workflows.deep_recon.parts import Parts, parts_of
from surefoot.workflows.deep_recon.settings import OTHER, name_of, settings
from surefoot.workflows.deep_recon.verdict import Verdict

UNDER_WAY = "Not yet written: the run is under way."
MOST_LEADS = 3  # of one dimension, among the open questions
NOTHING = "Nothing was established. See Open questions."


def outline(state: State, ledger: Ledger) -> Report:
    frame, parts = state.frame, parts_of(state, ledger)
    title = f"{frame.pack['name']} research: {frame.question}"
    if not has_report(state):
        return Report(title, (), (Section("Draft", (Point(account.DRAFTED),)),))
    head, deltas = [] if _is_theirs(state) else _head(parts, _verdict(parts)), upkeep.deltas(parts)
    sections = (*head, upkeep.staleness_map(parts, (*head, *deltas)), parts.method(*account.method(parts)), *deltas)
    first = standing.taken_over(state).get("last_number", 0) + 1
    return Report(title, tuple(account.banners(parts)), sections, _source_notes(parts, sections), first)


def handoff(state: State, folder: Path) -> str:
    """The summary, or whatever a report without one opens with."""
    if not has_report(state) or _is_theirs(state):
        report = outline(state, ledger_of(state))
        return answer_text(next(filter(None, report.sections)), report.banners, state, folder)
    parts = parts_of(state, ledger_of(state))
    [summary] = qualify_once([_summary(parts, _verdict(parts))])
    return answer_text(summary, tuple(account.banners(parts)), state, folder)


def _is_theirs(state: State) -> bool:
    """Another tool's report keeps its own sections, until a writer of ours has had something to add."""
    return bool(standing.taken_over(state).get("report")) and not phase.results(state, "writer")


def _verdict(parts: Parts) -> Verdict | None:
    return Verdict(parts, selection.select(parts.state, parts.ledger)) if has_selection(parts.state) else None


def _head(parts: Parts, verdict: Verdict | None) -> list[Section]:
    """The sections that come before the source appendix."""
    summary, chosen = _summary(parts, verdict), verdict.sections() if verdict else []
    closing = (_insights(parts), _contrary(parts), _recommendations(parts), _open_questions(parts))
    stops = _stops(parts.state)
    shared_stop = stops.pop("", "")
    inner = (*chosen, *_dimensions(parts, (summary, *chosen, *closing), stops))
    findings = Section("Findings by dimension", intro=shared_stop if any(inner) else "None yet.", sections=inner)
    # The summary keeps only the qualifications that have no place in the body.
    *body, summary = qualify_once((findings, *closing, summary))
    return [summary, *body]


def _stops(state: State) -> dict[str, str]:
    """Why each dimension stopped, by its id; or under "", once, if they all stopped alike."""
    stops = {code: stop for code, stop in rounds.last_stops(state).items() if stop["why"]}
    told = {code: f"after round {stop['round']} {rounds.STOPS[stop['why']]}." for code, stop in stops.items()}
    if len(told) == len(state.questions) > 1 and len(set(told.values())) == 1:
        return {"": f"Each dimension stopped {told.popitem()[1]}"}
    return {code: f"Stopped {why}" for code, why in told.items()}


def has_report(state: State) -> bool:
    """A folder that has only been drafted for has none."""
    return bool({state.frame.options["intent"], *phase.intents(state)} - {"draft"})


def has_selection(state: State) -> bool:
    """A selection that has only been drafted has no verdict."""
    is_drafted = state.frame.options["intent"] == "draft" and not standing.selection_expiry(state)
    return settings(state.frame).selects and not is_drafted


def _summary(parts: Parts, verdict: Verdict | None) -> Section:
    state, answer = parts.state, parts.answer()
    decision = f"Decision: {decision}" if (decision := state.frame.options.get("decision")) else ""
    if not parts.draft and not state.publication:
        return Section("Executive summary", intro=f"{decision} {UNDER_WAY}".strip())
    points = answer.points
    if parts.draft.get("answer") and not parts.sentences(parts.draft["answer"]):
        points = (Point("The claims behind the last summary no longer stand. See the delta at the end."),)
    caveats = [Point(" ".join(parts.shared_caveats.values()))] if parts.shared_caveats else []
    return Section(
        "Executive summary",
        (*(verdict.headline() if verdict else ()), *points, *caveats),
        answer.prose,
        " ".join(filter(None, (decision, answer.intro))),
    )


def _dimensions(parts: Parts, elsewhere: Sequence[Section], stops: dict[str, str]) -> list[Section]:
    written = {question: _written(parts, question) for question in parts.state.questions}
    everything = (*elsewhere, *(section for sections in written.values() for section in sections))
    cited = [finding for point in points_in(everything) for finding in point.findings]
    shown = {name for finding in cited for name in (finding.id, *finding.claim.premises)}
    return [_dimension(parts, each, sections, shown, stops.get(each.id, "")) for each, sections in written.items()]


def _written(parts: Parts, question: Question) -> list[Section]:
    rows = (row for row in parts.draft.get("sections", ()) if row["question"] == question.id)
    sections = (Section(_heading(question, row["heading"]), parts.sentences(row["points"])) for row in rows)
    return list(filter(None, sections))


def _dimension(parts: Parts, question: Question, written: list[Section], shown: set[str], stop: str) -> Section:
    """Its sections of the draft, or its claims until there are any, and why it stopped."""
    own = [finding for finding in parts.ledger.usable() if finding.claim.question == question.id]
    rest = [finding for finding in own if finding.id not in shown and (finding.load_bearing or not written)]
    inner = [*written, Section("Also found" * bool(written), tuple(map(parts.claim, rest[:MOST_LISTED])))]
    empty = "Its claims are cited in other sections." if own else _none(parts, NOTHING, NOTHING)
    more = f"{len(rest) - MOST_LISTED} more claims are in digests/." * (len(rest) > MOST_LISTED)
    intro = ("" if written or rest else empty, stop, more)
    untitled = tuple(point for section in inner if not section.title for point in section.points)
    titled = tuple(section for section in inner if section.title)
    return Section(name_of(question), untitled, intro=" ".join(filter(None, intro)), sections=titled)


def _heading(question: Question, heading: str) -> str:
    """Nothing, if it would only repeat the dimension's."""
    return "" if question.text.startswith(heading) else heading


def _insights(parts: Parts) -> Section:
    points = parts.sentences(parts.draft.get("insights", ()))
    return Section("Cross-dimension insights", points, intro="" if points else _none(parts, "None was found."))


def _none(parts: Parts, judgment: str, unwritten: str = "None: no model wrote this report.") -> str:
    """What an empty section means depends on whether anyone tried to fill it."""
    if not parts.state.publication:
        return UNDER_WAY
    return judgment if parts.draft and parts.state.frame.worker != "extractive" else unwritten


def _contrary(parts: Parts) -> Section:
    attacks = [progress for progress in parts.state.tasks.values() if progress.task.role == "red-team"]
    points = (*(_attack(parts, progress) for progress in attacks if progress.settled), *parts.disputes().points)
    intro = "" if attacks else "None turned up. " * (not points) + "No red team ran to look for it (`--red-team on`)."
    return Section("Contrary evidence", points, intro=intro, sections=(_not_borne_out(parts),))


def _not_borne_out(parts: Parts) -> Section:
    """Whoever has read an import needs to know which of its sentences to unlearn."""
    imported = (f for f in parts.ledger.values() if parts.state.tasks[f.claim.task].task.role == "importer")
    failed = sorted((f for f in imported if not f.usable and not f.refuted), key=lambda f: not f.load_bearing)
    points = tuple(
        Point(f"“{f.claim.statement}”", (f,), label=parts.label(f), children=(Point(f"Why: {f.reason}"),))
        for f in failed[:MOST_LISTED]
    )
    more = f"{len(failed) - MOST_LISTED} more are in digests/." * (len(failed) > MOST_LISTED)
    return Section("Imported sentences that their sources do not bear out", points, intro=more)


def _attack(parts: Parts, progress: Progress) -> Point:
    children = tuple(map(parts.claim, writing.objections_of(progress, parts.ledger)))
    if not progress.result:
        children = (Point(f"Not tested: {failure_text(progress)}"),)
    elif not children:
        looked = " ".join(gap["text"] for gap in progress.data["gaps"][:2])
        effort = f"The red team read {count(len(progress.read), 'page')} and found nothing against it that held."
        children = (Point(f"{effort} {looked}".strip()),)
    return Point(f"Against “{progress.task.input['conclusion']}”", children=children)


def _recommendations(parts: Parts) -> Section:
    points = []
    for row in parts.draft.get("recommendations", ()):
        for point in parts.sentences([row]):
            feeds = f" Feeds: {row['feeds']}." * (row["feeds"] != "none")
            bound = Point(f"Confidence: {parts.confidence(point)}.{feeds}")
            points.append(replace(point, children=(*point.children, bound)))
    return Section("Recommendations", tuple(points), intro="" if points else _none(parts, "None was made."))


def open_questions(parts: Parts) -> dict[str, str]:
    """Each one, with why it is open or what would answer it."""
    state, unanswered = parts.state, parts.unanswered()
    found = {question.text: " ".join(reasons) for question, reasons in unanswered.items() if question != OTHER}
    found = (verdict.open_gates() if (verdict := _verdict(parts)) else {}) | found
    for code, stop in rounds.last_stops(state).items():
        leads = stop["leads"][:MOST_LEADS] if stop["why"] in ("cap", "valve") else []
        if stop["why"] == "valve" and not leads and code not in {question.id for question in unanswered}:
            leads = [f"What further rounds on {code} would find"]
        found |= dict.fromkeys(leads, f"Not followed up. To do so: `--intent deepen --dimension {code}`.")
    noted = (note for note in state.notes if note["kind"] == "question")
    return found | {note["text"]: f"Noted on {note['at'][:10]}." for note in noted}


def _open_questions(parts: Parts) -> Section:
    if not parts.state.publication:
        return Section("Open questions", intro=UNDER_WAY)
    points = tuple(
        Point(question, children=(Point(why),) * bool(why)) for question, why in open_questions(parts).items()
    )
    return Section("Open questions", points, intro="" if points else "None.")


def _source_notes(parts: Parts, sections: Sequence[Section]) -> Json:
    """A source is described by the first claim that rests on it, and has the confidence of the best sentence."""
    notes: dict[str, Json] = {"": {"Finding": "", "Accessed": "", "Confidence": ""}}
    statements = {item: f.claim.statement for f in reversed(parts.ledger.usable()) for item in f.support}
    for point in points_in(sections):
        confidence = parts.confidence(point)
        for item in point.evidence:
            first = {
                "Finding": shorten(statements.get(item, item.quote), 200),
                "Accessed": parts.state.sources[item.source].at[:10] if item.grade == "matched" else "not read",
                "Confidence": confidence,
            }
            note = notes.setdefault(item.source, first)
            note["Confidence"] = max(note["Confidence"], confidence, key=standing.CONFIDENCE.index)
    for ref, note in notes.items():
        note["Confidence"] += f" ({remark})" if (remark := parts.paper_note(ref)) else ""
    return notes
