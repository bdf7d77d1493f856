"""The deep preset: plan, diverge, challenge, search, triage, read, reassess, synthesize."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace

from surefoot.engine import actions
from surefoot.engine.workflow import Check, Step, Work, ledger_of
from surefoot.evidence.states import Finding
from surefoot.model import Json, Permit, PlannedStep, Question, Task
from surefoot.state import State
from surefoot.steps import tasks as steps
from surefoot.workflows.deep_research import loop
from surefoot.workflows.deep_research.settings import Settings, settings
from surefoot.workflows.deep_research.triage import Candidate, Triage, triage

MOST_QUESTIONS = 6
PER_SITE = 3
SEARCHES, HOP_SEARCHES, LINKS_FOLLOWED, CHECK_CALLS = 8, 6, 3, 8
SHARE_TO_READ = 0.7  # of the cap on sources; the rest is kept for refinement, checks and debate
MOST_REVIEWS = 50


def planned_steps(chosen: Settings, scoped: bool) -> list[PlannedStep]:
    workers, links = chosen.researchers, LINKS_FOLLOWED * chosen.follows_links
    return [
        PlannedStep("plan", f"the fewest sub-questions, 1-{MOST_QUESTIONS}", 1),
        PlannedStep("diverge", "other wordings and directories; a contrarian query for each question", 2),
        PlannedStep("search", "list and rate sources", workers + 1, SEARCHES),
        PlannedStep("hop", "one step along the entities' relations", 1, HOP_SEARCHES),
        PlannedStep("triage", "the engine merges copies and applies the caps"),
        PlannedStep("read", "quote the chosen sources", workers + scoped, links),
        PlannedStep("reassess", "question the framing and the claims", 1),
        PlannedStep(
            "refine", "one more round, and targeted checks", 3 + scoped, CHECK_CALLS, "the reassessment asks for it"
        ),
        PlannedStep("synthesize", "find repeats and contradictions", 1),
        PlannedStep("verify", f"read up to {MOST_REVIEWS} claims against their quotes; judge conflicts", 2),
    ]


def phase_steps() -> Iterator[Step]:
    yield Work("plan", lambda state: loop.plan(state, MOST_QUESTIONS))
    yield Work("diverge", diverge)
    yield Work("search", search)
    yield Work("hop", hop)
    yield Check(
        "shortlist",
        lambda state: [each.url for each in _triage(state, _candidates(state)).chosen],
        actions.fetch_sources,
    )
    yield Check("triage", final_triage)
    yield Work("read", read)
    yield Work("reassess", reassess)
    yield Work("experiment", experiment)
    yield Work("refine", refine)
    yield Work("synthesize", synthesize)
    yield Work("verify", verify)


def diverge(state: State) -> list[Task]:
    rows = steps.planned(state)
    given = {"queries_so_far": [query for row in rows.values() for query in row.get("queries", ())]}
    return [
        Task("diverge", "diverger", "Widen the search", questions=tuple(rows), input=given),
        Task("challenge", "challenger", "Search against the grain", questions=tuple(rows), input=given),
    ]


def _scout(task_id: str, title: str, questions: Sequence[Question], calls: int, given: Json) -> Task:
    return Task(task_id, "scout", title, "web", calls, tuple(questions), input=given, permit=Permit(read=False))


def search(state: State) -> list[Task]:
    rows = steps.planned(state)
    queries = [{"question": each.id, "query": query} for each, row in rows.items() for query in row.get("queries", ())]
    queries += [*state.rows("diverge", "mechanisms"), *state.rows("diverge", "directories")]
    tasks = []
    for number, hand in enumerate(steps.deal(list(rows), settings(state.frame).researchers), 1):
        own = [row for row in queries if row["question"] in {question.id for question in hand}]
        tasks.append(
            _scout(f"search-{number}", "; ".join(each.text for each in hand), hand, SEARCHES, {"queries": own})
        )
    against = {row["question"]: row["query"] for row in reversed(state.rows("diverge", "contrarian"))}
    contrarian = [{"question": each.id, "query": against.get(each.id, f"problems with {each.text}")} for each in rows]
    return [*tasks, _scout("search-against", "Contrary views", list(rows), SEARCHES, {"queries": contrarian})]


def hop(state: State) -> list[Task]:
    entities = list(dict.fromkeys(state.rows("search", "entities")))[: 2 * HOP_SEARCHES]
    given = {"follow_one_relation_from": entities}
    return [_scout("hop", "Follow relations", state.questions, HOP_SEARCHES, given)] if entities else []


def _candidates(state: State) -> list[Candidate]:
    scouts = [*state.in_step("search"), *state.in_step("hop")]
    return [
        Candidate(**row, contrarian=p.task.id == "search-against")
        for p in scouts
        for row in p.data.get("candidates", ())
    ]


def _triage(state: State, candidates: Sequence[Candidate]) -> Triage:
    envelope = state.frame.envelope
    copies = {ref: source.copies for ref, source in state.sources.items()}
    limit = max(round(envelope.max_sources * SHARE_TO_READ), 1)
    return triage(candidates, limit, envelope.per_site, envelope.exempt_sites, copies)


def final_triage(state: State) -> Json:
    """Only now that the shortlist has been fetched can copies and unreadable pages be told."""
    readable, found = set(state.checks["shortlist"] or ()), _candidates(state)
    first = _triage(replace(state, sources={}), found)
    second = _triage(state, [each for each in first.chosen if each.url in readable])
    unread = {each.url: "unreadable or not allowed" for each in first.chosen if each.url not in readable}
    return {"chosen": [asdict(each) for each in second.chosen], "cut": {**first.cut, **unread, **second.cut}}


def read(state: State) -> list[Task]:
    chosen, tasks = settings(state.frame), []
    sources = sorted(state.checks["triage"]["chosen"], key=lambda row: row["question"])
    hands = min(chosen.researchers, -(-len(sources) // 3))
    for number in range(hands):
        hand = sources[number * len(sources) // hands : (number + 1) * len(sources) // hands]
        given = {"read_these": [{"source": row["url"], "found_for": row["question"]} for row in hand]}
        task = steps.gathering_task(state, f"read-{number + 1}", state.questions, LINKS_FOLLOWED, given)
        budget, refs = LINKS_FOLLOWED * chosen.follows_links, tuple(row["url"] for row in hand)
        tasks.append(
            replace(task, title=f"Read {len(hand)} sources", budget=budget, sources=refs, permit=Permit(search=False))
        )
    return [*tasks, *loop.code_tasks(state, "explore")]


def reassess(state: State) -> list[Task]:
    given = {"may_read_code": bool(state.frame.scope), "queries_run": [row["query"] for row in state.searches]}
    worked = any(progress.result for progress in state.in_step("search"))
    return [steps.review_task(state, "reassess", "reassessor", "Question the findings", given)] if worked else []


def experiment(state: State) -> list[Task]:
    """Only a lead agent can ask the user to let a command run."""
    proposed = state.rows("reassess", "experiments")
    if not proposed or state.frame.worker:
        return []
    return [
        Task(
            "experiment", "experimenter", "Run experiments", input={"proposed": proposed}, required=False, by_lead=True
        )
    ]


def flagged(state: State) -> dict[str, Json]:
    """The reassessment's concerns, by claim."""
    rows = [*state.rows("reassess", "concerns"), *state.rows("reassess", "experiments")]
    return {row["claim"]: row for row in reversed(rows)}


