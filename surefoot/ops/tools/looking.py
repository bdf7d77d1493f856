"""The `tools` commands that change nothing."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Literal

from surefoot.errors import InputError, RefusedError
from surefoot.install import catalogue, changes, status
from surefoot.install.changes import Selection
from surefoot.install.doctor import Finding, examine, try_services
from surefoot.install.lock import read_lock
from surefoot.install.scope import Scope, scopes
from surefoot.ops import Arg, Caller, Option, Reply
from surefoot.text import count

NOTHING_INSTALLED = "Nothing is installed. Start with `surefoot tools install research --scope project`."

# Suggested and not demanded: a wrong name gets a better message from the catalogue.
NAME = Arg(suggest=lambda: [*catalogue.skill_packs(), *catalogue.packs()])
AnyScope = Annotated[Literal["user", "project", "all"] | None, Option("Default: wherever it is installed.")]


@dataclass(frozen=True)
class ScopeArgs:
    scope: AnyScope = None


@dataclass(frozen=True)
class InfoArgs:
    name: Annotated[str, NAME]
    scope: AnyScope = None


@dataclass(frozen=True)
class DoctorArgs:
    online: Annotated[bool, Option("Also try each outside service once. A paid search provider bills that.")] = False


def list_skills(caller: Caller, args: ScopeArgs) -> Reply:
    """List the installed skills.

    \b
    Example:
      surefoot tools list --scope project
    """
    rows = [row for row in _statuses(caller, args.scope) if row.version]
    return Reply([asdict(row) for row in rows], _table(rows) or NOTHING_INSTALLED)


def outdated(caller: Caller, args: ScopeArgs) -> Reply:
    """List the skills that differ from this release.

    Exits with 1 if any does, other than by your own edits.

    \b
    Example:
      surefoot tools outdated --scope project
    """
    rows = _statuses(caller, args.scope)
    differing = [row for row in rows if row.status != "current"]
    total = f"{len(differing)} of {count(len(rows), 'skill')} differ from this release."
    text = f"{_table(differing) or 'All current.'}\n{total}" if rows else NOTHING_INSTALLED
    return Reply([asdict(row) for row in differing], text, 0 if all(row.status == "edited" for row in differing) else 1)


def info(caller: Caller, args: InfoArgs) -> Reply:
    """Describe a skill or pack, and its installed files.

    Exits with 1 if it is not installed.

    \b
    Example:
      surefoot tools info deep-research
    """
    try:
        selection = changes.select(args.name)
    except InputError as error:
        raise RefusedError(str(error)) from None
    about = status.describe(selection)
    rows = [row for row in _statuses(caller, args.scope) if row.version and row.name in selection.skills()]
    lines = [
        f"{args.name} ({about['kind']}): {about['description']}",
        f"Needs: {', '.join(about['needs']) or 'nothing'}\n",
        _table(rows) or "Not installed.",
        *(f"  {file}" for row in rows for file in row.files),
    ]
    return Reply(about | {"installed": [asdict(row) for row in rows]}, "\n".join(lines), 0 if rows else 1)


def doctor(caller: Caller, args: DoctorArgs) -> Reply:
    """Name each problem with the set-up, and its fix.

    Exits with 1 if there is an error. Warnings alone exit with 0.

    \b
    Examples:
      surefoot tools doctor
      surefoot tools doctor --online
    """
    checks = examine(Path.cwd())
    tried = try_services() if args.online else {}
    working = {name: said for name, said in tried.items() if isinstance(said, str)}
    if tried:
        checks["services"] = [fault for fault in tried.values() if isinstance(fault, Finding)]
    findings = finding_rows(checks)
    levels = Counter(finding["level"] for finding in findings)
    data = {"ok": not levels["error"], "checks": list(checks), "findings": findings}
    lines = [f"{finding['level'].capitalize()}: {finding['problem']}\n  Fix: {finding['fix']}" for finding in findings]
    if tried:
        data["working"] = working
        lines += [
            *(f"{name}: {said}" for name, said in working.items()),
            f"{len(working)} of {len(tried)} services work.",
        ]
    total = f"{len(checks)} checks: {count(levels['error'], 'error')}, {count(levels['warning'], 'warning')}."
    return Reply(data, "\n".join([*lines, total]), 1 if levels["error"] else 0)


def finding_rows(checks: Mapping[str, Sequence[Finding]]) -> list[dict[str, str]]:
    return [{"check": check, **asdict(row)} for check, rows in checks.items() for row in rows]


def holding(selection: Selection, scope: str | None) -> list[Scope]:
    return [at for at in scopes(Path.cwd(), scope or "all") if selection.is_in(read_lock(at))]


def _statuses(caller: Caller, scope: str | None) -> list[status.SkillStatus]:
    plans = [status.pending_update(at) for at in holding(Selection(), scope)]
    for fault in (fault for plan in plans for fault in plan.faults):
        caller.warn(f"Warning: {fault}")
    return [row for plan in plans for row in status.skill_statuses(plan)]


def _table(rows: Sequence[status.SkillStatus]) -> str:
    if not rows:
        return ""
    table = [("SKILL", "PACK", "SCOPE", "VERSION", "STATUS", "HARNESSES")]
    table += [(r.name, r.pack, r.scope, r.version or "-", r.status, ", ".join(r.harnesses)) for r in rows]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return "\n".join("  ".join(map(str.ljust, cells, widths)).rstrip() for cells in table)
