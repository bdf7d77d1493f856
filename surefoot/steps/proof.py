"""The proof: blind reviewers read every unit against its passages, and quote the words that decide it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import ceil

from surefoot.engine.attempts import Attempt
from surefoot.engine.journal import Run
from surefoot.engine.passages import source_id
from surefoot.engine.schemas import choice, many, text
from surefoot.engine.workflow import Checked, Role, ledger_of
from surefoot.model import Claim, Evidence, Json, Result, Review, Task, Terms, to_json
from surefoot.prose.drafts import inline
from surefoot.prose.drafts.units import Unit, compose
from surefoot.prose.figures import check_figures
from surefoot.prose.quotes import Haystack
from surefoot.state import State
from surefoot.steps import blind, effort
from surefoot.steps.draft import VERDICTS, Draft, added_by, every_unit, fails, rewordings, unit_from
from surefoot.steps.exhibits import Exhibits
from surefoot.steps.tasks import claim_classes
from surefoot.text import one_line
from surefoot.turns import evenly

ID_LISTS = ("primary", "twice_shown", "worth_keeping")
Words = tuple[Evidence | None, str]  # a passage, and the words as it has them; no passage if they stand only beside one


def proof_tasks(draft: Draft, task_id: str = "proof", *, shards: int = 0, given: Sequence[str] = ()) -> list[Task]:
    """A reviewer for every so many unread units, in their order. `given` is what the user said beside the question."""
    units, state = draft.unread(), draft.state
    shares = evenly(units, shards or ceil(len(units) / effort.UNITS_A_REVIEWER))
    classes, tasks = claim_classes(state), []
    for number, share in enumerate(shares, 1):
        refs = (item.source for item in _exhibited(draft, share) if item.grade == "matched")
        tasks.append(
            Task(
                f"{task_id}-{number}" if len(shares) > 1 else task_id,
                "proofreader",
                "Read the draft against its passages",
                claims=tuple(unit.id for unit in share),
                sources=tuple(dict.fromkeys(refs)),
                input={"the_asker_said": " ".join([state.frame.question, *given])}
                | ({"claim_classes": classes} if classes else {}),
                settings=Terms(draft=tuple(unit.id for unit in draft.units)),
            )
        )
    return tasks


def _draft(state: State, task: Task) -> tuple[Draft, list[Unit]]:
    """The draft as it stood when the task was planned, and the task's share of it."""
    rows = every_unit(state)
    units = [unit_from(rows[name]) for name in task.settings.draft]
    return Draft(state, ledger_of(state), units), [unit for unit in units if unit.id in task.claims]


def _exhibited(draft: Draft, share: Sequence[Unit]) -> dict[Evidence, str]:
    """The passages of the share, and of the section on which a heading or a unit with no citation leans."""
    bare = [unit for unit in share if not unit.cites]
    leaning = {unit.plain if unit.kind == "heading" else draft.settings[unit.id].heading for unit in bare}
    near = [unit for unit in draft.units if draft.settings[unit.id].heading in leaning]
    evidence = dict.fromkeys(item for unit in (*share, *near) for item in draft.evidence(unit))
    return {item: f"p{number}" for number, item in enumerate(evidence, 1)}


def _shown(run: Run, task: Task) -> Json:
    draft, share = _draft(run.state, task)
    names = _exhibited(draft, share)
    found = Exhibits(run).listed(names) | {"units": [_row(draft, unit, names) for unit in share]}
    if len(share) < len(draft.units):
        standing = [unit for unit in draft.units if not unit.fault]
        found["whole_text"] = compose(standing, lambda unit: _in_context(unit, task))
    return found


def _in_context(unit: Unit, task: Task) -> list[str]:
    if unit.id in task.claims and unit.kind not in ("code", "columns"):
        return [f"{{{unit.id}}}", *[""] * (len(unit.cells) - 1)]
    return [inline.plain(cell) for cell in unit.cells]


def _row(draft: Draft, unit: Unit, names: dict[Evidence, str]) -> Json:
    searched = [finding.claim for finding in draft.premises(unit) if finding.claim.kind == "absence"]
    row = {
        "id": unit.id,
        "kind": "" if unit.kind == "sentence" else unit.kind,
        "text": draft.statement(_with_marks(unit)) if unit.kind == "row" else _with_marks(unit).plain,
        "marked": unit.mark,
        "cites": [names[item] for item in draft.evidence(unit)],
        "searched_in_vain": [f"{claim.statement} ({'; '.join(claim.searched)})" for claim in searched],
    }
    return {name: value for name, value in row.items() if value}


def _with_marks(unit: Unit) -> Unit:
    """Where only a part of a unit is marked, the reviewer sees which."""

    def mark(citation: re.Match[str]) -> str:
        return next((f" ({name})" for name in inline.MARKS if name in inline.names(citation[0])), "")

    is_mixed = unit.kind != "code" and unit.mark and len(inline.CITATION.findall(unit.text)) > 1
    return replace(unit, text=re.sub(f" ?{inline.CITATION.pattern}", mark, unit.text)) if is_mixed else unit


def _fields(task: Task) -> Json:
    own = {"quote": blind.QUOTE}
    if classes := task.input.get("claim_classes"):
        own["claim_class"] = choice((*classes, "unknown"), default="unknown")
    return {
        "reviews": blind.reviews_field(task, VERDICTS, **own),
        "primary": many(text(), "ids of the sources that are the authority on what is cited from them"),
        "twice_shown": many(text(), "ids of the units that two different publishers each bear out alone"),
        "worth_keeping": many(
            text(), "ids of up to 3 units for a project's notes: lasting facts that make sense alone"
        ),
    }


