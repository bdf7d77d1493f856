"""`surefoot audit --worker`: the proof of the audit workflow, with no run and no tools."""

from concurrent.futures import ThreadPoolExecutor

from surefoot.audit import review
from surefoot.audit.result import Audit
from surefoot.engine import schemas
from surefoot.files import rows_json
from surefoot.model import Json, Task
from surefoot.ops import Caller
from surefoot.prose.secrets import redact_shown
from surefoot.report.brief import FROM_SOURCES, role_text
from surefoot.report.markdown import fenced
from surefoot.steps import blind
from surefoot.workers import oneshot
from surefoot.workflows.audit.workflow import PROOFREADER

WORKERS = 4
ROLE = "proofreader"
DELIVERY = "You have no tools. Answer with one JSON object and nothing else, as in:"


def proofread(caller: Caller, audit: Audit, worker: str, deadline: float) -> Audit:
    units = review.units_of(audit) if any(item.was_read for item in audit.citations) else []
    shares = review.shares(units, review.reviewers_for(audit.report))
    titles = {name: page.cited.about for name, page in audit.pages.items()}
    texts = {redact_shown(name): page.cited for name, page in audit.pages.items()}  # as a share names them

    def ask(share: list[review.Unit]) -> tuple[Json, list[str]]:
        given = review.shown(share, titles)
        schema = schemas.record(reviews=PROOFREADER.fields(Task(ROLE, ROLE, ""))["reviews"])
        try:
            reply = oneshot.ask(worker, ROLE, _brief(given, schema), schema, deadline=deadline, input=given)
        except oneshot.WorkerError as error:
            return {}, [str(error)]
        kept, _ = blind.readings(reply["reviews"], review.Finder(given, texts), {})
        refused = any(row["unit"] not in kept for row in reply["reviews"])
        return kept, ["A verdict rested on words that are not in the source."] if refused else []

    found: Json = {}
    causes: list[str] = []
    pool = ThreadPoolExecutor(WORKERS)
    try:
        with caller.progress("Reviewing", len(shares)) as progress:
            for kept, faults in pool.map(ask, shares):
                found |= kept
                causes += faults
                progress()
    finally:
        pool.shutdown(cancel_futures=True)
    return review.reviewed(audit, units, found, causes)


def _brief(given: Json, schema: Json) -> str:
    craft = map(role_text, (PROOFREADER.template, PROOFREADER.addendum))
    example = fenced(rows_json(schemas.conform(PROOFREADER.example, schema)), "json")
    return "\n\n".join([*craft, DELIVERY, example, FROM_SOURCES, "## Your task", fenced(rows_json(given), "json")])
