"""An answer that lists claims or passages as they stand. A question that none bears on is left open."""

from itertools import groupby

from surefoot.engine.attempts import Attempt
from surefoot.engine.workflow import ledger_of
from surefoot.model import Json
from surefoot.prose.drafts.units import Unit, compose, fenced, sections
from surefoot.prose.urls import is_url
from surefoot.report.markdown import escape
from surefoot.steps.draft import units_of
from surefoot.workers.extractive import gathering, queries
from surefoot.workers.orders import Order

MOST_IN_ANSWER = 4
NOTHING = "No passage that was read bears on it."


def compiled(order: Order) -> Json:
    """A recon packet's answer, from the leading claims."""
    claims = order.input.get("claims", [])
    leading = ([claim for claim in claims if claim.get("load_bearing")] or claims[:1])[:MOST_IN_ANSWER]
    left_open = []
    for question in queries.questions(order):
        own = [claim for claim in claims if claim.get("question") == question.id]
        gaps = [
            f"Not found: {gap['text']}" for gap in order.input.get("not_found", ()) if gap["question"] == question.id
        ]
        if not own:
            left_open.append({"question": question.id, "why": " ".join(gaps)[:2000] or NOTHING})
        elif len(parts := queries.split(question.text)) > 1:
            missed = ((part, gap) for part in parts for gap in gaps if f"“{part}”" in gap)
            left_open += [{"question": question.id, "part": part, "why": gap} for part, gap in dict(missed).items()]
    return {"answer": [{"text": claim["statement"], "claims": [claim["id"]]} for claim in leading], "open": left_open}


def quoted(attempt: Attempt, order: Order) -> Json:
    """A draft of whole passages, word for word: those of the task's claims, or else the best that it can find."""
    task, ledger = attempt.task, ledger_of(attempt.run.state)
    if task.revises:
        return {"markdown": compose(_in_order(units_of(attempt.run.state, task.revises)))}
    found = gathering.gather(attempt, order) if order.reads and not task.claims else {"claims": [], "gaps": []}
    rows = [(c["question"], c["load_bearing"], c["evidence"][0] | {"id": c["id"]}) for c in found["claims"]]
    for finding in filter(None, map(ledger.find, task.claims)):
        if len(finding.support) == 1:
            row = {"id": finding.id, "source": finding.support[0].source, "quote": finding.support[0].quote}
            rows.append((finding.claim.question, finding.load_bearing, row))
    leading = ([row for row in rows if row[1]] or rows[:1])[:MOST_IN_ANSWER]
    blocks = [_block(row[2]) for row in leading]
    asked = queries.questions(order)
    for question in asked:
        own = [row for row in rows if row not in leading and (row[0] == question.id or len(asked) == 1)]
        heading = "Other passages" if len(asked) == 1 else escape(question.text)
        blocks += [f"## {heading}", *(_block(row[2]) for row in own)] if own else []
    quotes = [row[2] for row in rows if row[2]["id"] not in task.claims]
    return {"markdown": "\n\n".join(blocks), "quotes": quotes, "gaps": found["gaps"]}


def _block(row: Json) -> str:
    if is_url(row["source"]):
        return f"> {escape(row['quote'])} [@{row['id']}]"
    return f"{fenced(row['quote'])}\n\n[@{row['id']}]"


def _in_order(units: list[Unit]) -> list[Unit]:
    """Several lanes' drafts as one: what led each of them goes first."""
    first = {unit.id for _, own in groupby(units, lambda u: u.id.partition(".")[0]) for unit in sections(own)[0]}
    return sorted(units, key=lambda unit: unit.id not in first)
