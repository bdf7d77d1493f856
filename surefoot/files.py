"""Reading files as people save them, and writing files so that a crash leaves the old or the new."""

import codecs
import json
import logging
import os
import sys
from hashlib import file_digest, sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any

from surefoot import limits
from surefoot.errors import InputError
from surefoot.text import plain_line_ends

if TYPE_CHECKING:
    from bs4 import UnicodeDammit

# It would tell the terminal of lost characters in a file that holds nothing but its mark.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)

PROJECT_MARKERS = (".git", "_bmad", ".surefoot")
_COMPACT = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))


def decode(data: bytes) -> str:
    """Text with plain line ends and no byte-order mark."""
    return plain_line_ends(_decoded(data).unicode_markup or "")


def encoding_of(data: bytes) -> str:
    return codecs.lookup(_decoded(data).original_encoding or "utf-8").name


def _decoded(data: bytes) -> "UnicodeDammit":
    """By the byte-order mark, or else in these encodings. The last takes any bytes, so the library never guesses."""
    from bs4 import UnicodeDammit  # A tenth of a second, which a command that reads no user's file does not pay.

    return UnicodeDammit(data, user_encodings=["utf-8", "cp1252", "latin-1"])


def read_bytes(path: Path | str, limit: int = limits.TEXT_FILE_BYTES) -> bytes:
    """The bytes of a file, or of stdin for `-`."""
    try:
        if str(path) == "-":
            data = sys.stdin.buffer.read(limit + 1)
        else:
            with Path(path).open("rb") as file:
                # Asking for the limit at once would reserve that much for every small file.
                data = file.read(min(os.fstat(file.fileno()).st_size, limit) + 1)
                data += file.read(limit + 1 - len(data)) if file.peek(1) else b""
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    if len(data) > limit:
        name = "The input" if str(path) == "-" else path
        raise InputError(f"{name} is over the limit of {limits.size(limit)}. Split it or trim it.")
    return data


def read_text(path: Path | str, limit: int = limits.TEXT_FILE_BYTES) -> str:
    return decode(read_bytes(path, limit))


def read_json(path: Path | str, limit: int = limits.TEXT_FILE_BYTES) -> Any:
    return parse_json(read_text(path, limit), str(path))


def parse_json(text: str, name: str) -> Any:
    """Parse JSON from outside; `name` says in an error where it came from."""
    if text.count("{") + text.count("[") > limits.JSON_CONTAINERS:
        raise InputError(f"{name} has over the limit of {limits.JSON_CONTAINERS:,} lists and objects. Split it.")
    try:
        value = json.loads(text)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise InputError(f"{name} is not valid JSON: {error.msg} at {where}. Correct it there.") from None
    except ValueError:
        raise InputError(f"{name} holds a number with too many digits. Put it in quotes.") from None
    except RecursionError:
        raise too_deep(name) from None
    if depth(value) > limits.NESTING:
        raise too_deep(name)
    return value


def too_deep(name: str) -> InputError:
    return InputError(f"{name} nests deeper than the limit of {limits.NESTING} levels. Flatten it.")


def depth(value: object) -> int:
    """How many levels of lists and tables a parsed value has."""
    count, level = 0, [value]
    while level := [item for item in level if isinstance(item, dict | list)]:
        count += 1
        level = [child for item in level for child in (item.values() if isinstance(item, dict) else item)]
    return count


def write_atomic(path: Path, content: str | bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}.tmp")
    try:
        draft.touch(path.stat().st_mode & 0o777 | 0o200 if path.exists() else 0o666)
        draft.write_bytes(to_bytes(content))
        draft.replace(path)
    except OSError as error:
        error.filename = str(path)  # A failed write names no file, and the user has to know which disk is full.
        raise
    finally:
        draft.unlink(missing_ok=True)


def to_bytes(content: str | bytes) -> bytes:
    return content.encode("utf-8", errors="replace") if isinstance(content, str) else content


def digest(content: str | bytes) -> str:
    return f"sha256:{sha256(to_bytes(content)).hexdigest()}"


def digest_file(path: Path) -> str:
    """The digest of a file's bytes, however many."""
    with path.open("rb") as file:
        return f"sha256:{file_digest(file, 'sha256').hexdigest()}"


def digest_json(value: object) -> str:
    """The digest of a value as compact JSON with sorted keys."""
    return digest(json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False))


def pretty_json(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False) + "\n"


def compact_json(value: object) -> str:
    return _COMPACT.encode(value)


def rows_json(value: dict[str, Any]) -> str:
    """JSON with a line for each field and each row: as easy to scan and diff as indented JSON, and far shorter."""

    def field(item: object) -> str:
        if isinstance(item, list) and any(isinstance(row, dict) for row in item):
            return "[\n" + ",\n".join(f"  {compact_json(row)}" for row in item) + "\n]"
        return compact_json(item)

    return "{\n" + ",\n".join(f"{compact_json(key)}: {field(item)}" for key, item in value.items()) + "\n}\n"


def project_root(start: Path) -> Path:
    """The nearest folder at or above `start` that marks a project, or else `start` itself."""
    marked = (at for at in (start, *start.parents) if any((at / name).exists() for name in PROJECT_MARKERS))
    return next(marked, start)


def stored_path(root: Path, path: Path) -> str:
    """A path as a committed file holds it: from the project's root, even if it lies outside."""
    return Path(os.path.relpath(path, root) if path.drive == root.drive else path).as_posix()


def path_from(folder: Path, path: Path) -> str:
    """A path as it is shown: from `folder` if it lies inside, and with forward slashes."""
    return (path.relative_to(folder) if path.is_relative_to(folder) else path).as_posix()
