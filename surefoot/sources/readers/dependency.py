"""An installed dependency's source: `dep:NAME` lists its files, and `dep:NAME/PATH` is one of them."""

from dataclasses import replace
from pathlib import Path

from surefoot.documents.document import UnreadableError
from surefoot.documents.extract import plain_document
from surefoot.sources.installed import PREFIX, find_installed, not_installed
from surefoot.sources.local import Scope
from surefoot.sources.local_file import read_file
from surefoot.sources.readers import file
from surefoot.sources.readers.base import Means, Reader, Reading


def read(ref: str, means: Means) -> Reading:
    scope = means.scope or _scope_of(ref)
    path, dependency = scope.resolve(ref), scope.dependency(ref)
    if ref.rstrip("/") == dependency.ref or path.is_dir():
        names = Scope(scope.root, (), dependencies=(dependency,)).listing().files
        document = plain_document("\n".join(name for name in names if name.startswith(f"{ref.rstrip('/')}/")), "text")
    else:
        document = read_file(path)
    title = f"{dependency.name} {dependency.version}, as installed"
    return Reading(replace(document, title=title, version=dependency.version))


def _scope_of(ref: str) -> Scope:
    """Outside a run, naming it is enough. The name may have slashes of its own, as in `@types/node`."""
    root, parts = Path.cwd(), ref.removeprefix(PREFIX).split("/")
    for length in range(1, len(parts) + 1):
        if found := find_installed(root, "/".join(parts[:length])):
            return Scope(root, (), dependencies=(found,))
    raise UnreadableError("not-found", not_installed(parts[0]))


READER = Reader(
    "dependency", "local", lambda name, network: name if name.startswith(PREFIX) else None, read, file.admit
)
