"""The roles that bring in evidence, sort it and check it."""

from dataclasses import replace

from surefoot.engine import schemas
from surefoot.engine.schemas import choice, flag, many, question_id, record, text
from surefoot.engine.workflow import Checked, Role
from surefoot.model import Json, Task
from surefoot.prose.figures import check_figures
from surefoot.state import State
from surefoot.steps import roles as shared
from surefoot.steps.roles import QUOTE
from surefoot.workflows.deep_recon import log
from surefoot.workflows.deep_recon.roles.common import CLAIM, template

REFRESH_VERDICTS = {
    "confirmed": "corroborated",
    "changed": "refuted",
    "overturned": "refuted",
    "disputed": "challenged",
}
REVIEW_EXAMPLE = {"reviews": [{"claim": CLAIM, "verdict": "corroborated", "evidence": [QUOTE]}]}


def _research_fields(task: Task) -> Json:
    lead = record(
        question=question_id(task),
        ask=text("what to find out next, and where"),
        contradiction=flag("two sources disagree on it"),
    )
    return {
        **shared.gathering_fields(task),
        "leads": many(lead, "what another round should chase because it could change the answer; often none", most=6),
        "answered": many(question_id(task), "the questions on which more reading would change nothing", most=20),
    }


def _check_reconciliation(state: State, task: Task, data: Json) -> Checked:
    """A claim that has a ref in the memlog keeps it, so only a new one is merged."""
    checked, logged = shared.check_synthesis(state, task, data), log.logged_claims(state)
    kept = [row for row in checked.data["reviews"] if row["verdict"] != "same" or row["claim"] not in logged]
    return replace(checked, data=checked.data | {"reviews": kept})


def _evidence_reviews(task: Task) -> Json:
    verdicts = ("corroborated", "qualified", "challenged", "nothing-found")
    return {"reviews": schemas.reviews(verdicts, evidence=schemas.evidence(task))}


def _check_located(state: State, task: Task, data: Json) -> Checked:
    return _with_figures_held(task, data, {row["id"] for row in task.input["claims"]})


def _with_figures_held(task: Task, data: Json, bare: set[str]) -> Checked:
    """A claim with no quote of its own stands on the one that a review brings, which must then hold its figures."""

    statements, kept, faults = {row["id"]: row["statement"] for row in task.input["claims"]}, [], []
    for row in data["reviews"]:
        quotes = [item["quote"] for item in row["evidence"]]
        carries = row["verdict"] == "corroborated" and row["claim"] in bare and quotes
        if carries and (missing := check_figures(statements[row["claim"]], quotes).refused):
            fix = "Quote the passage that does; if the source gives another figure, the claim is not borne out."
            faults.append(f"review of {row['claim']}: its quotes do not hold {', '.join(missing)}. {fix}")
        else:
            kept.append(row)
    return Checked(data | {"reviews": kept}, tuple(faults))


def _refresh_fields(task: Task) -> Json:
    other = text("changed or overturned: the id of your own claim that says what is true now", optional=True)
    reviews = schemas.reviews((*REFRESH_VERDICTS, "unknown"), evidence=schemas.evidence(task), other=other)
    return {"reviews": reviews, "claims": schemas.claims(task)}


def _check_refresh(state: State, task: Task, data: Json) -> Checked:
    changed = [row["claim"] for row in data["reviews"] if row["verdict"] == "changed"]
    changed += state.tasks[task.id].data.get("changed", ())
    reviews = [row | {"verdict": REFRESH_VERDICTS.get(row["verdict"], "unknown")} for row in data["reviews"]]
    bare = {row["id"] for row in task.input["claims"] if "gone_from_its_page" in row}
    given = {row["id"]: row for row in task.input["claims"]}
    replaced = {row["other"]: given[row["claim"]] for row in reviews if row["claim"] in given}
    claims = [_successor(row, replaced[row["id"]]) if row["id"] in replaced else row for row in data["claims"]]
    return _with_figures_held(task, data | {"reviews": reviews, "claims": claims, "changed": changed}, bare)


def _successor(claim: Json, earlier: Json) -> Json:
    """A claim that replaces another takes its place in the report, and ages as fast unless it says otherwise."""
    claim_class = earlier["claim_class"] if claim["claim_class"] == "unknown" else claim["claim_class"]
    return claim | {"question": earlier["question"], "claim_class": claim_class}


def _sort_fields(task: Task) -> Json:
    row = record(
        id=text(longest=20),
        dimension=choice([*(question.id for question in task.questions), "other"]),
        claim_class=choice((*task.input["claim_classes"], "unknown"), default="unknown"),
        load_bearing=flag("the decision would change if this were false"),
    )
    return {"sorted": many(row, "the sentences that bear on the topic", most=len(task.input["sentences"]))}


ROLES = {
    "planner": replace(shared.PLANNER, template=template("planner")),
    "researcher": replace(shared.RESEARCHER, fields=_research_fields),
    "synthesizer": Role(
        f"{shared.TEMPLATES}/synthesizer.md",
        shared.synthesis_fields,
        {"same": [{"claim": CLAIM, "other": "cost-r1-1.3"}]},
        _check_reconciliation,
        reviews=True,
    ),
    "cross-checker": Role(template("cross-checker"), _evidence_reviews, REVIEW_EXAMPLE, reviews=True),
    "verifier": shared.VERIFIER,
    "red-team": Role(
        template("red-team"),
        lambda task: {"claims": schemas.claims(task), "gaps": schemas.gaps()},
        shared.RESEARCHER.example,
        reviews=True,
    ),
    "sorter": Role(
        template("sorter"),
        _sort_fields,
        {"sorted": [{"id": "s1", "dimension": "other", "load_bearing": True}]},
        reviews=True,
    ),
    "locator": Role(template("locator"), _evidence_reviews, REVIEW_EXAMPLE, _check_located, reviews=True),
    "refresher": Role(
        template("refresher"),
        _refresh_fields,
        {"reviews": [{"claim": CLAIM, "verdict": "confirmed", "evidence": [QUOTE]}]},
        _check_refresh,
        reviews=True,
    ),
}
