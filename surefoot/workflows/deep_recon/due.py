"""What is due for a re-check in a folder."""

from datetime import date
from pathlib import Path

from surefoot.config.load import Config
from surefoot.config.packs import list_packs
from surefoot.documents.reports.memlog import Claim
from surefoot.engine.journal import Run
from surefoot.engine.workflow import ledger_of
from surefoot.model import Json
from surefoot.prose.dates import parse_date
from surefoot.workflows.deep_recon import standing
from surefoot.workflows.deep_recon.bmad import takeover


def due_in(folder: Path, config: Config) -> Json:
    """A folder's stale set as of today, whichever workflow or tool wrote it."""
    if takeover.is_foreign(folder):
        return _due_in_foreign(folder, config)
    run = Run.open(folder)
    state = run.state
    claims = [(f.id, f.claim.statement, standing.aging(state, f)) for f in standing.in_force(state, ledger_of(state))]
    about = {"run": str(run.folder), "workflow": state.frame.workflow, "question": state.frame.question}
    return about | _counted(claims, standing.selection_expiry(state))


def _due_in_foreign(folder: Path, config: Config) -> Json:
    memlog = takeover.read_memlog(folder)
    windows = next((pack.freshness for pack in list_packs(config) if pack.code == memlog.front_matter.get("type")), {})

    def aging(claim: Claim) -> standing.Aging:
        code = standing.nearest_class(claim.claim_class, windows)
        return standing.Aging(code, parse_date(claim.published), standing.window(code, windows))

    claims = [
        (each.ref, each.text, aging(each)) for each in takeover.logged_claims(memlog) if each.status != "overturned"
    ]
    matrix = takeover.matrix(folder, memlog, takeover.read_report(folder))
    about = {"run": str(folder), "workflow": "deep-recon", "question": memlog.front_matter.get("topic", folder.name)}
    return about | _counted(claims, standing.expiry_from(matrix["date"]) if matrix else None)


def _counted(claims: list[tuple[str, str, standing.Aging]], expiry: date | None) -> Json:
    today = date.today()
    due = [
        {
            "id": name,
            "statement": statement,
            "class": age.claim_class,
            "pub_date": age.published,
            "recheck": age.recheck and str(age.recheck),
        }
        for name, statement, age in claims
        if age.is_due(today)
    ]
    return {
        "due": sorted(due, key=lambda row: row["recheck"] or ""),
        "claims": len(claims),
        "no_window": sum(age.months is None for *_, age in claims),
        "selection_stale_since": str(expiry) if expiry and expiry <= today else None,
    }
