"""A Word file as parts. A run's line is the number of its paragraph.

python-docx leaves out footnotes, tracked insertions, fields and text boxes, so the XML is read here.
"""

import re
from collections import Counter
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from surefoot.documents.flow import BREAK, Cell, Part, Style, joined
from surefoot.documents.layout import grouped
from surefoot.documents.office.package import SHIFTS, Package, damage
from surefoot.documents.tables import Repeats, Table

FIELD_LINK = re.compile(r'HYPERLINK\s+"([^"]+)"(?:\s+\\l\s+"([^"]*)")?')
HEADING_STYLE = re.compile(r"(?:heading ?([1-6])|title)$", re.I)
CODE_STYLE = re.compile(r"code|verbatim|preformatted", re.I)
CHARACTERS = {"tab": " ", "ptab": " ", "noBreakHyphen": "-", "br": BREAK, "cr": BREAK}
# The ticks, crosses and signs of the Wingdings and Symbol fonts.
SYMBOLS = {
    "Wingdings": {"FB": "✗", "FC": "✓", "FD": "☒", "FE": "☑", "A8": "☐", "E0": "→"},
    "Symbol": {"2D": "−", "6D": "μ", "A3": "≤", "B0": "°", "B1": "±", "B3": "≥", "B4": "×", "BB": "≈"},
}
# Tracked deletions, settings, and the copy of a drawing for older programs.
LEFT_OUT = ("del", "moveFrom", "pPr", "sdtPr", "Fallback", "rt")
ON = ("true", "1", "on")
NO_STYLE = Element("style")
SCRIPTS = {"sup": "^", "sub": "_", "den": "/"}


def is_word(package: Package) -> bool:
    return package.has("word/document")


def word_parts(package: Package) -> list[Part]:
    with damage("Word"):
        return _Reader(package).read()


def _value(element: Element, path: str) -> str:
    found = element.find(path)
    return "" if found is None else found.get("val", "true")


def _looks(element: Element) -> dict[str, str]:
    """The properties that a run or a style gives its text."""
    return {each.tag: each.get("val", "true") for group in element.findall("rPr") for each in group}


