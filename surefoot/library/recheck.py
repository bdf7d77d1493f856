"""Reading cited sources again, with no model, and seeing what has become of each cited passage."""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import PurePosixPath

from surefoot.documents.document import UnreadableError
from surefoot.engine import cache, captures
from surefoot.engine.actions import PARALLEL_FETCHES, capture_all
from surefoot.engine.journal import Run
from surefoot.engine.workflow import ledger_of
from surefoot.files import digest, project_root
from surefoot.library import history
from surefoot.library.passages import Standing, find_quote, follow_lines
from surefoot.library.standing import in_force
from surefoot.model import Evidence, Json, Source
from surefoot.prose.quotes import Haystack
from surefoot.prose.secrets import redact
from surefoot.sources import readers

PROSE = (".md", ".mdx", ".markdown", ".txt", ".rst", ".adoc", ".tex", ".html", ".pdf", ".docx", ".pptx", ".xlsx")
WORST_FIRST = ("gone", "changed", "unknown", "moved", "same")
MOST_FILES_TRIED = 2_000  # for one that was renamed


@dataclass
class Today:
    """A source as it is now, and if it is code, as it was."""

    text: str | None
    problem: str = ""
    note: str = ""
    then: str | None = None
    renamed: str = ""

    @cached_property
    def haystack(self) -> Haystack:
        return Haystack(self.text or "")

    def standing(self, quote: str, lines: Sequence[int]) -> Standing:
        if self.text is None:
            return Standing("gone" if self.problem == "not-found" else "unknown", note=self.note)
        if self.then and lines and quote in "\n".join(self.then.split("\n")[lines[0] - 1 : lines[-1]]):
            found = follow_lines(tuple(lines), self.then, self.text)
        else:
            found = find_quote(quote, tuple(lines), self.haystack)
        if self.renamed:
            return replace(found, change="moved" if found.found else found.change, note=f"Now in {self.renamed}.")
        return found


def recheck_quotes(run: Run, rows: list[Json], *, again: bool = False) -> list[Json]:
    """For a `Check` step: each `{source, quote, lines?}` with `found` (null if unknown) and the `nearest` passage.

    The sources are captured, so workers read them for nothing. With `again`, those that the run holds are too.
    """
    held = {row["source"]: run.state.sources.get(row["source"]) for row in rows}
    then = {ref: code_as_read(run, source) for ref, source in held.items() if source}

    def today(ref: str, source: Source | None) -> Today:
        text = cache.load_text(run, source.digest) if source and source.digest else None
        return Today(text, source.problem if source else "", then=then.get(ref))

    sources = {ref: today(ref, source) for ref, source in capture_all(run, held, again=again).items()}
    standings = (sources[row["source"]].standing(row["quote"], row.get("lines", ())) for row in rows)
    return [{**row, "found": each.found, "nearest": each.now} for row, each in zip(rows, standings, strict=True)]


def refetch_quotes(run: Run, rows: list[Json]) -> list[Json]:
    return recheck_quotes(run, rows, again=True)


def recheck_run(run: Run, pages: dict[str, Today], *, web: bool = True) -> list[Json]:
    """A row for each claim that rests on a source. Nothing is written. `pages` holds those fetched so far."""
    ledger = ledger_of(run.state)
    cited = [(finding, ledger.grounds(finding)) for finding in in_force(run.state, ledger)]
    if not web:
        cited = [
            (finding, [e for e in items if run.state.sources[e.source].kind == "file"]) for finding, items in cited
        ]
    evidence = dict.fromkeys(item for _, items in cited for item in items)
    sources = [run.state.sources[ref] for ref in dict.fromkeys(item.source for item in evidence)]
    wanted = [source for source in sources if source.ref not in pages]
    with ThreadPoolExecutor(PARALLEL_FETCHES) as pool:
        read = dict(zip((s.ref for s in wanted), pool.map(lambda s: _read(run, s, evidence), wanted), strict=True))
    if not run.state.frame.pack.get("anonymise"):
        pages |= {source.ref: read[source.ref] for source in wanted if source.kind == "url" and not source.snapshot}
    rows = {item: _row(item, read.get(item.source) or pages[item.source]) for item in evidence}
    return [
        {
            "id": finding.id,
            "statement": finding.claim.statement,
            "change": min((rows[item]["change"] for item in items), key=WORST_FIRST.index),
            "passages": [rows[item] for item in items],
        }
        for finding, items in cited
        if items
    ]


def _row(item: Evidence, today: Today) -> Json:
    found = today.standing(item.quote, item.lines)
    if today.text is not None and digest(today.text) == item.digest and not today.renamed:
        found = Standing("same", lines=item.lines)
    elif item.grade != "matched" and not found.found:
        found = Standing("unknown", note="Only a worker saw this passage, so there is nothing to compare.")
    return {
        "source": item.source,
        "change": found.change,
        "old": item.quote,
        "new": found.now,
        "old_lines": list(item.lines),
        "lines": list(found.lines),
        "note": found.note,
    }


def _read(run: Run, source: Source, evidence: Iterable[Evidence]) -> Today:
    if source.kind not in ("url", "file"):
        return Today(None, note="This source cannot be read again.")
    # Anyone may have written a committed journal, so it cannot send the reader out of the project.
    is_outside = not (run.root / source.ref).resolve().is_relative_to(project_root(run.folder))
    if source.kind == "file" and is_outside and not cache.has_document(run, source.digest):
        return Today(None, note="The file is outside the project, and this checkout never read it.")
    then = code_as_read(run, source)
    try:
        return Today(_text(run, source), then=then)
    except UnreadableError as error:
        if source.kind == "file" and error.kind == "not-found":
            quotes = [item.quote for item in evidence if item.source == source.ref]
            if renamed := _renamed(run, source, quotes):
                return replace(renamed, then=then)
        return Today(None, error.kind, redact(str(error)).text)


def _text(run: Run, source: Source) -> str:
    """As a capture would hold it. A page that was cited from the archive is read there."""
    read = readers.read_or_archived if source.snapshot else readers.read
    document = read(source.ref, readers.Means(captures.network(), captures.scope(run))).document
    anonymous = source.kind == "url" and bool(run.state.frame.pack.get("anonymise"))
    return captures.redacted(document, anonymous=anonymous).text


def code_as_read(run: Run, source: Source) -> str | None:
    is_code = source.kind == "file" and source.digest and not source.ref.lower().endswith(PROSE)
    return history.text_as_read(run, source) if is_code else None


def _renamed(run: Run, source: Source, quotes: list[str]) -> Today | None:
    """The file of the same kind that holds most of what was cited of a missing one. A namesake is tried first."""
    scope, was = captures.scope(run), PurePosixPath(source.ref)
    alike = islice((path for path in scope.files() if path.suffix == was.suffix), MOST_FILES_TRIED)
    for name in map(scope.name, sorted(alike, key=lambda path: path.name != was.name)):
        if name in run.state.sources:
            continue
        try:
            text = _text(run, replace(source, ref=name))
        except UnreadableError:
            continue
        if 2 * sum(quote in text for quote in quotes) > len(quotes):
            return Today(text, renamed=name)
    return None
