"""What moved between two runs, by what each one recorded. Nothing is fetched."""

from surefoot.engine.journal import Run
from surefoot.engine.workflow import ledger_of
from surefoot.evidence.differences import Present, compare
from surefoot.library.recheck import Today
from surefoot.library.standing import is_format_1
from surefoot.model import Json
from surefoot.report.claims import established


def compare_runs(older: Run, newer: Run) -> Json:
    before, after = ledger_of(older.state), ledger_of(newer.state)
    earlier = established(older.state, before)["claims"]
    diff = compare(after.usable(), earlier, _present(earlier, older, newer))
    moved = [(each.kind, each.finding.claim.statement, each.was) for each in diff.of("changed", "contrary", "new")]
    moved += [("gone", claim["statement"], "") for claim in diff.gone]
    for each in diff.of("known"):
        if each.earlier and each.earlier["status"] != each.finding.status:
            moved.append(
                ("regraded", f"{each.finding.claim.statement} ({each.finding.status})", each.earlier["status"])
            )
    met = [each.earlier for each in diff.differences] + list(diff.gone)
    moved += [("not found", claim["statement"], "") for claim in earlier if claim not in met]
    return diff.counts | {"moved": [dict(zip(("kind", "statement", "was"), row, strict=True)) for row in moved]}


def _present(earlier: list[Json], older: Run, newer: Run) -> Present:
    """Whether each earlier quote is in the newer run's capture of its source."""
    recorded = {(row["source"], row["quote"]): row["found"] for row in newer.state.checks.get("prior") or ()}
    texts: dict[str, Today] = {}
    for ref, quote in ((row["source"], row["quote"]) for claim in earlier for row in claim["evidence"]):
        source = newer.state.sources.get(ref)
        if (ref, quote) in recorded or not source or not source.digest:
            continue
        if ref not in texts:
            texts[ref] = Today.captured(newer, source, None)
        unchanged = source.digest == older.state.sources[ref].digest
        recorded[ref, quote] = unchanged or texts[ref].standing(quote, (), format_1=is_format_1(older.state)).found
    return recorded
