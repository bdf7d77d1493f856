"""One local file as a document. Code and prose stay exact, but for colour codes, so that lines agree with the file."""

import stat
from pathlib import Path

from surefoot import limits
from surefoot.documents.document import Document, UnreadableError, too_large
from surefoot.documents.extract import decode_text, media_by_suffix, packed_document, plain_document


def read_file(path: Path) -> Document:
    data = _read(path)
    if packed := packed_document(data):
        return packed
    media = media_by_suffix(path.name)
    return plain_document(decode_text(data), "text" if media == "html" else media)


def _read(path: Path) -> bytes:
    try:
        # Opening a pipe would wait for ever, so ask first.
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            what = "a folder. Name a file in it" if path.is_dir() else "not an ordinary file"
            raise UnreadableError("unsupported", f"{path.name} is {what}.")
        if status.st_size > limits.TEXT_FILE_BYTES:
            raise too_large(limits.size(limits.TEXT_FILE_BYTES), path.name)
        with path.open("rb") as file:
            return file.read(status.st_size)
    except (FileNotFoundError, NotADirectoryError, ValueError):
        raise UnreadableError("not-found", f"There is no file {path}.") from None
    except OSError as error:
        raise UnreadableError("blocked", f"Cannot read {path}: {error.strerror}.") from None
