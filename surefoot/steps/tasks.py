"""The tasks and checks that workflows share."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from surefoot.engine import actions, captures
from surefoot.engine.workflow import Check, ledger_of
from surefoot.evidence.states import LINKS_STEP, Finding, Ledger
from surefoot.library.recheck import recheck_quotes
from surefoot.model import Json, PlannedStep, Question, Task
from surefoot.prose import urls
from surefoot.report.labels import label
from surefoot.state import State
from surefoot.text import one_line, shorten
from surefoot.turns import in_turns

Item = TypeVar("Item")

MOST_IN_BRIEF = 150  # claims
MOST_PRIOR_SOURCES = 20
INLINE_NOTE = "Inline: one agent does every task, so nothing can be verified."
TOKENS_A_TASK = 15_000
TOKENS_A_CALL = 6_000


def deal(items: Sequence[Item], hands: int) -> list[list[Item]]:
    """The items dealt round to at most `hands` lists, none empty."""
    return [list(items[start::hands]) for start in range(min(hands, len(items)))]


def fair_share(findings: Iterable[Finding], limit: int) -> list[Finding]:
    """Up to `limit` findings: the load-bearing first, and within each class a turn for every question."""
    groups: dict[bool, dict[str, list[Finding]]] = {True: {}, False: {}}
    for finding in findings:
        groups[finding.load_bearing].setdefault(finding.claim.question, []).append(finding)
    return [finding for by_question in groups.values() for finding in in_turns(by_question.values())][:limit]


def estimate(steps: Iterable[PlannedStep]) -> tuple[tuple[int, int], int]:
    """Minutes and tokens, from the caps. The least leaves out the conditional steps, and so do the tokens."""
    working = [step for step in steps if step.workers]
    certain = [step for step in working if not step.condition]
    least = sum(0.5 + step.calls * 0.03 for step in certain)
    most = sum(1.5 + step.calls * 0.5 for step in working)
    return (max(round(least), 1), round(most)), sum(map(tokens, certain))


def tokens(step: PlannedStep) -> int:
    return step.workers * (TOKENS_A_TASK + step.calls * TOKENS_A_CALL)


def earlier_findings(state: State, *, public: bool = False) -> Json:
    """What earlier runs established, and what the user has withdrawn. None of it is evidence."""
    rows = [
        {"date": prior["date"], "statement": claim["statement"], "sources": sources}
        for prior in state.frame.facts.get("prior", ())
        for claim in prior["claims"]
        if (sources := list(dict.fromkeys(row["source"] for row in claim["evidence"]))) or not public
        if not public or all(map(is_public, sources))
    ]
    retracted = [
        {name: value for name, value in row.items() if name != "evidence"}
        for row in state.frame.facts.get("retracted", ())
    ]
    found = {"earlier_findings": rows[:MOST_IN_BRIEF], "retracted_by_the_user": retracted}
    return {name: value for name, value in found.items() if value}


def is_public(ref: str) -> bool:
    """Whether a source may be named to a task that has the web."""
    return urls.is_url(ref) and captures.identify(ref).reach == "web"


def plan_task(state: State, most: int, **more: object) -> Task:
    frame = state.frame
    given: Json = {"question": frame.question, "most_questions": most, **more, **earlier_findings(state)}
    if dimensions := frame.pack.get("dimensions"):
        given["dimensions_to_prune"] = [f"{row['name']}: {row['ask']}" for row in dimensions]
    return Task("plan", "planner", "Split the question", input=given, sees_context=bool(frame.context))


def planned(state: State, step: str = "plan") -> dict[Question, Json]:
    """The sub-questions with what the planner said of each, or the question as it stands if there is no plan."""
    rows = state.rows(step, "questions") or [{"text": state.frame.question}]
    return {Question(f"Q{number}", one_line(row["text"])): row for number, row in enumerate(rows, 1)}


def claim_classes(state: State) -> list[str]:
    """Those for which the run's pack has a rule."""
    return list(dict.fromkeys([*state.frame.pack.get("freshness", ()), *state.frame.pack.get("two_source", ())]))


