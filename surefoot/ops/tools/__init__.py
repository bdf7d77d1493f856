"""`surefoot tools`: install the skills into agent harnesses, and keep them in order."""

from surefoot.ops import Group, Operation
from surefoot.ops.tools import changing, looking

HELP = """Install the skills into agent harnesses, and keep them in order.

\b
Examples:
  surefoot tools install research --scope project --allow
  surefoot tools update --all
  surefoot tools doctor
"""

OPERATION = Group(
    help=HELP,
    section="Set-up",
    operations={
        "install": Operation(args=changing.InstallArgs, run=changing.install),
        "update": Operation(args=changing.ChangeArgs, run=changing.update),
        "remove": Operation(args=changing.ChangeArgs, run=changing.remove),
        "list": Operation(args=looking.ScopeArgs, run=looking.list_skills),
        "outdated": Operation(args=looking.ScopeArgs, run=looking.outdated),
        "info": Operation(args=looking.InfoArgs, run=looking.info),
        "doctor": Operation(args=looking.DoctorArgs, run=looking.doctor),
    },
)
