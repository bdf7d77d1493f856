"""The proof: blind reviewers read every unit against its passages, and quote the words that decide it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from math import ceil

from surefoot.engine.attempts import Attempt
from surefoot.engine.journal import Run
from surefoot.engine.passages import source_id
from surefoot.engine.schemas import choice, many, record, text
from surefoot.engine.workflow import Checked, Role, ledger_of
from surefoot.model import Claim, Evidence, Json, Result, Review, Task, to_json
from surefoot.prose.drafts import inline
from surefoot.prose.drafts.units import Unit, compose
from surefoot.prose.figures import check_figures
from surefoot.prose.quotes import Haystack
from surefoot.state import State
from surefoot.steps import effort
from surefoot.steps.draft import VERDICTS, Draft, added_by, every_unit, fails, rewordings, unit_from
from surefoot.steps.exhibits import Exhibits
from surefoot.text import one_line, shorten

OMISSION = re.compile(r"\s*(?:…|\s\.\.\.\s|\n)\s*")


def proof_tasks(draft: Draft, task_id: str = "proof", *, shards: int = 0, given: Sequence[str] = ()) -> list[Task]:
    """A reviewer for every so many unread units, in their order. `given` is what the user said beside the question."""
    units, state = draft.unread(), draft.state
    shards = min(shards or ceil(len(units) / effort.UNITS_A_REVIEWER), len(units))
    classes = list(dict.fromkeys([*state.frame.pack.get("freshness", ()), *state.frame.pack.get("two_source", ())]))
    tasks = []
    for number in range(shards):
        share = units[number * len(units) // shards : (number + 1) * len(units) // shards]
        refs = (item.source for item in _exhibited(draft, share) if item.grade == "matched")
        tasks.append(
            Task(
                f"{task_id}-{number + 1}" if shards > 1 else task_id,
                "proofreader",
                "Read the draft against its passages",
                claims=tuple(unit.id for unit in share),
                sources=tuple(dict.fromkeys(refs)),
                input={"the_asker_said": " ".join([state.frame.question, *given])}
                | ({"claim_classes": classes} if classes else {}),
                settings={"draft": [unit.id for unit in draft.units]},
            )
        )
    return tasks


def _draft(state: State, task: Task) -> tuple[Draft, list[Unit]]:
    """The draft as it stood when the task was planned, and the task's share of it."""
    rows = every_unit(state)
    units = [unit_from(rows[name]) for name in task.settings["draft"]]
    return Draft(state, ledger_of(state), units), [unit for unit in units if unit.id in task.claims]


def _exhibited(draft: Draft, share: Sequence[Unit]) -> dict[Evidence, str]:
    """The passages of the share, and of the section on which a heading or a unit with no citation leans."""
    bare = [unit for unit in share if not unit.cites]
    leaning = {unit.plain if unit.kind == "heading" else draft.settings[unit.id].heading for unit in bare}
    near = [unit for unit in draft.units if draft.settings[unit.id].heading in leaning]
    evidence = dict.fromkeys(item for unit in (*share, *near) for item in draft.evidence(unit))
    return {item: f"p{number}" for number, item in enumerate(evidence, 1)}


def _shown(run: Run, task: Task) -> Json:
    (draft, share), exhibits = _draft(run.state, task), Exhibits(run)
    names = _exhibited(draft, share)
    passages = [
        {"id": name, **exhibits.passage(item), "source": source_id(run.state, item.source)}
        for item, name in names.items()
    ]
    units = [_row(draft, unit, names) for unit in share]
    found: Json = {"sources": exhibits.sources(names), "passages": passages, "units": units}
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
    review = {
        "unit": text("its id"),
        "verdict": choice(VERDICTS),
        "quote": text("affirmed: the deciding words of its passages, exactly; … between pieces", optional=True),
        "note": text("unless affirmed: what the passages do say", optional=True),
    }
    if classes := task.input.get("claim_classes"):
        review["claim_class"] = choice((*classes, "unknown"), default="unknown")
    return {
        "reviews": many(record(**review), most=max(len(task.claims) * 2, 200)),
        "primary": many(text(), "ids of the sources that are the authority on what is cited from them"),
        "twice_shown": many(text(), "ids of the units that two different publishers each bear out alone"),
    }


