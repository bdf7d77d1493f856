"""The critic: it reads the draft and its sources for what the asker would be sorry to miss."""

from dataclasses import replace

from surefoot.engine.attempts import Attempt
from surefoot.engine.grading import Grader
from surefoot.engine.journal import Run
from surefoot.engine.schemas import many, record, text
from surefoot.engine.workflow import Checked, Role
from surefoot.model import Json, Result, Review, Task
from surefoot.steps.author import given_draft
from surefoot.steps.exhibits import Exhibits
from surefoot.text import one_line, shorten

MOST_POINTS = 12


def _fields(task: Task) -> Json:
    passages = many(text(), "ids of the passages that show it", most=6)
    conflict = record(unit=text("its id"), passages=passages, note=text("what cannot both be true"))
    return {
        "missing": many(record(point=text(), passages=passages), "the most important first", most=MOST_POINTS),
        "edits": many(text(), "what to cut, move or reshape", most=5),
        "conflicts": many(conflict, "only where two sources disagree", most=6),
        "contestable": many(text(), "ids of key units whose one source may itself be wrong", most=6),
    }


def _take(attempt: Attempt, data: Json) -> Checked:
    task, grader = attempt.task, Grader(attempt.run, attempt.task)
    names = [name for key in ("missing", "conflicts") for row in data[key] for name in row["passages"]]
    found = {name: item for name in names if (item := grader.passage(name.strip("[@] "))) and item.grade == "matched"}
    faults = [f"{shorten(name, 40)} is no passage that you were shown." for name in names if name not in found]
    units = [*(row["unit"] for row in data["conflicts"]), *data["contestable"]]
    faults += [f"{shorten(name, 40)} is no unit with a citation." for name in units if name not in task.claims]
    reviews = [
        Review(row["unit"], task.id, task.role, "challenged", one_line(row["note"]), against, blind=not task.by_lead)
        for row in data["conflicts"]
        if row["unit"] in task.claims
        if (against := tuple(replace(found[n], relation="contradicts") for n in row["passages"] if n in found))
    ]
    missing = [row | {"passages": [found[n].id for n in row["passages"] if n in found]} for row in data["missing"]]
    kept = {
        "missing": missing,
        "edits": data["edits"],
        "contestable": [name for name in data["contestable"] if name in task.claims],
    }
    return Checked(data, tuple(faults), result=Result(kept, reviews=tuple(reviews)))


def with_critics_passages(run: Run, task: Task) -> Json:
    """So that a reviser can cite what the critic found without reading it again."""
    shown, grader, exhibits = given_draft(run, task), Grader(run, task), Exhibits(run)
    names = [name for row in task.input.get("a_critic_misses", ()) for name in row["passages"]]
    names += [name for row in task.input.get("disputed", ()) for name in row["against"]]
    found = list(filter(None, map(grader.passage, dict.fromkeys(names))))
    rows = [*shown.get("passages", ()), *({"id": item.id, **exhibits.passage(item, around=False)} for item in found)]
    return {**shown, "passages": list({row["id"]: row for row in rows}.values())} if rows else shown


CRITIC = Role(
    "deep-research/roles/critic.md",
    _fields,
    {"missing": [{"point": "The limit is 5 GB, not 5 TB, for an upload in one request.", "passages": ["s2.31"]}]},
    take=_take,
    shown=given_draft,
    reviews=True,
)
