"""Commands that look at runs."""

from pathlib import Path

import click

from surefoot.cli.options import json_option
from surefoot.cli.output import finish, say, say_json
from surefoot.text import count


@click.command()
@click.argument("folder", metavar="RUN", type=click.Path())
@json_option
def verify(folder: str, as_json: bool) -> None:
    """Check that a run's journal, captures and rendered files agree.

    A packet is also checked on its own, and its local sources are opened again.

    \b
    Example:
      surefoot verify research/deep-research-wal-on-nfs-2026-01-05
    """
    from surefoot.ops.verify import verify_folder

    found = verify_folder(Path(folder))
    if as_json:
        examined = {what: {"examined": done, "of": total} for what, (done, total) in found.examined.items()}
        say_json({"ok": found.ok, "errors": [fault._asdict() for fault in found.faults], "examined": examined})
    else:
        for fault in found.faults:
            say(f"{fault.code} {fault.path}: {fault.message}")
        examined_text = ", ".join(f"{done} of {total} {what}" for what, (done, total) in found.examined.items())
        errors = sum(fault.severity == "error" for fault in found.faults)
        say(f"{'No disagreement' if found.ok else count(errors, 'fault')}. Examined {examined_text or 'nothing'}.")
    finish(found.ok)
