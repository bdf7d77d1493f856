"""The sections that a writer gives, and a draft's units by section. Format 1 had lists of sentences instead."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from surefoot.model import Json
from surefoot.prose.drafts.units import Unit, sections
from surefoot.report import markdown as md
from surefoot.state import State
from surefoot.steps import draft
from surefoot.workflows.deep_recon import phase
from surefoot.workflows.deep_recon.settings import name_of

SUMMARY, VERDICT, INSIGHTS = "Executive summary", "Verdict", "Cross-dimension insights"
RECOMMENDATIONS, OPEN = "Recommendations", "Open questions"
CONCLUDING = (SUMMARY, VERDICT, INSIGHTS, RECOMMENDATIONS)
LEADS = {"runner_up_wins_when": "When another wins", "objection": "Strongest objection", "hedge": "Cheapest hedge"}


def titles(state: State) -> list[str]:
    return [*CONCLUDING, OPEN, *map(name_of, state.questions)]


def by_title(state: State, units: Iterable[Unit]) -> dict[str, list[Unit]]:
    """Each section's units, under the report's own spelling of its title. What has none is the summary."""
    known = {title.casefold(): title for title in titles(state)} | {"answer": SUMMARY}
    found: dict[str, list[Unit]] = {}
    for first, *rest in sections(units):
        is_titled = first.kind == "heading" and first.level == 2
        title = known.get(first.plain.casefold(), first.plain) if is_titled else SUMMARY
        if body := rest if first.kind == "heading" else [first, *rest]:
            found.setdefault(title, []).extend(body)
    return found


def items(units: Iterable[Unit]) -> list[list[Unit]]:
    """Its paragraphs and list items."""
    found: list[list[Unit]] = []
    for unit in (unit for unit in units if unit.kind not in ("heading", "columns")):
        if not (unit.joins and found):
            found.append([])
        found[-1].append(unit)
    return found


def standing_units(state: State) -> list[Unit]:
    if draft.authors(state):
        return draft.current(state)
    return [replace(unit, id=f"earlier.{number}") for number, unit in enumerate(_from_format_1(state), 1)]


def written_for(state: State) -> str:
    """The pick that the standing conclusions argue for."""
    writers = (p.task for p in reversed(phase.results(state, "writer")) if not p.data.get("conclusions_stand"))
    return next((str(task.input.get("selection", {}).get("pick", "")) for task in writers), "")


def _from_format_1(state: State) -> Iterator[Unit]:
    """Each of its drafts replaced only the dimensions that it was asked for, which no single event shows."""
    rows: Json = {"sections": [], "open": []}
    for progress in phase.results(state, "writer"):
        data, asked = progress.data, {question.id for question in progress.task.questions}
        kept = {
            key: [row for row in rows[key] if row["question"] not in asked] + data[key] for key in ("sections", "open")
        }
        rows |= kept if data.get("conclusions_stand") else data | kept
    yield from _section(SUMMARY, rows.get("answer", ()))
    verdict = [row | {"text": f"{lead}: {row['text']}"} for key, lead in LEADS.items() for row in rows.get(key, ())]
    yield from _section(VERDICT, verdict)
    names = {question.id: name_of(question) for question in state.questions}
    for code, name in names.items():
        yield from _section(
            name, [row for part in rows["sections"] if part["question"] == code for row in part["points"]]
        )
    yield from _section(INSIGHTS, rows.get("insights", ()))
    advice = rows.get("recommendations", ())
    yield from _section(
        RECOMMENDATIONS, [row | {"text": f"{row['feeds']}: {row['text']}".removeprefix("none: ")} for row in advice]
    )
    left = (f"{row.get('part') or names[row['question']] + ':'} {row['why']}" for row in rows["open"])
    yield from _section(OPEN, [{"text": text, "claims": ["open"], "inference": False} for text in left])


def _section(title: str, rows: Iterable[Json]) -> Iterator[Unit]:
    for number, row in enumerate(rows):
        if not number:
            yield Unit("heading", md.escape(title), 2, verbatim=True)
        names = [*row["claims"], "reasoning"] if row["inference"] else row["claims"]
        yield Unit("sentence", f"{md.escape(row['text'])} [@{'; @'.join(names)}]", nest=("-",), opens=1)
