"""Taking over a folder that BMAD's deep-recon wrote. It kept no quotes, so its claims come in as relayed."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date
from itertools import groupby
from pathlib import Path
from time import time

from surefoot import limits
from surefoot.documents.reports.files import read_report_file
from surefoot.documents.reports.load import parse_report
from surefoot.documents.reports.memlog import Claim as LoggedClaim
from surefoot.documents.reports.memlog import Memlog, parse_memlog
from surefoot.documents.reports.report import Entry, Report
from surefoot.engine import captures, rules
from surefoot.engine.journal import JOURNAL, Run
from surefoot.errors import InputError, RefusedError
from surefoot.files import decode, digest, read_bytes, read_text
from surefoot.model import Claim, Evidence, Json, Result, Source, Task, to_json
from surefoot.prose import urls
from surefoot.prose.dates import first_day, parse_date
from surefoot.prose.secrets import safe_line
from surefoot.prose.terms import terms
from surefoot.state import event, timestamp
from surefoot.workflows.deep_recon import imports, phase, standing
from surefoot.workflows.deep_recon.bmad.attribution import Passage, attribute
from surefoot.workflows.deep_recon.settings import MEMLOG, OTHER, REPORT

COPIES = {MEMLOG: "earlier-memlog.md", REPORT: "earlier-research.md"}
TASK = "earlier-run"
MOST_REVISIONS = 10  # of one claim, the latest, after its first wording
RELAYED = "The earlier run kept no quote."
CONFIDENCE = re.compile(r"\W*(?:high|medium|low)\b", re.I)
DIGEST_ITEM = re.compile(r"\n(?=\S)")
DIGEST_SOURCE = re.compile(r"\bsource\W{1,6}(?:[^\]\n]{1,200}\]\()?(https?://[^\s<>\"`|,;)}]+)", re.I)
WEIGHTS = re.compile(r"\bweight|\(\d{1,3} ?%\)", re.I)
TOTAL = re.compile(r"(?:^|\|) *(?:weighted\b|total\b|score\b)", re.I)
SCORE = re.compile(r"\| *\d")
ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")


def is_foreign(folder: Path) -> bool:
    """Whether it holds a memlog that no journal has taken over or written."""
    if not (folder / MEMLOG).is_file():
        return False
    if not (folder / JOURNAL).is_file():
        return True
    state = Run.open(folder).state
    return "upstream" in state.frame.facts and not standing.taken_over(state)


def take_over(run: Run, step: str) -> Json:
    memlog, report = read_memlog(run.folder), read_report(run.folder)
    originals = {name: read_bytes(run.path(name)) for name in COPIES if run.path(name).is_file()}
    copies = {name: imports.keep(run, COPIES[name], data) for name, data in originals.items()}
    own, lines = imports.own_source(run, copies[MEMLOG]), logged_claims(memlog)
    linked = zip(lines, links(run.folder, lines, report), strict=True)
    claims = [_claim(run, number, line, found, own) for number, (line, found) in enumerate(linked, 1)]
    task = Task(TASK, "inheritor", "The claims of the earlier run", questions=(OTHER,), step=step)
    phase.record_results(run, [to_json({"task": task, "result": Result(claims=tuple(claims))})])
    texts = {name: decode(data) for name, data in originals.items()}
    # Now that copies are kept, the two files count as rendered, and so may be added to.
    run.record(event("rendered", files=run.state.files | {name: digest(t) for name, t in texts.items()}, beside={}))
    numbers = [int(key) for entry in (report.entries if report else ()) for key in entry.keys if key.isdecimal()]
    return {
        "memlog": texts[MEMLOG],
        "report": texts.get(REPORT, ""),
        "last_number": max(numbers, default=0),
        "unread_digests": max(len(list(run.folder.glob("digests/*.md"))) - limits.UPSTREAM_DIGESTS, 0),
        "matrix": matrix(run.folder, memlog, report),
        "claims": {
            claim.id: {"ref": line.ref, "status": line.status, "published": parse_date(line.published)}
            for claim, line in zip(claims, lines, strict=True)
        },
    }


def _claim(run: Run, number: int, line: LoggedClaim, links: list[str], own: Source) -> Claim:
    statement = safe_line(line.text)
    refs = [ref for url in links if (ref := _unread_source(run, url))] or [own.ref]
    return Claim(
        f"{TASK}.{number}",
        str(number),
        TASK,
        statement,
        question=OTHER.id,
        load_bearing=True,  # BMAD's memlog holds no others
        claim_class=standing.nearest_class(line.claim_class, run.state.frame.pack["freshness"]),
        evidence=tuple(Evidence(ref, statement, "relayed", note=RELAYED) for ref in dict.fromkeys(refs)),
        fault="the earlier run overturned it" if line.status == "overturned" else "",
    )


def _unread_source(run: Run, url: str) -> str:
    """Files a page as one that this engine has yet to read. Empty if the run may not use it."""
    ref = urls.canonical(url)
    try:
        rules.check_url(run.state, ref)
    except RefusedError:
        return ""
    source = Source(ref, "url", timestamp(time()), publisher=urls.publisher(ref), problem="offline", note=RELAYED)
    return ref if ref in run.state.sources else captures.record(run, source, None).ref


def read_memlog(folder: Path) -> Memlog:
    return parse_memlog(read_text(folder / MEMLOG), str(folder / MEMLOG))


def read_report(folder: Path) -> Report | None:
    """None for a run that never got as far as one."""

    path = folder / REPORT
    return parse_report(read_report_file(path), str(path)) if path.is_file() else None


def logged_claims(memlog: Memlog) -> list[LoggedClaim]:
    """Each as it stands, with what was said of it: a later line may be only "confirmed", or a revision."""
    found = []
    for claim, history in zip(memlog.claims(), memlog.histories(), strict=True):
        texts = list(dict.fromkeys(line.text for line in history if line.text))
        del texts[1:-MOST_REVISIONS]
        whole = [text for text in texts if not any(text in other and text != other for other in texts)]
        found.append(replace(claim, text=" Later: ".join(whole)))
    return found


def links(folder: Path, lines: list[LoggedClaim], report: Report | None) -> list[list[str]]:
    """Of each claim."""
    said = [Passage(line.text, tuple(line.ref.split(","))) for line in lines]
    return attribute(said, [_row(entry) for entry in report.entries] if report else [], list(digest_items(folder)))


def _row(entry: Entry) -> Passage:
    """Whatever the order of the columns, its finding is the wordiest that holds no link and no confidence."""
    unlinked = ["".join(run.text for run in cell) for cell in entry.cells if not any(run.url for run in cell)]
    findings = [text for text in unlinked if not CONFIDENCE.match(text)] or [entry.title]
    label = " ".join(run.text for cell in entry.cells for run in cell if run.url)
    finding = max(findings, key=lambda text: sum(word.isalpha() for word in terms(text)))
    return Passage(finding, entry.keys, tuple(filter(urls.is_url, entry.targets)), label)


def digest_items(folder: Path) -> Iterator[Passage]:
    """Digests have no fixed form. An item is a line with what is indented under it."""
    for path in sorted((folder / "digests").glob("*.md"))[: limits.UPSTREAM_DIGESTS]:
        with suppress(InputError):  # One that cannot be read only leaves its claims without a source.
            for item in DIGEST_ITEM.split(read_text(path)):
                yield Passage(item, links=tuple(link.rstrip(".") for link in DIGEST_SOURCE.findall(item)))


def matrix(folder: Path, memlog: Memlog, report: Report | None) -> Json | None:
    """The `heading` over the report's table of weighted scores, and the `date` of that selection. None without one."""
    heading = ""
    for kind, group in groupby(report.paragraphs if report else (), key=lambda paragraph: paragraph.kind):
        texts = [paragraph.text for paragraph in group]
        if kind == "heading":
            heading = texts[-1]
        elif kind == "row" and _is_matrix(texts, heading):
            return {"heading": heading, "date": str(_written_on(folder, memlog))}
    return None


def _is_matrix(rows: list[str], heading: str) -> bool:
    is_scored = sum(len(SCORE.findall(row)) > 1 for row in rows) > 1
    is_added_up = any(map(WEIGHTS.search, rows)) and any(map(TOTAL.search, rows))
    return is_scored and (is_added_up or "decision matrix" in heading.casefold())


def _written_on(folder: Path, memlog: Memlog) -> date:
    stated = [memlog.front_matter.get("updated", ""), *ISO_DAY.findall(folder.name)]
    day = next(filter(None, map(parse_date, stated)), None)
    return first_day(day) if day else date.fromtimestamp((folder / REPORT).stat().st_mtime)
