"""The judgments of a selection: the screener's of the field and the gates, and the scorer's of the cells."""

from surefoot.engine import schemas
from surefoot.engine.schemas import choice, many, record, text
from surefoot.engine.workflow import Checked, Role
from surefoot.model import Json, Task, Terms
from surefoot.slug import has_words
from surefoot.state import State
from surefoot.steps import roles as shared
from surefoot.workflows.deep_recon import phase, project, standing
from surefoot.workflows.deep_recon.selection import CUTS, FINALIST, MOST_FINALISTS, criteria, select
from surefoot.workflows.deep_recon.settings import GATES, Settings, role_file, settings

SCREEN_CALLS = 14
EXAMPLE_CLAIM = "limits-r1-1.1"
GATE_EXAMPLE = {"candidate": "Acme Store", "gate": "G1", "result": "fail"}


def needs_screen(chosen: Settings) -> bool:
    """In a lean run, the researchers test the gates."""
    return (bool(chosen.gates) and not chosen.is_lean) or not 2 <= len(chosen.candidates) <= MOST_FINALISTS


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
    ledger, chosen, names = standing.grade(state), settings(state.frame), criteria(state)
    found, errands = select(state, ledger), chosen.amendment.errands
    finalists = list(dict.fromkeys([*found.screen.finalists, *(each.candidate for each in errands)]))
    is_as_before = {finding.id for finding in ledger.usable()} == phase.outcome(state, "before")["statuses"].keys()
    if not finalists or (is_as_before and not chosen.amendment.scores):
        return []
    given: Json = standing.digest(state, ledger) | {
        "decision": chosen.decision,
        "candidates": finalists,
        "hard_gates": _numbered_gates(chosen),
        "criteria": names,
    }
    codes = {name: code for code, name in names.items()}
    if earlier := [
        {"candidate": name, "criterion": codes[each], "score": cell.value, "claims": [f.id for f in cell.findings]}
        for (name, each), cell in found.cells.items()
    ]:
        given["earlier_cells"] = earlier
    own = Terms(
        reopened=tuple([each.candidate, gate] for each in errands for gate in each.gates),
        may_experiment=chosen.may_experiment and not phase.tasks(state, "scorer"),
    )
    return [Task("score", "scorer", "Score the finalists", input=given, settings=own, sees_context=True)]


def rescoring(state: State) -> list[Task]:
    return scoring(state) if any(p.result and p.result.claims for p in phase.in_step(state, "observe")) else []


def _gate_field(task: Task, candidate: Json) -> Json:
    if not task.input["hard_gates"]:
        return {}
    row = record(
        candidate=candidate,
        gate=choice(list(task.input["hard_gates"])),
        result=choice(("pass", "fail", "unknown")),
        claims=many(text(), "ids of the claims that show it, the deciding one first", most=10),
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
        claims=many(text(), "ids of the one to three claims that decide it, the weightiest first", most=10),
    )
    return {**_gate_field(task, choice(task.input["candidates"])), "cells": many(cell), **project.proposal_field(task)}


def _check_scores(state: State, task: Task, data: Json) -> Checked:
    """A judgment with no claim behind it stays unknown. A repair replaces the rows that it names and keeps the rest."""
    ledger, kept, faults = standing.grade(state), {}, []
    for field, subject, value in (("gates", "gate", "result"), ("cells", "criterion", "score")):
        rows = {(row["candidate"], row[subject]): row for row in state.tasks[task.id].data.get(field, ())}
        for row in data.get(field, ()):
            findings = [ledger.find(name) for name in row["claims"]]
            if row[value] == "unknown":
                rows[row["candidate"], row[subject]] = row | {"claims": []}
            elif findings and all(found and found.usable for found in findings):
                rows[row["candidate"], row[subject]] = row
            else:
                faults.append(
                    f"{field}, {row['candidate']} and {row[subject]}: cite claims of your brief, or say unknown."
                )
        kept[field] = list(rows.values())
    return Checked(data | kept, tuple(faults))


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
        "gates": [GATE_EXAMPLE | {"claims": [EXAMPLE_CLAIM]}],
        "cells": [{"candidate": "Acme Store", "criterion": "limits", "score": "2", "claims": [EXAMPLE_CLAIM]}],
    },
    _check_scores,
    reviews=True,
)
