"""From claims to sentences: the writer, the red team, one revision, and a last check that rewrites nothing."""

import re
from collections.abc import Sequence
from dataclasses import replace

from surefoot.engine import schemas
from surefoot.engine.schemas import choice, many, record, text
from surefoot.engine.workflow import Checked, Role
from surefoot.evidence.states import Finding, Ledger
from surefoot.model import Json, Question, Task
from surefoot.state import Progress, State
from surefoot.steps import drafts
from surefoot.steps import roles as shared
from surefoot.steps import tasks as steps
from surefoot.text import shorten
from surefoot.turns import in_turns
from surefoot.workflows.deep_recon import checking, phase, rounds, selection, standing
from surefoot.workflows.deep_recon.settings import Settings, role_file, settings

VERDICT_PARTS = ("runner_up_wins_when", "objection", "hedge")
CONCLUDING = ("answer", "insights", "recommendations", *VERDICT_PARTS)  # what a draft says beyond one dimension
RED_TEAM_CALLS = 8
MOST_SENTENCES = 80  # in one check
MOST_PASSAGES = 12  # for one sentence


def most_conclusions(chosen: Settings) -> int:
    """How many the red team attacks."""
    if chosen.red_team != "on" or not chosen.researches:
        return 0
    return 6 if chosen.validation == "max" else 3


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


def red_team(state: State) -> list[Task]:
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


def revise(state: State) -> list[Task]:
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


SCORING = re.compile(r"\bscor(?:e|es|ed|ing)\b|\bout of (?:5|100)\b|/(?:5|100)\b", re.I)
VERDICT_FIELDS = {
    "runner_up_wins_when": "when the runner-up, or a candidate that was cut, would be the better choice",
    "objection": "the strongest argument against the pick",
    "hedge": "the cheapest way to keep the choice reversible",
}


def _draft_fields(task: Task) -> Json:
    given, sentence = task.input, drafts.sentence_schema()
    advice = drafts.sentence_schema(feeds=choice((*given.get("documents_to_feed", ()), "none"), default="none"))
    fields = drafts.draft_fields(task) | {
        "insights": many(sentence, "what only two or more dimensions together show; often none", most=4),
        "recommendations": many(advice, "what to do about the decision, and the document that it goes into", most=6),
    }
    fields.pop("differences", None)
    if "selection" in given:
        fields |= {name: many(sentence, about, most=2) for name, about in VERDICT_FIELDS.items()}
    if most := given.get("most_conclusions"):
        about = "your main conclusions, each clear alone, with no evidence and nothing private; they go to the web"
        fields["conclusions"] = many(sentence, about, most=most)
    if "earlier_conclusions" in given:
        fields["changed_conclusions"] = many(sentence, "how the earlier conclusions change; none if they stand", most=6)
    return fields


def _check_draft(state: State, task: Task, data: Json) -> Checked:
    lists = (*CONCLUDING, "conclusions", "changed_conclusions")
    if "selection" in task.input:
        # The engine adds up the matrix. A sentence about scores may work out no figure of its own.
        for row in sentences(data):
            row["inference"] = row["inference"] and not SCORING.search(row["text"])
    checked = drafts.check_draft(state, task, data, lists)
    ledger, draft, faults = standing.grade(state), checked.data, list(checked.faults)
    spans = [{f.claim.question for f in map(ledger.find, row["claims"]) if f} for row in draft["insights"]]
    if any(len(span) < 2 for span in spans):
        faults.append("insights: each must cite claims of two dimensions or more. Move the others to their section.")
    draft["insights"] = [row for row, span in zip(draft["insights"], spans, strict=True) if len(span) > 1]
    if state.frame.options["intent"] == "deepen" and "earlier_conclusions" in task.input:
        draft["conclusions_stand"] = not draft["changed_conclusions"] and _still_stand(state, task, ledger)
    return replace(checked, faults=tuple(faults))


def _still_stand(state: State, task: Task, ledger: Ledger) -> bool:
    before = phase.outcome(state, "before")
    cited = (ledger.find(name) for row in before["conclusions"] for name in row["claims"])
    return all(f and f.usable for f in cited) and before["pick"] == task.input.get("selection", {}).get("pick", "")


def _proof_fields(task: Task) -> Json:
    row = record(id=text(longest=20), verdict=choice(("faithful", "overstated")), note=text(optional=True))
    return {"sentences": many(row)}


def _check_proofs(state: State, task: Task, data: Json) -> Checked:
    texts = {row["id"]: row["text"] for row in task.input["sentences"]}
    rows = {row["id"]: row for row in data["sentences"] if row["id"] in texts}
    doubts = [{"text": texts[name], "note": row["note"]} for name, row in rows.items() if row["verdict"] != "faithful"]
    missing = [name for name in texts if name not in rows]
    faults = (f"sentences: no verdict on {', '.join(missing)}. Send them all again.",) if missing else ()
    return Checked({"proofread": [texts[name] for name in rows], "doubts": doubts}, faults, usable=bool(rows))


ROLES = {
    "writer": Role(role_file("writer"), _draft_fields, drafts.WRITER.example, _check_draft),
    "proofreader": Role(
        role_file("proofreader"),
        _proof_fields,
        {"sentences": [{"id": "s1", "verdict": "overstated", "note": "The passage gives a default, not a limit."}]},
        _check_proofs,
        reviews=True,
    ),
}
RED_TEAM = checking.seeker(
    "red-team", lambda task: {"claims": schemas.claims(task), "gaps": schemas.gaps()}, shared.RESEARCHER.example
)
