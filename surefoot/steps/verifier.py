"""The proof of gathered claims. Each is a unit to its reviewer, who sees neither the question nor anyone's reasons."""

from collections.abc import Sequence

from surefoot.engine.attempts import Attempt
from surefoot.engine.journal import Run
from surefoot.engine.passages import source_id
from surefoot.engine.schemas import choice, flag, many, text
from surefoot.engine.workflow import Checked, Role
from surefoot.evidence.states import Finding, Ledger
from surefoot.model import Evidence, Json, Task
from surefoot.prose.drafts.inline import REASONING
from surefoot.prose.figures import check_figures
from surefoot.prose.quotes import Haystack
from surefoot.steps import blind
from surefoot.steps.exhibits import Exhibits

COUNTERS = ("none", "stands", "dismissed", "prevails")
UNQUOTED = "to affirm or qualify it, quote the deciding words of a passage. If none has them, it is not-shown."


def is_reviewable(finding: Finding) -> bool:
    return finding.usable and (finding.claim.kind == "inferred" or any(e.grade == "matched" for e in finding.support))


def blind_task(task_id: str, role: str, findings: Sequence[Finding], ledger: Ledger) -> Task:
    """The journal keeps what the reviewer is given, since a finding's evidence may grow later."""
    sources = dict.fromkeys(item.source for finding in findings for item in finding.evidence if item.grade == "matched")
    return Task(
        task_id,
        role,
        "Check claims against their passages",
        claims=tuple(finding.id for finding in findings),
        sources=tuple(sources),
        input={"claims": [_given(finding, ledger) for finding in findings]},
    )


def _given(finding: Finding, ledger: Ledger) -> Json:
    def quotes(evidence: Sequence[Evidence]) -> list[Json]:
        matched = (item for item in evidence if item.grade == "matched")
        return [{"source": item.source, "quote": item.quote, "lines": list(item.lines)} for item in matched]

    row = {
        "id": finding.id,
        "statement": finding.claim.statement,
        "passages": quotes(finding.support),
        "against": quotes(finding.counter),
        "inferred_from": [found.claim.statement for found in map(ledger.find, finding.claim.premises) if found],
    }
    return {name: value for name, value in row.items() if value}


class _Share:
    """A task's claims with their passages. A reviewer's words must stand in a claim's own, or around them."""

    def __init__(self, run: Run, task: Task) -> None:
        self._state, self._exhibits = run.state, Exhibits(run)
        matched = (item for item in run.state.evidence if item.grade == "matched")
        # A file may have the same words in several places. A stored task may not say which.
        self._known = {(item.source, item.quote, lines): item for item in matched for lines in ((), item.lines)}
        self.units: dict[str, Json] = {row["id"]: row for row in task.input["claims"]}

    def _evidence(self, unit: str, side: str = "passages") -> list[Evidence]:
        keys = ((row["source"], row["quote"], tuple(row.get("lines", ()))) for row in self.units[unit].get(side, ()))
        return [self._known[key] for key in keys if key in self._known]

    def shown(self) -> Json:
        every = (item for unit in self.units for side in ("passages", "against") for item in self._evidence(unit, side))
        names = {item: f"p{number}" for number, item in enumerate(dict.fromkeys(every), 1)}
        rows = (
            {
                "id": unit,
                "text": row["statement"],
                "marked": REASONING if "inferred_from" in row else "",
                "cites": [names[item] for item in self._evidence(unit)],
                "against": [names[item] for item in self._evidence(unit, "against")],
                "follows_from": row.get("inferred_from"),
            }
            for unit, row in self.units.items()
        )
        return {
            "claims": None,
            **self._exhibits.listed(names),
            "units": [{key: value for key, value in row.items() if value} for row in rows],
        }

    def has_passages(self, unit: str) -> bool:
        return "inferred_from" not in self.units[unit]

    def find(self, unit: str, words: str) -> bool | None:
        """False for words that are only elsewhere in its sources, which a reviewer who reopened one may add."""
        evidence = self._evidence(unit)
        if any(Haystack(self._exhibits.whole(item)).find(words) for item in evidence):
            return True
        sources = (found[0].text for found in map(self._exhibits.locate, evidence) if found)
        return False if any(Haystack(text).find(words) for text in sources) else None

    def reading(self, unit: str, row: Json, found: Sequence[bool]) -> Json | str:
        """A review, in the ledger's words."""
        stands = row["verdict"] == "affirmed" or (row["verdict"] == "overstated" and row["qualification"])
        if stands and self.has_passages(unit) and not any(found):
            return UNQUOTED
        is_unclear = row["verdict"] == "not-shown" and row["unclear"]
        return {
            "claim": unit,
            "verdict": "affirmed" if stands else "uncertain" if is_unclear else "rejected",
            "note": row["qualification"] if stands else row["note"],
            "confirmed_by": self._confirming(unit, row["confirmed_by"]),
            "primary": row["primary"],
            "counter": row.get("counter", "none"),
        }

    def _confirming(self, unit: str, named: Sequence[str]) -> list[str]:
        """A source confirms a claim only if its own quotes hold the claim's figures."""
        evidence, statement = self._evidence(unit), self.units[unit]["statement"]
        quotes = {item.source: [each.quote for each in evidence if each.source == item.source] for item in evidence}
        refs = (ref for ref in quotes if {ref, source_id(self._state, ref)} & set(named))
        return [ref for ref in refs if not check_figures(statement, quotes[ref]).refused]


def _fields(task: Task) -> Json:
    own = {
        "qualification": text("overstated only for want of a condition: that condition", optional=True),
        "unclear": flag("not-shown only because its passages can be read either way"),
        "confirmed_by": many(text(), "ids of the sources that each bear out all of it alone", most=20),
        "primary": flag("a source that bears it out is the authority on this fact"),
    }
    if any("against" in claim for claim in task.input["claims"]):
        own["counter"] = choice(COUNTERS, "the passages against it", default="none")
    return {"reviews": blind.reviews_field(task, blind.ON_CLAIMS, quote=blind.QUOTE, **own)}


def _take(attempt: Attempt, data: Json) -> Checked:
    return blind.of_claims(attempt.progress, data, blind.judge_by(_Share(attempt.run, attempt.task)))


VERIFIER = Role(
    "deep-research/roles/proofreader.md",
    _fields,
    {
        "reviews": [
            {"unit": "read-1.1", "verdict": "affirmed", "quote": "may not exceed 5 TB", "confirmed_by": ["s1"]},
            {"unit": "read-1.2", "verdict": "not-shown", "note": "The page gives a default, and no limit."},
        ]
    },
    addendum="deep-research/roles/verifier.md",
    take=_take,
    shown=lambda run, task: _Share(run, task).shown(),
    reviews=True,
)
