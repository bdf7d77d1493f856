"""A repository's past as text. Each version of a file is redacted whole, before it is compared or annotated."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from surefoot import limits
from surefoot.documents.document import UnreadableError, too_large
from surefoot.documents.extract import decode_text, packed_document
from surefoot.prose.secrets import redact
from surefoot.sources import git

ENTRY = "--format=commit %h, %as, %an%n%B"
PLAIN = ("--abbrev=12", "--no-notes", "--no-color", "--encoding=UTF-8")


def commit_id(root: Path, revision: str) -> str:
    found = git.ask(root, "rev-parse", "--verify", "--short=12", "--end-of-options", f"{revision}^{{commit}}")
    if not found:
        raise UnreadableError("not-found", f"git knows no commit {revision} here. `git:log` lists them.")
    return found.strip()


def commit_date(root: Path, commit: str) -> str:
    return _ask(root, "log", "-1", "--format=%as", *PLAIN, commit, "--").strip()


def file_at(root: Path, commit: str, name: str) -> str:
    blob = f"{commit}:./{name}"
    if git.ask(root, "cat-file", "-t", blob) != "blob\n":
        raise UnreadableError("not-found", f"Commit {commit} has no file {name}. `git:log:{name}` shows its history.")
    if int(_ask(root, "cat-file", "-s", blob)) > limits.TEXT_FILE_BYTES:
        raise too_large(limits.size(limits.TEXT_FILE_BYTES), name)
    packed = packed_document(data := _bytes(root, "cat-file", "blob", blob))
    return redact(packed.text if packed else decode_text(data)).text


def log(root: Path, revisions: str, names: Sequence[str], most: int | None = None) -> str:
    """The commits that touched these paths, newest first. One file is followed through its renames."""
    follow = ["--follow"] if len(names) == 1 and (root / names[0]).is_file() else []
    limit = f"--max-count={most or limits.LOG_COMMITS + 1}"
    entries = _ask(root, "log", "-z", limit, ENTRY, *PLAIN, *follow, revisions, "--", *names).split("\0")[:-1]
    shown = [entry.strip().replace("\n", "\n    ") for entry in entries[: limits.LOG_COMMITS]]
    if len(shown) < len(entries):
        shown.append(f"Older commits are not shown: these are the newest {limits.LOG_COMMITS}.")
    return "\n\n".join(shown)


def blame(root: Path, commit: str, name: str) -> str:
    """Each line of the file, at its own line number, after the commit that last changed it."""
    lines = file_at(root, commit, name).removesuffix("\n").split("\n")
    told = _ask(root, "blame", "--line-porcelain", "--no-textconv", commit, "--", name)
    origins = re.findall(r"^([0-9a-f]{12})[0-9a-f]+ \d.*\nauthor (.*)\n.*\nauthor-time (-?\d+)$", told, re.MULTILINE)
    if origins and len(origins) != len(lines):
        raise UnreadableError(
            "unsupported", f"git divides {name} into other lines than its text has. Read `git:log:{name}`."
        )
    return "\n".join(
        f"{made} {datetime.fromtimestamp(int(at), UTC):%Y-%m-%d} {author} | {line}"
        for (made, author, at), line in zip(origins, lines, strict=False)
    )


def changed_files(root: Path, commit: str) -> list[str]:
    """Against its first parent."""
    options = ("--format=", "--name-only", "-z", "--relative", "--no-renames", "--diff-merges=first-parent", "--root")
    return [name for name in _ask(root, "log", "-1", *options, *PLAIN, commit, "--").split("\0") if name]


def tracked(root: Path, commit: str, names: Sequence[str]) -> list[str]:
    """Those of the names that the commit holds."""
    listed = git.ask(root, "--literal-pathspecs", "ls-tree", "--name-only", "-z", commit, "--", *names) or ""
    return listed.split("\0")[:-1]


def changes(root: Path, commit: str, name: str) -> str:
    try:
        before, after = (_lines_at(root, at, name) for at in (f"{commit}^", commit))
    except UnreadableError:
        return f"{name} changed, but is binary or too large to compare."
    if max(len(before), len(after)) > limits.DIFF_LINES:
        return f"{name} changed, but is over {limits.DIFF_LINES:,} lines. Read `git:{commit}:{name}`."
    if before == after:
        return f"{name} changed, but not in any text that can be shown."
    return f"--- a/{name}\n+++ b/{name}\n{_hunks(before, after)}"


def _hunks(before: list[str], after: list[str]) -> str:
    """Python's own difflib takes seconds over a file in which every other line has changed."""
    options = ("--no-index", "--no-ext-diff", "--no-textconv", "--no-color", "--text", "-U3", "--diff-algorithm=myers")
    with TemporaryDirectory() as folder:
        for side, lines in (("a", before), ("b", after)):
            Path(folder, side).write_bytes("".join(f"{line}\n" for line in lines).encode())
        done = git.run(Path(folder), "diff", *options, "a", "b")
    _, start, rest = done.stdout.decode().partition("\n@@") if done else ("", "", "")
    return (start + rest).strip("\n") or "git could not compare the two versions."


def _lines_at(root: Path, commit: str, name: str) -> list[str]:
    try:
        return file_at(root, commit, name).removesuffix("\n").split("\n")
    except UnreadableError as error:
        if error.kind != "not-found":
            raise
        return []


def _ask(root: Path, *args: str) -> str:
    return _bytes(root, *args).decode(errors="replace")


def _bytes(root: Path, *args: str) -> bytes:
    done = git.run(root, "--literal-pathspecs", *args)
    if not done or done.returncode:
        raise UnreadableError("blocked", f"`git {args[0]}` failed or took too long. Name a narrower path.")
    return done.stdout
