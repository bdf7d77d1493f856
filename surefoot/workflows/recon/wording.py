"""The proof of the synthesis. It is no wave: the format has no place for a review of sentences."""

from dataclasses import asdict, replace
from itertools import product

from surefoot.engine.attempts import Attempt
from surefoot.engine.workflow import ledger_of
from surefoot.evidence.states import Ledger
from surefoot.model import Json
from surefoot.prose.drafts.inline import REASONING
from surefoot.prose.drafts.units import Unit
from surefoot.prose.figures import check_figures
from surefoot.report import markdown as md
from surefoot.state import State
from surefoot.steps.draft import Draft
from surefoot.steps.unit_checks import UnitChecks
from surefoot.text import DIGITS, count, one_line, shorten
from surefoot.workflows.recon.ledger import compilation
from surefoot.workflows.recon.plan import PROOFREADER

PARTS = ("answer", "caveats")
UNCITED = "name its claims under `claims`, by the ids in your brief. What no claim answers belongs under `open`."
NOT_READ = "No reviewer read the wording of these sentences against their evidence. Rely on the claims that they cite."


def checked(attempt: Attempt, data: Json) -> tuple[Json, list[str]]:
    """The compiler's sentences and open points that pass the checks of any draft, with a unit for each sentence."""
    state, found, faults = attempt.run.state, ledger_of(attempt.run.state), list[str]()
    checks = UnitChecks(attempt, Draft(state, found, []), ())
    kept: Json = {name: [] for name in (*PARTS, "units")}
    for part, row in [(name, each) for name in PARTS for each in data[name]]:
        names = [*row["claims"], REASONING] if row["inference"] else row["claims"]
        text = f"{md.escape(row['text'])} [@{'; @'.join(names)}]"
        unit = Unit("sentence", text, id=f"{part}.{len(kept[part]) + 1}")
        cites = row["claims"] and set(row["claims"]) <= set(attempt.task.claims) and set(unit.names) == set(names)
        if fault := checks.checked([unit])[0][0].fault if cites else UNCITED:
            fault = fault.replace("add [@reasoning]", "set `inference`")
            faults.append(f'{part} ("{shorten(row["text"], 50)}"): {fault}')
            continue
        # One that is its claim word for word has that claim's reviews.
        statements = {finding.claim.statement for finding in map(found.find, row["claims"]) if finding}
        kept["units"].append(asdict(replace(unit, verbatim=statements == {row["text"]})))
        kept[part].append(row | {"text": one_line(row["text"])})
    return kept | {"open": _open_points(state, found, data["open"], faults)}, faults


def _open_points(state: State, found: Ledger, rows: list[Json], faults: list[str]) -> list[Json]:
    """What is open asserts nothing, so it may repeat any claim's figures, and what the workers asked and looked for."""
    held = [state.frame.question, state.frame.date, *(question.text for question in state.questions)]
    held += [row["text"] for row in state.rows("gather", "gaps")]
    held += [
        text for f in found.usable() for text in (f.claim.statement, *f.claim.searched, *(e.quote for e in f.evidence))
    ]
    kept, known = [dict(row) for row in rows], set(DIGITS.findall(" ".join(held)))
    for row, key in product(kept, ("part", "why")):
        figures = check_figures(row[key], held)
        if foreign := [*figures.refused, *(each for each in figures.warned if set(DIGITS.findall(each)) - known)]:
            faults.append(f"open: no claim holds {', '.join(foreign)}. Leave the figure out.")
            row[key] = ""
    return kept


def draft_of(state: State, found: Ledger) -> Draft | None:
    """If a proof was approved, and there is something to prove."""
    is_due = PROOFREADER in state.frame.envelope.details["targets"] and compilation(state).get("units")
    return Draft(state, found) if is_due else None


def sentences(state: State, found: Ledger, part: str) -> list[Json]:
    """As they may be published. The claims that a sentence cites stand in for one that the proof faulted."""
    draft, rows = draft_of(state, found), dict[str, Json]()
    for number, row in enumerate(compilation(state).get(part, ()), 1):
        outcome = draft.outcome(draft.by_id[f"{part}.{number}"]) if draft else ""
        cited = [finding for finding in map(found.find, row["claims"]) if finding]
        if outcome == "withheld" and all(finding.usable for finding in cited):
            rows |= {f.claim.statement: {"claims": [f.id], "inference": False} for f in cited}
        else:
            rows[f"{row['text']} (wording not read)" if outcome == "unread" else row["text"]] = row
    return [row | {"text": text} for text, row in rows.items()]


def summary(state: State, found: Ledger) -> str:
    if not (draft := draft_of(state, found)):
        return NOT_READ
    counts = draft.counts()
    passed = counts["units"] - counts["withheld"] - counts["unread"]
    parts = [f"Wording: {passed} of {count(counts['units'], 'sentence')} passed a blind reading, or repeat a claim"]
    if counts["withheld"]:
        parts.append(f"{counts['withheld']} withheld, with the claims that still stand shown instead")
    if counts["unread"]:
        parts.append(f"{counts['unread']} not read")
    return f"{'; '.join(parts)}."
