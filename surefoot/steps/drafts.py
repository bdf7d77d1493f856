"""The writer's role: the shape of its draft, and the rules that the draft is held to."""

from collections.abc import Iterator, Sequence

from surefoot.engine.schemas import choice, flag, many, question_id, record, text
from surefoot.engine.workflow import Checked, Role, ledger_of
from surefoot.model import Json, Task
from surefoot.state import State
from surefoot.steps.gate import Gate


def sentence_schema(**extra: Json) -> Json:
    return record(
        text=text("one or two sentences of plain text, with no link or citation mark"),
        claims=many(text(), "ids of the claims that it rests on", most=20),
        inference=flag("it is your own total, ratio or conclusion from those claims"),
        **extra,
    )


def draft_fields(task: Task) -> Json:
    question = question_id(task)
    section = record(heading=text(longest=200), question=question, points=many(sentence_schema(), most=40))
    part = text("the one point still open, as a short question; empty if nothing answers any of it", optional=True)
    fields = {
        "answer": many(sentence_schema(), "the answer itself, first sentence first", most=8),
        "sections": many(section, most=20),
        "open": many(
            record(question=question, part=part, why=text("what was tried, and what would settle it")), most=20
        ),
        "remember": many(text(), "ids of the claims worth keeping in the user's notes", most=3),
    }
    if task.input.get("wants_recommendations"):
        fields["recommendations"] = many(sentence_schema(), "what to do; they go to a separate plan", most=12)
    if task.input.get("earlier_findings") or task.sees_context:
        relation = choice(("known", "changed", "contrary"))
        difference = record(claim=text("its id"), relation=relation, was=text("what was found or believed before"))
        fields["differences"] = many(difference, "claims that are not simply new to the user")
    return fields


def check_draft(state: State, task: Task, data: Json, lists: Sequence[str] = ("answer", "recommendations")) -> Checked:
    """`lists` are the fields, besides the sections, that hold sentences."""

    ledger = ledger_of(state)
    gate = Gate(state, ledger, task.settings.get("request", ()))
    draft = data | {key: gate.sentences(data[key], key) for key in lists if key in data}
    draft["sections"] = list(_sections(gate, data["sections"]))
    draft["open"] = gate.open_points(data["open"])
    sentences = [*draft["answer"], *(point for section in draft["sections"] for point in section["points"])]
    covered = {row["question"] for row in (*draft["sections"], *draft["open"])}
    covered.update(*(found.questions for row in sentences for found in map(ledger.find, row["claims"]) if found))
    if left_out := [question.id for question in task.questions if question.id not in covered]:
        gate.faults.append(f"{', '.join(left_out)} left out. Give each a section, or list it under `open`.")
    if draft["sections"] and not draft["answer"]:
        gate.faults.append("answer: it is empty. The report leads with it.")
    if ignores_claims := not sentences and any(f.answers and f.load_bearing for f in ledger.values()):
        gate.faults.append("It cites no claim. Say what the claims do show, even if that does not answer the question.")
    usable = bool(sentences or draft["open"]) and not ignores_claims
    dropped = {"dropped_links": gate.dropped_links, "dropped_sentences": gate.dropped_sentences}
    return Checked(draft | dropped, tuple(gate.faults), usable)


def _sections(gate: Gate, sections: list[Json]) -> Iterator[Json]:
    for number, section in enumerate(sections):
        heading = gate.remark(section["heading"], f"sections[{number}].heading")
        if points := gate.sentences(section["points"], f"sections[{number}].points"):
            yield section | {"heading": heading, "points": points}


WRITER = Role(
    "deep-research/roles/writer.md",
    draft_fields,
    {
        "answer": [
            {
                "text": "No: your 8 TB image is 3 TB over Acme Store's limit.",
                "claims": ["research-1.1"],
                "inference": True,
            }
        ],
        "sections": [
            {
                "heading": "The limit is per object",
                "question": "Q1",
                "points": [{"text": "One object may hold at most 5 TB.", "claims": ["research-1.1"]}],
            }
        ],
        "remember": ["research-1.1"],
    },
    check_draft,
)
