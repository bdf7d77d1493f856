"""The author's role: a draft in Markdown, or a patch to one, taken in unit by unit."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from surefoot import limits
from surefoot.engine.attempts import Attempt
from surefoot.engine.journal import Run
from surefoot.engine.schemas import choice, flag, gaps, many, record, text
from surefoot.engine.workflow import Checked, Role, ledger_of
from surefoot.model import Claim, Evidence, Json, Result, Task, to_json
from surefoot.prose.drafts import inline, patches
from surefoot.prose.drafts.units import Setting, Unit, answer, parse, settings, statement
from surefoot.steps import inventory
from surefoot.steps.draft import Draft, units_of, with_ids
from surefoot.steps.exhibits import Exhibits
from surefoot.steps.rewording import reworded
from surefoot.steps.unit_checks import UnitChecks
from surefoot.text import count, shorten

FACT_UNITS = 3


def draft_fields(task: Task) -> Json:
    fields = {"markdown": text("the draft, or a patch to it", optional=True, longest=limits.DRAFT_CHARS)}
    if task.access != "none":
        quote = {"id": text("to cite it by, such as q1", longest=60), "source": text(longest=limits.URL_CHARS)}
        quote["quote"] = text("one unbroken passage, copied exactly", longest=limits.QUOTE_CHARS)
        quote["seen_in_browser"] = flag("you read it in a browser, because scripts fill the page in")
        if task.access == "local":
            quote["line"] = {"type": "integer", "default": 0, "description": "where it starts"}
            del quote["seen_in_browser"]
        fields["gaps"] = gaps() | {"description": "what you looked for in vain, if you have no draft at all"}
        fields["quotes"] = many(record(**quote), "only for words that `read` gave no id")
    fields |= inventory.fields(task)
    if task.settings.may_experiment:
        experiment = record(command=text("harmless, and quick"), why=text("what its output would settle"))
        fields["experiments"] = many(experiment, "only for an open point that could change the answer", most=3)
    if task.input.get("earlier_findings") or task.sees_context:
        relation, was = choice(("known", "changed", "contrary")), text("what was found or believed before")
        difference = record(claim=text("the id of the passage or claim that shows it"), relation=relation, was=was)
        fields["differences"] = many(difference, "what is not simply new to the user")
    return fields


def take_draft(attempt: Attempt, data: Json) -> Checked:
    """Units that the draft had before keep their ids, and so their verdicts. Each new one is checked."""
    run, task, earlier = attempt.run, attempt.task, attempt.progress.result or Result()
    given = Draft(run.state, ledger_of(run.state), units_of(run.state, task.revises))
    before = Draft(run.state, given.ledger, units_of(run.state, [task.id]) or given.units)
    units, unknown = _read(before.units, data["markdown"])
    if len(units) > limits.DRAFT_UNITS:
        excess = f"The draft has {len(units):,} sentences and rows, over the limit of {limits.DRAFT_UNITS:,}."
        return Checked(data, (f"{excess} Shorten it.",), usable=False)
    made = earlier.data.get("made", 0)
    units = list(_numbered(units, before, task, made))
    units, evidence = UnitChecks(attempt, before, data.get("quotes", ())).checked(units)
    faults = [f"{name}: the draft has no such unit. Use the ids that you were shown." for name in unknown]
    faults += [f'{u.id} ("{shorten(u.plain, 60)}"): {u.fault}' for u in units if u.fault]
    if not units and data.get("gaps"):
        return Checked(data, result=Result({"gaps": data["gaps"]}))
    if not any(not unit.fault and (unit.cites or unit.mark == inline.OPEN) for unit in units):
        nothing = "markdown: no sentence with a sound citation. Cite passages as [@ID]; mark a blank as [@open]."
        return Checked(data, (*faults, nothing), usable=False)
    kept = {name: value for name, value in attempt.filled(data).items() if name not in ("markdown", "quotes")}
    kept |= inventory.exclusions(earlier.data, data)
    faults += _length(task, units)
    faults += inventory.faults(run.state, [item for items in evidence.values() for item in items], kept, task)
    return Checked(data, tuple(faults), result=_result(task, given, units, evidence, kept, made))


def _read(before: list[Unit], markdown: str) -> tuple[list[Unit], list[str]]:
    if not markdown:
        return before, []
    return patches.patched(before, markdown) if patches.is_patch(markdown) else (parse(markdown), [])


def _key(unit: Unit, setting: Setting) -> tuple[object, ...]:
    return unit.kind, unit.text, unit.citation, setting


def _numbered(units: Sequence[Unit], before: Draft, task: Task, made: int) -> Iterator[Unit]:
    """A unit under another heading or column says something else, and is new."""
    known: dict[object, list[Unit]] = {}
    for unit in before.units:
        known.setdefault(_key(unit, before.settings[unit.id]), []).append(unit)
    for unit, setting in zip(units, settings(units), strict=True):
        if same := known.get(_key(unit, setting)):
            yield replace(unit, id=same.pop(0).id)
        else:
            made += 1
            yield replace(unit, id=f"{task.id}.{made}")


def _length(task: Task, units: Sequence[Unit]) -> list[str]:
    said = sum(unit.kind != "heading" for unit in units)
    too_long = task.settings.one_fact and said > FACT_UNITS
    return [f"markdown: one fact gets {count(FACT_UNITS, 'sentence')}, not {said}. Shorten it."] if too_long else []


def _result(
    task: Task, given: Draft, units: list[Unit], evidence: dict[str, tuple[Evidence, ...]], data: Json, made: int
) -> Result:
    own = {unit.id for unit in units} - {unit.id for unit in given.units}
    leading = {unit.id for unit in answer(units)}
    claims = [
        _claim(task, unit, setting, evidence[unit.id], unit.id in leading)
        for unit, setting in zip(units, settings(units), strict=True)
        if unit.id in own and evidence[unit.id] and unit.mark in ("", inline.REASONING) and unit.kind != "heading"
    ]
    rest = own - {claim.id for claim in claims}
    standing = {unit.id for unit in units}
    data |= {
        "units": to_json(units),
        "cited": {name: to_json(items) for name, items in evidence.items() if name in rest and items},
        "made": max([made, *(int(name.rpartition(".")[2]) for name in own)]),
        "repairs": list(_repairs(given, units)),
        "rewords": dict(reworded(given, units)),
    }
    return Result(data, tuple(claims), withdraws=tuple(unit.id for unit in given.units if unit.id not in standing))


def _claim(task: Task, unit: Unit, setting: Setting, evidence: tuple[Evidence, ...], leads: bool) -> Claim:
    kind, question = "inferred" if unit.mark else "quoted", task.questions[0].id if task.questions else ""
    words = shorten(statement(unit, setting), limits.FIELD_CHARS)
    return Claim(unit.id, unit.id, task.id, words, kind, question, leads, evidence=evidence, fault=unit.fault)


def _repairs(given: Draft, units: Sequence[Unit]) -> Iterator[str]:
    """For each unit that had failed and is gone, a new one in its place."""
    old, standing = {unit.id for unit in given.units}, {unit.id for unit in units}
    failed: dict[str, int] = {}
    after = ""
    for unit in given.units:
        after = unit.id if unit.id in standing else after
        failed[after] = failed.get(after, 0) + (unit.id not in standing and bool(given.objection(unit)))
    after = ""
    for unit in units:
        after = unit.id if unit.id in old else after
        if unit.id not in old and failed.get(after):
            failed[after] -= 1
            yield unit.id


def given_draft(run: Run, task: Task) -> Json:
    """The draft that a task starts from, and the passages behind the units that it has to look at."""
    if not task.revises:
        return {}
    draft, exhibits = Draft(run.state, ledger_of(run.state), units_of(run.state, task.revises)), Exhibits(run)
    faulted = {row["unit"] for row in task.input.get("to_repair", ())}
    wanted = [unit for unit in draft.units if unit.id in faulted or task.settings.sees_passages]
    cited = {item.id or name: item for unit in wanted for name, items in draft.cites(unit).items() for item in items}
    every = [item for unit in draft.units for item in draft.evidence(unit)]
    rows = [{"id": name, **exhibits.passage(item, around=False)} for name, item in cited.items()]
    return {"sources": exhibits.sources(every), **({"passages": rows} if rows else {}), "draft": with_ids(draft.units)}


def author(addendum: str = "", fields: Callable[[Task], Json] = lambda task: {}) -> Role:
    """The role, with a workflow's own craft and any fields beside the draft."""
    example = {"markdown": "# Acme Store's size limit\n\nNo: one object may hold at most 5 TB [@s1.12]."}
    return Role(
        "deep-research/roles/author.md",
        lambda task: draft_fields(task) | fields(task),
        example,
        take=take_draft,
        shown=given_draft,
        addendum=addendum,
    )
