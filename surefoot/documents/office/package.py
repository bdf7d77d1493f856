"""The zip archive that an Office file is, checked against the limits before any library opens it."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal
from xml.etree.ElementTree import Element, fromstring

from surefoot import limits
from surefoot.documents.document import UnreadableError, too_large

DAMAGE: tuple[type[Exception], ...] = (
    *(zipfile.BadZipFile, zlib.error, SyntaxError, EOFError, OSError, NotImplementedError),
    *(ValueError, LookupError, TypeError, AttributeError, ArithmeticError),
)
SHIFTS: dict[str, Literal["raised", "lowered"]] = {"superscript": "raised", "subscript": "lowered"}


class Package:
    def __init__(self, data: bytes) -> None:
        # An archive that is cut short still starts with the names of its parts.
        with damage("Word" if b"word/" in data else "Office"), zipfile.ZipFile(io.BytesIO(data)) as archive:
            entries = archive.infolist()
            if sum(entry.file_size for entry in entries) > limits.REPORT_BYTES:
                raise too_large(f"{limits.size(limits.REPORT_BYTES)} when unpacked")
            if any(entry.flag_bits & 1 for entry in entries):
                raise UnreadableError("unsupported", "The file is encrypted. Save a copy without the password.")
            # Read to the size that each entry declares, whatever its stream would give.
            self.parts = {entry.filename: archive.open(entry).read(entry.file_size) for entry in entries}
        self.data = data
        markup = [content for name, content in self.parts.items() if name.endswith((".xml", ".rels"))]
        if sum(content.count(b"<") for content in markup) > limits.DOCX_TAGS:
            raise too_large(f"{limits.DOCX_TAGS:,} tags")
        if any(b"<!DOCTYPE" in content.replace(b"\0", b"") for content in markup):
            raise UnreadableError("unsupported", "The file declares entities, which Office never does.")

    def has(self, prefix: str) -> bool:
        return any(name.startswith(prefix) for name in self.parts)

    def xml(self, name: str) -> Element:
        """A part without its namespaces, which differ between Office's two standards. A missing part is empty."""
        root = fromstring(self.parts.get(name, b"<missing/>"))
        for element in root.iter():
            element.tag = element.tag.rpartition("}")[2]
            element.attrib = {key.rpartition("}")[2]: value for key, value in element.attrib.items()}
        return root


@contextmanager
def damage(program: str, *own_errors: type[Exception]) -> Iterator[None]:
    """The libraries raise whatever the first missing or malformed part leads to."""
    try:
        yield
    except RecursionError:
        raise UnreadableError("unsupported", "The file nests its content too deeply. Export it again.") from None
    except DAMAGE + own_errors as error:
        message = f"The file is a damaged {program} file ({error}). Export or download it again."
        raise UnreadableError("unsupported", message) from None
