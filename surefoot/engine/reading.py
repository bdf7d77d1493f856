"""`read`: a bounded view of one source, within a task's access and budget."""

from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from surefoot.documents.document import Document, UnreadableError
from surefoot.engine import captures, rules
from surefoot.engine.attempts import Attempt
from surefoot.engine.journal import Run
from surefoot.errors import InputError, RefusedError
from surefoot.model import Json
from surefoot.prose import urls
from surefoot.report import pages
from surefoot.sources.fetch import fetch
from surefoot.sources.local import read_file
from surefoot.text import count

MOST_LISTED = 200  # links of a page, or files of a folder


@dataclass(frozen=True)
class View:
    find: str = ""
    page: int = 1
    lines: str = ""
    links: bool = False


def read(attempt: Attempt, name: str, view: View) -> Json:
    run, task = attempt.run, attempt.task
    attempt.touch()
    if task.access == "local" and not urls.is_url(name) and (run.root / name).is_dir():
        return _listing(run, name)
    source = captures.open_for(run, task, name)
    if not source.digest:
        relayed = "A quote from it would be labelled as relayed and verify nothing: prefer another source."
        raise RefusedError(f"{source.note} {relayed if source.can_be_relayed else 'Do not cite it.'}")
    if source.ref not in attempt.progress.read:
        attempt.touch(source.ref)
    reading = _reading(source.ref, captures.document(run, source), view)
    notes = [reading["note"], "The page is gone; this is the archive's copy." * bool(source.snapshot)]
    notes += [f"Calls left: {rules.calls_left(run.state, task)}."] if task.access == "web" else []
    return reading | {"note": " ".join(filter(None, notes))}


def read_alone(name: str, view: View) -> Json:
    """Outside any run: nothing is captured or charged."""

    try:
        document = fetch(name, captures.network()).document if urls.is_url(name) else read_file(Path(name))
    except UnreadableError as error:
        raise (RefusedError if urls.is_url(name) else InputError)(str(error)) from None
    return _reading(name, captures.redacted(document), view)


def _reading(ref: str, document: Document, view: View) -> Json:
    spans, note = ([], "") if view.links else _spans(document, view)
    return {
        "source": ref,
        "title": document.title,
        "published": document.published,
        "local": not urls.is_url(ref),
        "passages": [pages.passage(document.text, span) for span in spans],
        "links": list(document.links[:MOST_LISTED]) if view.links else [],
        "note": note or ("It has no links." if view.links and not document.links else ""),
    }


def _spans(document: Document, view: View) -> tuple[list[pages.Span], str]:
    if view.lines:
        return [pages.line_span(document.text, view.lines)], ""
    every = pages.pages(document.text, document.main)
    length = f"The whole text is {count(len(every), 'page')} (--page N)."
    if view.find:
        spans = pages.found(document.text, view.find)
        return spans, f"{count(len(spans), 'passage')}. {length}" if spans else f"No passage has those words. {length}"
    if view.page > len(every):
        raise InputError(f"There is no page {view.page}. {length}")
    return [every[view.page - 1]], f"Page {view.page} of {len(every)}." if len(every) > 1 else ""


def _listing(run: Run, name: str) -> Json:
    """A folder's files, as far as they are in scope. In a large one, what lies deeper is named by its subfolder."""
    scope = captures.scope(run)
    folder = (scope.root / name).resolve()
    tops = [
        top if top.is_relative_to(folder) else folder
        for top in scope.paths
        if top.is_relative_to(folder) or folder.is_relative_to(top)
    ]
    paths = list(islice(replace(scope, paths=tuple(tops)).files(), MOST_LISTED * 50))
    names = [scope.name(path) for path in paths]
    if len(names) > MOST_LISTED:
        heads = [folder.joinpath(*path.relative_to(folder).parts[:1]) for path in paths]
        names = list(
            dict.fromkeys(scope.name(head) + "/" * (head != path) for head, path in zip(heads, paths, strict=True))
        )
    listing = Document("\n".join(names[:MOST_LISTED]), (0, 0))
    note = f"{min(len(names), MOST_LISTED)} of {count(len(names), 'entry', 'entries')} in scope."
    return _reading(name, listing, View()) | {"local": False, "note": note}
