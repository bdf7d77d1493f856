"""A report as Markdown."""

import posixpath
from collections.abc import Iterable
from itertools import groupby
from textwrap import dedent, indent

from surefoot.model import Evidence
from surefoot.report import markdown as md
from surefoot.report.outline import Cited, Point, Report, Section, citations, liveness_line, location
from surefoot.state import State
from surefoot.text import printable, shorten

GENERATED = "<!-- Rendered by Surefoot from journal.jsonl. Edits are kept, but `surefoot verify` reports them. -->"
QUOTE_CHARS = 1000


class Markdown:
    """Renders a report's parts with one numbering of its sources."""

    def __init__(self, report: Report, state: State, root: str | None = None) -> None:
        self.report, self.cited = report, citations(report, state)
        self._root = state.frame.root if root is None else root

    def head(self) -> str:
        return md.join(f"# {md.escape(self.report.title)}", *(f"> {md.escape(text)}" for text in self.report.banners))

    def section(self, section: Section, level: int = 2) -> str:
        table = section.table
        return md.section(
            md.escape(section.title),
            md.escape(section.intro),
            self._paragraph(section.points) if section.prose else self._list(section.points),
            md.table(list(map(md.escape, table.header)), ([*map(self._cell, row)] for row in table.rows))
            if table
            else "",
            md.fenced(section.yaml, "yaml") if section.yaml else "",
            *(self.section(inner, level + 1) for inner in section.sections),
            level=level,
        )

    def point(self, point: Point) -> str:
        first: dict[str, Evidence] = {}
        for item in point.evidence:
            first.setdefault(item.source if self.cited[item.source].url else location(item), item)
        label = f"*({md.escape(point.label)})*" if point.label else ""
        return " ".join(part for part in (md.escape(point.text), *map(self._marker, first.values()), label) if part)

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

    def _marker(self, item: Evidence) -> str:
        cited = self.cited[item.source]
        if not cited.url:
            return f"({self._local(cited, item)}) [{cited.number}]"
        return f"[[{cited.number}]]({md.target(cited.link(item))})" + (f" ({cited.warning})" if cited.warning else "")

    def _local(self, cited: Cited, item: Evidence) -> str:
        if cited.source.kind != "file":
            return md.code(location(item))
        anchor = f"#L{item.lines[0]}" if item.lines and not item.page else ""
        return f"[{md.code(location(item))}]({self._path(cited)}{anchor})"

    def _path(self, cited: Cited) -> str:
        return md.target(posixpath.join(self._root, cited.source.ref)).replace("#", "%23").replace("?", "%3F")

    def source_name(self, cited: Cited) -> str:
        source = cited.source
        if not cited.url:
            name = md.code(source.ref)
            return f"[{name}]({self._path(cited)})" if source.kind == "file" else f"{name} {md.escape(source.title)}"
        notes = [f"archived copy of {md.code(source.ref)}, which is gone"] if cited.archived else []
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
        about = f" ({md.escape(source.publisher)}, {source.published or 'undated'})" if cited.url else ""
        quotes = [indent(self._listed_quote(cited, item), " " * len(number)) for item in _whole(cited.evidence)]
        return "\n".join([f"{number}{self.source_name(cited)}{about}", *quotes])

    def _listed_quote(self, cited: Cited, item: Evidence) -> str:
        """Several lines of a file keep their line ends, as code is unreadable without them."""
        if cited.url or item.grade == "relayed" or "\n" not in item.quote.strip():
            return f"- {self.quote(cited, item)}"
        first_indent = item.before.rpartition("\n")[2]
        lines = dedent((first_indent if first_indent.isspace() else "") + printable(item.quote))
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
    body = map(parts.section, report.sections)
    return md.join(parts.head(), *body, GENERATED, liveness_line(state) if web else "", parts.sources()) + "\n"