def _take(attempt: Attempt, data: Json) -> Checked:
    task, earlier = attempt.task, attempt.progress.data
    draft, share = _draft(attempt.run.state, task)
    readings, faults = blind.readings(data["reviews"], _Finder(draft, share, Exhibits(attempt.run)), earlier)
    kept = {"readings": readings} | {key: [*earlier.get(key, ()), *data[key]] for key in ID_LISTS}
    return Checked(data, tuple(faults), bool(readings), _result(draft, task, share, kept))


class _Finder:
    """Finds a reviewer's words: in the unit's own passages, around them, or else in another of the brief."""

    def __init__(self, draft: Draft, share: Sequence[Unit], exhibits: Exhibits) -> None:
        self.units, self._draft, self._exhibits = {unit.id: unit for unit in share}, draft, exhibits
        self._texts = {item: Haystack(item.quote) for item in _exhibited(draft, share)}

    def has_passages(self, unit: str) -> bool:
        return bool(self._draft.evidence(self.units[unit])) or _is_fact(self.units[unit])

    def find(self, unit: str, words: str) -> Words | None:
        own = self._draft.evidence(self.units[unit])
        if found := self._within(own, words):
            return found
        around = [*map(self._exhibits.whole, own), self._draft.state.frame.question]
        return (None, "") if Haystack("\n".join(around)).find(words) else self._within(self._texts, words)

    def _within(self, evidence: Iterable[Evidence], words: str) -> Words | None:
        spans = ((item, self._texts[item].find(words)) for item in evidence)
        return next(((item, item.quote[span.start : span.end]) for item, span in spans if span), None)

    def reading(self, name: str, row: Json, found: Sequence[Words]) -> Json | str:
        unit, verdict = self.units[name], row["verdict"]
        own, is_prose = self._draft.evidence(unit), unit.kind in ("sentence", "row")
        if verdict == "no-fact" and unit.cites and is_prose and unit.mark in ("", inline.REASONING):
            return "it cites a source, so it claims something. Judge whether its passages bear it out."
        if verdict == "no-fact" and unit.kind == "code":
            return "it is code. Judge whether it does what the text says of it."
        quoted = [(item, words) for item, words in found if item and verdict == "affirmed"]
        if verdict == "affirmed" and _is_fact(unit) and not (found if own else quoted or unit.cites):
            return blind.UNQUOTED
        kept = {
            "note": one_line(row["note"]) if verdict != "affirmed" else "",
            "words": [words for _, words in quoted],
            "added": to_json(list(dict.fromkeys(item for item, _ in quoted if item not in own))),
            "class": row.get("claim_class"),
            "stated": bool(quoted) and unit.mark == inline.REASONING and self._holds_figures(unit),
        }
        return {"verdict": verdict} | {key: value for key, value in kept.items() if value}

    def _holds_figures(self, unit: Unit) -> bool:
        """For a sentence or row that was spared that check as reasoning."""
        evidence = self._draft.evidence(unit)
        held = [text for item in evidence for text in (item.quote, *self._exhibits.surroundings(item))]
        found = check_figures(unit.plain, [*held, self._draft.state.frame.question])
        return unit.kind != "code" and bool(evidence) and found.verdict == "ok"


def _is_fact(unit: Unit) -> bool:
    return unit.kind in ("sentence", "row") and not unit.mark


def _result(draft: Draft, task: Task, share: Sequence[Unit], data: Json) -> Result:
    """A verdict on a unit that is a claim is a review of it. One that the reviewer found a passage for becomes one."""
    claims, reviews, state = [], [], draft.state
    for unit in (unit for unit in share if unit.id in data["readings"]):
        row = data["readings"][unit.id]
        added = added_by(row)
        if added and not unit.cites and not unit.mark and unit.kind in ("sentence", "row"):
            claims.append(Claim(unit.id, unit.id, task.id, draft.statement(unit), evidence=added))
        elif not draft.ledger.find(unit.id) or row["verdict"] == "no-fact":
            continue
        evidence = [*draft.evidence(unit), *added]
        quotes = {item.source: [each.quote for each in evidence if each.source == item.source] for item in evidence}
        alone = [ref for ref in quotes if not check_figures(unit.plain, quotes[ref]).refused]
        reviews.append(
            Review(
                unit.id,
                task.id,
                task.role,
                "affirmed" if row["verdict"] == "affirmed" else "rejected",
                "" if row["verdict"] == "affirmed" else f"{row['verdict']}. {row.get('note', '')}".strip(),
                evidence=added if unit.cites else (),
                confirmed_by=tuple(alone) if unit.id in data["twice_shown"] else (),
                primary=any({ref, source_id(state, ref)} & set(data["primary"]) for ref in quotes),
                blind=not task.by_lead,
                claim_class=row.get("class", ""),
            )
        )
    failed = {u.id for u in share if u.id in data["readings"] and fails(u, data["readings"][u.id]["verdict"])}
    back = {new: old for new, old in rewordings(state).items() if new in failed}
    return Result(data, tuple(claims), tuple(reviews), withdraws=tuple(back), restores=tuple(back.values()))


PROOFREADER = Role(
    "deep-research/roles/proofreader.md",
    _fields,
    {
        "reviews": [
            {"unit": "draft.1", "verdict": "no-fact"},
            {"unit": "draft.2", "verdict": "affirmed", "quote": "object may not exceed 5 TB"},
            {"unit": "draft.3", "verdict": "overstated", "note": "The page says that only of multipart uploads."},
        ],
        "primary": ["s1"],
    },
    take=_take,
    shown=_shown,
    reviews=True,
)
