"""The deep preset: plan, diverge, challenge, search, triage, read, reassess, synthesize."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from math import ceil

from surefoot.engine import actions
from surefoot.engine.workflow import Check, Size, Step, Work, ledger_of
from surefoot.evidence.independence import Voices
from surefoot.evidence.states import Finding, Ledger
from surefoot.library import follow
from surefoot.model import Access, Frame, Json, Permit, Question, Task
from surefoot.state import State
from surefoot.steps import plan, tasks
from surefoot.steps.answering import experiment, outputs
from surefoot.steps.seek import seek
from surefoot.steps.verifier import blind_task, is_reviewable
from surefoot.turns import evenly
from surefoot.workflows.deep_research.roles import FRAMING
from surefoot.workflows.deep_research.settings import Settings, settings
from surefoot.workflows.deep_research.triage import Candidate, Triage, triage

MOST_QUESTIONS = 6
PER_SITE = 3
SEARCHES, HOP_SEARCHES, LINKS_FOLLOWED, CHECK_CALLS = 8, 6, 3, 8
SHARE_TO_READ = 0.7  # of the cap on sources; the rest is kept for refinement, checks and debate
CLAIMS_A_VERIFIER = 50
FOLLOW_UP_WORKERS, FOLLOW_UP_CALLS, MOST_TO_CORROBORATE = 2, 6, 6
DOUBTS = "a_reviewer_doubted_the_framing"


def phase_steps(frame: Frame, chosen: Settings) -> Iterator[Step]:
    workers, scoped, links = chosen.researchers, bool(frame.scope), LINKS_FOLLOWED if chosen.follows_links else 0
    if "follow" in frame.options:
        yield follow.CARRY
    if not plan.parts(frame):
        yield Work("plan", _plan, what=f"the fewest sub-questions, 1-{MOST_QUESTIONS}")
    yield Work("diverge", diverge, what="other wordings and directories; a contrarian query for each", size=Size(2))
    yield Work("search", search, what="list and rate sources", size=Size(workers + 1, SEARCHES))
    yield Work("hop", hop, what="one step along the entities' relations", size=Size(1, HOP_SEARCHES))
    yield Check("shortlist", _shortlist, actions.fetch_sources)
    yield Check("triage", final_triage, what="the engine merges copies and applies the caps")
    yield Work("read", read, what="quote the chosen sources", size=Size(workers + scoped, links))
    yield Work("reassess", reassess, what="question the framing and the claims")
    if not frame.worker:
        yield experiment(lambda state: state.rows("reassess", "experiments"))
    size = Size(FOLLOW_UP_WORKERS + 2 + 2 * scoped, CHECK_CALLS)
    when = "the reassessment asks for it, or a key claim has one publisher"
    yield Work("refine", refine, what="one more round, and targeted checks", size=size, when=when)
    yield Work("synthesize", synthesize, what="find repeats and contradictions")
    what = f"read the claims blind, one worker to {CLAIMS_A_VERIFIER}; judge conflicts"
    yield Work("verify", verify, what=what, size=Size(3))


def _plan(state: State) -> list[Task]:
    kinds = {"kinds_of_source": ["official", "community", "code"]} if state.frame.scope else {}
    return [tasks.plan_task(state, MOST_QUESTIONS, **kinds)]


def _planned(state: State) -> dict[Question, Json]:
    return tasks.planned(state) if "plan" in state.tasks else {each: {} for each in plan.plan_of(state, 1).questions}


def _shortlist(state: State) -> list[str]:
    return [each.url for each in _triage(state, _candidates(state)).chosen]


def diverge(state: State) -> list[Task]:
    rows = _planned(state)
    given = {"queries_so_far": [query for row in rows.values() for query in row.get("queries", ())]}
    return [
        Task("diverge", "diverger", "Widen the search", questions=tuple(rows), input=given),
        Task("challenge", "challenger", "Search against the grain", questions=tuple(rows), input=given),
    ]


def _scout(task_id: str, title: str, questions: Sequence[Question], calls: int, given: Json) -> Task:
    return Task(task_id, "scout", title, "web", calls, tuple(questions), input=given, permit=Permit(read=False))


def search(state: State) -> list[Task]:
    rows = _planned(state)
    queries = [{"question": each.id, "query": query} for each, row in rows.items() for query in row.get("queries", ())]
    queries += [*state.rows("diverge", "mechanisms"), *state.rows("diverge", "directories")]
    found = []
    for number, hand in enumerate(tasks.deal(list(rows), settings(state.frame).researchers), 1):
        own = [row for row in queries if row["question"] in {question.id for question in hand}]
        found.append(
            _scout(f"search-{number}", "; ".join(each.text for each in hand), hand, SEARCHES, {"queries": own})
        )
    against = {row["question"]: row["query"] for row in reversed(state.rows("diverge", "contrarian"))}
    contrarian = [{"question": each.id, "query": against.get(each.id, f"problems with {each.text}")} for each in rows]
    return [*found, _scout("search-against", "Contrary views", list(rows), SEARCHES, {"queries": contrarian})]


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
    chosen, found = settings(state.frame), []
    sources = sorted(state.checks["triage"]["chosen"], key=lambda row: row["question"])
    for number, hand in enumerate(evenly(sources, min(chosen.researchers, ceil(len(sources) / 3))), 1):
        given = {"read_these": [{"source": row["url"], "found_for": row["question"]} for row in hand]}
        task = tasks.gathering_task(state, f"read-{number}", state.questions, LINKS_FOLLOWED, given)
        budget, refs = LINKS_FOLLOWED if chosen.follows_links else 0, tuple(row["url"] for row in hand)
        found.append(
            replace(task, title=f"Read {len(hand)} sources", budget=budget, sources=refs, permit=Permit(search=False))
        )
    return [*found, *_explore(state)]


def _explore(state: State) -> list[Task]:
    """The one task that reads local files, and so has no web."""
    rows = _planned(state)
    wanted = [question for question, row in rows.items() if "code" in row.get("sources", ())] or list(rows)
    return (
        [tasks.gathering_task(state, "explore", wanted, 0, {"scope": state.frame.scope})] if state.frame.scope else []
    )


def reassess(state: State) -> list[Task]:
    given = {"may_read_code": bool(state.frame.scope), "queries_run": [row["query"] for row in state.searches]}
    worked = any(progress.result for progress in state.in_step("search"))
    return [tasks.review_task(state, "reassess", "reassessor", "Question the findings", given)] if worked else []


def framing(state: State) -> dict[str, str]:
    """What the reassessment said of the questions and the search."""
    said = state.tasks["reassess"].data if "reassess" in state.tasks else {}
    return {name: said[name] for name in FRAMING if said.get(name)}


def for_the_author(state: State) -> Json:
    """The reassessor saw every claim, so its words may reach a worker with the web only if all were public."""
    is_safe = state.frame.scope or all(tasks.is_public(item.source) for item in state.evidence)
    return {DOUBTS: framing(state)} if is_safe else {}


def flagged(state: State) -> dict[str, Json]:
    """The reassessment's concerns, by claim."""
    rows = [*state.rows("reassess", "concerns"), *state.rows("reassess", "experiments")]
    return {row["claim"]: row for row in reversed(rows)}


