"""Taking over a folder that BMAD's deep-recon wrote. It kept no quotes, so its claims come in as relayed."""

from pathlib import Path
from time import time

from surefoot.documents.reports.memlog import Claim as LoggedClaim
from surefoot.engine import captures, rules
from surefoot.engine.journal import JOURNAL, Run
from surefoot.errors import RefusedError
from surefoot.files import decode, digest, read_bytes
from surefoot.model import Claim, Evidence, Json, Result, Source, Task, to_json
from surefoot.prose import urls
from surefoot.prose.dates import parse_date
from surefoot.prose.secrets import safe_line
from surefoot.state import event, timestamp
from surefoot.workflows.deep_recon import filing as imports
from surefoot.workflows.deep_recon import standing, upstream
from surefoot.workflows.deep_recon.settings import MEMLOG, OTHER, REPORT

COPIES = {MEMLOG: "earlier-memlog.md", REPORT: "earlier-research.md"}
TASK = "earlier-run"
RELAYED = "The earlier run kept no quote."


def is_foreign(folder: Path) -> bool:
    """Whether it holds a memlog that no journal has taken over or written."""
    if not (folder / MEMLOG).is_file():
        return False
    if not (folder / JOURNAL).is_file():
        return True
    state = Run.open(folder).state
    return "upstream" in state.frame.facts and not standing.taken_over(state)


def take_over(run: Run, step: str) -> Json:
    memlog, report = upstream.read_memlog(run.folder), upstream.read_report(run.folder)
    originals = {name: read_bytes(run.path(name)) for name in COPIES if run.path(name).is_file()}
    copies = {name: imports.keep(run, COPIES[name], data) for name, data in originals.items()}
    own, lines = imports.own_source(run, copies[MEMLOG]), upstream.claims(memlog)
    linked = zip(lines, upstream.links(run.folder, lines, report), strict=True)
    claims = [_claim(run, number, line, links, own) for number, (line, links) in enumerate(linked, 1)]
    task = Task(TASK, "inheritor", "The claims of the earlier run", questions=(OTHER,), step=step)
    imports.record_results(run, [to_json({"task": task, "result": Result(claims=tuple(claims))})])
    texts = {name: decode(data) for name, data in originals.items()}
    # Now that copies are kept, the two files count as rendered, and so may be added to.
    run.record(event("rendered", files=run.state.files | {name: digest(t) for name, t in texts.items()}, beside={}))
    numbers = [int(key) for entry in (report.entries if report else ()) for key in entry.keys if key.isdecimal()]
    return {
        "memlog": texts[MEMLOG],
        "report": texts.get(REPORT, ""),
        "last_number": max(numbers, default=0),
        "matrix": upstream.matrix(run.folder, memlog, report),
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
        fault="the earlier run overturned it" * (line.status == "overturned"),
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
