"""The roles of a selection: the screener and the scorer."""

from surefoot.engine import schemas
from surefoot.engine.schemas import choice, many, record, text
from surefoot.engine.workflow import Checked, Role
from surefoot.model import Json, Task
from surefoot.slug import has_words
from surefoot.state import State
from surefoot.steps import roles as shared
from surefoot.steps.gate import Gate
from surefoot.workflows.deep_recon import selection, standing
from surefoot.workflows.deep_recon.roles.common import CLAIM, template

GATE_EXAMPLE = {"candidate": "Acme Store", "gate": "G1", "result": "fail"}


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
        verdict=choice((selection.FINALIST, *selection.CUTS), "finalist, or why it is not"),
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


ROLES = {
    "screener": Role(
        template("screener"),
        _screen_fields,
        {
            "claims": shared.RESEARCHER.example["claims"],
            "field": [{"name": "Acme Store", "verdict": "finalist"}],
            "gates": [GATE_EXAMPLE | {"claims": ["c1"]}],
        },
        _check_screen,
    ),
    "scorer": Role(
        template("scorer"),
        _score_fields,
        {
            "gates": [GATE_EXAMPLE | {"claims": [CLAIM]}],
            "cells": [
                {
                    "candidate": "Acme Store",
                    "criterion": "limits",
                    "score": "2",
                    "text": "One object may hold at most 5 TB.",
                    "claims": [CLAIM],
                }
            ],
        },
        _check_scores,
        reviews=True,
    ),
}
