"""The scope's own history: `git:REV` (a commit), `git:REV:PATH`, `git:log[@REV][:PATH]` and `git:blame[@REV]:PATH`.

What the scope refuses today it refuses in every commit. A run stores each revision as the commit that it named.
"""

import re
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from surefoot import limits
from surefoot.documents.document import UnreadableError
from surefoot.documents.extract import plain_document
from surefoot.sources import git_history as history
from surefoot.sources.local import Scope
from surefoot.sources.network import Network
from surefoot.sources.readers.base import Means, Reader, Reading

REF = re.compile(r"git:(?:(?P<view>log|blame)(?:@|(?=:|$)))?(?P<revision>[\w@][\w./~^@{}+-]*)?(?::(?P<path>.+))?")
FORMS = "Write git:REV, git:REV:PATH, git:log, git:log:PATH, git:log@OLD..NEW or git:blame:PATH."


class Wanted(NamedTuple):
    view: str  # log, blame, or empty for a commit or a file
    revisions: str  # a commit; for a log, it may be OLD..NEW
    path: str

    @property
    def ref(self) -> str:
        return "git:" + (f"{self.view}@" if self.view else "") + self.revisions + (f":{self.path}" if self.path else "")

    @property
    def commit(self) -> str:
        return self.revisions.rpartition("..")[2]


def identify(name: str, network: Network) -> str | None:
    return name if name.startswith("git:") and not name.startswith("git://") else None


def admit(ref: str, scope: Scope) -> str:
    return _wanted(ref, scope).ref


def read(ref: str, means: Means) -> Reading:
    scope = means.scope or Scope(Path.cwd(), (Path.cwd(),))
    wanted, root = _wanted(ref, scope), scope.root
    commit, path = wanted.commit, wanted.path
    if wanted.view == "log":
        tops = [path] if path else [scope.name(top) for top in scope.paths if top.is_relative_to(root.resolve())]
        text = history.log(root, wanted.revisions, tops) if tops else ""
        title, text = f"History of {', '.join(tops)} up to {commit}", text or "No commit touches it."
    elif wanted.view == "blame":
        title, text = f"Who last changed each line of {path}, at {commit}", history.blame(root, commit, path)
    elif path:
        title, text = f"{path} at {commit}", history.file_at(root, commit, path)
    else:
        title, text = f"Commit {commit}", _commit(scope, commit)
    return Reading(replace(plain_document(text, "text"), title=title, published=history.commit_date(root, commit)))


def _wanted(ref: str, scope: Scope) -> Wanted:
    parts = REF.fullmatch(ref)
    if not parts or not (parts["view"] or parts["revision"]) or (parts["view"] == "blame" and not parts["path"]):
        raise UnreadableError("unsupported", f"{ref} names no history. {FORMS}")
    ends = (parts["revision"] or "").split("..", 1)
    revisions = "..".join(history.commit_id(scope.root, end or "HEAD") for end in ends)
    wanted = Wanted("log" if len(ends) > 1 else parts["view"] or "", revisions, "")
    return wanted._replace(path=_admitted(scope, wanted.commit, parts["path"])) if parts["path"] else wanted


def _admitted(scope: Scope, commit: str, name: str) -> str:
    name = scope.name(scope.permit(name))
    # A run that has since been deleted is known only by the commit's own files.
    journals = [f"{folder}/journal.jsonl" for folder in PurePosixPath(name).parents]
    for journal in history.tracked(scope.root, commit, journals):
        if history.tracked(scope.root, commit, [journal.removesuffix("journal.jsonl") + "claims.json"]):
            raise UnreadableError("out-of-scope", f"{name} belongs to a research run, which is not evidence.")
    return name


def _commit(scope: Scope, commit: str) -> str:
    names = history.changed_files(scope.root, commit)
    inside = [name for name in names if any((scope.root.resolve() / name).is_relative_to(top) for top in scope.paths)]
    shown = [name for name in inside[: limits.COMMIT_FILES] if _may_show(scope, commit, name)]
    if names and not inside:
        raise UnreadableError("out-of-scope", f"Commit {commit} changes nothing in the scope.")
    counts = f"Changes to {len(shown)} of its {len(names)} files are shown."
    if len(shown) < len(names):
        counts += f" The others may not be read, or come after the first {limits.COMMIT_FILES}."
    message = history.log(scope.root, commit, (), most=1)
    return "\n\n".join([message, counts, *(history.changes(scope.root, commit, name) for name in shown)])


def _may_show(scope: Scope, commit: str, name: str) -> bool:
    try:
        return all(_admitted(scope, at, name) == name for at in (commit, f"{commit}^"))
    except UnreadableError:
        return False


READER = Reader("git", "local", identify, read, admit)
