"""The eight sections of research.md, and the deltas that later phases append."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from surefoot.engine.workflow import ledger_of
from surefoot.evidence.states import Ledger
from surefoot.model import Json, Question
from surefoot.report.answer import answer_text
from surefoot.report.outline import Mark, Point, Report, Section, points_in
from surefoot.report.progress import failure_text
from surefoot.state import Progress, State
from surefoot.steps import reporting
from surefoot.steps.tasks import fair_share
from surefoot.text import count, shorten
from surefoot.workflows.deep_recon import account, phase, rounds, sections, standing, writing
from surefoot.workflows.deep_recon.parts import MOST_LISTED, Parts
from surefoot.workflows.deep_recon.settings import GATES, OTHER, name_of, settings
from surefoot.workflows.deep_recon.verdict import Verdict

UNDER_WAY = "Not yet written: the run is under way."
NOTHING = "Nothing was established. See Open questions."
NO_INSIGHT = "Read together, the dimensions add nothing to their own findings."
MEDIUM = "Confidence is medium unless marked: a credible source stands behind each, short of full verification."
MOST_LEADS = 3  # of one dimension, among the open questions
MOST_LEADING = 5  # claims, in a summary that nobody wrote
CONFIDENCE_TONES = {"low": "unverified", "medium": "checked", "high": "verified"}


def outline(state: State, ledger: Ledger) -> Report:
    frame, parts = state.frame, Parts(state, ledger)
    title = f"{frame.pack['name']} research: {frame.question}"
    if not has_report(state):
        return Report(title, (), (Section("Draft", (Point(account.DRAFTED),)),))
    head, deltas = [] if _is_theirs(state) else _head(parts), account.deltas(parts)
    every = (*head, account.staleness_map(parts, (*head, *deltas)), account.method(parts), *deltas)
    first = standing.taken_over(state).get("last_number", 0) + 1
    return Report(title, tuple(account.banners(parts)), every, _source_notes(parts, every), first, parts.proof)


def handoff(state: State, folder: Path) -> str:
    """The summary, or whatever a report without one opens with."""
    if not has_report(state) or _is_theirs(state):
        report = outline(state, ledger_of(state))
        return answer_text(next(filter(None, report.sections)), report.banners, state, folder)
    parts = Parts(state, ledger_of(state))
    answer = _answer(parts)
    text = answer_text(answer, tuple(account.banners(parts)), state, folder, parts.proof)
    return "\n\n".join(filter(None, [_headline(parts), answer.intro, text]))


def _verdict(parts: Parts) -> Verdict | None:
    return Verdict(parts, parts.selection) if parts.selection else None


def _head(parts: Parts) -> list[Section]:
    """The sections that come before the source appendix."""
    verdict, summary = _verdict(parts), _summary(parts)
    chosen = [_written(parts, sections.VERDICT), verdict.evidence(), verdict.left_out()] if verdict else []
    insights = _written(parts, sections.INSIGHTS, (verdict and verdict.trade_off()) or NO_INSIGHT)
    closing = (insights, _contrary(parts), _recommendations(parts))
    known = sections.titles(parts.state)
    further = [_written(parts, title) for title in parts.written if title not in known]
    inner = (*chosen[:1], *_dimensions(parts, (summary, *chosen, *closing, *further)), *further, *chosen[1:])
    findings = Section("Findings by dimension", intro="" if any(inner) else "None yet.", sections=inner)
    return [summary, findings, *closing, _open_questions(parts)]


def _written(parts: Parts, title: str, otherwise: str = "") -> Section:
    if points := parts.written.get(title):
        return Section(title, points, written=True)
    return Section(title, intro=_none(parts, otherwise) if otherwise else "")


def _headline(parts: Parts) -> str:
    verdict = _verdict(parts)
    return " ".join([*([verdict.headline()] if verdict else []), *parts.shared_caveats.values()])


def _summary(parts: Parts) -> Section:
    """A selection leads with its pick and its matrix, and the reasons follow."""
    decision = parts.chosen.decision
    decision = f"Decision: {decision}{'' if decision[-1] in '.?!' else '.'}" if decision else ""
    if not parts.draft.units and not parts.state.publication:
        return Section(sections.SUMMARY, intro=f"{decision} {UNDER_WAY}".strip())
    answer, intro = _answer(parts), f"{decision} {_headline(parts)}".strip()
    if (verdict := _verdict(parts)) and (matrix := verdict.matrix()):
        return Section(sections.SUMMARY, intro=intro, sections=(matrix, replace(answer, title="The reasons")))
    return replace(answer, intro=f"{intro} {answer.intro}".strip())


def _answer(parts: Parts) -> Section:
    if answer := _written(parts, sections.SUMMARY):
        return answer
    best = fair_share((finding for finding in parts.ledger.values() if finding.answers), MOST_LEADING)
    if best:
        why = "Nothing stands of the last summary." if parts.draft.units else "No writer summed up."
        return Section(sections.SUMMARY, tuple(map(parts.claims, best)), intro=f"{why} The leading claims:")
    is_outage = parts.state.unsearched or any(progress.task.access != "none" for progress in parts.state.failed)
    return Section(sections.SUMMARY, intro=reporting.OUTAGE if is_outage else reporting.NOTHING)


def _dimensions(parts: Parts, elsewhere: Sequence[Section]) -> list[Section]:
    written = {question: _written(parts, name_of(question)) for question in parts.state.questions}
    cited = [finding for point in points_in((*elsewhere, *written.values())) for finding in point.findings]
    shown = {name for finding in cited for name in (finding.id, *finding.claim.premises)}
    return [_dimension(parts, each, section, shown) for each, section in written.items()]


def _dimension(parts: Parts, question: Question, written: Section, shown: set[str]) -> Section:
    """Its section of the draft, or its claims until there is one."""
    own = [finding for finding in parts.ledger.usable() if finding.claim.question == question.id]
    is_told = bool(written or (parts.selection and parts.draft.units))
    rest = [finding for finding in own if finding.id not in shown and (finding.load_bearing or not is_told)]
    points = tuple(map(parts.claims, rest[:MOST_LISTED]))
    more = f"{len(rest) - MOST_LISTED} more claims are in digests/." if len(rest) > MOST_LISTED else ""
    if written:
        return replace(written, intro=more, sections=(Section("Also found", points),))
    if parts.selection and not rest:
        return Section("")  # The table of evidence has it, or the open questions do.
    empty = "" if rest else "Its claims are cited in other sections." if own else _none(parts, NOTHING, NOTHING)
    return Section(name_of(question), points, intro=empty or more)


def _contrary(parts: Parts) -> Section:
    attacks = [progress for progress in parts.state.tasks.values() if progress.task.role == "red-team"]
    disputes = parts.shared.disputes().points
    points = (*(_attack(parts, progress) for progress in attacks if progress.settled), *disputes)
    said = [] if points else ["No claim here is disputed."]
    if any("objection" in point.text.casefold() for point in parts.written.get(sections.VERDICT, ())):
        said.append("The strongest objection to the pick is under Verdict.")
    why = ": it was given no conclusion" if writing.most_conclusions(parts.chosen) else " (`--red-team on`)"
    intro = " ".join([*said, f"No red team ran to look for more{why}."])
    inner = _retracted(parts), _not_borne_out(parts)
    return Section("Contrary evidence", points, intro="" if attacks else intro, sections=inner)


def _retracted(parts: Parts) -> Section:
    points = []
    for name, said in parts.state.retractions.items():
        if finding := parts.ledger.find(name):
            point = account.fallen(parts, finding, f"“{finding.claim.statement}”")
            instead = (Point(f"Right, by your word: {said['instead']}"),) if said.get("instead") else ()
            points.append(replace(point, children=(*point.children, *instead)))
    return Section("Retracted", tuple(points))


def _not_borne_out(parts: Parts) -> Section:
    """Whoever has read an import needs to know which of its sentences to unlearn."""
    imported = (f for f in parts.ledger.values() if parts.state.tasks[f.claim.task].task.role == "importer")
    failed = sorted((f for f in imported if not f.usable and not f.refuted), key=lambda f: not f.load_bearing)
    points = tuple(account.fallen(parts, f, f"“{f.claim.statement}”") for f in failed[:MOST_LISTED])
    more = f"{len(failed) - MOST_LISTED} more are in digests/." if len(failed) > MOST_LISTED else ""
    return Section("Imported sentences that their sources do not bear out", points, intro=more)


def _recommendations(parts: Parts) -> Section:
    """Each has the confidence of the weakest claim behind it. Where several have the usual one, that is said once."""
    section = _written(parts, sections.RECOMMENDATIONS, "None was made.")
    levels = [parts.confidence(point) if point.findings else "" for point in section.points]
    usual = "medium" if levels.count("medium") > 1 and all(levels) else ""

    def rated(point: Point, level: str) -> Point:
        mark = () if level in ("", usual) else (Mark(CONFIDENCE_TONES[level], f"{level} confidence"),)
        return replace(point, marks=(*point.marks, *mark))

    return replace(section, points=tuple(map(rated, section.points, levels)), intro=MEDIUM if usual else section.intro)


def open_questions(parts: Parts) -> list[Point]:
    """Each one, with why it is open or what would answer it."""
    state, verdict, unanswered = parts.state, _verdict(parts), _unanswered(parts)
    found = (verdict.open_gates() if verdict else {}) | {each.text: " ".join(why) for each, why in unanswered.items()}
    own = {point.unit.id: point for point in parts.written.get(sections.OPEN, ()) if point.unit and point.text}
    for code, stop in rounds.last_stops(state).items():
        if own and stop["why"] == "cap":
            continue  # The writer had the leads, and has put what matters of them as questions.
        leads = stop["leads"][:MOST_LEADS] if stop["why"] in ("cap", "valve") else []
        if stop["why"] == "valve" and not leads and code not in {question.id for question in unanswered}:
            leads = [f"What further rounds on {code} would find"]
        more = (
            f", nor {count(left, 'further lead')} in digests/" if (left := len(stop["leads"]) - MOST_LEADS) > 0 else ""
        )
        found |= dict.fromkeys(leads, f"Not followed up{more}. To do so: `--intent deepen --dimension {code}`.")
    found |= {note["text"]: f"Noted on {note['at'][:10]}." for note in state.notes if note["kind"] == "question"}
    items = sections.items(point.unit for point in own.values() if point.unit)
    told = ([replace(own[unit.id], unit=None) for unit in item] for item in items)
    listed = [Point(question, children=(Point(why),)) for question, why in found.items()]
    return [*listed, *(replace(first, children=tuple(rest)) for first, *rest in told)]


def _unanswered(parts: Parts) -> dict[Question, tuple[str, ...]]:
    """The dimensions that no claim answers. A gate is open for each candidate by itself."""
    answered = {code for finding in parts.ledger.values() if finding.answers for code in finding.questions}
    if parts.selection:
        judged = {criterion for _, criterion in parts.selection.cells}
        answered |= {question.id for question in parts.state.questions if name_of(question) in judged}
    return parts.shared.unanswered([*answered, OTHER.id, GATES.id])


def _open_questions(parts: Parts) -> Section:
    if not parts.state.publication:
        return Section(sections.OPEN, intro=UNDER_WAY)
    points = tuple(open_questions(parts))
    return Section(sections.OPEN, points, intro="" if points else "None.")


def _is_theirs(state: State) -> bool:
    """Another tool's report keeps its own sections, until a writer of ours has had something to add."""
    return bool(standing.taken_over(state).get("report")) and not phase.results(state, "writer")


