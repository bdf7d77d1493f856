"""Word documents, read into blocks. A run's line is the number of its paragraph."""

import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError, fromstring

from surefoot import limits
from surefoot.documents.reports.blocks import Block, Run, Writer, superscript
from surefoot.errors import InputError

FIELD_LINK = re.compile(r'HYPERLINK\s+"([^"]+)"(?:\s+\\l\s+"([^"]*)")?')
HEADING_STYLE = re.compile(r"(?:heading ?([1-6])|title)$", re.I)
CODE_STYLE = re.compile(r"code|verbatim|preformatted", re.I)
CHARACTERS = {"tab": " ", "noBreakHyphen": "-"}


def read_docx(data: bytes, name: str) -> list[Block]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as package:
            _check(package, name)
            return _Reader(package).read()
    except (zipfile.BadZipFile, ParseError, zlib.error, EOFError, NotImplementedError, ValueError) as error:
        raise InputError(f"{name} is a damaged Word file ({error}). Export or download it again.") from None
    except OverflowError:
        raise InputError(f"{name} is over the limit of {limits.DOCX_TAGS:,} tags. Split it.") from None
    except RecursionError:
        raise InputError(f"{name} nests its content too deeply to read. Export it again.") from None


def _check(package: zipfile.ZipFile, name: str) -> None:
    if sum(part.file_size for part in package.infolist()) > limits.REPORT_BYTES:
        limit = limits.size(limits.REPORT_BYTES)
        raise InputError(f"{name} is over the limit of {limit} when unpacked. Remove its images, or split it.")
    if any(part.flag_bits & 1 for part in package.infolist()):
        raise InputError(f"{name} is encrypted. Save a copy without the password.")
    if "word/document.xml" not in package.namelist():
        raise InputError(f"{name} is an archive but not a Word document. Export the report as .docx or Markdown.")


def _parse(package: zipfile.ZipFile, part: str) -> Element:
    """A part without its namespaces, which differ between Word's two standards. A missing part is empty."""
    if part not in package.namelist():
        return Element("missing")
    with package.open(part) as file:
        data = file.read(limits.REPORT_BYTES)
    if b"<!DOCTYPE" in data.replace(b"\0", b""):
        raise ValueError(f"{part} declares entities, which Word never does")
    if data.count(b"<") > limits.DOCX_TAGS:
        raise OverflowError
    root = fromstring(data)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        element.attrib = {key.rpartition("}")[2]: value for key, value in element.attrib.items()}
    return root


def _value(element: Element, path: str) -> str:
    found = element.find(path)
    return "" if found is None else found.get("val", "true")


