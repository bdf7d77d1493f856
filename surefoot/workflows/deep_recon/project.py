"""Evidence from the user's own machine: their code, and the output of experiments. No web task sees any of it."""

from contextlib import suppress

from surefoot.engine import captures
from surefoot.engine.attempts import Attempt
from surefoot.engine.workflow import Checked, Role
from surefoot.errors import RefusedError
from surefoot.evidence.states import Finding, Ledger
from surefoot.model import Json, Task
from surefoot.state import Progress, State
from surefoot.steps import firewall
from surefoot.steps import roles as shared
from surefoot.steps.answering import outputs
from surefoot.steps.author import draft_fields
from surefoot.workflows.deep_recon import phase
from surefoot.workflows.deep_recon.settings import FIT, role_file, settings


def explore(state: State) -> list[Task]:
    """The one task that reads the project. It has no web, and no researcher sees its claims."""
    frame, chosen = state.frame, settings(state.frame)
    given = {"topic": frame.question, "decision": chosen.decision, "scope": frame.scope}
    given |= {"candidates": chosen.candidates, "hard_gates": chosen.gates}
    questions = tuple(sorted(phase.dimensions(state), key=lambda each: each.id != FIT.id))
    given = {name: value for name, value in given.items() if value}
    return [Task("code", "explorer", "Read the project", "local", 0, questions, input=given, sees_context=True)]


def questions_for_the_web(state: State) -> list[str]:
    """The generic questions that passed the firewall, when the project was last read."""
    return [text for progress in _explorations(state)[-1:] for text in progress.data["ask_the_web"]]


def _explorations(state: State) -> list[Progress]:
    return [progress for progress in phase.results(state, "explorer") if progress.task.access == "local"]


def proposal_field(task: Task) -> Json:
    return {name: field for name, field in draft_fields(task).items() if name == "experiments"}


def proposed(state: State) -> list[Json]:
    return [row for progress in phase.tasks(state) for row in progress.data.get("experiments", ())]


def observe(state: State) -> list[Task]:
    """A reader for the output of each command that the user has let the lead run, and that none has read yet."""
    read = {ref for progress in phase.results(state, "explorer") for ref in progress.task.sources}
    if not (new := {ref: command for ref, command in outputs(state).items() if ref not in read}):
        return []
    given = {"topic": state.frame.question, "outputs": new, "meant_to_settle": [row["why"] for row in proposed(state)]}
    questions = tuple(state.questions)
    return [Task("observe", "explorer", "Read the outputs", questions=questions, sources=tuple(new), input=given)]


def observed(state: State, ledger: Ledger) -> list[Finding]:
    readers = {progress.task.id for progress in phase.in_step(state, "observe")}
    return [finding for finding in ledger.usable() if finding.claim.task in readers]


def _explorer_fields(task: Task) -> Json:
    return shared.gathering_fields(task) | (firewall.fields(task) if task.access == "local" else {})


def _take_exploration(attempt: Attempt, data: Json) -> Checked:
    if attempt.task.access != "local":
        return Checked(data)
    for item in (item for row in data["claims"] for item in row["evidence"]):
        with suppress(RefusedError):  # The firewall knows only captured files. A bad name is the grader's to report.
            captures.open_for(attempt.run, attempt.task, item["source"])
    chosen = settings(attempt.run.state.frame)
    passed, faults = firewall.screened(attempt, data, [*chosen.candidates, *chosen.gates], chosen.decision)
    return Checked(data | {"ask_the_web": passed}, faults)


EXPLORER = Role(
    shared.EXPLORER.template,
    _explorer_fields,
    shared.gathering_example("src/jobs.py", 'db.execute("LISTEN jobs")', "The job runner waits for work with LISTEN.")
    | {"ask_the_web": ["Can it notify a waiting client of a new row?"]},
    addendum=role_file("explorer"),
    take=_take_exploration,
)
