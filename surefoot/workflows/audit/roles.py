"""The audit's two roles. What they check loads the report readers, so it is imported when a result comes in."""

from dataclasses import replace

from surefoot.engine.attempts import Attempt
from surefoot.engine.schemas import many, record, text
from surefoot.engine.workflow import Checked, Role
from surefoot.model import Json
from surefoot.steps import proof


def _take_reviews(attempt: Attempt, data: Json) -> Checked:
    from surefoot.workflows.audit.actions import take_reviews

    return take_reviews(attempt, data)


def _take_corrections(attempt: Attempt, data: Json) -> Checked:
    from surefoot.workflows.audit.actions import take_corrections

    return take_corrections(attempt, data)


PROOFREADER = replace(
    proof.PROOFREADER,
    addendum="audit/roles/proofreader.md",
    take=_take_reviews,
    shown=lambda run, task: run.state.checks[task.settings["of"]]["shares"][task.settings["share"]],
)
CORRECTOR = Role(
    "audit/roles/corrector.md",
    lambda task: {
        "corrections": many(
            record(
                unit=text("its id"),
                old=text("words of its `lines`, exactly, markup included"),
                new=text("what takes their place; empty to strike them", optional=True),
            ),
            most=2 * len(task.input["units"]),
        )
    },
    {"corrections": [{"unit": "c2", "old": "rated for **60** bar", "new": "rated for **40** bar"}]},
    reviews=True,
    take=_take_corrections,
)
