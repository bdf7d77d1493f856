"""`read`: bounded views of some sources, within a task's access and budget."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import islice

from surefoot.documents.document import Document, UnreadableError
from surefoot.engine import actions, captures, rules, views
from surefoot.engine.attempts import Attempt
from surefoot.engine.journal import Run
from surefoot.engine.passages import Passage, Passages, source_id
from surefoot.engine.views import View
from surefoot.errors import InputError, RefusedError
from surefoot.model import Json, Source
from surefoot.prose import urls
from surefoot.report.pages import OUTPUT_BYTES
from surefoot.sources import readers
from surefoot.text import count

MOST_LISTED = 200  # links of a page, or files of a folder
ABOUT_BYTES = 400  # printed around one source


@dataclass(frozen=True)
class Opened:
    ref: str
    text: Passages
    id: str = ""  # in a run
    address: str = ""  # where the text came from, if not from `ref`
    note: str = ""
    is_listing: bool = False


def read(attempt: Attempt, names: Sequence[str], view: View) -> list[Json | InputError]:
    run, task = attempt.run, attempt.task
    attempt.touch()
    # Briefs and citations name sources by id. A file or folder may be called `s3` too.
    ids = {
        source_id(run.state, ref): ref for ref in (*task.sources, *attempt.progress.read) if ref in run.state.sources
    }
    names = [ids[name] if name in ids and not (run.root / name).exists() else name for name in names]
    folders = {name for name in names if task.access == "local" and _is_folder(run, name)}
    wanted = [name for name in names if name not in folders]
    sources = dict(zip(wanted, actions.open_all(run, task, wanted), strict=True))
    opened = [_listing(run, name) if name in folders else _captured(attempt, sources[name]) for name in names]
    found = _readings(opened, view)
    if task.access == "web" and (last := next((each for each in reversed(found) if isinstance(each, dict)), None)):
        last["note"] = f"{last['note']} Calls left: {rules.calls_left(run.state, task)}.".strip()
    return found


def _is_folder(run: Run, name: str) -> bool:
    try:
        return not urls.is_url(name) and (run.root / name).is_dir()
    except OSError:
        return False


def _captured(attempt: Attempt, source: Source | RefusedError) -> Opened | InputError:
    if isinstance(source, RefusedError):
        return source
    if not source.digest:
        relayed = "A quote from it would be labelled as relayed and verify nothing: prefer another source."
        return RefusedError(f"{source.note} {relayed if source.can_be_relayed else 'Do not cite it.'}")
    if source.ref not in attempt.progress.read:
        attempt.touch(source.ref)
    text, name = Passages(captures.document(attempt.run, source)), source_id(attempt.run.state, source.ref)
    archived = "The page is gone; this is the archive's copy." if source.snapshot else ""
    return Opened(source.ref, text, name, source.final_url, f"{source.note} {archived}".strip())


def read_alone(names: Sequence[str], view: View) -> list[Json | InputError]:
    """Outside any run: nothing is captured or charged."""
    network = captures.network()

    def open_one(name: str) -> Opened | InputError:
        try:
            found = readers.read(name, readers.Means(network))
        except UnreadableError as error:
            return (RefusedError if urls.is_url(readers.identify(name, network).ref) else InputError)(str(error))
        return Opened(name, Passages(captures.redacted(found.document)), address=found.address, note=found.note)

    with ThreadPoolExecutor(actions.PARALLEL_FETCHES) as pool:
        return _readings(list(pool.map(open_one, names)), view)


def _readings(opened: Sequence[Opened | InputError], view: View) -> list[Json | InputError]:
    """Each source gets an equal share of the output, and what a short one leaves goes to the longer."""
    found: dict[int, Json | InputError] = {}
    choices: dict[int, tuple[Opened, views.Choice]] = {}
    for at, each in enumerate(opened):
        try:
            if isinstance(each, InputError):
                raise each
            choices[at] = each, views.choose(each.text, View() if each.is_listing else view)
        except InputError as error:
            found[at] = error
    sizes = {at: sum(views.size(each.text, p) for p in choice.passages) for at, (each, choice) in choices.items()}
    room = OUTPUT_BYTES - ABOUT_BYTES * len(opened)
    for left, at in zip(range(len(sizes), 0, -1), sorted(sizes, key=sizes.__getitem__), strict=True):
        try:
            found[at] = _reading(*choices[at], view, room // left, is_alone=len(opened) == 1)
        except InputError as error:
            found[at] = error
        room -= min(sizes[at] * 5 // 4, room // left)
    return [found[at] for at in range(len(opened))]


def _reading(opened: Opened, choice: views.Choice, view: View, room: int, *, is_alone: bool) -> Json:
    text, document = opened.text, opened.text.document
    pages = list(views.pages(text, choice.passages, room))
    if view.page > len(pages) and not opened.is_listing:
        raise InputError(f"There is no page {view.page}. {opened.ref} has {count(len(pages), 'page')} of that.")
    shown = pages[min(view.page, len(pages)) - 1]
    outline, outline_note = views.outline(text) if view.outline else ([], "")
    notes = [opened.note, *choice.notes, outline_note, _links_note(document) if view.links else ""]
    if len(pages) > 1:
        more = "--page N gives the rest" if is_alone else "read it alone for more at a time, or add --page N"
        notes.append(f"Page {view.page} of {len(pages)}, {len(shown)} of {len(choice.passages):,} passages: {more}.")
    in_order = sorted(shown, key=lambda passage: passage.start) if view.find else shown
    return {
        "source": opened.ref,
        **({"id": opened.id} if opened.id else {}),
        "address": opened.address or opened.ref,
        "title": document.title,
        "published": document.published,
        "version": document.version,
        "local": not (urls.is_url(opened.ref) or opened.is_listing),
        "media": document.media,
        "passages": [_passage(opened, passage) for passage in (in_order if opened.id else _joined(text, in_order))],
        **({"outline": outline} if view.outline else {}),
        "links": list(document.links[:MOST_LISTED]) if view.links else [],
        "note": " ".join(filter(None, notes)),
    }


def _links_note(document: Document) -> str:
    if len(document.links) > MOST_LISTED:
        return f"The first {MOST_LISTED} of {count(len(document.links), 'link')}."
    return "" if document.links else "It has no links."


def _joined(text: Passages, passages: Sequence[Passage]) -> list[Passage]:
    """With nothing to cite by, neighbours are one passage."""
    found: list[Passage] = []
    for passage in passages:
        if found and found[-1].end <= passage.start and not text.text[found[-1].end : passage.start].strip():
            passage = replace(found.pop(), last=passage.last, end=passage.end)
        found.append(passage)
    return found


def _passage(opened: Opened, passage: Passage) -> Json:
    place, block = opened.text.place(passage.start), opened.text.block(passage.first)
    known = {
        "id": f"{opened.id}.{passage.name}" if opened.id else "",
        "under": list(place.under),
        "header": place.header,
        "place": place.cell,
        "heading": block.level if block and block.kind == "heading" else 0,
        "depth": block.level if block and block.kind == "item" else 0,
    }
    return {"line": passage.first, "text": opened.text[passage]} | {key: value for key, value in known.items() if value}


def _listing(run: Run, name: str) -> Opened:
    """A folder's files, as far as they are in scope. In a large one, what lies deeper is named by its subfolder."""
    scope = captures.scope(run)
    folder = (scope.root / name).resolve()
    tops = [
        top if top.is_relative_to(folder) else folder
        for top in scope.paths
        if top.is_relative_to(folder) or folder.is_relative_to(top)
    ]
    paths = list(islice(replace(scope, paths=tuple(tops), dependencies=()).files(), MOST_LISTED * 50))
    names = [scope.name(path) for path in paths]
    if len(names) > MOST_LISTED:
        heads = [folder.joinpath(*path.relative_to(folder).parts[:1]) for path in paths]
        pairs = zip(heads, paths, strict=True)
        names = list(dict.fromkeys(scope.name(head) + ("" if head == path else "/") for head, path in pairs))
    listing = Passages(Document("\n".join(names[:MOST_LISTED]), (0, 0)))
    note = f"{min(len(names), MOST_LISTED)} of {count(len(names), 'entry', 'entries')} in scope."
    return Opened(name, listing, note=note, is_listing=True)
