"""What each wave hands in, and the rules that code holds it to. A role is named after its wave's mode."""

from dataclasses import replace

from surefoot.engine import schemas
from surefoot.engine.attempts import Attempt
from surefoot.engine.journal import Run
from surefoot.engine.schemas import choice, flag, many, record, text
from surefoot.engine.workflow import Checked, Role
from surefoot.model import Json, Task
from surefoot.state import State
from surefoot.steps import blind, inventory, roles
from surefoot.steps.answering import EXPERIMENTER
from surefoot.steps.proof import PROOFREADER
from surefoot.steps.verifier import VERIFIER
from surefoot.text import shorten
from surefoot.workflows.recon import wording
from surefoot.workflows.recon.packet.contract import RESOLUTION

TEMPLATES = "recon/roles"


def _map_fields(task: Task) -> Json:
    question = record(
        text=text("complete in itself: its gatherer sees nothing else"),
        start_at=many(text(), "files or folders that you saw bear on it", most=10),
        queries=many(text(), "identifiers and phrases worth searching for", most=5),
    )
    fields = {"questions": many(question, most=task.input["most_questions"])}
    if task.settings.may_experiment:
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
    return {"claims": many(record(**fields)), "gaps": schemas.gaps(), **inventory.fields(task)}


def _check_gathering(state: State, task: Task, data: Json) -> Checked:
    return Checked(data | inventory.exclusions(state.tasks[task.id].data, data))


GATHERER = replace(roles.EXPLORER, addendum=f"{TEMPLATES}/gatherer.md", fields=_gather_fields, check=_check_gathering)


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


MAJOR = flag("a question stays unanswered until this is settled")
ABOUT = {"text": text(), "claims": many(text(), "ids of the units that it bears on")}
ISSUES = many(record(**ABOUT), "doubts that no verdict expresses; one that names no unit holds back all", most=40)
MATERIAL = flag("someone acting on the claims would go wrong for want of it")
MISSING = many(record(**ABOUT, material=MATERIAL), "what the claims leave out", most=20)
# Of the reviews that see no evidence and search for their own: what each verdict is in the ledger.
EFFECTS = {
    "adversarial": {"affirmed": "affirmed", "contradicted": "challenged", "not-shown": "qualified"},
    "coverage": {"affirmed": "affirmed", "overstated": "qualified", "not-shown": "qualified"},
    RESOLUTION: {"affirmed": "affirmed", "contradicted": "rejected", "not-shown": "qualified"},
}


def _search_fields(task: Task) -> Json:
    verdicts = tuple(EFFECTS[task.role])
    if task.role == "coverage":
        return {"reviews": blind.reviews_field(task, verdicts), "missing": MISSING}
    own = {"evidence": schemas.evidence(task)} | ({"major": MAJOR} if task.role == "adversarial" else {})
    return {"reviews": blind.reviews_field(task, verdicts, **own), "issues": ISSUES}


def _check_search(state: State, task: Task, data: Json) -> Checked:
    """A verdict that does not affirm is kept even without its reason, which is then asked for."""
    bare = (row["unit"] for row in data["reviews"] if row["verdict"] != "affirmed" and not row["note"])
    faults = [f"{shorten(name, 40)}: say why in `note`." for name in bare]
    if task.role == RESOLUTION:
        unshown = (row["unit"] for row in data["reviews"] if row["verdict"] != "not-shown" and not row["evidence"])
        faults += [
            f"{shorten(name, 40)}: quote what decides it under `evidence`, or say not-shown." for name in unshown
        ]
    key = "missing" if task.role == "coverage" else "issues"
    if unknown := sorted({name for row in data[key] for name in row["claims"]}.difference(task.claims)):
        faults.append(f"{key}: your brief lists no unit {', '.join(unknown)}. Use the ids as given.")
    doubts = [row | {"claims": [name for name in task.claims if name in row["claims"]]} for row in data[key]]
    if not doubts and set(task.claims) - {row["unit"] for row in data["reviews"]}:  # Only a whole result withdraws any.
        doubts = state.tasks[task.id].data.get(key, [])
    checked = blind.of_claims(
        state.tasks[task.id],
        data | {key: doubts},
        lambda row: row | {"claim": row["unit"], "verdict": EFFECTS[task.role][row["verdict"]]},
    )
    return replace(checked, faults=(*checked.faults, *faults))


def _searcher(template: str, *rows: Json, **more: object) -> Role:
    def shown(run: Run, task: Task) -> Json:
        return {"claims": None, "units": [{"id": row["id"], "text": row["statement"]} for row in task.input["claims"]]}

    example = {"reviews": list(rows), **more}
    return Role(f"{TEMPLATES}/{template}.md", _search_fields, example, _check_search, reviews=True, shown=shown)


OVERRIDE = [{"source": "src/upload.py", "quote": "retries = settings.upload_retries", "line": 40}]
PASSED = {"unit": "gather-1.1", "verdict": "affirmed"}
FAILED = {"unit": "gather-1.2", "verdict": "contradicted", "note": "Uploads use another limit.", "evidence": OVERRIDE}
UNCOVERED = {"text": "No claim covers the retries in src/upload.py.", "material": True}
ROLES = {
    "map": MAPPER,
    "experimenter": EXPERIMENTER,
    "gather": GATHERER,
    "redundant-gather": GATHERER,
    "compile": COMPILER,
    "semantic-verification": VERIFIER,
    "adversarial": _searcher("adversary", PASSED, FAILED),
    "coverage": _searcher("surveyor", PASSED, missing=[UNCOVERED]),
    "redundant-verification": VERIFIER,
    "proofreader": PROOFREADER,
    RESOLUTION: _searcher("resolver", FAILED),
}
