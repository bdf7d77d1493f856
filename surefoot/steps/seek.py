"""Seeking evidence on claims that a run already holds. Errands differ in their craft, and in what they are told."""

from collections.abc import Callable, Sequence

from surefoot.engine import schemas
from surefoot.engine.workflow import Checked, Role, ledger_of
from surefoot.evidence.states import Finding
from surefoot.model import Access, Json, Question, Task
from surefoot.prose.figures import check_figures
from surefoot.state import State
from surefoot.steps.tasks import is_public

VERDICTS = ("corroborated", "qualified", "challenged", "nothing-found")
QUOTE = {
    "source": "https://example.org/review",
    "quote": "Uploads above 5 TB were refused.",
    "source_type": "community",
}
EXAMPLE = {"reviews": [{"claim": "read-1.1", "verdict": "corroborated", "evidence": [QUOTE]}]}


def seek(
    task_id: str,
    role: str,
    findings: Sequence[Finding],
    *,
    access: Access = "web",
    calls: int = 0,
    questions: Sequence[Question] = (),
    about: Callable[[Finding], Json] = lambda finding: {},
    **given: object,
) -> Task:
    """A task on these claims, which the caller has found fit for its access. `about` says more of each.

    `questions` are the run's, for an errand that may hand in claims of its own.
    """

    def row(finding: Finding) -> Json:
        refs = dict.fromkeys(item.source for item in finding.support or finding.claim.evidence)
        sources = [ref for ref in refs if access != "web" or is_public(ref)]
        return {"id": finding.id, "statement": finding.claim.statement, "sources": sources} | about(finding)

    return Task(
        task_id,
        role,
        "Seek evidence on claims",
        access,
        calls,
        tuple(each for each in questions if any(each.id in finding.questions for finding in findings)),
        tuple(finding.id for finding in findings),
        input={name: value for name, value in given.items() if value} | {"claims": list(map(row, findings))},
    )


def seeker(errand: str, *, corrects: bool = False, **more: Json) -> Role:
    """The role with an errand's addendum. One that `corrects` may replace a claim; `more` are fields of a review."""

    def fields(task: Task) -> Json:
        review = {"evidence": schemas.evidence(task), **more}
        if not corrects:
            return {"reviews": schemas.reviews(VERDICTS, **review)}
        other = schemas.text("refuted: the id of your own claim that says what is true instead", optional=True)
        return {
            "reviews": schemas.reviews((*VERDICTS, "refuted"), other=other, **review),
            "claims": schemas.claims(task),
        }

    return Role("deep-research/roles/seeker.md", fields, EXAMPLE, check_sought, reviews=True, addendum=errand)


def check_sought(state: State, task: Task, data: Json) -> Checked:
    """A claim with no quote of its own stands on those that a review brings, which must then hold its figures."""
    ledger, kept, faults = ledger_of(state), [], []
    sent = {item for review in state.reviews if review.task == task.id for item in review.evidence}
    for row in data["reviews"]:
        finding, quotes = ledger.find(row["claim"]), [item["quote"] for item in row["evidence"]]
        if finding and quotes and row["verdict"] == "corroborated":
            is_bare = not any(item.grade == "matched" and item not in sent for item in finding.support)
            if is_bare and (missing := check_figures(finding.claim.statement, quotes).refused):
                fix = "Quote the passage that does; if the source gives another figure, the claim is not borne out."
                faults.append(f"review of {row['claim']}: its quotes do not hold {', '.join(missing)}. {fix}")
                continue
        kept.append(row)
    return Checked(data | {"reviews": kept}, tuple(faults))


CROSS_CHECKER = seeker("deep-research/roles/cross-checker.md")
