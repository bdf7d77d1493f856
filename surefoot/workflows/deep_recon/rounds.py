"""Researching the dimensions in rounds. Each stops on coverage, novelty exhaustion or its cap, and says which."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from string import ascii_lowercase

from surefoot.engine.schemas import flag, many, question_id, record, text
from surefoot.evidence.states import Finding, Ledger
from surefoot.model import Frame, Json, Permit, Question, Task, Terms
from surefoot.slug import slug
from surefoot.state import Progress, State, seconds
from surefoot.steps import planner
from surefoot.steps import roles as shared
from surefoot.steps import tasks as steps
from surefoot.workflows.deep_recon import phase, project, selection, standing
from surefoot.workflows.deep_recon.settings import FIT, Errand, Settings, name_of, role_file, settings

MOST_CALLS = 20  # for one worker, or for each of its candidates
CALLS_A_QUESTION = 5  # about one candidate
SOURCES_WHEN_STRAIGHTFORWARD = 4
LEAN_GATHERERS = 3  # researchers, and the reader of the code if there is one
MOST_KNOWN = 30  # claims shown to a researcher
VALVE = 1.5  # times the longest estimate
ANGLES = (
    "the authority: the maker's documentation, standards, filings, original papers",
    "practitioners: postmortems, issue threads, accounts of adopting or leaving it",
    "independent measurement: tests, audits, surveys and statistics by third parties",
    "critics and rivals: where it fails, and what is used instead",
)
STOPS = {
    "coverage": "on coverage: its questions were answered and its key claims checked",
    "novelty": "on novelty exhaustion: the round brought no new load-bearing claim or lead",
    "cap": "at its cap of rounds, so there may be more to find",
    "valve": "early, by the stop-and-write valve",
    "failed": "because its researchers handed in no result",
    "empty": "because no candidate was left to research",
}


@dataclass(frozen=True)
class Lane:
    """One worker's part of a round."""

    name: str
    questions: tuple[Question, ...]
    sources: int
    given: Json
    gates: Sequence[str] = ()
    least_calls: int = 0

    @property
    def calls(self) -> int:
        """The pages, and a search for every two."""
        calls = min(self.sources + math.ceil(self.sources / 2), max(MOST_CALLS, self.sources + 2))
        return max(calls, self.least_calls)


def _lanes(chosen: Settings, questions: Sequence[Question], finalists: Sequence[str]) -> list[Lane]:
    sources, every = chosen.sources, tuple(questions)
    name = every[0].id if len(every) == 1 else "all"
    if chosen.intent == "amend":
        return [lane for errand in chosen.amendment.errands if (lane := _errand(chosen, errand, every)).questions]
    if chosen.topology == "straightforward":
        sources = min(sources, SOURCES_WHEN_STRAIGHTFORWARD)
        return [Lane(name, every, sources, {"candidates": list(finalists)}, chosen.gates)]
    if chosen.selects:
        lean = LEAN_GATHERERS - 1 if chosen.reads_code else LEAN_GATHERERS
        hands = steps.deal(finalists, lean if chosen.is_lean else len(finalists))
        return [_about(chosen, hand, every, chosen.gates) for hand in hands]
    if chosen.topology == "breadth-first":
        return [Lane(question.id, (question,), sources, {}) for question in every]
    total = sources * len(every)
    angles = ANGLES[: min(chosen.concurrency, total)]
    shares = [min(len(share), sources) for share in steps.deal(range(total), len(angles))]
    return [Lane(name, every, share, {"look_only_in": angle}) for angle, share in zip(angles, shares, strict=True)]


def _errand(chosen: Settings, errand: Errand, questions: Sequence[Question]) -> Lane:
    wanted = tuple(
        each for each in questions if each.id in errand.dimensions or (chosen.reads_code and each.id == FIT.id)
    )
    return _about(chosen, [errand.candidate], wanted, errand.gates)


def _about(chosen: Settings, candidates: Sequence[str], questions: tuple[Question, ...], gates: Sequence[str]) -> Lane:
    """A candidate is asked every question at once, so its calls follow their number, unless the user set the pages."""
    names = " and ".join(candidates)
    each = 0 if chosen.caps_pages else min(CALLS_A_QUESTION * len(questions), MOST_CALLS)
    sources, calls = chosen.sources * len(candidates), each * len(candidates)
    return Lane(slug(names or FIT.id), questions, sources, {"only_about": names}, gates, calls)


