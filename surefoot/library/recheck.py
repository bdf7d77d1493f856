"""Reading cited sources again, with no model, and seeing what has become of each cited passage."""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import islice
from pathlib import Path, PurePosixPath

from surefoot.documents.document import UnreadableError
from surefoot.engine import cache, captures, trust
from surefoot.engine.actions import PARALLEL_FETCHES, capture_all
from surefoot.engine.journal import Run
from surefoot.engine.workflow import ledger_of
from surefoot.files import digest, project_root
from surefoot.library import history
from surefoot.library.passages import Standing, find_quote, follow_lines
from surefoot.library.standing import is_format_1, own_claims
from surefoot.model import Evidence, Json, Source
from surefoot.prose.quotes import Haystack
from surefoot.prose.secrets import redact
from surefoot.sources import readers
from surefoot.sources.local import Scope

# Compared by their words. The second row is set out anew by its reader, so its lines are not the file's.
PROSE = (
    *(".md", ".mdx", ".markdown", ".txt", ".rst", ".adoc", ".tex", ".html"),
    *(".pdf", ".docx", ".pptx", ".xlsx", ".csv", ".tsv", ".ipynb", ".rss", ".atom"),
)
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
    verbatim: str = ""  # as format 1 read it, where that differs

    @classmethod
    def captured(cls, run: Run, source: Source | None, then: str | None) -> "Today":
        if document := source and source.digest and cache.load_document(run, source.digest):
            return cls(document.text, then=then, verbatim=document.verbatim)
        return cls(None, source.problem if source else "")

    @cached_property
    def haystack(self) -> Haystack:
        return Haystack(self.text or "", format_1=self.verbatim or self.text or "")

    def standing(self, quote: str, lines: Sequence[int], *, format_1: bool = False) -> Standing:
        if self.text is None:
            return Standing("gone" if self.problem == "not-found" else "unknown", note=self.note)
        if self.then and lines and quote in "\n".join(self.then.split("\n")[lines[0] - 1 : lines[-1]]):
            found = follow_lines(tuple(lines), self.then, self.text)
        else:
            found = find_quote(quote, tuple(lines), self.haystack)
            found = Standing("same") if format_1 and not found.found and self.haystack.holds(quote) else found
        if self.renamed:
            return replace(found, change="moved" if found.found else found.change, note=f"Now in {self.renamed}.")
        return found


def recheck_quotes(run: Run, rows: list[Json], *, again: bool = False) -> list[Json]:
    """For a `Check` step: each `{source, quote, lines?}` with `found` (null if unknown) and the `nearest` passage.

    The sources are captured, so workers read them for nothing. With `again`, those that the run holds are too.
    """
    held = {row["source"]: run.state.sources.get(row["source"]) for row in rows}
    then = {ref: code_as_read(run, source) for ref, source in held.items() if source}
    captured = capture_all(run, held, again=again)
    sources = {ref: Today.captured(run, source, then.get(ref)) for ref, source in captured.items()}

    def recheck(row: Json) -> Json:
        format_1 = row.get("format_1", False) or is_format_1(run.state)
        standing = sources[row["source"]].standing(row["quote"], row.get("lines", ()), format_1=format_1)
        return {**row, "found": standing.found, "nearest": standing.now}

    return list(map(recheck, rows))


def recheck_run(run: Run, pages: dict[str, Today], *, web: bool = True) -> list[Json]:
    """A row for each claim that rests on a source. Nothing is written. `pages` holds those fetched so far."""
    ledger = ledger_of(run.state)
    cited = [(finding, ledger.grounds(finding)) for finding in own_claims(run.state, ledger)]
    if not web:
        cited = [
            (finding, [e for e in items if run.state.sources[e.source].kind == "file"]) for finding, items in cited
        ]
    evidence = dict.fromkeys(item for _, items in cited for item in items)
    sources = [run.state.sources[ref] for ref in dict.fromkeys(item.source for item in evidence)]
    wanted = [source for source in sources if source.ref not in pages]
    with ThreadPoolExecutor(PARALLEL_FETCHES) as pool:
        found = pool.map(partial(_read, run, _scope(run), evidence), wanted)
        read = dict(zip((source.ref for source in wanted), found, strict=True))
    if not run.state.frame.pack.get("anonymise"):
        pages |= {source.ref: read[source.ref] for source in wanted if source.kind == "url" and not source.snapshot}
    rows = {item: _row(item, read.get(item.source) or pages[item.source], is_format_1(run.state)) for item in evidence}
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


def _row(item: Evidence, today: Today, format_1: bool) -> Json:
    found = today.standing(item.quote, item.lines, format_1=format_1)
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


def _scope(run: Run) -> Scope:
    """Anyone may have written a committed journal, so it opens only what any run here may read."""
    scope, project = captures.scope(run), project_root(run.folder)
    if trust.noted(run, "approved"):
        return scope
    if project == run.folder and project.is_relative_to(Path.cwd()):  # Nothing marks the project.
        project = Path.cwd()
    tops = (project if project.is_relative_to(top) else top for top in scope.paths)
    return replace(scope, paths=tuple(top for top in tops if trust.is_open(project, top)))


def _read(run: Run, scope: Scope, evidence: Iterable[Evidence], source: Source) -> Today:
    if source.kind not in ("url", "file"):
        return Today(None, note="This source cannot be read again.")
    then = code_as_read(run, source)
    try:
        return replace(_today(run, scope, source), then=then)
    except UnreadableError as error:
        if error.kind == "out-of-scope" and scope != captures.scope(run):
            return Today(None, note="It is outside the project, ignored or secret, and another checkout approved it.")
        if source.kind == "file" and ":" not in source.ref and error.kind == "not-found":
            quotes = [item.quote for item in evidence if item.source == source.ref]
            if renamed := _renamed(run, scope, source, quotes):
                return replace(renamed, then=then)
        return Today(None, error.kind, redact(str(error)).text)


def _today(run: Run, scope: Scope, source: Source) -> Today:
    """As a capture would hold it. A page that was cited from the archive is read there."""
    read = readers.read_or_archived if source.snapshot else readers.read
    document = read(source.ref, readers.Means(captures.network(), scope)).document
    anonymous = source.kind == "url" and bool(run.state.frame.pack.get("anonymise"))
    document = captures.redacted(document, anonymous=anonymous)
    return Today(document.text, verbatim=document.verbatim)


def code_as_read(run: Run, source: Source) -> str | None:
    is_code = source.kind == "file" and source.digest and not source.ref.lower().endswith(PROSE)
    return history.text_as_read(run, source) if is_code else None


def _renamed(run: Run, scope: Scope, source: Source, quotes: list[str]) -> Today | None:
    """The file of the same kind that holds most of what was cited of a missing one. A namesake is tried first."""
    was = PurePosixPath(source.ref)
    alike = islice((path for path in scope.files() if path.suffix == was.suffix), MOST_FILES_TRIED)
    for name in map(scope.name, sorted(alike, key=lambda path: path.name != was.name)):
        if name in run.state.sources:
            continue
        try:
            text = _today(run, scope, replace(source, ref=name)).text or ""
        except UnreadableError:
            continue
        if 2 * sum(quote in text for quote in quotes) > len(quotes):
            return Today(text, renamed=name)
    return None
