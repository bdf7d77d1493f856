"""The roles that make the report's sentences: the writer and the proofreader."""

import re
from dataclasses import replace

from surefoot.engine.schemas import choice, many, record, text
from surefoot.engine.workflow import Checked, Role
from surefoot.evidence.states import Ledger
from surefoot.model import Json, Task
from surefoot.state import State
from surefoot.steps import drafts
from surefoot.workflows.deep_recon import phase, standing, writing
from surefoot.workflows.deep_recon.roles.common import template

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
    lists = (*writing.CONCLUDING, "conclusions", "changed_conclusions")
    if "selection" in task.input:
        # The engine adds up the matrix. A sentence about scores may work out no figure of its own.
        for row in writing.sentences(data):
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
    "writer": Role(template("writer"), _draft_fields, drafts.WRITER.example, _check_draft),
    "proofreader": Role(
        template("proofreader"),
        _proof_fields,
        {"sentences": [{"id": "s1", "verdict": "overstated", "note": "The passage gives a default, not a limit."}]},
        _check_proofs,
        reviews=True,
    ),
}
