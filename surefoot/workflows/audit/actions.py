"""The audit's own steps. Each rebuilds the audit from the run's copy of the report and its captured sources."""

import time
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

from surefoot import files
from surefoot.audit import corrections, review
from surefoot.audit.corrections import Edit
from surefoot.audit.fix import fixed_bytes, snapshots, write_copy
from surefoot.audit.html import write_page
from surefoot.audit.pages import Page, open_file, open_pages
from surefoot.audit.problems import failing_kinds
from surefoot.audit.result import Audit, audit_report, cited_files
from surefoot.audit.summary import summary
from surefoot.documents.reports.files import read_report_file
from surefoot.documents.reports.load import parse_report
from surefoot.documents.reports.report import Report
from surefoot.engine import captures
from surefoot.engine.attempts import Attempt
from surefoot.engine.journal import Run
from surefoot.engine.workflow import Checked
from surefoot.errors import InputError, RefusedError
from surefoot.model import Json, Result, Source
from surefoot.prose import urls
from surefoot.prose.cited_text import CitedText
from surefoot.prose.secrets import redact, redact_url
from surefoot.state import State, timestamp
from surefoot.steps import blind
from surefoot.text import count, one_line

COPY = "cache/report"
PAGE = "audit.html"
HAS_SECRET = "Its address holds a secret, so a run does not open it. `surefoot audit` does."
TIMEOUT = 20.0
FAILING = failing_kinds(["error"])
CORRECTED_KINDS = ("contradicted", "quotation", "figure", "not-borne-out")


def facts_of(path: Path, root: Path) -> Json:
    """A worker reads the report, and the journal names it, so it has to be one of the project's own files."""
    path, root = path.resolve(), root.resolve()
    if not path.is_relative_to(root) or any(part.startswith(".") for part in path.relative_to(root).parts):
        raise InputError(f"{path} is hidden or outside the project. Copy it in, or check it with `surefoot audit`.")
    name = path.relative_to(root).as_posix()
    report = parse_report(read_report_file(str(path)), name)
    return {
        "path": name,
        "sources": len(report.sources),
        "citations": len(report.citations),
        "reviewers": max(1, review.reviewers_for(report)),
        "is_text": report.unit == "line",
    }


def open_sources(run: Run) -> Json:
    files.write_atomic(run.path(COPY), read_report_file(str(run.root / run.state.frame.facts["path"])))
    report = _report(run)
    # The journal names each source, and may be committed.
    pages = open_pages(
        [url for url in report.urls if redact_url(url) == url], captures.network(run), TIMEOUT, lambda: None
    )
    pages |= {path: open_file(path, [run.root]) for path in cited_files(report)}
    for page in pages.values():
        kind, publisher = ("url", urls.publisher(page.name)) if urls.is_url(page.name) else ("file", "local")
        if page.document:
            source = Source(page.name, kind, timestamp(time.time()), publisher=publisher, snapshot=page.wayback_url)
            captures.record(run, replace(source, final_url=page.final_url), page.document)
    rows = [asdict(replace(page, document=None)) for page in pages.values()]
    audit = audit_report(report, _pages(run, rows))
    return {"pages": rows, **_for_proof(run, review.units_of(audit), run.state.frame.facts["reviewers"])}


def take_reviews(attempt: Attempt, data: Json) -> Checked:
    run, settings = attempt.run, attempt.task.settings
    share = run.state.checks[settings.of]["shares"][settings.share]
    texts = {ref: CitedText(ref, captures.document(run, run.state.sources[ref]).text) for ref in attempt.task.sources}
    kept, faults = blind.readings(data["reviews"], review.Finder(share, texts), attempt.progress.data)
    return Checked(data, tuple(faults), bool(kept), Result({"readings": kept}))


def faults(run: Run) -> Json:
    """The cited sentences that failed, for whoever rewords them."""
    audit, text = _reviewed(run), _text(run)
    failed = []
    for unit in review.units_of(audit):
        problems = audit.citations[unit.citation].problems if unit.is_cited else ()
        if own := [each for each in problems if each.kind in CORRECTED_KINDS and each.text == unit.text]:
            failed.append((unit, " ".join(each.message for each in own)))
    given = review.shown([unit for unit, _ in failed], {})
    for row, (unit, fault) in zip(given["units"], failed, strict=True):
        row |= {"fault": fault, "line": unit.line, "lines": redact(corrections.lines_around(text, unit.line)).text}
    return given if failed else {}


def take_corrections(attempt: Attempt, data: Json) -> Checked:
    text, lines = _text(attempt.run), {row["id"]: row["line"] for row in attempt.task.input["units"]}
    before = _report(attempt.run)
    kept, problems = dict(attempt.progress.data.get("edits", {})), []
    for row in data["corrections"]:
        edit = Edit(row["unit"], lines.get(row["unit"], 0), row["old"], row["new"])
        after = _report(attempt.run, [edit])
        if not edit.line or not corrections.locate(text, edit):
            problems.append(f"{one_line(edit.unit)}: `old` must stand exactly once in the `lines` of a listed unit.")
        elif corrections.adds_uncited_words(before, after) or not set(after.urls) <= set(before.urls):
            problems.append(f"{edit.unit}: keep its marker, and add no address and no sentence without a marker.")
        else:
            kept[edit.unit] = asdict(edit)
    return Checked(data, tuple(problems), True, Result({"edits": kept}))


