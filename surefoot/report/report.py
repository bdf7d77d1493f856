"""A report as Markdown."""

import posixpath
from collections.abc import Iterable, Sequence
from itertools import groupby
from textwrap import dedent, indent

from surefoot.model import Evidence
from surefoot.report import markdown as md
from surefoot.report import written
from surefoot.report.outline import Cited, Point, Report, Section, citations, liveness_line, location
from surefoot.state import State
from surefoot.text import letters, printable, shorten

GENERATED = "<!-- Rendered by Surefoot from journal.jsonl. -->"
QUOTE_CHARS = 1000


class Markdown:
    """Renders a report's parts with one numbering of its sources."""

    def __init__(self, report: Report, state: State, root: str | None = None, *, plain_numbers: bool = False) -> None:
        """With `plain_numbers` a citation reads [3], not [3b], for a format whose tools count them."""
        self.report, self.cited = report, citations(report, state)
        self._root = state.frame.root if root is None else root
        self._plain_numbers = plain_numbers
        self._addresses: dict[int, dict[str, str]] = {}  # by source: each address, with its label

    def head(self) -> str:
        return md.join(f"# {md.escape(self.report.title)}", *(f"> {md.escape(t)}" for t in self.report.banners))

    def proof(self) -> str:
        return f"*{md.escape(self.report.proof)}*" if self.report.proof else ""

    def section(self, section: Section, level: int = 2) -> str:
        table = section.table
        return md.section(
            md.escape(section.title),
            md.escape(section.intro),
            self._points(section),
            md.table(list(map(md.escape, table.header)), ([*map(self._cell, row)] for row in table.rows))
            if table
            else "",
            md.fenced(section.yaml, "yaml") if section.yaml else "",
            *(self.section(inner, level + 1) for inner in section.sections),
            level=level,
        )

    def point(self, point: Point) -> str:
        if point.unit:
            return " | ".join(written.cells(point, written.markdown_style(self._citation)))
        marks = [mark.text for mark in point.marks]
        label = f" *({md.escape(', '.join(marks))})*" if marks else ""
        return f"{md.escape(point.text)}{self._citation(point.evidence)}{label}".strip()

    def _citation(self, evidence: Sequence[Evidence]) -> str:
        """The places in files between one pair of parentheses, and the pages between one pair of brackets."""
        firsts = [items[0] for items in written.by_place(evidence)]
        files = [self._place(item) for item in firsts if not self.cited[item.source].url]
        pages = [self._page(item) for item in firsts if self.cited[item.source].url]
        warnings = dict.fromkeys(filter(None, (self.cited[item.source].warning for item in firsts)))
        numbers = " ".join(pages) if self._plain_numbers else f"[{', '.join(pages)}]"
        parts = [f"({', '.join(files)})" if files else "", numbers if pages else "", *(f"({w})" for w in warnings)]
        return "".join(f" {part}" for part in parts if part)

    def _points(self, section: Section) -> str:
        if not section.written:
            return self._paragraph(section.points) if section.prose else self._list(section.points)
        style = written.markdown_style(self._citation)
        return written.set_out(section.points, lambda point: written.cells(point, style))

    def _paragraph(self, points: tuple[Point, ...]) -> str:
        children = [child for point in points for child in point.children]
        # The engine's own remarks stand apart, so that no citation seems to cover them.
        runs = groupby(points, key=lambda point: bool(point.findings))
        return md.join(*(" ".join(map(self.point, run)) for _, run in runs), self._list(dict.fromkeys(children)))

    def _list(self, points: Iterable[Point], indent: str = "") -> str:
        lines = []
        for point in points:
            lines.append(f"{indent}- {self.point(point)}")
            if point.children:
                lines.append(self._list(point.children, indent + "  "))
        return "\n".join(lines)

    def _cell(self, cell: str | Point) -> str:
        return md.escape(cell) if isinstance(cell, str) else self.point(cell)

    def _page(self, item: Evidence) -> str:
        """Its address stands at the end of the file, so that the text can be read raw."""
        cited = self.cited[item.source]
        label = self._label(cited, md.target(cited.link(item)))
        return f"[[{cited.number}]][{label}]" if self._plain_numbers else f"[{label}]"

    def _place(self, item: Evidence) -> str:
        cited, name = self.cited[item.source], md.code(location(item))
        name = "your word" if cited.source.kind == "stated" else name
        anchor = f"#L{item.lines[0]}" if item.lines and not item.page else ""
        name = f"[{name}][{self._label(cited, self._path(cited) + anchor)}]" if self._is_file(cited) else name
        return f"{name} [{cited.number}]" if self._plain_numbers else name

    def _is_file(self, cited: Cited) -> bool:
        """Not a commit or a dependency, to which no path leads."""
        return cited.source.kind == "file" and ":" not in cited.source.ref[2:]

    def _label(self, cited: Cited, address: str) -> str:
        known = self._addresses.setdefault(cited.number, {})
        return known.setdefault(address, f"{cited.number}{letters(len(known) + 1)}")

    def addresses(self) -> str:
        """Of the citations so far. It belongs at the end of the file."""
        known = (each for _, each in sorted(self._addresses.items()))
        return "\n".join(f"[{label}]: {address}" for each in known for address, label in each.items())

    def _path(self, cited: Cited) -> str:
        return md.target(posixpath.join(self._root, cited.source.ref)).replace("#", "%23").replace("?", "%3F")

    def source_name(self, cited: Cited) -> str:
        source = cited.source
        if not cited.url:
            name = md.code(source.ref)
            return f"[{name}]({self._path(cited)})" if self._is_file(cited) else f"{name} {md.escape(source.title)}"
        notes = [f"archived copy of {md.code(source.ref)}, which is gone"] if cited.archived else []
        notes += [f"reached from {md.code(source.ref)}"] if source.final_url and not cited.archived else []
        notes += [cited.warning] if cited.warning else []
        return ", ".join([md.link(source.title or source.publisher, cited.url), *notes])

    def sources(self) -> str:
        if not self.cited:
            return "## Sources\n\nNone."
        notes = self.report.source_notes
        if not notes:
            return md.section("Sources", "\n".join(map(self._entry, self.cited.values())))
        columns = list(next(iter(notes.values())))
        rows = [
            [f"[{cited.number}]", self.source_name(cited), cited.source.published or "undated"]
            + [md.escape(notes.get(ref, {}).get(column, "not rated")) for column in columns]
            for ref, cited in self.cited.items()
        ]
        quotes = [
            f"{self.quote(cited, item)} [{cited.number}]"
            for cited in self.cited.values()
            for item in _whole(cited.evidence)
        ]
        table = md.table(["#", "Source", "Date", *columns], rows)
        return md.join(md.section("Sources", table), md.section("Quoted passages", md.bullets(quotes)))

    def _entry(self, cited: Cited) -> str:
        source, number = cited.source, f"{cited.number}. "
        version = f"version {source.details['version']}" if source.details.get("version") else ""
        dated = ", ".join(filter(None, [version, source.published])) or "undated"
        known = ", ".join(filter(None, [source.publisher, dated]))
        about = f" ({md.escape(known)})" if cited.url else ""
        listed = _whole(cited.evidence) if self.report.lists_quotes else []
        quotes = [indent(self._listed_quote(cited, item), " " * len(number)) for item in listed]
        return "\n".join([f"{number}{self.source_name(cited)}{about}", *quotes])

    def _listed_quote(self, cited: Cited, item: Evidence) -> str:
        """Several lines of a file keep their line ends, as code is unreadable without them."""
        if cited.url or item.grade == "relayed" or "\n" not in item.quote.strip():
            return f"- {self.quote(cited, item)}"
        lines = dedent(printable(item.quote))
        return f"- {md.code(location(item))}:\n{indent(md.fenced(lines), '  ')}"

    def quote(self, cited: Cited, item: Evidence) -> str:
        text = shorten(item.quote, QUOTE_CHARS)
        if item.grade == "relayed":
            return f"“{md.escape(text)}” (relayed: only the worker saw this. {md.escape(item.note)})"
        return f"“{md.escape(text)}”" if cited.url else f"{md.code(location(item))}: {md.code(text)}"


def _whole(evidence: tuple[Evidence, ...]) -> list[Evidence]:
    """Without the quotes from a page that another already holds."""
    shown = [item.quote for item in evidence if item.grade == "matched" and len(item.quote) <= QUOTE_CHARS]
    return [item for item in evidence if item.lines or not any(item.quote in q and item.quote != q for q in shown)]


def markdown(report: Report, state: State, *, web: bool = True, root: str | None = None) -> str:
    """`root` is the way to the project from the file, if that does not lie in the run folder."""
    parts = Markdown(report, state, root)
    sections = list(map(parts.section, report.sections))
    body = [parts.head(), *sections[:1], parts.proof(), *sections[1:], liveness_line(state) if web else ""]
    return md.join(*body, parts.sources(), GENERATED, parts.addresses()) + "\n"