def refine(state: State) -> list[Task]:
    ledger = ledger_of(state)
    return [*_follow_ups(state), *_cross_check(state, ledger), *_checks(state, ledger)]


def _follow_ups(state: State) -> Iterator[Task]:
    """For the gaps that the reassessment named."""

    def gather(task_id: str, gaps: Sequence[Json], calls: int) -> Task:
        questions = [question for question in state.questions if question.id in {gap["question"] for gap in gaps}]
        given = {"look_only_for": [{"question": gap["question"], "ask": gap["ask"]} for gap in gaps]}
        return tasks.gathering_task(state, task_id, questions, calls, given)

    gaps = state.rows("reassess", "follow_ups")
    hands = tasks.deal([gap for gap in gaps if not gap.get("in_code")], FOLLOW_UP_WORKERS)
    yield from (gather(f"refine-{number}", hand, FOLLOW_UP_CALLS) for number, hand in enumerate(hands, 1))
    if local := [gap for gap in gaps if gap.get("in_code")]:
        yield gather("refine-code", local, 0)


def _cross_check(state: State, ledger: Ledger) -> Iterator[Task]:
    """For the key claims that have one publisher."""
    voices = Voices(state.sources)
    lonely = [f for f in ledger.usable() if f.load_bearing and voices.count(item.source for item in f.support) == 1]
    if chosen := tasks.fair_share(filter(tasks.is_from_web, lonely), MOST_TO_CORROBORATE):
        yield seek("cross-check", "cross-checker", chosen, calls=CHECK_CALLS, topic=state.frame.question)


def _checks(state: State, ledger: Ledger) -> Iterator[Task]:
    """For the claims that it flagged."""
    concerns, ran = flagged(state), outputs(state)
    findings = [finding for finding in ledger.usable() if finding.id in concerns]
    tested = {row["claim"] for row in state.rows("reassess", "experiments")} if ran else set()
    web = [finding for finding in findings if tasks.is_from_web(finding) and finding.id not in tested]
    local = [finding for finding in findings if finding not in web and (ran or (state.frame.scope and finding.support))]

    def about(finding: Finding) -> Json:
        return tasks.claim_row(finding) | {"concern": concerns[finding.id]["why"]}

    if web:
        yield seek("check", "checker", web, calls=CHECK_CALLS, questions=state.questions, about=about)
    if local:
        access: Access = "local" if state.frame.scope else "none"
        task = seek(
            "check-local", "checker", local, access=access, questions=state.questions, about=about, experiments=ran
        )
        yield replace(task, sources=tuple(ran))


def synthesize(state: State) -> list[Task]:
    several = len(ledger_of(state).usable()) > 1
    return [tasks.review_task(state, "synthesize", "synthesizer", "Find repeats and conflicts", {})] if several else []


def verify(state: State) -> list[Task]:
    ledger = ledger_of(state)
    findings = [finding for finding in ledger.values() if is_reviewable(finding)]
    plain, disputed = [f for f in findings if not f.counter], [f for f in findings if f.counter]
    shares = tasks.deal(plain, ceil(len(plain) / CLAIMS_A_VERIFIER))
    jobs = [(f"verify-{n}" if shares[1:] else "verify", "verifier", share) for n, share in enumerate(shares, 1)]
    jobs += [("validate", "validator", disputed)] if disputed else []
    return [blind_task(task_id, role, chosen, ledger) for task_id, role, chosen in jobs]
