"""A note that a plan was approved in this checkout. The journal cannot say so, since it travels with the project."""

from surefoot.engine.journal import Run
from surefoot.files import write_atomic

NOTE = "cache/approved"


def note_approval(run: Run) -> None:
    write_atomic(run.path(NOTE), _stamp(run))


def was_approved_here(run: Run) -> bool:
    return (path := run.path(NOTE)).is_file() and path.read_bytes() == _stamp(run)


def _stamp(run: Run) -> bytes:
    """A copy of the folder has another inode, so a note that was committed holds nowhere else."""
    return f"{run.folder.stat().st_ino} {run.state.envelope_digest}\n".encode()