def refine(state: State) -> list[Task]:
    ledger, concerns = ledger_of(state), flagged(state)
    findings = [finding for finding in ledger.usable() if finding.id in concerns]
    outputs = tuple(ref for ref, source in state.sources.items() if source.kind == "command")
    tested = {row["claim"] for row in state.rows("reassess", "experiments")} if outputs else set()
    web = [finding for finding in findings if steps.is_from_web(finding) and finding.id not in tested]
    local = [
        finding for finding in findings if finding not in web and (outputs or (state.frame.scope and finding.support))
    ]
    tasks = loop.follow_up(state, "refine", state.rows("reassess", "follow_ups"))
    if web:
        tasks.append(replace(_check(state, "check", web, concerns), access="web", budget=CHECK_CALLS))
    if local:
        task = _check(state, "check-local", local, concerns)
        given = task.input | {"experiments": {ref: state.sources[ref].title for ref in outputs}}
        tasks.append(replace(task, access="local" if state.frame.scope else "none", sources=outputs, input=given))
    return tasks


def _check(state: State, task_id: str, findings: Sequence[Finding], concerns: Json) -> Task:
    rows = [steps.claim_row(finding) | {"concern": concerns[finding.id]["why"]} for finding in findings]
    questions = tuple(q for q in state.questions if any(q.id in finding.questions for finding in findings))
    claims = tuple(finding.id for finding in findings)
    return Task(task_id, "checker", "Check suspect claims", questions=questions, claims=claims, input={"claims": rows})


def synthesize(state: State) -> list[Task]:
    several = len(ledger_of(state).usable()) > 1
    return [steps.review_task(state, "synthesize", "synthesizer", "Find repeats and conflicts", {})] if several else []


def verify(state: State) -> list[Task]:
    ledger = ledger_of(state)
    findings = [finding for finding in ledger.values() if steps.is_reviewable(finding)]
    plain = steps.fair_share((finding for finding in findings if not finding.counter), MOST_REVIEWS)
    disputed = steps.fair_share((finding for finding in findings if finding.counter), loop.MOST_REVIEWS)
    jobs = (("verify", "verifier", plain), ("validate", "validator", disputed))
    return [steps.blind_task(task_id, role, chosen, ledger) for task_id, role, chosen in jobs if chosen]
