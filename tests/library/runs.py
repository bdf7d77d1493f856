"""Finished runs written straight into journals: the library reads only those, and this takes no worker."""

import json
import shutil
import subprocess
from datetime import UTC, datetime
from pathlib import Path

from surefoot.engine import cache
from surefoot.engine.journal import Run
from surefoot.files import digest
from surefoot.model import Claim, Evidence, Frame, Result, Source, Task
from surefoot.sources.local_file import read_file
from surefoot.state import event
from tests.support.lead import call

FORMATS = Path(__file__).parent.parent / "formats"


def write_run(project, name, question, rows, *, date="2026-03-01"):
    """`rows` are (statement, source, quote). A source that is a file of the project is captured as it is now."""
    run, now = Run(project / "research" / name), datetime.now(UTC).isoformat()
    sources, claims = {}, []
    for number, (statement, ref, quote) in enumerate(rows, 1):
        if "://" in ref:
            sources[ref], lines = Source(ref, "url", now, digest(ref), title=ref, publisher=ref.split("/")[2]), ()
        else:
            document = read_file(project / ref)
            sources[ref] = Source(ref, "file", now, cache.store_document(run, document), publisher="local")
            first = document.text.count("\n", 0, document.text.index(quote)) + 1
            lines = (first, first + quote.count("\n"))
        evidence = Evidence(ref, quote, "matched", digest=sources[ref].digest, lines=lines)
        claims.append(Claim(f"c.{number}", str(number), "c", statement, evidence=(evidence,)))
    local = any(source.kind == "file" for source in sources.values())
    run.record(
        event("started", id=name, frame=Frame("research", question, date, "../..", scope=(".",) if local else ())),
        event("opened", step="explore", tasks=[Task("c", "explorer", "Read", "local" if local else "web")]),
        *(event("captured", source=source) for source in sources.values()),
        event("submitted", task="c", result=Result(claims=tuple(claims)), final=True),
        event("published", status="complete", claims={}, states={}, report="report.md"),
    )
    return run.folder


def stored(surefoot, workflow):
    """A run of format 1, where its project has it."""
    shutil.copytree(FORMATS / "1", surefoot.project, dirs_exist_ok=True)
    surefoot.write(".surefoot/config.toml", f'[workflow]\nresearch_output_path = "runs/{workflow}"\n')
    return next((surefoot.project / "runs" / workflow).iterdir())


def git(surefoot, *args):
    command = [shutil.which("git"), "-c", "user.name=Test", "-c", "user.email=test@example.com", *args]
    done = subprocess.run(command, cwd=surefoot.project, env=surefoot.env, check=True, capture_output=True, text=True)
    return done.stdout.strip()


def commit(surefoot):
    for args in (["init"], ["add", "-A"], ["commit", "-m", "Save"]):
        git(surefoot, *args)
    return git(surefoot, "rev-parse", "HEAD")


def ask(surefoot, *args, code=0):
    return json.loads(call(surefoot, *args, "--json", code=code).stdout)


def committed(folder):
    return "".join(path.read_text(encoding="utf-8") for path in folder.iterdir() if path.is_file())
