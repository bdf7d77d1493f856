"""A note in a run's journal: a decision, an assumption, a question or an event."""

from surefoot import limits
from surefoot.engine import publish
from surefoot.engine.advance import workflow_of
from surefoot.engine.journal import Run
from surefoot.errors import InputError
from surefoot.prose.secrets import safe_line
from surefoot.state import event


def add_note(run: Run, kind: str, text: str, by: str) -> bool:
    """Record it and render the run's files. False if it only repeats the last note, as a retried command would."""
    if len(text) > limits.QUESTION_CHARS:
        raise InputError(f"The note is over the limit of {limits.QUESTION_CHARS:,} characters. Shorten it.")
    line = safe_line(text)
    if not line:
        raise InputError("The note is empty. Put its text in quotes after the run.")
    with run.editing():
        is_new = [(note["kind"], note["text"]) for note in run.state.notes[-1:]] != [(kind, line)]
        if is_new:
            run.append(event("noted", kind=kind, text=line, by=by))
        publish.write_files(run, workflow_of(run))
    return is_new
