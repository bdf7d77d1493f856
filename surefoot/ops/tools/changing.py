"""`tools install`, `update` and `remove`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from surefoot.errors import InputError, RefusedError
from surefoot.install import catalogue, changes, origin
from surefoot.install.apply import apply
from surefoot.install.changes import Selection
from surefoot.install.doctor import foresee
from surefoot.install.harnesses import harnesses, named, titles
from surefoot.install.lock import lock_name, read_lock
from surefoot.install.plan import Plan
from surefoot.install.scope import Scope, scopes
from surefoot.install.steps import SET_ASIDE_SUFFIX
from surefoot.ops import Arg, Caller, Option, Reply
from surefoot.ops.tools.looking import NAME, AnyScope, finding_rows, holding
from surefoot.text import count

DONE = {"add": "added", "update": "updated", "restore": "restored", "set-aside": "set aside", "remove": "removed"}
PARTS = {"block": " (Surefoot's block)", "rules": " (allow rules)", "server": " (MCP server)"}

DryRun = Annotated[bool, Option("Show what would change, and write nothing.")]


@dataclass(frozen=True)
class InstallArgs:
    pack: Annotated[str, Arg(suggest=catalogue.packs)]
    scope: Annotated[Literal["user", "project"] | None, Option("Default: user, unless this project has the pack.")] = (
        None
    )
    harness: Annotated[tuple[str, ...], Option("Default: those found.", choices=list(harnesses()))] = ()
    allow: Annotated[bool | None, Option("Let agents run their Surefoot commands unasked, or stop that.")] = None
    source: Annotated[str, Option("The git URL that teammates install the program from.", "URL")] = ""
    force: Annotated[bool, Option("Replace edited files, and set aside files that are in the way.")] = False
    dry_run: DryRun = False


@dataclass(frozen=True)
class ChangeArgs:
    name: Annotated[str, NAME] = ""
    pack: Annotated[str, Option("A whole pack.", "PACK", suggest=catalogue.packs)] = ""
    all: Annotated[bool, Option("Every pack.")] = False
    scope: AnyScope = None
    force: Annotated[bool, Option("Do it to edited files too.")] = False
    dry_run: DryRun = False


def install(caller: Caller, args: InstallArgs) -> Reply:
    """Install a pack: `research`, which brings `utility` along, or `utility` alone.

    \b
    Examples:
      surefoot tools install research --scope project --allow
      surefoot tools install research --harness claude --harness cursor --dry-run
    """
    selection = changes.select(pack=catalogue.find_pack(args.pack).name)
    at = scopes(Path.cwd(), args.scope)[0] if args.scope else _default_scope(selection)
    url = origin.given_url(args.source) if args.source else ""

    def planned(allow: bool | None) -> Plan:
        return changes.plan_install(at, args.pack, args.harness, allow=allow, source=url, force=args.force)

    plan = planned(args.allow)
    plan.check()
    if args.allow is None and not args.dry_run:
        # Planned again whatever the answer: a running harness may have written its settings meanwhile.
        plan = planned(_consents(caller, plan) or None)
    data, lines = _carry_out([plan], args.dry_run)
    findings = finding_rows(foresee(Path.cwd(), plan))
    for finding in [] if caller.wants_json else findings:
        caller.warn(f"Warning: {finding['problem']}\n  Fix: {finding['fix']}")
    return Reply(data | {"warnings": findings}, "\n".join(lines if args.dry_run else [*lines, *_first_use(plan)]))


def _default_scope(selection: Selection) -> Scope:
    available = scopes(Path.cwd())
    return next((scope for scope in available if selection.is_in(read_lock(scope))), available[-1])


def _consents(caller: Caller, plan: Plan) -> bool:
    """Asks once: when a scope first gets skills that call the engine."""
    is_first = catalogue.commands(plan.after.skills) and not catalogue.commands(plan.before.skills)
    if not is_first or plan.after.allow or not caller.can_ask:
        return False
    caller.warn("Agents run these commands many times in one piece of research:")
    caller.warn("".join(f"  {command}\n" for command in catalogue.allowed_commands("lead", "worker")))
    return caller.confirm("Allow them, their MCP tools and web search without asking? In Codex they leave the sandbox.")


def _first_use(plan: Plan) -> Iterator[str]:
    if skill := next(iter(catalogue.commands(plan.after.skills)), None):
        harness = named(plan.after.harnesses)[0]
        if plan.scope.is_project and plan.after != plan.before:
            yield f"Commit these files, with {lock_name(plan.scope)}, to share them with your team."
        yield from _server_advice(plan)
        yield f"In a new {harness.title} session, type: {harness.invoke.format(skill=skill)} YOUR QUESTION"


def _server_advice(plan: Plan) -> Iterator[str]:
    had, has = (
        "claude" in lock.harnesses and any(entry.kind == "server" for entry in lock.entries)
        for lock in (plan.before, plan.after)
    )
    if plan.scope.is_project and has and not had:
        yield "When Claude Code asks about the MCP server surefoot, choose to use it: its default is no."


def update(caller: Caller, args: ChangeArgs) -> Reply:
    """Bring a skill, a pack or everything to this release.

    Unedited files are replaced and missing ones restored. Edited files are kept, and named.

    \b
    Examples:
      surefoot tools update --all
      surefoot tools update --pack research --scope project --dry-run
    """
    name = args.name or args.pack
    selection = _selection(args.name, args.pack, args.all or not name)
    places = holding(selection, args.scope)
    if name and not places:
        raise RefusedError(f"{name} is not installed there. `surefoot tools list` shows what is.")
    plans = [changes.plan_update(at, selection, force=args.force) for at in places]
    data, lines = _carry_out(plans, args.dry_run)
    advice = [] if args.dry_run else [line for plan in plans for line in _server_advice(plan)]
    return Reply(data, "\n".join([*lines, *advice]))


def remove(caller: Caller, args: ChangeArgs) -> Reply:
    """Remove a skill, a pack or everything.

    Runs, overrides and edited files stay.

    \b
    Examples:
      surefoot tools remove --pack research --scope user
      surefoot tools remove deep-research --dry-run
    """
    selection = _selection(args.name, args.pack, args.all)
    places = holding(selection, args.scope)
    if len(places) > 1 and not args.scope:
        raise InputError("That is installed at both scopes. Say which with --scope user, project or all.")
    data, lines = _carry_out([changes.plan_remove(at, selection, force=args.force) for at in places], args.dry_run)
    return Reply(data, "\n".join(lines))


def _selection(name: str, pack: str, everything: bool) -> Selection:
    if [bool(name), bool(pack), everything].count(True) != 1:
        raise InputError("Give one of a skill's NAME, --pack PACK and --all.")
    return changes.select(name, pack)


def _carry_out(plans: Sequence[Plan], dry_run: bool) -> tuple[dict[str, Any], list[str]]:
    for plan in plans:
        plan.check()
    if not dry_run:
        for plan in plans:
            apply(plan)
    lines = [line for plan in plans for line in _plan_lines(plan, dry_run)]
    data = {"dry_run": dry_run, "scopes": [_plan_json(plan) for plan in plans]}
    return data, lines or ["Nothing to do: that is not installed there."]


def _plan_json(plan: Plan) -> dict[str, Any]:
    return {
        "scope": plan.scope.name,
        "root": str(plan.scope.root),
        "packs": sorted(catalogue.with_needs(plan.after.packs)),
        "skills": list(plan.after.skills),
        "harnesses": plan.after.harnesses,
        "changes": [{"action": step.action, "path": step.spot.name} for step in plan.steps if step.writes],
        "kept": [step.spot.name for step in plan.steps if step.action == "keep"],
        "notes": plan.notes,
    }


def _plan_lines(plan: Plan, dry_run: bool) -> Iterator[str]:
    yield f"{plan.scope.name.capitalize()} scope ({plan.scope.root}), for {titles(plan.after.harnesses)}"
    for step in sorted(plan.steps, key=lambda step: step.spot.name):
        part = PARTS.get(step.spot.kind, "")
        if step.action == "set-aside":
            part = f" (yours becomes {step.spot.path.name}{SET_ASIDE_SUFFIX})"
        if step.action == "keep":
            part += ": edited, so left as it is"
        if step.action != "none":
            yield f"  {step.action:9} {step.spot.name}{part}"
    tally = Counter(DONE[step.action] for step in plan.steps if step.writes)
    summary = ", ".join(f"{count(number, 'file')} {done}" for done, number in tally.items()) or "No file changed"
    yield f"{summary} in this dry run; nothing was written." if dry_run else f"{summary}."
    yield from plan.notes
