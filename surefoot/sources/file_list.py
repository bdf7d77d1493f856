"""Which files lie under a folder and are not ignored. Inside a repository git says; elsewhere .gitignore files do.

Paths are strings here, which in 100,000 files are many times faster than Path.
"""
# ruff: noqa: PTH112, PTH114

import os
import stat
from collections.abc import Callable, Iterator
from pathlib import Path

from surefoot.sources import git
from surefoot.sources.ignore import Rules, rules_above


def is_ignored(top: Path, path: Path, root: Path) -> bool:
    """Whether `path` is ignored within `top`. Whoever names an ignored folder as the scope means it to be read."""
    steps = [at for at in (*reversed(path.parents), path) if at != top and at.is_relative_to(top)]
    # A repository inside another has rules of its own, and may be ignored whole.
    for stop in (at for at in steps if at == path or _is_repository(at)):
        ignored = _git_ignores(top, stop.relative_to(top).as_posix()) if _git_knows(top) else None
        if _rules_ignore(top, stop, root) if ignored is None else ignored:
            return True
        top = stop
    return False


def files_under(top: Path, root: Path, may_enter: Callable[[str], bool], failed: list[str]) -> Iterator[str]:
    """Ordinary files, in no order. Links are not followed. Folders that cannot be listed are added to `failed`."""
    folders: list[tuple[Path, Rules | None]] = [(top, None)]
    while folders:
        folder, rules = folders.pop()
        if not may_enter(folder.as_posix()):
            continue
        names = _git_names(folder, failed) if rules is None or _is_repository(folder) else None
        if names is None:
            rules = (rules or rules_above(folder, root)).entering(folder)
            entries = _scanned(folder, rules, failed)
        else:
            rules, entries = None, _tracked(folder, names, may_enter, failed)
        for name, is_folder in entries:
            if not is_folder:
                yield name
            elif names is None or _is_repository(Path(name)):
                folders.append((Path(name), rules))


def _is_repository(folder: Path) -> bool:
    return os.path.lexists(folder / ".git")


def _git_knows(folder: Path) -> bool:
    """Whether the folder is in a repository that git can open, and that does not ignore all of it."""
    if _is_repository(folder):
        return git.ask(folder, "rev-parse", "--show-prefix") == "\n"
    return any(map(_is_repository, folder.parents)) and _git_ignores(folder.parent, folder.name) is False


def _git_ignores(folder: Path, name: str) -> bool | None:
    done = git.run(folder, "check-ignore", "-z", "--stdin", given=os.fsencode(f"./{name}\0"))
    return done.returncode == 0 if done and done.returncode in (0, 1) else None


def _rules_ignore(top: Path, path: Path, root: Path) -> bool:
    rules, at = rules_above(top, root), top
    for part in path.relative_to(top).parts:
        rules, at = rules.entering(at), at / part
        if rules.ignores(at.as_posix(), os.path.isdir(at)):
            return True
    return False


def _git_names(folder: Path, failed: list[str]) -> list[str] | None:
    if not _git_knows(folder):
        return None
    done = git.run(folder, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    if not done or done.returncode:
        failed.append(folder.as_posix())
        return []
    # Its warnings are translated, but each names one folder in this way.
    failed += [line for line in os.fsdecode(done.stderr).splitlines() if "/'" in line]
    return os.fsdecode(done.stdout).split("\0")[:-1]


def _tracked(
    folder: Path, names: list[str], may_enter: Callable[[str], bool], failed: list[str]
) -> Iterator[tuple[str, bool]]:
    """What git lists and the disk has. A tracked folder may since have become a link to somewhere else."""
    top, entered = folder.as_posix().rstrip("/"), {"": True}
    for name in dict.fromkeys(name.rstrip("/") for name in names):
        parent, unseen = name.rpartition("/")[0], []
        while parent not in entered:
            unseen.append(parent)
            parent = parent.rpartition("/")[0]
        for inner in reversed(unseen):
            entered[inner] = entered[parent] and may_enter(f"{top}/{inner}") and not os.path.islink(f"{top}/{inner}")
            parent = inner
        try:
            mode = os.lstat(f"{top}/{name}").st_mode if entered[parent] else 0
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            failed.append(name)
            continue
        if stat.S_ISREG(mode) or stat.S_ISDIR(mode):
            yield f"{top}/{name}", stat.S_ISDIR(mode)


def _scanned(folder: Path, rules: Rules, failed: list[str]) -> Iterator[tuple[str, bool]]:
    try:
        with os.scandir(folder) as scan:
            entries = list(scan)
    except OSError:
        failed.append(folder.as_posix())
        return
    top = folder.as_posix().rstrip("/")
    for entry in entries:
        name, is_folder = f"{top}/{entry.name}", entry.is_dir(follow_symlinks=False)
        if (is_folder or entry.is_file(follow_symlinks=False)) and not rules.ignores(name, is_folder):
            yield name, is_folder
