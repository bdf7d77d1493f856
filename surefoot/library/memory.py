"""The findings that a run proposes for the user's notes. Only the user's own command writes one."""

from pathlib import Path

from surefoot.config.load import load
from surefoot.engine.journal import Run
from surefoot.engine.workflow import ledger_of
from surefoot.errors import InputError
from surefoot.files import decode, encoding_of, read_bytes, write_atomic
from surefoot.library.recall import withdrawn_in
from surefoot.library.standing import fallen, stated
from surefoot.report import markdown as md

RETRACTED = "(retracted)"


def proposals(run: Run) -> list[str]:
    """One that has been retracted keeps its place, so that the others keep the numbers that the user was shown."""
    state, ledger = run.state, ledger_of(run.state)
    withdrawn, own = withdrawn_in(load(run.root)), fallen(ledger, state.retractions)
    gone = {f.claim.statement for f in ledger.values() if f.id in own or withdrawn.holds(stated(ledger, f))}
    return [
        RETRACTED
        if row["text"] in gone
        else f"{md.escape(row['text'])} ({md.code(row['source'])}, read {state.frame.date})"
        for row in (state.publication or {}).get("memory", ())
    ]


def remember(run: Run, lines: list[str], target: Path | None) -> Path:
    """Append the lines that the file lacks, in its own encoding and line ends."""
    path = target or next(iter(load(run.root).paths("memory_files")), None)
    if path is None:
        raise InputError("No memory file is set. Name one with --to FILE, or list it under memory_files in the config.")
    data = read_bytes(path) if path.exists() else b""
    text, encoding = decode(data), encoding_of(data)
    added = "".join(f"- {line}\n" for line in dict.fromkeys(lines) if line not in text)
    added = added if not added or not text or text.endswith("\n") else f"\n{added}"
    line_end = "\r\n" if "\r\n".encode(encoding) in data else "\n"
    write_atomic(path.resolve(), data + added.replace("\n", line_end).encode(encoding, errors="xmlcharrefreplace"))
    return path