def planned_calls(chosen: Settings) -> list[int]:
    """Of each researcher of a round."""
    finalists = len(chosen.candidates) if len(chosen.candidates) > 1 else selection.MOST_FINALISTS
    lanes = _lanes(chosen, chosen.dimensions, ascii_lowercase[: min(finalists, selection.MOST_FINALISTS)])
    return [lane.calls for lane in lanes]


def needs_plan(frame: Frame) -> bool:
    chosen = settings(frame)
    return not chosen.is_lean and (chosen.topology != "straightforward" or bool(frame.context))


def plan(state: State) -> list[Task]:
    """The one task that sees the decision and the user's context, and so the one that may shape the questions."""
    frame, questions = state.frame, tuple(phase.dimensions(state))
    given = {"question": frame.question, "most_questions": 2 * len(questions)}
    given |= {key: frame.options[key] for key in ("decision", "gate", "candidate") if key in frame.options}
    return [Task("plan", "planner", "Aim the dimensions", questions=questions, input=given, sees_context=True)]


def active(state: State, number: int) -> list[Question]:
    if number == 1:
        return [each for each in phase.dimensions(state) if each.id != FIT.id or project.questions_for_the_web(state)]
    before = phase.outcome(state, f"r{number - 1}-stops") or {}
    return [
        question for question in phase.dimensions(state) if question.id in before and not before[question.id]["why"]
    ]


def research(state: State, number: int) -> list[Task]:
    if not (questions := active(state, number)):
        return []
    ledger, chosen = standing.grade(state), settings(state.frame)
    finalists = selection.screen(state, ledger).finalists if chosen.selects else ()
    return [_task(state, ledger, lane, number) for lane in _lanes(chosen, questions, finalists)]


def _task(state: State, ledger: Ledger, lane: Lane, number: int) -> Task:
    frame, chosen, wanted = state.frame, settings(state.frame), {question.id for question in lane.questions}
    aimed = [row for row in state.rows(phase.named(state, "plan"), "questions") if row["dimension"] in {*wanted, "all"}]
    known = [f for f in ledger.usable() if f.questions & wanted and steps.is_from_web(f)]
    needs = project.questions_for_the_web(state) if FIT.id in wanted or chosen.intent == "deepen" else []
    # A preset's number only sizes the calls: an index page must not shut out the page that it points to.
    most_pages = lane.sources if chosen.caps_pages else 0
    given = {
        "topic": frame.question,
        **lane.given,
        "hard_gates": list(lane.gates),
        "in_particular": [*(row["text"] for row in aimed if row["text"] != frame.question), *needs],
        "queries_to_try": [query for row in aimed for query in row["queries"]] if number == 1 else [],
        "follow_in_this_order": _to_follow(state, ledger, lane, number - 1),
        "known_already": [finding.claim.statement for finding in steps.fair_share(known, MOST_KNOWN)],
        **steps.earlier_findings(state),
        "most_pages": most_pages,
        "claim_classes": standing.claim_classes(state),
    }
    title = lane.given.get("only_about") or ", ".join(map(name_of, lane.questions))
    task = Task(f"{lane.name}-r{number}", "researcher", title, "web", lane.calls, lane.questions)
    given = {key: value for key, value in given.items() if value}
    own = Terms(may_experiment=chosen.may_experiment and not chosen.selects)  # In a selection, the scorer proposes.
    return replace(task, input=given, settings=own, permit=Permit(max_sources=most_pages))


def _round(state: State, number: int) -> list[Progress]:
    return phase.in_step(state, f"research-r{number}")


