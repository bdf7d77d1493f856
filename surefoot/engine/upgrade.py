"""Journals of earlier formats, brought up to date as they are read. Their lines are chained, so none is rewritten."""

from collections.abc import Callable, Iterator

from surefoot.model import Json, to_json
from surefoot.prose.drafts.units import Unit
from surefoot.report.markdown import escape
from surefoot.state import State

FORMAT = 2


def upgraded(entry: Json, before: State | None) -> Json:
    for version in range(entry["v"], FORMAT):
        entry = UPGRADES[version](entry, before) if before else entry
    return entry


def _from_format_1(entry: Json, state: State) -> Json:
    if entry["type"] == "opened":
        return entry | {"tasks": [_with_permit(_renamed(task)) for task in entry["tasks"]]}
    is_report = state.frame.workflow in ("research", "deep-research") and entry.get("task") == "write"
    if entry["type"] == "submitted" and is_report:
        data = entry["result"]["data"]
        units = [to_json(unit) | {"id": f"write.{n}"} for n, unit in enumerate(_units(data, state), 1)]
        return entry | {"result": entry["result"] | {"data": data | {"units": units}}}
    return entry


def _units(data: Json, state: State) -> Iterator[Unit]:
    """A writer of format 1 handed in lists of sentences, each with the claims that it rested on."""
    asked = {question.id: question.text for question in state.questions}
    for place, row in enumerate(data.get("answer", ())):
        yield Unit("sentence", _cited(row), joins=place > 0)
    lists = [
        (row["heading"] or asked[row["question"]], [*map(_cited, row["points"])]) for row in data.get("sections", ())
    ]
    left = (f"{row.get('part') or asked[row['question']]} {row['why']}" for row in data.get("open", ()))
    lists.append(("Open questions", [f"{escape(text)} [@open]" for text in left]))
    lists.append(("Recommendations", [*map(_cited, data.get("recommendations", ()))]))
    for heading, texts in lists:
        if items := [Unit("sentence", text, nest=("-",), opens=1) for text in texts]:
            yield from (Unit("heading", escape(heading), 2), *items)


def _cited(row: Json) -> str:
    names = [*row["claims"], *(["reasoning"] if row["inference"] else [])]
    return f"{escape(row['text'])} [{'; '.join(f'@{name}' for name in names)}]"


def _renamed(task: Json) -> Json:
    """Those roles read and wrote claims, where today's of the same names read and write drafts."""
    is_over_claims = task["role"] in ("critic", "proofreader")
    if task["role"] == "writer":
        return task | {"claims": [row["id"] for row in task.get("input", {}).get("claims", ())]}
    if task["role"].endswith("-verification"):
        rows = (
            {"passages" if key == "evidence" else key: value for key, value in row.items()}
            for row in task["input"]["claims"]
        )
        return task | {"input": task["input"] | {"claims": list(rows)}}
    return task | {"role": f"claim-{task['role']}"} if is_over_claims else task


def _with_permit(task: Json) -> Json:
    settings = dict(task.get("settings", {}))
    permit = {"search": not settings.pop("read_only", False), "read": not settings.pop("search_only", False)}
    permit |= {name: settings.pop(name) for name in ("sites", "resources", "max_sources") if name in settings}
    return task | {"settings": settings, "permit": permit}


UPGRADES: dict[int, Callable[[Json, State], Json]] = {1: _from_format_1}