class _Reader:
    def __init__(self, package: Package) -> None:
        self.package, self.repeats = package, Repeats()
        self.styles = {style.get("styleId"): style for style in package.xml("word/styles.xml").iter("style")}
        self.starts = dict(_numbered_levels(package.xml("word/numbering.xml")))
        self.counts: Counter[tuple[str, str]] = Counter()
        self.targets: dict[str | None, str] = {}
        self.line, self.field_code, self.field_url = 0, "", ""
        self.boxes: list[Element] = []
        self.inherited: dict[str, str] = {}  # the looks of the open paragraph's style

    def read(self) -> list[Part]:
        body = min(name for name in self.package.parts if name.startswith("word/document"))
        parts = list(self.blocks(self.open(body.removeprefix("word/"))))
        for note in (note for name in ("footnotes.xml", "endnotes.xml") for note in self.open(name)):
            if note.get("type", "normal") == "normal":
                label = f"[^{_note_key(note)}]: ", Style(self.line + 1)
                cell = [label, *joined(list(self.blocks(note)))]
                parts.append(Part("paragraph", [cell], place=f"{note.tag} {note.get('id')}"))
        return parts

    def open(self, name: str) -> Element:
        relations = self.package.xml(f"word/_rels/{name}.rels")
        self.targets = {relation.get("Id"): relation.get("Target", "") for relation in relations}
        return self.package.xml(f"word/{name}")

    def blocks(self, parent: Element) -> Iterator[Part]:
        for element in parent:
            if element.tag == "p":
                yield self.paragraph(element)
                boxes, self.boxes = self.boxes, []
                yield from (part for box in boxes for part in self.blocks(box))
            elif element.tag == "tbl":
                yield from self.table(element)
            elif element.tag not in LEFT_OUT:
                yield from self.blocks(element)

    def table(self, element: Element) -> Iterator[Part]:
        table, above = Table(self.repeats), list[Cell]()
        for at, row in enumerate(row for row in _within(element, "tr") if row.find("trPr/del") is None):
            place = f"paragraph {self.line + 1}"
            column = int(_value(row, "trPr/gridBefore") or 0)
            cells: list[tuple[Cell, int, int]] = [([], column, 1)] if column else []
            for cell in _within(row, "tc"):
                runs, span = joined(list(self.blocks(cell))), int(_value(cell, "tcPr/gridSpan") or 1)
                if _value(cell, "tcPr/vMerge") in ("true", "continue") and column < len(above):
                    runs = self.repeats.count(above[column])
                cells.append((runs, span, 1))
                column += span
            is_first = not table.header and at < 2 and not table.has_body
            under_group = at == 1 and any(cell.find("tcPr/vMerge") is not None for cell in row) and _has_span(above)
            part = table.row(cells, heads=is_first or under_group or _value(row, "trPr/tblHeader") in ON, place=place)
            above = part.cells
            yield part

    def paragraph(self, paragraph: Element) -> Part:
        self.line += 1
        style_id = _value(paragraph, "pPr/pStyle")
        style = self.styles.get(style_id, NO_STYLE)
        style_name = _value(style, "name") or style_id
        numbering = next((found for at in (paragraph, style) for found in at.findall("pPr/numPr")), None)
        outline = _value(paragraph, "pPr/outlineLvl") or _value(style, "pPr/outlineLvl") or "9"
        part = Part("paragraph", place=f"paragraph {self.line}", aside=bool(re.match(r"toc ?\d", style_name, re.I)))
        if CODE_STYLE.search(style_name):
            part.kind = "code"
        elif heading := HEADING_STYLE.match(style_name):
            part.kind, part.level = "heading", int(heading[1] or 1)
        elif int(outline) < 9:
            part.kind, part.level = "heading", int(outline) + 1
        elif numbering is not None and _value(numbering, "numId") != "0":
            part.kind, part.level, part.number = "item", int(_value(numbering, "ilvl") or 0) + 1, self.count(numbering)
        self.inherited = _looks(style)
        part.cells = [list(self.inline(paragraph, ""))]
        return part

    def count(self, numbering: Element) -> int | None:
        level = _value(numbering, "numId"), _value(numbering, "ilvl") or "0"
        self.counts[level] += 1
        return self.starts[level] + self.counts[level] - 1 if level in self.starts else None

    def inline(self, parent: Element, url: str) -> Iterator[tuple[str, Style]]:
        for element in parent:
            if element.tag == "r":
                yield from self.run(element, url)
            elif element.tag == "hyperlink":
                yield from self.inline(
                    element, _address(self.targets.get(element.get("id"), ""), element.get("anchor"))
                )
            elif element.tag == "fldSimple":
                yield from self.inline(element, _field_url(element.get("instr", "")) or url)
            elif element.tag == "oMath":
                yield _formula(element), Style(self.line)
            elif element.tag == "txbxContent":
                self.boxes.append(element)
            elif element.tag not in LEFT_OUT:
                yield from self.inline(element, url)

    def run(self, run: Element, url: str) -> Iterator[tuple[str, Style]]:
        own = _looks(run)
        style_id = own.get("rStyle", "")
        looks = self.inherited | _looks(self.styles.get(style_id, NO_STYLE)) | own
        style = Style(
            self.line,
            shift=SHIFTS.get(looks.get("vertAlign", ""), ""),
            code=bool(CODE_STYLE.search(style_id)),
            struck=looks.get("strike") in ON or looks.get("dstrike") in ON,
            hidden=looks.get("vanish") in ON,
        )
        for part in run:
            if part.tag in ("t", "sym", *CHARACTERS):
                yield _characters(part), style._replace(url=url or self.field_url)
            elif part.tag in ("footnoteReference", "endnoteReference"):
                yield f"[^{_note_key(part)}]", style._replace(shift="", code=False)
            elif part.tag == "instrText":
                self.field_code += part.text or ""
            elif part.tag == "fldChar":
                self.field_code, self.field_url = "", _field_url(self.field_code)
            elif part.tag != "rPr":
                yield from self.inline(part, url)


def _characters(part: Element) -> str:
    if part.tag == "sym":
        return SYMBOLS.get(part.get("font", ""), {}).get(part.get("char", "")[-2:].upper(), "\ufffd")
    return CHARACTERS.get(part.tag, part.text or "")


def _formula(element: Element) -> str:
    children = [(child.tag, _formula(child)) for child in element if child.tag != "del"]
    inner = element.text or "" if element.tag == "t" else "".join(text for _, text in children)
    terms = [text for tag, text in children if tag == "e"]
    match element.tag:
        case "sup" | "sub" | "den" if inner:
            return SCRIPTS[element.tag] + grouped(inner)
        case "num":
            return f" {grouped(inner)}"
        case "d":
            return _bracket(element, "begChr", "(") + ", ".join(terms) + _bracket(element, "endChr", ")")
        case "rad":
            base, degree = "".join(terms), dict(children).get("deg")
            return f"{grouped(base)}^(1/{degree})" if degree else f"√{grouped(base)}"
        case "nary":
            return (_value(element, "naryPr/chr") or "∫") + inner
        case "mr" | "eqArr":
            return ", ".join(terms) + "; "
    return f"{inner} " if element.tag in ("f", "sSup", "sSub", "sSubSup") else inner


def _bracket(element: Element, side: str, usual: str) -> str:
    found = element.find(f"dPr/{side}")
    return usual if found is None else found.get("val", usual)


def _within(parent: Element, tag: str) -> Iterator[Element]:
    """Its children of that kind, which a content control may wrap."""
    for child in parent:
        yield from [child] if child.tag == tag else _within(child, tag)


def _has_span(cells: list[Cell]) -> bool:
    return len(set(map(id, cells))) < len(cells)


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