def _to_follow(state: State, ledger: Ledger, lane: Lane, number: int) -> list[str]:
    """What the last round left for this lane, contradictions first."""
    wanted = {question.id for question in lane.questions}
    tasks = [p for p in _round(state, number) if p.task.input.get("only_about") == lane.given.get("only_about")]
    leads = [lead for progress in tasks for lead in progress.data.get("leads", ()) if lead["question"] in wanted]
    leads.sort(key=lambda lead: not lead["contradiction"])
    disputed = [f for f in ledger.usable() if f.counter and f.questions & wanted and steps.is_from_web(f)]
    return [
        *(f"Sources disagree; find what settles it: {finding.claim.statement}" for finding in disputed if number),
        *(f"{lead['ask']} {lead.get('where', '')}".strip() for lead in leads),
    ]


def stops(state: State, number: int) -> Json:
    """For each dimension of the round: `why` it stops, or nothing if it goes on, and the `leads` that are left."""
    ledger, found = standing.grade(state), {}
    for question in active(state, number):
        tasks = [progress for progress in _round(state, number) if question in progress.task.questions]
        leads = [lead["ask"] for p in tasks for lead in p.data.get("leads", ()) if lead["question"] == question.id]
        findings = [finding for finding in ledger.usable() if question.id in finding.questions]
        found[question.id] = {"round": number, "why": _why(state, question, tasks, findings, leads), "leads": leads}
        if not found[question.id]["why"] and number == settings(state.frame).most_rounds:
            found[question.id]["why"] = "cap"
        elif not found[question.id]["why"] and _is_valve_open(state):
            found[question.id]["why"] = "valve"
    return found


def _why(state: State, question: Question, tasks: list[Progress], findings: list[Finding], leads: list[str]) -> str:
    if not any(progress.result for progress in tasks):
        return "valve" if state.finishing else "failed" if tasks else "empty"
    key = [finding for finding in findings if finding.load_bearing]
    contradicted = any(lead["contradiction"] for p in tasks for lead in p.data.get("leads", ()) if lead["ask"] in leads)
    answered = all(question.id in progress.data.get("answered", ()) for progress in tasks)
    if answered and findings and not contradicted and all(_is_confirmed(state, finding) for finding in key):
        return "coverage"
    is_novel = any(finding.claim.task in {progress.task.id for progress in tasks} for finding in key)
    return "" if is_novel or leads else "novelty"


def _is_confirmed(state: State, finding: Finding) -> bool:
    """Checked as far as the level asks. Another round would not find the second source that its checker could not."""
    if finding.status == "verified" or finding.claim.kind == "absence":
        return True
    is_read = finding.status == "supported" and (finding.affirmed or state.frame.inline)
    is_strict = settings(state.frame).validation != "normal" and standing.needs_two_sources(state, finding)
    return is_read and not is_strict


def _is_valve_open(state: State) -> bool:
    """Counts the time that workers worked, so that a run picked up the next day has not overrun."""
    spans: dict[str, list[float]] = {}
    for progress in phase.tasks(state):
        stamps = filter(None, (progress.issued_at, progress.touched_at))
        spans.setdefault(progress.task.step, []).extend(map(seconds, stamps))
    worked = sum(max(times) - min(times) for times in spans.values() if times)
    limit = state.frame.options.get("stop_after", VALVE * max(state.frame.envelope.minutes, default=0))
    return bool(state.finishing) or worked > 60 * limit


def ended_early(state: State) -> bool:
    """Whether the valve stopped a dimension in this phase."""
    numbers = range(1, settings(state.frame).most_rounds + 1)
    found = (stop for number in numbers for stop in (phase.outcome(state, f"r{number}-stops") or {}).values())
    return any(stop["why"] == "valve" for stop in found)


def last_stops(state: State) -> dict[str, Json]:
    return {name: stop for found in phase.outcomes(state, "-stops") for name, stop in found.items()}


def _research_fields(task: Task) -> Json:
    lead = record(
        question=question_id(task),
        ask=text("what is still to be found out, as a question for the report's reader"),
        where=text("pages or queries to try", optional=True),
        contradiction=flag("two sources disagree on it"),
    )
    return {
        **shared.gathering_fields(task),
        **project.proposal_field(task),
        "leads": many(lead, "what another round should chase because it could change the answer; often none", most=6),
        "answered": many(question_id(task), "the questions on which more reading would change nothing", most=20),
    }


PLANNER = replace(planner.PLANNER, addendum=role_file("planner"))
RESEARCHER = replace(shared.RESEARCHER, fields=_research_fields)
