"""From claims to sentences: the writer, the red team, one revision, and a last check that rewrites nothing."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from surefoot.engine.workflow import Step
from surefoot.evidence.states import Finding, Ledger
from surefoot.model import Json, Question, Task
from surefoot.state import Progress, State
from surefoot.steps import tasks as steps
from surefoot.text import shorten
from surefoot.turns import in_turns
from surefoot.workflows.deep_recon import checking, phase, rounds, selection, standing
from surefoot.workflows.deep_recon.settings import Settings, settings

VERDICT_PARTS = ("runner_up_wins_when", "objection", "hedge")
CONCLUDING = ("answer", "insights", "recommendations", *VERDICT_PARTS)  # what a draft says beyond one dimension
RED_TEAM_CALLS = 8
MOST_SENTENCES = 80  # in one check
MOST_PASSAGES = 12  # for one sentence


def most_conclusions(chosen: Settings) -> int:
    """How many the red team attacks."""
    is_on = chosen.red_team.value == "on" and chosen.intent in ("run", "deepen")
    return (6 if chosen.validation.value == "max" else 3) * is_on


def draft(state: State) -> Json:
    """Every draft laid over the one before: each replaces only the dimensions that it was asked to write."""
    merged: Json = {}
    for progress in phase.results(state, "writer"):
        data, asked = progress.data, {question.id for question in progress.task.questions}
        for key in ("sections", "open"):
            merged[key] = [row for row in merged.get(key, ()) if row["question"] not in asked] + data[key]
        if not data.get("conclusions_stand"):
            merged |= {key: data.get(key, []) for key in (*CONCLUDING, "remember")}
            merged["pick"] = progress.task.input.get("selection", {}).get("pick", "")
        for key in ("dropped_links", "dropped_sentences"):
            merged[key] = merged.get(key, 0) + data.get(key, 0)
    return merged


def sentences(written: Json) -> list[Json]:
    points = [point for section in written.get("sections", ()) for point in section["points"]]
    return [*(row for key in CONCLUDING for row in written.get(key, ())), *points]


def write(state: State, questions: Sequence[Question], **more: object) -> list[Task]:
    frame, chosen, ledger = state.frame, settings(state.frame), standing.grade(state)
    earlier = (phase.outcome(state, "before") or {}).get("conclusions")
    given = {
        "decision": frame.options.get("decision"),
        "wants_recommendations": True,
        "documents_to_feed": list(frame.pack["feeds"]),
        "most_conclusions": most_conclusions(chosen),
        "selection": _selection(state, ledger) if chosen.selects else None,
        "earlier_conclusions": [row["text"] for row in earlier or ()],
        **more,
    }
    request = [frame.options.get("decision", ""), *chosen.gates, *chosen.candidates]
    own = {"request": request + [question.text for question in state.questions]}
    tasks = steps.writing_tasks(state, **given) if questions else []
    return [replace(task, questions=tuple(questions), settings=own) for task in tasks]


def _selection(state: State, ledger: Ledger) -> Json:
    """The verdict without its totals, which the engine prints."""
    found = selection.select(state, ledger)
    outcome = found.outcome
    return {
        "pick": found.pick,
        "ranking": [total.name for total in outcome.ranking],
        "cut_by_a_gate": {each.name: each.gates_with("fail") for each in outcome.cut},
        "gates_not_confirmed": {each.name: each.gates_with("unknown") for each in found.matrix.candidates},
        "decided_by": list(dict.fromkeys(criterion for _, criterion in found.deciding)),
    }


def challenge_steps(state: State) -> Iterator[Step]:
    if most_conclusions(settings(state.frame)):
        yield checking.work(state, "red-team", _red_team)
        yield steps.liveness_gate(phase.named(state, "red-team-links"))
        yield checking.verify_step(state, "red-team", objections)
        yield checking.work(state, "revise", _revise, closing=True)


def _red_team(state: State) -> list[Task]:
    """Each sceptic gets one conclusion and a budget: no claim, quote or source."""
    if rounds.ended_early(state):
        return []
    written = [progress.data for progress in phase.current_results(state, "writer")]
    # The summary may speak of the user's own affairs, which must not reach the web.
    private = state.frame.context or state.frame.options.get("decision")
    rows = [row for data in written for row in data["conclusions"] or ([] if private else data["answer"])]
    given = {"topic": state.frame.question, "claim_classes": standing.claim_classes(state)}
    return [
        Task("red-team-r1", "red-team", "Attack it", "web", RED_TEAM_CALLS, input={"conclusion": row["text"], **given})
        for row in rows[: most_conclusions(settings(state.frame))]
        if not written[-1].get("conclusions_stand")
    ]


def objections_of(progress: Progress, ledger: Ledger) -> list[Finding]:
    found = (ledger.find(claim.id) for claim in progress.result.claims) if progress.result else ()
    return [finding for finding in found if finding and finding.answers]


def objections(state: State, ledger: Ledger) -> list[Finding]:
    return [finding for progress in phase.tasks(state, "red-team") for finding in objections_of(progress, ledger)]


def _revise(state: State) -> list[Task]:
    ledger = standing.grade(state)
    attacks = [
        {"conclusion": progress.task.input["conclusion"], "claims": [steps.claim_row(f, quotes=True) for f in found]}
        for progress in phase.tasks(state, "red-team")
        if (found := objections_of(progress, ledger))
    ]
    if not attacks:
        return []
    first = phase.tasks(state, "writer")[0]
    earlier = {key: rows for key, rows in first.data.items() if key in (*CONCLUDING, "sections", "open")}
    return write(state, first.task.questions, your_draft=earlier, objections=attacks, most_conclusions=0)


def proofread_texts(state: State) -> set[str]:
    return {text for progress in phase.results(state, "proofreader") for text in progress.data["proofread"]}


def unread_sentences(state: State, ledger: Ledger) -> dict[str, Json]:
    """By text. A sentence that is a claim word for word, and was read blind as one, needs no second reading."""
    read = proofread_texts(state) | {finding.claim.statement for finding in ledger.values() if finding.affirmed}
    rows: dict[str, Json] = {}
    for row in sentences(draft(state)):
        findings = [finding for finding in map(ledger.find, row["claims"]) if finding and finding.usable]
        if findings and row["text"] not in read:
            rows.setdefault(row["text"], _to_proofread(row, findings, ledger))
    return rows


def proofread(state: State) -> list[Task]:
    rows = list(unread_sentences(state, standing.grade(state)).values()) if phase.tasks(state, "writer") else []
    numbered = [{"id": f"s{number}", **row} for number, row in enumerate(rows[:MOST_SENTENCES], 1)]
    return [Task("proofread", "proofreader", "Check the report", input={"sentences": numbered})] if numbered else []


def _to_proofread(row: Json, findings: list[Finding], ledger: Ledger) -> Json:
    # In turns, or one claim with many quotes would crowd out the others, whose facts would then seem invented.
    evidence = in_turns(ledger.grounds(finding) for finding in findings)
    passages = [{"source": item.source, "quote": shorten(item.quote, 700)} for item in dict.fromkeys(evidence)]
    absences = [finding.claim.statement for finding in findings if finding.claim.kind == "absence"]
    shown = passages[: max(MOST_PASSAGES, len(findings))]
    found = {"text": row["text"], "inference": row["inference"], "passages": shown, "not_found": absences}
    return {name: value for name, value in found.items() if value}


def doubts(state: State) -> dict[str, str]:
    """What the last check had against a sentence, by its text."""
    return {row["text"]: row["note"] for progress in state.tasks.values() for row in progress.data.get("doubts", ())}