def changes(run: Run) -> Json:
    """Each edit's new sentences, which are checked and read as the old ones were."""
    pages, before = _pages(run, run.state.checks["open"]["pages"]), _report(run)
    known = {(each.sentence, each.references) for each in before.citations}
    units, needs = [], {}
    for edit in _edits(run.state):
        after = _report(run, [edit])
        new = tuple(each for each in after.citations if (each.sentence, each.references) not in known)
        audit = audit_report(replace(after, citations=new, paragraphs=(), entries=()), pages)
        if all(item.was_read and item.verdict not in ("mismatch", "dangling") for item in audit.citations):
            own = [review.cited_unit(at, item) for at, item in enumerate(audit.citations)]
            units += [replace(unit, id=f"{edit.unit}-{unit.id}") for unit in own]
            needs[edit.unit] = [f"{edit.unit}-{unit.id}" for unit in own]
    return {"needs": needs, **_for_proof(run, units, 1)}


def write(run: Run) -> Json:
    audit, state = _reviewed(run), run.state
    audit = replace(audit, is_blind=not state.frame.inline)
    write_page(run.path(PAGE), [audit], FAILING)
    needs, again = (state.checks.get("changes") or {}).get("needs", {}), _readings(state, "proof-again")
    affirmed = {name for name, reading in again.items() if reading["verdict"] == "affirmed"}
    edits = [edit for edit in _edits(state) if edit.unit in needs and affirmed.issuperset(needs[edit.unit])]
    written, notes = {"The report with its verdicts": PAGE}, []
    if edits or snapshots(audit):
        name = run.path(Path(state.frame.facts["path"]).name)
        written["Corrected copy"] = write_copy(name, fixed_bytes(_bytes(run, edits), audit)).name
        done = f"{count(len(edits), 'sentence')} reworded or struck, {count(len(snapshots(audit)), 'dead link')} led"
        notes = ["", f"In the corrected copy: {done} to the archive. Every other problem is still in it."]
        notes += [f"  line {edit.line}: {one_line(edit.old)} -> {one_line(edit.new) or '(struck)'}" for edit in edits]
    texts = {
        name: redact("\n".join([*(line for line, _ in summary(audit, FAILING, show_all)), *notes])).text
        for name, show_all in (("summary", False), ("whole", True))
    }
    units = sum(len(share["units"]) for share in state.checks["open"]["shares"])
    proof = {
        "units": units,
        "affirmed": sum(item.review == "affirmed" for item in audit.citations),
        "repaired": len(edits),
        "withheld": 0,
        "unread": units - len(_readings(state, "proof")),
    }
    return {
        **texts,
        "files": written,
        "result": {"ok": audit.passes(FAILING), "verdicts": audit.verdicts, "proof": proof},
    }


def _for_proof(run: Run, units: Sequence[review.Unit], reviewers: int) -> Json:
    titles = {ref: source.title for ref, source in run.state.sources.items()}
    return {"shares": [review.shown(share, titles) for share in review.shares(units, reviewers)]}


def _reviewed(run: Run) -> Audit:
    audit = audit_report(_report(run), _pages(run, run.state.checks["open"]["pages"]))
    return review.reviewed(audit, review.units_of(audit), _readings(run.state, "proof"))


def _readings(state: State, step: str) -> Json:
    return {name: row for progress in state.in_step(step) for name, row in progress.data.get("readings", {}).items()}


def _edits(state: State) -> list[Edit]:
    return [Edit(**row) for progress in state.in_step("correct") for row in progress.data.get("edits", {}).values()]


def _pages(run: Run, rows: Sequence[Json]) -> dict[str, Page]:
    sources = run.state.sources
    documents = {name: captures.document(run, source) for name, source in sources.items() if source.digest}
    pages = {url: Page(url, "unknown", note=HAS_SECRET) for url in _report(run).urls}
    return pages | {row["name"]: replace(Page(**row), document=documents.get(row["name"])) for row in rows}


def _report(run: Run, edits: Sequence[Edit] = ()) -> Report:
    return parse_report(_bytes(run, edits), run.state.frame.facts["path"])


def _text(run: Run) -> str:
    return files.decode(_bytes(run))


def _bytes(run: Run, edits: Sequence[Edit] = ()) -> bytes:
    """The report as it was when the run began. With edits it is UTF-8, and keeps its line ends."""
    if not run.path(COPY).is_file():
        raise RefusedError(f"The copy of the report is no longer in {run.folder / 'cache'}. Start a new audit.")
    data = run.path(COPY).read_bytes()
    if not edits:
        return data
    text = corrections.apply(files.decode(data), edits)
    return (text.replace("\n", "\r\n") if b"\r" in data else text).encode()
