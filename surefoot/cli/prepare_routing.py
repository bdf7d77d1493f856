"""`surefoot prepare-routing`: a manifest's approval envelope, previewed or checked. It records and launches nothing."""

import click

from surefoot.cli.options import json_option
from surefoot.cli.output import finish, say, say_json, warn
from surefoot.errors import Fault, InputError
from surefoot.files import read_json
from surefoot.workflows.recon.packet import envelope, routing
from surefoot.workflows.recon.packet.routing_markdown import proposal


@click.command("prepare-routing")
@click.option("--manifest", "path", required=True, type=click.Path(), metavar="FILE", help="A packet's manifest.json.")
@click.option("--format", "form", type=click.Choice(("markdown", "json")), help="Of the preview. Default markdown.")
@click.option("--wave", metavar="ID", help="The approved wave that is about to be launched.")
@click.option("--check-target", type=click.Path(), metavar="FILE", help="The target that its launch would use.")
@json_option
def prepare_routing(path: str, form: str | None, wave: str | None, check_target: str | None, as_json: bool) -> None:
    """Preview a recon manifest's waves, or check a target against an approved one.

    Each fault goes to stderr as CODE: message, and the exit code is then 1.

    \b
    Examples:
      surefoot prepare-routing --manifest RUN/manifest.json
      surefoot prepare-routing --manifest RUN/manifest.json --wave gather --check-target target.json
    """
    if (wave is None) != (check_target is None):
        raise InputError("--wave and --check-target go together. Give both, or neither for the preview.")
    manifest = read_json(path)
    _refuse(routing.check_proposal(manifest), as_json)
    profile, execution = manifest["run"]["requestedProfile"], manifest["execution"]
    if wave is not None and check_target is not None:
        target = read_json(check_target)
        _refuse(routing.check_target(execution, wave, target), as_json)
        say_json({"valid": True, "waveId": wave, "target": target})
    elif as_json or form == "json":
        say_json(envelope.preview(profile, execution))
    else:
        say(f"# Routing proposal\n\n{proposal(envelope.preview(profile, execution))}")


def _refuse(faults: list[Fault], as_json: bool) -> None:
    if not faults:
        return
    for fault in faults:
        warn(f"{fault.code}: {fault.path.rpartition(':$')[2].lstrip('.') or 'manifest'}: {fault.message}")
    if as_json:
        say_json({"valid": False, "errors": [fault._asdict() for fault in faults]})
    finish(False)
