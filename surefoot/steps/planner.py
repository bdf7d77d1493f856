"""The planner of a run that goes to the web. It may see what is private, so its questions pass the firewall."""

from dataclasses import replace

from surefoot.engine.attempts import Attempt
from surefoot.engine.workflow import Checked
from surefoot.model import Json, Task
from surefoot.steps import firewall, roles, tasks


def _private(task: Task) -> str:
    """What its brief holds that no web task's may, apart from the context."""
    earlier = task.input.get("earlier_findings", ())
    local = [row for row in earlier if not (row["sources"] and all(map(tasks.is_public, row["sources"])))]
    said = (text for row in local for text in (row["statement"], *row["sources"]))
    return "\n".join([task.input.get("decision", ""), *said]).strip()


def _is_screened(task: Task) -> bool:
    return bool(task.sees_context or _private(task)) and "answered_from_local_files" not in task.input


def _fields(task: Task) -> Json:
    return roles.PLANNER.fields(task) | (firewall.public_names() if _is_screened(task) else {})


def _take(attempt: Attempt, data: Json) -> Checked:
    task, run = attempt.task, attempt.run
    checked = roles.PLANNER.check(run.state, task, data)
    if not (checked.usable and _is_screened(task)):
        return checked
    spoken = [run.state.frame.question, *(each.text for each in task.questions)]
    spoken += [*task.input.get("gate", ()), *task.input.get("candidate", ())]
    asked = [text for row in data["questions"] for text in (row["text"], *row["queries"])]
    form = [data["form"]] if data.get("form") else []
    leaking = firewall.leaks(run, [*asked, *form], data["public_names"], _private(task), "\n".join(spoken))
    rows = [row | {"queries": [each for each in row["queries"] if each not in leaking]} for row in data["questions"]]
    data = data | {"questions": [row for row in rows if row["text"] not in leaking]}
    faults = tuple(firewall.refusal("questions", text, what) for text, what in leaking.items())
    return Checked(data | {"form": ""} if leaking.keys() & form else data, faults)


PLANNER = replace(roles.PLANNER, fields=_fields, take=_take)
