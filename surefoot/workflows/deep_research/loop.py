"""The standard loop: plan, research, criticise, follow up once, verify."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from surefoot.engine.workflow import Step, Work, ledger_of
from surefoot.evidence.independence import Voices
from surefoot.evidence.states import Finding
from surefoot.model import Json, PlannedStep, Question, Task
from surefoot.state import State
from surefoot.steps import tasks as steps
from surefoot.workflows.deep_research.settings import Settings, settings

MOST_QUESTIONS = 4
CALLS = 8
FOLLOW_UP_WORKERS, FOLLOW_UP_CALLS = 2, 6
MOST_REVIEWS = 25
MOST_TO_CORROBORATE = 6
SHARDS = {
    "official": "official sources: the maker's documentation, standards, filings, original papers",
    "community": "community sources: practitioners' reports, issue threads, independent tests",
}


def planned_steps(chosen: Settings, scoped: bool) -> list[PlannedStep]:
    workers = max(chosen.researchers, 1 + scoped)
    second_round = [
        PlannedStep("critique", "name up to 3 gaps; find repeats and conflicts", 1),
        PlannedStep(
            "follow-up", "fill the gaps; corroborate the key claims", _follow_up_workers(chosen), FOLLOW_UP_CALLS
        ),
    ]
    return [
        PlannedStep("plan", f"the fewest sub-questions, 1-{MOST_QUESTIONS}", 1),
        PlannedStep("research", "search, read and quote", workers, CALLS),
        *(second_round if chosen.follows_up else []),
        PlannedStep("verify", f"read up to {MOST_REVIEWS} claims against their quotes", 1),
    ]


def loop_steps(chosen: Settings) -> Iterator[Step]:
    yield Work("plan", lambda state: plan(state, MOST_QUESTIONS))
    yield Work("research", research)
    if chosen.follows_up:
        yield Work("critique", critique)
        yield Work("follow-up", lambda state: follow_up(state, "follow-up", state.rows("critique", "follow_ups")))
    yield Work("verify", verify)


def plan(state: State, most: int) -> list[Task]:
    return [steps.plan_task(state, most, kinds_of_source=[*SHARDS, *["code"] * bool(state.frame.scope)])]


def code_tasks(state: State, task_id: str) -> list[Task]:
    """The one shard that reads local files, and so has no web."""
    rows = steps.planned(state)
    wanted = [question for question, row in rows.items() if "code" in row.get("sources", ())] or list(rows)
    return [steps.gathering_task(state, task_id, wanted, 0, {"scope": state.frame.scope})] if state.frame.scope else []


def research(state: State) -> list[Task]:
    """Shards by kind of source where there are workers enough, and by question within a kind."""
    rows, code = steps.planned(state), code_tasks(state, "explore")
    room = max(settings(state.frame).researchers - len(code), 1)
    on_web = [question for question, row in rows.items() if not code or set(row.get("sources") or SHARDS) & set(SHARDS)]
    community = [question for question in on_web if "community" in rows[question].get("sources", ())]
    official = [question for question in on_web if list(rows[question].get("sources", ())) != ["community"]]
    if community and official and room > 2:
        lanes = [
            *((hand, SHARDS["official"]) for hand in steps.deal(official, room - 1)),
            (community, SHARDS["community"]),
        ]
    else:
        lanes = [(hand, "") for hand in steps.deal(on_web, room)]
    tasks = []
    for number, (questions, shard) in enumerate(lanes, 1):
        given = {
            "look_first_in": shard,
            "queries_to_try": [q for each in questions for q in rows[each].get("queries", ())],
        }
        tasks.append(steps.gathering_task(state, f"research-{number}", questions, CALLS, given))
    return [*tasks, *code]


def critique(state: State) -> list[Task]:
    if not any(progress.result for progress in state.in_step("research")):
        return []
    return [steps.review_task(state, "critique", "critic", "Find gaps", {"may_read_code": bool(state.frame.scope)})]


def _follow_up_workers(chosen: Settings) -> int:
    return min(FOLLOW_UP_WORKERS, chosen.researchers)


def follow_up(state: State, step: str, gaps: Sequence[Json]) -> list[Task]:
    """One more round: the gaps that a reviewer named, and a second publisher for each key claim that has one."""
    ledger, voices = ledger_of(state), Voices(state.sources)
    lonely = [f for f in ledger.usable() if f.load_bearing and voices.count(item.source for item in f.support) == 1]
    claims = steps.fair_share(filter(steps.is_from_web, lonely), MOST_TO_CORROBORATE)
    local, web = [gap for gap in gaps if gap.get("in_code")], [gap for gap in gaps if not gap.get("in_code")]
    room = max(_follow_up_workers(settings(state.frame)) - bool(local), 1)
    # Corroboration is one job, so it shares a worker with a gap only when there is no worker to spare.
    jobs: list[Json | None] = [*web, *([None] if claims else [])]
    tasks = [
        _follow_up_task(
            state, f"{step}-{number}", list(filter(None, hand)), claims if None in hand else [], FOLLOW_UP_CALLS
        )
        for number, hand in enumerate(steps.deal(jobs, room), 1)
    ]
    return [*tasks, *([_follow_up_task(state, f"{step}-code", local, [], 0)] if local else [])]


def _follow_up_task(state: State, task_id: str, gaps: Sequence[Json], claims: Sequence[Finding], calls: int) -> Task:
    wanted = {gap["question"] for gap in gaps}
    questions: list[Question] = [question for question in state.questions if question.id in wanted]
    given = {
        "look_only_for": [{"question": gap["question"], "ask": gap["ask"]} for gap in gaps],
        "seek_another_publisher_for": [steps.claim_row(finding) for finding in claims],
    }
    task = steps.gathering_task(state, task_id, questions, calls, given)
    return replace(task, claims=tuple(finding.id for finding in claims))


def verify(state: State) -> list[Task]:
    """Disputed claims are read first, then the load-bearing, and others while there is room."""
    ledger = ledger_of(state)
    findings = [finding for finding in ledger.values() if steps.is_reviewable(finding)]
    disputed = steps.fair_share((finding for finding in findings if finding.counter), MOST_REVIEWS // 2)
    rest = steps.fair_share((finding for finding in findings if finding not in disputed), MOST_REVIEWS - len(disputed))
    return [steps.blind_task("verify", "verifier", [*disputed, *rest], ledger)] if findings else []
