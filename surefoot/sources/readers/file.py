"""A local file: any name that no other reader takes."""

from pathlib import Path

from surefoot.files import digest_file
from surefoot.sources.local import Scope
from surefoot.sources.local_file import read_file
from surefoot.sources.readers.base import Means, Reader, Reading


def read(ref: str, means: Means) -> Reading:
    path = means.scope.resolve(ref) if means.scope else Path(ref)
    return Reading(read_file(path), details={"content_hash": digest_file(path)})


def admit(ref: str, scope: Scope) -> str:
    return scope.name(scope.resolve(ref))


READER = Reader("file", "local", lambda name, network: name, read, admit)
