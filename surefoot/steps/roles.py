"""The roles that workflows share: what each hands in, and the rules that code holds it to."""

from surefoot.engine import schemas
from surefoot.engine.schemas import choice, flag, many, record, text
from surefoot.engine.workflow import Checked, Role
from surefoot.evidence.states import grade
from surefoot.model import Json, Task
from surefoot.prose.opposites import may_differ
from surefoot.state import State

TEMPLATES = "deep-research/roles"


def _plan_fields(task: Task) -> Json:
    question = {"text": text("complete in itself: its researcher sees nothing else"), "queries": many(text(), most=5)}
    if task.questions:
        question["dimension"] = choice([*(each.id for each in task.questions), "all"], "its id", default="all")
    if shards := task.input.get("kinds_of_source"):
        question["sources"] = many(choice(shards), "where its answer is likely to be", most=len(shards))
    fields = {"questions": many(record(**question), most=task.input["most_questions"])}
    if most := task.input.get("most_lanes"):
        fields["lanes"] = {"type": "integer", "default": 1, "description": f"authors side by side, 1-{most}"}
        fields["form"] = text("the shape that the asker wants, such as a table or numbered steps", optional=True)
    return fields


def _check_plan(state: State, task: Task, data: Json) -> Checked:
    if not data["questions"]:
        return Checked(data, ("questions: give at least one. The question as it stands will do.",), usable=False)
    return Checked(data)


PLANNER = Role(
    f"{TEMPLATES}/planner.md",
    _plan_fields,
    {
        "questions": [
            {
                "text": "What is the largest object that Acme Store takes?",
                "queries": ["acme store limits"],
                "sources": ["official"],
            }
        ]
    },
    _check_plan,
)


def gathering_fields(task: Task) -> Json:
    return {"claims": schemas.claims(task), "gaps": schemas.gaps()}


def gathering_example(source: str, quote: str, statement: str) -> Json:
    evidence = {"source": source, "quote": quote, "source_type": "official", "line": 12}
    return {
        "claims": [
            {"id": "c1", "question": "Q1", "statement": statement, "load_bearing": True, "evidence": [evidence]}
        ],
        "gaps": [{"question": "Q1", "text": "Whether the limit can be raised: looked in the limits page and the FAQ."}],
    }


RESEARCHER = Role(
    f"{TEMPLATES}/researcher.md",
    gathering_fields,
    gathering_example(
        "https://example.com/docs/limits",
        "A single object may not exceed 5 TB.",
        "Acme Store limits an object to 5 TB.",
    ),
)
EXPLORER = Role(
    "research/roles/explorer.md",
    gathering_fields,
    gathering_example("src/net.py", "MAX_RETRIES = 3", "The HTTP client's retry limit, MAX_RETRIES, is 3."),
)


def synthesis_fields(task: Task) -> Json:
    pair = {"claim": text("an id"), "other": text("an id")}
    conflict = record(**pair, major=flag("the answer turns on it"), note=text("what cannot both be true"))
    return {"same": many(record(**pair), "pairs that state one fact"), "conflicts": many(conflict)}


def check_synthesis(state: State, task: Task, data: Json) -> Checked:
    """Turn proposals into reviews. A merge that would hide two different figures is refused."""
    ledger, reviews, faults = grade(state), [], []
    order = list(ledger)
    for verdict in ("same", "conflicts"):
        for row in data[verdict]:
            named = {row["claim"], row["other"]} & set(task.claims)
            pair = [finding for name in named if (finding := ledger.find(name))]
            if len(pair) != 2:
                faults.append(f"{verdict}: {row['claim']} and {row['other']} are not two claims of your brief.")
                continue
            first, second = sorted(pair, key=lambda finding: order.index(finding.id))
            if first is second:  # merged by the result that this one repairs
                continue
            if verdict == "conflicts":
                sides = ((first, second), (second, first))
                reviews += [row | {"verdict": verdict, "claim": a.id, "other": b.id} for a, b in sides]
            elif first.claim.kind != second.claim.kind or may_differ(first.claim.statement, second.claim.statement):
                faults.append(
                    f"same: {first.id} and {second.id} differ in kind, sense or figure. Keep both, or name a conflict."
                )
            else:
                reviews.append({"verdict": verdict, "claim": second.id, "other": first.id})
    return Checked(data | {"reviews": reviews}, tuple(faults))


SYNTHESIZER = Role(
    f"{TEMPLATES}/synthesizer.md",
    synthesis_fields,
    {"same": [{"claim": "read-1.1", "other": "read-2.3"}]},
    check_synthesis,
    reviews=True,
)
