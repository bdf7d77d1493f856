"""The brief of a task's current attempt."""

from surefoot.engine import cache, schemas
from surefoot.engine.journal import Run
from surefoot.engine.workflow import role_of
from surefoot.model import Json, Task
from surefoot.report.brief import Brief, render, role_text
from surefoot.state import Progress


def schema(run: Run, progress: Progress) -> Json:
    """The result's schema, as its worker gets it."""
    return schemas.strict(schemas.result_schema(role_of(run, progress.task), progress.task))


def given(run: Run, task: Task) -> Json:
    """A task's input, with what its role adds from the cache, and without what its role sets to None."""
    shown = role_of(run, task).shown(run, task)
    return {key: value for key, value in (task.input | shown).items() if shown.get(key, True) is not None}


def brief(run: Run, progress: Progress, handle: str, via: str = "cli") -> str:
    task, frame = progress.task, run.state.frame
    role = role_of(run, task)
    rules = schemas.result_schema(role, task)
    known = frame.context if task.sees_context and task.access != "web" else {}
    context = {name: text for name, key in known.items() if (text := cache.load_text(run, key))}
    example = schemas.conform(role.example, rules)
    craft = "\n\n".join(role_text(name) for name in (role.template, role.addendum) if name)
    shown = schemas.strict(rules) if frame.worker else schemas.as_enforced(rules)
    return render(Brief(run.state, progress, handle, craft, given(run, task), shown, example, context, via))