class _Reader:
    def __init__(self, package: zipfile.ZipFile) -> None:
        self.package, self.writer = package, Writer()
        self.styles = {style.get("styleId"): style for style in _parse(package, "word/styles.xml").iter("style")}
        self.starts = dict(_numbered_levels(_parse(package, "word/numbering.xml")))
        self.counts: Counter[tuple[str, str]] = Counter()
        self.targets: dict[str | None, str] = {}
        self.line, self.field_code, self.field_url = 0, "", ""

    def read(self) -> list[Block]:
        self.blocks(self.open("document"))
        for part in ("footnotes", "endnotes"):
            for note in self.open(part):
                if not note.get("type"):
                    self.writer.start("paragraph")
                    self.writer.add(Run(f"[^{_note_key(note)}]: ", self.line + 1))
                    self.flat(note)
        return self.writer.finish()

    def open(self, part: str) -> Element:
        relations = _parse(self.package, f"word/_rels/{part}.xml.rels")
        self.targets = {relation.get("Id"): relation.get("Target", "") for relation in relations}
        return _parse(self.package, f"word/{part}.xml")

    def blocks(self, parent: Element) -> None:
        for element in parent:
            if element.tag == "p":
                self.paragraph(element)
            elif element.tag == "tr":
                self.writer.start("row")
                for cell in element.findall("tc"):
                    self.writer.start_cell()
                    self.flat(cell)
            else:
                self.blocks(element)

    def flat(self, parent: Element) -> None:
        for paragraph in parent.iter("p"):
            self.line += 1
            self.inline(paragraph, "")
            self.writer.add(Run(" ", self.line))

    def paragraph(self, paragraph: Element) -> None:
        self.line += 1
        style_id = _value(paragraph, "pPr/pStyle")
        style = self.styles.get(style_id, Element("style"))
        style_name = _value(style, "name") or style_id
        numbering = next((found for at in (paragraph, style) for found in at.findall("pPr/numPr")), None)
        if CODE_STYLE.search(style_name):
            texts = ("\n" if part.tag == "br" else part.text or "" for part in paragraph.iterfind(".//r/*"))
            self.writer.code("".join(texts), self.line)
            return
        if heading := HEADING_STYLE.match(style_name):
            self.writer.start("heading", level=int(heading[1] or 1))
        elif numbering is not None and _value(numbering, "numId") != "0":
            self.writer.start("item", number=self.count(numbering))
        else:
            self.writer.start("paragraph")
        self.inline(paragraph, "")

    def count(self, numbering: Element) -> int | None:
        level = _value(numbering, "numId"), _value(numbering, "ilvl") or "0"
        self.counts[level] += 1
        return self.starts[level] + self.counts[level] - 1 if level in self.starts else None

    def inline(self, parent: Element, url: str) -> None:
        for element in parent:
            if element.tag == "r":
                self.run(element, url)
            elif element.tag == "hyperlink":
                self.inline(element, _address(self.targets.get(element.get("id"), ""), element.get("anchor")))
            elif element.tag == "fldSimple":
                self.inline(element, _field_url(element.get("instr", "")) or url)
            elif element.tag not in ("del", "moveFrom", "pPr"):
                self.inline(element, url)

    def run(self, run: Element, url: str) -> None:
        if _value(run, "rPr/vanish") in ("true", "1"):
            return
        style_id = _value(run, "rPr/rStyle")
        style = self.styles.get(style_id, Element("style"))
        is_code = bool(CODE_STYLE.search(style_id))
        is_raised = (_value(run, "rPr/vertAlign") or _value(style, "rPr/vertAlign")) == "superscript"
        for part in run:
            if part.tag == "t" or part.tag in CHARACTERS:
                text = CHARACTERS.get(part.tag, part.text or "")
                text = superscript(text) if is_raised else text
                self.writer.add(Run(text, self.line, url or self.field_url, is_code))
            elif part.tag in ("footnoteReference", "endnoteReference"):
                self.writer.add(Run(f"[^{_note_key(part)}]", self.line))
            elif part.tag == "br":
                self.writer.next_line()
            elif part.tag == "instrText":
                self.field_code += part.text or ""
            elif part.tag == "fldChar":
                self.field_code, self.field_url = "", _field_url(self.field_code)


def _numbered_levels(numbering: Element) -> Iterator[tuple[tuple[str, str], int]]:
    """The first number of each list level that shows numbers and not bullets."""
    designs = {design.get("abstractNumId"): design for design in numbering.findall("abstractNum")}
    for instance in numbering.findall("num"):
        for level in designs.get(_value(instance, "abstractNumId"), Element("missing")).findall("lvl"):
            if _value(level, "numFmt") == "decimal":
                yield (instance.get("numId", ""), level.get("ilvl", "0")), int(_value(level, "start") or 1)


def _note_key(element: Element) -> str:
    return ("end-" if element.tag.startswith("end") else "") + element.get("id", "")


def _field_url(code: str) -> str:
    link = FIELD_LINK.search(code)
    return _address(link[1], link[2]) if link else ""


def _address(target: str, anchor: str | None) -> str:
    """Word keeps a link's fragment apart from its target."""
    return f"{target}#{anchor}" if anchor else target