def gathering_task(state: State, task_id: str, questions: Sequence[Question], calls: int, given: Json) -> Task:
    """A researcher with `calls` web calls, or with none an explorer of the local files."""
    given = given | {"claim_classes": claim_classes(state)}
    title = "; ".join(question.text for question in questions)
    role = "researcher" if calls else "explorer"
    given = {name: value for name, value in given.items() if value}
    return Task(task_id, role, title, "web" if calls else "local", calls, tuple(questions), input=given)


def is_from_web(finding: Finding) -> bool:
    """Whether a claim may go into a web task's brief, which must hold nothing from local files."""
    return bool(finding.evidence) and all(is_public(item.source) for item in finding.evidence)


def claim_row(finding: Finding, *, quotes: bool = False) -> Json:
    """A claim as a worker that builds on the findings sees it."""
    claim = finding.claim
    row = {
        "id": finding.id,
        "question": claim.question,
        "statement": claim.statement,
        "standing": label(finding),
        "load_bearing": finding.load_bearing,
        "sources": list(dict.fromkeys(item.source for item in finding.support)),
        "quotes": [shorten(item.quote, 400) for item in finding.support[:3]] if quotes else [],
        "against": [shorten(item.quote, 400) for item in finding.counter[:3]],
        "qualifications": list(finding.qualifications),
        "premises": list(claim.premises),
        "searched": list(claim.searched),
    }
    return {name: value for name, value in row.items() if value}


def digest_of_findings(state: State, ledger: Ledger, *, quotes: bool = False) -> Json:
    chosen = {finding.id for finding in fair_share(ledger.usable(), MOST_IN_BRIEF)}
    claims = [claim_row(finding, quotes=quotes) for finding in ledger.values() if finding.id in chosen]
    gaps = [gap for progress in state.tasks.values() for gap in progress.data.get("gaps", ())]
    return {"question": state.frame.question, "claims": claims, "not_found": gaps}


def review_task(state: State, task_id: str, role: str, title: str, given: Json) -> Task:
    """A task that reads the findings so far and may judge any of them."""
    found = digest_of_findings(state, ledger_of(state)) | given
    claims = tuple(row["id"] for row in found["claims"])
    return Task(task_id, role, title, questions=tuple(state.questions), claims=claims, input=found)


def liveness_gate(name: str = LINKS_STEP) -> Check:
    """Checks every URL that a claim or review cites. The step's name must end in `links`."""

    def cited(state: State) -> list[str]:
        gone = {ref for ref, source in state.sources.items() if source.problem == "not-found"}
        refs = {item.source for item in state.evidence if item.grade != "mismatch" or item.source in gone}
        # A unit that is no claim, such as an unconfirmed one, may cite a page too.
        others = (items for progress in state.tasks.values() for items in progress.data.get("cited", {}).values())
        return sorted(filter(urls.is_url, refs | {item["source"] for items in others for item in items}))

    return Check(name, cited, actions.check_liveness, closing=True, what="the engine checks that every cited URL opens")


def recheck_prior(*, web: bool, is_shown: bool = False) -> Check:
    """Looks for the quotes of earlier runs in today's sources."""

    def quotes(state: State) -> list[Json]:
        claims = (claim for prior in state.frame.facts.get("prior", ()) for claim in prior["claims"])
        rows = [row for claim in claims for row in claim["evidence"]]
        pages = list(dict.fromkeys(row["source"] for row in rows if urls.is_url(row["source"]))) if web else []
        read = [page for page in pages if page in state.sources]
        room = MOST_PRIOR_SOURCES
        if cap := state.frame.envelope.max_sources:
            room = min(room, max(cap - sum(source.kind == "url" for source in state.sources.values()), 0))
        allowed = {*read, *[page for page in pages if page not in read][:room]}
        return [row for row in rows if row["source"] in allowed or (state.frame.scope and _is_file(row["source"]))]

    what = "the engine looks for earlier runs' quotes in today's sources" if is_shown else ""
    return Check("prior", quotes, recheck_quotes, what=what)


def _is_file(ref: str) -> bool:
    return not urls.is_url(ref) and not ref.startswith(("command:", "resource:", "import:"))
