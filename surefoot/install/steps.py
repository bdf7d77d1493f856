"""What to do with one path, given what is wanted, what the lock records and what is on disk."""

import json
import os
from dataclasses import dataclass, replace
from pathlib import Path

from surefoot import limits
from surefoot.errors import InputError, RefusedError
from surefoot.files import decode, digest, read_bytes
from surefoot.install import settings
from surefoot.install.block import append_block, find_block, gap_after, remove_block, replace_block
from surefoot.install.contents import Item
from surefoot.install.lock import Entry
from surefoot.install.saved import Saved, open_saved
from surefoot.install.servers import ServerFile

SET_ASIDE_SUFFIX = ".before-surefoot"


@dataclass(frozen=True)
class Spot:
    """One path, with at least one of what is wanted there and what the lock says is there."""

    name: str  # As people are shown it.
    skill: str  # Empty for what several skills share.
    kind: str
    path: Path
    wanted: Item | None
    recorded: Entry | None


@dataclass(frozen=True)
class Step:
    """`action` is add, update, restore, set-aside or remove, which write, or keep (an edit) or none, which do not."""

    spot: Spot
    action: str
    entry: Entry | None
    content: bytes | None = None

    @property
    def writes(self) -> bool:
        return self.action not in ("keep", "none")


def set_aside_path(path: Path) -> Path:
    return path.with_name(path.name + SET_ASIDE_SUFFIX)


def file_step(spot: Spot, force: bool) -> Step:
    if Path(os.path.realpath(spot.path)) != spot.path or (spot.path.exists() and not spot.path.is_file()):
        if spot.recorded:
            return Step(spot, "keep", spot.recorded if spot.wanted else None)
        raise RefusedError(f"{spot.name} is a folder or lies behind a link, which is not Surefoot's. Move that away.")
    found = digest(decode(read_bytes(spot.path))) if spot.path.exists() else None
    action = _action(spot, found, force)
    if not spot.wanted:
        is_only_aside = found is None and set_aside_path(spot.path).is_file()
        return Step(spot, "remove" if is_only_aside else action, None)
    if action == "keep":
        return Step(spot, action, spot.recorded)
    if action == "set-aside" and os.path.lexists(set_aside_path(spot.path)):
        raise RefusedError(f"{spot.name} cannot be set aside: {spot.name}{SET_ASIDE_SUFFIX} exists. Move one away.")
    return Step(spot, action, Entry(spot.wanted.name, "file", digest(spot.wanted.text)), spot.wanted.text.encode())


def block_step(spot: Spot, force: bool) -> Step:
    saved = _open(spot, limits.TEXT_FILE_BYTES)
    block = find_block(saved.text, spot.name)
    action = _action(spot, digest(block.body) if block else None, force)
    if action == "keep":
        return Step(spot, action, spot.recorded if spot.wanted else None)
    if not spot.wanted:
        rest = remove_block(block, spot.recorded.gap) if block and spot.recorded else saved.text
        return Step(spot, action, None, _unless_ours_and_empty(spot, saved, rest))
    entry = replace(_shared_entry(spot, spot.wanted), digest=digest(spot.wanted.text))
    if block:
        action = "update" if action == "set-aside" else action
        return Step(spot, action, entry, saved.encode(replace_block(block, spot.wanted.text)))
    text = append_block(saved.text, spot.wanted.text)
    return Step(spot, action, replace(entry, gap=gap_after(saved.text)), saved.encode(text))


def rules_step(spot: Spot, restore: bool) -> Step:
    """A rule that the user took out was consent withdrawn: it comes back only on `restore`."""
    saved = _open(spot, limits.CONFIG_BYTES)
    present = settings.allowed_rules(saved.text, spot.name)
    wanted = spot.wanted.text.splitlines() if spot.wanted else []
    entry = _shared_entry(spot, spot.wanted) if spot.wanted else spot.recorded or Entry(spot.name, spot.kind)
    stale = [rule for rule in dict.fromkeys(entry.rules) if rule in present and rule not in wanted]
    withdrawn = [] if restore else [rule for rule in entry.rules if rule in wanted and rule not in present]
    new = [rule for rule in wanted if rule not in present and rule not in withdrawn]
    if new and not any(rule in present for rule in entry.rules):
        made, blank = settings.room_to_make(saved.text, settings.RULES)
        entry = replace(entry, made=made, blank=blank)
    text = saved.text
    for rule in new:
        text = settings.add(text, settings.RULES, rule)
    for rule in stale:
        text = settings.remove(text, settings.RULES, rule, entry.made, entry.blank)
    if not spot.wanted:
        return Step(spot, "remove" if stale else "none", None, _unless_ours_and_empty(spot, saved, text))
    entry = replace(entry, rules=[rule for rule in wanted if rule in new or rule in entry.rules])
    if new or stale:
        return Step(spot, "update" if spot.recorded else "add", entry, saved.encode(text))
    return Step(spot, "keep" if withdrawn else "none", entry)


def server_step(spot: Spot, key: str, force: bool) -> Step:
    saved, file = _open(spot, limits.TEXT_FILE_BYTES), ServerFile(spot.name, key)
    there = file.find(saved.text)
    found = None if there is None else digest(json.dumps(there, sort_keys=True, default=str))
    server = json.loads(spot.wanted.text) if spot.wanted else {}
    wanted = spot.wanted and replace(spot.wanted, text=json.dumps(server, sort_keys=True))
    if found and wanted and not spot.recorded and found != digest(wanted.text):
        return Step(spot, "none", None)  # The user registered the server in their own way.
    action = _action(replace(spot, wanted=wanted), found, force)
    if action == "keep":
        return Step(spot, action, spot.recorded if wanted else None)
    text = file.remove(saved.text, spot.recorded) if spot.recorded and action in ("update", "remove") else saved.text
    if not wanted:
        return Step(spot, action, None, _unless_ours_and_empty(spot, saved, text))
    entry = replace(_shared_entry(spot, wanted), digest=digest(wanted.text))
    if action != "none":
        text, entry = file.add(text, server, entry)
    return Step(spot, action, entry, saved.encode(text))


def _action(spot: Spot, found: str | None, force: bool) -> str:
    """`found` is the digest of what is on disk."""
    if found is None:
        if not spot.wanted:
            return "none"
        return "restore" if spot.recorded else "add"
    if spot.wanted and found == digest(spot.wanted.text):
        return "none"
    if spot.recorded:
        if force or found in (spot.recorded.digest, spot.recorded.previous):
            return "update" if spot.wanted else "remove"
        return "keep"
    if force:
        return "set-aside"
    if spot.kind == "block":
        raise RefusedError(f"{spot.name} has a Surefoot block that no lock records. Delete the block, or use --force.")
    raise RefusedError(f"{spot.name} exists and is not Surefoot's. Move it away, or use --force to set it aside.")


def _open(spot: Spot, limit: int) -> Saved:
    if os.path.lexists(spot.path) and not spot.path.is_file():
        raise InputError(f"{spot.name} is not an ordinary file. Move it away.")
    return open_saved(read_bytes(spot.path, limit) if spot.path.exists() else b"", spot.name)


def _shared_entry(spot: Spot, wanted: Item) -> Entry:
    entry = spot.recorded or Entry(wanted.name, wanted.kind)
    return replace(entry, path=wanted.name, previous="", created=entry.created or not spot.path.exists())


def _unless_ours_and_empty(spot: Spot, saved: Saved, text: str) -> bytes | None:
    return None if spot.recorded and spot.recorded.created and not text else saved.encode(text)
