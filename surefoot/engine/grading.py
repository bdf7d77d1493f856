"""Finding each quote in its source, and each claim's figures in its quotes."""

import re
from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import replace
from functools import cache, partial

from surefoot.documents.document import Document
from surefoot.engine import captures, passages
from surefoot.engine.journal import Run
from surefoot.errors import RefusedError
from surefoot.model import Claim, Evidence, Json, Source, Task
from surefoot.prose.figures import check_figures
from surefoot.prose.quotes import Haystack, Span
from surefoot.prose.secrets import redact
from surefoot.prose.sentences import restates
from surefoot.text import shorten

CONTEXT_CHARS = 160
LINE_NUMBERS = re.compile(r"^(?: *\d+\t|\[s\d+\.[\w-]+\] )", re.M)  # as `read` prints them
REDACTION = re.compile(r"\[REDACTED:([\w-]+)\]")


class Grader:
    """Grades one task's evidence, preparing each source's text once."""

    def __init__(self, run: Run, task: Task) -> None:
        self._run, self._task = run, task
        self._texts: dict[str, tuple[Document, Haystack]] = {}
        self._passages: dict[str, passages.Passages] = {}
        self._open = cache(partial(captures.open_for, run, task))
        self._is_public = cache(lambda ref: captures.identify(ref).reach == "web")

    def evidence(self, row: Json, relation: str = "supports") -> Evidence:
        if cited := self.passage(row["quote"].strip("[@] ")):
            return replace(
                cited, relation=relation, source_type=_source_type(self._run.state.sources[cited.source], row)
            )
        claimed = Evidence(redact(row["source"]).text, row["quote"], "mismatch", relation)
        try:
            source = self._open(row["source"])
        except RefusedError as error:
            return replace(claimed, note=redact(str(error)).text)
        claimed = replace(claimed, source=source.ref, source_type=_source_type(source, row))
        if source.digest:
            return self._locate(claimed, source, row)
        if not source.can_be_relayed:
            return replace(claimed, note=f"{source.note} It supports nothing.")
        return replace(claimed, grade="relayed", note=source.note)

    def passage(self, name: str) -> Evidence | None:
        """The passage with this id, if the task may read it."""
        sources, named = list(self._run.state.sources.values()), passages.ID.fullmatch(name)
        if not named or not 1 <= int(named[1]) <= len(sources) or not sources[int(named[1]) - 1].digest:
            return None
        try:
            source = self._open(sources[int(named[1]) - 1].ref)
        except RefusedError:
            return None
        if not source.digest:
            return None
        if source.digest not in self._passages:
            self._passages[source.digest] = passages.Passages(captures.document(self._run, source))
        cut = self._passages[source.digest]
        if not (found := cut.named(int(named[2]), int(named[3] or named[2]), named[4] or "")):
            return None
        claimed = Evidence(source.ref, "", "mismatch", source_type=_source_type(source, {}), id=name)
        if found.end - found.start > passages.MOST_CHARS:
            return replace(claimed, note=f"It is over {passages.MOST_CHARS:,} characters. Cite the lines that matter.")
        return self._matched(claimed, source, cut.document, Span(found.start, found.end))

    def _locate(self, claimed: Evidence, source: Source, row: Json) -> Evidence:
        if source.digest not in self._texts:
            document = captures.document(self._run, source)
            self._texts[source.digest] = document, Haystack(document.text)
        document, haystack = self._texts[source.digest]
        quote = claimed.quote
        span = _near_line(document.text, quote, int(row.get("line", 0))) or haystack.find(quote)
        if span := span or haystack.find(LINE_NUMBERS.sub("", quote)):
            return self._matched(claimed, source, document, span)
        nearest = haystack.nearest(quote)
        # If the capture says much the same in other words or figures, no script is behind the difference.
        if row.get("seen_in_browser") and document.has_scripts and not (nearest and restates(quote, nearest)):
            return replace(claimed, grade="relayed", note="Read in a browser; the engine's capture does not hold it.")
        hint = f' The nearest passage is: "{shorten(nearest, 500)}"' if nearest else ""
        return replace(claimed, note=f"The quote is not in {source.ref}.{hint}")

    def _matched(self, claimed: Evidence, source: Source, document: Document, span: Span) -> Evidence:
        text, excerpt = document.text, document.text[span.start : span.end]
        first = text.count("\n", 0, span.start) + 1
        # A committed run holds nothing of what is private beyond the lines that it cites.
        before, after = _context(text, span) if self._is_public(source.ref) else ("", "")
        return replace(
            claimed,
            grade="matched",
            quote=excerpt,
            digest=source.digest,
            lines=() if source.kind == "url" else (first, first + excerpt.count("\n")),
            page=bisect_right(document.page_starts, span.start),
            before=before,
            after=after,
            redactions=tuple(dict.fromkeys(REDACTION.findall(excerpt))),
        )


def _source_type(source: Source, row: Json) -> str:
    return "code" if source.kind in ("file", "command") else row.get("source_type", "unknown")


def _near_line(text: str, quote: str, line: int) -> Span | None:
    """The occurrence that the worker means, where a file repeats a line."""
    if line < 1:
        return None
    lines = text.split("\n")
    start = sum(len(earlier) + 1 for earlier in lines[: line - 1])
    span = Haystack("\n".join(lines[line - 1 : line + quote.count("\n")])).find(quote)
    return Span(start + span.start, start + span.end) if span else None


def _context(text: str, span: Span) -> tuple[str, str]:
    """What stands on either side, in whole words."""
    before, after = text[max(span.start - CONTEXT_CHARS, 0) : span.start], text[span.end : span.end + CONTEXT_CHARS]
    return (
        re.sub(r"\A\S{1,30}\s", "", before) if span.start > CONTEXT_CHARS else before,
        re.sub(r"\s\S{1,30}\Z", "", after) if span.end + CONTEXT_CHARS < len(text) else after,
    )


def check_claim(claim: Claim, sources: Mapping[str, Source]) -> Claim:
    """The claim with its `fault`, if it lacks what its kind needs."""
    quotes = [item.quote for item in claim.evidence if item.grade != "mismatch"]
    if claim.kind == "inferred":
        return claim if claim.premises else replace(claim, fault="it is inferred, but names no premise")
    if claim.kind == "absence":
        return claim if claim.searched else replace(claim, fault="it reports an absence, but lists nothing as searched")
    if not quotes:
        why = "no quote of it was found in a source that the run may use" if claim.evidence else "it has no evidence"
        return replace(claim, fault=why)
    figures = check_figures(claim.statement, quotes)
    fault = f"its quotes do not hold {', '.join(figures.refused)}" if figures.refused else ""
    # A claim is to name the version that it holds for, which a page often gives only in its title.
    cited = (sources[item.source] for item in claim.evidence if item.grade != "mismatch")
    about = [text for source in cited for text in (source.title, source.details.get("version")) if text]
    wider = check_figures(claim.statement, [*quotes, *about]) if figures.warned else figures
    doubts = tuple(figure for figure in figures.warned if figure in (*wider.warned, *wider.refused))
    return replace(claim, fault=fault, warnings=doubts)