def _take(attempt: Attempt, data: Json) -> Checked:
    state, task, earlier = attempt.run.state, attempt.task, attempt.progress.data
    draft, share = _draft(state, task)
    units, finder = {unit.id: unit for unit in share}, _Finder(draft, share, Exhibits(attempt.run))
    readings, faults = dict(earlier.get("readings", {})), []
    for row in data["reviews"]:
        unit = units.get(row["unit"])
        reading = _reading(finder, unit, row) if unit else "your brief lists no such unit. Use the ids as given."
        if isinstance(reading, str):
            faults.append(f"{shorten(row['unit'], 40)}: {reading}")
        else:
            readings[row["unit"]] = reading
    if missing := [name for name in units if name not in readings and all(r["unit"] != name for r in data["reviews"])]:
        faults.append(f"reviews: no verdict on {', '.join(missing)}. Say 'not-shown' if you cannot tell.")
    kept = {"readings": readings} | {key: [*earlier.get(key, ()), *data[key]] for key in ("primary", "twice_shown")}
    return Checked(data, tuple(faults), bool(readings), _result(draft, task, share, kept))


class _Finder:
    """Finds a reviewer's words: in the unit's own passages, around them, or else in another of the brief."""

    def __init__(self, draft: Draft, share: Sequence[Unit], exhibits: Exhibits) -> None:
        self.draft, self._exhibits = draft, exhibits
        self._texts = {item: Haystack(item.quote) for item in _exhibited(draft, share)}

    def within(self, evidence: Sequence[Evidence] | None, words: str) -> tuple[Evidence, str] | None:
        for item in self._texts if evidence is None else evidence:
            if span := self._texts[item].find(words):
                return item, item.quote[span.start : span.end]
        return None

    def holds_figures(self, unit: Unit) -> bool:
        """For a sentence or row that was spared that check as reasoning."""
        evidence = self.draft.evidence(unit)
        held = [text for item in evidence for text in (item.quote, *self._exhibits.surroundings(item))]
        found = check_figures(unit.plain, [*held, self.draft.state.frame.question])
        return unit.kind != "code" and bool(evidence) and found.verdict == "ok"

    def is_around(self, unit: Unit, words: str) -> bool:
        rows = map(self._exhibits.passage, self.draft.evidence(unit))
        around = [text for item in self.draft.evidence(unit) for text in self._exhibits.surroundings(item)]
        around += [f"{row.get('before', '')} {row['quote']} {row.get('after', '')}" for row in rows]
        return bool(Haystack("\n".join([*around, self.draft.state.frame.question])).find(words))


def _reading(finder: _Finder, unit: Unit, row: Json) -> Json | str:
    """What is kept of a verdict, or why it does not count."""
    own, verdict = finder.draft.evidence(unit), row["verdict"]
    is_fact = unit.kind in ("sentence", "row") and not unit.mark
    if verdict == "no-fact" and unit.cites and unit.kind in ("sentence", "row") and unit.mark in ("", inline.REASONING):
        return "it cites a source, so it claims something. Judge whether its passages bear it out."
    if verdict == "no-fact" and unit.kind == "code":
        return "it is code. Judge whether it does what the text says of it."
    words, added, stray = [], [], []
    for piece in filter(None, OMISSION.split(row["quote"] if verdict == "affirmed" else "")):
        if found := finder.within(own, piece):
            words.append(found[1])
        elif not finder.is_around(unit, piece):
            if found := finder.within(None, piece):
                added.append(found[0])
                words.append(found[1])
            else:
                stray.append(piece)
    if stray and (own or is_fact):
        return f"“{shorten(stray[0], 80)}” is in none of its passages. Copy the deciding words exactly."
    is_quoted = words or (own and row["quote"].strip("… "))
    if verdict == "affirmed" and is_fact and not is_quoted and (own or not unit.cites):
        return "to affirm it, quote the deciding words of a passage. If none has them, it is not-shown or no-fact."
    note = one_line(row["note"]) if verdict != "affirmed" else ""
    kept = {"note": note, "words": words, "added": to_json(list(dict.fromkeys(added))), "class": row.get("claim_class")}
    kept["stated"] = bool(words) and unit.mark == inline.REASONING and finder.holds_figures(unit)
    return {"verdict": verdict} | {name: value for name, value in kept.items() if value}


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
            {"unit": "draft.3", "verdict": "overstated", "note": "p2 says that only of multipart uploads."},
        ],
        "primary": ["s1"],
    },
    take=_take,
    shown=_shown,
    reviews=True,
)
