"""`surefoot prepare-routing`: a manifest's approval envelope, previewed or checked. It records and launches nothing."""

from dataclasses import dataclass
from typing import Annotated, Literal

from surefoot.errors import Fault, InputError
from surefoot.files import read_json
from surefoot.ops import Caller, Operation, Option, Reply
from surefoot.workflows.recon.packet import routing


@dataclass(frozen=True)
class Args:
    manifest: Annotated[str, Option("A packet's manifest.json.", "FILE", path=True)]
    format: Annotated[Literal["markdown", "json"] | None, Option("Of the preview. Default markdown.")] = None
    wave: Annotated[str | None, Option("The approved wave that is about to be launched.", "ID")] = None
    check_target: Annotated[str | None, Option("The target that its launch would use.", "FILE", path=True)] = None


def prepare_routing(caller: Caller, args: Args) -> Reply:
    """Preview a recon manifest's waves, or check a target against an approved one.

    Each fault goes to stderr as CODE: message, and the exit code is then 1.

    \b
    Examples:
      surefoot prepare-routing --manifest RUN/manifest.json
      surefoot prepare-routing --manifest RUN/manifest.json --wave gather --check-target target.json
    """
    if (args.wave is None) != (args.check_target is None):
        raise InputError("--wave and --check-target go together. Give both, or neither for the preview.")
    manifest = read_json(args.manifest)
    if faults := routing.check_proposal(manifest):
        return _refusal(caller, faults)
    if args.wave is not None and args.check_target is not None:
        target = read_json(args.check_target)
        faults = routing.check_target(manifest["execution"], args.wave, target)
        return (
            _refusal(caller, faults) if faults else Reply({"valid": True, "waveId": args.wave, "target": target}, None)
        )
    preview = routing.preview(manifest["run"]["requestedProfile"], manifest["execution"])
    return Reply(preview, None if args.format == "json" else f"# Routing proposal\n\n{routing.proposal(preview)}")


def _refusal(caller: Caller, faults: list[Fault]) -> Reply:
    for fault in faults:
        caller.warn(f"{fault.code}: {fault.path.rpartition(':$')[2].lstrip('.') or 'manifest'}: {fault.message}")
    return Reply({"valid": False, "errors": [fault._asdict() for fault in faults]}, "", 1)


OPERATION = Operation(args=Args, run=prepare_routing, who="lead", section="Checks", read_only=True)
