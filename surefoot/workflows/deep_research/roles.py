"""The roles of the deep preset and the debate."""

from surefoot.engine import schemas
from surefoot.engine.attempts import Attempt
from surefoot.engine.schemas import choice, many, question_id, record, text
from surefoot.engine.workflow import Checked, Role, ledger_of
from surefoot.model import Json, Task
from surefoot.state import State
from surefoot.steps import firewall, tasks
from surefoot.steps import roles as shared
from surefoot.steps.answering import answering_roles
from surefoot.steps.seek import CROSS_CHECKER, seeker
from surefoot.steps.verifier import VERIFIER
from surefoot.workflows.deep_research.triage import RELEVANCE, TIERS

FRAMING = {
    "wrong_questions": "did the sources show that a question, or its premise, was wrong?",
    "new_vocabulary": "which terms came up that no query used?",
    "blind_spots": "what is missing in a way that suggests the search was at fault?",
}


def _queries(task: Task, description: str) -> Json:
    return many(record(question=question_id(task), query=text(longest=200)), description, most=2 * len(task.questions))


def _check_challenge(state: State, task: Task, data: Json) -> Checked:
    covered = {row["question"] for row in data["contrarian"]}
    missing = [question.id for question in task.questions if question.id not in covered]
    return Checked(data, (f"contrarian: no query for {', '.join(missing)}. Give one for each.",) if missing else ())


def _scout_fields(task: Task) -> Json:
    candidate = record(url=text(), question=question_id(task), tier=choice(TIERS), relevance=choice(RELEVANCE))
    entities = many(text(longest=200), "companies, projects or people whose neighbours may matter", most=5)
    return {"candidates": many(candidate, most=30), "entities": entities}


def _reassessment_fields(task: Task) -> Json:
    ask = {"question": question_id(task), "ask": text("what to find out, and where")}
    if task.input.get("may_read_code"):
        ask["in_code"] = schemas.flag("the local files would answer it, not the web")
    concern = record(claim=text("its id"), kind=choice(("load-bearing", "conflated", "convenient")), why=text())
    experiment = record(
        claim=text("its id"), command=text("harmless, and quick"), why=text("what its output would show")
    )
    return {
        **{name: text(f"{ask} Empty if nothing.", optional=True) for name, ask in FRAMING.items()},
        "follow_ups": many(record(**ask), "gaps worth another round, the most important first", most=3),
        "concerns": many(concern, "claims that need a targeted check", most=6),
        "experiments": many(experiment, most=3),
        **(firewall.public_names() if task.input.get("may_read_code") else {}),
    }


def _take_reassessment(attempt: Attempt, data: Json) -> Checked:
    """It has seen the claims from the user's files, so what it asks of workers with the web passes the firewall."""
    task, state, data = attempt.task, attempt.run.state, attempt.filled(data)
    kept = {key: [row for row in data[key] if row["claim"] in task.claims] for key in ("concerns", "experiments")}
    unknown = [row["claim"] for key in kept for row in data[key] if row not in kept[key]]
    data, faults = data | kept, [f"{name} is no claim of your brief. Use the ids as given." for name in unknown]
    if all(map(tasks.is_public, state.sources)):
        return Checked(data, tuple(faults))
    on_web = {finding.id for finding in ledger_of(state).values() if tasks.is_from_web(finding)}
    crossing = [("follow_ups", row, row["ask"]) for row in data["follow_ups"] if not row.get("in_code")]
    for field in ("concerns", "experiments"):  # An experiment that is not run becomes a concern.
        crossing += [(field, row, row["why"]) for row in data[field] if row["claim"] in on_web]
    leaking = firewall.leaks(attempt.run, [words for *_, words in crossing], data.get("public_names", ()))
    refused = [(field, row, words) for field, row, words in crossing if words in leaking]
    for field, row, _ in refused:
        data[field] = [each for each in data[field] if each != row]
    faults += dict.fromkeys(firewall.refusal(field, words, leaking[words]) for field, _, words in refused)
    return Checked(data, tuple(faults))


def _role(name: str) -> str:
    return f"{shared.TEMPLATES}/{name}.md"


ROLES = {
    **answering_roles(_role("on-the-web")),
    "researcher": shared.RESEARCHER,
    "explorer": shared.EXPLORER,
    "verifier": VERIFIER,
    "validator": VERIFIER,
    "diverger": Role(
        _role("diverger"),
        lambda task: {
            "mechanisms": _queries(task, "in a builder's words"),
            "directories": _queries(task, "where things are listed"),
        },
        {
            "mechanisms": [{"question": "Q1", "query": "multipart upload part count limit"}],
            "directories": [{"question": "Q1", "query": "s3 compatible storage comparison list"}],
        },
    ),
    "challenger": Role(
        _role("challenger"),
        lambda task: {"contrarian": _queries(task, "at least one for each question")},
        {"contrarian": [{"question": "Q1", "query": "acme store large upload fails"}]},
        _check_challenge,
    ),
    "scout": Role(
        _role("scout"),
        _scout_fields,
        {
            "candidates": [
                {
                    "url": "https://example.com/docs/limits",
                    "question": "Q1",
                    "tier": "authoritative",
                    "relevance": "high",
                }
            ]
        },
    ),
    "reassessor": Role(
        _role("reassessor"),
        _reassessment_fields,
        {
            "concerns": [
                {"claim": "read-1.1", "kind": "conflated", "why": "The quote is about one request, not one object."}
            ]
        },
        take=_take_reassessment,
        reviews=True,
    ),
    "synthesizer": shared.SYNTHESIZER,
    "cross-checker": CROSS_CHECKER,
    "checker": seeker(_role("checker"), corrects=True),
    "debater": seeker(_role("debater")),
    "brainstormer": seeker(_role("brainstormer")),
}
