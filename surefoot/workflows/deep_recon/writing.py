"""From claims to a report: one Markdown draft, the red team, the proof, and one revision that answers both."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from surefoot.engine.attempts import Attempt
from surefoot.engine.schemas import many, record, text
from surefoot.engine.workflow import Checked
from surefoot.evidence.states import Finding, Ledger
from surefoot.model import Json, Question, Task, Terms, to_json
from surefoot.prose.drafts import patches
from surefoot.prose.drafts.units import Unit, compose, parse
from surefoot.report import markdown as md
from surefoot.state import Progress, State
from surefoot.steps import firewall
from surefoot.steps import roles as shared
from surefoot.steps import tasks as steps
from surefoot.steps.answering import to_repair
from surefoot.steps.author import author, draft_fields, take_draft
from surefoot.steps.draft import Draft, authors, unit_from
from surefoot.steps.proof import proof_tasks
from surefoot.text import DIGITS, shorten
from surefoot.workflows.deep_recon import phase, rounds, sections, selection, standing
from surefoot.workflows.deep_recon.settings import Settings, name_of, role_file, settings

RED_TEAM_CALLS = 8
SCORING = re.compile(r"\bscor(?:e|es|ed|ing)\b|\bout of (?:5|100)\b|/(?:5|100)\b", re.I)


def most_conclusions(chosen: Settings) -> int:
    """How many the red team attacks."""
    if chosen.red_team != "on" or not chosen.researches:
        return 0
    return 6 if chosen.validation == "max" else 3


def conclusions(state: State, ledger: Ledger) -> list[Json]:
    """What the summary and the recommendations say, as far as it stands."""
    draft = Draft(state, ledger, sections.standing_units(state))
    found = sections.by_title(state, draft.units)
    return [
        {"text": draft.statement(unit), "claims": unit.cites, "inference": bool(unit.mark), "under": title}
        for title in (sections.SUMMARY, sections.RECOMMENDATIONS)
        for unit in found.get(title, ())
        if unit.kind in ("sentence", "row") and not draft.objection(unit)
    ]


def write(state: State, questions: Sequence[Question], **more: object) -> list[Task]:
    """The writer of these dimensions. It is given the draft that stands, and changes what it has to."""
    frame, chosen, ledger = state.frame, settings(state.frame), standing.grade(state)
    if not (questions and ledger.usable()):
        return []
    given = standing.digest(state, ledger)
    found = selection.select(state, ledger) if chosen.selects else None
    own = {
        "decision": chosen.decision,
        "headings": {question.id: name_of(question) for question in questions},
        "documents_to_feed": list(frame.pack["feeds"]),
        "most_conclusions": most_conclusions(chosen),
        "selection": found and found.standings | {"decided_by": list(dict.fromkeys(c for _, c in found.deciding))},
        "leads_not_followed": [lead for stop in rounds.last_stops(state).values() for lead in stop["leads"]],
        "earlier_draft": "" if authors(state) else compose(sections.standing_units(state)),
        **{key: frame.config.get(key) for key in ("audience", "doc_standards")},
    }
    task = Task(
        "write",
        "writer",
        "Write the report",
        questions=tuple(questions),
        claims=tuple(claim.id for claim in state.claims),
        input=given | {name: value for name, value in (own | more).items() if value},
        settings=Terms(request=(*_request(chosen), *sections.titles(state))),
        sees_context=bool(frame.context),
        revises=tuple(authors(state)),
    )
    return [task]


def _request(chosen: Settings) -> list[str]:
    return list(filter(None, [chosen.decision, *chosen.gates, *chosen.candidates]))


def _fields(task: Task) -> Json:
    fields = {"markdown": draft_fields(task)["markdown"]}
    if most := task.input.get("most_conclusions"):
        about = "your main conclusions, each clear alone, with no evidence and nothing private; they go to the web"
        fields["conclusions"] = many(record(text=text()), about, most=most)
    return fields


def _take(attempt: Attempt, data: Json) -> Checked:
    state, task = attempt.run.state, attempt.task
    before = sections.by_title(state, sections.standing_units(state))
    is_outdated = sections.written_for(state) != task.input.get("selection", {}).get("pick", "")
    markdown = data["markdown"]
    if markdown and not patches.is_patch(markdown):
        kept = {title: units for title, units in before.items() if not (is_outdated and title in sections.CONCLUDING)}
        markdown = _joined(kept | sections.by_title(state, parse(markdown)))
    attacked = [row["text"] for row in data.get("conclusions", ())]
    leaking = _leaks(attempt, attacked) if attacked else {}
    public = {"conclusions": [{"text": words} for words in attacked if words not in leaking]}
    checked = take_draft(attempt, data | public | {"markdown": markdown})
    if not checked.result:
        return checked
    units = list(map(unit_from, checked.result.data["units"]))
    summary = sections.by_title(state, units).get(sections.SUMMARY)
    if not summary or (is_outdated and summary == before.get(sections.SUMMARY)):
        return Checked(data, (f"markdown: write `## {sections.SUMMARY}`, for things as they stand now.",), usable=False)
    refused = dict(_refused(state, task, units))
    faults = [f"{name}: {fault}" for name, fault in refused.items()]
    faults += [
        f'conclusions ("{shorten(words, 50)}"): {what} is private. Reword it.' for words, what in leaking.items()
    ]
    faults += _left_out(task, sections.by_title(state, units), checked.result.data)
    marked = to_json([replace(unit, fault=refused.get(unit.id, unit.fault)) for unit in units])
    result = replace(checked.result, data=checked.result.data | {"units": marked})
    return replace(checked, faults=(*checked.faults, *faults), result=result)


def _leaks(attempt: Attempt, conclusions: list[str]) -> dict[str, str]:
    """A name is public if the web was told it, or has told it."""
    state = attempt.run.state
    chosen, found = settings(state.frame), filter(steps.is_from_web, standing.grade(state).usable())
    public = [*chosen.gates, *chosen.candidates, *(finding.claim.statement for finding in found)]
    return firewall.leaks(attempt.run, conclusions, public, chosen.decision)


def _left_out(task: Task, written: dict[str, list[Unit]], data: Json) -> Iterator[str]:
    if task.input.get("selection", {}).get("pick") and sections.VERDICT not in written:
        yield f"markdown: add `## {sections.VERDICT}`: when another wins, the strongest objection, the cheapest hedge."
    if task.input.get("most_conclusions") and not task.revises and not data.get("conclusions"):
        yield "conclusions: give your main ones, or the red team has nothing to attack."


def _joined(parts: dict[str, list[Unit]]) -> str:
    """A section that a later draft leaves out stays as it was."""
    ordered = sorted(parts, key=lambda title: title != sections.SUMMARY)
    return md.join(*(f"## {md.escape(title)}\n\n{compose(parts[title])}" for title in ordered))


def _refused(state: State, task: Task, units: Sequence[Unit]) -> Iterator[tuple[str, str]]:
    ledger = standing.grade(state)
    for unit in (unit for unit in units if unit.kind != "code"):
        if "selection" in task.input and unit.mark and SCORING.search(unit.plain) and DIGITS.search(unit.plain):
            yield unit.id, "the engine prints every score and total. Give the reason instead."
    insights = sections.by_title(state, units).get(sections.INSIGHTS, [])
    for item in sections.items(insights):
        cited = (ledger.find(name) for unit in item for name in unit.cites)
        if len({finding.claim.question for finding in cited if finding}) < 2:
            fix = "an insight cites claims of two dimensions or more. Move this to its section."
            yield from ((unit.id, fix) for unit in item)


def red_team(state: State) -> list[Task]:
    """Each sceptic gets one conclusion and a budget: no claim, quote or source."""
    frame, chosen, written = state.frame, settings(state.frame), phase.current_results(state, "writer")
    if not written or rounds.ended_early(state):
        return []
    # The summary may speak of the user's own affairs, which must not reach the web.
    is_private = frame.context or frame.scope or chosen.decision or chosen.stated
    new = new_conclusions(state, standing.grade(state))
    rows = written[-1].data.get("conclusions") or ([] if is_private else new)
    given = {"topic": frame.question, "claim_classes": standing.claim_classes(state)}
    return [
        Task("red-team-r1", "red-team", "Attack it", "web", RED_TEAM_CALLS, input={"conclusion": row["text"], **given})
        for row in (rows[: most_conclusions(chosen)] if new else ())
    ]


def new_conclusions(state: State, ledger: Ledger) -> list[Json]:
    if not phase.current_results(state, "writer"):
        return []
    earlier = {row["text"] for row in phase.outcome(state, "before")["conclusions"]}
    return [row for row in conclusions(state, ledger) if row["text"] not in earlier]


def objections_of(progress: Progress, ledger: Ledger) -> list[Finding]:
    found = (ledger.find(claim.id) for claim in progress.result.claims) if progress.result else ()
    return [finding for finding in found if finding and finding.answers]


def objections(state: State, ledger: Ledger) -> list[Finding]:
    return [finding for progress in phase.tasks(state, "red-team") for finding in objections_of(progress, ledger)]


def prove(state: State, after: str) -> list[Task]:
    """Reviewers for what is unread, if the step `after` wrote anything."""
    if not any(progress.result for progress in phase.in_step(state, after)):
        return []
    chosen = settings(state.frame)
    said = {"To decide": chosen.decision, "Required of the winner": "; ".join(chosen.gates)}
    said["Candidates"] = ", ".join(chosen.candidates)
    given = [f"({label}: {words})" for label, words in said.items() if words]
    tasks = proof_tasks(Draft(state, standing.grade(state)), shards=int(chosen.is_lean), given=given)
    # The claims have their classes already.
    return [replace(t, id="proof", input={k: v for k, v in t.input.items() if k != "claim_classes"}) for t in tasks]


def revise(state: State) -> list[Task]:
    ledger, writers = standing.grade(state), phase.current_results(state, "writer")
    attacks = [
        {"conclusion": progress.task.input["conclusion"], "claims": [steps.claim_row(f, quotes=True) for f in found]}
        for progress in phase.tasks(state, "red-team")
        if (found := objections_of(progress, ledger))
    ]
    failed = to_repair(Draft(state, ledger))
    # A draft that format 1 left unfinished has no units to prove until it is written again.
    if not (writers and (attacks or failed or not authors(state))):
        return []
    return write(state, writers[0].task.questions, objections=attacks, to_repair=failed, most_conclusions=0)


WRITER = replace(
    author(role_file("writer")),
    fields=_fields,
    take=_take,
    example={"markdown": "## Executive summary\n\nOne object may hold at most 5 TB [@limits-r1-1.1]."},
)
RED_TEAM = replace(shared.RESEARCHER, reviews=True, addendum=role_file("red-team"))
