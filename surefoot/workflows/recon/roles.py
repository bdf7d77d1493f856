"""What each wave hands in, and the rules that code holds it to. A role is named after its wave's mode."""

from dataclasses import replace

from surefoot.engine import schemas
from surefoot.engine.attempts import Attempt
from surefoot.engine.schemas import choice, flag, many, record, text
from surefoot.engine.workflow import Checked, Role
from surefoot.model import Json, Task
from surefoot.state import State
from surefoot.steps import roles
from surefoot.steps.answering import EXPERIMENTER
from surefoot.steps.proof import PROOFREADER
from surefoot.workflows.recon import wording
from surefoot.workflows.recon.packet.contract import RESOLUTION, REVIEWS

TEMPLATES = "recon/roles"


def _map_fields(task: Task) -> Json:
    question = record(
        text=text("complete in itself: its gatherer sees nothing else"),
        start_at=many(text(), "files or folders that you saw bear on it", most=10),
        queries=many(text(), "identifiers and phrases worth searching for", most=5),
    )
    fields = {"questions": many(question, most=task.input["most_questions"])}
    if task.settings.get("may_experiment"):
        experiment = record(command=text("harmless, and quick"), why=text("what its output would settle"))
        fields["experiments"] = many(experiment, "only for what no reading could settle", most=3)
    return fields


MAPPER = Role(
    f"{TEMPLATES}/mapper.md",
    _map_fields,
    {"questions": [{"text": "Where is the retry limit set?", "start_at": ["src/net.py"], "queries": ["MAX_RETRIES"]}]},
    roles.PLANNER.check,
)


def _gather_fields(task: Task) -> Json:
    """No inferred claims: a ledger has no premises, and a claim that joins two places can quote both."""
    claims = schemas.claims(task)
    fields = {name: rule for name, rule in claims["items"]["properties"].items() if name != "premises"}
    fields["kind"] = choice(("quoted", "absence"), default="quoted")
    return {"claims": many(record(**fields)), "gaps": schemas.gaps()}


GATHERER = replace(roles.EXPLORER, addendum=f"{TEMPLATES}/gatherer.md", fields=_gather_fields)


def _compile_fields(task: Task) -> Json:
    sentence = record(
        text=text("one or two sentences of plain text, with no link or citation mark"),
        claims=many(text(), "ids of the claims that it rests on", most=20),
        inference=flag("it is your own total, ratio or conclusion from those claims"),
    )
    part = text("the one point still open, as a short question; empty if nothing answers any of it", optional=True)
    point = record(question=schemas.question_id(task), part=part, why=text("what was tried, and what would settle it"))
    return {
        "answer": many(sentence, "the answer itself, first sentence first", most=5),
        "caveats": many(sentence, "what limits the answer", most=4),
        "open": many(point, most=20),
        **roles.synthesis_fields(task),
    }


def _take_compilation(attempt: Attempt, data: Json) -> Checked:
    merged = roles.check_synthesis(attempt.run.state, attempt.task, data)
    kept, faults = wording.checked(attempt, data)
    usable = bool(kept["answer"] or kept["open"])
    empty = () if usable or faults else ("answer: it is empty. Answer from the claims, or list what is `open`.",)
    return Checked(merged.data | kept, (*faults, *merged.faults, *empty), usable)


COMPILER = Role(
    f"{TEMPLATES}/compiler.md",
    _compile_fields,
    {
        "answer": [{"text": "The HTTP client gives up after 3 retries.", "claims": ["gather-1.1"]}],
        "caveats": [{"text": "Uploads have a loop of their own.", "claims": ["gather-1.2"]}],
        "same": [{"claim": "gather-2.1", "other": "gather-1.1"}],
    },
    take=_take_compilation,
)


def _review_fields(task: Task) -> Json:
    extra: Json = {"evidence": schemas.evidence(task)} if REVIEWS[task.role].brief == "adversary" else {}
    if task.role == "adversarial":
        extra["major"] = flag("a question stays unanswered until this challenge is settled")
    about = {"text": text(), "claims": many(text(), "ids of the claims that it bears on")}
    fields = {"reviews": schemas.reviews(tuple(REVIEWS[task.role].verdicts), **extra)}
    if task.role == "coverage":
        missing = record(**about, material=flag("someone acting on the claims would go wrong for want of it"))
        return fields | {"missing": many(missing, "what the claims leave out", most=20)}
    issues = "doubts that no verdict expresses; one that names no claim holds back every claim"
    return fields | {"issues": many(record(**about), issues, most=40)}


def _check_review(state: State, task: Task, data: Json) -> Checked:
    """A verdict that does not affirm is kept even without its reason, which is then asked for."""
    verdicts, rows = REVIEWS[task.role].verdicts, {row["claim"]: row for row in data["reviews"]}
    bare = (name for name, row in rows.items() if verdicts[row["verdict"]] != "affirmed" and not row["note"])
    faults = [f"review of {name}: say why in `note`." for name in bare]
    judged = {*rows, *(review.claim for review in state.reviews if review.task == task.id)}
    if missing := [name for name in task.claims if name not in judged]:
        faults.append(f"reviews: no verdict on {', '.join(missing)}. A claim left without one stays unresolved.")
    key = "missing" if task.role == "coverage" else "issues"
    if unknown := sorted({name for row in data[key] for name in row["claims"]}.difference(task.claims)):
        faults.append(f"{key}: your brief lists no claim {', '.join(unknown)}. Use the ids as they are given there.")
    objections = [row | {"claims": [name for name in task.claims if name in row["claims"]]} for row in data[key]]
    kept = data | {"reviews": list(rows.values()), key: objections}
    return Checked(kept, tuple(faults), usable=not judged.isdisjoint(task.claims))


def _reviewer(template: str, *rows: Json, **more: object) -> Role:
    example = {"reviews": list(rows), **more}
    return Role(f"{TEMPLATES}/{template}.md", _review_fields, example, _check_review, reviews=True)


OVERRIDE = [{"source": "src/upload.py", "quote": "retries = settings.upload_retries", "line": 40}]
VERIFIER = replace(roles.VERIFIER, addendum=f"{TEMPLATES}/verifier.md")
ROLES = {
    "map": MAPPER,
    "experimenter": EXPERIMENTER,
    "gather": GATHERER,
    "redundant-gather": GATHERER,
    "compile": COMPILER,
    "semantic-verification": VERIFIER,
    "adversarial": _reviewer(
        "adversary",
        {"claim": "gather-1.1", "verdict": "unchallenged"},
        {"claim": "gather-1.2", "verdict": "challenged", "note": "Uploads use another limit.", "evidence": OVERRIDE},
    ),
    "coverage": _reviewer(
        "surveyor",
        {"claim": "gather-1.1", "verdict": "covered"},
        missing=[{"text": "No claim covers the retries in src/upload.py.", "material": True}],
    ),
    "redundant-verification": VERIFIER,
    "proofreader": PROOFREADER,
    RESOLUTION: _reviewer(
        "resolver",
        {"claim": "gather-1.2", "verdict": "rejected", "note": "Uploads read a setting.", "evidence": OVERRIDE},
    ),
}