def has_report(state: State) -> bool:
    """A folder that has only been drafted for has none."""
    return bool({settings(state.frame).intent, *phase.intents(state)} - {"draft"})


def _none(parts: Parts, judgment: str, unwritten: str = "None: no model wrote this report.") -> str:
    """What an empty section means depends on whether anyone tried to fill it."""
    if not parts.state.publication:
        return UNDER_WAY
    return judgment if parts.draft.units and parts.state.frame.worker != "extractive" else unwritten


def _attack(parts: Parts, progress: Progress) -> Point:
    children = tuple(map(parts.claims, writing.objections_of(progress, parts.ledger)))
    if not progress.result:
        children = (Point(f"Not tested: {failure_text(progress)}"),)
    elif not children:
        looked = " ".join(gap["text"] for gap in progress.data["gaps"][:2])
        effort = f"The red team read {count(len(progress.read), 'page')} and found nothing against it that held."
        children = (Point(f"{effort} {looked}".strip()),)
    return Point(f"Against “{progress.task.input['conclusion']}”", children=children)


def _source_notes(parts: Parts, every: Sequence[Section]) -> Json:
    """A source is described by the first claim that rests on it, and has the confidence of the best sentence."""
    notes: dict[str, Json] = {"": {"Finding": "", "Accessed": "", "Confidence": ""}}
    statements = {item: f.claim.statement for f in reversed(parts.ledger.usable()) for item in f.support}
    for point in points_in(every):
        confidence = parts.confidence(point)
        # The proof narrows a quote to its deciding words, which no claim then holds.
        cited = {item.source: f.claim.statement for f in reversed(point.findings) for item in f.support}
        for item in point.evidence:
            first = {
                "Finding": shorten(statements.get(item) or cited.get(item.source, item.quote), 200),
                "Accessed": parts.state.sources[item.source].at[:10] if item.grade == "matched" else "not read",
                "Confidence": confidence,
            }
            note = notes.setdefault(item.source, first)
            note["Confidence"] = max(note["Confidence"], confidence, key=standing.CONFIDENCE.index)
    for ref, note in notes.items():
        note["Confidence"] += f" ({remark})" if (remark := parts.paper_note(ref)) else ""
    return notes
