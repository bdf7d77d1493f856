"""Verifying a folder."""

from pathlib import Path

from surefoot.engine.journal import JOURNAL
from surefoot.engine.verify import verify_run
from surefoot.errors import Verification


def verify_folder(path: Path) -> Verification:
    """Verify a run, a packet without its journal, or a folder that is both."""
    found, folder = Verification(), path.parent if path.is_file() else path
    is_packet = any((folder / name).is_file() for name in ("manifest.json", "packet.md"))
    if (folder / JOURNAL).is_file() or not is_packet:
        verify_run(folder, found)
    if is_packet:
        from surefoot.workflows.recon.packet.verify import verify_packet

        verify_packet(folder, found)
    return found
