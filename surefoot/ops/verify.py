"""`surefoot verify`."""

from dataclasses import dataclass
from pathlib import Path

from surefoot.engine.journal import JOURNAL
from surefoot.engine.verify import verify_run
from surefoot.errors import Verification
from surefoot.ops import Caller, Operation, Reply
from surefoot.ops._shared import RunFolder
from surefoot.text import count


@dataclass(frozen=True)
class Args:
    run: RunFolder


def verify(caller: Caller, args: Args) -> Reply:
    """Check that a run's journal, captures and rendered files agree.

    A packet is also checked on its own, and its local sources are opened again.

    \b
    Example:
      surefoot verify research/deep-research-wal-on-nfs-2026-01-05
    """
    found = verify_folder(Path(args.run))
    examined = {what: {"examined": done, "of": total} for what, (done, total) in found.examined.items()}
    tally = ", ".join(f"{done} of {total} {what}" for what, (done, total) in found.examined.items())
    errors = sum(fault.severity == "error" for fault in found.faults)
    lines = [f"{fault.code} {fault.path}: {fault.message}" for fault in found.faults]
    lines.append(f"{'No disagreement' if found.ok else count(errors, 'fault')}. Examined {tally or 'nothing'}.")
    data = {"ok": found.ok, "errors": [fault._asdict() for fault in found.faults], "examined": examined}
    return Reply(data, "\n".join(lines), 0 if found.ok else 1)


def verify_folder(path: Path) -> Verification:
    """Verify a run, a packet without its journal, or a folder that is both."""
    found, folder = Verification(), path.parent if path.is_file() else path
    is_packet = any((folder / name).is_file() for name in ("manifest.json", "packet.md"))
    if (folder / JOURNAL).is_file() or not is_packet:
        verify_run(folder, found)
    if is_packet:
        from surefoot.workflows.recon.packet.verify import verify_packet  # It loads jsonschema.

        verify_packet(folder, found)
    return found


OPERATION = Operation(args=Args, run=verify, who="lead", section="Research", read_only=True)
