"""Writing the files that people read. One that someone has edited is never overwritten."""

from collections import Counter
from collections.abc import Container
from functools import cache
from pathlib import Path

from surefoot import limits
from surefoot.engine.journal import Run
from surefoot.engine.workflow import BRIEFING, Workflow, ledger_of, load
from surefoot.files import decode, digest, digest_file, rows_json, write_atomic
from surefoot.model import Json
from surefoot.report.claims import claims_json
from surefoot.state import event


def publication(run: Run, workflow: Workflow) -> Json:
    """The run's outcome. It is recorded, so that no later version regrades it."""
    state = run.state
    ledger = ledger_of(state)
    current = {step.name for step in workflow.steps(state)}
    short = any(progress.task.step in current for progress in state.failed) or not state.approved
    outcome = {
        "status": "partial" if short else "complete",
        "claims": dict(Counter(finding.status for finding in ledger.values())),
        "states": {finding.id: finding.status for finding in ledger.values()},
    }
    return event("published", **outcome | workflow.conclude(state, ledger))


def write_files(run: Run, workflow: Workflow, *, again: bool = False) -> None:
    """Bring the rendered files up to date, inside `Run.editing`. A finished run's are only restored, unless `again`."""
    state = run.state
    if state.phase > 1 and not state.approved and not state.publication:
        return  # A new phase that is only proposed leaves the finished files alone.
    if state.rendering_is_current and not again and all(_is_in_place(run, name) for name in state.files):
        return
    contents = render(run, workflow)
    beside = {name: _beside(run, name, text) for name, text in contents.items() if _is_edited(run, name, text)}
    files = {beside.get(name, name): text for name, text in contents.items()}
    withdrawn = [name for name in state.files if name not in files and not _is_edited(run, name)]
    digests = {name: digest(text) for name, text in files.items()}
    # The journal goes first: after a crash, a file with either its old or its new text is then known for ours.
    if (digests, beside) != (state.files, state.beside) or not state.rendering_is_current:
        run.append(event("rendered", files=digests, beside=beside))
    for name in withdrawn:
        place(run, name).unlink(missing_ok=True)
    for name, text in files.items():
        if digest_of(place(run, name), run.state.written) != digests[name]:
            write_atomic(place(run, name), text)


def render(run: Run, workflow: Workflow) -> dict[str, str]:
    state = run.shared_state()
    ledger = ledger_of(state)
    outline = cache(lambda: workflow.outline(state, ledger))
    files = dict(workflow.files(state, ledger, outline))
    if "claims.json" not in files:
        files = {"claims.json": rows_json(claims_json(state, ledger)), **files}
    if state.publication and state.publication.get("report") and state.wants_briefing:
        from surefoot.report.briefing import briefing

        files = {BRIEFING: briefing(outline(), state, ledger), **files}
    return files


def place(run: Run, name: str) -> Path:
    path = run.folder / name
    if ".." in Path(name).parts or Path(name).is_absolute():
        other = load(run.state.frame.workflow).other_folder(run)
        if other and path.resolve().parent == other.resolve():
            return path.resolve()
    return run.path(name)


def digest_of(path: Path, known: Container[str] = ()) -> str | None:
    """A file's digest, whatever git or an editor has done to its line ends. One that is `known` is ours as written."""
    if not path.is_file():
        return None
    is_final = (exact := digest_file(path)) in known or path.stat().st_size > limits.TEXT_FILE_BYTES
    return exact if is_final else digest(decode(path.read_bytes()))


def _is_in_place(run: Run, name: str) -> bool:
    found = digest_of(place(run, name), run.state.written)
    return found == run.state.files[name] or (found is not None and found not in run.state.written)


def _is_edited(run: Run, name: str, text: str | None = None) -> bool:
    found = digest_of(place(run, name), run.state.written)
    return found is not None and found not in run.state.written and (text is None or found != digest(text))


def _beside(run: Run, name: str, text: str) -> str:
    while _is_edited(run, name, text):
        path = Path(name)
        name = path.with_name(f"{path.stem}.new{path.suffix}").as_posix()
    return name
