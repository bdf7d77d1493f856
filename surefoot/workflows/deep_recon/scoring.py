"""The judgments of a selection: the screener's of the field and the gates, and the scorer's of the cells."""

from surefoot.engine import schemas
from surefoot.engine.schemas import choice, many, record, text
from surefoot.engine.workflow import Checked, Role
from surefoot.model import Json, Task
from surefoot.slug import has_words
from surefoot.state import State
from surefoot.steps import roles as shared
from surefoot.steps import tasks as steps
from surefoot.steps.gate import Gate
from surefoot.workflows.deep_recon import checking, phase, standing
from surefoot.workflows.deep_recon.selection import CUTS, FINALIST, MOST_FINALISTS, criteria, screen
from surefoot.workflows.deep_recon.settings import GATES, Settings, role_file, settings

SCREEN_CALLS = 14
GATE_EXAMPLE = {"candidate": "Acme Store", "gate": "G1", "result": "fail"}


def needs_screen(chosen: Settings) -> bool:
    return bool(chosen.gates) or not 2 <= len(chosen.candidates) <= MOST_FINALISTS


def screening(state: State) -> list[Task]:
    chosen = settings(state.frame)
    if chosen.intent != "run" and _is_screened(state):
        return []
    given = {
        "topic": state.frame.question,
        "candidates": list(chosen.candidates),
        "add_others": len(chosen.candidates) < 2,
        "hard_gates": _numbered_gates(chosen),
        "claim_classes": standing.claim_classes(state),
    }
    questions = (GATES,) if chosen.gates else ()
    return [Task("screen-r1", "screener", "Screen the candidates", "web", SCREEN_CALLS, questions, input=given)]


def _is_screened(state: State) -> bool:
    """Whether an earlier phase settled the field."""
    return any(not phase.is_current(state, progress.task) for progress in phase.results(state, "screener", "scorer"))


def _numbered_gates(chosen: Settings) -> dict[str, str]:
    return {f"G{number}": gate for number, gate in enumerate(chosen.gates, 1)}


def scoring(state: State) -> list[Task]:
    """The scorer is not told the weights, so it cannot score towards a winner."""
    ledger, chosen = standing.grade(state), settings(state.frame)
    finalists = screen(state, ledger).finalists
    stood = phase.outcome(state, "before")["statuses"]
    if not finalists or {finding.id for finding in ledger.usable()} == stood.keys():
        return []
    given: Json = steps.digest_of_findings(state, ledger, quotes=True) | {
        "decision": chosen.decision,
        "candidates": list(finalists),
        "hard_gates": _numbered_gates(chosen),
        "criteria": criteria(state),
    }
    if earlier := phase.results(state, "scorer"):
        given["earlier_cells"] = [
            {key: row[key] for key in ("candidate", "criterion", "score")} for row in earlier[-1].data["cells"]
        ]
    return [Task("score", "scorer", "Score the finalists", input=given, sees_context=True)]


def _gate_field(task: Task, candidate: Json) -> Json:
    if not task.input["hard_gates"]:
        return {}
    row = record(
        candidate=candidate,
        gate=choice(list(task.input["hard_gates"])),
        result=choice(("pass", "fail", "unknown")),
        claims=many(text(), "ids of the claims that show it", most=10),
    )
    return {"gates": many(row)}


def _screen_fields(task: Task) -> Json:
    if not task.input["add_others"]:
        gates = _gate_field(task, choice(task.input["candidates"]))
        return {"claims": schemas.claims(task), "gaps": schemas.gaps(), **gates}
    entry = record(
        name=text("as its maker spells it", longest=80),
        verdict=choice((FINALIST, *CUTS), "finalist, or why it is not"),
        claims=many(text(), "ids of the claims that show why", most=10),
    )
    return {
        "claims": schemas.claims(task),
        "gaps": schemas.gaps(),
        "field": many(entry, "every credible candidate, the strongest first", most=12),
        **_gate_field(task, text("its name")),
    }


def _check_screen(state: State, task: Task, data: Json) -> Checked:
    field = [row for row in data.get("field", ()) if has_words(row["name"])]
    names = {name.casefold(): name for name in (*(row["name"] for row in field), *task.input["candidates"])}
    handed_in = state.tasks[task.id].result
    own = {row["id"] for row in data["claims"]} | {claim.key for claim in (handed_in.claims if handed_in else ())}
    gates, faults = [], []
    for row in data.get("gates", ()):
        where = f"gates, {row['candidate']} and {row['gate']}"
        if row["candidate"].casefold() not in names:
            faults.append(f"{where}: `field` has no candidate of that name. Add it there.")
        elif row["result"] != "unknown" and not (row["claims"] and own.issuperset(row["claims"])):
            faults.append(f"{where}: '{row['result']}' needs the ids of your claims that show it. Else say unknown.")
        else:
            gates.append(row | {"candidate": names[row["candidate"].casefold()]})
    field = [row | {"name": names[row["name"].casefold()]} for row in field]
    return Checked(data | {"field": field, "gates": gates}, tuple(faults))


def _score_fields(task: Task) -> Json:
    cell = record(
        candidate=choice(task.input["candidates"]),
        criterion=choice(list(task.input["criteria"])),
        score=choice(("1", "2", "3", "4", "5", "unknown")),
        text=text("the facts behind the score, in one sentence that does not repeat it", optional=True),
        claims=many(text(), "ids of the claims that it rests on", most=10),
    )
    return {**_gate_field(task, choice(task.input["candidates"])), "cells": many(cell)}


def _check_scores(state: State, task: Task, data: Json) -> Checked:
    """A score passes the writer's gate like any sentence. One that does not leaves its cell unknown."""

    ledger = standing.grade(state)
    gate = Gate(state, ledger, [task.input["decision"], *task.input["hard_gates"].values()])
    cells = gate.sentences([row | {"inference": False} for row in data["cells"] if row["score"] != "unknown"], "cells")
    for row in data.get("gates", ()):
        findings = [ledger.find(name) for name in row["claims"]]
        if row["result"] != "unknown" and not (findings and all(found and found.usable for found in findings)):
            gate.faults.append(
                f"gates, {row['candidate']} and {row['gate']}: cite claims of your brief, or say unknown."
            )
    earlier = state.tasks[task.id].data  # A repair replaces the rows that it names and keeps the rest.
    cells = list({(row["candidate"], row["criterion"]): row for row in (*earlier.get("cells", ()), *cells)}.values())
    gates = {(row["candidate"], row["gate"]): row for row in (*earlier.get("gates", ()), *data.get("gates", ()))}
    return Checked(data | {"cells": cells, "gates": list(gates.values())}, tuple(gate.faults))


SCREENER = Role(
    shared.RESEARCHER.template,
    _screen_fields,
    {
        "claims": shared.RESEARCHER.example["claims"],
        "field": [{"name": "Acme Store", "verdict": "finalist"}],
        "gates": [GATE_EXAMPLE | {"claims": ["c1"]}],
    },
    _check_screen,
    addendum=role_file("screener"),
)
SCORER = Role(
    role_file("scorer"),
    _score_fields,
    {
        "gates": [GATE_EXAMPLE | {"claims": [checking.EXAMPLE_CLAIM]}],
        "cells": [
            {
                "candidate": "Acme Store",
                "criterion": "limits",
                "score": "2",
                "text": "One object may hold at most 5 TB.",
                "claims": [checking.EXAMPLE_CLAIM],
            }
        ],
    },
    _check_scores,
    reviews=True,
)
