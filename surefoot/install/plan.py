"""Works out a whole change, and everything that stands in its way, before anything is written."""

import os
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from surefoot.errors import InputError, RefusedError
from surefoot.install.contents import items
from surefoot.install.layout import Layout
from surefoot.install.lock import Lock, lock_path
from surefoot.install.scope import Scope
from surefoot.install.steps import Spot, Step, block_step, file_step, rules_step, server_step

LEFT_ALONE = "Files under another CLAUDE_CONFIG_DIR, CODEX_HOME or the like were left alone: set it as it was."


@dataclass(frozen=True)
class Plan:
    scope: Scope
    before: Lock
    after: Lock
    steps: Sequence[Step]
    faults: Sequence[InputError]
    notes: Sequence[str] = ()

    def check(self) -> None:
        if self.faults:
            lines = "".join(f"\n  {message}" for message in dict.fromkeys(map(str, self.faults)))
            only_conflicts = all(isinstance(fault, RefusedError) for fault in self.faults)
            raise (RefusedError if only_conflicts else InputError)(f"Nothing was changed:{lines}")


def make_plan(
    scope: Scope, before: Lock, goal: Lock, *, spared: Collection[str] = (), force: bool = False, consent: bool = False
) -> Plan:
    """The way from `before` to the skills and harnesses of `goal`. The files of `spared` skills stay as they are."""
    layout = Layout(scope)
    spots, faults = _spots(layout, before, goal)
    steps = []
    for spot in spots:
        try:
            if spot.skill in spared:
                steps.append(Step(spot, "none", spot.recorded))
            else:
                steps.append(_step(layout, spot, force, restore_rules=force or consent or before.pending))
        except InputError as fault:
            faults.append(fault)
    elsewhere = [entry for entry in before.entries if not layout.owns(entry.path, entry.kind)]
    entries = sorted([*elsewhere, *(step.entry for step in steps if step.entry)], key=lambda entry: entry.path)
    after = replace(goal, entries=entries, pending=False)
    written = [step.spot.path for step in steps if step.writes] + ([] if after == before else [lock_path(scope)])
    faults += _blocked_folders(scope, written)
    return Plan(scope, before, _with_folders(scope, after, steps), steps, faults, [LEFT_ALONE] if elsewhere else [])


def _spots(layout: Layout, before: Lock, goal: Lock) -> tuple[list[Spot], list[InputError]]:
    """Keyed by real path, so that a CLAUDE.md that links to AGENTS.md gets one block."""
    spots: dict[Path, Spot] = {}
    faults: list[InputError] = []
    recorded = [(e.path, e.kind, None, e) for e in before.entries if layout.owns(e.path, e.kind)]
    wanted = [(item.name, item.kind, item, None) for item in items(layout.scope, goal)]
    for name, kind, item, entry in [*wanted, *recorded]:
        try:
            path = layout.locate(name, kind)
        except InputError as fault:
            faults.append(fault)
            continue
        spot = spots.setdefault(path, Spot(layout.scope.show(name), layout.skill_of(name), kind, path, item, None))
        if spot.kind != kind:
            faults.append(InputError(f"{name} and {spot.name} are one file, through a link. Remove the link."))
        elif entry:
            spots[path] = replace(spot, recorded=entry)
    return list(spots.values()), faults


def _step(layout: Layout, spot: Spot, force: bool, restore_rules: bool) -> Step:
    if spot.kind == "server":
        name = spot.wanted.name if spot.wanted else spot.recorded.path if spot.recorded else ""
        return server_step(spot, layout.server_keys[name], force)
    if spot.kind == "rules":
        return rules_step(spot, restore_rules)
    return block_step(spot, force) if spot.kind == "block" else file_step(spot, force)


def _blocked_folders(scope: Scope, paths: Iterable[Path]) -> list[InputError]:
    nearest = {next(folder for folder in path.parents if os.path.lexists(folder)) for path in paths}
    faults: list[InputError] = []
    for folder in sorted(nearest):
        name = scope.show(scope.relative(folder))
        if not folder.is_dir():
            faults.append(RefusedError(f"{name} is a file, and a folder is needed there. Move it away."))
        elif not os.access(folder, os.W_OK):
            faults.append(InputError(f"The folder {name} is read-only. Change that, or run this outside the sandbox."))
    return faults


def _with_folders(scope: Scope, lock: Lock, steps: Sequence[Step]) -> Lock:
    """Adds the folders that are about to be made."""
    paths = [lock_path(scope), *(step.spot.path for step in steps if step.entry and step.writes)]
    missing = {scope.relative(folder) for path in paths for folder in path.parents if not folder.exists()}
    return replace(lock, folders=sorted({*lock.folders, *missing}))
