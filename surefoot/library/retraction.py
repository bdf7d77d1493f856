"""Withdrawing a claim. The journal only grows: the claim stays in it, and the retraction follows."""

from surefoot import limits
from surefoot.config.load import load
from surefoot.engine import publish
from surefoot.engine.advance import workflow_of
from surefoot.engine.journal import Run
from surefoot.engine.workflow import ledger_of
from surefoot.errors import InputError, did_you_mean
from surefoot.files import path_from, read_text
from surefoot.library.recall import repeats
from surefoot.library.standing import fallen, stated
from surefoot.model import Json
from surefoot.prose.secrets import safe_line
from surefoot.report import markdown as md
from surefoot.state import event


def retract(run: Run, claim: str, why: str, instead: str) -> Json:
    """Record it, render the run's files, and say where else the statement stands."""
    if len(why) + len(instead) > limits.QUESTION_CHARS:
        raise InputError(f"The reason is over the limit of {limits.QUESTION_CHARS:,} characters. Shorten it.")
    said = {"why": safe_line(why), "instead": safe_line(instead)}
    if not said["why"]:
        raise InputError('The reason is empty. Give it as --why "TEXT".')
    config = load(run.root)
    with run.editing():
        ledger = ledger_of(run.state)
        if not (finding := ledger.find(claim)):
            fix = "`surefoot recall WORDS` and the run's claims.json give the ids."
            raise InputError(f"This run has no claim {claim!r}.{did_you_mean(claim, ledger)} {fix}")
        earlier = run.state.retractions.get(finding.id, {})
        if any(earlier.get(key, "") != text for key, text in said.items()):
            run.append(event("retracted", claim=finding.id, **said))
        publish.write_files(run, workflow_of(run), again=True)
    statement = finding.claim.statement
    notes = [path for path in config.paths("memory_files") if md.escape(statement) in read_text(path)]
    return {
        "id": finding.id,
        "statement": statement,
        **said,
        "rested_on_it": sorted(fallen(ledger, [finding.id]) - {finding.id}),
        "also_in": [
            {"run": str(folder), "id": name} for folder, name in repeats(config, stated(ledger, finding) | said)
        ],
        "notes": [path_from(config.root, path) for path in notes],
        "edited": run.state.beside,
    }
